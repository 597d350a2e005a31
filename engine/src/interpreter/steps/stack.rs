//! A frame's values as steps use them: what would be out of bounds is nothing, and never a panic.

use std::mem::{forget, replace};

use super::{Link, Next, Step};
use crate::Vm;
use crate::value::{Value, heap};

/// The values in use, and the `N` free places above them.
#[inline(always)]
pub(super) fn room<const N: usize>(values: &mut [Value], top: usize) -> Option<(&mut [Value], &mut [Value; N])> {
    let (used, free) = values.split_at_mut_checked(top)?;
    Some((used, free.first_chunk_mut()?))
}

/// The `N` values on top of the stack, after all that are below them.
#[inline(always)]
pub(super) fn operands<const N: usize>(values: &mut [Value], top: usize) -> Option<(&mut [Value], &mut [Value; N])> {
    values.get_mut(..top)?.split_last_chunk_mut()
}

/// Stores to a place that owns nothing.
#[inline(always)]
pub(super) fn set(place: &mut Value, value: Value) {
    forget(replace(place, value));
}

/// A value that may be shown to the program.
#[inline(always)]
pub(super) fn known(value: &Value) -> Option<&Value> {
    (!matches!(value, Value::Null | Value::Missing(_))).then_some(value)
}

impl Vm {
    /// Ends an instruction that has filled `count` free places.
    #[inline(always)]
    pub(super) fn pushed(&mut self, count: usize, step: &Step) -> Option<Next> {
        self.frame_mut().top += count;
        Some(step.next.follow(self))
    }

    /// Ends an instruction that has emptied `count` places, by dropping a value.
    #[inline(always)]
    pub(super) fn popped(&mut self, count: usize, dropped: Value, step: &Step) -> Option<Next> {
        self.frame_mut().top -= count;
        Some(self.let_go(dropped, step, &step.next))
    }

    #[inline(always)]
    pub(super) fn let_go(&mut self, value: Value, step: &Step, link: &Link) -> Next {
        match value.into_last() {
            None => link.follow(self),
            Some(last) => self.let_die(step, link, last),
        }
    }

    #[inline(never)]
    fn let_die(&mut self, step: &Step, link: &Link, value: Value) -> Next {
        drop(value);
        let frame = self.frame_mut();
        (frame.at, frame.next) = (step.at as usize, link.index as usize);
        if heap::has_pending() { Next::PAUSE } else { Next(frame.next) }
    }
}
