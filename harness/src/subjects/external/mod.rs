//! Any command that runs Python source, as a subject. It is given a small probe to run, and needs nothing installed.

mod probe;
mod session;

use std::time::Duration;

use framediff_protocol::{Executable, Halt, Lack, Mode, Program, Step, Subject, Trace};
use serde::de::value::{Error as NameError, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};
use session::{Reply, Session};

/// What an implementation of an earlier Python lacks, when it cannot compile a program.
pub const NEWER_SYNTAX: &str = "newer syntax";

const PROTOCOL: &str = "1";
/// Some implementations take seconds to start.
const START_PATIENCE: Duration = Duration::from_secs(30);
/// The process is replaced after this many runs, so that whatever cases leak stays bounded.
const RUNS_PER_SESSION: u32 = 5000;

#[derive(Serialize)]
#[serde(untagged)]
enum Request<'a> {
    Source { source: String },
    Marshal { marshal: String },
    Run { run: &'a str, steps: &'a [Step] },
}

impl Request<'_> {
    fn line(&self) -> String {
        serde_json::to_string(self).expect("every key is a string") + "\n"
    }
}

/// A Python in a process of its own, which is replaced when it dies.
pub struct External {
    command: Vec<String>,
    version: String,
    lacks: Vec<Lack>,
    session: Option<Session>,
    runs: u32,
    /// The request that loads the current program, and whether the session has had it.
    program: (String, bool),
    patience: Duration,
}

impl External {
    /// Starts `command`, and learns what it is and what it lacks.
    pub fn start(command: &[String]) -> Result<External> {
        let (session, hello) = greet(command)?;
        let refuse = |cause: String| Error::Usage(format!("`{}` {cause}", command.join(" ")));
        let [protocol, version, lacks] = [0, 1, 2].map(|index| hello.lines().nth(index).unwrap_or_default());
        if protocol != PROTOCOL {
            return Err(refuse(format!("speaks version {protocol:.20} of the wire protocol, not {PROTOCOL}")));
        }
        let lacks = lacks.split_whitespace().map(|name| Lack::deserialize(StrDeserializer::<NameError>::new(name)));
        Ok(External {
            command: command.to_vec(),
            version: version.to_owned(),
            lacks: lacks.collect::<Result<_, _>>().map_err(|error| refuse(format!("names a lack wrongly: {error}")))?,
            session: Some(session),
            runs: 0,
            program: (String::new(), false),
            patience: START_PATIENCE,
        })
    }

    fn ask(&mut self, request: &Request<'_>, patience: Option<Duration>) -> Result<Reply, Halt> {
        let mut session = match self.session.take().filter(|_| self.runs < RUNS_PER_SESSION) {
            Some(session) => session,
            None => {
                (self.runs, self.program.1) = (0, false);
                greet(&self.command).map_err(|error| Halt::Unsupported(format!("starting again: {error}")))?.0
            }
        };
        let load = if self.program.1 { "" } else { &self.program.0 };
        let reply = session.exchange(&format!("{load}{}", request.line()), patience)?;
        (self.session, self.program.1) = (Some(session), true);
        self.runs += 1;
        Ok(reply)
    }

    fn read_trace(&self, Reply { kind, text }: Reply) -> Result<Trace, Halt> {
        let text = match kind.as_str() {
            "trace" | "masked_trace" => text,
            "unsupported" => return Err(Halt::Unsupported(text)),
            "over_budget" => return Err(Halt::OverBudget(text)),
            "rejected" if text.starts_with("SyntaxError") && self.lacks.iter().any(|lack| lack.is_syntax()) => {
                return Err(Halt::Unsupported(NEWER_SYNTAX.into()));
            }
            "rejected" => format!("end\t{text}\t\n"),
            _ => return Err(Halt::Crashed(format!("a malformed reply\nunknown kind {kind:.40}"))),
        };
        let mut trace = Trace::from_text(text).map_err(|error| Halt::Crashed(format!("a malformed reply\n{error}")))?;
        if kind == "masked_trace" {
            trace.note_mask();
        }
        if trace.has_end() {
            Ok(trace)
        } else {
            Err(Halt::Crashed("a malformed reply\nthe trace has no end record".into()))
        }
    }
}

/// Starts a process and gives its greeting.
fn greet(command: &[String]) -> Result<(Session, String)> {
    let name = command.join(" ");
    let written = tempfile::Builder::new().prefix("framediff-").tempdir().and_then(|folder| {
        // Python puts a script's folder on its path, so this one holds nothing else.
        std::fs::write(folder.path().join("probe.py"), probe::source()).map(|()| folder)
    });
    let folder = written.map_err(Error::writing(&std::env::temp_dir()))?;
    let session = Session::start(command, &folder.path().join("probe.py"));
    let mut session = session.map_err(|error| Error::Usage(format!("cannot start `{name}`: {error}")))?;
    let cause = match session.exchange("", Some(START_PATIENCE)) {
        Ok(Reply { kind, text }) if kind == "hello" => return Ok((session, text)),
        Ok(Reply { kind, .. }) => format!("it began with `{kind:.40}`"),
        Err(Halt::Crashed(report)) => format!("it ended with {}", report.lines().next().unwrap_or_default()),
        Err(_) => format!("it said nothing in {} seconds", START_PATIENCE.as_secs()),
    };
    let stderr = match session.last_words() {
        words if words.is_empty() => "Its standard error is empty.".into(),
        words => format!("Its standard error:\n{words}"),
    };
    Err(Error::Usage(format!(
        "`{name}` did not run framediff's probe as a Python 3.9 or later would: {cause}. {stderr}"
    )))
}

impl Subject for External {
    fn version(&self) -> String {
        self.version.clone()
    }

    fn lacks(&self) -> &[Lack] {
        &self.lacks
    }

    fn load(&mut self, executable: Executable<'_>) -> Result<(), Halt> {
        let request = match executable.program {
            Program::Source(source) => Request::Source { source: hex::encode(source) },
            Program::Code(_) if self.lacks.contains(&Lack::Bytecode) => {
                return Err(Halt::Unsupported(Lack::Bytecode.to_string()));
            }
            Program::Code(_) => Request::Marshal { marshal: hex::encode(executable.marshal) },
        };
        self.program = (request.line(), false);
        Ok(())
    }

    fn allow(&mut self, time: Duration) {
        self.patience = time;
    }

    fn run(&mut self, mode: Mode<'_>, trace: &mut Trace) -> Result<(), Halt> {
        trace.clear();
        let run = if let Mode::Traced(_) = mode { "traced" } else { "plain" };
        let request = Request::Run { run, steps: mode.steps() };
        let reply = self.ask(&request, (!matches!(mode, Mode::Free)).then_some(self.patience))?;
        *trace = self
            .read_trace(reply)
            .inspect_err(|halt| _ = self.session.take_if(|_| matches!(halt, Halt::Crashed(_))))?;
        Ok(())
    }
}
