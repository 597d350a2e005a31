//! From divergences to findings: one for each cause, confirmed in a fresh process.

use std::collections::{BTreeMap, HashSet};
use std::time::Duration;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use super::{Context, Finding, Tally, essential_steps};
use crate::Result;
use crate::compare::{Judged, Outcome};
use crate::diff::Divergence;
use crate::subjects::Side;
use crate::worker::Supervisor;

/// A finding names at most this many of the files that show it.
const MAX_ORIGINS: usize = 100;

/// A case with divergences.
pub struct Sighting {
    /// The case.
    pub case: Case,
    /// How it ended. Settling replaces this with the outcome that counts.
    pub outcome: Outcome,
    /// Its file, unless it was generated.
    pub file: Option<String>,
}

impl Sighting {
    /// A generated case that has divergences. One that has none is counted in `tally` at once.
    pub fn or_count(Judged { outcome, case }: Judged, tally: &mut Tally) -> Option<Sighting> {
        match case {
            Some(case) if !outcome.divergences.is_empty() => Some(Sighting { case, outcome, file: None }),
            _ => {
                tally.add(&outcome);
                None
            }
        }
    }
}

/// The findings of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    findings: BTreeMap<String, Finding>,
    /// For the id of each divergence as first seen, the id that it had once its script was reduced.
    causes: BTreeMap<String, String>,
}

impl Ledger {
    /// The findings, gravest first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.findings.values().cloned().collect();
        findings.sort_by(|left, right| (left.aspect, &left.title).cmp(&(right.aspect, &right.title)));
        findings
    }

    /// Whether there is a finding with this id.
    pub fn has(&self, id: &str) -> bool {
        self.findings.contains_key(id)
    }

    /// How many findings there are.
    pub fn count(&self) -> usize {
        self.findings.len()
    }

    /// Confirms what is new in `sightings`, saves and shows each new cause, and counts the cases in `tally`.
    pub fn settle(&mut self, context: &Context, sightings: &mut [Sighting], tally: &mut Tally) -> Result<()> {
        tally.unrepeated += self.confirm(context, sightings)?;
        let mut claimed = HashSet::new();
        let divergences =
            sightings.iter().flat_map(|sighting| sighting.outcome.divergences.iter().map(move |each| (sighting, each)));
        let novel =
            divergences.filter(|(_, divergence)| self.is_new(divergence) && claimed.insert(divergence.id())).collect();
        let essences = context.crew.map(novel, |supervisor, (sighting, divergence)| {
            Ok((sighting, divergence.id(), essential_steps(supervisor, &sighting.case, divergence)?))
        })?;
        let (mut causes, mut claimed) = (Vec::new(), HashSet::new());
        for (sighting, first_id, (case, divergence)) in essences {
            self.causes.insert(first_id, divergence.id());
            if !self.has(&divergence.id()) && claimed.insert(divergence.id()) {
                causes.push((sighting, case, divergence));
            }
        }
        let opened = context.crew.map(causes, |supervisor, (sighting, case, divergence)| {
            open(context, supervisor, sighting, &case, &divergence)
        })?;
        self.findings.extend(opened.into_iter().map(|finding| (finding.id.clone(), finding)));
        for sighting in sightings {
            tally.add(&sighting.outcome);
            self.count_in(sighting);
        }
        Ok(())
    }

    fn is_new(&self, divergence: &Divergence) -> bool {
        !self.causes.contains_key(&divergence.id())
    }

    /// Runs again each file, and the first generated case of each new cause. Gives how many did not repeat.
    fn confirm(&self, context: &Context, sightings: &mut [Sighting]) -> Result<u64> {
        let mut unconfirmed: Vec<_> = sightings.iter_mut().collect();
        let (mut repeated, mut unrepeated) = (HashSet::new(), 0);
        loop {
            let mut claimed = repeated.clone();
            let is_due = |sighting: &mut &mut Sighting| {
                let new = sighting.outcome.divergences.iter().filter(|divergence| self.is_new(divergence));
                new.filter(|divergence| claimed.insert(divergence.id())).count() > 0 || sighting.file.is_some()
            };
            let due: Vec<_> = unconfirmed.extract_if(.., is_due).collect();
            if due.is_empty() {
                return Ok(unrepeated);
            }
            let confirmed = context.crew.map(due, |supervisor, sighting| {
                sighting.outcome = supervisor.confirm(&sighting.case, &sighting.outcome)?;
                Ok(&sighting.outcome.divergences)
            })?;
            unrepeated += confirmed.iter().filter(|divergences| divergences.is_empty()).count() as u64;
            repeated.extend(confirmed.into_iter().flatten().map(Divergence::id));
        }
    }

    fn count_in(&mut self, sighting: &Sighting) {
        let ids: HashSet<_> =
            sighting.outcome.divergences.iter().filter_map(|divergence| self.causes.get(&divergence.id())).collect();
        for id in ids {
            let Some(finding) = self.findings.get_mut(id) else { continue };
            finding.count += 1;
            finding.files.extend(sighting.file.clone().filter(|_| finding.files.len() < MAX_ORIGINS));
            finding.reference_bug.take_if(|_| sighting.case.marks.reference_bug.is_none());
        }
    }
}

/// Saves a new cause, and shows it unless the baseline has it.
fn open(
    context: &Context,
    supervisor: &mut Supervisor,
    sighting: &Sighting,
    case: &Case,
    divergence: &Divergence,
) -> Result<Finding> {
    let setup = context.crew.setup();
    let is_known = context.baseline.find(&divergence.id()).is_some();
    // An edited form of a user's file might do harm that the file does not, so those are reduced only on request.
    let time = if is_known || sighting.file.is_some() { Duration::ZERO } else { setup.reduce_time };
    let (mut finding, case) = Finding::write_up(context, supervisor, case, divergence, time)?;
    finding.reference_bug = sighting.case.marks.reference_bug.clone().filter(|_| setup.subject != Side::Engine);
    if !is_known {
        context.console.finding(&finding, &case, sighting.file.as_deref(), context.crew.versions());
    }
    Ok(finding)
}
