//! JUnit XML, for CI systems that show test results.

use quick_junit::{NonSuccessKind, Report, TestCase, TestCaseStatus, TestSuite};

use super::Summary;

/// One test for the cases that agreed, one for each finding, and one for each other problem.
pub fn render(summary: &Summary) -> String {
    let versions = &summary.versions;
    let mut suite = TestSuite::new(format!("{} against {}", versions.subject, versions.reference));
    let mut add = |name: String, status| {
        let mut test = TestCase::new(name, status);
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
        status.set_message(finding.excuse().unwrap_or(&finding.title)).set_description(format!(
            "{}: {}\n{}: {}\nreproducer: {}",
            versions.reference,
            divergence.reference,
            versions.subject,
            divergence.subject,
            finding.reproducer.display()
        ));
        add(format!("{}: {}", finding.id, finding.title), status);
    }
    for (what, why) in summary.other_problems() {
        let mut status = TestCaseStatus::non_success(NonSuccessKind::Failure);
        status.set_message(why);
        add(what, status);
    }
    let mut report = Report::new("framediff");
    report.add_test_suite(suite);
    report.to_string().expect("writing XML to a string does not fail")
}
