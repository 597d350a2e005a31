//! Showing results, to people and to programs.

pub mod conformance;
mod console;
mod diagnostic;
pub mod html;
pub mod junit;
pub mod markdown;
mod summary;
mod summary_text;

use std::path::Path;

pub use console::Console;
pub use summary::Summary;

/// One subject's share of a report.
pub struct Section<'a> {
    /// What its runs found.
    pub summary: &'a Summary,
    /// The name of its folder below the report's; empty if it is the only subject.
    pub name: &'a str,
    /// The folder that has its findings' files.
    pub folder: &'a Path,
}
