#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| framediff::properties::text_is_read_safely(data));
