#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| framediff_engine::code::properties::marshal(data));
