//! Counts the references to any value without asking which variant it is.
//!
//! A derived `Clone` is a call and a jump table, and so is every drop, while the
//! interpreter does one or the other in most instructions. Nothing here depends on the code that is run.

#![expect(unsafe_code, reason = "copying and releasing values takes a fifth of the time otherwise")]

use std::cell::Cell;
use std::mem::{ManuallyDrop, forget};
use std::ptr;
use std::rc::Rc;

use super::Value;

#[repr(C)]
struct Counted {
    tag: u32,
    counter: Rc<()>,
}

impl Value {
    /// The `Rc` of a counted object, with its type erased. It must never be dropped as the last one.
    #[inline(always)]
    fn counter(&self) -> Option<&Rc<()>> {
        if self.is_inline() {
            return None;
        }
        // SAFETY: `repr(u32)` lays out each variant as a `repr(C)` struct behind its tag, and each that is not inline holds one
        // `Rc` of a sized type. That points to a `repr(C)` record which starts with the counts, as the test below checks.
        Some(unsafe { &(*ptr::from_ref(self).cast::<Counted>()).counter })
    }

    /// The address and the reference count of a counted object.
    #[inline(always)]
    pub(super) fn allocation(&self) -> Option<(usize, usize)> {
        self.counter().map(|counter| (Rc::as_ptr(counter).addr(), Rc::strong_count(counter)))
    }

    /// `mem::take`, which would write both words.
    #[inline(always)]
    pub(crate) fn take(&mut self) -> Self {
        // SAFETY: the value moves out, and what is left has the tag of the first variant, which holds nothing.
        unsafe {
            let value = ptr::read(self);
            ptr::from_mut(self).cast::<u32>().write(0);
            value
        }
    }

    /// Drops this reference, unless it is the last one to a counted object. Then it is given back.
    #[inline(always)]
    pub(crate) fn into_last(self) -> Option<Self> {
        let value = ManuallyDrop::new(self);
        match value.counter() {
            Some(counter) if Rc::strong_count(counter) == 1 => return Some(ManuallyDrop::into_inner(value)),
            // SAFETY: `value` is not dropped, so its reference moves here. Another remains, so only the count changes.
            Some(counter) => drop(unsafe { ptr::read(counter) }),
            None => {}
        }
        None
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        forget(self.counter().cloned());
        // SAFETY: the copy owns the reference that was just counted, or else owns nothing.
        unsafe { ptr::read(self) }
    }
}

/// A place for a value. Reading it costs no borrow flag, as it runs no code that could write it.
#[derive(Default)]
pub(crate) struct ValueCell(Cell<Value>);

impl ValueCell {
    #[expect(clippy::declare_interior_mutable_const, reason = "each use is to be a new cell")]
    pub const NULL: Self = Self(Cell::new(Value::Null));

    /// `read` must not use any cell.
    #[inline(always)]
    fn read<T>(&self, read: impl FnOnce(&Value) -> T) -> T {
        // SAFETY: a cell is not shared between threads, and the two callers below only look at a tag and a count.
        read(unsafe { &*self.0.as_ptr() })
    }

    #[inline(always)]
    pub fn get(&self) -> Value {
        self.read(Value::clone)
    }

    /// The value, unless it is `Null`.
    #[inline(always)]
    pub fn present(&self) -> Option<Value> {
        self.read(
            #[inline(always)]
            |value| if value.is_null() { None } else { Some(value.clone()) },
        )
    }

    #[inline(always)]
    pub fn replace(&self, value: Value) -> Value {
        self.0.replace(value)
    }

    #[inline(always)]
    pub fn get_mut(&mut self) -> &mut Value {
        self.0.get_mut()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::{Dict, Str};

    fn check<T>(object: Rc<T>, variant: fn(Rc<T>) -> Value) {
        let value = variant(object.clone());
        let copy = value.clone();
        assert_eq!(copy.allocation(), Some((Rc::as_ptr(&object).addr(), 3)));
        assert!(copy.into_last().is_none());
        assert_eq!(Rc::strong_count(&object), 2);
        drop(object);
        assert!(value.into_last().is_some());
    }

    #[test]
    fn an_erased_counter_is_the_objects_own() {
        check(Rc::new(1.into()), Value::BigInt);
        check(Str::new("text"), Value::Str);
        check(Dict::new(), Value::Dict);
    }

    #[test]
    fn taking_a_value_leaves_null() {
        let mut place = Value::str("text");
        assert!(place.take().is_last() && place.is_null());
    }
}
