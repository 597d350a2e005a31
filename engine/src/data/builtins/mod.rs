//! The builtin functions that work on data.

mod reduce;
mod shortcuts;

use std::slice::from_ref;

use super::prelude::*;
use super::protocol::native_owner;
use super::{UnaryOp, number, sequence, text};

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define_module("builtins")
        .function("abs", Arity::One, |vm, args| vm.unary(UnaryOp::Absolute, &args[0]))
        .function("all", Arity::One, |vm, args| Ok((!reduce::has_truth(vm, &args[0], false)?).into()))
        .function("any", Arity::One, |vm, args| Ok(reduce::has_truth(vm, &args[0], true)?.into()))
        .function("ascii", Arity::One, |vm, args| vm.ascii(&args[0]))
        .function("bin", Arity::One, |vm, args| text::integer_literal(vm, &args[0], 'b'))
        .function("chr", Arity::One, chr)
        .function("divmod", Arity::Between(2, 2), |vm, args| vm.binary(BinaryOp::DivMod, false, &args[0], &args[1]))
        .function("format", Arity::Between(1, 2), format)
        .function("hash", Arity::One, |vm, args| vm.visible_hash(&args[0]))
        .function("hex", Arity::One, |vm, args| text::integer_literal(vm, &args[0], 'x'))
        .function("len", Arity::One, |vm, args| Ok(vm.len(&args[0])?.into()))
        .function("max", Arity::Any, |vm, args| reduce::extreme(vm, args, "max", CompareOp::Gt))
        .function("min", Arity::Any, |vm, args| reduce::extreme(vm, args, "min", CompareOp::Lt))
        .function("next", Arity::Between(1, 2), next)
        .function("oct", Arity::One, |vm, args| text::integer_literal(vm, &args[0], 'o'))
        .function("ord", Arity::One, ord)
        .function("pow", Arity::Any, pow)
        .function("repr", Arity::One, |vm, args| vm.repr_object(&args[0]))
        .function("round", Arity::Any, round)
        .function("sorted", Arity::Any, reduce::sorted)
        .function("sum", Arity::Any, reduce::sum);
    shortcuts::register(builtins);
}

fn chr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let code = vm.clamped_index(&args[0])?;
    match text::code_point(vm, code)? {
        Some(c) => Ok(sequence::character(c)),
        None => raise!(vm, ValueError, "chr() arg not in range(0x110000)"),
    }
}

fn ord(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (len, first) = match args[0].base() {
        Value::Str(text) => (text.char_count(), text.chars().next().map(u32::from)),
        _ if let Some(bytes) = text::as_bytes(&args[0]) => (bytes.len(), bytes.first().map(|&byte| byte.into())),
        _ => return raise!(vm, TypeError, "ord() expected string of length 1, but {} found", vm.type_name(&args[0])),
    };
    if len != 1 {
        return raise!(vm, TypeError, "ord() expected a character, but string of length {len} found");
    }
    Ok(first.into())
}

fn format(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let spec = args.get(1).cloned().unwrap_or_else(|| name!("").clone().into());
    if spec.as_str().is_none() {
        return raise!(vm, TypeError, "format() argument 2 must be str, not {}", vm.argument_type_name(&spec));
    }
    vm.format(&args[0], &spec)
}

fn next(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if !vm.is_iterator(&args[0]) {
        return raise!(vm, TypeError, "'{}' object is not an iterator", vm.type_name(&args[0]));
    }
    match args.get(1) {
        Some(default) => Ok(vm.next(&args[0])?.unwrap_or_else(|| default.clone())),
        None => vm.next_raw(&args[0])?.ok_or_else(|| vm.error_with(Type::StopIteration, &[])),
    }
}

fn pow(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let operands = vm.parse_arguments("pow", args, ["base", "exp", "mod"], 2)?.map(Value::from);
    let [base, exponent, modulus] = &operands;
    if modulus.is_none() {
        return vm.binary(BinaryOp::Power, false, base, exponent);
    }
    let is_overridden = |operand, name| vm.class_of(operand).lookup(name).is_some_and(|m| native_owner(&m).is_none());
    if is_overridden(exponent, name!("__rpow__")) {
        return unsupported!(vm, "__rpow__ with a modulus");
    }
    let is_plain_int = |operand| vm.inherits_special(operand, name!("__pow__"), Type::Int);
    let (asks_base, asks_int) = (is_overridden(base, name!("__pow__")), operands.iter().any(is_plain_int));
    let mut result = Value::NotImplemented;
    if asks_base {
        result = vm.call_special(base, name!("__pow__"), &operands[1..])?.into();
    }
    if asks_int && matches!(result, Value::NotImplemented) {
        result = number::modular_power(vm, base, exponent, modulus)?;
    }
    if !matches!(result, Value::NotImplemented) {
        return Ok(result);
    }
    if operands.iter().any(|operand| operand.builtin_type() == Type::Complex) {
        return unsupported!(vm, "pow() of a complex number with a modulus");
    }
    if operands.iter().any(|operand| operand.builtin_type() == Type::Float) {
        return raise!(vm, TypeError, "pow() 3rd argument not allowed unless all arguments are integers");
    }
    let [base, exponent, modulus] = operands.each_ref().map(|operand| vm.type_name(operand));
    raise!(vm, TypeError, "unsupported operand type(s) for ** or pow(): '{base}', '{exponent}', '{modulus}'")
}

fn round(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [number, digits] = vm.parse_arguments("round", args, ["number", "ndigits"], 1)?.map(Value::from);
    match vm.call_special(&number, name!("__round__"), if digits.is_none() { &[] } else { from_ref(&digits) })? {
        Some(rounded) => Ok(rounded),
        None => raise!(vm, TypeError, "type {} doesn't define __round__ method", vm.type_name(&number)),
    }
}
