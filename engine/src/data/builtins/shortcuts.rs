//! The commonest calls of the commonest builtins, for untraced code to make without leaving its step.

use num_traits::ToPrimitive;

use crate::data::prelude::*;
use crate::data::{NativeIterator, Range, scalar_compare};

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define_module("builtins")
        .shortcut("len", |args| if let [sized] = args { sized.builtin_len().map(Value::from) } else { None })
        .shortcut(
            "abs",
            |args| if let [Value::Int(number)] = args { number.checked_abs().map(Value::Int) } else { None },
        )
        .shortcut(
            "iter",
            |args| if let [list @ Value::List(_)] = args { NativeIterator::of_builtin(list) } else { None },
        )
        .shortcut("next", |args| if let [Value::Iterator(items)] = args { items.next_without_vm() } else { None })
        .shortcut("max", |args| extreme(args, CompareOp::Gt))
        .shortcut("min", |args| extreme(args, CompareOp::Lt));
    builtins.define(Type::List).shortcut("append", append).shortcut("pop", pop);
    builtins.define(Type::Range).call_shortcut(range);
    builtins.define(Type::Int).call_shortcut(int);
    builtins.define(Type::Float).call_shortcut(float);
    builtins.define(Type::Dict).shortcut("get", get);
}

#[inline(always)]
fn extreme(args: &[Value], beats: CompareOp) -> Option<Value> {
    let [first, others @ ..] = args else { return None };
    let better = |best, item| Some(if scalar_compare(beats, item, best)? { item } else { best });
    if others.is_empty() { None } else { others.iter().try_fold(first, better).cloned() }
}

fn append(args: &[Value]) -> Option<Value> {
    let [Value::List(list), item] = args else { return None };
    list.try_items()?.push(item.clone());
    Some(Value::None)
}

fn pop(args: &[Value]) -> Option<Value> {
    if let [Value::List(list)] = args { list.try_items()?.pop() } else { None }
}

fn range(args: &[Value]) -> Option<Value> {
    match *args {
        [Value::Int(stop)] => Range::of(0, stop, 1),
        [Value::Int(start), Value::Int(stop)] => Range::of(start, stop, 1),
        [Value::Int(start), Value::Int(stop), Value::Int(step)] if step != 0 => Range::of(start, stop, step),
        _ => None,
    }
}

fn int(args: &[Value]) -> Option<Value> {
    match *args {
        [Value::Int(number)] => Some(number.into()),
        [Value::Float(number)] => number.get().to_i64().map(Value::Int),
        [Value::Str(ref digits)] if digits.is_short() => digits.parse().ok().map(Value::Int),
        _ => None,
    }
}

fn float(args: &[Value]) -> Option<Value> {
    match *args {
        [Value::Int(number)] => Some((number as f64).into()),
        [Value::Float(number)] => Some(Value::Float(number)),
        _ => None,
    }
}

fn get(args: &[Value]) -> Option<Value> {
    let [Value::Dict(dict), key, default @ ..] = args else { return None };
    (default.len() <= 1).then_some(())?;
    Some(dict.find_simple(key)?.map_or_else(|| default.first().cloned().into(), |position| dict.value_at(position)))
}
