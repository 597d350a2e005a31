//! The untraced loop, and the changes of frame that it makes itself: those that cannot fail and run no other code.
//!
//! Each `try_` function tells whether it applied. If not, it has changed nothing.

use std::mem::{forget, replace, take};

use super::{FUEL_PER_FRAME, Op, local};
use crate::Vm;
use crate::code::Opcode;
use crate::frame::{Exit, Frame};
use crate::generator::State;
use crate::types::Type;
use crate::value::{Value, heap};

impl Vm {
    /// Like [`local::run`], but it goes on through plain calls, returns and yields.
    #[inline(never)]
    pub(super) fn run_untraced(&mut self) -> Option<Op> {
        loop {
            let frame = self.frames.last_mut().expect("a frame is running");
            let op = local::run::<false>(frame, &mut self.fuel, &self.has_access_hooks, false)?;
            let has_switched = if op.opcode == Opcode::Call {
                self.try_call(op.arg as usize)
            } else if op.opcode == Opcode::ReturnValue {
                self.try_return()
            } else if op.opcode == Opcode::YieldValue {
                self.try_yield(op.arg != 0)
            } else {
                self.try_resume(op)
            };
            if !has_switched {
                return Some(op);
            }
            if heap::has_pending() {
                return None;
            }
        }
    }

    #[inline(always)]
    fn has_room_for_frame(&self) -> bool {
        self.fuel >= FUEL_PER_FRAME as i64 && self.frames.len() < self.recursion_limit
    }

    /// A `CALL` of a Python function with exactly its positional parameters.
    #[inline(always)]
    pub(super) fn try_call(&mut self, count: usize) -> bool {
        let has_room = self.has_room_for_frame();
        let caller = self.frames.last_mut().expect("a frame is running");
        let base = caller.top - count - 2;
        let [callable, operands @ ..] = &mut caller.values[base..caller.top] else { return false };
        let arguments = if let [Value::Null, arguments @ ..] = operands { arguments } else { operands };
        let fits = matches!(callable, Value::Function(function) if function.code.borrow().plain_arity == Some(arguments.len()));
        if !(fits && has_room) {
            return false;
        }
        let Value::Function(function) = take(callable) else { unreachable!("it was just checked") };
        let mut callee = Frame::start(&mut self.spare_frames, function, Exit::Call);
        for (slot, argument) in callee.values.iter_mut().zip(arguments) {
            forget(replace(slot, take(argument)));
        }
        caller.top = base;
        self.fuel -= FUEL_PER_FRAME as i64;
        self.frames.push(callee);
        true
    }

    #[inline(always)]
    fn try_return(&mut self) -> bool {
        let frame = self.frame_mut();
        if frame.exit != Exit::Call {
            return false;
        }
        let value = frame.pop();
        self.finish_frame();
        self.push(value);
        true
    }

    #[inline(always)]
    fn try_yield(&mut self, is_delegating: bool) -> bool {
        let frame = self.frame_mut();
        if frame.exit == Exit::Native {
            return false;
        }
        let value = frame.pop();
        self.suspend_innermost(if is_delegating { State::Delegating } else { State::Suspended });
        self.push(value);
        true
    }

    /// A `FOR_ITER` or a `SEND` on a generator.
    #[inline(always)]
    fn try_resume(&mut self, op: Op) -> bool {
        let (exit, depth) = match op.opcode {
            Opcode::ForIter if op.is_line_point => (Exit::ForIter, 0),
            Opcode::Send => (Exit::Send, 1),
            _ => return false,
        };
        let Value::Generator(generator) = self.frame().peek(depth) else { return false };
        if !(generator.builtin_type() == Type::Generator && generator.can_resume() && self.has_room_for_frame()) {
            return false;
        }
        let generator = generator.clone();
        let sent = if exit == Exit::Send { self.pop() } else { Value::None };
        self.fuel -= FUEL_PER_FRAME as i64;
        self.enter_generator(generator, sent, exit);
        true
    }
}
