//! The methods of `dict`.

use super::{Part, entries, get_item, storage};
use crate::Error;
use crate::data::NativeIterator;
use crate::data::prelude::*;
use crate::data::protocol::define_operators;
use crate::value::heap::Container;

pub(super) fn register(builtins: &Builtins) {
    let dict = builtins.define(Type::Dict);
    define_operators!(dict, union: Or);
    dict.constructor(|_, args| Ok(Instance::extend(args.class(), Dict::new().into())))
        .slot("__init__", Arity::Any, |vm, args| update(vm, "dict", args))
        .slot("__ior__", Arity::One, |vm, args| update_from(vm, storage(&args[0]), &args[1]).map(|()| args[0].clone()))
        .method("__getitem__", Arity::One, |vm, args| get_item(vm, &args[0], &args[1]))
        .method("__reversed__", Arity::Zero, |_, args| Ok(NativeIterator::over_dict(&args[0], Part::Keys, true)))
        .method("keys", Arity::Zero, |vm, args| Ok(vm.new_record(Type::DictKeys, [args[0].clone()])))
        .method("values", Arity::Zero, |vm, args| Ok(vm.new_record(Type::DictValues, [args[0].clone()])))
        .method("items", Arity::Zero, |vm, args| Ok(vm.new_record(Type::DictItems, [args[0].clone()])))
        .method("get", Arity::Between(1, 2), |vm, args| {
            Ok(vm.dict_get(storage(&args[0]), &args[1])?.or_else(|| args.get(2).cloned()).into())
        })
        .method("setdefault", Arity::Between(1, 2), set_default)
        .method("pop", Arity::Between(1, 2), pop)
        .method("popitem", Arity::Zero, |vm, args| match storage(&args[0]).pop_last() {
            Some((key, value)) => Ok(Value::tuple([key, value])),
            None => raise!(vm, KeyError, "popitem(): dictionary is empty"),
        })
        .method("update", Arity::Any, |vm, args| update(vm, "update", args))
        .method("clear", Arity::Zero, |_, args| {
            storage(&args[0]).empty();
            Ok(Value::None)
        })
        .method("copy", Arity::Zero, |vm, args| vm.dict_copy(&args[0]).map(Value::Dict))
        .class_method("fromkeys", Arity::Between(1, 2), from_keys)
        .generic();
}

fn union(vm: &mut Vm, _: BinaryOp, left: &Value, right: &Value) -> PyResult {
    if left.as_dict().is_none() || right.as_dict().is_none() {
        return Ok(Value::NotImplemented);
    }
    let union = vm.dict_copy(left)?;
    update_from(vm, &union, right)?;
    Ok(union.into())
}

fn set_default(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (dict, hash) = (storage(&args[0]), vm.hash_key(&args[1])?);
    if let Some(position) = vm.dict_find(dict, hash, &args[1])? {
        return Ok(dict.value_at(position));
    }
    let default = Value::from(args.get(2).cloned());
    dict.push(hash, args[1].clone(), default.clone());
    Ok(default)
}

fn pop(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let dict = storage(&args[0]);
    // An empty dict does not even hash the key.
    let value = if dict.is_empty() { None } else { vm.dict_remove(dict, &args[1])? };
    value.or_else(|| args.get(2).cloned()).ok_or_else(|| vm.key_error(&args[1]))
}

fn update(vm: &mut Vm, name: &str, args: Args<'_>) -> PyResult {
    vm.check_count(name, Args::new(&args[1..]), 0, 1)?;
    let dict = storage(&args[0]);
    if let Some(source) = args.get(1) {
        update_from(vm, dict, source)?;
    }
    for (name, value) in args.keywords {
        vm.dict_set(dict, name.clone().into(), value.clone())?;
    }
    Ok(Value::None)
}

/// Adds the entries of a mapping, or the pairs of an iterable.
fn update_from(vm: &mut Vm, dict: &Dict, source: &Value) -> PyResult<()> {
    if matches!(source, Value::Dict(_)) || vm.get_optional_attr(source, name!("keys"))?.is_some() {
        return vm.dict_update(dict, source);
    }
    let mut count = 0;
    vm.for_each(source, |vm, pair| {
        let items = vm.collect_or(&pair, "object is not iterable").map_err(|error| note_element(vm, error, count))?;
        match <[Value; 2]>::try_from(items) {
            Ok([key, value]) => vm.dict_set(dict, key, value).map(|()| count += 1),
            Err(items) => {
                let len = items.len();
                heap::release_all(items);
                raise!(vm, ValueError, "dictionary update sequence element #{count} has length {len}; 2 is required")
            }
        }
    })
}

fn note_element(vm: &mut Vm, error: Error, position: usize) -> Error {
    let (Error::Raised(exception), true) = (&error, error.is(Type::TypeError)) else { return error };
    let note = Value::str(format!("Cannot convert dictionary update sequence element #{position} to a sequence"));
    vm.call_method(&exception.clone().into(), name!("add_note"), &[note]).err().unwrap_or(error)
}

fn from_keys(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (result, value) = (vm.call(&args[0], &[])?, Value::from(args.get(2).cloned()));
    // The keys of a dict or a set are not hashed again.
    let (dict, hashed_keys): (_, Vec<_>) = match (&result, &args[1]) {
        (Value::Dict(dict), Value::Dict(keys)) => (dict, entries(keys).map(|(hash, key, _)| (hash, key)).collect()),
        (Value::Dict(dict), Value::Set(keys) | Value::FrozenSet(keys)) => {
            keys.require_known_order(vm)?;
            (dict, keys.members().map(|member| (member.hash.value, member.key)).collect())
        }
        (_, keys) => {
            return vm.for_each(keys, |vm, key| vm.set_item(&result, &key, value.clone())).map(|()| result.clone());
        }
    };
    vm.spend(hashed_keys.len())?;
    for (hash, key) in hashed_keys {
        vm.dict_insert(dict, hash, key, value.clone())?;
    }
    Ok(result)
}
