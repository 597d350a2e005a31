//! The implementations of a comparison, and the order in which they run.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use framediff_protocol::{Executable, Halt, Lack, Mode, Script, Subject, Trace};

use super::{Halted, Setup, Stage, Versions};
use crate::Result;
use crate::subjects::Side;

/// A subject in another process may take this many times as long as the engine or the reference, beyond the timeout.
const SLOWDOWN: u32 = 1000;
/// Less than a supervisor waits for its worker.
const LONGEST_RUN: Duration = Duration::from_secs(40);

/// Why a run must not go on to the sides; or else how long the guard took, if there is one and it came to the end.
pub(super) type Vetting = Result<Option<Duration>, Halted>;

/// An implementation, with its last run.
pub(super) struct Runner {
    subject: Box<dyn Subject>,
    loaded: Result<(), Halt>,
    pub trace: Trace,
}

impl Runner {
    pub fn new(subject: Box<dyn Subject>) -> Self {
        Runner { subject, loaded: Ok(()), trace: Trace::default() }
    }

    pub fn load(&mut self, executable: Executable<'_>) {
        self.loaded = self.subject.load(executable);
    }

    pub fn run(&mut self, mode: Mode<'_>) -> Result<(), Halt> {
        self.trace.clear();
        self.loaded.clone()?;
        self.subject.run(mode, &mut self.trace)
    }

    /// A crash counts only if it comes again in the new process, as an earlier case may have corrupted the old one.
    pub fn run_uncorrupted(&mut self, mode: Mode<'_>) -> Result<(), Halt> {
        match self.run(mode) {
            Err(Halt::Crashed(_)) => self.run(mode),
            ran => ran,
        }
    }

    /// Gives how long the run took. `yardstick` is how long it took an earlier side, if there was one.
    fn run_within(
        &mut self,
        mode: Mode<'_>,
        allowance: Allowance,
        yardstick: Option<Duration>,
    ) -> Result<Duration, Halt> {
        self.subject.allow(allowance.timeout + yardstick.map_or(LONGEST_RUN, |took| LONGEST_RUN.min(took * SLOWDOWN)));
        let started = Instant::now();
        self.run(mode)?;
        if yardstick.is_none() && self.trace.events() > allowance.most_events {
            return Err(Halt::OverBudget("events".into()));
        }
        Ok(started.elapsed())
    }
}

/// How far a run may go.
#[derive(Clone, Copy)]
pub(super) struct Allowance {
    /// The least time that a side in another process is given.
    pub timeout: Duration,
    /// Once one side has had more events, the others are not run.
    pub most_events: u32,
}

pub(super) struct Sides {
    /// The engine, when it is not the subject: it still runs first, to hold back hazards.
    guard: Option<Runner>,
    pub subject: Runner,
    pub reference: Runner,
    pub versions: Versions,
    /// Whether the engine's predictions are about this very reference.
    reference_is_embedded: bool,
    pub allowance: Allowance,
    touches: HashSet<u32>,
    pub on_stage: Box<dyn Fn(Stage)>,
}

impl Sides {
    pub fn new(setup: &Setup, subject: Box<dyn Subject>) -> Result<Sides> {
        let reference = setup.reference.start()?;
        Ok(Sides {
            versions: Versions {
                reference: reference.version(),
                subject: subject.version(),
                reference_lacks: reference.lacks().to_vec(),
                subject_lacks: subject.lacks().to_vec(),
            },
            guard: (setup.subject != Side::Engine).then(|| Side::Engine.start()).transpose()?.map(Runner::new),
            subject: Runner::new(subject),
            reference: Runner::new(reference),
            reference_is_embedded: setup.reference == Side::Embedded,
            allowance: Allowance { timeout: setup.timeout, most_events: u32::MAX },
            touches: HashSet::default(),
            on_stage: Box::new(|_| ()),
        })
    }

    pub fn load(&mut self, executable: Executable<'_>) {
        let runners = [
            (Stage::Guard, self.guard.as_mut()),
            (Stage::Subject, Some(&mut self.subject)),
            (Stage::Reference { vetted: false }, Some(&mut self.reference)),
        ];
        for (stage, runner) in runners {
            if let Some(runner) = runner {
                (self.on_stage)(stage);
                runner.load(executable);
            }
        }
    }

    /// The frame behaviours that the engine has touched since this was last asked.
    pub fn take_touches(&mut self) -> Vec<u32> {
        self.gather_touches();
        std::mem::take(&mut self.touches).into_iter().collect()
    }

    /// Adds what the engine has touched, and gives how many behaviours that makes since they were last taken.
    pub fn gather_touches(&mut self) -> usize {
        self.touches.extend(self.guard.as_mut().unwrap_or(&mut self.subject).subject.take_touches());
        self.touches.len()
    }

    /// The engine's last trace, if it runs on behalf of another subject.
    pub fn engine_trace(&self) -> Option<&Trace> {
        self.guard.as_ref().map(|guard| &guard.trace)
    }

    /// The last trace of the side that runs first.
    pub fn leading_trace(&self) -> &Trace {
        match &self.guard {
            None => &self.subject.trace,
            Some(guard) if guard.trace.events() >= self.reference.trace.events() => &guard.trace,
            Some(_) => &self.reference.trace,
        }
    }

    /// Runs the loaded program on each side, the engine first. With `heed_hazards` off, a hazard does not stop it.
    pub fn run(&mut self, mode: Mode<'_>, heed_hazards: bool) -> Result<(), Halted> {
        let vetting = self.vet(mode, heed_hazards);
        self.run_vetted(mode, vetting)
    }

    /// The first half of [`run`](Self::run): the engine's, if that is not the subject.
    pub fn vet(&mut self, mode: Mode<'_>, heed_hazards: bool) -> Vetting {
        if let Some(lack) = self.versions.lacks().find(|lack: &Lack| lack.prevents(mode)) {
            return Err((Stage::Subject, Halt::Unsupported(lack.to_string())));
        }
        let Some(guard) = &mut self.guard else { return Ok(None) };
        (self.on_stage)(Stage::Guard);
        match guard.run_within(mode, self.allowance, None) {
            // What the engine lacks matters only when it is the subject.
            Err(Halt::Unsupported(_)) => Ok(None),
            Err(Halt::Hazard { .. }) if !heed_hazards => Ok(None),
            ran => ran.map(Some).map_err(|halt| (Stage::Guard, halt)),
        }
    }

    /// Tells the sides which scripts have been vetted, and will now be run in this order.
    pub fn foresee(&mut self, scripts: &[&Script]) {
        for runner in [&mut self.reference, &mut self.subject] {
            if runner.loaded.is_ok() && !scripts.is_empty() {
                runner.subject.foresee(scripts);
            }
        }
    }

    /// The second half of [`run`](Self::run).
    pub fn run_vetted(&mut self, mode: Mode<'_>, vetting: Vetting) -> Result<(), Halted> {
        self.reference.trace.clear();
        let guard_took = vetting?;
        let run = |stage, runner: &mut Runner, yardstick| {
            (self.on_stage)(stage);
            runner.run_within(mode, self.allowance, yardstick).map_err(|halt| (stage, halt))
        };
        if self.guard.is_none() {
            let took = run(Stage::Subject, &mut self.subject, None)?;
            return run(Stage::Reference { vetted: self.reference_is_embedded }, &mut self.reference, Some(took))
                .map(drop);
        }
        let vetted = self.reference_is_embedded && guard_took.is_some();
        let reference_took = match run(Stage::Reference { vetted }, &mut self.reference, guard_took) {
            // An earlier case may have corrupted that process, and there is a new one now.
            Err((stage, Halt::Crashed(_))) if !self.reference_is_embedded => {
                run(stage, &mut self.reference, guard_took)
            }
            ran => ran,
        }?;
        match run(Stage::Subject, &mut self.subject, guard_took.or(Some(reference_took))) {
            Err((stage, Halt::OverBudget(_))) => Err((stage, Halt::Hung)),
            ran => ran.map(drop),
        }
    }
}
