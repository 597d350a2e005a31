//! A case as Python that needs nothing of framediff: the program, and a few lines of tracer that play its script.

use framediff_protocol::{Action, Case, EventKind, Literal, Program, Step, Target, Trigger};

use super::Watch;
use super::python::{literal, quote, source};
use crate::diff::Moment;

/// The modules that the statements may use.
const MODULES: [&str; 6] = ["io", "marshal", "re", "sys", "traceback", "warnings"];

/// What [`Watch::Everything`] needs defined.
pub(super) const VARIABLES_HELPER: &str = r#"def variables(frame):
    plain = (int, str, bool, type(None))
    pairs = [(str(name), value) for name, value in frame.f_locals.items() if not str(name).startswith("__")]
    return {name: value if type(value) in plain else ... for name, value in sorted(pairs, key=lambda pair: pair[0])}
"#;

/// Statements that run a case and leave what was watched in `seen`. One may hold line breaks, inside a string.
pub(super) struct Statements(pub Vec<String>);

impl Statements {
    /// `None` if the case needs what plain Python cannot do.
    pub fn new(case: &Case, watch: &Watch, is_traced: bool) -> Option<Statements> {
        let (program, code) = match &case.program {
            Program::Source(bytes) => (format!("source = {}", source(bytes)), r#"compile(source, "<case>", "exec")"#),
            Program::Code(listing) => {
                let marshal = hex::encode(crate::listing::to_marshal(listing).ok()?);
                (format!("code = marshal.loads(bytes.fromhex(\"{marshal}\"))"), "code")
            }
        };
        let mentions = |word| String::from_utf8_lossy(case.program.as_bytes()).contains(word);
        let mut lines = vec![program];
        lines.extend(watch.collects().then(|| "seen = []".into()));
        if is_traced {
            lines.extend(tracer(&case.script.steps, watch, mentions("exec") || mentions("eval"))?);
        }
        let (before, after) = surroundings(watch, lines.iter().any(|line| line == "kept = {}"));
        lines.extend(before);
        lines.extend(is_traced.then(|| "sys.settrace(tracer)".into()));
        let keeps_error = after.iter().any(|line| line.contains("error"));
        lines.extend(keeps_error.then(|| "error = None".into()));
        lines.extend(["try:".into(), format!("    exec({code}, {{\"__name__\": \"__main__\"}})")]);
        let handler = if keeps_error {
            ["except BaseException as raised:", "    error = raised"]
        } else {
            ["except BaseException:", "    pass"]
        };
        lines.extend(handler.map(String::from));
        lines.extend(mentions("setprofile").then(|| "sys.setprofile(None)".into()));
        lines.extend((is_traced || mentions("settrace")).then(|| "sys.settrace(None)".into()));
        lines.extend(after);
        Some(Statements(lines))
    }

    /// The `import` lines that the statements need.
    pub fn imports(&self) -> Vec<String> {
        let is_used = |module: &&str| {
            let own_lines = self.0.iter().filter(|line| !line.starts_with("source = "));
            own_lines.into_iter().any(|line| uses_module(line, module))
        };
        MODULES.into_iter().filter(is_used).map(|module| format!("import {module}")).collect()
    }
}

fn uses_module(line: &str, module: &str) -> bool {
    line.split(|c: char| !c.is_alphanumeric() && !"._".contains(c))
        .any(|path| path.split_once('.').is_some_and(|(first, _)| first == module))
}

/// What goes before and after the run.
fn surroundings(watch: &Watch, keeps_frames: bool) -> (Vec<String>, Vec<String>) {
    let capture = |stream: &str| {
        let restore = format!("sys.{stream} = sys.__{stream}__");
        (
            vec![format!("sys.{stream} = output = io.StringIO()")],
            vec![restore, "seen += output.getvalue().splitlines()".into()],
        )
    };
    match watch {
        Watch::Warnings(expression) => {
            let hook =
                format!("warnings.showwarning = lambda message, category, file, line, *_: seen.append({expression})");
            (vec!["warnings.simplefilter(\"always\")".into(), hook], Vec::new())
        }
        Watch::Unraisable(expression) => {
            (vec![format!("sys.unraisablehook = lambda report: seen.append({expression})")], Vec::new())
        }
        Watch::Output(stream) => capture(stream),
        Watch::Everything => {
            let (before, after) = capture("stdout");
            (before, [after, vec!["seen.append(type(error).__name__)".into()]].concat())
        }
        Watch::Reads if keeps_frames => {
            (Vec::new(), vec!["for frame in kept.values():".into(), "    dict(frame.f_locals)".into()])
        }
        Watch::At(Moment::End, expression) => (Vec::new(), vec![note(expression, "")]),
        Watch::At(Moment::Kept(name), expression) => (Vec::new(), vec![note(expression, &kept(name))]),
        _ => (Vec::new(), Vec::new()),
    }
}

fn note(expression: &str, frame: &str) -> String {
    format!("seen.append({})", expression.replace("FRAME", frame))
}

fn kept(name: &str) -> String {
    format!("kept[{}]", quote(name))
}

fn indented(lines: impl IntoIterator<Item = String>) -> impl Iterator<Item = String> {
    lines.into_iter().map(|line| format!("    {line}"))
}

fn tracer(steps: &[Step], watch: &Watch, runs_text: bool) -> Option<Vec<String>> {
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
    // A step that leaves the tracer waits for the event's other steps, and one that raises outranks one that returns.
    let mut exits = Vec::new();
    for (index, step) in steps.iter().enumerate() {
        let condition = format!("if {}:", condition(&step.trigger));
        let statements = play(index + 1, step, watch)?;
        if !statements.is_empty() {
            body.extend([condition.clone()].into_iter().chain(indented(statements)));
        }
        match (&step.action, &step.target) {
            (Action::Raise { exception }, _) => exits.push((0, [condition, format!("    raise {exception}")])),
            (Action::ReturnNone, _) | (Action::DropTrace, Target::Current) => {
                exits.push((1, [condition, "    return None".into()]))
            }
            _ => {}
        }
    }
    exits.sort_by_key(|(rank, _)| *rank);
    body.extend(exits.into_iter().flat_map(|(_, lines)| lines));
    if body.iter().filter(|line| line.contains("here")).count() == 1 {
        body.retain(|line| !line.starts_with("here = "));
    }
    body.push("return tracer".into());

    let mut lines = Vec::from_iter((!steps.is_empty()).then(|| "events = []".into()));
    lines.extend(body.iter().any(|line| line.contains("kept[")).then(|| "kept = {}".into()));
    lines.extend([String::new(), "def tracer(frame, event, arg):".into()]);
    Some(lines.into_iter().chain(indented(body)).chain([String::new()]).collect())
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
