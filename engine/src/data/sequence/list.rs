//! What changes a `list`.

use std::mem::{replace, take};

use super::slice::Slice;
use super::{bad_index, find, position, repeat, sort};
use crate::data::prelude::*;
use crate::value::List;
use crate::value::heap::Container;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::List)
        .constructor(|_, args| Ok(Instance::extend(args.class(), Value::list([]))))
        .slot("__init__", Arity::Any, initialize)
        .slot("__iadd__", Arity::One, |vm, args| extend(vm, args).map(|_| args[0].clone()))
        .slot("__imul__", Arity::One, repeat_in_place)
        .method("append", Arity::One, |_, args| {
            receiver(args).items_mut().push(args[1].clone());
            Ok(Value::None)
        })
        .method("clear", Arity::Zero, |_, args| {
            receiver(args).empty();
            Ok(Value::None)
        })
        .method("copy", Arity::Zero, |vm, args| vm.collect(args[0].base()).map(Value::list))
        .method("extend", Arity::One, extend)
        .method("insert", Arity::Between(2, 2), insert)
        .method("pop", Arity::Between(0, 1), pop)
        .method("remove", Arity::One, remove)
        .method("reverse", Arity::Zero, |vm, args| {
            spend_on_move(vm, receiver(args))?;
            receiver(args).items_mut().reverse();
            Ok(Value::None)
        })
        .method("sort", Arity::Any, |vm, args| sort(vm, receiver(args), args.rest()).map(|()| Value::None));
}

fn receiver(args: Args<'_>) -> &List {
    let Value::List(list) = args.positional[0].base() else {
        unreachable!("descriptors check the type of their receiver")
    };
    list
}

/// Charges for shifting the items in memory.
fn spend_on_move(vm: &mut Vm, list: &List) -> PyResult<()> {
    const ITEMS_PER_UNIT: usize = 64;
    let len = list.items().len();
    vm.spend(len / ITEMS_PER_UNIT)
}

fn initialize(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let has_own_new = !vm.inherits_special(&args[0], name!("__new__"), Type::List);
    vm.check_count("list", if has_own_new { Args::new(&args[1..]) } else { args.rest() }, 0, 1)?;
    receiver(args).empty();
    if args.len() > 1 { extend(vm, args) } else { Ok(Value::None) }
}

fn extend(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let source = if args[0].is(&args[1]) { args[1].base() } else { &args[1] };
    vm.list_extend(receiver(args), source).map(|()| Value::None)
}

impl Vm {
    /// `list.extend(iterable)`. The items that came before an error stay in the list.
    pub fn list_extend(&mut self, list: &List, iterable: &Value) -> PyResult<()> {
        if let Value::List(_) | Value::Tuple(_) = iterable {
            let items = self.collect(iterable)?;
            list.items_mut().extend(items);
            return Ok(());
        }
        let iterator = self.iter(iterable)?;
        self.ask_length_hint(iterable)?;
        while let Some(item) = self.next(&iterator)? {
            list.items_mut().push(item);
        }
        Ok(())
    }
}

fn repeat_in_place(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if let Value::List(repeated) = repeat(vm, args[0].base(), &args[1])? {
        std::mem::swap(&mut *receiver(args).items_mut(), &mut *repeated.items_mut());
    }
    Ok(args[0].clone())
}

fn insert(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let index = vm.index(&args[1])?;
    spend_on_move(vm, receiver(args))?;
    let mut items = receiver(args).items_mut();
    let len = items.len() as i64;
    items.insert(if index < 0 { index + len } else { index }.clamp(0, len) as usize, args[2].clone());
    Ok(Value::None)
}

fn pop(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let index = args.get(1).map_or(Ok(-1), |index| vm.index(index))?;
    let len = receiver(args).items().len();
    match position(index, len) {
        Some(position) => remove_at(vm, receiver(args), position),
        None if len == 0 => raise!(vm, IndexError, "pop from empty list"),
        None => raise!(vm, IndexError, "pop index out of range"),
    }
}

fn remove(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match find(vm, args[0].base(), &args[1], 0..usize::MAX)? {
        Some(position) => remove_at(vm, receiver(args), position).map(|_| Value::None),
        None => raise!(vm, ValueError, "list.remove(x): x not in list"),
    }
}

/// Takes out an item, unless a comparison has shortened the list meanwhile.
fn remove_at(vm: &mut Vm, list: &List, position: usize) -> PyResult {
    let len = list.items().len();
    if position + 1 < len {
        spend_on_move(vm, list)?;
    }
    Ok((position < len).then(|| list.items_mut().remove(position)).into())
}

/// `list[key] = value`, or `del list[key]` if there is no value.
pub(in crate::data) fn assign(vm: &mut Vm, list: &List, key: &Value, value: Option<Value>) -> PyResult<()> {
    if let Some(slice) = Slice::unpack(vm, key)? {
        return assign_slice(vm, list, slice, value);
    }
    if !vm.has_index(key) {
        return bad_index(vm, Type::List, key);
    }
    let index = vm.index_sized(key, Type::IndexError)?;
    let Some(position) = position(index, list.items().len()) else {
        return raise!(vm, IndexError, "list assignment index out of range");
    };
    let old = match value {
        Some(value) => replace(&mut list.items_mut()[position], value),
        None => remove_at(vm, list, position)?,
    };
    heap::release(old);
    Ok(())
}

fn assign_slice(vm: &mut Vm, list: &List, slice: Slice, value: Option<Value>) -> PyResult<()> {
    let new = value.map(|value| vm.collect_or(&value, "must assign iterable to extended slice")).transpose()?;
    spend_on_move(vm, list)?;
    let selection = slice.within(list.items().len());
    vm.spend(selection.len)?;
    if slice.step == 1 {
        let span = selection.start as usize..selection.start as usize + selection.len;
        let mut old: Vec<_> = list.items_mut().splice(span, new.unwrap_or_default()).collect();
        heap::release_backwards(&mut old);
        return Ok(());
    }
    let old: Vec<_> = match new {
        Some(new) if new.len() != selection.len => {
            let (given, needed) = (new.len(), selection.len);
            heap::release_all(new);
            return raise!(
                vm,
                ValueError,
                "attempt to assign sequence of size {given} to extended slice of size {needed}"
            );
        }
        Some(new) => {
            selection.positions().zip(new).map(|(at, item)| replace(&mut list.items_mut()[at], item)).collect()
        }
        None => {
            let mut items = list.items_mut();
            let mut old: Vec<_> = selection.positions().map(|at| take(&mut items[at])).collect();
            items.retain(|item| !item.is_null());
            if slice.step < 0 {
                old.reverse();
            }
            old
        }
    };
    old.into_iter().for_each(heap::release);
    Ok(())
}
