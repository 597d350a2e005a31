//! The one routine that records a run and plays its script, on any interpreter.

use std::cell::{Cell, RefCell};
use std::io::{self, Write};

use crate::render::{push_escaped, push_number, write_value, write_variable};
use crate::{Action, CASE_FILENAME, EventKind, Failure, Halt, Host, Mode, Step, StepStatus, Target, Trace};

/// Longer chains are cut, or deep recursion would cost quadratic time.
const MAX_CALLERS: usize = 8;

/// What the tracer does when an event has been handled.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reply<'a> {
    /// It returns itself.
    Tracer,
    /// It returns `None`.
    None,
    /// It raises the builtin exception of this name, with no arguments.
    Raise(&'a str),
}

/// A standard stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// `sys.stdout`
    Stdout,
    /// `sys.stderr`
    Stderr,
}

impl Stream {
    /// Writes to this process's own stream.
    pub fn print(self, text: &str) -> io::Result<()> {
        match self {
            Stream::Stdout => io::stdout().write_all(text.as_bytes()),
            Stream::Stderr => io::stderr().write_all(text.as_bytes()),
        }
    }

    /// Its name in `sys`.
    pub fn name(self) -> &'static str {
        match self {
            Stream::Stdout => "stdout",
            Stream::Stderr => "stderr",
        }
    }
}

/// Records one run and plays its script. `F` is the [`Host::Frame`].
///
/// A subject passes it every trace event, write, warning and unraisable error, then calls [`end`](Self::end) and
/// [`stop`](Self::stop). All methods take `&self`, as a step can run a finaliser that prints or warns.
/// Dropping the player releases the frames that steps kept.
pub struct Player<F> {
    /// Each step, with the number of matching events that it still waits for.
    steps: Vec<(Step, Cell<u32>)>,
    trace: RefCell<Trace>,
    output: RefCell<[String; 2]>,
    kept: RefCell<Vec<(String, F)>>,
    is_free: bool,
    in_step: Cell<bool>,
    stopped: Cell<bool>,
}

impl<F: Clone> Player<F> {
    /// Starts a recording in the buffer of `trace`.
    pub fn new(mode: Mode<'_>, mut trace: Trace) -> Self {
        trace.clear();
        let steps = match mode {
            Mode::Traced(script) => &script.steps[..],
            Mode::Plain | Mode::Free => &[],
        };
        Player {
            steps: steps.iter().map(|step| (step.clone(), Cell::new(step.trigger.hit.get()))).collect(),
            trace: RefCell::new(trace),
            output: RefCell::default(),
            kept: RefCell::default(),
            is_free: matches!(mode, Mode::Free),
            in_step: Cell::new(false),
            stopped: Cell::new(false),
        }
    }

    /// Handles a call of the tracer. `argument` is the value of a `return` (Python's `None` on unwinding) and the
    /// exception object of an `exception`; for other events it is ignored.
    pub fn event<H: Host<Frame = F>>(
        &self,
        host: &mut H,
        frame: &F,
        kind: EventKind,
        argument: &H::Value,
    ) -> Result<Reply<'_>, Halt> {
        if self.stopped.get() || !is_case_frame(host, frame) {
            return Ok(Reply::None);
        }
        if kind == EventKind::Exception && host.depends_on_specialisation(frame, argument) {
            self.trace.borrow_mut().note_mask();
            return Ok(Reply::Tracer);
        }
        let line = self.record_event(host, frame, kind, argument)?;
        let mut reply = Reply::Tracer;
        for (index, (step, awaited)) in self.steps.iter().enumerate() {
            let trigger = &step.trigger;
            let matches = trigger.event == kind
                && awaited.get() > 0
                && (trigger.line.is_none() || trigger.line == line)
                && host.read_function(frame, |function| function == trigger.function);
            if matches && awaited.replace(awaited.get() - 1) == 1 {
                self.play(host, frame, line, index + 1, step)?;
                reply = reply_after(step, reply);
            }
        }
        Ok(reply)
    }

    /// Records what the program writes to a standard stream.
    pub fn write(&self, stream: Stream, text: &str) -> Result<(), Halt> {
        if self.stopped.get() {
            return Ok(());
        }
        if self.is_free {
            return stream
                .print(text)
                .map_err(|error| Halt::Crashed(format!("cannot write to {}: {error}", stream.name())));
        }
        let output = &mut self.output.borrow_mut()[stream as usize];
        if output.len() + text.len() > Trace::MAX_BYTES {
            return Err(Halt::OverBudget("output size".into()));
        }
        output.push_str(text);
        Ok(())
    }

    /// Records a warning that passed the filters.
    pub fn warning(&self, category: &str, message: &str, filename: &str, line: i32) -> Result<(), Halt> {
        // A step's warning is attributed to the tracer's frame, and only some tracers have one.
        let line = (is_case_file(filename) && !self.in_step.get()).then_some(line);
        self.record("warning", |out| {
            push_escaped(out, category);
            out.push('\t');
            push_line(out, line);
            out.push('\t');
            push_escaped(out, message);
        })
    }

    /// Records an exception that reached `sys.unraisablehook`. The repr that ends `err_msg` may be left off.
    pub fn unraisable<H: Host>(&self, host: &H, exception: &H::Value, err_msg: &str) -> Result<(), Halt> {
        self.record("unraisable", |out| {
            push_escaped(out, err_msg.split_once(" <").map_or(err_msg, |(context, _)| context));
            out.push('\t');
            write_value(host, exception, out);
        })
    }

    /// Records how the module ended, the kept frames and the output. Tracing and profiling must be off by now.
    pub fn end<H: Host<Frame = F>>(&self, host: &H, exception: Option<&H::Value>) -> Result<(), Halt> {
        self.record("end", |out| match exception {
            None => out.push('\t'),
            Some(exception) => {
                write_value(host, exception, out);
                out.push('\t');
                host.visit_traceback(exception, |frame, line| {
                    if is_case_frame(host, frame) {
                        push_place(host, frame, line, out)
                    }
                });
            }
        })?;
        for (name, frame) in self.kept.borrow().iter() {
            self.record("kept", |out| {
                push_escaped(out, name);
                push_frame(host, frame, out);
            })?;
        }
        for (stream, text) in [Stream::Stdout, Stream::Stderr].into_iter().zip(self.output.take()) {
            if !text.is_empty() {
                self.record(stream.name(), |out| push_escaped(out, &text))?;
            }
        }
        Ok(())
    }

    /// Stops recording and gives the trace. Whatever the player is told afterwards is ignored.
    pub fn stop(&self) -> Trace {
        self.stopped.set(true);
        self.trace.take()
    }

    #[inline]
    fn record(&self, tag: &str, write_fields: impl FnOnce(&mut String)) -> Result<(), Halt> {
        if self.stopped.get() {
            return Ok(());
        }
        let out = &mut self.trace.borrow_mut().text;
        out.push_str(tag);
        out.push('\t');
        write_fields(out);
        out.push('\n');
        if out.len() > Trace::MAX_BYTES && !self.is_free { Err(Halt::OverBudget("trace size".into())) } else { Ok(()) }
    }

    /// Gives the event's line.
    fn record_event<H: Host<Frame = F>>(
        &self,
        host: &H,
        frame: &F,
        kind: EventKind,
        argument: &H::Value,
    ) -> Result<Option<i32>, Halt> {
        let mut line = None;
        self.record(kind.name(), |out| {
            if matches!(kind, EventKind::Return | EventKind::Exception) {
                write_value(host, argument, out);
            }
            line = push_frame(host, frame, out);
        })?;
        let events = &mut self.trace.borrow_mut().events;
        *events += 1;
        if *events > Trace::MAX_EVENTS { Err(Halt::OverBudget("events".into())) } else { Ok(line) }
    }

    fn play<H: Host<Frame = F>>(
        &self,
        host: &mut H,
        current: &F,
        event_line: Option<i32>,
        number: usize,
        step: &Step,
    ) -> Result<(), Halt> {
        let frame = self.find(host, current, &step.target);
        self.in_step.set(true);
        let (status, value) = match frame.as_ref().map(|frame| host.perform(frame, &step.action)) {
            None => (StepStatus::NoFrame, None),
            Some(Ok(value)) => (StepStatus::Done, value),
            Some(Err(Failure::Raised(exception))) => (StepStatus::Raised, Some(exception)),
            Some(Err(Failure::Halted(halt))) => return Err(halt),
        };
        let mut line = None;
        self.record("step", |out| {
            push_number(out, number as i64);
            out.extend(["\t", step.action.name(), "\t", status.name(), "\t"]);
            if let Some(value) = &value {
                write_value(host, value, out);
            }
            line = frame.as_ref().and_then(|frame| push_frame(host, frame, out));
        })?;
        match (&step.action, frame) {
            (Action::Jump { .. }, _) => {
                self.trace.borrow_mut().jumped |= status == StepStatus::Done && line != event_line
            }
            (Action::Keep { name }, Some(frame)) => self.kept.borrow_mut().push((name.clone(), frame)),
            _ => {}
        }
        value.map_or(Ok(()), |value| host.release(value))?;
        self.in_step.set(false);
        Ok(())
    }

    fn find<H: Host<Frame = F>>(&self, host: &H, current: &F, target: &Target) -> Option<F> {
        match target {
            Target::Current => Some(current.clone()),
            Target::Caller(links) => (0..*links).try_fold(current.clone(), |frame, _| case_caller(host, &frame)),
            Target::Kept(wanted) => {
                self.kept.borrow().iter().rfind(|(name, _)| name == wanted).map(|(_, frame)| frame.clone())
            }
        }
    }
}

fn reply_after<'a>(step: &'a Step, so_far: Reply<'a>) -> Reply<'a> {
    match (&step.action, &step.target, so_far) {
        (_, _, Reply::Raise(_)) => so_far,
        (Action::Raise { exception }, ..) => Reply::Raise(exception),
        // Returning the tracer would put back the `f_trace` that was just dropped.
        (Action::ReturnNone, ..) | (Action::DropTrace, Target::Current, _) => Reply::None,
        _ => so_far,
    }
}

#[inline(always)]
fn is_case_file(filename: &str) -> bool {
    filename == CASE_FILENAME || filename == "<string>"
}

/// Text that the case executes is part of it; text that a library executes, as `namedtuple` does, is not.
#[inline(always)]
fn is_case_frame<H: Host>(host: &H, frame: &H::Frame) -> bool {
    host.read_filename(frame, |filename| filename == CASE_FILENAME) || is_text_of_the_case(host, frame)
}

#[cold]
fn is_text_of_the_case<H: Host>(host: &H, frame: &H::Frame) -> bool {
    let in_case_file = |frame: &H::Frame| host.read_filename(frame, is_case_file);
    in_case_file(frame) && host.caller(frame).as_ref().is_none_or(in_case_file)
}

/// `f_back`, past the frames of other files.
#[inline(always)]
fn case_caller<H: Host>(host: &H, frame: &H::Frame) -> Option<H::Frame> {
    let mut caller = host.caller(frame)?;
    while !is_case_frame(host, &caller) {
        caller = host.caller(&caller)?;
    }
    Some(caller)
}

#[inline(always)]
fn push_line(out: &mut String, line: Option<i32>) {
    match line {
        Some(line) => push_number(out, line.into()),
        None => out.push('-'),
    }
}

/// Adds `f:3` to a list of places.
#[inline(always)]
fn push_place<H: Host>(host: &H, frame: &H::Frame, line: Option<i32>, out: &mut String) {
    if out.as_bytes().last() != Some(&b'\t') {
        out.push(' ');
    }
    host.read_function(frame, |function| push_escaped(out, function));
    out.push(':');
    push_line(out, line);
}

/// Writes the fields of a [`FrameState`](crate::FrameState), each after a tab, and gives the frame's line.
fn push_frame<H: Host>(host: &H, frame: &H::Frame, out: &mut String) -> Option<i32> {
    let position = host.position(frame);
    out.push('\t');
    host.read_function(frame, |function| push_escaped(out, function));
    out.push('\t');
    push_line(out, position.line);
    out.push('\t');
    push_number(out, position.lasti.into());
    out.push('\t');
    let mut callee = None;
    for _ in 0..MAX_CALLERS {
        let Some(caller) = case_caller(host, callee.as_ref().unwrap_or(frame)) else { break };
        push_place(host, &caller, host.position(&caller).line, out);
        callee = Some(caller);
    }
    host.visit_locals(
        frame,
        #[inline(always)]
        |name, value| write_variable(host, name, value, out),
    );
    position.line
}
