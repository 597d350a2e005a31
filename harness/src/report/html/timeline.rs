//! Findings and behaviours over time.

use std::fmt::Write;

use crate::report::Summary;

/// The plot's size in the units of its drawing.
pub const WIDTH: f64 = 460.0;
pub const HEIGHT: f64 = 120.0;

/// A count that rises in steps.
pub struct Chart {
    pub name: &'static str,
    /// An SVG path.
    pub path: String,
    pub reached: usize,
    /// The count at the top of the plot.
    pub top: usize,
    /// The seconds at the last rise, and at the right edge.
    pub last_rise: f64,
    pub end: f64,
}

/// None, unless the run was a campaign.
pub fn charts(summary: &Summary) -> Vec<Chart> {
    let (Some(timeline), Some(reach)) = (&summary.timeline, &summary.behaviours) else { return Vec::new() };
    let findings = summary.findings.iter().filter_map(|finding| timeline.findings.get(&finding.id));
    let catalogue = reach.reached.len() + reach.not_reached.len();
    vec![
        Chart::new("Findings", findings.copied().collect(), 1, summary.wall_seconds),
        Chart::new(
            "Behaviours reached",
            timeline.behaviours.values().copied().collect(),
            catalogue,
            summary.wall_seconds,
        ),
    ]
}

impl Chart {
    fn new(name: &'static str, mut times: Vec<f64>, least_top: usize, end: f64) -> Chart {
        times.sort_by(f64::total_cmp);
        let (top, last_rise) = (times.len().max(least_top), times.last().copied().unwrap_or_default());
        let (end, mut path, mut reached) = (end.max(last_rise).max(0.001), format!("M0 {HEIGHT}"), 0);
        for together in times.chunk_by(f64::eq) {
            reached += together.len();
            _ = write!(path, "H{:.1}V{:.1}", WIDTH * together[0] / end, HEIGHT * (1.0 - reached as f64 / top as f64));
        }
        Chart { name, path: format!("{path}H{WIDTH}"), reached, top, last_rise, end }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_chart_rises_once_for_each_moment() {
        assert_eq!(Chart::new("", vec![5.0, 1.0, 1.0], 4, 10.0).path, "M0 120H46.0V60.0H230.0V30.0H460");
    }
}
