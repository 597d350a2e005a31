//! CPython's frames, for the player.

use framediff_protocol::{Action, Failure, Host, Literal, Position, ValueWriter};
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyCode, PyDict, PyFrame, PyFrameMethods, PyList, PyTraceback, PyTuple};
use pyo3::{IntoPyObjectExt, ffi, intern};

use crate::{hooks, names, specialisation, values};

/// A frame object. The player outlives every call into it, so this cannot borrow the GIL's lifetime.
pub(crate) struct Frame(Py<PyFrame>);

impl From<Bound<'_, PyFrame>> for Frame {
    fn from(frame: Bound<'_, PyFrame>) -> Self {
        Frame(frame.unbind())
    }
}

impl Clone for Frame {
    fn clone(&self) -> Self {
        Python::attach(|py| Frame(self.0.clone_ref(py)))
    }
}

impl Frame {
    fn raw(&self) -> *mut ffi::PyFrameObject {
        self.0.as_ptr().cast()
    }
}

pub(crate) struct Cpython<'py>(pub Python<'py>);

impl<'py> Cpython<'py> {
    fn code(&self, frame: &Frame) -> Bound<'py, PyCode> {
        // SAFETY: the frame is live, and the result is a new reference to a code object.
        unsafe { Bound::from_owned_ptr(self.0, ffi::PyFrame_GetCode(frame.raw()).cast()).cast_into_unchecked() }
    }

    fn locals(&self, frame: &Frame) -> PyResult<Bound<'py, PyAny>> {
        // SAFETY: the frame is live, and the result is a new reference, or null with an exception set.
        unsafe { Bound::from_owned_ptr_or_err(self.0, ffi::PyFrame_GetLocals(frame.raw())) }
    }

    fn literal(&self, literal: &Literal) -> PyResult<Bound<'py, PyAny>> {
        match literal {
            Literal::None => Ok(self.0.None().into_bound(self.0)),
            Literal::Bool(value) => value.into_bound_py_any(self.0),
            Literal::Int(value) => value.into_bound_py_any(self.0),
            Literal::Str(text) => text.into_bound_py_any(self.0),
            Literal::List(items) => {
                items.iter().map(|item| self.literal(item)).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(self.0)
            }
        }
    }

    fn try_perform(&self, frame: &Frame, action: &Action) -> PyResult<Option<Bound<'py, PyAny>>> {
        let py = self.0;
        let object = frame.0.bind(py);
        match action {
            Action::Jump { to } => object.setattr(intern!(py, "f_lineno"), to)?,
            Action::Read { key } => return self.locals(frame)?.get_item(self.literal(key)?).map(Some),
            Action::Write { key, value } => self.locals(frame)?.set_item(self.literal(key)?, self.literal(value)?)?,
            Action::Delete { key } => self.locals(frame)?.del_item(self.literal(key)?)?,
            Action::Pop { key, default } => {
                let arguments = [key].into_iter().chain(default).map(|literal| self.literal(literal));
                let arguments = PyTuple::new(py, arguments.collect::<PyResult<Vec<_>>>()?)?;
                return self.locals(frame)?.call_method1(intern!(py, "pop"), arguments).map(Some);
            }
            Action::Update { items } => {
                let update = PyDict::new(py);
                for (key, value) in items {
                    update.set_item(self.literal(key)?, self.literal(value)?)?;
                }
                self.locals(frame)?.call_method1(intern!(py, "update"), (update,))?;
            }
            Action::SetTrace => object.setattr(intern!(py, "f_trace"), hooks::tracer_object(py)?)?,
            Action::DropTrace => object.setattr(intern!(py, "f_trace"), py.None())?,
            Action::TraceLines { value } => object.setattr(intern!(py, "f_trace_lines"), value)?,
            Action::TraceOpcodes { value } => object.setattr(intern!(py, "f_trace_opcodes"), value)?,
            Action::Clear => drop(object.call_method0(intern!(py, "clear"))?),
            Action::StopTracing => hooks::set_tracing(py, false)?,
            // SAFETY: the frame is live.
            Action::FastToLocals => match unsafe { ffi::PyFrame_FastToLocalsWithError(frame.raw()) } {
                0 => {}
                _ => return Err(PyErr::fetch(py)),
            },
            // SAFETY: the frame is live.
            Action::LocalsToFast { clear } => unsafe { ffi::PyFrame_LocalsToFast(frame.raw(), (*clear).into()) },
            Action::GetVar { name } => {
                let name = self.literal(name)?;
                // SAFETY: both arguments are live, and the result is a new reference, or null with an exception set.
                return unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyFrame_GetVar(frame.raw(), name.as_ptr())) }
                    .map(Some);
            }
            Action::GetLocals => {
                // SAFETY: the result is a borrowed reference, or null with an exception set.
                return unsafe { Bound::from_borrowed_ptr_or_err(py, ffi::PyEval_GetLocals()) }.map(Some);
            }
            Action::Inspect | Action::Keep { .. } | Action::Raise { .. } | Action::ReturnNone => {}
        }
        Ok(None)
    }

    fn try_visit_locals(
        &self,
        frame: &Frame,
        mut visit: impl FnMut(&Bound<'py, PyAny>, &Bound<'py, PyAny>),
    ) -> PyResult<()> {
        let locals = self.locals(frame)?;
        if let Ok(namespace) = locals.cast::<PyDict>() {
            values::entries(namespace).for_each(|(name, value)| visit(&name, &value));
        // SAFETY: `locals` is live.
        } else if unsafe { ffi::PyFrameLocalsProxy_Check(locals.as_ptr()) } != 0 {
            static ITEMS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
            let items = ITEMS.get_or_try_init(self.0, || locals.get_type().getattr("items").map(Bound::unbind))?;
            for item in items.bind(self.0).call1((&locals,))?.cast_into::<PyList>()? {
                if let [name, value] = item.cast::<PyTuple>()?.as_slice() {
                    visit(name, value);
                }
            }
        }
        Ok(())
    }

    fn try_visit_traceback(
        &self,
        exception: &Bound<'py, PyAny>,
        mut visit: impl FnMut(&Frame, Option<i32>),
    ) -> PyResult<()> {
        let py = self.0;
        let mut entry = values::traceback(exception);
        while let Some(traceback) = entry.take().filter(|entry| entry.is_instance_of::<PyTraceback>()) {
            let frame = traceback.getattr(intern!(py, "tb_frame"))?.cast_into::<PyFrame>()?;
            visit(&frame.into(), traceback.getattr(intern!(py, "tb_lineno"))?.extract()?);
            entry = Some(traceback.getattr(intern!(py, "tb_next"))?);
        }
        Ok(())
    }
}

/// Only a lack of memory makes CPython's own descriptors fail, and a trace with a hole in it must not be compared.
pub(crate) const READABLE: &str = "frames, tracebacks and builtin values can be read";

impl<'py> Host for Cpython<'py> {
    type Frame = Frame;
    type Value = Bound<'py, PyAny>;

    #[inline(always)]
    fn write_value(&self, value: &Self::Value, writer: ValueWriter<'_, Self>) {
        values::write(value, writer);
    }

    #[inline(always)]
    fn read_filename<R>(&self, frame: &Frame, read: impl FnOnce(&str) -> R) -> R {
        read(&names::text(names::filename(&self.code(frame))))
    }

    #[inline(always)]
    fn read_function<R>(&self, frame: &Frame, read: impl FnOnce(&str) -> R) -> R {
        read(&names::text(names::of_code(&self.code(frame))))
    }

    fn position(&self, frame: &Frame) -> Position {
        // SAFETY: the frame is live.
        let (line, lasti) = unsafe { (ffi::PyFrame_GetLineNumber(frame.raw()), ffi::PyFrame_GetLasti(frame.raw())) };
        Position { line: (line >= 0).then_some(line), lasti }
    }

    fn caller(&self, frame: &Frame) -> Option<Frame> {
        frame.0.bind(self.0).outer().map(Frame::from)
    }

    fn visit_locals(&self, frame: &Frame, visit: impl FnMut(&Self::Value, &Self::Value)) {
        self.try_visit_locals(frame, visit).expect(READABLE);
    }

    fn visit_traceback(&self, exception: &Self::Value, visit: impl FnMut(&Frame, Option<i32>)) {
        self.try_visit_traceback(exception, visit).expect(READABLE);
    }

    fn depends_on_specialisation(&self, frame: &Frame, exception: &Self::Value) -> bool {
        exception.is_exact_instance_of::<pyo3::exceptions::PyStopIteration>()
            && values::traceback(exception).is_none()
            && specialisation::ends_specialisable_loop(&self.code(frame), self.position(frame)).expect(READABLE)
    }

    fn perform(&mut self, frame: &Frame, action: &Action) -> Result<Option<Self::Value>, Failure<Self::Value>> {
        self.try_perform(frame, action)
            .map_err(|error| Failure::Raised(error.into_value(self.0).into_bound(self.0).into_any()))
    }
}
