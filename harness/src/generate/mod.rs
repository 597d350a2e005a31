//! Generates programs and the debugger scripts to play on them.
