//! The routine at the centre: compile a case, run it on both sides, and diff the traces.
//!
//! It runs in the calling process, which a crash of CPython takes down. Campaigns therefore call it through a
//! [`Supervisor`](crate::worker::Supervisor), while libFuzzer and tests call it directly.

mod excuses;
mod generated;
mod outcome;
mod setup;
mod sides;

use framediff_protocol::{
    CASE_FILENAME, Case, CaseError, CompileRequest, Compiler, Detail, EventKind, Executable, Halt, Lack, Mode, Program,
    Script, SourceText, Subject, Trace,
};
use framediff_reference::Reference;
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::diff::{self, Aspect, Circumstance, Course, Diff, Divergence, Rules, diff};
use crate::subjects::{self, Side};
pub use excuses::OBSERVER_RULE;
pub(crate) use generated::uncompilable;
pub use outcome::{Judged, Outcome, Stage, Verdict};
pub use setup::{Setup, Versions};
use sides::{Allowance, Runner, Sides, Vetting};

/// A reducer's tries get this many times less than the timeout. Its result is confirmed with all of it.
const HASTE: u32 = 8;

/// Who was halted, and by what.
pub type Halted = (Stage, Halt);

/// The marshalled module code of a program.
pub fn compile(compiler: &dyn Compiler, program: &Program) -> Result<Vec<u8>, CaseError> {
    match program {
        Program::Source(source) => {
            let request =
                CompileRequest { source: SourceText::Bytes(source), filename: CASE_FILENAME, mode: "exec", flags: 0 };
            compiler.compile(&request).marshal.map_err(|error| {
                let line = error.location.as_ref().and_then(|location| usize::try_from(location.lineno?).ok());
                let is_too_large = error.type_name == "MemoryError" && error.message.is_empty();
                let cause =
                    if is_too_large { "CPython runs out of memory compiling this".into() } else { error.to_string() };
                CaseError::at(line.unwrap_or(1).max(1), cause)
            })
        }
        Program::Code(text) => {
            crate::listing::to_marshal(text).map_err(|error| CaseError::at(error.line, error.message))
        }
    }
}

/// Both sides of a comparison, ready to run cases.
pub struct Comparer {
    compiler: Reference,
    sides: Sides,
    /// The reference again, posing as the subject. Started on first need, and empty within if that failed.
    witness: Option<Option<Runner>>,
    setup: Setup,
    exhausted: Vec<Circumstance>,
}

impl Comparer {
    /// Starts both sides.
    pub fn new(setup: &Setup) -> Result<Self> {
        Comparer::with_subject(setup, setup.subject.start()?)
    }

    /// Judges `subject` in the place of the one that `setup` names.
    pub fn with_subject(setup: &Setup, subject: Box<dyn Subject>) -> Result<Self> {
        let (sides, mut setup) = (Sides::new(setup, subject)?, setup.clone());
        // Another implementation may time its finalisers as it likes. Between releases of CPython, that is a change.
        if [&sides.versions.subject, &sides.versions.reference].iter().all(|name| name.starts_with("CPython ")) {
            setup.rules.details.push(Detail::Finalisers);
        }
        Ok(Comparer { compiler: subjects::embedded()?, sides, witness: None, setup, exhausted: Vec::new() })
    }

    /// Who the sides are.
    pub fn versions(&self) -> Versions {
        self.sides.versions.clone()
    }

    /// The CPython in this process, which compiles for both sides.
    pub fn embedded(&self) -> &Reference {
        &self.compiler
    }

    /// The frame behaviours that the engine has touched since this was last asked.
    pub fn take_touches(&mut self) -> Vec<u32> {
        self.sides.take_touches()
    }

    /// Has `listener` told of each stage before it starts.
    pub fn on_stage(&mut self, listener: impl Fn(Stage) + 'static) {
        self.sides.on_stage = Box::new(listener);
    }

    /// Compares one case: a run under its script, then a plain run.
    pub fn check(&mut self, case: &Case) -> Result<Outcome, CaseError> {
        let Case { program, script, marks } = case;
        let marshal = self.load(program, &marks.prints)?;
        let heed_hazards = self.sides.versions.has_modelled_reference() || marks.expect.is_some();
        let mut outcome = self.compare(program, self.mode(script), heed_hazards);
        if outcome.verdict == Verdict::Agreed {
            outcome.idle_steps = script.idle_steps(&self.sides.reference.trace);
        }
        let mut outcome = self.with_plain_run(program, outcome, heed_hazards);
        if marks.minimal {
            outcome.divergences = outcome.divergences.into_iter().map(Divergence::in_a_minimal_case).collect();
        }
        let has_crashed = outcome.divergences.iter().all(|divergence| divergence.aspect == Aspect::Crash);
        if outcome.verdict == Verdict::Diverged
            && let Some(hazard) = self.observer(Executable { program, marshal: &marshal }, script, has_crashed)
        {
            return Ok(hazard.into());
        }
        Ok(outcome)
    }

    /// Like [`check`](Self::check), but gives up early on a case that is slow or has more than `most_events`.
    pub fn attempt(&mut self, case: &Case, most_events: u32) -> Result<Outcome, CaseError> {
        let hasty = Allowance { timeout: self.setup.timeout / HASTE, most_events };
        let usual = std::mem::replace(&mut self.sides.allowance, hasty);
        let outcome = self.check(case);
        self.sides.allowance = usual;
        outcome
    }

    /// Runs a case on the reference with no guard. The process must not be used again, whether it survives or not.
    pub fn provoke(&mut self, case: &Case) -> Result<(), CaseError> {
        self.load(&case.program, &case.marks.prints)?;
        (self.sides.on_stage)(Stage::Reference { vetted: false });
        // Damage to the heap often shows only when the memory is used again.
        for mode in [Mode::Traced(&case.script), Mode::Plain].repeat(3) {
            _ = self.sides.reference.run(mode);
        }
        Ok(())
    }

    /// Runs a case on both sides and compares nothing. Gives its marshalled code, and what halted it.
    pub fn run_once(&mut self, case: &Case, is_plain: bool) -> Result<(Vec<u8>, Option<Halted>), CaseError> {
        let marshal = self.load(&case.program, &case.marks.prints)?;
        self.sides.subject.trace.clear();
        let mode = if is_plain { Mode::Plain } else { self.mode(&case.script) };
        Ok((marshal, self.sides.run(mode, self.sides.versions.has_modelled_reference()).err()))
    }

    /// The traces of the last run, the reference's first, and the rules to read them by.
    pub fn last_traces(&self) -> ([&Trace; 2], &Rules) {
        ([&self.sides.reference.trace, &self.sides.subject.trace], &self.setup.rules)
    }

    /// Takes up a program that `prints` these details, and gives its marshalled code.
    fn load(&mut self, program: &Program, prints: &[Detail]) -> Result<Vec<u8>, CaseError> {
        let rules = &mut self.setup.rules;
        rules.ignores_output = !prints.iter().all(|&detail| rules.compares(detail));
        (self.sides.on_stage)(Stage::Compiler);
        let marshal = compile(&self.compiler, program)?;
        self.sides.load(Executable { program, marshal: &marshal });
        Ok(marshal)
    }

    /// How to run `script`. Where a side cannot trace, a program is still compared by what it prints.
    fn mode<'a>(&self, script: &'a Script) -> Mode<'a> {
        let cannot_trace = self.sides.versions.lacks().any(|lack| lack == Lack::Settrace);
        if cannot_trace && script.steps.is_empty() { Mode::Plain } else { Mode::Traced(script) }
    }

    fn with_plain_run(&mut self, program: &Program, mut outcome: Outcome, heed_hazards: bool) -> Outcome {
        // Once the traced runs have parted, the plain ones would show the same cause under another name.
        if outcome.was_compared() && outcome.course == Course::Together {
            outcome.merge(self.compare(program, Mode::Plain, heed_hazards));
        }
        outcome
    }

    fn compare(&mut self, program: &Program, mode: Mode<'_>, heed_hazards: bool) -> Outcome {
        let vetting = self.sides.vet(mode, heed_hazards);
        let outcome = self.compare_vetted(program, mode, vetting);
        outcome.was_compared().then(|| self.missing_module(program)).flatten().map_or(outcome, Outcome::from)
    }

    fn compare_vetted(&mut self, program: &Program, mode: Mode<'_>, vetting: Vetting) -> Outcome {
        let waits_for_opcodes = mode.steps().iter().any(|step| step.trigger.event == EventKind::Opcode);
        if waits_for_opcodes && !self.setup.rules.compares(Detail::Opcodes) {
            return Verdict::Unsupported(Lack::Bytecode.to_string()).into();
        }
        let mut outcome = match self.sides.run_vetted(mode, vetting) {
            Ok(()) => self.diff(program, mode, Verdict::Agreed),
            // The engine came to an end within the same budget, so the traces should differ somewhere before the cut.
            Err((Stage::Reference { vetted: true }, Halt::OverBudget(limit))) if self.setup.subject == Side::Engine => {
                self.diff(program, mode, Verdict::OverBudget(limit))
            }
            Err((stage, halt)) => {
                let mut outcome = Outcome::of_halt(stage, halt);
                if let (Stage::Subject, [death]) = (stage, &mut outcome.divergences[..]) {
                    diff::situate(death, program, mode.steps(), &self.sides.reference.trace);
                    outcome.events = self.sides.reference.trace.events();
                }
                outcome
            }
        };
        outcome
            .divergences
            .iter_mut()
            .for_each(|divergence| divergence.evidence.is_plain = matches!(mode, Mode::Plain));
        outcome
    }

    fn diff(&self, program: &Program, mode: Mode<'_>, if_alike: Verdict) -> Outcome {
        let reference = &self.sides.reference.trace;
        let Diff { divergences, course } =
            diff(program, mode.steps(), reference, &self.sides.subject.trace, &self.setup.rules);
        let (verdict, reference_digest) = match (&divergences[..], course) {
            ([], Course::Excused(lack)) => (Verdict::Unsupported(lack.to_string()), 0),
            ([], _) => (if_alike, 0),
            _ => (Verdict::Diverged, xxh3_64(reference.text().as_bytes())),
        };
        Outcome {
            verdict,
            divergences,
            course,
            events: reference.events(),
            jumped: reference.jumped(),
            reference_digest,
            idle_steps: Vec::new(),
        }
    }
}
