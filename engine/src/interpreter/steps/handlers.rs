//! Steps that raise, and that enter, choose and leave an `except` clause.

use super::operand::{STACK, Source, set};
use super::{Next, Step, control};
use crate::value::Value;
use crate::{Type, Vm};

/// `raise` with one operand.
pub(super) fn raise(vm: &mut Vm, step: &Step) -> Next {
    let raised = step.deepest.of(vm).as_record(Type::BaseException);
    // A metaclass would be asked whether the exception is of its own class.
    let Some(exception) = raised.filter(|exception| exception.class().metaclass.is_none()).cloned() else {
        return control::divert(vm, step, Vm::raise_varargs);
    };
    step.right.release::<STACK>(vm);
    control::divert(vm, step, |vm, _| {
        vm.frame_mut().top = step.base as usize;
        Err(vm.raise(exception))
    })
}

#[inline(always)]
pub(super) fn enter(vm: &mut Vm, step: &Step) -> Option<Next> {
    let exception = step.deepest.of(vm).as_record(Type::BaseException)?.clone();
    let (previous, exception) = (vm.replace_handled(exception.into()), step.right.take::<STACK>(vm));
    set(step.deepest.of_mut(vm), previous);
    set(step.destination.of_mut(vm), exception);
    Some(step.go_on(vm))
}

#[inline(always)]
pub(super) fn matches<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let exception = step.deepest.of(vm).as_record(Type::BaseException)?;
    let class = step.right.read_shared::<S>(vm)?.as_class().filter(|class| class.builtin.is_exception())?;
    let is_match = exception.class_number() == class.number || exception.class().is_subclass_of(class);
    step.right.release::<S>(vm);
    Some(step.decide(vm, is_match))
}

#[inline(always)]
pub(super) fn leave(vm: &mut Vm, step: &Step) -> Option<Next> {
    let saved = step.deepest.of(vm);
    (matches!(saved, Value::None) || saved.as_record(Type::BaseException).is_some()).then_some(())?;
    let saved = step.right.take::<STACK>(vm);
    let handled = vm.replace_handled(saved);
    Some(step.let_go(vm, handled))
}
