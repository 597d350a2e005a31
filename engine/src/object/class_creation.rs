//! `type.__new__`: from a name, bases and a namespace to a class.

use std::rc::Rc;

use super::layout::{Slots, add_default, best_base};
use super::linearize;
use crate::error::{raise, unsupported};
use crate::types::Type;
use crate::value::{Args, Class, Dict, Str, Value, heap, name};
use crate::{PyResult, Vm};

/// A class is slow to make, and stays until the run ends.
const FUEL_PER_CLASS: usize = 1000;

pub(super) fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (name, written_bases, namespace) = check_arguments(vm, &args[1..])?;
    for base in written_bases.iter().filter(|base| base.as_class().is_none()) {
        if vm.get_optional_attr(base, name!("__mro_entries__"))?.is_some() {
            return raise!(vm, TypeError, "type() doesn't support MRO entry resolution; use types.new_class()");
        }
    }
    let metaclass = vm.most_derived_metaclass(args.class().clone(), written_bases)?;
    if !Rc::ptr_eq(&metaclass, args.class())
        && let Some(new) = metaclass.lookup(name!("__new__")).filter(|new| !matches!(new, Value::Native(_)))
    {
        let new = vm.bind_descriptor(new, None, &metaclass)?;
        return vm.call_on(&new, &metaclass.into(), args.rest());
    }
    if !matches!(metaclass.lookup(name!("mro")), Some(Value::Native(_))) {
        return unsupported!(vm, "a metaclass that overrides mro()");
    }
    if (0..namespace.end()).any(|position| may_be_compared(vm, namespace, position)) {
        return unsupported!(vm, "a class namespace with a key that may claim to equal a name or another key");
    }
    let bases = check_bases(vm, written_bases)?;
    let name = vm.checked_class_name(name)?;
    let dict = if let Value::Dict(plain) = &args[3] { plain.copy() } else { vm.dict_copy(&args[3])? };
    let class = vm.new_class(metaclass, name, bases, dict)?;
    if class.dict.entries().any(|(name, _)| name.as_str().is_none()) {
        vm.warn(Type::RuntimeWarning, &format!("non-string key in the __dict__ of class {}", class.name()), 1)?;
    }
    announce(vm, &class, args)?;
    Ok(class.into())
}

/// Whether CPython may call the `__eq__` of a key as it copies a namespace and looks for special names in it.
fn may_be_compared(vm: &Vm, namespace: &Dict, position: usize) -> bool {
    let hash = namespace.hash_at(position);
    namespace.key_at(position).is_some_and(|key| !key.is_leaf() && vm.has_own_equality(&key))
        && (Str::is_hash_of_a_name(hash) || namespace.positions_with_hash(hash).len() > 1)
}

fn check_arguments<'a>(vm: &mut Vm, args: &'a [Value]) -> PyResult<(&'a Value, &'a [Value], &'a Dict)> {
    let [name, bases, namespace] = args else {
        return raise!(vm, TypeError, "type.__new__() takes exactly 3 arguments ({} given)", args.len());
    };
    let (position, expected) = match (name.as_str(), bases.as_tuple(), namespace.as_dict()) {
        (Some(_), Some(bases), Some(namespace)) => return Ok((name, bases, namespace)),
        (None, ..) => (1, "str"),
        (_, None, _) => (2, "tuple"),
        _ => (3, "dict"),
    };
    let found = vm.argument_type_name(&args[position - 1]);
    raise!(vm, TypeError, "type.__new__() argument {position} must be {expected}, not {found}")
}

fn check_bases(vm: &mut Vm, written: &[Value]) -> PyResult<Vec<Rc<Class>>> {
    let mut bases: Vec<Rc<Class>> = Vec::new();
    for base in written {
        let Value::Class(base) = base else { return raise!(vm, TypeError, "bases must be types") };
        if base.is_builtin && base.builtin.stands_in_for_cpython() {
            return unsupported!(vm, "deriving from {}", base.message_name());
        }
        if base.is_builtin && !vm.builtins.is_base_type(base.builtin) {
            return raise!(vm, TypeError, "type '{}' is not an acceptable base type", base.message_name());
        }
        bases.push(base.clone());
        if best_base(&bases).is_none() {
            return raise!(vm, TypeError, "multiple bases have instance lay-out conflict");
        }
    }
    if bases.is_empty() {
        bases.push(vm.class(Type::Object).clone());
    }
    Ok(bases)
}

impl Vm {
    /// How CPython's argument parsers name a wrong argument's type.
    pub(crate) fn argument_type_name(&self, value: &Value) -> Rc<Str> {
        if value.is_none() { name!("None").clone() } else { self.type_name(value) }
    }

    /// A class that nothing has been told of yet.
    pub(crate) fn new_class(
        &mut self,
        metaclass: Rc<Class>,
        name: Rc<Str>,
        bases: Vec<Rc<Class>>,
        dict: Rc<Dict>,
    ) -> PyResult<Rc<Class>> {
        self.spend(FUEL_PER_CLASS)?;
        let base = best_base(&bases).expect("the bases were checked").clone();
        let slots = Slots::read(self, &dict, &name, &base, &bases)?;
        let qualname = self.complete_namespace(&dict)?.unwrap_or_else(|| name.clone());
        let mut class = Class::new(name, bases, dict, slots.layout(&base));
        class.qualname.replace(qualname);
        class.metaclass = Some(metaclass).filter(|metaclass| !metaclass.is_builtin);
        let class = heap::track(class);
        self.fill_class_cells(&class)?;
        let mro = self.resolution_order(&class)?;
        slots.add_descriptors(&class, &base);
        add_default(&class.dict, name!("__doc__"), Value::None);
        if class.dict.get_str(name!("__eq__")).is_some() {
            add_default(&class.dict, name!("__hash__"), Value::None);
        }
        class
            .dict
            .for_each(|name, _| name.as_str().into_iter().for_each(|name| self.note_class_attribute(&class, name)));
        class.set_mro(mro);
        Ok(class)
    }

    fn resolution_order(&mut self, class: &Rc<Class>) -> PyResult<Vec<Rc<Class>>> {
        let is_repeated = |base: &&Rc<Class>| class.bases.iter().filter(|other| Rc::ptr_eq(base, other)).count() > 1;
        if let Some(base) = class.bases.iter().find(is_repeated) {
            return raise!(self, TypeError, "duplicate base class {}", base.name());
        }
        linearize(class).or_else(|blocked| {
            let names = blocked.iter().map(|class| class.name().to_string()).collect::<Vec<_>>().join(", ");
            raise!(self, TypeError, "Cannot create a consistent method resolution order (MRO) for bases {names}")
        })
    }

    /// A `__name__` for a class, from a value that is known to be a string.
    pub(super) fn checked_class_name(&mut self, name: &Value) -> PyResult<Rc<Str>> {
        match self.plain_class_name(name)? {
            name if name.contains('\0') => raise!(self, ValueError, "type name must not contain null characters"),
            name => Ok(name),
        }
    }

    /// The same for a `__qualname__`.
    pub(super) fn plain_class_name(&mut self, name: &Value) -> PyResult<Rc<Str>> {
        match name {
            Value::Str(name) => Ok(name.clone()),
            _ => unsupported!(self, "naming a class with a subclass of str"),
        }
    }

    /// Adds what a class body leaves implicit, and takes out `__qualname__`.
    fn complete_namespace(&mut self, dict: &Dict) -> PyResult<Option<Rc<Str>>> {
        let module = self.frames.last().and_then(|frame| frame.function().globals.get_str(name!("__name__")));
        if let (None, Some(module)) = (dict.get_str(name!("__module__")), module) {
            dict.set_str(name!("__module__"), module);
        }
        for (method, wrapper) in [
            (name!("__new__"), Type::StaticMethod),
            (name!("__init_subclass__"), Type::ClassMethod),
            (name!("__class_getitem__"), Type::ClassMethod),
        ] {
            if let Some(function @ Value::Function(_)) = dict.get_str(method) {
                dict.set_str(method, self.new_record(wrapper, [function]));
            }
        }
        match dict.remove_str(name!("__qualname__")) {
            Some(qualname) if qualname.as_str().is_none() => {
                raise!(self, TypeError, "type __qualname__ must be a str, not {}", self.type_name(&qualname))
            }
            qualname => qualname.map(|qualname| self.plain_class_name(&qualname)).transpose(),
        }
    }

    fn fill_class_cells(&mut self, class: &Rc<Class>) -> PyResult<()> {
        for (key, contents) in
            [(name!("__classcell__"), class.clone().into()), (name!("__classdictcell__"), class.dict.clone().into())]
        {
            match class.dict.remove_str(key) {
                None => {}
                Some(Value::Cell(cell)) => heap::release(cell.replace(contents)),
                Some(other) => {
                    let found = self.repr(&self.class_of(&other).into())?;
                    return raise!(self, TypeError, "{key} must be a nonlocal cell, not {found}");
                }
            }
        }
        Ok(())
    }
}

/// Calls `__set_name__` on the attributes, and `__init_subclass__` on the parent.
fn announce(vm: &mut Vm, class: &Rc<Class>, args: Args<'_>) -> PyResult<()> {
    let value = Value::Class(class.clone());
    for (name, attribute) in class.dict.items() {
        if let Err(error) = vm.call_special(&attribute, name!("__set_name__"), &[value.clone(), name.clone()]) {
            let exception = error.clone().into_exception()?;
            let (descriptor, name) = (vm.type_name(&attribute), vm.repr(&name)?);
            let note = format!("Error calling __set_name__ on '{descriptor}' instance {name} in '{}'", class.name());
            vm.add_note(&exception.into(), Value::str(note))?;
            return Err(error);
        }
    }
    let parent = vm.new_record(Type::Super, [value.clone(), value.clone(), value]);
    let hook = vm.get_attr(&parent, name!("__init_subclass__"))?;
    vm.call_with(&hook, Args { positional: &[], ..args }).map(drop)
}
