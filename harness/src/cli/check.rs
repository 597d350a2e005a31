//! `framediff check`

use std::path::PathBuf;
use std::time::Instant;

use super::options::{Sides, Workplace};
use crate::campaign::check::check;
use crate::report::{Console, Summary};
use crate::worker::Launcher;
use crate::{Result, corpus};

/// Compare case files, or the built-in corpus
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  framediff check\n  framediff check my_program.py my_cases/")]
pub struct Arguments {
    /// Case files, any .py files, or folders of them [default: the built-in corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    workplace: Workplace,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let started = Instant::now();
    let (files, errors) =
        if arguments.paths.is_empty() { (corpus::built_in(), Vec::new()) } else { corpus::find(&arguments.paths) };
    let (checked, ended) = arguments.workplace.run(&arguments.sides.setup(), launcher, console, |context| {
        context.folder.ensure_no_campaign()?;
        check(context, &files)
    })?;
    let mut summary =
        Summary::new("check", ended.versions.clone(), checked.tally, checked.ledger.findings(), started.elapsed());
    summary.not_compared = checked.not_compared;
    summary.skipped = checked.skipped;
    summary.errors = [errors, checked.errors].concat();
    // A gate that did not see every case has not passed.
    Ok(ended.conclude(summary, console)?.max(u8::from(ended.was_interrupted())))
}
