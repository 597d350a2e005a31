//! Running many cases on many workers.
//!
//! Work goes in rounds. A round's cases run in parallel, and their results are then taken in order. What a campaign
//! finds therefore does not depend on the number of workers, and it can be saved and resumed between any two rounds.

pub mod check;
mod crew;
pub mod fuzz;
mod guide;
mod interrupt;
mod shard;
mod tally;
mod timeline;

pub use crew::{Crew, cpu_seconds};
pub use guide::{Guide, Reach};
pub use interrupt::Interrupt;
pub use shard::Shard;
pub use tally::Tally;
pub use timeline::Timeline;

use crate::gate::Baseline;
use crate::report::Console;
use crate::store::Folder;

/// What every campaign works with.
pub struct Context<'a> {
    /// The workers.
    pub crew: &'a Crew,
    /// The findings that are known, and so need no reducing or showing.
    pub baseline: &'a Baseline,
    /// Where findings are kept.
    pub folder: &'a Folder,
    /// Where they are shown.
    pub console: &'a Console,
    /// Asks for an early, orderly end.
    pub interrupt: &'a Interrupt,
}
