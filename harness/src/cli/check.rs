//! `framediff check`

use std::path::PathBuf;
use std::time::Instant;

use super::options::Sides;
use super::workplace::Workplace;
use crate::campaign::check::{Checked, IdleStep, NotCompared};
use crate::compare::{OBSERVER_RULE, Setup};
use crate::gate::{self, Audit};
use crate::generate::entropy;
use crate::merge::Part;
use crate::report::{Console, Summary};
use crate::worker::Launcher;
use crate::{Error, Result, corpus};

/// The gate's generated programs, which make about ten cases each.
const GATE_PROGRAMS: usize = 64;
/// They are always the first programs of this seed.
const GATE_SEED: u64 = 0;
/// Of each kind. Generated files have many steps that never fire.
const WARNINGS_SHOWN: usize = 10;

/// Compare case files, or the built-in corpus
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  framediff check\n  framediff check my_program.py my_cases/\n  \
    framediff check --subject ./my-python --baseline framediff.toml --update-baseline\n  \
    framediff check --subject pypy3.9 --reference python3.9")]
pub struct Arguments {
    /// Case files, any .py files, or folders of them [default: the built-in corpus]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    /// Also compare the first N generated programs of a fixed seed [default: 64 with no PATH and a baseline, else 0]
    #[arg(long, value_name = "N")]
    programs: Option<usize>,
    /// Also run the cases that are held back, in throwaway processes, and report CPython's own crashes
    #[arg(long)]
    hazards: bool,
    /// Rewrite the baseline to accept this run, keeping its comments and reasons
    #[arg(long, requires = "baseline")]
    update_baseline: bool,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    workplace: Workplace,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let Arguments { paths, programs, hazards, update_baseline, sides, workplace } = arguments;
    let started = Instant::now();
    let (files, errors) = if paths.is_empty() { (corpus::built_in(), Vec::new()) } else { corpus::find(paths) };
    let programs = programs.unwrap_or(if paths.is_empty() && workplace.has_baseline() { GATE_PROGRAMS } else { 0 });
    let setup = Setup { provoke_hazards: *hazards, ..sides.setup() };
    let baseline = workplace.baseline(*update_baseline)?;
    let ((checked, audit), mut ended) = workplace.run_with(baseline, &setup, launcher, console, |context| {
        context.folder.ensure_no_campaign()?;
        let mut checked = Checked::default();
        checked.compare_files(context, &files)?;
        checked.compare_programs(context, programs, |number| entropy(GATE_SEED, number as u64))?;
        let audit =
            if context.interrupt.is_raised() { Audit::default() } else { gate::audit(context, &files, &checked)? };
        Ok((checked, audit))
    })?;
    let mut summary =
        Summary::new("check", ended.versions.clone(), checked.tally, checked.ledger.findings(), started.elapsed());
    summary.not_compared = checked.not_compared;
    // With another reference, the corpus may have some of these. They are not the user's to mend.
    let observers = summary.not_compared.iter().filter(|file| file.reason.starts_with(OBSERVER_RULE));
    for NotCompared { path, reason, .. } in observers.take(if paths.is_empty() { 0 } else { WARNINGS_SHOWN }) {
        console.warning(&format!("{path}: not compared: {reason}"));
    }
    summary.idle_steps = if paths.is_empty() { Vec::new() } else { checked.idle_steps };
    for IdleStep { path, step } in summary.idle_steps.iter().take(WARNINGS_SHOWN) {
        console.warning(&format!("{path}: this step never fired, or found no frame: {step}"));
    }
    summary.skipped = checked.skipped;
    summary.errors = [errors, checked.errors].concat();
    summary.stale = audit.stale;
    summary.behaviours = Some(checked.guide.reach());
    summary.parts =
        vec![Part::of_files(files.iter().map(|file| &file.path), &(&setup.rules, programs, hazards), &summary)];
    if *update_baseline {
        if ended.was_interrupted() || !summary.errors.is_empty() {
            ended.conclude(summary, console)?;
            return Err(Error::Usage("the baseline was left as it is, since not every case was run".into()));
        }
        ended.baseline.update(&summary, &audit.outdated)?;
        summary.remarks.push(format!("the baseline is up to date; {} stale entries were removed", summary.stale.len()));
        summary.stale.clear();
    }
    // A gate that did not see every case has not passed.
    Ok(ended.conclude(summary, console)?.max(u8::from(ended.was_interrupted())))
}
