//! The built-in corpus runs every instruction of CPython 3.14 in the engine, and CPython agrees with each case.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use framediff::compare::{Comparer, Setup, Verdict};
use framediff::corpus;
use framediff::subjects::engine::Engine;
use framediff_engine::code::Opcode;

/// An opcode, and for the two intrinsic calls which function.
fn kind(opcode: Opcode, arg: u32) -> (&'static str, u32) {
    (opcode.name(), if matches!(opcode, Opcode::CallIntrinsic1 | Opcode::CallIntrinsic2) { arg } else { 0 })
}

#[test]
fn the_corpus_executes_every_opcode_and_intrinsic_with_agreement() {
    let executed = Rc::new(RefCell::new(Vec::new()));
    let noted = executed.clone();
    let mut engine = Engine::new(framediff::subjects::embedded().unwrap());
    engine.observe_instructions(Rc::new(move |opcode, arg| noted.borrow_mut().push(kind(opcode, arg))));
    let mut comparer = Comparer::with_subject(&Setup::default(), Box::new(engine)).unwrap();

    let mut agreed = BTreeSet::new();
    for file in corpus::built_in() {
        let verdict = comparer.check(&file.load().unwrap()).unwrap().verdict;
        agreed.extend(executed.take().into_iter().filter(|_| verdict == Verdict::Agreed));
    }

    let never_in_bytecode = ["CACHE", "RESERVED", "ENTER_EXECUTOR", "INTERPRETER_EXIT"];
    let executable: Vec<_> = Opcode::ALL.iter().filter(|opcode| !never_in_bytecode.contains(&opcode.name())).collect();
    assert_eq!(executable.len(), 118);
    let wanted: BTreeSet<_> = (executable.into_iter())
        .flat_map(|&opcode| {
            (1..=if opcode == Opcode::CallIntrinsic2 { 5 } else { 11 }).map(move |arg| kind(opcode, arg))
        })
        .collect();
    assert_eq!(wanted.len(), 116 + 11 + 5);
    assert_eq!(wanted.difference(&agreed).collect::<Vec<_>>(), [&("", 0); 0]);
}
