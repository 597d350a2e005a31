//! `framediff replay`

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;

use super::options::{Sides, Workplace};
use crate::Result;
use crate::campaign::{Ledger, Sighting, Tally};
use crate::corpus::{self, InputError};
use crate::generate::Focus;
use crate::report::{Console, Part, Summary};
use crate::worker::Launcher;

/// Turn the inputs that cargo-fuzz saved into reduced findings
#[derive(clap::Args)]
#[command(after_help = "Example:\n  framediff replay fuzz/artifacts/jump/* --out findings")]
pub struct Arguments {
    /// Each in a folder named after its target: program, code_object, jump or locals_proxy
    #[arg(value_name = "FILE", required = true)]
    inputs: Vec<PathBuf>,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    workplace: Workplace,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let started = Instant::now();
    let (mut tally, mut ledger, mut errors) = (Tally::default(), Ledger::default(), Vec::new());
    let inputs = arguments.inputs.iter().filter_map(|path| entropy_in(path).map_err(|error| errors.push(error)).ok());
    let ((), ended) = arguments.workplace.run(&arguments.sides.setup(), launcher, console, |context| {
        context.folder.ensure_no_campaign()?;
        let batches = context.crew.map(inputs.collect(), |supervisor, entropy| {
            Ok(if context.interrupt.is_raised() { Vec::new() } else { supervisor.fuzz(&entropy, &[])?.0 })
        })?;
        tally.worker_deaths = context.crew.take_deaths();
        let mut sightings: Vec<_> =
            batches.into_iter().flatten().filter_map(|judged| Sighting::or_count(judged, &mut tally)).collect();
        ledger.settle(context, &mut sightings, &mut tally)
    })?;
    let mut summary = Summary::new("replay", ended.versions.clone(), tally, ledger.findings(), started.elapsed());
    summary.parts = vec![Part::of_files(&arguments.inputs, &(), &summary)];
    summary.errors = errors;
    ended.conclude(summary, console)
}

fn entropy_in(path: &Path) -> Result<Vec<u8>, InputError> {
    let data = corpus::read(path)?;
    let absolute = std::path::absolute(path).map_err(|error| InputError::new(path, error))?;
    let target = absolute.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let unknown = |_| InputError::new(path, "its folder must be named program, code_object, jump or locals_proxy");
    Ok(Focus::from_str(&target, false).map_err(unknown)?.entropy(&data))
}
