//! Markdown: a bug report for one finding, and the summary of a run.

use std::fmt::Write;

use super::{Summary, printable};
use crate::campaign::Finding;
use crate::compare::Versions;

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
    format!(
        "{fence}{language}\n{}\n{fence}\n",
        text.trim_end().split('\t').map(printable).collect::<Vec<_>>().join("\t")
    )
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

/// A page for a CI job's summary.
pub fn summary(summary: &Summary) -> String {
    let (tally, versions) = (&summary.tally, &summary.versions);
    let mut page = format!(
        "# framediff {}: {}\n\n{} against {}\n\n\
         | Cases | Agreed | Diverged | Unsupported | Hazard | Over budget |\n|--:|--:|--:|--:|--:|--:|\n\
         | {} | {} | {} | {} | {} | {} |\n",
        summary.command,
        summary.result(),
        plain(&versions.subject),
        plain(&versions.reference),
        tally.cases,
        tally.agreed,
        tally.diverged,
        tally.unsupported,
        tally.hazard,
        tally.over_budget,
    );
    if !summary.findings.is_empty() {
        page += "\n## Findings\n\n| Id | Status | Cases | What differs |\n|---|---|--:|---|\n";
        for finding in summary
            .findings
            .iter()
            .filter(|each| each.fails())
            .chain(summary.findings.iter().filter(|each| !each.fails()))
        {
            let status = finding.excuse().unwrap_or("**new**");
            _ = writeln!(page, "| `{}` | {status} | {} | {} |", finding.id, finding.count, plain(&finding.title));
        }
    }
    let problems = summary.other_problems();
    if !problems.is_empty() {
        page += "\n## Other problems\n\n";
        page.extend(problems.iter().map(|(what, why)| format!("- {}: {}\n", plain(what), plain(why))));
    }
    page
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
