//! `framediff scan`

use std::path::{Path, PathBuf};
use std::time::Instant;

use serde_json::json;

use super::workplace::Workplace;
use crate::Result;
use crate::compare::Setup;
use crate::diff::Aspect;
use crate::input;
use crate::merge::Part;
use crate::report::{Console, Summary};
use crate::scan::{Counts, scan};
use crate::worker::Launcher;

/// Compare the tables, slots and jump verdicts of real code, without running it
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  framediff scan my_package/\n  framediff scan --json module.py module.pyc")]
pub struct Arguments {
    /// .py files, .pyc files, or folders of them
    #[arg(value_name = "PATH", required = true)]
    paths: Vec<PathBuf>,
    #[command(flatten)]
    workplace: Workplace,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let started = Instant::now();
    let (files, errors) = input::find(&arguments.paths, &["py", "pyc"]);
    let (scanned, ended) = arguments.workplace.run(&Setup::default(), launcher, console, |context| {
        context.folder.ensure_no_campaign()?;
        scan(context, &files)
    })?;
    let findings = scanned.findings.into_values().collect();
    let mut summary = Summary::new("scan", ended.versions.clone(), scanned.tally, findings, started.elapsed());

    // Real trees hold files that are meant not to compile. One that was asked for by name is bad input.
    let (bad_input, in_folders): (Vec<_>, Vec<_>) = scanned.not_compiled.iter().cloned().partition(|error| {
        summary.tally.cases == 0
            || arguments.paths.iter().any(|named| input::plain_path(named) == Path::new(&error.path))
    });
    summary.errors = [errors, bad_input].concat();

    let Counts { code_objects, jump_verdicts, held_back } = scanned.counts;
    summary.remarks.push(format!("{code_objects} code objects, {held_back} held back; {jump_verdicts} jump verdicts"));
    let held = scanned.not_compared.iter().filter(|file| file.expected);
    summary.remarks.extend(held.map(|file| format!("held back in {}: {}", file.path, file.reason)));
    if !in_folders.is_empty() {
        summary.remarks.push(format!("files that do not compile: {}", in_folders.len()));
        summary.remarks.extend(in_folders.iter().map(|error| format!("  {error}")));
    }
    summary.extra.extend([
        ("code_objects".into(), json!(code_objects)),
        ("jump_verdicts".into(), json!(jump_verdicts)),
        ("held_back".into(), json!(held_back)),
        ("not_compiled".into(), json!(scanned.not_compiled)),
    ]);
    summary.parts = vec![Part::of_files(&files, &(), &summary)];
    summary.aspects = vec![Aspect::Jump, Aspect::Locals, Aspect::Exception, Aspect::Line];
    summary.not_compared = scanned.not_compared;
    Ok(ended.conclude(summary, console)?.max(u8::from(ended.was_interrupted())))
}
