//! The `tuple` and `list` objects.

use std::cell::{Ref, RefCell, RefMut};
use std::mem::ManuallyDrop;
use std::ops::Deref;
use std::rc::Rc;

use smallvec::SmallVec;

use super::heap::{self, Container};
use super::{Value, allocate, gather};

/// A Python `tuple`.
pub struct Tuple(ManuallyDrop<SmallVec<[Value; 3]>>);

thread_local! {
    static EMPTY_TUPLE: Rc<Tuple> = Rc::new(Tuple(ManuallyDrop::default()));
}

impl Tuple {
    /// A tuple of these items. There is only one empty tuple.
    #[inline]
    pub fn new(items: impl IntoIterator<Item = Value, IntoIter: ExactSizeIterator>) -> Rc<Self> {
        let items = items.into_iter();
        match items.len() {
            0 => EMPTY_TUPLE.with(Rc::clone),
            len => allocate(|| Self(ManuallyDrop::new(gather(items, len)))),
        }
    }

    /// The items of a tuple that nothing else holds.
    pub(crate) fn unshared_items(self: &mut Rc<Self>) -> Option<&mut [Value]> {
        Rc::get_mut(self).map(|tuple| &mut tuple.0[..])
    }
}

impl Deref for Tuple {
    type Target = [Value];

    #[inline]
    fn deref(&self) -> &[Value] {
        &self.0
    }
}

impl Drop for Tuple {
    fn drop(&mut self) {
        heap::release_backwards(&mut self.0);
        if self.0.spilled() {
            drop(std::mem::take(&mut *self.0));
        }
    }
}

/// A Python `list`.
pub struct List(RefCell<Vec<Value>>);

impl List {
    /// A list of these items.
    #[inline(always)]
    pub fn new(items: Vec<Value>) -> Rc<Self> {
        heap::track(Self(RefCell::new(items)))
    }

    /// The items. Let go of them before running Python code, which may change the list.
    #[inline]
    pub fn items(&self) -> Ref<'_, Vec<Value>> {
        self.0.borrow()
    }

    /// The items, unless they are in use.
    #[inline(always)]
    pub(crate) fn try_items(&self) -> Option<RefMut<'_, Vec<Value>>> {
        self.0.try_borrow_mut().ok()
    }

    #[inline]
    pub(crate) fn items_mut(&self) -> RefMut<'_, Vec<Value>> {
        self.0.borrow_mut()
    }
}

impl Container for List {
    fn empty(&self) {
        heap::release_all(self.0.take());
    }
}

impl Drop for List {
    fn drop(&mut self) {
        self.empty();
    }
}
