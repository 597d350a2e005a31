//! CPython's objects, for the renderer. Nothing here looks an attribute up on a type that a program could define.

use std::ptr::null_mut;

use framediff_protocol::{Collection, Named, ValueWriter};
use pyo3::exceptions::{PyBaseException, PyNameError};
use pyo3::prelude::*;
use pyo3::types::{
    PyBool, PyBytes, PyDict, PyFloat, PyFrozenSet, PyFunction, PyInt, PyList, PySet, PyString, PyTuple, PyType,
};
use pyo3::{ffi, intern};

use crate::host::{Cpython, READABLE};
use crate::names;

type Writer<'a, 'py> = ValueWriter<'a, Cpython<'py>>;

/// Every name is a `str`, so those are written without a call.
#[inline(always)]
pub(crate) fn write<'py>(value: &Bound<'py, PyAny>, writer: Writer<'_, 'py>) {
    match value.cast_exact::<PyString>() {
        Ok(text) => writer.str(&names::text(text.as_borrowed())),
        Err(_) => write_other(value, writer),
    }
}

#[inline(never)]
fn write_other<'py>(value: &Bound<'py, PyAny>, writer: Writer<'_, 'py>) {
    try_write_other(value, writer).expect(READABLE);
}

/// The commonest types come first.
#[inline(always)]
fn try_write_other<'py>(value: &Bound<'py, PyAny>, writer: Writer<'_, 'py>) -> PyResult<()> {
    if value.is_exact_instance_of::<PyInt>() {
        write_int(value, writer)?;
    } else if value.is_none() {
        writer.none();
    } else if let Ok(function) = value.cast_exact::<PyFunction>() {
        writer.named(Named::Function, &names::text(names::of_function(function)));
    } else if let Some(kind) = resumable_kind(value) {
        writer.named(kind, &value.getattr(intern!(value.py(), "__name__"))?.cast_into::<PyString>()?.to_string_lossy());
    } else if let Ok(class) = value.cast::<PyType>() {
        writer.named(Named::Class, &names::text(class.name()?.as_borrowed()));
    } else if let Ok(list) = value.cast_exact::<PyList>() {
        writer.collection(Collection::List, list.len(), list);
    } else if let Ok(tuple) = value.cast_exact::<PyTuple>() {
        writer.collection(Collection::Tuple, tuple.len(), tuple.as_slice());
    } else if let Ok(flag) = value.cast_exact::<PyBool>() {
        writer.bool(flag.is_true());
    } else if let Ok(dict) = value.cast_exact::<PyDict>() {
        writer.dict(entries(dict).map(|(key, value)| (key.to_owned(), value.to_owned())));
    } else if let Ok(set) = value.cast_exact::<PySet>() {
        writer.collection(Collection::Set, set.len(), set);
    } else if let Ok(set) = value.cast_exact::<PyFrozenSet>() {
        writer.collection(Collection::FrozenSet, set.len(), set);
    } else if let Ok(number) = value.cast_exact::<PyFloat>() {
        writer.float(number.value());
    } else if let Ok(bytes) = value.cast_exact::<PyBytes>() {
        writer.bytes(bytes.as_bytes());
    } else if let Ok(exception) = value.cast::<PyBaseException>() {
        write_exception(exception, writer)?;
    // SAFETY: `value` is live.
    } else if unsafe { ffi::PyCell_Check(value.as_ptr()) } != 0 {
        // SAFETY: `value` is a cell, so the result is a new reference, or null if it is empty.
        writer.cell(unsafe { Bound::from_owned_ptr_or_opt(value.py(), ffi::PyCell_Get(value.as_ptr())) }.as_ref());
    } else {
        writer.instance(&names::text(value.get_type().name()?.as_borrowed()));
    }
    Ok(())
}

type Entry<'a, 'py> = (Borrowed<'a, 'py, PyAny>, Borrowed<'a, 'py, PyAny>);

/// The stored entries. pyo3's iterator also guards against changes, and the recorder runs nothing that could make one.
#[inline(always)]
pub(crate) fn entries<'a, 'py>(dict: &'a Bound<'py, PyDict>) -> impl Iterator<Item = Entry<'a, 'py>> {
    let (mut position, mut key, mut value) = (0, null_mut(), null_mut());
    // SAFETY: the dict is live, and holds what it gives.
    std::iter::from_fn(move || unsafe {
        (ffi::PyDict_Next(dict.as_ptr(), &raw mut position, &raw mut key, &raw mut value) != 0)
            .then(|| (Borrowed::from_ptr(dict.py(), key), Borrowed::from_ptr(dict.py(), value)))
    })
}

fn resumable_kind(value: &Bound<'_, PyAny>) -> Option<Named> {
    let object = value.as_ptr();
    // SAFETY: `object` is live.
    let checks =
        unsafe { [ffi::PyGen_CheckExact(object), ffi::PyCoro_CheckExact(object), ffi::PyAsyncGen_CheckExact(object)] };
    checks
        .iter()
        .position(|&is| is != 0)
        .map(|index| [Named::Generator, Named::Coroutine, Named::AsyncGenerator][index])
}

fn write_int<'py>(value: &Bound<'py, PyAny>, writer: Writer<'_, 'py>) -> PyResult<()> {
    let mut overflow = 0;
    // SAFETY: it is a live `int`, for which the call cannot fail.
    let small = unsafe { ffi::PyLong_AsLongLongAndOverflow(value.as_ptr(), &raw mut overflow) };
    match overflow {
        0 => writer.int(small),
        _ => writer.big_int(value.call_method0("bit_length")?.extract()?, value.bitand(u64::MAX)?.extract()?),
    }
    Ok(())
}

fn write_exception<'py>(exception: &Bound<'py, PyBaseException>, writer: Writer<'_, 'py>) -> PyResult<()> {
    let py = exception.py();
    // Going through the builtin class's descriptor bypasses a subclass's property or `__getattribute__`.
    let stored_name = || {
        py.get_type::<PyNameError>().getattr(intern!(py, "name"))?.call_method1(intern!(py, "__get__"), (exception,))
    };
    let name = exception.is_instance_of::<PyNameError>().then(stored_name).transpose()?;
    let name = name.and_then(|name| name.cast_into_exact::<PyString>().ok());
    // SAFETY: it is a live exception, whose `args` are null or an object.
    let args =
        unsafe { Bound::from_borrowed_ptr_or_opt(py, (*exception.as_ptr().cast::<ffi::PyBaseExceptionObject>()).args) };
    writer.exception(
        &exception.get_type().name()?.to_string_lossy(),
        args.as_ref().and_then(|args| args.cast::<PyTuple>().ok()).map_or(&[][..], |args| args.as_slice()),
        name.as_ref().map(|name| name.to_string_lossy()).as_deref(),
    );
    Ok(())
}

/// The stored `__traceback__`, if `exception` is an exception and has one.
pub(crate) fn traceback<'py>(exception: &Bound<'py, PyAny>) -> Option<Bound<'py, PyAny>> {
    let exception = exception.cast::<PyBaseException>().ok()?;
    // SAFETY: it is a live exception, and the result is a new reference or null.
    let traceback =
        unsafe { Bound::from_owned_ptr_or_opt(exception.py(), ffi::PyException_GetTraceback(exception.as_ptr())) };
    traceback.filter(|traceback| !traceback.is_none())
}
