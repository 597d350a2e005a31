//! The state of one run.

use std::cell::Cell;
use std::rc::Rc;

use crate::environment::Environment;
use crate::frame::Frames;
use crate::interpreter::{Code, Origin};
use crate::modules::Modules;
use crate::trace::Tracing;
use crate::types::Builtins;
use crate::value::{Dict, Hint, Value, heap, name};
use crate::{Error, Halt, PyResult};

/// Deeper than this, CPython's answer depends on the size of its C stack.
const MAX_NATIVE_DEPTH: u32 = 4000;
/// Asking how much stack is left costs as much as a small call. The red zone has room for this many levels.
const LEVELS_PER_STACK_CHECK: u32 = 8;
const STACK_RED_ZONE: usize = 1024 * 1024;
const STACK_SEGMENT: usize = 4 * 1024 * 1024;
const DEFAULT_RECURSION_LIMIT: usize = 1000;

/// Bounds on a run. Passing one halts it with [`Halt::OverBudget`].
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// Roughly how many instructions may run. Native loops count one per item.
    pub fuel: i64,
    /// The most items or bytes that one value may hold.
    pub value_size: usize,
}

impl Limits {
    /// No bound on time, and on one value only what a machine could hold.
    pub const NONE: Self = Self { fuel: i64::MAX, value_size: 1 << 30 };
}

thread_local! {
    static IS_IN_USE: Cell<bool> = const { Cell::new(false) };
    static RUNS_STARTED: Cell<u64> = const { Cell::new(0) };
}

/// One run of the engine: what a fresh CPython process is to the reference. Making one is cheap.
///
/// Dropping it frees all that the run made, cycles too, and runs no finaliser. Lists, dicts and other
/// mutable values that are kept past that point may be empty.
pub struct Vm {
    pub(crate) builtins: &'static Builtins,
    pub(crate) frames: Frames,
    /// What an instruction has left for the loop to unwind.
    pub(crate) thrown: Option<(Error, Origin)>,
    /// What a frame has returned or yielded to Rust, on its way out of the loop.
    pub(crate) handed_back: Value,
    pub(crate) tracing: Tracing,
    pub(crate) modules: Modules,
    pub(crate) environment: Rc<dyn Environment>,
    pub(crate) fuel: i64,
    /// The most frames that the thread may hold: `sys.getrecursionlimit()` plus the `idle_frames`.
    pub(crate) recursion_limit: usize,
    /// How many running frames are of an `__init__` that CPython, once warm, would count twice.
    pub(crate) open_initializers: usize,
    /// Frames of delegating generators that are on the thread only to show in `f_back`.
    pub(crate) idle_frames: usize,
    /// Code objects outlive runs; what they note for one run carries this number.
    pub(crate) run_number: u64,
    /// The addresses of the containers whose repr is being made.
    pub(crate) repr_stack: Vec<usize>,
    /// Whether any class defines `__getattribute__`, `__getattr__`, `__setattr__` or `__delattr__`.
    /// Most runs have none to look for.
    pub(crate) has_access_hooks: bool,
    /// For the two globals that each new function looks up.
    pub(crate) function_hints: [Hint; 2],
    pub(crate) touches: Option<crate::Touches>,
    value_size_limit: usize,
    native_depth: u32,
    halt_reason: Option<Halt>,
}

impl Vm {
    /// Starts a run.
    ///
    /// # Panics
    /// If this thread already has a `Vm`: dying objects are queued per thread.
    pub fn new(environment: Rc<dyn Environment>, limits: Limits) -> Self {
        assert!(!IS_IN_USE.replace(true), "a thread can have only one Vm at a time");
        let builtins = Builtins::of_this_thread();
        heap::discard_pending();
        RUNS_STARTED.set(RUNS_STARTED.get() + 1);
        Self {
            builtins,
            frames: Frames::new(),
            thrown: None,
            handed_back: Value::Null,
            tracing: Tracing::default(),
            modules: Modules::new(builtins),
            environment,
            fuel: limits.fuel,
            recursion_limit: DEFAULT_RECURSION_LIMIT,
            open_initializers: 0,
            idle_frames: 0,
            run_number: RUNS_STARTED.get(),
            repr_stack: Vec::new(),
            has_access_hooks: false,
            function_hints: Default::default(),
            touches: None,
            value_size_limit: limits.value_size,
            native_depth: 0,
            halt_reason: None,
        }
    }

    /// The globals of a new `__main__` module.
    pub fn main_globals(&self) -> Rc<Dict> {
        let globals = Dict::new();
        globals.set_str(name!("__name__"), name!("__main__").clone().into());
        globals.set_str(name!("__builtins__"), self.modules.builtins().clone());
        globals
    }

    /// Runs module code in `globals`, and gives what it returns.
    pub fn run(&mut self, code: &Rc<Code>, globals: &Rc<Dict>) -> PyResult {
        self.evaluate(code, globals, globals.clone().into(), Value::Null)
    }

    /// Ends the run. The error unwinds every frame without running a handler.
    #[cold]
    pub fn halt(&mut self, reason: Halt) -> Error {
        self.halt_reason.get_or_insert(reason);
        Error::Halted
    }

    /// Why the run was halted, if it was.
    pub fn halt_reason(&self) -> Option<&Halt> {
        self.halt_reason.as_ref()
    }

    /// Charges fuel for work whose cost varies.
    #[inline]
    pub(crate) fn spend(&mut self, units: usize) -> PyResult<()> {
        self.fuel = self.fuel.saturating_sub_unsigned(units as u64);
        if self.fuel < 0 { Err(self.run_out_of_fuel()) } else { Ok(()) }
    }

    #[cold]
    #[inline(never)]
    fn run_out_of_fuel(&mut self) -> Error {
        self.fuel = -1;
        self.halt(Halt::OverBudget("instructions"))
    }

    /// To be called before making a value of this many items or bytes.
    pub(crate) fn reserve(&mut self, size: usize) -> PyResult<()> {
        if size > self.value_size_limit {
            return Err(self.halt(Halt::OverBudget("the size of a value")));
        }
        self.spend(size / 8)
    }

    /// Guards every recursion in Rust, so that it cannot overflow the stack.
    #[inline(always)]
    pub(crate) fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> PyResult<T>) -> PyResult<T> {
        if self.native_depth >= MAX_NATIVE_DEPTH {
            return Err(self.halt(Halt::Unsupported("recursion that only the size of the C stack bounds".into())));
        }
        self.native_depth += 1;
        let is_low = self.native_depth % LEVELS_PER_STACK_CHECK == 1 && is_stack_low();
        let result = if is_low { on_new_stack(|| work(self)) } else { work(self) };
        self.native_depth -= 1;
        result
    }
}

#[cold]
#[inline(never)]
fn on_new_stack<T>(work: impl FnOnce() -> T) -> T {
    stacker::grow(STACK_SEGMENT, work)
}

#[inline(never)]
fn is_stack_low() -> bool {
    stacker::remaining_stack().is_none_or(|left| left < STACK_RED_ZONE)
}

impl Drop for Vm {
    fn drop(&mut self) {
        self.frames.close();
        self.tracing = Tracing::default();
        std::mem::take(&mut self.modules).close(self.builtins);
        heap::empty_all();
        IS_IN_USE.set(false);
    }
}
