//! Moves a generator's frame on and off the thread: `send`, `throw`, `close` and finalisation.

use std::mem::{ManuallyDrop, forget, replace};
use std::rc::Rc;

use super::{Generator, State};
use crate::code::Opcode;
use crate::error::raise;
use crate::frame::{Exit, Frame, Home};
use crate::types::Type;
use crate::value::{Instance, Value, drop_shared, name};
use crate::{Error, PyResult, Vm};

/// Marks a `RESUME` that no `try` or `with` of the program's surrounds.
const RESUME_OUTSIDE_HANDLERS: u32 = 4;

/// How a run of a generator's frame ended.
pub(super) enum Step {
    Yielded(Value),
    Returned(Value),
}

impl Vm {
    /// Makes the generator's frame the innermost. There must be a spare frame, and a frame object is not told.
    #[inline(always)]
    fn link(&mut self, generator: Rc<Generator>, exit: Exit) -> &mut Frame {
        let generator = ManuallyDrop::new(generator);
        let mut frame = ManuallyDrop::new(generator.frame.take().expect("the generator holds its frame"));
        generator.state.set(State::Running);
        frame.exit = exit;
        forget(frame.generator.replace(ManuallyDrop::into_inner(generator)));
        self.frames.push(ManuallyDrop::into_inner(frame))
    }

    /// Gives the innermost frame back to its generator, of which it gives the reference. A frame object is not told.
    #[inline(always)]
    fn unlink(&mut self, state: State) -> Rc<Generator> {
        let mut frame = ManuallyDrop::new(self.frames.pop_pushed());
        let generator = ManuallyDrop::new(frame.generator.take().expect("only a generator's frame yields"));
        generator.state.set(state);
        forget(generator.frame.borrow_mut().replace(ManuallyDrop::into_inner(frame)));
        ManuallyDrop::into_inner(generator)
    }

    /// Tells the frame object of a frame that was just linked where that is.
    #[inline(always)]
    fn rehome_innermost(&self) {
        if self.frame().object.get().is_some() {
            self.frame().rehome(Home::Thread(self.frames.len() - 1));
        }
    }

    /// Whether [`Self::resume_at_once`] is all that resuming the generator takes.
    #[inline(always)]
    pub(crate) fn can_resume_at_once(&self, generator: &Generator) -> bool {
        let is_unseen = |frame: &Frame| frame.object.get().is_none();
        self.may_start_frame()
            && self.frames.has_spare()
            && generator.frame.try_borrow_mut().is_ok_and(|frame| frame.as_deref().is_some_and(is_unseen))
    }

    #[inline(always)]
    pub(crate) fn resume_at_once(&mut self, generator: Rc<Generator>, sent: Value, exit: Exit) {
        let (sent, level) = (ManuallyDrop::new(sent), self.frames.len() + 1);
        let outer_handler = replace(&mut self.frames.handler, level);
        self.pay_for_frame();
        let frame = self.link(generator, exit);
        frame.outer_handler = outer_handler;
        frame.push(ManuallyDrop::into_inner(sent));
    }

    /// Makes a generator that can resume the innermost frame, for the running loop to go on with.
    #[inline(always)]
    pub(crate) fn resume_inline(&mut self, generator: Rc<Generator>, sent: Value, exit: Exit) -> PyResult<()> {
        if !self.may_start_frame() {
            return self.refuse_generator(generator, sent);
        }
        let (generator, sent) = (ManuallyDrop::new(generator), ManuallyDrop::new(sent));
        if exit == Exit::ForIter {
            self.frame_mut().resumed_loop_untraced = !self.tracing.is_tracing();
        }
        self.frames.with_spare();
        self.resume_at_once(ManuallyDrop::into_inner(generator), ManuallyDrop::into_inner(sent), exit);
        self.rehome_innermost();
        Ok(())
    }

    #[cold]
    fn refuse_generator(&mut self, generator: Rc<Generator>, _sent: Value) -> PyResult<()> {
        let refusal = self.admit_frame();
        generator.discard_frame();
        refusal
    }

    /// Whether [`Self::suspend_at_once`] is all that a yield of the innermost frame takes.
    #[inline(always)]
    pub(crate) fn can_suspend_at_once(&self) -> bool {
        let frame = self.frame();
        frame.object.get().is_none() && frame.generator.as_ref().is_some_and(|owner| Rc::strong_count(owner) > 1)
    }

    #[inline(always)]
    pub(crate) fn suspend_at_once(&mut self, state: State) {
        self.frames.handler = self.frame().outer_handler;
        drop_shared(self.unlink(state));
    }

    /// The innermost frame yields.
    #[inline(always)]
    pub(crate) fn suspend_innermost(&mut self, state: State) {
        self.frames.handler = self.frame().outer_handler;
        self.unlink(state).reclaim_frame_object();
    }

    #[inline(never)]
    fn check_resumable(&mut self, generator: &Generator, sent: &Value) -> PyResult<()> {
        match generator.state() {
            State::Unstarted if !sent.is_none() => {
                raise!(self, TypeError, "can't send non-None value to a just-started {}", generator.noun())
            }
            State::Running => raise!(self, ValueError, "{} already executing", generator.noun()),
            State::Finished if generator.builtin == Type::Coroutine => {
                raise!(self, RuntimeError, "cannot reuse already awaited coroutine")
            }
            _ => Ok(()),
        }
    }

    /// Runs the generator until it yields or ends, sending it a value or raising an exception in it.
    #[inline(always)]
    pub(super) fn resume(&mut self, generator: &Rc<Generator>, input: PyResult) -> PyResult<Step> {
        self.settle()?;
        if !matches!(generator.state(), State::Suspended | State::Delegating) {
            self.check_resumable(generator, input.as_ref().unwrap_or(&Value::None))?;
        }
        let (sent, thrown) = match input {
            _ if generator.state() == State::Finished => return input.map(|_| Step::Returned(Value::None)),
            Ok(sent) => (sent, None),
            Err(error) => (Value::None, Some(error.into_exception()?)),
        };
        let is_handling = thrown.is_some() && generator.frame().handled.as_instance().is_some();
        self.resume_inline(generator.clone(), sent, Exit::Native)?;
        if let Some(exception) = thrown.as_ref().filter(|_| is_handling) {
            self.chain_to_handled(exception);
        }
        let value = self.run_innermost(thrown)?;
        Ok(if generator.state() == State::Finished { Step::Returned(value) } else { Step::Yielded(value) })
    }

    /// `next(generator)`, where an end with `None` raises nothing.
    #[inline(never)]
    pub(crate) fn generator_next(&mut self, generator: &Rc<Generator>) -> PyResult<Option<Value>> {
        match self.resume(generator, Ok(Value::None))? {
            Step::Yielded(value) => Ok(Some(value)),
            Step::Returned(Value::None) => Ok(None),
            Step::Returned(value) => Err(self.stop_iteration(value)),
        }
    }

    /// `generator.send(value)`, or the last step of `throw`.
    pub(super) fn generator_send(&mut self, generator: &Rc<Generator>, input: PyResult) -> PyResult {
        match self.resume(generator, input)? {
            Step::Yielded(value) => Ok(value),
            Step::Returned(_) if generator.builtin == Type::AsyncGenerator => {
                Err(self.error_with(Type::StopAsyncIteration, &[]))
            }
            Step::Returned(value) => Err(self.stop_iteration(value)),
        }
    }

    /// `generator.throw(*args)`. Unless `exit_closes`, a `GeneratorExit` is passed on like any other exception.
    pub(super) fn generator_throw(&mut self, generator: &Rc<Generator>, args: &[Value], exit_closes: bool) -> PyResult {
        if let Some(delegate) = generator.delegate() {
            let class = args[0].as_class().cloned().unwrap_or_else(|| self.class_of(&args[0]));
            let outcome = if exit_closes && class.derives_from(Type::GeneratorExit) {
                self.close_delegate(generator, delegate).map(|()| None)
            } else {
                self.throw_to_delegate(generator, delegate, args, exit_closes)?.transpose()
            };
            match outcome {
                Ok(Some(yielded)) => return Ok(yielded),
                Ok(None) => {}
                Err(error) => return self.generator_send(generator, Err(error)),
            }
        }
        let exception = self.exception_to_throw(args)?;
        self.generator_send(generator, Err(Error::Raised(exception)))
    }

    /// What the delegate's `throw` gave; nothing if it has no such method.
    fn throw_to_delegate(
        &mut self,
        generator: &Rc<Generator>,
        delegate: Value,
        args: &[Value],
        exit_closes: bool,
    ) -> PyResult<Option<PyResult>> {
        let method = match delegate.builtin_type() {
            Type::Generator | Type::Coroutine => delegate,
            _ => match self.get_optional_attr(&delegate, name!("throw"))? {
                Some(method) => method,
                None => return Ok(None),
            },
        };
        // The delegating frame shows in `f_back` meanwhile, though it does not run.
        self.frames.with_spare();
        self.link(generator.clone(), Exit::Native);
        self.rehome_innermost();
        (self.idle_frames, self.recursion_limit) = (self.idle_frames + 1, self.recursion_limit + 1);
        let outcome = self.nested(|vm| match &method {
            Value::Generator(inner) => vm.generator_throw(inner, args, exit_closes),
            _ => vm.call(&method, args),
        });
        (self.idle_frames, self.recursion_limit) = (self.idle_frames - 1, self.recursion_limit - 1);
        self.unlink(State::Delegating).reclaim_frame_object();
        Ok(Some(outcome))
    }

    fn exception_to_throw(&mut self, args: &[Value]) -> PyResult<Rc<Instance>> {
        let (thrown, value, traceback) =
            (&args[0], args.get(1).cloned().into(), args.get(2).filter(|tb| !tb.is_none()));
        if traceback.is_some_and(|traceback| traceback.builtin_type() != Type::Traceback) {
            return raise!(self, TypeError, "throw() third argument must be a traceback object");
        }
        let exception = match (thrown, value) {
            (Value::Class(class), value) if class.derives_from(Type::BaseException) => {
                self.normalize_thrown(class, value).or_else(Error::into_exception)?
            }
            (Value::Instance(exception), Value::None) if thrown.builtin_type().is_exception() => exception.clone(),
            _ if thrown.builtin_type().is_exception() => {
                return raise!(self, TypeError, "instance exception may not have a separate value");
            }
            _ => {
                let (complaint, found) = ("classes or instances deriving from BaseException", self.type_name(thrown));
                return raise!(self, TypeError, "exceptions must be {complaint}, not {found}");
            }
        };
        if let Some(traceback) = traceback {
            exception.set_traceback(traceback.clone());
        }
        Ok(exception)
    }

    fn close_delegate(&mut self, generator: &Generator, delegate: Value) -> PyResult<()> {
        generator.state.set(State::Running);
        let outcome = self.nested(|vm| match &delegate {
            Value::Generator(inner) if inner.builtin != Type::AsyncGenerator => vm.generator_close(inner).map(drop),
            _ => match vm.get_optional_attr(&delegate, name!("close")) {
                Ok(Some(close)) => vm.call(&close, &[]).map(drop),
                Ok(None) => Ok(()),
                Err(error) => vm.report_unraisable("Exception ignored while closing generator", error),
            },
        });
        let outcome = self.settle().and(outcome);
        generator.state.set(State::Delegating);
        drop(delegate);
        outcome
    }

    /// Whether closing can skip the frame, since no handler and no hook would see the `GeneratorExit`.
    fn closes_unseen(&self, generator: &Generator) -> bool {
        match generator.state() {
            State::Unstarted | State::Finished => true,
            State::Running => false,
            State::Suspended | State::Delegating => {
                let op = generator.code.ops[generator.frame().at];
                op.opcode == Opcode::Resume && op.arg & RESUME_OUTSIDE_HANDLERS != 0 && !self.tracing.has_hook()
            }
        }
    }

    /// `generator.close()`.
    pub(super) fn generator_close(&mut self, generator: &Rc<Generator>) -> PyResult {
        if generator.state() == State::Finished {
            return Ok(Value::None);
        }
        let delegate_error = generator.delegate().and_then(|delegate| self.close_delegate(generator, delegate).err());
        if delegate_error.is_none() && self.closes_unseen(generator) {
            generator.discard_frame();
            return self.settle().map(|()| Value::None);
        }
        let thrown = delegate_error.unwrap_or_else(|| self.error_with(Type::GeneratorExit, &[]));
        let outcome = match self.generator_send(generator, Err(thrown)) {
            Ok(_) => raise!(self, RuntimeError, "{} ignored GeneratorExit", generator.noun()),
            Err(error) if error.is(Type::GeneratorExit) => Ok(Value::None),
            Err(error) => self.stop_value(&*error.clone().into_exception()?)?.ok_or(error),
        };
        self.settle().and(outcome)
    }

    /// What happens to an unfinished generator when its last reference goes, or its frame is cleared.
    pub(crate) fn finalize_generator(&mut self, generator: &Rc<Generator>) -> PyResult<()> {
        let mut context = "Exception ignored while finalizing generator";
        let outcome = if let Some(finalizer) = generator.asynchronous.pending_finalizer() {
            self.call(&finalizer, &[generator.clone().into()]).map(drop)
        } else if generator.builtin == Type::Coroutine && generator.state() == State::Unstarted {
            context = "Exception ignored while finalizing coroutine";
            self.warn_never_awaited(&format!("coroutine '{}'", generator.qualname()))
        } else {
            context = "Exception ignored while closing generator";
            self.generator_close(generator).map(drop)
        };
        outcome.or_else(|error| self.report_unraisable(context, error))
    }
}
