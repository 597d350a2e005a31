//! What every side of a comparison shares: cases, debugger scripts and traces.

mod case;
mod case_file;
mod script;

pub use case::{Batch, Case, Expectation, Marks, Program};
pub use case_file::CaseError;
pub use script::{Action, EventKind, Literal, Script, Step, Target, Trigger};
