//! Operations on whole sets. Which operand each one walks, and when it copies, decides the order of the result.

use super::table::Member;
use super::{Set, member, storage};
use crate::data::mapping;
use crate::data::prelude::*;
use crate::data::protocol::Hash;
use crate::value::heap::Container;

impl Vm {
    /// Unlike `in`, this does not take a set for the equal frozenset.
    pub(crate) fn set_has(&mut self, set: &Set, key: Value) -> PyResult<bool> {
        let member = super::member(self, key)?;
        set.has(self, &member)
    }

    /// `set.add(key)`.
    pub fn set_add(&mut self, set: &Set, key: Value) -> PyResult<()> {
        let member = member(self, key)?;
        set.add(self, member)
    }

    /// `set.update(iterable)`.
    pub fn set_update(&mut self, set: &Set, iterable: &Value) -> PyResult<()> {
        if let Some(source) = storage(iterable) {
            return set.merge(self, source);
        }
        let Value::Dict(dict) = iterable else { return self.for_each(iterable, |vm, key| vm.set_add(set, key)) };
        self.spend(dict.len())?;
        set.make_room(dict.len());
        keys_of(dict).try_for_each(|member| set.add(self, member))
    }
}

/// The keys of a dict, which are not hashed again.
fn keys_of(dict: &Dict) -> impl Iterator<Item = Member> {
    mapping::entries(dict).map(|(value, key, _)| Member { hash: Hash::mixed(value, [Hash::of_constant(&key)]), key })
}

pub(super) fn copy(vm: &mut Vm, set: &Set) -> PyResult<Rc<Set>> {
    let copy = Set::new();
    copy.merge(vm, set)?;
    Ok(copy)
}

/// The members of `source` that pass a test.
fn filter(vm: &mut Vm, source: &Set, mut keeps: impl FnMut(&mut Vm, &Member) -> PyResult<bool>) -> PyResult<Rc<Set>> {
    source.spend_on_walk(vm)?;
    let result = Set::new();
    result.follow_order_of(source);
    for member in source.members() {
        if keeps(vm, &member)? {
            result.add(vm, member)?;
        }
    }
    Ok(result)
}

/// The set to walk and the set to search. Of two of one size, `other` is walked.
pub(super) fn smaller_first<'a>(set: &'a Set, other: &'a Set) -> (&'a Set, &'a Set) {
    if other.len() > set.len() { (set, other) } else { (other, set) }
}

/// Whether `whole` answers `expected` when asked for each member of `part`.
pub(super) fn answers_all(vm: &mut Vm, whole: &Set, part: &Set, expected: bool) -> PyResult<bool> {
    part.spend_on_walk(vm)?;
    for member in part.members() {
        if whole.has(vm, &member)? != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

pub(super) fn is_subset(vm: &mut Vm, part: &Set, whole: &Set) -> PyResult<bool> {
    Ok(part.len() <= whole.len() && answers_all(vm, whole, part, true)?)
}

pub(super) fn intersection(vm: &mut Vm, set: &Set, other: &Value) -> PyResult<Rc<Set>> {
    if let Some(other) = storage(other) {
        let (smaller, larger) = smaller_first(set, other);
        return if std::ptr::eq(set, other) { copy(vm, set) } else { filter(vm, smaller, |vm, m| larger.has(vm, m)) };
    }
    let (result, iterator) = (Set::new(), vm.iter(other)?);
    while let Some(key) = vm.next(&iterator)? {
        let member = Member { hash: vm.full_hash(&key)?, key };
        if set.has(vm, &member)? {
            result.add(vm, member)?;
            if result.len() >= set.len() {
                break;
            }
        }
    }
    Ok(result)
}

pub(super) fn difference(vm: &mut Vm, set: &Set, other: &Value) -> PyResult<Rc<Set>> {
    match (storage(other), other) {
        (Some(other), _) if set.len() / 4 <= other.len() => filter(vm, set, |vm, member| Ok(!other.has(vm, member)?)),
        (_, Value::Dict(dict)) if set.len() / 4 <= dict.len() => {
            filter(vm, set, |vm, member| Ok(vm.dict_find(dict, member.hash.value, &member.key)?.is_none()))
        }
        _ => {
            let result = copy(vm, set)?;
            subtract(vm, &result, other).map(|()| result)
        }
    }
}

fn subtract(vm: &mut Vm, set: &Set, other: &Value) -> PyResult<()> {
    let discard_all = |vm: &mut Vm, source: &Set| {
        source.spend_on_walk(vm)?;
        source.members().try_for_each(|member| set.discard(vm, &member).map(drop))
    };
    match storage(other) {
        Some(source) if source.len() / 8 > set.len() => {
            let common = intersection(vm, set, other)?;
            discard_all(vm, &common)?;
        }
        Some(source) => discard_all(vm, source)?,
        None => vm.for_each(other, |vm, key| member(vm, key).and_then(|member| set.discard(vm, &member)).map(drop))?,
    }
    set.tidy();
    Ok(())
}

fn toggle(vm: &mut Vm, set: &Set, members: impl Iterator<Item = Member>) -> PyResult<()> {
    for member in members {
        vm.spend(1)?;
        if !set.discard(vm, &member)? {
            set.add(vm, member)?;
        }
    }
    Ok(())
}

fn toggle_set(vm: &mut Vm, set: &Set, source: &Set) -> PyResult<()> {
    set.follow_order_of(source);
    toggle(vm, set, source.members())
}

pub(super) fn collect(vm: &mut Vm, iterable: &Value) -> PyResult<Rc<Set>> {
    let result = Set::new();
    vm.set_update(&result, iterable).map(|()| result)
}

/// `set | other` and the like, with any iterable.
pub(super) fn combine(vm: &mut Vm, op: BinaryOp, set: &Set, other: &Value) -> PyResult<Rc<Set>> {
    match op {
        BinaryOp::And => intersection(vm, set, other),
        BinaryOp::Subtract => difference(vm, set, other),
        BinaryOp::Xor => collect(vm, other).and_then(|result| toggle_set(vm, &result, set).map(|()| result)),
        _ if storage(other).is_some_and(|other| std::ptr::eq(set, other)) => copy(vm, set),
        _ => copy(vm, set).and_then(|result| vm.set_update(&result, other).map(|()| result)),
    }
}

/// `set |= other` and the like, with any iterable.
pub(in crate::data) fn update_by(vm: &mut Vm, op: BinaryOp, set: &Set, other: &Value) -> PyResult<()> {
    match (op, storage(other), other) {
        (BinaryOp::Or, ..) => return vm.set_update(set, other),
        (BinaryOp::And, ..) => set.swap(&*intersection(vm, set, other)?),
        (_, Some(source), _) if std::ptr::eq(set, source) => set.empty(),
        (BinaryOp::Subtract, ..) => subtract(vm, set, other)?,
        (_, Some(source), _) => toggle_set(vm, set, source)?,
        (.., Value::Dict(dict)) => toggle(vm, set, keys_of(dict))?,
        _ => collect(vm, other).and_then(|source| toggle_set(vm, set, &source))?,
    }
    Ok(())
}
