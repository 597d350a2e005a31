//! `check --baseline`.

use std::fs;

use framediff_reference::EXECUTABLE;

use crate::external::SILENT_CLOSE;
use crate::{Place, python};

/// A folder whose baseline accepts what 3.14.0 does with its one case, and the command that checks that.
fn gated() -> (Place, String) {
    let place = Place::new().with("cases/close.py", SILENT_CLOSE);
    let gate = format!("check cases --baseline known.toml --subject '{}'", python("3.14.0"));
    place.run(&gate).exits(2).says("no such baseline");
    place.run(&format!("{gate} --update-baseline")).exits(0);
    (place, gate)
}

#[test]
fn known_findings_pass_and_new_ones_fail() {
    let (place, gate) = gated();
    place.run(&gate).exits(0).says("1 finding, 1 in the baseline");
    let place = place.with("cases/f_back.py", include_str!("../../../corpus/reports/finished_generator_f_back.py"));
    place.run(&format!("{gate} --out out")).exits(1);
    assert!(place.read("out/summary.md").contains("| **failing** |"));
    assert!(place.read("out/junit.xml").contains("<failure"));
}

#[test]
fn a_known_cause_in_another_file_is_new() {
    let (place, gate) = gated();
    place.with("cases/again.py", SILENT_CLOSE).run(&gate).exits(1).says("in cases/again.py");
}

#[test]
fn an_entry_is_stale_when_its_reproducer_agrees_and_not_when_the_cases_miss_it() {
    let (place, gate) = gated();
    let place = place.with("cases/close.py", "pass\n");
    place.run(&gate).exits(0);
    let fixed = format!("--baseline known.toml --subject '{EXECUTABLE}'");
    place.run(&format!("fuzz --cases 5 --seed 1 {fixed}")).exits(0);
    place.run(&format!("check cases {fixed}")).exits(1).says("stale baseline entry");
    place.run(&format!("check cases {fixed} --update-baseline")).exits(0);
    assert!(!place.read("known.toml").contains("[[finding]]"));
}

#[test]
fn a_baseline_holds_however_the_path_is_typed_and_whichever_aspects_are_compared() {
    let (place, gate) = gated();
    place.run(&gate.replace("check cases", "check ./cases/")).exits(0);
    place.run(&format!("{gate} --aspects jump")).exits(0);
}

#[test]
fn a_finding_is_shown_and_stored_in_its_files_own_encoding_and_line_endings() {
    let case = format!("# coding: latin-1\n{SILENT_CLOSE}").replace("gen", "g\u{e9}n").replace('\n', "\r");
    let place = Place::new().with("case.py", Vec::from_iter(case.chars().map(|character| character as u8)));
    let gate = format!("check case.py --baseline known.toml --subject '{}'", python("3.14.0"));
    place.run(&format!("{gate} --update-baseline")).exits(0).says("case.py:3").says("2 | def g\u{e9}n():\n");
    // The entry would now be stale, were its own copy of the case damaged.
    place.with("case.py", "pass\n").run(&gate).exits(0);
}

#[test]
fn updating_keeps_comments_and_reasons_however_the_file_was_saved() {
    let (place, gate) = gated();
    let edited = place
        .read("known.toml")
        .replace("[[finding]]", "# Fixed upstream.\n[[finding]]")
        .replace("reason = \"\"", "reason = 'old' # é");
    let place = place.with("known.toml", format!("\u{feff}{}", edited.replace('\n', "\r\n")));
    place.run(&gate).exits(0);
    place.run(&format!("{gate} --update-baseline")).exits(0);
    assert_eq!(place.read("known.toml"), edited);
}

#[test]
fn the_baseline_records_what_could_not_be_compared() {
    let place = Place::new().with("case.py", "import socket\n");
    place.run("check case.py --baseline known.toml --update-baseline").exits(0);
    place.run("check case.py --baseline known.toml").exits(0);
    fs::write(place.path("case.py"), "pass\n").unwrap();
    place.run("check case.py --baseline known.toml").exits(1).says("case.py: stale baseline entry");
}

#[test]
fn a_damaged_baseline_is_refused_and_left_alone() {
    for (text, cause) in [
        ("format = 1\n[[finding]\n", "known.toml:2"),
        ("format = 2\n", "format = 1"),
        ("format = 1\n[[finding]]\nid = 'x'\n", "reproducer"),
    ] {
        let place = Place::new().with("known.toml", text);
        place.run("check --baseline known.toml --update-baseline").exits(2).says(cause);
        assert_eq!(place.read("known.toml"), text);
    }
}
