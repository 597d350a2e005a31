//! Comparing the engine's reading of real code with CPython's, without running that code.
//!
//! Each file is a case. For every code object in it, the two sides are compared on its tables, on its slots, and
//! on the jump from each line with an empty stack to each line.

mod file;
mod jumps;
mod tables;

use std::collections::BTreeMap;
use std::collections::btree_map::Entry;
use std::path::{Path, PathBuf};
use std::time::Duration;

use framediff_protocol::{Case, Program, Script};
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::campaign::check::NotCompared;
use crate::campaign::{Context, Tally};
use crate::compare::{Outcome, Verdict};
use crate::group::Finding;
use crate::input::InputError;
use crate::worker::{Answer, Job, Supervisor};
pub use file::{Cursor, Portion, Scanned, Source, scan_portion};
pub(crate) use jumps::check_structure;
pub use jumps::{Tour, exit};

/// Well within a worker's limit, with room to compile a large file first.
const TIME_PER_JOB: Duration = Duration::from_secs(3);

/// How much was compared. The names are those of the JSON summary.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Counts {
    /// Modules, class bodies and functions.
    pub code_objects: u64,
    /// Assignments to `f_lineno` that both sides judged.
    pub jump_verdicts: u64,
    /// Code objects of which some or all jumps were not compared.
    pub held_back: u64,
}

impl std::ops::AddAssign for Counts {
    fn add_assign(&mut self, other: Counts) {
        self.code_objects += other.code_objects;
        self.jump_verdicts += other.jump_verdicts;
        self.held_back += other.held_back;
    }
}

/// What a scan found.
#[derive(Default)]
pub(crate) struct Scan {
    /// The files, by verdict.
    pub tally: Tally,
    /// What they held.
    pub counts: Counts,
    /// By id.
    pub findings: BTreeMap<String, Finding>,
    /// The files with code that was held back.
    pub not_compared: Vec<NotCompared>,
    /// The files that could not be read, compiled or loaded. They are not counted as cases.
    pub not_compiled: Vec<InputError>,
}

/// Scans each of `files`.
pub(crate) fn scan(context: &Context, files: &[PathBuf]) -> Result<Scan> {
    let progress = context.console.progress(Some(files.len() as u64));
    let results = context.crew.map(files.iter().collect(), |supervisor, path| {
        let result = if context.interrupt.is_raised() { None } else { Some(scan_file(supervisor, path)?) };
        progress.advance(1, || "files".into());
        Ok(result)
    })?;
    let mut scan = Scan::default();
    for (path, result) in files.iter().zip(results) {
        match result {
            Some(Ok(scanned)) => scan.add(context, path, scanned)?,
            Some(Err(error)) => scan.not_compiled.push(error),
            None => {}
        }
    }
    scan.tally.worker_deaths = context.crew.take_deaths();
    Ok(scan)
}

/// A large file takes several jobs, as each has a limit on its time.
fn scan_file(supervisor: &mut Supervisor, path: &Path) -> Result<Result<Scanned, InputError>> {
    let source = match Source::read(path) {
        Ok(source) => source,
        Err(error) => return Ok(Err(error)),
    };
    let mut whole = Scanned::default();
    while let Some(from) = whole.next {
        let portion = Portion { source: source.clone(), from, time: TIME_PER_JOB };
        whole.merge(match supervisor.request(&Job::Scan(portion))? {
            Ok(Answer::Scanned(Ok(part))) => part,
            Ok(Answer::Scanned(Err(error))) => {
                return Ok(Err(InputError { path: path.display().to_string(), ..error }));
            }
            Ok(other) => return Err(crate::worker::unexpected(&other)),
            Err(death) => Scanned::ending_in(Outcome::of_halt(death.stage, death.halt)),
        });
    }
    Ok(Ok(whole))
}

impl Scan {
    fn add(&mut self, context: &Context, path: &Path, scanned: Scanned) -> Result<()> {
        let name = path.display().to_string();
        let Scanned { outcome, counts, .. } = scanned;
        self.tally.add(&outcome);
        self.counts += counts;
        if let Some(reason) = outcome.verdict.obstacle() {
            // Code that CPython cannot judge is no fault of the engine's; code that the engine cannot read is.
            let expected = !matches!(outcome.verdict, Verdict::Unsupported(_));
            let verdict = outcome.verdict.name().into();
            self.not_compared.push(NotCompared { path: name.clone(), verdict, reason, expected });
        }
        for divergence in outcome.divergences {
            let finding = match self.findings.entry(divergence.id()) {
                Entry::Occupied(known) => known.into_mut(),
                Entry::Vacant(new) => new.insert(announce(context, Finding::new(divergence, path.to_owned()))?),
            };
            finding.count += 1;
            finding.files.push(name.clone());
        }
        Ok(())
    }
}

/// Shows a new finding, and keeps its source for the report.
fn announce(context: &Context, finding: Finding) -> Result<Finding> {
    let text = if let Ok(Source::Text(text)) = Source::read(&finding.case) { text } else { Vec::new() };
    if context.folder.has_report() {
        context.folder.save_case(&finding.id, &text)?;
    }
    let case = Case::new(Program::Source(text), Script::default());
    context.console.finding(&finding, &case, None, context.crew.versions());
    Ok(finding)
}
