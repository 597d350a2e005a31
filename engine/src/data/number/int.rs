//! `int` and `bool`.

use std::borrow::Cow;

use num_bigint::BigInt;
use num_integer::Integer;
use num_rational::Ratio;
use num_traits::{One, Signed, ToPrimitive, Zero};

use super::{as_big, division_by_zero, exact_int, float, parse, scalar_operation};
use crate::data::prelude::*;
use crate::data::protocol::{UnaryOp, define_operators};
use crate::value::NativeFn;

/// CPython's default limit on conversions between `int` and decimal text.
pub(super) const MAX_DECIMAL_DIGITS: usize = 4300;

pub(super) fn register(builtins: &Builtins) {
    let itself: NativeFn = |_, args| Ok(exact_int(&args[0]).into());
    let int = builtins.define(Type::Int);
    define_operators!(int, binary:
        Add Subtract Multiply FloorDivide Remainder DivMod TrueDivide LeftShift RightShift And Or Xor);
    int.constructor(construct)
        .slot("__neg__", Arity::Zero, |vm, args| unary(vm, UnaryOp::Negative, &args[0]))
        .slot("__abs__", Arity::Zero, |vm, args| unary(vm, UnaryOp::Absolute, &args[0]))
        .slot("__invert__", Arity::Zero, |vm, args| unary(vm, UnaryOp::Invert, &args[0]))
        .slot("__pos__", Arity::Zero, itself)
        .slot("__int__", Arity::Zero, itself)
        .slot("__index__", Arity::Zero, itself)
        .slot("__float__", Arity::Zero, |vm, args| Ok(super::as_float(vm, &args[0])?.into()))
        .method("__trunc__", Arity::Zero, itself)
        .method("__floor__", Arity::Zero, itself)
        .method("__ceil__", Arity::Zero, itself)
        .method("conjugate", Arity::Zero, itself)
        .method("__round__", Arity::Between(0, 1), round)
        .method("bit_length", Arity::Zero, |_, args| Ok((widen(&args[0]).bits() as usize).into()))
        .method("bit_count", Arity::Zero, |_, args| Ok((widen(&args[0]).magnitude().count_ones() as usize).into()))
        .method("is_integer", Arity::Zero, |_, _| Ok(true.into()))
        .method("as_integer_ratio", Arity::Zero, |_, args| Ok(Value::tuple([exact_int(&args[0]).into(), 1.into()])))
        .getter("real", |_, number| Ok(exact_int(number).into()))
        .getter("numerator", |_, number| Ok(exact_int(number).into()))
        .getter("imag", |_, _| Ok(0.into()))
        .getter("denominator", |_, _| Ok(1.into()));

    let bool = builtins.define(Type::Bool);
    define_operators!(bool, logical: And Or Xor);
    bool.slot("__invert__", Arity::Zero, invert_bool).constructor(|vm, args| {
        vm.check_count("bool", args.rest(), 0, 1)?;
        Ok(vm.flag(args.get(1).cloned())?.into())
    });
}

/// A value that is known to be an integer.
fn widen(integer: &Value) -> Cow<'_, BigInt> {
    as_big(integer).unwrap_or_default()
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args.keywords.is_empty() && args.class().is_builtin {
        vm.check_count("int", args.rest(), 0, 2)?;
    }
    let number = match vm.parse_arguments("int", args.rest(), ["", "base"], 0)? {
        [None, None] => 0.into(),
        [None, Some(_)] => return raise!(vm, TypeError, "int() missing string argument"),
        [Some(source), None] => convert(vm, &source)?,
        [Some(source), Some(base)] => match vm.clamped_index(&base)? {
            base @ (0 | 2..=36) => match parse::int(vm, &source, base as u32)? {
                Some(number) => number,
                None => return raise!(vm, TypeError, "int() can't convert non-string with explicit base"),
            },
            _ => return raise!(vm, ValueError, "int() base must be >= 2 and <= 36, or 0"),
        },
    };
    Ok(Instance::extend(args.class(), number))
}

/// `int(source)`.
pub(in crate::data) fn convert(vm: &mut Vm, source: &Value) -> PyResult {
    for method in [name!("__int__"), name!("__index__")] {
        if let Some(number) = vm.convert_by(source, method, Type::Int)? {
            return Ok(number);
        }
    }
    parse::int(vm, source, 10)?.map(Ok).unwrap_or_else(|| {
        let kind = vm.type_name(source);
        raise!(vm, TypeError, "int() argument must be a string, a bytes-like object or a real number, not '{kind}'")
    })
}

fn logical(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    match (left, right, binary(vm, op, left, right)?) {
        (Value::False | Value::True, Value::False | Value::True, Value::Int(bit)) => Ok((bit != 0).into()),
        (.., result) => Ok(result),
    }
}

fn invert_bool(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let message = "Bitwise inversion '~' on bool is deprecated and will be removed in Python 3.16. This returns the \
        bitwise inversion of the underlying int object and is usually not what you expect from negating a bool. Use \
        the 'not' operator for boolean negation or ~int(x) if you really want the bitwise inversion of the underlying \
        int.";
    vm.warn(Type::DeprecationWarning, message, 1)?;
    unary(vm, UnaryOp::Invert, &args[0])
}

pub(in crate::data) fn unary(vm: &mut Vm, op: UnaryOp, operand: &Value) -> PyResult {
    let zero = Value::Int(0);
    match op {
        UnaryOp::Absolute
            if let Value::Int(number) = *operand
                && let Some(it) = number.checked_abs() =>
        {
            Ok(it.into())
        }
        UnaryOp::Negative
            if let Value::Int(number) = *operand
                && let Some(it) = number.checked_neg() =>
        {
            Ok(it.into())
        }
        UnaryOp::Invert => binary(vm, BinaryOp::Subtract, &Value::Int(-1), operand),
        UnaryOp::Negative => binary(vm, BinaryOp::Subtract, &zero, operand),
        UnaryOp::Absolute if widen(operand).is_negative() => binary(vm, BinaryOp::Subtract, &zero, operand),
        UnaryOp::Absolute | UnaryOp::Positive => Ok(exact_int(operand).into()),
    }
}

fn words(number: &BigInt) -> usize {
    number.bits() as usize / 64 + 1
}

/// Charges for schoolbook multiplication or division of numbers of so many words.
fn spend_on_product(vm: &mut Vm, left_words: usize, right_words: usize) -> PyResult<()> {
    const WORD_PRODUCTS_PER_UNIT: usize = 32;
    vm.spend(left_words.saturating_mul(right_words) / WORD_PRODUCTS_PER_UNIT)
}

pub(super) fn binary(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    use BinaryOp::*;
    let (Some(left), Some(right)) = (exact_int(left), exact_int(right)) else { return Ok(Value::NotImplemented) };
    if let Some(result) = scalar_operation(op, &left, &right) {
        return Ok(result);
    }
    if matches!(op, FloorDivide | Remainder | DivMod | TrueDivide) && matches!(right, Value::Int(0)) {
        return division_by_zero(vm);
    }
    let (a, b) = (&*widen(&left), &*widen(&right));
    vm.reserve(words(a) + words(b))?;
    if matches!(op, Multiply | FloorDivide | Remainder | DivMod | TrueDivide) {
        spend_on_product(vm, words(a), words(b))?;
    }
    let count = b.to_usize().unwrap_or(usize::MAX);
    Ok(Value::from(match op {
        LeftShift | RightShift if b.is_negative() => return raise!(vm, ValueError, "negative shift count"),
        Power if b.is_negative() => return float::binary(vm, op, &left, &right),
        Add => a + b,
        Subtract => a - b,
        Multiply => a * b,
        And => a & b,
        Or => a | b,
        Xor => a ^ b,
        FloorDivide => a.div_floor(b),
        Remainder => a.mod_floor(b),
        DivMod => return Ok(Value::tuple([a.div_floor(b).into(), a.mod_floor(b).into()])),
        TrueDivide => return true_divide(vm, a, b),
        RightShift => a >> count.min(a.bits() as usize),
        LeftShift if a.is_zero() => BigInt::ZERO,
        LeftShift => vm.reserve(count / 8).map(|()| a << count)?,
        Power => power(vm, a, b)?,
        MatrixMultiply => return Ok(Value::NotImplemented),
    }))
}

fn true_divide(vm: &mut Vm, dividend: &BigInt, divisor: &BigInt) -> PyResult {
    let sign = if dividend.is_negative() == divisor.is_negative() { 1.0 } else { -1.0 };
    match Ratio::new_raw(dividend.abs(), divisor.abs()).to_f64() {
        Some(quotient) if quotient.is_finite() => Ok(quotient.copysign(sign).into()),
        _ => raise!(vm, OverflowError, "integer division result too large for a float"),
    }
}

fn power(vm: &mut Vm, base: &BigInt, exponent: &BigInt) -> PyResult<BigInt> {
    if base.bits() <= 1 && !exponent.is_zero() {
        return Ok(if exponent.is_even() { base.abs() } else { base.clone() });
    }
    let exponent = exponent.to_u32().unwrap_or(u32::MAX);
    let result_words = (base.bits() as usize).saturating_mul(exponent as usize) / 64;
    vm.reserve(result_words)?;
    spend_on_product(vm, result_words, result_words / 4)?;
    Ok(base.pow(exponent))
}

/// `pow(base, exponent, modulus)`; `NotImplemented` unless all are integers.
pub(in crate::data) fn modular_power(vm: &mut Vm, base: &Value, exponent: &Value, modulus: &Value) -> PyResult {
    let [Some(base), Some(exponent), Some(modulus)] = [base, exponent, modulus].map(as_big) else {
        return Ok(Value::NotImplemented);
    };
    if modulus.is_zero() {
        return raise!(vm, ValueError, "pow() 3rd argument cannot be 0");
    }
    if modulus.magnitude().is_one() {
        return Ok(0.into());
    }
    let steps = (exponent.bits() + modulus.bits()) as usize;
    spend_on_product(vm, words(&modulus).saturating_mul(steps) + words(&base), words(&modulus))?;
    let base = if exponent.is_negative() { base.modinv(&modulus).map(Cow::Owned) } else { Some(base) };
    match base {
        Some(base) => Ok(base.modpow(&exponent.abs(), &modulus).into()),
        None => raise!(vm, ValueError, "base is not invertible for the given modulus"),
    }
}

fn round(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let digits = args.get(1).filter(|digits| !digits.is_none()).map_or(Ok(0), |digits| vm.clamped_index(digits))?;
    if digits >= 0 {
        return Ok(exact_int(&args[0]).into());
    }
    let unit = power(vm, &10.into(), &digits.unsigned_abs().into())?;
    Ok(round_to_multiple(&Ratio::from(widen(&args[0]).into_owned()), &unit.into()).to_integer().into())
}

/// The multiple of `unit` that is nearest to `number`; of two, the even one.
pub(super) fn round_to_multiple(number: &Ratio<BigInt>, unit: &Ratio<BigInt>) -> Ratio<BigInt> {
    let raised = number / unit + Ratio::new(1.into(), 2.into());
    let nearest = raised.floor().to_integer();
    let is_odd_tie = raised.is_integer() && nearest.is_odd();
    unit * (nearest - BigInt::from(is_odd_tie))
}

/// The decimal digits of an integer's magnitude.
pub(in crate::data) fn decimal_digits(vm: &mut Vm, number: &BigInt) -> PyResult<String> {
    let may_fit = number.bits() as usize <= MAX_DECIMAL_DIGITS * 4;
    let small = number.magnitude().to_u64().map(|small| itoa::Buffer::new().format(small).to_owned());
    match small.or_else(|| may_fit.then(|| number.magnitude().to_string())) {
        Some(digits) if digits.len() <= MAX_DECIMAL_DIGITS => vm.spend(digits.len()).map(|()| digits),
        _ => raise!(
            vm,
            ValueError,
            "Exceeds the limit ({MAX_DECIMAL_DIGITS} digits) for integer string conversion; \
             use sys.set_int_max_str_digits() to increase the limit"
        ),
    }
}
