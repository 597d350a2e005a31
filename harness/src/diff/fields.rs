//! Comparing two records that are about the same moment.

use framediff_protocol::{EventKind, FrameState, Record, StepStatus};

use super::disturbance::is_jump;
use super::values::{
    differ_only_in_order, differ_only_in_wording, exception_aspect, exception_pattern, exception_type, sort, unexpected,
};
use super::{Aspect, Detail, Difference, Observable, Rules, Sequel, output};

pub(super) const ANY_VARIABLE: &str = "a variable";

/// `after_jump` says that a step has made a jump since the last event.
pub(super) fn compare(expected: &Record, found: &Record, after_jump: bool, rules: &Rules) -> Vec<Difference> {
    if expected == found {
        return Vec::new();
    }
    // A step that finds another frame is bound to have another result.
    if let Some(wrong) = expected.frame().zip(found.frame()).filter(|(left, right)| left.function != right.function) {
        let difference = Difference::new(Aspect::Lifecycle, "wrong f_back", Sequel::Stop);
        return vec![difference.showing(wrong.0.to_string(), wrong.1.to_string()).about(Observable::Position)];
    }
    // A read changes nothing, so where the frames differ that is why it went wrong.
    if let (Record::Step { action: "read", frame: Some(left), .. }, Some(right)) = (expected, found.frame())
        && let differences = locals(left, right, rules)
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
        differences.extend(locals(left, right, rules));
    }
    differences
}

/// The fields that are not a frame's.
fn own_fields(expected: &Record, found: &Record, rules: &Rules) -> Option<Difference> {
    let wording = rules.compares(Detail::Wording);
    match (expected, found) {
        (Record::Event { kind: EventKind::Exception, argument, .. }, Record::Event { argument: other, .. }) => {
            exceptions(argument, other, rules)
        }
        (Record::Event { argument, .. }, Record::Event { argument: other, .. }) => (!rules.same_value(argument, other))
            .then(|| {
                Difference::new(
                    Aspect::Output,
                    format!("a return event has {}", instead(argument, other)),
                    Sequel::Stop,
                )
            }),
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
            let wrong_traceback = || Difference::new(Aspect::Line, "wrong lines in a traceback", Sequel::GoOn);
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
        _ if wanted != got && wanted == "SystemError" => {
            return Some(Difference::new(Aspect::Exception, "another exception in place of SystemError", Sequel::Stop));
        }
        _ if wanted != got => (format!("{got} in place of {wanted}"), Sequel::Stop),
        _ if differ_only_in_wording(expected, found) => (reworded(expected), Sequel::GoOn),
        _ => (format!("wrong attributes of {wanted}"), Sequel::GoOn),
    };
    Some(Difference::new(exception_aspect(&[expected, found]), summary, sequel))
}

fn reworded(exception: &str) -> String {
    format!("other wording for {}", exception_pattern(exception))
}

fn instead(expected: &str, found: &str) -> String {
    match (sort(expected), sort(found)) {
        (wanted, got) if wanted == got => "a wrong value".into(),
        (wanted, got) => format!("{got} in place of {wanted}"),
    }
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
        (NoFrame, _) | (_, NoFrame) => return Some(Difference::new(Aspect::Lifecycle, "wrong f_back", Sequel::Stop)),
        (Done, Done) => (format!("{operation} gives {}", instead(value, other)), Sequel::GoOn),
        (Done, Raised) => (refusal(), Sequel::Stop),
        (Raised, Done) => (format!("{operation} is accepted despite {}", exception_pattern(value)), Sequel::Stop),
        (Raised, Raised) if wanted != got && aspect == Aspect::Locals => (refusal(), Sequel::GoOn),
        (Raised, Raised) if wanted != got => (format!("{operation} raises {got} in place of {wanted}"), Sequel::GoOn),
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
    Some(Difference::new(aspect, summary, sequel).showing(show(expected), show(found)))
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
    Some(Difference::new(aspect, summary, Sequel::GoOn).showing(show(expected), show(found)))
}

/// The slots that the compiler makes up are causes of their own; other names are just variables.
pub(super) fn variable(name: &str) -> &str {
    let is_hidden =
        name.starts_with('.') || ["__class__", "__classdict__", "__conditional_annotations__"].contains(&name);
    if is_hidden { name } else { ANY_VARIABLE }
}

/// Each name with its value on either side: the reference's in their order, then those that only the subject has.
pub(super) fn pair_variables<'a>(frames: [Option<&FrameState<'a>>; 2]) -> Vec<(&'a str, [Option<&'a str>; 2])> {
    let [expected, found] = frames.map(|frame| frame.map_or(&[][..], |frame| &frame.locals));
    let (mut pairs, mut unmatched) = (Vec::new(), found.to_vec());
    for &(name, value) in expected {
        let partner = unmatched.iter().position(|(other, _)| *other == name);
        pairs.push((name, [Some(value), partner.map(|index| unmatched.remove(index).1)]));
    }
    pairs.extend(unmatched.into_iter().map(|(name, value)| (name, [None, Some(value)])));
    pairs
}

fn locals(expected: &FrameState, found: &FrameState, rules: &Rules) -> Vec<Difference> {
    let pairs = pair_variables([Some(expected), Some(found)]).into_iter();
    let mut differences: Vec<_> = pairs.filter_map(|(name, [left, right])| entry(name, left, right, rules)).collect();
    let in_order = expected.locals.iter().zip(&found.locals).all(|(left, right)| left.0 == right.0);
    // Once the runs have parted, whatever else differs here does so for the same reason.
    if let Some(index) = differences.iter().position(|difference| difference.sequel == Sequel::Stop) {
        return vec![differences.swap_remove(index)];
    }
    if differences.is_empty() && !in_order && rules.compares(Detail::Order) {
        let names = |frame: &FrameState| frame.locals.iter().map(|(name, _)| *name).collect::<Vec<_>>().join(", ");
        let difference = Difference::new(Aspect::Locals, "f_locals is in another order", Sequel::GoOn);
        differences.push(difference.showing(names(expected), names(found)).about(Observable::Names));
    }
    differences
}

fn entry(name: &str, expected: Option<&str>, found: Option<&str>, rules: &Rules) -> Option<Difference> {
    let what = variable(name);
    // A program computes with its own variables, so a wrong one spreads.
    let sequel = if what == name || name.starts_with("__") { Sequel::GoOn } else { Sequel::Stop };
    let difference = match (expected, found) {
        (Some(value), Some(other)) if rules.same_value(value, other) => return None,
        // These hold a class's namespace, whose order is that of a frame's `f_locals`.
        (Some(value), Some(other))
            if name.starts_with("__classdict")
                && !rules.compares(Detail::Order)
                && differ_only_in_order(value, other) =>
        {
            return None;
        }
        (Some(value), Some(other)) if differ_only_in_wording(value, other) => {
            Difference::new(exception_aspect(&[value]), reworded(value), Sequel::GoOn)
        }
        (Some(value), Some(other)) => {
            Difference::new(Aspect::Locals, format!("f_locals has {} for {what}", instead(value, other)), sequel)
        }
        (Some(_), None) => Difference::new(Aspect::Locals, format!("f_locals lacks {what}"), sequel),
        (None, _) => Difference::new(Aspect::Locals, format!("f_locals wrongly holds {what}"), sequel),
    };
    let show = |value: Option<&str>| value.map_or_else(|| format!("no {name}"), |value| format!("{name} = {value}"));
    Some(difference.showing(show(expected), show(found)).about(Observable::Variable(name.into())))
}
