//! Finds where a Python implementation's frames differ from CPython's.
//!
//! Cases come from [`generate`] or from files. A [`compare::Comparer`] runs each on two [`subjects`] and [`diff`]s the
//! traces, inside a [`worker`] process that may die of it. The commands of the [`cli`] spread that work over many
//! workers, [`reduce`] and group what they find, and report each cause once.

mod campaign;
pub mod cli;
pub mod compare;
pub mod corpus;
pub mod diff;
mod error;
mod exhibit;
mod gate;
pub mod generate;
mod group;
mod input;
mod jump_map;
pub mod listing;
mod merge;
pub mod properties;
pub mod reduce;
mod report;
mod reproduce;
pub mod scan;
mod store;
pub mod subjects;
mod syntax;
mod text;
pub mod worker;

pub use error::{Error, Result};
pub use input::InputError;
