//! The `tuple` and `list` objects.

use std::cell::{Ref, RefCell, RefMut};
use std::ops::Deref;
use std::rc::Rc;

use super::Value;
use super::heap::{self, Container};

/// A Python `tuple`.
pub struct Tuple(Box<[Value]>);

thread_local! {
    static EMPTY_TUPLE: Rc<Tuple> = Rc::new(Tuple(Box::default()));
}

impl Tuple {
    /// A tuple of these items. There is only one empty tuple.
    pub fn new(items: impl Into<Box<[Value]>>) -> Rc<Self> {
        let items = items.into();
        if items.is_empty() { EMPTY_TUPLE.with(Rc::clone) } else { Rc::new(Self(items)) }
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
        heap::release_all(std::mem::take(&mut self.0));
    }
}

/// A Python `list`.
pub struct List(RefCell<Vec<Value>>);

impl List {
    /// A list of these items.
    pub fn new(items: Vec<Value>) -> Rc<Self> {
        heap::track(Self(RefCell::new(items)))
    }

    /// The items. Let go of them before running Python code, which may change the list.
    #[inline]
    pub fn items(&self) -> Ref<'_, Vec<Value>> {
        self.0.borrow()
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
