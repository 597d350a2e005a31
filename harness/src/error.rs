//! What stops a command.

use std::io;
use std::path::Path;

use serde::{Deserialize, Serialize};

/// Why a command could not do its work. A case that diverges or crashes is a result, never an error.
#[derive(Clone, Debug, Serialize, Deserialize, thiserror::Error)]
pub enum Error {
    /// The user asked for something that cannot be done.
    #[error("{0}")]
    Usage(String),
    /// framediff or the machine failed.
    #[error("{0}")]
    Failure(String),
}

/// A result with this crate's [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    /// The process's exit code for it.
    pub fn exit_code(&self) -> u8 {
        match self {
            Error::Usage(_) => 2,
            Error::Failure(_) => 3,
        }
    }

    /// For `map_err`, when `path` could not be written.
    pub fn writing(path: &Path) -> impl Fn(io::Error) -> Error {
        move |error| Error::Failure(format!("cannot write {}: {error}", path.display()))
    }
}
