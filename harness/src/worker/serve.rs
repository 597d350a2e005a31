//! The inside of a worker.

use std::fs::File;
use std::io;
use std::os::fd::AsFd;
use std::os::unix::net::UnixStream;
use std::process;
use std::rc::Rc;

use framediff_protocol::{Case, Script};
use nix::sys::resource::{Resource, UsageWho, getrusage};
use nix::sys::time::TimeValLike;

use super::messages::{Answer, Job, receive, send};
use crate::compare::{Comparer, Setup};
use crate::exhibit::observe;
use crate::scan::scan_portion;
use crate::subjects::child::{die_with_parent, set_limit};

/// The CPU time that one job may take.
pub(super) const CPU_SECONDS: u64 = 10;
const ADDRESS_SPACE_BYTES: u64 = 2 << 30;
/// Bounds the log of a case that floods standard error.
const FILE_BYTES: u64 = 256 << 20;

/// The socket to the supervisor.
struct Line {
    socket: UnixStream,
    owner: u32,
}

impl Line {
    /// Takes the socket from standard input, where a case could read from it.
    fn open() -> io::Result<Self> {
        let socket = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
        nix::unistd::dup2_stdin(File::open("/dev/null")?)?;
        Ok(Line { socket, owner: process::id() })
    }

    fn send(&self, answer: &Answer) -> io::Result<()> {
        // A case that forks returns twice, and only one of the two may answer.
        if process::id() != self.owner {
            process::exit(0);
        }
        send(&self.socket, answer)
    }
}

/// Does the jobs that arrive on the socket at standard input, until it closes.
pub fn serve() -> io::Result<()> {
    let line = Rc::new(Line::open()?);
    confine()?;
    let setup: Setup = receive(&line.socket)?;
    let mut comparer = match Comparer::new(&setup) {
        Ok(comparer) => comparer,
        Err(error) => return line.send(&Answer::Started(Err(error))),
    };
    line.send(&Answer::Started(Ok(comparer.versions())))?;
    loop {
        let job = match receive(&line.socket) {
            Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(()),
            received => received?,
        };
        let used = getrusage(UsageWho::RUSAGE_SELF).map(|usage| usage.user_time() + usage.system_time())?;
        set_limit(Resource::RLIMIT_CPU, used.num_seconds().cast_unsigned() + 1 + CPU_SECONDS)?;
        line.send(&work(&mut comparer, job, &line))?;
    }
}

fn work(comparer: &mut Comparer, job: Job, line: &Rc<Line>) -> Answer {
    // Telling of stages costs a system call each, so batches go without, and are taken apart if they kill the worker.
    let listener = matches!(job, Job::Check(_) | Job::Attempt(..) | Job::Provoke(_)).then(|| Rc::clone(line));
    comparer.on_stage(move |stage| _ = listener.as_ref().map(|line| line.send(&Answer::Entering(stage))));
    match job {
        Job::Check(case) => Answer::Checked(comparer.check(&case)),
        Job::Attempt(case, most_events) => Answer::Checked(comparer.attempt(&case, most_events)),
        Job::Provoke(case) => {
            comparer.provoke(&case).map_or_else(|error| Answer::Checked(Err(error)), |()| Answer::Survived)
        }
        Job::Fuzz(entropy, exhausted) => {
            comparer.steer_clear_of(exhausted);
            // What earlier jobs touched is not this program's doing.
            comparer.take_touches();
            Answer::Fuzzed(comparer.fuzz(&entropy), comparer.take_touches())
        }
        Job::Scan(portion) => {
            Answer::Scanned(scan_portion(comparer.embedded(), portion, |stage| _ = line.send(&Answer::Entering(stage))))
        }
        Job::Observe(case, evidence) => Answer::Observed(observe(comparer, &case, evidence.as_ref())),
        Job::Touches => Answer::Fuzzed(Vec::new(), comparer.take_touches()),
        Job::Draft(entropy) => Answer::Cases(vec![Case::new(comparer.draft(&entropy).program(), Script::default())]),
        Job::Sample(entropy, number) => Answer::Cases(Vec::from_iter(comparer.sample(&entropy, number))),
        Job::Generate(entropy) => Answer::Cases(comparer.cases(&entropy)),
    }
}

fn confine() -> nix::Result<()> {
    die_with_parent()?;
    set_limit(Resource::RLIMIT_CORE, 0)?;
    set_limit(Resource::RLIMIT_FSIZE, FILE_BYTES)?;
    set_limit(Resource::RLIMIT_AS, ADDRESS_SPACE_BYTES)
}
