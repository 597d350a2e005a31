//! Which lines of a function can jump where, and why the others cannot.

mod text;

use std::rc::Rc;

use framediff_engine::Code;
use framediff_engine::code::{CodeObject, Hazard, Jump, JumpAnalysis, JumpRefusal, VerifyError};
use indexmap::IndexMap;
use serde::Serialize;

use crate::scan::check_structure;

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
        check_structure(code)?;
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
