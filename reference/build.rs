//! Checks the Python that pyo3 found, and tells the crate where it lives.

use std::env;
use std::path::Path;

use pyo3_build_config::{InterpreterConfig, PythonImplementation};

const ADVICE: &str = "Set PYO3_PYTHON to the full path of a CPython 3.14 with the GIL and a shared libpython, and build \
    again; `uv python install 3.14.8` or conda-forge's `python=3.14.8` gives one. Or install framediff with the pip \
    of any CPython 3.14, which needs no libpython. In a checkout, `make build` sets this up.";

fn main() {
    let python = pyo3_build_config::get();
    let executable = python.executable().unwrap_or_default();
    if let Some(fault) = fault(python) {
        println!("cargo::error=framediff needs CPython 3.14, but `{executable}` {fault}. {ADVICE}");
    }
    println!("cargo::rustc-env=FRAMEDIFF_PYTHON={executable}");
    println!("cargo::rerun-if-env-changed=PYO3_BUILD_EXTENSION_MODULE");
    pyo3_build_config::add_libpython_rpath_link_args();
}

fn fault(python: &InterpreterConfig) -> Option<String> {
    let (implementation, version) = (python.implementation(), python.version().to_string());
    let is_linked = env::var_os("PYO3_BUILD_EXTENSION_MODULE").is_none();
    let has = |name: &&str| Path::new(python.lib_dir().unwrap_or_default()).join(name).exists();
    if version != "3.14" || implementation != PythonImplementation::CPython {
        Some(format!("is {implementation} {version}"))
    } else if python.is_free_threaded() {
        Some("is a free-threaded build, whose frames differ".into())
    } else {
        (is_linked && !["libpython3.14.so", "libpython3.14.dylib"].iter().any(has))
            .then(|| "has no shared libpython".into())
    }
}
