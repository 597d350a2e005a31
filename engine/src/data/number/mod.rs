//! `int`, `bool` and `float`.

mod binary_form;
mod complex;
mod float;
mod int;
mod parse;

use std::borrow::Cow;
use std::cmp::Ordering;

use num_bigint::BigInt;
use num_traits::{FromPrimitive, ToPrimitive};

pub(super) use complex::parts as complex_parts;
pub(super) use int::{convert as to_int, decimal_digits, modular_power, unary as int_unary};

use super::prelude::*;

/// Every integer up to this magnitude is also a float.
const LARGEST_EXACT_IN_FLOAT: u64 = 1 << f64::MANTISSA_DIGITS;

pub(super) fn register(builtins: &Builtins) {
    int::register(builtins);
    float::register(builtins);
    complex::register(builtins);
    binary_form::register(builtins);
    for owner in [Type::Int, Type::Float, Type::Complex] {
        builtins.define(owner).slot("__pow__", Arity::Positional, |vm, args| power_method(vm, args, [0, 1])).slot(
            "__rpow__",
            Arity::Positional,
            |vm, args| power_method(vm, args, [1, 0]),
        );
    }
}

/// `__pow__` or `__rpow__`, which may be given a modulus. The positions are those of the base and the exponent.
fn power_method(vm: &mut Vm, args: Args<'_>, [base, exponent]: [usize; 2]) -> PyResult {
    let (base, exponent) = (|| &args[base], || &args[exponent]);
    match (&args[1..], args[0].builtin_type()) {
        ([_] | [_, Value::None], Type::Complex) => complex::binary(vm, BinaryOp::Power, base(), exponent()),
        ([_] | [_, Value::None], Type::Float) => float::binary(vm, BinaryOp::Power, base(), exponent()),
        ([_] | [_, Value::None], _) => int::binary(vm, BinaryOp::Power, base(), exponent()),
        ([_, _], Type::Complex) => unsupported!(vm, "pow() of a complex number with a modulus"),
        ([_, _], Type::Float) => {
            raise!(vm, TypeError, "pow() 3rd argument not allowed unless all arguments are integers")
        }
        ([_, modulus], _) => modular_power(vm, base(), exponent(), modulus),
        (given, _) => raise!(vm, TypeError, "expected 1 or 2 arguments, got {}", given.len()),
    }
}

/// An operator on two small numbers, where it cannot fail and gives a small number.
#[inline(always)]
pub(crate) fn scalar_operation(op: BinaryOp, left: &Value, right: &Value) -> Option<Value> {
    match (left, right) {
        (&Value::Int(left), &Value::Int(right)) if op != BinaryOp::TrueDivide => {
            integer_operation(op, left, right).map(Value::Int)
        }
        _ => float_operation(op, exact_float(left)?, exact_float(right)?).map(Value::from),
    }
}

/// An operator on an exact `int` or `float` and another, if they have it.
#[inline]
pub(super) fn on_exact_numbers(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult<Option<Value>> {
    use BinaryOp::*;
    use Value::{BigInt, False, Float, Int, True};
    match (left, right, op) {
        (.., MatrixMultiply) => Ok(None),
        (Int(_) | BigInt(_), Int(_) | BigInt(_) | False | True, _) | (False | True, Int(_), _) => {
            int::binary(vm, op, left, right).map(Some)
        }
        (Int(_) | Float(_), Int(_) | Float(_), FloorDivide | TrueDivide | Remainder | Power | DivMod) => {
            float::binary(vm, op, left, right).map(Some)
        }
        _ => Ok(None),
    }
}

/// A float, or an integer that is equal to one.
#[inline(always)]
fn exact_float(value: &Value) -> Option<f64> {
    match *value {
        Value::Float(number) => Some(number.get()),
        Value::Int(number) if number.unsigned_abs() <= LARGEST_EXACT_IN_FLOAT => Some(number as f64),
        _ => None,
    }
}

#[inline(always)]
fn integer_operation(op: BinaryOp, left: i64, right: i64) -> Option<i64> {
    match op {
        BinaryOp::Add => left.checked_add(right),
        BinaryOp::Subtract => left.checked_sub(right),
        BinaryOp::Multiply => left.checked_mul(right),
        BinaryOp::And => Some(left & right),
        BinaryOp::Or => Some(left | right),
        BinaryOp::Xor => Some(left ^ right),
        BinaryOp::FloorDivide if right > 0 => Some(left.div_euclid(right)),
        BinaryOp::Remainder if right > 0 => Some(left.rem_euclid(right)),
        BinaryOp::RightShift if right >= 0 => Some(left >> right.min(63)),
        BinaryOp::LeftShift if (0..63).contains(&right) => left.checked_mul(1 << right),
        BinaryOp::Power => small_power(left, right),
        _ => None,
    }
}

#[cold]
fn small_power(base: i64, exponent: i64) -> Option<i64> {
    base.checked_pow(exponent.try_into().ok()?)
}

#[inline(always)]
fn float_operation(op: BinaryOp, left: f64, right: f64) -> Option<f64> {
    match op {
        BinaryOp::Add => Some(left + right),
        BinaryOp::Subtract => Some(left - right),
        BinaryOp::Multiply => Some(left * right),
        BinaryOp::TrueDivide if right != 0.0 => Some(left / right),
        _ => None,
    }
}

/// A comparison of two small numbers.
#[inline(always)]
pub(crate) fn scalar_compare(op: CompareOp, left: &Value, right: &Value) -> Option<bool> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(op.holds(Some(left.cmp(right)))),
        _ => Some(op.holds(exact_float(left)?.partial_cmp(&exact_float(right)?))),
    }
}

/// An `int` or an instance of a subclass, as an exact `int`.
#[inline]
pub(super) fn exact_int(value: &Value) -> Option<Value> {
    match value.base() {
        Value::False => Some(Value::Int(0)),
        Value::True => Some(Value::Int(1)),
        integer @ (Value::Int(_) | Value::BigInt(_)) => Some(integer.clone()),
        _ => None,
    }
}

/// Any integer, widened.
pub(super) fn as_big(value: &Value) -> Option<Cow<'_, BigInt>> {
    match value.base() {
        Value::False => Some(Cow::Owned(BigInt::from(false))),
        Value::True => Some(Cow::Owned(BigInt::from(true))),
        Value::Int(number) => Some(Cow::Owned(BigInt::from(*number))),
        Value::BigInt(number) => Some(Cow::Borrowed(number)),
        _ => None,
    }
}

/// Any integer or float, as a float.
pub(super) fn as_float(vm: &mut Vm, value: &Value) -> PyResult<Option<f64>> {
    Ok(Some(match value.base() {
        Value::Float(number) => number.get(),
        Value::False => 0.0,
        Value::True => 1.0,
        Value::Int(number) => *number as f64,
        Value::BigInt(number) => match number.to_f64() {
            Some(number) if number.is_finite() => number,
            _ => return raise!(vm, OverflowError, "int too large to convert to float"),
        },
        _ => return Ok(None),
    }))
}

/// The exact order of two numbers. A NaN has none, and nor has what is no number.
pub(super) fn order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Int(left), Value::Int(right)) => Some(left.cmp(right)),
        (Value::Float(left), _) if let Some(right) = exact_float(right) => left.get().partial_cmp(&right),
        (Value::Float(left), _) => {
            let left = left.get();
            let right = as_big(right)?;
            match BigInt::from_f64(left) {
                Some(whole) => Some(whole.cmp(&right).then(left.fract().partial_cmp(&0.0)?)),
                None => left.partial_cmp(&0.0),
            }
        }
        (_, Value::Float(_)) => order(right, left).map(Ordering::reverse),
        _ => Some(as_big(left)?.cmp(&as_big(right)?)),
    }
}

fn division_by_zero<T>(vm: &mut Vm) -> PyResult<T> {
    raise!(vm, ZeroDivisionError, "division by zero")
}
