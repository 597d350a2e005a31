//! Keeping a worker alive, and turning its death into the outcome of the one case that caused it.

use framediff_protocol::{Case, CaseError, Halt, Script};

use super::process::Worker;
use super::{Answer, Death, Job, Launcher};
use crate::compare::{Judged, Outcome, Setup, Stage, Verdict, Versions, uncompilable};
use crate::diff::{Aspect, Circumstance, Divergence};
use crate::generate::{Draft, Features};
use crate::{Error, Result};

/// A worker is replaced after this many jobs, so that whatever cases leak stays bounded.
const JOBS_PER_WORKER: u32 = 5000;

/// Runs jobs in a worker process, which it starts on first need and replaces when it dies.
///
/// A worker ends with the thread that started it, so use a supervisor from threads that outlive it.
pub struct Supervisor {
    launcher: Launcher,
    setup: Setup,
    worker: Option<(Worker, Versions)>,
    jobs_done: u32,
    deaths: u64,
}

impl Supervisor {
    /// A supervisor with no worker yet.
    pub fn new(launcher: Launcher, setup: Setup) -> Self {
        Supervisor { launcher, setup, worker: None, jobs_done: 0, deaths: 0 }
    }

    /// Who the sides are.
    pub fn versions(&mut self) -> Result<Versions> {
        Ok(self.worker()?.1.clone())
    }

    /// How many workers have died since this was last asked.
    pub fn take_deaths(&mut self) -> u64 {
        std::mem::take(&mut self.deaths)
    }

    /// Has the worker do `job`. It is an error only if no worker can be started.
    pub fn request(&mut self, job: &Job) -> Result<Result<Answer, Death>> {
        let answer = self.worker()?.0.request(job);
        self.jobs_done += 1;
        self.deaths += u64::from(answer.is_err());
        if answer.is_err() || self.jobs_done >= JOBS_PER_WORKER {
            self.worker = None;
        }
        Ok(answer)
    }

    /// Compares one case. A crash or hang of either side is an outcome; the inner error is for an invalid program.
    pub fn check(&mut self, case: &Case) -> Result<Result<Outcome, CaseError>> {
        self.compare(case, &Job::Check(case.clone()))
    }

    /// Like [`check`](Self::check), but gives up early on a case that is slow or has more than `most_events`.
    pub fn attempt(&mut self, case: &Case, most_events: u32) -> Result<Result<Outcome, CaseError>> {
        self.compare(case, &Job::Attempt(case.clone(), most_events))
    }

    fn compare(&mut self, case: &Case, job: &Job) -> Result<Result<Outcome, CaseError>> {
        match self.request(job)? {
            Ok(Answer::Checked(Ok(mut outcome))) => self.provoke(case, &mut outcome).map(|()| Ok(outcome)),
            Ok(Answer::Checked(invalid)) => Ok(invalid),
            Ok(other) => Err(unexpected(&other)),
            Err(death) => Ok(Ok(Outcome::of_halt(death.stage, death.halt))),
        }
    }

    /// Like [`check`](Self::check), in a process that has run nothing else.
    pub fn check_afresh(&mut self, case: &Case) -> Result<Result<Outcome, CaseError>> {
        self.worker = None;
        self.check(case)
    }

    /// The outcome that counts for a case that had divergences `first`. An earlier case may have poisoned that worker,
    /// and a reference that does not repeat itself is no oracle.
    pub fn confirm(&mut self, case: &Case, first: &Outcome) -> Result<Outcome> {
        let mut digest = first.reference_digest;
        for _ in 0..2 {
            let again = self.check_afresh(case)?.unwrap_or_else(|error| uncompilable(&error));
            if again.divergences.is_empty() || again.reference_digest == digest {
                return Ok(again);
            }
            digest = again.reference_digest;
        }
        let explanation = "the reference does something else on every run".into();
        Ok(Verdict::Hazard { rule: "nondeterminism".into(), explanation }.into())
    }

    /// The frame behaviours that the worker's checks have touched since this was last asked.
    pub fn take_touches(&mut self) -> Result<Vec<u32>> {
        Ok(if let Ok(Answer::Fuzzed(_, touches)) = self.request(&Job::Touches)? { touches } else { Vec::new() })
    }

    /// Compares the cases that `entropy` describes. Also gives what they touched, unless they killed the worker.
    pub fn fuzz(&mut self, entropy: &[u8], exhausted: &[Circumstance]) -> Result<(Vec<Judged>, Vec<u32>)> {
        match self.request(&Job::Fuzz(entropy.to_vec(), exhausted.to_vec()))? {
            Ok(Answer::Fuzzed(judged, touches)) => Ok((judged, touches)),
            Ok(other) => Err(unexpected(&other)),
            Err(_) => {
                let judged = self.cases(entropy)?.into_iter().map(|case| self.judge(case));
                Ok((judged.collect::<Result<_>>()?, Vec::new()))
            }
        }
    }

    /// One of the cases that `entropy` describes, unless merely running its file could crash CPython.
    pub fn sample(&mut self, entropy: &[u8], number: u64) -> Result<Option<Case>> {
        match self.request(&Job::Sample(entropy.to_vec(), number))? {
            Ok(Answer::Cases(mut cases)) => Ok(cases.pop()),
            Ok(other) => Err(unexpected(&other)),
            Err(_) => Ok(None),
        }
    }

    /// The cases that `entropy` describes. A program that kills its worker gets no scripts.
    fn cases(&mut self, entropy: &[u8]) -> Result<Vec<Case>> {
        for job in [Job::Generate, Job::Draft] {
            match self.request(&job(entropy.to_vec()))? {
                Ok(Answer::Cases(cases)) => return Ok(cases),
                Ok(other) => return Err(unexpected(&other)),
                Err(_) => {}
            }
        }
        Ok(vec![Case::new(Draft::new(entropy, Features::ALL).program(), Script::default())])
    }

    /// If hazards are to be provoked and `case` is one, its rule. This does not provoke it.
    pub fn rule_to_provoke(&mut self, case: &Case) -> Result<Option<String>> {
        let answer = self.setup.provoke_hazards.then(|| self.request(&Job::Check(case.clone()))).transpose()?;
        Ok(match answer {
            Some(Ok(Answer::Checked(Ok(Outcome { verdict: Verdict::Hazard { rule, .. }, .. })))) => Some(rule),
            _ => None,
        })
    }

    /// If hazards are to be provoked and `outcome` is one, runs its case in a throwaway process and notes any death.
    pub fn provoke(&mut self, case: &Case, outcome: &mut Outcome) -> Result<()> {
        let (Verdict::Hazard { rule, explanation }, true) = (&outcome.verdict, self.setup.provoke_hazards) else {
            return Ok(());
        };
        let (mut throwaway, _) = Worker::start(&self.launcher, &self.setup)?;
        if let Err(Death { stage: Stage::Reference { .. }, halt }) = throwaway.request(&Job::Provoke(case.clone())) {
            let (aspect, verb) = if halt == Halt::Hung { (Aspect::Hang, "hangs") } else { (Aspect::Crash, "crashes") };
            let difference = format!("CPython {verb} on hazard {rule}");
            outcome.divergences =
                vec![Divergence::death_of_reference(aspect, difference, halt.to_string(), explanation.clone())];
        }
        Ok(())
    }

    fn judge(&mut self, case: Case) -> Result<Judged> {
        let outcome = self.check(&case)?.unwrap_or_else(|error| uncompilable(&error));
        Ok(Judged { case: (!outcome.divergences.is_empty()).then_some(case), outcome })
    }

    fn worker(&mut self) -> Result<&mut (Worker, Versions)> {
        let running = match self.worker.take() {
            Some(running) => running,
            None => {
                self.jobs_done = 0;
                Worker::start(&self.launcher, &self.setup)?
            }
        };
        Ok(self.worker.insert(running))
    }
}

pub(crate) fn unexpected(answer: &Answer) -> Error {
    Error::Failure(format!("a worker gave the wrong kind of answer: {answer:?}"))
}
