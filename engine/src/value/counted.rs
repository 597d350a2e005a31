//! Reference counting without a look at the kind of object.
//!
//! The derived `Clone` and the drop glue branch over every variant, out of line. With them, the benchmarks of closures
//! and of methods spent about a tenth of their time there.

#![allow(unsafe_code, reason = "a measured gain")]

use std::mem::forget;
use std::ptr;
use std::rc::Rc;

use super::Value;

impl Value {
    /// The value's `Rc`, with its type forgotten. It serves to count, and must never drop the last reference.
    #[inline(always)]
    fn counter(&self) -> Option<&Rc<()>> {
        // SAFETY: `Value` is `repr(u64)`, so a variant's field is its second word. In every variant that is not
        // inline, that is an `Rc` of a sized type: a pointer to a block that starts with the counts, whatever the type.
        (!self.is_inline()).then(|| unsafe { &*ptr::from_ref(self).cast::<u64>().add(1).cast::<Rc<()>>() })
    }

    /// The address and the reference count of a counted object.
    #[inline]
    pub(super) fn allocation(&self) -> Option<(usize, usize)> {
        self.counter().map(|counter| (Rc::as_ptr(counter).addr(), Rc::strong_count(counter)))
    }

    /// Drops the value if that frees nothing. The last reference to an object is given back.
    #[inline(always)]
    pub(crate) fn drop_unless_last(self) -> Option<Self> {
        match self.counter() {
            Some(counter) if Rc::strong_count(counter) == 1 => return Some(self),
            // SAFETY: the copy takes over the reference of `self`, which is forgotten. Another remains, so dropping
            // the copy only lowers the count.
            Some(counter) => drop(unsafe { ptr::read(counter) }),
            None => {}
        }
        forget(self);
        None
    }
}

impl Clone for Value {
    #[inline(always)]
    fn clone(&self) -> Self {
        forget(self.counter().cloned());
        // SAFETY: the copy owns nothing, or else the reference that was just counted.
        unsafe { ptr::read(self) }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::value::Str;

    #[test]
    fn a_value_counts_as_its_rc_does() {
        let text = Str::new("text");
        let value = Value::from(text.clone());
        let copy = value.clone();
        assert_eq!(Rc::strong_count(&text), 3);
        assert!(copy.drop_unless_last().is_none());
        assert_eq!(Rc::strong_count(&text), 2);
        drop(text);
        assert!(matches!(value.drop_unless_last(), Some(Value::Str(last)) if &**last == "text"));
    }
}
