//! Self-contained pages. The templates are in `templates/`, and escape all that they are given.

mod coverage;
mod finding;
mod grid;
mod source;
mod timeline;

use std::path::Path;

use askama::Template;
use clap::ValueEnum;
use framediff_engine::code::Hazard;

use super::conformance::{Share, thousands};
use super::{Section, Summary};
use crate::compare::Versions;
use crate::diff::Aspect;
use crate::exhibit::JumpGrid;
use crate::merge::Changes;
use crate::text::printable_code;
use finding::FindingView;
use grid::GridView;
use source::Source;

/// How grave the findings of an aspect are: a CSS class, and a heading.
type Severity = (&'static str, &'static str);

fn severity(aspect: Aspect) -> Severity {
    match aspect {
        Aspect::Crash | Aspect::Hang => ("fatal", "Crashes and hangs"),
        Aspect::Line => ("noise", "Trace events"),
        _ => ("wrong", "Wrong results"),
    }
}

#[derive(Template)]
#[template(path = "report.html")]
struct Report<'a> {
    title: String,
    sections: &'a [Section<'a>],
    changes: Option<&'a Changes>,
    /// Gravest first.
    findings: Vec<FindingView<'a>>,
}

impl Report<'_> {
    fn by_severity(&self) -> impl Iterator<Item = (Severity, &[FindingView<'_>])> {
        let groups = self.findings.chunk_by(|a, b| severity(a.finding.aspect) == severity(b.finding.aspect));
        groups.map(|group| (severity(group[0].finding.aspect), group))
    }

    fn counts_by_aspect(&self) -> impl Iterator<Item = (Aspect, usize)> {
        let groups = self.findings.chunk_by(|a, b| a.finding.aspect == b.finding.aspect);
        groups.map(|group| (group[0].finding.aspect, group.len()))
    }

    /// The statuses worth filtering by.
    fn statuses(&self) -> Vec<&'static str> {
        let statuses: std::collections::BTreeSet<_> = self.findings.iter().map(|view| view.status).collect();
        if statuses.len() > 1 { statuses.into_iter().collect() } else { Vec::new() }
    }

    fn anchor_of(&self, id: &str) -> Option<&str> {
        self.findings.iter().find(|view| view.finding.id == id).map(|view| view.anchor.as_str())
    }
}

/// The report of one or more subjects.
pub fn report(sections: &[Section], changes: Option<&Changes>) -> String {
    let views = sections.iter().flat_map(|section| {
        section.summary.findings.iter().map(move |finding| FindingView::new(section, finding, changes))
    });
    let mut findings: Vec<_> = views.collect();
    findings.sort_by_key(|view| view.finding.aspect);
    let title = match sections {
        [only] => only.summary.versions.to_string(),
        _ => format!("Frame conformance of {} subjects", sections.len()),
    };
    finish(&Report { title, sections, changes, findings })
}

#[derive(Template)]
#[template(path = "jumps.html")]
struct Jumps<'a> {
    title: String,
    versions: Option<&'a Versions>,
    maps: Vec<(&'a str, GridView<'a>)>,
}

/// The jump maps of a file, each with its function's name. `versions` are the sides that tried the jumps, if any did.
pub fn jumps(file: &Path, source: &[u8], grids: &[(String, JumpGrid)], versions: Option<&Versions>) -> String {
    let source = Source::python(source);
    let names = versions.map_or(["CPython 3.14", "subject"], Versions::short_names);
    let maps = grids.iter().map(|(name, grid)| (name.as_str(), GridView::new(grid, &source, names, &[]))).collect();
    finish(&Jumps { title: format!("Jumps in {}", file.display()), versions, maps })
}

fn finish(page: &impl Template) -> String {
    printable_code(&page.render().expect("writing to a string does not fail"))
}

/// The reasons for the cases that were not compared, commonest first, each with its verdict.
fn obstacles(summary: &Summary) -> Vec<(&'static str, &str, u64)> {
    let verdicts = summary.tally.verdicts().into_iter();
    let reasons = verdicts.flat_map(|(name, _, reasons)| reasons.iter().map(move |(why, &n)| (name, why.as_str(), n)));
    let mut reasons: Vec<_> = reasons.collect();
    reasons.sort_by_key(|(.., count)| std::cmp::Reverse(*count));
    reasons
}

fn hazard_named(rule: &str) -> Option<Hazard> {
    Hazard::ALL.into_iter().find(|hazard| hazard.rule() == rule)
}

fn duration(seconds: f64) -> String {
    match seconds {
        ..10.0 => format!("{seconds:.1}s"),
        _ => humantime::format_duration(std::time::Duration::from_secs(seconds as u64)).to_string(),
    }
}
