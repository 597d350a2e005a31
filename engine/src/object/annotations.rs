//! Deferred annotations of modules, and of the functions that `classmethod` and `staticmethod` wrap.

use std::rc::Rc;

use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Str, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Module)
        .property(
            "__annotate__",
            |vm, this| cached(vm, this, name!("__annotate__"), |_| Ok(Value::None)),
            set_module_annotate,
        )
        .property("__annotations__", get_module_annotations, |vm, this, annotations| {
            store(vm, this, name!("__annotations__"), annotations)?;
            this.record().dict().remove_str(name!("__annotate__"));
            Ok(())
        });
    for wrapper in [Type::ClassMethod, Type::StaticMethod] {
        builtins
            .define(wrapper)
            .property(
                "__annotate__",
                |vm, this| of_wrapped(vm, this, name!("__annotate__")),
                |vm, this, new| store(vm, this, name!("__annotate__"), new),
            )
            .property(
                "__annotations__",
                |vm, this| of_wrapped(vm, this, name!("__annotations__")),
                |vm, this, new| store(vm, this, name!("__annotations__"), new),
            );
    }
}

/// An entry of the object's dict, computed when first asked for.
fn cached(vm: &mut Vm, this: &Value, key: &Rc<Str>, compute: impl FnOnce(&mut Vm) -> PyResult) -> PyResult {
    let dict = this.record().dict();
    let value = dict.get_str(key).map_or_else(|| compute(vm), Ok)?;
    dict.set_str(key, value.clone());
    Ok(value)
}

fn store(vm: &mut Vm, this: &Value, key: &Rc<Str>, new: Value) -> PyResult<()> {
    match new {
        Value::Null if this.record().dict().remove_str(key).is_some() => Ok(()),
        Value::Null if this.builtin_type() == Type::Module => raise!(vm, AttributeError, "{key}"),
        Value::Null => raise!(vm, AttributeError, "'{}' object has no attribute '{key}'", vm.type_name(this)),
        new => {
            this.record().dict().set_str(key, new);
            Ok(())
        }
    }
}

fn of_wrapped(vm: &mut Vm, this: &Value, key: &Rc<Str>) -> PyResult {
    cached(vm, this, key, |vm| vm.get_attr(&this.field(super::descriptors::WRAPPED).or_none(), key))
}

fn get_module_annotations(vm: &mut Vm, this: &Value) -> PyResult {
    let annotate = this.record().dict().get_str(name!("__annotate__")).into();
    cached(vm, this, name!("__annotations__"), |vm| vm.evaluate_annotations(&annotate))
}

fn set_module_annotate(vm: &mut Vm, this: &Value, annotate: Value) -> PyResult<()> {
    if annotate.is_null() {
        return raise!(vm, TypeError, "cannot delete __annotate__ attribute");
    }
    vm.check_annotate(&annotate)?;
    if !annotate.is_none() {
        this.record().dict().remove_str(name!("__annotations__"));
    }
    store(vm, this, name!("__annotate__"), annotate)
}
