//! Generates programs and the debugger scripts to play on them.
//!
//! Everything is a pure function of some bytes, so seeded campaigns, guided mutation, proptest and
//! libFuzzer share one generator. Any bytes give a valid program.
//!
//! ```
//! use framediff::generate::{Draft, Features, entropy};
//!
//! let draft = Draft::new(&entropy(7, 0), Features::ALL);
//! assert!(draft.source().ends_with('\n'));
//! ```

mod code_objects;
mod dice;
mod features;
mod focus;
mod grammar;
mod mutation;
mod program;
mod scope;
mod script;
mod site;
#[cfg(test)]
mod tests;
mod tree;

use framediff_protocol::{Compiler, Program, Script, Trace};
use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

use dice::Dice;
pub use features::Features;
pub use focus::Focus;
pub use mutation::mutate;

/// Enough for all but the largest programs, which then finish the shortest way.
const ENTROPY_LEN: usize = 3072;
/// The first bytes seed the scripts and the rest make the program, so that either can change alone.
const SCRIPT_SEED_LEN: usize = 8;

/// The bytes for program number `index` of a campaign; the same on every machine.
pub fn entropy(seed: u64, index: u64) -> Vec<u8> {
    let mut stream = ChaCha8Rng::seed_from_u64(seed);
    stream.set_stream(index);
    let mut bytes = vec![0; ENTROPY_LEN];
    stream.fill_bytes(&mut bytes);
    bytes
}

/// A generated program. Its scripts come later, since they are aimed at the events that it has.
pub struct Draft {
    source: String,
    is_listing: bool,
    script_seed: u64,
    features: Features,
    focus: Focus,
}

impl Draft {
    /// The program that `bytes` describe, using no more than `features`.
    pub fn new(bytes: &[u8], features: Features) -> Draft {
        Draft::written_by(bytes, features, false, |rest| program::generate(Dice::new(rest), features, Focus::of(bytes)))
    }

    /// The code object that `bytes` describe, as a listing. Half of them start as a program given to `compiler`.
    pub fn code_object(bytes: &[u8], features: Features, compiler: &dyn Compiler) -> Draft {
        Draft::written_by(bytes, features, true, |rest| code_objects::generate(rest, features, compiler).to_string())
    }

    /// What a campaign runs: a program or, one time in eight if `features` allow, a code object.
    pub fn any(bytes: &[u8], features: Features, compiler: &dyn Compiler) -> Draft {
        if features.contains(Features::CODE_OBJECTS) && Focus::of(bytes) == Focus::CodeObject {
            Draft::code_object(bytes, features, compiler)
        } else {
            Draft::new(bytes, features)
        }
    }

    fn written_by(bytes: &[u8], features: Features, is_listing: bool, write: impl FnOnce(&[u8]) -> String) -> Draft {
        let (seed, rest) = bytes.split_first_chunk().unwrap_or((&[0; SCRIPT_SEED_LEN], &[]));
        Draft {
            source: write(rest),
            is_listing,
            script_seed: u64::from_le_bytes(*seed),
            features,
            focus: Focus::of(bytes),
        }
    }

    /// The program's text.
    pub fn source(&self) -> &str {
        &self.source
    }

    /// The program, for a case.
    pub fn program(&self) -> Program {
        let text = self.source.clone();
        if self.is_listing { Program::Code(text) } else { Program::Source(text.into_bytes()) }
    }

    /// Scripts aimed at the events of `unscripted`, the program's trace under the empty script.
    pub fn scripts(&self, unscripted: &Trace) -> Vec<Script> {
        scripts(unscripted, self.script_seed, self.features, self.focus)
    }
}

/// Scripts aimed at the events of any program's trace: about 16, or every jump pair of a small program.
pub fn scripts(unscripted: &Trace, seed: u64, features: Features, focus: Focus) -> Vec<Script> {
    let sites = site::Sites::of(unscripted);
    if sites.all.is_empty() || !features.contains(Features::TRACING) {
        return Vec::new();
    }
    script::generate(&sites, Dice::new(&entropy(seed, 0)), features, focus)
}
