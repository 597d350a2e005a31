//! The properties of the cargo-fuzz targets, seeded and quick. The engine's own tests have `marshal` and `tables`.

use framediff::generate::Focus;
use framediff::properties::engine_agrees;
use proptest::collection::vec;
use proptest::prelude::*;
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
