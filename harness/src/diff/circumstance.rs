//! The step or construct that a difference comes with. It tells apart causes that differ in the same way.

use framediff_protocol::{Program, Record, StepStatus};

use super::{Aspect, Difference};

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
    if difference.aspect == Aspect::Jump || (matches!(expected, Record::Step { .. }) && difference.sides.is_none()) {
        return None;
    }
    let since_last_event = past.iter().rev().take_while(|record| !matches!(record, Record::Event { .. }));
    if let Some(step) = [expected].into_iter().chain(since_last_event).find_map(disturbance) {
        return Some(format!("after {step}"));
    }
    match (difference.aspect, expected) {
        (_, Record::Kept { .. }) => Some("in a kept frame".into()),
        (Aspect::Line, Record::Event { .. }) if difference.sides.is_none() => {
            let place = if difference.summary.starts_with("extra") { found } else { expected };
            Some(format!("at `{}`", statement(program, place.frame()?.line?)?))
        }
        _ => None,
    }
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

/// The keyword that starts a line.
fn statement(program: &Program, line: i32) -> Option<&'static str> {
    let word = source_line(program, line)?.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
    STATEMENTS.into_iter().find(|keyword| *keyword == word)
}

pub(super) fn source_line(program: &Program, line: i32) -> Option<&str> {
    let Program::Source(source) = program else { return None };
    str::from_utf8(source.split(|&byte| byte == b'\n').nth(usize::try_from(line).ok()?.checked_sub(1)?)?).ok()
}
