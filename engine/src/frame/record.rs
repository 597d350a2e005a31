//! The interpreter frame: a plain record that moves between the thread, its generator and its frame object.

use std::cell::{OnceCell, RefCell};
use std::mem::{ManuallyDrop, forget, replace, take};
use std::rc::Rc;

use super::{FrameObject, Home};
use crate::Vm;
use crate::code::CodeObject;
use crate::generator::Generator;
use crate::interpreter::{Code, Special, StepRef};
use crate::value::{Function, Value, drop_shared, heap, put};

const MOST_IDLE_FRAMES: usize = 32;
const LARGEST_IDLE_FRAME: usize = 256;

thread_local! {
    static NO_CODE: Rc<Code> = Code::load(Rc::new(CodeObject::default()));
    /// Emptied frames that no `Vm` has among its own, as they outlived their call or their run.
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
    /// The calling frame's `LOAD_ATTR`, which has run before and holds no operand.
    Getter,
    /// The calling frame's instruction, which needed this special method.
    Special(Special),
    /// The calling frame's `FOR_ITER`.
    ForIter,
    /// The calling frame's `SEND`.
    Send,
}

pub(crate) struct Frame {
    pub code: Rc<Code>,
    /// Holds the globals, the builtins and the closure. Module code gets a function too; only an empty frame has none.
    pub function: Option<Rc<Function>>,
    /// The mapping of a module or class body; `Null` in a function.
    pub namespace: Value,
    /// The slots, then the stack: never fewer than the `frame_size` of a code that has begun. All from `top` on is `Null`,
    /// except in the slots of a cleared frame.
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
    /// While a generator's frame runs, the spare whose place it took.
    pub displaced: Option<Box<Frame>>,
}

impl Frame {
    #[inline(always)]
    pub fn function(&self) -> &Rc<Function> {
        self.function.as_ref().expect("a frame in use has a function")
    }

    /// Puts an empty frame at the start of a function, with every slot unbound.
    #[inline(always)]
    pub fn prepare(&mut self, function: Rc<Function>, exit: Exit) {
        let function = ManuallyDrop::new(function);
        let code = function.code.borrow();
        if !self.is_ready_for(&code) {
            self.make_ready_for(&code);
        }
        self.begin(&code, exit);
        drop(code);
        forget(self.function.replace(ManuallyDrop::into_inner(function)));
    }

    /// Whether an empty frame can begin the code without allocating or freeing.
    #[inline(always)]
    pub fn is_ready_for(&self, code: &Rc<Code>) -> bool {
        Rc::ptr_eq(&self.code, code) || self.values.len() >= code.frame_size && Rc::strong_count(&self.code) > 1
    }

    /// Puts an empty frame that is ready for the code at its start. It is yet to be given its function.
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

    /// An empty frame.
    #[inline(never)]
    pub(super) fn idle() -> Box<Self> {
        if let Some(idle) = IDLE_FRAMES.with_borrow_mut(Vec::pop) {
            return idle;
        }
        let (namespace, values, object) = Default::default();
        Box::new(Self {
            code: NO_CODE.with(Rc::clone),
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
            displaced: None,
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
        let value = self.values[top].take();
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

    /// Empties the frame if nothing dies of that, and else for as long as nothing does.
    #[inline(always)]
    pub fn try_empty(&mut self) -> Option<()> {
        (self.object.get().is_none() && self.namespace.is_null()).then_some(())?;
        for value in self.values.get_mut(..self.top)?.iter_mut().rev() {
            (!value.is_last()).then_some(())?;
            forget(value.take().into_last());
        }
        drop_shared(self.function.take_if(|function| Rc::strong_count(function) > 1)?);
        self.top = 0;
        Some(())
    }

    /// Releases the function too.
    #[inline(always)]
    pub fn empty(&mut self) {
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
    /// Unlinks the innermost frame, which has returned or unwound, and lets its locals die.
    #[inline(always)]
    pub(crate) fn finish_frame(&mut self) -> Exit {
        let frame = self.frames.leave();
        let exit = frame.exit;
        if frame.generator.is_none() && frame.object.get().is_none() {
            frame.empty();
        } else {
            self.finish_shared_frame();
        }
        exit
    }

    /// The same for one that has just been left, and has a generator or a frame object.
    #[inline(never)]
    fn finish_shared_frame(&mut self) {
        let (_, frame) = self.frames.with_spare();
        let (generator, handled, outer_handler) =
            (frame.generator.take(), take(&mut frame.handled), frame.outer_handler);
        if let Some(generator) = &generator {
            generator.mark_finished();
        }
        if frame.is_watched() {
            let caller = if generator.is_some() { None } else { self.complete_frame_object(self.frames.len()) };
            self.frames.take_spare().retire(caller);
        } else {
            heap::release(frame.object.take().into());
            frame.empty();
            frame.displaced.take().into_iter().for_each(Frame::set_aside);
        }
        heap::release(handled);
        if generator.is_some() {
            self.frames.handler = outer_handler;
        }
    }

    /// Ends all but the outermost `count` frames of a halted run, so that their frame objects stay readable.
    pub(crate) fn abandon_frames(&mut self, count: usize) {
        while self.frames.len() > count {
            self.finish_frame();
        }
    }
}
