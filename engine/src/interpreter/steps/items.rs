//! Steps that build lists, tuples and dicts, and use their items.

use std::mem::{forget, replace};

use super::operand::{Source, set};
use super::{Next, Step};
use crate::value::{Dict, Value, heap};
use crate::{NativeIterator, Vm};

#[inline(always)]
pub(super) fn item<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (container, &Value::Int(index)) = (step.left.read_shared::<L>(vm)?, step.right.read::<R>(vm)) else {
        return Some(computed_item::<L, R>(vm, step));
    };
    let Some(item) = container.stored_item(index as usize) else { return Some(computed_item::<L, R>(vm, step)) };
    step.right.clear::<R>(vm);
    step.left.release::<L>(vm);
    Some(step.deliver(vm, item))
}

#[inline(never)]
fn computed_item<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Next {
    let mut attempt = || {
        let [container, key] = step.read_shared::<L, R>(vm)?;
        let item = container.plain_item(key)?;
        step.release::<L, R>(vm);
        Some(step.deliver(vm, item))
    };
    attempt().unwrap_or_else(|| (step.fallback)(vm, step))
}

#[inline(always)]
pub(super) fn contains<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let [item, container] = step.read_shared::<L, R>(vm)?;
    let is_in = container.plainly_contains(item)?;
    step.release::<L, R>(vm);
    Some(step.decide(vm, is_in != (step.arg != 0)))
}

/// The value is on the stack, below the container and the key.
#[inline(always)]
pub(super) fn store<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let value = step.deepest.of(vm);
    let old = match step.read_shared::<L, R>(vm)? {
        [Value::List(list), &Value::Int(index)] => replace(list.try_items()?.get_mut(index as usize)?, value.clone()),
        [Value::Dict(dict), key] => dict.try_store(key, value)?,
        _ => return None,
    };
    Some(step.end_store(
        vm,
        old,
        #[inline(always)]
        |vm| {
            step.release::<L, R>(vm);
            forget(step.deepest.of_mut(vm).take().into_last());
        },
    ))
}

#[inline(always)]
pub(super) fn append<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::List(list) = step.deepest.of(vm) else { return None };
    list.try_items()?.push(step.right.read::<S>(vm).clone());
    step.right.release::<S>(vm);
    Some(step.go_on(vm))
}

/// A dict comprehension gains an entry.
#[inline(always)]
pub(super) fn add_entry<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (Value::Dict(dict), key) = (step.deepest.of(vm), step.left.read::<L>(vm)) else { return None };
    dict.try_add(key, step.right.read::<R>(vm))?;
    step.release::<L, R>(vm);
    Some(step.go_on(vm))
}

#[inline(always)]
pub(super) fn iterate<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let iterable @ (Value::Range(_) | Value::List(_) | Value::Tuple(_) | Value::Dict(_) | Value::Str(_)) =
        step.right.read::<S>(vm)
    else {
        return None;
    };
    let iterator = NativeIterator::of_builtin(iterable)?;
    // The iterator holds what could have a finaliser.
    heap::discard(step.right.take::<S>(vm));
    Some(step.deliver(vm, iterator))
}

#[inline(always)]
pub(super) fn build_list(vm: &mut Vm, step: &Step) -> Option<Next> {
    let items = vm.frame_mut().values.get_mut(step.base as usize..step.top as usize)?;
    let list = Value::list(items.iter_mut().map(Value::take).collect::<Vec<_>>());
    Some(step.deliver(vm, list))
}

/// A dict of distinct simple keys.
#[inline(always)]
pub(super) fn build_dict(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (dict, operands) = (Dict::new(), vm.frame().values.get(step.base as usize..step.top as usize)?);
    operands.as_chunks().0.iter().try_for_each(|[key, value]| dict.try_add(key, value))?;
    Some(step.end_with(vm, dict.into()))
}

#[inline(always)]
pub(super) fn build_tuple(vm: &mut Vm, step: &Step) -> Option<Next> {
    let items = vm.frame_mut().values.get_mut(step.base as usize..step.top as usize)?;
    let tuple = Value::tuple(items.iter_mut().map(Value::take));
    Some(step.deliver(vm, tuple))
}

#[inline(always)]
pub(super) fn unpack<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let count = step.arg as usize;
    step.right.read::<S>(vm).with_items(|items| (items.len() == count).then_some(()))?;
    let sequence = step.right.take::<S>(vm);
    let places = vm.frame_mut().values.get_mut(step.base as usize..).unwrap_or_default();
    sequence.with_items(
        #[inline(always)]
        |items| {
            for (place, item) in places.iter_mut().zip(items.iter().rev()) {
                set(place, item.clone());
            }
            Some(())
        },
    );
    Some(step.let_go(vm, sequence))
}
