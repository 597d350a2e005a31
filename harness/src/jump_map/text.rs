//! A jump map as text.

use std::collections::BTreeMap;
use std::fmt;

use indexmap::IndexMap;

use super::{Destination, Group, JumpMap, JumpOutcome, Origin};

impl Group {
    /// The lines that can be jumped to, by verdict and reason.
    fn rows(&self) -> BTreeMap<(&'static str, String), Vec<i32>> {
        let mut rows = BTreeMap::<_, Vec<_>>::new();
        for Destination { line, outcome } in &self.to {
            let row = match outcome {
                JumpOutcome::Accepted { .. } => ("accepted", String::new()),
                JumpOutcome::Hazard { rule, reason } => ("hazard", format!(": {rule}, {reason}")),
                JumpOutcome::Refused { reason } => ("refused", format!(": {reason}")),
            };
            rows.entry(row).or_default().push(*line);
        }
        rows
    }
}

/// Sorted lines as `1-3` and `7`, each with its first line.
fn runs(lines: &[i32]) -> impl Iterator<Item = (i32, String)> {
    lines.chunk_by(|a, b| a + 1 == *b).map(|run| match *run {
        [first, .., last] => (first, format!("{first}-{last}")),
        _ => (run[0], run[0].to_string()),
    })
}

fn listed(parts: impl IntoIterator<Item = (i32, String)>) -> String {
    parts.into_iter().map(|(_, text)| text).collect::<Vec<_>>().join(", ")
}

/// Names the lines of some origins, with offsets for a line of which they are not all the origins.
fn describe(mut origins: Vec<Origin>, origins_per_line: &BTreeMap<i32, usize>) -> String {
    origins.sort_unstable();
    let (whole, partial): (Vec<_>, Vec<_>) =
        origins.chunk_by(|a, b| a.line == b.line).partition(|same| same.len() == origins_per_line[&same[0].line]);
    let mut parts: Vec<_> = runs(&whole.iter().map(|same| same[0].line).collect::<Vec<_>>()).collect();
    parts.extend(partial.iter().map(|same| {
        let offsets: Vec<_> = same.iter().map(|origin| origin.offset.to_string()).collect();
        (same[0].line, format!("{} (at {})", same[0].line, offsets.join(", ")))
    }));
    parts.sort_unstable();
    listed(parts)
}

/// The text leaves out where jumps land, so it merges the groups that differ only in that.
impl fmt::Display for JumpMap {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut merged, mut origins_per_line) = (IndexMap::<_, Vec<_>>::new(), BTreeMap::new());
        for group in &self.groups {
            merged.entry(group.rows()).or_default().extend(&group.from);
            group.from.iter().for_each(|origin| *origins_per_line.entry(origin.line).or_default() += 1);
        }
        write!(f, "{}, line {}", self.function, self.first_line)?;
        for (rows, origins) in merged {
            write!(f, "\n  from {}", describe(origins, &origins_per_line))?;
            for ((verdict, reason), lines) in rows {
                write!(f, "\n    {verdict:<8} to {}{reason}", listed(runs(&lines)))?;
            }
        }
        Ok(())
    }
}
