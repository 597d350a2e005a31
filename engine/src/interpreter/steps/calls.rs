//! Steps that call and return.

use std::mem::{ManuallyDrop, forget};

use super::operand::{STACK, Source, set};
use super::{Next, Run, Step};
use crate::Vm;
use crate::frame::Exit;
use crate::interpreter::calls::{are_keyword_names, unpack_method};
use crate::value::{FunctionAttribute, Instance, Shortcut, Value, heap};

/// The step for a `CALL` with so many arguments. Those for few have their loops unrolled.
pub(super) fn for_count(count: u32) -> Run {
    match count {
        0 => call::<2>,
        1 => call::<3>,
        2 => call::<4>,
        3 => call::<5>,
        4 => call::<6>,
        5 => call::<7>,
        6 => call::<8>,
        _ => call_anything,
    }
}

/// Picks the function for the step's callable, which serves until that is of another kind. `N` counts the callable and
/// the receiver or NULL too.
#[inline(never)]
fn call<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    match vm.frame_mut().values.get_mut(step.base as usize..step.base as usize + N) {
        Some([Value::Function(_), Value::Null, ..]) => step.switch_to(vm, call_function::<N, 2>),
        Some([Value::Function(_), ..]) => step.switch_to(vm, call_function::<N, 1>),
        Some(operands @ [Value::Method(_), Value::Null, ..]) => {
            unpack_method(operands);
            call::<N>(vm, step)
        }
        Some([callable, ..]) if shortcut_of(callable).is_some() => step.switch_to(vm, call_shortcut::<N>),
        Some([Value::Native(_), ..]) => step.switch_to(vm, call_native::<N>),
        Some([Value::Class(class), Value::Null, ..]) if class.builtin.is_exception() => {
            step.switch_to(vm, make_exception::<N>)
        }
        Some([Value::Class(_), Value::Null, ..]) => call_class::<N>(vm, step),
        _ => call_anything(vm, step),
    }
}

#[inline(never)]
fn call_class<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    step.run_call(
        vm,
        #[inline(always)]
        |vm| vm.start_initializer(N, &step.site).unwrap_or_else(|| vm.call_popped::<N>()),
    )
}

#[inline(never)]
fn make_exception<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    match vm.frame_mut().values.get_mut(step.base as usize..step.base as usize + N) {
        Some([Value::Class(class), Value::Null, args @ ..]) if class.builtin.is_exception() => {
            if class.metaclass.is_some() || !class.is_known_plain_exception() {
                return call_class::<N>(vm, step);
            }
            let exception = Instance::new(class, [Value::tuple(args.iter_mut().map(Value::take))]);
            step.deliver(vm, exception.into())
        }
        _ => call::<N>(vm, step),
    }
}

/// Calls a Python function with the operands from the `FIRST` on.
#[inline(never)]
fn call_function<const N: usize, const FIRST: usize>(vm: &mut Vm, step: &Step) -> Next {
    match vm.frame().values.get(step.base as usize..step.base as usize + N) {
        Some([Value::Function(_), receiver, ..]) if receiver.is_null() == (FIRST == 2) => {
            start_function::<N, FIRST, false>(vm, step).unwrap_or_else(|| call_with_defaults::<N, FIRST>(vm, step))
        }
        _ => call::<N>(vm, step),
    }
}

#[inline(never)]
fn call_with_defaults<const N: usize, const FIRST: usize>(vm: &mut Vm, step: &Step) -> Next {
    start_function::<N, FIRST, true>(vm, step).unwrap_or_else(|| call_anything(vm, step))
}

/// Starts one whose parameters are just those operands, and perhaps some that have defaults.
#[inline(always)]
fn start_function<const N: usize, const FIRST: usize, const HAS_DEFAULTS: bool>(
    vm: &mut Vm,
    step: &Step,
) -> Option<Next> {
    let resume = step.after.known_target()?;
    vm.may_start_frame().then_some(())?;
    let ((caller, callee), base) = (vm.frames.try_with_spare()?, step.base as usize);
    let (callable, operands) = caller.values.get_mut(base..base + N)?.split_first_mut()?;
    let Value::Function(function) = callable else { return None };
    let code = function.code.try_borrow_mut().ok()?;
    ((HAS_DEFAULTS || code.plain_arity == N - FIRST) && callee.is_ready_for(&code)).then_some(())?;
    if HAS_DEFAULTS {
        let (slots, all) =
            (callee.values.get_mut(N - FIRST..code.plain_arity)?, function.tuple(FunctionAttribute::Defaults)?);
        let defaults = all.get(all.len().checked_sub(slots.len())?..)?;
        for (slot, default) in slots.iter_mut().zip(defaults) {
            set(slot, default.clone());
        }
    }
    callee.begin(&code, Exit::Call);
    drop(code);
    for (slot, operand) in callee.values.get_mut(..N - FIRST)?.iter_mut().zip(&mut operands[FIRST - 1..]) {
        set(slot, operand.take());
    }
    match callable.take() {
        Value::Function(function) => forget(callee.function.replace(function)),
        other => forget(other),
    }
    (caller.at, caller.next, caller.top, caller.resume) = (step.at as usize, step.at as usize + 1, base, Some(resume));
    vm.pay_for_frame();
    vm.frames.enter_spare();
    Some(step.go_to_callee(vm))
}

#[inline(always)]
fn shortcut_of(callable: &Value) -> Option<Shortcut> {
    match callable {
        Value::Native(native) => native.shortcut.get(),
        Value::Class(class) => class.shortcut.get(),
        _ => None,
    }
}

#[inline(never)]
fn call_shortcut<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    let Some(operands) = vm.frame_mut().values.get_mut(step.base as usize..step.base as usize + N) else {
        return call_anything(vm, step);
    };
    let Some(shortcut) = shortcut_of(&operands[0]) else { return call::<N>(vm, step) };
    let Some(result) = shortcut(&operands[1 + usize::from(operands[1].is_null())..]) else {
        return if matches!(operands[0], Value::Native(_)) {
            call_native::<N>(vm, step)
        } else {
            call_class::<N>(vm, step)
        };
    };
    let result = ManuallyDrop::new(result);
    heap::release_backwards(operands);
    set(&mut operands[0], ManuallyDrop::into_inner(result));
    if heap::has_pending() { step.pause(vm) } else { step.go_on(vm) }
}

#[inline(never)]
fn call_native<const N: usize>(vm: &mut Vm, step: &Step) -> Next {
    let &Value::Native(native) = step.deepest.of(vm) else { return call::<N>(vm, step) };
    step.run_in_frame(
        vm,
        #[inline(always)]
        |vm| vm.call_popped_native::<N>(native),
    )
}

#[inline(never)]
pub(super) fn call_anything(vm: &mut Vm, step: &Step) -> Next {
    step.run_call(
        vm,
        #[inline(always)]
        |vm| vm.call_instruction(step.arg as usize, &[]),
    )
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
    if !matches!(frame.exit, Exit::Call | Exit::Getter | Exit::Native) {
        return end_instruction(vm, value);
    }
    let value = ManuallyDrop::new(value);
    if frame.generator.is_some() || frame.try_empty().is_none() {
        return leave(vm, ManuallyDrop::into_inner(value));
    }
    let exit = vm.frames.leave().exit;
    vm.hand_over(ManuallyDrop::into_inner(value), exit)
}

pub(super) fn return_traced(vm: &mut Vm, step: &Step) -> Next {
    step.enter(vm);
    match vm.trace_return() {
        Ok(()) => return_value::<STACK>(vm, step),
        Err(error) => vm.follow(Err(error)),
    }
}

/// Ends the innermost frame at its `RETURN_VALUE`, if something dies of that or takes it over.
#[inline(never)]
fn leave(vm: &mut Vm, value: Value) -> Next {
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
