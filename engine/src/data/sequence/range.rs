//! `range`, as far as its numbers fit a machine word.

use super::slice::Selection;
use crate::data::NativeIterator;
use crate::data::prelude::*;

/// A Python `range`.
pub struct Range {
    /// The first number.
    pub start: i64,
    /// The bound, which is left out.
    pub stop: i64,
    /// The distance between numbers; never zero.
    pub step: i64,
    len: usize,
}

pub(super) fn count_steps(start: i64, stop: i64, step: i64) -> u64 {
    let is_empty = if step > 0 { start >= stop } else { start <= stop };
    match step.unsigned_abs() {
        _ if is_empty => 0,
        // The commonest, and a division takes long.
        1 => start.abs_diff(stop),
        stride => (start.abs_diff(stop) - 1) / stride + 1,
    }
}

impl Range {
    /// Nothing if its length does not fit a machine word.
    #[inline]
    pub(in crate::data) fn of(start: i64, stop: i64, step: i64) -> Option<Value> {
        let len = i64::try_from(count_steps(start, stop, step)).ok()? as usize;
        Some(Value::Range(Rc::new(Self { start, stop, step, len })))
    }

    fn create(vm: &mut Vm, parts: [Option<i64>; 3]) -> PyResult {
        if let [Some(start), Some(stop), Some(step)] = parts
            && let Some(range) = Self::of(start, stop, step)
        {
            return Ok(range);
        }
        unsupported!(vm, "ranges beyond 64 bits")
    }

    #[inline]
    pub(in crate::data) fn len(&self) -> usize {
        self.len
    }

    #[inline]
    pub(in crate::data) fn at(&self, position: usize) -> i64 {
        self.start.wrapping_add(self.step.wrapping_mul(position as i64))
    }

    /// What equal ranges have in common: the length, then the start and the step where they matter.
    pub(in crate::data) fn identity(&self) -> [Option<i64>; 3] {
        [Some(self.len as i64), (self.len > 0).then_some(self.start), (self.len > 1).then_some(self.step)]
    }

    pub(super) fn position_of(&self, number: i64) -> Option<usize> {
        let position = count_steps(self.start, number, self.step) as usize;
        (position < self.len && self.at(position) == number).then_some(position)
    }

    pub(super) fn select(&self, vm: &mut Vm, selection: Selection) -> PyResult {
        let number_at = |position: i64| position.checked_mul(self.step)?.checked_add(self.start);
        let step = self.step.checked_mul(selection.step).filter(|step| step.unsigned_abs() < i64::MAX as u64);
        Self::create(vm, [number_at(selection.start), number_at(selection.stop), step])
    }
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Range)
        .constructor(construct)
        .member("start", |_, range| Ok(receiver(range).start.into()))
        .member("stop", |_, range| Ok(receiver(range).stop.into()))
        .member("step", |_, range| Ok(receiver(range).step.into()))
        .method("count", Arity::One, super::count)
        .method("index", Arity::One, index)
        .method("__reversed__", Arity::Zero, |_, args| Ok(NativeIterator::over_range(receiver(&args[0]), true)));
}

fn receiver(value: &Value) -> &Range {
    let Value::Range(range) = value else { unreachable!("descriptors check the type of their receiver") };
    range
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("range", args.rest(), 1, 3)?;
    let mut parts = [Some(0), None, Some(1)];
    for (part, argument) in parts[usize::from(args.len() == 2)..].iter_mut().zip(&args[1..]) {
        *part = if let Value::Int(number) = vm.integer(argument)? { Some(number) } else { None };
    }
    if parts[2] == Some(0) {
        return raise!(vm, ValueError, "range() arg 3 must not be zero");
    }
    Range::create(vm, parts)
}

fn index(vm: &mut Vm, args: Args<'_>) -> PyResult {
    match (super::find(vm, &args[0], &args[1], 0..usize::MAX)?, &args[1]) {
        (Some(position), _) => Ok(position.into()),
        (None, Value::False | Value::True | Value::Int(_) | Value::BigInt(_)) => {
            raise!(vm, ValueError, "range.index(x): x not in range")
        }
        (None, _) => raise!(vm, ValueError, "sequence.index(x): x not in sequence"),
    }
}
