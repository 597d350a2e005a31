//! The wheel's way into the command line. The Python that loads this module becomes the reference.

use std::ffi::OsString;
use std::path::PathBuf;

use framediff::worker::Launcher;
use pyo3::prelude::*;

/// Runs the command in `arguments`, and ends the process. `executable` with `options` must lead back here.
#[pyfunction]
fn run(py: Python<'_>, executable: String, options: Vec<OsString>, arguments: Vec<OsString>) {
    let launcher = Launcher { program: PathBuf::from(&executable), arguments: options };
    let arguments = ["framediff".into()].into_iter().chain(arguments);
    framediff_reference::take_over(py, executable, || framediff::cli::run(arguments, launcher))
}

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(run, module)?)
}
