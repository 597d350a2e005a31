//! Putting stored runs together: one summary for each pair of subject and reference.

mod changes;
mod find;
mod part;

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use indexmap::IndexMap;
use serde_json::Value;

use crate::group::Finding;
use crate::report::Summary;
pub use changes::Changes;
pub use find::find;
pub use part::Part;

/// One or more runs of a subject.
#[derive(Clone)]
pub struct Run {
    /// Their sum.
    pub summary: Summary,
    /// Their output folders.
    pub folders: Vec<PathBuf>,
    /// For the id of each finding, the folder that has its files.
    pub homes: BTreeMap<String, PathBuf>,
}

/// Merges the runs of each subject. `warn` is told of what makes a sum mean less than it seems to.
pub fn merge(runs: Vec<Run>, warn: impl Fn(&str)) -> Vec<Run> {
    let mut by_subject = IndexMap::<_, Vec<Run>>::new();
    runs.into_iter().for_each(|run| by_subject.entry(run.summary.versions.to_string()).or_default().push(run));
    let merged = by_subject.into_values().filter_map(|mut runs| {
        // Of two runs of the same cases, the longer one is counted, or else the later.
        runs.reverse();
        runs.sort_by_key(|run| std::cmp::Reverse(run.summary.parts.iter().map(|part| part.length).sum::<u64>()));
        runs.into_iter().reduce(|sum, run| sum.add(run, &warn))
    });
    merged.inspect(|run| run.missing_shards().iter().for_each(|message| warn(message))).collect()
}

impl Run {
    /// Whether this has every case of `other`.
    pub fn covers(&self, other: &Run) -> bool {
        other.summary.parts.iter().all(|part| self.summary.parts.iter().any(|own| own.covers(part)))
    }

    /// Whether this is the same kind of run as `earlier`, of the same implementation, and not just another shard.
    pub fn succeeds(&self, earlier: &Run) -> bool {
        let kind = |Run { summary, .. }: &Run| {
            (summary.versions.subject.split(' ').next().map(String::from), summary.timeline.is_some())
        };
        kind(self) == kind(earlier) && (self.covers(earlier) || !self.has_a_part(earlier, Part::is_sibling))
    }

    fn has_a_part(&self, other: &Run, relation: fn(&Part, &Part) -> bool) -> bool {
        other.summary.parts.iter().any(|part| self.summary.parts.iter().any(|own| relation(own, part)))
    }

    fn add(mut self, mut other: Run, warn: impl Fn(&str)) -> Run {
        let (is_repeat, name) = (self.covers(&other), other.folders[0].display());
        if is_repeat {
            warn(&format!("{name} repeats the cases of another run, so they are counted once"));
        } else if self.has_a_part(&other, Part::overlaps) {
            warn(&format!("{name} has some cases in common with another run, and those are counted twice"));
        }
        let mut findings: BTreeMap<_, _> = self.summary.findings.drain(..).map(|it| (it.id.clone(), it)).collect();
        for finding in other.summary.findings.drain(..) {
            let id = finding.id.clone();
            let (merged, is_theirs) = match findings.remove(&id) {
                Some(known) => merge_findings(known, finding, is_repeat),
                None => (finding, true),
            };
            self.homes.extend(other.homes.remove_entry(&id).filter(|_| is_theirs));
            findings.insert(id, merged);
        }
        self.summary.findings = findings.into_values().collect();
        self.summary.findings.sort_by(Finding::gravest_first);
        self.folders.append(&mut other.folders);
        if !is_repeat {
            add_counts(&mut self.summary, other.summary);
        }
        self
    }

    fn missing_shards(&self) -> Vec<String> {
        let mut campaigns = BTreeMap::<_, BTreeSet<_>>::new();
        for (seed, shard) in self.summary.parts.iter().filter_map(|part| part.campaign) {
            campaigns.entry((seed, shard.count)).or_default().insert(shard.index);
        }
        let incomplete = campaigns.into_iter().filter(|((_, count), present)| (present.len() as u64) < *count);
        let describe = |((seed, count), present): ((u64, u64), BTreeSet<u64>)| {
            let first = (1..=count).find(|number| !present.contains(&(number % count))).unwrap_or(count);
            format!(
                "seed {seed} has only {} of its {count} shards; the first missing is {first}/{count}",
                present.len()
            )
        };
        incomplete.map(describe).collect()
    }
}

/// Keeps the better reproducer, and says whether that is the second's.
fn merge_findings(first: Finding, second: Finding, is_repeat: bool) -> (Finding, bool) {
    let rank = |it: &Finding| (it.assertion.is_none(), it.reproducer.metadata().map_or(u64::MAX, |file| file.len()));
    let is_second = rank(&second) < rank(&first);
    let (mut kept, other) = if is_second { (second, first) } else { (first, second) };
    kept.count = if is_repeat { kept.count.max(other.count) } else { kept.count + other.count };
    kept.known &= other.known;
    kept.reference_bug.take_if(|_| other.reference_bug.is_none());
    kept.files.extend(other.files);
    kept.files.sort_unstable();
    kept.files.dedup();
    (kept, is_second)
}

fn unite<T: PartialEq>(items: &mut Vec<T>, more: Vec<T>) {
    let new: Vec<_> = more.into_iter().filter(|item| !items.contains(item)).collect();
    items.extend(new);
}

fn add_counts(sum: &mut Summary, other: Summary) {
    sum.command = "report".into();
    sum.tally.merge(other.tally);
    sum.median_events = None;
    sum.cpu_seconds += other.cpu_seconds;
    sum.wall_seconds = sum.wall_seconds.max(other.wall_seconds);
    sum.interrupted |= other.interrupted;
    unite(&mut sum.aspects, other.aspects);
    unite(&mut sum.parts, other.parts);
    unite(&mut sum.not_compared, other.not_compared);
    unite(&mut sum.idle_steps, other.idle_steps);
    unite(&mut sum.skipped, other.skipped);
    unite(&mut sum.errors, other.errors);
    unite(&mut sum.stale, other.stale);
    if let Some(reach) = other.behaviours {
        sum.behaviours.get_or_insert_with(|| reach.clone()).merge(reach);
    }
    if let Some(timeline) = other.timeline {
        sum.timeline.get_or_insert_default().merge(timeline);
    }
    for (key, value) in other.extra {
        match (sum.extra.get_mut(&key), value) {
            (Some(seed), other) if key == "seed" => *seed = if *seed == other { other } else { Value::Null },
            (Some(Value::Array(items)), Value::Array(more)) => unite(items, more),
            (Some(count), more) => *count = count.as_u64().zip(more.as_u64()).map(|(a, b)| a + b).into(),
            (None, value) => _ = sum.extra.insert(key, value),
        }
    }
}
