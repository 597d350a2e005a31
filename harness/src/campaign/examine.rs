//! From a divergence to its cause: shedding all that its case has by chance, and opening a finding if that is new.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::time::Instant;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use super::{Context, Finding, Sighting, distil, essential_steps};
use crate::Result;
use crate::diff::Divergence;
use crate::subjects::Side;
use crate::worker::Supervisor;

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
        let id = clue.divergence.id();
        let clue = minimise(context, supervisor, clue)?;
        Ok(((id, clue.divergence.id()), clue))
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

/// Reduces a clue's case to the end, which may show that its cause is another.
fn minimise<'a>(context: &Context, supervisor: &mut Supervisor, clue: Clue<'a>) -> Result<Clue<'a>> {
    if !may_reduce(context, &clue) {
        return Ok(clue);
    }
    let (time, started) = (context.crew.setup().reduce_time, Instant::now());
    let mut shrink = |case: &Case, divergence: &Divergence, is_akin| {
        distil(supervisor, case, divergence, is_akin, time.saturating_sub(started.elapsed()), context.interrupt)
    };
    let (mut case, mut divergence) = shrink(&clue.case, &clue.divergence, Divergence::reduces_to)?;
    // If part of so small a program goes wrong in another way, that is a plainer symptom of the same cause.
    if case.script.steps.is_empty() && divergence.parts_the_runs {
        (case, divergence) = shrink(&case, &divergence, |_, smaller| smaller.parts_the_runs)?;
    }
    let explained = divergence.clone().in_a_minimal_case();
    if explained.id() != divergence.id() && started.elapsed() < time && !context.interrupt.is_raised() {
        (case.marks.minimal, divergence) = (true, explained);
    }
    Ok(Clue { case, divergence, ..clue })
}

/// An edited form of a user's file might do harm that the file does not, so those are reduced only on request.
fn may_reduce(context: &Context, Clue { sighting, divergence, .. }: &Clue) -> bool {
    let is_known = context.baseline.find(&divergence.id()).is_some();
    sighting.file.is_none() && !is_known && !context.crew.setup().reduce_time.is_zero()
}

fn shortcoming(context: &Context, clue: &Clue, finding: &Finding) -> Option<Shortcoming> {
    let lacks_script = context.crew.setup().subject.is_external() && finding.assertion.is_none();
    let shortcoming = if lacks_script { Shortcoming::NoScript } else { clue.length() };
    (shortcoming > Shortcoming::Long(LONGEST_GOOD_PROGRAM) && may_reduce(context, clue)).then_some(shortcoming)
}

/// Saves a cause, and shows it unless the user has seen it or the baseline has it.
fn open(context: &Context, supervisor: &mut Supervisor, clue: &Clue, was_shown: bool) -> Result<Finding> {
    let Clue { sighting, case, divergence } = clue;
    let is_reduced = may_reduce(context, clue);
    let mut finding = Finding::write_up(context, supervisor, case, divergence, is_reduced)?;
    let internal_error = divergence.is_internal_error_of_reference().then(|| "it raises SystemError".into());
    let reference_bug = sighting.case.marks.reference_bug.clone().or(internal_error);
    finding.reference_bug = reference_bug.filter(|_| context.crew.setup().subject != Side::Engine);
    if !was_shown && context.baseline.find(&finding.id).is_none() {
        context.console.finding(&finding, case, sighting.file.as_deref(), context.crew.versions());
    }
    Ok(finding)
}
