//! The interpreter loop. Frames are data and one loop drives them, so Python calls need no Rust recursion.
//!
//! The loop runs `steps`, which leave what is not common to `dispatch`.

mod arguments;
mod attributes;
mod calls;
mod code;
mod collections;
mod delegation;
mod dispatch;
mod handlers;
mod intrinsics;
mod names;
mod patterns;
mod special_calls;
mod steps;
mod unwind;

use std::rc::Rc;

pub(crate) use arguments::counted;
pub use code::Code;
pub(crate) use code::Op;
pub(crate) use special_calls::Special;

pub(crate) use steps::StepRef;

use self::steps::Next;
use crate::code::Hazard;
use crate::error::raise;
use crate::frame::{Exit, Frame};
use crate::value::{Instance, Value, heap};
use crate::{Error, Halt, PyResult, Vm};

/// What starting or resuming a frame costs in fuel.
const FUEL_PER_FRAME: i64 = 8;

/// What the loop does after an instruction.
pub(crate) enum Flow {
    /// Runs the innermost frame's next instruction.
    Continue,
    /// Unwinds an exception that has a handler search of its own.
    Unwind(Rc<Instance>, Origin),
}

/// Where an exception's handler is looked up, and whether the exception is new to the frame.
#[derive(Clone, Copy)]
pub(crate) struct Origin {
    /// Past the code's end if there is no such instruction.
    index: u32,
    is_reraise: bool,
}

impl Origin {
    /// At an instruction of the frame's code.
    pub(crate) fn at(index: usize) -> Self {
        Self { index: index as u32, is_reraise: false }
    }

    /// One code unit before the current instruction. CPython searches there when an exception enters a frame
    /// that was not running: by `throw()`, or from a callee that shares its interpreter loop.
    fn before_current(frame: &Frame) -> Self {
        Self { index: (frame.at as u32).wrapping_sub(1), is_reraise: false }
    }

    fn reraise(frame: &Frame) -> Self {
        Self { is_reraise: true, ..Self::at(frame.at) }
    }
}

impl Frame {
    /// The untraced step for its next instruction.
    #[inline(always)]
    fn untraced_step(&self) -> StepRef {
        self.code.fused_steps().at(&self.code, self.next, self.top)
    }
}

impl Vm {
    /// The innermost running frame.
    #[inline(always)]
    pub(crate) fn frame(&self) -> &Frame {
        self.frames.innermost()
    }

    #[inline(always)]
    pub(crate) fn frame_mut(&mut self) -> &mut Frame {
        self.frames.innermost_mut()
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
        std::array::from_fn(|index| operands[index].take())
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

    #[inline(always)]
    pub(crate) fn may_start_frame(&self) -> bool {
        self.fuel >= FUEL_PER_FRAME && self.frames.len() + self.open_initializers < self.recursion_limit
    }

    /// Checks that one more frame may run.
    #[inline(always)]
    pub(crate) fn admit_frame(&mut self) -> PyResult<()> {
        if self.may_start_frame() { Ok(()) } else { self.admit_frame_near_a_limit() }
    }

    #[inline(always)]
    pub(crate) fn pay_for_frame(&mut self) {
        self.fuel -= FUEL_PER_FRAME;
    }

    /// Makes the spare frame, which is prepared and has its arguments, the innermost.
    #[inline(always)]
    fn start_spare(&mut self) -> PyResult<()> {
        if heap::has_pending() || !self.may_start_frame() {
            return self.start_spare_in_turn();
        }
        self.pay_for_frame();
        self.frames.enter_spare();
        Ok(())
    }

    /// Finalisers that are due run first, and need a spare frame of their own.
    #[cold]
    fn start_spare_in_turn(&mut self) -> PyResult<()> {
        let frame = self.frames.take_spare();
        self.settle()?;
        if !self.may_start_frame() && frame.exit.is_unchecked_when_warm() && self.may_be_warm() {
            self.spend(FUEL_PER_FRAME as usize)?;
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        self.admit_frame()?;
        self.pay_for_frame();
        self.frames.push(frame).displaced = None;
        Ok(())
    }

    #[cold]
    fn admit_frame_near_a_limit(&mut self) -> PyResult<()> {
        self.spend(FUEL_PER_FRAME as usize)?;
        match self.frames_hidden_when_warm() {
            hidden if self.frames.len() + hidden < self.recursion_limit => Ok(()),
            0 => raise!(self, RecursionError, "maximum recursion depth exceeded"),
            _ => Err(self.halt(Halt::Hazard(Hazard::Specialisation))),
        }
    }

    /// Runs the innermost frame, which must exit to [`Exit::Native`], until it returns or yields.
    /// With `thrown`, it starts by raising that.
    #[inline(always)]
    pub(crate) fn run_innermost(&mut self, thrown: Option<Rc<Instance>>) -> PyResult {
        debug_assert!(self.frame().exit == Exit::Native);
        self.run_nested(thrown)?;
        let value = self.handed_back.take();
        self.settle()?;
        Ok(value)
    }

    #[inline(never)]
    fn run_nested(&mut self, thrown: Option<Rc<Instance>>) -> PyResult<()> {
        let callers = self.frames.len() - 1;
        match self.nested(
            #[inline(always)]
            |vm| vm.interpret(thrown),
        ) {
            Ok(()) => Ok(()),
            Err(Error::Halted) => {
                self.abandon_frames(callers);
                Err(Error::Halted)
            }
            raised => self.settle().and(raised),
        }
    }

    #[inline(always)]
    fn interpret(&mut self, thrown: Option<Rc<Instance>>) -> PyResult<()> {
        let mut first = Next::to(self.frame().resume);
        if let Some(exception) = thrown {
            self.throw_into_frame(exception)?;
            first = Next::SWITCH;
        }
        while if self.tracing.is_active() { self.run_traced() } else { self.run_untraced(first) } != Next::LEAVE {
            if self.thrown.is_some() || heap::has_pending() {
                self.recover()?;
            }
            first = Next::SWITCH;
        }
        Ok(())
    }

    #[inline(never)]
    fn throw_into_frame(&mut self, exception: Rc<Instance>) -> PyResult<()> {
        let origin = Origin::before_current(self.frame());
        let exception = self.trace_throw(exception)?;
        self.unwind(exception, origin)
    }

    /// Does what a step has paused for.
    #[inline(always)]
    fn recover(&mut self) -> PyResult<()> {
        if let Some((error, origin)) = self.thrown.take() {
            self.unwind(error.into_exception()?, origin)?;
        }
        self.settle()
    }

    /// Runs instructions until one pauses or leaves.
    #[inline(always)]
    fn run_untraced(&mut self, mut next: Next) -> Next {
        loop {
            while let Some(step) = next.step() {
                next = step.take(self);
            }
            if next == Next::PAUSE || next == Next::LEAVE {
                return next;
            }
            next = Next::to(Some(self.frame().untraced_step()));
        }
    }

    /// Fires the next instruction's events, and runs instructions until one pauses or may have events of its own.
    #[inline(never)]
    fn run_traced(&mut self) -> Next {
        if let Some(diverted) = self.trace_instruction().transpose() {
            return self.follow(diverted);
        }
        let single_step = self.observe_instruction();
        let (code, mut at) = (self.frame().code.clone(), self.frame().next);
        let steps = code.steps();
        loop {
            let next = steps.at(&code, at, self.frame().top).take(self);
            if next != Next::ONWARD {
                return next;
            }
            let mut index = self.frame().next;
            index += usize::from(index == at + 1 && !single_step && code.skips_after(at));
            if single_step || code.ops[index].is_line_point {
                (self.frame_mut().at, self.frame_mut().next) = (at, index);
                return Next::PAUSE;
            }
            at = index;
        }
    }

    /// Tells the observer of the next instruction, and whether the loop must pause after that.
    #[inline(always)]
    fn observe_instruction(&self) -> bool {
        let Some(observer) = &self.tracing.observer else { return self.has_opcode_events() };
        let op = self.frame().code.ops[self.frame().next];
        observer(op.opcode, op.arg);
        true
    }
}
