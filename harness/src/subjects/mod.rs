//! The implementations that can stand on a side of a comparison.

pub mod child;
pub mod engine;
pub mod exit;
pub mod external;

use std::path::Path;
use std::str::FromStr;

use framediff_protocol::Subject;
use framediff_reference::Reference;
use semver::Version;
use serde::{Deserialize, Serialize};

use crate::{Error, Result};

/// An implementation, as the user names it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Side {
    /// framediff's own frame engine.
    Engine,
    /// The CPython that framediff embeds.
    Embedded,
    /// A command that runs a Python file, split into words. It is never empty.
    Command(Vec<String>),
}

impl FromStr for Side {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "engine" => Ok(Side::Engine),
            "embedded" => Ok(Side::Embedded),
            // A path with spaces in it needs no second layer of quotes.
            path if Path::new(path).is_file() => Ok(Side::Command(vec![path.into()])),
            line => match shlex::split(line) {
                Some(words) if !words.is_empty() => Ok(Side::Command(words)),
                _ => Err("expected `engine`, `embedded`, or a command with its quotes closed".into()),
            },
        }
    }
}

impl Side {
    /// Starts the implementation in this process.
    pub fn start(&self) -> Result<Box<dyn Subject>> {
        match self {
            Side::Engine => Ok(Box::new(engine::Engine::new(embedded()?))),
            Side::Embedded => Ok(Box::new(embedded()?)),
            Side::Command(words) => Ok(Box::new(external::External::start(words)?)),
        }
    }

    /// The command that runs a file on it. The embedded CPython runs as isolated as it is when embedded.
    pub fn command(&self) -> Option<Vec<String>> {
        match self {
            Side::Engine => None,
            Side::Embedded => Some([framediff_reference::executable(), "-I", "-S"].map(String::from).to_vec()),
            Side::Command(words) => Some(words.clone()),
        }
    }

    /// Whether it is a process of its own.
    pub fn is_external(&self) -> bool {
        matches!(self, Side::Command(_))
    }
}

/// The last version in a name such as `CPython 3.14.8` or `PyPy 7.3.15 (Python 3.9.18)`.
pub fn language_version(name: &str) -> Option<Version> {
    let word = name.rsplit(' ').next()?;
    Version::parse(word.split(|c: char| !c.is_ascii_digit() && c != '.').next()?).ok()
}

/// The embedded CPython, which is also everyone's compiler.
pub fn embedded() -> Result<Reference> {
    Reference::new().map_err(|error| Error::Failure(error.to_string()))
}
