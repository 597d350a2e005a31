//! The running frames.

use std::iter::successors;
use std::mem::{ManuallyDrop, forget, replace, swap};
use std::ops::{Index, IndexMut};

use super::Frame;
use crate::value::Value;

/// The running frames, indexed by depth. A placeholder lies below them, so that the innermost is one load away.
///
/// Above them lie empty frames from earlier calls. A call fills the first of those, the *spare*, where it is.
#[expect(clippy::vec_box, reason = "frames move between here and their generators, so each is a pointer")]
pub(crate) struct Frames {
    innermost: Box<Frame>,
    /// The address of its first value, which is so one load nearer. A frame's values do not move while it runs.
    values: *mut Value,
    /// Those below the innermost, then the empty ones.
    others: Vec<Box<Frame>>,
    len: usize,
    /// The level of the frame that holds the handled exception: the innermost generator's, or else the placeholder.
    pub handler: usize,
}

impl Frames {
    pub fn new() -> Self {
        let mut innermost = Frame::idle();
        Self { values: innermost.values.as_mut_ptr(), innermost, others: Vec::with_capacity(8), len: 0, handler: 0 }
    }

    /// The placeholder, while nothing runs.
    #[inline(always)]
    pub fn innermost(&self) -> &Frame {
        &self.innermost
    }

    #[inline(always)]
    pub fn innermost_mut(&mut self) -> &mut Frame {
        &mut self.innermost
    }

    /// Where the values of the innermost frame start.
    #[inline(always)]
    pub fn innermost_values(&self) -> *mut Value {
        self.values
    }

    #[inline(always)]
    pub fn has_spare(&self) -> bool {
        self.len < self.others.len()
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.len
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    #[inline(always)]
    pub fn last(&self) -> Option<&Frame> {
        (!self.is_empty()).then_some(&self.innermost)
    }

    /// The frame below the innermost.
    #[inline(always)]
    pub fn caller(&self) -> &Frame {
        &self.others[self.len - 1]
    }

    /// The placeholder is at level 0, and a frame at one more than its depth.
    #[inline(always)]
    fn at_level(&self, level: usize) -> &Frame {
        if level < self.len { &self.others[level] } else { &self.innermost }
    }

    #[inline(always)]
    fn at_level_mut(&mut self, level: usize) -> &mut Frame {
        if level < self.len { &mut self.others[level] } else { &mut self.innermost }
    }

    /// What the running generators are handling, innermost first, and then what the thread is.
    pub fn handled(&self) -> impl Iterator<Item = &Value> {
        let outer = |&level: &usize| (level > 0).then(|| self.at_level(level).outer_handler);
        successors(Some(self.handler), outer).map(|level| &self.at_level(level).handled)
    }

    /// The first of those.
    pub fn handled_mut(&mut self) -> &mut Value {
        &mut self.at_level_mut(self.handler).handled
    }

    /// Outermost first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Frame> + ExactSizeIterator {
        (0..self.len()).map(|depth| &self[depth])
    }

    /// The innermost frame and the spare, if there is one yet.
    #[inline(always)]
    pub fn try_with_spare(&mut self) -> Option<(&mut Frame, &mut Frame)> {
        Some((&mut self.innermost, self.others.get_mut(self.len)?))
    }

    /// The innermost frame and the spare.
    #[inline(always)]
    pub fn with_spare(&mut self) -> (&mut Frame, &mut Frame) {
        if !self.has_spare() {
            self.add_spare();
        }
        (&mut self.innermost, &mut self.others[self.len])
    }

    #[cold]
    fn add_spare(&mut self) {
        self.others.push(Frame::idle());
    }

    /// Makes the spare, which must be there, the innermost frame.
    #[inline(always)]
    pub fn enter_spare(&mut self) {
        let spare = &mut self.others[self.len];
        self.values = spare.values.as_mut_ptr();
        swap(&mut self.innermost, spare);
        self.len += 1;
    }

    /// Makes the innermost frame the spare, which is yet to be emptied or taken.
    #[inline(always)]
    pub fn leave(&mut self) -> &mut Frame {
        let below = self.len.wrapping_sub(1);
        let spare = &mut self.others[below];
        self.values = spare.values.as_mut_ptr();
        swap(&mut self.innermost, spare);
        self.len = below;
        spare
    }

    /// Takes out the spare, and leaves an empty frame in its place.
    #[inline(always)]
    pub fn take_spare(&mut self) -> Box<Frame> {
        let spare = &mut self.others[self.len];
        let stand_in = spare.displaced.take().unwrap_or_else(Frame::idle);
        replace(spare, stand_in)
    }

    /// Makes a frame from elsewhere the innermost. It keeps the spare, which must be there, until it leaves.
    #[inline(always)]
    pub fn push(&mut self, frame: Box<Frame>) -> &mut Frame {
        let frame = ManuallyDrop::new(frame);
        let spare = &mut self.others[self.len];
        let mut frame = ManuallyDrop::into_inner(frame);
        self.values = frame.values.as_mut_ptr();
        let displaced = replace(spare, replace(&mut self.innermost, frame));
        forget(self.innermost.displaced.replace(displaced));
        self.len += 1;
        &mut self.innermost
    }

    /// Takes out the innermost frame, which was pushed.
    #[inline(always)]
    pub fn pop_pushed(&mut self) -> Box<Frame> {
        self.len = self.len.wrapping_sub(1);
        let caller = &mut self.others[self.len];
        let displaced = self.innermost.displaced.take().expect("a pushed frame keeps the spare");
        self.values = caller.values.as_mut_ptr();
        replace(&mut self.innermost, replace(caller, displaced))
    }

    /// Takes out the innermost frame.
    #[inline(always)]
    pub fn pop(&mut self) -> Box<Frame> {
        self.leave();
        self.take_spare()
    }

    /// Frees the running frames, and keeps the empty ones for later runs.
    pub fn close(&mut self) {
        while !self.is_empty() {
            self.pop();
        }
        self.innermost.handled = Value::Null;
        self.others.drain(..).for_each(Frame::set_aside);
    }
}

impl Index<usize> for Frames {
    type Output = Frame;

    #[inline(always)]
    fn index(&self, depth: usize) -> &Frame {
        self.at_level(depth + 1)
    }
}

impl IndexMut<usize> for Frames {
    #[inline(always)]
    fn index_mut(&mut self, depth: usize) -> &mut Frame {
        self.at_level_mut(depth + 1)
    }
}
