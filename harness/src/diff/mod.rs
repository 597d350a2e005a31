//! Says how two traces differ: each cause once, in words that name nothing particular to the case.

mod align;
mod circumstance;
mod divergence;
mod fields;
mod rules;
mod values;

use framediff_protocol::{Program, Record, Stream, Trace};

pub use divergence::{Aspect, Divergence};
use divergence::{Difference, Sequel};
pub use rules::{Detail, Rules};

/// How many records before a divergence are shown with it.
const CONTEXT: usize = 4;

/// The divergences of `subject` from `reference`, in the order in which they happen.
///
/// The comparison goes on past a difference that leaves the two runs in the same state, such as an extra event,
/// because a loud cause would hide quiet ones. It stops at one that does not, as the rest would be its echo.
pub fn diff(program: &Program, reference: &Trace, subject: &Trace, rules: &Rules) -> Vec<Divergence> {
    if reference.text() == subject.text() {
        return Vec::new();
    }
    let (expected, found) = (records(reference), records(subject));
    let mut divergences: Vec<Divergence> = Vec::new();
    let (mut at_expected, mut at_found) = (0, 0);
    while at_expected < expected.len() && at_found < found.len() {
        let (left, right) = (&expected[at_expected..], &found[at_found..]);
        let (differences, advance) = match align::realign(left, right) {
            None => (fields::compare(&left[0], &right[0], rules), (1, 1)),
            // A step counts events, so after an extra or missing one it may well fire elsewhere.
            Some(gap) if gap.is_a_step && !divergences.is_empty() => break,
            Some(gap) => (vec![gap.difference], gap.advance),
        };
        let states_part = differences.iter().any(|difference| difference.sequel == Sequel::Stop);
        for difference in differences {
            let is_new = !divergences.iter().any(|known| known.difference == difference.summary);
            if is_new && difference.sequel != Sequel::Ignore {
                divergences.push(describe(program, difference, &expected[..at_expected], &left[0], &right[0]));
            }
        }
        if states_part {
            break;
        }
        (at_expected, at_found) = (at_expected + advance.0, at_found + advance.1);
    }
    divergences.retain(|divergence| rules.aspects.contains(&divergence.aspect));
    divergences
}

/// The records of a trace, ending with one for each stream whether or not anything was written to it.
fn records(trace: &Trace) -> Vec<Record<'_>> {
    let (written, mut records): (Vec<_>, Vec<_>) =
        trace.records().partition(|record| matches!(record, Record::Output { .. }));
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
        difference: difference.summary,
        line: line.and_then(|line| usize::try_from(line).ok()),
        before,
        reference,
        subject,
    }
}
