//! `type.__new__`: from a name, bases and a namespace to a class.

use std::rc::Rc;

use super::linearize;
use crate::error::{raise, unsupported};
use crate::types::Type;
use crate::value::{Accessor, AccessorKind, Args, Class, Dict, Layout, Str, Value, heap, name};
use crate::{PyResult, Vm};

/// A class is slow to make, and stays until the run ends.
const FUEL_PER_CLASS: usize = 1000;

/// What `__slots__` asks for.
struct Slots {
    names: Vec<Rc<Str>>,
    wants_dict: bool,
    wants_weakref: bool,
}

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
    let class = vm.new_class(metaclass, name, bases, namespace.copy())?;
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

fn check_arguments<'a>(vm: &mut Vm, args: &'a [Value]) -> PyResult<(Rc<Str>, &'a [Value], &'a Dict)> {
    let [name, bases, namespace] = args else {
        return raise!(vm, TypeError, "type.__new__() takes exactly 3 arguments ({} given)", args.len());
    };
    let (position, expected) = match (name.as_str(), bases.as_tuple(), namespace.as_dict()) {
        (Some(name), Some(bases), Some(namespace)) => return Ok((name.clone(), bases, namespace)),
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
        if bases.iter().any(|earlier| Rc::ptr_eq(earlier, base)) {
            return raise!(vm, TypeError, "duplicate base class {}", base.name());
        }
        bases.push(base.clone());
    }
    if bases.is_empty() {
        bases.push(vm.class(Type::Object).clone());
    }
    Ok(bases)
}

/// The most derived class in the class's ancestry that changed how instances are stored.
fn layout_owner(class: &Rc<Class>) -> Rc<Class> {
    let is_plain_exception = class.builtin.is_exception() && class.builtin.own_field_count() == 0;
    let inherits_layout = |base: &&Rc<Class>| {
        base.field_count == class.field_count
            && if class.is_builtin { is_plain_exception } else { base.builtin == class.builtin }
    };
    class.bases.iter().find(inherits_layout).map_or_else(|| class.clone(), layout_owner)
}

/// The base whose storage extends that of all the others: `__base__`.
pub(super) fn best_base(bases: &[Rc<Class>]) -> Option<&Rc<Class>> {
    let extends = |base: &Rc<Class>, other: &Rc<Class>| layout_owner(base).is_subclass_of(&layout_owner(other));
    bases.iter().find(|base| bases.iter().all(|other| extends(base, other)))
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
        let Some(base) = best_base(&bases).cloned() else {
            return raise!(self, TypeError, "multiple bases have instance lay-out conflict");
        };
        let slots = self.read_slots(&dict, &name, &base)?;
        let qualname = self.complete_namespace(&dict)?.unwrap_or_else(|| name.clone());
        let has_instance_dict = slots.wants_dict || bases.iter().any(|base| base.has_instance_dict);
        let layout =
            Layout { builtin: base.builtin, field_count: base.field_count + slots.names.len(), has_instance_dict };
        let mut class = Class::new(name, bases, dict, layout);
        class.qualname.replace(qualname);
        class.metaclass = Some(metaclass).filter(|metaclass| !metaclass.is_builtin);
        let class = heap::track(class);
        self.fill_class_cells(&class)?;
        let mro = linearize(&class).map_err(|blocked| {
            let names = blocked.iter().map(|class| class.name().to_string()).collect::<Vec<_>>().join(", ");
            self.error(
                Type::TypeError,
                format!("Cannot create a consistent method resolution order (MRO) for bases {names}"),
            )
        })?;
        add_descriptors(&class, &base, slots);
        class
            .dict
            .for_each(|name, _| name.as_str().into_iter().for_each(|name| self.note_class_attribute(&class, name)));
        class.set_mro(mro);
        Ok(class)
    }

    fn read_slots(&mut self, dict: &Dict, class_name: &str, base: &Class) -> PyResult<Slots> {
        let Some(declared) = dict.get_str(name!("__slots__")) else {
            return Ok(Slots { names: Vec::new(), wants_dict: true, wants_weakref: true });
        };
        let declared = if declared.as_str().is_some() { vec![declared] } else { self.collect(&declared)? };
        if !declared.is_empty() && is_variable_sized(base) {
            return raise!(
                self,
                TypeError,
                "nonempty __slots__ not supported for subtype of '{}'",
                base.message_name()
            );
        }
        let mut slots = Slots { names: Vec::new(), wants_dict: false, wants_weakref: false };
        for name in &declared {
            match name.as_str().map(|name| &***name) {
                Some("__dict__") if !base.has_instance_dict => slots.wants_dict = true,
                Some("__weakref__") if base.is(Type::Object) => slots.wants_weakref = true,
                Some(name) if is_plain_slot_name(name) => slots.names.push(mangle(class_name, name)),
                Some(name) => return unsupported!(self, "{name:?} in __slots__"),
                None => {
                    return raise!(self, TypeError, "__slots__ items must be strings, not '{}'", self.type_name(name));
                }
            }
        }
        if let Some(name) = slots.names.iter().find(|name| dict.get_str(name).is_some()) {
            return raise!(self, ValueError, "'{name}' in __slots__ conflicts with class variable");
        }
        slots.names.sort_by(|a, b| a[..].cmp(&b[..]));
        Ok(slots)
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
            qualname => Ok(qualname.and_then(|qualname| qualname.as_str().cloned())),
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

fn is_variable_sized(class: &Class) -> bool {
    matches!(class.builtin, Type::Int | Type::Tuple | Type::Bytes | Type::Type)
}

fn is_plain_slot_name(name: &str) -> bool {
    let is_identifier =
        name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
    is_identifier && !matches!(name, "__dict__" | "__weakref__" | "__qualname__")
}

fn mangle(class_name: &str, name: &str) -> Rc<Str> {
    let prefix = class_name.trim_start_matches('_');
    let is_private = name.starts_with("__") && !name.ends_with("__") && !prefix.is_empty();
    if is_private { Str::intern(&format!("_{prefix}{name}")) } else { Str::intern(name) }
}

fn add_descriptors(class: &Rc<Class>, base: &Class, slots: Slots) {
    let add_default = |name: &Rc<Str>, value: Value| {
        if class.dict.get_str(name).is_none() {
            class.dict.set_str(name, value);
        }
    };
    let add_accessor = |name: &Rc<Str>, kind| {
        add_default(name, Value::Accessor(Rc::new(Accessor { name: name.clone(), owner: class.clone(), kind })));
    };
    for (index, name) in slots.names.iter().enumerate() {
        add_accessor(name, AccessorKind::Slot(base.field_count + index));
    }
    if class.has_instance_dict && !base.has_instance_dict && base.builtin != Type::Type {
        add_accessor(
            name!("__dict__"),
            AccessorKind::Computed(super::functions::get_dict, Some(super::functions::set_dict)),
        );
    }
    let has_weakref =
        base.lookup(name!("__weakref__")).is_some() || matches!(base.builtin, Type::Set | Type::FrozenSet);
    if slots.wants_weakref && !has_weakref && !is_variable_sized(base) {
        add_accessor(name!("__weakref__"), AccessorKind::Computed(|_, _| Ok(Value::None), None));
    }
    add_default(name!("__doc__"), Value::None);
    if class.dict.get_str(name!("__eq__")).is_some() {
        add_default(name!("__hash__"), Value::None);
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
