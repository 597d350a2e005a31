//! The generator's promises, checked against CPython.

use std::collections::BTreeSet;

use framediff_protocol::{Action, Executable, Mode, Record, Script, Subject, Trace};
use pyo3::prelude::*;
use pyo3::types::IntoPyDict;

use super::grammar::{GRAMMAR, Line, Piece};
use super::{Draft, Features, Focus, entropy, mutate};
use crate::compare::compile;
use crate::subjects::embedded;

fn drafts(count: u64, features: Features) -> impl Iterator<Item = Draft> {
    (0..count).map(move |index| Draft::new(&entropy(11, index), features))
}

/// Programs that jump by themselves may crash CPython, and there is no engine here to hold those back.
fn harmless() -> Features {
    Features::ALL - Features::HOOKS - Features::CLASSES
}

fn traces(draft: &Draft, scripts: &[Script]) -> Vec<Trace> {
    let (mut reference, program) = (embedded().unwrap(), draft.program());
    let marshal = compile(&reference, &program).unwrap();
    reference.load(Executable { program: &program, marshal: &marshal }).unwrap();
    let run = |script| {
        let mut trace = Trace::default();
        reference.run(Mode::Traced(script), &mut trace).map(|()| trace).unwrap()
    };
    scripts.iter().map(run).collect()
}

fn unscripted(draft: &Draft) -> Trace {
    traces(draft, &[Script::default()]).remove(0)
}

fn actions(features: Features) -> BTreeSet<&'static str> {
    let scripts = drafts(60, features).flat_map(|draft| draft.scripts(&unscripted(&draft)));
    scripts.flat_map(|script| script.steps).map(|step| step.action.name()).collect()
}

#[test]
fn any_bytes_give_a_program_that_compiles() {
    let reference = embedded().unwrap();
    let seeded = (0..1500).map(|index| entropy(12, index));
    let cut_short = (0..500).map(|length| entropy(13, length as u64)[..length].to_vec());
    for bytes in seeded.chain(cut_short).chain((0..=255).map(|byte| vec![byte; 3000])) {
        let draft = Draft::new(&bytes, Features::ALL);
        compile(&reference, &draft.program()).unwrap_or_else(|error| panic!("{error}\n{}", draft.source()));
    }
}

#[test]
fn programs_for_3_9_use_no_later_syntax() {
    let parses = |draft: Draft| {
        embedded().unwrap().with_python(|py| {
            let version = [("feature_version", (3, 9))].into_py_dict(py).unwrap();
            py.import("ast").unwrap().call_method("parse", (draft.source(),), Some(&version)).is_ok()
        })
    };
    let later_syntax = Features::MATCH | Features::GROUPS | Features::TYPE_PARAMETERS | Features::TEMPLATES;
    assert!(drafts(400, Features::ALL - later_syntax).all(parses));
    assert!(!drafts(400, Features::ALL).all(parses));
}

#[test]
fn programs_mostly_run_to_their_end_and_print_no_address() {
    let traces: Vec<_> = drafts(300, harmless()).map(|draft| unscripted(&draft)).collect();
    let ended = traces.iter().flat_map(Trace::records).filter(|it| matches!(it, Record::End { exception: "", .. }));
    assert!(ended.count() > 280);
    assert!(traces.iter().filter(|trace| trace.events() >= 30).count() > 150);
    assert!(traces.iter().all(|trace| !trace.text().contains(" at 0x")));
}

#[test]
fn nearly_every_step_fires() {
    let (mut steps, mut fired) = (0, 0);
    for draft in drafts(40, harmless() - Features::JUMPS) {
        let scripts = draft.scripts(&unscripted(&draft));
        steps += scripts.iter().map(|script| script.steps.len()).sum::<usize>();
        fired += traces(&draft, &scripts)
            .iter()
            .flat_map(Trace::records)
            .filter(|it| matches!(it, Record::Step { .. }))
            .count();
    }
    assert!(fired * 10 > steps * 8, "{fired} of {steps}");
}

#[test]
fn scripts_use_every_action_but_those_that_the_subject_lacks() {
    let all = actions(harmless());
    assert_eq!(all.len(), 20, "{all:?}");
    let without = |lack| all.difference(&actions(harmless() - lack)).copied().collect::<Vec<_>>();
    assert_eq!(without(Features::JUMPS), ["jump"]);
    assert_eq!(without(Features::WRITE_THROUGH), ["delete", "pop", "update", "write"]);
    assert_eq!(without(Features::C_API), ["fast_to_locals", "get_locals", "get_var", "locals_to_fast"]);
    assert_eq!(without(Features::BYTECODE), ["trace_opcodes"]);
    assert!(actions(harmless() - Features::TRACING).is_empty());
    assert!(drafts(300, Features::ALL - Features::TRACING).all(|draft| !draft.source().contains("sys.set")));
}

#[test]
fn a_small_program_gets_every_jump_pair() {
    let source = "def f():\n    a = 1\n    b = 2\nf()\n".to_owned();
    let draft = Draft { source, ..Draft::new(&[], Features::ALL) };
    let jump = |script: &Script| match &script.steps[..] {
        [step] if step.trigger.function == "f" => match step.action {
            Action::Jump { to } => Some((step.trigger.line?, to)),
            _ => None,
        },
        _ => None,
    };
    let pairs: BTreeSet<_> = draft.scripts(&unscripted(&draft)).iter().filter_map(jump).collect();
    assert!([2, 3].into_iter().all(|from| (1..=4).all(|to| pairs.contains(&(from, to)))));
}

#[test]
fn a_focus_survives_any_data_and_any_mutation() {
    for focus in [Focus::Program, Focus::CodeObject, Focus::Jump, Focus::LocalsProxy] {
        assert_eq!(Focus::of(&focus.entropy(&[])), focus);
        let parent = focus.entropy(&entropy(1, 0)[1..]);
        let mut children = (1..50).map(|index| mutate(&parent, &entropy(1, index)));
        assert!(children.all(|child| child != parent && Focus::of(&child) == focus));
    }
}

#[test]
fn every_rule_gets_used() {
    let sample: String = drafts(12_000, Features::ALL).map(|draft| draft.source).collect();
    let text = |piece: &Piece| if let Piece::Text(text) = piece { Some(text.trim()) } else { None };
    let longest_text = |line: &Line| match line {
        Line::Simple(pieces) => pieces.iter().filter_map(text).max_by_key(|text| text.len()),
        Line::Clause(clause) => clause.header.iter().filter_map(text).max_by_key(|text| text.len()),
        _ => None,
    };
    let lines = GRAMMAR.sections.iter().flat_map(|section| &section.rules).flat_map(|rule| &rule.lines);
    let unused: Vec<_> = lines.filter_map(longest_text).filter(|text| !sample.contains(text)).collect();
    assert!(unused.is_empty(), "{unused:?}");
}
