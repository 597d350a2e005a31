//! What `check` does beyond its files: a fixed batch of generated cases, and the search for stale baseline entries.

use super::check::Checked;
use super::{Context, Sighting};
use crate::Result;
use crate::baseline::{Known, Stale};
use crate::corpus::CaseFile;
use crate::generate::entropy;

/// The batch is always the first programs of this seed.
const SEED: u64 = 0;
const PROGRAMS_PER_ROUND: u64 = 16;

/// Compares the cases of the first `programs` generated programs.
pub fn run_batch(context: &Context, programs: u64, checked: &mut Checked) -> Result<()> {
    let progress = context.console.progress(Some(programs));
    for first in (0..programs).step_by(PROGRAMS_PER_ROUND as usize) {
        let round = (first..programs.min(first + PROGRAMS_PER_ROUND)).collect();
        let batches = context.crew.map(round, |supervisor, number| {
            progress.advance(1, || "generated programs".into());
            if context.interrupt.is_raised() {
                Ok(Default::default())
            } else {
                supervisor.fuzz(&entropy(SEED, number), &[])
            }
        })?;
        batches.iter().for_each(|(_, touches)| checked.guide.count(touches));
        let mut sightings: Vec<_> = batches
            .into_iter()
            .flat_map(|(batch, _)| batch)
            .filter_map(|judged| Sighting::or_count(judged, &mut checked.tally))
            .collect();
        checked.ledger.settle(context, &mut sightings, &mut checked.tally)?;
    }
    Ok(())
}

/// How the baseline stands up to a check.
#[derive(Default)]
pub struct Audit {
    /// The entries that no longer hold.
    pub stale: Vec<Stale>,
    /// The ids of findings that still show, but no longer in their stored reproducers.
    pub outdated: Vec<String>,
}

/// Replays each reproducer of the baseline. An entry is not stale just because this check's cases missed it.
pub fn audit(context: &Context, files: &[CaseFile], checked: &Checked) -> Result<Audit> {
    let replayed = context.crew.map(context.baseline.findings().iter().collect(), |supervisor, known: &Known| {
        let outcome = known.case().ok().map(|case| supervisor.check(&case)).transpose()?.and_then(Result::ok);
        Ok((known, outcome.is_some_and(|outcome| outcome.divergences.iter().any(|found| found.id() == known.id))))
    })?;
    let mut audit = Audit::default();
    for (known, _) in replayed.into_iter().filter(|(_, still_shows)| !still_shows) {
        if checked.ledger.has(&known.id) {
            audit.outdated.push(known.id.clone());
        } else {
            audit.stale.push(Stale { entry: known.id.clone(), title: known.title.clone() });
        }
    }
    for entry in context.baseline.not_compared() {
        let was_run = files.iter().any(|file| file.path.as_os_str() == entry.path.as_str())
            && !checked.skipped.contains(&entry.path);
        if was_run && !checked.not_compared.iter().any(|exception| exception.path == entry.path) {
            audit.stale.push(Stale { entry: entry.path.clone(), title: format!("ends as {}", entry.verdict) });
        }
    }
    Ok(audit)
}
