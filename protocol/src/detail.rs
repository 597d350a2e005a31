//! What counts only when asked for.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};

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
