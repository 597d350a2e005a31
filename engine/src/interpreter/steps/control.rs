//! Steps that jump, loop and yield.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use super::operand::{STACK, Source};
use super::{Next, Step};
use crate::frame::Exit;
use crate::generator::{Generator, State};
use crate::value::Value;
use crate::{PyResult, Type, Vm};

/// A backward jump that fires no event.
pub(super) fn jump_back(vm: &mut Vm, step: &Step) -> Next {
    vm.fuel -= i64::from(step.at.wrapping_sub(step.arg)) + 1;
    if vm.fuel < 0 { (step.fallback)(vm, step) } else { step.next.through_loop(vm, step) }
}

pub(super) fn next(vm: &mut Vm, step: &Step) -> Next {
    match step.deepest.of(vm) {
        Value::Iterator(iterator) if let Some(item) = iterator.next_without_vm() => step.deliver(vm, item),
        _ => ask_for_item(vm, step),
    }
}

pub(super) fn next_in_specialisable_loop(vm: &mut Vm, step: &Step) -> Next {
    step.enter(vm);
    vm.note_specialisable_loop();
    ask_for_item(vm, step)
}

#[inline(never)]
fn ask_for_item(vm: &mut Vm, step: &Step) -> Next {
    match step.deepest.of(vm) {
        Value::Generator(generator) if generator.builtin_type() == Type::Generator && generator.can_resume() => {
            resume(vm, step, generator.clone(), Value::None, Exit::ForIter)
        }
        _ => advance(vm, step, Vm::advance_iterator),
    }
}

pub(super) fn send(vm: &mut Vm, step: &Step) -> Next {
    match step.deepest.of(vm) {
        Value::Generator(generator) if generator.builtin_type() != Type::AsyncGenerator && generator.can_resume() => {
            let (generator, sent) = (generator.clone(), step.right.take::<STACK>(vm));
            resume(vm, step, generator, sent, Exit::Send)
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
fn resume(vm: &mut Vm, step: &Step, generator: Rc<Generator>, sent: Value, exit: Exit) -> Next {
    let (generator, sent) = (ManuallyDrop::new(generator), ManuallyDrop::new(sent));
    step.enter_to_leave(vm);
    vm.frame_mut().top = step.base as usize + 1;
    let outcome = vm.resume_inline(ManuallyDrop::into_inner(generator), ManuallyDrop::into_inner(sent), exit);
    vm.conclude(outcome, |vm| Next::to(vm.frame().resume))
}

pub(super) fn return_generator(vm: &mut Vm, step: &Step) -> Next {
    step.enter_to_leave(vm);
    let frame = vm.frames.pop();
    let exit = frame.exit;
    vm.hand_over(Generator::new(frame).into(), exit)
}

pub(super) fn yield_value<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    step.enter_to_leave(vm);
    suspend::<S>(vm, step)
}

pub(super) fn yield_traced(vm: &mut Vm, step: &Step) -> Next {
    step.enter_to_leave(vm);
    match vm.trace_yield().transpose() {
        Some(cancelled) => vm.follow(cancelled),
        None => suspend::<STACK>(vm, step),
    }
}

#[inline(always)]
fn suspend<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    let yielded = ManuallyDrop::new(step.right.take::<S>(vm));
    vm.frame_mut().top = step.base as usize;
    let exit = vm.suspend_innermost(if step.arg != 0 { State::Delegating } else { State::Suspended });
    vm.hand_over(ManuallyDrop::into_inner(yielded), exit)
}

pub(super) fn divert(vm: &mut Vm, step: &Step) -> Next {
    step.enter(vm);
    let flow = vm.divert(step.opcode, step.arg as usize);
    vm.follow(flow)
}
