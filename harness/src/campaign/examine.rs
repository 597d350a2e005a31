//! From a divergence to its cause: shedding all that its case has by chance, and opening a finding if that is new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Duration;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use super::{Context, Finding, Sighting, distil, essential_steps};
use crate::Result;
use crate::diff::Divergence;
use crate::subjects::Side;
use crate::worker::Supervisor;

/// Where the id depends on the reduction, that must come to its end, or the id would depend on the machine.
const SETTLING_TIME: Duration = Duration::from_secs(60);

/// A reduced program of more than about a dozen lines has got stuck, where another case might not.
const LONGEST_GOOD_PROGRAM: usize = 300;

/// Why a finding is worth another case. Less is better.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Shortcoming {
    /// Its program has this many bytes.
    Long(usize),
    /// No standalone script could be verified.
    NoScript,
}

pub(super) struct Examined {
    /// The id of each divergence's cause.
    pub ids: Vec<String>,
    /// The findings that are new, or that replace one that was wanting.
    pub opened: Vec<(Finding, Option<Shortcoming>)>,
}

/// A divergence on its way to its cause.
struct Clue<'a> {
    sighting: &'a Sighting,
    case: Case,
    divergence: Divergence,
}

impl Clue<'_> {
    fn length(&self) -> Shortcoming {
        Shortcoming::Long(self.case.program.as_bytes().len())
    }
}

/// Finds the cause of each divergence, and saves and shows each that has no finding yet.
pub(super) fn examine(
    context: &Context,
    divergences: Vec<(&Sighting, &Divergence)>,
    is_settled: impl Fn(&str) -> bool,
    wanting: &BTreeMap<String, Shortcoming>,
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
    let mut clues = first_of_each_new_id(clues);
    clues.retain(|clue| {
        wanting.get(&clue.divergence.id()).is_none_or(|worse| clue.sighting.file.is_none() && clue.length() < *worse)
    });
    let opened = context.crew.map(clues, |supervisor, clue| {
        let finding = open(context, supervisor, &clue, wanting.contains_key(&clue.divergence.id()))?;
        let shortcoming = shortcoming(context, &clue, &finding);
        Ok((finding, shortcoming))
    })?;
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

fn shortcoming(context: &Context, clue: &Clue, finding: &Finding) -> Option<Shortcoming> {
    let lacks_script = context.crew.setup().subject.is_external() && finding.assertion.is_none();
    let shortcoming = if lacks_script { Shortcoming::NoScript } else { clue.length() };
    (shortcoming > Shortcoming::Long(LONGEST_GOOD_PROGRAM) && !reduce_time(context, clue).is_zero())
        .then_some(shortcoming)
}

/// Saves a cause, and shows it unless the user has seen it or the baseline has it.
fn open(context: &Context, supervisor: &mut Supervisor, clue: &Clue, was_shown: bool) -> Result<Finding> {
    let Clue { sighting, case, divergence } = clue;
    let is_reduced = !reduce_time(context, clue).is_zero();
    let mut finding = Finding::write_up(context, supervisor, case, divergence, is_reduced)?;
    finding.reference_bug =
        sighting.case.marks.reference_bug.clone().filter(|_| context.crew.setup().subject != Side::Engine);
    if !was_shown && context.baseline.find(&finding.id).is_none() {
        context.console.finding(&finding, case, sighting.file.as_deref(), context.crew.versions());
    }
    Ok(finding)
}
