//! Finding the place where two traces are in step again.

use framediff_protocol::{EventKind, FrameState, Record, Trigger};
use similar::{Algorithm, DiffOp, capture_diff_slices};

use super::disturbance::{is_jump, since_last_event};
use super::gap::{self, Gap, Side};
use super::{Aspect, Difference, Rules, Sequel, fields};

/// How far ahead to look. A fixed window keeps the cost linear and the result the same on any machine.
const WINDOW: usize = 24;

/// How the heads of two traces relate.
pub(super) enum Pairing {
    /// They are about the same moment, and differ so.
    Paired(Vec<Difference>),
    /// They are not.
    Gap(Gap),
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

/// What is left of two traces. Neither is empty.
pub(super) struct Heads<'a> {
    expected: &'a [Record<'a>],
    found: &'a [Record<'a>],
    /// Where a jump has landed since the last event.
    landing: Option<&'a FrameState<'a>>,
    rules: &'a Rules,
}

impl<'a> Heads<'a> {
    /// `past` is the reference's trace up to `expected`.
    pub fn new(past: &'a [Record], expected: &'a [Record], found: &'a [Record], rules: &'a Rules) -> Self {
        let landing = since_last_event(past).find(|record| is_jump(record)).and_then(Record::frame);
        Heads { expected, found, landing, rules }
    }

    /// Relates the first records.
    pub fn pair_up(&self) -> Pairing {
        let differences = self.compare((0, 0));
        if differences.is_none()
            && let Some(gap) = gap::aside(self.expected, self.found).or_else(|| self.event_at_landing())
        {
            return Pairing::Gap(gap);
        }
        let gap = match (self.closing(), differences) {
            (Some(gap), _) => gap,
            (None, None) => self.between_unlike_records(),
            (None, Some(differences)) => match (!differences.is_empty()).then(|| self.between_lookalikes()).flatten() {
                Some(gap) => gap,
                None => return Pairing::Paired(differences),
            },
        };
        Pairing::Gap(gap)
    }

    /// Whether one of the `pending` steps counts a record of `gap`, and so will fire at different moments on the two sides.
    pub fn shifts_a_step(&self, gap: &Gap, mut pending: impl Iterator<Item = &'a Trigger>) -> bool {
        let count = |side: &[Record], trigger| side.iter().filter(|record| counts_for(record, trigger)).count();
        let (missing, extra) = (&self.expected[..gap.advance.0], &self.found[..gap.advance.1]);
        pending.any(|trigger| count(missing, trigger) != count(extra, trigger))
    }

    /// How the records this far ahead differ, if they are about the same moment.
    fn compare(&self, (left, right): (usize, usize)) -> Option<Vec<Difference>> {
        let (left, right) = (self.expected.get(left)?, self.found.get(right)?);
        (key(left) == key(right)).then(|| fields::compare(left, right, self.landing.is_some(), self.rules))
    }

    fn agree(&self, ahead: (usize, usize)) -> bool {
        self.compare(ahead).is_some_and(|differences| differences.is_empty())
    }

    /// The records of `side`, and those of the other.
    fn of(&self, side: Side) -> (&'a [Record<'a>], &'a [Record<'a>]) {
        if side == Side::Reference { (self.expected, self.found) } else { (self.found, self.expected) }
    }

    /// Whether the traces agree but for a line event at the head of `side`.
    fn has_stray_line(&self, side: Side) -> bool {
        is_line(&self.of(side).0[0]) && self.agree(side.advance(1))
    }

    fn stray(&self, side: Side) -> Gap {
        gap::one_sided(side, &self.of(side).0[..1])
    }

    /// An event for the line that a jump landed on is one cause, whatever follows it.
    fn event_at_landing(&self) -> Option<Gap> {
        let landing = self.landing.map(|frame| Key::Event(EventKind::Line, frame.function, frame.line));
        (landing == Some(key(&self.found[0]))).then(|| self.stray(Side::Subject))
    }

    /// The `call` event of a generator that is being closed looks like that of any other, so this is asked first.
    fn closing(&self) -> Option<Gap> {
        let [expected, found] = [self.expected, self.found].map(gap::closed_generator);
        let is_gap = expected != found && !Side::BOTH.into_iter().any(|side| self.has_stray_line(side));
        is_gap.then(|| gap::closing(if expected.is_some() { Side::Reference } else { Side::Subject }))
    }

    /// Events of one line look alike, so only what they hold shows that one side has one too many.
    fn between_lookalikes(&self) -> Option<Gap> {
        let [callers, others] = [self.expected, self.found].map(|side| side[0].frame().map(|frame| frame.callers));
        // A jump that lands elsewhere may call a function of the same name.
        if self.landing.is_some() && matches!(self.expected[0], Record::Event { .. }) && callers != others {
            return Some(gap::another_path());
        }
        let stray = Side::BOTH.into_iter().find(|&side| self.has_stray_line(side)).map(|side| self.stray(side));
        let is_in_step = |gap: &Gap| self.agree(gap.advance) || self.hosts_a_step_early(gap);
        gap::end_of_iteration(self.expected, self.found).filter(is_in_step).or(stray)
    }

    /// Whether a step fires at the one event of `gap`, and the event that it was meant for comes next.
    fn hosts_a_step_early(&self, gap: &Gap) -> bool {
        let (own, other) = self.of(if gap.advance.0 > 0 { Side::Reference } else { Side::Subject });
        let next_event = own[1..].iter().find(|record| matches!(record, Record::Event { .. }));
        hosts_a_step(own) && next_event.is_some_and(|next| key(next) == key(&other[0]))
    }

    fn between_unlike_records(&self) -> Gap {
        let stray = match Side::BOTH.map(|side| self.has_stray_line(side)) {
            [true, false] => Some(Side::BOTH[0]),
            [false, true] => Some(Side::BOTH[1]),
            _ => None,
        };
        let mut gap = (stray.map(|side| self.stray(side)))
            .or_else(|| gap::end_of_iteration(self.expected, self.found))
            .or_else(|| Side::BOTH.into_iter().rfind(|&side| self.is_lone_host(side)).map(|side| self.stray(side)))
            .or_else(|| gap::evident(&self.expected[0], &self.found[0]))
            .unwrap_or_else(|| {
                let (missing, extra) = unmatched(self.expected, self.found);
                gap::between(&self.expected[..missing], &self.found[..extra])
            });
        // No event is due where a jump lands, so other events there mean that it landed elsewhere.
        if self.landing.is_some() && gap.difference.aspect == Aspect::Line {
            gap.difference.sequel = Sequel::Stop;
        }
        gap
    }

    /// Whether a step fires at a line event that only `side` has. What the step does there is no further difference.
    fn is_lone_host(&self, side: Side) -> bool {
        let (own, other) = self.of(side);
        is_line(&own[0])
            && hosts_a_step(own)
            && (!is_line(&other[0]) || (!hosts_a_step(other) && unmatched(own, other).0 > 0))
    }
}

fn is_line(record: &Record) -> bool {
    matches!(record, Record::Event { kind: EventKind::Line, .. })
}

fn counts_for(record: &Record, trigger: &Trigger) -> bool {
    let Record::Event { kind, frame, .. } = record else { return false };
    (*kind, frame.function) == (trigger.event, &trigger.function)
        && (trigger.line.is_none() || trigger.line == frame.line)
}

/// Whether `records` start with an event at which a step fires.
fn hosts_a_step(records: &[Record]) -> bool {
    let next = records.iter().skip(1).find(|record| !matches!(record, Record::Warning { .. }));
    matches!((&records[0], next), (Record::Event { .. }, Some(Record::Step { .. })))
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
