//! The interpreter loop. Frames are data and one loop drives them, so Python calls need no Rust recursion.
//!
//! `local` runs the instructions that need nothing but their frame. It hands any other to `dispatch`, unless
//! nothing is traced and `switch` has a short way.

mod arguments;
mod calls;
mod code;
mod collections;
mod delegation;
mod dispatch;
mod fusion;
mod handlers;
mod intrinsics;
mod local;
mod names;
mod patterns;
mod shortcuts;
mod stack;
mod switch;
mod unwind;

use std::rc::Rc;

pub(crate) use arguments::counted;
pub use code::Code;
pub(crate) use code::Op;

use crate::code::Hazard;
use crate::error::raise;
use crate::frame::{Exit, Frame};
use crate::value::{Instance, Value};
use crate::{Error, Halt, PyResult, Vm};

/// What starting or resuming a frame costs in fuel.
const FUEL_PER_FRAME: usize = 8;

/// What the loop does after an instruction.
pub(crate) enum Flow {
    /// Runs the innermost frame's next instruction.
    Continue,
    /// Gives this value to the Rust code that started the frame.
    Leave(Value),
    /// Unwinds an exception that has a handler search of its own.
    Unwind(Rc<Instance>, Origin),
}

/// Where an exception's handler is looked up, and whether the exception is new to the frame.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    offset: Option<u32>,
    is_reraise: bool,
}

impl Origin {
    /// At an instruction of the frame's code.
    pub(crate) fn at(frame: &Frame, index: usize) -> Self {
        Self { offset: Some(frame.code.places[index].offset), is_reraise: false }
    }

    /// One code unit before the current instruction. CPython searches there when an exception enters a frame
    /// that was not running: by `throw()`, or from a callee that shares its interpreter loop.
    fn before_current(frame: &Frame) -> Self {
        Self { offset: frame.offset().checked_sub(crate::code::CODE_UNIT), is_reraise: false }
    }

    fn reraise(frame: &Frame) -> Self {
        Self { is_reraise: true, ..Self::at(frame, frame.at) }
    }
}

impl Vm {
    /// The innermost running frame.
    #[inline(always)]
    pub(crate) fn frame(&self) -> &Frame {
        self.frames.last().expect("a frame is running")
    }

    #[inline(always)]
    pub(crate) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.last_mut().expect("a frame is running")
    }

    #[inline(always)]
    pub(crate) fn push(&mut self, value: Value) {
        self.frame_mut().push(value);
    }

    #[inline(always)]
    pub(crate) fn pop(&mut self) -> Value {
        self.frame_mut().pop()
    }

    /// The top `N` values, deepest first. Bound by a pattern, they drop top first, as CPython's operands do.
    #[inline(always)]
    fn pop_array<const N: usize>(&mut self) -> [Value; N] {
        let frame = self.frame_mut();
        frame.top -= N;
        let operands = &mut frame.values[frame.top..frame.top + N];
        std::array::from_fn(|index| std::mem::take(&mut operands[index]))
    }

    /// A new reference to the value that has `depth` values above it.
    #[inline(always)]
    fn peek(&self, depth: usize) -> Value {
        self.frame().peek(depth).clone()
    }

    /// An operand is not what its instruction assumes. Only a jump can do that, and CPython does not check.
    fn wrong_operand(&mut self) -> Error {
        self.halt(Halt::Hazard(Hazard::WrongRole))
    }

    /// Checks that one more frame may run.
    #[inline(always)]
    pub(crate) fn admit_frame(&mut self) -> PyResult<()> {
        self.spend(FUEL_PER_FRAME)?;
        if self.frames.len() >= self.recursion_limit {
            return raise!(self, RecursionError, "maximum recursion depth exceeded");
        }
        Ok(())
    }

    /// Runs the innermost frame, which must exit to [`Exit::Native`], until it returns or yields.
    /// With `thrown`, it starts by raising that.
    pub(crate) fn run_innermost(&mut self, thrown: Option<Rc<Instance>>) -> PyResult {
        debug_assert!(self.frame().exit == Exit::Native);
        let callers = self.frames.len() - 1;
        let result = self.nested(|vm| vm.interpret(thrown));
        if let Err(Error::Halted) = result {
            self.abandon_frames(callers);
            return result;
        }
        self.settle()?;
        result
    }

    fn interpret(&mut self, thrown: Option<Rc<Instance>>) -> PyResult {
        if let Some(exception) = thrown {
            let origin = Origin::before_current(self.frame());
            let exception = self.trace_throw(exception)?;
            self.unwind(exception, origin)?;
        }
        loop {
            let flow = if self.tracing.is_active() { self.step_traced() } else { self.run_untraced() };
            match flow {
                Ok(Flow::Continue) => {}
                Ok(Flow::Leave(value)) => return Ok(value),
                Ok(Flow::Unwind(exception, origin)) => self.unwind(exception, origin)?,
                Err(error) => {
                    let origin = Origin::at(self.frame(), self.frame().at);
                    self.unwind(error.into_exception()?, origin)?;
                }
            }
            self.settle()?;
        }
    }

    #[inline(never)]
    fn step_traced(&mut self) -> PyResult<Flow> {
        if let Some(diverted) = self.trace_instruction()? {
            return Ok(diverted);
        }
        if let Some(observer) = &self.tracing.observer {
            let op = self.frame().code.ops[self.frame().next];
            observer(op.opcode, op.arg);
        }
        let is_stepping = self.tracing.observer.is_some() || self.has_opcode_events();
        let frame = self.frames.last_mut().expect("a frame is running");
        let handed_over = local::run::<true>(frame, &mut self.fuel, &self.has_access_hooks, is_stepping);
        match handed_over {
            Some(op) => self.dispatch(op),
            None => self.spend(0).map(|()| Flow::Continue),
        }
    }
}
