//! From the many cases that diverge to one finding for each cause.
//!
//! The [`Ledger`] picks the divergences that may be new, and confirms them. Each is then examined: its case is made as
//! small as its cause allows, and only what is left goes into the id of its [`Finding`].

mod examine;
mod finding;
mod ledger;
mod sighting;
mod specimen;

pub use finding::Finding;
pub use ledger::Ledger;
pub use sighting::Sighting;
pub use specimen::{Deadline, Specimen};
