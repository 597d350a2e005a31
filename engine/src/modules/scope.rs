//! The builtin classes by name, and the builtins that show namespaces.

use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Str, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    let module = builtins
        .define_module("builtins")
        .function("globals", Arity::Zero, |vm, _| {
            Ok(vm.frames.last().map(|frame| frame.function().globals.clone()).into())
        })
        .function("locals", Arity::Zero, |vm, _| vm.current_locals())
        .function("vars", Arity::Between(0, 1), vars)
        .function("dir", Arity::Between(0, 1), dir)
        .function("id", Arity::One, |vm, _| unsupported!(vm, "id(), which shows an address"))
        .value("None", Value::None)
        .value("True", true.into())
        .value("False", false.into())
        .value("Ellipsis", Value::Ellipsis)
        .value("NotImplemented", Value::NotImplemented)
        .value("__debug__", true.into())
        .value("IOError", builtins.class(Type::OSError).clone().into())
        .value("EnvironmentError", builtins.class(Type::OSError).clone().into());
    let real_names = builtins.module_template("builtins").expect("a builtin module");
    for &builtin in Type::ALL.iter().filter(|builtin| real_names.get_str(&Str::intern(builtin.dotted_name())).is_some())
    {
        module.value(builtin.name(), builtins.class(builtin).clone().into());
    }
}

fn vars(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Some(object) = args.first() else { return vm.current_locals() };
    match vm.get_optional_attr(object, name!("__dict__"))? {
        Some(dict) => Ok(dict),
        None => raise!(vm, TypeError, "vars() argument must have __dict__ attribute"),
    }
}

fn dir(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = match args.first() {
        Some(object) => vm.call_special(object, name!("__dir__"), &[])?.into(),
        None => {
            let locals = vm.current_locals()?;
            Value::list(vm.mapping_keys(&locals)?)
        }
    };
    let sorted = Value::list(vm.collect(&names)?);
    drop(names);
    vm.call_method(&sorted, name!("sort"), &[]).map(|_| sorted)
}
