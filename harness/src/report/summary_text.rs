//! The summary of a run, in a few lines for people.

use std::fmt;

use super::Summary;
use super::conformance::Share;
use crate::campaign::Reach;
use crate::text::counted;

/// Only the commonest reasons for each verdict are named.
const REASONS_SHOWN: usize = 12;
/// Likewise the first files that show a finding, and the first behaviours that were not reached.
const FILES_SHOWN: usize = 10;
const BEHAVIOURS_SHOWN: usize = 5;

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(f, "framediff {}: {}", self.command, self.versions)?;
        self.write_counts(f)?;
        // A campaign is meant to reach every behaviour, and a few files are not.
        if let (Some(reach), Some(_)) = (&self.behaviours, &self.timeline) {
            write_reach(f, reach)?;
        }
        self.remarks.iter().try_for_each(|remark| writeln!(f, "  {remark}"))?;
        self.failed_expectations().try_for_each(|(what, why)| writeln!(f, "{what}: {why}"))?;
        for finding in self.findings.iter().filter(|finding| !finding.known) {
            let excuse = finding.excuse().map(|excuse| format!(" ({excuse})")).unwrap_or_default();
            writeln!(f, "{:<18} {:>7}  {}{excuse}", finding.id, finding.count, finding.title)?;
            write_list(f, 28, "in", &finding.files, FILES_SHOWN)?;
        }
        let (count, known) = (self.findings.len(), self.findings.iter().filter(|finding| finding.known).count());
        let so_far = if self.interrupted { "interrupted; so far " } else { "" };
        write!(f, "{so_far}{}: {}", self.result(), counted(count, "finding"))?;
        if known > 0 { write!(f, ", {known} in the baseline") } else { Ok(()) }
    }
}

impl Summary {
    fn share(&self, count: u64) -> f64 {
        Share(count, self.tally.cases).percent()
    }

    fn write_counts(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tally = &self.tally;
        writeln!(f, "  cases       {:>10}", tally.cases)?;
        for (name, count, reasons) in tally.verdicts() {
            writeln!(f, "  {name:<11} {count:>10} {:>6.2}%", self.share(count))?;
            let mut reasons: Vec<_> = reasons.iter().collect();
            reasons.sort_by_key(|(_, count)| std::cmp::Reverse(**count));
            for (reason, count) in reasons.into_iter().take(REASONS_SHOWN) {
                writeln!(f, "  {count:>22} {:>6.2}%  {reason}", self.share(*count))?;
            }
        }
        if tally.events > 0 {
            let median = self.median_events.map(|events| format!("  the median case has {events}")).unwrap_or_default();
            writeln!(f, "  events      {:>10}{median}", tally.events)?;
            let (jumped, share) = (tally.jumped, self.share(tally.jumped));
            writeln!(f, "  jumped      {jumped:>10} {share:>6.2}%  cases with an accepted jump to another line")?;
        }
        let rarities = [
            ("skipped", self.skipped.len() as u64, "files that require another reference"),
            ("idle steps", self.idle_steps.len() as u64, "steps that never fired, or found no frame"),
            ("unrepeated", tally.unrepeated, "cases that diverged, but not in a fresh process"),
            ("restarts", tally.worker_deaths, "workers that crashed or hung"),
            ("bad input", self.errors.len() as u64, "files that could not be used"),
        ];
        for (name, count, meaning) in rarities.into_iter().filter(|(_, count, _)| *count > 0) {
            writeln!(f, "  {name:<11} {count:>10}  {meaning}")?;
        }
        writeln!(f, "  time        {:>10.1}  seconds, {:.1} of CPU", self.wall_seconds, self.cpu_seconds)
    }
}

fn write_reach(f: &mut fmt::Formatter<'_>, Reach { reached, not_reached }: &Reach) -> fmt::Result {
    let (count, ways) = (reached.len(), reached.values().sum::<usize>());
    writeln!(f, "  behaviours  {count:>10}  of {} reached, in {ways} circumstances", count + not_reached.len())?;
    write_list(f, 26, "not reached:", not_reached, BEHAVIOURS_SHOWN)
}

/// A line for each of the first `most` items, and one that counts the rest.
fn write_list(f: &mut fmt::Formatter<'_>, indent: usize, label: &str, items: &[String], most: usize) -> fmt::Result {
    items.iter().take(most).try_for_each(|item| writeln!(f, "{:indent$}{label} {item}", ""))?;
    match items.len().saturating_sub(most) {
        0 => Ok(()),
        more => writeln!(f, "{:indent$}and {more} more, which --json lists", ""),
    }
}
