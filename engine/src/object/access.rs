//! Getting attributes, and binding descriptors.

use std::rc::Rc;

use super::descriptors::builtin_getter;
use crate::error::{Catch, raise, unsupported};
use crate::types::Type;
use crate::value::{Accessor, AccessorKind, Class, Dict, FunctionAttribute, Method, NativeKind, Str, Value, name};
use crate::{Error, PyResult, Vm};

/// Those of `list[int]` that are its own, of the ones that the engine has.
const ALIAS_ATTRIBUTES: [&str; 4] = ["__args__", "__class__", "__mro_entries__", "__origin__"];

impl Value {
    /// Whether, found on a class, it is called with the instance as its first argument.
    #[inline]
    pub(crate) fn takes_receiver(&self) -> bool {
        match self {
            Self::Function(_) => true,
            Self::Native(native) => matches!(native.kind, NativeKind::Method | NativeKind::Slot),
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn is_data_descriptor(&self) -> bool {
        match self {
            Self::Accessor(_) => true,
            Self::Instance(instance) if instance.class().is(Type::Property) => true,
            Self::Instance(instance) => {
                let class = instance.class();
                class.defines(name!("__set__")) || class.defines(name!("__delete__"))
            }
            _ => false,
        }
    }

    #[inline]
    fn has_getter(&self) -> bool {
        self.as_instance().is_none_or(|instance| instance.class().defines(name!("__get__")))
    }

    /// An attribute from the value's own `__dict__`.
    #[inline]
    fn own_attribute(&self, name: &Str) -> Option<Value> {
        match self {
            Self::Instance(instance) => instance.own_attribute(name),
            Self::Function(function) => function.get(FunctionAttribute::Dict).as_dict()?.get_str(name),
            Self::Class(class) => class.dict.get_str(name),
            _ => None,
        }
    }

    /// A method of the value's class that the value's own dict does not hide.
    #[inline(always)]
    pub(crate) fn unshadowed_method(&self, class: &Class, name: &Str) -> Option<Value> {
        class.lookup(name).filter(|method| method.takes_receiver() && self.own_attribute(name).is_none())
    }

    /// The value's `__dict__`, made on first need, if it can have one.
    pub(crate) fn attribute_dict(&self) -> Option<Rc<Dict>> {
        match self {
            Self::Instance(instance) if instance.class().has_instance_dict => Some(instance.dict()),
            Self::Function(function) => {
                let dict = function.get(FunctionAttribute::Dict).as_dict().cloned().unwrap_or_else(Dict::new);
                function.set(FunctionAttribute::Dict, dict.clone().into());
                Some(dict)
            }
            _ => None,
        }
    }
}

impl Vm {
    /// Halts at something that CPython has and the engine lacks.
    #[inline]
    pub(crate) fn known(&mut self, value: Value) -> PyResult {
        match value {
            Value::Missing(what) => unsupported!(self, "{what}"),
            value => Ok(value),
        }
    }

    /// A special method of the value's type, unbound.
    #[inline]
    pub(crate) fn lookup_special(&mut self, value: &Value, name: &Str) -> PyResult<Option<Value>> {
        let found = match value {
            Value::Instance(instance) => instance.class().lookup(name),
            Value::Missing(_) => Some(value.clone()),
            _ => self.class_of(value).lookup(name),
        };
        found.map(|found| self.known(found)).transpose()
    }

    /// The class's own `__getattribute__`, `__getattr__`, `__setattr__` or `__delattr__`.
    #[inline(always)]
    pub(crate) fn access_hook(&self, value: &Value, name: &Str) -> Option<Value> {
        if !self.has_access_hooks {
            return None;
        }
        self.find_access_hook(value, name)
    }

    #[inline(never)]
    fn find_access_hook(&self, value: &Value, name: &Str) -> Option<Value> {
        self.class_of(value).lookup(name).filter(|hook| match hook {
            Value::Native(native) => native.name != &**name,
            _ => !matches!(hook, Value::Missing(_)),
        })
    }

    /// `getattr(value, name)`.
    #[inline(never)]
    pub fn get_attr(&mut self, value: &Value, name: &Rc<Str>) -> PyResult {
        let found = match self.builtin_accessor(value, name) {
            Some(accessor) => self.read_accessor(&accessor, value).map(Some),
            None => self.find_attr(value, name),
        };
        match found {
            Ok(Some(found)) => Ok(found),
            Ok(None) => Err(self.no_attribute(value, name)),
            Err(error) => Err(error.with_attribute_context(value, name)),
        }
    }

    /// The same for `value.name(...)`, where an `AttributeError` from a descriptor gets no `name` and no `obj`.
    pub(crate) fn get_attr_to_call(&mut self, value: &Value, name: &Rc<Str>) -> PyResult {
        if value.as_instance().is_none() || self.has_own_lookup(value) || value.builtin_type().stands_in_for_cpython() {
            return self.get_attr(value, name);
        }
        self.find_generic_attr(value, name)?.ok_or_else(|| self.no_attribute(value, name))
    }

    /// Whether more than `object.__getattribute__` has a say in the value's attributes.
    #[inline(always)]
    fn has_own_lookup(&self, value: &Value) -> bool {
        let is_hooked = |hook| self.access_hook(value, hook).is_some();
        let is_special = match value {
            Value::Instance(it) => {
                matches!(it.builtin_type(), Type::Super | Type::GenericAlias | Type::Union | Type::Module)
            }
            _ => matches!(value, Value::Class(_) | Value::Method(_) | Value::Missing(_)),
        };
        is_special || self.has_access_hooks && (is_hooked(name!("__getattribute__")) || is_hooked(name!("__getattr__")))
    }

    /// What alone decides an attribute of a frame or an exception, such as `f_locals` or `args`.
    #[inline(always)]
    pub(crate) fn builtin_accessor(&self, value: &Value, name: &Str) -> Option<Rc<Accessor>> {
        let accessor =
            |found: &Value| if let Value::Accessor(accessor) = found { Some(accessor.clone()) } else { None };
        match value {
            Value::Frame(_) => self.class(Type::Frame).inspect(name, accessor),
            Value::Instance(instance) if instance.builtin_type().is_exception() && !self.has_access_hooks => {
                instance.class().inspect(name, accessor)
            }
            _ => None,
        }
    }

    /// `getattr`, with nothing in place of an `AttributeError`.
    pub fn get_optional_attr(&mut self, value: &Value, name: &Rc<Str>) -> PyResult<Option<Value>> {
        self.find_attr(value, name).catch(Type::AttributeError).map(Option::flatten)
    }

    /// Gives `None` where no code of the program's raised the `AttributeError`.
    #[inline(always)]
    fn find_attr(&mut self, value: &Value, name: &Rc<Str>) -> PyResult<Option<Value>> {
        let mut fallback = None;
        let outcome = match self.access_hook(value, name!("__getattribute__")) {
            Some(hook) => {
                fallback = self.lookup_special(value, name!("__getattr__"))?;
                self.call_unbound(&hook, value, &[name.clone().into()]).map(Some)
            }
            None => self.find_builtin_attr(value, name),
        };
        let is_absent = outcome.as_ref().map_or_else(|error| error.is(Type::AttributeError), Option::is_none);
        if is_absent && let Some(fallback) = fallback.or_else(|| self.access_hook(value, name!("__getattr__"))) {
            drop(outcome);
            return self.call_unbound(&fallback, value, &[name.clone().into()]).map(Some);
        }
        outcome
    }

    /// The `__getattribute__` of the value's builtin type.
    #[inline(always)]
    pub(super) fn find_builtin_attr(&mut self, value: &Value, name: &Rc<Str>) -> PyResult<Option<Value>> {
        match (value, value.builtin_type()) {
            (Value::Missing(_), _) => self.known(value.clone()).map(Some),
            (Value::Native(native), _) if native.stands_in_for_python() => {
                unsupported!(self, "attributes of {}", native.name)
            }
            (Value::Class(class), _) => self.find_class_attr(class, name),
            (Value::Method(method), _) if self.class(Type::Method).lookup(name).is_none() => {
                self.get_attr(&method.function, name).map(Some)
            }
            (_, Type::Super) => self.find_super_attr(value, name),
            (_, Type::Module) => self.find_module_attr(value, name),
            (_, Type::GenericAlias) if !ALIAS_ATTRIBUTES.contains(&&***name) => {
                unsupported!(self, "attributes that an alias passes on to its class")
            }
            (_, builtin) if builtin.stands_in_for_cpython() => {
                let found = self.find_generic_attr(value, name)?;
                found.map_or_else(|| unsupported!(self, "{}.{name}", builtin.dotted_name()), |found| Ok(Some(found)))
            }
            _ => self.find_generic_attr(value, name),
        }
    }

    /// `object.__getattribute__`.
    #[inline]
    pub(crate) fn find_generic_attr(&mut self, value: &Value, name: &Str) -> PyResult<Option<Value>> {
        let class = self.class_of(value);
        let inherited = class.lookup(name);
        if !inherited.as_ref().is_some_and(|found| found.is_data_descriptor() && found.has_getter())
            && let Some(own) = value.own_attribute(name)
        {
            return self.known(own).map(Some);
        }
        inherited.map(|found| self.bind_descriptor(found, Some(value), &class)).transpose()
    }

    /// `type.__getattribute__`.
    #[inline(never)]
    fn find_class_attr(&mut self, class: &Rc<Class>, name: &Str) -> PyResult<Option<Value>> {
        let value = Value::Class(class.clone());
        let metaclass = self.class_of(&value);
        let of_metaclass = metaclass.lookup(name);
        if !of_metaclass.as_ref().is_some_and(|found| found.is_data_descriptor() && found.has_getter())
            && let Some(found) = class.lookup(name)
        {
            return self.bind_descriptor(found, None, class).map(Some);
        }
        of_metaclass.map(|found| self.bind_descriptor(found, Some(&value), &metaclass)).transpose()
    }

    /// A method that can be called with the value as its first argument, so that no bound method need be made.
    #[inline]
    pub(crate) fn find_method(&self, value: &Value, name: &Str) -> Option<Value> {
        match value {
            _ if self.has_own_lookup(value) => None,
            Value::Instance(instance) => value.unshadowed_method(&instance.class(), name),
            _ => value.unshadowed_method(self.class(value.builtin_type()), name),
        }
    }

    /// `found.__get__(instance, owner)`, or `found` if it is no descriptor.
    pub(crate) fn bind_descriptor(&mut self, found: Value, instance: Option<&Value>, owner: &Rc<Class>) -> PyResult {
        match (&found, instance) {
            (Value::Function(_), Some(instance)) => Ok(Method::bind(found, instance.clone())),
            (Value::Native(native), _) if native.kind == NativeKind::ClassMethod => {
                let owner = owner.clone().into();
                self.check_class_of_method(native, &owner).map(|()| native.bind(owner))
            }
            (Value::Native(native), Some(instance)) if found.takes_receiver() => {
                self.check_receiver(native.name, native.owner.map(|owner| self.class(owner)), instance)?;
                Ok(native.bind(instance.clone()))
            }
            (Value::Accessor(accessor), Some(instance)) => self.read_accessor(accessor, instance),
            (Value::Instance(descriptor), _) if let Some(get) = builtin_getter(descriptor) => {
                get(self, &found, instance.unwrap_or(&Value::None), Some(&owner.clone().into()))
            }
            (Value::Instance(_) | Value::Class(_), _) => match self.lookup_special(&found, name!("__get__"))? {
                // Unlike other special methods, it is called as it stands, without being bound.
                Some(getter) => self.call(&getter, &[found, instance.cloned().into(), owner.clone().into()]),
                None => Ok(found),
            },
            _ => self.known(found),
        }
    }

    pub(super) fn check_receiver(&mut self, name: &str, owner: Option<&Rc<Class>>, receiver: &Value) -> PyResult<()> {
        match owner {
            _ if matches!(receiver, Value::Native(native) if native.stands_in_for_python()) => {
                unsupported!(self, "attributes of a function of the standard library")
            }
            Some(owner) if !self.class_of(receiver).is_subclass_of(owner) => {
                let (owner, found) = (owner.message_name(), self.type_name(receiver));
                raise!(self, TypeError, "descriptor '{name}' for '{owner}' objects doesn't apply to a '{found}' object")
            }
            _ => Ok(()),
        }
    }

    pub(crate) fn read_accessor(&mut self, accessor: &Accessor, instance: &Value) -> PyResult {
        let is_instance = match instance {
            Value::Instance(instance) => instance.class().is_subclass_of(&accessor.owner),
            Value::Frame(_) => accessor.owner.is(Type::Frame),
            _ => false,
        };
        if !is_instance {
            self.check_receiver(&accessor.name, Some(&accessor.owner), instance)?;
        }
        match accessor.kind {
            AccessorKind::Computed(get, _) | AccessorKind::Member(get) => get(self, instance),
            AccessorKind::Field { index, .. } => self.known(instance.field(index).or_none()),
            AccessorKind::Slot(index) => instance.field(index).present().ok_or_else(|| {
                let class = self.qualified_type_name(instance);
                self.error(Type::AttributeError, format!("'{class}' object has no attribute '{}'", accessor.name))
            }),
        }
    }

    pub(super) fn no_attribute(&mut self, value: &Value, name: &Rc<Str>) -> Error {
        self.no_attribute_without_context(value, name).with_attribute_context(value, name)
    }

    pub(super) fn no_attribute_without_context(&mut self, value: &Value, name: &Str) -> Error {
        let subject = match value {
            Value::Class(class) => format!("type object '{}'", class.message_name()),
            _ => format!("'{}' object", self.type_name(value)),
        };
        self.error(Type::AttributeError, format!("{subject} has no attribute '{name}'"))
    }

    /// The name that `getattr` and its kin were given.
    pub(crate) fn attribute_name(&mut self, name: &Value) -> PyResult<Rc<Str>> {
        match name {
            Value::Str(name) => Ok(name.clone()),
            // CPython would ask its `__hash__` and `__eq__`, and pass it on to hooks.
            _ if name.as_str().is_some() => unsupported!(self, "an attribute name of a subclass of str"),
            _ => raise!(self, TypeError, "attribute name must be string, not '{}'", self.type_name(name)),
        }
    }
}
