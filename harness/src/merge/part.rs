//! Which cases a run compared, so that merging runs counts none twice.

use std::path::PathBuf;

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::campaign::Shard;
use crate::input;
use crate::report::Summary;

/// The start of some series of programs. How many cases a program makes depends on the subject.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Part {
    /// A hash of the options and files that decide the series.
    series: String,
    /// The seed and shard of a campaign.
    pub campaign: Option<(u64, Shard)>,
    /// How many programs or files were compared.
    pub length: u64,
}

fn digest(value: &impl Serialize) -> String {
    format!("{:016x}", xxh3_64(&postcard::to_stdvec(value).unwrap_or_default()))
}

impl Part {
    /// A shard of a campaign with these `options`.
    pub fn of_campaign(seed: u64, shard: Shard, options: &impl Serialize, programs: u64) -> Part {
        Part { series: digest(options), campaign: Some((seed, shard)), length: programs }
    }

    /// The `files` that `summary` is about. Those of the built-in corpus are known by their names alone.
    pub fn of_files<'a>(
        files: impl IntoIterator<Item = &'a PathBuf>,
        options: &impl Serialize,
        summary: &Summary,
    ) -> Part {
        let contents = |path: &PathBuf| path.is_file().then(|| input::read(path).ok()).flatten().map(|it| xxh3_64(&it));
        let describe = |path: &'a PathBuf| (path.to_string_lossy(), contents(path));
        let files: Vec<_> = files.into_iter().map(describe).collect();
        let length = files.len() as u64;
        Part { series: digest(&(&summary.command, files, options)), campaign: None, length }
    }

    /// Whether this has every case of `other`.
    pub fn covers(&self, other: &Part) -> bool {
        self.series == other.series && self.campaign == other.campaign && self.length >= other.length
    }

    /// Whether the two are shards of one campaign.
    pub fn is_sibling(&self, other: &Part) -> bool {
        self.campaign.zip(other.campaign).is_some_and(|((seed, shard), (other_seed, other_shard))| {
            seed == other_seed && shard.count == other_shard.count && shard.index != other_shard.index
        })
    }

    /// Whether the two may have cases in common.
    pub fn overlaps(&self, other: &Part) -> bool {
        let seed = |part: &Part| part.campaign.map(|(seed, _)| seed);
        self.series == other.series && seed(self) == seed(other) && !self.is_sibling(other)
    }
}
