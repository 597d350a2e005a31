//! The interpreter frame: a plain record that moves between the thread, its generator and its frame object.

use std::cell::{OnceCell, RefCell};
use std::mem::{ManuallyDrop, forget, replace, take};
use std::rc::Rc;

use super::{FrameObject, Home};
use crate::Vm;
use crate::generator::Generator;
use crate::interpreter::{Code, Special, StepRef};
use crate::value::{Function, Value, drop_shared, heap, put};

const MOST_IDLE_FRAMES: usize = 32;
const LARGEST_IDLE_FRAME: usize = 256;

thread_local! {
    /// Emptied frames that no `Vm` has among its spare ones, as they outlived their call or their run.
    #[expect(clippy::vec_box, reason = "a frame moves between its owners")]
    static IDLE_FRAMES: RefCell<Vec<Box<Frame>>> = const { RefCell::new(Vec::new()) };
}

/// Who takes what a running frame returns or yields.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(u8)]
pub(crate) enum Exit {
    /// The Rust code that started it.
    Native,
    /// The calling frame's call instruction.
    Call,
    /// The calling frame's instruction, which needed this special method.
    Special(Special),
    /// The calling frame's `FOR_ITER`.
    ForIter,
    /// The calling frame's `SEND`.
    Send,
}

pub(crate) struct Frame {
    pub code: Rc<Code>,
    /// Holds the globals, the builtins and the closure. Module code gets a function too; only a spare frame has none.
    pub function: Option<Rc<Function>>,
    /// The mapping of a module or class body; `Null` in a function.
    pub namespace: Value,
    /// The slots, then the stack. All from `top` on is `Null`, except in the slots of a cleared frame.
    pub values: Vec<Value>,
    pub top: usize,
    /// The index of the current instruction: the one that `f_lasti` shows.
    pub at: usize,
    /// The index of the instruction to run next.
    pub next: usize,
    pub exit: Exit,
    /// The untraced step at `next`, if that is known, while the frame waits for a callee or to be resumed.
    pub resume: Option<StepRef>,
    /// The frame object, once something has needed it and until it takes the frame over.
    pub object: OnceCell<Rc<FrameObject>>,
    /// The owning generator, while the frame runs.
    pub generator: Option<Rc<Generator>>,
    /// The exception that a generator's body is handling, or the thread in the placeholder frame; else `None` or `Null`.
    pub handled: Value,
    /// While a generator runs, the level of the frame that held the handled exception before.
    pub outer_handler: usize,
    /// Whether no tracer was set when its `FOR_ITER` last resumed a generator.
    pub resumed_loop_untraced: bool,
}

impl Frame {
    #[inline(always)]
    pub fn function(&self) -> &Rc<Function> {
        self.function.as_ref().expect("a frame in use has a function")
    }

    /// A frame for a function, with every slot unbound. It reuses a spare one if it can.
    #[inline(always)]
    #[expect(clippy::vec_box, reason = "a frame moves between its owners")]
    pub fn of(spares: &mut Vec<Box<Self>>, function: Rc<Function>, exit: Exit) -> Box<Self> {
        let function = ManuallyDrop::new(function);
        let code = function.code.borrow();
        let mut frame = ManuallyDrop::new(spares.pop().unwrap_or_else(|| Self::spare(&code)));
        if !frame.is_ready_for(&code) {
            frame.make_ready_for(&code);
        }
        frame.begin(&code, exit);
        drop(code);
        forget(frame.function.replace(ManuallyDrop::into_inner(function)));
        ManuallyDrop::into_inner(frame)
    }

    /// Whether a spare frame can begin the code without allocating or freeing.
    #[inline(always)]
    pub fn is_ready_for(&self, code: &Rc<Code>) -> bool {
        self.values.len() >= code.frame_size && Rc::strong_count(&self.code) > 1
    }

    /// Puts a spare frame that is ready for the code at its start. It is yet to be given its function.
    #[inline(always)]
    pub fn begin(&mut self, code: &Rc<Code>, exit: Exit) {
        (self.top, self.at, self.next, self.resume, self.exit) = (code.slot_names.len(), 0, 0, None, exit);
        code.warmth.note_entry();
        if !Rc::ptr_eq(&self.code, code) {
            drop_shared(replace(&mut self.code, code.clone()));
        }
    }

    #[cold]
    fn make_ready_for(&mut self, code: &Rc<Code>) {
        self.values.resize_with(self.values.len().max(code.frame_size), || Value::Null);
        self.code = code.clone();
    }

    /// Keeps a frame that holds nothing for later use.
    #[inline]
    pub(crate) fn set_aside(self: Box<Self>) {
        _ = IDLE_FRAMES.try_with(|idle| {
            if idle.borrow().len() < MOST_IDLE_FRAMES && self.values.len() <= LARGEST_IDLE_FRAME {
                idle.borrow_mut().push(self);
            }
        });
    }

    #[inline(never)]
    pub(super) fn spare(code: &Rc<Code>) -> Box<Self> {
        if let Some(idle) = IDLE_FRAMES.with_borrow_mut(Vec::pop) {
            return idle;
        }
        let (namespace, values, object) = Default::default();
        Box::new(Self {
            code: code.clone(),
            function: None,
            namespace,
            values,
            top: 0,
            at: 0,
            next: 0,
            exit: Exit::Native,
            resume: None,
            object,
            generator: None,
            handled: Value::Null,
            outer_handler: 0,
            resumed_loop_untraced: false,
        })
    }

    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        let top = self.top;
        put(&mut self.values, top, value);
        self.top = top + 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Value {
        let top = self.top - 1;
        let value = take(&mut self.values[top]);
        self.top = top;
        value
    }

    /// Pops the top `count` values, and gives them deepest first.
    pub fn pop_many(&mut self, count: usize) -> Vec<Value> {
        self.top -= count;
        self.values[self.top..self.top + count].iter_mut().map(take).collect()
    }

    #[inline(always)]
    pub fn peek(&self, depth: usize) -> &Value {
        &self.values[self.top - 1 - depth]
    }

    /// The top `count` values, deepest first.
    #[inline(always)]
    pub fn topmost(&self, count: usize) -> &[Value] {
        &self.values[self.top - count..self.top]
    }

    #[inline(always)]
    pub fn slots(&self) -> &[Value] {
        &self.values[..self.code.slot_names.len()]
    }

    /// `f_lasti`.
    #[inline(always)]
    pub fn offset(&self) -> u32 {
        self.code.places[self.at].offset
    }

    /// `f_lineno`.
    #[inline(always)]
    pub fn line(&self) -> Option<i32> {
        self.code.places[self.at].line
    }

    /// Whether a running frame is still in its prologue. Stack walks and tracebacks skip it then.
    #[inline(always)]
    pub fn is_incomplete(&self) -> bool {
        self.at < self.code.first_traceable && self.generator.is_none()
    }

    /// Releases the stack, the slots and the namespace.
    #[inline(always)]
    pub fn clear(&mut self) {
        heap::release_backwards(&mut self.values[..self.top]);
        self.top = 0;
        if !self.namespace.is_null() {
            heap::release(take(&mut self.namespace));
        }
    }

    /// Releases the function too.
    #[inline(always)]
    fn empty(&mut self) {
        self.clear();
        // Unless it is the last, dropping a reference releases nothing, so it need not wait its turn.
        if let Some(last) = self.function.take().filter(|function| Rc::strong_count(function) == 1) {
            heap::release(last.into());
        }
    }

    /// Whether anything but the frame itself refers to its frame object.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.object.get().is_some_and(|object| Rc::strong_count(object) > 1)
    }

    /// Ends the frame. A frame object that is still referred to takes it over, with `caller` as its `f_back`.
    #[inline]
    pub fn retire(mut self: Box<Self>, caller: Option<Rc<FrameObject>>) {
        match self.object.take() {
            Some(object) if Rc::strong_count(&object) > 1 => object.take_over(self, caller),
            object => {
                heap::release(object.into());
                self.empty();
                self.set_aside();
            }
        }
    }

    #[inline(never)]
    pub fn rehome(&self, home: Home) {
        if let Some(object) = self.object.get() {
            object.home.replace(home);
        }
    }
}

impl Drop for Frame {
    #[inline]
    fn drop(&mut self) {
        self.clear();
        heap::release_all(take(&mut self.values));
    }
}

impl Vm {
    #[inline(always)]
    pub(crate) fn new_frame(&mut self, function: Rc<Function>, exit: Exit) -> Box<Frame> {
        Frame::of(&mut self.spare_frames, function, exit)
    }

    /// Unlinks the innermost frame, which has returned or unwound, and lets its locals die.
    #[inline(always)]
    pub(crate) fn finish_frame(&mut self) -> Exit {
        let frame = self.frames.pop();
        let exit = frame.exit;
        if frame.generator.is_none() && frame.object.get().is_none() {
            self.recycle(frame);
        } else {
            self.finish_shared_frame(frame);
        }
        exit
    }

    #[inline(never)]
    fn finish_shared_frame(&mut self, mut frame: Box<Frame>) {
        let generator = frame.generator.take();
        let handled = take(&mut frame.handled);
        if let Some(generator) = &generator {
            generator.mark_finished();
            self.frames.handler = frame.outer_handler;
        }
        if frame.is_watched() {
            frame.retire(if generator.is_some() { None } else { self.complete_frame_object(self.frames.len()) });
        } else {
            heap::release(frame.object.take().into());
            self.recycle(frame);
        }
        heap::release(handled);
    }

    #[inline(always)]
    fn recycle(&mut self, frame: Box<Frame>) {
        let mut frame = ManuallyDrop::new(frame);
        frame.empty();
        self.spare_frames.push(ManuallyDrop::into_inner(frame));
    }

    /// Ends all but the outermost `count` frames of a halted run, so that their frame objects stay readable.
    pub(crate) fn abandon_frames(&mut self, count: usize) {
        while self.frames.len() > count {
            self.finish_frame();
        }
    }
}
