//! Counting outcomes.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use crate::compare::{Outcome, Verdict};
use crate::diff::Aspect;

/// Longer traces share one bucket of the histogram.
const LONGEST_COUNTED: u32 = 1000;
/// Reasons can hold a program's own names, so their number is bounded to keep a long campaign's memory flat.
const MAX_REASONS: usize = 200;

/// How many cases ended how. The names are those of the JSON summary.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tally {
    pub cases: u64,
    pub agreed: u64,
    pub diverged: u64,
    pub unsupported: u64,
    pub hazard: u64,
    pub over_budget: u64,
    /// Trace events compared.
    pub events: u64,
    /// Cases that were compared and had an accepted jump to another line.
    pub jumped: u64,
    /// Cases that diverged, but not again in a fresh process.
    pub unrepeated: u64,
    /// Workers that crashed or hung, and were replaced.
    pub worker_deaths: u64,
    /// A case counts once for each aspect in which it diverged.
    #[serde(default)]
    pub diverged_by_aspect: BTreeMap<Aspect, u64>,
    pub hazard_by_rule: BTreeMap<String, u64>,
    pub unsupported_by_feature: BTreeMap<String, u64>,
    pub over_budget_by_limit: BTreeMap<String, u64>,
    /// How many cases had each number of events. A summary keeps only the median.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub cases_by_events: BTreeMap<u32, u64>,
}

impl Tally {
    /// Counts one case.
    pub fn add(&mut self, outcome: &Outcome) {
        self.cases += 1;
        self.events += u64::from(outcome.events);
        self.jumped += u64::from(outcome.jumped);
        *self.cases_by_events.entry(outcome.events.min(LONGEST_COUNTED)).or_default() += 1;
        if outcome.verdict == Verdict::Diverged {
            let aspects: BTreeSet<_> = outcome.divergences.iter().map(|divergence| divergence.aspect).collect();
            aspects.into_iter().for_each(|aspect| *self.diverged_by_aspect.entry(aspect).or_default() += 1);
        }
        let (count, reason) = match &outcome.verdict {
            Verdict::Agreed => (&mut self.agreed, None),
            Verdict::Diverged => (&mut self.diverged, None),
            Verdict::Unsupported(what) => (&mut self.unsupported, Some((&mut self.unsupported_by_feature, what))),
            Verdict::Hazard { rule, .. } => (&mut self.hazard, Some((&mut self.hazard_by_rule, rule))),
            Verdict::OverBudget(limit) => (&mut self.over_budget, Some((&mut self.over_budget_by_limit, limit))),
        };
        *count += 1;
        if let Some((counts, reason)) = reason {
            let has_room = counts.len() < MAX_REASONS || counts.contains_key(reason);
            *counts.entry(if has_room { reason.clone() } else { "other".into() }).or_default() += 1;
        }
    }

    /// Each verdict's name, count, and counts by reason.
    pub fn verdicts(&self) -> [(&'static str, u64, &BTreeMap<String, u64>); 5] {
        static NO_REASONS: BTreeMap<String, u64> = BTreeMap::new();
        [
            ("agreed", self.agreed, &NO_REASONS),
            ("diverged", self.diverged, &NO_REASONS),
            ("hazard", self.hazard, &self.hazard_by_rule),
            ("unsupported", self.unsupported, &self.unsupported_by_feature),
            ("over budget", self.over_budget, &self.over_budget_by_limit),
        ]
    }

    /// Counts the cases of another run.
    pub fn merge(&mut self, other: Tally) {
        fn add_all<K: Ord>(counts: &mut BTreeMap<K, u64>, more: BTreeMap<K, u64>) {
            more.into_iter().for_each(|(key, count)| *counts.entry(key).or_default() += count);
        }
        self.cases += other.cases;
        self.agreed += other.agreed;
        self.diverged += other.diverged;
        self.unsupported += other.unsupported;
        self.hazard += other.hazard;
        self.over_budget += other.over_budget;
        self.events += other.events;
        self.jumped += other.jumped;
        self.unrepeated += other.unrepeated;
        self.worker_deaths += other.worker_deaths;
        add_all(&mut self.diverged_by_aspect, other.diverged_by_aspect);
        add_all(&mut self.hazard_by_rule, other.hazard_by_rule);
        add_all(&mut self.unsupported_by_feature, other.unsupported_by_feature);
        add_all(&mut self.over_budget_by_limit, other.over_budget_by_limit);
    }

    /// How many cases ran on both sides.
    pub fn compared(&self) -> u64 {
        self.agreed + self.diverged
    }

    /// The median over all cases, in place of the counts that it comes from. A case that was not compared has no events.
    pub fn take_median_events(&mut self) -> u32 {
        let mut seen = 0;
        let middle = std::mem::take(&mut self.cases_by_events).into_iter().find(|(_, cases)| {
            seen += *cases;
            2 * seen >= self.cases
        });
        middle.map_or(0, |(events, _)| events)
    }
}
