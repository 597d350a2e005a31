//! The class object.

use std::cell::{Ref, RefCell};
use std::rc::Rc;

use super::heap::{self, Container};
use super::{Dict, Str, Value};
use crate::types::Type;

/// A builtin type or a class that a program made.
///
/// Its method resolution order holds the class itself. As in CPython, it therefore outlives its last user.
pub struct Class {
    pub(crate) name: RefCell<Rc<Str>>,
    pub(crate) qualname: RefCell<Rc<Str>>,
    /// Absent for `type` itself as the metaclass.
    pub(crate) metaclass: Option<Rc<Class>>,
    pub(crate) bases: Vec<Rc<Class>>,
    pub(crate) mro: RefCell<Vec<Rc<Class>>>,
    pub(crate) dict: Rc<Dict>,
    /// The builtin type that decides how instances are stored: the class itself if `is_builtin`.
    pub(crate) builtin: Type,
    pub(crate) is_builtin: bool,
    /// How many fields an [`Instance`](super::Instance) has: those of the builtin base, then `__slots__`.
    pub(crate) field_count: usize,
    pub(crate) has_instance_dict: bool,
}

impl Class {
    /// The class's `__name__`.
    pub fn name(&self) -> Rc<Str> {
        self.name.borrow().clone()
    }

    /// The class's `__qualname__`.
    pub fn qualname(&self) -> Rc<Str> {
        self.qualname.borrow().clone()
    }

    /// The name that error messages use; for some builtin types it includes the module.
    pub(crate) fn message_name(&self) -> Rc<Str> {
        if self.is_builtin { Str::intern(self.builtin.dotted_name()) } else { self.name() }
    }

    pub(crate) fn mro(&self) -> Ref<'_, Vec<Rc<Class>>> {
        self.mro.borrow()
    }

    /// Whether this is exactly the builtin type.
    #[inline]
    pub fn is(&self, builtin: Type) -> bool {
        self.is_builtin && self.builtin == builtin
    }

    /// Whether this is the builtin type or derives from it.
    #[inline]
    pub fn derives_from(&self, builtin: Type) -> bool {
        self.builtin == builtin || self.mro().iter().any(|class| class.is(builtin))
    }

    /// Whether this is `other` or derives from it. No `__subclasscheck__` is asked.
    pub fn is_subclass_of(&self, other: &Rc<Class>) -> bool {
        self.mro().iter().any(|class| Rc::ptr_eq(class, other))
    }

    /// The first definition of a name in the method resolution order, unbound. It may be [`Value::Missing`].
    #[inline]
    pub(crate) fn lookup(&self, name: &Str) -> Option<Value> {
        self.mro().iter().find_map(|class| class.dict.get_str(name))
    }
}

impl Container for Class {
    fn empty(&self) {
        self.mro.take().into_iter().for_each(|class| heap::release(class.into()));
    }
}
