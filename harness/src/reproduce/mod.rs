//! Reproducers: Python files that need only the standard library, pass on the reference and fail on the subject.
//!
//! Each is tried on both before it is handed over. What it expects is whatever the reference gives when it is run.

mod python;
mod seeds;
mod statements;
pub mod suite;
mod tracer;
mod trial;
pub mod unittest;
mod watch;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::compare::{Setup, Versions};
use crate::diff::Divergence;
use python::{comment, list};
use statements::Statements;
use trial::Python;
use watch::Watch;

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
    for watch in watch::candidates(&divergence.evidence) {
        let Some(statements) = Statements::new(case, &watch, is_traced) else { break };
        let candidate = Candidate { title: divergence.title(), watch, is_traced, statements };
        let reproducer = match (candidate.watch.collects(), &subject) {
            (false, _) if divergence.evidence.kills_reference => candidate.killing(&reference, None)?,
            (false, Some(subject)) => candidate.killing(subject, Some(&reference))?,
            (true, Some(subject)) => candidate.telling_apart(&reference, subject, &versions.subject)?,
            (_, None) => None,
        };
        if reproducer.is_some() {
            return Ok(reproducer);
        }
    }
    Ok(None)
}

/// A script that might show a divergence, and has no assertion yet.
struct Candidate {
    title: String,
    watch: Watch,
    is_traced: bool,
    statements: Statements,
}

impl Candidate {
    /// As it is, if `victim` dies of it and `survivor` does not.
    fn killing(self, victim: &Python, survivor: Option<&Python>) -> Result<Option<Reproducer>> {
        let reproducer = self.finish(String::new(), Vec::new(), &[]);
        let survives =
            survivor.map(|python| python.run(&reproducer.script)).transpose()?.is_none_or(|it| it.succeeded());
        Ok((survives && victim.run(&reproducer.script)?.died()).then_some(reproducer))
    }

    /// With an assertion, if there is one that passes on `reference` and fails on `subject`.
    fn telling_apart(self, reference: &Python, subject: &Python, subject_name: &str) -> Result<Option<Reproducer>> {
        let Some(mut expected) = reference.observe(&self.statements)? else { return Ok(None) };
        let Some(mut found) = subject.observe(&self.statements)?.filter(|it| *it != expected) else { return Ok(None) };
        let mut actual = "seen".to_owned();
        if expected.len().max(found.len()) > LONGEST_EXPECTATION {
            let first = expected.iter().zip(&found).take_while(|(left, right)| left == right).count();
            actual = format!("seen[{first}:{}]", first + 1);
            [expected, found] = [expected, found].map(|items| items.into_iter().skip(first).take(1).collect());
        }
        let ending = [
            String::new(),
            comment(&format!("{subject_name} gives [{}]", found.join(", "))),
            format!("assert {actual} == {}, {actual}", list(&expected, "")),
        ];
        let reproducer = self.finish(actual, expected, &ending);
        let script = &reproducer.script;
        Ok((reference.run(script)?.succeeded() && subject.run(script)?.failed_its_assertion()).then_some(reproducer))
    }

    fn finish(self, actual: String, expected: Vec<String>, ending: &[String]) -> Reproducer {
        let Candidate { title, watch, is_traced, statements } = self;
        let lines = [&[comment(&title)], &statements.imports()[..], &[String::new()], &statements.0, ending].concat();
        Reproducer { assertion: Assertion { watch, is_traced, actual, expected }, script: lines.join("\n") + "\n" }
    }
}
