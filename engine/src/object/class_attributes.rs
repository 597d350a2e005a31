//! The attributes and methods of `type`.

use std::cell::RefCell;
use std::rc::Rc;

use super::class_creation::construct;
use super::layout::best_base;
use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Dict, Str, Value, name};
use crate::{PyResult, Vm};

fn class(receiver: &Value) -> &Rc<Class> {
    receiver.as_class().expect("descriptors check the type of their receiver")
}

fn as_values(classes: &[Rc<Class>]) -> Vec<Value> {
    classes.iter().cloned().map(Value::Class).collect()
}

pub(super) fn register(builtins: &Builtins) {
    builtins.define(Type::Type).call_shortcut(|args| match args {
        [Value::Instance(instance)] => Some(instance.class().clone().into()),
        _ => None,
    });
    builtins
        .define(Type::Type)
        .constructor(construct)
        .slot("__init__", Arity::Any, init)
        .slot("__call__", Arity::Any, |vm, args| vm.instantiate(args.class(), args.rest()))
        .slot("__repr__", Arity::Zero, |vm, args| {
            Ok(Value::str(format!("<class '{}'>", vm.shown_class_name(args.class()))))
        })
        .class_method("__prepare__", Arity::Any, |_, _| Ok(Dict::new().into()))
        .method("mro", Arity::Zero, |_, args| Ok(Value::list(as_values(&args.class().mro()))))
        .method("__dir__", Arity::Zero, |vm, args| {
            super::base_object::list_names(vm, Dict::new(), Some(args[0].clone()))
        })
        .getter("__mro__", |_, this| Ok(Value::tuple(as_values(&class(this).mro()))))
        .member("__base__", |_, this| Ok(best_base(&class(this).bases).cloned().into()))
        .getter("__dict__", |vm, this| Ok(vm.new_record(Type::MappingProxy, [class(this).dict.clone().into()])))
        .property(
            "__bases__",
            |_, this| Ok(Value::tuple(as_values(&class(this).bases))),
            |vm, this, _| vm.check_mutable(this, "__bases__").and_then(|()| unsupported!(vm, "assigning __bases__")),
        )
        .property(
            "__name__",
            |_, this| Ok(class(this).name().into()),
            |vm, this, name| rename(vm, this, &class(this).name, &name, "__name__"),
        )
        .property(
            "__qualname__",
            |_, this| Ok(class(this).qualname().into()),
            |vm, this, name| rename(vm, this, &class(this).qualname, &name, "__qualname__"),
        )
        .property("__module__", get_module, |vm, this, module| {
            set_entry(vm, this, name!("__module__"), module)?;
            class(this).dict.remove_str(name!("__firstlineno__"));
            Ok(())
        })
        .property("__doc__", get_doc, |vm, this, doc| set_entry(vm, this, name!("__doc__"), doc))
        .property(
            "__type_params__",
            |_, this| Ok(own(this, &[name!("__type_params__")]).unwrap_or_else(|| Value::tuple([]))),
            |vm, this, parameters| set_entry(vm, this, name!("__type_params__"), parameters),
        )
        .property("__annotate__", get_annotate, set_annotate)
        .property("__annotations__", get_annotations, set_annotations);
    // As data descriptors, these come before whatever a class has of the same name.
    macro_rules! lacking {
        ($($name:literal)*) => {$(
            builtins.define(Type::Type).property(
                $name,
                |vm, _| unsupported!(vm, "type.{}", $name),
                |vm, _, _| unsupported!(vm, "assigning type.{}", $name),
            );
        )*};
    }
    lacking!("__abstractmethods__" "__text_signature__" "__flags__" "__basicsize__" "__itemsize__" "__dictoffset__" "__weakrefoffset__");
}

impl Vm {
    fn class_module(&self, class: &Class) -> Option<Value> {
        if class.is_builtin {
            Some(Value::str(class.builtin.module()))
        } else {
            class.dict.get_str(name!("__module__"))
        }
    }

    /// The qualified name, behind the module's unless that is one of `implied`.
    fn class_name_outside(&self, class: &Class, implied: &[&str]) -> Option<String> {
        let module = self.class_module(class)?;
        module
            .as_str()
            .filter(|module| !implied.contains(&&****module))
            .map(|module| format!("{module}.{}", class.qualname()))
    }

    /// The name in the class's repr.
    pub(crate) fn shown_class_name(&self, class: &Class) -> String {
        self.class_name_outside(class, &["builtins"]).unwrap_or_else(|| class.name().to_string())
    }

    /// The name of the value's type, as CPython's newer messages give it.
    pub(crate) fn qualified_type_name(&self, value: &Value) -> String {
        self.full_class_name(&self.class_of(value))
    }

    /// The same for a class.
    pub(crate) fn full_class_name(&self, class: &Class) -> String {
        self.class_name_outside(class, &["builtins", "__main__"]).unwrap_or_else(|| class.qualname().to_string())
    }
}

fn init(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match args.len() - 1 {
        1 if !args.keywords.is_empty() => raise!(vm, TypeError, "type.__init__() takes no keyword arguments"),
        1 | 3 => Ok(Value::None),
        _ => raise!(vm, TypeError, "type.__init__() takes 1 or 3 arguments"),
    }
}

/// The first of these entries in the dict of a class that a program made.
fn own(this: &Value, keys: &[&Rc<Str>]) -> Option<Value> {
    keys.iter().find_map(|key| class(this).dict.get_str(key)).filter(|_| !class(this).is_builtin)
}

fn refuse_deletion(vm: &mut Vm, this: &Value, attribute: &str) -> PyResult<()> {
    raise!(vm, TypeError, "cannot delete '{attribute}' attribute of immutable type '{}'", class(this).name())
}

fn set_entry(vm: &mut Vm, this: &Value, key: &Rc<Str>, value: Value) -> PyResult<()> {
    vm.check_mutable(this, key)?;
    if value.is_null() {
        return refuse_deletion(vm, this, key);
    }
    class(this).dict.set_str(key, value);
    Ok(())
}

fn rename(vm: &mut Vm, this: &Value, name: &RefCell<Rc<Str>>, new: &Value, attribute: &str) -> PyResult<()> {
    vm.check_mutable(this, attribute)?;
    match new.as_str() {
        Some(_) if attribute == "__name__" => drop(name.replace(vm.checked_class_name(new)?)),
        Some(_) => drop(name.replace(vm.plain_class_name(new)?)),
        None if new.is_null() => return refuse_deletion(vm, this, attribute),
        None => {
            let (class, found) = (class(this).name(), vm.type_name(new));
            return raise!(vm, TypeError, "can only assign string to {class}.{attribute}, not '{found}'");
        }
    }
    Ok(())
}

fn get_module(vm: &mut Vm, this: &Value) -> PyResult {
    vm.class_module(class(this)).ok_or_else(|| vm.error(Type::AttributeError, "__module__"))
}

fn get_doc(vm: &mut Vm, this: &Value) -> PyResult {
    if class(this).is_builtin {
        return unsupported!(vm, "the docstrings of builtin types");
    }
    vm.bind_descriptor(own(this, &[name!("__doc__")]).into(), None, class(this))
}

/// The first of these entries, through its descriptor. Builtin types have neither.
fn annotation_entry(vm: &mut Vm, this: &Value, keys: [&Rc<Str>; 2]) -> PyResult<Option<Value>> {
    if class(this).is_builtin {
        return Err(vm.no_attribute(this, keys[0]));
    }
    own(this, &keys).map(|found| vm.bind_descriptor(found, None, class(this))).transpose()
}

fn get_annotate(vm: &mut Vm, this: &Value) -> PyResult {
    let found = annotation_entry(vm, this, [name!("__annotate__"), name!("__annotate_func__")])?;
    if found.is_none() {
        class(this).dict.set_str(name!("__annotate_func__"), Value::None);
    }
    Ok(found.into())
}

fn set_annotate(vm: &mut Vm, this: &Value, annotate: Value) -> PyResult<()> {
    if annotate.is_null() {
        return raise!(vm, TypeError, "cannot delete __annotate__ attribute");
    }
    vm.check_mutable(this, "__annotate__")?;
    vm.check_annotate(&annotate)?;
    if !annotate.is_none() {
        class(this).dict.remove_str(name!("__annotations_cache__"));
    }
    set_entry(vm, this, name!("__annotate_func__"), annotate)
}

fn get_annotations(vm: &mut Vm, this: &Value) -> PyResult {
    if let Some(found) = annotation_entry(vm, this, [name!("__annotations__"), name!("__annotations_cache__")])? {
        return Ok(found);
    }
    let annotate = vm.get_attr(this, name!("__annotate__"))?;
    let annotations = vm.evaluate_annotations(&annotate)?;
    class(this).dict.set_str(name!("__annotations_cache__"), annotations.clone());
    Ok(annotations)
}

fn set_annotations(vm: &mut Vm, this: &Value, annotations: Value) -> PyResult<()> {
    vm.check_mutable(this, "__annotations__")?;
    let dict = &class(this).dict;
    let (explicit, cache) = (name!("__annotations__"), name!("__annotations_cache__"));
    let key = if dict.get_str(explicit).is_some() { explicit } else { cache };
    if annotations.is_null() && dict.remove_str(key).is_none() {
        return raise!(vm, AttributeError, "__annotations__");
    }
    for outdated in [cache, name!("__annotate_func__"), name!("__annotate__")] {
        dict.remove_str(outdated);
    }
    annotations.present().map_or(Ok(()), |annotations| set_entry(vm, this, key, annotations))
}
