//! What an implementation can say that it lacks.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::{Action, Mode};

/// Something that an implementation cannot do at all. Its name in the handshake is in snake case.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[expect(missing_docs, reason = "`Display` describes each")]
pub enum Lack {
    Settrace,
    Jumps,
    Getframe,
    WriteThrough,
    PromptFinalisation,
    Match,
    ExceptStar,
    TypeParameters,
    Templates,
    Bytecode,
    CApi,
}

impl Lack {
    /// What a conforming Python may lack, so that a case left uncompared for it fails no check.
    pub const FAIR: [Lack; 3] = [Lack::PromptFinalisation, Lack::Bytecode, Lack::CApi];

    /// Whether a run in `mode` is impossible for lack of this.
    pub fn prevents(self, mode: Mode<'_>) -> bool {
        let Mode::Traced(script) = mode else { return false };
        let needs = |action: &Action| match action {
            Action::Jump { .. } => Some(Lack::Jumps),
            Action::Write { .. } | Action::Delete { .. } | Action::Pop { .. } | Action::Update { .. } => {
                Some(Lack::WriteThrough)
            }
            Action::FastToLocals | Action::LocalsToFast { .. } | Action::GetVar { .. } | Action::GetLocals => {
                Some(Lack::CApi)
            }
            _ => None,
        };
        self == Lack::Settrace || script.steps.iter().any(|step| needs(&step.action) == Some(self))
    }

    /// Whether a syntax error may be down to this.
    pub fn is_syntax(self) -> bool {
        matches!(self, Lack::Match | Lack::ExceptStar | Lack::TypeParameters | Lack::Templates)
    }
}

impl fmt::Display for Lack {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Lack::Settrace => "sys.settrace",
            Lack::Jumps => "jumps",
            Lack::Getframe => "sys._getframe",
            Lack::WriteThrough => "write-through f_locals",
            Lack::PromptFinalisation => "CPython's timing of finalisers",
            Lack::Match => "match statements",
            Lack::ExceptStar => "except*",
            Lack::TypeParameters => "type parameters",
            Lack::Templates => "template strings",
            Lack::Bytecode => "CPython 3.14 bytecode",
            Lack::CApi => "the C API steps",
        })
    }
}
