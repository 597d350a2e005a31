//! `isinstance` and `issubclass`.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Arity, Class, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define_module("builtins")
        .function("isinstance", Arity::Between(2, 2), |vm, args| Ok(vm.is_instance(&args[0], &args[1])?.into()))
        .shortcut("isinstance", is_plainly_instance)
        .function("issubclass", Arity::Between(2, 2), |vm, args| Ok(vm.is_subclass(&args[0], &args[1])?.into()));
    builtins
        .define(Type::Type)
        .method("__instancecheck__", Arity::One, |vm, args| Ok(vm.has_class(&args[1], args.class())?.into()))
        .method("__subclasscheck__", Arity::One, |vm, args| Ok(vm.has_ancestor(&args[1], &args[0])?.into()));
}

/// `isinstance` where neither a metaclass nor `__class__` has a say.
fn is_plainly_instance(args: &[Value]) -> Option<Value> {
    let [value, Value::Class(class)] = args else { return None };
    let derives = |own: &Class| class.metaclass.is_none().then(|| own.is_subclass_of(class));
    match value {
        Value::Instance(instance) => derives(&instance.class()).filter(|&is_derived| is_derived).map(Value::from),
        Value::Class(_) | Value::Missing(_) | Value::Native(_) => None,
        _ => derives(Builtins::of_this_thread().class(value.builtin_type())).map(Value::from),
    }
}

/// The members of a tuple or a union.
fn alternatives(classes: &Value) -> Option<Value> {
    classes.as_record(Type::Union).map(|union| union.field(0)).or_else(|| classes.as_tuple().cloned().map(Value::Tuple))
}

impl Vm {
    fn any_of(&mut self, classes: &Value, mut test: impl FnMut(&mut Self, &Value) -> PyResult<bool>) -> PyResult<bool> {
        for class in classes.as_tuple().into_iter().flat_map(|classes| classes.iter()) {
            self.spend(1)?;
            if self.nested(|vm| test(vm, class))? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `isinstance(value, classes)`.
    pub fn is_instance(&mut self, value: &Value, classes: &Value) -> PyResult<bool> {
        match classes {
            Value::Class(class) if class.metaclass.is_none() || Rc::ptr_eq(class, &self.class_of(value)) => {
                return self.has_class(value, class);
            }
            _ if let Some(classes) = alternatives(classes) => {
                return self.any_of(&classes, |vm, class| vm.is_instance(value, class));
            }
            _ => {}
        }
        match self.call_special(classes, name!("__instancecheck__"), std::slice::from_ref(value))? {
            Some(answer) => self.truth(&answer),
            None => self.not_a_class(classes, "isinstance() arg 2 must be a type, a tuple of types, or a union"),
        }
    }

    /// Whether the value's type, or what it claims as its `__class__`, derives from `class`.
    fn has_class(&mut self, value: &Value, class: &Rc<Class>) -> PyResult<bool> {
        if !matches!(value, Value::Missing(_)) && self.class_of(value).is_subclass_of(class) {
            return Ok(true);
        }
        if !matches!(value, Value::Instance(_) | Value::Class(_) | Value::Missing(_)) {
            return Ok(false);
        }
        let is_objects = |found: &Value| matches!(found, Value::Accessor(it) if it.owner.is(Type::Object) && **it.name == *"__class__");
        if !self.has_access_hooks
            && value.as_instance().is_some_and(|it| it.class().inspect(name!("__class__"), is_objects))
        {
            return Ok(false);
        }
        let claimed = self.get_optional_attr(value, name!("__class__"))?;
        Ok(matches!(claimed, Some(Value::Class(claimed)) if claimed.is_subclass_of(class)))
    }

    /// `issubclass(derived, classes)`.
    pub fn is_subclass(&mut self, derived: &Value, classes: &Value) -> PyResult<bool> {
        if let Some(classes) = alternatives(classes) {
            return self.any_of(&classes, |vm, class| vm.is_subclass(derived, class));
        }
        match self.call_special(classes, name!("__subclasscheck__"), std::slice::from_ref(derived))? {
            Some(answer) => self.truth(&answer),
            None => self.has_ancestor(derived, classes),
        }
    }

    fn has_ancestor(&mut self, derived: &Value, ancestor: &Value) -> PyResult<bool> {
        match (derived, ancestor) {
            (Value::Class(derived), Value::Class(ancestor)) => Ok(derived.is_subclass_of(ancestor)),
            (Value::Class(_), _) => {
                self.not_a_class(ancestor, "issubclass() arg 2 must be a class, a tuple of classes, or a union")
            }
            _ => self.not_a_class(derived, "issubclass() arg 1 must be a class"),
        }
    }

    fn not_a_class(&mut self, value: &Value, complaint: &str) -> PyResult<bool> {
        match self.get_optional_attr(value, name!("__bases__"))? {
            Some(_) => unsupported!(self, "objects that pose as classes through __bases__"),
            None => raise!(self, TypeError, "{complaint}"),
        }
    }
}
