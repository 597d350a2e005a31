//! The routine at the centre: compile a case, run it on both sides, and diff the traces.
//!
//! It runs in the calling process, which a crash of CPython takes down. Campaigns therefore call it through a
//! [`Supervisor`](crate::worker::Supervisor), while libFuzzer and tests call it directly.

mod outcome;

use std::time::Duration;

use framediff_protocol::{
    CASE_FILENAME, Case, CaseError, CompileRequest, Compiler, Executable, Halt, Mode, Program, Script, SourceText,
    Subject, Trace,
};
use framediff_reference::Reference;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Result;
use crate::diff::{Rules, diff};
use crate::generate::{Draft, Features};
use crate::subjects::{self, Side};
pub use outcome::{Judged, Outcome, Stage, Verdict};

/// What is compared with what, and how.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setup {
    /// What is judged.
    pub subject: Side,
    /// What it is judged by.
    pub reference: Side,
    /// What counts as a difference.
    pub rules: Rules,
    /// Whether hazards are run on CPython after all, to see it die.
    pub provoke_hazards: bool,
    /// The longest that reducing the case of one finding may take.
    pub reduce_time: Duration,
}

impl Default for Setup {
    /// The engine against the embedded CPython, in every detail.
    fn default() -> Self {
        Setup {
            subject: Side::Engine,
            reference: Side::Embedded,
            rules: Rules::strict(),
            provoke_hazards: false,
            reduce_time: Duration::from_secs(10),
        }
    }
}

/// The names and exact versions of the two sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    /// Such as `CPython 3.14.8`.
    pub reference: String,
    /// Likewise.
    pub subject: String,
}

/// The marshalled module code of a program.
pub fn compile(compiler: &dyn Compiler, program: &Program) -> Result<Vec<u8>, CaseError> {
    match program {
        Program::Source(source) => {
            let request =
                CompileRequest { source: SourceText::Bytes(source), filename: CASE_FILENAME, mode: "exec", flags: 0 };
            compiler.compile(&request).marshal.map_err(|error| {
                let line = error.location.as_ref().and_then(|location| usize::try_from(location.lineno?).ok());
                CaseError::at(line.unwrap_or(1).max(1), error.to_string())
            })
        }
        Program::Code(text) => {
            crate::listing::to_marshal(text).map_err(|error| CaseError::at(error.line, error.message))
        }
    }
}

/// A subject, with its last trace.
struct Runner {
    subject: Box<dyn Subject>,
    loaded: Result<(), Halt>,
    trace: Trace,
}

impl Runner {
    fn new(subject: Box<dyn Subject>) -> Self {
        Runner { subject, loaded: Ok(()), trace: Trace::default() }
    }

    fn run(&mut self, mode: Mode<'_>) -> Result<(), Halt> {
        self.trace.clear();
        self.loaded.clone()?;
        self.subject.run(mode, &mut self.trace)
    }
}

/// Both sides of a comparison, ready to run cases.
pub struct Comparer {
    compiler: Reference,
    /// The engine, when it is not the subject: it still runs first, to hold back hazards.
    guard: Option<Runner>,
    subject: Runner,
    reference: Runner,
    setup: Setup,
    on_stage: Box<dyn Fn(Stage)>,
}

impl Comparer {
    /// Starts both sides.
    pub fn new(setup: &Setup) -> Result<Self> {
        Comparer::with_subject(setup, setup.subject.start()?)
    }

    /// Judges `subject` in the place of the one that `setup` names.
    pub fn with_subject(setup: &Setup, subject: Box<dyn Subject>) -> Result<Self> {
        let compiler = subjects::embedded()?;
        let guard = (setup.subject != Side::Engine).then(|| Side::Engine.start()).transpose()?;
        Ok(Comparer {
            compiler,
            guard: guard.map(Runner::new),
            subject: Runner::new(subject),
            reference: Runner::new(setup.reference.start()?),
            setup: setup.clone(),
            on_stage: Box::new(|_| ()),
        })
    }

    /// Who the sides are.
    pub fn versions(&self) -> Versions {
        Versions { reference: self.reference.subject.version(), subject: self.subject.subject.version() }
    }

    /// The CPython in this process, which compiles for both sides.
    pub fn embedded(&self) -> &Reference {
        &self.compiler
    }

    /// What generated cases may use.
    pub fn features(&self) -> Features {
        Features::ALL
    }

    /// The program or code object that `entropy` describes.
    pub fn draft(&self, entropy: &[u8]) -> Draft {
        Draft::any(entropy, self.features(), &self.compiler)
    }

    /// The frame behaviours that the engine has touched since this was last asked.
    pub fn take_touches(&mut self) -> Vec<u32> {
        self.guard.as_mut().unwrap_or(&mut self.subject).subject.take_touches()
    }

    /// Has `listener` told of each stage before it starts.
    pub fn on_stage(&mut self, listener: impl Fn(Stage) + 'static) {
        self.on_stage = Box::new(listener);
    }

    /// Compares one case: a run under its script, then a plain run.
    pub fn check(&mut self, case: &Case) -> Result<Outcome, CaseError> {
        self.load(&case.program)?;
        let outcome = self.compare(&case.program, Mode::Traced(&case.script));
        Ok(self.with_plain_run(&case.program, outcome))
    }

    /// Compares the program that `entropy` describes: as it is, and then under each of its scripts.
    pub fn fuzz(&mut self, entropy: &[u8]) -> Vec<Judged> {
        let draft = self.draft(entropy);
        self.batch(&draft.program(), |unscripted| draft.scripts(unscripted))
    }

    /// Compares `program` as it is, and then under each script that `aim` makes from that first trace.
    pub fn batch(&mut self, program: &Program, aim: impl FnOnce(&Trace) -> Vec<Script>) -> Vec<Judged> {
        if let Err(error) = self.load(program) {
            return vec![Judged { outcome: uncompilable(&error), case: None }];
        }
        let unscripted = self.compare(program, Mode::Traced(&Script::default()));
        let is_endless = matches!(unscripted.verdict, Verdict::OverBudget(_));
        let scripts = if is_endless { Vec::new() } else { aim(self.leading_trace()) };
        let unscripted = self.with_plain_run(program, unscripted);
        let mut judged = vec![self.judge(unscripted, program, Script::default())];
        for script in scripts {
            let outcome = self.compare(program, Mode::Traced(&script));
            judged.push(self.judge(outcome, program, script));
        }
        judged
    }

    /// The cases that [`fuzz`](Self::fuzz) compares, without running any of their scripts.
    pub fn cases(&mut self, entropy: &[u8]) -> Vec<Case> {
        let draft = self.draft(entropy);
        let (program, mut scripts) = (draft.program(), vec![Script::default()]);
        self.batch(&program, |unscripted| {
            scripts.extend(draft.scripts(unscripted));
            Vec::new()
        });
        scripts.into_iter().map(|script| Case::new(program.clone(), script)).collect()
    }

    /// Runs a case on the reference with no guard. The process must not be used again, whether it survives or not.
    pub fn provoke(&mut self, case: &Case) -> Result<(), CaseError> {
        self.load(&case.program)?;
        (self.on_stage)(Stage::Reference { vetted: false });
        // Damage to the heap often shows only when the memory is used again.
        for mode in [Mode::Traced(&case.script), Mode::Plain].repeat(3) {
            _ = self.reference.run(mode);
        }
        Ok(())
    }

    fn judge(&self, outcome: Outcome, program: &Program, script: Script) -> Judged {
        let is_wanted = match outcome.verdict {
            Verdict::Hazard { .. } => self.setup.provoke_hazards,
            _ => outcome.verdict == Verdict::Diverged,
        };
        Judged { outcome, case: is_wanted.then(|| Case::new(program.clone(), script)) }
    }

    fn load(&mut self, program: &Program) -> Result<(), CaseError> {
        (self.on_stage)(Stage::Compiler);
        let marshal = compile(&self.compiler, program)?;
        let runners = [
            (Stage::Guard, self.guard.as_mut()),
            (Stage::Subject, Some(&mut self.subject)),
            (Stage::Reference { vetted: false }, Some(&mut self.reference)),
        ];
        for (stage, runner) in runners {
            if let Some(runner) = runner {
                (self.on_stage)(stage);
                runner.loaded = runner.subject.load(Executable { program, marshal: &marshal });
            }
        }
        Ok(())
    }

    /// The last trace of the side that runs first.
    fn leading_trace(&self) -> &Trace {
        match &self.guard {
            _ if self.setup.subject == Side::Engine => &self.subject.trace,
            Some(guard) if guard.trace.events() >= self.reference.trace.events() => &guard.trace,
            _ => &self.reference.trace,
        }
    }

    fn with_plain_run(&mut self, program: &Program, mut outcome: Outcome) -> Outcome {
        if outcome.was_compared() {
            outcome.merge(self.compare(program, Mode::Plain));
        }
        outcome
    }

    fn compare(&mut self, program: &Program, mode: Mode<'_>) -> Outcome {
        let cut_short = match self.run_sides(mode) {
            Ok(()) => None,
            // The engine came to an end within the same budget, so the traces should differ somewhere before the cut.
            Err((Stage::Reference { vetted: true }, Halt::OverBudget(limit))) if self.setup.subject == Side::Engine => {
                Some(limit)
            }
            Err((stage, halt)) => return Outcome::of_halt(stage, halt),
        };
        let reference = &self.reference.trace;
        let divergences = diff(program, reference, &self.subject.trace, &self.setup.rules);
        let (verdict, reference_digest) = match divergences[..] {
            [] => (cut_short.map_or(Verdict::Agreed, Verdict::OverBudget), 0),
            _ => (Verdict::Diverged, xxh3_64(reference.text().as_bytes())),
        };
        Outcome { verdict, divergences, events: reference.events(), jumped: reference.jumped(), reference_digest }
    }

    fn run_sides(&mut self, mode: Mode<'_>) -> Result<(), (Stage, Halt)> {
        let run = |stage, runner: &mut Runner| {
            (self.on_stage)(stage);
            runner.run(mode).map_err(|halt| (stage, halt))
        };
        if self.setup.subject == Side::Engine {
            run(Stage::Subject, &mut self.subject)?;
            return run(Stage::Reference { vetted: self.setup.reference == Side::Embedded }, &mut self.reference);
        }
        self.reference.trace.clear();
        let vetted = match self.guard.as_mut().map(|guard| run(Stage::Guard, guard)) {
            // What the engine lacks matters only when it is the subject.
            None | Some(Err((_, Halt::Unsupported(_)))) => false,
            Some(Err(halted)) => return Err(halted),
            Some(Ok(())) => self.setup.reference == Side::Embedded,
        };
        run(Stage::Reference { vetted }, &mut self.reference)?;
        run(Stage::Subject, &mut self.subject).map_err(|(stage, halt)| match halt {
            Halt::OverBudget(_) => (stage, Halt::Hung),
            other => (stage, other),
        })
    }
}

/// A generated program must compile, so one that does not is counted where it will be seen.
pub(crate) fn uncompilable(error: &CaseError) -> Outcome {
    Verdict::Unsupported(format!("a generated program that does not compile ({})", error.message)).into()
}
