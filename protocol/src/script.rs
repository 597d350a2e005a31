//! Debugger scripts: what to do to which frame, and when.

use std::collections::BTreeSet;
use std::fmt;
use std::num::NonZeroU32;

use serde::{Deserialize, Deserializer, Serialize, de};

use crate::{Record, Trace};

/// The steps of a case. Steps that fire at the same event run in this order.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct Script {
    /// Each fires at most once.
    pub steps: Vec<Step>,
}

impl Script {
    /// The indexes of the steps that never fired in the run that left `trace`, or that found no frame.
    pub fn idle_steps(&self, trace: &Trace) -> Vec<usize> {
        let mut idle = BTreeSet::from_iter(0..self.steps.len());
        let mut records = trace.records();
        while !idle.is_empty()
            && let Some(record) = records.next()
        {
            if let Record::Step { number, frame: Some(_), .. } = record {
                idle.remove(&number.wrapping_sub(1));
            }
        }
        idle.into_iter().collect()
    }
}

/// One thing that the debugger does.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Step {
    /// When it does so.
    #[serde(flatten)]
    pub trigger: Trigger,
    /// The frame that it acts on.
    #[serde(rename = "frame", default, skip_serializing_if = "Target::is_current")]
    pub target: Target,
    /// What it does.
    #[serde(flatten)]
    pub action: Action,
}

/// The n-th event of a kind on a line of a function. An extra event elsewhere does not move it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trigger {
    /// The kind of event.
    #[serde(rename = "on")]
    pub event: EventKind,
    /// The frame's `co_name`, such as `f` or `<module>`.
    #[serde(rename = "in")]
    pub function: String,
    /// The frame's `f_lineno`; `None` counts the events of every line.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<i32>,
    /// Which of the matching events, from 1.
    #[serde(default = "first_hit", skip_serializing_if = "is_first_hit")]
    pub hit: NonZeroU32,
}

impl Trigger {
    /// The first `event` on `line` of `function`.
    pub fn first(event: EventKind, function: impl Into<String>, line: i32) -> Self {
        Trigger { event, function: function.into(), line: Some(line), hit: first_hit() }
    }
}

fn first_hit() -> NonZeroU32 {
    NonZeroU32::MIN
}

fn is_first_hit(hit: &NonZeroU32) -> bool {
    *hit == first_hit()
}

/// The events that `sys.settrace` reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum EventKind {
    /// A frame starts or resumes.
    Call,
    /// A line is about to run.
    Line,
    /// A frame returns, yields or unwinds.
    Return,
    /// An exception is raised in a frame or arrives there.
    Exception,
    /// An instruction is about to run.
    Opcode,
}

impl EventKind {
    /// Every kind.
    pub const ALL: [EventKind; 5] = [Self::Call, Self::Line, Self::Return, Self::Exception, Self::Opcode];

    /// The kind that a trace function receives as `name`.
    #[inline]
    pub fn from_name(name: &str) -> Option<EventKind> {
        Self::ALL.into_iter().find(|kind| kind.name() == name)
    }

    /// The name that a trace function receives.
    pub fn name(self) -> &'static str {
        match self {
            Self::Call => "call",
            Self::Line => "line",
            Self::Return => "return",
            Self::Exception => "exception",
            Self::Opcode => "opcode",
        }
    }
}

impl fmt::Display for EventKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

/// The frame that a step acts on. If there is none, the step does nothing and the trace says so.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Target {
    /// The frame of the event.
    #[default]
    Current,
    /// The frame this many `f_back` links up; 1 is the direct caller.
    Caller(u32),
    /// The frame that an earlier [`Action::Keep`] stored under this name.
    Kept(String),
}

impl Target {
    fn is_current(&self) -> bool {
        *self == Target::Current
    }
}

/// What a step does to its frame.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case", deny_unknown_fields)]
#[expect(missing_docs, reason = "each field is named in its variant's Python equivalent")]
pub enum Action {
    /// `frame.f_lineno = to`
    Jump { to: i64 },
    /// `frame.f_locals[key]`
    Read { key: Literal },
    /// `frame.f_locals[key] = value`
    Write { key: Literal, value: Literal },
    /// `del frame.f_locals[key]`
    Delete { key: Literal },
    /// `frame.f_locals.pop(key)` or `frame.f_locals.pop(key, default)`
    Pop {
        key: Literal,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        default: Option<Literal>,
    },
    /// `frame.f_locals.update(dict(items))`
    Update { items: Vec<(Literal, Literal)> },
    /// Nothing; but like every step, it records the frame's line, offset, callers and `f_locals`.
    Inspect,
    /// Holds the frame as `name`, for later steps and for the record of the case's end.
    Keep { name: String },
    /// `frame.f_trace = tracer`
    SetTrace,
    /// `frame.f_trace = None`. On the current frame the tracer then returns `None`, or it would be put back.
    DropTrace,
    /// `frame.f_trace_lines = value`
    TraceLines { value: bool },
    /// `frame.f_trace_opcodes = value`
    TraceOpcodes { value: bool },
    /// `frame.clear()`
    Clear,
    /// The tracer raises the builtin `exception`, with no arguments, once the event's other steps have run.
    Raise {
        #[serde(deserialize_with = "raisable")]
        exception: String,
    },
    /// The tracer returns `None` from this event.
    ReturnNone,
    /// `sys.settrace(None)`
    StopTracing,
    /// `PyFrame_FastToLocalsWithError(frame)`
    FastToLocals,
    /// `PyFrame_LocalsToFast(frame, clear)`
    LocalsToFast { clear: bool },
    /// `PyFrame_GetVar(frame, name)`
    GetVar { name: Literal },
    /// `PyEval_GetLocals()`, which always reads the frame of the event.
    GetLocals,
}

/// The builtin exceptions that a script may raise.
const RAISABLE: &str = "ArithmeticError AssertionError AttributeError BaseException Exception GeneratorExit \
    IndexError KeyError KeyboardInterrupt LookupError MemoryError NameError OSError RecursionError RuntimeError \
    StopAsyncIteration StopIteration SystemExit TypeError UnboundLocalError ValueError ZeroDivisionError";

fn raisable<'de, D: Deserializer<'de>>(deserializer: D) -> Result<String, D::Error> {
    let name = String::deserialize(deserializer)?;
    if RAISABLE.split(' ').any(|known| known == name) {
        Ok(name)
    } else {
        Err(de::Error::custom(format!("cannot raise `{name}`, expected one of {RAISABLE}")))
    }
}

impl Action {
    /// The name that a case file gives after `do`.
    pub fn name(&self) -> &'static str {
        match self {
            Action::Jump { .. } => "jump",
            Action::Read { .. } => "read",
            Action::Write { .. } => "write",
            Action::Delete { .. } => "delete",
            Action::Pop { .. } => "pop",
            Action::Update { .. } => "update",
            Action::Inspect => "inspect",
            Action::Keep { .. } => "keep",
            Action::SetTrace => "set_trace",
            Action::DropTrace => "drop_trace",
            Action::TraceLines { .. } => "trace_lines",
            Action::TraceOpcodes { .. } => "trace_opcodes",
            Action::Clear => "clear",
            Action::Raise { .. } => "raise",
            Action::ReturnNone => "return_none",
            Action::StopTracing => "stop_tracing",
            Action::FastToLocals => "fast_to_locals",
            Action::LocalsToFast { .. } => "locals_to_fast",
            Action::GetVar { .. } => "get_var",
            Action::GetLocals => "get_locals",
        }
    }
}

/// A Python value that a script can spell.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(untagged, expecting = "a boolean, an integer, a string, an array of these, or { none = true }")]
pub enum Literal {
    /// `True` or `False`.
    Bool(bool),
    /// An `int`.
    Int(i64),
    /// A `str`.
    Str(String),
    /// A new `list`.
    List(Vec<Literal>),
    /// `None`, which TOML lacks: it is written `{ none = true }`.
    #[serde(with = "none_table")]
    None,
}

impl From<&str> for Literal {
    fn from(text: &str) -> Self {
        Literal::Str(text.to_owned())
    }
}

impl From<i64> for Literal {
    fn from(number: i64) -> Self {
        Literal::Int(number)
    }
}

mod none_table {
    use serde::{Deserialize, Deserializer, Serialize, Serializer, de::Error};

    #[derive(Serialize, Deserialize)]
    #[serde(deny_unknown_fields)]
    struct Table {
        none: bool,
    }

    pub fn serialize<S: Serializer>(serializer: S) -> Result<S::Ok, S::Error> {
        Table { none: true }.serialize(serializer)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(deserializer: D) -> Result<(), D::Error> {
        Table::deserialize(deserializer)?.none.then_some(()).ok_or_else(|| D::Error::custom("`none` must be true"))
    }
}
