//! Steps that move values between the stack, slots and cells.

use std::mem::{forget, replace, take};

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
    let value = take(step.slot.of_mut(vm));
    step.deliver(vm, value)
}

#[inline(always)]
pub(super) fn store_and_load(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (slots, [value, ..]) = vm.frame_mut().values.split_at_mut_checked(step.base as usize)? else { return None };
    let (stored, loaded) = (step.arg as usize >> 4, step.arg as usize & 15);
    slots.get(loaded)?;
    let old = replace(slots.get_mut(stored)?, value.take());
    set(value, slots[loaded].clone());
    Some(step.let_go(vm, old))
}

#[inline(always)]
pub(super) fn store_two(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (slots, [lower, upper, ..]) = vm.frame_mut().values.split_at_mut_checked(step.base as usize)? else {
        return None;
    };
    let (first, second) = (step.arg as usize >> 4, step.arg as usize & 15);
    slots.get(second)?;
    forget(replace(slots.get_mut(first).filter(|old| !old.is_last())?, upper.take()).into_last());
    let old = replace(&mut slots[second], lower.take());
    Some(step.let_go(vm, old))
}

#[inline(always)]
pub(super) fn delete(vm: &mut Vm, step: &Step) -> Option<Next> {
    let old = take(step.slot.of_mut(vm)).present()?;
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
