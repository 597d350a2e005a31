//! The interpreter frame: a plain record that moves between the thread, its generator and its frame object.

use std::cell::OnceCell;
use std::mem::{forget, replace, take};
use std::rc::Rc;

use super::{FrameObject, Home};
use crate::Vm;
use crate::generator::Generator;
use crate::interpreter::Code;
use crate::value::{Function, Value, heap};

const MOST_SPARE_SLOT_ARRAYS: usize = 64;

/// Who takes what a running frame returns or yields.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Exit {
    /// The Rust code that started it.
    Native,
    /// The calling frame's call instruction.
    Call,
    /// The calling frame's `FOR_ITER`.
    ForIter,
    /// The calling frame's `SEND`.
    Send,
}

pub(crate) struct Frame {
    pub code: Rc<Code>,
    /// Holds the globals, the builtins and the closure. Module code gets a function too.
    pub function: Rc<Function>,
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
    /// The frame object, once something has needed it and until it takes the frame over.
    pub object: OnceCell<Rc<FrameObject>>,
    /// The owning generator, while the frame runs.
    pub generator: Option<Rc<Generator>>,
}

impl Frame {
    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        forget(replace(&mut self.values[self.top], value));
        self.top += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Value {
        self.top -= 1;
        take(&mut self.values[self.top])
    }

    /// The top `count` values, deepest first.
    pub fn pop_many(&mut self, count: usize) -> Vec<Value> {
        self.top -= count;
        self.values[self.top..self.top + count].iter_mut().map(take).collect()
    }

    #[inline(always)]
    pub fn peek(&self, depth: usize) -> &Value {
        &self.values[self.top - 1 - depth]
    }

    pub fn slots(&self) -> &[Value] {
        &self.values[..self.code.slot_names.len()]
    }

    /// `f_lasti`.
    pub fn offset(&self) -> u32 {
        self.code.places[self.at].offset
    }

    /// `f_lineno`.
    pub fn line(&self) -> Option<i32> {
        self.code.places[self.at].line
    }

    /// Whether a running frame is still in its prologue. Stack walks and tracebacks skip it then.
    pub fn is_incomplete(&self) -> bool {
        self.at < self.code.first_traceable && self.generator.is_none()
    }

    /// Releases the stack, the slots and the namespace.
    #[inline]
    pub fn clear(&mut self) {
        heap::release_backwards(&mut self.values[..self.top]);
        self.top = 0;
        heap::release(take(&mut self.namespace));
    }

    /// Whether anything but the frame itself refers to its frame object.
    #[inline]
    pub fn is_watched(&self) -> bool {
        self.object.get().is_some_and(|object| Rc::strong_count(object) > 1)
    }

    /// Ends the frame. A frame object that is still referred to takes it over, with `caller` as its `f_back`.
    pub fn retire(mut self, caller: Option<Rc<FrameObject>>) {
        match self.object.take() {
            Some(object) if Rc::strong_count(&object) > 1 => object.take_over(self, caller),
            object => heap::release(object.into()),
        }
    }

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
    }
}

impl Vm {
    /// A frame with every slot unbound.
    #[inline(always)]
    pub(crate) fn new_frame(&mut self, function: Rc<Function>, exit: Exit) -> Frame {
        let code = function.code.borrow().clone();
        let mut values = self.spare_slots.pop().unwrap_or_default();
        if values.len() < code.frame_size {
            values.resize_with(code.frame_size, Value::default);
        }
        let top = code.slot_names.len();
        Frame {
            code,
            function,
            namespace: Value::Null,
            values,
            top,
            at: 0,
            next: 0,
            exit,
            object: OnceCell::new(),
            generator: None,
        }
    }

    /// Unlinks the innermost frame, which has returned or unwound, and lets its locals die.
    #[inline]
    pub(crate) fn finish_frame(&mut self) -> Exit {
        let mut frame = self.frames.pop().expect("a frame is running");
        let exit = frame.exit;
        if let Some(generator) = frame.generator.take() {
            self.finish_generator(&generator, frame);
        } else if frame.is_watched() {
            let caller = self.complete_frame_object(self.frames.len());
            frame.retire(caller);
        } else {
            heap::release(frame.object.take().into());
            frame.clear();
            if self.spare_slots.len() < MOST_SPARE_SLOT_ARRAYS {
                self.spare_slots.push(take(&mut frame.values));
            }
        }
        exit
    }

    /// Ends all but the outermost `count` frames of a halted run, so that their frame objects stay readable.
    pub(crate) fn abandon_frames(&mut self, count: usize) {
        while self.frames.len() > count {
            self.finish_frame();
        }
    }
}
