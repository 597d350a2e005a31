//! Installs the trace and profile functions, and delivers an event to them.

use std::mem::replace;
use std::rc::Rc;

use super::Event;
use crate::code::Hazard;
use crate::error::raise;
use crate::frame::FrameObject;
use crate::value::{Args, Str, Value, heap, name};
use crate::{Error, Halt, PyResult, Vm};

impl Event {
    fn name(self) -> &'static Rc<Str> {
        match self {
            Self::Start | Self::Resume | Self::Throw => name!("call"),
            Self::Line => name!("line"),
            Self::Opcode => name!("opcode"),
            Self::Raise | Self::StopIteration => name!("exception"),
            Self::Return | Self::Yield | Self::Unwind => name!("return"),
            Self::NativeCall => name!("c_call"),
            Self::NativeReturn => name!("c_return"),
            Self::NativeRaise => name!("c_exception"),
        }
    }

    fn is_call(self) -> bool {
        matches!(self, Self::Start | Self::Resume | Self::Throw)
    }
}

fn installable(hook: Value) -> Value {
    if hook.is_none() { Value::Null } else { hook }
}

impl Vm {
    /// `sys.settrace`. `None` removes the tracer.
    pub fn set_trace(&mut self, tracer: Value) {
        heap::release(replace(&mut self.tracing.tracer, installable(tracer)));
        self.hooks_changed();
        let frame = self.frames.last().and_then(|frame| frame.object.get().cloned());
        if let Some(frame) = frame.filter(|frame| frame.traces_opcodes.get() && !self.tracing.tracer.is_null()) {
            self.arm_opcode_events(&frame, true);
        }
    }

    /// `sys.setprofile`. `None` removes the profiler.
    pub fn set_profile(&mut self, profiler: Value) {
        heap::release(replace(&mut self.tracing.profiler, installable(profiler)));
        self.hooks_changed();
    }

    /// Has `observer` told of every instruction before it runs, except inside a trace or profile function.
    /// Unlike opcode events, this skips nothing, and the program cannot tell.
    pub fn observe_instructions(&mut self, observer: super::Observer) {
        self.tracing.observer = Some(observer);
        self.tracing.refresh();
    }

    fn hooks_changed(&mut self) {
        self.tracing.refresh();
        if !self.tracing.tracer.is_null() {
            self.frames.iter().for_each(|frame| self.instrument(&frame.code));
        }
    }

    /// `sys.gettrace()`.
    pub fn tracer(&self) -> Value {
        self.tracing.tracer.clone().or_none()
    }

    /// `sys.getprofile()`.
    pub fn profiler(&self) -> Value {
        self.tracing.profiler.clone().or_none()
    }

    /// Whether the hook that is running was called for this frame.
    pub(crate) fn is_frame_of_event(&self, frame: &FrameObject) -> bool {
        self.tracing.in_progress.is_some_and(|(_, depth)| frame.depth() == Some(depth))
    }

    /// Tells the tracer and then the profiler, unless the tracer has only just set that.
    pub(super) fn tell_both(&mut self, event: Event, arg: Value) -> PyResult<()> {
        if event.is_call() && self.tracing.is_active() {
            self.instrument(&self.frame().code);
        }
        if !self.tracing.is_profiling() {
            return self.tell_tracer(event, || arg);
        }
        let before = self.frame().at;
        self.tell_tracer(event, || arg.clone())?;
        if self.frame().at != before && self.tracing.is_profiling() && !arg.is_surely_held_elsewhere() {
            return Err(self.halt(Halt::Hazard(Hazard::ReleasedYield)));
        }
        self.tell_profiler(event, &arg)
    }

    /// A `call` goes to the thread's tracer, and any other event to the frame's. A tracer that raises is removed.
    pub(super) fn tell_tracer(&mut self, event: Event, arg: impl FnOnce() -> Value) -> PyResult<()> {
        if !self.tracing.is_tracing() {
            return Ok(());
        }
        let frame = self.frame_to_report("trace")?;
        match event {
            Event::Line if !frame.traces_lines.get() => return Ok(()),
            Event::Line | Event::Opcode => {}
            _ if frame.traces_opcodes.get() => self.arm_opcode_events(&frame, true),
            _ => {}
        }
        let tracer = if event.is_call() { self.tracing.tracer.clone() } else { frame.tracer.borrow().clone() };
        if tracer.is_null() {
            return Ok(());
        }
        self.during(event, |vm| match vm.call_hook(tracer, &frame, event, arg()) {
            Ok(Value::None) => Ok(()),
            Ok(next_tracer) => {
                heap::release(frame.tracer.replace(next_tracer));
                Ok(())
            }
            Err(error) => {
                vm.set_trace(Value::None);
                heap::release(frame.tracer.take());
                Err(error)
            }
        })
    }

    pub(super) fn tell_profiler(&mut self, event: Event, arg: &Value) -> PyResult<()> {
        if !self.tracing.is_profiling() {
            return Ok(());
        }
        let frame = self.frame_to_report("profile")?;
        self.during(event, |vm| {
            let outcome = vm.call_hook(vm.tracing.profiler.clone(), &frame, event, arg.clone());
            outcome.map(drop).inspect_err(|_| vm.set_profile(Value::None))
        })
    }

    /// The frame that a hook is given. One that a jump has put back in its prologue is passed over for its caller.
    #[inline(always)]
    fn frame_to_report(&mut self, hook: &str) -> PyResult<Rc<FrameObject>> {
        match self.complete_frame_object(self.frames.len()) {
            Some(frame) => Ok(frame),
            None => raise!(self, SystemError, "Missing frame when calling {hook} function."),
        }
    }

    #[inline(always)]
    fn call_hook(&mut self, hook: Value, frame: &Rc<FrameObject>, event: Event, arg: Value) -> PyResult {
        self.spend(1)?;
        let arguments = [frame.clone().into(), event.name().clone().into(), arg];
        let result = match &hook {
            Value::Host(host) => (host.0)(self, &hook, Args::new(&arguments)),
            _ => self.call(&hook, &arguments),
        };
        let [frame, name, arg] = arguments;
        heap::discard(frame);
        heap::discard(name);
        heap::discard(arg);
        heap::discard(hook);
        result
    }

    /// Runs a hook, and the finalisers that it causes, untraced.
    #[inline(always)]
    fn during(&mut self, event: Event, work: impl FnOnce(&mut Self) -> PyResult<()>) -> PyResult<()> {
        let outer_event = self.tracing.in_progress.replace((event, self.frames.len() - 1));
        let was_muted = self.tracing.set_muted(true);
        self.note_event(event, false);
        let outcome = work(self).inspect_err(|error| self.note_event(event, matches!(error, Error::Raised(_))));
        let settled = self.settle();
        self.tracing.set_muted(was_muted);
        self.tracing.in_progress = outer_event;
        settled.and(outcome)
    }
}
