//! The class object.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::attribute_order::AttributeOrder;
use super::heap::{self, Container};
use super::lookup_cache::{LookupCache, Meaning, Own, Site};
use super::{AccessorKind, Dict, NativeKind, Shortcut, Str, Value, name};
use crate::types::Type;

thread_local! {
    static CLASSES_MADE: Cell<u32> = const { Cell::new(0) };
}

/// How the instances of a class are stored.
pub(crate) struct Layout {
    /// The builtin type that decides that.
    pub builtin: Type,
    pub field_count: usize,
    pub has_instance_dict: bool,
}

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
    /// How many of the fields are those of the builtin base.
    pub(super) builtin_field_count: usize,
    pub(super) attributes: Rc<AttributeOrder>,
    /// Whether it ever defined `__getattribute__`, `__getattr__`, `__setattr__` or `__delattr__`.
    has_access_hook: Cell<bool>,
    /// It serves while the class is known to be an exception whose making does no more than store its `args`.
    pub(crate) plain_exception: Site,
    /// For calling a builtin type.
    pub(crate) shortcut: Cell<Option<Shortcut>>,
    /// Unlike its address, it is never reused. The builtin types have those from 1 on.
    pub(crate) number: u32,
}

impl Class {
    /// A class of the program's, with no method resolution order yet.
    pub(crate) fn new(name: Rc<Str>, bases: Vec<Rc<Class>>, dict: Rc<Dict>, layout: Layout) -> Self {
        let Layout { builtin, field_count, has_instance_dict } = layout;
        CLASSES_MADE.set(CLASSES_MADE.get().checked_add(1).expect("a thread makes fewer than four billion classes"));
        Self {
            qualname: RefCell::new(name.clone()),
            name: RefCell::new(name),
            metaclass: None,
            bases,
            mro: RefCell::default(),
            dict,
            builtin,
            is_builtin: false,
            field_count,
            has_instance_dict,
            builtin_field_count: builtin.field_count(),
            attributes: Rc::default(),
            has_access_hook: Cell::new(false),
            plain_exception: Site::default(),
            shortcut: Cell::new(None),
            number: CLASSES_MADE.get(),
        }
    }

    /// The class's `__name__`.
    #[inline]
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

    /// Whether this is an exception type whose builtin base holds its arguments and nothing more.
    #[inline]
    pub(crate) fn is_plain_exception(&self) -> bool {
        self.builtin.is_exception()
            && self.builtin_field_count == const { Type::BaseException.field_count() }
            && !matches!(
                self.builtin,
                Type::UnicodeDecodeError | Type::UnicodeEncodeError | Type::UnicodeTranslateError
            )
    }

    /// Whether making an instance is known to do no more than store an exception's `args`.
    #[inline(always)]
    pub(crate) fn is_known_plain_exception(&self) -> bool {
        if self.is_builtin { self.is_plain_exception() } else { self.plain_exception.recall(self.number).is_some() }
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
    #[inline]
    pub fn is_subclass_of(&self, other: &Rc<Class>) -> bool {
        self.mro().iter().any(|class| Rc::ptr_eq(class, other))
    }

    /// The first definition of a name in the method resolution order, unbound. It may be [`Value::Missing`].
    #[inline(always)]
    pub(crate) fn lookup(&self, name: &Str) -> Option<Value> {
        self.read_meaning(name, |meaning| meaning.inherited.borrow().clone()).present()
    }

    /// The same among the classes that come after `this` in that order, where `super` looks.
    pub(crate) fn lookup_behind(&self, this: &Rc<Class>, name: &Str, site: &Site) -> Option<Value> {
        let order = self.mro();
        let behind = &order[order.iter().position(|class| Rc::ptr_eq(class, this))? + 1..];
        match behind.first()? {
            _ if &**name == "__class__" => None,
            // A class's order keeps those of its bases, so this one's is all the rest.
            next if next.mro().len() == behind.len() => {
                next.lookup(name).inspect(|_| site.note_behind(self.number, this.number, next.number, name))
            }
            _ => behind.iter().find_map(|class| class.dict.get_str(name)),
        }
    }

    /// The same if it can be called with an instance as its first argument, and is what `super` would bind to that.
    #[inline(never)]
    pub(crate) fn method_behind(&self, this: &Rc<Class>, name: &Str, site: &Site) -> Option<Value> {
        self.lookup_behind(this, name, site).filter(|found| match found {
            // Unlike a builtin method, a slot is never shown to a profiler.
            Value::Native(native) => {
                native.kind == NativeKind::Slot && native.owner.is_some_and(|it| self.derives_from(it))
            }
            _ => matches!(found, Value::Function(_)),
        })
    }

    #[inline(always)]
    pub(crate) fn defines(&self, name: &Str) -> bool {
        self.inspect(name, |inherited| !inherited.is_null())
    }

    /// Reads what [`Self::lookup`] would give, or `Null`. `read` must not look up anything.
    #[inline(always)]
    pub(crate) fn inspect<T>(&self, name: &Str, read: impl Fn(&Value) -> T) -> T {
        self.read_meaning(
            name,
            #[inline(always)]
            |meaning| read(&meaning.inherited.borrow()),
        )
    }

    /// Whether a hook, or a descriptor other than that of a slot, has a say in an instance's attribute.
    pub(crate) fn intercepts(&self, name: &Str) -> bool {
        self.read_meaning(name, |meaning| meaning.own.get() == Own::Intercepted)
    }

    /// `read` must not look up anything.
    #[inline(always)]
    fn read_meaning<T>(&self, name: &Str, read: impl Fn(&Meaning) -> T) -> T {
        match LookupCache::of_this_thread().recall(self.number, name) {
            Some(meaning) => read(meaning),
            None => self.read_new_meaning(name, read),
        }
    }

    #[cold]
    #[inline(never)]
    fn read_new_meaning<T>(&self, name: &Str, read: impl Fn(&Meaning) -> T) -> T {
        let meaning = self.find_meaning(name);
        let answer = read(&meaning);
        LookupCache::of_this_thread().remember(self.number, name, meaning);
        answer
    }

    #[inline(never)]
    fn find_meaning(&self, name: &Str) -> Meaning {
        let inherited = self.mro().iter().find_map(|class| class.dict.get_str(name)).unwrap_or_default();
        let own = match &inherited {
            _ if !matches!(self.builtin, Type::Object | Type::Module) && !self.builtin.is_exception() => {
                Own::Intercepted
            }
            _ if self.mro().iter().any(|class| class.has_access_hook.get()) => Own::Intercepted,
            Value::Accessor(accessor) => match accessor.kind {
                AccessorKind::Slot(index) if self.is_subclass_of(&accessor.owner) => Own::Field(index as u32),
                _ => Own::Intercepted,
            },
            Value::Instance(_) | Value::Missing(_) => Own::Intercepted,
            _ => self.shared_field(name).map_or(Own::InDict, |index| Own::Field(index as u32)),
        };
        Meaning::new(inherited, own)
    }

    /// The field in which instances keep this attribute while they have no dict.
    pub(super) fn shared_field(&self, name: &Str) -> Option<usize> {
        self.attributes.field_of(name).map(|at| self.field_count + at)
    }

    /// Gives the attribute that has this key the field at `index`, if that is the next one.
    pub(super) fn share_field(&self, name: &Str, key: usize, index: usize) -> Option<usize> {
        let position = self.attributes.add_field(key, index - self.field_count)?;
        LookupCache::of_this_thread().forget(name.hash());
        Some(self.field_count + position)
    }

    /// To be called before the class gains a hook such as `__getattribute__`.
    pub(crate) fn note_access_hook(&self) {
        self.has_access_hook.set(true);
        if !self.mro().is_empty() {
            LookupCache::of_this_thread().forget_all();
        }
    }

    /// Completes a new class, in which nothing may have been looked up. Its dict is watched from here on.
    pub(crate) fn set_mro(&self, mro: Vec<Rc<Class>>) {
        self.mro.replace(mro);
        self.dict.mark_as_class_dict();
        // Exceptions and modules bring a plain dict of their own.
        if !self.is_builtin && !self.builtin.has_instance_dict() {
            let names = self.dict.get_str(name!("__static_attributes__")).unwrap_or_default();
            self.attributes
                .start(names.as_tuple().into_iter().flat_map(|names| names.iter()).filter_map(Value::as_str));
        }
    }
}

impl Container for Class {
    fn empty(&self) {
        self.mro.take().into_iter().for_each(|class| heap::release(class.into()));
    }
}
