//! Steps that move values between the stack, slots and cells.

use std::mem::{forget, replace};

use super::operand::{STACK, Source, set};
use super::{Next, Step};
use crate::Vm;
use crate::value::Value;

/// A load, a store, or one after the other.
pub(super) fn transfer<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    let value = step.right.take::<S>(vm);
    step.deliver(vm, value)
}

pub(super) fn load_two<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Next {
    let first = step.left.take::<L>(vm);
    set(step.deepest.of_mut(vm), first);
    let second = step.right.take::<R>(vm);
    set(step.destination.of_mut(vm), second);
    step.go_on(vm)
}

pub(super) fn pop(vm: &mut Vm, step: &Step) -> Next {
    let value = step.right.take::<STACK>(vm);
    step.let_go(vm, value)
}

#[inline(always)]
pub(super) fn swap(vm: &mut Vm, step: &Step) -> Option<Next> {
    let top = step.right.take::<STACK>(vm);
    let deepest = replace(step.deepest.of_mut(vm), top);
    set(step.right.place.of_mut(vm), deepest);
    Some(step.go_on(vm))
}

#[inline(always)]
pub(super) fn load_checked(vm: &mut Vm, step: &Step) -> Option<Next> {
    let value = step.slot.of(vm).clone().present()?;
    Some(step.deliver(vm, value))
}

pub(super) fn load_and_clear(vm: &mut Vm, step: &Step) -> Next {
    let value = step.slot.of_mut(vm).take();
    step.deliver(vm, value)
}

pub(super) fn store_and_load(vm: &mut Vm, step: &Step) -> Next {
    let stored = step.right.take::<STACK>(vm);
    let old = replace(step.slot.of_mut(vm), stored);
    let loaded = step.destination.of(vm).clone();
    set(step.deepest.of_mut(vm), loaded);
    step.let_go(vm, old)
}

#[inline(always)]
pub(super) fn store_two(vm: &mut Vm, step: &Step) -> Option<Next> {
    if step.slot.of(vm).is_last() {
        return None;
    }
    let (upper, lower) = (step.right.take::<STACK>(vm), step.left.take::<STACK>(vm));
    forget(replace(step.slot.of_mut(vm), upper).into_last());
    Some(step.deliver(vm, lower))
}

#[inline(always)]
pub(super) fn delete(vm: &mut Vm, step: &Step) -> Option<Next> {
    let old = step.slot.of_mut(vm).take().present()?;
    Some(step.let_go(vm, old))
}

#[inline(always)]
pub(super) fn load_cell(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::Cell(cell) = step.slot.of(vm) else { return None };
    let contents = cell.try_get()?;
    Some(step.deliver(vm, contents))
}

#[inline(always)]
pub(super) fn store_cell<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::Cell(cell) = step.slot.of(vm) else { return None };
    let old = cell.try_replace(step.right.read::<S>(vm))?;
    step.right.release::<S>(vm);
    Some(step.let_go(vm, old))
}
