//! Objects as truth values, as integers and as floats.

use num_traits::Signed;

use crate::data::number;
use crate::data::prelude::*;

pub(super) fn register(builtins: &Builtins) {
    for owner in [Type::NoneType, Type::NotImplemented, Type::Int, Type::Float, Type::Range] {
        builtins.define(owner).slot("__bool__", Arity::Zero, |vm, args| Ok(vm.truth(args[0].base())?.into()));
    }
    builtins.define(Type::NoneType).constructor(|vm, args| singleton(vm, args, "NoneType", Value::None));
    builtins.define(Type::Ellipsis).constructor(|vm, args| singleton(vm, args, "EllipsisType", Value::Ellipsis));
    builtins
        .define(Type::NotImplemented)
        .constructor(|vm, args| singleton(vm, args, "NotImplementedType", Value::NotImplemented));
}

fn singleton(vm: &mut Vm, args: Args<'_>, name: &str, value: Value) -> PyResult {
    if args.len() > 1 || !args.keywords.is_empty() {
        return raise!(vm, TypeError, "{name} takes no arguments");
    }
    Ok(value)
}

impl Value {
    /// The truth of a value of the commonest types.
    #[inline(always)]
    pub(crate) fn plain_truth(&self) -> Option<bool> {
        match self {
            Self::True => Some(true),
            Self::False | Self::None => Some(false),
            Self::Int(number) => Some(*number != 0),
            Self::Float(number) => Some(number.get() != 0.0),
            Self::Str(text) => Some(!text.is_empty()),
            Self::List(list) => Some(!list.try_items()?.is_empty()),
            Self::Tuple(tuple) => Some(!tuple.is_empty()),
            _ => None,
        }
    }
}

impl Vm {
    /// `bool(value)`.
    #[inline]
    pub fn truth(&mut self, value: &Value) -> PyResult<bool> {
        value.plain_truth().map_or_else(|| self.truth_of_object(value), Ok)
    }

    fn truth_of_object(&mut self, value: &Value) -> PyResult<bool> {
        if let Some(len) = value.builtin_len() {
            return Ok(len != 0);
        }
        if let Value::BigInt(_) = value {
            return Ok(true);
        }
        if let Value::NotImplemented = value {
            return raise!(self, TypeError, "NotImplemented should not be used in a boolean context");
        }
        match self.lookup_special(value, name!("__bool__"))? {
            None => Ok(self.optional_len(value)? != Some(0)),
            Some(Value::None) => {
                raise!(self, TypeError, "'{}' cannot be interpreted as a boolean", self.type_name(value))
            }
            Some(method) => match self.call_unbound(&method, value, &[])? {
                Value::False => Ok(false),
                Value::True => Ok(true),
                other => raise!(self, TypeError, "__bool__ should return bool, returned {}", self.type_name(&other)),
            },
        }
    }

    /// The truth of an optional argument, which is false by default.
    pub(in crate::data) fn flag(&mut self, argument: Option<Value>) -> PyResult<bool> {
        argument.map_or(Ok(false), |argument| self.truth(&argument))
    }

    #[inline]
    pub(in crate::data) fn has_index(&self, value: &Value) -> bool {
        matches!(value, Value::Int(_)) || self.has_special(value, name!("__index__"))
    }

    /// The exact `int` that `__index__` gives.
    pub(in crate::data) fn integer(&mut self, value: &Value) -> PyResult {
        if let Some(integer) = number::exact_int(value) {
            return Ok(integer);
        }
        match self.convert_by(value, name!("__index__"), Type::Int)? {
            Some(integer) => Ok(integer),
            None => raise!(self, TypeError, "'{}' object cannot be interpreted as an integer", self.type_name(value)),
        }
    }

    /// The exact `int` or `float` that a conversion method gives, if the value has the method.
    pub(in crate::data) fn convert_by(&mut self, value: &Value, method: &Str, target: Type) -> PyResult<Option<Value>> {
        let Some(result) = self.call_special(value, method, &[])? else { return Ok(None) };
        let class = self.class_of(&result);
        if class.is(target) {
            return Ok(Some(result));
        }
        if class.derives_from(target) {
            return unsupported!(self, "{method} returning a subclass of {}", target.name());
        }
        let owner = if target == Type::Float { format!("{}.", self.type_name(value)) } else { String::new() };
        raise!(self, TypeError, "{owner}{method} returned non-{} (type {})", target.name(), class.message_name())
    }

    /// The value as a machine integer, by way of `__index__`.
    #[inline]
    pub fn index(&mut self, value: &Value) -> PyResult<i64> {
        match self.integer(value)? {
            Value::Int(index) => Ok(index),
            _ => raise!(self, OverflowError, "Python int too large to convert to C ssize_t"),
        }
    }

    /// Like [`Self::index`], for a parameter that CPython keeps in 32 bits.
    pub(crate) fn c_int(&mut self, value: &Value) -> PyResult<i32> {
        i32::try_from(self.clamped_index(value)?)
            .or_else(|_| raise!(self, OverflowError, "Python int too large to convert to C int"))
    }

    /// Like [`Self::index`], for a position or a count. One that is too large raises `overflow`.
    #[inline]
    pub(in crate::data) fn index_sized(&mut self, value: &Value, overflow: Type) -> PyResult<i64> {
        if let Value::Int(index) = value {
            return Ok(*index);
        }
        if let Value::Int(index) = self.integer(value)? {
            return Ok(index);
        }
        let message = format!("cannot fit '{}' into an index-sized integer", self.type_name(value));
        Err(self.error(overflow, message))
    }

    /// Like [`Self::index`], but a huge integer becomes the nearest that fits.
    #[inline]
    pub(in crate::data) fn clamped_index(&mut self, value: &Value) -> PyResult<i64> {
        if let Value::Int(index) = value {
            return Ok(*index);
        }
        Ok(match self.integer(value)? {
            Value::Int(index) => index,
            Value::BigInt(huge) if huge.is_negative() => i64::MIN,
            _ => i64::MAX,
        })
    }

    /// The value as a float, if it has `__float__` or `__index__`.
    pub(in crate::data) fn optional_float(&mut self, value: &Value) -> PyResult<Option<f64>> {
        let number = match self.convert_by(value, name!("__float__"), Type::Float)? {
            None => self.convert_by(value, name!("__index__"), Type::Int)?,
            number => number,
        };
        number.map_or(Ok(None), |number| number::as_float(self, &number))
    }
}
