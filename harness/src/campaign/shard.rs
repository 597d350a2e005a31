//! Dividing a campaign among machines.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

/// One of several campaigns that share a seed and no program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// From 0.
    pub index: u64,
    /// How many shards there are.
    pub count: u64,
}

impl Shard {
    /// All of a campaign.
    pub const WHOLE: Shard = Shard { index: 0, count: 1 };

    /// The number in the whole campaign of this shard's `nth` program.
    pub(super) fn program(self, nth: u64) -> u64 {
        nth.wrapping_mul(self.count).wrapping_add(self.index)
    }
}

impl FromStr for Shard {
    type Err = String;

    /// Shard `N/N` is shard `0/N`, so that schedulers may count from 0 or from 1.
    fn from_str(text: &str) -> Result<Self, String> {
        match text.split_once('/').map(|(index, count)| (index.parse::<u64>(), count.parse::<u64>())) {
            Some((Ok(index), Ok(count @ 1..))) if index <= count => Ok(Shard { index: index % count, count }),
            _ => Err("expected K/N with K from 1 to N, such as 2/8".into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn shards_cover_every_program_once_whether_counted_from_0_or_from_1() {
        for names in [["0/3", "1/3", "2/3"], ["1/3", "2/3", "3/3"]] {
            let shards = names.map(|name| name.parse::<Shard>().unwrap());
            let programs: BTreeSet<_> = shards.iter().flat_map(|shard| (0..4).map(|nth| shard.program(nth))).collect();
            assert_eq!(programs, (0..12).collect());
        }
        assert!(["4/3", "0/0", "1", "a/b"].iter().all(|name| name.parse::<Shard>().is_err()));
    }
}
