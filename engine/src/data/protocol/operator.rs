//! The operators, with their symbols and special methods.

use std::cmp::Ordering;

use crate::data::prelude::{Rc, Str, name};

macro_rules! binary_operators {
    ($($op:ident $symbol:literal $stem:literal,)*) => {
        /// An operator with two operands. The order is that of `BINARY_OP`'s argument.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum BinaryOp { $(#[doc = concat!("`", $symbol, "`")] $op,)* }

        impl BinaryOp {
            const ALL: &[Self] = &[$(Self::$op,)*];

            pub(super) fn symbol(self) -> &'static str {
                match self { $(Self::$op => $symbol,)* }
            }

            pub(in crate::data) fn method(self) -> &'static Rc<Str> {
                match self { $(Self::$op => name!(concat!("__", $stem, "__")),)* }
            }

            pub(in crate::data) fn reflected_method(self) -> &'static Rc<Str> {
                match self { $(Self::$op => name!(concat!("__r", $stem, "__")),)* }
            }

            pub(in crate::data) fn in_place_method(self) -> &'static Rc<Str> {
                match self { $(Self::$op => name!(concat!("__i", $stem, "__")),)* }
            }
        }
    };
}

binary_operators! {
    Add "+" "add",
    And "&" "and",
    FloorDivide "//" "floordiv",
    LeftShift "<<" "lshift",
    MatrixMultiply "@" "matmul",
    Multiply "*" "mul",
    Remainder "%" "mod",
    Or "|" "or",
    Power "**" "pow",
    RightShift ">>" "rshift",
    Subtract "-" "sub",
    TrueDivide "/" "truediv",
    Xor "^" "xor",
    DivMod "divmod()" "divmod",
}

const FIRST_IN_PLACE: u32 = BinaryOp::DivMod as u32;

impl BinaryOp {
    /// The operator for an argument of `BINARY_OP` from 0 to 25, and whether it works in place.
    #[inline(always)]
    pub(crate) fn from_arg(arg: u32) -> (Self, bool) {
        let in_place = arg >= FIRST_IN_PLACE;
        (Self::ALL[(if in_place { arg - FIRST_IN_PLACE } else { arg }) as usize], in_place)
    }
}

/// Gives a type the plain and the reflected method of each operator, from one function of
/// `(vm, operator, left, right)`.
macro_rules! define_operators {
    ($builder:expr, $function:path: $($op:ident)*) => {$(
        $builder
            .slot(BinaryOp::$op.method(), Arity::One, |vm, args| $function(vm, BinaryOp::$op, &args[0], &args[1]))
            .slot(BinaryOp::$op.reflected_method(), Arity::One, |vm, args| {
                $function(vm, BinaryOp::$op, &args[1], &args[0])
            });
    )*};
}
pub(in crate::data) use define_operators;

/// An operator with one operand.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    /// `-`
    Negative,
    /// `+`
    Positive,
    /// `~`
    Invert,
    /// `abs()`
    Absolute,
}

impl UnaryOp {
    pub(super) fn description_and_method(self) -> (&'static str, &'static Rc<Str>) {
        match self {
            Self::Negative => ("unary -", name!("__neg__")),
            Self::Positive => ("unary +", name!("__pos__")),
            Self::Invert => ("unary ~", name!("__invert__")),
            Self::Absolute => ("abs()", name!("__abs__")),
        }
    }
}

/// A rich comparison.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    /// `<`
    Lt,
    /// `<=`
    Le,
    /// `==`
    Eq,
    /// `!=`
    Ne,
    /// `>`
    Gt,
    /// `>=`
    Ge,
}

impl CompareOp {
    /// The comparison that CPython numbers so, from 0 to 5.
    #[inline(always)]
    pub fn from_index(index: u32) -> Self {
        match index {
            0 => Self::Lt,
            1 => Self::Le,
            2 => Self::Eq,
            3 => Self::Ne,
            4 => Self::Gt,
            _ => Self::Ge,
        }
    }

    /// Whether it holds for operands in this order. `None` stands for unordered ones, such as a NaN.
    #[inline(always)]
    pub(crate) fn holds(self, order: Option<Ordering>) -> bool {
        let Some(order) = order else { return self == Self::Ne };
        match self {
            Self::Lt => order.is_lt(),
            Self::Le => order.is_le(),
            Self::Eq => order.is_eq(),
            Self::Ne => order.is_ne(),
            Self::Gt => order.is_gt(),
            Self::Ge => order.is_ge(),
        }
    }

    pub(crate) fn is_equality(self) -> bool {
        matches!(self, Self::Eq | Self::Ne)
    }

    /// The answer of `==` or `!=` for operands that are equal or not.
    pub(crate) fn given_equal(self, are_equal: bool) -> bool {
        are_equal == (self == Self::Eq)
    }

    pub(super) fn swapped(self) -> Self {
        [Self::Gt, Self::Ge, Self::Eq, Self::Ne, Self::Lt, Self::Le][self as usize]
    }

    pub(super) fn symbol(self) -> &'static str {
        ["<", "<=", "==", "!=", ">", ">="][self as usize]
    }

    pub(in crate::data) fn method(self) -> &'static Rc<Str> {
        match self {
            Self::Lt => name!("__lt__"),
            Self::Le => name!("__le__"),
            Self::Eq => name!("__eq__"),
            Self::Ne => name!("__ne__"),
            Self::Gt => name!("__gt__"),
            Self::Ge => name!("__ge__"),
        }
    }
}
