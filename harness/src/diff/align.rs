//! Finding the place where two traces are in step again.

use framediff_protocol::{EventKind, Record};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::circumstance::since_last_event;
use super::values::{exception_aspect, exception_pattern, exception_type};
use super::{Aspect, Difference, Rules, Sequel, fields};

/// How far ahead to look. A fixed window keeps the cost linear and the result the same on any machine.
const WINDOW: usize = 24;

/// How far ahead to look for steps.
const STEP_HORIZON: usize = 256;

/// Records that only one side has.
pub(super) struct Gap {
    pub difference: Difference,
    /// How many records to pass over in the reference and in the subject.
    pub advance: (usize, usize),
    /// A step fired on one side only.
    pub is_a_step: bool,
}

/// What must be equal for two records to be about the same moment.
#[derive(PartialEq, Eq, Hash)]
enum Key<'a> {
    Event(EventKind, &'a str, Option<i32>),
    Step(usize),
    Warning(&'a str),
    Unraisable,
    End,
    Kept(&'a str),
    Output,
}

fn key<'a>(record: &Record<'a>) -> Key<'a> {
    match record {
        Record::Event { kind, frame, .. } => Key::Event(*kind, frame.function, frame.line),
        Record::Step { number, .. } => Key::Step(*number),
        Record::Warning { category, .. } => Key::Warning(category),
        Record::Unraisable { .. } => Key::Unraisable,
        Record::End { .. } => Key::End,
        Record::Kept { name, .. } => Key::Kept(name),
        Record::Output { .. } => Key::Output,
    }
}

/// How the heads of two traces relate.
pub(super) enum Pairing {
    /// They are about the same moment, and differ so.
    Paired(Vec<Difference>),
    /// They are not.
    Gap(Gap),
}

/// Relates the first records of `expected` and `found`. `past` is the reference's trace up to there.
pub(super) fn pair_up(past: &[Record], expected: &[Record], found: &[Record], rules: &Rules) -> Pairing {
    let mut pairing = pair_heads(past, expected, found, rules);
    if let Pairing::Gap(gap) = &mut pairing
        && (shifts_a_step(expected, gap.advance.0, found) || shifts_a_step(found, gap.advance.1, expected))
    {
        gap.difference.sequel = Sequel::Stop;
    }
    pairing
}

/// Whether the first `count` records of `side` include an event like one that a step has yet to fire at. A step counts
/// such events, so it will then fire at different moments on the two sides.
fn shifts_a_step(side: &[Record], count: usize, other: &[Record]) -> bool {
    let ahead = [side, other]
        .into_iter()
        .flat_map(|records| (0..records.len().min(STEP_HORIZON)).map(move |at| &records[at..]));
    let mut hosts = ahead.filter(|records| hosts_a_step(records));
    hosts.any(|host| side[..count].iter().any(|skipped| key(skipped) == key(&host[0])))
}

/// Whether `records` start with an event at which a step fires.
fn hosts_a_step(records: &[Record]) -> bool {
    let next = records.iter().skip(1).find(|record| !matches!(record, Record::Warning { .. }));
    matches!((&records[0], next), (Record::Event { .. }, Some(Record::Step { .. })))
}

fn pair_heads(past: &[Record], expected: &[Record], found: &[Record], rules: &Rules) -> Pairing {
    let jump = since_last_event(past).find(|record| fields::is_jump(record));
    let compare = |left: Option<&Record>, right: Option<&Record>| {
        let (left, right) = left.zip(right).filter(|(left, right)| key(left) == key(right))?;
        Some(fields::compare(left, right, jump.is_some(), rules))
    };
    let stray = |how, record: &Record, advance| {
        Pairing::Gap(Gap { difference: one_sided(how, std::slice::from_ref(record)), advance, is_a_step: false })
    };
    let is_line = |record: &Record| matches!(record, Record::Event { kind: EventKind::Line, .. });
    let is_lone_host = |side: &[Record], other: &[Record]| {
        is_line(&side[0]) && hosts_a_step(side) && !hosts_a_step(other) && unmatched(side, other).0 > 0
    };
    let agree = |left, right| compare(left, right).is_some_and(|differences| differences.is_empty());
    match compare(expected.first(), found.first()) {
        Some(differences) if differences.is_empty() => Pairing::Paired(differences),
        // Events of one line look alike, so only their variables show that one side has one too many.
        Some(_) if is_line(&found[0]) && agree(expected.first(), found.get(1)) => stray("extra", &found[0], (0, 1)),
        Some(_) if is_line(&expected[0]) && agree(expected.get(1), found.first()) => {
            stray("missing", &expected[0], (1, 0))
        }
        Some(differences) => Pairing::Paired(differences),
        // An event for the line that a jump landed on is one cause, whatever follows it.
        None if jump
            .and_then(Record::frame)
            .is_some_and(|at| key(&found[0]) == Key::Event(EventKind::Line, at.function, at.line)) =>
        {
            stray("extra", &found[0], (0, 1))
        }
        // What a step does at an event that the other side never has is no further difference.
        None if is_lone_host(expected, found) => stray("missing", &expected[0], (1, 0)),
        None if is_lone_host(found, expected) => stray("extra", &found[0], (0, 1)),
        None => Pairing::Gap(gap(expected, found)),
    }
}

fn gap(expected: &[Record], found: &[Record]) -> Gap {
    let is_step = |record: &Record| matches!(record, Record::Step { .. });
    let (difference, advance, is_a_step) = if let Some(difference) = aside("missing", expected, found) {
        (difference, (1, 0), false)
    } else if let Some(difference) = aside("extra", found, expected) {
        (difference, (0, 1), false)
    } else if let (Record::Event { kind: EventKind::Call, frame, .. }, Record::End { exception, traceback: "" }) =
        (&expected[0], &found[0])
        && frame.function == "<module>"
        && !exception.is_empty()
    {
        let summary = format!("compiling fails with {}", exception_pattern(exception));
        (Difference::new(Aspect::Exception, summary, Sequel::Stop), (0, 0), false)
    } else if calls_del(&expected[0]) || calls_del(&found[0]) {
        (Difference::new(Aspect::Lifecycle, "__del__ runs at another time", Sequel::Stop), (0, 0), false)
    } else if is_step(&expected[0]) || is_step(&found[0]) {
        (Difference::new(Aspect::Line, "a step fires at another event", Sequel::Stop), (0, 0), true)
    } else {
        let (missing, extra) = unmatched(expected, found);
        (events_differ(&expected[..missing], &found[..extra]), (missing, extra), false)
    };
    Gap { difference, advance, is_a_step }
}

pub(super) fn calls_del(record: &Record) -> bool {
    matches!(record, Record::Event { kind: EventKind::Call, frame, .. } if frame.function == "__del__")
}

/// A warning or unraisable error at the head of `side` that `other` lacks.
fn aside(how: &str, side: &[Record], other: &[Record]) -> Option<Difference> {
    match &side[0] {
        Record::Warning { category, .. } => {
            let step = side.iter().find(|record| !matches!(record, Record::Warning { .. }));
            let by_jump = matches!(step, Some(Record::Step { action: "jump", .. }));
            // The warning of a jump that only one side accepts is no cause of its own.
            let verdicts_differ = matches!((step, &other[0]),
                (Some(Record::Step { status, .. }), Record::Step { status: other, .. }) if status != other);
            let aspect = if by_jump { Aspect::Jump } else { Aspect::Output };
            let summary = format!("{how} {}", exception_type(category));
            Some(Difference::new(aspect, summary, if verdicts_differ { Sequel::Ignore } else { Sequel::GoOn }))
        }
        Record::Unraisable { exception, .. } => {
            let summary = format!("{how} unraisable {}", exception_type(exception));
            Some(Difference::new(Aspect::Lifecycle, summary, Sequel::GoOn))
        }
        _ => None,
    }
}

/// How many records at the head of each side have no partner.
fn unmatched(expected: &[Record], found: &[Record]) -> (usize, usize) {
    let [left, right] = [expected, found].map(|records| records.iter().take(WINDOW).map(key).collect::<Vec<_>>());
    match capture_diff_slices(Algorithm::Myers, &left, &right).first() {
        Some(DiffOp::Delete { old_len, .. }) => (*old_len, 0),
        Some(DiffOp::Insert { new_len, .. }) => (0, *new_len),
        Some(DiffOp::Replace { old_len, new_len, .. }) => (*old_len, *new_len),
        Some(DiffOp::Equal { .. }) | None => (1, 1),
    }
}

/// The exception of the event at the head of `records`, if it is such an event.
pub(super) fn raised<'a>(records: &[Record<'a>]) -> Option<&'a str> {
    match records.first()? {
        Record::Event { kind: EventKind::Exception, argument, .. } => Some(argument),
        _ => None,
    }
}

fn events_differ(missing: &[Record], extra: &[Record]) -> Difference {
    match (missing, extra, raised(missing), raised(extra)) {
        ([Record::Event { kind, frame, .. }], [Record::Event { kind: other_kind, frame: other, .. }], ..)
            if kind == other_kind && frame.function == other.function =>
        {
            Difference::new(Aspect::Line, format!("wrong line number in {} event", with_article(*kind)), Sequel::GoOn)
        }
        ([_], [], Some(exception), _) if ends_iteration(exception) => lone_exception_event("missing", exception),
        ([], [_], _, Some(exception)) if ends_iteration(exception) => lone_exception_event("extra", exception),
        (_, _, None, Some(exception)) => Difference::new(
            exception_aspect(&[exception]),
            format!("unexpected {}", exception_type(exception)),
            Sequel::Stop,
        ),
        (_, _, Some(exception), None) => {
            let summary = format!("{} is not raised", exception_type(exception));
            Difference::new(exception_aspect(&[exception]), summary, Sequel::Stop)
        }
        (_, [], ..) => one_sided("missing", missing),
        ([], ..) => one_sided("extra", extra),
        _ => another_path(),
    }
}

/// Whether the interpreter may swallow the exception, so that its event is all there is to it.
fn ends_iteration(exception: &str) -> bool {
    matches!(exception_type(exception), "StopIteration" | "StopAsyncIteration" | "GeneratorExit")
}

fn lone_exception_event(how: &str, exception: &str) -> Difference {
    let summary = format!("{how} exception event for {}", exception_type(exception));
    Difference::new(exception_aspect(&[exception]), summary, Sequel::GoOn)
}

fn one_sided(how: &str, records: &[Record]) -> Difference {
    if let [Record::Event { kind: EventKind::Call, .. }, rest @ ..] = records
        && raised(rest).is_some_and(|exception| exception.starts_with("GeneratorExit"))
    {
        return Difference::new(Aspect::Lifecycle, format!("{how} events for closing a generator"), Sequel::Stop);
    }
    let Record::Event { kind, .. } = records[0] else {
        return Difference::new(Aspect::Lifecycle, format!("{how} state of a kept frame"), Sequel::Stop);
    };
    // More than a stray event or two means that one side ran code that the other did not.
    let is_noise = records.len() <= 2 && records.iter().all(|record| matches!(record, Record::Event { .. }));
    if is_noise { Difference::new(Aspect::Line, format!("{how} {kind} event"), Sequel::GoOn) } else { another_path() }
}

pub(super) fn another_path() -> Difference {
    Difference::new(Aspect::Line, "control takes another path", Sequel::Stop)
}

fn with_article(kind: EventKind) -> String {
    format!("{} {kind}", if matches!(kind, EventKind::Exception | EventKind::Opcode) { "an" } else { "a" })
}
