//! Steps that jump, loop and yield.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::operand::{STACK, Source};
use super::{Next, Step};
use crate::frame::Exit;
use crate::generator::{Generator, State};
use crate::interpreter::Flow;
use crate::value::{Value, heap};
use crate::{PyResult, Type, Vm};

/// A backward jump that fires no event.
pub(super) fn jump_back(vm: &mut Vm, step: &Step) -> Next {
    vm.fuel -= i64::from(step.at.wrapping_sub(step.arg)) + 1;
    if vm.fuel < 0 { (step.fallback)(vm, step) } else { step.next.through_loop(vm, step) }
}

pub(super) fn next(vm: &mut Vm, step: &Step) -> Next {
    match step.deepest.of(vm) {
        Value::Iterator(iterator) if let Some(item) = iterator.next_without_vm() => step.deliver(vm, item),
        Value::Iterator(_) => next_built(vm, step),
        Value::Generator(_) => step.switch_to(vm, next_of_generator),
        _ => advance(vm, step, Vm::advance_iterator),
    }
}

#[inline(never)]
fn next_built(vm: &mut Vm, step: &Step) -> Next {
    let Value::Iterator(iterator) = step.deepest.of(vm) else { return next(vm, step) };
    match iterator.next_built_without_vm() {
        Some(item) if !heap::has_pending() => step.deliver(vm, item),
        Some(item) => step.run_in_frame(vm, |vm| {
            vm.push(item);
            Ok(())
        }),
        None if iterator.try_finish() => step.if_true.follow(vm, step),
        None => advance(vm, step, Vm::advance_iterator),
    }
}

#[inline(never)]
fn next_of_generator(vm: &mut Vm, step: &Step) -> Next {
    if matches!(step.deepest.of(vm), Value::Generator(_)) { ask_for_item(vm, step) } else { step.switch_to(vm, next) }
}

pub(super) fn next_in_specialisable_loop(vm: &mut Vm, step: &Step) -> Next {
    step.enter(vm);
    vm.note_specialisable_loop();
    ask_for_item(vm, step)
}

#[inline(always)]
fn ask_for_item(vm: &mut Vm, step: &Step) -> Next {
    match step.deepest.of(vm) {
        Value::Generator(generator) if generator.builtin_type() == Type::Generator && generator.can_resume() => {
            resume(vm, step, generator.clone(), Value::None, true)
        }
        _ => advance(vm, step, Vm::advance_iterator),
    }
}

pub(super) fn send(vm: &mut Vm, step: &Step) -> Next {
    match step.deepest.of(vm) {
        Value::Generator(generator) if generator.builtin_type() != Type::AsyncGenerator && generator.can_resume() => {
            let (generator, sent) = (generator.clone(), step.right.take::<STACK>(vm));
            resume(vm, step, generator, sent, false)
        }
        _ => advance(vm, step, Vm::send_to_iterator),
    }
}

/// Runs a `FOR_ITER` or a `SEND` in its general form, which jumps if there is no item.
#[inline(never)]
fn advance(vm: &mut Vm, step: &Step, general_form: impl FnOnce(&mut Vm) -> PyResult<()>) -> Next {
    step.enter(vm);
    let outcome = general_form(vm);
    vm.conclude(outcome, |vm| {
        if vm.frame().next == step.after.index as usize { step.after.through_loop(vm, step) } else { Next::SWITCH }
    })
}

#[inline(always)]
fn resume(vm: &mut Vm, step: &Step, generator: Rc<Generator>, sent: Value, is_loop: bool) -> Next {
    let (generator, sent) = (ManuallyDrop::new(generator), ManuallyDrop::new(sent));
    let Some(after) = step.after.known_target().filter(|_| vm.can_resume_at_once(&generator)) else {
        return resume_in_full(vm, step, ManuallyDrop::into_inner(generator), is_loop, ManuallyDrop::into_inner(sent));
    };
    step.enter(vm);
    let frame = vm.frame_mut();
    (frame.top, frame.resume) = (step.base as usize + 1, Some(after));
    frame.resumed_loop_untraced |= is_loop;
    vm.resume_at_once(ManuallyDrop::into_inner(generator), ManuallyDrop::into_inner(sent), exit_for(is_loop));
    Next::to(vm.frame().resume)
}

#[inline(never)]
fn resume_in_full(vm: &mut Vm, step: &Step, generator: Rc<Generator>, is_loop: bool, sent: Value) -> Next {
    step.enter_to_leave(vm);
    vm.frame_mut().top = step.base as usize + 1;
    let outcome = vm.resume_inline(generator, sent, exit_for(is_loop));
    vm.conclude(outcome, |vm| Next::to(vm.frame().resume))
}

#[inline(always)]
fn exit_for(is_loop: bool) -> Exit {
    if is_loop { Exit::ForIter } else { Exit::Send }
}

pub(super) fn return_generator(vm: &mut Vm, step: &Step) -> Next {
    step.enter_to_leave(vm);
    let frame = vm.frames.pop();
    let exit = frame.exit;
    vm.hand_over(Generator::new(frame).into(), exit)
}

pub(super) fn yield_value<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    let Some(after) = step.after.known_target().filter(|_| vm.can_suspend_at_once()) else {
        return yield_in_full::<S>(vm, step);
    };
    vm.frame_mut().resume = Some(after);
    suspend::<S>(vm, step, Vm::suspend_at_once)
}

#[inline(never)]
fn yield_in_full<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    step.enter_to_leave(vm);
    suspend::<S>(vm, step, Vm::suspend_innermost)
}

pub(super) fn yield_traced(vm: &mut Vm, step: &Step) -> Next {
    step.enter(vm);
    match vm.trace_yield().transpose() {
        Some(cancelled) => vm.follow(cancelled),
        None => yield_in_full::<STACK>(vm, step),
    }
}

#[inline(always)]
fn suspend<const S: Source>(vm: &mut Vm, step: &Step, unlink: impl FnOnce(&mut Vm, State)) -> Next {
    let yielded = ManuallyDrop::new(step.right.take::<S>(vm));
    let (frame, after) = (vm.frame_mut(), step.at as usize + 1);
    (frame.at, frame.next, frame.top) = (after, after, step.base as usize);
    let exit = frame.exit;
    unlink(vm, if step.arg != 0 { State::Delegating } else { State::Suspended });
    vm.hand_over(ManuallyDrop::into_inner(yielded), exit)
}

/// Runs an instruction that decides for itself what the loop does next.
#[inline(always)]
pub(super) fn divert(vm: &mut Vm, step: &Step, work: impl FnOnce(&mut Vm, usize) -> PyResult<Flow>) -> Next {
    step.enter(vm);
    let flow = work(vm, step.arg as usize);
    vm.follow(flow)
}
