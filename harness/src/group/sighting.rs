//! A case that has diverged, and making sure that it does.

use framediff_protocol::Case;

use crate::Result;
use crate::campaign::Tally;
use crate::compare::{Judged, Outcome};
use crate::diff::{Aspect, Divergence};
use crate::syntax::reaches_outside;
use crate::worker::Supervisor;

/// A program that tosses a coin gets through this many confirmations about once in two thousand checks.
const CONFIRMATIONS_IF_UNSEALED: usize = 6;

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
    /// Of cases that show the same thing, the smallest is examined. Files keep their order.
    pub(super) fn size(&self) -> usize {
        if self.file.is_some() { 0 } else { self.case.program.as_bytes().len() }
    }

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

    /// Runs the case again in a fresh process, and takes the outcome that counts.
    pub fn confirm(&mut self, supervisor: &mut Supervisor) -> Result<()> {
        for _ in 0..if self.may_differ_by_chance() { CONFIRMATIONS_IF_UNSEALED } else { 1 } {
            if !self.outcome.divergences.is_empty() {
                self.outcome = supervisor.confirm(&self.case, &self.outcome)?;
            }
        }
        Ok(())
    }

    /// A crash or a hang is a fault even if it comes by chance.
    fn may_differ_by_chance(&self) -> bool {
        let is_death = |divergence: &Divergence| matches!(divergence.aspect, Aspect::Crash | Aspect::Hang);
        reaches_outside(self.case.program.as_bytes()) && !self.outcome.divergences.iter().all(is_death)
    }
}
