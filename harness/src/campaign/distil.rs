//! Reducing a case on a worker, keeping one cause.

use std::time::{Duration, Instant};

use framediff_protocol::{Case, Trace};

use super::Interrupt;
use crate::Result;
use crate::diff::Divergence;
use crate::reduce::reduce;
use crate::worker::Supervisor;

/// A smaller case may run for longer than the one before, but by little more than this many events.
const SPARE_EVENTS: u32 = 500;

/// `case` without the steps that the cause of `divergence` does not need, and how it shows there.
///
/// A step that just happened to come before a divergence is no part of its cause, so it must not get into its id.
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
        // Up to a step that has yet to fire, the runs are the same without it. It only changed how they were lined up.
        let is_at_same_place = |found: &&Divergence| {
            found.evidence.place.is_some()
                && (&found.evidence.place, &found.before) == (&best.1.evidence.place, &best.1.before)
        };
        let same = divergences.iter().find(|found| found.same_symptom(&best.1));
        if let Some(found) = same.or(divergences.iter().find(is_at_same_place)) {
            best = (candidate, found.clone());
        }
    }
    Ok(best)
}

/// The smallest form of `case` found within `time` whose divergence `is_akin` to `divergence`, and that divergence.
///
/// The result has repeated in a fresh process; if it does not, `case` itself is the result.
pub fn distil(
    supervisor: &mut Supervisor,
    case: &Case,
    divergence: &Divergence,
    is_akin: fn(&Divergence, &Divergence) -> bool,
    time: Duration,
    interrupt: &Interrupt,
) -> Result<(Case, Divergence)> {
    // With addresses in play, any two runs differ in just the way that is wanted.
    let shows_address =
        |found: &Divergence| [&found.reference, &found.subject].iter().any(|side| side.contains(" at 0x"));
    let shows_cause =
        |found: &&Divergence| is_akin(divergence, found) && (shows_address(divergence) || !shows_address(found));
    let started = Instant::now();
    let is_late = || started.elapsed() >= time || interrupt.is_raised();
    let showing = |supervisor: &mut Supervisor, candidate: &Case, most_events| -> Result<_> {
        let outcome = supervisor.attempt(candidate, most_events)?.ok();
        Ok(outcome.filter(|outcome| outcome.divergences.iter().any(|found| shows_cause(&found))))
    };

    // Provoking a hazard costs a process, or seconds if it hangs. The smallest case that meets its rule often will do.
    let mut result = None;
    if let Some(rule) = supervisor.rule_to_provoke(case)? {
        let meets_rule = |candidate: &Case| Ok(supervisor.rule_to_provoke(candidate)?.filter(|met| *met == rule));
        if let Some((smallest, _)) = shrink(case, is_late, meets_rule)? {
            result = showing(supervisor, &smallest, Trace::MAX_EVENTS)?.map(|outcome| (smallest, outcome));
        }
    }
    if result.is_none() {
        // A loop that has lost its exit may show the cause too, but makes a poor reproducer and slows every try.
        let mut fewest_events = if is_late() { 0 } else { supervisor.check(case)?.map_or(0, |outcome| outcome.events) };
        result = shrink(case, is_late, |candidate| {
            let most_events = 2 * fewest_events + SPARE_EVENTS;
            let outcome = showing(supervisor, candidate, most_events)?;
            fewest_events = outcome.as_ref().map_or(fewest_events, |outcome| outcome.events.min(fewest_events));
            Ok(outcome)
        })?;
    }
    if let Some((reduced, outcome)) = result
        && let Some(found) = supervisor.confirm(&reduced, &outcome)?.divergences.iter().find(shows_cause)
    {
        return Ok((reduced, found.clone()));
    }
    Ok((case.clone(), divergence.clone()))
}

/// The smallest form of `case` for which `judge` has evidence, and that evidence, unless `case` is the smallest.
fn shrink<T>(
    case: &Case,
    is_late: impl Fn() -> bool,
    mut judge: impl FnMut(&Case) -> Result<Option<T>>,
) -> Result<Option<(Case, T)>> {
    let mut last = Ok(None);
    let smallest = reduce(case, is_late, |candidate| match last.is_ok().then(|| judge(candidate)) {
        None | Some(Ok(None)) => false,
        Some(judged) => {
            last = judged;
            last.is_ok()
        }
    });
    Ok(last?.map(|evidence| (smallest, evidence)))
}
