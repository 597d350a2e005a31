//! Instructions as the loop runs them: each is a small function and its operands, chosen when the code is loaded.
//!
//! A step does the common cases of its instruction in place, and declines all others for `dispatch` to do. Most check
//! first and call nothing, not even to panic, so they save no registers. In untraced code each ends by jumping to the
//! next. One large `match` measured slower.

/// The [`Run`] for a function that may decline, by giving nothing and changing nothing.
macro_rules! or_in_full {
    ($attempt:expr) => {
        |vm, step| match $attempt(vm, step) {
            Some(next) => next,
            None => step.fall_back(vm),
        }
    };
}

mod calls;
mod control;
mod fusion;
mod objects;
mod operators;
mod stack;
mod variables;

pub(super) use fusion::fuse;

use std::rc::Rc;

use super::dispatch::SUBSCRIPT;
use super::{Code, Flow, Op, Origin};
use crate::code::{Opcode, OperandKind};
use crate::data::{BinaryOp, CompareOp};
use crate::frame::Exit;
use crate::value::{Hint, Value, heap};
use crate::{Error, PyResult, Vm};

type Run = fn(&mut Vm, &Step) -> Next;

#[derive(Clone)]
pub(super) struct Step {
    run: Run,
    /// What runs if that declines.
    fallback: Run,
    /// Where it goes on; for a branch, if the condition does not hold.
    next: Link,
    /// Where a branch leads if the condition holds.
    if_true: Link,
    /// The constant or the name that the instruction refers to.
    operand: Value,
    hint: Hint,
    /// The index of its last instruction, which the frame is not told of unless something could look at it.
    at: u32,
    /// The instruction's argument, or the slot that holds the right operand of a fused operator.
    arg: u32,
    /// The slot from which a fused step loads first.
    source: u16,
    /// The slot to which a fused step stores.
    destination: u16,
    /// How many instructions come before the last.
    fused_count: u8,
    opcode: Opcode,
    operator: BinaryOp,
    comparison: CompareOp,
    pushes_null: bool,
}

/// The way from one step to another.
#[derive(Clone)]
struct Link {
    index: u32,
    /// Absent if the way leads through the loop.
    step: Option<Rc<Step>>,
}

impl Link {
    fn to(index: u32) -> Self {
        Self { index, step: None }
    }

    #[inline(always)]
    fn follow(&self, vm: &mut Vm) -> Next {
        match &self.step {
            Some(step) => step.take(vm),
            None => Next(self.index as usize),
        }
    }
}

/// The index of the instruction to run next in the same frame, or one of three values that are past any code's end.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Next(pub usize);

impl Next {
    /// The innermost frame, which may be another, knows where it goes on.
    pub const SWITCH: Self = Self(usize::MAX);
    /// The same, but there is a finaliser, a tracer or a `Vm::thrown` to see to first.
    pub const PAUSE: Self = Self(usize::MAX - 1);
    /// A frame that Rust started has left its value in `Vm::handed_back`.
    pub const LEAVE: Self = Self(usize::MAX - 2);
}

impl Step {
    /// The step for just the instruction at an index, which serves whether or not that is traced.
    pub fn of(code: &Code, at: usize) -> Self {
        let op = code.ops[at];
        let operator = (op.opcode == Opcode::BinaryOp && op.arg < SUBSCRIPT).then(|| BinaryOp::from_arg(op.arg).0);
        let (next, if_true) = match op.opcode {
            Opcode::PopJumpIfTrue | Opcode::PopJumpIfNone => (at as u32 + 1, op.arg),
            Opcode::PopJumpIfFalse | Opcode::PopJumpIfNotNone => (op.arg, at as u32 + 1),
            Opcode::JumpForward | Opcode::JumpBackward | Opcode::JumpBackwardNoInterrupt => (op.arg, 0),
            _ => (at as u32 + 1, 0),
        };
        let operand = match op.opcode.operand_kind() {
            OperandKind::Name { flag_bits } => code.names[op.arg as usize >> flag_bits].clone().into(),
            _ if op.opcode == Opcode::LoadConst => code.constants[op.arg as usize].clone(),
            _ if op.opcode == Opcode::LoadSmallInt => op.arg.into(),
            _ => Value::Null,
        };
        Self {
            run: Self::function_for(op, operator),
            fallback: Self::general_form(op.opcode),
            next: Link::to(next),
            if_true: Link::to(if_true),
            operand,
            hint: Hint::default(),
            at: at as u32,
            arg: op.arg,
            source: 0,
            destination: 0,
            fused_count: 0,
            opcode: op.opcode,
            operator: operator.unwrap_or(BinaryOp::Add),
            comparison: CompareOp::from_index(op.arg >> 5),
            pushes_null: op.opcode == Opcode::LoadGlobal && op.arg & 1 == 1,
        }
    }

    #[inline(always)]
    pub fn take(&self, vm: &mut Vm) -> Next {
        (self.run)(vm, self)
    }

    #[inline(always)]
    fn fall_back(&self, vm: &mut Vm) -> Next {
        (self.fallback)(vm, self)
    }

    /// The instructions that most often need `dispatch` have a copy of just their part of it.
    fn general_form(opcode: Opcode) -> Run {
        macro_rules! with_copies_for {
            ($($common:ident)*) => {
                match opcode {
                    $(Opcode::$common => |vm, step| run_in_full(vm, step, Opcode::$common),)*
                    _ => |vm, step| run_in_full(vm, step, step.opcode),
                }
            };
        }
        with_copies_for!(BinaryOp ContainsOp GetIter LoadAttr StoreSubscr MakeFunction SetFunctionAttribute PushExcInfo
            CheckExcMatch PopExcept)
    }

    fn function_for(op: Op, operator: Option<BinaryOp>) -> Run {
        match op.opcode {
            Opcode::Nop | Opcode::NotTaken | Opcode::ExtendedArg | Opcode::JumpForward => or_in_full!(control::nothing),
            Opcode::JumpBackwardNoInterrupt => control::jump_back,
            Opcode::LoadConst | Opcode::LoadSmallInt => or_in_full!(variables::constant),
            Opcode::PushNull => or_in_full!(variables::null),
            Opcode::PopTop | Opcode::PopIter | Opcode::EndFor => or_in_full!(variables::pop),
            Opcode::Copy => or_in_full!(variables::copy),
            Opcode::Swap => or_in_full!(variables::swap),

            Opcode::LoadFast | Opcode::LoadFastBorrow => or_in_full!(variables::load),
            Opcode::LoadFastCheck => or_in_full!(variables::load_checked),
            Opcode::LoadFastLoadFast | Opcode::LoadFastBorrowLoadFastBorrow => or_in_full!(variables::load_two),
            Opcode::LoadFastAndClear => or_in_full!(variables::load_and_clear),
            Opcode::StoreFast => or_in_full!(variables::store),
            Opcode::StoreFastLoadFast => or_in_full!(variables::store_and_load),
            Opcode::StoreFastStoreFast => or_in_full!(variables::store_two),
            Opcode::DeleteFast => or_in_full!(variables::delete),
            Opcode::MakeCell => or_in_full!(variables::make_cell),
            Opcode::CopyFreeVars => or_in_full!(variables::copy_free_variables),
            Opcode::LoadDeref => or_in_full!(variables::load_cell),
            Opcode::StoreDeref => or_in_full!(variables::store_cell),
            Opcode::LoadGlobal => variables::load_global::<false>,
            Opcode::StoreGlobal => variables::store_global::<false>,
            Opcode::LoadName => variables::load_name::<false>,
            Opcode::StoreName => variables::store_name::<false>,

            Opcode::LoadAttr if op.arg & 1 == 0 => or_in_full!(objects::attribute),
            Opcode::LoadAttr => or_in_full!(objects::method),
            Opcode::StoreAttr => or_in_full!(objects::store_attribute),
            Opcode::BinaryOp if op.arg == SUBSCRIPT => or_in_full!(objects::item),
            Opcode::StoreSubscr => or_in_full!(objects::store_item),
            Opcode::BuildTuple => or_in_full!(objects::build_tuple),
            Opcode::UnpackSequence => or_in_full!(objects::unpack),
            Opcode::ListAppend => or_in_full!(objects::append),

            Opcode::BinaryOp => operators::calculation::<operators::Stack>(operator, false),
            Opcode::CompareOp => or_in_full!(operators::compare),
            Opcode::IsOp => or_in_full!(operators::is),
            Opcode::ToBool => or_in_full!(operators::to_bool),
            Opcode::UnaryNot => or_in_full!(operators::not),

            Opcode::PopJumpIfFalse => or_in_full!(control::branch::<false>),
            Opcode::PopJumpIfTrue => or_in_full!(control::branch::<true>),
            Opcode::PopJumpIfNone | Opcode::PopJumpIfNotNone => or_in_full!(control::branch_on_none),
            // One that is no line point can be specialised even when traced.
            Opcode::ForIter if !op.is_line_point => or_in_full!(control::next_in_specialisable_loop),
            Opcode::ForIter => or_in_full!(control::next),
            Opcode::Send => or_in_full!(control::send),
            Opcode::Call => calls::for_count(op.arg),
            Opcode::CallKw => or_in_full!(calls::with_keywords),
            Opcode::CallFunctionEx => or_in_full!(calls::with_stars),
            Opcode::ReturnValue => or_in_full!(calls::return_top),
            Opcode::YieldValue => or_in_full!(control::yield_value),
            Opcode::ReturnGenerator => or_in_full!(control::return_generator),
            Opcode::Resume
            | Opcode::JumpBackward
            | Opcode::RaiseVarargs
            | Opcode::Reraise
            | Opcode::CleanupThrow
            | Opcode::EndAsyncFor => or_in_full!(control::divert),
            opcode => Self::general_form(opcode),
        }
    }
}

#[inline(always)]
fn run_in_full(vm: &mut Vm, step: &Step, opcode: Opcode) -> Next {
    vm.enter(step);
    let outcome = vm.dispatch(opcode, step.arg);
    vm.conclude(outcome, Next(step.at as usize + 1))
}

/// Runs the first instruction of a fused step by itself.
#[inline(never)]
fn take_unfused(vm: &mut Vm, step: &Step) -> Next {
    let code = vm.frame().code.clone();
    code.steps()[step.at as usize - usize::from(step.fused_count)].take(vm)
}

impl Vm {
    /// Makes an instruction the current one, before it does what may fail or run other code.
    #[inline(always)]
    fn enter(&mut self, step: &Step) {
        let (frame, at) = (self.frame_mut(), step.at as usize);
        (frame.at, frame.next) = (at, at + 1);
    }

    /// Ends an instruction that was entered.
    #[inline(always)]
    fn conclude(&mut self, outcome: PyResult<()>, next: Next) -> Next {
        match outcome {
            Ok(()) if heap::has_pending() || self.tracing.is_active() => Next::PAUSE,
            Ok(()) => next,
            Err(error) => self.fail(error),
        }
    }

    #[inline(never)]
    fn fail(&mut self, error: Error) -> Next {
        self.follow(Err(error))
    }

    /// Ends an instruction as a hook, or the instruction itself, has decided.
    #[inline(always)]
    pub(super) fn follow(&mut self, flow: PyResult<Flow>) -> Next {
        self.thrown = match flow {
            Ok(Flow::Continue) => return Next::PAUSE,
            Ok(Flow::Unwind(exception, origin)) => Some((Error::Raised(exception), origin)),
            Err(error) => Some((error, Origin::at(self.frame().at))),
        };
        Next::PAUSE
    }

    /// Gives what a frame has returned or yielded to whatever started it.
    #[inline(always)]
    fn hand_over(&mut self, value: Value, exit: Exit) -> Next {
        if exit == Exit::Native {
            stack::set(&mut self.handed_back, value);
            return Next::LEAVE;
        }
        self.push(value);
        if heap::has_pending() { Next::PAUSE } else { Next::SWITCH }
    }
}
