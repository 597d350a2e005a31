//! Reproducers as a `unittest` file, for an implementation's own repository.

use std::collections::BTreeSet;

use framediff_protocol::Case;

use super::python::{comment, list};
use super::statements::{Statements, VARIABLES_HELPER};
use super::{Assertion, Watch};

const FIXTURE: &str = r#"class FrameTests(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.addCleanup(sys.settrace, sys.gettrace())
        for name in ("stdout", "stderr", "unraisablehook"):
            self.addCleanup(setattr, sys, name, getattr(sys, name))
        sys.stdout, sys.stderr = io.StringIO(), io.StringIO()
        filters = warnings.catch_warnings()
        filters.__enter__()
        self.addCleanup(filters.__exit__, None, None, None)
        # One test's leftover generators must not be closed in view of the next one's tracer.
        gc.disable()
        self.addCleanup(gc.enable)
        self.addCleanup(gc.collect)
"#;

/// One test method.
pub struct Test {
    /// The method's name, after `test_`.
    pub name: String,
    /// What it is about, a line each.
    pub remarks: Vec<String>,
    /// What it runs.
    pub case: Case,
    /// What it asserts.
    pub assertion: Assertion,
}

/// A file with `tests`, which pass on `reference`.
pub fn render(tests: &[Test], reference: &str) -> String {
    let mut imports: BTreeSet<_> =
        ["gc", "io", "sys", "unittest", "warnings"].map(|module| format!("import {module}")).into();
    let mut methods = String::new();
    for Test { name, remarks, case, assertion } in tests {
        let Some(statements) = Statements::new(case, &assertion.watch, assertion.is_traced) else { continue };
        imports.extend(statements.imports());
        let check = assertion
            .watch
            .collects()
            .then(|| format!("self.assertEqual({}, {})", assertion.actual, list(&assertion.expected, "        ")));
        methods += &format!("\n    def test_{}(self):\n", name.replace(|c: char| !c.is_ascii_alphanumeric(), "_"));
        for line in remarks.iter().map(|remark| comment(remark)).chain(statements.0).chain(check) {
            methods += &if line.is_empty() { "\n".into() } else { format!("        {line}\n") };
        }
    }
    let needs_helper = tests.iter().any(|test| test.assertion.watch == Watch::Everything);
    format!(
        "{}\n{}\n\n\n{}{FIXTURE}{methods}\n\nif __name__ == \"__main__\":\n    unittest.main()\n",
        comment(&format!("Written by framediff. Each test passes on {reference}.")),
        Vec::from_iter(imports).join("\n"),
        if needs_helper { format!("{VARIABLES_HELPER}\n\n") } else { String::new() },
    )
}
