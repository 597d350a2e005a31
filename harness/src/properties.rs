//! What must hold for any bytes. libFuzzer and proptest both check this, in their own process.

use std::cell::RefCell;

use crate::compare::{Comparer, Judged, Setup, Verdict, compile};
use crate::generate::Focus;
use crate::subjects;

thread_local! {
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
