//! Changes to a program's text, and the changes to its script that follow from them.

use std::ops::Range;

use framediff_protocol::{Action, Case, Program, Script};

use crate::syntax::line_ranges;

/// Byte ranges of a program, in order and not overlapping, each with the text that replaces it.
#[derive(Default)]
pub(super) struct Edit {
    splices: Vec<(Range<usize>, &'static str)>,
    /// Steps that fired in the first function now fire in the second.
    renamed: Option<(String, String)>,
}

impl Edit {
    pub fn replace(range: Range<usize>, text: &'static str) -> Edit {
        Edit { splices: vec![(range, text)], renamed: None }
    }

    pub fn delete(range: Range<usize>) -> Edit {
        Edit::replace(range, "")
    }

    pub fn delete_all(ranges: impl IntoIterator<Item = Range<usize>>) -> Edit {
        Edit { splices: ranges.into_iter().map(|range| (range, "")).collect(), renamed: None }
    }

    /// Deletes all of `whole` but `part`.
    pub fn keep(whole: &Range<usize>, part: &Range<usize>) -> Edit {
        Edit::delete_all([whole.start..part.start, part.end..whole.end])
    }

    pub fn renaming(self, old: &str, new: &str) -> Edit {
        Edit { renamed: Some((old.to_owned(), new.to_owned())), ..self }
    }

    pub fn start(&self) -> usize {
        self.splices.first().map_or(0, |(range, _)| range.start)
    }

    pub fn bytes_saved(&self) -> isize {
        self.splices.iter().map(|(range, text)| range.len() as isize - text.len() as isize).sum()
    }

    pub fn apply(&self, case: &Case) -> Case {
        let old = case.program.as_bytes();
        let mut new = Vec::with_capacity(old.len());
        let mut copied = 0;
        for (range, text) in &self.splices {
            new.extend_from_slice(&old[copied..range.start]);
            new.extend_from_slice(text.as_bytes());
            copied = range.end;
        }
        new.extend_from_slice(&old[copied..]);

        let mut script = case.script.clone();
        self.follow(old, &new, &mut script);
        Case { program: Program::Source(new), script, marks: case.marks.clone() }
    }

    /// Moves the script's lines to where their code went.
    fn follow(&self, old: &[u8], new: &[u8], script: &mut Script) {
        let (old_lines, new_lines) = (line_ranges(old), line_ranges(new));
        let moved = |line: i64| match usize::try_from(line.saturating_sub(1)).map(|index| old_lines.get(index)) {
            Err(_) => line,
            Ok(None) => line.saturating_add(new_lines.len() as i64 - old_lines.len() as i64),
            Ok(Some(range)) => {
                let offset = self.moved_offset(range.start + indentation(&old[range.clone()]).len());
                new_lines.partition_point(|range| range.start <= offset) as i64
            }
        };
        for step in &mut script.steps {
            step.trigger.line = step.trigger.line.map(|line| moved(line.into()) as i32);
            if let Action::Jump { to } = &mut step.action {
                *to = moved(*to);
            }
            if let Some((_, new)) = self.renamed.as_ref().filter(|(old, _)| *old == step.trigger.function) {
                step.trigger.function.clone_from(new);
            }
        }
    }

    /// A byte that is replaced goes to the start of its replacement.
    fn moved_offset(&self, offset: usize) -> usize {
        let before = self.splices.iter().take_while(|(range, _)| range.start <= offset);
        before.fold(offset, |moved, (range, text)| {
            if range.contains(&offset) { moved - (offset - range.start) } else { moved + text.len() - range.len() }
        })
    }
}

pub(super) fn indentation(line: &[u8]) -> &[u8] {
    &line[..line.iter().take_while(|byte| b" \t\x0c".contains(byte)).count()]
}

/// Runs of `count` items to try deleting: all of them, then halves, quarters and so on down to single ones.
pub(super) fn runs(count: usize) -> impl Iterator<Item = Range<usize>> {
    let lengths = std::iter::successors(Some(count.max(1)), |&length| (length > 1).then(|| length.div_ceil(2)));
    lengths.flat_map(move |length| (0..count).step_by(length).map(move |start| start..count.min(start + length)))
}
