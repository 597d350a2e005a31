//! `framediff generate`

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::compare::Setup;
use crate::generate::entropy;
use crate::report::Console;
use crate::worker::{Launcher, Supervisor};
use crate::{Error, Result};

/// Write generated cases to files
#[derive(clap::Args)]
#[command(
    after_help = "Each file is another of the programs that `fuzz` runs for the seed, with one of its scripts.\n\n\
    Example:\n  framediff generate --count 100 --out cases"
)]
pub struct Arguments {
    /// How many files to write
    #[arg(long, value_name = "N", default_value_t = 100)]
    count: u64,
    /// The folder to write them to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Decides the programs
    #[arg(long, default_value_t = 0)]
    seed: u64,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let Arguments { count, out, seed } = arguments;
    fs::create_dir_all(out)
        .map_err(|error| Error::Usage(format!("cannot make the folder {}: {error}", out.display())))?;
    let mut supervisor = Supervisor::new(launcher.clone(), Setup::default());
    let progress = console.progress(Some(*count));
    for index in 0..*count {
        let cases = supervisor.cases(&entropy(*seed, index))?;
        let path = out.join(format!("seed{seed}_{index:06}.py"));
        fs::write(&path, cases[index as usize % cases.len()].to_bytes()).map_err(Error::writing(&path))?;
        progress.advance(1, || "files".into());
    }
    drop(progress);
    let out = out.display().to_string();
    console.result(
        &json!({ "format": 1, "cases": count, "seed": seed, "out": out }),
        &format!("wrote {count} cases to {out}"),
    );
    Ok(0)
}
