//! `slice`, and the positions that one selects.

use crate::data::prelude::*;
use crate::data::protocol::define_comparisons;

pub(super) fn register(builtins: &Builtins) {
    define_comparisons!(builtins.define(Type::Slice), compare)
        .constructor(construct)
        .field("start", 0)
        .field("stop", 1)
        .field("step", 2)
        .method("indices", Arity::One, indices)
        .slot("__repr__", Arity::Zero, |vm, args| Ok(Value::str(format!("slice{}", vm.repr(&as_tuple(&args[0]))?))));
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("slice", args.rest(), 1, 3)?;
    let order = if args.len() == 2 { [2, 1, 3] } else { [1, 2, 3] };
    Ok(vm.new_record(Type::Slice, order.map(|at| args.get(at).cloned().into())))
}

fn as_tuple(slice: &Value) -> Value {
    Value::tuple([0, 1, 2].map(|at| slice.field(at).or_none()))
}

fn compare(vm: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> PyResult {
    match right.as_record(Type::Slice) {
        Some(_) => vm.compare(op, &as_tuple(left), &as_tuple(right)),
        None => Ok(Value::NotImplemented),
    }
}

fn indices(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let len = match vm.integer(&args[1])? {
        Value::Int(..0) => return raise!(vm, ValueError, "length should not be negative"),
        Value::Int(len) => len as usize,
        _ => return unsupported!(vm, "slice.indices() of a huge length"),
    };
    let Selection { start, stop, step, .. } = Slice::of(vm, &args[0])?.within(len);
    if step.unsigned_abs() == i64::MAX as u64 {
        return unsupported!(vm, "slice.indices() with a huge step");
    }
    Ok(Value::tuple([start.into(), stop.into(), step.into()]))
}

/// One bound of a slice, or of a search in a text.
#[inline]
pub(in crate::data) fn clamp_bound(vm: &mut Vm, bound: &Value) -> PyResult<Option<i64>> {
    match bound {
        Value::None | Value::Null => Ok(None),
        Value::Int(bound) => Ok(Some(*bound)),
        _ if vm.has_index(bound) => vm.clamped_index(bound).map(Some),
        _ => raise!(vm, TypeError, "slice indices must be integers or None or have an __index__ method"),
    }
}

/// A slice whose parts are machine integers. Converting them may run code that resizes the sequence, so its
/// length comes in afterwards.
#[derive(Clone, Copy)]
pub(super) struct Slice {
    start: Option<i64>,
    stop: Option<i64>,
    pub step: i64,
}

impl Slice {
    /// Nothing if the key is no slice.
    pub fn unpack(vm: &mut Vm, key: &Value) -> PyResult<Option<Self>> {
        key.as_record(Type::Slice).map(|_| Self::of(vm, key)).transpose()
    }

    fn of(vm: &mut Vm, slice: &Value) -> PyResult<Self> {
        let step = clamp_bound(vm, &slice.field(2))?.unwrap_or(1).max(-i64::MAX);
        if step == 0 {
            return raise!(vm, ValueError, "slice step cannot be zero");
        }
        Ok(Self { start: clamp_bound(vm, &slice.field(0))?, stop: clamp_bound(vm, &slice.field(1))?, step })
    }

    pub fn within(self, len: usize) -> Selection {
        let (len, step) = (len as i64, self.step);
        let (lowest, highest) = if step < 0 { (-1, len - 1) } else { (0, len) };
        let (first, last) = if step < 0 { (highest, lowest) } else { (lowest, highest) };
        let resolve = |bound: i64| if bound < 0 { bound + len } else { bound }.clamp(lowest, highest);
        let (start, stop) = (self.start.map_or(first, resolve), self.stop.map_or(last, resolve));
        Selection { start, stop, step, len: super::range::count_steps(start, stop, step) as usize }
    }
}

/// The positions that a slice selects in a sequence of some length.
#[derive(Clone, Copy)]
pub(super) struct Selection {
    pub start: i64,
    pub stop: i64,
    pub step: i64,
    pub len: usize,
}

impl Selection {
    pub fn positions(self) -> impl DoubleEndedIterator<Item = usize> {
        (0..self.len as i64).map(move |nth| (self.start + nth * self.step) as usize)
    }

    pub fn pick<T: Clone>(self, items: &[T]) -> impl Iterator<Item = T> {
        self.positions().map(|position| items[position].clone())
    }
}
