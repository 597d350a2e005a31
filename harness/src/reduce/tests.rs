//! The reducer against predicates that only read the text.

use framediff_protocol::{Action, Case, EventKind, Program, Script, Step, Target, Trigger};

use super::reduce;
use crate::generate::{Draft, Features, entropy};
use crate::syntax;

fn source(text: impl Into<Vec<u8>>) -> Case {
    Case::new(Program::Source(text.into()), Script::default())
}

fn text(case: &Case) -> String {
    String::from_utf8_lossy(case.program.as_bytes()).into_owned()
}

fn reduced(case: &Case, interesting: impl FnMut(&Case) -> bool) -> Case {
    reduce(case, || false, interesting)
}

fn keeping(program: &str, needles: &[&str]) -> String {
    text(&reduced(&source(program), |case| needles.iter().all(|needle| text(case).contains(needle))))
}

fn jump(function: &str, from: i32, to: i64) -> Step {
    let trigger = Trigger::first(EventKind::Line, function, from);
    Step { trigger, target: Target::Current, action: Action::Jump { to } }
}

#[test]
fn a_statement_is_lifted_out_of_every_kind_of_block() {
    let program = "\
import sys  # why
@wrap
def f(a, /, b=1):
    for x in (1, 2):
        try:
            a = 1
        except KeyError:
            with b: a = 2; del needle
        finally:
            a = 3

f(0)
";
    assert_eq!(keeping(program, &["del needle"]), "del needle\n");
}

#[test]
fn operands_arguments_and_line_breaks_go() {
    let program = "x = [(1 +\n   call7(a,\n  needle, b=2)) for a in b if c]\n";
    assert_eq!(keeping(program, &["call", "(", "needle"]), "call(needle)\n");
}

#[test]
fn a_quoted_program_loses_lines() {
    assert_eq!(keeping("exec('a = 1\\nneedle\\nb = 2')\n", &["exec('", "needle"]), "exec('needle\\n')\n");
}

#[test]
fn steps_follow_their_lines_whatever_ends_a_line() {
    for ending in ["\n", "\r\n", "\r"] {
        let program = "a = 0\n\ndef f3():\n\tb = 1\n\tsource\n\tif b:\n\t\ttarget\n".replace('\n', ending);
        let mut case = source(program);
        case.script.steps = vec![jump("g", 1, 2), jump("f3", 5, 7)];
        let result = reduced(&case, |case| {
            let text = text(case);
            let holds = |line: i64, word| text.split(ending).nth(line as usize - 1).is_some_and(|l| l.trim() == word);
            case.script.steps.iter().any(|step| {
                matches!(step.action, Action::Jump { to } if holds(to, "target"))
                    && step.trigger.line.is_some_and(|line| holds(line.into(), "source"))
                    && text.contains(&format!("def {}(", step.trigger.function))
            })
        });
        assert_eq!(text(&result), "def f():\n\tsource\n\ttarget\n".replace('\n', ending));
        assert_eq!(result.script.steps, [jump("f", 2, 3)]);
    }
}

#[test]
fn other_encodings_and_byte_order_marks_reduce_by_structure() {
    for start in [&b"\xef\xbb\xbf"[..], b"# coding: latin-1\n\xe9 = 1\n"] {
        let case = source([start, b"if a:\n    b = '\xc3\xa9'\n    del needle"].concat());
        let result = text(&reduced(&case, |case| text(case).contains("del needle")));
        assert_eq!(result.trim_start_matches('\u{feff}'), "del needle");
    }
}

#[test]
fn source_that_does_not_parse_loses_lines() {
    assert_eq!(
        keeping(
            "one
  two(
needle ?
four
",
            &["needle"]
        ),
        "needle ?
"
    );
}

#[test]
fn a_long_file_takes_few_tries() {
    let program: String = (0..1000).map(|n| format!("v{n}x = {n}\n")).collect();
    let mut tries = 0;
    let result = reduced(&source(program), |case| {
        tries += 1;
        text(case).contains("v777x")
    });
    assert_eq!(text(&result), "v777x\n");
    assert!(tries < 80, "{tries} tries");
}

#[test]
fn nothing_is_tried_once_it_is_late() {
    let case = source("a = 1\n");
    assert_eq!(reduce(&case, || true, |_| unreachable!("it is too late")), case);
}

#[test]
fn every_candidate_from_a_generated_program_parses() {
    for index in 0..12 {
        let case = source(Draft::new(&entropy(1, index), Features::ALL).source());
        let mut tries = 0;
        let result = reduced(&case, |candidate| {
            assert!(syntax::is_valid(candidate.program.as_bytes()));
            tries += 1;
            tries % 40 == 0
        });
        assert!(text(&result).len() < text(&case).len());
    }
}

#[test]
fn text_given_to_exec_becomes_the_program_and_keeps_its_steps() {
    let mut case = source("def f():\n    exec('a = 1\\nneedle\\nb = 2')\nf()\n");
    case.script.steps.push(jump("<module>", 2, 3));
    let smallest = reduced(&case, |case| text(case).contains("needle") && case.script.steps.len() == 1);
    assert_eq!((&text(&smallest)[..], smallest.script.steps[0].trigger.line), ("needle\n", Some(1)));
}

#[test]
fn a_statement_leaves_a_loop_that_cannot_lose_its_exit() {
    let case = source("while True:\n    if done:\n        break\n    needle\n");
    let ends = |text: &str| text.contains("while") == text.contains("break");
    assert_eq!(text(&reduced(&case, |case| text(case).contains("needle") && ends(&text(case)))), "needle\n");
}
