//! The points in the interpreter at which events fire, and what a hook's jump or exception does at each.

use std::rc::Rc;

use super::Event;
use crate::code::Opcode;
use crate::interpreter::{Flow, Origin};
use crate::types::Type;
use crate::value::{Args, Instance, NativeKind, Value};
use crate::{Error, Halt, PyResult, Vm};

impl Vm {
    /// Runs hooks that may jump. If they did, the frame goes on from the target and this gives `true`.
    fn follow_jump(&mut self, tell: impl FnOnce(&mut Self) -> PyResult<()>) -> PyResult<bool> {
        let before = self.frame().at;
        tell(self)?;
        let frame = self.frame_mut();
        if frame.at != before {
            frame.next = frame.at;
        }
        Ok(frame.at != before)
    }

    /// The flow after [`Self::follow_jump`]. A hook that jumps and then raises is handled at `source`.
    #[inline(always)]
    fn after_hook(&mut self, outcome: PyResult<bool>, source: usize) -> PyResult<Option<Flow>> {
        match outcome {
            Ok(has_jumped) => Ok(has_jumped.then_some(Flow::Continue)),
            Err(error) => self.after_raising_hook(error, source),
        }
    }

    #[cold]
    fn after_raising_hook(&mut self, error: Error, source: usize) -> PyResult<Option<Flow>> {
        let (exception, frame) = (error.into_exception()?, self.frame());
        match frame.code.jumps().raise_hazard(frame.code.places[source].offset) {
            Some(hazard) => Err(self.halt(Halt::Hazard(hazard))),
            None => Ok(Some(Flow::Unwind(exception, Origin::at(source)))),
        }
    }

    /// Fires the `line` and `opcode` events of the next instruction. Gives a flow if it is not to run after all.
    pub(crate) fn trace_instruction(&mut self) -> PyResult<Option<Flow>> {
        let frame = self.frame_mut();
        let (code, previous, index) = (&frame.code, frame.at, frame.next);
        let op = code.ops[index];
        if index < code.first_traceable || matches!(op.opcode, Opcode::Resume | Opcode::EndFor) && !op.is_line_point {
            // Only a jump gets to an `END_FOR`, which then reports the end of a generator that has not ended.
            if op.opcode == Opcode::EndFor
                && frame.peek(1).builtin_type() == Type::Generator
                && self.tracing.is_tracing()
            {
                self.trace_stop_iteration(self.frame().peek(0).clone())?;
            }
            return Ok(None);
        }
        let starts_line = op.is_line_point
            && (code.places[previous].line != code.places[index].line || code.ops[previous].opcode == Opcode::Resume);
        frame.at = index;
        let mut outcome = Ok(false);
        if starts_line {
            outcome = self.follow_jump(|vm| vm.tell_tracer(Event::Line, || Value::None));
        }
        if matches!(outcome, Ok(false)) && self.has_opcode_events() {
            outcome = self.trace_opcode().map(|()| false);
        }
        self.after_hook(outcome, index)
    }

    pub(crate) fn trace_resume(&mut self, is_resumption: bool) -> PyResult<Flow> {
        let (event, source) = (if is_resumption { Event::Resume } else { Event::Start }, self.frame().at);
        let outcome = self.follow_jump(|vm| vm.tell_both(event, Value::None));
        Ok(self.after_hook(outcome, source)?.unwrap_or(Flow::Continue))
    }

    /// A backward jump within one line fires `line` itself, as its target will not.
    pub(crate) fn trace_backward_jump(&mut self, target: usize) -> PyResult<Flow> {
        self.spend(self.frame().next - target)?;
        let frame = self.frame_mut();
        frame.next = target;
        if frame.line().is_none() || frame.line() != frame.code.places[target].line {
            return Ok(Flow::Continue);
        }
        let outcome = self.follow_jump(|vm| vm.tell_tracer(Event::Line, || Value::None));
        Ok(self.after_hook(outcome, target)?.unwrap_or(Flow::Continue))
    }

    #[inline(never)]
    pub(crate) fn trace_return(&mut self) -> PyResult<()> {
        self.tell_both(Event::Return, self.frame().peek(0).clone())
    }

    /// Gives a flow if a hook cancelled the yield, by jumping or raising.
    #[inline(never)]
    pub(crate) fn trace_yield(&mut self) -> PyResult<Option<Flow>> {
        let (source, yielded) = (self.frame().at, self.frame().peek(0).clone());
        let outcome = self.follow_jump(|vm| vm.tell_both(Event::Yield, yielded));
        self.after_hook(outcome, source)
    }

    /// The exception that goes on unwinding: the hook's, if it raised one. The one that it replaces dies here.
    fn surviving(&mut self, exception: Rc<Instance>, outcome: PyResult<()>) -> PyResult<Rc<Instance>> {
        let Err(error) = outcome else { return Ok(exception) };
        let replacement = error.into_exception()?;
        drop(exception);
        self.settle().map(|()| replacement)
    }

    pub(crate) fn trace_throw(&mut self, exception: Rc<Instance>) -> PyResult<Rc<Instance>> {
        let outcome = self.tell_both(Event::Throw, Value::None);
        self.surviving(exception, outcome)
    }

    pub(crate) fn trace_raise(&mut self, exception: Rc<Instance>) -> PyResult<Rc<Instance>> {
        let outcome = self.tell_tracer(Event::Raise, || Value::tuple(exception.triple()));
        self.surviving(exception, outcome)
    }

    pub(crate) fn trace_unwind(&mut self, exception: Rc<Instance>) -> PyResult<Rc<Instance>> {
        let outcome = self.tell_both(Event::Unwind, Value::None);
        self.surviving(exception, outcome)
    }

    /// The end of a `yield from` or an `await`. The value is taken as the arguments of a `raise`, tuples too.
    pub(crate) fn trace_stop_iteration(&mut self, returned: Value) -> PyResult<()> {
        let exception = self.normalize_exception(self.class(Type::StopIteration), returned)?;
        let exception = self.raise(exception).into_exception()?;
        self.tell_tracer(Event::StopIteration, || Value::tuple(exception.triple()))
    }

    /// A call instruction's call of anything but a Python function, with the profiler's `c_` events.
    pub(crate) fn call_profiled(&mut self, callable: &Value, args: Args<'_>) -> PyResult {
        // `CALL_KW` takes whatever comes first on the stack for the receiver.
        let is_call_kw = || self.frame().code.ops[self.frame().at].opcode == crate::code::Opcode::CallKw;
        let first = args.first().or_else(|| args.keywords.first().filter(|_| is_call_kw()).map(|(_, value)| value));
        let shown = match (callable, first) {
            (Value::Native(native), Some(receiver)) if native.kind == NativeKind::Method => {
                self.bind_descriptor(callable.clone(), Some(receiver), &self.class_of(receiver))?
            }
            _ if callable.builtin_type() == Type::BuiltinFunction => callable.clone(),
            _ => return self.call_with(callable, args),
        };
        self.tell_profiler(Event::NativeCall, &shown)?;
        let result = self.call_with(callable, args);
        let event = match result {
            Ok(_) => Event::NativeReturn,
            Err(Error::Raised(_)) => Event::NativeRaise,
            Err(Error::Halted) => return result,
        };
        self.settle()?;
        self.tell_profiler(event, &shown)?;
        result
    }
}
