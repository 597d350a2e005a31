//! The one event that depends on what CPython has specialised.
//!
//! A `FOR_ITER` that is a line point is never specialised while traced. Any other is, from its second execution
//! on, and then reports the end of a generator as a `StopIteration` at `END_FOR`. The engine always behaves as
//! cold code does.

use std::rc::Rc;

use crate::code::Opcode;
use crate::value::Value;
use crate::{Code, Vm};

impl Code {
    /// Whether the instruction at a byte offset is a `FOR_ITER` that has no line or that no backward jump lands on.
    /// What a tracer is told when a generator ends such a loop depends on how often CPython has run it.
    pub fn is_specialisable_loop(&self, offset: u32) -> bool {
        let index = self.index_at(offset);
        self.ops[index].opcode == Opcode::ForIter
            && (self.places[index].line.is_none()
                || !self.ops.iter().any(|op| op.opcode.jumps_backward() && op.arg as usize == index))
    }
}

impl Vm {
    fn current_loop(&self) -> (usize, usize) {
        (Rc::as_ptr(&self.frame().code).addr(), self.frame().at)
    }

    pub(crate) fn note_specialisable_loop(&mut self) {
        let entries = self.tracing.loop_entries.entry(self.current_loop()).or_default();
        *entries = entries.saturating_add(1);
    }

    /// Whether the end of the current loop's generator may cause an event that no recorder can mask: one that a tracer is
    /// given, or one that arms opcode events where cold code, which reports only a `returned` value, would not.
    pub(crate) fn would_see_specialised_loop(&self, returned: &Value) -> bool {
        let frame = self.frame();
        let Some(object) = frame.object.get().filter(|_| self.tracing.is_tracing()) else { return false };
        match *object.tracer.borrow() {
            _ if returned.is_none() && object.traces_opcodes.get() && !self.is_armed(&frame.code) => {
                self.may_loop_be_specialised()
            }
            Value::Null => false,
            Value::Host(_) if !frame.code.ops[frame.at].is_line_point => false,
            _ => self.may_loop_be_specialised(),
        }
    }

    pub(crate) fn may_loop_be_specialised(&self) -> bool {
        let frame = self.frame();
        if frame.code.ops[frame.at].is_line_point {
            return frame.resumed_loop_untraced;
        }
        self.tracing.loop_entries.get(&self.current_loop()).is_some_and(|&entries| entries > 1)
    }
}
