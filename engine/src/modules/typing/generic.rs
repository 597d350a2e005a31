//! `typing.Generic`, which every class with type parameters derives from.

use std::rc::Rc;

use super::aliases::ARGUMENTS;
use super::{DEFAULT, is_type_parameter};
use crate::error::unsupported;
use crate::types::Type;
use crate::value::{Args, Class, Dict, HostFunction, NativeFn, Value, name};
use crate::{PyResult, Vm};

impl Vm {
    /// `Generic[T, ...]`, the hidden base of `class C[T, ...]`.
    pub(crate) fn subscript_generic(&mut self, parameters: &Value) -> PyResult {
        self.run_library_code("defining a generic class")?;
        let from_variadic =
            self.collect(parameters)?.into_iter().skip_while(|it| it.builtin_type() != Type::TypeVarTuple);
        if from_variadic.skip(1).any(|later| is_type_parameter(&later) && !later.field(DEFAULT.evaluator).is_null()) {
            return unsupported!(self, "a type parameter with a default behind a variadic one");
        }
        let generic = self.modules.generic_class.clone().map_or_else(|| self.new_generic_class(), Ok)?;
        self.modules.generic_class = Some(generic.clone());
        Ok(self.new_alias(Type::SubscriptedGeneric, &generic.into(), parameters))
    }

    fn new_generic_class(&mut self) -> PyResult<Rc<Class>> {
        let dict = Dict::new();
        dict.set_str(name!("__module__"), Value::str("typing"));
        dict.set_str(name!("__slots__"), Value::tuple([]));
        let methods: [(_, NativeFn); 2] =
            [(name!("__class_getitem__"), subscript), (name!("__init_subclass__"), init_subclass)];
        for (name, run) in methods {
            dict.set_str(
                name,
                self.new_record(Type::ClassMethod, [HostFunction::wrap(move |vm, _, args| run(vm, args))]),
            );
        }
        let (metaclass, object) = (self.class(Type::Type).clone(), self.class(Type::Object).clone());
        let class = self.new_class(metaclass, name!("Generic").clone(), vec![object], dict)?;
        class.dict.remove_str(name!("__slots__"));
        Ok(class)
    }
}

fn subscript(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.run_library_code("subscripting a generic class")?;
    let [class, key] = args.positional else { return unsupported!(vm, "these arguments to __class_getitem__") };
    let alias = vm.new_alias(Type::SubscriptedGeneric, class, key);
    let parameters = vm.get_attr(class, name!("__parameters__"))?;
    let (parameters, arguments) = (vm.collect(&parameters)?, vm.collect(&alias.field(ARGUMENTS))?);
    let is_plain = |(parameter, argument): (&Value, &Value)| {
        parameter.builtin_type() == Type::TypeVar
            && matches!(argument.builtin_type(), Type::Type | Type::TypeVar | Type::GenericAlias)
    };
    if parameters.is_empty() || parameters.len() != arguments.len() || !parameters.iter().zip(&arguments).all(is_plain)
    {
        return unsupported!(vm, "subscripting a generic class with anything but one type per type variable");
    }
    Ok(alias)
}

/// Gives the class its `__parameters__`: the type parameters that its written bases mention.
fn init_subclass(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.run_library_code("deriving from a generic class")?;
    let generic = vm.modules.generic_class.clone().into();
    let parent = vm.call(&vm.class(Type::Super).clone().into(), &[generic, args[0].clone()])?;
    let hook = vm.get_attr(&parent, name!("__init_subclass__"))?;
    vm.call_with(&hook, args.rest())?;
    let written = args.class().dict.get_str(name!("__orig_bases__")).unwrap_or_else(|| Value::tuple([]));
    let aliases = vm
        .collect(&written)?
        .into_iter()
        .filter(|base| matches!(base.builtin_type(), Type::SubscriptedGeneric | Type::GenericAlias));
    let mut parameters: Vec<Value> = Vec::new();
    // `Generic[...]` comes last, and its order counts.
    for alias in aliases.rev() {
        for argument in vm.collect(&alias.field(ARGUMENTS))? {
            if is_type_parameter(&argument) && !parameters.iter().any(|known| known.is(&argument)) {
                parameters.push(argument);
            }
        }
    }
    vm.set_attr(&args[0], name!("__parameters__"), Value::tuple(parameters)).map(|()| Value::None)
}
