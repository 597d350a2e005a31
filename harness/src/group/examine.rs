//! From a divergence to its cause: shedding all that its case has by chance, and opening a finding if that is new.

use std::collections::{BTreeMap, HashMap, HashSet};

use serde::{Deserialize, Serialize};

use super::{Deadline, Finding, Sighting, Specimen};
use crate::Result;
use crate::campaign::Context;
use crate::diff::{Divergence, Symptom};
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
    specimen: Specimen,
}

impl Clue<'_> {
    fn id(&self) -> String {
        self.specimen.divergence.id()
    }

    fn length(&self) -> Shortcoming {
        Shortcoming::Long(self.specimen.case.program.as_bytes().len())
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
        clues.retain(|clue: &Clue| !is_settled(&clue.id()) && claimed.insert(clue.id()));
        clues
    };
    let clues = context.crew.map(divergences, |supervisor, (sighting, divergence)| {
        let specimen = Specimen::new(sighting.case.clone(), &sighting.outcome, divergence);
        Ok(Clue { sighting, specimen: specimen.with_essential_steps(supervisor)? })
    })?;
    let ids: Vec<_> = clues.iter().map(Clue::id).collect();
    let reduced = context.crew.map(first_of_each_new_id(clues), |supervisor, clue| {
        let id = clue.id();
        let clue = minimise(context, supervisor, clue)?;
        Ok(((id, clue.id()), clue))
    })?;
    let (final_ids, clues): (HashMap<_, _>, _) = reduced.into_iter().unzip();
    let mut clues = first_of_each_new_id(clues);
    clues.retain(|clue| {
        wanting.get(&clue.id()).is_none_or(|worse| clue.sighting.file.is_none() && clue.length() < *worse)
    });
    let opened = context.crew.map(clues, |supervisor, clue| {
        let finding = open(context, supervisor, &clue, wanting.contains_key(&clue.id()))?;
        let shortcoming = shortcoming(context, &clue, &finding);
        Ok((finding, shortcoming))
    })?;
    Ok(Examined { ids: ids.into_iter().map(|id| final_ids.get(&id).cloned().unwrap_or(id)).collect(), opened })
}

/// Reduces a clue's case to the end, which may show that its cause is another.
fn minimise<'a>(context: &Context, supervisor: &mut Supervisor, clue: Clue<'a>) -> Result<Clue<'a>> {
    if !may_reduce(context, &clue) {
        return Ok(clue);
    }
    let deadline = Deadline::new(context.crew.setup().reduce_time, context.interrupt);
    let mut specimen = clue.specimen.reduced(supervisor, Divergence::reduces_to, &deadline)?;
    // If part of so small a program goes wrong in another way, that is a plainer symptom of the same cause.
    if specimen.case.script.steps.is_empty() && specimen.divergence.parts_the_runs {
        specimen = specimen.reduced(supervisor, |_, smaller| smaller.parts_the_runs, &deadline)?;
    }
    let explained = specimen.divergence.clone().in_a_minimal_case();
    if explained.id() != specimen.divergence.id() && !deadline.has_passed() {
        (specimen.case.marks.minimal, specimen.divergence) = (true, explained);
    }
    Ok(Clue { specimen, ..clue })
}

/// An edited form of a user's file might do harm that the file does not, so those are reduced only on request.
fn may_reduce(context: &Context, clue: &Clue) -> bool {
    let is_known = context.baseline.find(&clue.id()).is_some();
    clue.sighting.file.is_none() && !is_known && !context.crew.setup().reduce_time.is_zero()
}

fn shortcoming(context: &Context, clue: &Clue, finding: &Finding) -> Option<Shortcoming> {
    let lacks_script = context.crew.setup().subject.is_external() && finding.assertion.is_none();
    let shortcoming = if lacks_script { Shortcoming::NoScript } else { clue.length() };
    (shortcoming > Shortcoming::Long(LONGEST_GOOD_PROGRAM) && may_reduce(context, clue)).then_some(shortcoming)
}

/// Saves a cause, and shows it unless the user has seen it or the baseline has it.
fn open(context: &Context, supervisor: &mut Supervisor, clue: &Clue, was_shown: bool) -> Result<Finding> {
    let Clue { sighting, specimen: Specimen { case, divergence, .. } } = clue;
    let is_reduced = may_reduce(context, clue);
    let mut finding = Finding::write_up(context, supervisor, case, divergence, is_reduced)?;
    let internal_error =
        (divergence.symptom == Symptom::InternalErrorOfReference).then(|| "it raises SystemError".into());
    let reference_bug = sighting.case.marks.reference_bug.clone().or(internal_error);
    finding.reference_bug = reference_bug.filter(|_| context.crew.setup().subject != Side::Engine);
    if !was_shown && context.baseline.find(&finding.id).is_none() {
        context.console.finding(&finding, case, sighting.file.as_deref(), context.crew.versions());
    }
    Ok(finding)
}
