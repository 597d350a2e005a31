//! `framediff report`, and what every run leaves for it.

use std::fs;

use framediff_reference::EXECUTABLE;
use serde_json::{Value, json};

use crate::external::SILENT_CLOSE;
use crate::{Place, python};

fn ids(findings: &Value) -> Vec<&str> {
    findings.as_array().unwrap().iter().map(|finding| finding["id"].as_str().unwrap()).collect()
}

/// Two files with one finding on CPython 3.14.0, each checked by a run of its own.
fn two_runs() -> (Place, Value) {
    let place = Place::new().with("long.py", format!("unused = 1\n{SILENT_CLOSE}")).with("short.py", SILENT_CLOSE);
    let check = |name| place.run(&format!("check {name}.py --subject '{}' --out runs/{name} --json", python("3.14.0")));
    check("long").exits(1);
    let summary = check("short").exits(1).json();
    (place, summary)
}

#[test]
fn a_finding_of_two_runs_is_there_once_with_both_counts_and_outlives_the_runs() {
    let (place, short) = two_runs();
    fs::rename(place.path("runs"), place.path("moved")).unwrap();
    let merged = place.run("report moved --out merged --json").exits(1).json();
    let finding = &merged["findings"][0];
    assert_eq!(ids(&merged["findings"]), ids(&short["findings"]));
    assert_eq!((&merged["cases"], &finding["count"]), (&json!(2), &json!(2)));
    assert_eq!(finding["files"].as_array().unwrap().len(), 2);

    // Neither the same run twice, nor a run beside a report that has it, counts again.
    for runs in ["moved moved/long", "moved/short merged"] {
        let again = place.run(&format!("report {runs} --json")).says("counted once").json();
        assert_eq!((&again["cases"], &again["findings"][0]["count"]), (&json!(2), &json!(2)));
    }
    fs::remove_dir_all(place.path("moved")).unwrap();
    assert_eq!(place.read(finding["case"].as_str().unwrap()), SILENT_CLOSE);
    place.run_python(EXECUTABLE, finding["reproducer"].as_str().unwrap()).exits(0);
    assert!(place.read("merged/report.html").contains("class=\"focus\""));
    place.run("export merged").exits(0);
}

#[test]
fn shards_add_up_even_if_one_was_killed_and_a_missing_one_is_named() {
    let place = Place::new();
    for shard in [1, 3] {
        place.run(&format!("fuzz --seed 5 --cases 40 --shard {shard}/3 --out shards/{shard} -j 1")).exits(0);
    }
    fs::remove_file(place.path("shards/3/summary.json")).unwrap();
    let merged = place.run("report shards/1 shards/3 --json").exits(0).says("the first missing is 2/3").json();
    assert_eq!((&merged["cases"], &merged["seed"], &merged["changes"]), (&json!(80), &json!(5), &Value::Null));
    let first: Value = serde_json::from_str(&place.read("shards/1/summary.json")).unwrap();
    let reached = |summary: &Value| summary["behaviours"]["reached"].as_object().unwrap().len();
    assert!(reached(&merged) > reached(&first));
}

#[test]
fn two_releases_make_a_table_and_a_list_of_what_is_new_or_fixed() {
    let (place, old) = two_runs();
    place.run(&format!("check short.py --subject '{EXECUTABLE}' --out new")).exits(0);
    let report = place.run("report runs/short new --out table --json").exits(1).json();
    assert_eq!(report["subjects"][0]["subject"], "CPython 3.14.0");
    assert_eq!(report["subjects"][1]["agreed"], 1);
    assert_eq!(ids(&report["changes"]["fixed"]), ids(&old["findings"]));
    assert_eq!((&report["changes"]["new"], &report["changes"]["same_cases"]), (&json!([]), &json!(true)));
    assert!(place.read("table/summary.md").contains("| result | does not conform | conforms |"));
    place.run("report table").exits(1).says("does not conform  conforms");

    place.run("report runs/short --since new").exits(1).says("1 new, 0 fixed");
    place.run("report runs/short --since runs/long").exits(0).says("0 new, 0 fixed, 1 in both");
    place.run("report new --since runs/long").exits(0).says("did not compare the same cases");
}

#[test]
fn a_build_that_fixes_a_finding_is_not_merged_with_the_one_before() {
    let bent = "import builtins, runpy, sys\nbuiltins.abs = int\nrunpy.run_path(sys.argv[1])\n";
    let place = Place::new().with("bent.py", bent).with("case.py", "print(abs(-1))\n");
    place.run(&format!("check case.py --subject \"'{EXECUTABLE}' bent.py\" --out before")).exits(1);
    place.run(&format!("check case.py --subject '{EXECUTABLE}' --out after")).exits(0);
    place.run("report before after").says("0 new, 1 fixed").says(" in after\n").says("  conforms\n");
}

#[test]
fn a_damaged_run_is_named_and_the_others_are_still_merged() {
    let (place, short) = two_runs();
    let stored = place.read("runs/long/summary.json");
    let damages = [
        (stored[..100].to_owned(), "runs/long/summary.json: EOF"),
        (stored.replacen("\"format\": 1", "\"format\": 9", 1), "it has format 9"),
        (stored.replace(ids(&short["findings"])[0], "../../escape"), "is not the id of a finding"),
    ];
    for (damaged, message) in damages {
        fs::write(place.path("runs/long/summary.json"), damaged).unwrap();
        assert_eq!(place.run("report runs --out merged --json").exits(2).says(message).json()["cases"], 1);
    }
    place.run("report nowhere").exits(2).says("nowhere");
    place.run("report runs/short/findings").exits(2).says("no run is in it");
    place.run("report runs --out runs/short").exits(2).says("holds a run");
    place.run("report merged --out merged").exits(2).says("holds a run");
}

#[test]
fn an_aspect_that_was_left_out_is_not_shown_as_agreement() {
    let place = Place::new().with("case.py", "pass\n");
    place.run("check case.py --aspects jump --out out").exits(0);
    let summary = place.read("out/summary.md");
    assert!(summary.contains("| agreement: jump | 100% |") && summary.contains("| agreement: line | not compared |"));
}

#[test]
fn every_command_has_examples_and_completions() {
    let place = Place::new();
    place.run("--version").exits(0).says(env!("CARGO_PKG_VERSION"));
    let completions = place.run("completions bash").exits(0).stdout;
    for command in "check fuzz scan run jumps reduce replay generate report export completions".split(' ') {
        place.run(&format!("{command} --help")).exits(0).says("Example").says(&format!("framediff {command} "));
        assert!(completions.contains(&format!("framediff,{command})")), "{command}");
    }
}

#[test]
fn the_same_programs_count_as_the_same_cases_though_a_subject_gets_fewer_scripts() {
    // A program that goes wrong at once is given no scripts.
    let bent = "import builtins, runpy, sys\nreal = compile\n\
        builtins.compile = lambda text, *rest, **more: real(b'1/0' if (type(text), rest[0]) == (bytes, '<case>') else text, *rest, **more)\n\
        runpy.run_path(sys.argv[1])\n";
    let place = Place::new().with("bent.py", bent).with("case.py", "pass\n");
    let check = |subject: &str, out| {
        place.run(&format!("check case.py --programs 2 --subject \"{subject}\" --out {out} --json")).json()
    };
    let more = check(&format!("'{EXECUTABLE}'"), "before");
    let fewer = check(&format!("'{EXECUTABLE}' bent.py"), "after");
    assert!(fewer["cases"].as_u64() < more["cases"].as_u64());
    let report = place.run("report before after --json").exits(1).json();
    assert_eq!((&report["changes"]["same_cases"], &report["diverged"]), (&json!(true), &fewer["diverged"]));
}
