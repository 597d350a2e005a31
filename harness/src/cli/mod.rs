//! The command line.

mod check;
mod export;
mod fuzz;
mod generate;
mod jumps;
mod options;
mod reduce;
mod replay;
mod report;
mod run;
mod scan;
mod workplace;

use std::ffi::OsString;
use std::{panic, process};

use clap::{CommandFactory, Parser, Subcommand};
use clap_complete::Shell;

use crate::report::Console;
use crate::worker::{self, Launcher};
use crate::{Error, Result};

/// Finds where a Python implementation's frames differ from CPython's.
#[derive(Parser)]
#[command(name = "framediff", version, after_help = AFTER_HELP)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    /// Print one JSON object on standard output, and nothing else there
    #[arg(long, global = true)]
    json: bool,
}

const AFTER_HELP: &str = "\
Examples:
  framediff check my_program.py
  framediff check --subject rustpython --baseline framediff.toml --update-baseline
  framediff fuzz --subject pypy3.9 --reference python3.9 --time 8h --out night
  framediff report last-night night
  framediff jumps my_program.py --out map

Exit codes: 0 conforms, 1 does not, 2 bad usage or input, 3 framediff itself failed.
`check`, `run`, `reduce` and `jumps --subject` execute the files given to them. They are no sandbox.";

#[derive(Subcommand)]
enum Command {
    Check(check::Arguments),
    Fuzz(fuzz::Arguments),
    Scan(scan::Arguments),
    Run(run::Arguments),
    Jumps(jumps::Arguments),
    Reduce(reduce::Arguments),
    Replay(replay::Arguments),
    Generate(generate::Arguments),
    Report(report::Arguments),
    Export(export::Arguments),
    /// Print a completion script for a shell
    #[command(after_help = "Examples:\n  source <(framediff completions bash)\n  \
        framediff completions fish > ~/.config/fish/completions/framediff.fish")]
    Completions {
        /// The shell that is to read it
        shell: Shell,
    },
    #[command(hide = true)]
    Worker,
}

/// Runs the command in `arguments`, the first of which is the program's name, and gives its exit code.
pub fn run(arguments: impl IntoIterator<Item = OsString>, launcher: Launcher) -> u8 {
    let words = Vec::from_iter(arguments);
    let cli = match Cli::try_parse_from(&words) {
        Ok(cli) => cli,
        Err(error) => {
            _ = error.print();
            return if error.use_stderr() { 2 } else { 0 };
        }
    };
    exit_on_panic(cli.json);
    let console = Console::new(cli.json);
    dispatch(cli.command, &words, &launcher, &console).unwrap_or_else(|error| report(&error, &console))
}

/// Says what stopped the command, and gives the exit code.
fn report(error: &Error, console: &Console) -> u8 {
    console.error(&error.to_string());
    if console.is_json() {
        console.result(&serde_json::json!({ "format": 1, "error": error.to_string() }), "");
    }
    error.exit_code()
}

/// A panic on any thread must not look like a verdict on the subject. Workers die with this process.
fn exit_on_panic(json: bool) {
    let print_message = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        print_message(info);
        // The command's own console may be locked.
        process::exit(report(&Error::Failure("framediff itself failed".into()), &Console::new(json)).into());
    }));
}

fn dispatch(command: Command, words: &[OsString], launcher: &Launcher, console: &Console) -> Result<u8> {
    match command {
        Command::Check(arguments) => check::execute(&arguments, launcher, console),
        Command::Fuzz(arguments) => fuzz::execute(&arguments, launcher, console),
        Command::Scan(arguments) => scan::execute(&arguments, launcher, console),
        Command::Jumps(arguments) => jumps::execute(&arguments, launcher, console),
        Command::Run(arguments) => run::execute(&arguments, &words[1..], launcher, console),
        Command::Reduce(arguments) => reduce::execute(&arguments, launcher, console),
        Command::Replay(arguments) => replay::execute(&arguments, launcher, console),
        Command::Generate(arguments) => generate::execute(&arguments, launcher, console),
        Command::Export(arguments) => export::execute(&arguments, console),
        Command::Report(arguments) => report::execute(&arguments, console),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "framediff", &mut script);
            console.raw(&script).map(|()| 0)
        }
        Command::Worker => worker::serve().map(|()| 0).map_err(|error| Error::Failure(format!("worker: {error}"))),
    }
}
