//! One finding on the page.

use askama::Template;
use framediff_protocol::{Case, Program};

use super::grid::GridView;
use super::source::{Excerpt, LINE_HEIGHT, Source, jump_class};
use super::{severity, thousands};
use crate::exhibit::{Exhibit, Landing, TriedJump};
use crate::group::Finding;
use crate::merge::Changes;
use crate::report::Section;
use crate::store::Stored;
use crate::text::printable_code;

/// A larger reproducer stays in its file.
const MAX_REPRODUCER_BYTES: usize = 256 << 10;

#[derive(Template)]
#[template(path = "finding.html")]
pub struct FindingView<'a> {
    pub finding: &'a Finding,
    pub anchor: String,
    pub status: &'static str,
    section: &'a Section<'a>,
    names: [&'a str; 2],
    steps: Vec<String>,
    source: Source,
    excerpt: Option<Excerpt>,
    marked: Option<usize>,
    exhibit: Exhibit,
    reproducer: Option<String>,
}

impl askama::filters::HtmlSafe for FindingView<'_> {}

const FAILS: &str = "failing";

impl<'a> FindingView<'a> {
    /// Whatever is missing from the section's folder is left out.
    pub fn new(section: &'a Section<'a>, finding: &'a Finding, changes: Option<&Changes>) -> Self {
        let stored = Stored(section.folder);
        let (case, exhibit) = (stored.case(&finding.id).ok(), stored.exhibit(&finding.id).unwrap_or_default());
        let (source, marked, jumps) = match case.as_ref().map(|case| &case.program) {
            Some(Program::Source(text)) => (Source::python(text), finding.divergence.line, &exhibit.jumps[..]),
            // The lines of a listing are not those that its code reports.
            other => (Source::plain(other.map_or(&[], Program::as_bytes)), None, &[][..]),
        };
        let unbraced =
            |step: String| step.strip_prefix("{ ").and_then(|rest| rest.strip_suffix(" }")).unwrap_or(&step).to_owned();
        let script = |case: &Case| case.script.steps.iter().map(ToString::to_string).map(unbraced).collect();
        FindingView {
            finding,
            anchor: [section.name, &finding.id].join("/").trim_start_matches('/').into(),
            status: changes.and_then(|it| it.status_of(&finding.id)).or(finding.excuse()).unwrap_or(FAILS),
            section,
            names: section.summary.versions.short_names(),
            steps: case.as_ref().map(script).unwrap_or_default(),
            excerpt: case.is_some().then(|| source.excerpt(marked, jumps)),
            reproducer: stored.reproducer(finding).filter(|text| text.len() <= MAX_REPRODUCER_BYTES),
            source,
            marked,
            exhibit,
        }
    }

    fn grid(&self) -> Option<GridView<'_>> {
        let (grid, has_lines) = (self.exhibit.grid.as_ref()?, self.excerpt.as_ref()?.gutter > 0);
        has_lines.then(|| GridView::new(grid, &self.source, self.names, &self.exhibit.jumps))
    }

    fn verdicts(&self, jump: &TriedJump) -> Vec<(&str, String)> {
        let known =
            self.names.into_iter().zip([&jump.reference, &jump.subject]).filter(|(_, it)| **it != Landing::Unknown);
        known.map(|(name, landing)| (name, landing.to_string())).collect()
    }

    /// The page spells out control characters, so a text that has any is given again for copying.
    fn exact(text: &str) -> Option<String> {
        (printable_code(text) != text).then(|| hex::encode(text))
    }
}
