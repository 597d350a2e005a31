//! `import`, for the few modules that the engine has.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::types::{Builtins, MODULES, Type};
use crate::value::{Args, Arity, Dict, Str, Value, name};
use crate::{PyResult, Vm};

/// No call of the standard library that the engine stands in for goes deeper.
const MOST_LIBRARY_FRAMES: usize = 12;

pub(super) fn register(builtins: &Builtins) {
    builtins.define_module("builtins").function("__import__", Arity::Any, import);
}

fn import(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match vm.parse_arguments("__import__", args, ["name", "globals", "locals", "fromlist", "level"], 1)? {
        [Some(Value::Str(name)), _, _, _, None | Some(Value::Int(0))] => vm.import(&name),
        _ => unsupported!(vm, "relative imports"),
    }
}

impl Vm {
    pub(crate) fn import(&mut self, name: &str) -> PyResult {
        let Some(index) = MODULES.iter().position(|&known| known == name) else {
            return unsupported!(self, "the module {name}");
        };
        if self.modules.imported[index].is_null() {
            let module = self.modules.add(self.builtins, index);
            let dict = module.record().dict();
            match name {
                "sys" => {
                    self.open_streams(&dict);
                    self.state_version(&dict);
                }
                "warnings" => self.start_warning_filters(&dict),
                _ => self.start_future_features(&dict)?,
            }
        }
        Ok(self.modules.imported[index].clone())
    }

    fn start_future_features(&mut self, dict: &Dict) -> PyResult<()> {
        self.run_library_code("importing __future__")?;
        let features =
            ["annotations", "division", "print_function", "absolute_import", "unicode_literals", "generator_stop"];
        features
            .into_iter()
            .for_each(|feature| dict.set_str(&Str::intern(feature), self.new_record(Type::FutureFeature, [])));
        Ok(())
    }

    /// Marks a point at which CPython runs Python code of its standard library, whose frames the engine lacks.
    pub(crate) fn run_library_code(&mut self, what: &str) -> PyResult<()> {
        if self.frames.len() + self.open_initializers + MOST_LIBRARY_FRAMES > self.recursion_limit {
            return unsupported!(self, "{what} near the recursion limit, where the standard library's frames count");
        }
        if self.tracing.is_program_watching() {
            return unsupported!(
                self,
                "{what} under the program's own tracer, which would see the standard library's frames"
            );
        }
        Ok(())
    }

    /// The namespace of a module, if it has been imported.
    pub(super) fn imported_namespace(&self, name: &str) -> Option<Rc<Dict>> {
        let index = MODULES.iter().position(|&known| known == name)?;
        self.modules.imported[index].as_instance().map(|module| module.dict())
    }

    pub(crate) fn import_name(&mut self, name: &Rc<Str>, level: &Value, names: &Value) -> PyResult {
        let frame = self.frame();
        let Some(importer) = frame.function().builtins.get_str(name!("__import__")) else {
            return raise!(self, ImportError, "__import__ not found");
        };
        let (globals, locals) = (frame.function().globals.clone().into(), frame.namespace.clone().or_none());
        self.call(&importer, &[name.clone().into(), globals, locals, names.clone(), level.clone()])
    }

    pub(crate) fn import_from(&mut self, module: &Value, name: &Rc<Str>) -> PyResult {
        if let Some(value) = self.get_optional_attr(module, name)? {
            return Ok(value);
        }
        let is_built_in =
            |source: &Value| source.as_str().is_some_and(|source| matches!(&***source, "sys" | "builtins"));
        let Some(source) = self.get_optional_attr(module, name!("__name__"))?.filter(is_built_in) else {
            return unsupported!(self, "a failing import of {name}, whose error shows a path");
        };
        let message = format!("cannot import name '{name}' from {} (unknown location)", self.repr(&source)?);
        let keywords = [(name!("name").clone(), source), (name!("name_from").clone(), name.clone().into())];
        let args = Args { positional: &[Value::str(message)], keywords: &keywords };
        let error = self.call_with(&self.class(Type::ImportError).clone().into(), args)?;
        Err(self.raise(error.record().clone()))
    }

    /// The engine's own modules hold names that it lacks, so only what a custom `__import__` gives will do.
    pub(crate) fn import_star(&mut self, module: &Value, namespace: &Value) -> PyResult<()> {
        let Some(names @ (Value::List(_) | Value::Tuple(_))) = self.get_optional_attr(module, name!("__all__"))? else {
            return unsupported!(self, "import * from a module without a list or a tuple as its __all__");
        };
        for name in self.collect(&names)? {
            let Value::Str(name) = name else { return unsupported!(self, "an __all__ that holds more than strings") };
            let value = self.get_attr(module, &name)?;
            self.bind_in_namespace(namespace, &name, value)?;
        }
        Ok(())
    }
}
