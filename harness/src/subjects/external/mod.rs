//! Any command that runs Python source, as a subject. It is given a small probe to run, and needs nothing installed.

mod probe;
mod session;

use std::collections::VecDeque;
use std::time::Duration;

use framediff_protocol::{Executable, ExtraGlobals, Halt, Lack, Mode, Program, Script, Step, Subject, Trace};
use serde::de::value::{Error as NameError, StrDeserializer};
use serde::{Deserialize, Serialize};

use crate::{Error, Result};
pub use probe::WITNESS;
use session::{Reply, Session};

/// What an implementation of an earlier Python lacks, when it cannot compile a program.
pub const NEWER_SYNTAX: &str = "newer syntax";

const PROTOCOL: &str = "1";
/// Some implementations take seconds to start.
const START_PATIENCE: Duration = Duration::from_secs(30);
/// The process is replaced after this many runs, so that whatever cases leak stays bounded.
const RUNS_PER_SESSION: usize = 5000;
/// What is sent ahead must fit in the socket, or both processes could wait to write.
const MOST_BYTES_AHEAD: usize = 32 << 10;

#[derive(Serialize)]
#[serde(untagged)]
enum Request<'a> {
    Source { source: String, globals: ExtraGlobals },
    Marshal { marshal: String, globals: ExtraGlobals },
    Run { run: &'a str, steps: &'a [Step] },
}

impl<'a> Request<'a> {
    fn run(mode: Mode<'a>) -> Self {
        Request::Run { run: if let Mode::Traced(_) = mode { "traced" } else { "plain" }, steps: mode.steps() }
    }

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
    /// How many runs the session has been sent.
    runs: usize,
    /// The request that loads the current program.
    program: String,
    /// Whether the session has had that.
    is_loaded: bool,
    /// The runs that it has been sent, and whose replies are still to be read.
    unanswered: VecDeque<String>,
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
            program: String::new(),
            is_loaded: false,
            unanswered: VecDeque::new(),
            patience: START_PATIENCE,
        })
    }

    /// Sends runs to a process that has the program, without waiting for their replies.
    fn send(&mut self, runs: Vec<String>) -> Result<(), Halt> {
        let mut session = match self.session.take().filter(|_| self.runs < RUNS_PER_SESSION) {
            Some(session) => session,
            None => {
                (self.runs, self.is_loaded) = (0, false);
                greet(&self.command).map_err(|error| Halt::Unsupported(format!("starting again: {error}")))?.0
            }
        };
        let load = if self.is_loaded { "" } else { &self.program };
        session.send(&(load.to_owned() + &runs.concat()), self.patience)?;
        self.runs += runs.len();
        (self.session, self.is_loaded, self.unanswered) = (Some(session), true, runs.into());
        Ok(())
    }

    /// Reads replies up to that for `wanted`, if it has been sent. Runs before it were foreseen in vain.
    fn await_reply(&mut self, wanted: Option<&str>, patience: Option<Duration>) -> Option<Result<Reply, Halt>> {
        while let Some(run) = self.unanswered.pop_front() {
            let reply = self.session.as_mut()?.receive(patience);
            if reply.is_err() {
                self.end_session();
            }
            if wanted == Some(&run) {
                return Some(reply);
            }
        }
        None
    }

    fn end_session(&mut self) {
        self.session = None;
        self.unanswered.clear();
    }

    fn ask(&mut self, run: &str, patience: Option<Duration>) -> Result<Reply, Halt> {
        self.await_reply(Some(run), patience).unwrap_or_else(|| {
            self.send(vec![run.into()])?;
            self.await_reply(Some(run), patience).expect("it has just been sent")
        })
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
    let cause = match session.receive(Some(START_PATIENCE)) {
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
        let globals = executable.program.extra_globals();
        let request = match executable.program {
            Program::Source(source) => Request::Source { source: hex::encode(source), globals },
            Program::Code(_) if self.lacks.contains(&Lack::Bytecode) => {
                return Err(Halt::Unsupported(Lack::Bytecode.to_string()));
            }
            Program::Code(_) => Request::Marshal { marshal: hex::encode(executable.marshal), globals },
        };
        self.await_reply(None, Some(self.patience));
        (self.program, self.is_loaded) = (request.line(), false);
        Ok(())
    }

    fn allow(&mut self, time: Duration) {
        self.patience = time;
    }

    fn foresee(&mut self, scripts: &[&Script]) {
        self.await_reply(None, Some(self.patience));
        let mut bytes = 0;
        let runs = scripts.iter().map(|script| Request::run(Mode::Traced(script)).line()).take_while(|run| {
            bytes += run.len();
            bytes <= MOST_BYTES_AHEAD
        });
        // If this fails, each run is sent again when it is asked for.
        _ = self.send(runs.collect());
    }

    fn run(&mut self, mode: Mode<'_>, trace: &mut Trace) -> Result<(), Halt> {
        trace.clear();
        let reply = self.ask(&Request::run(mode).line(), (!matches!(mode, Mode::Free)).then_some(self.patience))?;
        let read = self.read_trace(reply);
        if let Err(Halt::Crashed(_)) = read {
            self.end_session();
        }
        read.map(|read| *trace = read)
    }
}

#[cfg(test)]
mod tests {
    use framediff_protocol::{Action, EventKind, Target, Trigger};

    use super::*;

    fn load(subject: &mut External, last_line: &str) {
        let program = Program::Source(format!("import os\nif x == 0: os._exit(3)\n{last_line}").into());
        subject.load(Executable { program: &program, marshal: &[] }).unwrap();
    }

    fn setting_x(value: i64) -> Script {
        let action = Action::Write { key: "x".into(), value: value.into() };
        Script {
            steps: vec![Step {
                trigger: Trigger::first(EventKind::Line, "<module>", 1),
                target: Target::Current,
                action,
            }],
        }
    }

    fn output(subject: &mut External, script: &Script) -> String {
        let mut trace = Trace::default();
        match subject.run(Mode::Traced(script), &mut trace) {
            Ok(()) => trace.records().last().unwrap().to_string(),
            Err(halt) => halt.to_string().trim().into(),
        }
    }

    #[test]
    fn a_run_gets_its_own_reply_whatever_was_foreseen() {
        let mut subject = External::start(&[framediff_reference::EXECUTABLE.into()]).unwrap();
        let [fatal, one, two] = [0, 1, 2].map(setting_x);
        load(&mut subject, "print(x, end='')");
        subject.foresee(&[&one, &fatal, &two]);
        let outputs = [&one, &fatal, &two].map(|script| output(&mut subject, script));
        assert_eq!(outputs, ["stdout 1", "crashed: exit status 3", "stdout 2"]);

        subject.foresee(&[&one, &fatal, &two]);
        assert_eq!(output(&mut subject, &two), "stdout 2");

        subject.foresee(&[&one, &two]);
        load(&mut subject, "print(-x, end='')");
        assert_eq!(output(&mut subject, &one), "stdout -1");
    }
}
