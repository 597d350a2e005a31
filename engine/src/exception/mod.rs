//! Exceptions: making, raising and chaining them, their attributes, groups and tracebacks.

mod attributes;
mod group;
mod specific;
mod traceback;

use std::mem::replace;
use std::rc::Rc;
use std::sync::LazyLock;

use crate::code::Hazard;
use crate::error::raise;
use crate::types::{Builtins, Type};
use crate::value::{Class, Instance, Str, Value};
use crate::{Error, Halt, PyResult, Vm};

/// The fields of every exception, in the order in which CPython releases them.
const ARGS: usize = 0;
const TRACEBACK: usize = 1;
const CAUSE: usize = 2;
const CONTEXT: usize = 3;
const SUPPRESS_CONTEXT: usize = 4;
/// The first field that a subtype adds: `StopIteration.value`, `NameError.name` and so on.
const DETAIL: usize = Type::BaseException.field_count();

pub(crate) fn register(builtins: &Builtins) {
    attributes::register(builtins);
    specific::register(builtins);
    group::register(builtins);
    traceback::register(builtins);
}

/// The classes in what an `except` clause names, unless one of them is no exception class.
pub(crate) fn as_exception_classes(filter: &Value) -> Option<Vec<Rc<Class>>> {
    let members = filter.as_tuple().map_or(std::slice::from_ref(filter), |members| members);
    members.iter().map(|member| member.as_class().filter(|class| class.builtin.is_exception()).cloned()).collect()
}

/// These take the instance for an exception, and may panic on any other.
impl Instance {
    /// The exception's `args`.
    pub fn exception_args(&self) -> Value {
        self.field(ARGS)
    }

    /// The `name` of a `NameError`; nothing for other exceptions.
    pub fn undefined_name(&self) -> Option<Value> {
        self.class().derives_from(Type::NameError).then(|| self.field(DETAIL).or_none())
    }

    /// The exception's `__traceback__`, or `None`.
    #[inline]
    pub fn traceback(&self) -> Value {
        self.field(TRACEBACK).or_none()
    }

    #[inline]
    pub(crate) fn set_traceback(self: &Rc<Self>, traceback: Value) {
        self.set_field(TRACEBACK, traceback);
    }

    /// Sets `__cause__`, which hides `__context__`.
    pub(crate) fn set_cause(self: &Rc<Self>, cause: Value) {
        self.set_field(CAUSE, cause);
        self.set_field(SUPPRESS_CONTEXT, true.into());
    }

    pub(crate) fn set_cause_and_context(self: &Rc<Self>, cause: Value) {
        self.set_field(CONTEXT, cause.clone());
        self.set_cause(cause);
    }

    /// What `sys.exc_info()` gives for it.
    pub(crate) fn triple(self: &Rc<Self>) -> [Value; 3] {
        [self.class().clone().into(), self.clone().into(), self.traceback()]
    }
}

impl Error {
    /// Gives an `AttributeError` its `name` and `obj`, unless it has them.
    pub(crate) fn with_attribute_context(self, object: &Value, name: &Rc<Str>) -> Self {
        self.with_attribute_details(object.clone(), name.clone().into())
    }

    /// The same where CPython does that only until it has specialised the instruction.
    pub(crate) fn with_unknown_attribute_context(self) -> Self {
        static UNKNOWN: LazyLock<String> =
            LazyLock::new(|| "the name and obj of an AttributeError from a getter that may be specialised".into());
        self.with_attribute_details(Value::Missing(&UNKNOWN), Value::Missing(&UNKNOWN))
    }

    fn with_attribute_details(self, object: Value, name: Value) -> Self {
        if let Self::Raised(exception) = &self
            && self.is(Type::AttributeError)
            && exception.field(DETAIL).is_null()
            && exception.field(DETAIL + 1).is_null()
        {
            exception.set_field(DETAIL, name);
            exception.set_field(DETAIL + 1, object);
        }
        self
    }
}

impl Vm {
    /// A builtin exception with these `args`, not yet raised.
    pub(crate) fn new_exception(&self, builtin: Type, args: &[Value]) -> Rc<Instance> {
        let exception = Instance::new(self.class(builtin), [Value::tuple_of(args)]);
        if builtin == Type::StopIteration {
            exception.set_field(DETAIL, args.first().cloned().into());
        }
        exception
    }

    /// Raises a builtin exception with a message.
    pub fn error(&mut self, builtin: Type, message: impl Into<Box<str>>) -> Error {
        self.error_with(builtin, &[Value::str(message)])
    }

    /// Raises a builtin exception with these `args`.
    pub fn error_with(&mut self, builtin: Type, args: &[Value]) -> Error {
        self.raise(self.new_exception(builtin, args))
    }

    /// Raises a builtin exception `from` another. A halt stays a halt.
    pub(crate) fn error_from_cause(&mut self, builtin: Type, message: String, cause: Error) -> Error {
        let Error::Raised(cause) = cause else { return cause };
        let exception = self.new_exception(builtin, &[Value::str(message)]);
        exception.set_cause_and_context(cause.into());
        Error::Raised(exception)
    }

    pub(crate) fn name_error(&mut self, name: &Rc<Str>, message: String) -> Error {
        let exception = self.new_exception(Type::NameError, &[Value::str(message)]);
        exception.set_field(DETAIL, name.clone().into());
        self.raise(exception)
    }

    /// The `StopIteration` by which a generator returns a value.
    pub(crate) fn stop_iteration(&mut self, value: Value) -> Error {
        if value.is_none() { self.error_with(Type::StopIteration, &[]) } else { self.stop_with_value(value) }
    }

    /// Takes the `value` of a `StopIteration` as a result; nothing for other exceptions.
    pub(crate) fn stop_value(&mut self, exception: &Instance) -> PyResult<Option<Value>> {
        match exception.class().derives_from(Type::StopIteration).then(|| exception.field(DETAIL)) {
            Some(Value::Null) => Err(self.halt(Halt::Hazard(Hazard::StopWithoutValue))),
            value => Ok(value),
        }
    }

    /// A `StopIteration` that has the value as its argument, even `None`. CPython sets it without chaining it.
    pub(crate) fn stop_with_value(&self, value: Value) -> Error {
        Error::Raised(self.new_exception(Type::StopIteration, &[value]))
    }

    /// Raises an exception: the one being handled becomes its `__context__`.
    #[inline]
    pub fn raise(&mut self, exception: Rc<Instance>) -> Error {
        self.chain_to_handled(&exception);
        Error::Raised(exception)
    }

    #[inline]
    pub(crate) fn chain_to_handled(&mut self, exception: &Rc<Instance>) {
        if let Some(handled) = self.handled_exception().filter(|handled| !Rc::ptr_eq(handled, exception)) {
            Self::chain(exception, handled);
        }
    }

    #[inline(never)]
    fn chain(exception: &Rc<Instance>, handled: Rc<Instance>) {
        // Cut the link that would close a loop. A program can make other loops, so the walk watches for them.
        let mut seen = std::collections::HashSet::with_hasher(foldhash::fast::FixedState::default());
        let mut link = handled.clone();
        while let Value::Instance(context) = link.field(CONTEXT) {
            if Rc::ptr_eq(&context, exception) {
                link.set_field(CONTEXT, Value::Null);
            } else if seen.insert(Rc::as_ptr(&context)) {
                link = context;
                continue;
            }
            break;
        }
        exception.set_field(CONTEXT, handled.into());
    }

    /// `sys.exception()`.
    #[inline]
    pub(crate) fn handled_exception(&self) -> Option<Rc<Instance>> {
        self.frames.handled().find_map(Value::as_instance).cloned()
    }

    /// Gives the exception that the thread, or the running generator, was handling.
    #[inline]
    pub(crate) fn replace_handled(&mut self, exception: Value) -> Value {
        replace(self.frames.handled_mut(), exception).or_none()
    }

    /// What `raise` makes of its operand.
    #[inline]
    pub(crate) fn instantiate_exception(&mut self, raised: &Value, complaint: &str) -> PyResult<Rc<Instance>> {
        match raised {
            Value::Instance(exception) if raised.builtin_type().is_exception() => Ok(exception.clone()),
            Value::Class(class) if class.builtin.is_exception() => {
                self.call_exception_class(class, &[], |vm, made| vm.repr(&vm.class_of(made).into()))
            }
            _ => raise!(self, TypeError, "{complaint}"),
        }
    }

    /// An instance of `class` from a value that is one already, or is its arguments.
    pub(crate) fn normalize_exception(&mut self, class: &Rc<Class>, value: Value) -> PyResult<Rc<Instance>> {
        let args = match value.base() {
            Value::Instance(exception)
                if value.builtin_type().is_exception()
                    && self.is_subclass(&self.class_of(&value).into(), &class.clone().into())? =>
            {
                return Ok(exception.clone());
            }
            Value::None => &[][..],
            Value::Tuple(args) => args,
            _ => std::slice::from_ref(&value),
        };
        self.call_exception_class(class, args, |vm, made| Ok(vm.type_name(made)))
    }

    /// The same for `throw`, which calls the class again if that gave an instance of another, as `OSError` may.
    pub(crate) fn normalize_thrown(&mut self, class: &Rc<Class>, value: Value) -> PyResult<Rc<Instance>> {
        let made = self.normalize_exception(class, value.clone())?;
        if value.is(&made.clone().into()) || Rc::ptr_eq(&made.class(), class) {
            return Ok(made);
        }
        self.call_exception_class(class, &[made.into()], |vm, made| Ok(vm.type_name(made)))
    }

    /// `describe` names the type of a result that is no exception.
    fn call_exception_class(
        &mut self,
        class: &Rc<Class>,
        args: &[Value],
        describe: fn(&mut Self, &Value) -> PyResult<Rc<Str>>,
    ) -> PyResult<Rc<Instance>> {
        let class = Value::Class(class.clone());
        let made = self.call(&class, args)?;
        if let Some(exception) = made.as_record(Type::BaseException) {
            return Ok(exception.clone());
        }
        let (class, found) = (self.repr(&class)?, describe(self, &made)?);
        raise!(self, TypeError, "calling {class} should have returned an instance of BaseException, not {found}")
    }
}
