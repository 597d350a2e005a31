//! Starting CPython, and one run in it.

use std::ffi::{CStr, CString};
use std::sync::{Mutex, OnceLock, PoisonError};

use framediff_protocol::{ExtraGlobals, Halt, Player, Trace};
use pyo3::prelude::*;
use pyo3::types::{PyCode, PyDict, PyString};
use pyo3::{ffi, intern, marshal};

use crate::hooks::{self, Recording};
use crate::host::{Cpython, Frame};
use crate::reset::Pristine;

/// CPython could not be started.
#[derive(Clone, Debug, thiserror::Error)]
#[error("cannot start the embedded CPython ({executable}): {0}", executable = executable())]
pub struct StartError(String);

/// The Python that this was built against. CPython finds its standard library from it.
pub const EXECUTABLE: &str = env!("FRAMEDIFF_PYTHON");

/// The Python that was running when [`take_over`] was called.
static HOST: OnceLock<String> = OnceLock::new();

/// The file that starts the reference as a process of its own.
pub fn executable() -> &'static str {
    HOST.get().map_or(EXECUTABLE, String::as_str)
}

/// Makes the running Python, which `executable` starts, the reference. Then ends the process with what `work` gives.
pub fn take_over(py: Python<'_>, executable: String, work: impl FnOnce() -> u8 + Send) -> ! {
    HOST.get_or_init(|| executable);
    py.detach(|| {
        // A case must find no frame below its own. So this thread gets an empty state, which it keeps from now on.
        // SAFETY: the thread is detached before and after, and never goes back to its old state.
        unsafe {
            ffi::PyEval_RestoreThread(ffi::PyThreadState_New(ffi::PyInterpreterState_Main()));
            ffi::PyEval_SaveThread();
        }
        std::process::exit(work().into())
    })
}

/// The program of the next runs.
#[derive(Clone, Default)]
pub(crate) struct Loaded {
    pub marshal: Vec<u8>,
    pub extra_globals: ExtraGlobals,
}

pub(crate) struct Interpreter {
    /// The GIL is not enough to keep runs apart, as running code gives it up now and then.
    turn: Mutex<()>,
    version: String,
    builtins: Py<PyModule>,
    /// `sys.modules`
    modules: Py<PyDict>,
    pristine: Pristine,
}

impl Interpreter {
    pub fn get() -> Result<&'static Self, StartError> {
        static INTERPRETER: OnceLock<Result<Interpreter, StartError>> = OnceLock::new();
        let started = INTERPRETER.get_or_init(|| {
            initialise()?;
            Python::attach(|py| Self::prepare(py).map_err(|error| StartError(error.to_string())))
        });
        started.as_ref().map_err(StartError::clone)
    }

    fn prepare(py: Python<'_>) -> PyResult<Self> {
        hooks::install(py)?;
        let (sys, builtins) = (py.import("sys")?, py.import("builtins")?);
        // Without `site` they are missing, and many scripts end with one.
        ["exit", "quit"].into_iter().try_for_each(|name| builtins.setattr(name, sys.getattr("exit")?))?;
        Ok(Interpreter {
            turn: Mutex::new(()),
            version: Python::version_str().split(' ').next().unwrap_or_default().to_owned(),
            builtins: builtins.unbind(),
            modules: sys.getattr("modules")?.cast_into()?.unbind(),
            pristine: Pristine::capture(py)?,
        })
    }

    pub fn version(&self) -> &str {
        &self.version
    }

    pub fn enter<R>(&self, work: impl FnOnce(Python<'_>) -> R) -> R {
        let _turn = self.turn.lock().unwrap_or_else(PoisonError::into_inner);
        Python::attach(work)
    }

    pub fn run(
        &self,
        py: Python<'_>,
        loaded: &Loaded,
        traced: bool,
        player: Player<Frame>,
        trace: &mut Trace,
    ) -> Result<(), Halt> {
        let broken = |error: PyErr| Halt::Crashed(format!("the interpreter is unusable: {error}"));
        // Code objects remember specialisation and opcode tracing, so every run gets fresh ones.
        let code = marshal::loads(py, &loaded.marshal).and_then(|code| Ok(code.cast_into::<PyCode>()?));
        let code = code.map_err(|error| Halt::Unsupported(format!("code that does not load ({error})")))?;
        let globals = self.new_globals(py, &loaded.extra_globals).map_err(broken)?;
        if traced {
            hooks::set_tracing(py, true).map_err(broken)?;
        }
        let recording = Recording::start(py, player);
        let exception = evaluate(&code, &globals);
        let ended = recording.player.end(&Cpython(py), exception.as_ref());
        *trace = recording.player.stop();
        let outcome = recording.halt.take().map_or(ended, Err);
        self.pristine
            .restore_after(py, || {
                Recording::finish(py, recording);
                drop(exception);
                globals.clear();
            })
            .map_err(broken)?;
        outcome
    }

    /// The namespace of a new `__main__`, which is where `unittest`, `pickle` and the like look for a script's classes.
    fn new_globals<'py>(&self, py: Python<'py>, extras: &ExtraGlobals) -> PyResult<Bound<'py, PyDict>> {
        let module = PyModule::new(py, "__main__")?;
        self.modules.bind(py).set_item(intern!(py, "__main__"), &module)?;
        let globals = module.dict();
        globals.clear();
        globals.set_item(intern!(py, "__name__"), intern!(py, "__main__"))?;
        globals.set_item(intern!(py, "__builtins__"), &self.builtins)?;
        extras.iter().try_for_each(|&(name, text)| globals.set_item(PyString::intern(py, name), text))?;
        Ok(globals)
    }
}

/// Runs module code with no frame below it, then turns tracing and profiling off. Gives the exception that ended it.
fn evaluate<'py>(code: &Bound<'py, PyCode>, globals: &Bound<'py, PyDict>) -> Option<Bound<'py, PyAny>> {
    let py = code.py();
    // SAFETY: the arguments are a live code object and a live dict, and both calls give new references or null.
    unsafe {
        let result = ffi::PyEval_EvalCode(code.as_ptr(), globals.as_ptr(), globals.as_ptr());
        let exception = Bound::from_owned_ptr_or_opt(py, ffi::PyErr_GetRaisedException());
        ffi::PyEval_SetTrace(None, std::ptr::null_mut());
        ffi::PyEval_SetProfile(None, std::ptr::null_mut());
        ffi::Py_XDECREF(result);
        exception
    }
}

fn initialise() -> Result<(), StartError> {
    let executable = CString::new(EXECUTABLE).map_err(|error| StartError(error.to_string()))?;
    let options =
        [(c"site_import", 0), (c"use_hash_seed", 1), (c"hash_seed", 0), (c"utf8_mode", 1), (c"write_bytecode", 0)];
    // SAFETY: this runs once, before any other use of the C API; `config` is used only between its creation and release.
    unsafe {
        if ffi::Py_IsInitialized() != 0 {
            return Ok(());
        }
        // The defaults are those of an isolated interpreter that installs no signal handlers.
        let config = ffi::PyInitConfig_Create();
        if config.is_null() {
            return Err(StartError("out of memory".into()));
        }
        let started = options.iter().all(|(name, value)| ffi::PyInitConfig_SetInt(config, name.as_ptr(), *value) == 0)
            && ffi::PyInitConfig_SetStr(config, c"executable".as_ptr(), executable.as_ptr()) == 0
            && ffi::Py_InitializeFromInitConfig(config) == 0;
        let outcome = if started {
            ffi::PyEval_SaveThread();
            Ok(())
        } else {
            let mut message = c"no cause given".as_ptr();
            ffi::PyInitConfig_GetError(config, &raw mut message);
            Err(StartError(if message.is_null() {
                String::new()
            } else {
                CStr::from_ptr(message).to_string_lossy().into()
            }))
        };
        ffi::PyInitConfig_Free(config);
        outcome
    }
}
