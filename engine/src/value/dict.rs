//! The storage of a `dict`.
//!
//! Comparing keys may run Python code that changes the dict, so lookup by any key belongs to the `Vm`; this
//! file offers positions, and lookup by `str`. A removed entry leaves a gap, so that an iterator is a position.

use std::cell::{Ref, RefCell};
use std::mem::take;
use std::rc::Rc;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::heap::{self, Container, Pending};
use super::{Str, Value, lookup_cache};

/// Up to this many entries, a scan beats a hash table.
const LONGEST_SCAN: usize = 8;

/// A Python `dict`.
pub struct Dict(RefCell<Table>);

#[derive(Clone, Default)]
struct Table {
    entries: Vec<Entry>,
    /// Positions in `entries`; unused while a scan will do.
    index: HashTable<u32>,
    len: usize,
    /// Whether the lookup cache must hear when entries come, go or move.
    is_class_dict: bool,
}

/// A gap has a `Null` key.
#[derive(Clone, Default)]
struct Entry {
    hash: i64,
    key: Value,
    value: Value,
}

/// Small integers hash to themselves, but the table looks at the high bits too.
#[inline]
fn spread(hash: i64) -> u64 {
    (hash as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15)
}

/// A lookup by name has met a key that has its hash and is no exact `str`. CPython would ask the key's `__eq__`, which
/// cannot run here, so the interpreter is left to check that it has none.
#[cold]
fn is_named_by_object(key: &Value, name: &Str) -> bool {
    if !key.is_leaf() {
        heap::defer(Pending::CheckKey(key.clone()));
    }
    key.as_str().is_some_and(|key| **key == *name)
}

impl Table {
    #[inline(always)]
    fn find(&self, hash: i64, mut matches: impl FnMut(usize, &Value) -> bool) -> Option<usize> {
        let mut fits = |position: usize, entry: &Entry| entry.hash == hash && matches(position, &entry.key);
        if self.entries.len() <= LONGEST_SCAN {
            return self.entries.iter().enumerate().position(|(position, entry)| fits(position, entry));
        }
        self.find_indexed(hash, fits)
    }

    #[inline(never)]
    fn find_indexed(&self, hash: i64, mut fits: impl FnMut(usize, &Entry) -> bool) -> Option<usize> {
        self.index.find(spread(hash), |&at| fits(at as usize, &self.entries[at as usize])).map(|&at| at as usize)
    }

    #[inline(always)]
    fn find_str(&self, name: &Str) -> Option<usize> {
        self.find(name.hash(), |_, key| match key {
            Value::Str(key) => **key == *name,
            _ => is_named_by_object(key, name),
        })
    }

    #[cold]
    #[inline(never)]
    fn find_and_hint(&self, name: &Str, hint: &std::cell::Cell<u32>) -> Option<Value> {
        let position = self.find_str(name)?;
        hint.set(position as u32);
        Some(self.entries[position].value.clone())
    }

    #[inline]
    fn note_change(&self) {
        if self.is_class_dict {
            lookup_cache::invalidate();
        }
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        self.note_change();
        if self.entries.len() < LONGEST_SCAN {
            self.entries.push(entry);
            self.len += 1;
        } else {
            self.push_indexed(entry);
        }
    }

    fn push_indexed(&mut self, entry: Entry) {
        let compact = self.entries.len() == self.entries.capacity() && self.len < self.entries.len() / 2;
        if compact {
            self.entries.retain(|entry| !entry.key.is_null());
            self.index.clear();
        }
        self.entries.push(entry);
        self.len += 1;
        let Self { entries, index, .. } = self;
        if entries.len() > LONGEST_SCAN {
            let first_unindexed = if index.is_empty() { 0 } else { entries.len() - 1 };
            for at in (first_unindexed..entries.len()).filter(|&at| !entries[at].key.is_null()) {
                index.insert_unique(spread(entries[at].hash), at as u32, |&at| spread(entries[at as usize].hash));
            }
        }
    }

    fn remove(&mut self, position: usize) -> (Value, Value) {
        self.note_change();
        let Entry { hash, key, value } = take(&mut self.entries[position]);
        if let Ok(found) = self.index.find_entry(spread(hash), |&at| at as usize == position) {
            found.remove();
        }
        self.len -= 1;
        (key, value)
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        self.note_change();
        for Entry { key, value, .. } in take(&mut self.entries) {
            heap::release(key);
            heap::release(value);
        }
    }
}

impl Dict {
    /// An empty dict.
    pub fn new() -> Rc<Self> {
        heap::track(Self(RefCell::default()))
    }

    /// A new dict with the same entries.
    pub fn copy(&self) -> Rc<Self> {
        let mut table = self.0.borrow().clone();
        table.is_class_dict = false;
        heap::track(Self(RefCell::new(table)))
    }

    /// The number of entries.
    pub fn len(&self) -> usize {
        self.0.borrow().len
    }

    /// Whether there are no entries.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The value of a `str` key.
    #[inline]
    pub fn get_str(&self, name: &Str) -> Option<Value> {
        let table = self.0.borrow();
        table.find_str(name).map(|position| table.entries[position].value.clone())
    }

    #[inline]
    pub(crate) fn has_str(&self, name: &Str) -> bool {
        self.position_of(name).is_some()
    }

    #[inline]
    pub(super) fn position_of(&self, name: &Str) -> Option<usize> {
        self.0.borrow().find_str(name)
    }

    pub(super) fn mark_as_class_dict(&self) {
        self.0.borrow_mut().is_class_dict = true;
    }

    /// Like [`Self::get_str`], but first tries the position in `hint`, and updates it.
    #[inline(always)]
    pub(crate) fn get_hinted(&self, name: &Rc<Str>, hint: &std::cell::Cell<u32>) -> Option<Value> {
        let table = self.0.borrow();
        if let Some(Entry { key: Value::Str(key), value, .. }) = table.entries.get(hint.get() as usize)
            && Rc::ptr_eq(key, name)
        {
            return Some(value.clone());
        }
        table.find_and_hint(name, hint)
    }

    /// Sets the value of a `str` key.
    pub fn set_str(&self, name: &Rc<Str>, value: Value) {
        let mut table = self.0.borrow_mut();
        match table.find_str(name) {
            Some(position) => {
                let old = std::mem::replace(&mut table.entries[position].value, value);
                drop(table);
                heap::release(old);
            }
            None => table.push(Entry { hash: name.hash(), key: name.clone().into(), value }),
        }
    }

    /// Sets the value of a `str` key, unless it has one.
    #[inline]
    pub(crate) fn add_str(&self, name: &Rc<Str>, value: &Value) {
        let mut table = self.0.borrow_mut();
        if table.find_str(name).is_none() {
            table.push(Entry { hash: name.hash(), key: name.clone().into(), value: value.clone() });
        }
    }

    /// Removes a `str` key, and gives its value.
    pub fn remove_str(&self, name: &Str) -> Option<Value> {
        let mut table = self.0.borrow_mut();
        table.find_str(name).map(|position| table.remove(position).1)
    }

    /// Visits the entries in order. The visitor must not change the dict.
    pub fn for_each(&self, mut visit: impl FnMut(&Value, &Value)) {
        for entry in self.0.borrow().entries.iter().filter(|entry| !entry.key.is_null()) {
            visit(&entry.key, &entry.value);
        }
    }

    /// The entries in order, each read when it is asked for.
    pub fn entries(&self) -> impl Iterator<Item = (Value, Value)> {
        (0..self.end()).filter_map(|position| Some((self.key_at(position)?.clone(), self.value_at(position))))
    }

    /// The entries in order, as they are now.
    pub fn items(&self) -> Vec<(Value, Value)> {
        let mut items = Vec::with_capacity(self.len());
        self.for_each(|key, value| items.push((key.clone(), value.clone())));
        items
    }

    /// The positions of the entries with this hash, earliest first.
    pub(crate) fn positions_with_hash(&self, hash: i64) -> SmallVec<[usize; 2]> {
        let mut positions = SmallVec::new();
        self.0.borrow().find(hash, |position, key| {
            positions.extend((!key.is_null()).then_some(position));
            false
        });
        positions.sort_unstable();
        positions
    }

    /// One past the last position in use.
    pub(crate) fn end(&self) -> usize {
        self.0.borrow().entries.len()
    }

    /// The key at a position; nothing for a gap, or past the end.
    pub(crate) fn key_at(&self, position: usize) -> Option<Ref<'_, Value>> {
        Ref::filter_map(self.0.borrow(), |table| Some(&table.entries.get(position)?.key).filter(|key| !key.is_null()))
            .ok()
    }

    pub(crate) fn hash_at(&self, position: usize) -> i64 {
        self.0.borrow().entries[position].hash
    }

    #[inline(always)]
    pub(crate) fn value_at(&self, position: usize) -> Value {
        self.0.borrow().entries[position].value.clone()
    }

    /// Gives the old value.
    pub(crate) fn replace_at(&self, position: usize, value: Value) -> Value {
        std::mem::replace(&mut self.0.borrow_mut().entries[position].value, value)
    }

    /// Gives the key and the value.
    pub(crate) fn remove_at(&self, position: usize) -> (Value, Value) {
        self.0.borrow_mut().remove(position)
    }

    /// Removes the last entry, and the gaps after it.
    pub(crate) fn pop_last(&self) -> Option<(Value, Value)> {
        let mut table = self.0.borrow_mut();
        let position = table.entries.iter().rposition(|entry| !entry.key.is_null())?;
        let entry = table.remove(position);
        table.entries.truncate(position);
        if position <= LONGEST_SCAN {
            table.index.clear();
        }
        Some(entry)
    }

    /// Adds an entry for a key that is known to be absent.
    pub(crate) fn push(&self, hash: i64, key: Value, value: Value) {
        self.0.borrow_mut().push(Entry { hash, key, value });
    }
}

impl Container for Dict {
    fn empty(&self) {
        let old = self.0.take();
        self.0.borrow_mut().is_class_dict = old.is_class_dict;
    }
}
