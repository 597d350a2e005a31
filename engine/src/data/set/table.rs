//! The storage of a set.
//!
//! A set iterates in the order of its slots, so the table probes and grows just as CPython's does. Once a hash
//! that varies between processes has had a say in the layout, the order counts as unknown.

use std::cell::{Cell, RefCell};
use std::mem::{replace, take};

use crate::data::prelude::*;
use crate::data::protocol::Hash;
use crate::value::heap::Container;

const FEWEST_SLOTS: usize = 8;
const LINEAR_PROBES: usize = 9;

/// A Python `set` or `frozenset`.
pub struct Set {
    table: RefCell<Table>,
    has_unknown_order: Cell<bool>,
}

/// An element, with its hash.
#[derive(Clone)]
pub(in crate::data) struct Member {
    pub hash: Hash,
    pub key: Value,
}

#[derive(Clone, Default)]
enum Slot {
    #[default]
    Unused,
    Vacated,
    Taken(Member),
}

struct Table {
    slots: Vec<Slot>,
    /// Taken slots.
    len: usize,
    /// Taken and vacated slots.
    fill: usize,
    /// Where `pop` looks first.
    finger: usize,
}

enum Lookup {
    Found(usize),
    /// Holds the slot for a new member.
    Absent(usize),
}

/// The slots to try for a hash, without end: short runs, which start at scattered places.
fn probes(hash: i64, mask: usize) -> impl Iterator<Item = usize> {
    let starts = std::iter::successors(Some((hash as usize & mask, hash as usize)), move |&(start, perturbation)| {
        let perturbation = perturbation >> 5;
        Some(((start * 5 + 1).wrapping_add(perturbation) & mask, perturbation))
    });
    starts.flat_map(move |(start, _)| start..=if start + LINEAR_PROBES <= mask { start + LINEAR_PROBES } else { start })
}

impl Default for Table {
    fn default() -> Self {
        Self { slots: vec![Slot::Unused; FEWEST_SLOTS], len: 0, fill: 0, finger: 0 }
    }
}

impl Table {
    fn mask(&self) -> usize {
        self.slots.len() - 1
    }

    fn is_crowded(&self, extra: usize) -> bool {
        (self.fill + extra) * 5 >= self.mask() * 3
    }

    fn unused_slot(&self, hash: Hash) -> usize {
        probes(hash.value, self.mask()).find(|&slot| matches!(self.slots[slot], Slot::Unused)).unwrap_or_default()
    }

    fn place(&mut self, slot: usize, member: Member) {
        self.fill += usize::from(matches!(replace(&mut self.slots[slot], Slot::Taken(member)), Slot::Unused));
        self.len += 1;
    }

    fn insert(&mut self, slot: usize, member: Member) {
        let old_fill = self.fill;
        self.place(slot, member);
        if self.fill > old_fill && self.is_crowded(0) {
            self.resize_for_growth();
        }
    }

    fn resize_for_growth(&mut self) {
        self.resize(self.len * if self.len > 50_000 { 2 } else { 4 });
    }

    fn resize(&mut self, more_than: usize) {
        let size = (more_than + 1).next_power_of_two().max(FEWEST_SLOTS);
        if size == self.slots.len() && size == FEWEST_SLOTS && self.fill == self.len {
            return;
        }
        (self.len, self.fill) = (0, 0);
        for slot in replace(&mut self.slots, vec![Slot::Unused; size]) {
            if let Slot::Taken(member) = slot {
                self.place(self.unused_slot(member.hash), member);
            }
        }
    }
}

impl Drop for Table {
    fn drop(&mut self) {
        for slot in take(&mut self.slots) {
            if let Slot::Taken(member) = slot {
                heap::release(member.key);
            }
        }
    }
}

impl Container for Set {
    fn empty(&self) {
        self.has_unknown_order.set(false);
        let old = self.table.take();
        self.table.borrow_mut().finger = old.finger;
    }
}

impl Set {
    /// An empty set.
    pub fn new() -> Rc<Self> {
        heap::track(Self { table: RefCell::default(), has_unknown_order: Cell::new(false) })
    }

    /// A constant of a code object, from its distinct items.
    pub(crate) fn from_constants(items: Vec<Value>) -> Rc<Self> {
        let mut table = Table::default();
        for key in items {
            let hash = Hash::of_constant(&key);
            table.insert(table.unused_slot(hash), Member { hash, key });
        }
        // The compiler and marshal each add the items in an order of their own, which shows after a collision.
        let is_displaced = |(position, slot): (usize, &Slot)| {
            matches!(slot, Slot::Taken(Member { hash, .. })
                if !hash.is_portable() || hash.value as usize & table.mask() != position)
        };
        let has_unknown_order = Cell::new(table.slots.iter().enumerate().any(is_displaced));
        Rc::new(Self { table: RefCell::new(table), has_unknown_order })
    }

    /// The number of elements.
    pub fn len(&self) -> usize {
        self.table.borrow().len
    }

    /// Whether there are no elements.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The elements, in an order that need not be CPython's.
    pub fn items(&self) -> Vec<Value> {
        self.members().map(|member| member.key).collect()
    }

    /// It reads the table as it goes, so the set may change meanwhile.
    pub(in crate::data) fn members(&self) -> impl Iterator<Item = Member> {
        let mut next_slot = 0;
        std::iter::from_fn(move || {
            let (slot, member) = self.member_from(next_slot)?;
            next_slot = slot + 1;
            Some(member)
        })
    }

    /// The first member at or after a slot, and its slot.
    pub(in crate::data) fn member_from(&self, start: usize) -> Option<(usize, Member)> {
        self.table.borrow().slots.iter().enumerate().skip(start).find_map(|(position, slot)| match slot {
            Slot::Taken(member) => Some((position, member.clone())),
            _ => None,
        })
    }

    pub(super) fn is_order_known(&self) -> bool {
        !self.has_unknown_order.get() || self.len() < 2
    }

    pub(in crate::data) fn require_known_order(&self, vm: &mut Vm) -> PyResult<()> {
        if self.is_order_known() { Ok(()) } else { unsupported!(vm, "the order of a set, where it depends on hashing") }
    }

    /// Notes that this set is filled in the order of another.
    pub(in crate::data) fn follow_order_of(&self, source: &Self) {
        self.has_unknown_order.set(self.has_unknown_order.get() || !source.is_order_known());
    }

    /// The hash of a `frozenset`.
    pub(in crate::data) fn hash(&self) -> Hash {
        let shuffle = |hash: u64| (hash ^ 89_869_747 ^ (hash << 16)).wrapping_mul(3_644_798_167);
        let mut mixed = self.members().fold(0, |mixed, member| mixed ^ shuffle(member.hash.value as u64));
        mixed ^= (self.len() as u64 + 1).wrapping_mul(1_927_868_237);
        mixed ^= (mixed >> 11) ^ (mixed >> 25);
        let value = mixed.wrapping_mul(69069).wrapping_add(907_133_923) as i64;
        Hash::mixed(value, self.members().map(|member| member.hash))
    }

    /// Charges for a pass over the slots.
    pub(super) fn spend_on_walk(&self, vm: &mut Vm) -> PyResult<()> {
        let slots = self.table.borrow().slots.len();
        vm.spend(slots / 4)
    }

    fn look_up(&self, vm: &mut Vm, wanted: &Member) -> PyResult<Lookup> {
        let shape = || {
            let table = self.table.borrow();
            (table.mask(), table.len, table.fill)
        };
        let (shape_before, mut vacated) = (shape(), None);
        for position in probes(wanted.hash.value, shape_before.0) {
            let slot = self.table.borrow().slots[position].clone();
            match slot {
                Slot::Unused => return Ok(Lookup::Absent(vacated.unwrap_or(position))),
                Slot::Vacated => vacated = Some(position),
                Slot::Taken(member) if member.hash.value == wanted.hash.value => {
                    vm.spend(1)?;
                    let is_match = vm.equals(&member.key, &wanted.key)?;
                    let is_in_place = || matches!(&self.table.borrow().slots[position], Slot::Taken(_));
                    if shape() != shape_before || !is_in_place() {
                        break;
                    } else if is_match {
                        return Ok(Lookup::Found(position));
                    }
                }
                Slot::Taken(_) => {}
            }
        }
        unsupported!(vm, "changing a set while it compares its elements")
    }

    /// Whether it has a key, if that takes comparing only small `int` or short `str`.
    pub(in crate::data) fn plainly_has(&self, key: &Value) -> Option<bool> {
        let (hash, table) = (Hash::of_text_or_int(key)?.value, self.table.borrow());
        let answer = |position: usize| match &table.slots[position] {
            Slot::Unused => Some(Some(false)),
            Slot::Taken(member) if member.hash.value == hash => Some(member.key.plainly_equals(key).filter(|&is| is)),
            _ => None,
        };
        answer(hash as usize & table.mask()).or_else(|| probes(hash, table.mask()).find_map(answer))?
    }

    pub(super) fn has(&self, vm: &mut Vm, member: &Member) -> PyResult<bool> {
        Ok(matches!(self.look_up(vm, member)?, Lookup::Found(_)))
    }

    pub(super) fn add(&self, vm: &mut Vm, member: Member) -> PyResult<()> {
        let Lookup::Absent(slot) = self.look_up(vm, &member)? else { return Ok(()) };
        self.has_unknown_order.set(self.has_unknown_order.get() || !member.hash.is_portable());
        let has_finalizer = |key: &Value| !key.is_leaf() && vm.has_special(key, name!("__del__"));
        if self.has_unknown_order.get() && has_finalizer(&member.key) && self.members().any(|m| has_finalizer(&m.key)) {
            return unsupported!(
                vm,
                "several objects with finalisers in a set, which die in the order of their hashes"
            );
        }
        let mut table = self.table.borrow_mut();
        // A comparison may have filled the vacated slot.
        let slot = if let Slot::Taken(_) = table.slots[slot] { table.unused_slot(member.hash) } else { slot };
        table.insert(slot, member);
        Ok(())
    }

    fn vacate(&self, slot: usize) -> Option<Value> {
        let mut table = self.table.borrow_mut();
        table.len -= 1;
        if let Slot::Taken(member) = replace(&mut table.slots[slot], Slot::Vacated) { Some(member.key) } else { None }
    }

    /// Whether the member was there.
    pub(super) fn discard(&self, vm: &mut Vm, member: &Member) -> PyResult<bool> {
        let Lookup::Found(slot) = self.look_up(vm, member)? else { return Ok(false) };
        heap::release(self.vacate(slot).into());
        Ok(true)
    }

    pub(super) fn pop(&self) -> Option<Value> {
        let start = {
            let table = self.table.borrow();
            table.finger & table.mask()
        };
        let (slot, _) = self.member_from(start).or_else(|| self.member_from(0))?;
        self.table.borrow_mut().finger = slot + 1;
        self.vacate(slot)
    }

    /// Grows the table at once, ahead of adding so many members.
    pub(super) fn make_room(&self, extra: usize) {
        let mut table = self.table.borrow_mut();
        if table.is_crowded(extra) {
            let needed = table.len + extra;
            table.resize(needed * 2);
        }
    }

    /// Rebuilds the table if over a quarter of it is vacated.
    pub(super) fn tidy(&self) {
        let mut table = self.table.borrow_mut();
        if table.fill - table.len > table.mask() / 4 {
            table.resize_for_growth();
        }
    }

    pub(super) fn merge(&self, vm: &mut Vm, source: &Self) -> PyResult<()> {
        if std::ptr::eq(self, source) || source.is_empty() {
            return Ok(());
        }
        source.spend_on_walk(vm)?;
        self.make_room(source.len());
        self.has_unknown_order.set(self.has_unknown_order.get() || source.has_unknown_order.get());
        if self.table.borrow().fill > 0 {
            return source.members().try_for_each(|member| self.add(vm, member));
        }
        let (mut table, from) = (self.table.borrow_mut(), source.table.borrow());
        let keeps_layout = table.mask() == from.mask() && from.fill == from.len;
        for (position, slot) in from.slots.iter().enumerate() {
            if let Slot::Taken(member) = slot {
                let position = if keeps_layout { position } else { table.unused_slot(member.hash) };
                table.place(position, member.clone());
            }
        }
        Ok(())
    }

    /// Exchanges the contents of two distinct sets.
    pub(super) fn swap(&self, other: &Self) {
        let (mut mine, mut theirs) = (self.table.borrow_mut(), other.table.borrow_mut());
        theirs.finger = mine.finger;
        std::mem::swap(&mut *mine, &mut *theirs);
        self.has_unknown_order.swap(&other.has_unknown_order);
    }
}
