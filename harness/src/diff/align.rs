//! Finding the place where two traces are in step again.

use framediff_protocol::{EventKind, Record, Trigger};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::disturbance::{is_jump, since_last_event, with_article};
use super::values::{exception_aspect, exception_pattern, exception_type, unexpected};
use super::{Aspect, Difference, Rules, Sequel, fields};

/// How far ahead to look. A fixed window keeps the cost linear and the result the same on any machine.
const WINDOW: usize = 24;

/// Records that only one side has.
pub(super) struct Gap {
    pub difference: Difference,
    /// How many records to pass over in the reference and in the subject.
    pub advance: (usize, usize),
    /// A step fired on one side only.
    pub is_a_step: bool,
    /// A step that has yet to fire counts one of the records, so it will fire at different moments on the two sides.
    pub shifts_a_step: bool,
}

impl Gap {
    fn new(difference: Difference, advance: (usize, usize)) -> Gap {
        Gap { difference, advance, is_a_step: false, shifts_a_step: false }
    }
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

/// Relates the first records of `expected` and `found`. `past` is the reference's trace up to there, and `pending` has
/// the triggers of the steps that have not fired in it.
pub(super) fn pair_up(
    past: &[Record],
    expected: &[Record],
    found: &[Record],
    pending: &[Option<&Trigger>],
    rules: &Rules,
) -> Pairing {
    let mut pairing = pair_heads(past, expected, found, rules);
    if let Pairing::Gap(gap) = &mut pairing {
        let count = |side: &[Record], trigger| side.iter().filter(|record| counts_for(record, trigger)).count();
        let (missing, extra) = (&expected[..gap.advance.0], &found[..gap.advance.1]);
        gap.shifts_a_step = pending.iter().flatten().any(|trigger| count(missing, trigger) != count(extra, trigger));
    }
    pairing
}

fn counts_for(record: &Record, trigger: &Trigger) -> bool {
    matches!(record, Record::Event { kind, frame, .. }
        if *kind == trigger.event && frame.function == trigger.function && trigger.line.is_none_or(|line| frame.line == Some(line)))
}

/// Whether `records` start with an event at which a step fires.
fn hosts_a_step(records: &[Record]) -> bool {
    let next = records.iter().skip(1).find(|record| !matches!(record, Record::Warning { .. }));
    matches!((&records[0], next), (Record::Event { .. }, Some(Record::Step { .. })))
}

fn pair_heads(past: &[Record], expected: &[Record], found: &[Record], rules: &Rules) -> Pairing {
    let jump = since_last_event(past).find(|record| is_jump(record));
    let compare = |left: Option<&Record>, right: Option<&Record>| {
        let (left, right) = left.zip(right).filter(|(left, right)| key(left) == key(right))?;
        Some(fields::compare(left, right, jump.is_some(), rules))
    };
    let agree = |left, right| compare(left, right).is_some_and(|differences| differences.is_empty());
    let heads = compare(expected.first(), found.first());
    // Events of one line look alike, so only their variables show that one side has one too many.
    let has_extra = || is_line(&found[0]) && agree(expected.first(), found.get(1));
    let has_missing = || is_line(&expected[0]) && agree(expected.get(1), found.first());
    let extra = || Gap::new(one_sided("extra", &found[..1]), (0, 1));
    let missing = || Gap::new(one_sided("missing", &expected[..1]), (1, 0));
    let landing = jump.and_then(Record::frame).map(|at| Key::Event(EventKind::Line, at.function, at.line));
    let closing = [expected, found].map(closes_a_generator);
    let mut gap = match heads {
        None if let Some(difference) = aside("missing", expected, found) => {
            return Pairing::Gap(Gap::new(difference, (1, 0)));
        }
        None if let Some(difference) = aside("extra", found, expected) => {
            return Pairing::Gap(Gap::new(difference, (0, 1)));
        }
        // An event for the line that a jump landed on is one cause, whatever follows it.
        None if landing == Some(key(&found[0])) => return Pairing::Gap(extra()),
        // The `call` event of a generator that is being closed looks like that of any other.
        _ if (closing[0] != closing[1] || (closing[0] && closes_another(expected, found)))
            && !has_extra()
            && !has_missing() =>
        {
            let summary = format!("{} events for closing a generator", if closing[0] { "missing" } else { "extra" });
            Gap::new(Difference::new(Aspect::Lifecycle, summary, Sequel::Stop), (0, 0))
        }
        Some(differences) if differences.is_empty() => return Pairing::Paired(differences),
        Some(_)
            if let Some(gap) = lone_end_of_iteration(expected, found)
                && agree(expected.get(gap.advance.0), found.get(gap.advance.1)) =>
        {
            gap
        }
        // A jump that lands elsewhere may call a function of the same name.
        Some(_)
            if jump.is_some()
                && matches!((&expected[0], found[0].frame()), (Record::Event { frame, .. }, Some(other)) if frame.callers != other.callers) =>
        {
            Gap::new(another_path(), (0, 0))
        }
        Some(differences) if !has_extra() && !has_missing() => return Pairing::Paired(differences),
        Some(_) if has_extra() => return Pairing::Gap(extra()),
        _ if has_extra() != has_missing() => {
            if has_extra() {
                extra()
            } else {
                missing()
            }
        }
        _ if let Some(gap) = lone_end_of_iteration(expected, found) => gap,
        // What a step does at an event that the other side never has is no further difference.
        _ if is_lone_host(expected, found) => missing(),
        _ if is_lone_host(found, expected) => extra(),
        _ => gap(expected, found),
    };
    // No event is due where a jump lands, so other events there mean that it landed elsewhere.
    if jump.is_some() && gap.difference.aspect == Aspect::Line {
        gap.difference.sequel = Sequel::Stop;
    }
    Pairing::Gap(gap)
}

fn closes_another(expected: &[Record], found: &[Record]) -> bool {
    expected[0].frame().map(|frame| frame.function) != found[0].frame().map(|frame| frame.function)
}

fn is_line(record: &Record) -> bool {
    matches!(record, Record::Event { kind: EventKind::Line, .. })
}

fn is_lone_host(side: &[Record], other: &[Record]) -> bool {
    is_line(&side[0])
        && hosts_a_step(side)
        && (!is_line(&other[0]) || (!hosts_a_step(other) && unmatched(side, other).0 > 0))
}

fn gap(expected: &[Record], found: &[Record]) -> Gap {
    let is_step = |record: &Record| matches!(record, Record::Step { .. });
    let parting = |aspect, summary: &str| Gap::new(Difference::new(aspect, summary, Sequel::Stop), (0, 0));
    if let (Record::Event { kind: EventKind::Call, frame, .. }, Record::End { exception, traceback: "" }) =
        (&expected[0], &found[0])
        && frame.function == "<module>"
        && !exception.is_empty()
    {
        parting(Aspect::Exception, &format!("compiling fails with {}", exception_pattern(exception)))
    } else if let Some(kind) = misplaced(&expected[0], &found[0]).filter(|kind| *kind != EventKind::Line) {
        Gap::new(wrong_line(kind), (1, 1))
    } else if calls_del(&expected[0]) || calls_del(&found[0]) {
        parting(Aspect::Lifecycle, "__del__ runs at another time")
    } else if is_step(&expected[0]) || is_step(&found[0]) {
        Gap { is_a_step: true, ..parting(Aspect::Line, "a step fires at another event") }
    } else {
        let (missing, extra) = unmatched(expected, found);
        Gap::new(events_differ(&expected[..missing], &found[..extra]), (missing, extra))
    }
}

/// Whether `records` start with a frame that is resumed only to be thrown `GeneratorExit`.
pub(super) fn closes_a_generator(records: &[Record]) -> bool {
    let mut events = records.iter().filter(|record| !matches!(record, Record::Step { .. })).skip(1);
    matches!(records.first(), Some(Record::Event { kind: EventKind::Call, .. }))
        && matches!(events.next(), Some(Record::Event { kind: EventKind::Exception, argument, .. }) if argument.starts_with("GeneratorExit"))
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
fn raised<'a>(records: &[Record<'a>]) -> Option<&'a str> {
    match records.first()? {
        Record::Event { kind: EventKind::Exception, argument, .. } => Some(argument),
        _ => None,
    }
}

fn events_differ(missing: &[Record], extra: &[Record]) -> Difference {
    if let ([left], [right]) = (missing, extra)
        && let Some(kind) = misplaced(left, right)
    {
        return wrong_line(kind);
    }
    match (missing, extra, raised(missing), raised(extra)) {
        (_, _, None, Some(exception)) => {
            Difference::new(exception_aspect(&[exception]), unexpected(exception), Sequel::Stop)
        }
        (_, _, Some(exception), None) => {
            let summary = format!("{} is not raised", exception_type(exception));
            Difference::new(exception_aspect(&[exception]), summary, Sequel::Stop)
        }
        (_, [], ..) => one_sided("missing", missing),
        ([], ..) => one_sided("extra", extra),
        _ => another_path(),
    }
}

/// The kind of two events that differ only in their lines.
fn misplaced(expected: &Record, found: &Record) -> Option<EventKind> {
    match (key(expected), key(found)) {
        (Key::Event(kind, function, _), Key::Event(other_kind, other, _)) => {
            ((kind, function) == (other_kind, other)).then_some(kind)
        }
        _ => None,
    }
}

fn wrong_line(kind: EventKind) -> Difference {
    Difference::new(Aspect::Line, format!("wrong line number in {} event", with_article(kind)), Sequel::GoOn)
}

/// An event on one side for an exception that the interpreter swallows, so that the event is all there is to it.
fn lone_end_of_iteration(expected: &[Record], found: &[Record]) -> Option<Gap> {
    let [left, right] = [expected, found].map(|side| {
        raised(side).map(exception_type).filter(|name| matches!(*name, "StopIteration" | "StopAsyncIteration"))
    });
    let (how, exception, advance) = match (left, right) {
        (Some(exception), None) => ("missing", exception, (1, 0)),
        (None, Some(exception)) => ("extra", exception, (0, 1)),
        _ => return None,
    };
    let summary = format!("{how} exception event for {exception}");
    Some(Gap::new(Difference::new(Aspect::Exception, summary, Sequel::GoOn), advance))
}

fn one_sided(how: &str, records: &[Record]) -> Difference {
    let Record::Event { kind, .. } = records[0] else {
        return Difference::new(Aspect::Lifecycle, format!("{how} state of a kept frame"), Sequel::Stop);
    };
    // More than a stray event or two means that one side ran code that the other did not.
    let is_noise = records.len() <= 2 && records.iter().all(|record| matches!(record, Record::Event { .. }));
    if is_noise { Difference::new(Aspect::Line, format!("{how} {kind} event"), Sequel::GoOn) } else { another_path() }
}

fn another_path() -> Difference {
    Difference::new(Aspect::Line, "control takes another path", Sequel::Stop)
}
