//! The `module` type.

use std::rc::Rc;

use crate::error::{Catch, raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Instance, Str, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Module)
        .constructor(|_, args| Ok(Instance::new(args.class(), []).into()))
        .slot("__init__", Arity::Any, init)
        .slot("__repr__", Arity::Zero, repr)
        .member("__dict__", crate::object::get_dict);
}

fn init(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [name, doc] = vm.parse_arguments("module", args.rest(), ["name", "doc"], 1)?.map(Value::from);
    if name.as_str().is_none() {
        return raise!(vm, TypeError, "module() argument 'name' must be str, not {}", vm.argument_type_name(&name));
    }
    let dict = args[0].record().dict();
    dict.set_str(name!("__name__"), name);
    dict.set_str(name!("__doc__"), doc);
    ["__package__", "__loader__", "__spec__"].into_iter().for_each(|key| dict.set_str(&Str::intern(key), Value::None));
    Ok(Value::None)
}

fn module_name(module: &Value) -> Option<Rc<Str>> {
    module.record().dict().get_str(name!("__name__"))?.as_str().cloned()
}

fn repr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.run_library_code("the repr of a module")?;
    match module_name(&args[0]) {
        Some(name) if matches!(&**name, "sys" | "builtins") => Ok(Value::str(format!("<module '{name}' (built-in)>"))),
        _ => unsupported!(vm, "the repr of a module that is not built in"),
    }
}

impl Vm {
    #[inline(never)]
    pub(crate) fn find_module_attr(&mut self, module: &Value, name: &Rc<Str>) -> PyResult<Option<Value>> {
        if let Some(found) = self.find_generic_attr(module, name).catch(Type::AttributeError)?.flatten() {
            return Ok(Some(found));
        }
        // To word the error, CPython asks the module's spec.
        self.run_library_code("a missing attribute of a module")?;
        match (module.record().dict().get_str(name!("__getattr__")), module_name(module)) {
            (Some(fallback), _) => self.call(&fallback, &[name.clone().into()]).map(Some),
            (None, Some(module)) => raise!(self, AttributeError, "module '{module}' has no attribute '{name}'"),
            (None, None) => raise!(self, AttributeError, "module has no attribute '{name}'"),
        }
    }
}
