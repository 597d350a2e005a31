//! Steps on attributes, items and tuples.

use std::mem::{ManuallyDrop, forget, replace, take};
use std::rc::Rc;

use super::stack::{known, operands, room, set};
use super::{Next, Step};
use crate::Vm;
use crate::types::Builtins;
use crate::value::{Instance, Own, Value};

/// An instance, and the field in which its class keeps the attribute that the step names.
#[inline(always)]
fn locate<'a>(builtins: &Builtins, owner: &'a Value, step: &Step) -> Option<(&'a Rc<Instance>, usize)> {
    let (Value::Instance(instance), Value::Str(name)) = (owner, &step.operand) else { return None };
    let Own::Field(index) = instance.recall(builtins.lookups, name, |meaning| Some(meaning.own))? else { return None };
    Some((instance, index as usize))
}

#[inline(always)]
fn field(builtins: &Builtins, owner: &Value, step: &Step) -> Option<Value> {
    let (instance, index) = locate(builtins, owner, step)?;
    instance.read_field(index, |value| known(value).cloned())
}

#[inline(always)]
pub(super) fn attribute(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let owner = frame.values.get_mut(frame.top - 1)?;
    let value = field(vm.builtins, owner, step)?;
    let owner = replace(owner, value);
    vm.popped(0, owner, step)
}

#[inline(always)]
pub(super) fn attribute_of_slot(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (used, [free]) = room(&mut frame.values, frame.top)?;
    set(free, field(vm.builtins, used.get(usize::from(step.source))?, step)?);
    vm.pushed(1, step)
}

/// The method that a call needs, of a builtin container or of an instance that cannot have hidden it.
#[inline(always)]
fn find_method(builtins: &Builtins, owner: &Value, step: &Step) -> Option<Value> {
    let Value::Str(name) = &step.operand else { return None };
    match owner {
        Value::Instance(instance) if instance.lacks_dict() => instance.recall(
            builtins.lookups,
            name,
            #[inline(always)]
            |meaning| if meaning.own == Own::InDict { meaning.method() } else { None },
        ),
        _ => builtins.try_class(owner.container_type()?)?.recall(
            builtins.lookups,
            name,
            #[inline(always)]
            |meaning| meaning.method(),
        ),
    }
}

#[inline(always)]
pub(super) fn method(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let [owner, free] = frame.values.get_mut(frame.top - 1..)?.first_chunk_mut()?;
    let method = find_method(vm.builtins, owner, step)?;
    set(free, replace(owner, method));
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn method_of_slot(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (used, [callable, receiver]) = room(&mut frame.values, frame.top)?;
    let owner = used.get(usize::from(step.source))?;
    set(callable, find_method(vm.builtins, owner, step)?);
    set(receiver, owner.clone());
    vm.pushed(2, step)
}

/// Moves a value to a field of an instance.
#[inline(always)]
fn store_field(builtins: &Builtins, owner: &Value, step: &Step, value: &mut Value) -> Option<()> {
    let (instance, index) = locate(builtins, owner, step)?;
    instance.try_store(index, value)
}

#[inline(always)]
pub(super) fn store_attribute(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (_, [value, owner]) = operands(&mut frame.values, frame.top)?;
    store_field(vm.builtins, owner, step, value)?;
    let owner = take(owner);
    vm.popped(2, owner, step)
}

#[inline(always)]
pub(super) fn store_attribute_of_slots(vm: &mut Vm, step: &Step) -> Option<Next> {
    let slots = &vm.frame().values;
    let (value, owner) = (slots.get(usize::from(step.source))?, slots.get(step.arg as usize)?);
    let mut value = ManuallyDrop::new(value.clone());
    if store_field(vm.builtins, owner, step, &mut value).is_none() {
        // The slot still has it.
        forget(take(&mut *value).into_last());
        return None;
    }
    Some(step.next.follow(vm))
}

/// An item of a list or a tuple, counted from the start.
#[inline(always)]
pub(super) fn item(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (_, [container, key]) = operands(&mut frame.values, frame.top)?;
    let Value::Int(index) = *key else { return None };
    let item = container.stored_item(index as usize)?;
    set(key, Value::Null);
    let container = replace(container, item);
    vm.popped(1, container, step)
}

#[inline(always)]
pub(super) fn item_of_slots(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (used, [free]) = room(&mut frame.values, frame.top)?;
    let Value::Int(index) = *used.get(step.arg as usize)? else { return None };
    set(free, used.get(usize::from(step.source))?.stored_item(index as usize)?);
    vm.pushed(1, step)
}

#[inline(always)]
pub(super) fn store_item(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (_, [value, container, key]) = operands(&mut frame.values, frame.top)?;
    let (Value::List(list), &Value::Int(index)) = (&*container, &*key) else { return None };
    list.try_items()?.get_mut(index as usize)?.try_overwrite(value)?;
    set(key, Value::Null);
    let container = take(container);
    vm.popped(3, container, step)
}

#[inline(always)]
pub(super) fn append(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let (below, [item]) = operands(&mut frame.values, frame.top)?;
    let Value::List(list) = below.get(below.len() - step.arg as usize)? else { return None };
    list.try_items().filter(|items| items.len() < items.capacity())?.push(take(item));
    frame.top -= 1;
    Some(step.next.follow(vm))
}

#[inline(always)]
pub(super) fn build_tuple(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let base = frame.top - step.arg as usize;
    let tuple = Value::tuple(frame.values.get_mut(base..frame.top)?.iter_mut().map(take));
    frame.top = base;
    frame.push(tuple);
    Some(step.next.follow(vm))
}

#[inline(always)]
pub(super) fn unpack(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = &mut *vm.frames.innermost;
    let places = frame.values.get_mut(frame.top - 1..)?;
    if !matches!(places.first()?, Value::Tuple(items) if items.len() == step.arg as usize) {
        return None;
    }
    let tuple = take(&mut places[0]);
    if let Value::Tuple(items) = &tuple {
        places.iter_mut().zip(items.iter().rev()).for_each(|(place, item)| set(place, item.clone()));
    }
    frame.top += step.arg as usize;
    vm.popped(1, tuple, step)
}
