//! From a divergence to its cause: shedding all that its case has by chance, and opening a finding if that is new.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use framediff_protocol::Case;

use super::{Context, Finding, Sighting, distil, essential_steps};
use crate::Result;
use crate::diff::Divergence;
use crate::subjects::Side;
use crate::worker::Supervisor;

/// Where the id depends on the reduction, that must come to its end, or the id would depend on the machine.
const SETTLING_TIME: Duration = Duration::from_secs(60);

pub(super) struct Examined {
    /// The id of each divergence's cause.
    pub ids: Vec<String>,
    /// The findings for those that were new.
    pub opened: Vec<Finding>,
}

/// A divergence on its way to its cause.
struct Clue<'a> {
    sighting: &'a Sighting,
    case: Case,
    divergence: Divergence,
}

/// Finds the cause of each divergence, and saves and shows each that has no finding yet.
pub(super) fn examine(
    context: &Context,
    divergences: Vec<(&Sighting, &Divergence)>,
    is_settled: impl Fn(&str) -> bool,
) -> Result<Examined> {
    let first_of_each_new_id = |mut clues: Vec<_>| {
        let mut claimed = HashSet::new();
        clues.retain(|Clue { divergence, .. }: &Clue| !is_settled(&divergence.id()) && claimed.insert(divergence.id()));
        clues
    };
    let clues = context.crew.map(divergences, |supervisor, (sighting, divergence)| {
        let (case, divergence) = essential_steps(supervisor, &sighting.case, divergence)?;
        Ok(Clue { sighting, case, divergence })
    })?;
    let ids: Vec<_> = clues.iter().map(|clue| clue.divergence.id()).collect();
    let reduced = context.crew.map(first_of_each_new_id(clues), |supervisor, clue| {
        let time = reduce_time(context, &clue);
        let (case, divergence) = distil(supervisor, &clue.case, &clue.divergence, time, context.interrupt)?;
        Ok(((clue.divergence.id(), divergence.id()), Clue { case, divergence, ..clue }))
    })?;
    let (settled, clues): (HashMap<_, _>, _) = reduced.into_iter().unzip();
    let opened = context.crew.map(first_of_each_new_id(clues), |supervisor, clue| open(context, supervisor, &clue))?;
    Ok(Examined { ids: ids.into_iter().map(|id| settled.get(&id).cloned().unwrap_or(id)).collect(), opened })
}

fn reduce_time(context: &Context, Clue { sighting, divergence, .. }: &Clue) -> Duration {
    match context.crew.setup().reduce_time {
        // An edited form of a user's file might do harm that the file does not, so those are reduced only on request.
        _ if sighting.file.is_some() || context.baseline.find(&divergence.id()).is_some() => Duration::ZERO,
        time if divergence.is_provisional() && !time.is_zero() => time.max(SETTLING_TIME),
        time => time,
    }
}

/// Saves a new cause, and shows it unless the baseline has it.
fn open(context: &Context, supervisor: &mut Supervisor, clue: &Clue) -> Result<Finding> {
    let Clue { sighting, case, divergence } = clue;
    let is_reduced = !reduce_time(context, clue).is_zero();
    let mut finding = Finding::write_up(context, supervisor, case, divergence, is_reduced)?;
    finding.reference_bug =
        sighting.case.marks.reference_bug.clone().filter(|_| context.crew.setup().subject != Side::Engine);
    if context.baseline.find(&finding.id).is_none() {
        context.console.finding(&finding, case, sighting.file.as_deref(), context.crew.versions());
    }
    Ok(finding)
}
