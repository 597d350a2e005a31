//! What a supervisor and its worker say to each other, and how it is framed.

use std::io::{self, Read, Write};

use framediff_protocol::{Case, CaseError};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::compare::{Judged, Outcome, Stage, Versions};
use crate::diff::{Circumstance, Evidence};
use crate::exhibit::Observation;
use crate::input::InputError;
use crate::scan::{Portion, Scanned};

/// A longer message can only come from a worker whose memory is corrupt.
const MAX_MESSAGE_BYTES: u32 = 256 << 20;

/// A piece of work.
#[derive(Debug, Serialize, Deserialize)]
pub enum Job {
    /// Compare one case, telling of each stage. Answered by [`Answer::Checked`].
    Check(Case),
    /// Likewise for a reducer, which has no use for a case with more events than this, or for one that is slow.
    Attempt(Case, u32),
    /// Run one case on the reference with no guard. Answered by [`Answer::Survived`], if at all.
    Provoke(Case),
    /// Compare the cases that these bytes describe, steering clear of these circumstances. Answered by [`Answer::Fuzzed`].
    Fuzz(Vec<u8>, Vec<Circumstance>),
    /// List the cases that these bytes describe. Answered by [`Answer::Cases`].
    Generate(Vec<u8>),
    /// Give the one of those cases with this number, if its file is safe to run. Answered by [`Answer::Cases`].
    Sample(Vec<u8>, u64),
    /// Give only the first of those cases, which takes no run. Answered by [`Answer::Cases`].
    Draft(Vec<u8>),
    /// Compare what the two sides make of a file's code, telling of each stage. Answered by [`Answer::Scanned`].
    Scan(Portion),
    /// Run one case for the report, as in the run that had this evidence. Answered by [`Answer::Observed`].
    Observe(Case, Option<Evidence>),
    /// Tell the frame behaviours touched since this was last asked. Answered by [`Answer::Fuzzed`], with no cases.
    Touches,
}

/// A message from a worker.
#[derive(Debug, Serialize, Deserialize)]
pub enum Answer {
    /// The answer to the [`Setup`](crate::compare::Setup) that a worker is sent first.
    Started(Result<Versions>),
    /// Not yet the answer: this stage is about to start.
    Entering(Stage),
    /// The outcome of a case, or why it is no valid program.
    Checked(Result<Outcome, CaseError>),
    /// The reference lived through a hazard.
    Survived,
    /// The outcomes of a generated program's cases, and the frame behaviours that they touched.
    Fuzzed(Vec<Judged>, Vec<u32>),
    /// A generated program's cases.
    Cases(Vec<Case>),
    /// What a file showed, or why it holds no code.
    Scanned(Result<Scanned, InputError>),
    /// What a run showed, unless the case does not compile.
    Observed(Option<Observation>),
}

pub(super) fn send(mut stream: impl Write, message: &impl Serialize) -> io::Result<()> {
    let mut frame = postcard::to_extend(message, vec![0; 4]).map_err(io::Error::other)?;
    let length = u32::try_from(frame.len() - 4).map_err(io::Error::other)?;
    frame[..4].copy_from_slice(&length.to_le_bytes());
    stream.write_all(&frame)
}

pub(super) fn receive<T: DeserializeOwned>(mut stream: impl Read) -> io::Result<T> {
    let mut length = [0; 4];
    stream.read_exact(&mut length)?;
    let mut body = match u32::from_le_bytes(length) {
        length @ ..=MAX_MESSAGE_BYTES => vec![0; length as usize],
        _ => return Err(io::Error::other("the message is too long")),
    };
    stream.read_exact(&mut body)?;
    postcard::from_bytes(&body).map_err(io::Error::other)
}
