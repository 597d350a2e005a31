//! Worker processes. CPython has one GIL and does crash, so each thread of a campaign supervises a process of its own.

mod messages;
mod process;
mod serve;
mod supervisor;

pub use messages::{Answer, Job};
pub use process::{Death, Launcher};
pub use serve::serve;
pub use supervisor::Supervisor;
pub(crate) use supervisor::unexpected;
