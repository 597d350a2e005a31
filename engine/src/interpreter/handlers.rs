//! Instructions that raise exceptions and that make up `except`, `except*` and `with` blocks.

use std::rc::Rc;

use super::{Flow, Origin};
use crate::code::CODE_UNIT;
use crate::error::raise;
use crate::types::Type;
use crate::value::{Args, Instance, Value, heap};
use crate::{Error, PyResult, Vm};

impl Vm {
    pub(super) fn raise_varargs(&mut self, count: usize) -> PyResult<Flow> {
        if count == 0 {
            return match self.handled_exception() {
                Some(exception) => Ok(Flow::Unwind(exception, Origin::reraise(self.frame()))),
                None => raise!(self, RuntimeError, "No active exception to reraise"),
            };
        }
        let cause = (count == 2).then(|| self.pop());
        let raised = self.pop();
        let exception = self.instantiate_exception(&raised, "exceptions must derive from BaseException")?;
        match cause {
            None => {}
            Some(Value::None) => exception.set_cause(Value::None),
            Some(cause) => {
                let complaint = "exception causes must derive from BaseException";
                exception.set_cause(self.instantiate_exception(&cause, complaint)?.into());
            }
        }
        // CPython checks once more that it has an instance of the class, and a metaclass or an odd `__new__` shows that.
        let class = raised.as_class().cloned().unwrap_or_else(|| exception.class().clone());
        let is_settled = class.metaclass.is_none() && Rc::ptr_eq(&class, &exception.class());
        let exception = if is_settled { exception } else { self.normalize_exception(&class, exception.into())? };
        Err(self.raise(exception))
    }

    #[inline(always)]
    pub(super) fn exception_operand(&mut self, depth: usize) -> PyResult<Rc<Instance>> {
        self.frame().peek(depth).as_record(Type::BaseException).cloned().ok_or_else(|| self.wrong_operand())
    }

    /// Re-raises the top of the stack as it is.
    #[inline(always)]
    pub(super) fn reraise_top(&mut self) -> PyResult<Flow> {
        let exception = self.exception_operand(0)?;
        heap::discard(self.pop());
        Ok(Flow::Unwind(exception, Origin::reraise(self.frame())))
    }

    pub(super) fn reraise(&mut self, lasti_depth: usize) -> PyResult<Flow> {
        let flow = self.reraise_top()?;
        if lasti_depth > 0 {
            let &Value::Int(unit) = self.frame().peek(lasti_depth - 1) else { return Err(self.wrong_operand()) };
            let frame = self.frame_mut();
            frame.at = frame.code.index_at(unit as u32 * CODE_UNIT);
        }
        Ok(flow)
    }

    /// Makes a saved exception, or `None`, the handled one again.
    #[inline(always)]
    pub(crate) fn restore_handled(&mut self, saved: Value) -> PyResult<()> {
        if !saved.is_none() && saved.as_record(Type::BaseException).is_none() {
            return Err(self.wrong_operand());
        }
        heap::discard(self.replace_handled(saved));
        Ok(())
    }

    /// A wrong filter stays on the stack.
    pub(super) fn check_exc_match(&mut self) -> PyResult {
        let classes = self.exception_classes(&self.peek(0))?;
        heap::discard(self.pop());
        let exception = self.exception_operand(0)?;
        Ok(classes.iter().any(|class| exception.class().is_subclass_of(class)).into())
    }

    /// The classes that an `except` clause names.
    fn exception_classes(&mut self, filter: &Value) -> PyResult<Vec<Rc<crate::value::Class>>> {
        let complaint = "catching classes that do not inherit from BaseException is not allowed";
        crate::exception::as_exception_classes(filter).ok_or_else(|| self.error(Type::TypeError, complaint))
    }

    pub(super) fn check_eg_match(&mut self) -> PyResult<()> {
        let [remaining, filter] = self.pop_array();
        let classes = self.exception_classes(&filter)?;
        if classes.iter().any(|class| class.derives_from(Type::BaseExceptionGroup)) {
            return raise!(self, TypeError, "catching ExceptionGroup with except* is not allowed. Use except instead.");
        }
        let (matched, rest) = match remaining.as_record(Type::BaseException) {
            Some(exception) => self.match_exception_group(exception, &filter, &classes)?,
            None if remaining.is_none() => (Value::None, Value::None),
            None => return Err(self.wrong_operand()),
        };
        if !matched.is_none() {
            self.restore_handled(matched.clone())?;
        }
        self.push(rest);
        self.push(matched);
        Ok(())
    }

    /// The stack holds `__exit__`, its receiver or NULL, a position, the previous exception and the exception.
    pub(super) fn with_except_start(&mut self) -> PyResult {
        let details = self.exception_operand(0)?.triple();
        match self.peek(3).present() {
            Some(receiver) => self.call_on(&self.peek(4), &receiver, Args::new(&details)),
            None => self.call(&self.peek(4), &details),
        }
    }

    /// Turns a `StopIteration` that would escape a generator's body into a `RuntimeError`.
    pub(super) fn replace_stop_iteration(&mut self, escaping: &Value) -> PyResult {
        use crate::code::CodeFlags;
        let Some(exception) = escaping.as_record(Type::BaseException) else { return Err(self.wrong_operand()) };
        let (code, error) = (&self.frame().code, Error::Raised(exception.clone()));
        let message = match (error.is(Type::StopIteration), code.has(CodeFlags::ASYNC_GENERATOR)) {
            (true, true) => "async generator raised StopIteration",
            (true, false) if code.has(CodeFlags::COROUTINE) => "coroutine raised StopIteration",
            (true, false) => "generator raised StopIteration",
            (false, true) if error.is(Type::StopAsyncIteration) => "async generator raised StopAsyncIteration",
            _ => return Ok(escaping.clone()),
        };
        let replacement = self.new_exception(Type::RuntimeError, &[Value::str(message)]);
        replacement.set_cause_and_context(escaping.clone());
        Ok(replacement.into())
    }
}
