//! Steps on the items of lists, tuples and dicts.

use std::mem::take;

use super::operand::{Source, set};
use super::{Next, Step};
use crate::Vm;
use crate::value::Value;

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
        [Value::List(list), &Value::Int(index)] => list.try_items()?.get_mut(index as usize)?.try_replace(value)?,
        [Value::Dict(dict), key] => dict.try_store(key, value)?,
        _ => return None,
    };
    step.release::<L, R>(vm);
    std::mem::forget(take(step.deepest.of_mut(vm)).into_last());
    Some(step.let_go(vm, old))
}

#[inline(always)]
pub(super) fn append<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::List(list) = step.deepest.of(vm) else { return None };
    list.try_items().filter(|items| items.len() < items.capacity())?.push(step.right.read::<S>(vm).clone());
    step.right.release::<S>(vm);
    Some(step.go_on(vm))
}

#[inline(always)]
pub(super) fn build_tuple(vm: &mut Vm, step: &Step) -> Option<Next> {
    let items = vm.frame_mut().values.get_mut(step.base as usize..step.top as usize)?;
    let tuple = Value::tuple(items.iter_mut().map(take));
    Some(step.deliver(vm, tuple))
}

#[inline(always)]
pub(super) fn unpack<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    if !matches!(step.right.read::<S>(vm), Value::Tuple(items) if items.len() == step.arg as usize) {
        return None;
    }
    let tuple = step.right.take::<S>(vm);
    if let (Value::Tuple(items), Some(places)) = (&tuple, vm.frame_mut().values.get_mut(step.base as usize..)) {
        places.iter_mut().zip(items.iter().rev()).for_each(|(place, item)| set(place, item.clone()));
    }
    Some(step.let_go(vm, tuple))
}
