//! A compact suite: for each frame behaviour that the engine knows, a small case that touches it.

use std::cell::Cell;
use std::collections::BTreeSet;

use framediff_engine::{Behaviour, Touch};
use framediff_protocol::{Case, Executable, Mode, Script, Subject, Trace};
use framediff_reference::Reference;

use super::text::Statements;
use super::trial::Python;
use super::unittest::Test;
use super::{Assertion, Watch};
use crate::compare::{Setup, compile};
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

/// Searches the first `programs` generated programs, telling `on_program` of each. Expectations come from `reference`.
pub fn build(reference: &Side, programs: u64, on_program: impl Fn()) -> Result<Suite> {
    let python = Python::of(reference, &Setup::default())
        .ok_or_else(|| Error::Usage("the engine cannot be the reference".into()))?;
    let catalogue = Behaviour::all().into_iter().collect::<Vec<_>>();
    let mut uncovered: BTreeSet<_> = (0..catalogue.len()).collect();
    let mut survey =
        Survey { compiler: subjects::embedded()?, engine: Side::Engine.start()?, trace: Trace::default(), catalogue };
    let mut tests = Vec::new();
    for number in 0..programs {
        // Another implementation may fairly do without these, or time them otherwise.
        let features =
            Features::ALL - Features::C_API - Features::BYTECODE - Features::CODE_OBJECTS - Features::FINALIZERS;
        let draft = Draft::new(&entropy(0, number), features);
        survey.behaviours(&Case::new(draft.program(), Script::default()));
        for script in [Script::default()].into_iter().chain(draft.scripts(&survey.trace)) {
            let case = Case::new(draft.program(), script);
            let new = &survey.behaviours(&case) & &uncovered;
            if new.is_empty() {
                continue;
            }
            let case = survey.shrink(&case, &new);
            let Some(assertion) = expectation(&python, &case)? else { continue };
            uncovered = &uncovered - &new;
            let remarks = new.iter().map(|&index| survey.catalogue[index].to_string()).collect();
            tests.push(Test { name: format!("{:03}", tests.len() + 1), remarks, case, assertion });
        }
        on_program();
    }
    Ok(Suite { tests, uncovered: uncovered.into_iter().map(|index| survey.catalogue[index].to_string()).collect() })
}

fn expectation(python: &Python, case: &Case) -> Result<Option<Assertion>> {
    let Some(statements) = Statements::new(case, &Watch::Everything, true) else { return Ok(None) };
    let expected = python.observe(&statements)?;
    Ok(expected.map(|expected| Assertion {
        watch: Watch::Everything,
        is_traced: true,
        actual: "seen".into(),
        expected,
    }))
}
