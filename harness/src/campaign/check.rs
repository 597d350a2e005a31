//! Comparing a fixed set of cases: files, or the programs that given bytes describe.

use framediff_protocol::{Case, Expectation, Lack};
use serde::{Deserialize, Serialize};

use super::{Context, Guide, Tally};
use crate::Result;
use crate::compare::{OBSERVER_RULE, Outcome, Verdict, Versions};
use crate::corpus::CaseFile;
use crate::group::{Ledger, Sighting};
use crate::input::InputError;
use crate::subjects::external::NEWER_SYNTAX;
use crate::subjects::language_version;
use crate::worker::Supervisor;

/// These bound the memory that waiting results take.
const FILES_PER_ROUND: usize = 256;
const PROGRAMS_PER_ROUND: usize = 16;

/// A file that ended in neither agreement nor a finding, or that was not the hazard that it should be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct NotCompared {
    pub path: String,
    /// The name of its verdict.
    pub verdict: String,
    pub reason: String,
    /// Whether that is foreseen, by the case, the baseline or what a Python may lack. If not, the check fails.
    pub expected: bool,
}

/// A step of a file's script that did nothing on the reference, so that the file may test less than it seems to.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct IdleStep {
    pub path: String,
    /// As a case file spells it.
    pub step: String,
}

/// What a check has found so far.
#[derive(Default)]
pub struct Checked {
    pub tally: Tally,
    pub ledger: Ledger,
    /// The behaviours touched.
    pub guide: Guide,
    pub not_compared: Vec<NotCompared>,
    pub idle_steps: Vec<IdleStep>,
    /// The files whose `requires` leaves this reference out. They are not counted as cases.
    pub skipped: Vec<String>,
    /// The files that are no valid cases.
    pub errors: Vec<InputError>,
}

/// What became of a file.
enum Attempt {
    Ran(Box<Case>, Outcome),
    Skipped,
    Invalid(InputError),
    Interrupted,
}

impl Checked {
    /// Compares each of `files`.
    pub fn compare_files(&mut self, context: &Context, files: &[CaseFile]) -> Result<()> {
        let progress = context.console.progress(Some(files.len() as u64));
        for round in files.chunks(FILES_PER_ROUND) {
            let attempts = context.crew.map(round.iter().collect(), |supervisor, file| {
                let attempt = attempt(context, supervisor, file)?;
                progress.advance(1, || "files".into());
                Ok((attempt, supervisor.take_touches()?))
            })?;
            let mut sightings = Vec::new();
            for (file, (attempt, touches)) in round.iter().zip(attempts) {
                self.guide.count(&touches);
                let path = file.path.display().to_string();
                match attempt {
                    Attempt::Ran(case, outcome) if outcome.divergences.is_empty() => {
                        self.tally.add(&outcome);
                        self.note(path, &case, &outcome, context.crew.versions());
                    }
                    Attempt::Ran(case, outcome) => sightings.push(Sighting { case: *case, outcome, file: Some(path) }),
                    Attempt::Skipped => self.skipped.push(path),
                    Attempt::Invalid(error) => self.errors.push(error),
                    Attempt::Interrupted => {}
                }
            }
            self.ledger.settle(context, &mut sightings, &mut self.tally)?;
            for Sighting { case, outcome, file } in sightings {
                self.note(file.unwrap_or_default(), &case, &outcome, context.crew.versions());
            }
        }
        Ok(())
    }

    /// Compares the cases of `count` generated programs. `entropy` gives the bytes of each by its number.
    pub fn compare_programs(
        &mut self,
        context: &Context,
        count: usize,
        entropy: impl Fn(usize) -> Vec<u8> + Sync,
    ) -> Result<()> {
        let progress = context.console.progress(Some(count as u64));
        for first in (0..count).step_by(PROGRAMS_PER_ROUND).take_while(|_| !context.interrupt.is_raised()) {
            let round = (first..count).take(PROGRAMS_PER_ROUND).collect();
            let batches = context.crew.map(round, |supervisor, number| {
                progress.advance(1, || "generated programs".into());
                (!context.interrupt.is_raised()).then(|| supervisor.fuzz(&entropy(number), &[])).transpose()
            })?;
            let mut sightings = Vec::new();
            for (batch, touches) in batches.into_iter().flatten() {
                self.guide.count(&touches);
                sightings.extend(batch.into_iter().filter_map(|judged| Sighting::or_count(judged, &mut self.tally)));
            }
            self.ledger.settle(context, &mut sightings, &mut self.tally)?;
        }
        Ok(())
    }

    /// Notes what of the file at `path` went untested.
    fn note(&mut self, path: String, case: &Case, outcome: &Outcome, versions: &Versions) {
        let idle = outcome.idle_steps.iter().map(|&index| case.script.steps[index].to_string());
        self.idle_steps.extend(idle.map(|step| IdleStep { path: path.clone(), step }));
        self.not_compared.extend(not_compared(path, case, &outcome.verdict, versions));
    }
}

fn attempt(context: &Context, supervisor: &mut Supervisor, file: &CaseFile) -> Result<Attempt> {
    if context.interrupt.is_raised() {
        return Ok(Attempt::Interrupted);
    }
    let case = match file.load() {
        Ok(case) => case,
        Err(error) => return Ok(Attempt::Invalid(error)),
    };
    let reference = language_version(&context.crew.versions().reference);
    if case.marks.requires.as_ref().zip(reference).is_some_and(|(required, version)| !required.matches(&version)) {
        return Ok(Attempt::Skipped);
    }
    Ok(match supervisor.check(&case)? {
        Ok(outcome) => Attempt::Ran(Box::new(case), outcome),
        Err(error) => Attempt::Invalid(InputError::within(&file.path, error)),
    })
}

fn not_compared(path: String, case: &Case, verdict: &Verdict, versions: &Versions) -> Option<NotCompared> {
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
    Some(NotCompared { path, verdict: verdict.name().into(), reason, expected })
}
