//! A few lines of Python that play a script.

use framediff_protocol::{Action, EventKind, Literal, Step, Target, Trigger};

use super::Watch;
use super::python::{literal, quote};
use crate::diff::Moment;

/// A statement that adds `expression`, which is about `frame`, to `seen`.
pub(super) fn note(expression: &str, frame: &str) -> String {
    format!("seen.append({})", expression.replace("FRAME", frame))
}

pub(super) fn kept(name: &str) -> String {
    format!("kept[{}]", quote(name))
}

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

/// The definition of `tracer`, after what it needs. `None` if a step needs the C API.
pub(super) fn tracer(steps: &[Step], watch: &Watch, runs_text: bool) -> Option<Vec<String>> {
    let is_foreign = if runs_text { r#"not in ("<case>", "<string>")"# } else { r#"!= "<case>""# };
    let mut body = vec![format!("if frame.f_code.co_filename {is_foreign}:"), "    return None".into()];
    body.push("here = (event, frame.f_code.co_name, frame.f_lineno)".into());
    body.extend((!steps.is_empty()).then(|| "events.append(here)".into()));
    match watch {
        Watch::Reads => body.push("dict(frame.f_locals)".into()),
        Watch::Events => body.push("seen.append(here)".into()),
        Watch::Everything => body.push("seen.append((*here, variables(frame)))".into()),
        Watch::At(Moment::Event(kind, function, line), expression) => {
            body.extend([
                format!("if here == {}:", place(*kind, function, *line)),
                format!("    {}", note(expression, "frame")),
            ]);
        }
        _ => {}
    }
    for (step, number) in steps.iter().zip(1..) {
        body.extend(guarded(step, play(number, step, watch)?));
    }
    // A step that leaves the tracer waits for the event's other steps, and one that raises outranks one that returns.
    for step in steps {
        if let Action::Raise { exception } = &step.action {
            body.extend(guarded(step, vec![format!("raise {exception}")]));
        }
    }
    for step in steps {
        if let (Action::ReturnNone, _) | (Action::DropTrace, Target::Current) = (&step.action, &step.target) {
            body.extend(guarded(step, vec!["return None".into()]));
        }
    }
    if body.iter().filter(|line| line.contains("here")).count() == 1 {
        body.retain(|line| !line.starts_with("here = "));
    }
    body.push("return tracer".into());

    let mut lines = Vec::from_iter((!steps.is_empty()).then(|| "events = []".into()));
    lines.extend(body.iter().any(|line| line.contains("kept[")).then(|| "kept = {}".into()));
    lines.extend([String::new(), "def tracer(frame, event, arg):".into()]);
    Some(lines.into_iter().chain(indented(body)).chain([String::new()]).collect())
}

/// `statements`, if there are any, to be run when `step` fires.
fn guarded(step: &Step, statements: Vec<String>) -> impl Iterator<Item = String> {
    let header = (!statements.is_empty()).then(|| format!("if {}:", condition(&step.trigger)));
    header.into_iter().chain(indented(statements))
}

fn place(kind: EventKind, function: &str, line: Option<i32>) -> String {
    format!("(\"{kind}\", {}, {})", quote(function), line.map_or("None".into(), |line| line.to_string()))
}

fn condition(Trigger { event, function, line, hit }: &Trigger) -> String {
    match line {
        Some(_) => format!("here == {} and events.count(here) == {hit}", place(*event, function, *line)),
        None => format!(
            "here[:2] == (\"{event}\", {}) and [each[:2] for each in events].count(here[:2]) == {hit}",
            quote(function)
        ),
    }
}

/// The statements of one step, with whatever is watched there.
fn play(number: usize, step: &Step, watch: &Watch) -> Option<Vec<String>> {
    let frame = match &step.target {
        Target::Current => "frame".into(),
        Target::Caller(links) => format!("frame{}", ".f_back".repeat(*links.min(&100) as usize)),
        Target::Kept(name) => kept(name),
    };
    let statement = statement(&step.action, &frame)?;
    let view = match watch {
        Watch::Result(watched, expression) if *watched == number => Some(expression.as_str()),
        Watch::Everything if !statement.is_empty() => Some("type(result).__name__"),
        _ => None,
    };
    let mut lines = Vec::from_iter((!statement.is_empty()).then_some(statement));
    if let Some(view) = view {
        let has_result = matches!(step.action, Action::Read { .. } | Action::Pop { .. });
        lines.push(if has_result { note(view, "") } else { "seen.append(\"done\")".into() });
        let handler = ["except Exception as result:".into(), format!("    {}", note(view, ""))];
        lines = ["try:".into()].into_iter().chain(indented(lines)).chain(handler).collect();
    }
    if let Watch::At(Moment::Step(watched), expression) = watch {
        lines.extend((*watched == number).then(|| note(expression, &frame)));
    }
    Some(lines)
}

/// Empty for an action that does nothing to the frame.
fn statement(action: &Action, frame: &str) -> Option<String> {
    let flag = |value: &bool| literal(&Literal::Bool(*value));
    Some(match action {
        Action::Jump { to } => format!("{frame}.f_lineno = {to}"),
        Action::Read { key } => format!("result = {frame}.f_locals[{}]", literal(key)),
        Action::Write { key, value } => format!("{frame}.f_locals[{}] = {}", literal(key), literal(value)),
        Action::Delete { key } => format!("del {frame}.f_locals[{}]", literal(key)),
        Action::Pop { key, default } => {
            let arguments: Vec<_> = [key].into_iter().chain(default).map(literal).collect();
            format!("result = {frame}.f_locals.pop({})", arguments.join(", "))
        }
        Action::Update { items } => {
            let entries: Vec<_> =
                items.iter().map(|(key, value)| format!("{}: {}", literal(key), literal(value))).collect();
            format!("{frame}.f_locals.update({{{}}})", entries.join(", "))
        }
        Action::Keep { name } => format!("{} = {frame}", kept(name)),
        Action::SetTrace => format!("{frame}.f_trace = tracer"),
        Action::DropTrace => format!("{frame}.f_trace = None"),
        Action::TraceLines { value } => format!("{frame}.f_trace_lines = {}", flag(value)),
        Action::TraceOpcodes { value } => format!("{frame}.f_trace_opcodes = {}", flag(value)),
        Action::Clear => format!("{frame}.clear()"),
        Action::StopTracing => "sys.settrace(None)".into(),
        Action::Inspect | Action::Raise { .. } | Action::ReturnNone => String::new(),
        Action::FastToLocals | Action::LocalsToFast { .. } | Action::GetVar { .. } | Action::GetLocals => return None,
    })
}
