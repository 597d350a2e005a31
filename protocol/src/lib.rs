//! What every side of a comparison shares.
//!
//! A [`Subject`] runs a [`Case`] and leaves a [`Trace`]. One that is written in Rust implements [`Host`] and hands
//! its trace events to a [`Player`], so that scripts are played and values are written by the same code on all sides.

mod case;
mod case_file;
mod compiler;
mod detail;
mod host;
mod lack;
mod player;
mod record;
mod render;
mod script;
mod subject;
mod trace;

pub use case::{Case, Expectation, ExtraGlobals, Marks, Program, source_lines};
pub use case_file::CaseError;
pub use compiler::{CompileError, CompileRequest, CompileWarning, Compiled, Compiler, SourceText, SyntaxLocation};
pub use detail::Detail;
pub use host::{Failure, Host, Position};
pub use lack::Lack;
pub use player::{Player, Reply, Stream};
pub use record::{FrameState, MalformedRecord, Record, StepStatus};
pub use render::{Collection, Named, ValueWriter, unescape};
pub use script::{Action, EventKind, Literal, Script, Step, Target, Trigger};
pub use subject::{CASE_FILENAME, Executable, Halt, Mode, RECURSION_LIMIT, Subject};
pub use trace::Trace;
