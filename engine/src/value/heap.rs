//! How objects die.
//!
//! `Drop` never runs Python. An object with a finaliser moves itself to the pending list, which the
//! interpreter drains right after the releasing instruction. While that list is not empty, containers put
//! their items behind it too, so that objects die in the order of CPython's depth-first deallocation. The same
//! list bounds the recursion of `Drop`.
//!
//! There is no cycle collector, as the reference runs without one. Containers that may close a cycle are tracked
//! instead, and emptied when their run ends.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::Value;

const MAX_DROP_DEPTH: u32 = 50;
const FEWEST_TRACKED_BEFORE_SWEEP: usize = 32;

/// Work that was left for the interpreter, mostly by a dying object.
pub(crate) enum Pending {
    /// Drop this reference.
    Release(Value),
    /// Run this object's finaliser, then drop it.
    Finalize(Value),
    /// Halt if this dict key, which a lookup by name has met, has an `__eq__` of its own.
    CheckKey(Value),
}

/// An object that can close a reference cycle.
pub(crate) trait Container {
    /// Releases every value held.
    fn empty(&self);
}

thread_local! {
    static HAS_PENDING: Cell<bool> = const { Cell::new(false) };
    static DROP_DEPTH: Cell<u32> = const { Cell::new(0) };
    static LEAKED: RefCell<Vec<Value>> = const { RefCell::new(Vec::new()) };
    static PENDING: RefCell<Vec<Pending>> = const { RefCell::new(Vec::new()) };
    static TRACKED: RefCell<Vec<Weak<dyn Container>>> = const { RefCell::new(Vec::new()) };
}

/// Drops a value that a container held. Every `Drop` of a container goes through here.
#[inline(always)]
pub(crate) fn release(value: Value) {
    if value.is_inline() {
        std::mem::forget(value);
    } else if has_pending() {
        release_in_turn(value);
    } else if let Some(last) = value.into_last() {
        release_in_turn(last);
    }
}

#[inline(never)]
fn release_in_turn(value: Value) {
    if value.is_leaf() {
        return;
    }
    let depth = DROP_DEPTH.get();
    if has_pending() || depth > MAX_DROP_DEPTH {
        return defer(Pending::Release(value));
    }
    DROP_DEPTH.set(depth + 1);
    drop(value);
    DROP_DEPTH.set(depth);
}

/// Drops an instruction's operand at once, and says whether that may have made a finaliser due.
#[inline(always)]
pub(crate) fn discard(value: Value) -> bool {
    value.into_last().is_some_and(discard_last)
}

#[inline(never)]
fn discard_last(value: Value) -> bool {
    drop(value);
    has_pending()
}

/// Releases the values from last to first, as CPython does for sequences and slots.
#[inline(always)]
pub(crate) fn release_backwards(values: &mut [Value]) {
    for value in values.iter_mut().rev() {
        release(value.take());
    }
}

/// The same for values that are not needed again. It spares the drop of each emptied place.
#[inline(always)]
pub(crate) fn release_all(values: impl Into<Vec<Value>>) {
    let mut values = values.into();
    while let Some(value) = values.pop() {
        release(value);
    }
}

#[cold]
pub(crate) fn defer(work: Pending) {
    HAS_PENDING.set(true);
    // At the end of a thread the list may be gone; dropping the work there could recurse without bound.
    let mut work = std::mem::ManuallyDrop::new(Some(work));
    let _ = PENDING.try_with(|pending| pending.borrow_mut().extend(work.take()));
}

#[inline(always)]
pub(crate) fn has_pending() -> bool {
    HAS_PENDING.get()
}

/// Moves the pending work onto `stack`, so that the earliest is popped first.
pub(crate) fn take_pending(stack: &mut Vec<Pending>) {
    if HAS_PENDING.replace(false) {
        PENDING.with_borrow_mut(|pending| stack.extend(pending.drain(..).rev()));
    }
}

/// Allocates a container that [`empty_all`] will empty if it is still alive.
#[inline(always)]
pub(crate) fn track<T: Container + 'static>(container: T) -> Rc<T> {
    let container = Rc::new(container);
    register(Rc::downgrade(&container) as Weak<dyn Container>);
    container
}

/// Whether a container that is seldom changed has been tracked. As it was made, it holds only older objects.
#[derive(Default)]
pub(super) struct Tracking(Cell<bool>);

impl Tracking {
    /// Whether the container may be given a value with no call of [`Self::note_store`].
    #[inline(always)]
    pub fn covers(&self, stored: &Value) -> bool {
        stored.is_leaf() || self.0.get()
    }

    /// To be called as `owner` is given a value. That closes a cycle only if something else refers to the owner.
    #[inline(always)]
    pub fn note_store<T: Container + 'static>(&self, owner: &Rc<T>, stored: &Value) {
        if !stored.is_leaf() && Rc::strong_count(owner) > 1 && !self.0.replace(true) {
            register(Rc::downgrade(owner) as Weak<dyn Container>);
        }
    }
}

#[inline(never)]
fn register(container: Weak<dyn Container>) {
    TRACKED.with_borrow_mut(|tracked| {
        // An entry holds on to the memory of its object, and most objects die young.
        while tracked.pop_if(|entry| entry.strong_count() == 0).is_some() {}
        if tracked.len() == tracked.capacity() {
            tracked.retain(|entry| entry.strong_count() > 0);
            tracked.reserve(tracked.len().max(FEWEST_TRACKED_BEFORE_SWEEP));
        }
        tracked.push(container);
    });
}

/// Exempts every container made so far from [`empty_all`].
pub(crate) fn untrack_all() {
    TRACKED.with_borrow_mut(Vec::clear);
}

/// Frees all that is pending, without running a finaliser.
pub(crate) fn discard_pending() {
    let mut stack = Vec::new();
    take_pending(&mut stack);
    while let Some(work) = stack.pop() {
        drop(work);
        take_pending(&mut stack);
    }
}

/// Keeps a value alive until its run ends, as CPython does with a reference that it loses.
#[inline(always)]
pub(crate) fn leak(value: Value) {
    if value.is_inline() { std::mem::forget(value) } else { leak_object(value) }
}

#[cold]
fn leak_object(value: Value) {
    LEAKED.with_borrow_mut(|leaked| leaked.push(value));
}

/// Breaks every cycle, without running a finaliser.
pub(crate) fn empty_all() {
    loop {
        discard_pending();
        if let Some(entry) = TRACKED.with_borrow_mut(Vec::pop) {
            entry.upgrade().inspect(|container| container.empty());
        } else if let Some(value) = LEAKED.with_borrow_mut(Vec::pop) {
            release(value);
        } else {
            return;
        }
    }
}
