//! Steps that jump, loop and yield.

use std::mem::{ManuallyDrop, replace, take};

use super::stack::{operands, set};
use super::{Next, Step};
use crate::Vm;
use crate::generator::{Generator, State};
use crate::value::Value;

#[inline(always)]
pub(super) fn nothing(vm: &mut Vm, step: &Step) -> Option<Next> {
    Some(step.next.follow(vm))
}

/// A backward jump that fires no event. It declines when the fuel is out.
pub(super) fn jump_back(vm: &mut Vm, step: &Step) -> Next {
    vm.fuel -= i64::from(step.at + 1 - step.arg);
    if vm.fuel < 0 { step.fall_back(vm) } else { Next(step.arg as usize) }
}

#[inline(always)]
fn branch_by(vm: &mut Vm, step: &Step, test: impl FnOnce(&Value) -> Option<bool>) -> Option<Next> {
    let frame = vm.frame_mut();
    let condition = frame.values.get_mut(frame.top - 1)?;
    let holds = test(condition)?;
    let condition = take(condition);
    frame.top -= 1;
    Some(if holds { vm.let_go(condition, step, &step.if_true) } else { vm.let_go(condition, step, &step.next) })
}

/// Like CPython, it jumps on exactly one of the two truth values, and takes anything else for the other.
#[inline(always)]
pub(super) fn branch<const JUMPS_ON: bool>(vm: &mut Vm, step: &Step) -> Option<Next> {
    branch_by(vm, step, |it| Some(if JUMPS_ON { matches!(it, Value::True) } else { !matches!(it, Value::False) }))
}

#[inline(always)]
pub(super) fn branch_on_none(vm: &mut Vm, step: &Step) -> Option<Next> {
    branch_by(vm, step, |condition| Some(condition.is_none()))
}

#[inline(always)]
pub(super) fn branch_on_truth(vm: &mut Vm, step: &Step) -> Option<Next> {
    branch_by(vm, step, |condition| condition.plain_truth().filter(|_| !condition.is_last_owner()))
}

#[inline(always)]
fn ready_item(iterator: &Value) -> Option<Value> {
    if let Value::Iterator(iterator) = iterator { iterator.next_without_vm() } else { None }
}

#[inline(always)]
pub(super) fn next(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let [iterator, free] = frame.values.get_mut(frame.top - 1..)?.first_chunk_mut()?;
    let Some(item) = ready_item(iterator) else { return Some(ask_for_item(vm, step)) };
    set(free, item);
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn next_to_slot(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (slots, [iterator]) = operands(&mut frame.values, frame.top)?;
    let slot = slots.get_mut(usize::from(step.destination))?;
    let Some(item) = ready_item(iterator) else { return Some(ask_for_item(vm, step)) };
    let old = replace(slot, item);
    vm.popped(0, old, step)
}

#[inline(always)]
pub(super) fn next_in_specialisable_loop(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    vm.note_specialisable_loop();
    Some(ask_for_item(vm, step))
}

#[inline(never)]
fn ask_for_item(vm: &mut Vm, step: &Step) -> Next {
    let (frame, at) = (vm.frame_mut(), step.at as usize - usize::from(step.fused_count));
    (frame.at, frame.next) = (at, at + 1);
    let outcome = vm.for_iter();
    vm.conclude(outcome, Next::SWITCH)
}

#[inline(always)]
pub(super) fn send(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    let outcome = vm.send();
    Some(vm.conclude(outcome, Next::SWITCH))
}

#[inline(always)]
pub(super) fn return_generator(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    let frame = vm.frames.pop();
    let exit = frame.exit;
    Some(vm.hand_over(Generator::new(frame).into(), exit))
}

#[inline(always)]
pub(super) fn yield_value(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    if vm.tracing.is_active()
        && let Some(cancelled) = vm.trace_yield().transpose()
    {
        return Some(vm.follow(cancelled));
    }
    let value = ManuallyDrop::new(vm.pop());
    let exit = vm.suspend_innermost(if step.arg != 0 { State::Delegating } else { State::Suspended });
    Some(vm.hand_over(ManuallyDrop::into_inner(value), exit))
}

#[inline(always)]
pub(super) fn divert(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    let flow = vm.divert(step.opcode, step.arg as usize);
    Some(vm.follow(flow))
}
