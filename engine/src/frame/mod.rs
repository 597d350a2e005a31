//! Frames: the interpreter's record, the frame object that programs see, `f_locals`, jumps and `clear()`.

mod attributes;
mod c_api;
mod jump;
mod locals;
mod object;
mod proxy;
mod record;
mod thread;

pub(crate) use object::Home;
pub use object::{FrameObject, FrameState};
pub(crate) use record::{Exit, Frame};
pub(crate) use thread::Frames;

use crate::types::Builtins;

pub(crate) fn register(builtins: &Builtins) {
    attributes::register(builtins);
    proxy::register(builtins);
}
