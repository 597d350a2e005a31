//! Highlighted source, with jumps drawn beside it.

use std::collections::BTreeSet;

use crate::exhibit::{Landing, TriedJump};
use crate::input;
use crate::syntax::{Colour, colours};

/// A longer program is shown only around the lines that matter.
const SHORT_PROGRAM: usize = 32;
const CONTEXT: usize = 6;
const MAX_LINE_BYTES: usize = 600;
/// The size of a line, and of the lane of one arrow, in the units of the drawing.
pub const LINE_HEIGHT: usize = 20;
const LANE_WIDTH: usize = 10;

/// Text of one colour, with its CSS class if it has one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Span(pub &'static str, pub String);

/// The lines of a program.
pub struct Source(Vec<Vec<Span>>);

/// Some of a program's lines.
pub struct Excerpt {
    /// Each with its number. A gap has none.
    pub lines: Vec<(Option<usize>, Vec<Span>)>,
    pub arrows: Vec<Arrow>,
    pub gutter: usize,
}

/// A jump, as an SVG path from its line to its head.
pub struct Arrow {
    pub class: &'static str,
    pub path: String,
}

impl Source {
    pub fn python(bytes: &[u8]) -> Source {
        Source::new(bytes, true)
    }

    pub fn plain(bytes: &[u8]) -> Source {
        Source::new(bytes, false)
    }

    fn new(bytes: &[u8], is_python: bool) -> Source {
        let text = input::decode(bytes);
        let text = text.trim_end();
        let (mut source, mut done) = (Source(vec![Vec::new()]), 0);
        for (colour, range) in if is_python { colours(text) } else { Vec::new() } {
            if let (Some(plain), Some(token)) = (text.get(done..range.start), text.get(range.clone())) {
                source.push("", plain);
                source.push(class(colour), token);
                done = range.end;
            }
        }
        source.push("", &text[done..]);
        source
    }

    fn push(&mut self, class: &'static str, text: &str) {
        for (index, part) in text.split('\n').enumerate() {
            if index > 0 {
                self.0.push(Vec::new());
            }
            if let Some(line) = self.0.last_mut().filter(|_| !part.is_empty()) {
                line.push(Span(class, part.into()));
            }
        }
    }

    /// Line `number`, cut short if it is very long.
    pub fn line(&self, number: usize) -> Vec<Span> {
        let (mut line, mut room) = (Vec::new(), MAX_LINE_BYTES);
        for Span(class, text) in number.checked_sub(1).and_then(|index| self.0.get(index)).into_iter().flatten() {
            line.push(Span(class, text[..text.floor_char_boundary(room)].into()));
            let Some(left) = room.checked_sub(text.len()) else {
                return [line, vec![Span("c", "…".into())]].concat();
            };
            room = left;
        }
        line
    }

    /// The lines around `marked` and around the ends of `jumps`.
    pub fn excerpt(&self, marked: Option<usize>, jumps: &[TriedJump]) -> Excerpt {
        let count = self.0.len();
        let ends = jumps.iter().flat_map(|jump| [jump.from, jump.to]).flat_map(usize::try_from);
        let around = |line: usize| line.saturating_sub(CONTEXT).max(1)..=(line + CONTEXT).min(count);
        let mut shown: BTreeSet<_> = ends.chain(marked).flat_map(around).collect();
        if count <= SHORT_PROGRAM || shown.is_empty() {
            shown = (1..=count.min(SHORT_PROGRAM)).collect();
        }
        let (mut lines, mut last) = (Vec::new(), 0);
        for number in shown {
            lines.extend((number > last + 1).then(|| (None, Vec::new())));
            lines.push((Some(number), self.line(number)));
            last = number;
        }
        lines.extend((last < count).then(|| (None, Vec::new())));
        let gutter = if jumps.is_empty() { 0 } else { LANE_WIDTH * (jumps.len() + 2) };
        // A line outside the program is drawn at the nearer edge.
        let height = |line: i32| match lines.iter().position(|(number, _)| *number == Some(line as usize)) {
            Some(row) => row * LINE_HEIGHT + LINE_HEIGHT / 2,
            None if line < 1 => 0,
            None => lines.len() * LINE_HEIGHT,
        };
        let arrow = |(lane, jump): (usize, &TriedJump)| {
            let (from, to, turn) = (height(jump.from), height(jump.to), gutter - LANE_WIDTH * (lane + 2));
            let (from, to) = if from == to { (from + 4, to.saturating_sub(4)) } else { (from, to) };
            Arrow { class: jump_class(jump), path: format!("M{gutter} {from}H{turn}V{to}H{gutter}m-5 -4l5 4l-5 4") }
        };
        Excerpt { arrows: jumps.iter().enumerate().map(arrow).collect(), lines, gutter }
    }
}

fn class(colour: Colour) -> &'static str {
    match colour {
        Colour::Keyword => "k",
        Colour::String => "s",
        Colour::Number => "n",
        Colour::Comment => "c",
    }
}

pub fn landing_class(landing: &Landing) -> &'static str {
    match landing {
        Landing::Accepted(_) => "accepted",
        Landing::Refused(_) => "refused",
        Landing::Hazard(_) | Landing::Fatal(_) => "hazard",
        Landing::Varies => "varies",
        Landing::Unknown => "unknown",
    }
}

pub fn jump_class(jump: &TriedJump) -> &'static str {
    match (jump.disagrees(), jump.strays()) {
        (true, _) => "disagrees",
        (_, true) => "accepted strays",
        _ => landing_class(&jump.reference),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_keeps_its_colour_across_any_kind_of_line_end() {
        let source = Source::python("\u{feff}if '''é\r\nb''':\r  1".as_bytes());
        let span = |class, text: &str| Span(class, text.into());
        assert_eq!(source.line(1), [span("k", "if"), span("", " "), span("s", "'''é")]);
        assert_eq!(source.line(2), [span("s", "b'''"), span("", ":")]);
        assert_eq!(source.line(3), [span("", "  "), span("n", "1")]);
    }

    #[test]
    fn a_long_program_is_shown_around_its_mark_and_its_jumps() {
        let (reference, subject) = (Landing::Unknown, Landing::Unknown);
        let jump = TriedJump { function: "f".into(), from: 2, to: 500, reference, subject };
        let excerpt = Source::python("pass\n".repeat(100).as_bytes()).excerpt(Some(50), &[jump]);
        let numbers: Vec<_> = excerpt.lines.iter().map(|(number, _)| *number).collect();
        let expected: Vec<_> = (1..=8).map(Some).chain([None]).chain((44..=56).map(Some)).chain([None]).collect();
        assert_eq!(numbers, expected);
        assert!(excerpt.arrows[0].path.starts_with("M30 30H10V460H30"));
    }
}
