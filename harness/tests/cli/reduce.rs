use framediff::generate::entropy;

use crate::Place;

/// The tracer jumps out of a handler and raises in one event, which crashes CPython.
const CRASH: &str = r#"unrelated = [n for n in range(3)]
def f(a, b=2):
    try:
        raise ExceptionGroup("", [KeyError()])
    except* KeyError:
        b += 1  # The jump starts here.
    return b
try:
    print(f(1))
finally:
    unrelated.clear()
# /// framediff
# steps = [
#   { on = "line", in = "<module>", do = "inspect" },
#   { on = "line", in = "f", line = 6, do = "jump", to = 7 },
#   { on = "line", in = "f", line = 6, do = "raise", exception = "KeyError" },
# ]
# ///
"#;

#[test]
fn a_crash_of_cpython_is_reduced_to_a_case_that_still_meets_its_rule() {
    let place = Place::new().with("big case.py", CRASH);
    place.run("reduce 'big case.py'").exits(2).says("use --hazards");
    let result = place.run("reduce 'big case.py' --hazards --json --out small").exits(0).json();
    assert_eq!(result["title"], "CPython crashes on hazard K6");
    assert!(result["lines"].as_u64().unwrap() <= 7, "{result}");
    let reproducer = result["reproducer"].as_str().unwrap();
    assert!(!place.read(reproducer).contains("inspect"));
    place.run(&format!("check {reproducer}")).says("K6");
    assert_eq!(place.read("big case.py"), CRASH);
}

#[test]
fn a_case_with_nothing_to_reduce_is_refused_with_the_reason() {
    let place = Place::new().with("fine.py", "print(1)\n").with("broken.py", "pass\ndef (\n");
    place.run("reduce fine.py").exits(2).says("fine.py: nothing to reduce: it ends as agreed");
    place.run("reduce broken.py").exits(2).says("broken.py:2");
    place.run("reduce absent.py").exits(2).says("absent.py");
}

#[test]
fn replay_compares_the_cases_of_a_fuzzer_input_and_names_a_misplaced_one() {
    let place = Place::new().with("jump/crash-1", entropy(1, 0)).with("elsewhere/crash-2", "");
    let summary = place.run("replay jump/crash-1 --json").exits(0).json();
    assert!(summary["cases"].as_u64() > Some(2) && summary["jumped"].as_u64() > Some(0), "{summary}");
    place.run("replay elsewhere/crash-2").exits(2).says("its folder must be named");
}

#[test]
fn a_campaign_says_what_it_reached_and_guidance_changes_what_it_runs() {
    let run = |options| Place::new().run(&format!("fuzz --cases 600 --seed 4 --json {options}")).exits(0).json();
    let (guided, unguided) = (run(""), run("--unguided --jobs 1"));
    assert!(guided["behaviours"]["reached"]["a line event"].as_u64() > Some(20));
    assert!(!guided["behaviours"]["not_reached"].as_array().unwrap().is_empty());
    assert_ne!(guided["events"], unguided["events"]);
    assert_eq!(unguided["behaviours"], run("--unguided --jobs 2")["behaviours"]);
}
