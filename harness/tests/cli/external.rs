//! Other Pythons as subjects.

use framediff_reference::EXECUTABLE;
use serde_json::{Value, json};

use crate::{Place, python};

/// Closing this generator sends no events in 3.14.0.
pub const SILENT_CLOSE: &str = "def gen():\n    yield\ng = gen()\nnext(g)\ng.close()\n";

/// A folder with `cases`, and with `bent.py`: CPython, after it has run `prelude`.
fn with_subject(prelude: &str, cases: &[(&str, &str)]) -> (Place, String) {
    let bent = format!("import builtins, os, runpy, sys\n{prelude}\nrunpy.run_path(sys.argv[1])\n");
    let place = cases
        .iter()
        .fold(Place::new().with("bent.py", bent), |place, (name, text)| place.with(&format!("cases/{name}"), text));
    (place, format!("--subject \"'{EXECUTABLE}' bent.py\""))
}

fn titles(summary: &Value) -> Vec<&str> {
    summary["findings"].as_array().unwrap().iter().map(|finding| finding["title"].as_str().unwrap()).collect()
}

#[test]
fn cpython_under_the_probe_agrees_with_itself_in_every_detail() {
    let line = format!("check --subject '{EXECUTABLE}' --strict --programs 60 --json");
    let summary = Place::new().run(&line).exits(0).json();
    assert!(summary["agreed"].as_u64() > Some(800), "{summary}");
    // Cases that see the probe are set aside, which must not be what makes the rest agree.
    assert!(summary["hazard_by_rule"]["observer"].as_u64().unwrap_or(0) < 10, "{summary}");
}

#[test]
fn a_finding_comes_with_a_script_that_passes_on_the_reference_and_fails_on_the_subject() {
    let (place, old) = (Place::new().with("case.py", SILENT_CLOSE), python("3.14.0"));
    let ran = place.run(&format!("check case.py --subject '{old}' --out out --json")).exits(1);
    let summary = ran.json();
    ran.says("--> case.py:2").says("CPython 3.14.0: ");
    assert_eq!(titles(&summary), ["missing events for closing a generator"]);
    let script = summary["findings"][0]["reproducer"].as_str().unwrap();
    place.run_python(EXECUTABLE, script).exits(0);
    place.run_python(&old, script).exits(1).says("AssertionError");
    assert!(place.read(&script.replace(".py", ".md")).contains(&place.read(script)));

    place.run("export out --out tests").exits(0);
    place.run_python(EXECUTABLE, "tests/test_framediff_findings.py").exits(0).says("Ran 1 test");
    place.run_python(&old, "tests/test_framediff_findings.py").exits(1).says("failures=1");
}

#[test]
fn fuzzing_an_older_release_finds_its_differences_under_ids_that_do_not_depend_on_the_seed() {
    let ids = |seed| {
        let line = format!("fuzz --subject '{}' --cases 1500 --seed {seed} --reduce-time 0 --json", python("3.14.0"));
        let summary = Place::new().run(&line).exits(1).json();
        summary["findings"].as_array().unwrap().iter().map(|finding| finding["id"].clone()).collect::<Vec<_>>()
    };
    let (first, second) = (ids(1), ids(2));
    assert!(first.iter().any(|id| second.contains(id)), "{first:?} {second:?}");
}

#[test]
fn another_minor_version_is_announced_and_can_be_judged_by_itself() {
    let (place, old) = (Place::new().with("case.py", SILENT_CLOSE).with("new.py", "t''\n"), python("3.13.16"));
    place
        .run(&format!("check new.py --subject '{old}'"))
        .exits(1)
        .says("different versions")
        .says("lacks template strings");
    let summary = place.run(&format!("check . --subject '{old}' --reference '{old}' --strict --json")).exits(0).json();
    assert_eq!((&summary["agreed"], &summary["unsupported"]), (&json!(1), &json!(1)));
}

#[test]
fn a_subject_that_crashes_hangs_floods_or_dies_mid_reply_costs_one_case_each() {
    let faults = "\
def flood():
    while True: os.write(1, b'x' * 65536)
def cut():
    os.write(1, b'\\n@framediff trace 999\\ncall'); os._exit(3)
def garble():
    os.write(1, b'\\n@framediff trace 4\\nhuh\\n')
faults = {1: os.abort, 2: lambda: __import__('time').sleep(99), 3: flood, 4: cut, 5: garble, 6: lambda: os.write(1, b'stray')}
builtins.hex = lambda number: faults[number]() and None";
    let cases: Vec<_> = (1..=6).map(|number| (format!("{number}.py"), format!("hex({number})\n"))).collect();
    let cases: Vec<_> = cases.iter().map(|(name, text)| (name.as_str(), text.as_str())).collect();
    let (place, subject) = with_subject(faults, &cases);
    let summary = place.run(&format!("check cases {subject} --timeout 300ms --json")).exits(1).json();
    assert_eq!((&summary["diverged"], &summary["agreed"]), (&json!(5), &json!(1)));
    let crashes =
        ["SIGABRT", "a malformed reply", "exit status 3"].map(|how| format!("the subject crashes with {how}"));
    assert_eq!(titles(&summary), [&crashes[..], &["the subject does not finish".into()]].concat());
    assert_eq!(summary["findings"][3]["files"], json!(["cases/2.py", "cases/3.py"]));
}

#[test]
fn without_settrace_programs_are_compared_by_what_they_print() {
    let scripted = "pass\n# /// framediff\n# steps = [{ on = 'line', in = '<module>', do = 'inspect' }]\n# ///\n";
    let cases = [("right.py", "print(1)\n"), ("wrong.py", "print(hex(1))\n"), ("scripted.py", scripted)];
    let (place, subject) = with_subject("del sys.settrace\nbuiltins.hex = oct", &cases);
    let ran = place.run(&format!("check cases {subject} --json")).exits(1);
    let summary = ran.json();
    assert_eq!(ran.stderr.matches("lacks sys.settrace").count(), 1);
    assert_eq!(["agreed", "diverged", "unsupported"].map(|key| &summary[key]), [&json!(1); 3]);
}

#[test]
fn a_case_that_sees_the_probe_is_not_the_subjects_fault() {
    let place = Place::new().with("case.py", "import sys\nprint(sys._getframe().f_back is None)\n");
    let place =
        place.with("paths.py", "import sys\nprint(sys.path)\n").with("flags.py", "import sys\nprint(sys.flags)\n");
    let ran = place.run(&format!("check . --subject '{EXECUTABLE}' --json"));
    let summary = ran.json();
    assert_eq!((&summary["findings"], &summary["hazard_by_rule"]), (&json!([]), &json!({ "observer": 3 })));
    ran.says("case.py: not compared: observer");
}

#[test]
fn a_case_that_asks_which_python_runs_it_is_no_finding() {
    let place = Place::new()
        .with("shown.py", "import sys\nprint(sys.version_info, sys.hexversion)\n")
        .with("guarded.py", "import sys\nif sys.version_info >= (3, 14, 1):\n    print('new')\n")
        // Both releases pass this guard, so what follows it counts.
        .with("silent.py", format!("import sys\nassert sys.version_info >= (3, 14)\n{SILENT_CLOSE}"));
    for reference in ["embedded", framediff_reference::executable()] {
        let sides = format!("--subject '{}' --reference '{reference}'", python("3.14.0"));
        let summary = place.run(&format!("check . {sides} --json")).exits(1).json();
        assert_eq!(titles(&summary), ["missing events for closing a generator"]);
        assert_eq!(summary["hazard_by_rule"], json!({ "observer": 2 }));
    }

    let guarded = "import sys\nif sys.implementation.name == 'cpython':\n    print('only here')\n";
    let (place, subject) = with_subject("sys.implementation.name = 'other'", &[("guarded.py", guarded)]);
    let summary = place.run(&format!("check cases {subject} --json")).json();
    assert_eq!((&summary["findings"], &summary["hazard_by_rule"]), (&json!([]), &json!({ "observer": 1 })));
}

#[test]
fn output_that_shows_a_detail_counts_only_with_that_detail_and_the_trace_counts_anyway() {
    let marked = |program| format!("{program}\n# /// framediff\n# prints = ['wording']\n# ///\n");
    let (printed, stored) = (marked("print(hex(1))"), marked("text = hex(1)"));
    let cases = [("a_printed.py", &*printed), ("b_unmarked.py", "print(hex(1))\n"), ("c_stored.py", &stored)];
    let (place, subject) = with_subject("builtins.hex = lambda _: 'one'", &cases);
    let diverged =
        |options| place.run(&format!("check cases {subject} --jobs 1 --json {options}")).json()["diverged"].clone();
    assert_eq!([diverged(""), diverged("--details wording")], [2, 3]);
}

#[test]
fn a_crash_of_the_witness_that_does_not_recur_excuses_nothing() {
    // Code from another file is not recorded, and only the witness has that executable.
    let crash_once = "if sys.executable == 'elsewhere' and not os.path.exists(mark): os.mkdir(mark); os.abort()";
    let place = Place::new();
    let mark = place.path("crashed");
    let source =
        format!("import os, sys\nmark = {mark:?}\nexec(compile({crash_once:?}, 'other', 'exec'))\n{SILENT_CLOSE}");
    let place = place.with("case.py", source);
    let summary = place.run(&format!("check case.py --subject '{}' --json", python("3.14.0"))).exits(1).json();
    assert!(mark.exists());
    assert_eq!(titles(&summary), ["missing events for closing a generator"]);
}

#[test]
fn an_internal_error_of_the_compiler_is_one_cause_in_a_file_and_under_exec() {
    let source = "class Body:\n    [lambda: __class__ for x in ()]\n";
    let place = Place::new().with("file.py", source).with("text.py", format!("exec({source:?})\n"));
    let summary = place.run(&format!("check . --subject '{}' --json", python("3.14.0"))).exits(1).json();
    assert_eq!(titles(&summary), ["unexpected SystemError \"compiler_lookup_arg(name=__class__)\""]);
}

#[test]
fn a_command_that_is_missing_or_no_python_gets_a_clear_error() {
    let place = Place::new();
    place.run("check --subject ./nowhere").exits(2).says("cannot start `./nowhere`");
    place
        .run("check --subject '/bin/sh -c \"echo no idea >&2; exit 9\"'")
        .exits(2)
        .says("exit status 9")
        .says("no idea");
}

#[test]
fn run_shows_the_output_of_another_python() {
    let place = Place::new().with("p.py", "print('a\\tb\\\\n é')\n");
    assert_eq!(place.run(&format!("run p.py --subject '{EXECUTABLE}'")).exits(0).stdout, "a\tb\\n é\n");
}

#[test]
fn the_exported_suite_passes_on_the_reference() {
    let place = Place::new();
    assert!(place.run("export --suite --programs 4 --json").exits(0).json()["tests"].as_u64() > Some(5));
    place.run_python(EXECUTABLE, "test_framediff_suite.py").exits(0);
}

#[test]
fn the_example_of_the_wire_protocol_works() {
    let example = concat!(env!("CARGO_MANIFEST_DIR"), "/examples/wire_subject.py");
    let place = Place::new().with("prints.py", "print('a')\n").with("raises.py", "raise KeyError\n");
    let summary = place.run(&format!("check . --subject \"'{EXECUTABLE}' '{example}'\" --json")).exits(1).json();
    assert_eq!(["agreed", "unsupported"].map(|key| &summary[key]), [&json!(1); 2]);
}

#[test]
fn a_reduced_case_shows_its_finding_under_the_same_id() {
    let (place, old) = (Place::new(), python("3.14.0"));
    let summary = place.run(&format!("fuzz --subject '{old}' --cases 400 --seed 1 --out out --json")).exits(1).json();
    for finding in summary["findings"].as_array().unwrap() {
        let again = place.run(&format!("check {} --subject '{old}' --json", finding["case"])).json();
        assert!(titles(&again).contains(&finding["title"].as_str().unwrap()), "{finding}");
        assert!(finding["assertion"].is_object(), "{finding}");
    }
}

#[test]
fn a_script_finds_on_every_side_what_scripts_count_on() {
    let program = "import sys\nprint(__file__, __doc__, sys._getframe().f_code.co_filename == __file__)\n\
        print(list(vars(__builtins__))[-2:], len(vars(__builtins__)))\nexit(0)\nprint('too far')\n";
    let place = Place::new().with("script.py", program);
    assert!(place.run("run script.py").exits(0).stdout.starts_with("<case> None True\n['exit', 'quit'] "));
    for subject in ["engine", EXECUTABLE] {
        assert_eq!(place.run(&format!("check . --subject '{subject}' --strict --json")).exits(0).json()["agreed"], 1);
    }
}

#[test]
fn a_case_is_the_main_module() {
    let program = "import pickle\nclass C: pass\nprint(type(pickle.loads(pickle.dumps(C()))) is C)\n";
    let place = Place::new().with("script.py", program);
    for subject in ["embedded", EXECUTABLE] {
        assert_eq!(place.run(&format!("run script.py --subject '{subject}'")).exits(0).stdout, "True\n");
    }
}

#[test]
fn a_missing_module_is_neither_a_finding_nor_a_pass() {
    let optional = |module| format!("try: import {module}\nexcept ImportError: pass\n");
    let cases = [
        ("fatal.py", "import pip\n"),
        ("extra.py", &optional("extra")),
        ("lost.py", &optional("colorsys")),
        ("fine.py", &optional("pip")),
    ];
    let bend = "sys.modules['extra'] = sys\nclass Refuser:\n def find_spec(name, *_):\n  \
        if name == 'colorsys': raise ModuleNotFoundError(f'No module named {name!r}')\nsys.meta_path.insert(0, Refuser)";
    let (place, subject) = with_subject(bend, &cases);
    let ran = place.run(&format!("check cases {subject}")).exits(1).says("0 findings");
    ran.says("fatal.py: hazard: import: the reference has no module pip")
        .says("extra.py: hazard: import: the reference has no module extra")
        .says("lost.py: unsupported: the module colorsys");
}

#[test]
fn a_slow_subject_is_not_blamed_for_the_time_that_a_program_prints() {
    let program = "import time\nprint(round(-time.perf_counter() + len(hex(1)) * 0 + time.perf_counter(), 1))\n";
    let (place, subject) =
        with_subject("import time\nbuiltins.hex = lambda _: time.sleep(0.1) or ''", &[("timed.py", program)]);
    let summary = place.run(&format!("check cases {subject} --json")).json();
    assert_eq!((&summary["findings"], &summary["hazard_by_rule"]), (&json!([]), &json!({ "observer": 1 })));
}

#[test]
fn a_program_that_reaches_outside_must_differ_many_times_over() {
    // It counts the subject's runs in a file, and only the first few differ.
    let program = "import os, sys\nwith open('runs', 'a') as runs:\n    \
        print(hasattr(sys, 'is_subject') and runs.write('.') and runs.tell() < 4)\n";
    let (place, subject) = with_subject("sys.is_subject = True", &[("case.py", program)]);
    let summary = place.run(&format!("check cases {subject} --json")).exits(0).json();
    assert_eq!((&summary["findings"], &summary["unrepeated"]), (&json!([]), &json!(1)));
}
