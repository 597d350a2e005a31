//! What CPython says of a code object without running it.

use pyo3::prelude::*;
use pyo3::types::{PyCode, PyString};
use pyo3::{ffi, intern, marshal};

use crate::Reference;

/// CPython failed to load or describe code. This is its exception.
#[derive(Clone, Debug, thiserror::Error)]
#[error("{0}")]
pub struct InspectError(String);

impl From<PyErr> for InspectError {
    fn from(error: PyErr) -> Self {
        InspectError(error.to_string())
    }
}

/// The tables and the layout of one code object. Offsets are in bytes.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct CodeFacts {
    /// `co_lines()`.
    pub lines: Vec<(u32, u32, Option<i32>)>,
    /// `co_positions()`.
    pub positions: Vec<[Option<i32>; 4]>,
    /// Start, end, target, depth and lasti flag of each entry of the exception table.
    pub handlers: Vec<(u32, u32, u32, u32, bool)>,
    /// The name of each slot, by its index.
    pub slots: Vec<String>,
    /// `co_varnames`, `co_cellvars` and `co_freevars`.
    pub variables: [Vec<String>; 3],
    /// `co_argcount`, `co_posonlyargcount`, `co_kwonlyargcount`, `co_stacksize` and `co_flags`.
    pub numbers: [u32; 5],
}

/// A code object that CPython has loaded.
pub struct LoadedCode<'py>(pub(crate) Bound<'py, PyCode>);

impl Reference {
    /// Loads marshal data and lends `work` its code objects, each before those nested in it.
    pub fn inspect<R>(
        &self,
        marshalled: &[u8],
        work: impl FnOnce(&[LoadedCode<'_>]) -> Result<R, InspectError>,
    ) -> Result<R, InspectError> {
        self.with_python(|py| work(&load_all(py, marshalled)?))
    }
}

fn load_all<'py>(py: Python<'py>, marshalled: &[u8]) -> PyResult<Vec<LoadedCode<'py>>> {
    let (mut found, mut pending) = (Vec::new(), vec![marshal::loads(py, marshalled)?.cast_into::<PyCode>()?]);
    while let Some(code) = pending.pop() {
        let constants: Vec<Bound<PyAny>> = code.getattr(intern!(py, "co_consts"))?.extract()?;
        pending.extend(constants.into_iter().rev().filter_map(|constant| constant.cast_into().ok()));
        found.push(LoadedCode(code));
    }
    Ok(found)
}

fn collect<'py, T: FromPyObjectOwned<'py>>(iterable: &Bound<'py, PyAny>) -> PyResult<Vec<T>> {
    iterable.try_iter()?.map(|item| item?.extract().map_err(Into::into)).collect()
}

impl LoadedCode<'_> {
    /// Asks CPython for the tables and the layout.
    pub fn facts(&self) -> Result<CodeFacts, InspectError> {
        let (code, py) = (&self.0, self.0.py());
        let names = |attribute| collect::<String>(&code.getattr(attribute)?);
        let number = |attribute| code.getattr(attribute)?.extract::<u32>();
        let slot_name = |index: u32| code.call_method1(intern!(py, "_varname_from_oparg"), (index,)).ok();
        let slots = (0..).map_while(slot_name).map(|name| Ok(name.cast_into::<PyString>()?.to_string()));
        Ok(CodeFacts {
            lines: collect(&code.call_method0(intern!(py, "co_lines"))?)?,
            positions: collect(&code.call_method0(intern!(py, "co_positions"))?)?,
            handlers: collect(&py.import("dis")?.call_method1("_parse_exception_table", (code,))?)?,
            slots: slots.collect::<PyResult<_>>()?,
            variables: [names("co_varnames")?, names("co_cellvars")?, names("co_freevars")?],
            numbers: [
                number("co_argcount")?,
                number("co_posonlyargcount")?,
                number("co_kwonlyargcount")?,
                number("co_stacksize")?,
                number("co_flags")?,
            ],
        })
    }

    /// The line that `PyCode_Addr2Line` gives for an offset within the code.
    pub fn line_at(&self, offset: u32) -> Option<i32> {
        // SAFETY: the pointer is to a live code object, and the call only walks its line table up to that table's end.
        let line = unsafe { ffi::PyCode_Addr2Line(self.0.as_ptr().cast(), offset.cast_signed()) };
        (line != -1).then_some(line)
    }
}
