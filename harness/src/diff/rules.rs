//! What a comparison looks at.

use clap::ValueEnum;
use framediff_protocol::Detail;
use serde::{Deserialize, Serialize};

use super::{Aspect, values};

/// The aspects and details that count.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Rules {
    /// Divergences of other aspects are not reported.
    pub aspects: Vec<Aspect>,
    /// Other details are not compared.
    pub details: Vec<Detail>,
    /// Whether the case at hand prints one of those.
    #[serde(skip)]
    pub ignores_output: bool,
}

impl Rules {
    /// Everything counts.
    pub fn strict() -> Self {
        Rules {
            aspects: Aspect::value_variants().to_vec(),
            details: Detail::value_variants().to_vec(),
            ignores_output: false,
        }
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
