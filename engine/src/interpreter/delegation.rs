//! Instructions that drive iterators and generators: loops, `yield`, `yield from` and `await`.

use std::rc::Rc;

use super::Flow;
use crate::code::{CodeFlags, Hazard};
use crate::error::raise;
use crate::frame::Exit;
use crate::generator::State;
use crate::types::Type;
use crate::value::{Instance, Value, heap, name};
use crate::{Error, Halt, PyResult, Vm};

impl Vm {
    /// `FOR_ITER` on what is no generator that can resume.
    #[inline(always)]
    pub(super) fn advance_iterator(&mut self) -> PyResult<()> {
        let iterator = self.peek(0);
        match self.next_raw(&iterator) {
            Ok(Some(item)) => self.push(item),
            Ok(None) => self.leave_loop(None)?,
            Err(error) if error.is(Type::StopIteration) => self.leave_loop(Some(error))?,
            Err(error) => return Err(error),
        }
        heap::discard(iterator);
        Ok(())
    }

    /// Ends the current `FOR_ITER`. A tracer sees the `StopIteration`, but what it raises in turn is lost.
    #[inline]
    fn leave_loop(&mut self, stop: Option<Error>) -> PyResult<()> {
        if let Some(stop) = stop {
            self.settle()?;
            self.trace_raise(stop.into_exception()?)?;
        }
        let frame = self.frame_mut();
        let end_for = frame.code.ops[frame.at].arg as usize;
        frame.next = end_for + 1;
        Ok(())
    }

    /// Ends the innermost frame, which is a generator's, and the `FOR_ITER` or the `SEND` that resumed it.
    pub(super) fn finish_generator(&mut self, returned: Value) -> PyResult<()> {
        if self.finish_frame() == Exit::ForIter {
            return self.end_generator_loop(returned);
        }
        self.end_delegation(returned);
        Ok(())
    }

    fn end_generator_loop(&mut self, returned: Value) -> PyResult<()> {
        if self.would_see_specialised_loop(&returned) {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        let stop = (!returned.is_none()).then(|| self.stop_iteration(returned));
        self.leave_loop(stop)
    }

    /// A `StopIteration` has escaped that generator. It ends the loop, unless the loop was specialised.
    pub(super) fn stop_generator_loop(&mut self, stop: Rc<Instance>) -> PyResult<()> {
        if self.may_loop_be_specialised() {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        self.leave_loop(Some(Error::Raised(stop)))
    }

    /// `SEND` to what is no generator that can resume.
    #[inline(never)]
    pub(super) fn send_to_iterator(&mut self) -> PyResult<()> {
        let sent = self.pop();
        let receiver = self.peek(0);
        let step = if sent.is_none() && self.is_iterator(&receiver) {
            self.next_raw(&receiver)
        } else {
            self.call_method(&receiver, name!("send"), &[sent]).map(Some)
        };
        match step {
            Ok(Some(yielded)) => self.push(yielded),
            Ok(None) => self.end_delegation(Value::None),
            Err(error) if error.is(Type::StopIteration) => {
                self.settle()?;
                let exception = self.trace_raise(error.into_exception()?)?;
                let returned = self.stop_value(&exception)?.ok_or(Error::Raised(exception))?;
                self.end_delegation(returned);
            }
            Err(error) => return Err(error),
        }
        Ok(())
    }

    /// The receiver of the current `SEND` has returned.
    fn end_delegation(&mut self, returned: Value) {
        let frame = self.frame_mut();
        frame.push(returned);
        frame.next = frame.code.ops[frame.at].arg as usize;
    }

    pub(super) fn end_send(&mut self) -> PyResult<()> {
        if self.tracing.is_tracing() && matches!(self.frame().peek(1).builtin_type(), Type::Generator | Type::Coroutine)
        {
            self.trace_stop_iteration(self.peek(0))?;
        }
        let [_receiver, returned] = self.pop_array();
        self.push(returned);
        Ok(())
    }

    /// The stack holds the receiver, the last value sent and what `throw()` raised in the receiver.
    pub(super) fn cleanup_throw(&mut self) -> PyResult<Flow> {
        let returned = self.exception_operand(0).and_then(|exception| self.stop_value(&exception))?;
        let Some(returned) = returned else { return self.reraise_top() };
        let [_receiver, _sent, _exception] = self.pop_array();
        self.push(Value::None);
        self.push(returned);
        Ok(Flow::Continue)
    }

    pub(super) fn end_async_for(&mut self) -> PyResult<Flow> {
        if !self.exception_operand(0)?.class().derives_from(Type::StopAsyncIteration) {
            return self.reraise_top();
        }
        let [_iterator, _exception] = self.pop_array();
        Ok(Flow::Continue)
    }

    pub(super) fn yield_from_iterator(&mut self, source: &Value) -> PyResult {
        match source.builtin_type() {
            Type::Coroutine if !self.frame().code.has(CodeFlags::COROUTINE | CodeFlags::ITERABLE_COROUTINE) => {
                raise!(self, TypeError, "cannot 'yield from' a coroutine object in a non-coroutine generator")
            }
            Type::Coroutine | Type::Generator => Ok(source.clone()),
            _ => self.iter(source),
        }
    }

    /// `source` says where the operand came from: 1 for `__aenter__`, 2 for `__aexit__`.
    pub(super) fn awaitable_operand(&mut self, operand: &Value, source: usize) -> PyResult {
        let iterator = self.await_iterator(operand);
        if iterator.is_err() && matches!(source, 1 | 2) && self.lookup_special(operand, name!("__await__"))?.is_none() {
            let (method, found) = (if source == 1 { "__aenter__" } else { "__aexit__" }, self.type_name(operand));
            let complaint = "that does not implement __await__";
            return raise!(self, TypeError, "'async with' received an object from {method} {complaint}: {found}");
        }
        match iterator? {
            Value::Generator(awaited)
                if awaited.builtin_type() == Type::Coroutine && awaited.state() == State::Delegating =>
            {
                raise!(self, RuntimeError, "coroutine is being awaited already")
            }
            iterator => Ok(iterator),
        }
    }

    pub(super) fn async_iterator_operand(&mut self) -> PyResult {
        let source = self.pop();
        let Some(iterator) = self.call_special(&source, name!("__aiter__"), &[])? else {
            let found = self.type_name(&source);
            return raise!(self, TypeError, "'async for' requires an object with __aiter__ method, got {found}");
        };
        drop(source);
        if self.lookup_special(&iterator, name!("__anext__"))?.is_none() {
            let (complaint, found) = ("that does not implement __anext__", self.type_name(&iterator));
            return raise!(self, TypeError, "'async for' received an object from __aiter__ {complaint}: {found}");
        }
        Ok(iterator)
    }

    pub(super) fn next_awaitable(&mut self, iterator: &Value) -> PyResult {
        let Some(awaitable) = self.call_special(iterator, name!("__anext__"), &[])? else {
            let found = self.type_name(iterator);
            return raise!(self, TypeError, "'async for' requires an iterator with __anext__ method, got {found}");
        };
        self.await_iterator(&awaitable).map_err(|cause| {
            let message =
                format!("'async for' received an invalid object from __anext__: {}", self.type_name(&awaitable));
            self.error_from_cause(Type::TypeError, message, cause)
        })
    }
}
