//! How far a subject agrees, as a whole and by aspect.

use std::fmt;

use clap::ValueEnum;
use framediff_protocol::Lack;

use super::Summary;
use crate::campaign::Tally;
use crate::diff::Aspect;

/// A part of a whole. It displays as a percentage that is 0 or 100 only if it exactly is.
#[derive(Clone, Copy, Debug)]
pub(super) struct Share(pub u64, pub u64);

impl Share {
    pub fn percent(self) -> f64 {
        100.0 * self.0 as f64 / self.1.max(1) as f64
    }
}

impl fmt::Display for Share {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Share(0, _) => f.write_str("0%"),
            Share(part, whole) if part == whole => f.write_str("100%"),
            _ => write!(f, "{:.2}%", self.percent().clamp(0.01, 99.99)),
        }
    }
}

/// `1,234,567`
pub(super) fn thousands(number: &u64) -> String {
    indicatif::HumanCount(*number).to_string()
}

/// How a subject fares in one aspect.
#[derive(Debug)]
pub struct Agreement {
    /// Which.
    pub aspect: Aspect,
    /// The cases in which it was compared; none if it was left out, or a side lacks it.
    pub compared: u64,
    /// Those of them that showed no difference in it.
    pub agreed: u64,
    /// How many findings it has.
    pub findings: usize,
}

impl Agreement {
    pub(super) fn share(&self) -> Option<Share> {
        (self.compared > 0).then_some(Share(self.agreed, self.compared))
    }
}

/// The share, and in parentheses the number of findings.
impl fmt::Display for Agreement {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.share(), self.findings) {
            (None, _) => f.write_str("not compared"),
            (Some(share), 0) => write!(f, "{share}"),
            (Some(share), findings) => write!(f, "{share} ({findings})"),
        }
    }
}

impl Summary {
    /// One for each aspect, gravest first.
    pub fn agreements(&self) -> Vec<Agreement> {
        let lacks = |wanted| self.versions.lacks().any(|lack| lack == wanted);
        let agreement = |&aspect: &Aspect| {
            let diverged = self.tally.diverged_by_aspect.get(&aspect).copied().unwrap_or_default();
            let is_lacking = match aspect {
                Aspect::Jump => lacks(Lack::Jumps) || lacks(Lack::Settrace),
                Aspect::Line => lacks(Lack::Settrace),
                _ => false,
            };
            let was_compared = diverged > 0 || (self.aspects.contains(&aspect) && !is_lacking);
            let compared = if was_compared { self.tally.compared() } else { 0 };
            let of_subject = self.findings.iter().filter(|finding| !finding.divergence.evidence.kills_reference);
            let findings = of_subject.filter(|finding| finding.aspect == aspect).count();
            Agreement { aspect, compared, agreed: compared.saturating_sub(diverged), findings }
        };
        Aspect::value_variants().iter().map(agreement).collect()
    }
}

/// The conformance table as text: a column for each subject, after one of headings.
pub fn table(summaries: &[&Summary]) -> Vec<Vec<String>> {
    let row = |heading: &str, cell: &dyn Fn(&Summary) -> String| {
        [heading.to_owned()].into_iter().chain(summaries.iter().map(|summary| cell(summary))).collect()
    };
    let mut rows = vec![
        row("subject", &|summary| summary.versions.subject.clone()),
        row("reference", &|summary| summary.versions.reference.clone()),
        row("result", &|summary| summary.result().into()),
        row("findings", &|summary| summary.findings.len().to_string()),
        row("cases", &|summary| thousands(&summary.tally.cases)),
    ];
    for (index, (name, ..)) in Tally::default().verdicts().into_iter().enumerate() {
        rows.push(row(name, &|Summary { tally, .. }| Share(tally.verdicts()[index].1, tally.cases).to_string()));
    }
    for (index, aspect) in Aspect::value_variants().iter().enumerate() {
        rows.push(row(&format!("agreement: {aspect}"), &|summary| summary.agreements()[index].to_string()));
    }
    rows
}

/// [`table`], in aligned columns.
pub fn text(summaries: &[&Summary]) -> String {
    let rows = table(summaries);
    let width = |column: usize| rows.iter().map(|row| row[column].chars().count()).max().unwrap_or_default();
    let line = |row: &Vec<String>| {
        let cells = row.iter().enumerate().map(|(column, cell)| format!("{cell:0$}", width(column)));
        cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_case_in_a_million_is_not_rounded_away() {
        let shown = [0, 1, 999_999, 1_000_000].map(|part| Share(part, 1_000_000).to_string());
        assert_eq!(shown, ["0%", "0.01%", "99.99%", "100%"]);
    }
}
