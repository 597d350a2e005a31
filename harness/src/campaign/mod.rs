//! Running many cases on many workers, and keeping what they find.
//!
//! Work goes in rounds. A round's cases run in parallel, and their results are then taken in order. What a campaign
//! finds therefore does not depend on the number of workers, and it can be saved and resumed between any two rounds.

pub mod check;
mod crew;
mod distil;
mod examine;
mod finding;
mod folder;
pub mod fuzz;
pub mod gate;
mod guide;
mod ledger;
mod stored;
mod tally;
mod timeline;

pub use crew::{Crew, Interrupt, cpu_seconds};
pub use distil::{distil, essential_steps};
pub use finding::Finding;
pub use folder::{Folder, write_atomically};
pub use guide::{Guide, Reach};
pub use ledger::{Ledger, Sighting};
pub use stored::Stored;
pub use tally::Tally;
pub use timeline::Timeline;

use crate::baseline::Baseline;
use crate::report::Console;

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
