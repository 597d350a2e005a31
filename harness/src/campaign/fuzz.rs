//! Comparing generated cases, for as long as is asked.

use std::collections::BTreeSet;
use std::hash::{BuildHasher, RandomState};
use std::time::{Duration, Instant};

use serde::{Deserialize, Serialize};

use super::guide::Lineage;
use super::{Context, Guide, Shard, Tally, Timeline};
use crate::compare::{Judged, Setup, Verdict, Versions};
use crate::diff::Circumstance;
use crate::group::{Ledger, Sighting};
use crate::merge::Part;
use crate::report::Summary;
use crate::worker::Supervisor;
use crate::{Error, Result};

/// Rounds start small, so that a loud subject's first findings come at once, and grow to this many programs.
const LARGEST_ROUND: u64 = 512;
/// The same where cases go to other processes, which is tens or hundreds of times slower.
const LARGEST_SLOW_ROUND: u64 = 32;
/// About how many cases a program makes. It only keeps the last round from overshooting by much.
const CASES_PER_PROGRAM: u64 = 16;
/// How much work a kill can undo, if nothing new was found meanwhile.
const SAVE_INTERVAL: Duration = Duration::from_secs(5);

/// What a campaign is asked to do. Its limits are totals, which count the work done before it was resumed.
#[derive(Clone, Debug)]
pub struct Plan {
    /// With none, that of the campaign being resumed, or else a random one.
    pub seed: Option<u64>,
    /// Which part of the seed's programs to run.
    pub shard: Shard,
    /// Whether to mutate the programs that touch rare behaviours, besides generating fresh ones.
    pub guided: bool,
    /// Stop after this many cases.
    pub cases: Option<u64>,
    /// Stop after this long.
    pub time: Option<Duration>,
}

/// A campaign's whole state between two rounds.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Campaign {
    /// With a program's number, it decides the program.
    pub seed: u64,
    shard: Shard,
    guided: bool,
    setup: Setup,
    versions: Versions,
    /// Whether it reached its limit, and was not interrupted or killed.
    finished: bool,
    programs: u64,
    /// The wall time spent on it.
    pub elapsed: Duration,
    /// The CPU time of the runs that came before this one and ended in order.
    pub earlier_cpu_seconds: f64,
    /// The counts.
    pub tally: Tally,
    /// The findings.
    pub ledger: Ledger,
    /// The hazard rules for which CPython has been seen to crash, and need not be again.
    proven_rules: BTreeSet<String>,
    /// The behaviours touched so far.
    pub guide: Guide,
    timeline: Timeline,
}

impl Campaign {
    /// The campaign in the output folder if `plan` goes on with it, or else a new one.
    pub fn open(context: &Context, plan: &Plan) -> Result<Campaign> {
        if let Some(stored) = context.folder.load_campaign::<Campaign>()? {
            let Context { folder, console, .. } = context;
            let name = folder.path().display();
            match stored.mismatch(context, plan) {
                None if !(stored.finished && stored.has_reached(plan)) => {
                    console.note(&format!("resuming the campaign in {name} after {} cases", stored.tally.cases));
                    return Ok(stored);
                }
                Some(what) if !stored.finished => {
                    let advice = "repeat its command to resume it, or use another folder";
                    return Err(Error::Usage(format!("{name} holds an unfinished campaign with {what}; {advice}")));
                }
                _ => console.note(&format!("moved the finished campaign to {}", folder.archive()?.display())),
            }
        }
        Ok(Campaign {
            // Small enough to be exact as a number in any reader of JSON.
            seed: plan.seed.unwrap_or_else(|| RandomState::new().hash_one(()) >> 32),
            shard: plan.shard,
            guided: plan.guided,
            setup: context.crew.setup().clone(),
            versions: context.crew.versions().clone(),
            finished: false,
            programs: 0,
            elapsed: Duration::ZERO,
            earlier_cpu_seconds: 0.0,
            tally: Tally::default(),
            ledger: Ledger::default(),
            proven_rules: BTreeSet::new(),
            guide: Guide::default(),
            timeline: Timeline::default(),
        })
    }

    /// Runs rounds until a limit of `plan` is reached or the user interrupts.
    pub fn run(&mut self, context: &Context, plan: &Plan) -> Result<()> {
        let (started, elapsed_before) = (Instant::now(), self.elapsed);
        let is_time_up = || plan.time.is_some_and(|time| elapsed_before + started.elapsed() >= time);
        let progress = context.console.progress(plan.cases.or(plan.time.map(|time| time.as_secs())));
        let mut saved = (Instant::now(), self.ledger.count());
        self.finished = false;
        context.folder.save_campaign(self)?;
        while !self.has_reached(plan) && !context.interrupt.is_raised() {
            self.round(context, plan, || is_time_up() || context.interrupt.is_raised())?;
            self.elapsed = elapsed_before + started.elapsed();
            self.timeline.note(self.elapsed, &self.ledger, &self.guide);
            let position = if plan.cases.is_some() { self.tally.cases } else { self.elapsed.as_secs() };
            progress.set(position, || {
                let unit =
                    if plan.cases.is_some() { "cases".into() } else { format!("seconds, {} cases", self.tally.cases) };
                format!("{unit}, {} findings", self.ledger.count())
            });
            if saved.0.elapsed() >= SAVE_INTERVAL || saved.1 != self.ledger.count() {
                context.folder.save_campaign(self)?;
                saved = (Instant::now(), self.ledger.count());
            }
        }
        self.finished = self.has_reached(plan);
        context.folder.save_campaign(self)
    }

    /// What it has found so far. The CPU time is that of its earlier runs.
    pub fn summary(&self) -> Summary {
        let (versions, tally) = (self.versions.clone(), self.tally.clone());
        let mut summary = Summary::new("fuzz", versions, tally, self.ledger.findings(), self.elapsed);
        summary.cpu_seconds = self.earlier_cpu_seconds;
        summary.interrupted = !self.finished;
        summary.aspects.clone_from(&self.setup.rules.aspects);
        summary.behaviours = Some(self.guide.reach());
        summary.timeline = Some(self.timeline.clone());
        let options = (&self.setup.rules, self.setup.provoke_hazards, self.guided);
        summary.parts = vec![Part::of_campaign(self.seed, self.shard, &options, self.programs)];
        summary.extra.insert("seed".into(), self.seed.into());
        summary.remarks.push(format!("seed        {:>10}", self.seed));
        summary
    }

    fn has_reached(&self, plan: &Plan) -> bool {
        plan.cases.is_some_and(|cases| self.tally.cases >= cases) || plan.time.is_some_and(|time| self.elapsed >= time)
    }

    /// What keeps `plan` from going on with this campaign.
    fn mismatch(&self, context: &Context, plan: &Plan) -> Option<String> {
        let differences = [
            (plan.seed.is_some_and(|seed| seed != self.seed), format!("seed {}", self.seed)),
            (plan.shard != self.shard, format!("shard {}/{}", self.shard.index, self.shard.count)),
            (*context.crew.versions() != self.versions, self.versions.to_string()),
            (*context.crew.setup() != self.setup || plan.guided != self.guided, "other options".into()),
        ];
        differences.into_iter().find_map(|(differs, what)| differs.then_some(what))
    }

    fn round(&mut self, context: &Context, plan: &Plan, must_stop: impl Fn() -> bool + Sync) -> Result<()> {
        let room = plan.cases.map_or(u64::MAX, |cases| cases - self.tally.cases);
        let is_slow = self.setup.subject.is_external() || self.setup.provoke_hazards;
        let largest = if is_slow { LARGEST_SLOW_ROUND } else { LARGEST_ROUND };
        let size = self.programs.clamp(2, largest).min(room.div_ceil(CASES_PER_PROGRAM));
        let exhausted = self.ledger.exhausted();
        let batches = context.crew.map((self.programs..self.programs + size).collect(), |supervisor, nth| {
            (!must_stop()).then(|| self.run_program(supervisor, nth, &exhausted)).transpose()
        })?;
        let (mut sightings, mut room) = (Vec::new(), usize::try_from(room).unwrap_or(usize::MAX));
        for (lineage, batch, touches) in batches.into_iter().map_while(|batch| batch) {
            if room == 0 {
                break;
            }
            self.programs += 1;
            self.guide.learn(&lineage, &touches);
            let counted = batch.len().min(room);
            room -= counted;
            sightings.extend(batch.into_iter().take(counted).filter_map(|it| Sighting::or_count(it, &mut self.tally)));
        }
        self.ledger.settle(context, &mut sightings, &mut self.tally)?;
        for Sighting { outcome, .. } in sightings {
            if let (Verdict::Hazard { rule, .. }, false) = (outcome.verdict, outcome.divergences.is_empty()) {
                self.proven_rules.insert(rule);
            }
        }
        Ok(())
    }

    fn run_program(
        &self,
        supervisor: &mut Supervisor,
        nth: u64,
        exhausted: &[Circumstance],
    ) -> Result<(Lineage, Vec<Judged>, Vec<u32>)> {
        let number = self.shard.program(nth);
        let lineage = if self.guided { self.guide.choose(self.seed, number, nth) } else { Lineage::fresh(number) };
        let (mut batch, touches) = supervisor.fuzz(&lineage.entropy(self.seed), exhausted)?;
        for Judged { outcome, case } in &mut batch {
            if let (Some(case), Verdict::Hazard { rule, .. }) = (case, &outcome.verdict)
                && !self.proven_rules.contains(rule)
            {
                supervisor.provoke(case, outcome)?;
            }
        }
        Ok((lineage, batch, touches))
    }
}
