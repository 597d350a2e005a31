//! What a program's source says about a line, and about the program as a whole.

use std::borrow::Cow;
use std::cell::OnceCell;
use std::ops::RangeInclusive;

use framediff_protocol::{FrameState, Program, source_lines};

use crate::syntax::{Construct, Syntax, line_ranges};

/// The statements that have line events of their own making. Any other just happens to come next.
const STATEMENTS: [&str; 13] =
    ["async", "await", "break", "case", "class", "continue", "def", "except", "for", "match", "while", "with", "yield"];

/// What a program may be about, and the text that shows it. The most telling come first.
const TOPICS: [(&str, &[&str]); 20] = [
    ("sys.setprofile", &["setprofile"]),
    ("sys.settrace", &["settrace", "f_trace"]),
    ("__conditional_annotations__", &["__conditional_annotations__"]),
    ("__classdict__", &["__classdict__"]),
    ("__class__", &["__class__", "__classcell__"]),
    ("__qualname__", &["__qualname__", "co_qualname"]),
    ("annotations", &["__annotat"]),
    ("__del__", &["__del__"]),
    ("f_back", &["f_back"]),
    ("f_generator", &["f_generator"]),
    ("tb_lineno", &["tb_lineno"]),
    ("f_lineno", &["f_lineno"]),
    ("f_locals", &["f_locals"]),
    ("locals()", &["locals()"]),
    ("frame.clear()", &[".clear()"]),
    ("f_code", &["f_code", "__code__"]),
    ("sys.exc_info()", &["exc_info"]),
    ("the state of a generator", &[".gi_", ".cr_", ".ag_"]),
    ("__closure__", &["__closure__"]),
    (EXECUTES_TEXT, &["exec(", "eval("]),
];

pub(super) const EXECUTES_TEXT: &str = "exec or eval";

pub(super) struct Outline<'a> {
    /// Empty for a code object.
    source: Cow<'a, [u8]>,
    /// Most diffs never ask.
    parsed: OnceCell<Parsed>,
}

#[derive(Default)]
struct Parsed {
    /// The lines of each construct, outer ones first.
    constructs: Vec<(Construct, RangeInclusive<i32>)>,
    /// The literal texts that are given to `exec` or `eval`.
    executed: Vec<Outline<'static>>,
}

impl<'a> Outline<'a> {
    pub fn of(program: &'a Program) -> Self {
        Outline::new(if let Program::Source(source) = program { &source[..] } else { &[] })
    }

    fn new(source: impl Into<Cow<'a, [u8]>>) -> Self {
        Outline { source: source.into(), parsed: OnceCell::new() }
    }

    fn parsed(&self) -> &Parsed {
        self.parsed.get_or_init(|| {
            let Some(Syntax { constructs, executed, .. }) = Syntax::parse(&self.source) else {
                return Parsed::default();
            };
            let lines = line_ranges(&self.source);
            let line_of = |offset| lines.partition_point(|line| line.start <= offset) as i32;
            Parsed {
                constructs: constructs
                    .into_iter()
                    .map(|(kind, bytes)| (kind, line_of(bytes.start)..=line_of(bytes.end)))
                    .collect(),
                executed: executed.into_iter().map(|text| Outline::new(text.into_bytes())).collect(),
            }
        })
    }

    /// The source that the lines of `frame` refer to, if that can be told.
    pub fn of_frame(&self, frame: &FrameState) -> Option<&Outline<'a>> {
        let modules = frame.callers.matches("<module>").count() + usize::from(frame.function == "<module>");
        match modules {
            0 | 1 => Some(self),
            // A function with a name may be the program's own, called from the text.
            _ if let ([only], true) = (&self.parsed().executed[..], frame.function.starts_with('<')) => Some(only),
            _ => None,
        }
    }

    /// The constructs that have a part on `line`, outer ones first.
    pub fn around(&self, line: i32) -> impl DoubleEndedIterator<Item = &(Construct, RangeInclusive<i32>)> {
        self.parsed().constructs.iter().filter(move |(_, lines)| lines.contains(&line))
    }

    pub fn text(&self, line: i32) -> Option<&str> {
        let index = usize::try_from(line).ok()?.checked_sub(1)?;
        str::from_utf8(source_lines(&self.source).nth(index)?).ok()
    }

    /// The keyword that starts a line.
    pub fn keyword(&self, line: i32) -> Option<&'static str> {
        let word = self.text(line)?.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        STATEMENTS.into_iter().find(|keyword| *keyword == word)
    }

    /// The most telling thing that the program uses.
    pub fn topic(&self) -> Option<&'static str> {
        topic_of(&String::from_utf8_lossy(&self.source))
    }

    /// The hook that the program installs, if any.
    pub fn hook(&self) -> Option<&'static str> {
        self.topic().filter(|topic| topic.starts_with("sys.set"))
    }
}

/// The most telling thing that `text` mentions.
pub(super) fn topic_of(text: &str) -> Option<&'static str> {
    TOPICS.into_iter().find(|(_, marks)| marks.iter().any(|mark| text.contains(mark))).map(|(topic, _)| topic)
}
