//! Comparing case files.

use std::collections::BTreeSet;

use framediff_protocol::{Case, Expectation, Lack};
use serde::{Deserialize, Serialize};

use super::{Context, Guide, Ledger, Sighting, Tally};
use crate::Result;
use crate::compare::{OBSERVER_RULE, Outcome, Verdict, Versions};
use crate::corpus::{CaseFile, InputError};
use crate::subjects::external::NEWER_SYNTAX;
use crate::subjects::language_version;
use crate::worker::Supervisor;

/// Bounds the memory that waiting results take.
const FILES_PER_ROUND: usize = 256;

/// A case that ended in neither agreement nor a finding, or that was not the hazard that it should be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Exception {
    /// The case's file.
    pub path: String,
    /// The name of its verdict.
    pub verdict: String,
    /// The cause.
    pub reason: String,
    /// Whether that is foreseen, by the case, the baseline or what a Python may lack. If not, the check fails.
    pub expected: bool,
}

/// What a check found.
#[derive(Default)]
pub struct Checked {
    /// The counts.
    pub tally: Tally,
    /// The findings.
    pub ledger: Ledger,
    /// The behaviours touched.
    pub guide: Guide,
    /// The cases that were not compared.
    pub not_compared: Vec<Exception>,
    /// The files whose `requires` leaves this reference out. They are not counted as cases.
    pub skipped: Vec<String>,
    /// The files that are no valid cases.
    pub errors: Vec<InputError>,
}

enum Attempt {
    Ran(Box<Case>, Outcome),
    Skipped,
    Invalid(InputError),
    Interrupted,
}

/// Compares each of `files`.
pub fn check(context: &Context, files: &[CaseFile]) -> Result<Checked> {
    let (mut checked, versions) = (Checked::default(), context.crew.versions());
    let progress = context.console.progress(Some(files.len() as u64));
    for round in files.chunks(FILES_PER_ROUND) {
        let attempts = context.crew.map(round.iter().collect(), |supervisor, file| {
            let attempt = attempt(context, supervisor, file)?;
            progress.advance(1, || "files".into());
            Ok((attempt, supervisor.take_touches()?))
        })?;
        let mut sightings = Vec::new();
        for (file, (attempt, touches)) in round.iter().zip(attempts) {
            checked.guide.count(&touches);
            let path = file.path.display().to_string();
            match attempt {
                Attempt::Ran(case, outcome) if outcome.divergences.is_empty() => {
                    checked.tally.add(&outcome);
                    checked.not_compared.extend(exception(path, &case, &outcome.verdict, versions));
                }
                Attempt::Ran(case, outcome) => sightings.push(Sighting { case: *case, outcome, file: Some(path) }),
                Attempt::Skipped => checked.skipped.push(path),
                Attempt::Invalid(error) => checked.errors.push(error),
                Attempt::Interrupted => {}
            }
        }
        checked.ledger.settle(context, &mut sightings, &mut checked.tally)?;
        let exceptions =
            sightings.into_iter().filter_map(|each| exception(each.file?, &each.case, &each.outcome.verdict, versions));
        checked.not_compared.extend(exceptions);
    }
    checked.tally.worker_deaths = context.crew.take_deaths();
    Ok(checked)
}

fn attempt(context: &Context, supervisor: &mut Supervisor, file: &CaseFile) -> Result<Attempt> {
    if context.interrupt.is_raised() {
        return Ok(Attempt::Interrupted);
    }
    let case = match file.load() {
        Ok(case) => case,
        Err(error) => return Ok(Attempt::Invalid(error)),
    };
    if let (Some(requirement), Some(version)) =
        (&case.marks.requires, language_version(&context.crew.versions().reference))
        && !requirement.matches(&version)
    {
        return Ok(Attempt::Skipped);
    }
    for name in unknown_functions(&case) {
        let path = file.path.display();
        context.console.warning(&format!("{path}: a step waits in `{name}`, which the program never names"));
    }
    Ok(match supervisor.check(&case)? {
        Ok(outcome) => Attempt::Ran(Box::new(case), outcome),
        Err(error) => Attempt::Invalid(InputError::within(&file.path, error)),
    })
}

/// The functions of steps that look mistyped. Such a step never fires, and its case would pass without it.
fn unknown_functions(case: &Case) -> BTreeSet<&str> {
    let text = String::from_utf8_lossy(case.program.as_bytes());
    let words: BTreeSet<_> = text.split(|c: char| !c.is_ascii_alphanumeric() && c != '_').collect();
    // The compiler makes up names such as `<module>` and `__annotate__`, and others depend on the file's encoding.
    let is_plain = |name: &str| name.is_ascii() && !name.starts_with('<') && !name.starts_with("__");
    let names = case.script.steps.iter().map(|step| step.trigger.function.as_str());
    names.filter(|name| is_plain(name) && !words.contains(name)).collect()
}

fn exception(path: String, case: &Case, verdict: &Verdict, versions: &Versions) -> Option<Exception> {
    let expects_hazard = case.marks.expect == Some(Expectation::Hazard);
    let reason = verdict.obstacle().or_else(|| expects_hazard.then(|| "the case expects to be a hazard".into()))?;
    let lacks = &versions.reference_lacks;
    let expected = match verdict {
        Verdict::Hazard { rule, .. } => expects_hazard || rule == OBSERVER_RULE,
        // What the reference lacks, or what any Python may, is not held against the subject.
        Verdict::Unsupported(what) if what == NEWER_SYNTAX => lacks.iter().any(|lack| lack.is_syntax()),
        Verdict::Unsupported(what) => Lack::FAIR.iter().chain(lacks).any(|lack| lack.to_string() == *what),
        _ => false,
    };
    Some(Exception { path, verdict: verdict.name().into(), reason, expected })
}
