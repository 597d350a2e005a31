//! What the engine asks of the program that embeds it.

use std::rc::Rc;

use crate::code::CodeObject;
use crate::value::Value;
use crate::{Halt, PyResult, Vm};

/// A standard output stream.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Stream {
    /// `sys.stdout`
    Out,
    /// `sys.stderr`
    Err,
}

/// A warning that passed the filters and that no `catch_warnings` records.
pub struct Warning<'a> {
    /// The name of its class.
    pub category: &'a str,
    /// Its text.
    pub message: &'a str,
    /// The file that it is attributed to.
    pub filename: &'a str,
    /// The line that it is attributed to.
    pub line: i32,
}

/// Source in either of the forms that `compile` takes.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    /// A `str`.
    Text(&'a str),
    /// `bytes`, which may declare their own encoding.
    Bytes(&'a [u8]),
}

/// Source text that `exec`, `eval` or `compile` was given.
pub struct CompileRequest<'a> {
    /// What to compile.
    pub source: Source<'a>,
    /// The `co_filename` to give the code.
    pub filename: &'a str,
    /// `exec`, `eval` or `single`.
    pub mode: &'a str,
    /// Compiler flags, with the inherited `__future__` ones.
    pub flags: u32,
}

/// What compiling gave.
pub struct Compiled {
    /// The code, or why there is none.
    pub code: Result<Rc<CodeObject>, CompileError>,
    /// The compiler's warnings: the name of a builtin category, the text and the line.
    pub warnings: Vec<(String, String, i32)>,
}

/// Why source text gave no code.
pub enum CompileError {
    /// The compiler raised a builtin exception.
    Raised {
        /// The exception's type, such as `SyntaxError`.
        type_name: String,
        /// Its `args`.
        args: Vec<Value>,
        /// Attributes that the compiler set afterwards.
        attributes: Vec<(&'static str, Value)>,
    },
    /// The environment cannot answer; this says what is lacking.
    Unsupported(String),
}

/// The engine's surroundings. Every method has a default, and `()` is an environment that discards all output.
/// A method that fails halts the run.
pub trait Environment {
    /// The program wrote to a standard stream.
    fn write(&self, _stream: Stream, _text: &str) -> Result<(), Halt> {
        Ok(())
    }

    /// A warning is to be shown.
    fn warn(&self, _warning: Warning<'_>) -> Result<(), Halt> {
        Ok(())
    }

    /// An exception had nowhere to go, as in a finaliser. `context` says where, in CPython's words
    /// without any repr that shows an address: "Exception ignored while closing generator".
    fn unraisable(&self, _vm: &mut Vm, _context: &str, _exception: &Value) -> Result<(), Halt> {
        Ok(())
    }

    /// The `sys.hexversion` that programs see, from which `sys.version_info` follows. It changes no behaviour. One that
    /// compares the engine with another release of 3.14 gives that release's, so that programs take the same path in both.
    fn hex_version(&self) -> u32 {
        0x030E_08F0
    }

    /// Compiles source text, as the engine has no compiler of its own.
    fn compile(&self, _request: CompileRequest<'_>) -> Compiled {
        let lack = CompileError::Unsupported("compiling source text without a compiler".into());
        Compiled { code: Err(lack), warnings: Vec::new() }
    }
}

impl Environment for () {}

impl Vm {
    pub(crate) fn show_unraisable(&mut self, context: &str, exception: &Value) -> PyResult<()> {
        self.environment.clone().unraisable(self, context, exception).map_err(|reason| self.halt(reason))
    }

    pub(crate) fn tell_environment(&mut self, tell: impl FnOnce(&dyn Environment) -> Result<(), Halt>) -> PyResult<()> {
        tell(&*self.environment).map_err(|reason| self.halt(reason))
    }
}
