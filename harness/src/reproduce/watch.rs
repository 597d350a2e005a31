//! What a reproducer looks at: from the evidence of a divergence to Python expressions.

use framediff_protocol::unescape;
use serde::{Deserialize, Serialize};

use super::python::quote;
use crate::diff::{Evidence, Moment, Observable};

/// Something for a reproducer to collect in its list `seen`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Watch {
    /// Nothing: the process either lives or does not.
    Nothing,
    /// Likewise, but each `f_locals` is read, as the recorder reads it.
    Reads,
    /// An expression at a moment, in which `FRAME` stands for the moment's frame.
    At(Moment, String),
    /// An expression of `result`, which is what the step of this number gave or raised.
    Result(usize, String),
    /// Where each event is.
    Events,
    /// An expression of `category`, `message` and `line`, for each warning.
    Warnings(String),
    /// An expression of `report`, for each unraisable error.
    Unraisable(String),
    /// The lines written to the stream of this name.
    Output(String),
    /// Events with their variables, the results of steps, the output and the end.
    Everything,
}

impl Watch {
    /// Whether it puts anything in `seen`.
    pub(super) fn collects(&self) -> bool {
        !matches!(self, Watch::Nothing | Watch::Reads)
    }
}

/// Ways to look at a value, the bluntest first, so that a reproducer pins down no more than it must.
fn views(value: &str) -> Vec<String> {
    let views = [
        "type(IT).__name__",
        "repr(IT)",
        r#"re.sub(" at 0x[0-9a-fA-F]+", "", repr(getattr(IT, "cell_contents", IT)))"#,
        r#"getattr(IT, "name", None)"#,
    ];
    views.map(|view| view.replace("IT", value)).to_vec()
}

/// What might show the divergence, the most pointed first.
pub(super) fn candidates(evidence: &Evidence) -> Vec<Watch> {
    let texts = |expressions: &[&str]| expressions.iter().map(|&text| text.to_owned()).collect::<Vec<_>>();
    let mut watches: Vec<_> = match &evidence.observable {
        Observable::Survival => return vec![Watch::Nothing, Watch::Reads],
        Observable::Output(stream) => vec![Watch::Output(stream.clone())],
        Observable::Warnings => {
            texts(&["category.__name__", "str(message)", "line"]).into_iter().map(Watch::Warnings).collect()
        }
        Observable::Unraisable => views("report.exc_value").into_iter().map(Watch::Unraisable).collect(),
        observable => evidence.moments.iter().flat_map(|moment| at(moment, observable)).collect(),
    };
    watches.extend((!evidence.is_plain).then_some(Watch::Events));
    watches
}

fn at(moment: &Moment, observable: &Observable) -> Vec<Watch> {
    let expressions = match (observable, moment) {
        (Observable::Value | Observable::Occurrence, Moment::Step(number)) => {
            let results = views("result").into_iter().map(|view| Watch::Result(*number, view));
            return results.collect();
        }
        (_, Moment::End) => {
            let lines = "error and [line for frame, line in traceback.walk_tb(error.__traceback__) if frame.f_code.co_filename == \"<case>\"]";
            [views("error"), vec![lines.into()]].concat()
        }
        (Observable::Value, Moment::Event(framediff_protocol::EventKind::Exception, ..)) => views("arg[1]"),
        (Observable::Value, _) => views("arg"),
        (Observable::Position, _) => vec!["FRAME.f_lineno".into(), "FRAME.f_lasti".into()],
        (Observable::Callers, _) => vec![
            "FRAME.f_back is None".into(),
            "FRAME.f_back.f_code.co_name".into(),
            "FRAME.f_back.f_lineno".into(),
            "[(each.name, each.lineno) for each in traceback.extract_stack(FRAME) if each.filename == \"<case>\"]"
                .into(),
        ],
        (Observable::Variable(written), _) => {
            let is_name = written.starts_with(|c: char| c.is_alphabetic() || c == '_' || c == '.');
            let key = if is_name { quote(&unescape(written)) } else { written.clone() };
            let count = format!("list(FRAME.f_locals).count({key})");
            [vec![format!("{key} in FRAME.f_locals")], views(&format!("FRAME.f_locals.get({key})")), vec![count]]
                .concat()
        }
        (Observable::Names, _) => vec!["list(FRAME.f_locals)".into()],
        _ => vec!["here".into()],
    };
    expressions.into_iter().map(|expression| Watch::At(moment.clone(), expression)).collect()
}
