//! What a difference comes with, and the words and id that its cause gets from that.

use clap::ValueEnum;
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::{Aspect, Divergence};

/// Part of every id. Raise it when a cause would get other words, since baselines hold the old ids.
const SIGNATURE_VERSION: u32 = 1;

/// What tells a cause from others that differ in the same way. None holds a name, line or text of the case.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Circumstance {
    /// Where it shows: `in a comprehension`.
    Place(String),
    /// The step that it comes right after: `a jump`.
    Step(String),
    /// The step that set the runs apart, some time before it shows. What shows then depends on the program and not on
    /// the cause, so the step stands for all of it.
    Aftermath {
        /// `a jump`
        step: String,
        /// `from within an expression`
        manner: Option<String>,
    },
    /// The most telling thing that the program uses: `f_back`.
    Topic(String),
}

/// A circumstance, and the aspect that a difference has in its light.
pub type Explanation = (Aspect, Option<Circumstance>);

impl Aspect {
    /// The aspect of the finding with this id.
    pub fn of_id(id: &str) -> Option<Aspect> {
        Aspect::from_str(id.split_once('-')?.0, false).ok()
    }
}

impl Divergence {
    /// The cause in plain words. With the aspect, it is the cause's whole signature.
    pub fn title(&self) -> String {
        let difference = &self.difference;
        match &self.circumstance {
            None => difference.clone(),
            Some(Circumstance::Place(place)) => format!("{difference} {place}"),
            Some(Circumstance::Step(step)) => format!("{difference} after {step}"),
            Some(Circumstance::Topic(topic)) if self.aspect == Aspect::Output => {
                format!("a program that uses {topic} gives another result")
            }
            Some(Circumstance::Topic(topic)) => format!("{difference} in a program that uses {topic}"),
            Some(Circumstance::Aftermath { step, manner }) => {
                let outcome = match self.aspect {
                    Aspect::Crash => "the subject crashes",
                    Aspect::Hang => "the subject does not finish",
                    _ => "the run goes wrong",
                };
                format!("{outcome} after {step} {}", manner.as_deref().unwrap_or_default()).trim_end().to_owned()
            }
        }
    }

    /// The same for the same signature, on any run, seed or machine.
    pub fn id(&self) -> String {
        let hash = xxh3_64(format!("{SIGNATURE_VERSION} {} {}", self.aspect, self.title()).as_bytes());
        format!("{}-{:08x}", self.aspect, hash >> 32)
    }

    /// Whether `other` is the same difference, whatever it comes with.
    pub fn same_symptom(&self, other: &Divergence) -> bool {
        self.difference == other.difference && self.detail == other.detail
    }

    /// Its cause, given that its case cannot be reduced any further.
    pub fn in_a_minimal_case(mut self) -> Divergence {
        (self.aspect, self.circumstance) = self.if_minimal.take().unwrap_or((self.aspect, self.circumstance));
        self
    }

    /// Whether `smaller`, from a smaller form of the case, has the same cause. It may shed what came along by chance,
    /// but not gain a step's manner, or it could slip to any louder cause.
    pub fn reduces_to(&self, smaller: &Divergence) -> bool {
        let has_shed = match (&self.circumstance, &smaller.circumstance) {
            (Some(Circumstance::Aftermath { step, .. }), Some(Circumstance::Aftermath { step: other, manner })) => {
                step == other && manner.is_none()
            }
            (Some(Circumstance::Aftermath { .. } | Circumstance::Topic(_)), _) => true,
            _ => false,
        };
        self.same_symptom(smaller) && (self.id() == smaller.id() || has_shed)
    }
}
