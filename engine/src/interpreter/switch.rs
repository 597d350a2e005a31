//! The untraced loop, and the changes of frame that it makes itself: those that cannot fail and run no other code.
//!
//! Each `try_` function tells whether it applied. If not, it has changed nothing.

use std::mem::{forget, replace, take};

use super::calls::plain_initializer;
use super::{FUEL_PER_FRAME, Flow, Op, local};
use crate::code::Opcode;
use crate::frame::{Exit, Frame};
use crate::generator::State;
use crate::types::Type;
use crate::value::{Instance, Value, heap};
use crate::{PyResult, Vm};

impl Vm {
    /// Runs instructions until one leaves or unwinds, a finaliser is due, or tracing starts.
    #[inline(never)]
    pub(super) fn run_untraced(&mut self) -> PyResult<Flow> {
        loop {
            let frame = self.frames.last_mut().expect("a frame is running");
            let Some(op) = local::run::<false>(frame, &mut self.fuel, &self.has_access_hooks, false) else {
                return self.spend(0).map(|()| Flow::Continue);
            };
            let count = op.arg as usize;
            let is_done = if op.opcode == Opcode::Call {
                self.try_call(count) || self.try_builtin(count) || self.try_construct(count)
            } else if op.opcode == Opcode::ReturnValue {
                self.try_return()
            } else if op.opcode == Opcode::YieldValue {
                self.try_yield(op.arg != 0)
            } else {
                self.try_resume(op)
            };
            if !is_done {
                let flow = self.dispatch(op)?;
                if !matches!(flow, Flow::Continue) || self.tracing.is_active() {
                    return Ok(flow);
                }
            }
            if heap::has_pending() {
                return Ok(Flow::Continue);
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

    /// A `CALL` of `len` on a builtin container, or of a list's `append`.
    #[inline(never)]
    fn try_builtin(&mut self, count: usize) -> bool {
        let frame = self.frame_mut();
        let base = frame.top - count - 2;
        let [Value::Native(native), receiver, argument] = &mut frame.values[base..frame.top] else { return false };
        let result = match (native.name, &*receiver) {
            ("len", Value::Null) if let Some(len) = argument.builtin_len() => len.into(),
            ("append", Value::List(list)) if native.owner == Some(Type::List) => {
                list.items_mut().push(take(argument));
                Value::None
            }
            _ => return false,
        };
        heap::release_backwards(&mut frame.values[base..frame.top]);
        frame.top = base;
        frame.push(result);
        true
    }

    /// A `CALL` of a class whose `__init__` takes exactly the arguments. The stack becomes as `start_initializer`
    /// leaves it.
    #[inline(never)]
    fn try_construct(&mut self, count: usize) -> bool {
        let has_room = self.has_room_for_frame();
        let caller = self.frames.last_mut().expect("a frame is running");
        let [callable, Value::Null, arguments @ ..] = &mut caller.values[caller.top - count - 2..caller.top] else {
            return false;
        };
        let Value::Class(class) = callable else { return false };
        let Some(init) = plain_initializer(class) else { return false };
        if init.code.borrow().plain_arity != Some(count + 1) || !has_room {
            return false;
        }
        let instance = Value::from(Instance::new(class, []));
        let mut callee = Frame::start(&mut self.spare_frames, init, Exit::Init);
        forget(replace(&mut callee.values[0], instance.clone()));
        for (slot, argument) in callee.values[1..].iter_mut().zip(arguments) {
            forget(replace(slot, argument.clone()));
        }
        heap::release(replace(callable, instance));
        self.fuel -= FUEL_PER_FRAME as i64;
        self.frames.push(callee);
        true
    }

    #[inline(always)]
    fn try_return(&mut self) -> bool {
        let frame = self.frame_mut();
        if frame.exit != Exit::Call && !(frame.exit == Exit::Init && frame.peek(0).is_none()) {
            return false;
        }
        let value = frame.pop();
        if self.finish_frame() == Exit::Call {
            self.push(value);
        } else {
            forget(value);
            self.pop_initializer_operands(false);
        }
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
