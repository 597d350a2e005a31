//! Where to look, and at what, to see a divergence without framediff.

use framediff_protocol::{EventKind, Record};
use serde::{Deserialize, Serialize};

/// What a reproducer has to observe.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub struct Evidence {
    /// What differs.
    pub observable: Observable,
    /// When it can be seen: as the reference has it, then as the subject does.
    pub moments: Vec<Moment>,
    /// Whether it showed in the plain run, with no tracer.
    pub is_plain: bool,
    /// Whether it is the reference that dies, and not the subject.
    pub kills_reference: bool,
    /// How many compared records come before it, in the reference and in the subject.
    pub place: Option<[usize; 2]>,
}

/// Something about a run that a few lines of Python can see.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Observable {
    /// Whether the process lives through it.
    #[default]
    Survival,
    /// Whether, and how often, the moment comes.
    Occurrence,
    /// The argument of an event, the result of a step, or the exception that ends the run.
    Value,
    /// `f_lineno` and `f_lasti`.
    Position,
    /// The `f_back` chain.
    Callers,
    /// One entry of `f_locals`, by its written name.
    Variable(String),
    /// The keys of `f_locals`.
    Names,
    /// The warnings.
    Warnings,
    /// The unraisable errors.
    Unraisable,
    /// What is written to the stream of this name.
    Output(String),
}

/// A point in a run.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Moment {
    /// Each event of a kind, in a function, on a line.
    Event(EventKind, String, Option<i32>),
    /// Just after the step of this number, from 1.
    Step(usize),
    /// The end, in the frame kept under this name.
    Kept(String),
    /// The end.
    End,
}

impl Evidence {
    /// For two records that differ in `observable`, or if there is none, in what they are.
    pub(super) fn of(observable: Option<Observable>, expected: &Record, found: &Record) -> Evidence {
        let mut moments = vec![Moment::of(expected), Moment::of(found)];
        moments.dedup();
        let observable = observable.unwrap_or_else(|| match (expected, found) {
            (Record::Warning { .. }, _) | (_, Record::Warning { .. }) => Observable::Warnings,
            (Record::Unraisable { .. }, _) | (_, Record::Unraisable { .. }) => Observable::Unraisable,
            (Record::Output { stream, .. }, _) => Observable::Output(stream.name().into()),
            _ if moments.len() == 1 => Observable::Value,
            _ => Observable::Occurrence,
        });
        Evidence { observable, moments, ..Evidence::default() }
    }
}

impl Moment {
    pub(super) fn of(record: &Record) -> Moment {
        match record {
            Record::Event { kind, frame, .. } => Moment::Event(*kind, frame.function.into(), frame.line),
            Record::Step { number, .. } => Moment::Step(*number),
            Record::Kept { name, .. } => Moment::Kept((*name).into()),
            _ => Moment::End,
        }
    }
}
