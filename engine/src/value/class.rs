//! The class object.

use std::cell::{Ref, RefCell};
use std::ptr;
use std::rc::Rc;

use super::heap::{self, Container};
use super::lookup_cache::{self, Location};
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

/// Equal for one class for as long as no class gains or loses a name.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct ClassVersion {
    address: usize,
    epoch: u64,
}

impl Class {
    #[inline(always)]
    pub(crate) fn version(&self) -> ClassVersion {
        ClassVersion { address: ptr::from_ref(self).addr(), epoch: lookup_cache::epoch() }
    }

    /// The class's `__name__`.
    pub fn name(&self) -> Rc<Str> {
        self.name.borrow().clone()
    }

    /// The class's `__qualname__`.
    pub fn qualname(&self) -> Rc<Str> {
        self.qualname.borrow().clone()
    }

    /// The name that error messages use; for some types written in C it includes the module.
    pub(crate) fn message_name(&self) -> Rc<Str> {
        if self.is_builtin && !self.builtin.is_written_in_python() {
            Str::intern(self.builtin.dotted_name())
        } else {
            self.name()
        }
    }

    pub(crate) fn mro(&self) -> Ref<'_, Vec<Rc<Class>>> {
        self.mro.borrow()
    }

    /// Whether CPython makes the class by calling `type`, as a `class` statement does.
    pub(crate) fn is_made_by_type(&self) -> bool {
        !self.is_builtin || self.builtin == Type::ExceptionGroup || self.builtin.is_written_in_python()
    }

    /// Whether this is exactly the builtin type.
    #[inline]
    pub fn is(&self, builtin: Type) -> bool {
        self.is_builtin && self.builtin == builtin
    }

    /// Whether this is a builtin exception type whose instances hold their arguments and nothing more.
    #[inline]
    pub(crate) fn is_plain_exception(&self) -> bool {
        self.is_builtin
            && self.builtin.is_exception()
            && self.field_count == const { Type::BaseException.field_count() }
            && !matches!(
                self.builtin,
                Type::UnicodeDecodeError | Type::UnicodeEncodeError | Type::UnicodeTranslateError
            )
    }

    /// Whether this is the builtin type or derives from it.
    #[inline]
    pub fn derives_from(&self, builtin: Type) -> bool {
        match builtin {
            Type::BaseException => self.builtin.is_exception(),
            _ => self.builtin == builtin || self.mro().iter().any(|class| class.is(builtin)),
        }
    }

    /// Whether this is `other` or derives from it. No `__subclasscheck__` is asked.
    pub fn is_subclass_of(&self, other: &Rc<Class>) -> bool {
        self.mro().iter().any(|class| Rc::ptr_eq(class, other))
    }

    /// The first definition of a name in the method resolution order, unbound. It may be [`Value::Missing`].
    #[inline(always)]
    pub(crate) fn lookup(&self, name: &Str) -> Option<Value> {
        let (owner, position) = self.locate(name)?;
        Some(self.mro()[owner as usize].dict.value_at(position as usize))
    }

    #[inline(always)]
    pub(crate) fn defines(&self, name: &Str) -> bool {
        self.locate(name).is_some()
    }

    #[inline(always)]
    fn locate(&self, name: &Str) -> Option<Location> {
        match name.is_interned.get() {
            true => lookup_cache::locate(ptr::from_ref(self).addr(), ptr::from_ref(name).addr(), || self.search(name)),
            false => self.search(name),
        }
    }

    #[inline(never)]
    fn search(&self, name: &Str) -> Option<Location> {
        self.mro().iter().zip(0..).find_map(|(class, owner)| Some((owner, class.dict.position_of(name)? as u32)))
    }

    /// Completes a new class. Its dict is watched from here on.
    pub(crate) fn set_mro(&self, mro: Vec<Rc<Class>>) {
        self.mro.replace(mro);
        self.dict.mark_as_class_dict();
        lookup_cache::invalidate();
    }
}

impl Container for Class {
    fn empty(&self) {
        lookup_cache::invalidate();
        self.mro.take().into_iter().for_each(|class| heap::release(class.into()));
    }
}
