//! The gate: what a baseline accepts, and which of its entries no longer hold.

mod baseline;

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::campaign::Context;
use crate::campaign::check::Checked;
use crate::corpus::CaseFile;
use crate::diff::Aspect;
pub use baseline::Baseline;
use baseline::Known;

/// An entry that no longer holds.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stale {
    /// A finding's id, or a case's path.
    pub entry: String,
    /// What it said.
    pub title: String,
}

/// How the baseline stands up to a check.
#[derive(Default)]
pub struct Audit {
    /// The entries that no longer hold.
    pub stale: Vec<Stale>,
    /// The ids of findings that still show, but no longer in their stored reproducers.
    pub outdated: Vec<String>,
}

/// Replays each reproducer of the baseline. An entry is not stale just because this check's cases missed it.
pub fn audit(context: &Context, files: &[CaseFile], checked: &Checked) -> Result<Audit> {
    // A run that leaves an aspect out cannot tell whether its findings are still there.
    let aspects = &context.crew.setup().rules.aspects;
    let is_compared = |known: &&Known| Aspect::of_id(&known.id).is_none_or(|aspect| aspects.contains(&aspect));
    let entries = context.baseline.findings().iter().filter(is_compared).collect();
    let replayed = context.crew.map(entries, |supervisor, known| {
        let outcome = known.case().ok().map(|case| supervisor.check(&case)).transpose()?.and_then(Result::ok);
        Ok((known, outcome.is_some_and(|outcome| outcome.divergences.iter().any(|found| found.id() == known.id))))
    })?;
    let mut audit = Audit::default();
    for (known, _) in replayed.into_iter().filter(|(_, still_shows)| !still_shows) {
        if checked.ledger.has(&known.id) {
            audit.outdated.push(known.id.clone());
        } else {
            audit.stale.push(Stale { entry: known.id.clone(), title: known.title.clone() });
        }
    }
    for entry in context.baseline.not_compared() {
        let was_run = files.iter().any(|file| file.path.as_os_str() == entry.path.as_str())
            && !checked.skipped.contains(&entry.path);
        if was_run && !checked.not_compared.iter().any(|file| file.path == entry.path) {
            audit.stale.push(Stale { entry: entry.path.clone(), title: format!("ends as {}", entry.verdict) });
        }
    }
    Ok(audit)
}
