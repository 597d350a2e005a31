//! The methods of `object`, and the builtins that reach attributes by name.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Dict, Instance, Str, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    let object = builtins
        .define(Type::Object)
        .constructor(construct)
        .slot("__init__", Arity::Any, init)
        .slot("__repr__", Arity::Zero, |vm, args| {
            unsupported!(vm, "showing the address of a {} object", vm.type_name(&args[0]))
        })
        .slot("__str__", Arity::Zero, |vm, args| {
            Ok(vm.nested(|vm| vm.call_special(&args[0], name!("__repr__"), &[]))?.into())
        })
        .slot("__hash__", Arity::Zero, |_, args| Ok((args[0].address().unwrap_or_default() >> 4).into()))
        .slot("__eq__", Arity::One, |_, args| {
            Ok(if args[0].is(&args[1]) { true.into() } else { Value::NotImplemented })
        })
        .slot("__ne__", Arity::One, not_equal)
        .method("__format__", Arity::One, format)
        .method("__dir__", Arity::Zero, dir)
        .class_method("__init_subclass__", Arity::Zero, |_, _| Ok(Value::None))
        .class_method("__subclasshook__", Arity::One, |_, _| Ok(Value::NotImplemented))
        .property("__class__", |vm, this| Ok(vm.class_of(this).into()), super::layout::set_class);
    for unordered in [Type::Object, Type::Method, Type::BuiltinFunction, Type::MethodWrapper, Type::Code] {
        for ordering in ["__lt__", "__le__", "__gt__", "__ge__"] {
            builtins.define(unordered).slot(ordering, Arity::One, |_, _| Ok(Value::NotImplemented));
        }
    }
    object.slot("__getattribute__", Arity::One, get_generic_attribute);
    for builtin in [Type::Type, Type::Module] {
        builtins.define(builtin).slot("__getattribute__", Arity::One, get_attribute);
    }
    object.slot("__setattr__", Arity::Between(2, 2), set_instance_attribute).slot(
        "__delattr__",
        Arity::One,
        set_instance_attribute,
    );
    builtins.define(Type::Type).slot("__setattr__", Arity::Between(2, 2), set_attribute).slot(
        "__delattr__",
        Arity::One,
        set_attribute,
    );
    builtins
        .define_module("builtins")
        .function("getattr", Arity::Between(2, 3), getattr)
        .function("hasattr", Arity::Between(2, 2), |vm, args| {
            let name = vm.attribute_name(&args[1])?;
            Ok(vm.get_optional_attr(&args[0], &name)?.is_some().into())
        })
        .function("setattr", Arity::Between(3, 3), setattr)
        .function("delattr", Arity::Between(2, 2), setattr)
        .function("callable", Arity::One, |vm, args| {
            vm.known(args[0].clone()).map(|value| vm.is_callable(&value).into())
        });
}

fn overrides(class: &Class, method: &Str) -> bool {
    !matches!(class.lookup(method), Some(Value::Native(native)) if native.owner == Some(Type::Object))
}

fn has_excess(args: Args<'_>) -> bool {
    args.len() > 1 || !args.keywords.is_empty()
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let class = args.class();
    if has_excess(args) && overrides(class, name!("__new__")) {
        return raise!(vm, TypeError, "object.__new__() takes exactly one argument (the type to instantiate)");
    }
    if has_excess(args) && !overrides(class, name!("__init__")) {
        return raise!(vm, TypeError, "{}() takes no arguments", class.message_name());
    }
    Ok(Instance::new(class, []).into())
}

fn init(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let class = vm.class_of(&args[0]);
    let culprit = match has_excess(args) {
        true if overrides(&class, name!("__init__")) => name!("object").clone(),
        true if class.builtin == Type::Object && !overrides(&class, name!("__new__")) => class.message_name(),
        _ => return Ok(Value::None),
    };
    raise!(vm, TypeError, "{culprit}.__init__() takes exactly one argument (the instance to initialize)")
}

fn not_equal(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match vm.call_special(&args[0], name!("__eq__"), &args[1..])? {
        None | Some(Value::NotImplemented) => Ok(Value::NotImplemented),
        Some(equal) => Ok((!vm.truth(&equal)?).into()),
    }
}

fn format(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match args[1].as_str() {
        Some(spec) if spec.is_empty() => Ok(vm.str(&args[0])?.into()),
        Some(_) => raise!(vm, TypeError, "unsupported format string passed to {}.__format__", vm.type_name(&args[0])),
        None => raise!(vm, TypeError, "__format__() argument must be str, not {}", vm.argument_type_name(&args[1])),
    }
}

/// The names in what the object gives as its `__dict__` and its `__class__`.
fn dir(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let own = vm.get_optional_attr(&args[0], name!("__dict__"))?.filter(|own| own.as_dict().is_some());
    let names = own.map_or_else(|| Ok(Dict::new()), |own| vm.dict_copy(&own))?;
    let class = vm.get_optional_attr(&args[0], name!("__class__"))?;
    list_names(vm, names, class)
}

/// The keys of `names`, then those of a class and of its bases.
pub(super) fn list_names(vm: &mut Vm, names: Rc<Dict>, class: Option<Value>) -> PyResult {
    class.map_or(Ok(()), |class| add_class_names(vm, &names, &class))?;
    vm.mapping_keys(&names.into()).map(Value::list)
}

fn add_class_names(vm: &mut Vm, names: &Dict, class: &Value) -> PyResult<()> {
    if let Some(class) = class.as_class().filter(|it| it.builtin.stands_in_for_cpython() || it.builtin == Type::Module)
    {
        return unsupported!(vm, "dir() of {} objects", class.name());
    }
    if let Some(namespace) = vm.get_optional_attr(class, name!("__dict__"))? {
        // Reading the values through the proxy would halt at those that the engine lacks.
        let shown = namespace.as_record(Type::MappingProxy).map(|proxy| proxy.field(0));
        vm.dict_update(names, &shown.filter(|shown| matches!(shown, Value::Dict(_))).unwrap_or(namespace))?;
    }
    match vm.get_optional_attr(class, name!("__bases__"))? {
        Some(Value::Tuple(bases)) => bases.iter().try_for_each(|base| vm.nested(|vm| add_class_names(vm, names, base))),
        Some(_) => unsupported!(vm, "__bases__ that are no tuple"),
        None => Ok(()),
    }
}

fn get_attribute(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let name = vm.attribute_name(&args[1])?;
    vm.find_builtin_attr(&args[0], &name)?.ok_or_else(|| vm.no_attribute(&args[0], &name))
}

/// `object.__getattribute__`, which passes over what some builtin types do in their own.
fn get_generic_attribute(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if !matches!(args[0].builtin_type(), Type::Type | Type::Module | Type::Super | Type::Method) {
        return get_attribute(vm, args);
    }
    let name = vm.attribute_name(&args[1])?;
    let Some(found) = vm.find_generic_attr(&args[0], &name)? else {
        // Even a class is spoken of as an instance here.
        let error =
            vm.error(Type::AttributeError, format!("'{}' object has no attribute '{name}'", vm.type_name(&args[0])));
        return Err(error.with_attribute_context(&args[0], &name));
    };
    Ok(found)
}

fn set_instance_attribute(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args[0].as_class().is_some() {
        let method = if args.len() == 3 { "__setattr__" } else { "__delattr__" };
        return raise!(vm, TypeError, "can't apply this {method} to {} object", vm.type_name(&args[0]));
    }
    set_attribute(vm, args)
}

/// Also deletes, when there is no value.
fn set_attribute(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let name = vm.attribute_name(&args[1])?;
    vm.set_builtin_attr(&args[0], &name, args.get(2).cloned().unwrap_or_default()).map(|()| Value::None)
}

fn getattr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let name = vm.attribute_name(&args[1])?;
    match args.get(2) {
        Some(default) => Ok(vm.get_optional_attr(&args[0], &name)?.unwrap_or_else(|| default.clone())),
        None => vm.get_attr(&args[0], &name),
    }
}

/// Also `delattr`.
fn setattr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let name = vm.attribute_name(&args[1])?;
    vm.set_attr(&args[0], &name, args.get(2).cloned().unwrap_or_default()).map(|()| Value::None)
}
