//! The way from a step to the general form of its instruction, and back to the loop.

use super::operand::set;
use super::{Next, Run, Step};
use crate::code::Opcode;
use crate::frame::Exit;
use crate::interpreter::{Flow, Origin};
use crate::value::{Value, heap};
use crate::{Error, PyResult, Vm};

/// The instructions that most often need `dispatch` have a copy of just their part of it.
#[inline(always)]
pub(super) fn form_of(opcode: Opcode) -> Run {
    macro_rules! with_copies_for {
        ($($common:ident)*) => {
            match opcode {
                $(Opcode::$common => |vm, step| run(vm, step, Opcode::$common),)*
                _ => |vm, step| run(vm, step, step.opcode),
            }
        };
    }
    with_copies_for!(BinaryOp CompareOp ContainsOp GetIter LoadAttr LoadSuperAttr StoreSubscr
        CallFunctionEx FormatSimple EndSend GetYieldFromIter)
}

#[inline(always)]
fn run(vm: &mut Vm, step: &Step, opcode: Opcode) -> Next {
    use Opcode::*;
    if matches!(opcode, BinaryOp | LoadAttr | CallKw | CallFunctionEx) {
        return step.run_call(
            vm,
            #[inline(always)]
            |vm| vm.dispatch(opcode, step.arg),
        );
    }
    step.run_in_frame(
        vm,
        #[inline(always)]
        |vm| vm.dispatch(opcode, step.arg),
    )
}

/// The general form of an instruction whose loads were left out.
pub(super) fn after_loads(vm: &mut Vm, step: &Step) -> Next {
    step.left.stack_at(step.top.wrapping_sub(2), vm);
    step.right.stack_at(step.top.wrapping_sub(1), vm);
    form_of(step.opcode)(vm, step)
}

impl Step {
    /// Makes its instruction the current one, before that does what may fail or run other code.
    #[inline(always)]
    pub(super) fn enter(&self, vm: &mut Vm) {
        let (frame, at) = (vm.frame_mut(), self.at as usize);
        (frame.at, frame.next, frame.top) = (at, at + 1, self.top as usize);
    }

    /// The same for an instruction that may leave the frame, which is then to go on at the next.
    #[inline(always)]
    pub(super) fn enter_to_leave(&self, vm: &mut Vm) {
        self.enter(vm);
        let frame = vm.frame_mut();
        frame.resume = self.after.target(&frame.code, self);
    }

    /// Does the work of an instruction that goes on at the next. A fused store or branch is left for that to do.
    #[inline(always)]
    pub(super) fn run_in_frame(&self, vm: &mut Vm, work: impl FnOnce(&mut Vm) -> PyResult<()>) -> Next {
        self.enter(vm);
        let outcome = work(vm);
        vm.conclude(
            outcome,
            #[inline(always)]
            |vm| self.after.through_loop(vm, self),
        )
    }

    /// The same for one that may start a new frame instead.
    #[inline(always)]
    pub(super) fn run_call(&self, vm: &mut Vm, call: impl FnOnce(&mut Vm) -> PyResult<()>) -> Next {
        self.enter_to_leave(vm);
        let depth = vm.frames.len();
        let outcome = call(vm);
        vm.conclude(
            outcome,
            #[inline(always)]
            |vm| {
                if vm.frames.len() == depth { self.after.through_loop(vm, self) } else { self.go_to_callee(vm) }
            },
        )
    }

    /// The first step of the frame that this one has started.
    #[inline(always)]
    pub(super) fn go_to_callee(&self, vm: &mut Vm) -> Next {
        self.callee.get(&vm.frame().code).unwrap_or_else(|| find_callee(vm, self))
    }
}

#[inline(never)]
fn find_callee(vm: &mut Vm, step: &Step) -> Next {
    let first = vm.frame().untraced_step();
    step.callee.set(&vm.frame().code, first);
    Next::to(Some(first))
}

impl Vm {
    /// Ends an instruction that was entered.
    #[inline(always)]
    pub(super) fn conclude(&mut self, outcome: PyResult<()>, next: impl FnOnce(&mut Self) -> Next) -> Next {
        match outcome {
            Ok(()) if heap::has_pending() || self.tracing.is_active() => Next::PAUSE,
            Ok(()) => next(self),
            Err(error) => self.fail(error),
        }
    }

    #[inline(never)]
    fn fail(&mut self, error: Error) -> Next {
        self.follow(Err(error))
    }

    /// Ends an instruction as a hook, or the instruction itself, has decided.
    #[inline(always)]
    pub(in crate::interpreter) fn follow(&mut self, flow: PyResult<Flow>) -> Next {
        self.thrown = match flow {
            Ok(Flow::Continue) => return Next::PAUSE,
            Ok(Flow::Unwind(exception, origin)) => Some((Error::Raised(exception), origin)),
            Err(error) => Some((error, Origin::at(self.frame().at))),
        };
        Next::PAUSE
    }

    /// Gives what a frame has returned or yielded to whatever started it.
    #[inline(always)]
    pub(super) fn hand_over(&mut self, value: Value, exit: Exit) -> Next {
        if matches!(exit, Exit::Native) {
            set(&mut self.handed_back, value);
            return Next::LEAVE;
        }
        self.push(value);
        if heap::has_pending() { Next::PAUSE } else { Next::to(self.frame().resume) }
    }
}
