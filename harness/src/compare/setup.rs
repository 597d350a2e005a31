//! What is compared with what.

use std::fmt;
use std::time::Duration;

use framediff_protocol::{Detail, Lack};
use serde::{Deserialize, Serialize};

use crate::diff::Rules;
use crate::generate::Features;
use crate::subjects::{Side, language_version};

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
    /// The least time that a side in another process is given for one run.
    pub timeout: Duration,
    /// Whether a slow subject gets only those scripts of a program under which the engine touches something new.
    pub picks_novel: bool,
}

impl Default for Setup {
    /// The engine against the embedded CPython, in every detail.
    fn default() -> Self {
        Setup {
            subject: Side::Engine,
            reference: Side::Embedded,
            rules: Rules::strict(),
            provoke_hazards: false,
            reduce_time: Duration::from_secs(30),
            timeout: Duration::from_secs(2),
            picks_novel: false,
        }
    }
}

/// The names, exact versions and lacks of the two sides.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Versions {
    /// Such as `CPython 3.14.8`.
    pub reference: String,
    /// Likewise.
    pub subject: String,
    /// What the reference cannot do at all.
    pub reference_lacks: Vec<Lack>,
    /// Likewise.
    pub subject_lacks: Vec<Lack>,
}

impl fmt::Display for Versions {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} against {}", self.subject, self.reference)
    }
}

impl Versions {
    /// Labels that tell the sides apart, the reference's first.
    pub fn short_names(&self) -> [&str; 2] {
        let names = [&self.reference, &self.subject].map(|name| name.split(" (").next().unwrap_or(name));
        if names[0] == names[1] { ["reference", "subject"] } else { names }
    }

    /// Whether the reference is of the minor version that the engine's hazards and jump verdicts are about.
    pub fn has_modelled_reference(&self) -> bool {
        language_version(&self.reference).is_some_and(|version| (version.major, version.minor) == (3, 14))
    }

    /// What either side lacks.
    pub fn lacks(&self) -> impl Iterator<Item = Lack> {
        self.subject_lacks.iter().chain(&self.reference_lacks).copied()
    }

    /// What generated cases may use, if they are to be compared by `rules`.
    pub fn features(&self, rules: &Rules) -> Features {
        let mut features = self.lacks().fold(Features::ALL, |features, lack| features - features_needing(lack));
        features.set(Features::BYTECODE, rules.compares(Detail::Opcodes) && rules.compares(Detail::Offsets));
        // What `__del__` prints would bring its timing into the output.
        features
            .set(Features::FINALIZERS, features.contains(Features::FINALIZERS) && rules.compares(Detail::Finalisers));
        // A code object's events are opcode by opcode what its bytecode makes them.
        features.set(Features::CODE_OBJECTS, features.contains(Features::CODE_OBJECTS | Features::BYTECODE));
        features
    }
}

fn features_needing(lack: Lack) -> Features {
    match lack {
        Lack::Settrace => Features::TRACING | Features::HOOKS,
        Lack::Jumps => Features::JUMPS,
        Lack::Getframe => Features::FRAMES,
        Lack::WriteThrough => Features::WRITE_THROUGH,
        Lack::PromptFinalisation => Features::FINALIZERS,
        Lack::Match => Features::MATCH,
        Lack::ExceptStar => Features::GROUPS,
        Lack::TypeParameters => Features::TYPE_PARAMETERS,
        Lack::Templates => Features::TEMPLATES,
        Lack::Bytecode => Features::CODE_OBJECTS,
        Lack::CApi => Features::C_API,
    }
}
