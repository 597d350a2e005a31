//! The real binary, as a user runs it.

mod bad_input;
mod check;
mod external;
mod fuzz;
mod gate;
mod jumps;
mod reduce;
mod report;
mod run;
mod scan;

use std::fs;
use std::path::PathBuf;
use std::process::{Command, Output};
use std::sync::Mutex;

use serde_json::Value;
use tempfile::TempDir;

/// The path of another CPython release, which is installed on first need.
fn python(version: &str) -> String {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let _alone = INSTALLING.lock();
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/../scripts/install-python");
    Ran::from(Command::new(script).arg(version).output().unwrap()).exits(0).stdout.trim().to_owned()
}

/// An empty working folder.
struct Place(TempDir);

/// What a command did.
struct Ran {
    code: i32,
    stdout: String,
    stderr: String,
}

impl Place {
    fn new() -> Self {
        Place(TempDir::new().unwrap())
    }

    fn with(self, name: &str, contents: impl AsRef<[u8]>) -> Self {
        fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        fs::write(self.path(name), contents).unwrap();
        self
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn read(&self, name: &str) -> String {
        fs::read_to_string(self.path(name)).unwrap()
    }

    /// `line` is split as a shell would. The environment is empty, as framediff must need none.
    fn command(&self, line: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_framediff"));
        command.args(shlex::split(line).unwrap()).current_dir(&self.0).env_clear();
        command
    }

    /// Runs a Python file here.
    fn run_python(&self, python: &str, file: &str) -> Ran {
        Command::new(python).arg(file).current_dir(&self.0).output().unwrap().into()
    }

    fn run(&self, line: &str) -> Ran {
        self.command(line).output().unwrap().into()
    }
}

impl From<Output> for Ran {
    fn from(output: Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Ran { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }
}

impl Ran {
    #[track_caller]
    fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, code, "{}\n{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no {text:?} in\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap()
    }
}
