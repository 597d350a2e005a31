//! Steps that read and write attributes, and find methods.

use super::operand::{Source, known, set};
use super::{Next, Step};
use crate::Vm;
use crate::value::{Own, Value};

#[inline(always)]
pub(super) fn attribute<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Value::Instance(instance) = step.right.read_shared::<S>(vm)? else { return None };
    let value = instance.recall(
        vm.lookups,
        &step.name,
        #[inline(always)]
        |meaning| match meaning.own {
            Own::Field(index) => instance.read_field(index as usize, |value| known(value).cloned()),
            Own::InDict if instance.lacks_dict() => meaning.plain_value(),
            _ => None,
        },
    )?;
    step.right.release::<S>(vm);
    Some(step.deliver(vm, value))
}

/// The method that a call needs, of a builtin container or of an instance that cannot have hidden it.
#[inline(always)]
pub(super) fn method<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let method = match step.right.read::<S>(vm) {
        Value::Instance(instance) if instance.lacks_dict() => instance.recall(
            vm.lookups,
            &step.name,
            #[inline(always)]
            |meaning| if meaning.own == Own::InDict { meaning.method() } else { None },
        ),
        owner => vm.builtins.try_class(owner.container_type()?)?.recall(
            vm.lookups,
            &step.name,
            #[inline(always)]
            |meaning| meaning.method(),
        ),
    };
    let method = method?;
    let receiver = step.right.take::<S>(vm);
    set(step.destination.of_mut(vm), receiver);
    set(step.deepest.of_mut(vm), method);
    Some(step.go_on(vm))
}

#[inline(always)]
pub(super) fn store<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let (value, Value::Instance(instance)) = (step.left.read::<L>(vm), step.right.read_shared::<R>(vm)?) else {
        return None;
    };
    let Own::Field(index) = instance.recall(vm.lookups, &step.name, |meaning| Some(meaning.own))? else { return None };
    let old = instance.try_store(index as usize, value)?;
    step.release::<L, R>(vm);
    Some(step.let_go(vm, old))
}
