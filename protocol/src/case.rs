//! A case: a program, and the debugger script to play on it.

use memchr::memmem;
use semver::VersionReq;
use serde::{Deserialize, Serialize};

use crate::{CASE_FILENAME, CaseError, Detail, Script};

/// What a case runs.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Program {
    /// Python source as saved, without the script block. CPython decodes it.
    Source(Vec<u8>),
    /// A module's code object, as an assembly listing.
    Code(String),
}

/// What [`Program::extra_globals`] gives.
pub type ExtraGlobals = Vec<(&'static str, Option<&'static str>)>;

impl Program {
    /// The program as it stands in a case file.
    pub fn as_bytes(&self) -> &[u8] {
        match self {
            Program::Source(source) => source,
            Program::Code(listing) => listing.as_bytes(),
        }
    }

    /// The globals that the module starts with, after `__name__` and `__builtins__`. Each is a text or `None`.
    ///
    /// It gets only those that it mentions, since every event of the module would show the others.
    pub fn extra_globals(&self) -> ExtraGlobals {
        let of_a_script =
            [("__doc__", None), ("__package__", None), ("__spec__", None), ("__file__", Some(CASE_FILENAME))];
        of_a_script.into_iter().filter(|(name, _)| memmem::find(self.as_bytes(), name.as_bytes()).is_some()).collect()
    }
}

/// Each line with its ending. As in Python, a line ends at LF, at CRLF, or at a CR alone.
pub fn source_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    text.chunk_by(|&byte, &next| byte != b'\n' && (byte != b'\r' || next == b'\n'))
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
    /// The details that show in the program's output, which is compared only if they all are.
    pub prints: Vec<Detail>,
    /// The verdict that the case must have, if not `agreed`.
    pub expect: Option<Expectation>,
    /// A link to the report, if the reference's behaviour here is a bug.
    pub reference_bug: Option<String>,
    /// Whether the case was reduced to the end, so that all that it has is part of its cause.
    pub minimal: bool,
}

/// A program and one script. It is serialised as its file.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(into = "Vec<u8>", try_from = "Vec<u8>")]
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

impl From<Case> for Vec<u8> {
    fn from(case: Case) -> Self {
        case.to_bytes()
    }
}

impl TryFrom<Vec<u8>> for Case {
    type Error = CaseError;

    fn try_from(file: Vec<u8>) -> Result<Self, CaseError> {
        Case::parse(&file)
    }
}
