//! One cause of divergence, and its files.

use std::cmp::Ordering;
use std::path::PathBuf;

use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::campaign::Context;
use crate::diff::{Aspect, Divergence};
use crate::exhibit::Exhibit;
use crate::input;
use crate::report::markdown;
use crate::reproduce::{Assertion, reproduce};
use crate::worker::Supervisor;

/// One cause of divergence.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Finding {
    /// The same for the same cause, on any run, seed or machine.
    pub id: String,
    /// What it is about.
    pub aspect: Aspect,
    /// What differs, in plain words.
    pub title: String,
    /// How many cases showed it.
    pub count: u64,
    /// A standalone script that shows it, if one could be verified; otherwise the same as `case`.
    pub reproducer: PathBuf,
    /// A case file that shows it.
    pub case: PathBuf,
    /// What the standalone script asserts, if there is one.
    pub assertion: Option<Assertion>,
    /// Whether the baseline accepts it.
    pub known: bool,
    /// The files that showed it; none if only generated cases did.
    pub files: Vec<String>,
    /// Set if every case that showed it says that the reference is at fault. The subject then does not fail.
    pub reference_bug: Option<String>,
    /// How it shows in the reproducer.
    pub divergence: Divergence,
}

impl Finding {
    /// A finding that the file `case` shows, and that has not been counted yet.
    pub fn new(divergence: Divergence, case: PathBuf) -> Finding {
        Finding {
            id: divergence.id(),
            aspect: divergence.aspect,
            title: divergence.title(),
            count: 0,
            reproducer: case.clone(),
            case,
            assertion: None,
            known: false,
            files: Vec::new(),
            reference_bug: None,
            divergence,
        }
    }

    /// The order in which findings are listed.
    pub fn gravest_first(&self, other: &Finding) -> Ordering {
        (self.aspect, &self.title).cmp(&(other.aspect, &other.title))
    }

    /// Why it does not count against the subject, if it does not.
    pub fn excuse(&self) -> Option<&'static str> {
        self.reference_bug.as_ref().map(|_| "a bug of the reference").or(self.known.then_some("in the baseline"))
    }

    /// Whether it counts against the subject.
    pub fn fails(&self) -> bool {
        self.excuse().is_none()
    }

    /// Looks for a reproducer, and saves it with `case` and a bug report.
    pub(super) fn write_up(
        context: &Context,
        supervisor: &mut Supervisor,
        case: &Case,
        divergence: &Divergence,
        is_reduced: bool,
    ) -> Result<Finding> {
        let (id, versions, file) = (divergence.id(), context.crew.versions(), case.to_bytes());
        let mut finding = Finding::new(divergence.clone(), context.folder.save_case(&id, &file)?);
        let mut script = input::decode(&file);
        if let Some(reproducer) = reproduce(case, divergence, context.crew.setup(), versions)? {
            finding.reproducer = context.folder.save_script(&id, &reproducer.script)?;
            (finding.assertion, script) = (Some(reproducer.assertion), reproducer.script);
        }
        context.folder.save_bug_report(&id, &markdown::bug_report(&finding, &script, versions))?;
        if context.folder.has_report() {
            let exhibit = Exhibit::gather(supervisor, case, divergence, is_reduced)?;
            context.folder.save_exhibit(&id, &exhibit)?;
        }
        Ok(finding)
    }
}
