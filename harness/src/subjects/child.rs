//! Starting another Python.

use std::env;
use std::os::unix::process::CommandExt;
use std::process::Command;

use nix::sys::resource::{Resource, getrlimit, setrlimit};

/// Limits memory in use and not address space, which some runtimes reserve by the terabyte.
const DATA_BYTES: u64 = 4 << 30;

/// The wheel renames the user's `PYTHON` variables so, to keep them from the reference.
const SET_ASIDE: &str = "FRAMEDIFF_SUBJECT_";

/// The command in `words`, set to lead its own process group and to die with the thread that starts it.
///
/// # Panics
/// If `words` is empty.
pub fn command(words: &[String]) -> Command {
    let mut command = Command::new(&words[0]);
    command.envs(
        env::vars_os().filter_map(|(name, value)| Some((name.to_str()?.strip_prefix(SET_ASIDE)?.to_owned(), value))),
    );
    command.args(&words[1..]).env("PYTHONHASHSEED", "0").env("RUST_BACKTRACE", "0").process_group(0);
    #[expect(unsafe_code, reason = "limits and the parent-death signal can only be set between fork and exec")]
    // SAFETY: the closure makes only system calls that are safe after a fork, and allocates nothing.
    unsafe {
        command.pre_exec(|| Ok(confine()?));
    }
    command
}

fn confine() -> nix::Result<()> {
    die_with_parent()?;
    // A worker's own limits on CPU and address space are meant for one job and for CPython.
    set_limit(Resource::RLIMIT_CPU, u64::MAX)?;
    set_limit(Resource::RLIMIT_AS, u64::MAX)?;
    set_limit(Resource::RLIMIT_CORE, 0)?;
    set_limit(Resource::RLIMIT_DATA, DATA_BYTES)
}

/// An idle child ends when its socket closes; this ends a busy one too when its parent is killed.
pub fn die_with_parent() -> nix::Result<()> {
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_pdeathsig(nix::sys::signal::Signal::SIGKILL)?;
    Ok(())
}

/// Sets a soft limit of this process, as far as the hard one allows.
pub fn set_limit(resource: Resource, limit: u64) -> nix::Result<()> {
    let (_, hard) = getrlimit(resource)?;
    setrlimit(resource, limit.min(hard), hard)
}
