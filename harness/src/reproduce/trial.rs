//! Running a script on a Python command, as its user would.

use std::fs::{self, File};
use std::io;
use std::path::Path;
use std::process::{ExitStatus, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use super::statements::{Statements, VARIABLES_HELPER};
use crate::compare::Setup;
use crate::subjects::{Side, child, exit};
use crate::{Error, Result};

const MARKER: &str = "@seen";
/// Only this much of the end of a script's output is read.
const MAX_OUTPUT_BYTES: u64 = 1 << 20;

/// A Python that can run a file.
pub(super) struct Python {
    command: Vec<String>,
    patience: Duration,
}

/// How a script ended.
pub(super) struct Ending {
    /// `None` if it had to be stopped.
    status: Option<ExitStatus>,
    output: String,
}

impl Ending {
    pub fn succeeded(&self) -> bool {
        self.status.is_some_and(|status| status.success())
    }

    pub fn failed_its_assertion(&self) -> bool {
        !self.succeeded() && self.output.contains("AssertionError")
    }

    /// Whether it crashed or hung. An uncaught exception, which exits with 1, is neither.
    pub fn died(&self) -> bool {
        self.status.is_none_or(|status| !matches!(status.code(), Some(0 | 1)))
    }
}

impl Python {
    /// `None` for the engine, which runs no file of its own accord.
    pub fn of(side: &Side, setup: &Setup) -> Option<Python> {
        // The timeout is for one run, and here the interpreter has to start as well.
        side.command().map(|command| Python { command, patience: 2 * setup.timeout })
    }

    pub fn run(&self, script: &str) -> Result<Ending> {
        let attempt = || {
            let folder = tempfile::Builder::new().prefix("framediff-").tempdir()?;
            let path = folder.path().join("reproducer.py");
            fs::write(&path, script)?;
            self.wait_for(&path, &tempfile::tempfile()?)
        };
        attempt().map_err(|error| {
            Error::Failure(format!("cannot try a reproducer on `{}`: {error}", self.command.join(" ")))
        })
    }

    /// The items that `statements` leave in `seen`, each as Python text. `None` if they fail or show an address.
    pub fn observe(&self, statements: &Statements) -> Result<Option<Vec<String>>> {
        let report = format!("print(\"\\n{MARKER}\", *map(ascii, seen), \"{MARKER}\", sep=\"\\n\", flush=True)");
        let script = [&statements.imports()[..], &[VARIABLES_HELPER.into()], &statements.0, &[report]].concat();
        let output = self.run(&script.join("\n"))?.output;
        let items = output
            .rsplit(MARKER)
            .nth(1)
            .filter(|items| output.matches(MARKER).count() >= 2 && !items.contains(" at 0x"));
        Ok(items.map(|items| items.trim().lines().map(|item| item.replace(": Ellipsis", ": ...")).collect()))
    }

    fn wait_for(&self, script: &Path, log: &File) -> io::Result<Ending> {
        let mut command = child::command(&self.command);
        let mut child =
            command.arg(script).stdin(Stdio::null()).stdout(log.try_clone()?).stderr(log.try_clone()?).spawn()?;
        let deadline = Instant::now() + self.patience;
        let status = loop {
            match child.try_wait()? {
                None if Instant::now() < deadline => thread::sleep(Duration::from_millis(2)),
                None => break exit::reap(&mut child).and(None),
                status => break status,
            }
        };
        Ok(Ending { status, output: exit::tail(log, MAX_OUTPUT_BYTES) })
    }
}
