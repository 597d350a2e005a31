//! The summary of a run: what `--json` prints, and every report is made from.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::campaign::check::{IdleStep, NotCompared};
use crate::campaign::{Reach, Tally, Timeline};
use crate::compare::Versions;
use crate::diff::{Aspect, Rules};
use crate::gate::Stale;
use crate::group::Finding;
use crate::input::InputError;
use crate::merge::Part;

/// The result of `check`, `fuzz` or `scan`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Summary {
    format: u64,
    /// The command that was run.
    pub command: String,
    /// The two sides.
    #[serde(flatten)]
    pub versions: Versions,
    /// The counts.
    #[serde(flatten)]
    pub tally: Tally,
    /// The aspects that were compared.
    pub aspects: Vec<Aspect>,
    /// Unknown once runs are merged.
    pub median_events: Option<u32>,
    /// Workers included.
    pub cpu_seconds: f64,
    /// The longest of them, once runs are merged.
    pub wall_seconds: f64,
    /// Whether the user stopped the run early.
    pub interrupted: bool,
    /// Gravest first.
    pub findings: Vec<Finding>,
    /// The files that were not compared.
    pub not_compared: Vec<NotCompared>,
    /// The steps of files that agreed, which did nothing.
    #[serde(default)]
    pub idle_steps: Vec<IdleStep>,
    /// The files that do not apply to this reference.
    pub skipped: Vec<String>,
    /// The files that could not be used.
    pub errors: Vec<InputError>,
    /// The entries of the baseline that no longer hold.
    pub stale: Vec<Stale>,
    /// Which cases were run.
    pub parts: Vec<Part>,
    /// The frame behaviours that they touched.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub behaviours: Option<Reach>,
    /// When a campaign first met each finding and behaviour.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub timeline: Option<Timeline>,
    /// The command's own keys, such as `seed`.
    #[serde(flatten)]
    pub extra: serde_json::Map<String, serde_json::Value>,
    /// The command's own lines of text.
    #[serde(skip)]
    pub remarks: Vec<String>,
}

impl Summary {
    /// Raised when a key is removed or changes its meaning.
    pub const FORMAT: u64 = 1;

    /// The summary of a run that has ended, and whose workers have.
    pub fn new(command: &str, versions: Versions, mut tally: Tally, findings: Vec<Finding>, elapsed: Duration) -> Self {
        Summary {
            format: Summary::FORMAT,
            command: command.into(),
            versions,
            aspects: Rules::strict().aspects,
            median_events: Some(tally.take_median_events()),
            tally,
            cpu_seconds: crate::campaign::cpu_seconds(),
            wall_seconds: elapsed.as_millis() as f64 / 1000.0,
            interrupted: false,
            findings,
            not_compared: Vec::new(),
            idle_steps: Vec::new(),
            skipped: Vec::new(),
            errors: Vec::new(),
            stale: Vec::new(),
            parts: Vec::new(),
            behaviours: None,
            timeline: None,
            extra: serde_json::Map::new(),
            remarks: Vec::new(),
        }
    }

    /// Whether nothing was found that counts against the subject.
    pub fn conforms(&self) -> bool {
        !self.findings.iter().any(Finding::fails)
            && self.stale.is_empty()
            && self.not_compared.iter().all(|file| file.expected)
    }

    /// The result in a few words.
    pub fn result(&self) -> &'static str {
        let mut failing = self.findings.iter().filter(|finding| finding.fails());
        let blames_reference =
            failing.all(|it| it.divergence.evidence.kills_reference) && self.other_problems().is_empty();
        match self.exit_code() {
            0 if self.tally.compared() == 0 => "nothing was compared",
            0 => "conforms",
            1 if blames_reference => "the reference crashes or hangs",
            1 => "does not conform",
            _ => "bad input",
        }
    }

    /// What fails the run besides findings, each with its cause.
    pub fn other_problems(&self) -> Vec<(String, String)> {
        let errors = self.errors.iter().map(|error| (error.place(), error.message.clone()));
        self.failed_expectations().chain(errors).collect()
    }

    /// The files that should have been compared, and the baseline's entries that should have held.
    pub(super) fn failed_expectations(&self) -> impl Iterator<Item = (String, String)> {
        let unexpected = self.not_compared.iter().filter(|file| !file.expected);
        let unexpected = unexpected.map(|each| (each.path.clone(), format!("{}: {}", each.verdict, each.reason)));
        let stale = self.stale.iter().map(|each| (each.entry.clone(), format!("stale baseline entry: {}", each.title)));
        unexpected.chain(stale)
    }

    /// 0 if the subject conforms, 1 if not, 2 if some input was bad.
    pub fn exit_code(&self) -> u8 {
        if self.errors.is_empty() { u8::from(!self.conforms()) } else { 2 }
    }
}
