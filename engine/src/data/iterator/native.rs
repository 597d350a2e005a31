//! The iterator object, and how it walks the builtin containers.

use std::cell::{Cell, RefCell};
use std::mem::{replace, take};

use super::adapter::Adapter;
use crate::data::mapping::Part;
use crate::data::prelude::*;
use crate::data::sequence::{character, item_at};
use crate::data::{Range, Set};
use crate::value::{Tuple, allocate};

/// An iterator of a builtin type.
pub struct NativeIterator {
    builtin: Type,
    kind: Kind,
    /// What is walked. Most kinds let go of it at their end, which leaves [`Value::Null`].
    source: RefCell<Value>,
    position: Cell<i64>,
    /// CPython refills its first tuple whenever no one else holds it, which keeps the last items alive.
    recycled: Cell<Option<Rc<Tuple>>>,
}

pub(super) enum Kind {
    /// The position is the next number.
    Numbers {
        step: i64,
        remaining: Cell<usize>,
    },
    /// The items of a builtin sequence.
    Items,
    ItemsBackwards,
    /// The position counts bytes.
    Characters,
    /// Any object's `__getitem__`.
    Subscripts {
        step: i64,
    },
    Entries {
        part: Part,
        step: i64,
        progress: Progress,
        end: usize,
    },
    Members(Progress),
    Adapter(Adapter),
}

/// How far the walk of a dict or a set has come.
pub(super) struct Progress {
    /// The size at the start; nothing once it was found changed.
    size: Cell<Option<usize>>,
    remaining: Cell<usize>,
}

impl Progress {
    fn new(size: usize) -> Self {
        Self { size: Cell::new(Some(size)), remaining: Cell::new(size) }
    }

    fn check_size(&self, vm: &mut Vm, size: usize, container: &str) -> PyResult<()> {
        if self.size.get() == Some(size) {
            return Ok(());
        }
        self.size.set(None);
        raise!(vm, RuntimeError, "{container} changed size during iteration")
    }

    fn count_one(&self) {
        self.remaining.set(self.remaining.get().saturating_sub(1));
    }
}

impl NativeIterator {
    #[inline(always)]
    pub(super) fn create(builtin: Type, kind: Kind, source: Value, position: i64) -> Value {
        let (source, position) = (RefCell::new(source), Cell::new(position));
        Value::Iterator(allocate(
            #[inline(always)]
            || Self { builtin, kind, source, position, recycled: Cell::default() },
        ))
    }

    /// An iterator of the given type over items that are ready.
    pub(crate) fn over(builtin: Type, items: Vec<Value>) -> Value {
        Self::create(builtin, Kind::Items, Value::tuple(items), 0)
    }

    pub(in crate::data) fn over_range(range: &Range, is_reversed: bool) -> Value {
        let (first, step) =
            if is_reversed { (range.len().wrapping_sub(1), range.step.wrapping_neg()) } else { (0, range.step) };
        let kind = Kind::Numbers { step, remaining: Cell::new(range.len()) };
        Self::create(Type::RangeIterator, kind, Value::Null, range.at(first))
    }

    /// An iterator that tries the subscripts 0, 1, 2 and so on.
    pub(in crate::data) fn by_subscript(builtin: Type, sequence: &Value) -> Value {
        Self::create(builtin, Kind::Subscripts { step: 1 }, sequence.clone(), 0)
    }

    /// `owner` is a dict, or an instance of a subclass.
    #[inline]
    pub(in crate::data) fn over_dict(owner: &Value, part: Part, is_reversed: bool) -> Value {
        let (size, end) = owner.as_dict().map_or((0, 0), |dict| (dict.len(), dict.end()));
        let (position, step) = if is_reversed { (end as i64 - 1, -1) } else { (0, 1) };
        let kind = Kind::Entries { part, step, progress: Progress::new(size), end };
        Self::create(part.iterator_type(is_reversed), kind, owner.clone(), position)
    }

    /// The iterator that a builtin container has, and that its subclasses inherit.
    pub(crate) fn of_builtin(container: &Value) -> Option<Value> {
        let (builtin, kind) = match container.base() {
            Value::Range(range) => return Some(Self::over_range(range, false)),
            Value::Dict(_) => return Some(Self::over_dict(container, Part::Keys, false)),
            Value::List(_) => (Type::ListIterator, Kind::Items),
            Value::Tuple(_) => (Type::TupleIterator, Kind::Items),
            Value::Bytes(_) => (Type::BytesIterator, Kind::Items),
            Value::Str(text) if text.is_ascii() && container.is_leaf() => (Type::StrAsciiIterator, Kind::Characters),
            Value::Str(_) => (Type::StrIterator, Kind::Characters),
            Value::Set(set) | Value::FrozenSet(set) => (Type::SetIterator, Kind::Members(Progress::new(set.len()))),
            _ => return None,
        };
        Some(Self::create(builtin, kind, container.clone(), 0))
    }

    /// The iterator's type.
    pub fn builtin_type(&self) -> Type {
        self.builtin
    }

    /// The next item of a range, a list or a tuple. Nothing means that `Vm::next_raw` must be asked.
    #[inline(always)]
    pub(crate) fn next_without_vm(&self) -> Option<Value> {
        let position = self.position.get();
        let (item, step) = match &self.kind {
            Kind::Numbers { step, remaining } => {
                remaining.set(remaining.get().checked_sub(1)?);
                (Value::Int(position), *step)
            }
            Kind::Items => (self.source.try_borrow_mut().ok()?.stored_item(position as usize)?, 1),
            _ => return None,
        };
        self.position.set(position.wrapping_add(step));
        Some(item)
    }

    /// The same for the other common kinds. Old items that the iterator kept may die of it.
    #[inline(always)]
    pub(crate) fn next_built_without_vm(&self) -> Option<Value> {
        let (source, position) = (self.source.try_borrow().ok()?, self.position.get() as usize);
        match (&self.kind, source.base()) {
            (Kind::Characters, _) => self.next_character(),
            (Kind::Adapter(adapter), _) => Some(self.recycle_pair(adapter.ready_pair(&source)?)),
            (Kind::Entries { part, step, progress, end }, Value::Dict(dict)) => {
                let entry = dict.entry_if_unchanged(position, progress.size.get()?, *end)?;
                self.advance(*step);
                progress.count_one();
                Some(self.part_of(entry, *part))
            }
            _ => None,
        }
    }

    /// The next item, if a string is walked.
    #[inline(always)]
    pub(super) fn next_character(&self) -> Option<Value> {
        let source = self.source.try_borrow().ok()?;
        let (Kind::Characters, Value::Str(text)) = (&self.kind, source.base()) else { return None };
        let next = text.get(self.position.get() as usize..)?.chars().next()?;
        self.advance(next.len_utf8() as i64);
        Some(character(next))
    }

    /// Ends the walk of a builtin container that has no item ready, unless it has more or ending would free it.
    #[inline(always)]
    pub(crate) fn try_finish(&self) -> bool {
        let is_at_end = match (&self.kind, &*self.source.borrow()) {
            (Kind::Numbers { .. }, _) => return true,
            (_, source) if source.is_last_owner() => false,
            (Kind::Items, Value::List(_) | Value::Tuple(_)) | (Kind::Characters, Value::Str(_)) => true,
            (Kind::Entries { progress, end, .. }, Value::Dict(dict)) => {
                (self.position.get(), dict.end(), progress.size.get()) == (*end as i64, *end, Some(dict.len()))
            }
            _ => false,
        };
        if is_at_end {
            self.finish();
        }
        is_at_end
    }

    /// Whether [`Self::next_without_vm`] has an item.
    #[inline(always)]
    pub(super) fn is_ready(&self) -> bool {
        match &self.kind {
            Kind::Numbers { remaining, .. } => remaining.get() > 0,
            Kind::Items => {
                self.source.borrow().with_items(|items| items.get(self.position.get() as usize).map(|_| ())).is_some()
            }
            _ => false,
        }
    }

    #[inline(always)]
    pub(super) fn next(&self, vm: &mut Vm) -> PyResult<Option<Value>> {
        self.next_without_vm().map_or_else(|| self.next_with_vm(vm), |item| Ok(Some(item)))
    }

    #[inline(never)]
    fn next_with_vm(&self, vm: &mut Vm) -> PyResult<Option<Value>> {
        if let Some(item) = self.next_built_without_vm() {
            return Ok(Some(item));
        }
        let source = self.source.borrow().clone();
        let position = self.position.get();
        let item = match (&self.kind, source.base()) {
            (_, Value::Null) => None,
            // One that has given the first item keeps its list.
            (Kind::ItemsBackwards, _) if position < 0 => return Ok(None),
            (Kind::Adapter(adapter), _) => return vm.nested(|vm| adapter.next(vm, self, source)),
            (Kind::Items, sequence) => item_at(sequence, position as usize).inspect(|_| self.advance(1)),
            (Kind::ItemsBackwards, sequence) => item_at(sequence, position as usize).inspect(|_| self.advance(-1)),
            (Kind::Subscripts { step }, _) if position >= 0 => self.next_subscript(vm, &source, *step)?,
            (Kind::Entries { part, step, progress, end }, Value::Dict(dict)) => {
                progress.check_size(vm, dict.len(), "dictionary")?;
                if dict.end() != *end {
                    // What comes next depends on when CPython compacts its table.
                    return unsupported!(vm, "replacing the keys of a dict while iterating over it");
                }
                self.next_entry(vm, dict, *part, *step)?.inspect(|_| progress.count_one())
            }
            (Kind::Members(progress), Value::Set(set) | Value::FrozenSet(set)) => {
                self.next_member(vm, set, progress)?
            }
            _ => None,
        };
        if item.is_none() {
            self.finish();
        }
        Ok(item)
    }

    pub(super) fn advance(&self, step: i64) {
        self.position.set(self.position.get() + step);
    }

    pub(super) fn finish(&self) {
        heap::release(self.source.take());
    }

    fn next_subscript(&self, vm: &mut Vm, sequence: &Value, step: i64) -> PyResult<Option<Value>> {
        let item = vm.nested(|vm| vm.get_item(sequence, &self.position.get().into()));
        match item {
            Ok(_) => self.advance(step),
            Err(_) if step < 0 => self.finish(),
            Err(_) => {}
        }
        Ok(item.catch(Type::IndexError).catch(Type::StopIteration)?.flatten())
    }

    fn next_entry(&self, vm: &mut Vm, dict: &Dict, part: Part, step: i64) -> PyResult<Option<Value>> {
        while let Some(position) = usize::try_from(self.position.get()).ok().filter(|&position| position < dict.end()) {
            self.advance(step);
            let Some(key) = dict.key_at(position).map(|key| key.clone()) else {
                vm.spend(1)?;
                continue;
            };
            return Ok(Some(self.part_of([key, dict.value_at(position)], part)));
        }
        Ok(None)
    }

    #[inline(always)]
    fn part_of(&self, [key, value]: [Value; 2], part: Part) -> Value {
        let (wanted, other) = match part {
            Part::Keys => (key, value),
            Part::Values => (value, key),
            Part::Items => return self.recycle_pair([key, value]),
        };
        heap::discard(other);
        wanted
    }

    fn next_member(&self, vm: &mut Vm, set: &Set, progress: &Progress) -> PyResult<Option<Value>> {
        progress.check_size(vm, set.len(), "Set")?;
        set.require_known_order(vm)?;
        Ok(set.member_from(self.position.get() as usize).map(|(slot, member)| {
            self.position.set(slot as i64 + 1);
            progress.count_one();
            member.key
        }))
    }

    /// The tuple that CPython would refill, or else one of placeholders; and whether to keep it for the next time.
    #[inline(always)]
    fn tuple_to_fill(&self, len: usize) -> (Rc<Tuple>, bool) {
        #[inline(never)]
        fn placeholders(len: usize) -> Rc<Tuple> {
            Tuple::new((0..len).map(|_| Value::None))
        }
        match self.recycled.take() {
            Some(held) if Rc::strong_count(&held) > 1 => {
                self.recycled.set(Some(held));
                (placeholders(len), false)
            }
            unshared => (unshared.unwrap_or_else(|| placeholders(len)), true),
        }
    }

    /// Makes a tuple to yield. `fill` is given the items to replace, and tells whether it replaced them all.
    #[inline(always)]
    pub(super) fn refill(
        &self,
        len: usize,
        fill: impl FnOnce(&mut [Value]) -> PyResult<bool>,
    ) -> PyResult<Option<Value>> {
        let (mut tuple, is_recycled) = self.tuple_to_fill(len);
        let is_full = fill(tuple.unshared_items().unwrap_or_default());
        if is_recycled {
            self.recycled.set(Some(tuple.clone()));
        }
        Ok(is_full?.then_some(tuple.into()))
    }

    #[inline(always)]
    pub(super) fn recycle_pair(&self, [first, second]: [Value; 2]) -> Value {
        let (mut tuple, is_recycled) = self.tuple_to_fill(2);
        if let Some([one, other]) = tuple.unshared_items() {
            heap::release(replace(one, first));
            heap::release(replace(other, second));
        }
        if is_recycled {
            self.recycled.set(Some(tuple.clone()));
        }
        tuple.into()
    }

    pub(super) fn length_hint(&self, vm: &mut Vm) -> PyResult {
        let source = self.source.borrow().clone();
        let position = self.position.get();
        let len = source.base().builtin_len().unwrap_or_default();
        let before = |len: usize| if (len as i64) <= position { 0 } else { (position + 1) as usize };
        Ok(Value::from(match (&self.kind, source.base()) {
            (Kind::Numbers { remaining, .. }, _) => remaining.get(),
            (Kind::Adapter(_), _) | (_, Value::Null) => 0,
            (Kind::Characters, Value::Str(text)) => text[position as usize..].chars().count(),
            (Kind::Items | Kind::Characters, _) => len.saturating_sub(position as usize),
            (Kind::ItemsBackwards, _) => before(len),
            (Kind::Subscripts { step: ..0 }, _) => before(vm.len(&source)?),
            (Kind::Subscripts { .. }, _) => match vm.optional_len(&source)? {
                Some(len) => len.saturating_sub(position as usize),
                None => return Ok(Value::NotImplemented),
            },
            (Kind::Entries { progress, .. } | Kind::Members(progress), _) => {
                if progress.size.get() == Some(len) {
                    progress.remaining.get()
                } else {
                    0
                }
            }
        }))
    }
}

impl Drop for NativeIterator {
    fn drop(&mut self) {
        heap::release(take(self.source.get_mut()));
        if let Kind::Adapter(adapter) = &mut self.kind {
            adapter.release();
        }
        if let Some(tuple) = self.recycled.take() {
            heap::release(tuple.into());
        }
    }
}
