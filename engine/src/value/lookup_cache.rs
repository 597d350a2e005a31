//! Remembers what a name means to a class and to its instances.
//!
//! An entry is dropped before the class's dict lets go of the value, so the cache keeps nothing alive.

use std::cell::RefCell;
use std::ptr;

use super::{Str, Value};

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

/// What a name means to one class.
pub(crate) struct Meaning {
    /// The first definition in the method resolution order, or `Null`.
    pub inherited: Value,
    pub own: Own,
}

impl Meaning {
    /// The definition, if it is of a common type that is no descriptor.
    #[inline(always)]
    pub fn plain_value(&self) -> Option<Value> {
        let is_plain = match self.inherited {
            Value::Null | Value::Missing(_) | Value::Native(_) => false,
            Value::Tuple(_) | Value::List(_) | Value::Dict(_) => true,
            _ => self.inherited.is_leaf(),
        };
        is_plain.then(|| self.inherited.clone())
    }

    /// The definition, if it is called with the instance as its first argument.
    #[inline(always)]
    pub fn method(&self) -> Option<Value> {
        if self.inherited.takes_receiver() { Some(self.inherited.clone()) } else { None }
    }
}

struct Entry {
    /// Zero if the entry is unused.
    class: u64,
    /// The address of an interned string, which is never reused.
    name: usize,
    meaning: Meaning,
}

const UNUSED: Entry = Entry { class: 0, name: 0, meaning: Meaning { inherited: Value::Null, own: Own::Intercepted } };

/// One thread's cache.
pub(crate) struct LookupCache([RefCell<Entry>; SIZE]);

thread_local! {
    static CACHE: &'static LookupCache = Box::leak(Box::new(LookupCache([const { RefCell::new(UNUSED) }; SIZE])));
}

#[inline(always)]
fn index(class: u64, hash: i64) -> usize {
    (hash as usize ^ (class as usize % WINDOW)) % SIZE
}

impl LookupCache {
    #[inline(always)]
    pub fn of_this_thread() -> &'static Self {
        CACHE.with(|cache| *cache)
    }

    /// Reads what is remembered for the class with this number.
    #[inline(always)]
    pub(super) fn recall<T>(&self, class: u64, name: &Str, read: impl FnOnce(&Meaning) -> T) -> Option<T> {
        let entry = self.0[index(class, name.hash_if_known())].try_borrow_mut().ok()?;
        if entry.class == class && entry.name == ptr::from_ref(name).addr() { Some(read(&entry.meaning)) } else { None }
    }

    pub(super) fn remember(&self, class: u64, name: &Str, meaning: Meaning) {
        if name.is_interned.get() {
            self.0[index(class, name.hash())].replace(Entry { class, name: ptr::from_ref(name).addr(), meaning });
        }
    }

    /// To be called before the name with this hash changes its meaning to any class.
    #[inline(never)]
    pub(super) fn forget(&self, hash: i64) {
        clear(&self.0[index(0, hash) / WINDOW * WINDOW..][..WINDOW]);
    }

    pub(super) fn forget_all(&self) {
        clear(&self.0);
    }
}

#[inline(always)]
fn clear(entries: &[RefCell<Entry>]) {
    for entry in entries.iter().filter(|entry| entry.borrow().class != 0) {
        entry.replace(UNUSED);
    }
}
