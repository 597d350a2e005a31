//! What the builtin sequences share. Functions here take exact builtin values, unless they say otherwise.

mod list;
mod range;
mod slice;
mod sort;

use std::ops;

pub(super) use list::assign;
pub use range::Range;
pub(super) use slice::clamp_bound;
pub(super) use sort::{are_totally_ordered, sort};

use self::slice::{Selection, Slice};
use super::prelude::*;
use crate::value::NativeFn;

pub(super) fn register(builtins: &Builtins) {
    let repeat_method: NativeFn = |vm, args| repeat(vm, args[0].base(), &args[1]);
    for owner in [Type::Str, Type::Bytes, Type::Tuple, Type::List] {
        builtins
            .define(owner)
            .slot("__add__", Arity::One, |vm, args| concatenate(vm, &args[0], &args[1]))
            .slot("__mul__", Arity::One, repeat_method)
            .slot("__rmul__", Arity::One, repeat_method);
    }
    for owner in [Type::Tuple, Type::List] {
        builtins
            .define(owner)
            .method("index", Arity::Between(1, 3), index)
            .method("count", Arity::One, count)
            .generic();
    }
    builtins.define(Type::Tuple).constructor(construct_tuple);
    list::register(builtins);
    range::register(builtins);
    slice::register(builtins);
}

fn construct_tuple(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("tuple", vm.constructor_arguments(args), 0, 1)?;
    let tuple = match args.get(1) {
        None => Value::tuple([]),
        Some(tuple @ Value::Tuple(_)) => tuple.clone(),
        Some(iterable) => Value::tuple(vm.collect_unhinted(iterable)?),
    };
    Ok(Instance::extend(args.class(), tuple))
}

/// Lends the items of a tuple or a list. `visit` must not run Python code.
fn with_items<T>(sequence: &Value, visit: impl FnOnce(&[Value]) -> T) -> T {
    match sequence {
        Value::Tuple(tuple) => visit(tuple),
        Value::List(list) => visit(&list.items()),
        _ => visit(&[]),
    }
}

/// A new tuple or list, whichever `model` is.
fn alike(model: &Value, items: Vec<Value>) -> Value {
    if let Value::Tuple(_) = model { Value::tuple(items) } else { Value::list(items) }
}

fn len(sequence: &Value) -> usize {
    sequence.builtin_len().unwrap_or_default()
}

/// How much memory a sequence takes, in items or bytes.
fn size(sequence: &Value) -> usize {
    if let Value::Str(text) = sequence { text.len() } else { len(sequence) }
}

/// The item at a position, unless that is past the end.
#[inline(always)]
pub(super) fn item_at(sequence: &Value, position: usize) -> Option<Value> {
    match sequence {
        Value::List(list) => list.items().get(position).cloned(),
        Value::Tuple(tuple) => tuple.get(position).cloned(),
        _ => computed_item_at(sequence, position),
    }
}

#[inline(never)]
fn computed_item_at(sequence: &Value, position: usize) -> Option<Value> {
    match sequence {
        Value::Str(text) if text.is_ascii() => text.as_bytes().get(position).map(|&byte| character(byte.into())),
        Value::Str(text) => text.chars().nth(position).map(character),
        Value::Bytes(bytes) => bytes.get(position).map(|&byte| i64::from(byte).into()),
        Value::Range(range) => (position < range.len()).then(|| range.at(position).into()),
        _ => None,
    }
}

/// A `str` of one character. CPython keeps one object for each of the first 256.
#[inline]
pub(super) fn character(c: char) -> Value {
    thread_local! {
        static SHARED: &'static [Rc<Str>] = ('\0'..'\u{100}').map(|c| Str::intern(c.encode_utf8(&mut [0; 4]))).collect::<Vec<_>>().leak();
    }
    SHARED.with(|shared| shared.get(c as usize)).map_or_else(|| Str::new(c.to_string()), Rc::clone).into()
}

/// The position that an index means, counting from the end if it is negative.
#[inline]
pub(super) fn position(index: i64, len: usize) -> Option<usize> {
    usize::try_from(if index < 0 { index + len as i64 } else { index }).ok().filter(|&position| position < len)
}

#[inline(never)]
fn bad_index<T>(vm: &mut Vm, sequence: Type, key: &Value) -> PyResult<T> {
    let kind = vm.type_name(key);
    match sequence {
        Type::Str => raise!(vm, TypeError, "string indices must be integers, not '{kind}'"),
        Type::Bytes => raise!(vm, TypeError, "byte indices must be integers or slices, not {kind}"),
        _ => raise!(vm, TypeError, "{} indices must be integers or slices, not {kind}", sequence.name()),
    }
}

#[inline(never)]
pub(super) fn get_item(vm: &mut Vm, sequence: &Value, key: &Value) -> PyResult {
    if matches!(sequence, Value::Str(text) if !text.is_ascii()) {
        vm.spend_on_scan(sequence)?;
    }
    if let Some(slice) = Slice::unpack(vm, key)? {
        return select(vm, sequence, slice.within(len(sequence)));
    }
    if !vm.has_index(key) {
        return bad_index(vm, sequence.builtin_type(), key);
    }
    let index = match sequence {
        Value::Range(_) => vm.clamped_index(key)?,
        _ => vm.index_sized(key, Type::IndexError)?,
    };
    if let Some(item) = position(index, len(sequence)).and_then(|position| item_at(sequence, position)) {
        return Ok(item);
    }
    match sequence {
        Value::Str(_) => raise!(vm, IndexError, "string index out of range"),
        Value::Bytes(_) => raise!(vm, IndexError, "index out of range"),
        Value::Range(_) => raise!(vm, IndexError, "range object index out of range"),
        _ => raise!(vm, IndexError, "{} index out of range", sequence.builtin_type().name()),
    }
}

#[inline(never)]
fn select(vm: &mut Vm, sequence: &Value, selection: Selection) -> PyResult {
    if let Value::Range(range) = sequence {
        return range.select(vm, selection);
    }
    if selection.step == 1 && selection.len == len(sequence) && !matches!(sequence, Value::List(_)) {
        return Ok(sequence.clone());
    }
    if let (Value::Str(_), 1, 1) = (sequence, selection.len, selection.step) {
        return Ok(item_at(sequence, selection.start as usize).into());
    }
    vm.reserve(selection.len)?;
    Ok(match sequence {
        Value::Str(text) if text.is_ascii() && selection.step == 1 => {
            Value::str(&text[selection.start as usize..][..selection.len])
        }
        Value::Str(text) if text.is_ascii() => {
            Value::str(selection.pick(text.as_bytes()).map(char::from).collect::<String>())
        }
        Value::Str(text) => Value::str(selection.pick(&text.chars().collect::<Vec<_>>()).collect::<String>()),
        Value::Bytes(bytes) => Value::bytes(selection.pick(bytes).collect::<Vec<_>>()),
        _ if selection.step == 1 => {
            alike(sequence, with_items(sequence, |items| items[selection.start as usize..][..selection.len].to_vec()))
        }
        _ => alike(sequence, with_items(sequence, |items| selection.pick(items).collect())),
    })
}

/// `left + right`, where `right` may be anything.
pub(super) fn concatenate(vm: &mut Vm, left: &Value, right: &Value) -> PyResult {
    let kind = left.builtin_type();
    if kind == Type::Bytes && right.builtin_type() == Type::ByteArray {
        return concatenate(vm, left, &right.field(0));
    }
    if right.builtin_type() != kind {
        let (name, other) = (kind.name(), vm.type_name(right));
        return match kind {
            Type::Bytes => raise!(vm, TypeError, "can't concat {other} to {}", vm.type_name(left)),
            _ => raise!(vm, TypeError, "can only concatenate {name} (not \"{other}\") to {name}"),
        };
    }
    let (left, right) = (left.base(), right.base());
    if kind != Type::List && (len(left) == 0 || len(right) == 0) {
        return Ok(if len(right) == 0 { left } else { right }.clone());
    }
    vm.reserve(size(left) + size(right))?;
    Ok(match (left, right) {
        (Value::Str(left), Value::Str(right)) => left.followed_by(right).into(),
        (Value::Bytes(left), Value::Bytes(right)) => Value::bytes([&left[..], &right[..]].concat()),
        _ => {
            let joined = |left: &[Value]| with_items(right, |right| left.iter().chain(right).cloned().collect());
            alike(left, with_items(left, joined))
        }
    })
}

pub(super) fn repeat(vm: &mut Vm, sequence: &Value, count: &Value) -> PyResult {
    let count = vm.index_sized(count, Type::OverflowError)?.max(0) as usize;
    if count == 1 && !matches!(sequence, Value::List(_)) {
        return Ok(sequence.clone());
    }
    let total = size(sequence).saturating_mul(count);
    vm.reserve(total)?;
    Ok(match sequence {
        Value::Str(text) => Value::str(text.repeat(count)),
        Value::Bytes(bytes) => Value::bytes(bytes.repeat(count)),
        _ => alike(sequence, with_items(sequence, |items| items.iter().cycle().take(total).cloned().collect())),
    })
}

/// Compares two tuples or two lists by their first unequal items.
pub(super) fn compare(vm: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> PyResult {
    if op.is_equality() && matches!(left, Value::List(_)) && len(left) != len(right) {
        return Ok(op.given_equal(false).into());
    }
    let mut position = 0;
    while let (Some(a), Some(b)) = (item_at(left, position), item_at(right, position)) {
        vm.spend(1)?;
        if !vm.equals(&a, &b)? {
            break;
        }
        position += 1;
    }
    // Comparing the items may have changed the lists.
    match (item_at(left, position), item_at(right, position)) {
        (Some(_), Some(_)) if op.is_equality() => Ok(op.given_equal(false).into()),
        (Some(a), Some(b)) => vm.compare(op, &a, &b),
        _ => Ok(op.holds(Some(len(left).cmp(&len(right)))).into()),
    }
}

/// The first of the positions that holds an item equal to `wanted`.
pub(super) fn find(
    vm: &mut Vm,
    sequence: &Value,
    wanted: &Value,
    positions: ops::Range<usize>,
) -> PyResult<Option<usize>> {
    if let (Value::Range(range), Value::Int(number)) = (sequence, wanted) {
        return Ok(range.position_of(*number).filter(|position| positions.contains(position)));
    }
    for (position, item) in positions.map_while(|position| Some((position, item_at(sequence, position)?))) {
        vm.spend(1)?;
        if vm.equals(&item, wanted)? {
            return Ok(Some(position));
        }
    }
    Ok(None)
}

fn index(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let sequence = args[0].base();
    let mut bounds = [0, i64::MAX];
    for (bound, argument) in bounds.iter_mut().zip(&args[2..]) {
        if !vm.has_index(argument) {
            return raise!(vm, TypeError, "slice indices must be integers or have an __index__ method");
        }
        *bound = vm.clamped_index(argument)?;
    }
    let [start, stop] = bounds.map(|bound| if bound < 0 { (bound + len(sequence) as i64).max(0) } else { bound });
    let kind = sequence.builtin_type().name();
    match find(vm, sequence, &args[1], start as usize..stop as usize)? {
        Some(position) => Ok(position.into()),
        None => raise!(vm, ValueError, "{kind}.index(x): x not in {kind}"),
    }
}

fn count(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (mut count, mut start) = (0usize, 0);
    while let Some(position) = find(vm, args[0].base(), &args[1], start..usize::MAX)? {
        (count, start) = (count + 1, position + 1);
    }
    Ok(count.into())
}
