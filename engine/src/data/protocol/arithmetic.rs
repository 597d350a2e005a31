//! Which operand's method answers an arithmetic operator.

use std::slice::from_ref;

use super::{UnaryOp, native_owner};
use crate::data::prelude::*;
use crate::data::{number, sequence, text};

/// Whether the method concatenates or repeats a builtin sequence. Those come after all numeric methods.
fn is_sequence_method(op: BinaryOp, method: &Value) -> bool {
    matches!(op, BinaryOp::Add | BinaryOp::Multiply)
        && matches!(native_owner(method), Some(Type::Str | Type::Bytes | Type::ByteArray | Type::Tuple | Type::List))
}

impl Vm {
    /// `left + right`, `left += right` and the like.
    #[inline]
    pub fn binary(&mut self, op: BinaryOp, in_place: bool, left: &Value, right: &Value) -> PyResult {
        number::scalar_operation(op, left, right).map_or_else(|| self.binary_on_objects(op, in_place, left, right), Ok)
    }

    #[inline(never)]
    fn binary_on_objects(&mut self, op: BinaryOp, in_place: bool, left: &Value, right: &Value) -> PyResult {
        match (op, left, right) {
            (BinaryOp::Add, Value::Str(_), Value::Str(_)) | (BinaryOp::Add, Value::Tuple(_), Value::Tuple(_)) => {
                return sequence::concatenate(self, left, right);
            }
            (BinaryOp::Add, Value::List(_), Value::List(_)) if !in_place => {
                return sequence::concatenate(self, left, right);
            }
            (BinaryOp::Multiply, Value::Str(_) | Value::List(_), Value::Int(_)) if !in_place => {
                return sequence::repeat(self, left, right);
            }
            // Only an instance of a subclass of `str` would be asked first.
            (BinaryOp::Remainder, Value::Str(_), _) if right.is_leaf() || matches!(right, Value::Tuple(_)) => {
                return text::interpolate(self, op, left, right);
            }
            _ => {}
        }
        if let Some(result) = number::on_exact_numbers(self, op, left, right)? {
            return Ok(result);
        }
        if in_place && let Some(result) = self.try_in_place(op, left, right)? {
            return Ok(result);
        }
        if let Some(result) = self.try_numeric(op, left, right)? {
            return Ok(result);
        }
        if let Some(result) = self.try_sequence(op, in_place, left, right)? {
            return Ok(result);
        }
        let suffix = match op {
            _ if in_place => "=",
            BinaryOp::Power => " or pow()",
            _ => "",
        };
        let (symbol, left, right) = (op.symbol(), self.type_name(left), self.type_name(right));
        raise!(self, TypeError, "unsupported operand type(s) for {symbol}{suffix}: '{left}' and '{right}'")
    }

    /// Calls a method of an operator or comparison. Gives nothing if it is absent or declines.
    pub(in crate::data) fn try_method(
        &mut self,
        method: Option<&Value>,
        receiver: &Value,
        other: &Value,
    ) -> PyResult<Option<Value>> {
        let Some(method) = method else { return Ok(None) };
        let result = self.call_unbound(method, receiver, from_ref(other))?;
        Ok((!matches!(result, Value::NotImplemented)).then_some(result))
    }

    fn try_in_place(&mut self, op: BinaryOp, left: &Value, right: &Value) -> PyResult<Option<Value>> {
        // A subclass of `list` inherits `+=` as a numeric method.
        let is_early = op == BinaryOp::Add && left.as_instance().is_some();
        let method = self.lookup_special(left, op.in_place_method())?;
        self.try_method(method.filter(|method| is_early || !is_sequence_method(op, method)).as_ref(), left, right)
    }

    /// The operator's method on the value's type, unless the type takes part as a sequence only.
    fn numeric_method(&mut self, op: BinaryOp, value: &Value, name: &Str, twin: &Str) -> PyResult<Option<Value>> {
        let method = self.lookup_special(value, name)?;
        // Overriding one of a pair of methods makes both numeric.
        let overrides_twin = || self.class_of(value).lookup(twin).is_some_and(|twin| native_owner(&twin).is_none());
        Ok(method.filter(|method| !is_sequence_method(op, method) || overrides_twin()))
    }

    fn try_numeric(&mut self, op: BinaryOp, left: &Value, right: &Value) -> PyResult<Option<Value>> {
        let (left_class, right_class) = (self.class_of(left), self.class_of(right));
        let forward = self.numeric_method(op, left, op.method(), op.reflected_method())?;
        if Rc::ptr_eq(&left_class, &right_class) {
            return self.try_method(forward.as_ref(), left, right);
        }
        let mut reflected = self.numeric_method(op, right, op.reflected_method(), op.method())?;
        let is_override = |method: &mut Value| {
            right_class.is_subclass_of(&left_class)
                && !left_class.lookup(op.reflected_method()).is_some_and(|inherited| inherited.is(method))
        };
        if let Some(result) = self.try_method(reflected.take_if(is_override).as_ref(), right, left)? {
            return Ok(Some(result));
        }
        match self.try_method(forward.as_ref(), left, right)? {
            None => self.try_method(reflected.as_ref(), right, left),
            result => Ok(result),
        }
    }

    fn try_sequence(&mut self, op: BinaryOp, in_place: bool, left: &Value, right: &Value) -> PyResult<Option<Value>> {
        let find = |value, name| self.class_of(value).lookup(name).filter(|method| is_sequence_method(op, method));
        let of_left = in_place.then(|| find(left, op.in_place_method())).flatten().or_else(|| find(left, op.method()));
        let of_right = find(right, op.method()).and(find(right, op.reflected_method()));
        let (method, sequence, other) = match (of_left, of_right) {
            (Some(method), _) => (method, left, right),
            (None, Some(method)) if !(in_place && self.has_sequence_slots(left)) => (method, right, left),
            _ => return Ok(None),
        };
        if op == BinaryOp::Multiply && !self.has_index(other) {
            return raise!(self, TypeError, "can't multiply sequence by non-int of type '{}'", self.type_name(other));
        }
        self.try_method(Some(&method), sequence, other)
    }

    /// `-operand` and the like.
    pub fn unary(&mut self, op: UnaryOp, operand: &Value) -> PyResult {
        if let Value::Int(_) = operand {
            return number::int_unary(self, op, operand);
        }
        let (description, method) = op.description_and_method();
        match self.call_special(operand, method, &[])? {
            Some(result) => Ok(result),
            None => raise!(self, TypeError, "bad operand type for {description}: '{}'", self.type_name(operand)),
        }
    }
}
