//! `framediff run`

use std::env;
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::PathBuf;
use std::process::Command;

use framediff_protocol::{Executable, Mode, Record, Trace, unescape};
use serde_json::json;

use crate::compare::compile;
use crate::corpus::CaseFile;
use crate::input::InputError;
use crate::report::Console;
use crate::subjects::{self, Side, child, exit};
use crate::worker::Launcher;
use crate::{Error, Result};

/// Run one program on one subject
#[derive(clap::Args)]
#[command(after_help = "The program runs with no budget and no guard against hazards. The exit code is \
    1 if it raises or is halted.\n\nExamples:\n  framediff run program.py\n  framediff run --trace --subject embedded case.py")]
pub struct Arguments {
    /// A case file, or any .py file
    file: PathBuf,
    /// Where to run it: `engine`, `embedded`, or a command that runs a Python file
    #[arg(long, value_name = "CMD", default_value = "engine")]
    subject: Side,
    /// Play the case's script, and print every event in place of the output
    #[arg(long)]
    trace: bool,
}

/// Set for the process that does the work.
const IN_CHILD: &str = "FRAMEDIFF_RUNS_HERE";

/// With no budget and no guard, the process may die. So `words`, the whole command, are run again in a child.
pub fn execute(arguments: &Arguments, words: &[OsString], launcher: &Launcher, console: &Console) -> Result<u8> {
    if env::var_os(IN_CHILD).is_some() {
        _ = child::die_with_parent();
        return run_here(arguments, console);
    }
    let mut command = Command::new(&launcher.program);
    command.args(&launcher.arguments).args(words).env(IN_CHILD, "1").env("RUST_BACKTRACE", "0");
    let status = command.status().map_err(|error| Error::Failure(format!("cannot start a process: {error}")))?;
    Ok(status.code().map_or_else(
        || {
            let halt = exit::halt(Some(status), "").to_string().trim_end().to_owned();
            console.error(&halt);
            if console.is_json() {
                console.result(&json!({ "format": 1, "error": halt }), "");
            }
            1
        },
        |code| code as u8,
    ))
}

fn run_here(arguments: &Arguments, console: &Console) -> Result<u8> {
    let case = CaseFile::at(&arguments.file).load()?;
    let marshal =
        compile(&subjects::embedded()?, &case.program).map_err(|error| InputError::within(&arguments.file, error))?;
    let mode = match (arguments.trace, console.is_json()) {
        (true, _) => Mode::Traced(&case.script),
        (false, true) => Mode::Plain,
        (false, false) => Mode::Free,
    };
    let (mut subject, mut trace) = (arguments.subject.start()?, Trace::default());
    if let Some(lack) = subject.lacks().iter().find(|lack| lack.prevents(mode)) {
        return Err(Error::Usage(format!("{} lacks {lack}", subject.version())));
    }
    let loaded = subject.load(Executable { program: &case.program, marshal: &marshal });
    let halt = loaded.and_then(|()| subject.run(mode, &mut trace)).err().map(|halt| halt.to_string());
    if matches!(mode, Mode::Free) {
        show_untraced(&trace, console);
    } else {
        let records: Vec<_> = trace.records().map(|record| format!("{record:#}")).collect();
        let json = json!({ "format": 1, "subject": subject.version(), "events": trace.events(), "records": records, "halt": halt });
        console.result(&json, &records.join("\n"));
    }
    _ = io::stdout().flush();
    halt.iter().for_each(|halt| console.error(halt));
    Ok(u8::from(halt.is_some() || trace.records().any(|record| is_failure(&record))))
}

fn is_failure(record: &Record) -> bool {
    matches!(record, Record::End { exception, .. } if !["", "SystemExit()", "SystemExit(0)", "SystemExit(None)"].contains(exception))
}

/// Says what Python would have written by itself.
fn show_untraced(trace: &Trace, console: &Console) {
    for record in trace.records() {
        match record {
            Record::End { exception, traceback } if is_failure(&record) => {
                console.error(&format!("{exception} through {}", abridged(traceback)))
            }
            // A subject in another process hands its output over at the end.
            Record::Output { stream, text } => _ = stream.print(&unescape(text)),
            Record::Warning { .. } | Record::Unraisable { .. } => console.warning(&record.to_string()),
            _ => {}
        }
    }
}

/// A traceback with each run of one place written once.
fn abridged(traceback: &str) -> String {
    let places: Vec<_> = traceback.split(' ').collect();
    let runs = places.chunk_by(|left, right| left == right).map(|run| match run.len() {
        1 => run[0].to_owned(),
        count => format!("{} ({count} times)", run[0]),
    });
    runs.collect::<Vec<_>>().join(" ")
}
