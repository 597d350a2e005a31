//! Steps that move values between the stack, slots, cells and namespaces.

use std::mem::{replace, take};

use super::stack::{known, operands, room, set};
use super::{Next, Step};
use crate::Vm;
use crate::value::{Cell, Dict, Value};

#[inline(always)]
pub(super) fn constant(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    set(frame.values.get_mut(frame.top)?, step.operand.clone());
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn null(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn pop(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let value = take(frame.values.get_mut(frame.top - 1)?);
    vm.popped(1, value, step)
}

#[inline(always)]
pub(super) fn copy(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (used, [free]) = room(&mut frame.values, frame.top)?;
    set(free, used.get(used.len() - step.arg as usize)?.clone());
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn swap(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (below, [top]) = operands(&mut frame.values, frame.top)?;
    let other = below.get_mut(frame.top - step.arg as usize)?;
    let value = replace(other, take(top));
    set(top, value);
    Some(step.next.follow(vm))
}

#[inline(always)]
pub(super) fn load(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (used, [free]) = room(&mut frame.values, frame.top)?;
    set(free, used.get(step.arg as usize)?.clone());
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn load_checked(vm: &mut Vm, step: &Step) -> Option<Next> {
    if vm.frame().values.get(step.arg as usize)?.is_null() { None } else { load(vm, step) }
}

#[inline(always)]
pub(super) fn load_two(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (used, [lower, upper]) = room(&mut frame.values, frame.top)?;
    let (first, second) = (used.get(step.arg as usize >> 4)?, used.get(step.arg as usize & 15)?);
    set(lower, first.clone());
    set(upper, second.clone());
    vm.pushed(2, step)
}

#[inline(always)]
pub(super) fn load_and_clear(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (used, [free]) = room(&mut frame.values, frame.top)?;
    set(free, take(used.get_mut(step.arg as usize)?));
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn store(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (slots, [value]) = operands(&mut frame.values, frame.top)?;
    let old = replace(slots.get_mut(step.arg as usize)?, take(value));
    vm.popped(1, old, step)
}

#[inline(always)]
pub(super) fn store_and_load(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (slots, [value]) = operands(&mut frame.values, frame.top)?;
    let (stored, loaded) = (step.arg as usize >> 4, step.arg as usize & 15);
    slots.get(loaded)?;
    let old = replace(slots.get_mut(stored)?, take(value));
    set(value, slots[loaded].clone());
    vm.popped(0, old, step)
}

#[inline(always)]
pub(super) fn store_two(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (slots, [lower, upper]) = operands(&mut frame.values, frame.top)?;
    let (first, second) = (step.arg as usize >> 4, step.arg as usize & 15);
    slots.get(second)?;
    slots.get_mut(first)?.try_overwrite(upper)?;
    let old = replace(&mut slots[second], take(lower));
    vm.popped(2, old, step)
}

#[inline(always)]
pub(super) fn delete(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let old = take(frame.values.get_mut(step.arg as usize)?).present()?;
    vm.popped(0, old, step)
}

#[inline(always)]
pub(super) fn make_cell(vm: &mut Vm, step: &Step) -> Option<Next> {
    let slot = vm.frame_mut().values.get_mut(step.arg as usize)?;
    let cell = Cell::new(take(slot));
    set(slot, cell.into());
    Some(step.next.follow(vm))
}

#[inline(always)]
pub(super) fn copy_free_variables(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let end = frame.code.slot_names.len();
    let slots = frame.values.get_mut(end - step.arg as usize..end)?;
    let closure = frame.function.as_ref()?.closure()?;
    if !slots.iter().all(Value::is_null) {
        return None;
    }
    slots.iter_mut().zip(closure.iter()).for_each(|(slot, cell)| set(slot, cell.clone()));
    drop(closure);
    Some(step.next.follow(vm))
}

#[inline(always)]
pub(super) fn load_cell(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (used, [free]) = room(&mut frame.values, frame.top)?;
    let Value::Cell(cell) = used.get(step.arg as usize)? else { return None };
    set(free, cell.try_get()?);
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn store_cell(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (slots, [value]) = operands(&mut frame.values, frame.top)?;
    let Value::Cell(cell) = slots.get(step.arg as usize)? else { return None };
    cell.try_overwrite(value)?;
    frame.top -= 1;
    Some(step.next.follow(vm))
}

/// Defines a step on a namespace. It goes by the step's hint alone, and failing that as a copy of itself that searches.
macro_rules! hinted {
    ($step:ident, $attempt:ident) => {
        #[inline(never)]
        pub(super) fn $step<const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Next {
            match $attempt::<SEARCHES>(vm, step) {
                Some(next) => next,
                None if SEARCHES => step.fall_back(vm),
                None => $step::<true>(vm, step),
            }
        }
    };
}

hinted!(load_global, try_load_global);
hinted!(load_name, try_load_name);
hinted!(store_global, try_store_global);
hinted!(store_name, try_store_name);

/// Whether the namespace has the step's name. If so, its value is now in the `free` place.
#[inline(always)]
fn load_from<const SEARCHES: bool>(namespace: &Dict, step: &Step, free: &mut Value) -> Option<bool> {
    let found = namespace.visit_hinted::<SEARCHES, _>(&step.operand, &step.hint, |value| {
        set(free, known(value)?.clone());
        Some(())
    })?;
    Some(found.is_some())
}

#[inline(always)]
fn try_load_global<const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (function, free) = (frame.function.as_ref()?, frame.values.get_mut(frame.top)?);
    if !load_from::<SEARCHES>(&function.globals, step, free)? && !load_from::<SEARCHES>(&function.builtins, step, free)?
    {
        return None;
    }
    vm.pushed(1 + usize::from(step.pushes_null), step)
}

#[inline(always)]
fn try_load_name<const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let Value::Dict(namespace) = &frame.namespace else { return None };
    match load_from::<SEARCHES>(namespace, step, frame.values.get_mut(frame.top)?)? {
        true => vm.pushed(1, step),
        false => try_load_global::<SEARCHES>(vm, step),
    }
}

#[inline(always)]
fn try_store_global<const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    rebind::<SEARCHES>(&frame.function.as_ref()?.globals, step, frame.values.get_mut(frame.top - 1)?)?;
    frame.top -= 1;
    Some(step.next.follow(vm))
}

#[inline(always)]
fn try_store_name<const SEARCHES: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let Value::Dict(namespace) = &frame.namespace else { return None };
    rebind::<SEARCHES>(namespace, step, frame.values.get_mut(frame.top - 1)?)?;
    frame.top -= 1;
    Some(step.next.follow(vm))
}

/// Moves a value to the step's name, if that is bound and no finaliser could run.
#[inline(always)]
fn rebind<const SEARCHES: bool>(namespace: &Dict, step: &Step, value: &mut Value) -> Option<()> {
    if namespace.is_watched() {
        return None;
    }
    namespace.visit_hinted::<SEARCHES, _>(&step.operand, &step.hint, |old| old.try_overwrite(value))?
}
