//! `bytearray`: a record whose one field is its present content, as `bytes`.
//!
//! It is read as `bytes` are, and changed as a list of integers is. Its errors are worded in its own way, and few of
//! them are supported.

use super::bytes::{self, as_bytes};
use crate::data::NativeIterator;
use crate::data::prelude::*;
use crate::data::protocol::define_comparisons;

macro_rules! forward {
    ($builder:expr, $kind:ident, $function:ident: $($method:literal)*) => {
        $builder$(.$kind($method, Arity::Any, |vm, args| $function(vm, args, name!($method))))*
    };
}

pub(super) fn register(builtins: &Builtins) {
    let bytearray = builtins.define(Type::ByteArray);
    forward!(bytearray, slot, read: "__add__" "__contains__" "__getitem__" "__len__" "__mul__" "__rmul__");
    forward!(bytearray, method, read:
        "count" "decode" "endswith" "find" "hex" "index" "join" "lower" "replace" "split" "startswith" "strip" "upper");
    forward!(bytearray, slot, change: "__delitem__" "__setitem__");
    forward!(bytearray, method, change: "append" "clear" "extend" "insert" "pop" "remove" "reverse");
    define_comparisons!(bytearray, compare)
        .constructor(|_, args| Ok(Instance::new(args.class(), [Value::bytes([])]).into()))
        .slot("__init__", Arity::Any, initialize)
        .slot("__iter__", Arity::Zero, |_, args| Ok(NativeIterator::by_subscript(Type::ByteArrayIterator, &args[0])))
        .slot("__iadd__", Arity::One, |vm, args| {
            args[0].record().set_field(0, read(vm, args, name!("__add__"))?.field(0));
            Ok(args[0].clone())
        })
        .slot("__repr__", Arity::Zero, repr)
        .slot("__str__", Arity::Zero, repr)
        .method("copy", Arity::Zero, |vm, args| Ok(wrap(vm, args[0].field(0))))
        .value("__hash__", Value::None);
}

fn refuse<T>(vm: &mut Vm, method: &str) -> PyResult<T> {
    unsupported!(vm, "bytearray.{method} with these arguments")
}

fn initialize(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let is_plain = args[1..].iter().all(|source| source.as_instance().is_none_or(|it| it.class().is(Type::ByteArray)));
    let content = is_plain.then(|| bytes::from_arguments(vm, args.rest()).catch(Type::Exception)).transpose()?;
    let Some(content) = content.flatten() else { return refuse(vm, "__init__") };
    args[0].record().set_field(0, content.base().clone());
    Ok(Value::None)
}

fn repr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let content = vm.repr(&args[0].field(0))?;
    // Unlike `bytes`, it escapes an apostrophe between double quotes too.
    let content = if content.ends_with('"') { content.replace('\'', "\\'") } else { content.to_string() };
    Ok(Value::str(format!("{}({content})", vm.type_name(&args[0]))))
}

fn compare(vm: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> PyResult {
    as_bytes(right).map_or(Ok(Value::NotImplemented), |right| vm.compare(op, &left.field(0), &Value::Bytes(right)))
}

/// Makes a bytearray of each `bytes` in a result.
fn wrap(vm: &Vm, result: Value) -> Value {
    match &result {
        Value::Bytes(_) => vm.new_record(Type::ByteArray, [result]),
        Value::List(parts) => Value::list(parts.items().iter().map(|part| wrap(vm, part.clone())).collect::<Vec<_>>()),
        _ => result,
    }
}

/// Calls the namesake method of a stand-in, which must succeed.
fn delegate(vm: &mut Vm, stand_in: &Value, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    let bound = vm.get_attr(stand_in, method)?;
    match vm.call_with(&bound, args.rest()) {
        Err(error) if error.is(Type::IndexError) && &***method == "__getitem__" && matches!(args[1], Value::Int(_)) => {
            raise!(vm, IndexError, "bytearray index out of range")
        }
        result => result.catch(Type::Exception)?.map_or_else(|| refuse(vm, method), Ok),
    }
}

fn read(vm: &mut Vm, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    delegate(vm, &args[0].field(0), args, method).map(|result| wrap(vm, result))
}

fn change(vm: &mut Vm, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    let runs_code = |argument: &Value| {
        !argument.is_leaf()
            && !matches!(argument.builtin_type(), Type::Slice | Type::ByteArray | Type::List | Type::Tuple)
    };
    let is_no_byte = &***method == "remove" && !matches!(args[1..], [Value::Int(_)]);
    if is_no_byte || args[1..].iter().any(|argument| runs_code(argument) || argument.as_str().is_some()) {
        return refuse(vm, method);
    }
    let numbers = Value::list(vm.collect(&args[0].field(0))?);
    let result = delegate(vm, &numbers, args, method)?;
    let Some(content) = bytes::from_object(vm, &numbers).catch(Type::Exception)? else { return refuse(vm, method) };
    args[0].record().set_field(0, content);
    Ok(result)
}
