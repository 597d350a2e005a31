//! `framediff scan`

use framediff::compare::compile;
use framediff_engine::code::{MAGIC_NUMBER, marshal};
use framediff_protocol::Program;
use framediff_reference::Reference;
use serde_json::json;

use super::Place;

const LOOP: &str = "def f(items):\n    for item in items:\n        print(item)\n    return 0\n";

/// Every statement leaves a file behind, and each body starts inside its handlers' ranges.
const MARKS: &str = "\
try: open('module', 'w')
except BaseException: open('module except', 'w')
finally: open('module finally', 'w')
def function(a, *, b):
    try: open('function', 'w')
    except BaseException: open('function except', 'w')
    finally: open('function finally', 'w')
def generator():
    try: yield open('generator', 'w')
    finally: open('generator finally', 'w')
async def coroutine():
    try: open('coroutine', 'w')
    except* BaseException: open('coroutine except', 'w')
async def stream():
    try: yield open('stream', 'w')
    finally: open('stream finally', 'w')
def outer(cell):
    class Body:
        try: open(cell, 'w')
        finally: open('class finally', 'w')
    return lambda: open('lambda', 'w')
";

fn marshalled(source: &str) -> Vec<u8> {
    compile(&Reference::new().unwrap(), &Program::Source(source.into())).unwrap()
}

fn pyc(payload: &[u8]) -> Vec<u8> {
    [&MAGIC_NUMBER[..], &[0; 12], payload].concat()
}

#[test]
fn no_instruction_of_the_scanned_code_runs() {
    let place = Place::new().with("marks.py", MARKS);
    let summary = place.run("scan --json marks.py").exits(0).json();
    assert_eq!(
        (&summary["agreed"], &summary["code_objects"], &summary["held_back"]),
        (&json!(1), &json!(8), &json!(0))
    );
    assert_eq!(std::fs::read_dir(place.path("")).unwrap().count(), 1);

    place.run("run --subject embedded marks.py").exits(0);
    assert!(place.path("module finally").exists());
}

#[test]
fn a_pyc_file_scans_as_its_source_does() {
    let place = Place::new().with("a b/m.py", LOOP).with("c/m.pyc", pyc(&marshalled(LOOP)));
    let [source, compiled] = ["'a b'", "c"].map(|folder| place.run(&format!("scan --json {folder}")).exits(0).json());
    assert_eq!(source["jump_verdicts"], compiled["jump_verdicts"]);
    // Three of the function's four lines have an empty stack.
    assert!(source["jump_verdicts"].as_u64().unwrap() > 3 * 4);
}

#[test]
fn files_that_do_not_compile_are_named_and_fail_only_if_asked_for() {
    let place = Place::new()
        .with("tree/good.py", LOOP)
        .with("tree/__pycache__/good.cpython-314.pyc", pyc(&marshalled(LOOP)))
        .with("tree/bad.py", "x = 1\nprint 'old'\n")
        .with("tree/old.pyc", b"\xf3\r\r\n............N")
        .with("tree/short.pyc", pyc(&marshalled(LOOP)[..40]));
    place.run("scan tree").exits(0).says("bad.py:2: SyntaxError").says("another Python version").says("cut short");
    let summary = place.run("scan --json tree").json();
    assert_eq!((&summary["cases"], summary["not_compiled"].as_array().unwrap().len()), (&json!(1), 3));
    place.run("scan tree/bad.py tree/good.py").exits(2).says("SyntaxError");
    place.run("scan absent.py").exits(2).says("absent.py");
}

#[test]
fn code_that_would_hang_or_corrupt_cpython_is_held_back() {
    let deep = format!("def f(a):\n    return [{}[b for b in a]]\n", "a, ".repeat(20));
    let mut overlong = (*marshal::load(&marshalled("pass")).unwrap()).clone();
    overlong.line_table.extend([0xEF, 0x02].repeat(100));
    let place = Place::new().with("deep.py", deep).with("overlong.pyc", pyc(&marshal::dump(&overlong)));
    let summary = place.run("scan --json .").exits(0).json();
    assert_eq!(summary["hazard_by_rule"], json!({ "depth-22": 1, "malformed code": 1 }));
    assert_eq!(
        (&summary["agreed"], &summary["held_back"], &summary["worker_deaths"]),
        (&json!(0), &json!(2), &json!(0))
    );
}

#[test]
fn stacks_that_overflow_or_spoil_cpythons_model_get_its_verdicts() {
    let function =
        |depth: usize| format!("def f(a):\n return [{}\n  0 < a < 2,\n  a if a else\n  -a]\n", "a,\n".repeat(depth));
    let place = Place::new().with("deep.py", (8..26).map(function).collect::<String>());
    assert_eq!(place.run("scan --json deep.py").exits(0).json()["agreed"], 1);
}
