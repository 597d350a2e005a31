//! The compiler that a host lends to a subject that has none.

/// Turns source into marshalled code objects.
pub trait Compiler {
    /// Does what `compile(source, filename, mode, flags, dont_inherit=True)` does.
    fn compile(&self, request: &CompileRequest<'_>) -> Compiled;

    /// The `sys.hexversion` of the Python that compiles.
    fn hex_version(&self) -> u32;
}

/// Source, in either form that `compile` takes.
#[derive(Clone, Copy, Debug)]
pub enum SourceText<'a> {
    /// A `str`.
    Text(&'a str),
    /// `bytes`, decoded by their byte order mark or coding line.
    Bytes(&'a [u8]),
}

/// The arguments of `compile`.
#[derive(Clone, Copy, Debug)]
pub struct CompileRequest<'a> {
    /// What to compile.
    pub source: SourceText<'a>,
    /// The code's `co_filename`.
    pub filename: &'a str,
    /// `exec`, `eval` or `single`.
    pub mode: &'a str,
    /// `__future__` and compiler flags.
    pub flags: i32,
}

/// What compiling gave.
#[derive(Clone, Debug)]
pub struct Compiled {
    /// The marshalled code object, or the exception raised.
    pub marshal: Result<Vec<u8>, CompileError>,
    /// The warnings issued meanwhile, in order.
    pub warnings: Vec<CompileWarning>,
}

/// A warning from the compiler, about the file being compiled.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CompileWarning {
    /// The name of its builtin class.
    pub category: String,
    /// Its text.
    pub message: String,
    /// The line that it is about.
    pub line: i32,
}

/// An exception from the compiler.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("{type_name}: {message}")]
pub struct CompileError {
    /// The name of its builtin class.
    pub type_name: String,
    /// `msg` of a `SyntaxError`; `str()` of anything else.
    pub message: String,
    /// Where a `SyntaxError` is, if it says.
    pub location: Option<Box<SyntaxLocation>>,
}

/// The attributes of a `SyntaxError` that say where it is.
#[derive(Clone, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in Python")]
pub struct SyntaxLocation {
    pub filename: Option<String>,
    pub lineno: Option<i64>,
    pub offset: Option<i64>,
    pub text: Option<String>,
    pub end_lineno: Option<i64>,
    pub end_offset: Option<i64>,
    /// Whether they are the second of its `args` too. Errors found after parsing have only their message there.
    pub is_in_args: bool,
}
