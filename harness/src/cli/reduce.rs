//! `framediff reduce`

use std::path::PathBuf;
use std::time::Duration;

use framediff_protocol::source_lines;
use serde_json::json;

use super::options::{Sides, positive_duration};
use crate::Result;
use crate::campaign::Interrupt;
use crate::compare::{Outcome, Setup, Verdict};
use crate::corpus::CaseFile;
use crate::diff::Divergence;
use crate::group::{Deadline, Sighting, Specimen};
use crate::input::{self, InputError};
use crate::report::Console;
use crate::store::{make_folder, write_atomically};
use crate::worker::{Launcher, Supervisor};

/// Shrink a case that diverges, keeping the same cause
#[derive(clap::Args)]
#[command(after_help = "This runs thousands of edited forms of the file, so do not give it one that deletes or \
    overwrites anything. The file itself is left as it is.\n\n\
    Examples:\n  framediff reduce case.py > small.py\n  framediff reduce --hazards crash.py --out reduced")]
pub struct Arguments {
    /// A case file, or any .py file
    file: PathBuf,
    /// The finding to keep, as `check` names it [default: the gravest]
    #[arg(long, value_name = "ID")]
    finding: Option<String>,
    /// Reduce a hazard, keeping CPython's crash
    #[arg(long)]
    hazards: bool,
    /// Settle for the best so far after this long, or at Ctrl-C
    #[arg(long, value_parser = positive_duration, default_value = "2m")]
    time: Duration,
    /// Write the result to ID.py in this folder [default: standard output]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    #[command(flatten)]
    sides: Sides,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let case = CaseFile::at(&arguments.file).load()?;
    arguments.out.as_deref().map(make_folder).transpose()?;
    let setup = Setup { provoke_hazards: arguments.hazards, ..arguments.sides.setup() };
    let mut supervisor = Supervisor::new(launcher.clone(), setup);
    let outcome = supervisor.check(&case)?.map_err(|error| InputError::within(&arguments.file, error))?;
    let mut sighting = Sighting { case, outcome, file: None };
    sighting.confirm(&mut supervisor)?;
    let Sighting { case, outcome, .. } = sighting;
    let cause = choose(&outcome, arguments).map_err(|reason| InputError::new(&arguments.file, reason))?;
    let specimen = Specimen::new(case.clone(), &outcome, cause).with_essential_steps(&mut supervisor)?;
    let has_same_id = |first: &Divergence, found: &Divergence| first.id() == found.id() && first.same_symptom(found);
    let Specimen { case: reduced, divergence, .. } =
        specimen.reduced(&mut supervisor, has_same_id, &Deadline::new(arguments.time, &Interrupt::on_signal()))?;

    let (id, file) = (divergence.id(), reduced.to_bytes());
    let [before, after] = [&case, &reduced].map(|case| source_lines(case.program.as_bytes()).count());
    let path = arguments.out.as_ref().map(|folder| folder.join(format!("{id}.py")));
    console.note(&format!("{id}: {}; from {before} lines to {after}", divergence.title()));
    if let Some(path) = &path {
        write_atomically(path, &file)?;
    }
    if console.is_json() || path.is_some() {
        let json = json!({
            "format": 1, "id": id, "aspect": divergence.aspect, "title": divergence.title(),
            "lines_before": before, "lines": after, "reproducer": path, "case": input::decode(&file),
        });
        console.result(&json, &path.unwrap_or_default().display().to_string());
    } else {
        // The bytes go out as they are, since the case may declare its own encoding.
        console.raw(&file)?;
    }
    Ok(0)
}

/// The divergence to keep, or why there is none.
fn choose<'a>(outcome: &'a Outcome, arguments: &Arguments) -> Result<&'a Divergence, String> {
    let all = &outcome.divergences;
    let wanted = all.iter().filter(|divergence| arguments.finding.as_ref().is_none_or(|id| *id == divergence.id()));
    wanted.min_by_key(|divergence| divergence.aspect).ok_or_else(|| match &outcome.verdict {
        _ if !all.is_empty() => {
            format!("its only findings are {}", all.iter().map(Divergence::id).collect::<Vec<_>>().join(", "))
        }
        hazard @ Verdict::Hazard { .. } if arguments.hazards => {
            format!("nothing to reduce: CPython survives this {hazard}")
        }
        hazard @ Verdict::Hazard { .. } => format!("it ends as {hazard}; use --hazards to reduce CPython's crash"),
        verdict => format!("nothing to reduce: it ends as {verdict}"),
    })
}
