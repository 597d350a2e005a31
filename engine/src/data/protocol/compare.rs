//! Comparison and identity.

use std::cmp::Ordering;

use crate::data::prelude::*;
use crate::data::{mapping, number, scalar_compare, sequence, set};

/// The integers of which CPython keeps one object each.
const SHARED_INTEGERS: std::ops::RangeInclusive<i64> = -5..=256;

/// Gives a type its six comparisons, from one function of `(vm, operator, left, right)`.
macro_rules! define_comparisons {
    ($builder:expr, $function:path) => {
        define_comparisons!($builder, $function, Lt Le Eq Ne Gt Ge)
    };
    ($builder:expr, $function:path, $($op:ident)*) => {
        $builder$(.slot(CompareOp::$op.method(), Arity::One, |vm, args| {
            $function(vm, CompareOp::$op, &args[0], &args[1])
        }))*
    };
}
pub(in crate::data) use define_comparisons;

pub(super) fn register(builtins: &Builtins) {
    use crate::types::Type::*;
    for owner in [NoneType, Int, Float, Str, Bytes, Tuple, List, Dict, Set, FrozenSet, Range] {
        define_comparisons!(builtins.define(owner), compare_method);
    }
}

fn compare_method(vm: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> PyResult {
    match (left.base(), right.base()) {
        // It is `float` that knows how to compare the two.
        (Value::False | Value::True | Value::Int(_) | Value::BigInt(_), Value::Float(_)) => Ok(Value::NotImplemented),
        (left, right) => compare_builtins(vm, op, left, right),
    }
}

/// The order of two numbers, two `str` or two `bytes`.
pub(in crate::data) fn plain_order(left: &Value, right: &Value) -> Option<Ordering> {
    match (left, right) {
        (Value::Str(left), Value::Str(right)) => Some(str::cmp(left, right)),
        (Value::Bytes(left), Value::Bytes(right)) => Some(left.cmp(right)),
        _ => number::order(left, right),
    }
}

/// Compares exact builtin values; any others give `NotImplemented`.
fn compare_builtins(vm: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> PyResult {
    use Value::*;
    let holds = match (left, right) {
        (False | True | Int(_) | BigInt(_) | Float(_), False | True | Int(_) | BigInt(_) | Float(_))
        | (Str(_), Str(_))
        | (Bytes(_), Bytes(_)) => {
            vm.spend_on_scan(left)?;
            op.holds(plain_order(left, right))
        }
        (Tuple(_), Tuple(_)) | (List(_), List(_)) => return vm.nested(|vm| sequence::compare(vm, op, left, right)),
        (Set(left) | FrozenSet(left), Set(right) | FrozenSet(right)) => {
            vm.nested(|vm| set::compare(vm, op, left, right))?
        }
        (Dict(left), Dict(right)) if op.is_equality() => {
            op.given_equal(vm.nested(|vm| mapping::are_equal(vm, left, right))?)
        }
        (Range(left), Range(right)) if op.is_equality() => op.given_equal(left.identity() == right.identity()),
        (None, None) if op.is_equality() => op.given_equal(true),
        _ => return Ok(NotImplemented),
    };
    Ok(holds.into())
}

/// Whether CPython may have made one object of two that are distinct here, as it does with equal constants.
fn may_be_shared(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::Tuple(left), Value::Tuple(right)) => {
            let are_alike = |(left, right): (&Value, &Value)| match (left, right) {
                (Value::Tuple(_), Value::Tuple(_)) => true,
                _ => left.is_leaf() && left.is(right) || may_be_shared(left, right),
            };
            left.len() == right.len() && left.iter().zip(right.iter()).all(are_alike)
        }
        (Value::FrozenSet(left), Value::FrozenSet(right)) => left.len() == right.len(),
        _ if let Some(parts) = number::complex_parts(left) => number::complex_parts(right) == Some(parts),
        (Value::Str(_), Value::Str(_)) | (Value::Bytes(_), Value::Bytes(_)) | (Value::BigInt(_), Value::BigInt(_)) => {
            plain_order(left, right) == Some(Ordering::Equal)
        }
        _ => false,
    }
}

impl Vm {
    /// `left < right` and the like.
    pub fn compare(&mut self, op: CompareOp, left: &Value, right: &Value) -> PyResult {
        if let Some(holds) = scalar_compare(op, left, right) {
            return Ok(holds.into());
        }
        let result = compare_builtins(self, op, left, right)?;
        if !matches!(result, Value::NotImplemented) {
            return Ok(result);
        }
        if !(left.is_leaf() && right.is_leaf())
            && let Some(result) = self.nested(|vm| vm.compare_by_methods(op, left, right))?
        {
            return Ok(result);
        }
        if op.is_equality() {
            return Ok(op.given_equal(left.is(right)).into());
        }
        let (symbol, left, right) = (op.symbol(), self.type_name(left), self.type_name(right));
        raise!(self, TypeError, "'{symbol}' not supported between instances of '{left}' and '{right}'")
    }

    fn compare_by_methods(&mut self, op: CompareOp, left: &Value, right: &Value) -> PyResult<Option<Value>> {
        let (left_class, right_class) = (self.class_of(left), self.class_of(right));
        let mut attempts = [(op, left, right), (op.swapped(), right, left)];
        if !Rc::ptr_eq(&left_class, &right_class) && right_class.is_subclass_of(&left_class) {
            attempts.reverse();
        }
        for (op, receiver, other) in attempts {
            let method = self.lookup_special(receiver, op.method())?;
            if let Some(result) = self.try_method(method.as_ref(), receiver, other)? {
                return Ok(Some(result));
            }
        }
        Ok(None)
    }

    /// The truth of a comparison.
    #[inline]
    pub(in crate::data) fn holds(&mut self, op: CompareOp, left: &Value, right: &Value) -> PyResult<bool> {
        if let Some(holds) = scalar_compare(op, left, right) {
            return Ok(holds);
        }
        let result = self.compare(op, left, right)?;
        self.truth(&result)
    }

    /// Equality as containers see it: an object equals itself without being asked.
    pub fn equals(&mut self, left: &Value, right: &Value) -> PyResult<bool> {
        match left {
            _ if !left.is(right) => self.holds(CompareOp::Eq, left, right),
            Value::Float(number) if number.get().is_nan() => unsupported!(self, "the identity of a NaN"),
            _ => Ok(true),
        }
    }

    /// `left is right`. It halts where only CPython's allocation decides.
    pub fn is_identical(&mut self, left: &Value, right: &Value) -> PyResult<bool> {
        let is_unknown = match (left, right) {
            (Value::Int(left), Value::Int(right)) => left == right && !SHARED_INTEGERS.contains(left),
            (Value::Float(_), Value::Float(_)) => left.is(right),
            (Value::Str(left), Value::Str(right)) if left.is_empty() && right.is_empty() => return Ok(true),
            _ => !left.is(right) && may_be_shared(left, right),
        };
        if is_unknown {
            return unsupported!(self, "the identity of equal '{}' objects", self.type_name(left));
        }
        Ok(left.is(right))
    }

    /// Charges for one native pass over a text or a big integer.
    pub(in crate::data) fn spend_on_scan(&mut self, value: &Value) -> PyResult<()> {
        const BYTES_PER_UNIT: usize = 16;
        let bytes = match value.base() {
            Value::Str(text) => text.len(),
            Value::Bytes(bytes) => bytes.len(),
            Value::BigInt(number) => number.bits() as usize / 8,
            _ => 0,
        };
        self.spend(bytes / BYTES_PER_UNIT)
    }
}
