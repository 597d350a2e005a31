//! Making a case smaller on a worker, keeping one cause.

use std::cell::OnceCell;
use std::time::{Duration, Instant};

use framediff_protocol::{Case, Trace};

use crate::Result;
use crate::campaign::Interrupt;
use crate::compare::Outcome;
use crate::diff::Divergence;
use crate::reduce::reduce;
use crate::worker::Supervisor;

/// A smaller case may run for longer than the one before, but by little more than this many events.
const SPARE_EVENTS: u32 = 500;

/// When to settle for the smallest case so far.
pub struct Deadline<'a> {
    end: Instant,
    interrupt: &'a Interrupt,
}

impl<'a> Deadline<'a> {
    /// After `time`, or at Ctrl-C.
    pub fn new(time: Duration, interrupt: &'a Interrupt) -> Self {
        Deadline { end: Instant::now() + time, interrupt }
    }

    pub fn has_passed(&self) -> bool {
        Instant::now() >= self.end || self.interrupt.is_raised()
    }
}

/// A case, and the one of its divergences that is being looked into.
pub struct Specimen {
    pub case: Case,
    pub divergence: Divergence,
    /// How long its run is.
    events: u32,
}

impl Specimen {
    /// `divergence` is one of `outcome`, which is that of `case`.
    pub fn new(case: Case, outcome: &Outcome, divergence: &Divergence) -> Self {
        Specimen { case, divergence: divergence.clone(), events: outcome.events }
    }

    /// Drops the steps that the cause does not need. One that just happened to come first must not get into its id.
    pub fn with_essential_steps(mut self, supervisor: &mut Supervisor) -> Result<Self> {
        for index in (0..self.case.script.steps.len()).rev() {
            let mut candidate = self.case.clone();
            candidate.script.steps.remove(index);
            let Ok(outcome) = supervisor.check(&candidate)? else { continue };
            let wanted = &self.divergence;
            // Up to a step that has yet to fire, the runs are the same without it. It only changed how they were lined up.
            let is_at_same_place = |found: &&Divergence| {
                found.evidence.place.is_some()
                    && (&found.evidence.place, &found.before) == (&wanted.evidence.place, &wanted.before)
            };
            let same = outcome.divergences.iter().find(|found| found.same_symptom(wanted));
            if let Some(found) = same.or(outcome.divergences.iter().find(is_at_same_place)) {
                self = Specimen::new(candidate, &outcome, found);
            }
        }
        Ok(self)
    }

    /// The smallest form that has a divergence that `is_akin` to this one's, and has it again in a fresh process.
    pub fn reduced(
        self,
        supervisor: &mut Supervisor,
        is_akin: fn(&Divergence, &Divergence) -> bool,
        deadline: &Deadline,
    ) -> Result<Self> {
        let mut search = Search { original: &self, is_akin, supervisor, deadline };
        let trail = match search.shrink_by_hazard_rule()? {
            Some(smallest) => vec![smallest],
            None => search.shrink_by_cause()?,
        };
        Ok(search.smallest_that_repeats(&trail)?.unwrap_or(self))
    }
}

/// One reduction.
struct Search<'a> {
    original: &'a Specimen,
    is_akin: fn(&Divergence, &Divergence) -> bool,
    supervisor: &'a mut Supervisor,
    deadline: &'a Deadline<'a>,
}

impl Search<'_> {
    fn cause_in<'o>(&self, outcome: &'o Outcome) -> Option<&'o Divergence> {
        // With addresses in play, any two runs differ in just the way that is wanted.
        let shows_address = |it: &Divergence| it.reference.contains(" at 0x") || it.subject.contains(" at 0x");
        let wanted = &self.original.divergence;
        let mut akin = outcome.divergences.iter().filter(|found| (self.is_akin)(wanted, found));
        akin.find(|found| shows_address(wanted) || !shows_address(found))
    }

    /// The outcome of `candidate`, if it shows the cause.
    fn attempt(&mut self, candidate: &Case, most_events: u32) -> Result<Option<Outcome>> {
        Ok(self.supervisor.attempt(candidate, most_events)?.ok().filter(|outcome| self.cause_in(outcome).is_some()))
    }

    /// Provoking a hazard costs a process, or seconds if it hangs. The smallest case that meets its rule often will do.
    fn shrink_by_hazard_rule(&mut self) -> Result<Option<(Case, Outcome)>> {
        let Some(rule) = self.supervisor.rule_to_provoke(&self.original.case)? else { return Ok(None) };
        let meets_rule = |candidate: &Case| Ok(self.supervisor.rule_to_provoke(candidate)?.filter(|met| *met == rule));
        let Some((smallest, _)) = shrink(&self.original.case, self.deadline, meets_rule)?.pop() else {
            return Ok(None);
        };
        Ok(self.attempt(&smallest, Trace::MAX_EVENTS)?.map(|outcome| (smallest, outcome)))
    }

    fn shrink_by_cause(&mut self) -> Result<Vec<(Case, Outcome)>> {
        // A loop that has lost its exit may show the cause too, but makes a poor reproducer and slows every try.
        let mut fewest_events = self.original.events;
        shrink(&self.original.case, self.deadline, |candidate| {
            let outcome = self.attempt(candidate, 2 * fewest_events + SPARE_EVENTS)?;
            Ok(outcome.inspect(|outcome| fewest_events = fewest_events.min(outcome.events)))
        })
    }

    /// Mostly that is the last of `trail`. But tries are hasty, so a hang may have shrunk to a case that is merely
    /// slow, and then bisection finds how far it could go.
    fn smallest_that_repeats(&mut self, trail: &[(Case, Outcome)]) -> Result<Option<Specimen>> {
        let (mut smallest, mut open) = (None, 0..trail.len());
        let mut index = trail.len().saturating_sub(1);
        while !open.is_empty() {
            let (case, first) = &trail[index];
            let again = self.supervisor.confirm(case, first)?;
            match self.cause_in(&again) {
                Some(found) => (smallest, open.start) = (Some(Specimen::new(case.clone(), &again, found)), index + 1),
                None => open.end = index,
            }
            if self.deadline.interrupt.is_raised() {
                break;
            }
            index = open.start.midpoint(open.end);
        }
        Ok(smallest)
    }
}

/// Ever smaller forms of `case`, each with the evidence that `judge` has for it.
fn shrink<T>(
    case: &Case,
    deadline: &Deadline,
    mut judge: impl FnMut(&Case) -> Result<Option<T>>,
) -> Result<Vec<(Case, T)>> {
    let (mut trail, failure) = (Vec::new(), OnceCell::new());
    let must_stop = || deadline.has_passed() || failure.get().is_some();
    reduce(case, must_stop, |candidate| {
        let evidence = judge(candidate).map_err(|error| failure.set(error)).ok().flatten();
        evidence.map(|evidence| trail.push((candidate.clone(), evidence))).is_some()
    });
    failure.into_inner().map_or(Ok(trail), Err)
}
