//! What the syntax of type parameters and aliases makes. The `typing` module itself cannot be imported.

mod aliases;
mod generic;

use crate::types::{Builtins, Type};
use crate::value::{Arity, Value};
use crate::{PyResult, Vm};

/// The first field of a type parameter and of a type alias.
const NAME: usize = 0;
const ALIAS_PARAMETERS: usize = 3;
const ALIAS_MODULE: usize = 4;

/// The fields of something that is evaluated when first asked for.
#[derive(Clone, Copy)]
pub(crate) struct Lazy {
    pub evaluator: usize,
    result: usize,
}

pub(crate) const BOUND: Lazy = Lazy { evaluator: 1, result: 2 };
pub(crate) const CONSTRAINTS: Lazy = Lazy { evaluator: 3, result: 4 };
pub(crate) const DEFAULT: Lazy = Lazy { evaluator: 5, result: 6 };
const ALIAS_VALUE: Lazy = BOUND;

pub(crate) fn is_type_parameter(value: &Value) -> bool {
    matches!(value.builtin_type(), Type::TypeVar | Type::ParamSpec | Type::TypeVarTuple)
}

pub(super) fn register(builtins: &Builtins) {
    for builtin in [Type::TypeVar, Type::ParamSpec, Type::TypeVarTuple, Type::TypeAlias] {
        builtins
            .define(builtin)
            .field("__name__", NAME)
            .slot("__repr__", Arity::Zero, |_, args| Ok(args[0].field(NAME)));
    }
    for builtin in [Type::TypeVar, Type::ParamSpec, Type::TypeVarTuple] {
        builtins
            .define(builtin)
            .getter("__default__", |vm, this| Ok(DEFAULT.get(vm, this)?.unwrap_or_else(|| vm.no_default())))
            .method("has_default", Arity::Zero, |_, args| Ok((!args[0].field(DEFAULT.evaluator).is_null()).into()))
            .field("evaluate_default", DEFAULT.evaluator);
    }
    for builtin in [Type::TypeVar, Type::ParamSpec] {
        builtins
            .define(builtin)
            .member("__covariant__", |_, _| Ok(false.into()))
            .member("__contravariant__", |_, _| Ok(false.into()))
            .member("__infer_variance__", |_, _| Ok(true.into()));
    }
    builtins
        .define(Type::ParamSpec)
        .field("__bound__", BOUND.result)
        .getter("args", |vm, this| Ok(vm.new_record(Type::ParamSpecArgs, [this.clone()])))
        .getter("kwargs", |vm, this| Ok(vm.new_record(Type::ParamSpecKwargs, [this.clone()])));
    for part in [Type::ParamSpecArgs, Type::ParamSpecKwargs] {
        builtins.define(part).field("__origin__", 0).slot("__repr__", Arity::Zero, |vm, args| {
            let part = if args[0].builtin_type() == Type::ParamSpecArgs { "args" } else { "kwargs" };
            Ok(Value::str(format!("{}.{part}", vm.repr(&args[0].field(0))?)))
        });
    }
    builtins.define(Type::NoDefault).slot("__repr__", Arity::Zero, |_, _| Ok(Value::str("typing.NoDefault")));
    builtins
        .define(Type::TypeVar)
        .getter("__bound__", |vm, this| Ok(BOUND.get(vm, this)?.into()))
        .getter("__constraints__", |vm, this| Ok(CONSTRAINTS.get(vm, this)?.unwrap_or_else(|| Value::tuple([]))))
        .field("evaluate_bound", BOUND.evaluator)
        .field("evaluate_constraints", CONSTRAINTS.evaluator);
    builtins
        .define(Type::TypeAlias)
        .getter("__value__", |vm, this| Ok(ALIAS_VALUE.get(vm, this)?.into()))
        .field("evaluate_value", ALIAS_VALUE.evaluator)
        .field("__type_params__", ALIAS_PARAMETERS)
        .field("__module__", ALIAS_MODULE)
        .slot("__getitem__", Arity::One, |vm, args| match args[0].field(ALIAS_PARAMETERS).as_tuple() {
            Some(parameters) if !parameters.is_empty() => Ok(vm.new_alias(Type::GenericAlias, &args[0], &args[1])),
            _ => crate::error::raise!(vm, TypeError, "Only generic type aliases are subscriptable"),
        });
    aliases::register(builtins);
}

impl Lazy {
    /// Nothing if there is no evaluator.
    fn get(self, vm: &mut Vm, owner: &Value) -> PyResult<Option<Value>> {
        if let (Value::Null, Some(evaluator)) = (owner.field(self.result), owner.field(self.evaluator).present()) {
            let result = vm.call(&evaluator, &[])?;
            owner.record().set_field(self.result, result);
        }
        Ok(owner.field(self.result).present())
    }
}

impl Vm {
    fn no_default(&mut self) -> Value {
        if self.modules.no_default.is_null() {
            self.modules.no_default = self.new_record(Type::NoDefault, []);
        }
        self.modules.no_default.clone()
    }

    /// From the name, the type parameters or `None`, and the function that computes the value.
    pub(crate) fn new_type_alias(&mut self, parts: &[Value]) -> Value {
        let parameters = if parts[1].is_none() { Value::tuple([]) } else { parts[1].clone() };
        let module = self.frame().function().globals.get_str(crate::value::name!("__name__")).into();
        self.new_record(Type::TypeAlias, [parts[0].clone(), parts[2].clone(), Value::Null, parameters, module])
    }
}
