//! Putting the interpreter back as it was, so that no case shows in the next.

use std::ffi::c_int;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};

use framediff_protocol::RECURSION_LIMIT;
use pyo3::ffi;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyInt, PyList, PyTuple};

const RUNS_PER_FULL_COLLECTION: u32 = 512;
const OLDEST_GENERATION: u8 = 2;

/// Whether a watched namespace has been written to. Few cases do that, and comparing them all is slow.
static NAMESPACE_CHANGED: AtomicBool = AtomicBool::new(false);

type DictWatcher = extern "C" fn(c_int, *mut ffi::PyObject, *mut ffi::PyObject, *mut ffi::PyObject) -> c_int;

// Public C API that pyo3 does not declare.
unsafe extern "C" {
    fn PyDict_AddWatcher(callback: DictWatcher) -> c_int;
    fn PyDict_Watch(watcher: c_int, dict: *mut ffi::PyObject) -> c_int;
}

extern "C" fn note_change(_: c_int, _: *mut ffi::PyObject, _: *mut ffi::PyObject, _: *mut ffi::PyObject) -> c_int {
    NAMESPACE_CHANGED.store(true, Ordering::Relaxed);
    0
}

fn watch(py: Python<'_>, dicts: &[Bound<'_, PyDict>]) -> PyResult<()> {
    // SAFETY: the thread is attached, the dicts are live, and the callback touches none of its arguments.
    let is_watched = unsafe {
        let watcher = PyDict_AddWatcher(note_change);
        watcher >= 0 && dicts.iter().all(|dict| PyDict_Watch(watcher, dict.as_ptr()) == 0)
    };
    if is_watched { Ok(()) } else { Err(PyErr::fetch(py)) }
}

/// Something that `sys` keeps outside any namespace, with its first value.
struct Setting {
    get: Py<PyAny>,
    set: Py<PyAny>,
    values: Py<PyTuple>,
}

impl Setting {
    fn capture(sys: &Bound<'_, PyModule>, name: &str) -> PyResult<Self> {
        let [get, set] = [sys.getattr(format!("get_{name}"))?, sys.getattr(format!("set_{name}"))?];
        Ok(Setting { values: Self::read(&get)?.unbind(), get: get.unbind(), set: set.unbind() })
    }

    fn read<'py>(get: &Bound<'py, PyAny>) -> PyResult<Bound<'py, PyTuple>> {
        get.call0()?.cast_into().or_else(|single| PyTuple::new(get.py(), [single.into_inner()]))
    }

    /// Setting `int_max_str_digits` replaces `sys.flags`, so it is not set in vain.
    fn restore(&self, py: Python<'_>) -> PyResult<()> {
        let (now, first) = (Self::read(self.get.bind(py))?, self.values.bind(py));
        let is_same = |(now, first): (&Bound<'_, PyAny>, &Bound<'_, PyAny>)| {
            now.is(first) || now.is_exact_instance_of::<PyInt>() && now.eq(first).is_ok_and(|is_equal| is_equal)
        };
        if !now.as_slice().iter().zip(first.as_slice()).all(is_same) {
            self.set.call1(py, first)?;
        }
        Ok(())
    }
}

/// The state that cases can reach, as it was before the first.
pub(crate) struct Pristine {
    /// Each with a copy.
    dicts: Vec<(Py<PyDict>, Py<PyDict>)>,
    /// Each with a copy.
    lists: Vec<(Py<PyList>, Py<PyList>)>,
    settings: Vec<Setting>,
    collect: Py<PyAny>,
    restorations: AtomicU32,
}

impl Pristine {
    pub fn capture(py: Python<'_>) -> PyResult<Self> {
        let (sys, warnings, gc) = (py.import("sys")?, py.import("warnings")?, py.import("gc")?);
        // The language itself imports these, and a first import runs code that a later one does not.
        py.import("typing")?;
        py.import("__future__")?;
        let dicts = [
            sys.dict(),
            py.import("builtins")?.dict(),
            warnings.dict(),
            warnings.getattr("onceregistry")?.cast_into()?,
        ];
        let lists =
            [warnings.getattr("filters")?, sys.getattr("path")?, sys.getattr("argv")?, gc.getattr("callbacks")?];
        let settings = ["asyncgen_hooks", "coroutine_origin_tracking_depth", "int_max_str_digits"];
        watch(py, &dicts)?;
        let pristine = Pristine {
            dicts: dicts
                .iter()
                .map(|dict| Ok((dict.clone().unbind(), dict.copy()?.unbind())))
                .collect::<PyResult<_>>()?,
            lists: lists.into_iter().map(|list| with_copy(list.cast_into()?)).collect::<PyResult<_>>()?,
            settings: settings.into_iter().map(|name| Setting::capture(&sys, name)).collect::<PyResult<_>>()?,
            collect: gc.getattr("collect")?.unbind(),
            restorations: AtomicU32::new(0),
        };
        pristine.restore_after(py, || ())?;
        // What exists now is never looked at again, which makes the collection after each case take microseconds.
        gc.call_method0("freeze")?;
        Ok(pristine)
    }

    /// Calls `release`, which lets go of a case's objects, and undoes whatever the case changed.
    ///
    /// No Python code can start meanwhile. Finalisers would otherwise run code that the engine has not vetted.
    pub fn restore_after(&self, py: Python<'_>, release: impl FnOnce()) -> PyResult<()> {
        // SAFETY: both calls only set fields of the attached thread's state.
        unsafe {
            ffi::Py_SetRecursionLimit(0);
            ffi::PyErr_SetHandledException(std::ptr::null_mut());
        }
        // The namespaces go first, so that what fails to finalise is reported to our hook and not to the case's.
        let restored = self.restore(py);
        release();
        // With automatic collection off, all that the case made is still in the youngest generation.
        let is_full = self.restorations.fetch_add(1, Ordering::Relaxed).is_multiple_of(RUNS_PER_FULL_COLLECTION);
        let collected = self.collect.call1(py, (if is_full { OLDEST_GENERATION } else { 0 },));
        // SAFETY: as above.
        unsafe { ffi::Py_SetRecursionLimit(RECURSION_LIMIT.cast_signed()) };
        restored.and(collected.map(drop))
    }

    fn restore(&self, py: Python<'_>) -> PyResult<()> {
        // SAFETY: the call only sets a field of the attached interpreter's state.
        unsafe { ffi::PyGC_Disable() };
        self.settings.iter().try_for_each(|setting| setting.restore(py))?;
        if NAMESPACE_CHANGED.load(Ordering::Relaxed) {
            self.dicts.iter().try_for_each(|(dict, copy)| restore_dict(dict.bind(py), copy.bind(py)))?;
            NAMESPACE_CHANGED.store(false, Ordering::Relaxed);
        }
        self.lists.iter().try_for_each(|(list, copy)| list.bind(py).set_slice(0, usize::MAX, copy.bind(py)))
    }
}

fn with_copy(list: Bound<'_, PyList>) -> PyResult<(Py<PyList>, Py<PyList>)> {
    let copy = PyList::new(list.py(), &list)?;
    Ok((list.unbind(), copy.unbind()))
}

fn restore_dict(dict: &Bound<'_, PyDict>, copy: &Bound<'_, PyDict>) -> PyResult<()> {
    let unchanged = dict.len() == copy.len()
        && dict.iter().zip(copy).all(|((key, value), (old_key, old_value))| key.is(old_key) && value.is(old_value));
    if !unchanged {
        // The case's values must outlive the moment at which the namespace is empty.
        let _changed = dict.copy()?;
        dict.clear();
        dict.update(copy.as_mapping())?;
    }
    Ok(())
}
