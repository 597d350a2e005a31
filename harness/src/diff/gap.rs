//! Records that only one side has, and what to call them.

use std::{fmt, slice};

use framediff_protocol::{EventKind, Record};

use super::disturbance::with_article;
use super::values::{exception_aspect, exception_type, failed_compilation, unexpected};
use super::{Aspect, Difference, Sequel, Symptom};

/// Records that only one side has.
pub(super) struct Gap {
    pub difference: Difference,
    /// How many records to pass over in the reference and in the subject.
    pub advance: (usize, usize),
}

/// The side that has the records. It is written as the subject's fault: `missing` or `extra`.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Side {
    Reference,
    Subject,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Subject, Side::Reference];

    pub fn advance(self, count: usize) -> (usize, usize) {
        if self == Side::Reference { (count, 0) } else { (0, count) }
    }
}

impl fmt::Display for Side {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(if *self == Side::Reference { "missing" } else { "extra" })
    }
}

impl Gap {
    fn of_kind(self, symptom: Symptom) -> Gap {
        Gap { difference: self.difference.of_kind(symptom), ..self }
    }
}

/// `count` records that only `side` has, after which the runs are still in step.
fn unpaired(aspect: Aspect, side: Side, what: &str, count: usize) -> Gap {
    let symptom = if side == Side::Subject { Symptom::ExtraRecord } else { Symptom::Other };
    passing(aspect, format!("{side} {what}"), side.advance(count)).of_kind(symptom)
}

/// A gap after which the runs are still in step.
fn passing(aspect: Aspect, summary: String, advance: (usize, usize)) -> Gap {
    Gap { difference: Difference::new(aspect, summary, Sequel::GoOn), advance }
}

/// A gap after which they are not.
fn parting(aspect: Aspect, summary: impl Into<String>) -> Gap {
    Gap { difference: Difference::new(aspect, summary, Sequel::Stop), advance: (0, 0) }
}

pub(super) fn another_path() -> Gap {
    parting(Aspect::Line, "control takes another path")
}

pub(super) fn closing(side: Side) -> Gap {
    parting(Aspect::Lifecycle, format!("{side} events for closing a generator"))
}

/// A warning or unraisable error at the head of one side.
pub(super) fn aside(expected: &[Record], found: &[Record]) -> Option<Gap> {
    aside_of(Side::Reference, expected, &found[0]).or_else(|| aside_of(Side::Subject, found, &expected[0]))
}

fn aside_of(side: Side, records: &[Record], other: &Record) -> Option<Gap> {
    match &records[0] {
        Record::Warning { category, .. } => {
            let step = records.iter().find(|record| !matches!(record, Record::Warning { .. }));
            let by_jump = matches!(step, Some(Record::Step { action: "jump", .. }));
            let aspect = if by_jump { Aspect::Jump } else { Aspect::Output };
            let mut gap = unpaired(aspect, side, exception_type(category), 1);
            // The warning of a jump that only one side accepts is no cause of its own.
            if matches!((step, other), (Some(Record::Step { status, .. }), Record::Step { status: other, .. }) if status != other)
            {
                gap.difference.sequel = Sequel::Ignore;
            }
            Some(gap)
        }
        Record::Unraisable { exception, .. } => {
            Some(unpaired(Aspect::Lifecycle, side, &format!("unraisable {}", exception_type(exception)), 1))
        }
        _ => None,
    }
}

/// An event on one side for an exception that the interpreter swallows, so that the event is all there is to it.
pub(super) fn end_of_iteration(expected: &[Record], found: &[Record]) -> Option<Gap> {
    let [left, right] = [expected, found].map(|records| {
        raised(records).map(exception_type).filter(|name| matches!(*name, "StopIteration" | "StopAsyncIteration"))
    });
    let (side, exception) = (if left.is_some() { Side::Reference } else { Side::Subject }, left.xor(right)?);
    let gap = unpaired(Aspect::Exception, side, &format!("exception event for {exception}"), 1);
    Some(if exception == "StopIteration" { gap.of_kind(Symptom::LoopsEnd) } else { gap })
}

/// What two unlike records say with no need to look ahead.
pub(super) fn evident(expected: &Record, found: &Record) -> Option<Gap> {
    match (expected, found) {
        (Record::Event { kind: EventKind::Call, frame, .. }, Record::End { exception, traceback: "" })
            if frame.function == "<module>" && !exception.is_empty() =>
        {
            Some(parting(Aspect::Exception, failed_compilation(exception)))
        }
        (Record::Event { kind, .. }, _)
            if *kind != EventKind::Line
                && let Some(gap) = wrong_line(expected, found) =>
        {
            Some(gap)
        }
        _ if calls_del(expected) || calls_del(found) => {
            Some(parting(Aspect::Lifecycle, "__del__ runs at another time"))
        }
        (Record::Step { .. }, _) | (_, Record::Step { .. }) => {
            Some(parting(Aspect::Line, "a step fires at another event").of_kind(Symptom::MisfiredStep))
        }
        _ => None,
    }
}

/// The records that each side has before the two meet again.
pub(super) fn between(missing: &[Record], extra: &[Record]) -> Gap {
    match (missing, extra, raised(missing), raised(extra)) {
        ([left], [right], ..) if let Some(gap) = wrong_line(left, right) => gap,
        (_, _, None, Some(exception)) => parting(exception_aspect(&[exception]), unexpected(exception)),
        (_, _, Some(exception), None) => {
            parting(exception_aspect(&[exception]), format!("{} is not raised", exception_type(exception)))
        }
        (_, [], ..) => one_sided(Side::Reference, missing),
        ([], ..) => one_sided(Side::Subject, extra),
        _ => another_path(),
    }
}

pub(super) fn one_sided(side: Side, records: &[Record]) -> Gap {
    let Record::Event { kind, .. } = records[0] else {
        return parting(Aspect::Lifecycle, format!("{side} state of a kept frame"));
    };
    // More than a stray event or two means that one side ran code that the other did not.
    let is_noise = records.len() <= 2 && records.iter().all(|record| matches!(record, Record::Event { .. }));
    if is_noise { unpaired(Aspect::Line, side, &format!("{kind} event"), records.len()) } else { another_path() }
}

/// Two events that are of one kind and function, and so differ in their lines.
fn wrong_line(expected: &Record, found: &Record) -> Option<Gap> {
    let (Record::Event { kind, frame, .. }, Record::Event { kind: other_kind, frame: other, .. }) = (expected, found)
    else {
        return None;
    };
    let summary = format!("wrong line number in {} event", with_article(*kind));
    let gap = passing(Aspect::Line, summary, (1, 1)).of_kind(Symptom::Position);
    ((kind, frame.function) == (other_kind, other.function)).then_some(gap)
}

/// The function at the head of `records`, if its frame is resumed only to be thrown `GeneratorExit`.
pub(super) fn closed_generator<'a>(records: &[Record<'a>]) -> Option<&'a str> {
    let [Record::Event { kind: EventKind::Call, frame, .. }, rest @ ..] = records else { return None };
    let next = rest.iter().find(|record| !matches!(record, Record::Step { .. }))?;
    raised(slice::from_ref(next))?.starts_with("GeneratorExit").then_some(frame.function)
}

pub(super) fn calls_del(record: &Record) -> bool {
    matches!(record, Record::Event { kind: EventKind::Call, frame, .. } if frame.function == "__del__")
}

/// The exception of the event at the head of `records`, if it is such an event.
fn raised<'a>(records: &[Record<'a>]) -> Option<&'a str> {
    match records.first()? {
        Record::Event { kind: EventKind::Exception, argument, .. } => Some(argument),
        _ => None,
    }
}
