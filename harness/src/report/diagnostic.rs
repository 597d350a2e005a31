//! A finding, shown as a compiler shows an error.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};
use framediff_protocol::{Case, Program};

use crate::compare::Versions;
use crate::group::Finding;
use crate::input;
use crate::text::{printable, shortened};

/// A program of up to this many lines is shown whole.
const SHORT_PROGRAM: usize = 16;
const MAX_LINE_CHARS: usize = 300;
const MAX_SIDE_LINES: usize = 8;

pub(super) fn render(finding: &Finding, case: &Case, file: Option<&str>, versions: &Versions) -> String {
    let divergence = &finding.divergence;
    let reproducer = printable(&finding.reproducer.display().to_string());
    let path = printable(&file.map_or_else(|| finding.case.display().to_string(), String::from));
    let source = printable(&input::decode(case.program.as_bytes()).replace('\t', "    "));
    let is_source = matches!(case.program, Program::Source(_));
    let span = divergence.line.filter(|_| is_source).and_then(|line| span_of_line(&source, line));
    let is_short = source.lines().count() <= SHORT_PROGRAM;

    let level = if finding.reference_bug.is_some() { Level::WARNING } else { Level::ERROR };
    let mut group = Group::with_title(level.primary_title(printable(&finding.title)).id(&finding.id));
    group = if span.is_some() || is_short {
        let marks = span.map(|span| AnnotationKind::Primary.span(span));
        group.element(Snippet::source(source.trim_end()).path(&path).fold(!is_short).annotations(marks))
    } else {
        group.element(Origin::path(&path))
    };

    let [reference, subject] = versions.short_names();
    let steps: Vec<_> = case.script.steps.iter().map(ToString::to_string).collect();
    let notes = [
        ("script", steps.join("\n")),
        ("before", divergence.before.join("\n")),
        (reference, divergence.reference.clone()),
        (subject, divergence.subject.clone()),
        ("reference bug", finding.reference_bug.clone().unwrap_or_default()),
        ("reproducer", if reproducer != path { reproducer.clone() } else { String::new() }),
    ];
    let shown = || notes.iter().filter(|(_, text)| !text.is_empty());
    let width = shown().map(|(label, _)| label.chars().count()).max().unwrap_or_default();
    let notes = shown()
        .map(|(label, text)| Level::NOTE.with_name(format!("{:>width$}", printable(label))).message(shorten(text)));
    Renderer::styled().render(&[group.elements(notes)])
}

/// The bytes of line `number`, without its indentation.
fn span_of_line(source: &str, number: usize) -> Option<Range<usize>> {
    let start: usize = source.split_inclusive('\n').take(number.checked_sub(1)?).map(str::len).sum();
    let line = source[start..].lines().next()?.trim_end();
    (!line.is_empty()).then(|| start + line.len() - line.trim_start().len()..start + line.len())
}

fn shorten(text: &str) -> String {
    let cut = |line| shortened(line, MAX_LINE_CHARS);
    let more = (text.lines().count() > MAX_SIDE_LINES).then(|| "...".to_owned());
    printable(&text.lines().take(MAX_SIDE_LINES).map(cut).chain(more).collect::<Vec<_>>().join("\n"))
}
