//! A side of a comparison.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::{Lack, Program, Script, Step, Trace};

/// The `co_filename` of every case.
pub const CASE_FILENAME: &str = "<case>";

/// The recursion limit that every case starts with.
pub const RECURSION_LIMIT: u32 = 1000;

/// A program in both the forms that a subject may want.
#[derive(Clone, Copy, Debug)]
pub struct Executable<'a> {
    /// The program as written.
    pub program: &'a Program,
    /// Its module code object, marshalled by CPython 3.14.
    pub marshal: &'a [u8],
}

/// How to run a program.
#[derive(Clone, Copy, Debug)]
pub enum Mode<'a> {
    /// Under the recorder, given to `sys.settrace`, which plays this script.
    Traced(&'a Script),
    /// With no recorder: the trace holds only warnings, unraisable errors, the end and the output.
    Plain,
    /// Like `Plain`, but with no budget, and output goes straight to the process's own streams.
    Free,
}

impl<'a> Mode<'a> {
    /// The steps that it plays.
    pub fn steps(self) -> &'a [Step] {
        if let Mode::Traced(script) = self { &script.steps } else { &[] }
    }
}

/// Why a run ended before its program did. A program can never catch one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
pub enum Halt {
    /// The subject lacks the thing named.
    #[error("unsupported: {0}")]
    Unsupported(String),
    /// CPython is no oracle for this run.
    #[error("hazard {rule}: {explanation}")]
    Hazard {
        /// The rule's short name, such as `K5`.
        rule: String,
        /// What the run did to meet it.
        explanation: String,
    },
    /// The run passed the limit named.
    #[error("over budget: {0}")]
    OverBudget(String),
    /// The subject's process ended, in the way described.
    #[error("crashed: {0}")]
    Crashed(String),
    /// The subject's process did not answer in time.
    #[error("hung")]
    Hung,
}

/// Something that runs Python programs.
///
/// A run executes fresh module code as the outermost frame, with the globals
/// `{"__name__": "__main__", "__builtins__": builtins}` and [`Program::extra_globals`], the warnings filter `always` and
/// no automatic garbage collection. The builtins `exit` and `quit` are `sys.exit`. Nothing that one run does may show in the next.
pub trait Subject {
    /// The implementation's name and exact version, such as `CPython 3.14.8`.
    fn version(&self) -> String;

    /// What it cannot do at all. Generated cases avoid that, and a case that needs it is `unsupported`.
    fn lacks(&self) -> &[Lack] {
        &[]
    }

    /// Says how long the next run may take before it counts as hung. A subject in the harness's own process can
    /// ignore this, as the process has a limit of its own.
    fn allow(&mut self, _time: Duration) {}

    /// Makes `executable` the program of the runs that follow.
    fn load(&mut self, executable: Executable<'_>) -> Result<(), Halt>;

    /// Says which scripts the next runs are likely to play, in order. A subject in another process can get on with them.
    fn foresee(&mut self, _scripts: &[&Script]) {}

    /// Runs the loaded program once and replaces `trace` with its record, which a halt cuts short.
    fn run(&mut self, mode: Mode<'_>, trace: &mut Trace) -> Result<(), Halt>;

    /// Codes for the frame behaviours that runs have touched since this was last asked. Only the engine can tell.
    fn take_touches(&mut self) -> Vec<u32> {
        Vec::new()
    }
}
