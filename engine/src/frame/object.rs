//! The frame object: made on first need, it points at its frame wherever that is, and inherits it at the end.

use std::cell::{Cell, RefCell};
use std::rc::{Rc, Weak};

use super::Frame;
use crate::error::raise;
use crate::generator::{Generator, State};
use crate::interpreter::Code;
use crate::value::heap::{self, Container};
use crate::value::{Dict, Value};
use crate::{PyResult, Vm};

/// Where a frame object's frame is.
pub(crate) enum Home {
    /// Among the running frames, at this depth.
    Thread(usize),
    /// In its generator, which is not running it.
    Generator(Weak<Generator>),
    /// In the frame object, since it ended.
    Own(Box<Frame>),
}

/// How far a frame has come.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum FrameState {
    /// Its generator has not started.
    Unstarted,
    /// It is running, or has called what is.
    Running,
    /// Its generator has yielded.
    Suspended,
    /// It has returned or unwound, or its generator was closed.
    Finished,
    /// It has finished, and `clear()` has emptied it.
    Cleared,
}

/// Python's `frame` object. The [`Vm`] reads it, since a running frame is the `Vm`'s.
pub struct FrameObject {
    pub(crate) home: RefCell<Home>,
    /// `f_trace`, or `Null`.
    pub(crate) tracer: RefCell<Value>,
    pub(crate) traces_lines: Cell<bool>,
    pub(crate) traces_opcodes: Cell<bool>,
    /// `f_back` of a finished frame.
    last_caller: RefCell<Option<Rc<FrameObject>>>,
    /// Names that were written through `f_locals` and have no slot.
    pub(super) extras: RefCell<Option<Rc<Dict>>>,
    /// The dict that `PyEval_GetLocals` hands out.
    pub(super) locals_cache: RefCell<Option<Rc<Dict>>>,
    /// Values that `f_locals` overwrote. CPython's stack may still borrow them.
    pub(super) overwritten: RefCell<Vec<Value>>,
    /// How many operations on `extras` are under way, running a key's `__hash__` or `__eq__`.
    pub(super) extras_in_use: Cell<u32>,
    /// Whether an assignment to `f_lineno` is under way.
    pub(super) is_jumping: Cell<bool>,
}

impl FrameObject {
    #[inline(never)]
    pub(crate) fn new(home: Home) -> Rc<Self> {
        heap::track(Self {
            home: RefCell::new(home),
            tracer: RefCell::default(),
            traces_lines: Cell::new(true),
            traces_opcodes: Cell::new(false),
            last_caller: RefCell::default(),
            extras: RefCell::default(),
            locals_cache: RefCell::default(),
            overwritten: RefCell::default(),
            extras_in_use: Cell::new(0),
            is_jumping: Cell::new(false),
        })
    }

    /// Where its frame is among the running ones.
    #[inline(always)]
    pub(crate) fn depth(&self) -> Option<usize> {
        if let Home::Thread(depth) = *self.home.borrow() { Some(depth) } else { None }
    }

    #[inline(never)]
    fn with_idle_frame<T>(&self, read: impl FnOnce(&Frame) -> T) -> T {
        match &*self.home.borrow() {
            Home::Generator(owner) => read(&owner.upgrade().expect("a dying generator hands its frame on").frame()),
            Home::Own(frame) => read(frame),
            Home::Thread(_) => unreachable!("the frame is not running"),
        }
    }

    #[inline(always)]
    pub(super) fn take_over(&self, mut frame: Box<Frame>, caller: Option<Rc<FrameObject>>) {
        // A generator that never started is made to look as if it had.
        if frame.is_incomplete() {
            frame.at = (frame.code.first_traceable + 1).min(frame.code.ops.len() - 1);
        }
        self.home.replace(Home::Own(frame));
        self.last_caller.replace(caller);
    }

    #[inline(always)]
    fn release_attachments(&self) {
        heap::release(self.tracer.take());
        if self.extras.borrow().is_some()
            || self.locals_cache.borrow().is_some()
            || !self.overwritten.borrow().is_empty()
        {
            self.release_locals();
        }
    }

    #[inline(never)]
    fn release_locals(&self) {
        heap::release(self.extras.take().into());
        heap::release(self.locals_cache.take().into());
        heap::release_all(self.overwritten.take());
    }
}

impl Container for FrameObject {
    #[inline(always)]
    fn empty(&self) {
        if let Home::Own(frame) = &mut *self.home.borrow_mut() {
            // Unlike a frame that returns, one that a frame object owns lets go of these before its slots.
            heap::release(frame.function.take().into());
            heap::release(frame.namespace.take());
            if frame.top == 0 {
                // CPython never releases what was written to the slots after `clear()`.
                let slot_count = frame.code.slot_names.len();
                frame.values[..slot_count].iter_mut().map(Value::take).for_each(heap::leak);
            }
            frame.clear();
        }
        if let Some(caller) = self.last_caller.take() {
            heap::release(caller.into());
        }
        self.release_attachments();
    }
}

impl Drop for FrameObject {
    fn drop(&mut self) {
        self.empty();
        if let Home::Own(frame) = std::mem::replace(self.home.get_mut(), Home::Thread(0)) {
            frame.set_aside();
        }
    }
}

impl Vm {
    /// Reads the frame of a frame object.
    #[inline(always)]
    pub(crate) fn with_frame<T>(&self, object: &FrameObject, read: impl FnOnce(&Frame) -> T) -> T {
        match object.depth() {
            Some(depth) => read(&self.frames[depth]),
            None => object.with_idle_frame(read),
        }
    }

    /// `change` must free no object: that could end the generator whose frame is borrowed.
    pub(crate) fn with_frame_mut<T>(&mut self, object: &FrameObject, change: impl FnOnce(&mut Frame) -> T) -> T {
        match &mut *object.home.borrow_mut() {
            Home::Thread(depth) => change(&mut self.frames[*depth]),
            Home::Generator(owner) => {
                change(&mut owner.upgrade().expect("a dying generator hands its frame on").frame_mut())
            }
            Home::Own(frame) => change(frame),
        }
    }

    /// The frame object of the running frame at a depth.
    #[inline(always)]
    pub(crate) fn frame_object_at(&self, depth: usize) -> Rc<FrameObject> {
        self.frames[depth].object.get_or_init(|| FrameObject::new(Home::Thread(depth))).clone()
    }

    /// The frame object of the innermost complete frame among the outermost `count`.
    #[inline(always)]
    pub(crate) fn complete_frame_object(&self, count: usize) -> Option<Rc<FrameObject>> {
        let depth = (0..count).rfind(|&depth| !self.frames[depth].is_incomplete())?;
        Some(self.frame_object_at(depth))
    }

    /// `sys._getframe(depth)`, if there are that many callers.
    pub fn current_frame(&self, depth: usize) -> Option<Rc<FrameObject>> {
        let mut complete = (0..self.frames.len()).rev().filter(|&at| !self.frames[at].is_incomplete());
        complete.nth(depth).map(|at| self.frame_object_at(at))
    }

    /// `f_back`.
    #[inline(always)]
    pub fn frame_caller(&self, frame: &FrameObject) -> Option<Rc<FrameObject>> {
        match frame.depth() {
            Some(depth) => self.complete_frame_object(depth),
            None => frame.last_caller.borrow().clone(),
        }
    }

    /// `f_code`.
    pub fn frame_code(&self, frame: &FrameObject) -> Rc<Code> {
        self.with_frame(frame, |frame| frame.code.clone())
    }

    /// Reads `f_code`.
    #[inline(always)]
    pub fn read_frame_code<T>(&self, frame: &FrameObject, read: impl FnOnce(&Code) -> T) -> T {
        self.with_frame(
            frame,
            #[inline(always)]
            |frame| read(&frame.code),
        )
    }

    /// `f_lineno` and `f_lasti`.
    #[inline(always)]
    pub fn frame_position(&self, frame: &FrameObject) -> (Option<i32>, u32) {
        self.with_frame(frame, |frame| (frame.line(), frame.offset()))
    }

    /// `f_lasti`.
    pub fn frame_offset(&self, frame: &FrameObject) -> u32 {
        self.with_frame(frame, Frame::offset)
    }

    /// `f_lineno`.
    pub fn frame_line(&self, frame: &FrameObject) -> Option<i32> {
        self.with_frame(frame, Frame::line)
    }

    /// `f_generator`.
    pub fn frame_generator(&self, frame: &FrameObject) -> Option<Rc<Generator>> {
        match &*frame.home.borrow() {
            Home::Thread(depth) => self.frames[*depth].generator.clone(),
            Home::Generator(owner) => owner.upgrade(),
            Home::Own(_) => None,
        }
    }

    /// How far the frame has come.
    pub fn frame_state(&self, frame: &FrameObject) -> FrameState {
        match (&*frame.home.borrow(), self.frame_generator(frame).map(|generator| generator.state())) {
            (Home::Own(frame), _) if frame.top == 0 && !frame.slots().is_empty() => FrameState::Cleared,
            (Home::Own(_), _) => FrameState::Finished,
            (_, Some(State::Unstarted)) => FrameState::Unstarted,
            (_, Some(State::Suspended | State::Delegating)) => FrameState::Suspended,
            _ => FrameState::Running,
        }
    }

    /// `frame.clear()`.
    pub fn clear_frame(&mut self, frame: &FrameObject) -> PyResult<()> {
        self.note_clear(frame);
        match (self.frame_state(frame), self.frame_generator(frame)) {
            (FrameState::Running, _) => raise!(self, RuntimeError, "cannot clear an executing frame"),
            (FrameState::Suspended, _) => raise!(self, RuntimeError, "cannot clear a suspended frame"),
            (_, Some(unstarted)) => self.finalize_generator(&unstarted),
            _ if frame.extras_in_use.get() > 0 => {
                Err(self.halt(crate::Halt::Hazard(crate::code::Hazard::ClearDuringLookup)))
            }
            _ => self.clear_finished_frame(frame),
        }
    }

    /// One slot at a time, since a finaliser can look at the frame.
    fn clear_finished_frame(&mut self, frame: &FrameObject) -> PyResult<()> {
        frame.release_attachments();
        for index in (0..self.with_frame(frame, |frame| frame.top)).rev() {
            self.settle()?;
            heap::release(self.with_frame_mut(frame, |frame| std::mem::take(&mut frame.values[index])));
        }
        self.settle()?;
        self.with_frame_mut(frame, |frame| {
            frame.top = 0;
            frame.clear();
        });
        self.settle()
    }
}
