//! Says how two traces differ: each cause once, in words that name nothing particular to the case.

mod align;
mod circumstance;
mod divergence;
mod evidence;
mod fields;
mod output;
mod passage;
mod rules;
mod values;

use framediff_protocol::{EventKind, Program, Record, Stream, Trace};
use serde::{Deserialize, Serialize};

use align::Pairing;
pub use divergence::{Aspect, Divergence};
use divergence::{Difference, Sequel};
pub use evidence::{Evidence, Moment, Observable};
pub use passage::{Passage, Row};
pub use rules::{Detail, Rules};

/// How many records before a divergence are shown with it.
const CONTEXT: usize = 4;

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
    /// Until one ran a finaliser and the other did not, which the rules allow.
    PartedByFinaliser,
}

/// How `subject` diverges from `reference`.
///
/// The comparison goes on past a difference that leaves the two runs in the same state, such as an extra event,
/// because a loud cause would hide quiet ones. It stops at one that does not, as the rest would be its echo.
pub fn diff(program: &Program, reference: &Trace, subject: &Trace, rules: &Rules) -> Diff {
    let mut diff = Diff::default();
    if reference.text() == subject.text() {
        return diff;
    }
    let (expected, found) = (records(reference, rules), records(subject, rules));
    let (mut at_expected, mut at_found) = (0, 0);
    while at_expected < expected.len() && at_found < found.len() && diff.course == Course::Together {
        let (left, right) = (&expected[at_expected..], &found[at_found..]);
        let past = &expected[..at_expected];
        let (differences, advance) = match align::pair_up(past, left, right, rules) {
            Pairing::Paired(differences) => (differences, (1, 1)),
            Pairing::Gap(_)
                if !rules.compares(Detail::Finalisers)
                    && [left, right].iter().any(|side| starts_finaliser(program, side)) =>
            {
                diff.course = Course::PartedByFinaliser;
                break;
            }
            // A step counts events, so after an extra or missing one it may well fire elsewhere.
            Pairing::Gap(gap) if gap.is_a_step && !diff.divergences.is_empty() => break,
            Pairing::Gap(gap) => (vec![gap.difference], gap.advance),
        };
        for mut difference in differences {
            circumstance::generalise(&mut difference, past);
            if difference.sequel == Sequel::Stop {
                diff.course = Course::Parted;
            }
            let is_new = !diff.divergences.iter().any(|known| known.difference == difference.summary);
            if is_new && difference.sequel != Sequel::Ignore {
                let mut divergence = describe(program, difference, past, &left[0], &right[0]);
                divergence.evidence.place = Some([at_expected, at_found]);
                diff.divergences.push(divergence);
            }
        }
        (at_expected, at_found) = (at_expected + advance.0, at_found + advance.1);
    }
    diff.divergences.retain(|divergence| rules.aspects.contains(&divergence.aspect));
    if diff.divergences.is_empty() && diff.course == Course::Parted {
        // What parted them is of an aspect that was left out, and must not keep the rest from being looked at.
        diff.course = Course::Together;
    }
    diff
}

/// Whether `records` start with the work of a finaliser, and not with a `close()` that the program asked for.
fn starts_finaliser(program: &Program, records: &[Record]) -> bool {
    match records {
        [Record::Unraisable { .. }, ..] => true,
        [Record::Warning { message, .. }, ..] => message.contains("never awaited"),
        [Record::Event { kind: EventKind::Call, frame, .. }, rest @ ..] => {
            let caller_line = frame.callers.split(' ').next().and_then(|place| place.rsplit(':').next()?.parse().ok());
            let caller = caller_line.and_then(|line| circumstance::source_line(program, line)).unwrap_or_default();
            let is_closing = align::raised(rest).is_some_and(|exception| exception.starts_with("GeneratorExit"));
            align::calls_del(&records[0]) || (is_closing && !caller.contains("close(") && !caller.contains("throw("))
        }
        _ => false,
    }
}

/// The records of a trace, ending with one for each stream whether or not anything was written to it.
fn records<'a>(trace: &'a Trace, rules: &Rules) -> Vec<Record<'a>> {
    let counts = |record: &Record| {
        rules.compares(Detail::Opcodes) || !matches!(record, Record::Event { kind: EventKind::Opcode, .. })
    };
    let (written, mut records): (Vec<_>, Vec<_>) =
        trace.records().filter(counts).partition(|record| matches!(record, Record::Output { .. }));
    records.extend([Stream::Stdout, Stream::Stderr].map(|wanted| {
        let output = written.iter().find(|record| matches!(record, Record::Output { stream, .. } if *stream == wanted));
        output.cloned().unwrap_or(Record::Output { stream: wanted, text: "" })
    }));
    records
}

fn describe(
    program: &Program,
    difference: Difference,
    past: &[Record],
    expected: &Record,
    found: &Record,
) -> Divergence {
    let frame = [expected, found].into_iter().chain(past.iter().rev().take(CONTEXT)).find_map(Record::frame);
    let line = frame.filter(|_| !matches!(expected, Record::Output { .. })).and_then(|frame| frame.line);
    let (reference, subject) = difference.sides.clone().unwrap_or_else(|| (expected.to_string(), found.to_string()));
    let mut before: Vec<_> = past[past.len().saturating_sub(CONTEXT)..].iter().map(Record::to_string).collect();
    if difference.sides.is_some() && expected.frame().is_some() {
        before.push(expected.to_string());
    }
    Divergence {
        aspect: difference.aspect,
        circumstance: circumstance::describe(program, &difference, past, expected, found),
        evidence: Evidence::of(difference.observable, expected, found),
        difference: difference.summary,
        line: line.and_then(|line| usize::try_from(line).ok()),
        before,
        reference,
        subject,
    }
}
