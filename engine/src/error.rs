//! The two ways in which running Python code can fail.

use std::fmt;
use std::rc::Rc;

use crate::code::Hazard;
use crate::types::Type;
use crate::value::{Instance, Value};

/// The result of an operation on Python values.
pub type PyResult<T = Value> = Result<T, Error>;

/// Why an operation gave no value.
#[derive(Clone)]
pub enum Error {
    /// A Python exception, which the program may catch.
    Raised(Rc<Instance>),
    /// The run is over, and no Python code can catch that. [`Vm::halt_reason`](crate::Vm::halt_reason) says why.
    Halted,
}

impl Error {
    /// Whether this is a Python exception of the builtin type, or of a subclass.
    pub fn is(&self, builtin: Type) -> bool {
        matches!(self, Self::Raised(exception) if exception.class().derives_from(builtin))
    }

    /// The Python exception. A halt stays an error, so that `?` passes it on.
    pub fn into_exception(self) -> PyResult<Rc<Instance>> {
        match self {
            Self::Raised(exception) => Ok(exception),
            Self::Halted => Err(self),
        }
    }
}

impl fmt::Debug for Error {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Raised(exception) => write!(formatter, "Raised({})", exception.class().name()),
            Self::Halted => formatter.write_str("Halted"),
        }
    }
}

/// Why the engine stopped a run without an answer.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Halt {
    /// The program needs something that the engine lacks, or whose result only CPython's memory layout decides.
    #[error("the engine does not support {0}")]
    Unsupported(String),
    /// Going on would corrupt CPython, or depend on what it has specialised.
    #[error("{0}")]
    Hazard(Hazard),
    /// The program passed the named limit.
    #[error("the run passed its limit on {0}")]
    OverBudget(&'static str),
}

/// Turns one kind of Python exception into `None`.
pub(crate) trait Catch<T> {
    fn catch(self, builtin: Type) -> PyResult<Option<T>>;
}

impl<T> Catch<T> for PyResult<T> {
    fn catch(self, builtin: Type) -> PyResult<Option<T>> {
        match self {
            Ok(value) => Ok(Some(value)),
            Err(error) if error.is(builtin) => Ok(None),
            Err(error) => Err(error),
        }
    }
}

/// `Err` with a new builtin exception: `raise!(vm, TypeError, "bad {thing}")`.
macro_rules! raise {
    ($vm:expr, $builtin:ident, $($message:tt)+) => {{
        let message = format!($($message)+);
        Err($vm.error($crate::types::Type::$builtin, message))
    }};
}
pub(crate) use raise;

/// `Err` that halts the run for lack of a feature: `unsupported!(vm, "complex numbers")`.
macro_rules! unsupported {
    ($vm:expr, $($what:tt)+) => {{
        let what = format!($($what)+);
        Err($vm.halt($crate::Halt::Unsupported(what)))
    }};
}
pub(crate) use unsupported;
