//! The running frames.

use std::iter::successors;
use std::mem::replace;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

use super::Frame;
use crate::code::CodeObject;
use crate::interpreter::Code;
use crate::value::Value;

thread_local! {
    static NO_CODE: Rc<Code> = Code::load(Rc::new(CodeObject::default()));
}

/// The running frames, indexed by depth. A placeholder lies below them, so that the innermost is one load away.
#[expect(clippy::vec_box, reason = "frames move between here and their generators, so each is a pointer")]
pub(crate) struct Frames {
    /// The placeholder, while nothing runs.
    pub innermost: Box<Frame>,
    outer: Vec<Box<Frame>>,
    /// The level of the frame that holds the handled exception: the innermost generator's, or else the placeholder.
    pub handler: usize,
}

impl Frames {
    pub fn new() -> Self {
        Self { innermost: NO_CODE.with(Frame::spare), outer: Vec::with_capacity(8), handler: 0 }
    }

    #[inline(always)]
    pub fn len(&self) -> usize {
        self.outer.len()
    }

    #[inline(always)]
    pub fn is_empty(&self) -> bool {
        self.outer.is_empty()
    }

    #[inline(always)]
    pub fn last(&self) -> Option<&Frame> {
        (!self.is_empty()).then_some(&self.innermost)
    }

    /// The frame below the innermost.
    #[inline(always)]
    pub fn caller(&self) -> &Frame {
        self.outer.last().expect("a frame is running")
    }

    /// The placeholder is at level 0, and a frame at one more than its depth.
    #[inline(always)]
    fn at_level(&self, level: usize) -> &Frame {
        self.outer.get(level).unwrap_or(&self.innermost)
    }

    #[inline(always)]
    fn at_level_mut(&mut self, level: usize) -> &mut Frame {
        self.outer.get_mut(level).unwrap_or(&mut self.innermost)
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

    /// Whether [`Self::push`] need not allocate.
    #[inline(always)]
    pub fn has_room(&self) -> bool {
        self.outer.len() != self.outer.capacity()
    }

    #[inline(always)]
    pub fn push(&mut self, frame: Box<Frame>) {
        self.outer.push(replace(&mut self.innermost, frame));
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Box<Frame> {
        let caller = self.outer.pop().expect("a frame is running");
        replace(&mut self.innermost, caller)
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
