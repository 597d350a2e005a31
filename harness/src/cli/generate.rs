//! `framediff generate`

use std::fs;
use std::path::PathBuf;

use serde_json::json;

use crate::compare::Setup;
use crate::generate::{Focus, entropy};
use crate::report::Console;
use crate::store::make_folder;
use crate::text::counted;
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
    count: usize,
    /// The folder to write them to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// Decides the programs
    #[arg(long, default_value_t = 0)]
    seed: u64,
    /// Write code objects, as listings, in place of Python programs
    #[arg(long)]
    code_objects: bool,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let Arguments { count, out, seed, code_objects } = arguments;
    make_folder(out)?;
    let mut supervisor = Supervisor::new(launcher.clone(), Setup::default());
    let progress = console.progress(Some(*count as u64));
    let programs = (0..).map(|index| (index, entropy(*seed, index)));
    let wanted = programs.filter(|(_, bytes)| (Focus::of(bytes) == Focus::CodeObject) == *code_objects);
    let mut written = 0;
    for (index, bytes) in wanted {
        if written == *count {
            break;
        }
        let Some(case) = supervisor.sample(&bytes, index)? else { continue };
        let path = out.join(format!("seed{seed}_{index:06}.py"));
        fs::write(&path, case.to_bytes()).map_err(Error::writing(&path))?;
        written += 1;
        progress.advance(1, || "files".into());
    }
    drop(progress);
    let out = out.display().to_string();
    console.result(
        &json!({ "format": 1, "cases": count, "seed": seed, "out": out }),
        &format!("wrote {} to {out}", counted(*count, "case")),
    );
    Ok(0)
}
