//! When a campaign first met each finding and behaviour.

use std::collections::BTreeMap;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::Guide;
use crate::group::Ledger;

/// Seconds from the start of a campaign to the end of the round that first had each thing.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Timeline {
    /// By id.
    pub findings: BTreeMap<String, f64>,
    /// By name.
    pub behaviours: BTreeMap<String, f64>,
}

impl Timeline {
    /// Notes what is new after a round.
    pub fn note(&mut self, elapsed: Duration, ledger: &Ledger, guide: &Guide) {
        let seconds = elapsed.as_millis() as f64 / 1000.0;
        if ledger.count() != self.findings.len() {
            keep_earliest(&mut self.findings, ledger.findings().into_iter().map(|finding| (finding.id, seconds)));
        }
        keep_earliest(&mut self.behaviours, guide.reach().reached.into_keys().map(|name| (name, seconds)));
    }

    /// Takes in a campaign that is supposed to have started at the same moment.
    pub fn merge(&mut self, other: Timeline) {
        keep_earliest(&mut self.findings, other.findings);
        keep_earliest(&mut self.behaviours, other.behaviours);
    }
}

fn keep_earliest(times: &mut BTreeMap<String, f64>, news: impl IntoIterator<Item = (String, f64)>) {
    for (name, seconds) in news {
        times.entry(name).and_modify(|known| *known = known.min(seconds)).or_insert(seconds);
    }
}
