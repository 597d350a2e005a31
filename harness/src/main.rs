//! The `framediff` command.

use std::env;
use std::process::ExitCode;

use framediff::worker::Launcher;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

fn main() -> ExitCode {
    let program = env::current_exe().unwrap_or_else(|_| "framediff".into());
    ExitCode::from(framediff::cli::run(env::args_os(), Launcher { program, arguments: Vec::new() }))
}
