//! Edits that leave the syntax tree as it is: comments, line breaks, parentheses and numbered names.

use std::collections::BTreeMap;
use std::ops::Range;

use super::edit::{self, Edit};
use crate::syntax::{Syntax, Token, line_ranges};

pub(super) fn edits(syntax: &Syntax) -> Vec<Edit> {
    let source = syntax.source;
    let mut edits = Vec::new();
    let mut open = Vec::new();
    let mut names: BTreeMap<&[u8], Vec<usize>> = BTreeMap::new();
    for (token, range) in &syntax.tokens {
        match token {
            Token::Comment => edits.push(Edit::delete(source[..range.start].trim_ascii_end().len()..range.end)),
            Token::LineBreak => edits.push(join_lines(source, range)),
            Token::OpenParenthesis => open.push(range.clone()),
            Token::CloseParenthesis => edits.extend(open.pop().map(|open| Edit::delete_all([open, range.clone()]))),
            Token::Name => names.entry(&source[range.clone()]).or_default().push(range.end),
            Token::String | Token::Other => {}
        }
    }
    let blank: Vec<_> = line_ranges(source).into_iter().filter(|line| has_no_code(&source[line.clone()])).collect();
    edits.extend(edit::runs(blank.len()).map(|run| Edit::delete_all(blank[run].iter().cloned())));
    edits.extend(names.iter().filter_map(|(name, ends)| drop_number(name, ends, &names)));
    edits
}

fn has_no_code(line: &[u8]) -> bool {
    matches!(line.trim_ascii_start(), [] | [b'#', ..])
}

fn join_lines(source: &[u8], ending: &Range<usize>) -> Edit {
    let end = ending.end + edit::indentation(&source[ending.end..]).len();
    let at_bracket = source[..ending.start].last().is_some_and(|byte| b"([{".contains(byte))
        || source.get(end).is_some_and(|byte| b")]}.".contains(byte));
    // Outside brackets this is a blank line, which is left to the edits that delete those.
    Edit::replace(ending.start..end, if at_bracket || end == ending.end { "" } else { " " })
}

/// Turns `gen7` into `gen`, unless that name is taken.
fn drop_number(name: &[u8], ends: &[usize], names: &BTreeMap<&[u8], Vec<usize>>) -> Option<Edit> {
    let name = str::from_utf8(name).ok()?;
    let stem = name.trim_end_matches(|c: char| c.is_ascii_digit());
    let digits = name.len() - stem.len();
    (!names.contains_key(stem.as_bytes()))
        .then(|| Edit::delete_all(ends.iter().map(|&end| end - digits..end)).renaming(name, stem))
}

/// Deletes runs of whole lines: all that can be done to source that only CPython can parse.
pub(super) fn line_runs(text: &[u8]) -> Vec<Edit> {
    let lines = line_ranges(text);
    edit::runs(lines.len()).map(|run| Edit::delete(lines[run.start].start..lines[run.end - 1].end)).collect()
}
