//! The implementations that can stand on a side of a comparison.

pub mod engine;
pub mod exit;

use std::rc::Rc;
use std::str::FromStr;

use framediff_protocol::Subject;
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
            Side::Engine => Ok(Box::new(engine::Engine::new(Rc::new(embedded()?)))),
            Side::Embedded => Ok(Box::new(embedded()?)),
        }
    }
}

/// The embedded CPython, which is also everyone's compiler.
pub fn embedded() -> Result<Reference> {
    Reference::new().map_err(|error| Error::Failure(error.to_string()))
}
