//! `property`, `classmethod` and `staticmethod`.

use std::rc::Rc;

use crate::code::Hazard;
use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Function, Instance, Method, Value, name};
use crate::{Halt, PyResult, Vm};

const GETTER: usize = 0;
const SETTER: usize = 1;
const DELETER: usize = 2;
const DOC: usize = 3;
const NAME: usize = 4;
/// Whether the docstring came from the getter, and so goes when that is replaced.
const HAS_GETTER_DOC: usize = 5;
/// The one field of a `classmethod` or `staticmethod`.
pub(super) const WRAPPED: usize = 0;

pub(super) fn register(builtins: &Builtins) {
    let construct: crate::value::NativeFn = |_, args| Ok(Instance::new(args.class(), []).into());
    builtins
        .define(Type::Property)
        .constructor(construct)
        .slot("__init__", Arity::Any, init_property)
        .slot("__get__", Arity::Between(1, 2), |vm, args| call_get(vm, args, get_property))
        .slot("__set__", Arity::Between(2, 2), |vm, args| access(vm, &args[0], SETTER, &args[1..]).map(|_| Value::None))
        .slot("__delete__", Arity::One, |vm, args| access(vm, &args[0], DELETER, &args[1..]).map(|_| Value::None))
        .method("__set_name__", Arity::Positional, |vm, args| {
            if args.len() != 3 {
                return raise!(
                    vm,
                    TypeError,
                    "__set_name__() takes 2 positional arguments but {} were given",
                    args.len() - 1
                );
            }
            args[0].record().set_field(NAME, args[2].clone());
            Ok(Value::None)
        })
        .method("getter", Arity::One, |vm, args| copy_property(vm, args, GETTER))
        .method("setter", Arity::One, |vm, args| copy_property(vm, args, SETTER))
        .method("deleter", Arity::One, |vm, args| copy_property(vm, args, DELETER))
        .property("__name__", get_property_name, |_, this, name| {
            this.record().set_field(NAME, name);
            Ok(())
        })
        .field("fget", GETTER)
        .field("fset", SETTER)
        .field("fdel", DELETER)
        .writable_field("__doc__", DOC);
    for wrapper in [Type::ClassMethod, Type::StaticMethod] {
        builtins
            .define(wrapper)
            .constructor(construct)
            .slot("__init__", Arity::Any, init_wrapper)
            .slot("__repr__", Arity::Zero, |vm, args| {
                Ok(Value::str(format!("<{}({})>", args[0].builtin_type().name(), vm.repr(&wrapped(&args[0]))?)))
            })
            .field("__func__", WRAPPED)
            .field("__wrapped__", WRAPPED)
            .property("__dict__", super::functions::get_dict, super::functions::set_dict);
    }
    builtins
        .define(Type::ClassMethod)
        .slot("__get__", Arity::Between(1, 2), |vm, args| call_get(vm, args, get_class_method));
    builtins
        .define(Type::StaticMethod)
        .slot("__get__", Arity::Between(1, 2), |vm, args| call_get(vm, args, get_static_method))
        .slot("__call__", Arity::Any, |vm, args| vm.call_with(&wrapped(&args[0]), args.rest()));
}

/// A `__get__`, which takes the descriptor, the instance or `None`, and the owner.
type Get = fn(&mut Vm, &Value, &Value, Option<&Value>) -> PyResult;

/// The `__get__` of a descriptor that is exactly of one of these types.
#[inline]
pub(super) fn builtin_getter(descriptor: &Instance) -> Option<Get> {
    match descriptor.class().builtin {
        _ if !descriptor.class().is_builtin => None,
        Type::Property => Some(get_property),
        Type::ClassMethod => Some(get_class_method),
        Type::StaticMethod => Some(get_static_method),
        _ => None,
    }
}

impl Value {
    /// What exactly a `staticmethod` or a `classmethod` gives, when it is found on a class.
    pub(crate) fn unwrap_method(&self, class: &Rc<Class>) -> Option<Value> {
        match self.as_instance().filter(|wrapper| wrapper.class().is_builtin)?.builtin_type() {
            Type::StaticMethod => Some(wrapped(self)),
            Type::ClassMethod => Some(Method::bind(wrapped(self), class.clone().into())),
            _ => None,
        }
    }

    /// The `fget` of what is exactly a `property`, if [that is one](Self::as_ordinary_function).
    #[inline(always)]
    pub(crate) fn property_getter(&self) -> Option<Rc<Function>> {
        self.as_instance().filter(|property| property.class().is(Type::Property))?.field(GETTER).as_ordinary_function()
    }
}

fn get_property(vm: &mut Vm, property: &Value, instance: &Value, _owner: Option<&Value>) -> PyResult {
    if instance.is_none() { Ok(property.clone()) } else { access(vm, property, GETTER, std::slice::from_ref(instance)) }
}

fn get_class_method(vm: &mut Vm, method: &Value, instance: &Value, owner: Option<&Value>) -> PyResult {
    let owner = owner.filter(|owner| !owner.is_none()).cloned().unwrap_or_else(|| vm.class_of(instance).into());
    Ok(Method::bind(wrapped(method), owner))
}

fn get_static_method(_: &mut Vm, method: &Value, _instance: &Value, _owner: Option<&Value>) -> PyResult {
    Ok(wrapped(method))
}

fn call_get(vm: &mut Vm, args: Args<'_>, get: Get) -> PyResult {
    vm.check_get_arguments(args)?;
    get(vm, &args[0], &args[1], args.get(2))
}

fn wrapped(wrapper: &Value) -> Value {
    wrapper.field(WRAPPED).or_none()
}

fn init_wrapper(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count(args[0].builtin_type().name(), args.rest(), 1, 1)?;
    args[0].record().set_field(WRAPPED, args[1].clone());
    for name in [name!("__module__"), name!("__name__"), name!("__qualname__"), name!("__doc__")] {
        if let Some(value) = vm.get_optional_attr(&args[1], name)? {
            args[0].record().dict().set_str(name, value);
        }
    }
    Ok(Value::None)
}

fn init_property(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let property = args[0].record();
    let parts = vm.parse_arguments("property", args.rest(), ["fget", "fset", "fdel", "doc"], 0)?;
    // A specialised load goes on calling the old getter, without holding on to it.
    if property.class().is_builtin && matches!(property.field(GETTER), Value::Function(_)) {
        return Err(vm.halt(Halt::Hazard(Hazard::Specialisation)));
    }
    for (index, part) in parts.into_iter().enumerate() {
        property.set_field(index, part.filter(|part| !part.is_none()).unwrap_or_default());
    }
    let getter_doc = match (property.field(DOC), property.field(GETTER)) {
        (Value::Null, Value::Native(_) | Value::BoundNative(_)) => {
            return unsupported!(vm, "the docstring of a builtin function");
        }
        (Value::Null, getter) if !getter.is_null() => {
            vm.get_optional_attr(&getter, name!("__doc__"))?.filter(|doc| !doc.is_none())
        }
        _ => None,
    };
    let (is_inherited, doc) = (getter_doc.is_some(), getter_doc.unwrap_or_else(|| property.field(DOC)));
    property.set_field(HAS_GETTER_DOC, is_inherited.into());
    if property.class().is_builtin {
        property.set_field(DOC, doc);
        return Ok(Value::None);
    }
    // A subclass's own `__doc__` would hide the field.
    match vm.set_attr(&args[0], name!("__doc__"), doc.or_none()) {
        Err(error) if is_inherited || !error.is(Type::AttributeError) => Err(error),
        _ => Ok(Value::None),
    }
}

fn copy_property(vm: &mut Vm, args: Args<'_>, replaced: usize) -> PyResult {
    let parts = [GETTER, SETTER, DELETER, DOC].map(|index| match index == replaced && !args[1].is_none() {
        true => args[1].clone(),
        false if index == DOC && args[0].field(HAS_GETTER_DOC).is(&true.into()) => Value::None,
        false => args[0].field(index).or_none(),
    });
    let copy = vm.call(&vm.class_of(&args[0]).into(), &parts)?;
    if let Some(copy) = copy.as_record(Type::Property) {
        copy.set_field(NAME, args[0].field(NAME));
    }
    Ok(copy)
}

/// The name that the property was given, or else its getter's.
fn property_name(vm: &mut Vm, property: &Value) -> PyResult<Option<Value>> {
    match (property.field(NAME).present(), property.field(GETTER).present()) {
        (None, Some(getter)) => vm.get_optional_attr(&getter, name!("__name__")),
        (name, _) => Ok(name),
    }
}

fn get_property_name(vm: &mut Vm, property: &Value) -> PyResult {
    property_name(vm, property)?
        .ok_or_else(|| vm.error(Type::AttributeError, "'property' object has no attribute '__name__'"))
}

/// Calls the property's getter, setter or deleter; `args` starts with the instance.
fn access(vm: &mut Vm, property: &Value, which: usize, args: &[Value]) -> PyResult {
    if let Some(function) = property.field(which).present() {
        return vm.call(&function, args);
    }
    let name = property_name(vm, property)?;
    let name = name.map(|name| vm.repr(&name)).transpose()?.map_or_else(String::new, |name| format!("{name} "));
    let (class, role) = (vm.class_of(&args[0]).qualname(), ["getter", "setter", "deleter"][which]);
    raise!(vm, AttributeError, "property {name}of '{class}' object has no {role}")
}
