//! Comparing what two runs printed.

use framediff_protocol::Stream;

use super::values::{exception_type, is_special};
use super::{Aspect, Difference, Sequel};

/// Words that a program prints because of how Python works, and not because of what it is about.
const VOCABULARY: [&str; 3] = ["None", "True", "False"];

/// The first line that differs. Its first differing word tells one cause from another.
pub(super) fn compare(stream: Stream, expected: &str, found: &str) -> Option<Difference> {
    let (number, left, right) = first_difference(expected.split("\\n"), found.split("\\n"))?;
    let (_, wanted, got) = first_difference(words(left), words(right)).unwrap_or_default();
    let show = |line: Option<&str>| format!("output line {}: {}", number + 1, line.unwrap_or("(none)"));
    let difference = Difference::new(Aspect::Output, format!("{} differs", stream.name()), Sequel::Stop);
    Some(Difference {
        detail: format!("{} for {}", sort(got), sort(wanted)),
        ..difference.showing(show(left), show(right))
    })
}

fn first_difference<'a>(
    mut left: impl Iterator<Item = &'a str>,
    mut right: impl Iterator<Item = &'a str>,
) -> Option<(usize, Option<&'a str>, Option<&'a str>)> {
    let pairs = (0..).map(|index| (index, left.next(), right.next()));
    pairs.take_while(|(_, left, right)| left.or(*right).is_some()).find(|(_, left, right)| left != right)
}

fn words(line: Option<&str>) -> impl Iterator<Item = &str> {
    line.unwrap_or_default().split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn sort(word: Option<&str>) -> &str {
    match word {
        Some("call" | "line" | "return" | "exception" | "opcode" | "c_call" | "c_return" | "c_exception") => {
            "a trace event"
        }
        Some(word) if VOCABULARY.contains(&word) || exception_type(word) == word => word,
        Some(word) if is_special(word) => word,
        _ => "other text",
    }
}
