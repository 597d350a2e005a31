//! The commonest cases of instructions whose general form needs the `Vm`. Each gives nothing where it does not apply.

use super::code::Name;
use crate::types::Type;
use crate::value::{Instance, Value};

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
        (Value::List(list), &Value::Int(index)) => list.items().get(index as usize).map(Value::share),
        (Value::Tuple(tuple), &Value::Int(index)) => tuple.get(index as usize).map(Value::share),
        _ => None,
    }
}
