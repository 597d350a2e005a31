//! What the steps of a script did to a run, in words.

use framediff_protocol::{Action, EventKind, FrameState, Record, Step, StepStatus};

use super::outline::Outline;
use super::{Aspect, Circumstance, Moment};
use crate::syntax::Construct;

/// The actions that change a run, with their words and the aspect of what comes of them. The most drastic come first.
const ACTIONS: [(&[&str], &str, Aspect); 11] = [
    (&["jump"], JUMP, Aspect::Jump),
    (&["raise"], RAISE, Aspect::Exception),
    (&["clear"], "frame.clear()", Aspect::Lifecycle),
    (&["write", "update"], "a write to f_locals", Aspect::Locals),
    (&["delete", "pop"], "a removal from f_locals", Aspect::Locals),
    (&["fast_to_locals", "locals_to_fast"], "a C API call", Aspect::Locals),
    (&["stop_tracing"], "sys.settrace(None)", Aspect::Line),
    (&["return_none"], "the tracer returns None", Aspect::Line),
    (&["set_trace", "drop_trace"], "setting f_trace", Aspect::Line),
    (&["trace_lines"], "setting f_trace_lines", Aspect::Line),
    (&["trace_opcodes"], "setting f_trace_opcodes", Aspect::Line),
];

const JUMP: &str = "a jump";
const RAISE: &str = "the tracer raises";
const WITHIN_AN_EXPRESSION: &str = "from within an expression";

/// A step that changed the run.
pub(super) struct Disturbance {
    pub words: &'static str,
    pub aspect: Aspect,
    /// Its place in the trace.
    index: usize,
}

/// The most drastic step among the records at `indexes`; of several alike, the first named.
pub(super) fn most_drastic(records: &[Record], indexes: impl Iterator<Item = usize>) -> Option<Disturbance> {
    let ranked = indexes.filter_map(|index| match records[index] {
        Record::Step { action, status: StepStatus::Done, .. } => {
            Some((ACTIONS.iter().position(|(actions, ..)| actions.contains(&action))?, index))
        }
        _ => None,
    });
    let (rank, index) = ranked.min_by_key(|(rank, _)| *rank)?;
    Some(Disturbance { words: ACTIONS[rank].1, aspect: ACTIONS[rank].2, index })
}

/// Whether `record` is that of an accepted jump.
pub(super) fn is_jump(record: &Record) -> bool {
    matches!(record, Record::Step { action: "jump", status: StepStatus::Done, .. })
}

/// The records after the last event of `past`, latest first.
pub(super) fn since_last_event<'a>(past: &'a [Record]) -> impl Iterator<Item = &'a Record<'a>> {
    past.iter().rev().take_while(|record| !matches!(record, Record::Event { .. }))
}

/// How many jumps were tried in `records`, accepted or not.
pub(super) fn jumps_tried<'a>(records: impl IntoIterator<Item = &'a Record<'a>>) -> usize {
    records.into_iter().filter(|record| matches!(record, Record::Step { action: "jump", .. })).count()
}

pub(super) fn after_a_jump(manner: &str) -> Circumstance {
    Circumstance::Aftermath { step: JUMP.into(), manner: Some(manner.into()) }
}

/// Whatever needs two jumps is put down to what the first leaves behind.
pub(super) fn second_jump() -> Circumstance {
    after_a_jump("that follows another")
}

impl Disturbance {
    /// The circumstance of whatever goes wrong later. `records` are those that it was found in.
    pub fn aftermath(&self, records: &[Record], outline: &Outline) -> Circumstance {
        let (before, step) = (&records[..self.index], &records[self.index]);
        if is_jump(step) && jumps_tried(records) > 1 {
            return second_jump();
        }
        let host = before.iter().rposition(|record| matches!(record, Record::Event { .. }));
        let manner = host.zip(step.frame()).and_then(|(host, target)| {
            let Record::Event { kind, frame, .. } = &records[host] else { return None };
            // An earlier call of the same function differs only in how far it has got.
            let is_own = (frame.function, frame.callers) == (target.function, target.callers)
                && (is_jump(step) || frame.lasti == target.lasti);
            match self.aspect {
                _ if !is_own => Some("in another frame".into()),
                Aspect::Jump if *kind == EventKind::Line => {
                    route(&records[..host], frame, target.line?, outline).map(String::from)
                }
                Aspect::Jump | Aspect::Exception => Some(format!("in {} event", with_article(*kind))),
                _ => None,
            }
        });
        Circumstance::Aftermath { step: self.words.into(), manner }
    }
}

/// The lines of the events of `past` that are in a function named like that of `frame`.
fn own_lines<'a>(past: &'a [Record], frame: &'a FrameState) -> impl DoubleEndedIterator<Item = i32> + 'a {
    past.iter().filter_map(|record| match record {
        Record::Event { frame: earlier, .. } if earlier.function == frame.function => earlier.line,
        _ => None,
    })
}

/// For a jump from the last event of `past`, if that is in the middle of an expression.
pub(super) fn within_an_expression(past: &[Record], outline: &Outline) -> Option<Circumstance> {
    let host = past.iter().rposition(|record| matches!(record, Record::Event { .. }))?;
    is_mid_expression(&past[..host], past[host].frame()?, outline).then(|| after_a_jump(WITHIN_AN_EXPRESSION))
}

/// For a tracer that raised in `past` on a line that its function had been on before.
pub(super) fn raise_in_a_loop(past: &[Record]) -> Option<Circumstance> {
    let step = past.iter().position(|record| matches!(record, Record::Step { action: "raise", .. }))?;
    let host = past[..step].iter().rposition(|record| matches!(record, Record::Event { .. }))?;
    let here @ Moment::Event(EventKind::Line, ..) = Moment::of(&past[host]) else { return None };
    let is_revisit = past[..host].iter().any(|record| Moment::of(record) == here);
    is_revisit
        .then(|| Circumstance::Aftermath { step: RAISE.into(), manner: Some("on a line that has run before".into()) })
}

/// Where a generator turns a `StopIteration` into a `RuntimeError` is one matter, whichever event it is raised in.
pub(super) fn converted_stop(steps: &[Step], sides: [&Record; 2]) -> Option<Circumstance> {
    let raises_stop = |step: &Step| matches!(&step.action, Action::Raise { exception } if exception == "StopIteration");
    let [expected, found] = sides.map(|record| record.to_string().contains("RuntimeError"));
    (expected != found && steps.iter().any(raises_stop))
        .then(|| Circumstance::Aftermath { step: RAISE.into(), manner: Some("StopIteration".into()) })
}

/// The first event of an expression's line comes before any of it has run.
fn is_mid_expression(past: &[Record], frame: &FrameState, outline: &Outline) -> bool {
    let Some((line, previous)) = frame.line.zip(own_lines(past, frame).next_back()) else { return false };
    outline.around(line).filter(|(_, lines)| lines.contains(&previous)).any(|(construct, _)| match construct {
        Construct::Comprehension => true,
        Construct::Expression => previous != line,
        Construct::Handler | Construct::Block => false,
    })
}

/// What is special about a jump to line `to`, from the line event of `frame` that follows `past`.
fn route(past: &[Record], frame: &FrameState, to: i32, outline: &Outline) -> Option<&'static str> {
    if own_lines(past, frame).next() == Some(to) {
        return Some("to the first line of its code");
    }
    if is_mid_expression(past, frame, outline) {
        return Some(WITHIN_AN_EXPRESSION);
    }
    let left = outline.around(frame.line?).filter(|(_, lines)| !lines.contains(&to));
    left.rev().find_map(|(construct, _)| match construct {
        Construct::Handler => Some("out of an except or finally block"),
        Construct::Block => Some("out of a for, with or match statement"),
        Construct::Comprehension | Construct::Expression => None,
    })
}

pub(super) fn with_article(kind: EventKind) -> String {
    format!("{} {kind}", if matches!(kind, EventKind::Exception | EventKind::Opcode) { "an" } else { "a" })
}
