#![no_main]

use framediff::generate::Focus;

libfuzzer_sys::fuzz_target!(|data: &[u8]| framediff::properties::engine_agrees(Focus::LocalsProxy, data));
