//! `float`.

use num_bigint::BigInt;
use num_rational::Ratio;
use num_traits::{FromPrimitive, ToPrimitive};

use super::int::round_to_multiple;
use super::{as_float, division_by_zero, float_operation, parse};
use crate::data::prelude::*;
use crate::data::protocol::define_operators;
use crate::value::NativeFn;

pub(super) fn register(builtins: &Builtins) {
    let itself: NativeFn = |_, args| Ok(args[0].base().clone());
    let to_int: NativeFn = |vm, args| truncate(vm, receiver(args));
    let float = builtins.define(Type::Float);
    define_operators!(float, binary: Add Subtract Multiply FloorDivide Remainder DivMod TrueDivide);
    float
        .constructor(construct)
        .slot("__neg__", Arity::Zero, |_, args| Ok((-receiver(args)).into()))
        .slot("__abs__", Arity::Zero, |_, args| Ok(receiver(args).abs().into()))
        .slot("__pos__", Arity::Zero, itself)
        .slot("__float__", Arity::Zero, itself)
        .slot("__int__", Arity::Zero, to_int)
        .method("__trunc__", Arity::Zero, to_int)
        .method("__floor__", Arity::Zero, |vm, args| truncate(vm, receiver(args).floor()))
        .method("__ceil__", Arity::Zero, |vm, args| truncate(vm, receiver(args).ceil()))
        .method("__round__", Arity::Between(0, 1), round)
        .method("conjugate", Arity::Zero, itself)
        .method("is_integer", Arity::Zero, |_, args| Ok((receiver(args).fract() == 0.0).into()))
        .method("as_integer_ratio", Arity::Zero, as_integer_ratio)
        .getter("real", |_, number| Ok(number.base().clone()))
        .getter("imag", |_, _| Ok(0.0.into()));
}

pub(super) fn receiver(args: Args<'_>) -> f64 {
    let Value::Float(number) = args[0].base() else { unreachable!("descriptors check the type of their receiver") };
    number.get()
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("float", vm.constructor_arguments(args), 0, 1)?;
    let number = match args.get(1) {
        None => 0.0,
        Some(source) => match vm.optional_float(source)? {
            Some(number) => number,
            None => parse::float(vm, source)?,
        },
    };
    Ok(Instance::extend(args.class(), number.into()))
}

/// The whole part, as an `int`.
fn truncate(vm: &mut Vm, number: f64) -> PyResult {
    match BigInt::from_f64(number) {
        Some(whole) => Ok(whole.into()),
        None => not_finite(vm, number, "float ", "integer"),
    }
}

fn as_integer_ratio(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match Ratio::from_float(receiver(args)).map(Ratio::into_raw) {
        Some((numerator, denominator)) => Ok(Value::tuple([numerator.into(), denominator.into()])),
        None => not_finite(vm, receiver(args), "", "integer ratio"),
    }
}

fn not_finite(vm: &mut Vm, number: f64, prefix: &str, target: &str) -> PyResult {
    if number.is_nan() {
        return raise!(vm, ValueError, "cannot convert {prefix}NaN to {target}");
    }
    let infinity = if prefix.is_empty() { "Infinity" } else { "infinity" };
    raise!(vm, OverflowError, "cannot convert {prefix}{infinity} to {target}")
}

pub(super) fn binary(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    let Some(left) = as_float(vm, left)? else { return Ok(Value::NotImplemented) };
    let Some(right) = as_float(vm, right)? else { return Ok(Value::NotImplemented) };
    if let Some(result) = float_operation(op, left, right) {
        return Ok(result.into());
    }
    if op == BinaryOp::Power {
        return power(vm, left, right);
    }
    if right == 0.0 {
        return division_by_zero(vm);
    }
    let (quotient, remainder) = floored_division(left, right);
    Ok(match op {
        BinaryOp::FloorDivide => quotient.into(),
        BinaryOp::Remainder => remainder.into(),
        _ => Value::tuple([quotient.into(), remainder.into()]),
    })
}

/// The quotient, and a remainder that has the divisor's sign.
fn floored_division(dividend: f64, divisor: f64) -> (f64, f64) {
    let mut remainder = dividend % divisor;
    let mut quotient = (dividend - remainder) / divisor;
    if remainder == 0.0 {
        remainder = 0f64.copysign(divisor);
    } else if (divisor < 0.0) != (remainder < 0.0) {
        remainder += divisor;
        quotient -= 1.0;
    }
    // Rounding may have left the quotient just off a whole number.
    let whole = quotient.floor() + f64::from(quotient - quotient.floor() > 0.5);
    (if quotient == 0.0 { 0f64.copysign(dividend / divisor) } else { whole }, remainder)
}

fn power(vm: &mut Vm, base: f64, exponent: f64) -> PyResult {
    let result = base.powf(exponent);
    if !base.is_finite() || !exponent.is_finite() || result.is_finite() {
        Ok(result.into())
    } else if base == 0.0 {
        raise!(vm, ZeroDivisionError, "zero to a negative power")
    } else if result.is_nan() {
        unsupported!(vm, "a fractional power of a negative number")
    } else if cfg!(all(target_os = "linux", target_env = "gnu")) {
        Err(vm.error_with(Type::OverflowError, &[34.into(), Value::str("Numerical result out of range")]))
    } else {
        unsupported!(vm, "the C library's message for a float overflow")
    }
}

fn round(vm: &mut Vm, args: Args<'_>) -> PyResult {
    /// Rounding further from the decimal point than this changes nothing more.
    const FARTHEST_DIGIT: i64 = 330;
    let number = receiver(args);
    let Some(digits) = args.get(1).filter(|digits| !digits.is_none()) else {
        return truncate(vm, number.round_ties_even());
    };
    let digits = vm.clamped_index(digits)?.clamp(-FARTHEST_DIGIT, FARTHEST_DIGIT);
    let Some(exact) = Ratio::from_float(number) else { return Ok(number.into()) };
    vm.spend(FARTHEST_DIGIT as usize)?;
    match round_to_multiple(&exact, &Ratio::from(BigInt::from(10)).pow(-digits as i32)).to_f64() {
        Some(rounded) if rounded.is_finite() => Ok(rounded.copysign(number).into()),
        _ => raise!(vm, OverflowError, "rounded value too large to represent"),
    }
}
