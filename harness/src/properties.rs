//! What must hold for any bytes. libFuzzer and proptest both check this, in their own process.

use std::cell::RefCell;

use framediff_protocol::{Case, Program, Trace};

use crate::campaign::Tally;
use crate::compare::{Comparer, Judged, Setup, Verdict, compile};
use crate::diff::{Rules, diff};
use crate::generate::Focus;
use crate::{listing, subjects};

/// How often a fuzzer's log says what its inputs came to.
const INPUTS_PER_REMARK: u64 = 1000;

thread_local! {
    static COUNTS: RefCell<(u64, Tally)> = RefCell::default();
    static COMPARER: RefCell<Comparer> = RefCell::new(Comparer::new(&Setup::default()).expect("CPython starts"));
}

/// The program that `data` describes is valid, and the engine does as CPython does under each of its scripts.
///
/// # Panics
/// With the case, if not.
pub fn engine_agrees(focus: Focus, data: &[u8]) {
    let entropy = focus.entropy(data);
    COMPARER.with_borrow_mut(|comparer| {
        let batch = comparer.fuzz(&entropy);
        count(&batch);
        if let [Judged { outcome, .. }] = &batch[..]
            && matches!(outcome.verdict, Verdict::Unsupported(_))
        {
            let draft = comparer.draft(&entropy);
            if let Err(error) = compile(&subjects::embedded().expect("CPython has started"), &draft.program()) {
                panic!("a generated program does not compile: {error}\n{}", draft.source());
            }
        }
        for Judged { outcome, case } in batch {
            if let (Some(divergence), Some(case)) = (outcome.divergences.first(), case) {
                panic!("{}: {}\n{}", divergence.id(), divergence.title(), String::from_utf8_lossy(&case.to_bytes()));
            }
        }
    });
}

/// No text makes the readers of case files, listings and traces panic, and a case file that is read can be written.
///
/// # Panics
/// If not.
pub fn text_is_read_safely(data: &[u8]) {
    if let Ok(case) = Case::parse(data) {
        let again = Case::parse(&case.to_bytes()).expect("a case that was written can be read");
        assert_eq!((again.script, again.marks), (case.script, case.marks));
    }
    let text = String::from_utf8_lossy(data);
    _ = listing::to_marshal(&text);
    // A subject may reply with any records at all, so these are two replies with an empty line between them.
    let (left, right) = text.split_once("\n\n").unwrap_or((&text, ""));
    if let (Ok(left), Ok(right)) = (Trace::from_text(left.into()), Trace::from_text(right.into())) {
        for rules in [Rules::strict(), Rules::lenient()] {
            diff(&Program::Source(Vec::new()), &[], &left, &right, &rules);
        }
    }
}

/// A fuzzer counts an input that was skipped like any other, so this tells how many were compared.
fn count(batch: &[Judged]) {
    COUNTS.with_borrow_mut(|(inputs, tally)| {
        batch.iter().for_each(|judged| tally.add(&judged.outcome));
        *inputs += 1;
        if inputs.is_multiple_of(INPUTS_PER_REMARK) {
            let Tally { cases, agreed, hazard, .. } = tally;
            eprintln!("framediff: {inputs} inputs made {cases} cases; {agreed} agreed and {hazard} were hazards");
        }
    });
}
