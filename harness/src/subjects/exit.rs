//! Telling how a child process died.

use std::fs::File;
use std::os::unix::fs::FileExt;
use std::os::unix::process::ExitStatusExt;
use std::path::Path;
use std::process::{Child, ExitStatus};

use framediff_protocol::Halt;
use nix::sys::signal::{Signal, killpg};
use nix::unistd::Pid;

use crate::text::shortened;

/// How much of a child's standard error is read.
const TAIL_BYTES: u64 = 4096;

/// How the cause of a crash starts if it is a Rust program's own report.
pub const PANIC: &str = "a panic in";

/// Kills a child that leads its own process group, with all that it started, and gives its status.
pub fn reap(child: &mut Child) -> Option<ExitStatus> {
    // The child has not been waited for, so its id is still ours even if it is dead.
    _ = killpg(Pid::from_raw(child.id().cast_signed()), Signal::SIGKILL);
    child.wait().ok()
}

/// The end of what a child wrote to `log`, or of a panic, the start: a second one may follow with a long backtrace.
pub fn last_words(log: &File) -> String {
    let text = tail(log, 16 * TAIL_BYTES);
    let Some(panic) = text.find(" panicked at ") else { return tail(log, TAIL_BYTES) };
    shortened(&text[text[..panic].rfind('\n').map_or(0, |end| end + 1)..], TAIL_BYTES as usize)
}

/// The last `bytes` of `log`.
pub fn tail(log: &File, bytes: u64) -> String {
    let length = log.metadata().map_or(0, |metadata| metadata.len());
    let mut tail = vec![0; length.min(bytes) as usize];
    _ = log.read_exact_at(&mut tail, length.saturating_sub(bytes));
    String::from_utf8_lossy(&tail).trim().to_owned()
}

/// The halt for a child that ended with `status`. A crash's first line is the same for the same cause.
pub fn halt(status: Option<ExitStatus>, last_words: &str) -> Halt {
    let signal = status.and_then(|status| Signal::try_from(status.signal()?).ok());
    let cause = match (panic_site(last_words), signal, status.and_then(|status| status.code())) {
        (_, Some(Signal::SIGXCPU), _) => return Halt::Hung,
        (Some(site), ..) => site,
        (_, Some(signal), _) => signal.to_string(),
        (_, _, Some(code)) => format!("exit status {code}"),
        _ => "an unknown signal".into(),
    };
    Halt::Crashed(format!("{cause}\n{last_words}"))
}

/// Where and why a Rust program panicked, without the numbers that vary by case or by commit.
fn panic_site(stderr: &str) -> Option<String> {
    let mut lines = stderr.split_once(" panicked at ")?.1.lines();
    let file = Path::new(lines.next()?.split(':').next()?).file_name()?.display();
    let message = lines.next().unwrap_or_default().split(':').next()?;
    let words: Vec<_> =
        message.split(' ').filter(|word| !word.contains(|c: char| c.is_ascii_digit())).take(8).collect();
    Some(format!("{PANIC} {file}, \"{}\"", words.join(" ")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_first_panic_is_the_cause() {
        let log = tempfile::tempfile().unwrap();
        let text = format!(
            "thread panicked at a.rs:1:1:\nfirst\n{}thread panicked at b.rs:1:1:\nsecond",
            "frame\n".repeat(999)
        );
        log.write_all_at(text.as_bytes(), 0).unwrap();
        assert_eq!(panic_site(&last_words(&log)).unwrap(), "a panic in a.rs, \"first\"");
    }

    #[test]
    fn a_panic_is_named_without_its_numbers() {
        let stderr = "thread 'main' (7) panicked at src/vm/frame.rs:12:5:\nslot 3 is empty: x\nnote: run with";
        assert_eq!(panic_site(stderr).unwrap(), "a panic in frame.rs, \"slot is empty\"");
    }
}
