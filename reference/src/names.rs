//! The names of code objects and functions, read from their fields. Every event reads several, and looking them up as
//! attributes took a sixth of a campaign's instructions.

use std::borrow::Cow;

use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCode, PyFunction, PyString};

type Name<'a, 'py> = Borrowed<'a, 'py, PyString>;

/// pyo3's `to_string_lossy`, which costs twice as much for want of inlining.
#[inline(always)]
pub(crate) fn text<'a>(string: Name<'a, '_>) -> Cow<'a, str> {
    let mut length = 0;
    // SAFETY: it is a live `str`, which owns the UTF-8 that it gives. That is null only if it has a lone surrogate.
    unsafe {
        let bytes = ffi::PyUnicode_AsUTF8AndSize(string.as_ptr(), &raw mut length);
        if bytes.is_null() {
            return without_surrogates(string).into();
        }
        str::from_utf8_unchecked(std::slice::from_raw_parts(bytes.cast(), length.cast_unsigned())).into()
    }
}

#[cold]
fn without_surrogates(string: Name<'_, '_>) -> String {
    PyErr::take(string.py());
    string.to_string_lossy().into_owned()
}

/// `co_filename`
#[inline(always)]
pub(crate) fn filename<'a, 'py>(code: &'a Bound<'py, PyCode>) -> Name<'a, 'py> {
    static OFFSET: PyOnceLock<isize> = PyOnceLock::new();
    field(code, &OFFSET, "co_filename")
}

/// `co_name`
#[inline(always)]
pub(crate) fn of_code<'a, 'py>(code: &'a Bound<'py, PyCode>) -> Name<'a, 'py> {
    static OFFSET: PyOnceLock<isize> = PyOnceLock::new();
    field(code, &OFFSET, "co_name")
}

/// The layout of a code object is private, but its descriptors tell where each field is.
#[inline(always)]
fn field<'a, 'py>(code: &'a Bound<'py, PyCode>, offset: &PyOnceLock<isize>, name: &str) -> Name<'a, 'py> {
    let offset = *offset.get_or_init(code.py(), || offset_of(code.py(), name));
    // SAFETY: the offset is that of a field which holds a `str` and does not change while the code is in use.
    unsafe {
        Borrowed::from_ptr(code.py(), *code.as_ptr().byte_offset(offset).cast::<*mut ffi::PyObject>()).cast_unchecked()
    }
}

fn offset_of(py: Python<'_>, name: &str) -> isize {
    let descriptor = py.get_type::<PyCode>().getattr(name).expect("code objects have this attribute");
    assert!(descriptor.get_type_ptr() == &raw mut ffi::PyMemberDescr_Type, "{name} is a plain member in CPython 3.14");
    // SAFETY: it is a member descriptor, whose definition is static.
    unsafe { (*(*descriptor.as_ptr().cast::<ffi::PyMemberDescrObject>()).d_member).offset }
}

/// `__name__`
pub(crate) fn of_function<'a, 'py>(function: &'a Bound<'py, PyFunction>) -> Name<'a, 'py> {
    // SAFETY: it is a live function, whose name is always a `str`, and the recorder runs nothing that could replace it.
    unsafe {
        Borrowed::from_ptr(function.py(), (*function.as_ptr().cast::<ffi::PyFunctionObject>()).func_name)
            .cast_unchecked()
    }
}
