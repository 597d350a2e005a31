//! The probe's modules, packed into the one file that a subject is given.

/// Each comes after those that it imports.
const MODULES: [(&str, &str); 8] = [
    ("optional", include_str!("optional.py")),
    ("values", include_str!("values.py")),
    ("execution", include_str!("execution.py")),
    ("frames", include_str!("frames.py")),
    ("actions", include_str!("actions.py")),
    ("recording", include_str!("recording.py")),
    ("abilities", include_str!("abilities.py")),
    ("serve", include_str!("serve.py")),
];

pub(super) fn source() -> String {
    // Lists and ASCII strings are the same in JSON as in Python.
    include_str!("start.py").replacen("= []", &format!("= {}", serde_json::json!(MODULES)), 1)
}

/// A program for `python -c` that runs the probe under other circumstances than the subject's.
pub const WITNESS: &str = include_str!("witness.py");
