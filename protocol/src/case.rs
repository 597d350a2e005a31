//! A case: a program, and the debugger script to play on it.

use semver::VersionReq;
use serde::{Deserialize, Serialize};

use crate::Script;

/// What a case runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Program {
    /// Python source as saved, without the script block. CPython decodes it.
    Source(Vec<u8>),
    /// A module's code object, as an assembly listing.
    Code(String),
}

impl Program {
    /// The program as it stands in a case file.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Program::Source(source) => source,
            Program::Code(listing) => listing.as_bytes(),
        }
    }
}

/// A verdict other than `agreed` that a case is known to have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Expectation {
    /// CPython is no oracle for the case.
    Hazard,
}

/// What a case file says about how to judge it.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Marks {
    /// The reference versions that the case applies to.
    pub requires: Option<VersionReq>,
    /// The verdict that the case must have, if not `agreed`.
    pub expect: Option<Expectation>,
    /// A link to the report, if the reference's behaviour here is a bug.
    pub reference_bug: Option<String>,
}

/// A program and one script.
#[derive(Clone, Debug, PartialEq)]
pub struct Case {
    /// What runs.
    pub program: Program,
    /// What the debugger does meanwhile.
    pub script: Script,
    /// How the result is judged.
    pub marks: Marks,
}

impl Case {
    /// A case with no marks.
    pub fn new(program: Program, script: Script) -> Self {
        Case { program, script, marks: Marks::default() }
    }
}

/// One program with many scripts. Compiling costs more than five runs, so it is done once for all.
#[derive(Clone, Debug, PartialEq)]
pub struct Batch {
    /// What runs.
    pub program: Program,
    /// Each makes one case.
    pub scripts: Vec<Script>,
}

impl Batch {
    /// The batch as separate cases.
    pub fn cases(&self) -> impl Iterator<Item = Case> {
        self.scripts.iter().map(|script| Case::new(self.program.clone(), script.clone()))
    }
}
