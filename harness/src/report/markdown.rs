//! Markdown: a bug report for one finding, and the summary of a run.

use std::fmt::Write;
use std::path::Path;

use super::{Section, conformance};
use crate::compare::Versions;
use crate::group::Finding;
use crate::merge::Changes;
use crate::store::Stored;
use crate::text::{printable, printable_code};

/// Text that stays text, on one line.
fn plain(text: &str) -> String {
    let mut escaped = String::new();
    for character in printable(text).replace('\n', " ").chars() {
        if "\\`*_[]<>|#&~!$@".contains(character) {
            escaped.push('\\');
        }
        escaped.push(character);
    }
    escaped
}

/// A block whose fence is longer than any run of backticks in it.
fn fenced(language: &str, text: &str) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or_default();
    let fence = "`".repeat(longest.max(2) + 1);
    format!("{fence}{language}\n{}\n{fence}\n", printable_code(text.trim_end()))
}

/// A text to paste into the subject's bug tracker. `script` is a reproducer if the finding has one, or else its case.
pub fn bug_report(finding: &Finding, script: &str, versions: &Versions) -> String {
    let (subject, reference, divergence) = (plain(&versions.subject), plain(&versions.reference), &finding.divergence);
    let introduction = match (&finding.assertion, divergence.evidence.kills_reference) {
        (Some(_), true) => format!("This script kills {reference}."),
        (Some(_), false) => format!("This script exits with 0 on {reference}, and fails on {subject}."),
        (None, _) => format!("`framediff check` on this case file shows {subject} differing from {reference}."),
    };
    format!(
        "# {}\n\n{introduction}\n\n{}\nOn {reference}:\n\n{}\nOn {subject}:\n\n{}\nFound by framediff as `{}`.\n",
        plain(&finding.title),
        fenced("python", script),
        fenced("text", &divergence.reference),
        fenced("text", &divergence.subject),
        finding.id,
    )
}

/// A page for a CI job's summary, or for a repository.
pub fn summary(sections: &[Section], changes: Option<&Changes>) -> String {
    let summaries: Vec<_> = sections.iter().map(|section| section.summary).collect();
    let mut page = match summaries[..] {
        [only] => format!("# framediff {}: {}\n\n", plain(&only.command), only.result()),
        _ => "# Frame conformance\n\n".into(),
    };
    for (index, row) in conformance::table(&summaries).iter().enumerate() {
        _ = writeln!(page, "| {} |", row.iter().map(|cell| plain(cell)).collect::<Vec<_>>().join(" | "));
        if index == 0 {
            _ = writeln!(page, "|---|{}", "--:|".repeat(summaries.len()));
        }
    }
    page += "\nAgreement is the share of compared cases with no difference in an aspect. Its findings are in parentheses.\n";
    page.extend(changes.map(what_changed));
    page.extend(sections.iter().map(findings));
    page
}

fn what_changed(changes: &Changes) -> String {
    let mut text =
        format!("\n## Changes\n\nCounted {}. {}\n\n", plain(&changes.headline()), changes.caveat().unwrap_or_default());
    for (name, list) in changes.lists() {
        text.extend(list.iter().map(|change| format!("- **{name}** `{}`: {}\n", change.id, plain(&change.title))));
    }
    text
}

fn findings(Section { summary, name, .. }: &Section) -> String {
    let whose = if name.is_empty() { String::new() } else { format!(": {}", plain(&summary.versions.subject)) };
    let mut text = String::new();
    if !summary.findings.is_empty() {
        _ = writeln!(text, "\n## Findings{whose}\n\n| Id | Status | Cases | What differs |\n|---|---|--:|---|");
    }
    let (failing, excused): (Vec<_>, Vec<_>) = summary.findings.iter().partition(|finding| finding.fails());
    for finding in failing.into_iter().chain(excused) {
        let (status, link) =
            (finding.excuse().unwrap_or("**failing**"), Stored(Path::new(name)).reproducer_path(finding));
        let Finding { id, count, title, .. } = finding;
        _ = writeln!(text, "| [`{id}`]({}) | {status} | {count} | {} |", link.display(), plain(title));
    }
    let problems = summary.other_problems();
    if !problems.is_empty() {
        _ = writeln!(text, "\n## Other problems{whose}\n");
        text.extend(problems.iter().map(|(what, why)| format!("- {}: {}\n", plain(what), plain(why))));
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_programs_text_cannot_leave_its_block_or_its_cell() {
        assert_eq!(fenced("python", "```\n\u{1b}[2J"), "````python\n```\n\\u{1b}[2J\n````\n");
        assert_eq!(plain("a|b\n</script>`"), r"a\|b \</script\>\`");
    }
}
