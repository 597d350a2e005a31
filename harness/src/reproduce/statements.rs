//! A case as Python that needs nothing of framediff: the program, and a few lines of tracer that play its script.

use framediff_protocol::{Case, Program};

use super::Watch;
use super::python::{quote, source};
use super::tracer::{kept, note, tracer};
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
        lines.extend(["try:".into(), format!("    exec({code}, {})", globals(&case.program))]);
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
            let mut own_lines = self.0.iter().filter(|line| !line.starts_with("source = "));
            own_lines.any(|line| uses_module(line, module))
        };
        MODULES.into_iter().filter(is_used).map(|module| format!("import {module}")).collect()
    }
}

fn globals(program: &Program) -> String {
    let entries = [("__name__", Some("__main__"))].into_iter().chain(program.extra_globals());
    let entries = entries.map(|(name, text)| format!("{}: {}", quote(name), text.map_or("None".into(), quote)));
    format!("{{{}}}", Vec::from_iter(entries).join(", "))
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
