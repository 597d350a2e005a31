//! The attributes and methods of generators and coroutines, and those that asynchronous generators share.

use std::cell::RefCell;
use std::rc::Rc;

use super::{Generator, State};
use crate::error::raise;
use crate::types::{Builtins, Type, TypeBuilder};
use crate::value::{Args, Arity, Str, Value};
use crate::{PyResult, Vm};

/// The generator that a method was called on, or that the receiver wraps in its first field.
pub(crate) fn generator(receiver: &Value) -> Rc<Generator> {
    match receiver {
        Value::Generator(generator) => generator.clone(),
        wrapper => generator(&wrapper.field(0)),
    }
}

pub(super) fn register(builtins: &Builtins) {
    let is_running: crate::value::Getter = |_, this| Ok((generator(this).state() == State::Running).into());
    with_methods(introspectable(builtins.define(Type::Generator), "gi", "yieldfrom"))
        .getter("gi_running", is_running)
        .slot("__iter__", Arity::Zero, |_, args| Ok(args[0].clone()))
        .slot("__next__", Arity::Zero, next);
    with_methods(introspectable(builtins.define(Type::Coroutine), "cr", "await"))
        .getter("cr_running", is_running)
        .member("cr_origin", |_, _| Ok(Value::None))
        .slot("__await__", Arity::Zero, |vm, args| Ok(vm.new_record(Type::CoroutineWrapper, [args[0].clone()])));
    with_methods(builtins.define(Type::CoroutineWrapper))
        .slot("__iter__", Arity::Zero, |_, args| Ok(args[0].clone()))
        .slot("__next__", Arity::Zero, next);
    introspectable(builtins.define(Type::AsyncGenerator), "ag", "await");
}

fn introspectable<'a>(builder: TypeBuilder<'a>, prefix: &str, delegate: &str) -> TypeBuilder<'a> {
    builder
        .generic()
        .slot("__del__", Arity::Zero, |vm, args| match generator(&args[0]) {
            finished if finished.state() == State::Finished => Ok(Value::None),
            generator => vm.finalize_generator(&generator).map(|()| Value::None),
        })
        .getter(&format!("{prefix}_frame"), frame)
        .getter(&format!("{prefix}_code"), |_, this| Ok(generator(this).code.clone().into()))
        .getter(&format!("{prefix}_{delegate}"), |_, this| Ok(generator(this).delegate().into()))
        .getter(&format!("{prefix}_suspended"), |_, this| {
            Ok(matches!(generator(this).state(), State::Suspended | State::Delegating).into())
        })
        .property(
            "__name__",
            |_, this| Ok(generator(this).name().into()),
            |vm, this, name| rename(vm, &generator(this).name, &name, "__name__"),
        )
        .property(
            "__qualname__",
            |_, this| Ok(generator(this).qualname().into()),
            |vm, this, name| rename(vm, &generator(this).qualname, &name, "__qualname__"),
        )
}

fn with_methods(builder: TypeBuilder<'_>) -> TypeBuilder<'_> {
    builder
        .method("send", Arity::One, |vm, args| vm.generator_send(&generator(&args[0]), Ok(args[1].clone())))
        .method("throw", Arity::Between(1, 3), throw)
        .method("close", Arity::Zero, |vm, args| vm.generator_close(&generator(&args[0])))
}

fn frame(vm: &mut Vm, this: &Value) -> PyResult {
    let generator = generator(this);
    let object = generator.held_frame_object().or_else(|| {
        let is_its_frame =
            |frame: &crate::frame::Frame| frame.generator.as_ref().is_some_and(|owner| Rc::ptr_eq(owner, &generator));
        vm.frames.iter().rposition(is_its_frame).map(|depth| vm.frame_object_at(depth))
    });
    Ok(object.into())
}

fn rename(vm: &mut Vm, name: &RefCell<Rc<Str>>, new_name: &Value, attribute: &str) -> PyResult<()> {
    let Some(new_name) = new_name.as_str() else {
        return raise!(vm, TypeError, "{attribute} must be set to a string object");
    };
    name.replace(new_name.clone());
    Ok(())
}

fn next(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.generator_send(&generator(&args[0]), Ok(Value::None))
}

/// Warns of the three-argument form of `throw` and `athrow`.
pub(super) fn check_throw_signature(vm: &mut Vm, method: &str, args: &[Value]) -> PyResult<()> {
    if args.len() <= 1 {
        return Ok(());
    }
    let advice = "use the single-arg signature instead.";
    vm.warn(
        Type::DeprecationWarning,
        &format!("the (type, exc, tb) signature of {method}() is deprecated, {advice}"),
        1,
    )
}

fn throw(vm: &mut Vm, args: Args<'_>) -> PyResult {
    check_throw_signature(vm, "throw", &args[1..])?;
    vm.generator_throw(&generator(&args[0]), &args[1..], true)
}
