//! The terminal, or the log that stands in for it.

use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::{Duration, Instant};

use annotate_snippets::{Group, Level, Renderer};
use framediff_protocol::Case;
use indicatif::{ProgressBar, ProgressStyle};

use super::{Summary, diagnostic};
use crate::compare::Versions;
use crate::group::Finding;
use crate::text::printable;
use crate::{Error, Result};

/// How often progress is written to a log.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Writes results to standard output and all else to standard error. A reader that has gone away is ignored.
pub struct Console {
    json: bool,
    bar: Mutex<ProgressBar>,
}

impl Console {
    /// With `json`, standard output gets the summary as one object and nothing else.
    pub fn new(json: bool) -> Self {
        Console { json, bar: Mutex::new(ProgressBar::hidden()) }
    }

    /// Whether standard output is for JSON alone.
    pub fn is_json(&self) -> bool {
        self.json
    }

    /// Shows how far work has come, until the result is dropped.
    pub fn progress(&self, total: Option<u64>) -> Progress {
        let (bar, template) = match total {
            Some(total) => (ProgressBar::new(total), "{elapsed_precise} {bar:30} {pos}/{len} {wide_msg}"),
            None => (ProgressBar::no_length(), "{elapsed_precise} {pos} {wide_msg}"),
        };
        bar.set_style(ProgressStyle::with_template(template).expect("the templates are valid"));
        let is_terminal = io::stderr().is_terminal();
        if is_terminal {
            bar.enable_steady_tick(Duration::from_millis(250));
        }
        *self.bar.lock().unwrap_or_else(PoisonError::into_inner) = bar.clone();
        Progress { bar, last_logged: (!is_terminal).then(|| Mutex::new(Instant::now())) }
    }

    /// Shows a new finding as a compiler shows an error. `file` is where `case` lies, if not in the output folder.
    pub fn finding(&self, finding: &Finding, case: &Case, file: Option<&str>, versions: &Versions) {
        self.write(!self.json, &format!("{}\n", diagnostic::render(finding, case, file, versions)));
    }

    /// Says something by the way.
    pub fn note(&self, message: &str) {
        self.message(Level::NOTE, message);
    }

    /// Says something that may make the result mean less than it seems to.
    pub fn warning(&self, message: &str) {
        self.message(Level::WARNING, message);
    }

    /// Says what went wrong.
    pub fn error(&self, message: &str) {
        self.message(Level::ERROR, message);
    }

    /// Writes a command's result, as JSON or as text.
    pub fn result(&self, json: &impl serde::Serialize, text: &str) {
        match serde_json::to_string_pretty(json) {
            Ok(json) if self.json => self.write(true, &json),
            Err(error) if self.json => self.error(&format!("cannot write the result as JSON: {error}")),
            _ => self.write(true, &printable(text)),
        }
    }

    /// Writes a file to standard output, byte for byte.
    pub fn raw(&self, file: &[u8]) -> Result<()> {
        let mut stdout = io::stdout();
        let written = stdout.write_all(file).and_then(|()| stdout.flush());
        written.map_err(|error| Error::Failure(format!("cannot write to standard output: {error}")))
    }

    /// Writes the summary of a run.
    pub fn summary(&self, summary: &Summary) {
        self.result(summary, &summary.to_string());
    }

    fn message(&self, level: Level, message: &str) {
        let message = printable(message.trim_end());
        self.write(false, &Renderer::styled().render(&[Group::with_title(level.secondary_title(&message))]));
    }

    fn write(&self, to_stdout: bool, text: &str) {
        self.bar.lock().unwrap_or_else(PoisonError::into_inner).suspend(|| {
            _ = if to_stdout { writeln!(anstream::stdout(), "{text}") } else { writeln!(anstream::stderr(), "{text}") };
        });
    }
}

/// A bar on a terminal, and a plain line now and then elsewhere.
pub struct Progress {
    bar: ProgressBar,
    last_logged: Option<Mutex<Instant>>,
}

impl Progress {
    /// Moves on by `steps`. `describe` gives the words that follow the numbers.
    pub fn advance(&self, steps: u64, describe: impl FnOnce() -> String) {
        self.bar.inc(steps);
        self.show(describe);
    }

    /// Moves to `position`.
    pub fn set(&self, position: u64, describe: impl FnOnce() -> String) {
        self.bar.set_position(position);
        self.show(describe);
    }

    fn show(&self, describe: impl FnOnce() -> String) {
        let Some(last_logged) = &self.last_logged else { return self.bar.set_message(describe()) };
        let mut last_logged = last_logged.lock().unwrap_or_else(PoisonError::into_inner);
        if last_logged.elapsed() >= LOG_INTERVAL {
            *last_logged = Instant::now();
            let total = self.bar.length().map(|total| format!("/{total}")).unwrap_or_default();
            _ = writeln!(io::stderr(), "progress: {}{total} {}", self.bar.position(), describe());
        }
    }
}

impl Drop for Progress {
    fn drop(&mut self) {
        self.bar.finish_and_clear();
    }
}
