//! The methods of `FrameLocalsProxy`.

use std::rc::Rc;

use super::FrameObject;
use crate::code::Opcode;
use crate::data::CompareOp;
use crate::error::{Catch, raise};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Dict, Value};
use crate::{PyResult, Vm};

const FRAME: usize = 0;

impl Value {
    /// The frame that a `FrameLocalsProxy` shows.
    pub fn proxied_frame(&self) -> Option<Rc<FrameObject>> {
        match self.as_record(Type::FrameLocalsProxy)?.field(FRAME) {
            Value::Frame(frame) => Some(frame),
            _ => None,
        }
    }
}

fn frame(args: Args<'_>) -> Rc<FrameObject> {
    args[0].proxied_frame().expect("descriptors check the type of their receiver")
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::FrameLocalsProxy)
        .constructor(construct)
        .value("__hash__", Value::None)
        .slot("__len__", Arity::Zero, |vm, args| Ok(vm.variables(&frame(args)).len().into()))
        .slot("__iter__", Arity::Zero, |vm, args| vm.iter(&listed(vm, args, |name, _| name)))
        .slot("__repr__", Arity::Zero, repr)
        .slot("__eq__", Arity::One, |vm, args| compare(vm, args, CompareOp::Eq))
        .slot("__ne__", Arity::One, |vm, args| compare(vm, args, CompareOp::Ne))
        .slot("__lt__", Arity::One, |vm, args| compare(vm, args, CompareOp::Lt))
        .slot("__le__", Arity::One, |vm, args| compare(vm, args, CompareOp::Le))
        .slot("__gt__", Arity::One, |vm, args| compare(vm, args, CompareOp::Gt))
        .slot("__ge__", Arity::One, |vm, args| compare(vm, args, CompareOp::Ge))
        .slot("__or__", Arity::One, |vm, args| union(vm, &args[0], &args[1]))
        .slot("__ror__", Arity::One, |vm, args| union(vm, &args[1], &args[0]))
        .slot("__ior__", Arity::One, union_in_place)
        .slot("__setitem__", Arity::Between(2, 2), |vm, args| {
            vm.write_variable(&frame(args), &args[1], args[2].clone()).map(|()| Value::None)
        })
        .slot("__delitem__", Arity::One, |vm, args| remove(vm, args, false).map(|_| Value::None))
        .method("__getitem__", Arity::One, |vm, args| vm.read_required_variable(&frame(args), &args[1]))
        .method("__contains__", Arity::One, |vm, args| Ok(vm.read_variable(&frame(args), &args[1])?.is_some().into()))
        .method("__reversed__", Arity::Zero, |vm, args| {
            Ok(Value::list(vm.variables(&frame(args)).into_iter().rev().map(|(name, _)| name).collect::<Vec<_>>()))
        })
        .method("keys", Arity::Zero, |vm, args| Ok(listed(vm, args, |name, _| name)))
        .method("values", Arity::Zero, |vm, args| Ok(listed(vm, args, |_, value| value)))
        .method("items", Arity::Zero, |vm, args| Ok(listed(vm, args, |name, value| Value::tuple([name, value]))))
        .method("copy", Arity::Zero, copy)
        .method("get", Arity::Positional, |vm, args| Ok(get(vm, args, "get")?.unwrap_or_else(|default| default)))
        .method("setdefault", Arity::Positional, set_default)
        .method("pop", Arity::Between(1, 2), |vm, args| remove(vm, args, true))
        .method("update", Arity::One, update);
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match &args[1..] {
        [Value::Frame(_)] if !args.keywords.is_empty() => {
            raise!(vm, TypeError, "FrameLocalsProxy takes no keyword arguments")
        }
        [frame @ Value::Frame(_)] => Ok(vm.new_record(Type::FrameLocalsProxy, [frame.clone()])),
        [other] => raise!(vm, TypeError, "expect frame, not {}", vm.qualified_type_name(other)),
        others => raise!(vm, TypeError, "FrameLocalsProxy expected 1 argument, got {}", others.len()),
    }
}

fn listed(vm: &Vm, args: Args<'_>, item: fn(Value, Value) -> Value) -> Value {
    Value::list(vm.variables(&frame(args)).into_iter().map(|(name, value)| item(name, value)).collect::<Vec<_>>())
}

fn copy(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let snapshot = Dict::new();
    vm.copy_variables(&frame(args), &snapshot)?;
    Ok(snapshot.into())
}

fn repr(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let text = vm.unless_reentered(&args[0], |vm| copy(vm, args).and_then(|snapshot| vm.repr(&snapshot)))?;
    Ok(text.map_or_else(|| Value::str("{...}"), Value::Str))
}

fn compare(vm: &mut Vm, args: Args<'_>, op: CompareOp) -> PyResult {
    match (args[1].proxied_frame(), op) {
        (Some(other), CompareOp::Eq | CompareOp::Ne) => {
            Ok((Rc::ptr_eq(&frame(args), &other) == matches!(op, CompareOp::Eq)).into())
        }
        (None, _) if args[1].as_dict().is_some() => {
            let snapshot = copy(vm, args)?;
            vm.compare(op, &snapshot, &args[1])
        }
        _ => Ok(Value::NotImplemented),
    }
}

fn is_mergeable(value: &Value) -> bool {
    matches!(value.builtin_type(), Type::Dict | Type::FrameLocalsProxy)
}

/// CPython checks only the right operand.
fn union(vm: &mut Vm, left: &Value, right: &Value) -> PyResult {
    if !is_mergeable(right) {
        return Ok(Value::NotImplemented);
    }
    let result = Dict::new();
    vm.dict_update(&result, left)?;
    vm.dict_update(&result, right)?;
    Ok(result.into())
}

fn merge(vm: &mut Vm, args: Args<'_>) -> PyResult<()> {
    for key in vm.mapping_keys(&args[1])? {
        let value = vm.get_item(&args[1], &key)?;
        vm.write_variable(&frame(args), &key, value)?;
        vm.settle()?;
    }
    Ok(())
}

fn union_in_place(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if !is_mergeable(&args[1]) {
        return Ok(Value::NotImplemented);
    }
    let Err(cause) = merge(vm, args) else { return Ok(args[0].clone()) };
    // CPython answers `NotImplemented` with the error still set. The operator trips over that in the plain `|`.
    let is_operator = vm.frames.last().is_some_and(|frame| frame.code.ops[frame.at].opcode == Opcode::BinaryOp);
    let culprit = if is_operator { "method 'keys'" } else { "slot wrapper '__ior__'" };
    let message = format!("<{culprit} of 'FrameLocalsProxy' objects> returned a result with an exception set");
    Err(vm.error_from_cause(Type::SystemError, message, cause))
}

/// CPython gives one complaint for whatever goes wrong.
fn update(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if is_mergeable(&args[1]) && merge(vm, args).catch(Type::BaseException)?.is_some() {
        return Ok(Value::None);
    }
    raise!(vm, TypeError, "update() argument must be dict or another FrameLocalsProxy")
}

/// The variable, or else the default.
fn get(vm: &mut Vm, args: Args<'_>, method: &str) -> PyResult<Result<Value, Value>> {
    if !(2..=3).contains(&args.len()) {
        return raise!(vm, TypeError, "{method} expected 1 or 2 arguments");
    }
    let found = match &args[1] {
        Value::Instance(_) => vm.read_required_variable(&frame(args), &args[1]).catch(Type::KeyError)?,
        key => vm.read_variable(&frame(args), key)?,
    };
    Ok(found.ok_or_else(|| args.get(2).cloned().into()))
}

fn set_default(vm: &mut Vm, args: Args<'_>) -> PyResult {
    get(vm, args, "setdefault")?.or_else(|default| {
        vm.write_variable(&frame(args), &args[1], default.clone())?;
        Ok(default)
    })
}

fn remove(vm: &mut Vm, args: Args<'_>, is_pop: bool) -> PyResult {
    let removed = vm.remove_variable(&frame(args), &args[1], is_pop)?;
    removed.or_else(|| args.get(2).cloned()).ok_or_else(|| vm.error_with(Type::KeyError, &args[1..2]))
}
