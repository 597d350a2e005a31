//! The names of code objects and functions, read from their fields. Every event reads several, and looking them up as
//! attributes took a sixth of a campaign's instructions.

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCode, PyFunction, PyString};

type Name<'a, 'py> = Borrowed<'a, 'py, PyString>;

/// `co_filename` and `co_name`.
pub(crate) fn of_code<'a, 'py>(code: &'a Bound<'py, PyCode>) -> [Name<'a, 'py>; 2] {
    // The layout of a code object is private, but its descriptors tell where each field is.
    static OFFSETS: PyOnceLock<[isize; 2]> = PyOnceLock::new();
    let offsets = OFFSETS.get_or_init(code.py(), || ["co_filename", "co_name"].map(|name| offset_of(code.py(), name)));
    // SAFETY: each offset is that of a field which holds a `str` and does not change while the code is in use.
    offsets.map(|offset| unsafe {
        Borrowed::from_ptr(code.py(), *code.as_ptr().byte_offset(offset).cast::<*mut ffi::PyObject>()).cast_unchecked()
    })
}

fn offset_of(py: Python<'_>, name: &str) -> isize {
    let descriptor = py.get_type::<PyCode>().getattr(name).expect("code objects have this attribute");
    assert!(descriptor.get_type_ptr() == &raw mut ffi::PyMemberDescr_Type, "{name} is a plain member in CPython 3.14");
    // SAFETY: it is a member descriptor, whose definition is static.
    unsafe { (*(*descriptor.as_ptr().cast::<ffi::PyMemberDescrObject>()).d_member).offset }
}

/// `__name__`.
pub(crate) fn of_function<'py>(function: &Bound<'py, PyFunction>) -> Bound<'py, PyString> {
    // SAFETY: it is a live function, whose name is always a `str`.
    unsafe {
        let name = (*function.as_ptr().cast::<ffi::PyFunctionObject>()).func_name;
        Bound::from_borrowed_ptr(function.py(), name).cast_into_unchecked()
    }
}
