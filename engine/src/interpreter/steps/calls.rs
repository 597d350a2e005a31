//! Steps that call and return.

use std::mem::{ManuallyDrop, forget, take};

use super::stack::set;
use super::{Next, Run, Step};
use crate::Vm;
use crate::frame::{Exit, Frame};
use crate::value::Value;

/// The step for a `CALL` with so many arguments. Those for few have their loops unrolled.
pub(super) fn for_count(count: u32) -> Run {
    match count {
        0 => call::<2>,
        1 => call::<3>,
        2 => call::<4>,
        3 => call::<5>,
        _ => call_anything,
    }
}

/// `N` counts the callable and the receiver or NULL too.
fn call<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    let frame = vm.frame();
    match frame.values.get(..frame.top).and_then(<[Value]>::last_chunk::<N>).map(|operands| &operands[..]) {
        Some([Value::Function(_), Value::Null, ..]) => call_function::<N, 2>(vm, step),
        Some([Value::Function(_), ..]) => call_function::<N, 1>(vm, step),
        Some([Value::Native(_), ..]) => call_native::<N>(vm, step),
        Some([Value::Class(_), Value::Null, ..]) => call_class::<N>(vm, step),
        _ => call_anything(vm, step),
    }
}

#[inline(never)]
fn call_class<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    vm.enter(step);
    let outcome = vm.start_initializer(N).unwrap_or_else(|| vm.call_popped::<N>());
    vm.conclude(outcome, Next::SWITCH)
}

#[inline(never)]
fn call_function<const N: usize, const FIRST: usize>(vm: &mut Vm, step: &Step) -> Next {
    start_function::<N, FIRST>(vm, step).unwrap_or_else(|| call_anything(vm, step))
}

/// Starts a Python function whose parameters are just the operands from the `FIRST` on.
#[inline(always)]
fn start_function<const N: usize, const FIRST: usize>(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.may_start_frame().then_some(())?;
    vm.enter(step);
    let caller = &mut *vm.frames.innermost;
    let (callable, operands) = caller.values.get_mut(..caller.top)?.last_chunk_mut::<N>()?.split_first_mut()?;
    let Value::Function(function) = callable else { return None };
    let code = function.code.try_borrow_mut().ok().filter(|code| code.plain_arity == N - FIRST)?;
    let mut callee = ManuallyDrop::new(Frame::start(&mut vm.spare_frames, &code, Exit::Call));
    drop(code);
    forget(callee.function.replace(function.clone()));
    // That was not the last reference.
    forget(take(callable).into_last());
    callee.values[..N - FIRST]
        .iter_mut()
        .zip(&mut operands[FIRST - 1..])
        .for_each(|(slot, operand)| set(slot, take(operand)));
    caller.top -= N;
    vm.push_admitted_frame(ManuallyDrop::into_inner(callee));
    Some(Next::SWITCH)
}

#[inline(never)]
fn call_native<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    vm.enter(step);
    let outcome = vm.call_popped::<N>();
    vm.conclude(outcome, Next(step.at as usize + 1))
}

#[inline(never)]
fn call_anything(vm: &mut Vm, step: &Step) -> Next {
    vm.enter(step);
    let outcome = vm.call_instruction(step.arg as usize, &[]);
    vm.conclude(outcome, Next::SWITCH)
}

#[inline(always)]
pub(super) fn with_keywords(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    let outcome = vm.call_with_keywords(step.arg as usize);
    Some(vm.conclude(outcome, Next::SWITCH))
}

/// The same with the `LOAD_CONST` of the names before it.
#[inline(always)]
pub(super) fn with_constant_keywords(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::Tuple(names) = &step.operand else { return None };
    vm.enter(step);
    let outcome = vm.call_instruction(step.arg as usize, names);
    Some(vm.conclude(outcome, Next::SWITCH))
}

#[inline(always)]
pub(super) fn with_stars(vm: &mut Vm, step: &Step) -> Option<Next> {
    vm.enter(step);
    let outcome = vm.call_function_ex();
    Some(vm.conclude(outcome, Next::SWITCH))
}

#[inline(always)]
pub(super) fn return_top(vm: &mut Vm, step: &Step) -> Option<Next> {
    if vm.tracing.is_active() {
        return Some(return_traced(vm, step));
    }
    let frame = vm.frame_mut();
    let value = take(frame.values.get_mut(frame.top - 1)?);
    frame.top -= 1;
    Some(leave(vm, value, step.at as usize))
}

#[inline(never)]
fn return_traced(vm: &mut Vm, step: &Step) -> Next {
    vm.enter(step);
    if let Err(error) = vm.trace_return() {
        return vm.follow(Err(error));
    }
    let value = vm.pop();
    leave(vm, value, step.at as usize)
}

#[inline(always)]
pub(super) fn return_slot(vm: &mut Vm, step: &Step) -> Option<Next> {
    let value = vm.frame().values.get(usize::from(step.source))?.clone();
    Some(leave(vm, value, step.at as usize))
}

pub(super) fn return_constant(vm: &mut Vm, step: &Step) -> Next {
    leave(vm, step.operand.clone(), step.at as usize)
}

/// Ends the innermost frame at its `RETURN_VALUE`.
#[inline(never)]
fn leave(vm: &mut Vm, value: Value, at: usize) -> Next {
    let value = ManuallyDrop::new(value);
    vm.frame_mut().at = at;
    let exit = vm.finish_frame();
    let value = ManuallyDrop::into_inner(value);
    if matches!(exit, Exit::Call | Exit::Native) { vm.hand_over(value, exit) } else { end_instruction(vm, value, exit) }
}

/// Ends the instruction that ran an `__init__` or resumed a generator, which has returned.
#[inline(never)]
fn end_instruction(vm: &mut Vm, returned: Value, exit: Exit) -> Next {
    let outcome = match exit {
        Exit::Init => vm.finish_initializer(returned),
        Exit::ForIter => vm.end_generator_loop(returned),
        _ => {
            vm.end_delegation(returned);
            Ok(())
        }
    };
    vm.conclude(outcome, Next::SWITCH)
}
