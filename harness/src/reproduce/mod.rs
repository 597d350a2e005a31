//! Reproducers: Python files that need only the standard library, pass on the reference and fail on the subject.
//!
//! Each is tried on both before it is handed over. What it expects is whatever the reference gives when it is run.

mod python;
mod seeds;
pub mod suite;
mod text;
mod trial;
pub mod unittest;
mod watch;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::compare::{Setup, Versions};
use crate::diff::Divergence;
use crate::subjects::Side;
use python::comment;
use text::Statements;
use trial::Python;
pub use watch::Watch;

/// A longer list is asserted only where it first differs.
const LONGEST_EXPECTATION: usize = 8;

/// What a reproducer asserts. With its case, this gives the whole file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assertion {
    watch: Watch,
    is_traced: bool,
    /// The part of `seen` that is asserted, as Python.
    actual: String,
    /// Its items on the reference, each as Python.
    expected: Vec<String>,
}

/// A verified reproducer.
pub struct Reproducer {
    /// What it asserts.
    pub assertion: Assertion,
    /// The file.
    pub script: String,
}

impl Python {
    fn of(side: &Side, setup: &Setup) -> Option<Python> {
        // The timeout is for one run, and here the interpreter has to start as well.
        side.command().map(|command| Python { command, patience: 2 * setup.timeout })
    }
}

/// A reproducer for `divergence` in `case`, if one can be verified.
///
/// The engine runs no file of its own accord, so its findings have none. A hazard's kills the reference.
pub fn reproduce(
    case: &Case,
    divergence: &Divergence,
    setup: &Setup,
    versions: &Versions,
) -> Result<Option<Reproducer>> {
    let Some(reference) = Python::of(&setup.reference, setup) else { return Ok(None) };
    let subject = Python::of(&setup.subject, setup);
    let is_traced = !divergence.evidence.is_plain;
    let title = comment(&divergence.title());
    for watch in watch::candidates(&divergence.evidence) {
        let Some(statements) = Statements::new(case, &watch, is_traced) else { break };
        let found = match (&watch, &subject) {
            (Watch::Nothing | Watch::Reads, _) => {
                survival(&statements, &title, &reference, subject.as_ref(), divergence)?
            }
            (_, Some(subject)) => difference(&statements, &title, [&reference, subject], versions)?,
            (_, None) => None,
        };
        if let Some((script, actual, expected)) = found {
            return Ok(Some(Reproducer { assertion: Assertion { watch, is_traced, actual, expected }, script }));
        }
    }
    Ok(None)
}

/// A script, the part of `seen` that it asserts, and the items that it expects there.
type Verified = Option<(String, String, Vec<String>)>;

fn survival(
    statements: &Statements,
    title: &str,
    reference: &Python,
    subject: Option<&Python>,
    divergence: &Divergence,
) -> Result<Verified> {
    let script = file(title, statements, &[]);
    let on_reference = reference.run(&script)?;
    let is_verified = match subject {
        _ if divergence.evidence.kills_reference => on_reference.died(),
        Some(subject) => on_reference.succeeded() && subject.run(&script)?.died(),
        None => false,
    };
    Ok(is_verified.then(|| (script, String::new(), Vec::new())))
}

fn difference(
    statements: &Statements,
    title: &str,
    [reference, subject]: [&Python; 2],
    versions: &Versions,
) -> Result<Verified> {
    let Some(mut expected) = reference.observe(statements)? else { return Ok(None) };
    let Some(mut found) = subject.observe(statements)?.filter(|found| *found != expected) else { return Ok(None) };
    let mut actual = "seen".to_owned();
    if expected.len().max(found.len()) > LONGEST_EXPECTATION {
        let first = expected.iter().zip(&found).take_while(|(left, right)| left == right).count();
        actual = format!("seen[{first}:{}]", first + 1);
        [expected, found] = [expected, found].map(|items| items.into_iter().skip(first).take(1).collect());
    }
    let ending = [
        String::new(),
        comment(&format!("{} gives [{}]", versions.subject, found.join(", "))),
        format!("assert {actual} == {}, {actual}", list(&expected, "")),
    ];
    let script = file(title, statements, &ending);
    let is_verified = reference.run(&script)?.succeeded() && subject.run(&script)?.failed_its_assertion();
    Ok(is_verified.then_some((script, actual, expected)))
}

fn file(title: &str, statements: &Statements, ending: &[String]) -> String {
    [&[title.to_owned()], &statements.imports()[..], &[String::new()], &statements.0, ending].concat().join("\n") + "\n"
}

/// A list display: on one line if it is short, or else with an item to a line.
fn list(items: &[String], indent: &str) -> String {
    match items.join(", ") {
        line if line.len() <= 72 => format!("[{line}]"),
        _ => format!("[\n{}{indent}]", items.iter().map(|item| format!("{indent}    {item},\n")).collect::<String>()),
    }
}
