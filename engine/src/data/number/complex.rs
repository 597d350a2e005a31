//! `complex`: a record of two floats, with arithmetic as long as every part stays finite.

use super::{as_float, division_by_zero, order, parse};
use crate::data::prelude::*;
use crate::data::protocol::{define_comparisons, define_operators};
use crate::data::text::float_repr;

/// CPython raises to a whole power up to this one by multiplying.
const HIGHEST_MULTIPLIED_POWER: u32 = 100;

#[derive(Clone, Copy)]
struct Complex {
    real: f64,
    imag: f64,
}

/// A real operand stays real, which keeps the sign of a zero in the other's imaginary part.
#[derive(Clone, Copy)]
enum Operand {
    Real(f64),
    Complex(Complex),
}

impl Operand {
    fn of(vm: &mut Vm, value: &Value) -> PyResult<Option<Self>> {
        Ok(Complex::of(value).map(Self::Complex).or(as_float(vm, value)?.map(Self::Real)))
    }

    fn widen(self) -> Complex {
        match self {
            Self::Real(real) => Complex { real, imag: 0.0 },
            Self::Complex(number) => number,
        }
    }
}

impl Complex {
    const ONE: Self = Self { real: 1.0, imag: 0.0 };

    fn of(value: &Value) -> Option<Self> {
        parts(value).map(|[real, imag]| Self { real, imag })
    }

    fn is_zero(self) -> bool {
        self.real == 0.0 && self.imag == 0.0
    }

    fn map(self, change: impl Fn(f64) -> f64) -> Self {
        Self { real: change(self.real), imag: change(self.imag) }
    }

    fn times(self, other: Self) -> Self {
        Self {
            real: self.real * other.real - self.imag * other.imag,
            imag: self.real * other.imag + self.imag * other.real,
        }
    }

    /// Smith's division, which scales by the larger part of the divisor.
    fn dividing(self, dividend: Operand) -> Self {
        let is_wide = self.real.abs() >= self.imag.abs();
        let (larger, smaller) = if is_wide { (self.real, self.imag) } else { (self.imag, self.real) };
        let ratio = smaller / larger;
        let (real, imag) = match (dividend, is_wide) {
            (Operand::Real(a), true) => (a, -a * ratio),
            (Operand::Real(a), false) => (a * ratio, -a),
            (Operand::Complex(a), true) => (a.real + a.imag * ratio, a.imag - a.real * ratio),
            (Operand::Complex(a), false) => (a.real * ratio + a.imag, a.imag * ratio - a.real),
        };
        Self { real, imag }.map(|part| part / (larger + smaller * ratio))
    }

    fn raised_to(mut self, exponent: u32) -> Self {
        let mut result = Self::ONE;
        for bit in 0..u32::BITS - exponent.leading_zeros() {
            result = if exponent >> bit & 1 == 1 { result.times(self) } else { result };
            self = self.times(self);
        }
        result
    }

    fn into_value(self, vm: &Vm) -> Value {
        vm.new_record(Type::Complex, [self.real.into(), self.imag.into()])
    }
}

/// The real and the imaginary part of a `complex`, or of an instance of a subclass.
pub(in crate::data) fn parts(value: &Value) -> Option<[f64; 2]> {
    match [0, 1].map(|index| value.as_record(Type::Complex).map(|record| record.field(index))) {
        [Some(Value::Float(real)), Some(Value::Float(imag))] => Some([real.get(), imag.get()]),
        _ => None,
    }
}

pub(super) fn register(builtins: &Builtins) {
    let complex = builtins.define(Type::Complex);
    define_operators!(complex, binary: Add Subtract Multiply TrueDivide);
    define_comparisons!(complex, compare)
        .constructor(construct)
        .field("real", 0)
        .field("imag", 1)
        .slot("__repr__", Arity::Zero, |_, args| Ok(Value::str(repr(receiver(args)))))
        .slot("__bool__", Arity::Zero, |_, args| Ok((!receiver(args).is_zero()).into()))
        .slot("__neg__", Arity::Zero, |vm, args| Ok(receiver(args).map(|part| -part).into_value(vm)))
        .slot("__pos__", Arity::Zero, |vm, args| Ok(receiver(args).into_value(vm)))
        .slot("__abs__", Arity::Zero, |vm, args| match receiver(args).real.hypot(receiver(args).imag) {
            length if length.is_finite() => Ok(length.into()),
            _ => unsupported!(vm, "complex arithmetic beyond finite numbers"),
        })
        .method("conjugate", Arity::Zero, |vm, args| {
            Ok(Complex { imag: -receiver(args).imag, ..receiver(args) }.into_value(vm))
        })
        .method("__format__", Arity::One, |vm, args| match args[1].as_str() {
            Some(spec) if spec.is_empty() => vm.str_object(&args[0]),
            _ => unsupported!(vm, "a format specifier for a complex number"),
        });
}

fn receiver(args: Args<'_>) -> Complex {
    Complex::of(&args[0]).expect("descriptors check the type of their receiver")
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if let ([Value::Str(_)], []) = (&args[1..], args.keywords) {
        let parts = parse::complex(vm, &args[1])?;
        return Ok(Instance::new(args.class(), parts.map(Value::from)).into());
    }
    let given = vm.parse_arguments("complex", args.rest(), ["real", "imag"], 0)?;
    let mut parts = [0.0; 2];
    for (place, part) in parts.iter_mut().zip(given.map(|part| part.unwrap_or(Value::Int(0)))) {
        match as_float(vm, &part)? {
            Some(number) if part.is_leaf() => *place = number,
            _ => return unsupported!(vm, "complex() of a '{}'", vm.type_name(&part)),
        }
    }
    Ok(Instance::new(args.class(), parts.map(Value::from)).into())
}

fn repr(number: Complex) -> String {
    let [real, imag] = [number.real, number.imag].map(float_repr);
    let [real, imag] = [&real, &imag].map(|part| part.strip_suffix(".0").unwrap_or(part));
    match real {
        "0" => format!("{imag}j"),
        _ => format!("({real}{}{imag}j)", if imag.starts_with('-') { "" } else { "+" }),
    }
}

fn compare(_: &mut Vm, op: CompareOp, left: &Value, right: &Value) -> PyResult {
    let (Some([real, imag]), true) = (parts(left), op.is_equality()) else { return Ok(Value::NotImplemented) };
    let are_equal = match right.builtin_type() {
        Type::Complex => parts(right) == Some([real, imag]),
        Type::Int | Type::Bool | Type::Float => {
            imag == 0.0 && order(&real.into(), right.base()).is_some_and(|order| order.is_eq())
        }
        _ => return Ok(Value::NotImplemented),
    };
    Ok(op.given_equal(are_equal).into())
}

pub(super) fn binary(vm: &mut Vm, op: BinaryOp, left: &Value, right: &Value) -> PyResult {
    use Operand::Real;
    let Some(left) = Operand::of(vm, left)? else { return Ok(Value::NotImplemented) };
    let Some(right) = Operand::of(vm, right)? else { return Ok(Value::NotImplemented) };
    let (a, b) = (left.widen(), right.widen());
    let is_small_whole = |number: f64| number.fract() == 0.0 && number <= HIGHEST_MULTIPLIED_POWER.into();
    let result = match (op, left, right) {
        (BinaryOp::Add, Real(_), _) => Complex { real: a.real + b.real, ..b },
        (BinaryOp::Add, _, Real(_)) => Complex { real: a.real + b.real, ..a },
        (BinaryOp::Add, ..) => Complex { real: a.real + b.real, imag: a.imag + b.imag },
        (BinaryOp::Subtract, Real(_), _) => Complex { real: a.real - b.real, imag: -b.imag },
        (BinaryOp::Subtract, ..) => Complex { real: a.real - b.real, imag: a.imag - b.imag },
        (BinaryOp::Multiply, Real(factor), _) => b.map(|part| part * factor),
        (BinaryOp::Multiply, _, Real(factor)) => a.map(|part| part * factor),
        (BinaryOp::Multiply, ..) => a.times(b),
        (BinaryOp::TrueDivide, ..) if b.is_zero() => return division_by_zero(vm),
        (BinaryOp::TrueDivide, _, Real(divisor)) => a.map(|part| part / divisor),
        (BinaryOp::TrueDivide, ..) => b.dividing(left),
        _ if b.imag == 0.0 && b.real >= 0.0 && is_small_whole(b.real) => a.raised_to(b.real as u32),
        _ => return unsupported!(vm, "complex powers, other than small whole ones"),
    };
    if !result.real.is_finite() || !result.imag.is_finite() {
        return unsupported!(vm, "complex arithmetic beyond finite numbers");
    }
    Ok(result.into_value(vm))
}
