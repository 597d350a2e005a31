//! JUnit XML, for CI systems that show test results.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::{Section, Summary};
use crate::text::printable;

/// A suite for each subject.
pub fn render(sections: &[Section]) -> String {
    let mut report = Report::new("framediff");
    report.add_test_suites(sections.iter().map(|section| suite(section.summary)));
    report.to_string().expect("writing XML to a string does not fail")
}

/// One test for the cases that agreed, one for each finding, and one for each other problem.
fn suite(summary: &Summary) -> TestSuite {
    let versions = &summary.versions;
    let mut suite = TestSuite::new(printable(&versions.to_string()));
    let mut add = |name: String, status| {
        let mut test = TestCase::new(printable(&name), status);
        test.set_classname(format!("framediff.{}", summary.command));
        suite.add_test_case(test);
    };
    if summary.tally.agreed > 0 {
        add("cases that agree".into(), TestCaseStatus::success());
    }
    for finding in &summary.findings {
        let mut status = if finding.fails() {
            TestCaseStatus::non_success(NonSuccessKind::Failure)
        } else {
            TestCaseStatus::skipped()
        };
        let divergence = &finding.divergence;
        status.set_message(printable(finding.excuse().unwrap_or(&finding.title))).set_description(printable(&format!(
            "{}: {}\n{}: {}\nreproducer: {}",
            versions.reference,
            divergence.reference,
            versions.subject,
            divergence.subject,
            finding.reproducer.display()
        )));
        add(format!("{}: {}", finding.id, finding.title), status);
    }
    for (what, why) in summary.other_problems() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(printable(&why));
        add(what, status);
    }
    suite
}
