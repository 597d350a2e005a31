//! Finds where a Python implementation's frames differ from CPython's.

pub mod generate;
pub mod listing;
pub mod reduce;
