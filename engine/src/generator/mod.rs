//! Generators, coroutines and asynchronous generators: objects that own a frame between its runs.

mod asynchronous;
mod attributes;
mod awaiting;
mod resume;

use std::cell::{Cell, Ref, RefCell, RefMut};
use std::mem::take;
use std::rc::Rc;

use crate::code::CodeFlags;
use crate::frame::{Frame, FrameObject, Home};
use crate::interpreter::Code;
use crate::types::{Builtins, Type};
use crate::value::heap::{self, Container, Pending};
use crate::value::{Str, Value};

pub(crate) use attributes::generator as receiver;

pub(crate) fn register(builtins: &Builtins) {
    attributes::register(builtins);
    awaiting::register(builtins);
    asynchronous::register(builtins);
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum State {
    Unstarted,
    Suspended,
    /// Suspended in a `yield from` or an `await`.
    Delegating,
    Running,
    Finished,
}

/// A generator, a coroutine or an asynchronous generator.
pub struct Generator {
    code: Rc<Code>,
    builtin: Type,
    name: RefCell<Rc<Str>>,
    qualname: RefCell<Rc<Str>>,
    state: Cell<State>,
    /// Absent while the frame is on the thread's stack, and once it has ended.
    frame: RefCell<Option<Box<Frame>>>,
    is_finalized: Cell<bool>,
    asynchronous: asynchronous::Flags,
}

impl Generator {
    /// Takes a frame that is at its `RETURN_GENERATOR`.
    pub(crate) fn new(mut frame: Box<Frame>) -> Rc<Self> {
        frame.at = frame.next;
        let builtin = match frame.code.object().flags {
            flags if flags.contains(CodeFlags::ASYNC_GENERATOR) => Type::AsyncGenerator,
            flags if flags.contains(CodeFlags::COROUTINE) => Type::Coroutine,
            _ => Type::Generator,
        };
        heap::track(Self {
            code: frame.code.clone(),
            builtin,
            name: RefCell::new(frame.function().name()),
            qualname: RefCell::new(frame.function().qualname()),
            state: Cell::new(State::Unstarted),
            frame: RefCell::new(Some(frame)),
            is_finalized: Cell::new(false),
            asynchronous: asynchronous::Flags::default(),
        })
    }

    /// [`Type::Generator`], [`Type::Coroutine`] or [`Type::AsyncGenerator`].
    #[inline]
    pub fn builtin_type(&self) -> Type {
        self.builtin
    }

    /// Its `__name__`.
    pub fn name(&self) -> Rc<Str> {
        self.name.borrow().clone()
    }

    /// Its `__qualname__`.
    pub fn qualname(&self) -> Rc<Str> {
        self.qualname.borrow().clone()
    }

    /// What error messages call it.
    fn noun(&self) -> &'static str {
        if self.builtin == Type::AsyncGenerator { "async generator" } else { self.builtin.name() }
    }

    #[inline]
    pub(crate) fn state(&self) -> State {
        self.state.get()
    }

    #[inline]
    pub(crate) fn can_resume(&self) -> bool {
        !matches!(self.state(), State::Running | State::Finished)
    }

    pub(crate) fn mark_finished(&self) {
        self.state.set(State::Finished);
    }

    pub(crate) fn frame(&self) -> Ref<'_, Frame> {
        Ref::map(self.frame.borrow(), |frame| frame.as_deref().expect("the generator holds its frame"))
    }

    pub(crate) fn frame_mut(&self) -> RefMut<'_, Frame> {
        RefMut::map(self.frame.borrow_mut(), |frame| frame.as_deref_mut().expect("the generator holds its frame"))
    }

    /// The frame object of a frame that the generator holds.
    fn held_frame_object(self: &Rc<Self>) -> Option<Rc<FrameObject>> {
        let frame = self.frame.borrow();
        Some(frame.as_ref()?.object.get_or_init(|| FrameObject::new(Home::Generator(Rc::downgrade(self)))).clone())
    }

    /// Tells the frame object of a frame that the generator has just been given where that is.
    fn reclaim_frame_object(self: &Rc<Self>) {
        if let Some(frame) = self.frame.borrow().as_ref().filter(|frame| frame.object.get().is_some()) {
            frame.rehome(Home::Generator(Rc::downgrade(self)));
        }
    }

    /// What it is yielding from or awaiting.
    fn delegate(&self) -> Option<Value> {
        (self.state() == State::Delegating).then(|| self.frame().peek(0).clone())
    }

    /// Ends the generator without running it further.
    fn discard_frame(&self) {
        self.mark_finished();
        if let Some(mut frame) = self.frame.take() {
            heap::release(take(&mut frame.handled));
            frame.retire(None);
        }
    }
}

impl Container for Generator {
    fn empty(&self) {
        heap::release(self.asynchronous.finalizer.take());
        self.discard_frame();
    }
}

impl Drop for Generator {
    fn drop(&mut self) {
        if self.state() == State::Finished || self.is_finalized.get() {
            return self.empty();
        }
        // Only its frame object can still tell where it is, and that is told.
        let revived = heap::track(Self {
            code: self.code.clone(),
            builtin: self.builtin,
            name: self.name.clone(),
            qualname: self.qualname.clone(),
            state: self.state.clone(),
            frame: take(&mut self.frame),
            is_finalized: Cell::new(true),
            asynchronous: take(&mut self.asynchronous),
        });
        revived.reclaim_frame_object();
        heap::defer(Pending::Finalize(revived.into()));
    }
}
