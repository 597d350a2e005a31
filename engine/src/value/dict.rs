//! The storage of a `dict`.
//!
//! Comparing keys may run Python code that changes the dict, so lookup by any key belongs to the `Vm`; this
//! file offers positions, and lookup by `str`. A removed entry leaves a gap, so that an iterator is a position.

use std::cell::{Cell, Ref, RefCell};
use std::mem::{ManuallyDrop, replace, take};
use std::rc::Rc;

use hashbrown::HashTable;
use smallvec::SmallVec;

use super::attribute_order::AttributeOrder;
use super::heap::{self, Container, Pending};
use super::{LookupCache, Str, Value};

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
    /// The keys that CPython shares between this dict and those of other instances.
    shared_keys: Option<Rc<AttributeOrder>>,
    /// Tables with one stamp have gained the same keys.
    stamp: u64,
    /// Whether the lookup cache must hear of each change.
    is_class_dict: bool,
    /// Whether a key was ever anything but an exact `str` or a small `int`.
    has_other_keys: bool,
}

thread_local! {
    static KEYS_ADDED: Cell<u64> = const { Cell::new(0) };
}

/// What the last lookups of one name in namespaces found.
#[derive(Clone, Default)]
pub(crate) struct Hint {
    position: Cell<u32>,
    /// The stamp of a table that lacks the name.
    absent_from: Cell<u64>,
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

    /// Gives the key's hash too.
    #[inline(always)]
    fn find_simple(&self, key: &Value) -> Option<(i64, Option<usize>)> {
        /// An integer below this is its own hash.
        const HASH_MODULUS: i64 = (1 << 61) - 1;
        match *key {
            _ if self.has_other_keys => None,
            Value::Str(ref text) if text.is_short() => Some((text.hash(), self.find_str(text))),
            Value::Int(number @ 0..HASH_MODULUS) => {
                Some((number, self.find(number, |_, stored| matches!(*stored, Value::Int(it) if it == number))))
            }
            _ => None,
        }
    }

    /// The position of a name, or that it is absent. Nothing unless the hint is right.
    #[inline(always)]
    fn recall(&self, name: &Rc<Str>, hint: &Hint) -> Option<Option<usize>> {
        let position = hint.position.get() as usize;
        match self.entries.get(position) {
            Some(Entry { key: Value::Str(key), .. }) if Rc::ptr_eq(key, name) => Some(Some(position)),
            _ => (hint.absent_from.get() == self.stamp).then_some(None),
        }
    }

    #[inline(never)]
    fn find_and_hint(&self, name: &Str, hint: &Hint) -> Option<usize> {
        let found = self.find_str(name);
        match found {
            Some(position) => hint.position.set(position as u32),
            None => hint.absent_from.set(self.stamp),
        }
        found
    }

    #[inline(always)]
    fn note_change(&self, hash: i64) {
        if self.is_class_dict {
            LookupCache::of_this_thread().forget(hash);
        }
    }

    #[inline(always)]
    fn replace(&mut self, position: usize, value: Value) -> Value {
        self.note_change(self.entries[position].hash);
        replace(&mut self.entries[position].value, value)
    }

    #[inline(always)]
    fn push(&mut self, entry: Entry) {
        self.note_change(entry.hash);
        self.stamp = KEYS_ADDED.get() + 1;
        KEYS_ADDED.set(self.stamp);
        self.has_other_keys |= !matches!(entry.key, Value::Str(_) | Value::Int(_));
        if self.shared_keys.is_some() {
            self.share_key(&entry.key);
        }
        // If growing had to drop the entry on a panic, the entry could not stay in registers.
        let entry = ManuallyDrop::new(entry);
        if self.entries.len() == self.entries.capacity() {
            self.make_room();
        }
        self.entries.push(ManuallyDrop::into_inner(entry));
        self.len += 1;
        if self.entries.len() > LONGEST_SCAN {
            self.index_new_entries();
        }
    }

    #[inline(never)]
    fn share_key(&mut self, key: &Value) {
        self.shared_keys.take_if(|shared| !matches!(key, Value::Str(name) if shared.add_key(name).is_some()));
    }

    #[inline(never)]
    fn make_room(&mut self) {
        if self.entries.len() >= LONGEST_SCAN && self.len < self.entries.len() / 2 {
            self.entries.retain(|entry| !entry.key.is_null());
            self.index.clear();
        }
        self.entries.reserve(1);
    }

    #[inline(never)]
    fn index_new_entries(&mut self) {
        let Self { entries, index, .. } = self;
        let first_unindexed = if index.is_empty() { 0 } else { entries.len() - 1 };
        let rehash = |&at: &u32| spread(entries[at as usize].hash);
        if index.is_empty() {
            index.reserve(2 * LONGEST_SCAN, rehash);
        }
        for at in (first_unindexed..entries.len()).filter(|&at| !entries[at].key.is_null()) {
            index.insert_unique(spread(entries[at].hash), at as u32, rehash);
        }
    }

    fn remove(&mut self, position: usize) -> (Value, Value) {
        let Entry { hash, key, value } = take(&mut self.entries[position]);
        self.note_change(hash);
        if let Ok(found) = self.index.find_entry(spread(hash), |&at| at as usize == position) {
            found.remove();
        }
        self.len -= 1;
        (key, value)
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        if self.is_class_dict {
            self.entries.iter().for_each(|entry| LookupCache::of_this_thread().forget(entry.hash));
        }
        if let Some(shared) = self.shared_keys.take() {
            for key in shared.keys().iter() {
                heap::release(self.find_str(&key.name).map(|at| take(&mut self.entries[at].value)).unwrap_or_default());
            }
        }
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
        (table.is_class_dict, table.shared_keys) = (false, None);
        heap::track(Self(RefCell::new(table)))
    }

    /// A copy that the end of a run does not empty, and that must be [restored](Self::restore) then.
    pub(crate) fn untracked_copy(&self) -> Rc<Self> {
        Rc::new(Self(self.0.clone()))
    }

    /// Makes a copy equal to its original again.
    pub(crate) fn restore(&self, original: &Self) {
        let (mut table, original) = (self.0.borrow_mut(), original.0.borrow());
        if (table.stamp, table.len) != (original.stamp, original.len) {
            *table = original.clone();
        }
        for (entry, original) in table.entries.iter_mut().zip(&original.entries) {
            if !entry.value.is(&original.value) {
                heap::release(replace(&mut entry.value, original.value.clone()));
            }
        }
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

    /// Has the values die in the order of these keys, for as long as it gains no others.
    pub(super) fn share_keys(&self, keys: Rc<AttributeOrder>) {
        self.0.borrow_mut().shared_keys = Some(keys);
    }

    /// Adds a name to the shared keys, and tells whether the dict has such keys and they had room for it.
    pub(crate) fn share_key(&self, name: &Rc<Str>) -> bool {
        self.0.borrow().shared_keys.as_ref().is_some_and(|shared| shared.add_key(name).is_some())
    }

    pub(super) fn mark_as_class_dict(&self) {
        self.0.borrow_mut().is_class_dict = true;
    }

    /// Like [`Self::get_str`], but quick while `hint`, which must serve this name alone, is right.
    #[inline(always)]
    pub(crate) fn get_hinted(&self, name: &Rc<Str>, hint: &Hint) -> Option<Value> {
        let table = self.0.borrow();
        let position = table.recall(name, hint).unwrap_or_else(|| table.find_and_hint(name, hint))?;
        Some(table.entries[position].value.clone())
    }

    /// Whether each change of a value must be heard of.
    #[inline(always)]
    pub(crate) fn is_watched(&self) -> bool {
        self.0.try_borrow_mut().map_or(true, |table| table.is_class_dict)
    }

    /// Visits the value of a name, if it has one. Gives nothing if the visit does, or if the hint is wrong and it is not
    /// to search.
    #[inline(always)]
    pub(crate) fn visit_hinted<const SEARCHES: bool, T>(
        &self,
        name: &Rc<Str>,
        hint: &Hint,
        visit: impl FnOnce(&mut Value) -> Option<T>,
    ) -> Option<Option<T>> {
        let mut table = self.0.try_borrow_mut().ok()?;
        let position = if SEARCHES && !table.has_other_keys {
            table.find_and_hint(name, hint)
        } else {
            table.recall(name, hint)?
        };
        match position {
            Some(position) => visit(&mut table.entries.get_mut(position)?.value).map(Some),
            None => Some(None),
        }
    }

    /// The position of a key, or that it is absent. Nothing unless the search compares only `str` or small `int`.
    #[inline(always)]
    pub(crate) fn find_simple(&self, key: &Value) -> Option<Option<usize>> {
        self.0.borrow().find_simple(key).map(|(_, position)| position)
    }

    /// Sets the value of such a key, and gives the old one or `Null`.
    #[inline(never)]
    pub(crate) fn try_store(&self, key: &Value, value: &Value) -> Option<Value> {
        let mut table = self.0.try_borrow_mut().ok().filter(|table| !table.is_class_dict)?;
        match table.find_simple(key)? {
            (_, Some(position)) => Some(replace(&mut table.entries[position].value, value.clone())),
            (hash, None) => {
                table.push(Entry { hash, key: key.clone(), value: value.clone() });
                Some(Value::Null)
            }
        }
    }

    /// Adds such a key, if it is new.
    #[inline(never)]
    pub(crate) fn try_add(&self, key: &Value, value: &Value) -> Option<()> {
        let mut table = self.0.try_borrow_mut().ok()?;
        let (hash, None) = table.find_simple(key)? else { return None };
        table.push(Entry { hash, key: key.clone(), value: value.clone() });
        Some(())
    }

    /// Sets the value of a `str` key.
    pub fn set_str(&self, name: &Rc<Str>, value: Value) {
        let mut table = self.0.borrow_mut();
        match table.find_str(name) {
            Some(position) => {
                let old = table.replace(position, value);
                drop(table);
                heap::release(old);
            }
            None => table.push(Entry { hash: name.hash(), key: name.clone().into(), value }),
        }
    }

    /// Adds the names that have a value, and that it lacks.
    #[inline]
    pub(crate) fn fill<'a>(&self, variables: impl ExactSizeIterator<Item = (&'a Rc<Str>, Option<Value>)>) {
        let mut table = self.0.borrow_mut();
        table.entries.reserve_exact(variables.len());
        for (name, value) in variables {
            if let Some(value) = value
                && table.find_str(name).is_none()
            {
                table.push(Entry { hash: name.hash(), key: name.clone().into(), value });
            }
        }
    }

    /// Removes a `str` key, and gives its value.
    pub fn remove_str(&self, name: &Str) -> Option<Value> {
        let mut table = self.0.borrow_mut();
        table.find_str(name).map(|position| table.remove(position).1)
    }

    /// Visits the entries in order. The visitor must not change the dict.
    #[inline]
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

    /// The key and the value at a position, if the dict has that `len` and [`Self::end`].
    #[inline(always)]
    pub(crate) fn entry_if_unchanged(&self, position: usize, len: usize, end: usize) -> Option<[Value; 2]> {
        let table = self.0.borrow();
        let entry = table.entries.get(position).filter(|entry| !entry.key.is_null())?;
        ((table.len, table.entries.len()) == (len, end)).then(|| [entry.key.clone(), entry.value.clone()])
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
        self.0.borrow_mut().replace(position, value)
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
        table.shared_keys = None;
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
