//! Says how two traces differ: each cause once, in words that name nothing particular to the case.

mod align;
mod cause;
mod circumstance;
mod disturbance;
mod divergence;
mod evidence;
mod fields;
mod gap;
mod locals;
mod outline;
mod output;
mod passage;
mod rules;
mod values;
mod walk;

use framediff_protocol::{Action, Detail, EventKind, Lack, Literal, Program, Record, Step, Stream, Trace};
use serde::{Deserialize, Serialize};

pub use cause::{Circumstance, Explanation};
pub use divergence::{Aspect, Divergence, Symptom};
use divergence::{Difference, Sequel};
pub use evidence::{Evidence, Moment, Observable};
use outline::Outline;
pub use passage::{Passage, Row};
pub use rules::Rules;

use crate::subjects::exit::PANIC;

/// How two traces differ.
#[derive(Debug, Default)]
pub struct Diff {
    /// In the order in which they happen.
    pub divergences: Vec<Divergence>,
    /// How far the comparison got.
    pub course: Course,
}

/// Whether two runs stayed comparable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Course {
    /// To the end.
    #[default]
    Together,
    /// Until a divergence after which they are in different states.
    Parted,
    /// Until they parted in a way that a Python with this lack may.
    Excused(Lack),
}

/// How `subject` diverges from `reference`, which both ran `program` under `steps`.
///
/// The comparison goes on past a difference that leaves the two runs in the same state, such as an extra event,
/// because a loud cause would hide quiet ones. It stops at one that does not, as the rest would be its echo.
pub fn diff(program: &Program, steps: &[Step], reference: &Trace, subject: &Trace, rules: &Rules) -> Diff {
    if reference.text() == subject.text() {
        return Diff::default();
    }
    let mut diff = walk::through(program, steps, [reference, subject], rules);
    diff.divergences.retain(|divergence| rules.aspects.contains(&divergence.aspect));
    if diff.divergences.is_empty() && diff.course == Course::Parted {
        // What parted them is of an aspect that was left out, and must not keep the rest from being looked at.
        diff.course = Course::Together;
    }
    diff
}

/// Gives the subject's crash or hang the circumstance that the reference's run under `steps` suggests.
pub fn situate(death: &mut Divergence, program: &Program, steps: &[Step], reference: &Trace) {
    let fired = reference.records().filter(|record| matches!(record, Record::Step { .. })).count();
    let circumstance = if fired < steps.len() {
        // If the death needs that step, then the step fires in the subject alone.
        let manner = Some("at an event that the reference does not have".into());
        Some(Circumstance::Aftermath { step: "a step".into(), manner })
    } else if let [Step { action: Action::Write { key: Literal::Str(name), .. }, .. }] = steps
        && let Some(topic) = outline::topic_of(name)
    {
        // A name that the compiler trusts does the same harm whoever writes to it.
        Some(Circumstance::Topic(topic.into()))
    } else {
        whole_run(program, reference, death.aspect)
    };
    // A panic's own message tells its cause better than any guess, unless a step's manner explains several messages.
    let has_manner = matches!(circumstance, Some(Circumstance::Aftermath { manner: Some(_), .. }));
    death.circumstance = circumstance.filter(|_| has_manner || !death.difference.contains(PANIC));
}

/// The circumstance that anything would have that went wrong at the end of `trace`.
pub fn whole_run(program: &Program, trace: &Trace, aspect: Aspect) -> Option<Circumstance> {
    circumstance::of_whole_run(&Vec::from_iter(trace.records()), &Outline::of(program), aspect).1
}

/// The records of a trace, ending with one for each stream whether or not anything was written to it.
fn records<'a>(trace: &'a Trace, rules: &Rules) -> Vec<Record<'a>> {
    let counts = |record: &Record| match record {
        Record::Event { kind: EventKind::Opcode, .. } => rules.compares(Detail::Opcodes),
        Record::Output { .. } => !rules.ignores_output,
        _ => true,
    };
    let (written, mut records): (Vec<_>, Vec<_>) =
        trace.records().filter(counts).partition(|record| matches!(record, Record::Output { .. }));
    records.extend([Stream::Stdout, Stream::Stderr].map(|wanted| {
        let output = written.iter().find(|record| matches!(record, Record::Output { stream, .. } if *stream == wanted));
        output.cloned().unwrap_or(Record::Output { stream: wanted, text: "" })
    }));
    records
}
