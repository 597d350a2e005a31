//! The summary of a run: one JSON object for programs, a few lines for people.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::conformance::Share;
use crate::campaign::check::{IdleStep, NotCompared};
use crate::campaign::{Reach, Tally, Timeline};
use crate::compare::Versions;
use crate::diff::{Aspect, Rules};
use crate::gate::Stale;
use crate::group::Finding;
use crate::input::InputError;
use crate::merge::Part;
use crate::text::counted;

/// The text names only the commonest reasons for each verdict.
const REASONS_SHOWN: usize = 12;
/// Of the files that show a finding, it names only the first.
const FILES_SHOWN: usize = 10;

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
    fn failed_expectations(&self) -> impl Iterator<Item = (String, String)> {
        let unexpected = self.not_compared.iter().filter(|file| !file.expected);
        let unexpected = unexpected.map(|each| (each.path.clone(), format!("{}: {}", each.verdict, each.reason)));
        let stale = self.stale.iter().map(|each| (each.entry.clone(), format!("stale baseline entry: {}", each.title)));
        unexpected.chain(stale)
    }

    /// 0 if the subject conforms, 1 if not, 2 if some input was bad.
    pub fn exit_code(&self) -> u8 {
        if self.errors.is_empty() { u8::from(!self.conforms()) } else { 2 }
    }

    fn share(&self, count: u64) -> f64 {
        Share(count, self.tally.cases).percent()
    }

    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tally = &self.tally;
        writeln!(f, "  cases       {:>10}", tally.cases)?;
        for (name, count, reasons) in tally.verdicts() {
            writeln!(f, "  {name:<11} {count:>10} {:>6.2}%", self.share(count))?;
            let mut reasons: Vec<_> = reasons.iter().collect();
            reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            for (reason, count) in reasons.into_iter().take(REASONS_SHOWN) {
                writeln!(f, "  {count:>22} {:>6.2}%  {reason}", self.share(*count))?;
            }
        }
        if tally.events > 0 {
            let median = self.median_events.map(|events| format!("  the median case has {events}")).unwrap_or_default();
            writeln!(f, "  events      {:>10}{median}", tally.events)?;
            let (jumped, share) = (tally.jumped, self.share(tally.jumped));
            writeln!(f, "  jumped      {jumped:>10} {share:>6.2}%  cases with an accepted jump to another line")?;
        }
        let rarities = [
            ("skipped", self.skipped.len() as u64, "files that require another reference"),
            ("idle steps", self.idle_steps.len() as u64, "steps that never fired, or found no frame"),
            ("unrepeated", tally.unrepeated, "cases that diverged, but not in a fresh process"),
            ("restarts", tally.worker_deaths, "workers that crashed or hung"),
            ("bad input", self.errors.len() as u64, "files that could not be used"),
        ];
        for (name, count, meaning) in rarities.into_iter().filter(|(_, count, _)| *count > 0) {
            writeln!(f, "  {name:<11} {count:>10}  {meaning}")?;
        }
        writeln!(f, "  time        {:>10.1}  seconds, {:.1} of CPU", self.wall_seconds, self.cpu_seconds)
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "framediff {}: {}", self.command, self.versions)?;
        self.write_counts(f)?;
        // A campaign is meant to reach every behaviour, and a few files are not.
        let reach = self.behaviours.iter().filter(|_| self.timeline.is_some()).flat_map(Reach::remarks);
        reach.chain(self.remarks.iter().cloned()).try_for_each(|remark| writeln!(f, "  {remark}"))?;
        self.failed_expectations().try_for_each(|(what, why)| writeln!(f, "{what}: {why}"))?;
        for finding in self.findings.iter().filter(|finding| !finding.known) {
            let excuse = finding.excuse().map(|excuse| format!(" ({excuse})")).unwrap_or_default();
            writeln!(f, "{:<18} {:>7}  {}{excuse}", finding.id, finding.count, finding.title)?;
            finding.files.iter().take(FILES_SHOWN).try_for_each(|file| writeln!(f, "{:28}in {file}", ""))?;
            if finding.files.len() > FILES_SHOWN {
                writeln!(f, "{:28}and {} more, which --json lists", "", finding.files.len() - FILES_SHOWN)?;
            }
        }
        let (count, known) = (self.findings.len(), self.findings.iter().filter(|finding| finding.known).count());
        let so_far = if self.interrupted { "interrupted; so far " } else { "" };
        write!(f, "{so_far}{}: {}", self.result(), counted(count, "finding"))?;
        if known > 0 { write!(f, ", {known} in the baseline") } else { Ok(()) }
    }
}
