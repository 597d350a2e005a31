//! The events of an unscripted run, as places where a step can fire.

use std::num::NonZeroU32;

use foldhash::HashMap;
use framediff_protocol::{EventKind, Record, Trace, Trigger};

/// Later events mostly repeat earlier ones.
const MAX_SITES: usize = 400;

pub(super) struct Site<'a> {
    pub kind: EventKind,
    /// An index into [`Sites::functions`].
    pub function: usize,
    pub line: Option<i32>,
    /// The event's number among those of its kind, function and line.
    pub hit: NonZeroU32,
    /// How many line events its function has had, this one included.
    pub lines_so_far: u32,
    pub callers: u32,
    pub locals: Vec<(&'a str, &'a str)>,
}

pub(super) struct Function<'a> {
    pub name: &'a str,
    pub first_line: i32,
    /// The lines that had line events, in order of first appearance.
    pub lines: Vec<i32>,
    /// Whether a frame of it was seen to resume.
    pub resumes: bool,
    entry: i32,
    line_events: u32,
}

pub(super) struct Sites<'a> {
    /// In the order in which they happened.
    pub all: Vec<Site<'a>>,
    pub functions: Vec<Function<'a>>,
    /// How many events the whole run had.
    pub events: u32,
}

impl<'a> Sites<'a> {
    pub fn of(trace: &'a Trace) -> Self {
        let mut sites = Sites { all: Vec::new(), functions: Vec::new(), events: trace.events() };
        let mut hits = HashMap::default();
        for record in trace.records().take(MAX_SITES) {
            let Record::Event { kind, frame, .. } = record else { continue };
            let index = sites.functions.iter().position(|known| known.name == frame.function).unwrap_or_else(|| {
                let (name, first_line, entry) = (frame.function, frame.line.unwrap_or(0), frame.lasti);
                let lines = Vec::new();
                sites.functions.push(Function { name, first_line, lines, resumes: false, entry, line_events: 0 });
                sites.functions.len() - 1
            });
            let function = &mut sites.functions[index];
            function.resumes |= kind == EventKind::Call && frame.lasti != function.entry;
            if kind == EventKind::Line {
                function.line_events += 1;
                function.lines.extend(frame.line.filter(|line| !function.lines.contains(line)));
            }
            let hit = hits
                .entry((kind, index, frame.line))
                .and_modify(|hit: &mut NonZeroU32| *hit = hit.saturating_add(1))
                .or_insert(NonZeroU32::MIN);
            sites.all.push(Site {
                kind,
                function: index,
                line: frame.line,
                hit: *hit,
                lines_so_far: function.line_events,
                callers: frame.callers.split_terminator(' ').count() as u32,
                locals: frame.locals,
            });
        }
        sites
    }

    pub fn trigger(&self, site: &Site) -> Trigger {
        let function = self.functions[site.function].name.to_owned();
        Trigger { event: site.kind, function, line: site.line, hit: site.hit }
    }

    /// The last line that had a line event.
    pub fn last_line(&self) -> i32 {
        self.functions.iter().map(Function::last_line).max().unwrap_or(0)
    }
}

impl Function<'_> {
    pub fn last_line(&self) -> i32 {
        self.lines.iter().copied().max().unwrap_or(self.first_line).max(self.first_line)
    }
}
