//! The commonest cases of instructions whose general form needs the `Vm`. Each gives nothing where it does not apply.

use std::mem::take;

use super::code::Name;
use super::{Code, Op};
use crate::code::Opcode;
use crate::types::{Builtins, Type};
use crate::value::{Cell, Function, Instance, Value};

/// An instance whose attributes nothing intercepts, if no class has access hooks.
#[inline(always)]
pub(super) fn plain_instance(value: &Value) -> Option<&Instance> {
    value.as_instance().map(|instance| &**instance).filter(|instance| instance.class().builtin == Type::Object)
}

/// An attribute in the instance's dict that its class knows nothing of.
#[inline(always)]
pub(super) fn own_attribute(instance: &Instance, name: &Name) -> Option<Value> {
    if name.is_defined_by(&instance.class()) {
        return None;
    }
    instance.existing_dict().as_ref()?.get_hinted(&name.text, &name.hint)
}

/// An item of a list or a tuple, counted from the start.
#[inline(always)]
pub(super) fn item(container: &Value, index: &Value) -> Option<Value> {
    match (container, index) {
        (Value::List(list), &Value::Int(index)) => list.items().get(index as usize).cloned(),
        (Value::Tuple(tuple), &Value::Int(index)) => tuple.get(index as usize).cloned(),
        _ => None,
    }
}

/// A global or a builtin that the engine has.
#[inline(always)]
pub(super) fn global(function: &Function, name: &Name) -> Option<Value> {
    let found = match function.globals.get_hinted(&name.text, &name.hint) {
        Some(value) => value,
        None => function.builtins.get_hinted(&name.text, &name.hint)?,
    };
    if let Value::Missing(_) = found { None } else { Some(found) }
}

#[inline(always)]
pub(super) fn contents(cell: &Cell) -> Option<Value> {
    let contents = cell.contents();
    if contents.is_null() { None } else { Some(contents.clone()) }
}

/// What loading a slot and then `next` comes to, if that reads an own attribute.
#[inline(always)]
pub(super) fn attribute_of_slot(code: &Code, next: &Op, owner: &Value) -> Option<Value> {
    if next.opcode != Opcode::LoadAttr || next.arg & 1 != 0 {
        return None;
    }
    own_attribute(plain_instance(owner)?, &code.names[next.arg as usize >> 1])
}

// What follows stays out of the inner loop, which is short of registers.

/// The method that a call needs, of a plain instance or of a builtin container.
#[inline(never)]
pub(super) fn method(owner: &Value, name: &Name) -> Option<Value> {
    let method = match owner {
        Value::List(_) | Value::Dict(_) | Value::Str(_) | Value::Set(_) => {
            Builtins::of_this_thread().class(owner.builtin_type()).lookup(&name.text)?
        }
        _ => {
            let instance = plain_instance(owner)?;
            if instance.existing_dict().as_ref().is_some_and(|dict| dict.has_str(&name.text)) {
                return None;
            }
            instance.class().lookup(&name.text)?
        }
    };
    if method.takes_receiver() { Some(method) } else { None }
}

/// Moves the value below the top of the stack into the dict of the plain instance on top, if nothing intercepts that.
#[inline(never)]
pub(super) fn store_attribute(stack: &mut [Value], name: &Name) -> bool {
    let [.., value, owner] = stack else { return false };
    let Some(instance) = plain_instance(owner) else { return false };
    let may_finalize = || own_attribute(instance, name).is_some_and(|old| !old.is_leaf());
    let is_plain = instance.class().has_instance_dict && !name.is_defined_by(&instance.class()) && !may_finalize();
    if is_plain {
        instance.set_own(&name.text, take(value));
    }
    is_plain
}

#[inline(never)]
pub(super) fn make_cell(slot: &mut Value) {
    *slot = Cell::new(take(slot)).into();
}

#[inline(never)]
pub(super) fn take_tuple(items: &mut [Value]) -> Value {
    Value::tuple(items.iter_mut().map(take).collect::<Box<_>>())
}
