//! Remembers where in a class's ancestry a name is defined, or that it is not.
//!
//! It holds positions and no values, so it keeps nothing alive, and survives the rebinding of a class attribute.

use std::cell::Cell;

const SIZE: usize = 1024;

/// The index of a class in the method resolution order, and a position in its dict.
pub(super) type Location = (u32, u32);

#[derive(Clone, Copy)]
struct Entry {
    class: usize,
    name: usize,
    epoch: u64,
    location: Option<Location>,
}

thread_local! {
    static EPOCH: Cell<u64> = const { Cell::new(1) };
    static ENTRIES: [Cell<Entry>; SIZE] = const { [const { Cell::new(Entry { class: 0, name: 0, epoch: 0, location: None }) }; SIZE] };
}

/// To be called when any class gains or loses a name, or is made: it may have a dead class's address.
pub(crate) fn invalidate() {
    EPOCH.set(EPOCH.get() + 1);
}

#[inline(always)]
pub(super) fn epoch() -> u64 {
    EPOCH.get()
}

/// `class` and `name` are addresses. That of a name must never be reused.
#[inline(always)]
pub(super) fn locate(class: usize, name: usize, search: impl FnOnce() -> Option<Location>) -> Option<Location> {
    let (index, epoch) = (((class >> 5) ^ (name >> 4)) % SIZE, EPOCH.get());
    let entry = ENTRIES.with(|entries| entries[index].get());
    if entry.class == class && entry.name == name && entry.epoch == epoch {
        return entry.location;
    }
    let location = search();
    ENTRIES.with(|entries| entries[index].set(Entry { class, name, epoch, location }));
    location
}
