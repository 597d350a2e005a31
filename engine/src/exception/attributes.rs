//! The attributes and methods of `BaseException`.

use super::{ARGS, CAUSE, CONTEXT, SUPPRESS_CONTEXT, TRACEBACK};
use crate::error::raise;
use crate::object::{get_dict, set_dict};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Instance, Value, name};
use crate::{PyResult, Vm};

pub(super) fn register(builtins: &Builtins) {
    for &builtin in Type::ALL.iter().filter(|builtin| builtin.is_exception()) {
        let builder = builtins.define(builtin);
        // Many of CPython's exception types repeat these two; the others inherit them.
        if builder.has("__new__") {
            builder.constructor(|_, args| Ok(Instance::new(args.class(), [Value::tuple_of(&args[1..])]).into()));
        }
        if builder.has("__init__") {
            builder.slot("__init__", Arity::Any, init);
        }
    }
    builtins
        .define(Type::BaseException)
        .slot("__str__", Arity::Zero, str)
        .slot("__repr__", Arity::Zero, |vm, args| repr_with(vm, &args[0], &args[0].field(ARGS)))
        .method("add_note", Arity::One, |vm, args| vm.add_note(&args[0], args[1].clone()))
        .method("with_traceback", Arity::One, |vm, args| {
            set_traceback(vm, &args[0], args[1].clone()).map(|()| args[0].clone())
        })
        .property("__dict__", get_dict, set_dict)
        .property("args", |_, this| Ok(this.field(ARGS)), set_args)
        .property("__traceback__", |_, this| Ok(this.record().traceback()), set_traceback)
        .property(
            "__context__",
            |_, this| Ok(this.field(CONTEXT).or_none()),
            |vm, this, context| check_link(vm, &context, "context").map(|()| this.record().set_field(CONTEXT, context)),
        )
        .property(
            "__cause__",
            |_, this| Ok(this.field(CAUSE).or_none()),
            |vm, this, cause| check_link(vm, &cause, "cause").map(|()| this.record().set_cause(cause)),
        )
        .property(
            "__suppress_context__",
            |_, this| Ok(matches!(this.field(SUPPRESS_CONTEXT), Value::True).into()),
            |vm, this, flag| vm.bool_member(&flag).map(|_| this.record().set_field(SUPPRESS_CONTEXT, flag)),
        );
}

pub(super) fn init(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if !args.keywords.is_empty() {
        return raise!(vm, TypeError, "{}() takes no keyword arguments", vm.type_name(&args[0]));
    }
    args[0].record().set_field(ARGS, Value::tuple_of(&args[1..]));
    Ok(Value::None)
}

/// The exception's only argument, if it has exactly one.
pub(super) fn only_argument(exception: &Value) -> Option<Value> {
    exception.field(ARGS).as_tuple().filter(|args| args.len() == 1).map(|args| args[0].clone())
}

pub(super) fn str(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let shown = only_argument(&args[0]).unwrap_or_else(|| match args[0].field(ARGS) {
        Value::Tuple(none) if none.is_empty() => Value::str(""),
        several => several,
    });
    vm.nested(|vm| vm.str_object(&shown))
}

/// The exception's class name, called with `args`.
pub(super) fn repr_with(vm: &mut Vm, exception: &Value, args: &Value) -> PyResult {
    let name = vm.class_of(exception).name();
    Ok(Value::str(vm.nested(|vm| match args.as_tuple().map(|args| &args[..]) {
        Some([only]) => Ok(format!("{name}({})", vm.repr(only)?)),
        _ => Ok(format!("{name}{}", vm.repr(args)?)),
    })?))
}

fn set_args(vm: &mut Vm, this: &Value, args: Value) -> PyResult<()> {
    if args.is_null() {
        return raise!(vm, TypeError, "args may not be deleted");
    }
    this.record().set_field(ARGS, Value::tuple(vm.collect_unhinted(&args)?));
    Ok(())
}

fn set_traceback(vm: &mut Vm, this: &Value, traceback: Value) -> PyResult<()> {
    match traceback.builtin_type() {
        _ if traceback.is_null() => return raise!(vm, TypeError, "__traceback__ may not be deleted"),
        Type::Traceback | Type::NoneType => this.record().set_field(TRACEBACK, traceback),
        _ => return raise!(vm, TypeError, "__traceback__ must be a traceback or None"),
    }
    Ok(())
}

fn check_link(vm: &mut Vm, linked: &Value, role: &str) -> PyResult<()> {
    match linked {
        Value::Null => raise!(vm, TypeError, "__{role}__ may not be deleted"),
        _ if linked.is_none() || linked.builtin_type().is_exception() => Ok(()),
        _ => raise!(vm, TypeError, "exception {role} must be None or derive from BaseException"),
    }
}

impl Vm {
    pub(crate) fn add_note(&mut self, exception: &Value, note: Value) -> PyResult {
        if note.as_str().is_none() {
            return raise!(self, TypeError, "add_note() argument must be str, not {}", self.argument_type_name(&note));
        }
        match self.get_optional_attr(exception, name!("__notes__"))?.as_ref().map(Value::base) {
            Some(Value::List(notes)) => notes.items_mut().push(note),
            Some(_) => return raise!(self, TypeError, "Cannot add note: __notes__ is not a list"),
            None => self.set_attr(exception, name!("__notes__"), Value::list([note]))?,
        }
        Ok(Value::None)
    }
}
