//! CPython 3.14 code objects, frames, tracing and jump analysis in pure Rust.

pub mod code;
