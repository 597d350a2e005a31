//! The verdict on the jump from each line of a function to each other.

use std::collections::BTreeMap;
use std::fmt;

use framediff_protocol::{Action, Case, EventKind, Program, Script, Step, Target, Trigger};
use serde::{Deserialize, Serialize};

use super::{TriedJump, ask};
use crate::Result;
use crate::compare::Versions;
use crate::jump_map::{JumpMap, JumpOutcome};
use crate::worker::Supervisor;

/// What one side makes of a jump.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Landing {
    /// With `f_lineno` afterwards, if it was seen.
    Accepted(Option<i32>),
    /// With the reason.
    Refused(String),
    /// It is accepted and corrupts CPython, by this rule.
    Hazard(String),
    /// The run that made it `crashes` or `hangs`.
    Fatal(String),
    /// The line has several places to jump from, with different verdicts.
    Varies,
    /// The side never made it.
    Unknown,
}

impl fmt::Display for Landing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Landing::Accepted(None) => f.write_str("accepted"),
            Landing::Accepted(Some(line)) => write!(f, "accepted, f_lineno is {line}"),
            Landing::Refused(reason) => write!(f, "refused: {reason}"),
            Landing::Hazard(rule) => write!(f, "hazard: {rule}"),
            Landing::Fatal(how) => f.write_str(how),
            Landing::Varies => f.write_str("depends on where in the line the frame is"),
            Landing::Unknown => f.write_str("no verdict"),
        }
    }
}

impl From<&JumpOutcome> for Landing {
    fn from(outcome: &JumpOutcome) -> Self {
        match outcome {
            JumpOutcome::Accepted { .. } => Landing::Accepted(None),
            JumpOutcome::Hazard { rule, .. } => Landing::Hazard((*rule).into()),
            JumpOutcome::Refused { reason } => Landing::Refused(reason.clone()),
        }
    }
}

/// A from-line by to-line map of one function.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct JumpGrid {
    /// `co_name`
    pub function: String,
    /// The lines that have code, in order.
    pub lines: Vec<i32>,
    /// For each line that a jump can start from, what the engine's analysis says of each of `lines`, as runs of
    /// equal verdicts with their lengths.
    pub predicted: BTreeMap<i32, Vec<(usize, Landing)>>,
    /// The jumps that were really made, in the order of their lines.
    pub tried: Vec<TriedJump>,
}

impl JumpGrid {
    /// The predictions of `map`, with no jump made yet.
    pub fn new(map: &JumpMap) -> JumpGrid {
        let mut rows = BTreeMap::<i32, Vec<Landing>>::new();
        for group in &map.groups {
            let verdicts: Vec<_> = group.to.iter().map(|to| Landing::from(&to.outcome)).collect();
            for origin in &group.from {
                let row = rows.entry(origin.line).or_insert_with(|| verdicts.clone());
                for (known, verdict) in row.iter_mut().zip(&verdicts) {
                    if std::mem::discriminant(known) != std::mem::discriminant(verdict) {
                        *known = Landing::Varies;
                    }
                }
            }
        }
        let runs = |row: Vec<Landing>| row.chunk_by(Landing::eq).map(|run| (run.len(), run[0].clone())).collect();
        let predicted = rows.into_iter().map(|(line, row)| (line, runs(row))).collect();
        let lines = map.groups.iter().take(1).flat_map(|group| &group.to).map(|to| to.line).collect();
        JumpGrid { function: map.name.clone(), lines, predicted, tried: Vec::new() }
    }

    /// Withdraws the predictions unless the reference is of the version that they are about.
    pub fn heed(&mut self, versions: &Versions) {
        if !versions.has_modelled_reference() {
            self.predicted.values_mut().for_each(|row| *row = vec![(self.lines.len(), Landing::Unknown)]);
        }
    }

    /// Adds a jump that was made, if it has a cell and a verdict.
    pub fn note(&mut self, attempt: TriedJump) {
        let has_cell = self.predicted.contains_key(&attempt.from) && self.lines.contains(&attempt.to);
        if has_cell && attempt.function == self.function && attempt.reference != Landing::Unknown {
            match self.position(attempt.from, attempt.to) {
                Ok(index) => self.tried[index] = attempt,
                Err(index) => self.tried.insert(index, attempt),
            }
        }
    }

    /// The jump between two lines, if it was made.
    pub fn attempt(&self, from: i32, to: i32) -> Option<&TriedJump> {
        self.position(from, to).ok().map(|index| &self.tried[index])
    }

    fn position(&self, from: i32, to: i32) -> Result<usize, usize> {
        self.tried.binary_search_by_key(&(from, to), |attempt| (attempt.from, attempt.to))
    }

    /// Runs `program` on both sides once for each jump from a line that it reaches, for as long as `go_on` allows.
    pub fn survey(&mut self, supervisor: &mut Supervisor, program: &Program, go_on: impl Fn() -> bool) -> Result<()> {
        let mut run = |steps| ask(supervisor, &Case::new(program.clone(), Script { steps }), None);
        let reached = run(Vec::new())?.map(|observation| observation.reached).unwrap_or_default();
        let (function, lines) = (self.function.clone(), self.lines.clone());
        let origins = self.predicted.keys().copied().filter(|&line| reached.contains(&(function.clone(), line)));
        let jumps = origins.collect::<Vec<_>>().into_iter().flat_map(|from| lines.iter().map(move |&to| (from, to)));
        for (from, to) in jumps.take_while(|_| go_on()) {
            let trigger = Trigger::first(EventKind::Line, &function, from);
            let step = Step { trigger, target: Target::Current, action: Action::Jump { to: to.into() } };
            run(vec![step])?.into_iter().flat_map(|observation| observation.jumps).for_each(|jump| self.note(jump));
        }
        Ok(())
    }
}
