//! The implementations that can stand on a side of a comparison.

pub mod exit;

use std::rc::Rc;
use std::str::FromStr;

use framediff_protocol::{Compiler, Subject};
use framediff_reference::Reference;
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
}

impl FromStr for Side {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        match name {
            "engine" => Ok(Side::Engine),
            "embedded" => Ok(Side::Embedded),
            _ => Err("expected `engine` or `embedded`".into()),
        }
    }
}

impl Side {
    /// Starts the implementation in this process.
    pub fn start(&self) -> Result<Box<dyn Subject>> {
        match self {
            Side::Engine => engine(Rc::new(embedded()?)).ok_or_else(|| Error::Usage("this build has no engine".into())),
            Side::Embedded => Ok(Box::new(embedded()?)),
        }
    }
}

/// The embedded CPython, which is also everyone's compiler.
pub fn embedded() -> Result<Reference> {
    Reference::new().map_err(|error| Error::Failure(error.to_string()))
}

/// The frame engine.
pub fn engine(_compiler: Rc<dyn Compiler>) -> Option<Box<dyn Subject>> {
    None
}
