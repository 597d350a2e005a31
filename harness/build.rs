//! Lets the binary find libpython from any folder, and rebuilds it when the built-in corpus changes.

fn main() {
    pyo3_build_config::add_libpython_rpath_link_args();
    println!("cargo::rerun-if-changed=../corpus");
}
