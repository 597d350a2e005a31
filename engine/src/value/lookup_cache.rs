//! Remembers what a name means to a class and to its instances.
//!
//! An entry is dropped before the class's dict lets go of the value, so the cache keeps nothing alive.

use std::cell::{Cell, RefCell};
use std::ptr;
use std::rc::Rc;

use super::{Class, Str, Value};
use crate::types::Type;

/// The entries for one name lie in a window of this many, so that they can be forgotten together.
const WINDOW: usize = 16;
const SIZE: usize = 4096;

/// Where an instance's own attribute of some name is.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Own {
    /// The class, or a descriptor in it, has a say.
    Intercepted,
    /// In the instance's dict, if anywhere.
    InDict,
    /// In this field; or in the dict, if the instance has fewer fields.
    Field(u32),
}

/// What a name means to one class. One in the cache holds only until the next lookup.
pub(crate) struct Meaning {
    /// The first definition in the method resolution order, or `Null`.
    pub inherited: RefCell<Value>,
    pub own: Cell<Own>,
}

impl Meaning {
    pub const fn new(inherited: Value, own: Own) -> Self {
        Self { inherited: RefCell::new(inherited), own: Cell::new(own) }
    }

    /// The definition, if it is called with the instance as its first argument.
    #[inline(always)]
    pub fn method(&self) -> Option<Value> {
        self.inherited.try_borrow_mut().ok().filter(|found| found.takes_receiver()).map(|found| found.clone())
    }

    #[inline(always)]
    pub fn function(&self) -> Option<Value> {
        self.method().filter(|method| matches!(method, Value::Function(_)))
    }

    /// The definition, if it is of a common type that is no descriptor.
    #[inline(always)]
    pub fn plain_value(&self) -> Option<Value> {
        let inherited = self.inherited.borrow();
        let is_plain = match *inherited {
            Value::Null | Value::Missing(_) | Value::Native(_) => false,
            Value::Tuple(_) | Value::List(_) | Value::Dict(_) => true,
            _ => inherited.is_leaf(),
        };
        is_plain.then(|| inherited.clone())
    }

    /// The same for an attribute of the class itself, to which functions do not bind.
    #[inline(always)]
    pub fn value_on_class(&self, class: &Rc<Class>) -> Option<Value> {
        match &*self.inherited.borrow() {
            function @ Value::Function(_) => Some(function.clone()),
            wrapper @ Value::Instance(_) => wrapper.unwrap_method(class),
            _ => self.plain_value(),
        }
    }
}

struct Entry {
    /// Zero if the entry is unused.
    class: Cell<u32>,
    /// The address of an interned string, which is never reused.
    name: Cell<usize>,
    meaning: Meaning,
}

impl Entry {
    const fn unused() -> Self {
        Self { class: Cell::new(0), name: Cell::new(0), meaning: Meaning::new(Value::Null, Own::Intercepted) }
    }

    #[inline(always)]
    fn clear(&self) {
        if self.class.replace(0) != 0 {
            EPOCH.set(EPOCH.get().wrapping_add(1 << u32::BITS));
            self.meaning.inherited.take();
        }
    }
}

/// One thread's cache.
pub(crate) struct LookupCache([Entry; SIZE]);

thread_local! {
    static CACHE: &'static LookupCache = Box::leak(Box::new(LookupCache([const { Entry::unused() }; SIZE])));
    /// Its high half counts the entries that were dropped, which leaves the low half for the number of a class.
    static EPOCH: Cell<u64> = const { Cell::new(0) };
}

#[inline(always)]
fn index(class: u32, hash: i64) -> usize {
    // The builtin types come first. They never change, so they can stay out of the way of the others.
    let window = if class as usize <= Type::ALL.len() { WINDOW } else { 0 };
    (hash as usize ^ (class as usize % WINDOW) ^ window) % SIZE
}

impl LookupCache {
    #[inline(always)]
    pub fn of_this_thread() -> &'static Self {
        CACHE.with(|cache| *cache)
    }

    /// What is remembered for the class with this number.
    #[inline(always)]
    pub(super) fn recall(&self, class: u32, name: &Str) -> Option<&Meaning> {
        let entry = &self.0[index(class, name.hash_if_known())];
        (entry.class.get() == class && entry.name.get() == ptr::from_ref(name).addr()).then_some(&entry.meaning)
    }

    pub(super) fn remember(&self, class: u32, name: &Str, meaning: Meaning) {
        if name.is_interned.get() {
            let entry = &self.0[index(class, name.hash())];
            entry.clear();
            entry.class.set(class);
            entry.name.set(ptr::from_ref(name).addr());
            entry.meaning.own.set(meaning.own.get());
            entry.meaning.inherited.replace(meaning.inherited.into_inner());
        }
    }

    /// To be called before the name with this hash changes its meaning to any class of a program's.
    #[inline(never)]
    pub(super) fn forget(&self, hash: i64) {
        self.0[hash as usize % SIZE / WINDOW * WINDOW..][..WINDOW].iter().for_each(Entry::clear);
    }

    pub(crate) fn forget_all(&self) {
        self.0.iter().for_each(Entry::clear);
    }
}

/// The entry that one instruction last used. It serves for the same class, until any entry is dropped.
#[derive(Default)]
pub(crate) struct Site {
    /// The epoch and the class's number, and the meaning.
    last: Cell<(u64, Option<&'static Meaning>)>,
    /// For `super`, the number of the class behind which it looked.
    behind: Cell<u32>,
}

impl Site {
    #[inline(always)]
    pub fn recall(&self, class: u32) -> Option<&'static Meaning> {
        let (key, meaning) = self.last.get();
        if key == EPOCH.get() | u64::from(class) { meaning } else { None }
    }

    #[inline(always)]
    pub fn recall_behind(&self, class: u32, behind: u32) -> Option<&'static Meaning> {
        self.recall(class).filter(|_| self.behind.get() == behind)
    }

    /// Notes that what is behind one class in the order of another is just what the `next` class has.
    pub(super) fn note_behind(&self, class: u32, behind: u32, next: u32, name: &Str) {
        self.last.set((EPOCH.get() | u64::from(class), LookupCache::of_this_thread().recall(next, name)));
        self.behind.set(behind);
    }

    /// [`Self::recall`] from the cache, which must always be asked for one name.
    #[inline(always)]
    pub fn renew(&self, class: u32, name: &Str) -> Option<&'static Meaning> {
        let meaning = LookupCache::of_this_thread().recall(class, name)?;
        self.last.set((EPOCH.get() | u64::from(class), Some(meaning)));
        Some(meaning)
    }
}
