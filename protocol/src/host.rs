//! What the player needs from an interpreter.

use crate::{Action, Halt, ValueWriter};

/// Where a frame is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    /// `f_lineno`
    pub line: Option<i32>,
    /// `f_lasti`
    pub lasti: i32,
}

/// Why an action on a frame gave no result.
#[derive(Debug)]
pub enum Failure<V> {
    /// It raised this exception, which is recorded as the step's result.
    Raised(V),
    /// The run is over.
    Halted(Halt),
}

impl<V> From<Halt> for Failure<V> {
    fn from(halt: Halt) -> Self {
        Failure::Halted(halt)
    }
}

/// An interpreter's frames and values, as the [`Player`](crate::Player) sees them.
///
/// Methods that take `&self` must run none of the program's code and must not call the player. The others may do both.
pub trait Host: Sized {
    /// A reference to a frame object.
    type Frame: Clone;
    /// A reference to any object.
    type Value;

    /// Calls the one method of `writer` that fits `value`.
    fn write_value(&self, value: &Self::Value, writer: ValueWriter<'_, Self>);

    /// Calls `read` with the frame's `co_filename`.
    fn read_filename<R>(&self, frame: &Self::Frame, read: impl FnOnce(&str) -> R) -> R;

    /// Calls `read` with the frame's `co_name`.
    fn read_function<R>(&self, frame: &Self::Frame, read: impl FnOnce(&str) -> R) -> R;

    /// `f_lineno` and `f_lasti`.
    fn position(&self, frame: &Self::Frame) -> Position;

    /// `f_back`
    fn caller(&self, frame: &Self::Frame) -> Option<Self::Frame>;

    /// Visits the keys and values of `f_locals.items()` for a proxy, and the stored entries of a `dict` or a subclass.
    /// Any other mapping could only be read by running the program's code, so nothing is visited.
    fn visit_locals(&self, frame: &Self::Frame, visit: impl FnMut(&Self::Value, &Self::Value));

    /// Visits `tb_frame` and `tb_lineno` of each entry of the exception's traceback, outermost first.
    fn visit_traceback(&self, exception: &Self::Value, visit: impl FnMut(&Self::Frame, Option<i32>));

    /// Whether this `exception` event is one that CPython sends or omits by how it has specialised a `for` loop: a
    /// `StopIteration` with no traceback, at a `FOR_ITER` that has no line or that no backward jump lands on.
    fn depends_on_specialisation(&self, frame: &Self::Frame, exception: &Self::Value) -> bool;

    /// Does what the action's documentation says, and gives the value of a `Read`, `Pop`, `GetVar` or `GetLocals`.
    /// `Inspect`, `Keep`, `Raise` and `ReturnNone` are the player's business, and do nothing here.
    fn perform(&mut self, frame: &Self::Frame, action: &Action) -> Result<Option<Self::Value>, Failure<Self::Value>>;

    /// Lets go of a step's result, and runs any finaliser that this makes due.
    fn release(&mut self, value: Self::Value) -> Result<(), Halt> {
        drop(value);
        Ok(())
    }
}
