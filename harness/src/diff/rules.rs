//! What a comparison looks at.

use clap::ValueEnum;

use serde::{Deserialize, Serialize};

use super::{Aspect, values};

/// Something that another implementation may fairly do its own way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Detail {
    /// The text of exceptions and warnings, and the names of builtin iterator and method types.
    Wording,
    /// f_lasti.
    Offsets,
    /// Opcode events.
    Opcodes,
    /// The order of the keys of f_locals.
    Order,
    /// When dropped generators are closed and __del__ runs.
    Finalisers,
}

/// The aspects and details that count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Divergences of other aspects are not reported.
    pub aspects: Vec<Aspect>,
    /// Other details are not compared.
    pub details: Vec<Detail>,
}

impl Rules {
    /// Everything counts.
    pub fn strict() -> Self {
        Rules { aspects: Aspect::value_variants().to_vec(), details: Detail::value_variants().to_vec() }
    }

    /// Every aspect counts, and no detail.
    pub fn lenient() -> Self {
        Rules { details: Vec::new(), ..Rules::strict() }
    }

    /// Whether `detail` counts.
    pub fn compares(&self, detail: Detail) -> bool {
        self.details.contains(&detail)
    }

    pub(super) fn same_value(&self, expected: &str, found: &str) -> bool {
        expected == found || (!self.compares(Detail::Wording) && values::differ_only_in_wording(expected, found))
    }
}
