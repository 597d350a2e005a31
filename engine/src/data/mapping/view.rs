//! The views of a dict: records whose one field is the dict.

use super::storage;
use crate::data::prelude::*;
use crate::data::protocol::{define_comparisons, define_operators};
use crate::data::{NativeIterator, Set, set};

/// What a view or an iterator shows of each entry.
#[derive(Clone, Copy)]
pub(in crate::data) enum Part {
    Keys,
    Values,
    Items,
}

impl Part {
    fn of(view: &Value) -> Self {
        match view.builtin_type() {
            Type::DictKeys => Self::Keys,
            Type::DictValues => Self::Values,
            _ => Self::Items,
        }
    }

    pub fn iterator_type(self, is_reversed: bool) -> Type {
        let forward = [Type::DictKeyIterator, Type::DictValueIterator, Type::DictItemIterator];
        let backward = [Type::DictReverseKeyIterator, Type::DictReverseValueIterator, Type::DictReverseItemIterator];
        (if is_reversed { backward } else { forward })[self as usize]
    }
}

pub(super) fn register(builtins: &Builtins) {
    for owner in [Type::DictKeys, Type::DictValues, Type::DictItems] {
        builtins
            .define(owner)
            .slot("__len__", Arity::Zero, |_, args| Ok(storage(&args[0].field(0)).len().into()))
            .slot("__iter__", Arity::Zero, |_, args| Ok(iterate(&args[0], false)))
            .slot("__repr__", Arity::Zero, |vm, args| repr(vm, &args[0]))
            .method("__reversed__", Arity::Zero, |_, args| Ok(iterate(&args[0], true)))
            .getter("mapping", |vm, view| Ok(vm.new_record(Type::MappingProxy, [view.field(0)])));
    }
    for owner in [Type::DictKeys, Type::DictItems] {
        let view = builtins.define(owner);
        define_operators!(view, combine: And Or Subtract Xor);
        define_comparisons!(view, compare)
            .slot("__contains__", Arity::One, |vm, args| Ok(contains(vm, &args[0], &args[1])?.into()))
            .method("isdisjoint", Arity::One, is_disjoint);
    }
}

fn iterate(view: &Value, is_reversed: bool) -> Value {
    NativeIterator::over_dict(&view.field(0), Part::of(view), is_reversed)
}

fn repr(vm: &mut Vm, view: &Value) -> PyResult {
    let items = vm.unless_reentered(view, |vm| {
        let items = Value::list(vm.collect(view)?);
        vm.repr(&items)
    })?;
    Ok(Value::str(items.map_or_else(|| "...".into(), |items| format!("{}({items})", vm.type_name(view)))))
}

fn contains(vm: &mut Vm, view: &Value, item: &Value) -> PyResult<bool> {
    let owner = view.field(0);
    match (Part::of(view), item.as_tuple().map(|pair| &pair[..])) {
        (Part::Keys, _) => vm.contains(owner.base(), item),
        (_, Some([key, value])) => {
            vm.dict_get(storage(&owner), key)?.map_or(Ok(false), |found| vm.equals(&found, value))
        }
        _ => Ok(false),
    }
}

fn is_set_view(value: &Value) -> bool {
    matches!(value.builtin_type(), Type::DictKeys | Type::DictItems)
}

fn is_set_like(value: &Value) -> bool {
    is_set_view(value) || set::storage(value).is_some()
}

/// Whether the container's answer to each of the items is `expected`.
fn answers_all(vm: &mut Vm, container: &Value, items: &Value, expected: bool) -> PyResult<bool> {
    let iterator = vm.iter(&set::in_any_order(items))?;
    while let Some(item) = vm.next(&iterator)? {
        if vm.contains(container, &item)? != expected {
            return Ok(false);
        }
    }
    Ok(true)
}

fn compare(vm: &mut Vm, op: CompareOp, view: &Value, other: &Value) -> PyResult {
    if !is_set_like(other) {
        return Ok(Value::NotImplemented);
    }
    let lens = [vm.len(view)?, vm.len(other)?];
    let holds = set::compare_by_inclusion(op, [view, other], lens, |part, whole| answers_all(vm, whole, part, true))?;
    Ok(holds.into())
}

fn is_disjoint(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (view, other) = (&args[0], &args[1]);
    if view.is(other) {
        return Ok((vm.len(view)? == 0).into());
    }
    let is_other_larger = is_set_like(other) && vm.len(other)? > vm.len(view)?;
    let (container, items) = if is_other_larger { (other, view) } else { (view, other) };
    Ok(answers_all(vm, container, items, false)?.into())
}

fn combine(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    if op == BinaryOp::And {
        return if is_set_view(left) { intersect(vm, left, right) } else { intersect(vm, right, left) };
    }
    if op == BinaryOp::Xor && [left, right].iter().all(|view| view.builtin_type() == Type::DictItems) {
        return unsupported!(vm, "`^` between the items of two dicts");
    }
    let result = Set::new();
    let keyed = left.as_record(Type::DictKeys).map(|keys| keys.field(0)).filter(|dict| matches!(dict, Value::Dict(_)));
    vm.set_update(&result, keyed.as_ref().unwrap_or(left))?;
    set::update_by(vm, op, &result, right)?;
    Ok(Value::Set(result))
}

fn intersect(vm: &mut Vm, view: &Value, other: &Value) -> PyResult {
    let len = vm.len(view)?;
    let (container, items) = match other {
        Value::Set(members) if len <= members.len() => {
            return vm.call_method(other, name!("intersection"), std::slice::from_ref(view));
        }
        _ if is_set_view(other) && vm.len(other)? > len => (other, view),
        _ => (view, other),
    };
    let result = Set::new();
    set::storage(items).inspect(|source| result.follow_order_of(source));
    vm.for_each(&set::in_any_order(items), |vm, item| {
        if contains(vm, container, &item)? { vm.set_add(&result, item) } else { Ok(()) }
    })?;
    Ok(Value::Set(result))
}
