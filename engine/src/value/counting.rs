//! Counts the references to any value without asking which variant it is.
//!
//! This is the engine's only `unsafe`. A derived `Clone` is a call and a jump table, and so is every drop, while the
//! interpreter does one or the other in most instructions. Nothing here depends on the code that is run.

#![expect(unsafe_code, reason = "copying and releasing values takes a fifth of the time otherwise")]

use std::mem::{ManuallyDrop, forget};
use std::ptr;
use std::rc::Rc;

use super::Value;

#[repr(C)]
struct Counted {
    tag: u64,
    counter: Rc<()>,
}

impl Value {
    /// The `Rc` of a counted object, with its type erased. It must never be dropped as the last one.
    #[inline(always)]
    fn counter(&self) -> Option<&Rc<()>> {
        if self.is_inline() {
            return None;
        }
        // SAFETY: `repr(u64)` lays out each variant as a `repr(C)` struct behind its tag, and each that is not inline holds one
        // `Rc` of a sized type. That points to a `repr(C)` record which starts with the counts, as the test below checks.
        Some(unsafe { &(*ptr::from_ref(self).cast::<Counted>()).counter })
    }

    /// The address and the reference count of a counted object.
    #[inline(always)]
    pub(super) fn allocation(&self) -> Option<(usize, usize)> {
        self.counter().map(|counter| (Rc::as_ptr(counter).addr(), Rc::strong_count(counter)))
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
}
