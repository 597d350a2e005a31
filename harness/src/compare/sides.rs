//! The implementations of a comparison, and the order in which they run.

use std::time::{Duration, Instant};

use foldhash::HashSet;
use framediff_protocol::{Executable, Halt, Lack, Mode, Script, Subject, Trace};

use super::{Setup, Stage, Versions};
use crate::Result;
use crate::subjects::Side;

/// A subject in another process may take this many times as long as the engine or the reference, beyond the timeout.
const SLOWDOWN: u32 = 1000;
/// Less than a supervisor waits for its worker.
const LONGEST_RUN: Duration = Duration::from_secs(40);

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

    /// Whether, under `script`, the engine meets a hazard or touches a behaviour that it has not since last asked.
    pub fn is_novel(&mut self, script: &Script) -> bool {
        let before = self.gather_touches();
        let halted = self.guard.as_mut().is_none_or(|guard| guard.run(Mode::Traced(script)).is_err());
        self.gather_touches() > before || halted
    }

    /// Gives how many there are by now.
    fn gather_touches(&mut self) -> usize {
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
    pub fn run(&mut self, mode: Mode<'_>, heed_hazards: bool) -> Result<(), (Stage, Halt)> {
        self.reference.trace.clear();
        if let Some(lack) = self.versions.lacks().find(|lack: &Lack| lack.prevents(mode)) {
            return Err((Stage::Subject, Halt::Unsupported(lack.to_string())));
        }
        let Allowance { timeout, most_events } = self.allowance;
        let run = |stage, runner: &mut Runner, yardstick: Option<Duration>| {
            let is_leading = yardstick.is_none();
            (self.on_stage)(stage);
            runner.subject.allow(yardstick.map_or(LONGEST_RUN, |took| timeout + LONGEST_RUN.min(took * SLOWDOWN)));
            let started = Instant::now();
            runner.run(mode).map_err(|halt| (stage, halt))?;
            if is_leading && runner.trace.events() > most_events {
                return Err((Stage::Guard, Halt::OverBudget("events".into())));
            }
            Ok(started.elapsed())
        };
        let Some(guard) = &mut self.guard else {
            let took = run(Stage::Subject, &mut self.subject, None)?;
            return run(Stage::Reference { vetted: self.reference_is_embedded }, &mut self.reference, Some(took))
                .map(drop);
        };
        let engine_took = match run(Stage::Guard, guard, None) {
            // What the engine lacks matters only when it is the subject.
            Err((_, Halt::Unsupported(_))) => None,
            Err((_, Halt::Hazard { .. })) if !heed_hazards => None,
            ran => Some(ran?),
        };
        let vetted = self.reference_is_embedded && engine_took.is_some();
        let reference_took = run(Stage::Reference { vetted }, &mut self.reference, engine_took)?;
        match run(Stage::Subject, &mut self.subject, engine_took.or(Some(reference_took))) {
            Err((stage, Halt::OverBudget(_))) => Err((stage, Halt::Hung)),
            ran => ran.map(drop),
        }
    }
}
