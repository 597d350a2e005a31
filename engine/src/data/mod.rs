//! The data types, the operators on all values, and the builtins that work on data.
//!
//! Tracers see every special method that is written in Python, so these call the same ones as CPython, in the
//! same order. Where CPython's answer depends on addresses or on `str` hashes, the run halts as unsupported.

mod builtins;
mod iterator;
mod mapping;
mod number;
mod protocol;
mod sequence;
mod set;
mod text;

pub use iterator::NativeIterator;
pub(crate) use number::{scalar_compare, scalar_operation};
pub use protocol::{BinaryOp, CompareOp, UnaryOp};
pub use sequence::Range;
pub use set::Set;

use crate::types::Builtins;

/// What nearly every file here needs.
mod prelude {
    pub(super) use std::rc::Rc;

    pub(super) use super::protocol::{BinaryOp, CompareOp};
    pub(super) use crate::error::{Catch, raise, unsupported};
    pub(super) use crate::types::{Builtins, Type};
    pub(super) use crate::value::{Args, Arity, Dict, Instance, Str, Value, heap, name};
    pub(super) use crate::{PyResult, Vm};
}

pub(crate) fn register(builtins: &Builtins) {
    protocol::register(builtins);
    number::register(builtins);
    sequence::register(builtins);
    mapping::register(builtins);
    set::register(builtins);
    iterator::register(builtins);
    text::register(builtins);
    builtins::register(builtins);
}
