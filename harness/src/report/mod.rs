//! Showing results, to people and to programs.

mod console;
mod diagnostic;
pub mod junit;
pub mod markdown;
mod part;
mod summary;

pub use console::{Console, Progress};
pub use part::Part;
pub use summary::Summary;

/// `text` with its control characters spelt out, so that nothing from a case can steer the terminal.
pub fn printable(text: &str) -> String {
    let mut safe = String::with_capacity(text.len());
    for character in text.chars() {
        if character.is_control() && character != '\n' {
            safe.extend(character.escape_default());
        } else {
            safe.push(character);
        }
    }
    safe
}
