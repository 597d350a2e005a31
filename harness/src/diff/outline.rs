//! What a program's source says about a line, and about the program as a whole.

use std::cell::OnceCell;
use std::ops::RangeInclusive;

use framediff_protocol::{Program, source_lines};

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
    ("exec or eval", &["exec(", "eval("]),
];

pub(super) struct Outline<'a> {
    /// Empty for a code object.
    source: &'a [u8],
    /// The lines of each construct, outer ones first. Most diffs never ask.
    constructs: OnceCell<Vec<(Construct, RangeInclusive<i32>)>>,
}

impl<'a> Outline<'a> {
    pub fn of(program: &'a Program) -> Self {
        let source = if let Program::Source(source) = program { &source[..] } else { &[] };
        Outline { source, constructs: OnceCell::new() }
    }

    /// The constructs that have a part on `line`, outer ones first.
    pub fn around(&self, line: i32) -> impl DoubleEndedIterator<Item = &(Construct, RangeInclusive<i32>)> {
        let constructs = self.constructs.get_or_init(|| {
            let lines = line_ranges(self.source);
            let line_of = |offset| lines.partition_point(|line| line.start <= offset) as i32;
            let ranges = Syntax::parse(self.source).map(|syntax| syntax.constructs).unwrap_or_default();
            ranges
                .into_iter()
                .map(|(construct, range)| (construct, line_of(range.start)..=line_of(range.end)))
                .collect()
        });
        constructs.iter().filter(move |(_, lines)| lines.contains(&line))
    }

    pub fn text(&self, line: i32) -> Option<&'a str> {
        let index = usize::try_from(line).ok()?.checked_sub(1)?;
        str::from_utf8(source_lines(self.source).nth(index)?).ok()
    }

    /// The keyword that starts a line.
    pub fn keyword(&self, line: i32) -> Option<&'static str> {
        let word = self.text(line)?.trim_start().split(|c: char| !c.is_alphanumeric() && c != '_').next()?;
        STATEMENTS.into_iter().find(|keyword| *keyword == word)
    }

    /// The most telling thing that the program uses.
    pub fn topic(&self) -> Option<&'static str> {
        let source = String::from_utf8_lossy(self.source);
        TOPICS.into_iter().find(|(_, marks)| marks.iter().any(|mark| source.contains(mark))).map(|(topic, _)| topic)
    }

    /// The hook that the program installs, if any.
    pub fn hook(&self) -> Option<&'static str> {
        self.topic().filter(|topic| topic.starts_with("sys.set"))
    }
}
