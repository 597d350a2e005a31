//! Comparing two records that are about the same moment.

use framediff_protocol::{Detail, EventKind, FrameState, Record, StepStatus};

use super::disturbance::is_jump;
use super::values::{
    INTERNAL_ERROR, differ_only_in_wording, exception_aspect, exception_pattern, exception_type, instead, reworded,
    unexpected,
};
use super::{Aspect, Difference, Observable, Rules, Sequel, Symptom, locals, output};

/// `after_jump` says that a step has made a jump since the last event.
pub(super) fn compare(expected: &Record, found: &Record, after_jump: bool, rules: &Rules) -> Vec<Difference> {
    if expected == found {
        return Vec::new();
    }
    // A step that finds another frame is bound to have another result.
    if let Some(wrong) = expected.frame().zip(found.frame()).filter(|(left, right)| left.function != right.function) {
        return vec![another_frame().showing(wrong.0.to_string(), wrong.1.to_string()).about(Observable::Position)];
    }
    // A read changes nothing, so where the frames differ that is why it went wrong.
    if let (Record::Step { action: "read", frame: Some(left), .. }, Some(right)) = (expected, found.frame())
        && let differences = locals::compare(left, right, rules)
        && !differences.is_empty()
    {
        return differences;
    }
    let mut differences = Vec::from_iter(own_fields(expected, found, rules));
    if let (Some(left), Some(right)) = (expected.frame(), found.frame())
        && differences.iter().all(|difference| difference.sequel != Sequel::Stop)
    {
        let after_jump = matches!(expected, Record::Step { .. }) && (after_jump || is_jump(expected));
        differences.extend(position(left, right, after_jump, rules).map(|each| each.about(Observable::Position)));
        differences.extend(callers(left, right).map(|each| each.about(Observable::Callers)));
        differences.extend(locals::compare(left, right, rules));
    }
    differences
}

/// A step reaches a frame on one side that it does not on the other.
fn another_frame() -> Difference {
    Difference::new(Aspect::Lifecycle, "wrong f_back", Sequel::Stop).of_kind(Symptom::Callers)
}

/// The fields that are not a frame's.
fn own_fields(expected: &Record, found: &Record, rules: &Rules) -> Option<Difference> {
    let wording = rules.compares(Detail::Wording);
    match (expected, found) {
        (Record::Event { kind: EventKind::Exception, argument, .. }, Record::Event { argument: other, .. }) => {
            exceptions(argument, other, rules)
        }
        (Record::Event { argument, .. }, Record::Event { argument: other, .. }) => {
            let summary = || format!("a return event has {}", instead(argument, other));
            (!rules.same_value(argument, other)).then(|| Difference::new(Aspect::Output, summary(), Sequel::Stop))
        }
        (Record::Step { action, status, value, .. }, Record::Step { status: other_status, value: other, .. }) => {
            step(action, (*status, value), (*other_status, other), rules)
        }
        (Record::Warning { category, line, message }, Record::Warning { line: other_line, message: other, .. }) => {
            let aspect =
                if line.is_none() && message.starts_with("assigning None") { Aspect::Jump } else { Aspect::Output };
            // The warning about a coroutine names the line on which it was dropped.
            let is_elsewhere =
                line != other_line && (rules.compares(Detail::Finalisers) || !message.ends_with("never awaited"));
            let what = if is_elsewhere { "line" } else { "text" };
            (is_elsewhere || (wording && message != other))
                .then(|| Difference::new(aspect, format!("wrong {what} of {}", exception_type(category)), Sequel::GoOn))
        }
        (
            Record::Unraisable { exception, context },
            Record::Unraisable { exception: other, context: other_context },
        ) => (!rules.same_value(exception, other) || (wording && context != other_context))
            .then(|| Difference::new(Aspect::Lifecycle, "wrong report of an unraisable error", Sequel::GoOn)),
        (Record::End { exception, traceback }, Record::End { exception: other, traceback: other_traceback }) => {
            let wrong_traceback =
                || Difference::new(Aspect::Line, "wrong lines in a traceback", Sequel::GoOn).of_kind(Symptom::Position);
            exceptions(exception, other, rules).or_else(|| (traceback != other_traceback).then(wrong_traceback))
        }
        (Record::Output { stream, text }, Record::Output { text: other, .. }) => output::compare(*stream, text, other),
        _ => None,
    }
}

/// Either may be empty, for no exception.
fn exceptions(expected: &str, found: &str, rules: &Rules) -> Option<Difference> {
    if rules.same_value(expected, found) {
        return None;
    }
    let (wanted, got) = (exception_type(expected), exception_type(found));
    let (summary, sequel) = match (expected, found) {
        ("", _) => (unexpected(found), Sequel::Stop),
        (_, "") => (format!("{wanted} is not raised"), Sequel::Stop),
        _ if wanted != got && wanted == INTERNAL_ERROR => {
            let difference =
                Difference::new(Aspect::Exception, "another exception in place of SystemError", Sequel::Stop);
            return Some(difference.of_kind(Symptom::InternalErrorOfReference));
        }
        _ if wanted != got => (format!("{got} in place of {wanted}"), Sequel::Stop),
        _ if differ_only_in_wording(expected, found) => (reworded(expected), Sequel::GoOn),
        _ => (format!("wrong attributes of {wanted}"), Sequel::GoOn),
    };
    Some(Difference::new(exception_aspect(&[expected, found]), summary, sequel))
}

fn step(action: &str, expected: (StepStatus, &str), found: (StepStatus, &str), rules: &Rules) -> Option<Difference> {
    use StepStatus::{Done, NoFrame, Raised};
    let (aspect, operation) = match action {
        "jump" => (Aspect::Jump, "a jump".to_owned()),
        "clear" => (Aspect::Lifecycle, "frame.clear()".to_owned()),
        "read" | "write" | "delete" | "pop" | "update" => (Aspect::Locals, format!("f_locals {action}")),
        "fast_to_locals" | "locals_to_fast" | "get_var" | "get_locals" => (Aspect::Locals, action.to_owned()),
        _ => (Aspect::Line, action.to_owned()),
    };
    let ((status, value), (other_status, other)) = (expected, found);
    let (wanted, got) = (exception_type(value), exception_type(other));
    let refusal = || format!("{operation} is refused with {}", exception_pattern(other));
    let (summary, sequel) = match (status, other_status) {
        _ if status == other_status && rules.same_value(value, other) => return None,
        (NoFrame, _) | (_, NoFrame) => return Some(another_frame()),
        (Done, Done) => (format!("{operation} gives {}", instead(value, other)), Sequel::GoOn),
        (Done, Raised) => (refusal(), Sequel::Stop),
        (Raised, Done) => (format!("{operation} is accepted despite {}", exception_pattern(value)), Sequel::Stop),
        (Raised, Raised) if wanted != got && aspect == Aspect::Locals => (refusal(), Sequel::GoOn),
        (Raised, Raised) if wanted != got => {
            let symptom = if wanted == INTERNAL_ERROR { Symptom::InternalErrorOfReference } else { Symptom::Other };
            let summary = format!("{operation} raises {got} in place of {wanted}");
            return Some(Difference::new(aspect, summary, Sequel::GoOn).of_kind(symptom));
        }
        (Raised, Raised) => (reworded(value), Sequel::GoOn),
    };
    Some(Difference::new(aspect, summary, sequel))
}

fn position(expected: &FrameState, found: &FrameState, after_jump: bool, rules: &Rules) -> Option<Difference> {
    let (aspect, summary, sequel) = match (expected.line != found.line, after_jump) {
        (true, true) => (Aspect::Jump, "wrong f_lineno right after a jump", Sequel::GoOn),
        (true, false) => (Aspect::Line, "wrong f_lineno", Sequel::GoOn),
        _ if expected.lasti == found.lasti || !rules.compares(Detail::Offsets) => return None,
        (false, true) => (Aspect::Jump, "a jump lands on another instruction", Sequel::Stop),
        (false, false) => (Aspect::Line, "wrong f_lasti", Sequel::GoOn),
    };
    let show = |frame: &FrameState| format!("{frame} at offset {}", frame.lasti);
    let symptom = if expected.line == found.line { Symptom::Other } else { Symptom::Position };
    Some(Difference::new(aspect, summary, sequel).of_kind(symptom).showing(show(expected), show(found)))
}

fn callers(expected: &FrameState, found: &FrameState) -> Option<Difference> {
    fn functions(callers: &str) -> impl Iterator<Item = &str> {
        callers.split(' ').map(|place| place.rsplit_once(':').map_or(place, |(function, _)| function))
    }
    let extends = |long: &str, short: &str| {
        short.is_empty() || long.strip_prefix(short).is_some_and(|rest| rest.starts_with(' '))
    };
    let (aspect, summary) = match (expected.callers, found.callers) {
        (left, right) if left == right => return None,
        (left, right) if extends(right, left) => (Aspect::Lifecycle, "the f_back chain goes on too far"),
        (left, right) if extends(left, right) => (Aspect::Lifecycle, "the f_back chain ends early"),
        (left, right) if functions(left).eq(functions(right)) => (Aspect::Line, "wrong f_lineno of a caller"),
        _ => (Aspect::Lifecycle, "wrong f_back"),
    };
    let show = |frame: &FrameState| format!("callers: [{}]", frame.callers);
    let symptom = if aspect == Aspect::Line { Symptom::Position } else { Symptom::Callers };
    Some(Difference::new(aspect, summary, Sequel::GoOn).of_kind(symptom).showing(show(expected), show(found)))
}
