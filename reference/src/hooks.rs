//! The native callables through which a program reaches the player. None of them has a frame for a program to see.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use framediff_protocol::{CompileWarning, EventKind, Halt, Player, Reply, Stream};
use pyo3::exceptions::PyKeyboardInterrupt;
use pyo3::intern;
use pyo3::panic::PanicException;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyFrame, PyString, PyTuple, PyType};

use crate::host::{Cpython, Frame};
use crate::names;

/// State that every thread of a program shares.
struct UnderGil<T>(RefCell<T>);

// SAFETY: the contents are reached only through `get`, which takes proof that the thread is attached, and the build
// script refuses a Python without a GIL. No borrow is held across a call that could give the GIL up.
unsafe impl<T> Sync for UnderGil<T> {}

impl<T> UnderGil<T> {
    fn get(&self, _attached: Python<'_>) -> &RefCell<T> {
        &self.0
    }
}

static RECORDING: UnderGil<Option<Rc<Recording>>> = UnderGil(RefCell::new(None));
static COMPILER_WARNINGS: UnderGil<Option<Vec<CompileWarning>>> = UnderGil(RefCell::new(None));

/// The run in progress.
pub(crate) struct Recording {
    pub player: Player<Frame>,
    /// Why the player asked for the run to end.
    pub halt: Cell<Option<Halt>>,
}

impl Recording {
    pub fn start(py: Python<'_>, player: Player<Frame>) -> Rc<Self> {
        let recording = Rc::new(Recording { player, halt: Cell::new(None) });
        RECORDING.get(py).replace(Some(Rc::clone(&recording)));
        recording
    }

    /// Releases the frames that the script kept.
    pub fn finish(py: Python<'_>, recording: Rc<Self>) {
        RECORDING.get(py).take();
        drop(recording);
    }

    fn current(py: Python<'_>) -> Option<Rc<Self>> {
        RECORDING.get(py).borrow().clone()
    }

    /// CPython can only be stopped by an exception. A program that swallows it runs into the worker's time limit.
    fn interrupt(&self, halt: Halt) -> PyErr {
        self.halt.set(Some(halt));
        PyKeyboardInterrupt::new_err(())
    }
}

fn tell_player(py: Python<'_>, tell: impl FnOnce(&Player<Frame>) -> Result<(), Halt>) -> PyResult<()> {
    Recording::current(py).map_or(Ok(()), |recording| tell(&recording.player).map_err(|halt| recording.interrupt(halt)))
}

/// Gives the warnings that `work` issues, in place of showing them.
pub(crate) fn collect_warnings<R>(py: Python<'_>, work: impl FnOnce() -> R) -> (R, Vec<CompileWarning>) {
    COMPILER_WARNINGS.get(py).replace(Some(Vec::new()));
    (work(), COMPILER_WARNINGS.get(py).take().unwrap_or_default())
}

static TRACER: PyOnceLock<Py<PyAny>> = PyOnceLock::new();

/// The recorder, as Python sees it.
pub(crate) fn tracer_object(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    let tracer =
        TRACER.get_or_try_init(py, || wrap_pyfunction!(tracer, py).map(|tracer| tracer.into_any().unbind()))?;
    Ok(tracer.bind(py))
}

/// `sys.settrace(tracer if on else None)`, even if the program has replaced `sys.settrace`.
pub(crate) fn set_tracing(py: Python<'_>, on: bool) -> PyResult<()> {
    static SETTRACE: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    let tracer = tracer_object(py)?;
    SETTRACE.import(py, "sys", "settrace")?.call1((on.then_some(tracer),)).map(drop)
}

pub(crate) fn install(py: Python<'_>) -> PyResult<()> {
    set_tracing(py, false)?;
    // pyo3 makes this type on the first error, and deadlocks if that error is a lack of stack.
    py.get_type::<PanicException>();
    let sys = py.import("sys")?;
    for stream in [Stream::Stdout, Stream::Stderr] {
        sys.setattr(stream.name(), StreamObject(stream))?;
        sys.setattr(format!("__{}__", stream.name()), sys.getattr(stream.name())?)?;
    }
    sys.setattr("unraisablehook", wrap_pyfunction!(unraisablehook, py)?)?;
    // Replacing this, and not `showwarning`, leaves `catch_warnings(record=True)` working.
    let warnings = py.import("warnings")?;
    warnings.setattr("_showwarnmsg_impl", wrap_pyfunction!(show_warning, py)?)?;
    warnings.call_method0("resetwarnings")?;
    warnings.call_method1("simplefilter", ("always",)).map(drop)
}

#[pyfunction]
#[pyo3(signature = (frame, event, argument, /))]
fn tracer<'py>(
    frame: &Bound<'py, PyFrame>,
    event: &Bound<'py, PyString>,
    argument: &Bound<'py, PyAny>,
) -> PyResult<Option<Bound<'py, PyAny>>> {
    let py = frame.py();
    let kind = EventKind::from_name(&names::text(event.as_borrowed()));
    let (Some(recording), Some(kind)) = (Recording::current(py), kind) else { return Ok(None) };
    let argument = if kind == EventKind::Exception { &argument.cast::<PyTuple>()?.get_item(1)? } else { argument };
    match recording.player.event(&mut Cpython(py), &Frame::from(frame.clone()), kind, argument) {
        Ok(Reply::Tracer) => Ok(Some(tracer_object(py)?.clone())),
        Ok(Reply::None) => Ok(None),
        Ok(Reply::Raise(name)) => Err(PyErr::from_type(py.import("builtins")?.getattr(name)?.cast_into()?, ())),
        Err(halt) => Err(recording.interrupt(halt)),
    }
}

#[pyfunction]
fn unraisablehook(unraisable: &Bound<'_, PyAny>) -> PyResult<()> {
    let py = unraisable.py();
    let exception = unraisable.getattr(intern!(py, "exc_value"))?;
    let message = unraisable.getattr(intern!(py, "err_msg"))?;
    let message = message.cast::<PyString>().map(|text| text.to_string_lossy()).unwrap_or_default();
    tell_player(py, |player| player.unraisable(&Cpython(py), &exception, &message))
}

#[pyfunction]
fn show_warning(warning: &Bound<'_, PyAny>) -> PyResult<()> {
    let py = warning.py();
    let category = warning.getattr(intern!(py, "category"))?.cast_into::<PyType>()?.name()?.to_string();
    let message = warning.getattr(intern!(py, "message"))?.str()?.to_string();
    let filename = warning.getattr(intern!(py, "filename"))?.str()?;
    let line = warning.getattr(intern!(py, "lineno"))?.extract()?;
    if let Some(collected) = &mut *COMPILER_WARNINGS.get(py).borrow_mut() {
        collected.push(CompileWarning { category, message, line });
        return Ok(());
    }
    tell_player(py, |player| player.warning(&category, &message, &filename.to_string_lossy(), line))
}

/// Stands in for `sys.stdout` or `sys.stderr`.
#[pyclass(frozen, immutable_type, name = "Stream")]
struct StreamObject(Stream);

#[pymethods]
impl StreamObject {
    #[pyo3(signature = (text, /))]
    fn write(&self, text: &Bound<'_, PyString>) -> PyResult<usize> {
        let decoded = text.to_string_lossy();
        tell_player(text.py(), |player| player.write(self.0, &decoded))?;
        Ok(decoded.chars().count())
    }

    #[pyo3(signature = (lines, /))]
    fn writelines(&self, lines: &Bound<'_, PyAny>) -> PyResult<()> {
        lines.try_iter()?.try_for_each(|line| self.write(line?.cast()?).map(drop))
    }

    fn flush(&self) {}

    fn isatty(&self) -> bool {
        false
    }

    #[getter]
    fn encoding(&self) -> &'static str {
        "utf-8"
    }
}
