//! The commonest calls of the commonest builtins, for untraced code to make without leaving its step.

use crate::data::prelude::*;
use crate::data::scalar_compare;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define_module("builtins")
        .shortcut("len", |args| if let [sized] = args { sized.builtin_len().map(Value::from) } else { None })
        .shortcut(
            "abs",
            |args| if let [Value::Int(number)] = args { number.checked_abs().map(Value::Int) } else { None },
        )
        .shortcut("max", |args| extreme(args, CompareOp::Gt))
        .shortcut("min", |args| extreme(args, CompareOp::Lt));
    builtins.define(Type::List).shortcut("append", append);
    builtins.define(Type::Dict).shortcut("get", get);
}

#[inline(always)]
fn extreme(args: &[Value], beats: CompareOp) -> Option<Value> {
    let [first, second] = args else { return None };
    Some(if scalar_compare(beats, second, first)? { second } else { first }.clone())
}

fn append(args: &[Value]) -> Option<Value> {
    let [Value::List(list), item] = args else { return None };
    list.try_items()?.push(item.clone());
    Some(Value::None)
}

fn get(args: &[Value]) -> Option<Value> {
    let [Value::Dict(dict), key, default @ ..] = args else { return None };
    (default.len() <= 1).then_some(())?;
    Some(dict.find_simple(key)?.map_or_else(|| default.first().cloned().into(), |position| dict.value_at(position)))
}
