//! A difference between two runs.

use std::fmt;

use serde::{Deserialize, Serialize};

use super::{Circumstance, Evidence, Explanation, Observable};

/// The part of frame behaviour that differs. The gravest come first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "snake_case")]
pub enum Aspect {
    /// A process died.
    Crash,
    /// A run did not end.
    Hang,
    /// Whether a jump is accepted, where it lands, or what it warns of.
    Jump,
    /// A NameError or UnboundLocalError.
    Unbound,
    /// What f_locals holds or does.
    Locals,
    /// Any other exception.
    Exception,
    /// f_back, clear() and finalisation.
    Lifecycle,
    /// What the program prints, returns or warns of.
    Output,
    /// Which events fire, and on which lines.
    Line,
}

impl fmt::Display for Aspect {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&format!("{self:?}").to_lowercase())
    }
}

/// What kind of difference it is, where that decides how it is treated.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Symptom {
    /// A wrong line number, in a frame, an event or a traceback.
    Position,
    /// A wrong `f_back` chain.
    Callers,
    /// A record that only the subject has.
    ExtraRecord,
    /// A step that fires on one side only.
    MisfiredStep,
    /// An event for the `StopIteration` that ends a loop, which CPython's specialisation decides.
    LoopsEnd,
    /// The reference raises `SystemError`, which is CPython's own word for its bug, and the subject something else.
    InternalErrorOfReference,
    /// Any other.
    #[default]
    Other,
}

/// One way in which a subject's run differs from the reference's.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Divergence {
    /// What it is about.
    pub aspect: Aspect,
    /// What kind of difference it is.
    #[serde(default)]
    pub symptom: Symptom,
    /// What differs, with no name, line or text of the case: `extra line event`.
    pub difference: String,
    /// More of what differs. It keeps a reduction on course, but would split a cause if it were in the title.
    pub detail: String,
    /// The step or construct that it comes with.
    pub circumstance: Option<Circumstance>,
    /// What to say instead, once its case is known to hold nothing that it does not need.
    pub if_minimal: Option<Explanation>,
    /// Whether the two runs are in different states from here on, though both go on.
    pub parts_the_runs: bool,
    /// The line of the program at which it shows.
    pub line: Option<usize>,
    /// The last records up to it, as the reference has them.
    pub before: Vec<String>,
    /// What the reference did.
    pub reference: String,
    /// What the subject did.
    pub subject: String,
    /// How to see it without framediff.
    pub evidence: Evidence,
}

impl Divergence {
    /// A divergence that has no place in a trace.
    pub fn without_place(aspect: Aspect, difference: String, reference: String, subject: String) -> Self {
        Divergence {
            aspect,
            symptom: Symptom::Other,
            difference,
            detail: String::new(),
            circumstance: None,
            if_minimal: None,
            parts_the_runs: false,
            line: None,
            before: Vec::new(),
            reference,
            subject,
            evidence: Evidence::default(),
        }
    }

    /// The reference's own death, as `report` tells it.
    pub fn death_of_reference(aspect: Aspect, difference: String, report: String, subject: String) -> Self {
        let evidence = Evidence { kills_reference: true, ..Evidence::default() };
        Divergence { evidence, ..Divergence::without_place(aspect, difference, report, subject) }
    }
}

/// Whether the comparison means anything after a difference.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Sequel {
    /// It follows from the next difference, and is not reported.
    Ignore,
    /// Only the view of the runs differed.
    GoOn,
    /// Their states have parted.
    Stop,
}

/// A divergence before it is put in its context.
pub(super) struct Difference {
    pub aspect: Aspect,
    pub symptom: Symptom,
    pub summary: String,
    pub detail: String,
    pub sequel: Sequel,
    /// The parts of the two records that differ, where the whole records would not show it.
    pub sides: Option<(String, String)>,
    /// The part of a frame that differs, if it is one.
    pub observable: Option<Observable>,
}

impl Difference {
    pub fn new(aspect: Aspect, summary: impl Into<String>, sequel: Sequel) -> Self {
        let (symptom, summary) = (Symptom::Other, summary.into());
        Difference { aspect, symptom, summary, detail: String::new(), sequel, sides: None, observable: None }
    }

    pub fn of_kind(self, symptom: Symptom) -> Self {
        Difference { symptom, ..self }
    }

    pub fn about(self, observable: Observable) -> Self {
        Difference { observable: Some(observable), ..self }
    }

    pub fn showing(self, reference: impl Into<String>, subject: impl Into<String>) -> Self {
        Difference { sides: Some((reference.into(), subject.into())), ..self }
    }
}
