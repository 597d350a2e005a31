//! How a case ends.

use std::fmt;

use framediff_protocol::{Case, Halt};
use serde::{Deserialize, Serialize};

use crate::diff::{Aspect, Course, Divergence};

/// The one verdict of a case. Only `Agreed` is a pass.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Verdict {
    /// The sides did the same.
    Agreed,
    /// They did not.
    Diverged,
    /// The subject lacks the thing named.
    Unsupported(String),
    /// CPython is no oracle here.
    Hazard {
        /// The rule's short name.
        rule: String,
        /// What the case did to meet it.
        explanation: String,
    },
    /// The run passed the limit named.
    OverBudget(String),
}

impl Verdict {
    /// Its name in summaries.
    pub fn name(&self) -> &'static str {
        match self {
            Verdict::Agreed => "agreed",
            Verdict::Diverged => "diverged",
            Verdict::Unsupported(_) => "unsupported",
            Verdict::Hazard { .. } => "hazard",
            Verdict::OverBudget(_) => "over_budget",
        }
    }

    /// Why the sides were not compared, if they were not.
    pub fn obstacle(&self) -> Option<String> {
        match self {
            Verdict::Agreed | Verdict::Diverged => None,
            Verdict::Unsupported(what) | Verdict::OverBudget(what) => Some(what.clone()),
            Verdict::Hazard { rule, explanation } => Some(format!("{rule}: {explanation}")),
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())?;
        self.obstacle().map_or(Ok(()), |obstacle| write!(f, " ({obstacle})"))
    }
}

/// Who is at work on a case. It decides who is blamed if the process dies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Stage {
    /// CPython's compiler.
    Compiler,
    /// The engine, looking for hazards on behalf of another subject.
    Guard,
    /// The subject.
    Subject,
    /// The reference.
    Reference {
        /// Whether the engine has run the case to its end, and so predicts that the reference survives it.
        vetted: bool,
    },
}

/// All that is known of a case once it has run.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outcome {
    /// The verdict.
    pub verdict: Verdict,
    /// How the sides differ. For a hazard that was provoked, how CPython died.
    pub divergences: Vec<Divergence>,
    /// How far the comparison got.
    pub course: Course,
    /// The trace events that were compared.
    pub events: u32,
    /// Whether the script made an accepted jump to another line.
    pub jumped: bool,
    /// With divergences, a hash of the reference's traces, to tell whether it repeats itself.
    pub reference_digest: u64,
    /// The indexes of the steps that never fired on the reference, or found no frame. Only a single check looks for them.
    pub idle_steps: Vec<usize>,
}

impl From<Verdict> for Outcome {
    fn from(verdict: Verdict) -> Self {
        Outcome {
            verdict,
            divergences: Vec::new(),
            course: Course::Together,
            events: 0,
            jumped: false,
            reference_digest: 0,
            idle_steps: Vec::new(),
        }
    }
}

impl Outcome {
    /// The outcome of a case that was halted at `stage`.
    pub fn of_halt(stage: Stage, halt: Halt) -> Outcome {
        let (aspect, verb, report) = match halt {
            Halt::Unsupported(what) => return Verdict::Unsupported(what).into(),
            Halt::Hazard { rule, explanation } => return Verdict::Hazard { rule, explanation }.into(),
            Halt::OverBudget(limit) => return Verdict::OverBudget(limit).into(),
            Halt::Crashed(report) => {
                (Aspect::Crash, format!("crashes with {}", report.lines().next().unwrap_or_default()), report)
            }
            Halt::Hung => (Aspect::Hang, "does not finish".into(), "no end within the limits".into()),
        };
        let no_oracle =
            |who: &str| Verdict::Hazard { rule: format!("{who} {aspect}"), explanation: format!("the {who} {verb}") };
        let survives = || "runs to the end".to_owned();
        let divergence = match stage {
            Stage::Compiler => return no_oracle("compiler").into(),
            Stage::Reference { vetted: false } => return no_oracle("reference").into(),
            Stage::Guard => return Verdict::Unsupported(format!("a case on which framediff's engine {verb}")).into(),
            Stage::Subject => Divergence::without_place(aspect, format!("the subject {verb}"), survives(), report),
            Stage::Reference { vetted: true } => Divergence::death_of_reference(
                aspect,
                format!("the reference {verb}, and no hazard rule predicts it"),
                report,
                survives(),
            ),
        };
        Outcome { divergences: vec![divergence], course: Course::Parted, ..Verdict::Diverged.into() }
    }

    /// Whether both sides ran.
    pub fn was_compared(&self) -> bool {
        matches!(self.verdict, Verdict::Agreed | Verdict::Diverged)
    }

    /// Adds the outcome of the same case's plain run. A divergence in either run outranks any other verdict.
    pub(crate) fn merge(&mut self, plain: Outcome) {
        if self.verdict == Verdict::Agreed {
            self.verdict = plain.verdict;
        }
        self.reference_digest = self.reference_digest.rotate_left(1) ^ plain.reference_digest;
        for divergence in plain.divergences {
            if !self.divergences.iter().any(|known| known.same_symptom(&divergence)) {
                self.divergences.push(divergence);
            }
        }
    }
}

/// A generated case's outcome. The case itself comes along only if it may be needed again.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Judged {
    /// How it ended.
    pub outcome: Outcome,
    /// The case, if it diverged, or if it is a hazard and those are wanted.
    pub case: Option<Case>,
}
