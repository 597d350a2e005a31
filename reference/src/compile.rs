//! CPython's compiler, as a service.

use framediff_protocol::{CompileError, CompileRequest, Compiled, SourceText, SyntaxLocation};
use pyo3::exceptions::PySyntaxError;
use pyo3::marshal;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyBytes, PyString};

use crate::hooks::collect_warnings;

/// The newest marshal format of 3.14; earlier ones cannot hold a slice constant.
const MARSHAL_VERSION: i32 = 5;

pub(crate) fn compile(py: Python<'_>, request: &CompileRequest<'_>) -> Compiled {
    let (marshal, warnings) = collect_warnings(py, || try_compile(py, request));
    Compiled { marshal: marshal.map_err(|error| describe(py, &error)), warnings }
}

fn try_compile(py: Python<'_>, request: &CompileRequest<'_>) -> PyResult<Vec<u8>> {
    static COMPILE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let source = match request.source {
        SourceText::Text(text) => PyString::new(py, text).into_any(),
        SourceText::Bytes(bytes) => PyBytes::new(py, bytes).into_any(),
    };
    let arguments = (source, request.filename, request.mode, request.flags, true);
    let code = COMPILE.import(py, "builtins", "compile")?.call1(arguments)?;
    Ok(marshal::dumps(&code, MARSHAL_VERSION)?.as_bytes().to_vec())
}

fn describe(py: Python<'_>, error: &PyErr) -> CompileError {
    let exception = error.value(py);
    let text = |name: &str| exception.getattr(name).ok()?.extract::<String>().ok();
    let number = |name: &str| exception.getattr(name).ok()?.extract::<i64>().ok();
    let is_syntax = error.is_instance_of::<PySyntaxError>(py);
    let location = SyntaxLocation {
        filename: text("filename"),
        lineno: number("lineno"),
        offset: number("offset"),
        text: text("text"),
        end_lineno: number("end_lineno"),
        end_offset: number("end_offset"),
        is_in_args: exception.getattr("args").and_then(|args| args.len()).is_ok_and(|count| count > 1),
    };
    CompileError {
        type_name: exception.get_type().name().map(|name| name.to_string()).unwrap_or_default(),
        message: text("msg").filter(|_| is_syntax).unwrap_or_else(|| exception.to_string()),
        location: (is_syntax && location.lineno.is_some()).then(|| Box::new(location)),
    }
}
