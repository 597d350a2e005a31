//! The findings of a run, one for each cause, and which divergences count towards which.

use std::collections::{BTreeMap, HashSet};

use serde::{Deserialize, Serialize};

use super::examine::{Examined, Shortcoming, examine};
use super::{Finding, Sighting};
use crate::Result;
use crate::campaign::{Context, Tally};
use crate::diff::{Circumstance, Divergence, Symptom};

/// Examinations of one guise get this many times rarer each time.
const LOOK_SPACING: u64 = 4;
/// A campaign steers away from a cause once this many cases have shown it.
const EXHAUSTING_COUNT: u64 = 10;

/// The findings of a run.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Ledger {
    findings: BTreeMap<String, Finding>,
    /// By the [`guise`] of the divergences of generated cases.
    attributions: BTreeMap<String, Attribution>,
    /// The findings that another case might show better.
    wanting: BTreeMap<String, Shortcoming>,
}

/// The finding that divergences of one guise turned out to be, when one of them was last examined.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Attribution {
    id: String,
    sightings: u64,
    /// At how many sightings to examine another.
    next_look: u64,
}

/// All that a divergence says of its cause before its case is reduced.
fn guise(divergence: &Divergence) -> String {
    format!("{} {} {}", divergence.id(), divergence.difference, divergence.detail)
}

impl Ledger {
    /// The findings, gravest first.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings: Vec<_> = self.findings.values().cloned().collect();
        findings.sort_by(Finding::gravest_first);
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

    /// The circumstances whose finding has been seen so often that more of them would only waste a slow subject's time.
    pub fn exhausted(&self) -> Vec<Circumstance> {
        let frequent = self.findings.values().filter(|finding| finding.count >= EXHAUSTING_COUNT);
        let circumstances = frequent.filter_map(|finding| finding.divergence.circumstance.clone());
        circumstances.filter(|it| matches!(it, Circumstance::Aftermath { manner: Some(_), .. })).collect()
    }

    /// Confirms what is new in `sightings`, saves and shows each new cause, and counts the cases in `tally`.
    pub fn settle(&mut self, context: &Context, sightings: &mut [Sighting], tally: &mut Tally) -> Result<()> {
        tally.worker_deaths += context.crew.take_deaths();
        tally.unrepeated += self.confirm(context, sightings)?;
        let due = self.choose_to_examine(sightings);
        let clues = due.iter().map(|&(index, divergence)| (&sightings[index], divergence)).collect();
        let Examined { ids, opened } = examine(context, clues, |id| self.is_settled(id), &self.wanting)?;
        // Examining a crash kills many workers, which says nothing of the run.
        context.crew.take_deaths();
        opened.into_iter().for_each(|(finding, shortcoming)| self.enter(finding, shortcoming));
        let mut ids_of_files = vec![HashSet::new(); sightings.len()];
        for ((index, divergence), id) in due.into_iter().zip(ids) {
            if sightings[index].file.is_some() {
                ids_of_files[index].insert(id);
            } else {
                let attribution = self.attributions.entry(guise(divergence)).or_default();
                (attribution.id, attribution.next_look) = (id, LOOK_SPACING * attribution.sightings.max(1));
            }
        }
        for (sighting, ids) in sightings.iter().zip(ids_of_files) {
            tally.add(&sighting.outcome);
            self.count_in(sighting, ids);
        }
        Ok(())
    }

    /// Each divergence of a file, and of the others the smallest for each guise that is due, with its sighting's index.
    fn choose_to_examine<'a>(&self, sightings: &'a [Sighting]) -> Vec<(usize, &'a Divergence)> {
        let mut smallest_first: Vec<_> = sightings.iter().enumerate().collect();
        smallest_first.sort_by_key(|(_, it)| it.size());
        let (mut due, mut claimed) = (Vec::new(), HashSet::new());
        for (index, sighting) in smallest_first {
            let is_due = |it: &&Divergence| sighting.file.is_some() || (self.is_due(it) && claimed.insert(guise(it)));
            due.extend(sighting.outcome.divergences.iter().filter(is_due).map(|divergence| (index, divergence)));
        }
        due
    }

    /// Adds a finding, or replaces one that was wanting.
    fn enter(&mut self, mut finding: Finding, shortcoming: Option<Shortcoming>) {
        if let Some(earlier) = self.findings.remove(&finding.id) {
            (finding.count, finding.files) = (earlier.count, earlier.files);
        }
        self.wanting.remove(&finding.id);
        self.wanting.extend(shortcoming.map(|shortcoming| (finding.id.clone(), shortcoming)));
        self.findings.insert(finding.id.clone(), finding);
    }

    /// Whether to examine a generated case's divergence. Where the last of its guise turned out to be something else,
    /// the next may yet be a cause of its own.
    fn is_due(&self, divergence: &Divergence) -> bool {
        let attribution = self.attributions.get(&guise(divergence));
        attribution.is_none_or(|known| {
            known.sightings >= known.next_look && (known.id != divergence.id() || !self.is_settled(&known.id))
        })
    }

    /// Whether there is a finding with this id that no other case could improve on.
    fn is_settled(&self, id: &str) -> bool {
        self.has(id) && !self.wanting.contains_key(id)
    }

    /// Runs again each file, and each generated case that is due to be examined. Gives how many did not repeat.
    fn confirm(&self, context: &Context, sightings: &mut [Sighting]) -> Result<u64> {
        let mut unconfirmed: Vec<_> = sightings.iter_mut().collect();
        unconfirmed.sort_by_key(|it| it.size());
        let (mut repeated, mut unrepeated) = (HashSet::new(), 0);
        loop {
            let mut claimed = repeated.clone();
            let is_due = |sighting: &mut &mut Sighting| {
                let new = sighting.outcome.divergences.iter().filter(|divergence| self.is_due(divergence));
                new.filter(|divergence| claimed.insert(guise(divergence))).count() > 0 || sighting.file.is_some()
            };
            let due: Vec<_> = unconfirmed.extract_if(.., is_due).collect();
            if due.is_empty() {
                return Ok(unrepeated);
            }
            let confirmed = context.crew.map(due, |supervisor, sighting| {
                sighting.confirm(supervisor)?;
                Ok(&sighting.outcome.divergences)
            })?;
            unrepeated += confirmed.iter().filter(|divergences| divergences.is_empty()).count() as u64;
            repeated.extend(confirmed.into_iter().flatten().map(guise));
        }
    }

    /// `ids` are those of a file's findings, which are never guessed.
    fn count_in(&mut self, sighting: &Sighting, mut ids: HashSet<String>) {
        for divergence in sighting.outcome.divergences.iter().filter(|_| sighting.file.is_none()) {
            if let Some(attribution) = self.attributions.get_mut(&guise(divergence)) {
                attribution.sightings += 1;
                ids.insert(attribution.id.clone());
            }
        }
        for id in &ids {
            let Some(finding) = self.findings.get_mut(id) else { continue };
            finding.count += 1;
            finding.files.extend(sighting.file.clone());
            let is_excused = finding.divergence.symptom == Symptom::InternalErrorOfReference
                || sighting.case.marks.reference_bug.is_some();
            finding.reference_bug.take_if(|_| !is_excused);
        }
    }
}
