//! Embedded CPython as a [`Subject`]: the oracle that every other subject is judged against.
//!
//! A case can crash or corrupt the interpreter, and with it the process. The harness therefore uses this crate in
//! worker processes that it can replace.

#![expect(unsafe_code, reason = "this crate is the project's one door to CPython's C API")]

mod compile;
mod hooks;
mod host;
mod inspect;
mod interpreter;
mod jump_probe;
mod names;
mod reset;
mod specialisation;
mod values;

use std::mem;

use framediff_protocol::{CompileRequest, Compiled, Compiler, Executable, Halt, Mode, Player, Subject, Trace};
use pyo3::prelude::*;

pub use inspect::{CodeFacts, InspectError, LoadedCode};
pub use interpreter::{EXECUTABLE, StartError, executable, take_over};
use interpreter::{Interpreter, Loaded};
pub use jump_probe::{Exit, Landing, Probed};

/// A handle on the process's one CPython. Handles may be used from several threads, and then take turns.
#[derive(Clone)]
pub struct Reference {
    interpreter: &'static Interpreter,
    loaded: Loaded,
}

impl Reference {
    /// Starts CPython, isolated from the environment, or attaches to the one that is running.
    pub fn new() -> Result<Self, StartError> {
        Ok(Reference { interpreter: Interpreter::get()?, loaded: Loaded::default() })
    }

    /// The text of a source file, in whichever encoding it declares.
    pub fn decode(&self, source: &[u8]) -> Option<String> {
        self.with_python(|py| {
            py.import("importlib.util").ok()?.call_method1("decode_source", (source,)).ok()?.extract().ok()
        })
    }

    /// Runs `work` with the interpreter to itself. For other checks against CPython, which must leave it as it was.
    pub fn with_python<R>(&self, work: impl FnOnce(Python<'_>) -> R) -> R {
        self.interpreter.enter(work)
    }
}

impl Subject for Reference {
    fn version(&self) -> String {
        format!("CPython {}", self.interpreter.version())
    }

    fn load(&mut self, executable: Executable<'_>) -> Result<(), Halt> {
        self.loaded = Loaded { marshal: executable.marshal.into(), extra_globals: executable.program.extra_globals() };
        Ok(())
    }

    fn run(&mut self, mode: Mode<'_>, trace: &mut Trace) -> Result<(), Halt> {
        let player = Player::new(mode, mem::take(trace));
        let traced = matches!(mode, Mode::Traced(_));
        self.with_python(|py| self.interpreter.run(py, &self.loaded, traced, player, trace))
    }
}

impl Compiler for Reference {
    fn hex_version(&self) -> u32 {
        // SAFETY: it is a constant of the library, which nothing writes.
        unsafe { pyo3::ffi::Py_Version as u32 }
    }

    fn compile(&self, request: &CompileRequest<'_>) -> Compiled {
        self.with_python(|py| compile::compile(py, request))
    }
}
