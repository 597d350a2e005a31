//! `framediff replay`

use std::path::{Path, PathBuf};
use std::time::Instant;

use clap::ValueEnum;

use super::options::Sides;
use super::workplace::Workplace;
use crate::Result;
use crate::campaign::check::Checked;
use crate::generate::Focus;
use crate::input::{self, InputError};
use crate::merge::Part;
use crate::report::{Console, Summary};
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
    let (mut checked, mut errors) = (Checked::default(), Vec::new());
    let inputs: Vec<_> =
        arguments.inputs.iter().filter_map(|path| entropy_in(path).map_err(|error| errors.push(error)).ok()).collect();
    let ((), ended) = arguments.workplace.run(&arguments.sides.setup(), launcher, console, |context| {
        context.folder.ensure_no_campaign()?;
        checked.compare_programs(context, inputs.len(), |number| inputs[number].clone())
    })?;
    let findings = checked.ledger.findings();
    let mut summary = Summary::new("replay", ended.versions.clone(), checked.tally, findings, started.elapsed());
    summary.parts = vec![Part::of_files(&arguments.inputs, &(), &summary)];
    summary.errors = errors;
    ended.conclude(summary, console)
}

fn entropy_in(path: &Path) -> Result<Vec<u8>, InputError> {
    let data = input::read(path)?;
    let absolute = std::path::absolute(path).map_err(|error| InputError::new(path, error))?;
    let target = absolute.parent().and_then(Path::file_name).unwrap_or_default().to_string_lossy();
    let unknown = |_| InputError::new(path, "its folder must be named program, code_object, jump or locals_proxy");
    Ok(Focus::from_str(&target, false).map_err(unknown)?.entropy(&data))
}
