//! `set` and `frozenset`.

mod algebra;
mod table;

pub(super) use algebra::update_by;
pub use table::Set;

use self::table::Member;
use super::prelude::*;
use super::protocol::define_operators;
use super::sequence::are_totally_ordered;
use crate::value::heap::Container;

pub(super) fn register(builtins: &Builtins) {
    for owner in [Type::Set, Type::FrozenSet] {
        let set = builtins.define(owner);
        define_operators!(set, operate: And Or Subtract Xor);
        set.method("union", Arity::Positional, |vm, args| combine_all(vm, BinaryOp::Or, args))
            .method("intersection", Arity::Positional, |vm, args| combine_all(vm, BinaryOp::And, args))
            .method("difference", Arity::Positional, |vm, args| combine_all(vm, BinaryOp::Subtract, args))
            .method("symmetric_difference", Arity::One, |vm, args| combine_all(vm, BinaryOp::Xor, args))
            .method("issubset", Arity::One, is_subset)
            .method("issuperset", Arity::One, is_superset)
            .method("isdisjoint", Arity::One, is_disjoint)
            .method("copy", Arity::Zero, |vm, args| match &args[0] {
                frozen @ Value::FrozenSet(_) => Ok(frozen.clone()),
                _ => combine_all(vm, BinaryOp::Or, args),
            })
            .generic();
    }
    builtins.define(Type::FrozenSet).constructor(construct_frozen);
    builtins
        .define(Type::Set)
        .constructor(|_, args| Ok(Instance::extend(args.class(), Value::Set(Set::new()))))
        .slot("__init__", Arity::Any, initialize)
        .slot("__ior__", Arity::One, |vm, args| operate_in_place(vm, BinaryOp::Or, args))
        .slot("__iand__", Arity::One, |vm, args| operate_in_place(vm, BinaryOp::And, args))
        .slot("__isub__", Arity::One, |vm, args| operate_in_place(vm, BinaryOp::Subtract, args))
        .slot("__ixor__", Arity::One, |vm, args| operate_in_place(vm, BinaryOp::Xor, args))
        .method("update", Arity::Positional, |vm, args| update_all(vm, BinaryOp::Or, args))
        .method("difference_update", Arity::Positional, |vm, args| update_all(vm, BinaryOp::Subtract, args))
        .method("symmetric_difference_update", Arity::One, |vm, args| update_all(vm, BinaryOp::Xor, args))
        .method("intersection_update", Arity::Positional, |vm, args| {
            receiver(args).swap(&*fold(vm, BinaryOp::And, args)?);
            Ok(Value::None)
        })
        .method("add", Arity::One, |vm, args| vm.set_add(receiver(args), args[1].clone()).map(|()| Value::None))
        .method("discard", Arity::One, |vm, args| discard(vm, args).map(|_| Value::None))
        .method(
            "remove",
            Arity::One,
            |vm, args| {
                if discard(vm, args)? { Ok(Value::None) } else { Err(vm.key_error(&args[1])) }
            },
        )
        .method("pop", Arity::Zero, |vm, args| {
            receiver(args).require_known_order(vm)?;
            receiver(args).pop().ok_or_else(|| vm.error(Type::KeyError, "pop from an empty set"))
        })
        .method("clear", Arity::Zero, |_, args| {
            receiver(args).empty();
            Ok(Value::None)
        });
}

/// The table of a set, a frozenset or an instance of a subclass.
pub(super) fn storage(value: &Value) -> Option<&Set> {
    if let Value::Set(set) | Value::FrozenSet(set) = value.base() { Some(set) } else { None }
}

fn receiver(args: Args<'_>) -> &Set {
    storage(&args.positional[0]).expect("descriptors check the type of their receiver")
}

/// A set or a frozenset, whichever `model` is.
fn alike(model: &Value, set: Rc<Set>) -> Value {
    if let Value::FrozenSet(_) = model.base() { Value::FrozenSet(set) } else { Value::Set(set) }
}

fn member(vm: &mut Vm, key: Value) -> PyResult<Member> {
    Ok(Member { hash: vm.hash_as("set element", &key)?, key })
}

/// A member to search for. A set stands for the equal frozenset.
fn sought_member(vm: &mut Vm, key: &Value) -> PyResult<Member> {
    match (member(vm, key.clone()), key.base()) {
        (Err(error), Value::Set(set)) if error.is(Type::TypeError) => Ok(Member { hash: set.hash(), key: key.clone() }),
        (result, _) => result,
    }
}

pub(super) fn contains(vm: &mut Vm, set: &Set, key: &Value) -> PyResult<bool> {
    let member = sought_member(vm, key)?;
    set.has(vm, &member)
}

fn discard(vm: &mut Vm, args: Args<'_>) -> PyResult<bool> {
    let member = sought_member(vm, &args[1])?;
    receiver(args).discard(vm, &member)
}

/// For a use whose result does not depend on order: a set of plain values in unknown order becomes a tuple.
pub(super) fn in_any_order(iterable: &Value) -> Value {
    match iterable {
        Value::Set(set) | Value::FrozenSet(set) if !set.is_order_known() => {
            Some(set.items()).filter(|items| are_totally_ordered(items.iter())).map(Value::tuple)
        }
        _ => None,
    }
    .unwrap_or_else(|| iterable.clone())
}

/// Compares two set-like operands of the given sizes, with a test of whether one includes the other.
pub(super) fn compare_by_inclusion<T>(
    op: CompareOp,
    [left, right]: [T; 2],
    [left_len, right_len]: [usize; 2],
    is_subset: impl FnOnce(T, T) -> PyResult<bool>,
) -> PyResult<bool> {
    let sizes_allow = op.holds(Some(left_len.cmp(&right_len)));
    Ok(match op {
        CompareOp::Ne => sizes_allow || !is_subset(left, right)?,
        CompareOp::Gt | CompareOp::Ge => sizes_allow && is_subset(right, left)?,
        _ => sizes_allow && is_subset(left, right)?,
    })
}

pub(super) fn compare(vm: &mut Vm, op: CompareOp, left: &Set, right: &Set) -> PyResult<bool> {
    compare_by_inclusion(op, [left, right], [left.len(), right.len()], |part, whole| {
        algebra::is_subset(vm, part, whole)
    })
}

fn construct_frozen(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let given = vm.constructor_arguments(args);
    let callee = if given.keywords.is_empty() { args.class().name() } else { name!("frozenset").clone() };
    vm.check_count(&callee, given, 0, 1)?;
    let set = match args.get(1) {
        None => Set::new(),
        Some(Value::FrozenSet(set)) if args.class().is_builtin => set.clone(),
        Some(iterable) => algebra::collect(vm, iterable)?,
    };
    Ok(Instance::extend(args.class(), Value::FrozenSet(set)))
}

fn initialize(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let name = if args.keywords.is_empty() { vm.type_name(&args[0]) } else { name!("set").clone() };
    vm.check_count(&name, args.rest(), 0, 1)?;
    receiver(args).empty();
    update_all(vm, BinaryOp::Or, args)
}

fn operate(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    let (Some(set), Some(_)) = (storage(left), storage(right)) else { return Ok(Value::NotImplemented) };
    Ok(alike(left, algebra::combine(vm, op, set, right)?))
}

fn operate_in_place(vm: &mut Vm, op: BinaryOp, args: Args<'_>) -> PyResult {
    if storage(&args[1]).is_none() {
        return Ok(Value::NotImplemented);
    }
    update_all(vm, op, args).map(|_| args[0].clone())
}

fn update_all(vm: &mut Vm, op: BinaryOp, args: Args<'_>) -> PyResult {
    args[1..].iter().try_for_each(|other| update_by(vm, op, receiver(args), other)).map(|()| Value::None)
}

/// A new set: the receiver combined with each argument in turn.
fn fold(vm: &mut Vm, op: BinaryOp, args: Args<'_>) -> PyResult<Rc<Set>> {
    let Some(first) = args.get(1) else { return algebra::copy(vm, receiver(args)) };
    let result = algebra::combine(vm, op, receiver(args), first)?;
    // A union passes over the receiver, whose members it has already.
    args[2..]
        .iter()
        .filter(|other| op != BinaryOp::Or || !other.is(&args[0]))
        .try_for_each(|other| update_by(vm, op, &result, other))
        .map(|()| result)
}

fn combine_all(vm: &mut Vm, op: BinaryOp, args: Args<'_>) -> PyResult {
    Ok(alike(&args[0], fold(vm, op, args)?))
}

fn is_subset(vm: &mut Vm, args: Args<'_>) -> PyResult {
    Ok(Value::from(match storage(&args[1]) {
        Some(other) => algebra::is_subset(vm, receiver(args), other)?,
        None => algebra::intersection(vm, receiver(args), &args[1])?.len() == receiver(args).len(),
    }))
}

fn is_superset(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match storage(&args[1]) {
        Some(other) => algebra::is_subset(vm, other, receiver(args)).map(Value::from),
        None => answers_each_item(vm, args, true),
    }
}

fn is_disjoint(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args[0].is(&args[1]) {
        return Ok(receiver(args).is_empty().into());
    }
    let (Value::Set(other) | Value::FrozenSet(other)) = &args[1] else { return answers_each_item(vm, args, false) };
    let (smaller, larger) = algebra::smaller_first(receiver(args), other);
    algebra::answers_all(vm, larger, smaller, false).map(Value::from)
}

/// Whether the receiver answers `expected` when asked for each item of the argument.
fn answers_each_item(vm: &mut Vm, args: Args<'_>, expected: bool) -> PyResult {
    let iterator = vm.iter(&args[1])?;
    while let Some(key) = vm.next(&iterator)? {
        let member = member(vm, key)?;
        if receiver(args).has(vm, &member)? != expected {
            return Ok(false.into());
        }
    }
    Ok(true.into())
}
