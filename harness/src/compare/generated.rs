//! Comparing a generated program under all its scripts, so that it is compiled only once.

use framediff_protocol::{Case, CaseError, Expectation, Mode, Program, Script, Trace};

use super::sides::Vetting;
use super::{Comparer, Judged, Outcome, Verdict};
use crate::diff::{self, Aspect, Circumstance, Course};
use crate::generate::{Draft, Features};

impl Comparer {
    /// What generated cases may use.
    pub fn features(&self) -> Features {
        self.sides.versions.features(&self.setup.rules)
    }

    /// The program or code object that `entropy` describes.
    pub fn draft(&self, entropy: &[u8]) -> Draft {
        Draft::any(entropy, self.features(), &self.compiler)
    }

    /// Leaves out, where novel scripts are picked, those that could only show a cause in one of these circumstances again.
    pub fn steer_clear_of(&mut self, exhausted: Vec<Circumstance>) {
        self.exhausted = exhausted;
    }

    /// Compares the program that `entropy` describes: as it is, and then under each of its scripts.
    pub fn fuzz(&mut self, entropy: &[u8]) -> Vec<Judged> {
        let draft = self.draft(entropy);
        self.batch(&draft.program(), |unscripted| draft.scripts(unscripted))
    }

    /// Compares `program` as it is, and then under each script that `aim` makes from that first trace.
    pub fn batch(&mut self, program: &Program, aim: impl FnOnce(&Trace) -> Vec<Script>) -> Vec<Judged> {
        if let Err(error) = self.load(program, &[]) {
            return vec![Judged { outcome: uncompilable(&error), case: None }];
        }
        let unscripted = self.compare(program, self.mode(&Script::default()), true);
        let is_endless = matches!(unscripted.verdict, Verdict::OverBudget(_));
        // Once the sides part with no script, scripts would mostly find the same cause again.
        let has_parted = unscripted.course != Course::Together;
        let scripts = if is_endless || has_parted { Vec::new() } else { aim(self.sides.leading_trace()) };
        let unscripted = self.with_plain_run(program, unscripted, true);
        let mut judged = vec![self.judge(unscripted, program, Script::default())];
        let picked: Vec<_> = scripts.into_iter().filter_map(|script| self.pick(program, script)).collect();
        let safe = picked.iter().filter(|(_, vetting)| vetting.is_ok());
        self.sides.foresee(&Vec::from_iter(safe.map(|(script, _)| script)));
        for (script, vetting) in picked {
            let outcome = self.compare_vetted(program, Mode::Traced(&script), vetting);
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

    /// One of those cases, marked if its script is a hazard. There is none if the program alone is one.
    pub fn sample(&mut self, entropy: &[u8], number: u64) -> Option<Case> {
        let mut cases = self.cases(entropy);
        let mut case = cases.swap_remove(number as usize % cases.len());
        let unscripted = Script::default();
        let mut is_hazard = |mode| matches!(self.compare(&case.program, mode, true).verdict, Verdict::Hazard { .. });
        let is_safe = !is_hazard(Mode::Plain) && !is_hazard(Mode::Traced(&unscripted));
        case.marks.expect = is_hazard(Mode::Traced(&case.script)).then_some(Expectation::Hazard);
        is_safe.then_some(case)
    }

    /// Vets `script`, and gives it back unless it is not worth a slow subject's time.
    fn pick(&mut self, program: &Program, script: Script) -> Option<(Script, Vetting)> {
        let touched_before = self.setup.picks_novel.then(|| self.sides.gather_touches());
        let vetting = self.sides.vet(Mode::Traced(&script), true);
        let is_promising = touched_before.is_none_or(|before| {
            let is_novel = self.sides.gather_touches() > before || !matches!(vetting, Ok(Some(_)));
            is_novel && !self.leads_to_an_exhausted_cause(program)
        });
        is_promising.then_some((script, vetting))
    }

    fn leads_to_an_exhausted_cause(&self, program: &Program) -> bool {
        let trace = self.sides.engine_trace().filter(|_| !self.exhausted.is_empty());
        trace
            .and_then(|trace| diff::whole_run(program, trace, Aspect::Jump))
            .is_some_and(|it| self.exhausted.contains(&it))
    }

    fn judge(&self, outcome: Outcome, program: &Program, script: Script) -> Judged {
        let is_wanted = match outcome.verdict {
            Verdict::Hazard { .. } => self.setup.provoke_hazards,
            _ => outcome.verdict == Verdict::Diverged,
        };
        Judged { outcome, case: is_wanted.then(|| Case::new(program.clone(), script)) }
    }
}

/// A generated program must compile, so one that does not is counted where it will be seen.
pub(crate) fn uncompilable(error: &CaseError) -> Outcome {
    Verdict::Unsupported(format!("a generated program that does not compile ({})", error.message)).into()
}
