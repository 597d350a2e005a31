//! Compiling a program's `exec` text once, though every script runs the program again.

use std::cell::RefCell;

use foldhash::HashMap;
use framediff_protocol::{CompileRequest, Compiled, Compiler, SourceText};

/// Together these bound the memory held.
const MOST_ANSWERS: usize = 512;
const LONGEST_SOURCE: usize = 4096;

#[derive(PartialEq, Eq, Hash)]
struct Question {
    source: Vec<u8>,
    is_text: bool,
    filename: String,
    mode: String,
    flags: i32,
}

/// A compiler that remembers its recent answers.
pub(super) struct Memoised<C> {
    compiler: C,
    answers: RefCell<HashMap<Question, Compiled>>,
}

impl<C> Memoised<C> {
    /// `compiler` must give the same answer to the same request.
    pub fn new(compiler: C) -> Self {
        Memoised { compiler, answers: RefCell::default() }
    }
}

impl<C: Compiler> Compiler for Memoised<C> {
    fn hex_version(&self) -> u32 {
        self.compiler.hex_version()
    }

    fn compile(&self, request: &CompileRequest<'_>) -> Compiled {
        let CompileRequest { source, filename, mode, flags } = *request;
        let (source, is_text) = match source {
            SourceText::Text(text) => (text.as_bytes(), true),
            SourceText::Bytes(bytes) => (bytes, false),
        };
        if source.len() > LONGEST_SOURCE {
            return self.compiler.compile(request);
        }
        let mut answers = self.answers.borrow_mut();
        if answers.len() >= MOST_ANSWERS {
            answers.clear();
        }
        let question = Question { source: source.into(), is_text, filename: filename.into(), mode: mode.into(), flags };
        answers.entry(question).or_insert_with(|| self.compiler.compile(request)).clone()
    }
}
