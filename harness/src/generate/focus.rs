//! What a generated program and its scripts dwell on.

use super::{Features, entropy};

/// The last of a case's bytes decides this, so that any bytes replay with nothing said about where they came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[value(rename_all = "snake_case")]
pub enum Focus {
    /// Source text, with a random mix of features and steps.
    Program,
    /// A code object that the compiler never emits.
    CodeObject,
    /// Programs full of blocks and line breaks, and scripts that only jump.
    Jump,
    /// Programs full of cells and comprehensions, and scripts that only use `f_locals`.
    LocalsProxy,
}

impl Focus {
    /// Of random bytes, one in eight makes a code object, and one in 32 has each of the narrow foci.
    pub fn of(bytes: &[u8]) -> Focus {
        match bytes.last().map(|byte| byte % 32) {
            Some(7 | 15 | 23 | 31) => Focus::CodeObject,
            Some(1) => Focus::Jump,
            Some(2) => Focus::LocalsProxy,
            _ => Focus::Program,
        }
    }

    /// A fuzzer's `data` as bytes with this focus. A fuzzer starts with a few bytes, which alone would all make the
    /// same trivial program, so they are filled up with random ones that depend only on their number.
    pub fn entropy(self, data: &[u8]) -> Vec<u8> {
        let last = match self {
            Focus::Program => 0,
            Focus::Jump => 1,
            Focus::LocalsProxy => 2,
            Focus::CodeObject => 7,
        };
        let filling = entropy(0, data.len() as u64);
        [data, filling.get(data.len()..).unwrap_or_default(), &[last]].concat()
    }

    /// The features that are in every program's mix.
    pub(super) fn features(self) -> Features {
        match self {
            Focus::Program | Focus::CodeObject => Features::empty(),
            Focus::Jump => Features::LOOPS | Features::EXCEPTIONS | Features::MANAGERS | Features::MULTILINE,
            Focus::LocalsProxy => Features::FRAMES | Features::CLOSURES | Features::COMPREHENSIONS,
        }
    }
}
