//! Asynchronous generators, and the awaitables that `asend`, `athrow` and `aclose` give.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use super::attributes::{check_throw_signature, generator};
use super::{Generator, State};
use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Instance, Value};
use crate::{Error, PyResult, Vm};

/// An awaitable's fields follow its generator: what to send or throw (`Null` to close), and its [`Progress`].
const ARGUMENT: usize = 1;
const PROGRESS: usize = 2;

/// What only an asynchronous generator has.
#[derive(Default)]
pub(super) struct Flags {
    has_met_hooks: Cell<bool>,
    /// Whether an awaitable is midway through a step.
    is_in_step: Cell<bool>,
    is_closed: Cell<bool>,
    pub finalizer: RefCell<Value>,
}

impl Flags {
    /// The hook that `sys.set_asyncgen_hooks` gave, if it is to finalise the generator.
    pub fn pending_finalizer(&self) -> Option<Value> {
        self.finalizer.borrow().clone().present().filter(|hook| !hook.is_none() && !self.is_closed.get())
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Progress {
    Fresh,
    Started,
    Done,
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::AsyncGenerator)
        .member("ag_running", |_, this| Ok(generator(this).asynchronous.is_in_step.get().into()))
        .slot("__aiter__", Arity::Zero, |_, args| Ok(args[0].clone()))
        .slot("__anext__", Arity::Zero, |vm, args| new_awaitable(vm, args, Type::AsyncGeneratorSend, Value::None))
        .method("asend", Arity::One, |vm, args| new_awaitable(vm, args, Type::AsyncGeneratorSend, args[1].clone()))
        .method("aclose", Arity::Zero, |vm, args| new_awaitable(vm, args, Type::AsyncGeneratorThrow, Value::Null))
        .method("athrow", Arity::Positional, |vm, args| {
            check_throw_signature(vm, "athrow", &args[1..])?;
            new_awaitable(vm, args, Type::AsyncGeneratorThrow, Value::tuple_of(&args[1..]))
        });
    for awaitable in [Type::AsyncGeneratorSend, Type::AsyncGeneratorThrow] {
        builtins
            .define(awaitable)
            .slot("__await__", Arity::Zero, |_, args| Ok(args[0].clone()))
            .slot("__iter__", Arity::Zero, |_, args| Ok(args[0].clone()))
            .slot("__next__", Arity::Zero, |vm, args| Awaitable::of(args).send(vm, Value::None))
            .slot("__del__", Arity::Zero, |vm, args| Awaitable::of(args).finalize(vm).map(|()| Value::None))
            .method("send", Arity::One, |vm, args| Awaitable::of(args).send(vm, args[1].clone()))
            .method("throw", Arity::Between(1, 3), |vm, args| Awaitable::of(args).throw(vm, &args[1..]))
            .method("close", Arity::Zero, |vm, args| Awaitable::of(args).close(vm));
    }
}

fn new_awaitable(vm: &mut Vm, args: Args<'_>, builtin: Type, argument: Value) -> PyResult {
    let flags = &generator(&args[0]).asynchronous;
    if !flags.has_met_hooks.replace(true) {
        let [first_iteration, finalizer] = vm.modules.async_generator_hooks.clone();
        flags.finalizer.replace(finalizer);
        if let Some(hook) = first_iteration.present().filter(|hook| !hook.is_none()) {
            vm.call(&hook, &args[..1])?;
        }
    }
    Ok(vm.new_record(builtin, [args[0].clone(), argument]))
}

struct Awaitable {
    record: Rc<Instance>,
    generator: Rc<Generator>,
    method: &'static str,
}

impl Awaitable {
    fn of(args: Args<'_>) -> Self {
        let record = args[0].record().clone();
        let method = match (args[0].builtin_type(), record.field(ARGUMENT)) {
            (Type::AsyncGeneratorSend, _) => "asend",
            (_, Value::Null) => "aclose",
            _ => "athrow",
        };
        Self { record, generator: generator(&args[0]), method }
    }

    fn progress(&self) -> Progress {
        match self.record.field(PROGRESS) {
            Value::True => Progress::Done,
            Value::False => Progress::Started,
            _ => Progress::Fresh,
        }
    }

    fn set_done(&self, is_done: bool) {
        self.record.set_field(PROGRESS, is_done.into());
    }

    fn check_unused(&self, vm: &mut Vm) -> PyResult<()> {
        let methods = if self.method == "asend" { "__anext__()/asend()" } else { "aclose()/athrow()" };
        match self.progress() {
            Progress::Done => raise!(vm, RuntimeError, "cannot reuse already awaited {methods}"),
            _ => Ok(()),
        }
    }

    fn check_generator_idle(&self, vm: &mut Vm) -> PyResult<()> {
        if self.progress() != Progress::Fresh || !self.generator.asynchronous.is_in_step.get() {
            return Ok(());
        }
        self.set_done(true);
        let method = if self.method == "asend" { "anext" } else { self.method };
        raise!(vm, RuntimeError, "{method}(): asynchronous generator is already running")
    }

    fn begin(&self) {
        self.set_done(false);
        self.generator.asynchronous.is_in_step.set(true);
    }

    fn send(&self, vm: &mut Vm, sent: Value) -> PyResult {
        self.check_unused(vm)?;
        if self.method != "asend" && self.generator.state() == State::Finished {
            self.set_done(true);
            return Err(vm.stop_iteration(Value::None));
        }
        self.check_generator_idle(vm)?;
        let is_fresh = self.progress() == Progress::Fresh;
        if is_fresh && self.method != "asend" {
            return self.start_throwing(vm, &sent);
        }
        let sent = if is_fresh && sent.is_none() { self.record.field(ARGUMENT) } else { sent };
        if self.method == "asend" {
            self.begin();
        }
        let outcome = vm.generator_send(&self.generator, Ok(sent));
        let concluded = self.conclude(vm, outcome);
        // CPython does not mark an `athrow` as used when it ends in a later step than its first.
        if self.method == "athrow" {
            self.set_done(false);
        }
        concluded
    }

    fn start_throwing(&self, vm: &mut Vm, sent: &Value) -> PyResult {
        if self.generator.asynchronous.is_closed.get() {
            self.set_done(true);
            return Err(vm.error_with(Type::StopAsyncIteration, &[]));
        }
        if !sent.is_none() {
            return raise!(vm, RuntimeError, "can't send non-None value to a just-started coroutine");
        }
        self.begin();
        let outcome = match self.record.field(ARGUMENT) {
            Value::Tuple(thrown) => {
                // Refused only now, which leaves the generator marked as running.
                vm.check_count("athrow", Args::new(&thrown), 1, 3)?;
                vm.generator_throw(&self.generator, &thrown, false)
            }
            _ => {
                self.generator.asynchronous.is_closed.set(true);
                vm.generator_throw(&self.generator, &[vm.class(Type::GeneratorExit).clone().into()], false)
            }
        };
        self.conclude(vm, outcome)
    }

    fn throw(&self, vm: &mut Vm, thrown: &[Value]) -> PyResult {
        self.check_unused(vm)?;
        self.check_generator_idle(vm)?;
        if self.progress() == Progress::Fresh {
            self.begin();
        }
        let outcome =
            check_throw_signature(vm, "throw", thrown).and_then(|()| vm.generator_throw(&self.generator, thrown, true));
        self.conclude(vm, outcome)
    }

    /// What the generator awaits passes through. An item, or the generator's end, ends the step.
    fn conclude(&self, vm: &mut Vm, outcome: PyResult) -> PyResult {
        let ending = match outcome {
            Ok(value) if value.builtin_type() != Type::AsyncGeneratorItem => return Ok(value),
            Ok(_) if self.method == "aclose" => vm.error(Type::RuntimeError, "async generator ignored GeneratorExit"),
            Ok(item) => vm.stop_with_value(item.field(0)),
            Err(error) if !is_end(&error) => error,
            Err(_) if self.method == "aclose" => vm.stop_iteration(Value::None),
            Err(end) => {
                self.generator.asynchronous.is_closed.set(true);
                end
            }
        };
        self.set_done(true);
        self.generator.asynchronous.is_in_step.set(false);
        Err(ending)
    }

    fn close(&self, vm: &mut Vm) -> PyResult {
        if self.progress() == Progress::Done {
            return Ok(Value::None);
        }
        match self.throw(vm, &[vm.class(Type::GeneratorExit).clone().into()]) {
            Ok(_) => raise!(vm, RuntimeError, "coroutine ignored GeneratorExit"),
            Err(error) if is_end(&error) || error.is(Type::StopIteration) => Ok(Value::None),
            Err(error) => Err(error),
        }
    }

    fn finalize(&self, vm: &mut Vm) -> PyResult<()> {
        if self.progress() != Progress::Fresh {
            return Ok(());
        }
        let awaitable = format!("coroutine method '{}' of '{}'", self.method, self.generator.qualname());
        let outcome = vm.warn_never_awaited(&awaitable);
        outcome.or_else(|error| vm.report_unraisable("Exception ignored while finalizing async generator", error))
    }
}

fn is_end(error: &Error) -> bool {
    error.is(Type::StopAsyncIteration) || error.is(Type::GeneratorExit)
}
