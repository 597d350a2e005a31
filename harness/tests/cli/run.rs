use crate::Place;

#[test]
fn run_shows_output_and_fails_on_an_exception() {
    let place = Place::new().with("p.py", "print('out')\ndef f():\n    raise KeyError(1)\nf()\n");
    for subject in ["engine", "embedded"] {
        let ran = place.run(&format!("run p.py --subject {subject}")).exits(1);
        assert_eq!(ran.says("KeyError(1) through <module>:4 f:3").stdout, "out\n");
    }
}

#[test]
fn both_sides_print_the_same_trace() {
    let place = Place::new().with("p.py", include_str!("../../../corpus/frames/jumps.py"));
    let ran = place.run("run --trace p.py").exits(0).says("step 6 jump: done f:5");
    assert_eq!(ran.stdout, place.run("run --trace p.py --subject embedded").stdout);
}

#[test]
fn generated_files_are_cases_that_check_reads() {
    let place = Place::new();
    place.run("generate --count 100 --out cases").exits(0);
    let summary = place.run("check cases --json").exits(0).json();
    assert_eq!((&summary["cases"], &summary["diverged"]), (&100.into(), &0.into()));
    assert!(summary["jumped"].as_u64() > Some(0) && summary["hazard"].as_u64() > Some(0));
    let files =
        || std::fs::read_dir(place.path("cases")).unwrap().map(|file| std::fs::read_to_string(file.unwrap().path()));
    let listings = || files().filter(|text| text.as_ref().unwrap().contains("program = \"code\"")).count();
    assert_eq!(listings(), 0);
    place.run("generate --count 5 --code-objects --out cases").exits(0);
    assert_eq!(listings(), 5);
}

#[test]
fn bad_usage_exits_with_2() {
    let lines = [
        "",
        "fuzz --time soon",
        "fuzz --time 0",
        "fuzz --shard 3/2",
        "check --jobs 0",
        "check --jobs 1025",
        "check --timeout 18446744073709551615",
        "check --reference engine",
        "run missing.py",
    ];
    for line in lines {
        Place::new().run(line).exits(2);
    }
}
