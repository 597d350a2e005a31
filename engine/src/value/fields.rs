//! The numbered fields of an instance.

use std::cell::{Cell, RefCell};
use std::mem::{ManuallyDrop, replace, take};

use super::{Value, ValueCell};
use crate::types::Type;

/// Exceptions, tracebacks and small objects need no second allocation.
const FEW: usize = Type::BaseException.field_count();

/// Dropping it frees nothing. Its values must be taken first, and if there are more than a few, it must be truncated.
pub(super) struct Fields {
    /// Those that are not in use are `Null`.
    few: ManuallyDrop<[ValueCell; FEW]>,
    #[expect(clippy::box_collection, reason = "most instances have none, and are smaller so")]
    more: ManuallyDrop<RefCell<Option<Box<Vec<Value>>>>>,
    len: Cell<usize>,
}

impl Fields {
    /// So many that are `Null`.
    #[inline(always)]
    pub fn new(len: usize) -> Self {
        #[cold]
        #[expect(clippy::box_collection, reason = "as for the field")]
        fn more(count: usize) -> Box<Vec<Value>> {
            Box::new(vec![Value::Null; count])
        }
        let more = ManuallyDrop::new(RefCell::new((len > FEW).then(|| more(len - FEW))));
        Self { few: ManuallyDrop::new([const { ValueCell::NULL }; FEW]), more, len: Cell::new(len) }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len.get()
    }

    /// The field, if it is one of those that are quickest to reach.
    #[inline(always)]
    pub fn near(&self, index: usize) -> Option<&ValueCell> {
        self.few.get(index)
    }

    /// `Null` past the end.
    #[inline(always)]
    pub fn get(&self, index: usize) -> Value {
        self.near(index).map_or_else(|| self.with_far(index, |field| field.clone()), ValueCell::get)
    }

    /// Gives the old value of a field that is there.
    #[inline(always)]
    pub fn replace(&self, index: usize, value: Value) -> Value {
        match self.near(index) {
            Some(field) => field.replace(value),
            None => self.with_far(index, |field| replace(field, value)),
        }
    }

    #[inline(always)]
    pub fn take(&self, index: usize) -> Value {
        self.replace(index, Value::Null)
    }

    #[inline(never)]
    fn with_far(&self, index: usize, visit: impl FnOnce(&mut Value) -> Value) -> Value {
        self.more.borrow_mut().as_mut().and_then(|more| more.get_mut(index - FEW)).map(visit).unwrap_or_default()
    }

    /// Adds a field that is `Null`.
    #[inline(always)]
    pub fn grow(&self) {
        self.len.set(self.len() + 1);
        if self.len() > FEW {
            self.more.borrow_mut().get_or_insert_default().push(Value::Null);
        }
    }

    /// Removes the fields from `len` on, which must be `Null`.
    pub fn truncate(&self, len: usize) {
        self.len.set(len);
        self.more.borrow_mut().take_if(|_| len <= FEW);
        self.more.borrow_mut().iter_mut().for_each(|more| more.truncate(len - FEW));
    }

    /// All of them, if they are few.
    #[inline(always)]
    pub fn all_near(&mut self) -> Option<[&mut Value; FEW]> {
        (self.len() <= FEW).then(|| self.few.each_mut().map(ValueCell::get_mut))
    }

    /// Moves them all out.
    pub fn take_all(&mut self) -> Self {
        let few = ManuallyDrop::new(take(&mut *self.few));
        Self { few, more: take(&mut self.more), len: take(&mut self.len) }
    }
}
