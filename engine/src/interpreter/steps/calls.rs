//! Steps that call and return.

use std::mem::{ManuallyDrop, forget, take};

use super::operand::{STACK, Source, set};
use super::{Next, Run, Step};
use crate::Vm;
use crate::frame::Exit;
use crate::interpreter::calls::are_keyword_names;
use crate::value::Value;

/// The step for a `CALL` with so many arguments. Those for few have their loops unrolled.
pub(super) fn for_count(count: u32) -> Run {
    match count {
        0 => call::<2>,
        1 => call::<3>,
        2 => call::<4>,
        3 => call::<5>,
        4 => call::<6>,
        _ => call_anything,
    }
}

/// `N` counts the callable and the receiver or NULL too.
fn call<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    match vm.frame().values.get(step.base as usize..step.base as usize + N) {
        Some([Value::Function(_), Value::Null, ..]) => call_function::<N, 2>(vm, step),
        Some([Value::Function(_), ..]) => call_function::<N, 1>(vm, step),
        Some([Value::Native(_), ..]) => call_native::<N>(vm, step),
        Some([Value::Class(_), Value::Null, ..]) => call_class::<N>(vm, step),
        _ => call_anything(vm, step),
    }
}

#[inline(never)]
fn call_class<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    step.run_call(
        vm,
        #[inline(always)]
        |vm| vm.start_initializer(N).unwrap_or_else(|| vm.call_popped::<N>()),
    )
}

#[inline(never)]
fn call_function<const N: usize, const FIRST: usize>(vm: &mut Vm, step: &Step) -> Next {
    start_function::<N, FIRST>(vm, step).unwrap_or_else(|| call_anything(vm, step))
}

/// Starts a Python function whose parameters are just the operands from the `FIRST` on.
#[inline(always)]
fn start_function<const N: usize, const FIRST: usize>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let resume = step.after.known_target().filter(|_| vm.may_start_frame() && vm.frames.has_room())?;
    let (caller, callee, base) = (&mut *vm.frames.innermost, vm.spare_frames.last_mut()?, step.base as usize);
    let (callable, operands) = caller.values.get_mut(base..base + N)?.split_first_mut()?;
    let Value::Function(function) = callable else { return None };
    let code = function.code.try_borrow_mut().ok()?;
    (code.plain_arity == N - FIRST && callee.is_ready_for(&code)).then_some(())?;
    callee.begin(&code, Exit::Call);
    drop(code);
    for (slot, operand) in callee.values.get_mut(..N - FIRST)?.iter_mut().zip(&mut operands[FIRST - 1..]) {
        set(slot, take(operand));
    }
    match take(callable) {
        Value::Function(function) => forget(callee.function.replace(function)),
        other => forget(other),
    }
    (caller.at, caller.next, caller.top, caller.resume) = (step.at as usize, step.at as usize + 1, base, Some(resume));
    let callee = vm.spare_frames.pop()?;
    vm.push_admitted_frame(callee);
    Some(step.go_to_callee(vm))
}

#[inline(never)]
fn call_native<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    step.run_in_frame(vm, Vm::call_popped::<N>)
}

#[inline(never)]
pub(super) fn call_anything(vm: &mut Vm, step: &Step) -> Next {
    step.run_call(vm, |vm| vm.call_instruction(step.arg as usize, &[]))
}

/// Whether the constant of a `CALL_KW` is what the instruction assumes.
pub(super) fn names_keywords(step: &Step) -> bool {
    are_keyword_names(&step.right.constant, step.arg as usize)
}

#[inline(always)]
pub(super) fn with_keywords(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::Tuple(names) = &step.right.constant else { return None };
    Some(step.run_call(vm, |vm| {
        vm.frame_mut().top -= 1;
        vm.call_instruction(step.arg as usize, names)
    }))
}

pub(super) fn return_value<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    let value = step.right.take::<S>(vm);
    let frame = vm.frame_mut();
    (frame.at, frame.top) = (step.at as usize, step.base as usize);
    leave(vm, value)
}

pub(super) fn return_traced(vm: &mut Vm, step: &Step) -> Next {
    step.enter(vm);
    match vm.trace_return() {
        Ok(()) => return_value::<STACK>(vm, step),
        Err(error) => vm.follow(Err(error)),
    }
}

/// Ends the innermost frame at its `RETURN_VALUE`.
#[inline(never)]
fn leave(vm: &mut Vm, value: Value) -> Next {
    if !matches!(vm.frame().exit, Exit::Call | Exit::Native) {
        return end_instruction(vm, value);
    }
    let value = ManuallyDrop::new(value);
    let exit = vm.finish_frame();
    vm.hand_over(ManuallyDrop::into_inner(value), exit)
}

/// The same for the frame of a special method or a generator, and then the instruction that started it.
#[inline(never)]
fn end_instruction(vm: &mut Vm, returned: Value) -> Next {
    // That may run finalisers, while a step of this code has yet to return.
    let _code = vm.frame().code.clone();
    match vm.frame().exit {
        Exit::Special(special) => {
            let outcome = vm.finish_special_call(special, returned);
            vm.conclude(outcome, |vm| Next::to(vm.frame().resume))
        }
        _ => {
            let outcome = vm.finish_generator(returned);
            vm.conclude(outcome, |_| Next::SWITCH)
        }
    }
}
