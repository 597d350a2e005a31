//! The step or construct that a difference comes with. It tells apart causes that differ in the same way.

use std::slice;

use framediff_protocol::{EventKind, Program, Record, StepStatus};

use super::values::exception_type;
use super::{Aspect, Difference, Sequel, align, fields};

const STATEMENTS: [&str; 16] = [
    "async", "await", "break", "case", "class", "continue", "def", "del", "except", "for", "match", "raise", "return",
    "while", "with", "yield",
];

pub(super) fn describe(
    program: &Program,
    difference: &Difference,
    past: &[Record],
    expected: &Record,
    found: &Record,
) -> Option<String> {
    if difference.aspect == Aspect::Jump
        || matches!(expected, Record::Output { .. })
        || (matches!(expected, Record::Step { .. }) && difference.sides.is_none())
    {
        return None;
    }
    // An exception is worded the same wherever it is raised.
    if align::raised(slice::from_ref(expected)).and(align::raised(slice::from_ref(found))).is_some()
        && difference.sequel == Sequel::GoOn
    {
        return None;
    }
    // A jump outweighs whatever else was done at the same event.
    if let Some(step) = [expected]
        .into_iter()
        .chain(since_last_event(past))
        .filter_map(disturbance)
        .min_by_key(|step| *step != "a jump")
    {
        return Some(format!("after {step}"));
    }
    match (difference.aspect, expected) {
        (_, Record::Kept { .. }) => Some("in a kept frame".into()),
        (Aspect::Line, _) if difference.summary.starts_with("extra") => construct(program, past, found),
        (Aspect::Line, _) if difference.summary.starts_with("missing") => construct(program, past, expected),
        _ => None,
    }
}

/// Takes out of a difference the type of an exception that is down to the script and not to the cause.
pub(super) fn generalise(difference: &mut Difference, past: &[Record]) {
    if difference.summary.ends_with("is not raised") && since_last_event(past).any(fields::is_jump) {
        *difference = align::another_path();
    }
    if since_last_event(past).any(|record| matches!(record, Record::Step { action: "raise", .. })) {
        let words =
            difference.summary.split(' ').map(|word| if exception_type(word) == word { "exception" } else { word });
        difference.summary = words.collect::<Vec<_>>().join(" ");
        difference.aspect = if difference.aspect == Aspect::Unbound { Aspect::Exception } else { difference.aspect };
    }
}

/// The records after the last event of `past`, latest first.
pub(super) fn since_last_event<'a>(past: &'a [Record]) -> impl Iterator<Item = &'a Record<'a>> {
    past.iter().rev().take_while(|record| !matches!(record, Record::Event { .. }))
}

/// What a step did to the run, if anything.
fn disturbance(record: &Record) -> Option<&'static str> {
    let Record::Step { action, status: StepStatus::Done, .. } = record else { return None };
    Some(match *action {
        "jump" => "a jump",
        "write" | "update" => "a write to f_locals",
        "delete" | "pop" => "a removal from f_locals",
        "set_trace" | "drop_trace" => "setting f_trace",
        "trace_lines" => "setting f_trace_lines",
        "trace_opcodes" => "setting f_trace_opcodes",
        "clear" => "frame.clear()",
        "raise" => "the tracer raises",
        "return_none" => "the tracer returns None",
        "stop_tracing" => "sys.settrace(None)",
        "fast_to_locals" | "locals_to_fast" => "a C API call",
        _ => return None,
    })
}

/// Where an event that only one side has stands in its frame.
fn construct(program: &Program, past: &[Record], event: &Record) -> Option<String> {
    let Record::Event { kind, frame, .. } = event else { return None };
    let previous = past.iter().rev().find_map(|record| match record {
        Record::Event { kind, frame: earlier, .. } if earlier.function == frame.function => Some((*kind, earlier.line)),
        _ => None,
    });
    Some(match (kind, previous) {
        (EventKind::Line, Some((EventKind::Call, line))) if line == frame.line => {
            "when a frame starts or resumes".into()
        }
        (EventKind::Line, Some((_, line))) if line == frame.line => "when a line repeats".into(),
        (EventKind::Line, _) => format!("at `{}`", statement(program, frame.line?)?),
        _ => return None,
    })
}

/// The keyword that starts a line.
fn statement(program: &Program, line: i32) -> Option<&'static str> {
    let word = source_line(program, line)?.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    STATEMENTS.into_iter().find(|keyword| *keyword == word)
}

pub(super) fn source_line(program: &Program, line: i32) -> Option<&str> {
    let Program::Source(source) = program else { return None };
    str::from_utf8(source.split(|&byte| byte == b'\n').nth(usize::try_from(line).ok()?.checked_sub(1)?)?).ok()
}
