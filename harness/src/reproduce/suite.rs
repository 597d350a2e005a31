//! A compact suite: for each frame behaviour that the engine knows, a small case that touches it.

use std::cell::Cell;
use std::collections::BTreeSet;
use std::slice;

use framediff_engine::{Behaviour, Touch};
use framediff_protocol::{Case, Executable, Mode, Program, Script, Subject, Trace};
use framediff_reference::Reference;

use super::statements::Statements;
use super::trial::Python;
use super::unittest::{Test, render};
use super::{Assertion, Watch, seeds};
use crate::compare::{Setup, compile};
use crate::corpus::{self, CaseFile};
use crate::generate::{Draft, Features, entropy};
use crate::reduce::reduce;
use crate::subjects::{self, Side};
use crate::{Error, Result};

/// Counted in candidates and not in seconds, so that the suite is the same on any machine.
const REDUCTION_ATTEMPTS: u32 = 400;

/// Tests, and the behaviours that none of them touches.
pub struct Suite {
    /// In the order in which they were found.
    pub tests: Vec<Test>,
    /// By name.
    pub uncovered: Vec<String>,
}

/// The engine, as a judge of what a case touches.
struct Survey {
    compiler: Reference,
    engine: Box<dyn Subject>,
    trace: Trace,
    catalogue: Vec<Behaviour>,
}

impl Survey {
    /// Indexes into the catalogue; none for a case that the engine does not run to its end, such as a hazard.
    fn behaviours(&mut self, case: &Case) -> BTreeSet<usize> {
        let Ok(marshal) = compile(&self.compiler, &case.program) else { return BTreeSet::new() };
        let loaded = self.engine.load(Executable { program: &case.program, marshal: &marshal });
        let ran = loaded.and_then(|()| self.engine.run(Mode::Traced(&case.script), &mut self.trace));
        let touches = self.engine.take_touches().into_iter().filter(|_| ran.is_ok());
        touches
            .filter_map(|touch| self.catalogue.iter().position(|each| each.touches().contains(&Touch(touch))))
            .collect()
    }

    /// A small form of `case` that touches all of `wanted`.
    fn shrink(&mut self, case: &Case, wanted: &BTreeSet<usize>) -> Case {
        let attempts = Cell::new(0);
        let keeps_them = |candidate: &Case| {
            attempts.set(attempts.get() + 1);
            self.behaviours(candidate).is_superset(wanted)
        };
        reduce(case, || attempts.get() >= REDUCTION_ATTEMPTS, keeps_them)
    }
}

/// The tests so far, and what is left to cover.
struct Builder {
    python: Python,
    survey: Survey,
    uncovered: BTreeSet<usize>,
    tests: Vec<Test>,
}

impl Builder {
    /// Makes a test of `case` if it touches something new, and the reference passes that test.
    fn offer(&mut self, case: &Case) -> Result<()> {
        let new = &self.survey.behaviours(case) & &self.uncovered;
        if new.is_empty() {
            return Ok(());
        }
        let case = self.survey.shrink(case, &new);
        let Some(statements) = Statements::new(&case, &Watch::Everything, true) else { return Ok(()) };
        let Some(expected) = self.python.observe(&statements)? else { return Ok(()) };
        let test = Test {
            name: format!("{:03}", self.tests.len() + 1),
            remarks: new.iter().map(|&index| self.survey.catalogue[index].to_string()).collect(),
            case,
            assertion: Assertion { watch: Watch::Everything, is_traced: true, actual: "seen".into(), expected },
        };
        if self.python.run(&render(slice::from_ref(&test), ""))?.succeeded() {
            self.uncovered = &self.uncovered - &new;
            self.tests.push(test);
        }
        Ok(())
    }
}

/// Searches the corpus and the first `programs` generated programs, telling `on_program` of each of the latter.
/// Expectations come from `reference`.
pub fn build(reference: &Side, programs: u64, on_program: impl Fn()) -> Result<Suite> {
    let python = Python::of(reference, &Setup::default())
        .ok_or_else(|| Error::Usage("the engine cannot be the reference".into()))?;
    let catalogue: Vec<_> = Behaviour::all().collect();
    let uncovered = (0..catalogue.len()).collect();
    let survey =
        Survey { compiler: subjects::embedded()?, engine: Side::Engine.start()?, trace: Trace::default(), catalogue };
    let mut builder = Builder { python, survey, uncovered, tests: Vec::new() };
    seeds::cases().try_for_each(|case| builder.offer(&case))?;
    for number in 0..programs {
        // Another implementation may fairly do without these, or time them otherwise.
        let features = Features::ALL - Features::C_API - Features::BYTECODE - Features::FINALIZERS;
        let draft = Draft::new(&entropy(0, number), features);
        builder.survey.behaviours(&Case::new(draft.program(), Script::default()));
        for script in [Script::default()].into_iter().chain(draft.scripts(&builder.survey.trace)) {
            builder.offer(&Case::new(draft.program(), script))?;
        }
        on_program();
    }
    let portable = |case: &Case| {
        matches!(case.program, Program::Source(_)) && case.marks.reference_bug.is_none() && case.marks.prints.is_empty()
    };
    corpus::built_in().iter().flat_map(CaseFile::load).filter(portable).try_for_each(|case| builder.offer(&case))?;
    let uncovered = builder.uncovered.iter().map(|&index| builder.survey.catalogue[index].to_string()).collect();
    Ok(Suite { tests: builder.tests, uncovered })
}
