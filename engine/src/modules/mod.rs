//! The modules that programs can import, and the builtins that concern the run more than its data.

mod evaluation;
mod imports;
mod module_object;
mod output;
mod scope;
mod sys;
mod templates;
pub(crate) mod typing;
mod version;
mod warnings;

use std::rc::Rc;

use crate::types::{Builtins, MODULES, Type};
use crate::value::{Class, Dict, Instance, Value};

/// The modules of one run. All but `builtins` are made when first imported.
#[derive(Default)]
pub(crate) struct Modules {
    /// In the order of [`MODULES`]; `Null` until imported.
    imported: [Value; MODULES.len()],
    /// The namespaces that were lent for those.
    namespaces: [Option<Rc<Dict>>; MODULES.len()],
    /// What `sys.set_asyncgen_hooks` was given: the first-iteration hook and the finaliser.
    pub async_generator_hooks: [Value; 2],
    shown_warnings: warnings::Shown,
    /// `typing.Generic`, once a generic class has needed it.
    generic_class: Option<Rc<Class>>,
    /// `typing.NoDefault`, or `Null` until needed.
    no_default: Value,
}

impl Modules {
    pub fn new(builtins: &Builtins) -> Self {
        let mut modules = Self::default();
        modules.add(builtins, 0);
        modules
    }

    pub fn builtins(&self) -> &Value {
        &self.imported[0]
    }

    /// Makes the module at an index of [`MODULES`].
    fn add(&mut self, builtins: &Builtins, index: usize) -> Value {
        let (module, namespace) = (Instance::new(builtins.class(Type::Module), []), builtins.lend_namespace(index));
        module.set_dict(Some(namespace.clone()));
        self.namespaces[index] = Some(namespace);
        self.imported[index] = module.into();
        self.imported[index].clone()
    }

    /// Takes from the namespaces all that the run put there, and gives them back for the next run.
    pub fn close(self, builtins: &Builtins) {
        for (index, namespace) in self.namespaces.into_iter().enumerate() {
            namespace.into_iter().for_each(|namespace| builtins.take_back_namespace(index, namespace));
        }
    }
}

pub(crate) fn register(builtins: &Builtins) {
    evaluation::register(builtins);
    imports::register(builtins);
    module_object::register(builtins);
    output::register(builtins);
    scope::register(builtins);
    sys::register(builtins);
    templates::register(builtins);
    typing::register(builtins);
    version::register(builtins);
    warnings::register(builtins);
}
