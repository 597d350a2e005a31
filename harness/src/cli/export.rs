//! `framediff export`

use std::path::PathBuf;

use serde_json::json;

use super::options::reference;
use crate::group::Finding;
use crate::input::InputError;
use crate::report::Console;
use crate::reproduce::suite;
use crate::reproduce::unittest::{Test, render};
use crate::store::{Stored, make_folder, write_atomically};
use crate::subjects::Side;
use crate::text::counted;
use crate::{Error, Result};

/// Write findings, or a suite of frame behaviours, as a plain unittest file
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  framediff export night --out Lib/test\n  framediff export --suite --out Lib/test")]
pub struct Arguments {
    /// The --out folders of `check` or `fuzz` runs, whose findings become test_framediff_findings.py
    #[arg(value_name = "DIR", required_unless_present = "suite")]
    runs: Vec<PathBuf>,
    /// Write test_framediff_suite.py, with a small test for each frame behaviour that the engine knows
    #[arg(long, conflicts_with = "runs")]
    suite: bool,
    /// How many generated programs to search for the suite's tests
    #[arg(long, value_name = "N", default_value_t = 3000)]
    programs: u64,
    /// What the suite's expectations come from: a command that runs a Python file, or `embedded`
    #[arg(long, value_name = "CMD", default_value = "embedded", value_parser = reference)]
    reference: Side,
    /// The folder to write to
    #[arg(long, value_name = "DIR", default_value = ".")]
    out: PathBuf,
}

#[derive(Default)]
struct Exported {
    tests: Vec<Test>,
    /// Who they pass on.
    reference: String,
    /// What has no test.
    left_out: Vec<String>,
}

pub fn execute(arguments: &Arguments, console: &Console) -> Result<u8> {
    make_folder(&arguments.out)?;
    let (name, Exported { tests, reference, left_out }) = if arguments.suite {
        ("suite", of_behaviours(arguments, console)?)
    } else {
        ("findings", of_findings(&arguments.runs)?)
    };
    left_out.iter().for_each(|what| console.note(&format!("no test for {what}")));
    if tests.is_empty() {
        return Err(Error::Usage("there is nothing to export".into()));
    }
    let path = arguments.out.join(format!("test_framediff_{name}.py"));
    write_atomically(&path, render(&tests, &reference).as_bytes())?;
    let path = path.display().to_string();
    let json = json!({ "format": 1, "path": path, "tests": tests.len(), "reference": reference, "left_out": left_out });
    console.result(&json, &format!("wrote {} to {path}", counted(tests.len(), "test")));
    Ok(0)
}

fn of_behaviours(arguments: &Arguments, console: &Console) -> Result<Exported> {
    let reference = arguments.reference.start()?.version();
    let progress = console.progress(Some(arguments.programs));
    let suite = suite::build(&arguments.reference, arguments.programs, || progress.advance(1, || "programs".into()))?;
    Ok(Exported { tests: suite.tests, reference, left_out: suite.uncovered })
}

fn of_findings(runs: &[PathBuf]) -> Result<Exported> {
    let Exported { mut tests, mut reference, mut left_out } = Exported::default();
    for run in runs {
        let summary = Stored(run)
            .summary()?
            .ok_or_else(|| InputError::new(run, "no run is in it; give the --out folder of `check` or `fuzz`"))?;
        reference = summary.versions.reference;
        // The gravest go last, since a crash ends the test run.
        for Finding { id, title, assertion, divergence, .. } in summary.findings.into_iter().rev() {
            match assertion.filter(|_| !divergence.evidence.kills_reference) {
                _ if tests.iter().any(|test| test.name == id) => {}
                Some(assertion) => {
                    let case = Stored(run).case(&id)?;
                    tests.push(Test { name: id, remarks: vec![title], case, assertion });
                }
                None => left_out.push(format!("{id}, which has no reproducer that passes on the reference")),
            }
        }
    }
    Ok(Exported { tests, reference, left_out })
}
