//! One process of an external subject, and the framing of what it says.

use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, Read, Write};
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::path::Path;
use std::process::Child;
use std::time::{Duration, Instant};

use framediff_protocol::{Halt, Trace};

use crate::subjects::{child, exit};

const MARKER: &[u8] = b"@framediff ";
/// Stray output is passed over in pieces of this size, and never kept.
const MAX_LINE_BYTES: u64 = 4096;
/// Most replies then take one read.
const BUFFER_BYTES: usize = 64 << 10;
/// Room for a full trace and full output.
const MAX_REPLY_BYTES: usize = 3 * Trace::MAX_BYTES;

/// What the subject said.
pub struct Reply {
    pub kind: String,
    pub text: String,
}

/// A socket whose reads share one deadline, so that a flood cannot put it off.
struct Timed {
    socket: UnixStream,
    deadline: Option<Instant>,
}

impl Read for Timed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let left = self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        if left == Some(Duration::ZERO) {
            return Err(ErrorKind::TimedOut.into());
        }
        self.socket.set_read_timeout(left)?;
        self.socket.read(buffer)
    }
}

pub struct Session {
    /// `None` once it has been waited for.
    child: Option<Child>,
    line: BufReader<Timed>,
    log: File,
}

impl Session {
    pub fn start(command: &[String], probe: &Path) -> io::Result<Session> {
        let (socket, theirs) = UnixStream::pair()?;
        let log = tempfile::tempfile()?;
        let mut command = child::command(command);
        command
            .arg(probe)
            .stdin(OwnedFd::from(theirs.try_clone()?))
            .stdout(OwnedFd::from(theirs))
            .stderr(log.try_clone()?);
        let timed = Timed { socket, deadline: None };
        Ok(Session { child: Some(command.spawn()?), line: BufReader::with_capacity(BUFFER_BYTES, timed), log })
    }

    /// Sends `requests`. After a halt, here or in [`receive`](Self::receive), the session is of no more use.
    pub fn send(&mut self, requests: &str, patience: Duration) -> Result<(), Halt> {
        let mut socket = &self.line.get_ref().socket;
        let sent = socket.set_write_timeout(Some(patience)).and_then(|()| socket.write_all(requests.as_bytes()));
        sent.map_err(|error| self.halt(&error))
    }

    /// Waits up to `patience` for one reply.
    pub fn receive(&mut self, patience: Option<Duration>) -> Result<Reply, Halt> {
        self.line.get_mut().deadline = patience.map(|patience| Instant::now() + patience);
        self.reply().map_err(|error| self.halt(&error))
    }

    pub fn last_words(&self) -> String {
        exit::last_words(&self.log)
    }

    fn halt(&mut self, error: &io::Error) -> Halt {
        let status = self.child.take().and_then(|mut child| exit::reap(&mut child));
        match error.kind() {
            ErrorKind::WouldBlock | ErrorKind::TimedOut => Halt::Hung,
            ErrorKind::InvalidData => Halt::Crashed(format!("a malformed reply\n{error}")),
            _ => exit::halt(status, &self.last_words()),
        }
    }

    fn reply(&mut self) -> io::Result<Reply> {
        let (kind, length) = self.header()?;
        let mut payload = vec![0; length];
        self.line.read_exact(&mut payload)?;
        Ok(Reply { kind, text: String::from_utf8_lossy(&payload).into_owned() })
    }

    fn header(&mut self) -> io::Result<(String, usize)> {
        let mut line = Vec::new();
        while !line.starts_with(MARKER) {
            line.clear();
            if self.line.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line)? == 0 {
                return Err(ErrorKind::UnexpectedEof.into());
            }
        }
        let header = String::from_utf8_lossy(&line[MARKER.len()..]);
        match header.trim_end().split_once(' ').map(|(kind, length)| (kind, length.parse())) {
            Some((kind, Ok(length @ ..=MAX_REPLY_BYTES))) => Ok((kind.to_owned(), length)),
            _ => Err(io::Error::new(ErrorKind::InvalidData, format!("bad header or too long a reply: {header:.80}"))),
        }
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some(mut child) = self.child.take() {
            exit::reap(&mut child);
        }
    }
}
