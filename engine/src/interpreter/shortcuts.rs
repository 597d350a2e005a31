//! The commonest cases of instructions whose general form needs the `Vm`. Each gives nothing where it does not apply.

use super::code::Name;
use crate::types::Type;
use crate::value::{Cell, Function, Instance, Value};

/// An instance whose attributes nothing intercepts, if no class has access hooks.
#[inline(always)]
pub(super) fn plain_instance(value: &Value) -> Option<&Instance> {
    value.as_instance().map(|instance| &**instance).filter(|instance| instance.class().builtin == Type::Object)
}

/// An attribute in the instance's dict that its class knows nothing of.
#[inline(always)]
pub(super) fn own_attribute(instance: &Instance, name: &Name) -> Option<Value> {
    if instance.class().defines(&name.text) {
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
