//! Steps that read and write attributes, and find methods.
//!
//! Each goes by its site for the commonest case. Failing that it asks the lookup cache, which the general form fills.

use super::operand::{SLOT, STACK, Source, set};
use super::{Next, Step};
use crate::value::{Instance, Meaning, Own, Value, heap};
use crate::{Type, Vm};

/// What the step's name means to a class. With `RENEWS`, its site may have been for another.
#[inline(always)]
fn meaning<const RENEWS: bool>(class: u32, step: &Step) -> Option<&'static Meaning> {
    if RENEWS { step.site.renew(class, &step.name) } else { step.site.recall(class) }
}

#[inline(always)]
fn field_of<const RENEWS: bool>(instance: &Instance, step: &Step) -> Option<usize> {
    let Own::Field(index) = meaning::<RENEWS>(instance.class_number(), step)?.own.get() else { return None };
    Some(index as usize)
}

#[inline(never)]
pub(super) fn attribute<const S: Source, const RENEWS: bool>(vm: &mut Vm, step: &Step) -> Next {
    let Some(Value::Instance(instance)) = step.right.read_shared::<S>(vm) else {
        return other_attribute::<S>(vm, step);
    };
    let value = match meaning::<RENEWS>(instance.class_number(), step).map(|meaning| meaning.own.get()) {
        Some(Own::Field(index)) if let Some(value) = instance.try_field(index as usize) => value,
        Some(Own::Intercepted) if !RENEWS && S == SLOT => return property(vm, step),
        None if !RENEWS => return attribute::<S, true>(vm, step),
        _ => return other_attribute::<S>(vm, step),
    };
    step.right.release::<S>(vm);
    step.deliver(vm, value)
}

/// Starts the getter of a property of a variable, in a step that has met the class before.
#[inline(never)]
fn property(vm: &mut Vm, step: &Step) -> Next {
    let getter = match step.right.read::<SLOT>(vm) {
        Value::Instance(instance) if instance.builtin_type() == Type::Object && !vm.has_access_hooks => {
            step.site.recall(instance.class_number()).and_then(|meaning| meaning.inherited.borrow().property_getter())
        }
        _ => None,
    };
    let Some(getter) = getter.filter(|getter| getter.code.borrow().plain_arity == 1) else {
        return other_attribute::<SLOT>(vm, step);
    };
    let owner = step.right.take::<SLOT>(vm);
    step.run_call(
        vm,
        #[inline(always)]
        |vm| {
            vm.frame_mut().top -= 1;
            vm.start_warm_getter(getter, owner)
        },
    )
}

#[inline(never)]
fn other_attribute<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    if let Some(accessor) = vm.builtin_accessor(step.right.read::<S>(vm), &step.name) {
        let owner = step.right.take::<S>(vm);
        return step.run_in_frame(vm, |vm| {
            vm.frame_mut().top -= 1;
            let value = vm
                .read_accessor(&accessor, &owner)
                .map_err(|error| error.with_attribute_context(&owner, &step.name))?;
            vm.push(value);
            heap::discard(owner);
            Ok(())
        });
    }
    let Some(value) = step.right.read_shared::<S>(vm).and_then(|owner| plain_attribute(vm, owner, step)) else {
        return (step.fallback)(vm, step);
    };
    step.right.release::<S>(vm);
    step.deliver(vm, value)
}

/// An attribute of an instance or a class in which no descriptor has a say.
#[inline(always)]
fn plain_attribute(vm: &Vm, owner: &Value, step: &Step) -> Option<Value> {
    match owner {
        Value::Instance(instance) => {
            let meaning = step.site.renew(instance.class_number(), &step.name)?;
            match meaning.own.get() {
                Own::Intercepted if vm.has_access_hooks || instance.builtin_type() != Type::Object => None,
                Own::Intercepted => {
                    // With a dict, asking could meet a key with an `__eq__`.
                    instance.lacks_dict().then_some(())?;
                    let function = meaning.inherited.borrow().unwrap_method(&instance.class())?;
                    instance.own_attribute(&step.name).is_none().then_some(function)
                }
                Own::Field(index) => instance.field(index as usize).present().or_else(|| {
                    let is_slot = matches!(*meaning.inherited.borrow(), Value::Accessor(_));
                    if is_slot { None } else { instance.own_attribute_hinted(&step.name, &step.hint)? }
                }),
                Own::InDict => instance.own_attribute_hinted(&step.name, &step.hint)?.or_else(|| meaning.plain_value()),
            }
        }
        Value::Class(class) if class.metaclass.is_none() && !vm.class(Type::Type).defines(&step.name) => {
            step.site.renew(class.number, &step.name)?.value_on_class(class)
        }
        _ => None,
    }
}

/// The method that a call needs, of a builtin container or of an instance that cannot have hidden it.
#[inline(always)]
fn find_method<const RENEWS: bool>(vm: &Vm, owner: &Value, step: &Step) -> Option<Value> {
    match owner {
        Value::Instance(instance) => {
            let meaning = meaning::<RENEWS>(instance.class_number(), step)?;
            (meaning.own.get() == Own::InDict && instance.lacks_dict()).then(|| meaning.method())?
        }
        _ => meaning::<RENEWS>(vm.builtins.try_class(owner.container_type()?)?.number, step)?.method(),
    }
}

#[inline(never)]
pub(super) fn method<const S: Source, const RENEWS: bool>(vm: &mut Vm, step: &Step) -> Next {
    let Some(method) = find_method::<RENEWS>(vm, step.right.read::<S>(vm), step) else {
        return if RENEWS { other_callable::<S>(vm, step) } else { method::<S, true>(vm, step) };
    };
    stack_method::<S>(vm, step, method)
}

/// `__enter__` or one of its kin, which no instance can hide.
#[inline(always)]
pub(super) fn context_method<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let method = meaning::<true>(step.right.read::<S>(vm).as_instance()?.class_number(), step)?.method()?;
    Some(stack_method::<S>(vm, step, method))
}

#[inline(always)]
fn stack_method<const S: Source>(vm: &mut Vm, step: &Step, method: Value) -> Next {
    let receiver = step.right.take::<S>(vm);
    set(step.destination.of_mut(vm), receiver);
    set(step.deepest.of_mut(vm), method);
    step.go_on(vm)
}

/// A function of a module or a class, or another attribute that is called as it is.
#[inline(never)]
fn other_callable<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    let Some(callable) = step.right.read_shared::<S>(vm).and_then(|owner| plain_attribute(vm, owner, step)) else {
        return (step.fallback)(vm, step);
    };
    step.right.release::<S>(vm);
    set(step.deepest.of_mut(vm), callable);
    step.go_on(vm)
}

/// `super().name`, for a call. The stack holds `super`, the class and the receiver.
#[inline(always)]
pub(super) fn super_method(vm: &mut Vm, step: &Step) -> Option<Next> {
    let [this @ Value::Class(class), receiver @ Value::Instance(instance)] = step.read_shared::<STACK, STACK>(vm)?
    else {
        return None;
    };
    step.deepest.of(vm).as_class().filter(|callee| callee.is(Type::Super))?;
    // Without arguments, cold code goes by the frame and not by the stack.
    let frame = vm.frame();
    let is_class =
        |slot| matches!(frame.values.get(slot), Some(Value::Cell(cell)) if cell.contents().shares_object_with(this));
    let is_implied = frame.code.class_slot.is_some_and(is_class) && frame.values.first()?.shares_object_with(receiver);
    (step.arg & 2 != 0 || is_implied).then_some(())?;
    let method = match step.site.recall_behind(instance.class_number(), class.number).and_then(Meaning::function) {
        Some(function) => function,
        None => instance.class().method_behind(class, &step.name, &step.site)?,
    };
    let receiver = step.right.take::<STACK>(vm);
    // Classes outlive their last user.
    step.left.release::<STACK>(vm);
    set(step.left.place.of_mut(vm), receiver);
    Some(step.deliver(vm, method))
}

#[inline(never)]
pub(super) fn store<const L: Source, const R: Source, const RENEWS: bool>(vm: &mut Vm, step: &Step) -> Next {
    let Some(Value::Instance(instance)) = step.right.read_shared::<R>(vm) else { return (step.fallback)(vm, step) };
    let value = step.left.read::<L>(vm);
    let Some(old) = field_of::<RENEWS>(instance, step).and_then(
        #[inline(always)]
        |index| instance.try_store(index, value),
    ) else {
        return if RENEWS { other_store::<L, R>(vm, step) } else { store::<L, R, true>(vm, step) };
    };
    step.end_store(vm, old, |vm| step.release::<L, R>(vm))
}

#[inline(never)]
fn other_store<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Next {
    let mut attempt = || {
        let (value, instance) = (step.left.read::<L>(vm), step.right.read::<R>(vm).as_instance()?);
        let old = instance.store(field_of::<false>(instance, step)?, value)?;
        Some(step.end_store(vm, old, |vm| step.release::<L, R>(vm)))
    };
    attempt().unwrap_or_else(|| (step.fallback)(vm, step))
}
