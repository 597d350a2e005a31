use crate::Place;

const HAZARD: &str = include_str!("../../../corpus/hazards/jump_in_caller_frame.py");

#[test]
fn the_engine_conforms_on_the_built_in_corpus() {
    let place = Place::new();
    let summary = place.run("check --json").exits(0).json();
    let count = |key: &str| summary[key].as_u64().unwrap();
    assert!(count("agreed") > 40 && count("hazard") > 15 && count("events") > 1000, "{summary}");
    assert_eq!(count("cases"), count("agreed") + count("hazard"));
    // A hazard rule that grew wider would hold back a file that does not expect it.
    summary["not_compared"].as_array().unwrap().iter().for_each(|file| assert_eq!(file["expected"], true, "{file}"));
    assert!(summary["reference"].as_str().unwrap().starts_with("CPython 3.14."));
    assert!(!place.path("framediff-out").exists());
}

#[test]
fn every_step_of_the_corpus_fires() {
    let corpus = concat!(env!("CARGO_MANIFEST_DIR"), "/../corpus");
    assert_eq!(Place::new().run(&format!("check '{corpus}' --json")).json()["idle_steps"], serde_json::json!([]));
}

#[test]
fn bad_files_are_named_with_line_and_cause_and_the_rest_still_run() {
    let place = Place::new()
        .with("cases/good.py", "x = 1\n")
        .with("cases/syntax.py", "x = 1\ny = (\n")
        .with("cases/script.py", "x = 1\n# /// framediff\n# steps = [{ on = 'line', in = 'f', do = 'fly' }]\n# ///\n");
    let ran = place.run("check cases missing.py --json").exits(2);
    assert_eq!(ran.json()["agreed"], 1);
    ran.says("cases/syntax.py:2: SyntaxError: '(' was never closed")
        .says("cases/script.py:3: unknown variant `fly`")
        .says("missing.py: No such file");
}

#[test]
fn a_folder_with_no_cases_does_not_pass() {
    Place::new().with("empty/notes.txt", "").run("check empty").exits(2).says("no .py file");
}

#[test]
fn a_case_that_is_not_compared_fails_unless_it_says_so() {
    let place = Place::new()
        .with("marked.py", HAZARD)
        .with("unmarked.py", HAZARD.replace("# expect = \"hazard\"\n", ""))
        .with("harmless.py", "pass\n# /// framediff\n# expect = 'hazard'\n# ///\n")
        .with("imports.py", "import socket\n")
        .with("endless.py", "while True:\n    pass\n");
    place.run("check marked.py").exits(0);
    place.run("check unmarked.py").exits(1).says("unmarked.py: hazard: K2");
    place.run("check harmless.py").exits(1).says("expects to be a hazard");
    place.run("check imports.py").exits(1).says("imports.py: unsupported").says("socket");
    place.run("check endless.py").exits(1).says("endless.py: over_budget");
}

#[test]
fn a_case_for_another_release_is_skipped_and_not_counted() {
    let place = Place::new().with("old.py", "pass\n# /// framediff\n# requires = '<3.14'\n# ///\n").with("new.py", "");
    let summary = place.run("check . --json").exits(0).json();
    assert_eq!((&summary["cases"], &summary["skipped"][0]), (&1.into(), &"old.py".into()));
    place.run("check old.py").exits(0).says("nothing was compared");
}

#[test]
fn a_dying_reference_costs_one_case_and_is_not_the_subjects_fault() {
    let place = Place::new()
        .with("a.py", "import os\nos.abort()\n")
        .with("b.py", "import os\nos._exit(7)\n")
        .with("c.py", "import os\nos.write(1, b'noise')\nprint(len(os.read(0, 9)))\n")
        .with("d.py", "import os\nprint(os.urandom(16))\n");
    let ran = place.run("check . --subject embedded --jobs 1 --json").exits(1);
    let summary = ran.json();
    assert_eq!((&summary["agreed"], &summary["findings"]), (&1.into(), &serde_json::json!([])));
    assert_eq!(summary["hazard_by_rule"], serde_json::json!({ "reference crash": 2, "nondeterminism": 1 }));
    ran.says("SIGABRT").says("exit status 7");
}

#[test]
fn a_file_gives_the_same_result_however_it_was_saved() {
    let clean = include_str!("../../../corpus/frames/jumps.py");
    let latin: Vec<u8> = [b"# coding: latin-1 \xe9", &clean.as_bytes()[clean.find('\n').unwrap()..]].concat();
    let place = Place::new()
        .with("clean.py", clean)
        .with("with spaces/bom crlf.py", format!("\u{feff}{}", clean.trim_end().replace('\n', "\r\n")))
        .with("tabs.py", clean.replace("    ", "\t"))
        .with("latin.py", latin);
    let events = |file: &str| place.run(&format!("check --json '{file}'")).exits(0).json()["events"].clone();
    for variant in ["with spaces", "tabs.py", "latin.py"] {
        assert_eq!(events(variant), events("clean.py"), "{variant}");
    }
}

#[test]
fn escape_codes_in_a_file_name_do_not_reach_the_terminal() {
    let place = Place::new().with("cases/\u{1b}[2J.py", "import socket\n");
    let ran = place.command("check cases").env("CLICOLOR_FORCE", "1").output().unwrap();
    crate::Ran::from(ran).exits(1).says(r"cases/\u{1b}[2J.py");
}

#[test]
fn a_provoked_hazard_is_held_against_the_reference() {
    let place = Place::new().with("case.py", HAZARD);
    place.run("check case.py --hazards --out out").exits(1).says("the reference crashes or hangs: 1 finding");
    assert!(place.read("out/summary.md").contains("| findings | 1 |"));
}

#[test]
fn a_warning_at_the_recursion_limit_is_unsupported_as_cpython_needs_frames_to_show_it() {
    let program = "import warnings\ndef f():\n    try: f()\n    except RecursionError: warnings.warn('deep')\nf()\n";
    let ran = Place::new().with("deep.py", program).run("check deep.py").exits(1);
    ran.says("unsupported: showing a warning near the recursion limit").says("0 findings");
}

/// It is not in the corpus, where it would tell every other release from the reference.
#[test]
fn the_engine_has_the_version_and_platform_of_the_reference() {
    let program = r#"import sys

version = sys.version_info
print(version, tuple(version), version[:2], len(version), "%d.%d.%d %s %d" % version, f"{version}")
print(version.major, version.minor, version.micro, version.releaselevel, version.serial, hex(sys.hexversion))
print(version >= (3, 13), version < (3, 14, 3), (3, 14) <= version, version == tuple(version), 14 in version)
print(type(version), isinstance(version, tuple), (0,) + version, version + (0,), version.index(14))
print(sys.platform, sys.platform.startswith("win"), sys.platform == "linux")
match version:
    case (3, minor, *_):
        print(minor)
for statement in ["version >= 3", "version.major = 4", "version.other", "type(version)()", "version[9]",
                  "tuple.__new__(type(version))"]:
    try:
        exec(statement)
    except Exception as error:
        print(repr(error))
"#;
    assert_eq!(Place::new().with("case.py", program).run("check case.py --json").exits(0).json()["agreed"], 1);
}
