//! Showing results, to people and to programs.

pub mod conformance;
mod console;
mod diagnostic;
pub mod html;
pub mod junit;
pub mod markdown;
mod part;
mod summary;

use std::path::Path;

pub use console::{Console, Progress};
pub use part::Part;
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

/// `text` with its control characters spelt out, so that nothing from a case can steer the terminal.
pub fn printable(text: &str) -> String {
    spell_out(text, &['\n'])
}

/// Likewise, but tabs stay.
fn printable_code(text: &str) -> String {
    spell_out(text, &['\n', '\t'])
}

fn spell_out(text: &str, allowed: &[char]) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        // These reorder the text around them, or have no place in XML.
        let misleads = matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}');
        if (character.is_control() || misleads) && !allowed.contains(&character) {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
