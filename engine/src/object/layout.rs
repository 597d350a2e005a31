//! How a class stores its instances: the base that decides it, `__slots__`, and assigning `__class__`.

use std::rc::Rc;

use crate::error::{raise, unsupported};
use crate::types::Type;
use crate::value::{Accessor, AccessorKind, Class, Dict, Layout, Str, Tuple, Value, name};
use crate::{PyResult, Vm};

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

fn has_weak_references(class: &Class) -> bool {
    matches!(class.builtin, Type::Set | Type::FrozenSet | Type::Module) || class.defines(name!("__weakref__"))
}

/// What a class adds to the instances of its `__base__`.
#[derive(Default)]
pub(super) struct Slots {
    names: Vec<Rc<Str>>,
    adds_dict: bool,
    adds_weakref: bool,
}

impl Slots {
    /// Follows `__slots__`, if the namespace has it. The other bases bring their dict and weak references anyway.
    pub fn read(vm: &mut Vm, dict: &Dict, class_name: &str, base: &Class, bases: &[Rc<Class>]) -> PyResult<Self> {
        let declared = dict.get_str(name!("__slots__"));
        let wants = |has: fn(&Class) -> bool| !has(base) && (declared.is_none() || bases.iter().any(|base| has(base)));
        let (wants_dict, wants_weakref) = (wants(|class| class.has_instance_dict), wants(has_weak_references));
        let mut slots = declared.map_or_else(|| Ok(Self::default()), |it| Self::declared(vm, it, class_name, base))?;
        if let Some(name) = slots.names.iter().find(|name| dict.get_str(name).is_some()) {
            return raise!(vm, ValueError, "'{name}' in __slots__ conflicts with class variable");
        }
        slots.names.sort_by(|a, b| a[..].cmp(&b[..]));
        slots.adds_dict |= wants_dict;
        slots.adds_weakref |= wants_weakref && !base.builtin.is_variable_sized();
        Ok(slots)
    }

    fn declared(vm: &mut Vm, declared: Value, class_name: &str, base: &Class) -> PyResult<Self> {
        let declared =
            Tuple::new(if declared.as_str().is_some() { vec![declared] } else { vm.collect_unhinted(&declared)? });
        if !declared.is_empty() && base.builtin.is_variable_sized() {
            return raise!(vm, TypeError, "nonempty __slots__ not supported for subtype of '{}'", base.message_name());
        }
        let mut slots = Self::default();
        for name in declared.iter() {
            match name.as_str().map(|name| &***name) {
                Some(_) if name.as_instance().is_some() => return unsupported!(vm, "a subclass of str in __slots__"),
                Some("__dict__") if !base.has_instance_dict && !slots.adds_dict => slots.adds_dict = true,
                Some("__weakref__") if !has_weak_references(base) && !slots.adds_weakref => slots.adds_weakref = true,
                Some(name @ ("__dict__" | "__weakref__")) => {
                    return raise!(vm, TypeError, "{name} slot disallowed: we already got one");
                }
                Some(name)
                    if !name.is_ascii() || matches!(name, "__qualname__" | "__classcell__" | "__classdictcell__") =>
                {
                    return unsupported!(vm, "{name:?} in __slots__");
                }
                Some(name) if is_ascii_identifier(name) => slots.names.push(mangle(class_name, name)),
                Some(_) => return raise!(vm, TypeError, "__slots__ must be identifiers"),
                None => return raise!(vm, TypeError, "__slots__ items must be strings, not '{}'", vm.type_name(name)),
            }
        }
        Ok(slots)
    }

    pub fn layout(&self, base: &Class) -> Layout {
        Layout {
            builtin: base.builtin,
            field_count: base.field_count + self.names.len(),
            has_instance_dict: self.adds_dict || base.has_instance_dict,
        }
    }

    pub fn add_descriptors(&self, class: &Rc<Class>, base: &Class) {
        let add = |name: &Rc<Str>, kind| {
            add_default(
                &class.dict,
                name,
                Value::Accessor(Rc::new(Accessor { name: name.clone(), owner: class.clone(), kind })),
            );
        };
        for (index, name) in self.names.iter().enumerate() {
            add(name, AccessorKind::Slot(base.field_count + index));
        }
        if self.adds_dict && base.builtin != Type::Type {
            add(name!("__dict__"), AccessorKind::Computed(super::get_dict, Some(super::set_dict)));
        }
        if self.adds_weakref {
            add(name!("__weakref__"), AccessorKind::Computed(|_, _| Ok(Value::None), None));
        }
    }
}

pub(super) fn add_default(namespace: &Dict, name: &Rc<Str>, value: Value) {
    if namespace.get_str(name).is_none() {
        namespace.set_str(name, value);
    }
}

fn is_ascii_identifier(name: &str) -> bool {
    name.starts_with(|c: char| !c.is_ascii_digit()) && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}

fn mangle(class_name: &str, name: &str) -> Rc<Str> {
    let prefix = class_name.trim_start_matches('_');
    let is_private = name.starts_with("__") && !name.ends_with("__") && !prefix.is_empty();
    if is_private { Str::intern(&format!("_{prefix}{name}")) } else { Str::intern(name) }
}

/// Equal for two classes whose instances have the same parts, whatever their slots are called.
fn outline(class: &Class) -> (Type, usize, bool, bool) {
    (class.builtin, class.field_count, class.has_instance_dict, has_weak_references(class))
}

/// The nearest of the class and its ancestors that has added a part to its instances.
fn last_to_add(class: &Rc<Class>) -> &Rc<Class> {
    let base = best_base(&class.bases).filter(|base| !base.is(Type::Object) && outline(base) == outline(class));
    base.map_or(class, last_to_add)
}

/// Whether two classes with one outline add the same slots to the same base.
fn add_the_same(one: &Class, other: &Class) -> bool {
    let slot_names = |class: &Class| -> Vec<Rc<Str>> {
        let slots = class.dict.items().into_iter().filter_map(|(_, found)| match found {
            Value::Accessor(it) if matches!(it.kind, AccessorKind::Slot(_)) => Some(it.name.clone()),
            _ => None,
        });
        slots.collect()
    };
    best_base(&one.bases).map(Rc::as_ptr) == best_base(&other.bases).map(Rc::as_ptr)
        && slot_names(one) == slot_names(other)
}

pub(super) fn set_class(vm: &mut Vm, this: &Value, new: Value) -> PyResult<()> {
    let (old, new) = match &new {
        Value::Class(new) => (vm.class_of(this), new),
        Value::Null => return raise!(vm, TypeError, "can't delete __class__ attribute"),
        _ => return raise!(vm, TypeError, "__class__ must be set to a class, not '{}' object", vm.type_name(&new)),
    };
    let is_special = |class: &Class| {
        matches!(class.builtin, Type::Module | Type::Type) || class.is_builtin && class.is_made_by_type()
    };
    if is_special(&old) || is_special(new) {
        return unsupported!(vm, "changing __class__ from '{}' to '{}'", old.name(), new.name());
    }
    let Some(instance) = this.as_instance().filter(|_| !old.is_builtin && !new.is_builtin) else {
        return raise!(vm, TypeError, "__class__ assignment only supported for mutable types or ModuleType subclasses");
    };
    if old.builtin != new.builtin && old.builtin.is_exception() && new.builtin.is_exception() {
        return unsupported!(vm, "changing __class__ to another kind of exception");
    }
    if outline(&old) != outline(new) || !add_the_same(last_to_add(&old), last_to_add(new)) {
        return raise!(
            vm,
            TypeError,
            "__class__ assignment: '{}' object layout differs from '{}'",
            new.name(),
            old.name()
        );
    }
    instance.set_class(new.clone());
    Ok(())
}
