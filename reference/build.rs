//! Checks the Python that pyo3 found, and tells the crate where it lives.

fn main() {
    let python = pyo3_build_config::get();
    let executable = python.executable().unwrap_or_default();
    let version = python.version().to_string();
    let advice = "Run `make build`, or set PYO3_PYTHON to a CPython 3.14.8 with the GIL and a shared libpython.";
    if version != "3.14" || python.implementation() != pyo3_build_config::PythonImplementation::CPython {
        println!("cargo::error=framediff embeds CPython 3.14, but `{executable}` is Python {version}. {advice}");
    } else if python.is_free_threaded() {
        println!("cargo::error=`{executable}` is a free-threaded build, whose frames differ. {advice}");
    }
    println!("cargo::rustc-env=FRAMEDIFF_PYTHON={executable}");
    pyo3_build_config::add_libpython_rpath_link_args();
}
