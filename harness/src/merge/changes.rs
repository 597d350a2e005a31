//! What is new, and what is fixed, between two runs.

use std::collections::HashSet;
use std::fmt;

use serde::Serialize;

use super::Run;

/// The findings that only one of two runs has.
#[derive(Debug, Serialize)]
pub struct Changes {
    /// The earlier run's folder and subject.
    pub before: String,
    /// Likewise.
    pub after: String,
    /// Only the later run has these.
    pub new: Vec<Change>,
    /// Only the earlier run has these.
    pub fixed: Vec<Change>,
    /// How many both have.
    pub remaining: usize,
    /// Whether the later run had every case of the earlier. If not, it may just have missed a finding.
    pub same_cases: bool,
}

/// A finding that came or went.
#[derive(Debug, Serialize)]
pub struct Change {
    pub id: String,
    pub title: String,
}

impl Changes {
    /// Compares two runs, each with the name that the user gave it.
    pub fn between((old_name, old): (&str, &Run), (new_name, new): (&str, &Run)) -> Changes {
        let only_in = |run: &Run, other: &Run| {
            let shared: HashSet<_> = other.summary.findings.iter().map(|finding| &finding.id).collect();
            let own = run.summary.findings.iter().filter(|finding| !shared.contains(&finding.id));
            own.map(|finding| Change { id: finding.id.clone(), title: finding.title.clone() }).collect::<Vec<_>>()
        };
        let fixed = only_in(old, new);
        Changes {
            before: format!("{old_name} ({})", old.summary.versions.subject),
            after: format!("{new_name} ({})", new.summary.versions.subject),
            new: only_in(new, old),
            remaining: old.summary.findings.len() - fixed.len(),
            fixed,
            same_cases: new.covers(old),
        }
    }

    /// The two lists, each with its name.
    pub fn lists(&self) -> [(&'static str, &[Change]); 2] {
        [("new", &self.new), (if self.same_cases { "fixed" } else { "not seen" }, &self.fixed)]
    }

    /// The name of the list that has `id`.
    pub fn status_of(&self, id: &str) -> Option<&'static str> {
        self.lists().into_iter().find(|(_, list)| list.iter().any(|change| change.id == id)).map(|(name, _)| name)
    }

    /// The counts, in a sentence.
    pub fn headline(&self) -> String {
        let Changes { before, after, new, fixed, remaining, .. } = self;
        let gone = if self.same_cases || fixed.is_empty() { "fixed" } else { "fixed or not seen" };
        format!("from {before} to {after}: {} new, {} {gone}, {remaining} in both", new.len(), fixed.len())
    }

    /// Why the lists may mislead, if they may.
    pub fn caveat(&self) -> Option<&'static str> {
        (!self.same_cases && self.new.len() + self.fixed.len() > 0)
            .then_some("The runs did not compare the same cases, so either may just have missed a finding.")
    }
}

impl fmt::Display for Changes {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.headline())?;
        for (name, list) in self.lists() {
            list.iter().try_for_each(|Change { id, title }| write!(f, "\n  {name:<8}  {id:<18}  {title}"))?;
        }
        self.caveat().map_or(Ok(()), |caveat| write!(f, "\n{caveat}"))
    }
}
