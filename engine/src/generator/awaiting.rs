//! What can be awaited, and the builtins `aiter` and `anext`.

use std::rc::Rc;

use crate::code::CodeFlags;
use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Str, Value, name};
use crate::{PyResult, Vm};

/// The fields of what `anext(iterator, default)` gives.
const AWAITABLE: usize = 0;
const DEFAULT: usize = 1;

pub(super) fn register(builtins: &Builtins) {
    builtins.define_module("builtins").function("aiter", Arity::One, aiter).function(
        "anext",
        Arity::Between(1, 2),
        anext,
    );
    builtins
        .define(Type::AnextAwaitable)
        .slot("__await__", Arity::Zero, |_, args| Ok(args[0].clone()))
        .slot("__iter__", Arity::Zero, |_, args| Ok(args[0].clone()))
        .slot("__next__", Arity::Zero, |vm, args| {
            vm.next_of_anext(&args[0])?.ok_or_else(|| vm.stop_iteration(Value::None))
        })
        .method("send", Arity::One, |vm, args| forward(vm, args, name!("send")))
        .method("throw", Arity::Positional, |vm, args| forward(vm, args, name!("throw")))
        .method("close", Arity::Zero, |vm, args| forward(vm, args, name!("close")));
}

fn is_coroutine(value: &Value) -> bool {
    matches!(value, Value::Generator(generator) if generator.code.has(CodeFlags::COROUTINE | CodeFlags::ITERABLE_COROUTINE))
}

impl Vm {
    /// [`Self::next_raw`] of what `anext(iterator, default)` gave.
    pub(crate) fn next_of_anext(&mut self, awaitable: &Value) -> PyResult<Option<Value>> {
        step_with_default(self, awaitable, Self::next_raw)
    }

    /// The iterator that `await` drives for a value.
    pub(crate) fn await_iterator(&mut self, awaited: &Value) -> PyResult {
        if is_coroutine(awaited) {
            return Ok(awaited.clone());
        }
        match self.call_special(awaited, name!("__await__"), &[])? {
            None => raise!(self, TypeError, "'{}' object can't be awaited", self.type_name(awaited)),
            Some(result) if is_coroutine(&result) => raise!(self, TypeError, "__await__() returned a coroutine"),
            Some(result) if self.is_iterator(&result) => Ok(result),
            Some(result) => {
                raise!(self, TypeError, "__await__() returned non-iterator of type '{}'", self.type_name(&result))
            }
        }
    }
}

fn aiter(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Some(iterator) = vm.call_special(&args[0], name!("__aiter__"), &[])? else {
        return raise!(vm, TypeError, "'{}' object is not an async iterable", vm.type_name(&args[0]));
    };
    match vm.lookup_special(&iterator, name!("__anext__"))? {
        Some(_) => Ok(iterator),
        None => raise!(vm, TypeError, "aiter() returned not an async iterator of type '{}'", vm.type_name(&iterator)),
    }
}

fn anext(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match (vm.call_special(&args[0], name!("__anext__"), &[])?, args.get(1)) {
        (None, _) => raise!(vm, TypeError, "'{}' object is not an async iterator", vm.type_name(&args[0])),
        (Some(awaitable), None) => Ok(awaitable),
        (Some(awaitable), Some(default)) => Ok(vm.new_record(Type::AnextAwaitable, [awaitable, default.clone()])),
    }
}

fn forward(vm: &mut Vm, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    step_with_default(vm, &args[0], |vm, iterator| vm.call_method(iterator, method, &args[1..]))
}

/// Passes a step on to the awaitable, and ends with the default where that says `StopAsyncIteration`.
fn step_with_default<T>(vm: &mut Vm, this: &Value, step: impl FnOnce(&mut Vm, &Value) -> PyResult<T>) -> PyResult<T> {
    let mut iterator = vm.await_iterator(&this.field(AWAITABLE))?;
    if iterator.builtin_type() == Type::Coroutine {
        iterator = vm.new_record(Type::CoroutineWrapper, [iterator]);
    }
    match vm.nested(|vm| step(vm, &iterator)) {
        Err(error) if error.is(Type::StopAsyncIteration) => Err(vm.stop_with_value(this.field(DEFAULT))),
        outcome => outcome,
    }
}
