//! Calling any callable from Rust.

use std::rc::Rc;

use crate::error::{Catch, raise, unsupported};
use crate::interpreter::counted;
use crate::types::Type;
use crate::value::{Args, Arguments, Arity, Class, Instance, Native, NativeKind, Str, Value, name};
use crate::{PyResult, Vm};

/// Whether both this `__new__` and the class's `__init__` do no more than store an exception's `args`.
fn only_keeps_arguments(vm: &Vm, class: &Class, new: &Native) -> bool {
    let is_plain = |method: &Native| {
        method
            .owner
            .is_some_and(|it| it == class.builtin || vm.class(it).is_plain_exception() && class.derives_from(it))
    };
    let has_plain_init = || matches!(class.lookup(name!("__init__")), Some(Value::Native(init)) if init.name == "__init__" && is_plain(init));
    class.is_plain_exception() && is_plain(new) && has_plain_init()
}

/// Whether this is `object.__init__`, which takes any arguments after the `__new__` of another builtin type.
fn does_nothing(init: &Value, new: &Value) -> bool {
    matches!((init, new), (Value::Native(init), Value::Native(new))
        if init.owner == Some(Type::Object) && init.name == "__init__" && new.is_constructor && new.owner != init.owner)
}

impl Vm {
    /// `callable(*args)`.
    #[inline]
    pub fn call(&mut self, callable: &Value, args: &[Value]) -> PyResult {
        self.call_with(callable, Args::new(args))
    }

    /// `callable(*args, **keywords)`.
    pub fn call_with(&mut self, callable: &Value, args: Args<'_>) -> PyResult {
        match callable {
            Value::Function(function) => self.call_function(function, None, args),
            Value::Native(native) => self.call_native(native, args),
            Value::BoundNative(bound) if bound.native.accepts(args.len() + 1, args) => {
                self.call_on(&Value::Native(bound.native), &bound.receiver, args)
            }
            Value::BoundNative(bound) => self.refuse_call(bound.native, Some(&bound.receiver), args),
            Value::Method(method) => self.nested(|vm| vm.call_on(&method.function, &method.receiver, args)),
            Value::Host(host) => (host.0)(self, callable, args),
            Value::Class(class) if class.metaclass.is_none() => self.instantiate(class, args),
            _ => match self.lookup_special(callable, name!("__call__"))? {
                Some(method) => self.nested(|vm| vm.call_found(&method, callable, args)),
                None => raise!(self, TypeError, "'{}' object is not callable", self.type_name(callable)),
            },
        }
    }

    /// `callable(first, *args)`.
    pub(crate) fn call_on(&mut self, callable: &Value, first: &Value, args: Args<'_>) -> PyResult {
        if let Value::Function(function) = callable {
            return self.call_function(function, Some(first), args);
        }
        let mut call = |positional: &[Value]| match callable {
            Value::Native(native) => self.call_native(native, Args { positional, ..args }),
            _ => self.call_with(callable, Args { positional, ..args }),
        };
        match args.positional {
            [] => call(std::slice::from_ref(first)),
            [second] => call(&[first.clone(), second.clone()]),
            [second, third] => call(&[first.clone(), second.clone(), third.clone()]),
            others => call(&std::iter::once(first).chain(others).cloned().collect::<Arguments>()),
        }
    }

    #[inline(always)]
    fn call_found(&mut self, found: &Value, receiver: &Value, args: Args<'_>) -> PyResult {
        match found {
            Value::Function(function) => self.call_function(function, Some(receiver), args),
            _ => self.call_other_found(found, receiver, args),
        }
    }

    #[inline(never)]
    fn call_other_found(&mut self, found: &Value, receiver: &Value, args: Args<'_>) -> PyResult {
        if found.takes_receiver() {
            return self.call_on(found, receiver, args);
        }
        // Each of CPython's slots has its own way with this.
        let bound = self
            .bind_descriptor(found.clone(), Some(receiver), &self.class_of(receiver))
            .catch(Type::AttributeError)?;
        let Some(bound) = bound else {
            return unsupported!(self, "a special method whose descriptor raises AttributeError");
        };
        self.call_with(&bound, args)
    }

    /// Calls, as a method of `receiver`, what was found on its type.
    pub(crate) fn call_unbound(&mut self, found: &Value, receiver: &Value, args: &[Value]) -> PyResult {
        self.call_found(found, receiver, Args::new(args))
    }

    /// Calls a special method, if the receiver's type has it.
    pub(crate) fn call_special(&mut self, receiver: &Value, name: &Str, args: &[Value]) -> PyResult<Option<Value>> {
        self.lookup_special(receiver, name)?.map(|found| self.call_unbound(&found, receiver, args)).transpose()
    }

    /// `receiver.name(*args)`.
    pub fn call_method(&mut self, receiver: &Value, name: &Rc<Str>, args: &[Value]) -> PyResult {
        if let Some(method) = self.find_method(receiver, name) {
            return self.call_on(&method, receiver, Args::new(args));
        }
        let method = self.get_attr(receiver, name)?;
        self.call(&method, args)
    }

    /// `callable(value)`.
    pub fn is_callable(&self, value: &Value) -> bool {
        matches!(value, Value::Missing(_)) || self.has_special(value, name!("__call__"))
    }

    #[inline(always)]
    pub(crate) fn call_native(&mut self, native: &'static Native, args: Args<'_>) -> PyResult {
        match (native.owner, args.first()) {
            (Some(owner), Some(first))
                if native.kind != NativeKind::Function && first.container_type() == Some(owner) => {}
            (Some(owner), first) => self.check_first_argument(native, owner, first)?,
            (None, _) => {}
        }
        if native.accepts(args.len(), args) {
            return (native.run)(self, args);
        }
        match native.kind {
            NativeKind::Function => self.refuse_call(native, None, args),
            NativeKind::ClassMethod => self.refuse_call(native, args.first(), args.rest()),
            _ => self.refuse_call(native, None, args.rest()),
        }
    }

    #[inline(never)]
    fn check_first_argument(&mut self, native: &Native, owner: Type, first: Option<&Value>) -> PyResult<()> {
        match native.kind {
            _ if native.is_constructor => self.check_class_to_construct(owner, first),
            NativeKind::Function => Ok(()),
            _ if first.is_some_and(|receiver| receiver.builtin_type() == owner) => Ok(()),
            _ => self.check_native_receiver(native, owner, first),
        }
    }

    #[inline(never)]
    fn check_native_receiver(&mut self, native: &Native, owner: Type, receiver: Option<&Value>) -> PyResult<()> {
        let (name, owner_name) = (native.name, owner.dotted_name());
        match (native.kind, receiver) {
            (NativeKind::ClassMethod, Some(class)) => self.check_class_of_method(native, class),
            _ if native.stands_in_for_python() && receiver.is_none_or(|it| !self.class_of(it).derives_from(owner)) => {
                unsupported!(self, "calling {} on a wrong object", native.qualname())
            }
            (NativeKind::Slot | NativeKind::ClassMethod, None) => {
                raise!(self, TypeError, "descriptor '{name}' of '{owner_name}' object needs an argument")
            }
            (_, None) => raise!(self, TypeError, "unbound method {}() needs an argument", native.qualname()),
            (NativeKind::Slot, Some(receiver)) if !self.class_of(receiver).derives_from(owner) => {
                let found = self.type_name(receiver);
                raise!(self, TypeError, "descriptor '{name}' requires a '{owner_name}' object but received a '{found}'")
            }
            (_, Some(receiver)) => self.check_receiver(name, Some(self.class(owner)), receiver),
        }
    }

    /// A builtin class method binds only to its owner and to subclasses of that.
    pub(super) fn check_class_of_method(&mut self, native: &Native, class: &Value) -> PyResult<()> {
        let (name, owner) = (native.name, native.owner.unwrap_or(Type::Object));
        let complaint = match class {
            Value::Class(class) if class.derives_from(owner) => return Ok(()),
            Value::Class(class) => {
                format!("requires a subtype of '{}' but received '{}'", owner.dotted_name(), class.message_name())
            }
            _ => format!("for type '{}' needs a type, not a '{}' as arg 2", owner.dotted_name(), self.type_name(class)),
        };
        raise!(self, TypeError, "descriptor '{name}' {complaint}")
    }

    #[inline(never)]
    fn check_class_to_construct(&mut self, owner: Type, class: Option<&Value>) -> PyResult<()> {
        let new = format_args!("{}.__new__", owner.dotted_name());
        let class = match class {
            Some(Value::Class(class)) if class.builtin == owner => return Ok(()),
            Some(Value::Class(class)) => class,
            Some(other) => {
                return raise!(self, TypeError, "{new}(X): X is not a type object ({})", self.type_name(other));
            }
            None => return raise!(self, TypeError, "{new}(): not enough arguments"),
        };
        let name = class.message_name();
        if !class.derives_from(owner) {
            return raise!(self, TypeError, "{new}({name}): {name} is not a subtype of {}", owner.dotted_name());
        }
        if owner.is_exception() {
            return Ok(());
        }
        if class.is(Type::VersionInfo) {
            return raise!(self, TypeError, "cannot create '{name}' instances");
        }
        raise!(self, TypeError, "{new}({name}) is not safe, use {}.__new__()", class.builtin.dotted_name())
    }

    /// `args` lacks the receiver, which is given if the method is bound to it.
    #[cold]
    fn refuse_call(&mut self, native: &Native, bound_to: Option<&Value>, args: Args<'_>) -> PyResult {
        let count = args.len();
        let is_slot = native.kind == NativeKind::Slot;
        let callee = match native.module {
            _ if is_slot => format!("wrapper {}", native.name),
            // One of the few that CPython hands a tuple of arguments, and names in another way.
            _ if bound_to.is_some() && native.name == "__set_name__" => native.name.into(),
            _ if let Some(receiver) = bound_to => self.bound_qualname(native, receiver)?,
            "builtins" => native.qualname(),
            module => format!("{module}.{}", native.name),
        };
        match native.arity {
            _ if !args.keywords.is_empty() => raise!(self, TypeError, "{callee}() takes no keyword arguments"),
            Arity::Zero if is_slot => raise!(self, TypeError, "expected 0 arguments, got {count}"),
            Arity::One if is_slot => raise!(self, TypeError, "expected 1 argument, got {count}"),
            Arity::Zero => raise!(self, TypeError, "{callee}() takes no arguments ({count} given)"),
            Arity::Between(least, most) => Err(self.wrong_count(native.name, count, least, most)),
            _ => raise!(self, TypeError, "{callee}() takes exactly one argument ({count} given)"),
        }
    }

    pub(super) fn wrong_count(&mut self, function: &str, count: usize, least: usize, most: usize) -> crate::Error {
        let (bound, expected) = match (least == most, count < least) {
            (true, _) => ("", least),
            (false, true) => ("at least ", least),
            (false, false) => ("at most ", most),
        };
        self.error(
            Type::TypeError,
            format!("{function} expected {bound}{}, got {count}", counted(expected, "argument")),
        )
    }

    /// `type.__call__`.
    #[inline(never)]
    pub(super) fn instantiate(&mut self, class: &Rc<Class>, args: Args<'_>) -> PyResult {
        if class.is(Type::Type) {
            match (args.positional, args.keywords) {
                ([value], []) => return self.known(value.clone()).map(|value| self.class_of(&value).into()),
                ([_], _) => return raise!(self, TypeError, "type() takes no keyword arguments"),
                ([_, _, _], _) => {}
                _ => return raise!(self, TypeError, "type() takes 1 or 3 arguments"),
            }
        }
        if class.is_known_plain_exception() && args.keywords.is_empty() {
            return Ok(Instance::new(class, [Value::tuple_of(&args)]).into());
        }
        let new = match class.lookup(name!("__new__")) {
            // Whichever builtin `__new__` comes first in the order, the type that stores the instances makes them.
            Some(Value::Native(new)) if new.is_constructor && new.owner != Some(class.builtin) && !class.is_builtin => {
                self.class(class.builtin).lookup(name!("__new__"))
            }
            new => new,
        };
        let new = match new {
            Some(Value::Native(new))
                if new.is_constructor && args.keywords.is_empty() && only_keeps_arguments(self, class, new) =>
            {
                class.plain_exception.renew(class.number, name!("__new__"));
                return Ok(Instance::new(class, [Value::tuple_of(&args)]).into());
            }
            Some(Value::Native(new)) if new.owner == Some(Type::Object) && class.builtin != Type::Object => {
                if class.builtin.stands_in_for_cpython() {
                    return unsupported!(self, "calling {}", class.builtin.dotted_name());
                }
                return raise!(self, TypeError, "cannot create '{}' instances", class.message_name());
            }
            Some(new @ Value::Native(_)) => new,
            _ => self.get_attr(&class.clone().into(), name!("__new__"))?,
        };
        let instance = self.call_on(&new, &class.clone().into(), args)?;
        // These have no `__init__` but that of `object`.
        if !(class.is_builtin && (instance.is_leaf() || matches!(instance, Value::Tuple(_) | Value::Iterator(_))))
            && self.class_of(&instance).is_subclass_of(class)
            && let Some(init) = self.lookup_special(&instance, name!("__init__"))?
            && !does_nothing(&init, &new)
        {
            let result = self.call_found(&init, &instance, args)?;
            self.check_init_result(&result)?;
        }
        Ok(instance)
    }

    #[inline]
    pub(crate) fn check_init_result(&mut self, result: &Value) -> PyResult<()> {
        match result {
            Value::None => Ok(()),
            _ => raise!(self, TypeError, "__init__() should return None, not '{}'", self.type_name(result)),
        }
    }

    /// How errors about `*` and `**` arguments name the callee.
    pub(crate) fn describe_callable(&mut self, callable: &Value) -> PyResult<String> {
        let Some(qualname) = self.get_optional_attr(callable, name!("__qualname__"))? else {
            return Ok(self.str(callable)?.to_string());
        };
        let qualname = self.str(&qualname)?;
        match self.get_optional_attr(callable, name!("__module__"))? {
            Some(module) if !module.is_none() && !self.equals(&module, &Value::str("builtins"))? => {
                Ok(format!("{}.{qualname}()", self.str(&module)?))
            }
            _ => Ok(format!("{qualname}()")),
        }
    }
}
