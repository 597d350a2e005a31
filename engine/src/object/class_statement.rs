//! `__build_class__`: what a `class` statement does around the metaclass call.

use std::rc::Rc;

use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Dict, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    builtins.define_module("builtins").function("__build_class__", Arity::Any, build_class);
}

fn build_class(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (body, name, written_bases) = match args.positional {
        [Value::Function(body), name, bases @ ..] if name.as_str().is_some() => (body, name, bases),
        [Value::Function(_), _, ..] => return raise!(vm, TypeError, "__build_class__: name is not a string"),
        [_, _, ..] => return raise!(vm, TypeError, "__build_class__: func must be a function"),
        _ => return raise!(vm, TypeError, "__build_class__: not enough arguments"),
    };
    let resolved_bases = resolve_bases(vm, written_bases)?;
    let bases = resolved_bases.as_deref().unwrap_or(written_bases);
    let mut keywords = args.keywords.to_vec();
    let named = keywords.iter().position(|(name, _)| &***name == "metaclass").map(|at| keywords.remove(at).1);
    let implied = || bases.first().map_or_else(|| vm.class(Type::Type).clone(), |base| vm.class_of(base)).into();
    let metaclass = match named.unwrap_or_else(implied) {
        Value::Class(metaclass) => vm.most_derived_metaclass(metaclass, bases)?.into(),
        callable => callable,
    };
    let header = [name.clone(), Value::tuple_of(bases)];
    let namespace = prepare(vm, &metaclass, Args { positional: &header, keywords: &keywords })?;
    let class_cell = vm.run_in_namespace(body.clone(), namespace.clone())?;
    if resolved_bases.is_some() {
        vm.bind_in_namespace(&namespace, name!("__orig_bases__"), Value::tuple_of(written_bases))?;
    }
    let [name, bases] = header;
    let positional = [name, bases, namespace];
    let class = vm.call_with(&metaclass, Args { positional: &positional, keywords: &keywords })?;
    check_class_cell(vm, &class_cell, &positional[0], &class)?;
    Ok(class)
}

/// The bases after `__mro_entries__`, if any has that.
fn resolve_bases(vm: &mut Vm, written: &[Value]) -> PyResult<Option<Vec<Value>>> {
    let (mut resolved, mut has_changed) = (Vec::new(), false);
    for base in written {
        let resolver =
            if base.as_class().is_some() { None } else { vm.get_optional_attr(base, name!("__mro_entries__"))? };
        let Some(resolver) = resolver else {
            resolved.push(base.clone());
            continue;
        };
        match vm.call(&resolver, &[Value::tuple_of(written)])?.as_tuple() {
            Some(entries) => resolved.extend_from_slice(entries),
            None => return raise!(vm, TypeError, "__mro_entries__ must return a tuple"),
        }
        has_changed = true;
    }
    Ok(has_changed.then_some(resolved))
}

fn prepare(vm: &mut Vm, metaclass: &Value, args: Args<'_>) -> PyResult {
    let Some(prepare) = vm.get_optional_attr(metaclass, name!("__prepare__"))? else { return Ok(Dict::new().into()) };
    let namespace = vm.call_with(&prepare, args)?;
    if vm.is_mapping(&namespace) {
        return Ok(namespace);
    }
    let culprit = metaclass.as_class().map_or_else(|| name!("<metaclass>").clone(), |class| class.message_name());
    raise!(vm, TypeError, "{culprit}.__prepare__() must return a mapping, not {}", vm.type_name(&namespace))
}

fn check_class_cell(vm: &mut Vm, cell: &Value, name: &Value, class: &Value) -> PyResult<()> {
    let (Value::Cell(cell), Value::Class(_)) = (cell, class) else { return Ok(()) };
    let held = cell.contents().clone();
    if held.is(class) {
        return Ok(());
    }
    let defining = format!("defining {} as {}", vm.repr(name)?, vm.repr(class)?);
    match held {
        Value::Null => {
            raise!(vm, RuntimeError, "__class__ not set {defining}. Was __classcell__ propagated to type.__new__?")
        }
        held => raise!(vm, TypeError, "__class__ set to {} {defining}", vm.repr(&held)?),
    }
}

impl Vm {
    /// Whether CPython accepts the value as a namespace.
    pub(crate) fn is_mapping(&self, value: &Value) -> bool {
        self.has_special(value, name!("__getitem__"))
    }

    pub(super) fn most_derived_metaclass(&mut self, mut winner: Rc<Class>, bases: &[Value]) -> PyResult<Rc<Class>> {
        for base in bases {
            let candidate = self.class_of(base);
            if candidate.is_subclass_of(&winner) {
                winner = candidate;
            } else if !winner.is_subclass_of(&candidate) {
                let rule = "must be a (non-strict) subclass of the metaclasses of all its bases";
                return raise!(self, TypeError, "metaclass conflict: the metaclass of a derived class {rule}");
            }
        }
        Ok(winner)
    }
}
