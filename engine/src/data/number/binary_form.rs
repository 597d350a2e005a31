//! Integers as bytes, and floats in hexadecimal.

use num_bigint::{BigInt, Sign};
use num_traits::{Float, Signed, Zero};

use super::as_big;
use crate::data::prelude::*;
use crate::data::text::{as_bytes, bytes_from_object, float_repr, text_argument};

pub(super) fn register(builtins: &Builtins) {
    builtins.define(Type::Int).method("to_bytes", Arity::Any, to_bytes).class_method(
        "from_bytes",
        Arity::Any,
        from_bytes,
    );
    builtins
        .define(Type::Float)
        .method("hex", Arity::Zero, |_, args| Ok(Value::str(hex(super::float::receiver(args)))));
}

/// Whether the most significant byte comes first, and whether the number is signed.
fn layout(vm: &mut Vm, function: &str, order: Option<Value>, signed: Option<Value>) -> PyResult<(bool, bool)> {
    let order = order.as_ref().map(|order| text_argument(vm, format_args!("{function}() argument 'byteorder'"), order));
    match (order.transpose()?.unwrap_or("big"), vm.flag(signed)?) {
        (order @ ("big" | "little"), is_signed) => Ok((order == "big", is_signed)),
        _ => raise!(vm, ValueError, "byteorder must be either 'little' or 'big'"),
    }
}

fn to_bytes(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [length, order, signed] = vm.parse_arguments("to_bytes", args.rest(), ["length", "byteorder", "*signed"], 0)?;
    let length = usize::try_from(length.map_or(Ok(1), |length| vm.index(&length))?);
    let (is_big_endian, is_signed) = layout(vm, "to_bytes", order, signed)?;
    let Ok(length) = length else { return raise!(vm, ValueError, "length argument must be non-negative") };
    vm.reserve(length)?;
    let number = as_big(&args[0]).unwrap_or_default();
    let mut bytes = match is_signed {
        _ if number.is_zero() => Vec::new(),
        true => number.to_signed_bytes_le(),
        false if number.is_negative() => return raise!(vm, OverflowError, "can't convert negative int to unsigned"),
        false => number.magnitude().to_bytes_le(),
    };
    if bytes.len() > length {
        return raise!(vm, OverflowError, "int too big to convert");
    }
    bytes.resize(length, if number.is_negative() { 0xFF } else { 0 });
    if is_big_endian {
        bytes.reverse();
    }
    Ok(Value::bytes(bytes))
}

fn from_bytes(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [source, order, signed] =
        vm.parse_arguments("from_bytes", args.rest(), ["bytes", "byteorder", "*signed"], 1)?;
    let (is_big_endian, is_signed) = layout(vm, "from_bytes", order, signed)?;
    let mut bytes = as_bytes(&bytes_from_object(vm, &source.into())?).unwrap_or_default().to_vec();
    vm.reserve(bytes.len())?;
    if is_big_endian {
        bytes.reverse();
    }
    let number =
        if is_signed { BigInt::from_signed_bytes_le(&bytes) } else { BigInt::from_bytes_le(Sign::Plus, &bytes) };
    vm.call(&args[0], &[number.into()])
}

fn hex(number: f64) -> String {
    const FRACTION_BITS: u32 = f64::MANTISSA_DIGITS - 1;
    let sign = if number.is_sign_negative() { "-" } else { "" };
    let exponent = (i32::from(number.integer_decode().1) + FRACTION_BITS as i32).max(f64::MIN_EXP - 1);
    let fraction = number.to_bits() & ((1 << FRACTION_BITS) - 1);
    match number {
        0.0 => format!("{sign}0x0.0p+0"),
        _ if number.is_finite() => format!("{sign}0x{}.{fraction:013x}p{exponent:+}", u8::from(number.is_normal())),
        _ => float_repr(number),
    }
}
