//! The builtins that consume an iterable.

use crate::data::prelude::*;
use crate::data::set::in_any_order;
use crate::data::{number, sequence};
use crate::value::List;

/// Whether some item has this truth.
pub(super) fn has_truth(vm: &mut Vm, iterable: &Value, wanted: bool) -> PyResult<bool> {
    let iterator = vm.iter(&in_any_order(iterable))?;
    while let Some(item) = vm.next(&iterator)? {
        if vm.truth(&item)? == wanted {
            return Ok(true);
        }
    }
    Ok(false)
}

/// A key function sees the order of a set, and may make ties.
fn for_ranking(iterable: &Value, args: Args<'_>) -> Value {
    let has_key = args.keywords.iter().any(|(name, value)| &***name == "key" && !value.is_none());
    if has_key { iterable.clone() } else { in_any_order(iterable) }
}

pub(super) fn sorted(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("sorted", Args::new(&args), 1, 1)?;
    let list = List::new(vm.collect(&for_ranking(&args[0], args))?);
    sequence::sort(vm, &list, args.rest())?;
    Ok(list.into())
}

/// `min` or `max`: the first item whose key no other `beats`.
pub(super) fn extreme(vm: &mut Vm, args: Args<'_>, name: &str, beats: CompareOp) -> PyResult {
    vm.check_count(name, Args::new(&args), 1, usize::MAX)?;
    let [key, default] = vm.parse_arguments(name, Args { positional: &[], ..args }, ["*key", "*default"], 0)?;
    if args.len() > 1 && default.is_some() {
        return raise!(vm, TypeError, "Cannot specify a default for {name}() with multiple positional arguments");
    }
    let key = key.filter(|key| !key.is_none());
    let mut best: Option<(Value, Value)> = None;
    let mut consider = |vm: &mut Vm, item: Value| {
        let rank = key.as_ref().map_or_else(|| Ok(item.clone()), |key| vm.call(key, std::slice::from_ref(&item)))?;
        if best.as_ref().map_or(Ok(true), |(best_rank, _)| vm.holds(beats, &rank, best_rank))? {
            best = Some((rank, item));
        } else {
            heap::discard(item);
            heap::discard(rank);
        }
        Ok(())
    };
    match args.positional {
        [iterable] => vm.for_each(&for_ranking(iterable, args), consider)?,
        several => several.iter().try_for_each(|item| consider(vm, item.clone()))?,
    }
    match best.map(|(_, item)| item).or(default) {
        Some(item) => Ok(item),
        None => raise!(vm, ValueError, "{name}() iterable argument is empty"),
    }
}

pub(super) fn sum(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [iterable, start] = vm.parse_arguments("sum", args, ["", "start"], 1)?;
    let (iterable, mut total) = (Value::from(iterable), start.unwrap_or(Value::Int(0)));
    // Floats round differently in another order.
    let unordered = in_any_order(&iterable);
    let has_floats = |items: &[Value]| items.iter().chain([&total]).any(|item| matches!(item, Value::Float(_)));
    let is_order_free = total.is_leaf() && unordered.as_tuple().is_some_and(|items| !has_floats(items));
    let iterator = vm.iter(if is_order_free { &unordered } else { &iterable })?;
    match total.base() {
        Value::Str(_) => return raise!(vm, TypeError, "sum() can't sum strings [use ''.join(seq) instead]"),
        Value::Bytes(_) => return raise!(vm, TypeError, "sum() can't sum bytes [use b''.join(seq) instead]"),
        _ if total.builtin_type() == Type::ByteArray => {
            return raise!(vm, TypeError, "sum() can't sum bytearray [use b''.join(seq) instead]");
        }
        _ => {}
    }
    // CPython has a loop for small integers, then one for floats, then a general one, and never goes back.
    let mut item = vm.next(&iterator)?;
    while let (Value::Int(subtotal), Some(addend)) = (&mut total, &item) {
        if let Value::Int(addend) = *addend
            && let Some(sum) = subtotal.checked_add(addend)
        {
            *subtotal = sum;
            std::mem::forget(std::mem::replace(&mut item, vm.next(&iterator)?));
            continue;
        }
        let is_small = matches!(addend, Value::Int(_) | Value::False | Value::True);
        total = vm.binary(BinaryOp::Add, false, &total, addend)?;
        drop(item);
        item = vm.next(&iterator)?;
        if !is_small {
            break;
        }
    }
    if let Value::Float(start) = total {
        (total, item) = sum_floats(vm, &iterator, start.get(), item)?;
    }
    while let Some(addend) = item {
        if total.builtin_type() == Type::Complex {
            return unsupported!(vm, "sum() of complex numbers");
        }
        total = vm.binary(BinaryOp::Add, false, &total, &addend)?;
        drop(addend);
        item = vm.next(&iterator)?;
    }
    Ok(total)
}

/// Neumaier's compensated sum. Gives the total so far, and the first item that is no plain number.
fn sum_floats(vm: &mut Vm, iterator: &Value, start: f64, mut item: Option<Value>) -> PyResult<(Value, Option<Value>)> {
    let (mut total, mut lost) = (start, 0.0);
    while let Some(addend) = item.as_ref().filter(|item| item.is_leaf() || item.builtin_type() == Type::Int)
        && let Some(addend) = number::as_float(vm, addend)?
    {
        let next = total + addend;
        lost += if total.abs() >= addend.abs() { (total - next) + addend } else { (addend - next) + total };
        total = next;
        item = vm.next(iterator)?;
    }
    Ok((Value::from(if lost != 0.0 && lost.is_finite() { total + lost } else { total }), item))
}
