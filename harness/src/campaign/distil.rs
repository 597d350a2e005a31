//! Reducing a case on a worker, keeping one cause.

use std::time::{Duration, Instant};

use framediff_protocol::Case;

use super::Interrupt;
use crate::Result;
use crate::diff::Divergence;
use crate::reduce::reduce;
use crate::worker::Supervisor;

/// `case` without the steps that the cause of `divergence` does not need, and how it shows there.
///
/// A step that just happened to come before a divergence is no part of its cause, so this settles its id.
pub fn essential_steps(
    supervisor: &mut Supervisor,
    case: &Case,
    divergence: &Divergence,
) -> Result<(Case, Divergence)> {
    let mut best = (case.clone(), divergence.clone());
    for index in (0..case.script.steps.len()).rev() {
        let mut candidate = best.0.clone();
        candidate.script.steps.remove(index);
        let divergences = supervisor.check(&candidate)?.map(|outcome| outcome.divergences).unwrap_or_default();
        if let Some(found) = divergences.into_iter().find(|found| found.same_cause(divergence)) {
            best = (candidate, found);
        }
    }
    Ok(best)
}

/// The smallest form of `case` found within `time` that still shows `divergence` under the same id, and how it shows there.
///
/// The result has repeated in a fresh process; if it does not, `case` itself is the result.
pub fn distil(
    supervisor: &mut Supervisor,
    case: &Case,
    divergence: &Divergence,
    time: Duration,
    interrupt: &Interrupt,
) -> Result<(Case, Divergence)> {
    // With addresses in play, any two runs differ in just the way that is wanted.
    let shows_cause = |found: &&Divergence| found.id() == divergence.id() && !found.reference.contains(" at 0x");
    let started = Instant::now();
    let mut last = Ok(None);
    let reduced = reduce(
        case,
        || started.elapsed() >= time || interrupt.is_raised(),
        |candidate| match last.is_ok().then(|| supervisor.check(candidate)) {
            Some(Ok(Ok(outcome))) if outcome.divergences.iter().any(|found| shows_cause(&found)) => {
                last = Ok(Some(outcome));
                true
            }
            Some(Err(failure)) => {
                last = Err(failure);
                false
            }
            _ => false,
        },
    );
    let confirmed = last?.map(|outcome| supervisor.confirm(&reduced, &outcome)).transpose()?;
    Ok(match confirmed.iter().flat_map(|outcome| &outcome.divergences).find(shows_cause) {
        Some(found) => (reduced, found.clone()),
        None => (case.clone(), divergence.clone()),
    })
}
