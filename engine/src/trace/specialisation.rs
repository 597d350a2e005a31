//! Events that depend on what CPython has specialised.
//!
//! A `FOR_ITER` that is a line point is never specialised while traced. Any other is, from its second execution
//! on, and then reports the end of a generator as a `StopIteration` at `END_FOR`. The engine always behaves as
//! cold code does.
//!
//! A few instructions that fail let go of their operands on the other side of the exception event once specialised.

use std::mem::replace;
use std::rc::Rc;

use crate::code::{Hazard, Opcode};
use crate::value::{Str, Value, heap};
use crate::{Code, Error, Halt, Type, Vm};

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
    /// The error of a `CALL`. Only a specialised `len` or `isinstance` holds its arguments through the exception event.
    #[cold]
    pub(crate) fn failed_call(&mut self, error: Error, operands: &mut [Value]) -> Error {
        let holds_on = match operands {
            [Value::Native(native), Value::Null, arguments @ ..] if native.owner.is_none() => {
                matches!((native.name, arguments.len()), ("len", 1) | ("isinstance", 2))
            }
            _ => false,
        };
        // A profiler keeps every call cold.
        if holds_on && !self.tracing.is_profiling() && self.traces_specialisable_instruction() {
            return self.hazard_if_finalizing(error, operands);
        }
        error
    }

    /// The error of a subscript. Only one specialised for a dict lets go of its operands before the exception event.
    #[cold]
    pub(crate) fn failed_subscript(&mut self, error: Error, operands: &mut [Value; 2]) -> Error {
        if matches!(operands[0], Value::Dict(_)) && self.traces_specialisable_instruction() {
            return self.hazard_if_finalizing(error, operands);
        }
        error
    }

    /// The error that `__getitem__` has raised. Only a cold subscript still holds its operands.
    #[cold]
    pub(crate) fn failed_item_getter(&mut self, error: Error) -> Error {
        if let Err(halt) = self.settle() {
            return halt;
        }
        if !self.frame().topmost(2).iter().any(Value::is_last_owner) || !self.may_be_warm() {
            return error;
        }
        let mut operands = self.frame_mut().pop_many(2);
        let error = self.hazard_if_finalizing(error, &mut operands);
        operands.into_iter().for_each(|operand| self.push(operand));
        error
    }

    /// The error of a property or of `__getattribute__`. Only cold code gives an `AttributeError` its `name` and `obj`.
    #[cold]
    pub(crate) fn failed_attribute_getter(&mut self, error: Error, owner: &Value, name: &Rc<Str>) -> Error {
        if error.is(Type::AttributeError) && self.may_be_warm() {
            return error.with_unknown_attribute_context();
        }
        error.with_attribute_context(owner, name)
    }

    /// The error of a store to an item. Only one specialised for a dict lets go of the value before the container.
    #[cold]
    pub(crate) fn failed_item_store(&mut self, error: Error, operands: &mut [Value; 3]) -> Error {
        match operands {
            [value, dict @ Value::Dict(_), _] if value.is_last_owner() && dict.is_last_owner() => {
                self.hazard_if_finalizing(error, operands)
            }
            _ => error,
        }
    }

    fn traces_specialisable_instruction(&self) -> bool {
        self.tracing.is_tracing() && !self.frame().code.ops[self.frame().at].is_line_point
    }

    /// Frees the operands that nothing else holds. If no finaliser comes of it, nothing can tell when they died.
    fn hazard_if_finalizing(&mut self, error: Error, operands: &mut [Value]) -> Error {
        if !matches!(error, Error::Raised(_)) || heap::has_pending() {
            return error;
        }
        for operand in operands.iter_mut().filter(|operand| operand.is_last_owner()) {
            heap::release(replace(operand, Value::None));
        }
        if heap::has_pending() { self.halt(Halt::Hazard(Hazard::Specialisation)) } else { error }
    }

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
