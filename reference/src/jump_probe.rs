//! Collecting CPython's jump verdicts from a frame that never runs an instruction of its body.
//!
//! A tracer may assign `f_lineno` any number of times in one event. The probe does so in the first `line` event,
//! and then raises. So that no handler of the code sees that exception, the frame runs a copy of the code with one
//! more instruction, which raises it again, and a first exception-table entry that leads there. The instruction has
//! no line and no path leads out of it, so no verdict changes.

use std::mem;
use std::time::Instant;

use pyo3::exceptions::{PyInterruptedError, PyRuntimeError};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyBytes, PyDict, PyFrame, PyFunction, PyTuple};

use crate::inspect::{InspectError, LoadedCode};

/// This many are made however late it is, so that a series that is taken up again always gets further.
const LEAST_ASSIGNMENTS: usize = 4;

/// What an assignment to `f_lineno` did: the new `f_lasti`, or the message of its exception.
pub type Landing = Result<u32, String>;

/// The answers to a series of assignments, each made from wherever the one before left the frame.
#[derive(Clone, Debug, Default)]
pub struct Probed {
    /// `f_lasti` before the first.
    pub start: u32,
    /// One for each line assigned before the deadline.
    pub landings: Vec<Landing>,
}

/// The additions that let a frame leave without entering its own handlers.
pub struct Exit {
    /// A `RERAISE 0`, to go after the code.
    pub instruction: [u8; 2],
    /// An entry that covers all the code and leads to that instruction, to go before the others.
    pub entry: Vec<u8>,
}

#[pyclass]
struct Tracer {
    lines: Vec<i32>,
    deadline: Instant,
    probed: Option<Probed>,
}

#[pymethods]
impl Tracer {
    fn __call__<'py>(
        this: Bound<'py, Self>,
        frame: &Bound<'py, PyFrame>,
        event: &str,
        _argument: &Bound<'py, PyAny>,
    ) -> PyResult<Bound<'py, Self>> {
        if event == "call" {
            return Ok(this);
        }
        let (py, mut tracer) = (frame.py(), this.borrow_mut());
        let lasti = || frame.getattr(intern!(py, "f_lasti"))?.extract::<u32>();
        let assign = |line| match frame.setattr(intern!(py, "f_lineno"), line) {
            Ok(()) => lasti().map(Ok),
            Err(error) => Ok(Err(error.value(py).to_string())),
        };
        let start = lasti()?;
        let lines = mem::take(&mut tracer.lines).into_iter().enumerate();
        let in_time = lines.take_while(|&(done, _)| done < LEAST_ASSIGNMENTS || Instant::now() < tracer.deadline);
        let landings = in_time.map(|(_, line)| assign(line)).collect::<PyResult<_>>()?;
        tracer.probed = Some(Probed { start, landings });
        Err(PyInterruptedError::new_err(()))
    }
}

impl<'py> LoadedCode<'py> {
    /// Assigns each of `lines` to `f_lineno`, in turn, in the code's first `line` event, until `deadline`.
    ///
    /// The code must be well-formed, with that event right after its first `RESUME`, or else more of it runs.
    pub fn probe_jumps(&self, lines: Vec<i32>, exit: &Exit, deadline: Instant) -> Result<Probed, InspectError> {
        let py = self.0.py();
        let function = self.function_with(exit)?;
        let tracer = Bound::new(py, Tracer { lines, deadline, probed: None })?;
        let settrace = py.import("sys")?.getattr("settrace")?;
        settrace.call1((&tracer,))?;
        let outcome = start(&function);
        settrace.call1((py.None(),))?;
        let no_event = || outcome.err().unwrap_or_else(|| PyRuntimeError::new_err("the code had no line event"));
        Ok(tracer.borrow_mut().probed.take().ok_or_else(no_event)?)
    }

    /// A function that takes no arguments, with empty cells and globals of its own.
    fn function_with(&self, exit: &Exit) -> PyResult<Bound<'py, PyAny>> {
        let (code, py) = (&self.0, self.0.py());
        let bytes = |attribute| code.getattr(attribute)?.extract::<Vec<u8>>();
        let changes = PyDict::new(py);
        changes.set_item("co_code", PyBytes::new(py, &[&bytes("co_code")?[..], &exit.instruction].concat()))?;
        let table = [&exit.entry[..], &bytes("co_exceptiontable")?].concat();
        changes.set_item("co_exceptiontable", PyBytes::new(py, &table))?;
        for count in ["co_argcount", "co_posonlyargcount", "co_kwonlyargcount"] {
            changes.set_item(count, 0)?;
        }
        let copy = code.call_method("replace", (), Some(&changes))?;
        let new_cell = py.import("types")?.getattr("CellType")?;
        let cells = (0..copy.getattr("co_freevars")?.len()?).map(|_| new_cell.call0()).collect::<PyResult<Vec<_>>>()?;
        // The warning about unbound locals imports a module, for which it needs the builtins.
        let globals = [("__builtins__", py.import("builtins")?)].into_py_dict(py)?;
        py.get_type::<PyFunction>().call1((copy, globals, py.None(), py.None(), PyTuple::new(py, cells)?))
    }
}

/// Calls the function and, if that makes a generator of any kind, starts it.
fn start<'py>(function: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyAny>> {
    let (made, none) = (function.call0()?, function.py().None());
    let steppable = if made.hasattr("asend")? { made.call_method1("asend", (&none,))? } else { made };
    steppable.call_method1("send", (&none,))
}
