//! The operations that any object may take part in.
//!
//! Each has a direct path for exact builtin values, and looks up a special method for the rest. The special
//! methods of the builtin types lead back to the direct path, which is how subclasses inherit it.

mod arithmetic;
mod compare;
mod container;
mod convert;
mod hash;
mod operator;

pub(super) use compare::{define_comparisons, plain_order};
pub(super) use hash::Hash;
pub(super) use operator::define_operators;
pub use operator::{BinaryOp, CompareOp, UnaryOp};

use super::prelude::*;

pub(super) fn register(builtins: &Builtins) {
    compare::register(builtins);
    container::register(builtins);
    convert::register(builtins);
    hash::register(builtins);
}

/// The builtin type that defines a special method, if it is native.
pub(super) fn native_owner(method: &Value) -> Option<Type> {
    if let Value::Native(native) = method { native.owner } else { None }
}

impl Vm {
    /// Whether the value's type has the special method, be it one that the engine lacks.
    pub(crate) fn has_special(&self, value: &Value, name: &Str) -> bool {
        self.class_of(value).defines(name)
    }

    /// Whether the value's type has the special method from `owner`, with no override.
    pub(super) fn inherits_special(&self, value: &Value, name: &Str, owner: Type) -> bool {
        self.class_of(value).lookup(name).is_some_and(|method| native_owner(&method) == Some(owner))
    }

    /// Whether comparing the value for equality runs the program's code.
    pub(crate) fn has_own_equality(&self, value: &Value) -> bool {
        self.class_of(value).lookup(name!("__eq__")).is_some_and(|method| !method.is_inline() || method.is_none())
    }

    /// Whether CPython gives the value's type a table of sequence slots, which decides some wordings.
    fn has_sequence_slots(&self, value: &Value) -> bool {
        self.class_of(value).is_made_by_type()
            || self.has_special(value, name!("__len__"))
            || self.has_special(value, name!("__contains__"))
    }

    /// What a `__new__` without keywords must check: it leaves keywords to a subclass's own `__init__`.
    pub(super) fn constructor_arguments<'a>(&self, args: Args<'a>) -> Args<'a> {
        let has_own_init = args.class().lookup(name!("__init__")).is_some_and(|init| native_owner(&init).is_none());
        if has_own_init { Args::new(args.rest().positional) } else { args.rest() }
    }
}
