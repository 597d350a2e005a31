//! Setting and deleting attributes.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::types::Type;
use crate::value::{Accessor, AccessorKind, Class, Str, Value, name};
use crate::{PyResult, Vm};

impl Vm {
    /// `setattr(target, name, new)`, or `delattr` if `new` is [`Value::Null`].
    pub fn set_attr(&mut self, target: &Value, name: &Rc<Str>, new: Value) -> PyResult<()> {
        let hook = self.access_hook(target, if new.is_null() { name!("__delattr__") } else { name!("__setattr__") });
        match hook {
            Some(hook) => {
                let args: Vec<Value> = [name.clone().into()].into_iter().chain(new.present()).collect();
                self.call_unbound(&hook, target, &args).map(drop)
            }
            None => self.set_builtin_attr(target, name, new),
        }
    }

    /// `object.__setattr__` and `type.__setattr__`.
    pub(super) fn set_builtin_attr(&mut self, target: &Value, name: &Rc<Str>, new: Value) -> PyResult<()> {
        self.check_mutable(target, name)?;
        let inherited = self.class_of(target).lookup(name);
        let dict = match &inherited {
            Some(descriptor) if descriptor.is_data_descriptor() => {
                return self.write_descriptor(descriptor, target, new);
            }
            Some(Value::Missing(what)) if target.as_class().is_none() => {
                return unsupported!(self, "assigning {what}");
            }
            _ if let Some(instance) =
                target.as_instance().filter(|it| it.class().has_instance_dict && !new.is_null()) =>
            {
                instance.set_own(name, new);
                return Ok(());
            }
            _ => target.as_class().map(|class| class.dict.clone()).or_else(|| target.attribute_dict()),
        };
        let Some(dict) = dict else { return self.refuse_attribute(target, name, inherited.is_some()) };
        if let Value::Class(class) = target {
            self.note_class_attribute(class, name);
        }
        if !new.is_null() {
            dict.set_str(name, new);
        } else if dict.remove_str(name).is_none() {
            // Where CPython keeps the attributes inside the instance, its error has no `name` and no `obj`.
            let is_inline = !target.builtin_type().is_variable_sized() && dict.share_key(name);
            return Err(if is_inline {
                self.no_attribute_without_context(target, name)
            } else {
                self.no_attribute(target, name)
            });
        }
        Ok(())
    }

    pub(super) fn check_mutable(&mut self, target: &Value, name: &str) -> PyResult<()> {
        match target.as_class().filter(|class| class.is_builtin) {
            Some(class) => {
                raise!(self, TypeError, "cannot set '{name}' attribute of immutable type '{}'", class.message_name())
            }
            None => Ok(()),
        }
    }

    pub(super) fn note_class_attribute(&mut self, class: &Class, name: &str) {
        if matches!(name, "__getattribute__" | "__getattr__" | "__setattr__" | "__delattr__") {
            self.has_access_hooks = true;
            class.note_access_hook();
        }
    }

    fn refuse_attribute(&mut self, target: &Value, name: &Rc<Str>, is_inherited: bool) -> PyResult<()> {
        let class = self.type_name(target);
        if target.builtin_type().stands_in_for_cpython() || matches!(target, Value::Missing(_) | Value::Host(_)) {
            return unsupported!(self, "setting attributes of {class} objects");
        }
        if is_inherited {
            return raise!(self, AttributeError, "'{class}' object attribute '{name}' is read-only");
        }
        let reason = match self.access_hook(target, name!("__setattr__")) {
            None => " and no __dict__ for setting new attributes",
            Some(_) => "",
        };
        let error = self.error(Type::AttributeError, format!("'{class}' object has no attribute '{name}'{reason}"));
        Err(error.with_attribute_context(target, name))
    }

    fn write_descriptor(&mut self, descriptor: &Value, target: &Value, new: Value) -> PyResult<()> {
        if let Value::Accessor(accessor) = descriptor {
            return self.write_accessor(accessor, target, new);
        }
        let method = if new.is_null() { name!("__delete__") } else { name!("__set__") };
        let args: Vec<Value> = [target.clone()].into_iter().chain(new.present()).collect();
        match self.call_special(descriptor, method, &args)? {
            Some(_) => Ok(()),
            None => raise!(self, AttributeError, "{method}"),
        }
    }

    pub(super) fn write_accessor(&mut self, accessor: &Accessor, instance: &Value, new: Value) -> PyResult<()> {
        let Accessor { name, owner, kind } = accessor;
        self.check_receiver(name, Some(owner), instance)?;
        match *kind {
            AccessorKind::Computed(_, Some(set)) => set(self, instance, new),
            AccessorKind::Computed(_, None) => {
                raise!(self, AttributeError, "attribute '{name}' of '{}' objects is not writable", owner.message_name())
            }
            AccessorKind::Member(_) | AccessorKind::Field { is_writable: false, .. } => {
                raise!(self, AttributeError, "readonly attribute")
            }
            AccessorKind::Slot(index) if new.is_null() && instance.field(index).is_null() => {
                raise!(self, AttributeError, "{name}")
            }
            AccessorKind::Slot(index) | AccessorKind::Field { index, .. } => {
                instance.record().set_field(index, new);
                Ok(())
            }
        }
    }

    /// The new value of a C `bool` member.
    pub(crate) fn bool_member(&mut self, new: &Value) -> PyResult<bool> {
        match *new {
            Value::False => Ok(false),
            Value::True => Ok(true),
            Value::Null => raise!(self, TypeError, "can't delete numeric/char attribute"),
            _ => raise!(self, TypeError, "attribute value type must be bool"),
        }
    }
}
