//! The properties of the cargo-fuzz targets, seeded and quick. The engine's own tests have `marshal` and `tables`.

use framediff::generate::Focus;
use framediff::properties::{engine_agrees, text_is_read_safely};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 48,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 200,
        ..ProptestConfig::default()
    })]

    #[test]
    fn the_engine_agrees_on_any_program(data in vec(any::<u8>(), 0..1500)) {
        engine_agrees(Focus::Program, &data);
    }

    #[test]
    fn the_engine_agrees_on_any_code_object(data in vec(any::<u8>(), 0..1500)) {
        engine_agrees(Focus::CodeObject, &data);
    }

    #[test]
    fn the_engine_agrees_on_any_jump(data in vec(any::<u8>(), 0..1500)) {
        engine_agrees(Focus::Jump, &data);
    }

    #[test]
    fn the_engine_agrees_on_any_use_of_f_locals(data in vec(any::<u8>(), 0..1500)) {
        engine_agrees(Focus::LocalsProxy, &data);
    }
}

/// Each kind of text that is read.
const SAMPLES: [&str; 3] = [
    include_str!("../../fuzz/two_traces.txt"),
    include_str!("../../corpus/code_objects/end_of_loop_arms_opcode_events.py"),
    "pass\n# /// framediff\n# requires = '>=3.13'\n# steps = [{ on = 'line', in = 'f', do = 'write', key = 'a', value = [1] }]\n# ///\n",
];

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 3000,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_text_makes_no_reader_panic(sample in select(&SAMPLES[..]), edits in vec(any::<(Index, Index, bool)>(), 1..4)) {
        let mut text = sample.to_owned();
        for (from, to, by_line) in edits {
            let mut pieces: Vec<_> = text.split_inclusive(if by_line { &['\n'][..] } else { &[' ', '\t', '\n'] }).collect();
            let at = to.index(pieces.len());
            pieces[at] = pieces[from.index(pieces.len())];
            text = pieces.concat();
        }
        text_is_read_safely(text.as_bytes());
    }
}
