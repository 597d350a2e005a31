//! Finds where a Python implementation's frames differ from CPython's.
//!
//! Cases come from [`generate`] or from files. A [`compare::Comparer`] runs each on two [`subjects`] and [`diff`]s the
//! traces, inside a [`worker`] process that may die of it. A [`campaign`] spreads that work and groups what it finds,
//! and [`report`] shows the result.

pub mod baseline;
pub mod campaign;
pub mod cli;
pub mod compare;
pub mod corpus;
pub mod diff;
mod error;
pub mod exhibit;
pub mod generate;
pub mod listing;
pub mod merge;
pub mod properties;
pub mod reduce;
pub mod report;
pub mod reproduce;
pub mod scan;
pub mod subjects;
mod syntax;
pub mod worker;

pub use error::{Error, Result};
