//! A line of a trace, taken apart. Values stay in their written form.

use std::fmt;
use std::str::FromStr;

use crate::{EventKind, Stream};

/// A line that is no record.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("malformed trace record {0:?}")]
pub struct MalformedRecord(String);

/// A frame at one moment.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct FrameState<'a> {
    /// `co_name`
    pub function: &'a str,
    /// `f_lineno`
    pub line: Option<i32>,
    /// `f_lasti`
    pub lasti: i32,
    /// The `f_back` chain, nearest first, such as `g:4 <module>:9`.
    pub callers: &'a str,
    /// The names and values of `f_locals`, in order.
    pub locals: Vec<(&'a str, &'a str)>,
}

/// How a step went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum StepStatus {
    /// It did its work.
    Done,
    /// It raised an exception.
    Raised,
    /// The frame that it names does not exist.
    NoFrame,
}

impl StepStatus {
    /// The word for it in a trace.
    pub fn name(self) -> &'static str {
        match self {
            StepStatus::Done => "done",
            StepStatus::Raised => "raised",
            StepStatus::NoFrame => "no_frame",
        }
    }
}

/// One thing that happened in a run. The fields of a line are in the order given here.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "the fields are described with their variant")]
pub enum Record<'a> {
    /// A trace event; its `argument` is the value returned, the exception, or empty.
    Event { kind: EventKind, argument: &'a str, frame: FrameState<'a> },
    /// Step `number` (from 1) of the script, with its result or exception and its frame afterwards.
    Step { number: usize, action: &'a str, status: StepStatus, value: &'a str, frame: Option<FrameState<'a>> },
    /// A warning; it has no `line` if a step caused it or if it is about another file.
    Warning { category: &'a str, line: Option<i32>, message: &'a str },
    /// An exception that reached `sys.unraisablehook`, and what was being done.
    Unraisable { context: &'a str, exception: &'a str },
    /// The module's end: its exception and traceback, both empty if it returned.
    End { exception: &'a str, traceback: &'a str },
    /// The final state of a frame that a step kept.
    Kept { name: &'a str, frame: FrameState<'a> },
    /// All that was written to a stream, escaped.
    Output { stream: Stream, text: &'a str },
}

/// What is left of a line, or `None` after its last field.
struct Fields<'a>(Option<&'a str>);

impl<'a> Fields<'a> {
    #[inline]
    fn text(&mut self) -> Option<&'a str> {
        // Fields are too short for `split`, which takes longer to start than this does to finish.
        let rest = self.0?;
        let end = rest.bytes().position(|byte| byte == b'\t');
        self.0 = end.map(|end| &rest[end + 1..]);
        Some(&rest[..end.unwrap_or(rest.len())])
    }

    fn number<T: FromStr>(&mut self) -> Option<T> {
        self.text()?.parse().ok()
    }

    fn line(&mut self) -> Option<Option<i32>> {
        match self.text()? {
            "-" => Some(None),
            number => number.parse().ok().map(Some),
        }
    }

    fn frame(&mut self) -> Option<FrameState<'a>> {
        let (function, line, lasti, callers) = (self.text()?, self.line()?, self.number()?, self.text()?);
        let mut locals = Vec::new();
        while let Some(name) = self.text() {
            locals.push((name, self.text()?));
        }
        Some(FrameState { function, line, lasti, callers, locals })
    }

    fn step(&mut self) -> Option<Record<'a>> {
        let (number, action, status, value) = (self.number()?, self.text()?, self.text()?, self.text()?);
        let statuses = [StepStatus::Done, StepStatus::Raised, StepStatus::NoFrame];
        let status = statuses.into_iter().find(|known| known.name() == status)?;
        let frame = if status == StepStatus::NoFrame { None } else { Some(self.frame()?) };
        Some(Record::Step { number, action, status, value, frame })
    }

    fn record(&mut self) -> Option<Record<'a>> {
        Some(match self.text()? {
            "step" => self.step()?,
            "warning" => Record::Warning { category: self.text()?, line: self.line()?, message: self.text()? },
            "unraisable" => Record::Unraisable { context: self.text()?, exception: self.text()? },
            "end" => Record::End { exception: self.text()?, traceback: self.text()? },
            "kept" => Record::Kept { name: self.text()?, frame: self.frame()? },
            "stdout" => Record::Output { stream: Stream::Stdout, text: self.text()? },
            "stderr" => Record::Output { stream: Stream::Stderr, text: self.text()? },
            kind => Record::Event { kind: EventKind::from_name(kind)?, argument: self.text()?, frame: self.frame()? },
        })
    }
}

impl<'a> Record<'a> {
    pub(crate) fn parse(line: &'a str) -> Result<Self, MalformedRecord> {
        Fields(Some(line)).record().ok_or_else(|| MalformedRecord(line.chars().take(80).collect()))
    }

    /// The frame that the record describes, if any.
    pub fn frame(&self) -> Option<&FrameState<'a>> {
        match self {
            Record::Event { frame, .. } | Record::Kept { frame, .. } => Some(frame),
            Record::Step { frame, .. } => frame.as_ref(),
            _ => None,
        }
    }
}

/// `f:3`; with `{:#}`, also the offset, the locals and the callers.
impl fmt::Display for FrameState<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}", self.function)?,
            None => write!(f, "{}:-", self.function)?,
        }
        if f.alternate() {
            let locals: Vec<_> = self.locals.iter().map(|(name, value)| format!("{name}={value}")).collect();
            write!(f, " @{} {{{}}}", self.lasti, locals.join(", "))?;
            if !self.callers.is_empty() {
                write!(f, " from {}", self.callers)?;
            }
        }
        Ok(())
    }
}

/// One line for people; `{:#}` shows frames in full.
impl fmt::Display for Record<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let value = match self {
            Record::Event { kind, argument, .. } => write!(f, "{kind} ").map(|()| argument),
            Record::Step { number, action, status, value, .. } => {
                write!(f, "step {number} {action}: {} ", status.name()).map(|()| value)
            }
            Record::Kept { name, .. } => write!(f, "kept {name} ").map(|()| &""),
            Record::Warning { category, line: None, message } => return write!(f, "{category}: {message}"),
            Record::Warning { category, line: Some(line), message } => {
                return write!(f, "{category} on line {line}: {message}");
            }
            Record::Unraisable { context, exception } => return write!(f, "unraisable {exception} ({context})"),
            Record::End { exception: "", .. } => return f.write_str("end"),
            Record::End { exception, traceback } => return write!(f, "end by {exception} through {traceback}"),
            Record::Output { stream, text } => return write!(f, "{} {text}", stream.name()),
        }?;
        if let Some(frame) = self.frame() {
            frame.fmt(f)?;
        }
        if value.is_empty() { Ok(()) } else { write!(f, " -> {value}") }
    }
}
