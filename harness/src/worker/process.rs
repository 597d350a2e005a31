//! One worker process, from the outside.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, BufReader, ErrorKind};
use std::net::Shutdown;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::time::Duration;

use framediff_protocol::Halt;
use serde::Serialize;

use super::messages::{Answer, receive, send};
use super::serve::CPU_SECONDS;
use crate::compare::{Setup, Stage, Versions};
use crate::subjects::exit;
use crate::{Error, Result};

/// A worker that computes is stopped by its CPU limit, whatever the machine's load. This is for one that sleeps.
/// It is given this long, and the timeouts of its runs.
const PATIENCE: Duration = Duration::from_secs(6 * CPU_SECONDS);
/// A traced and a plain one, on the reference, the subject and the witness.
const RUNS_PER_CASE: u32 = 6;

/// How to start framediff again: the word `worker` is added to these arguments.
#[derive(Clone, Debug)]
pub struct Launcher {
    /// The binary, or the Python that framediff is installed in.
    pub program: PathBuf,
    /// What that needs in order to run framediff's command line.
    pub arguments: Vec<OsString>,
}

/// A job that its worker did not survive.
#[derive(Clone, Debug)]
pub struct Death {
    /// The last stage that the worker told of.
    pub stage: Stage,
    /// [`Halt::Crashed`] or [`Halt::Hung`].
    pub halt: Halt,
}

pub(super) struct Worker {
    /// `None` once it has been waited for.
    child: Option<Child>,
    socket: BufReader<UnixStream>,
    log: File,
    patience: Duration,
}

impl Worker {
    pub fn start(launcher: &Launcher, setup: &Setup) -> Result<(Worker, Versions)> {
        let failure =
            |cause: String| Error::Failure(format!("cannot start a worker ({}): {cause}", launcher.program.display()));
        let mut worker = Worker::spawn(launcher, PATIENCE + RUNS_PER_CASE * setup.timeout)
            .map_err(|error| failure(error.to_string()))?;
        match worker.ask(setup, PATIENCE) {
            Ok(Answer::Started(versions)) => Ok((worker, versions?)),
            Ok(other) => Err(failure(format!("it answered {other:?}"))),
            Err(death) => Err(failure(death.halt.to_string())),
        }
    }

    fn spawn(launcher: &Launcher, patience: Duration) -> io::Result<Worker> {
        let (ours, theirs) = UnixStream::pair()?;
        let log = tempfile::tempfile()?;
        let child = Command::new(&launcher.program)
            .args(&launcher.arguments)
            .arg("worker")
            .env("RUST_BACKTRACE", "0")
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(log.try_clone()?)
            // Ctrl-C is for the supervisor alone.
            .process_group(0)
            .spawn()?;
        Ok(Worker { child: Some(child), socket: BufReader::new(ours), log, patience })
    }

    /// After a death, the worker is of no more use.
    pub fn request(&mut self, job: &super::Job) -> Result<Answer, Death> {
        // Many hazards end in an endless loop, and the reference needs only milliseconds for a generated case.
        self.ask(job, if matches!(job, super::Job::Provoke(_)) { Duration::from_secs(2) } else { self.patience })
    }

    fn ask(&mut self, message: &impl Serialize, patience: Duration) -> Result<Answer, Death> {
        let mut stage = Stage::Compiler;
        let mut exchange = || {
            self.socket.get_ref().set_read_timeout(Some(patience))?;
            send(self.socket.get_ref(), message)?;
            loop {
                match receive(&mut self.socket)? {
                    Answer::Entering(next) => stage = next,
                    answer => return io::Result::Ok(answer),
                }
            }
        };
        exchange().map_err(|error| {
            let status = self.child.take().and_then(|mut child| exit::reap(&mut child));
            let timed_out = matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
            Death { stage, halt: if timed_out { Halt::Hung } else { exit::halt(status, &exit::last_words(&self.log)) } }
        })
    }
}

impl Drop for Worker {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            // Letting the worker finish lets it wait for its own children, whose CPU time would otherwise go uncounted.
            _ = self.socket.get_ref().set_read_timeout(Some(Duration::from_secs(1)));
            _ = self.socket.get_ref().shutdown(Shutdown::Write);
            _ = io::copy(&mut self.socket, &mut io::sink());
            exit::reap(&mut child);
        }
    }
}
