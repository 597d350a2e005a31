//! Which lines of a function can jump where, and why the others cannot.

use std::collections::BTreeMap;
use std::fmt;
use std::rc::Rc;

use framediff_engine::Code;
use framediff_engine::code::{CodeObject, Hazard, Jump, JumpAnalysis, JumpRefusal, VerifyError};
use indexmap::IndexMap;
use serde::Serialize;

/// The jumps of one code object.
#[derive(Debug, Serialize)]
pub struct JumpMap {
    /// `co_qualname`.
    pub function: String,
    /// `co_name`.
    #[serde(skip)]
    pub name: String,
    /// `co_firstlineno`.
    pub first_line: i32,
    /// In the order of their first lines.
    pub groups: Vec<Group>,
}

/// Places from which every jump has the same outcome.
#[derive(Debug, Serialize)]
pub struct Group {
    /// Where a `line` event can fire. A line may have several such places, with different stacks.
    pub from: Vec<Origin>,
    /// One for each line that has code.
    pub to: Vec<Destination>,
}

/// An instruction before which a `line` event can fire.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[expect(missing_docs, reason = "`f_lineno` and `f_lasti` in that event")]
pub struct Origin {
    pub line: i32,
    pub offset: u32,
}

/// A line, and what a jump to it does.
#[derive(Debug, Serialize)]
pub struct Destination {
    /// The line.
    pub line: i32,
    /// What happens.
    #[serde(flatten)]
    pub outcome: JumpOutcome,
}

/// What an assignment to `f_lineno` does.
#[derive(Debug, Serialize)]
#[serde(tag = "verdict", rename_all = "snake_case")]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum JumpOutcome {
    /// It lands on `offset`, and takes `pops` entries off the stack.
    Accepted { offset: u32, pops: usize },
    /// CPython does not refuse it, but crashes, hangs or is corrupted, for this reason.
    Hazard { rule: &'static str, reason: String },
    /// It raises a `ValueError` with this message.
    Refused { reason: String },
}

impl From<Result<Jump, JumpRefusal>> for JumpOutcome {
    fn from(verdict: Result<Jump, JumpRefusal>) -> Self {
        let hazard = |hazard: Hazard| JumpOutcome::Hazard { rule: hazard.rule(), reason: hazard.to_string() };
        match verdict {
            Ok(Jump { hazard: Some(met), .. }) => hazard(met),
            Ok(jump) => JumpOutcome::Accepted { offset: jump.target, pops: jump.popped.len() },
            Err(JumpRefusal::NeverReturns) => hazard(Hazard::DeepHandler),
            Err(refusal) => JumpOutcome::Refused { reason: refusal.to_string() },
        }
    }
}

impl JumpMap {
    /// Maps the jumps from every line of `code`, or from one.
    pub fn new(code: &CodeObject, only_from: Option<i32>) -> Result<JumpMap, VerifyError> {
        super::jumps::check_structure(code)?;
        // Loading takes in nested code, which is neither needed nor checked here.
        let loaded = Code::load(Rc::new(CodeObject { constants: Vec::new(), ..code.clone() }));
        let analysis = JumpAnalysis::new(code);
        let mut lines: Vec<_> =
            analysis.line_starts().map(|(line, _)| line).filter(|&line| line >= code.first_line).collect();
        lines.dedup();
        let mut origins: Vec<_> = loaded.line_points().map(|(offset, line)| Origin { line, offset }).collect();
        origins.retain(|it| only_from.is_none_or(|line| line == it.line) && analysis.stack_depth(it.offset).is_some());
        origins.sort_unstable();
        let mut groups = IndexMap::<Vec<_>, Vec<_>, foldhash::fast::RandomState>::default();
        for origin in origins {
            let row = lines.iter().map(|&line| analysis.verdict(origin.offset, line, false)).collect();
            groups.entry(row).or_default().push(origin);
        }
        let group = |(row, from): (Vec<Result<Jump, JumpRefusal>>, _)| {
            let to = lines.iter().zip(row).map(|(&line, verdict)| Destination { line, outcome: verdict.into() });
            Group { from, to: to.collect() }
        };
        let groups = groups.into_iter().map(group).collect();
        Ok(JumpMap { function: code.qualname.clone(), name: code.name.clone(), first_line: code.first_line, groups })
    }
}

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
