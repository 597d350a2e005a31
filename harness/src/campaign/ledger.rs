//! From divergences to findings: one for each cause, confirmed in a fresh process.

use std::collections::{BTreeMap, HashSet};
use std::path::PathBuf;
use std::time::Duration;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use super::{Context, Tally, distil};
use crate::Result;
use crate::compare::{Judged, Outcome};
use crate::diff::{Aspect, Divergence};
use crate::subjects::Side;
use crate::worker::Supervisor;

/// A finding names at most this many of the files that show it.
const MAX_ORIGINS: usize = 100;

/// One cause of divergence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The same for the same cause, on any run, seed or machine.
    pub id: String,
    /// What it is about.
    pub aspect: Aspect,
    /// What differs, in plain words.
    pub title: String,
    /// How many cases showed it.
    pub count: u64,
    /// A case file that shows it.
    pub reproducer: PathBuf,
    /// The files that showed it; none if only generated cases did.
    pub files: Vec<String>,
    /// Set if every case that showed it says that the reference is at fault. The subject then does not fail.
    pub reference_bug: Option<String>,
    /// How it shows in the reproducer.
    pub divergence: Divergence,
}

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
    /// For the id of each divergence as first seen, the id that it had once its case was reduced.
    causes: BTreeMap<String, String>,
}

impl Ledger {
    /// The findings, gravest first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.findings.values().cloned().collect();
        findings.sort_by(|left, right| (left.aspect, &left.title).cmp(&(right.aspect, &right.title)));
        findings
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
        let distilled = context.crew.map(novel, |supervisor, (sighting, divergence)| {
            Ok((sighting, divergence.id(), representative(context, supervisor, sighting, divergence)?))
        })?;
        for (sighting, first_id, (case, divergence)) in distilled {
            self.causes.insert(first_id, divergence.id());
            if !self.findings.contains_key(&divergence.id()) {
                self.open(context, sighting, &case, divergence)?;
            }
        }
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

    fn open(&mut self, context: &Context, sighting: &Sighting, case: &Case, divergence: Divergence) -> Result<()> {
        let id = divergence.id();
        let is_engine = context.crew.setup().subject == Side::Engine;
        let finding = Finding {
            aspect: divergence.aspect,
            title: divergence.title(),
            count: 0,
            reproducer: context.folder.save_finding(&format!("{id}.py"), &case.to_bytes())?,
            files: Vec::new(),
            reference_bug: sighting.case.marks.reference_bug.clone().filter(|_| !is_engine),
            divergence,
            id: id.clone(),
        };
        let file = sighting.file.as_deref().filter(|_| *case == sighting.case);
        context.console.finding(&finding, case, file, context.crew.versions());
        self.findings.insert(id, finding);
        Ok(())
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

/// The case that stands for a new cause, and the divergence as that case shows it.
fn representative(
    context: &Context,
    supervisor: &mut Supervisor,
    sighting: &Sighting,
    divergence: &Divergence,
) -> Result<(Case, Divergence)> {
    // An edited form of a user's file might do harm that the file does not, so those are reduced only on request.
    let time = if sighting.file.is_some() { Duration::ZERO } else { context.crew.setup().reduce_time };
    distil(supervisor, &sighting.case, divergence, time, context.interrupt)
}
