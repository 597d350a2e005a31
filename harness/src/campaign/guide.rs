//! Steering a campaign towards the frame behaviours that it has seldom touched.

use std::collections::BTreeMap;

use framediff_engine::{Behaviour, Touch};
use serde::{Deserialize, Serialize};

use crate::generate::{entropy, mutate};

/// One program in this many is a mutant. The rest are fresh, which keeps a campaign broad.
const MUTANT_EVERY: u64 = 4;
/// A mutant's parent is the one with the rarest touch among this many.
const CONTENDERS: usize = 6;
/// Bounds the work of rebuilding a program from its lineage.
const MAX_GENERATIONS: usize = 12;

/// The numbers of a fresh program and of each mutant that descends from it. With the seed, they give its bytes,
/// so keeping a program takes a few words however long the campaign runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Lineage(Vec<u64>);

impl Lineage {
    /// Program `number`, unmutated.
    pub fn fresh(number: u64) -> Lineage {
        Lineage(vec![number])
    }

    /// The bytes that describe the program.
    pub fn entropy(&self, seed: u64) -> Vec<u8> {
        let generations = self.0.iter().map(|&number| entropy(seed, number));
        generations.reduce(|parent, fresh| mutate(&parent, &fresh)).unwrap_or_default()
    }
}

/// A touch that some program has had.
#[derive(Clone, Debug, Serialize, Deserialize)]
struct Kept {
    touch: u32,
    /// How many programs have had it.
    programs: u64,
    /// The first that did.
    first: Lineage,
}

/// What a campaign has touched, and the programs that first did.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Guide {
    /// Sorted by touch.
    kept: Vec<Kept>,
}

/// Which behaviours of the engine's catalogue a campaign has reached.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Reach {
    /// For each that it has, in how many different circumstances.
    pub reached: BTreeMap<String, usize>,
    /// The others.
    pub not_reached: Vec<String>,
}

impl Guide {
    /// What to run as program `number`, which is the `nth` of its shard.
    pub fn choose(&self, seed: u64, number: u64, nth: u64) -> Lineage {
        if self.kept.is_empty() || !nth.is_multiple_of(MUTANT_EVERY) {
            return Lineage::fresh(number);
        }
        let dice = entropy(!seed, number);
        let draws = dice.as_chunks().0.iter().map(|&bytes| u32::from_le_bytes(bytes) as usize % self.kept.len());
        let contenders = draws.take(CONTENDERS).map(|index| &self.kept[index]);
        let parent = contenders.filter(|kept| kept.first.0.len() < MAX_GENERATIONS).min_by_key(|kept| kept.programs);
        Lineage(parent.iter().flat_map(|kept| &kept.first.0).copied().chain([number]).collect())
    }

    /// Counts a program's touches, and keeps it for each that is new.
    pub fn learn(&mut self, lineage: &Lineage, touches: &[u32]) {
        for &touch in touches {
            match self.kept.binary_search_by_key(&touch, |kept| kept.touch) {
                Ok(index) => self.kept[index].programs += 1,
                Err(index) => self.kept.insert(index, Kept { touch, programs: 1, first: lineage.clone() }),
            }
        }
    }

    /// Counts the touches of a case that will have no mutants.
    pub fn count(&mut self, touches: &[u32]) {
        self.learn(&Lineage(Vec::new()), touches);
    }

    /// What has and has not been reached.
    pub fn reach(&self) -> Reach {
        let mut reach = Reach::default();
        for behaviour in Behaviour::all() {
            let (Touch(first), Touch(last)) = behaviour.touches().into_inner();
            match self.kept.partition_point(|kept| kept.touch <= last)
                - self.kept.partition_point(|kept| kept.touch < first)
            {
                0 => reach.not_reached.push(behaviour.to_string()),
                ways => _ = reach.reached.insert(behaviour.to_string(), ways),
            }
        }
        reach
    }
}

impl Reach {
    /// Takes in another run. Their circumstances may be the same ones, so the larger number stands.
    pub fn merge(&mut self, other: Reach) {
        for (name, ways) in other.reached {
            self.reached.entry(name).and_modify(|known| *known = ways.max(*known)).or_insert(ways);
        }
        self.not_reached.retain(|name| !self.reached.contains_key(name));
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn mutants_descend_mostly_from_the_program_with_the_rare_touch() {
        let mut guide = Guide::default();
        (0..50).for_each(|number| guide.learn(&Lineage::fresh(number), &[1]));
        guide.learn(&Lineage::fresh(50), &[1, 2]);
        let chosen: Vec<_> = (100..500).map(|number| guide.choose(9, number, number).0).collect();
        let children_of = |parent| chosen.iter().filter(|lineage| lineage.len() == 2 && lineage[0] == parent).count();
        assert_eq!(children_of(0) + children_of(50), 100);
        assert!(children_of(50) > 90);
    }

    #[test]
    fn a_behaviour_is_reached_by_any_of_its_touches() {
        let behaviour = Behaviour::all().nth(20).unwrap();
        let mut guide = Guide::default();
        guide.learn(&Lineage::fresh(0), &[behaviour.touches().start().0, behaviour.touches().end().0]);
        let reach = guide.reach();
        assert_eq!(reach.reached, BTreeMap::from([(behaviour.to_string(), 2)]));
        assert_eq!(reach.not_reached.len(), Behaviour::all().count() - 1);
    }
}
