//! Watching one run of a case, inside a worker.

use std::collections::BTreeSet;
use std::mem::discriminant;

use framediff_protocol::{Action, Case, EventKind, Halt, Record, StepStatus, Target, Trace};
use serde::{Deserialize, Serialize};

use super::Landing;
use crate::compare::{Comparer, Halted, Stage};
use crate::diff::{Evidence, Passage};

/// What one run showed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Observation {
    pub(super) passage: Passage,
    pub(super) jumps: Vec<TriedJump>,
    /// The function and line of each `line` event of the reference.
    pub(super) reached: BTreeSet<(String, i32)>,
    pub(super) marshal: Vec<u8>,
}

/// A jump that was tried on both sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TriedJump {
    /// The frame's `co_name`.
    pub function: String,
    /// Its line before the jump.
    pub from: i32,
    /// The line that was asked for.
    pub to: i32,
    /// What the reference made of it.
    pub reference: Landing,
    /// Likewise.
    pub subject: Landing,
}

impl TriedJump {
    /// Whether both sides gave a verdict.
    pub fn was_compared(&self) -> bool {
        matches!(self.reference, Landing::Accepted(_) | Landing::Refused(_)) && self.subject != Landing::Unknown
    }

    /// Whether they gave different ones. Neither the wording of a refusal nor `f_lineno` is part of a verdict.
    pub fn disagrees(&self) -> bool {
        self.was_compared() && discriminant(&self.reference) != discriminant(&self.subject)
    }

    /// Whether both accept it, but then have different values of `f_lineno`.
    pub fn strays(&self) -> bool {
        matches!((&self.reference, &self.subject), (Landing::Accepted(left), Landing::Accepted(right)) if left != right)
    }
}

/// Runs `case`. With `evidence`, it is the run that showed it, and the passage around it is kept.
pub fn observe(comparer: &mut Comparer, case: &Case, evidence: Option<&Evidence>) -> Option<Observation> {
    let is_plain = evidence.is_some_and(|evidence| evidence.is_plain);
    let (marshal, halt) = comparer.run_once(case, is_plain).ok()?;
    let (traces, rules) = comparer.last_traces();
    let reached = traces[0].records().filter_map(|record| match record {
        Record::Event { kind: EventKind::Line, frame, .. } => Some((frame.function.to_owned(), frame.line?)),
        _ => None,
    });
    Some(Observation {
        passage: evidence.map(|evidence| Passage::new(traces, evidence, rules)).unwrap_or_default(),
        jumps: if is_plain { Vec::new() } else { attempts(case, traces, halt) },
        reached: reached.collect(),
        marshal,
    })
}

/// The jumps that the script makes in the frames of their events.
fn attempts(case: &Case, traces: [&Trace; 2], halt: Option<Halted>) -> Vec<TriedJump> {
    let mut if_unrecorded = [Landing::Unknown, Landing::Unknown];
    // Among several steps, there is no telling which one a halt is down to.
    match halt.filter(|_| case.script.steps.len() == 1) {
        Some((_, Halt::Hazard { rule, .. })) => if_unrecorded[0] = Landing::Hazard(rule),
        Some((stage @ (Stage::Reference { .. } | Stage::Subject), death @ (Halt::Crashed(_) | Halt::Hung))) => {
            let how = if death == Halt::Hung { "hangs" } else { "crashes" };
            if_unrecorded[usize::from(stage == Stage::Subject)] = Landing::Fatal(how.into());
        }
        _ => {}
    }
    let steps = case.script.steps.iter().zip(1..).filter(|(step, _)| step.target == Target::Current);
    let attempts = steps.filter_map(|(step, number)| {
        let Action::Jump { to } = step.action else { return None };
        let recorded = traces.map(|trace| recorded_jump(trace, number));
        let [reference, subject] =
            [0, 1].map(|side| recorded[side].as_ref().map_or(&if_unrecorded[side], |(_, landing)| landing).clone());
        let from = step.trigger.line.or_else(|| recorded.iter().flatten().find_map(|(from, _)| *from))?;
        Some(TriedJump { function: step.trigger.function.clone(), from, to: to.try_into().ok()?, reference, subject })
    });
    attempts.collect()
}

/// The line from which step `wanted` jumped, and what came of it.
fn recorded_jump(trace: &Trace, wanted: usize) -> Option<(Option<i32>, Landing)> {
    let mut from = None;
    trace.records().find_map(|record| match record {
        Record::Event { frame, .. } => {
            from = frame.line;
            None
        }
        Record::Step { number, status, value, frame, .. } if number == wanted => Some(match status {
            StepStatus::Done => (from, Landing::Accepted(frame?.line)),
            _ => (from, Landing::Refused(value.into())),
        }),
        _ => None,
    })
}
