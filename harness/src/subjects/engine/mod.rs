//! The frame engine as a subject.

mod compiler;
mod environment;
mod host;
mod values;

use std::cell::Cell;
use std::mem::take;
use std::rc::Rc;

use framediff_engine::code::marshal;
use framediff_engine::value::{Args, HostFunction, Str, Value};
use framediff_engine::{self as engine, Code, FrameObject, Limits, Observer, PyResult, Touches, Vm};
use framediff_protocol::{Compiler, EventKind, Executable, ExtraGlobals, Halt, Mode, Player, Reply, Subject, Trace};

use compiler::Memoised;
use host::EngineHost;

/// CPython needs about a tenth of a second for this much, and a worker has memory for many values of this size.
const CASE_LIMITS: Limits = Limits { fuel: 20_000_000, value_size: 4_000_000 };

/// Runs cases in the engine.
pub struct Engine {
    touches: Touches,
    compiler: Rc<dyn Compiler>,
    code: Option<Rc<Code>>,
    extra_globals: ExtraGlobals,
    observer: Option<Observer>,
}

/// What one run's tracer and environment share.
struct Recording {
    player: Player<Rc<FrameObject>>,
    compiler: Rc<dyn Compiler>,
    /// Why the player ended the run.
    halt: Cell<Option<Halt>>,
    /// Something that the engine lacks, and that would have been part of the record.
    unrecordable: Cell<Option<&'static str>>,
}

impl Engine {
    /// The compiler serves the program's `exec`, `eval` and `compile`, and nothing else.
    pub fn new(compiler: impl Compiler + 'static) -> Self {
        Self {
            touches: Touches::default(),
            compiler: Rc::new(Memoised::new(compiler)),
            code: None,
            extra_globals: Vec::new(),
            observer: None,
        }
    }

    /// Has `observer` told of each instruction in the runs that follow.
    pub fn observe_instructions(&mut self, observer: Observer) {
        self.observer = Some(observer);
    }
}

impl Subject for Engine {
    fn version(&self) -> String {
        format!("framediff engine {}", env!("CARGO_PKG_VERSION"))
    }

    fn load(&mut self, executable: Executable<'_>) -> Result<(), Halt> {
        (self.code, self.extra_globals) = (None, executable.program.extra_globals());
        let object =
            marshal::load(executable.marshal).map_err(|error| Halt::Unsupported(format!("this code: {error}")))?;
        self.code = Some(Code::load(object));
        Ok(())
    }

    fn run(&mut self, mode: Mode<'_>, trace: &mut Trace) -> Result<(), Halt> {
        let code = self.code.as_ref().ok_or_else(|| Halt::Unsupported("running before a program is loaded".into()))?;
        let recording = Rc::new(Recording {
            player: Player::new(mode, take(trace)),
            compiler: self.compiler.clone(),
            halt: Cell::new(None),
            unrecordable: Cell::new(None),
        });
        let mut vm = Vm::new(recording.clone(), if matches!(mode, Mode::Free) { Limits::NONE } else { CASE_LIMITS });
        if let Mode::Traced(_) = mode {
            let recording = recording.clone();
            vm.set_trace(HostFunction::wrap(move |vm, tracer, args| recording.trace(vm, tracer, args)));
        }
        if let Some(observer) = &self.observer {
            vm.observe_instructions(observer.clone());
        }
        let globals = vm.main_globals();
        for &(name, text) in &self.extra_globals {
            globals.set_str(&Str::intern(name), text.map(Value::str).into());
        }
        if !matches!(mode, Mode::Free) {
            vm.note_touches(self.touches.clone());
        }
        let result = vm.run(code, &globals);
        let outcome = recording.finish(&mut vm, result);
        *trace = recording.player.stop();
        // The kept frames must go before the `Vm` does, which then frees whatever they held.
        drop((recording, globals));
        outcome
    }

    fn take_touches(&mut self) -> Vec<u32> {
        self.touches.borrow_mut().drain().map(|touch| touch.0).collect()
    }
}

impl Recording {
    fn trace(&self, vm: &mut Vm, tracer: &Value, args: Args<'_>) -> PyResult {
        let [Value::Frame(frame), Value::Str(event), argument] = args.positional else {
            return Err(vm.halt(engine::Halt::Unsupported("calling the recorder with made-up arguments".into())));
        };
        let Some(kind) = EventKind::from_name(event) else { return Ok(Value::None) };
        let argument = match argument {
            Value::Tuple(details) if kind == EventKind::Exception && details.len() == 3 => &details[1],
            _ => argument,
        };
        match self.player.event(&mut EngineHost { vm, tracer, recording: self }, frame, kind, argument) {
            Ok(Reply::Tracer) => Ok(tracer.clone()),
            Ok(Reply::None) => Ok(Value::None),
            Ok(Reply::Raise(name)) => {
                let builtin = vm.builtin_exception(name)?;
                Err(vm.error_with(builtin, &[]))
            }
            Err(halt) => Err(vm.halt(self.interrupt(halt))),
        }
    }

    /// Notes the player's reason to stop, and gives one that stops the engine.
    fn interrupt(&self, halt: Halt) -> engine::Halt {
        self.halt.set(Some(halt));
        engine::Halt::OverBudget("recording")
    }

    fn finish(&self, vm: &mut Vm, result: PyResult) -> Result<(), Halt> {
        vm.set_trace(Value::None);
        vm.set_profile(Value::None);
        // What hand-made module code returns may have a finaliser.
        let error = result.err();
        let ending = vm.settle().and_then(|()| error.map(engine::Error::into_exception).transpose());
        let exception = ending.map_err(|_| self.halt.take().unwrap_or_else(|| halt_of(vm)))?.map(Value::from);
        self.player.end(&EngineHost { vm, tracer: &Value::None, recording: self }, exception.as_ref())?;
        self.unrecordable.get().map_or(Ok(()), |what| Err(Halt::Unsupported(what.into())))
    }
}

/// Why the engine halted, in the protocol's terms.
fn halt_of(vm: &Vm) -> Halt {
    match vm.halt_reason().expect("a halted engine says why") {
        engine::Halt::Unsupported(what) => Halt::Unsupported(what.clone()),
        engine::Halt::OverBudget(limit) => Halt::OverBudget((*limit).into()),
        engine::Halt::Hazard(hazard) => Halt::Hazard { rule: hazard.rule().into(), explanation: hazard.to_string() },
    }
}
