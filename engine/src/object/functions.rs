//! The attributes of functions, bound methods and cells.

use std::rc::Rc;

use crate::code::{CodeFlags, SlotKind};
use crate::data::CompareOp;
use crate::error::{raise, unsupported};
use crate::interpreter::Code;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Cell, Dict, Function, FunctionAttribute, Method, Value, heap};
use crate::{PyResult, Vm};

/// The format that asks `__annotate__` for real values.
const VALUE_FORMAT: Value = Value::Int(1);

fn function(receiver: &Value) -> &Rc<Function> {
    let Value::Function(function) = receiver else { unreachable!("descriptors check the type of their receiver") };
    function
}

fn method(receiver: &Value) -> &Method {
    let Value::Method(method) = receiver else { unreachable!("descriptors check the type of their receiver") };
    method
}

fn cell(receiver: &Value) -> &Rc<Cell> {
    let Value::Cell(cell) = receiver else { unreachable!("descriptors check the type of their receiver") };
    cell
}

/// Registers an attribute that is stored as it is given, if it is of the type named.
macro_rules! stored {
    ($builder:expr, $name:literal, $attribute:ident, $accepted:expr) => {
        $builder.property(
            $name,
            |_, this| Ok(function(this).get(FunctionAttribute::$attribute).clone().or_none()),
            |vm, this, value| store(vm, this, $name, FunctionAttribute::$attribute, value, $accepted),
        )
    };
}

/// What an attribute may be set to.
enum Accepted {
    Anything,
    Text,
    /// Or `None`, or deleted.
    Optional(Type),
}

pub(super) fn register(builtins: &Builtins) {
    let builder = builtins
        .define(Type::Function)
        .constructor(construct_function)
        .slot("__call__", Arity::Any, |vm, args| vm.call_with(&args[0], args.rest()))
        .slot("__get__", Arity::Between(1, 2), super::native_attributes::get)
        .member("__globals__", |_, this| Ok(function(this).globals.clone().into()))
        .member("__builtins__", |_, this| Ok(function(this).builtins.clone().into()))
        .member("__closure__", |_, this| Ok(function(this).get(FunctionAttribute::Closure).clone().or_none()))
        .property("__code__", |_, this| Ok(function(this).code.borrow().clone().into()), set_code)
        .property("__dict__", get_dict, set_dict)
        .property("__annotations__", get_annotations, set_annotations)
        .property(
            "__annotate__",
            |_, this| Ok(function(this).get(FunctionAttribute::Annotate).clone().or_none()),
            set_annotate,
        )
        .property("__type_params__", get_type_params, set_type_params);
    stored!(builder, "__name__", Name, Accepted::Text);
    stored!(builder, "__qualname__", Qualname, Accepted::Text);
    stored!(builder, "__module__", Module, Accepted::Anything);
    stored!(builder, "__doc__", Doc, Accepted::Anything);
    stored!(builder, "__defaults__", Defaults, Accepted::Optional(Type::Tuple));
    stored!(builder, "__kwdefaults__", KeywordDefaults, Accepted::Optional(Type::Dict));

    builtins
        .define(Type::Method)
        .constructor(construct_method)
        .slot("__call__", Arity::Any, |vm, args| vm.call_with(&args[0], args.rest()))
        .slot("__get__", Arity::Between(1, 2), |vm, args| vm.check_get_arguments(args).map(|()| args[0].clone()))
        .slot("__eq__", Arity::One, |vm, args| compare_methods(vm, args, true))
        .slot("__ne__", Arity::One, |vm, args| compare_methods(vm, args, false))
        .slot("__hash__", Arity::Zero, |_, args| Ok(method(&args[0]).receiver.address().unwrap_or_default().into()))
        .member("__func__", |_, this| Ok(method(this).function.clone()))
        .member("__self__", |_, this| Ok(method(this).receiver.clone()))
        .getter("__doc__", |vm, this| vm.get_attr(&method(this).function, crate::value::name!("__doc__")));

    builtins
        .define(Type::Cell)
        .constructor(|vm, args| {
            vm.check_count("cell", args.rest(), 0, 1)?;
            Ok(Cell::new(args.get(1).cloned().unwrap_or_default()).into())
        })
        .value("__hash__", Value::None)
        .slot("__eq__", Arity::One, |vm, args| compare_cells(vm, args, CompareOp::Eq))
        .slot("__ne__", Arity::One, |vm, args| compare_cells(vm, args, CompareOp::Ne))
        .slot("__lt__", Arity::One, |vm, args| compare_cells(vm, args, CompareOp::Lt))
        .slot("__le__", Arity::One, |vm, args| compare_cells(vm, args, CompareOp::Le))
        .slot("__gt__", Arity::One, |vm, args| compare_cells(vm, args, CompareOp::Gt))
        .slot("__ge__", Arity::One, |vm, args| compare_cells(vm, args, CompareOp::Ge))
        .property(
            "cell_contents",
            |vm, this| {
                cell(this).contents().clone().present().ok_or_else(|| vm.error(Type::ValueError, "Cell is empty"))
            },
            |_, this, contents| {
                heap::release(cell(this).replace(contents));
                Ok(())
            },
        );
}

fn store(
    vm: &mut Vm,
    this: &Value,
    name: &str,
    attribute: FunctionAttribute,
    value: Value,
    accepted: Accepted,
) -> PyResult<()> {
    match accepted {
        Accepted::Text if value.as_str().is_none() => {
            return raise!(vm, TypeError, "{name} must be set to a string object");
        }
        Accepted::Optional(builtin) if ![builtin, Type::NoneType].contains(&value.builtin_type()) => {
            return raise!(vm, TypeError, "{name} must be set to a {} object", builtin.name());
        }
        _ => function(this).set(attribute, value),
    }
    Ok(())
}

fn free_variable_count(code: &Code) -> usize {
    code.object().slots_of(SlotKind::FREE).count()
}

fn set_code(vm: &mut Vm, this: &Value, code: Value) -> PyResult<()> {
    let (function, Value::Code(code)) = (function(this), code) else {
        return raise!(vm, TypeError, "__code__ must be set to a code object");
    };
    let old = function.code.borrow().clone();
    let (needed, offered) = (free_variable_count(&old), free_variable_count(&code));
    if needed != offered {
        return raise!(
            vm,
            ValueError,
            "{}() requires a code object with {needed} free vars, not {offered}",
            function.name()
        );
    }
    let kinds = CodeFlags::GENERATOR | CodeFlags::COROUTINE | CodeFlags::ASYNC_GENERATOR;
    if old.object().flags & kinds != code.object().flags & kinds {
        let example = "(e.g., from a generator to a plain function)";
        vm.warn(
            Type::DeprecationWarning,
            &format!("Assigning a code object of non-matching type is deprecated {example}"),
            1,
        )?;
    }
    code.warmth.join_run(vm);
    function.code.replace(code);
    Ok(())
}

pub(crate) fn get_dict(_: &mut Vm, this: &Value) -> PyResult {
    Ok(this.attribute_dict().into())
}

pub(crate) fn set_dict(vm: &mut Vm, this: &Value, dict: Value) -> PyResult<()> {
    match (this, &dict) {
        (Value::Function(function), Value::Dict(_)) => function.set(FunctionAttribute::Dict, dict),
        (Value::Instance(instance), Value::Dict(dict)) => instance.set_dict(Some(dict.clone())),
        (Value::Instance(instance), Value::Null) if !instance.class().builtin.has_instance_dict() => {
            instance.set_dict(None)
        }
        (_, Value::Null) => return raise!(vm, TypeError, "cannot delete __dict__"),
        _ if dict.as_dict().is_some() => return unsupported!(vm, "a __dict__ of a subclass of dict"),
        _ => return raise!(vm, TypeError, "__dict__ must be set to a dictionary, not a '{}'", vm.type_name(&dict)),
    }
    Ok(())
}

impl Vm {
    /// Calls an `__annotate__` function, if it is one.
    pub(crate) fn evaluate_annotations(&mut self, annotate: &Value) -> PyResult {
        if !self.is_callable(annotate) {
            return Ok(Dict::new().into());
        }
        match self.call(annotate, &[VALUE_FORMAT])? {
            annotations if annotations.as_dict().is_some() => Ok(annotations),
            other => raise!(self, TypeError, "__annotate__ returned non-dict of type '{}'", self.type_name(&other)),
        }
    }

    pub(super) fn check_annotate(&mut self, annotate: &Value) -> PyResult<()> {
        if annotate.is_none() || self.is_callable(annotate) {
            return Ok(());
        }
        raise!(self, TypeError, "__annotate__ must be callable or None")
    }
}

fn get_annotations(vm: &mut Vm, this: &Value) -> PyResult {
    let function = function(this);
    let stored = function.get(FunctionAttribute::Annotations).clone();
    let annotations = match stored {
        Value::Null | Value::None => {
            let annotate = function.get(FunctionAttribute::Annotate).clone();
            vm.evaluate_annotations(&annotate)?
        }
        Value::Tuple(_) => return unsupported!(vm, "annotations given as a tuple"),
        annotations => annotations,
    };
    function.set(FunctionAttribute::Annotations, annotations.clone());
    Ok(annotations)
}

fn set_annotations(vm: &mut Vm, this: &Value, annotations: Value) -> PyResult<()> {
    store(vm, this, "__annotations__", FunctionAttribute::Annotations, annotations, Accepted::Optional(Type::Dict))?;
    function(this).set(FunctionAttribute::Annotate, Value::Null);
    Ok(())
}

fn set_annotate(vm: &mut Vm, this: &Value, annotate: Value) -> PyResult<()> {
    if annotate.is_null() {
        return raise!(vm, TypeError, "__annotate__ cannot be deleted");
    }
    vm.check_annotate(&annotate)?;
    if !annotate.is_none() {
        function(this).set(FunctionAttribute::Annotations, Value::Null);
    }
    function(this).set(FunctionAttribute::Annotate, annotate);
    Ok(())
}

fn get_type_params(_: &mut Vm, this: &Value) -> PyResult {
    Ok(function(this).get(FunctionAttribute::TypeParams).clone().present().unwrap_or_else(|| Value::tuple([])))
}

fn set_type_params(vm: &mut Vm, this: &Value, parameters: Value) -> PyResult<()> {
    if parameters.as_tuple().is_none() {
        return raise!(vm, TypeError, "__type_params__ must be set to a tuple");
    }
    function(this).set(FunctionAttribute::TypeParams, parameters);
    Ok(())
}

/// Whether `closure` is what the code's free variables need.
pub(crate) fn fits_closure(code: &Code, closure: &Value) -> bool {
    match closure {
        Value::Tuple(cells) => {
            cells.len() == free_variable_count(code) && cells.iter().all(|cell| matches!(cell, Value::Cell(_)))
        }
        _ => closure.is_none() && free_variable_count(code) == 0,
    }
}

fn construct_function(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let names = ["code", "globals", "name", "argdefs", "closure", "kwdefaults"];
    let [code, globals, name, defaults, closure, keyword_defaults] =
        vm.parse_arguments("function", args.rest(), names, 2)?.map(Value::from);
    let is_optional = |value: &Value, builtin| value.is_none() || value.builtin_type() == builtin;
    let function = match (code, globals) {
        (Value::Code(code), Value::Dict(globals))
            if fits_closure(&code, &closure)
                && is_optional(&name, Type::Str)
                && is_optional(&defaults, Type::Tuple)
                && is_optional(&keyword_defaults, Type::Dict) =>
        {
            vm.new_function(code, globals)?
        }
        (Value::Code(code), Value::Dict(_)) if !fits_closure(&code, &closure) && is_optional(&name, Type::Str) => {
            return refuse_closure(vm, &code, &closure);
        }
        _ => return unsupported!(vm, "wrong arguments to the function type"),
    };
    use FunctionAttribute::{Closure, Defaults, KeywordDefaults, Name};
    for (attribute, value) in
        [(Name, name), (Defaults, defaults), (Closure, closure), (KeywordDefaults, keyword_defaults)]
    {
        if !value.is_none() {
            function.set(attribute, value);
        }
    }
    Ok(function.into())
}

fn refuse_closure(vm: &mut Vm, code: &Code, closure: &Value) -> PyResult {
    let cells = match closure {
        Value::Tuple(cells) => cells,
        Value::None => return raise!(vm, TypeError, "arg 5 (closure) must be tuple"),
        _ => return raise!(vm, TypeError, "arg 5 (closure) must be None or tuple"),
    };
    let needed = free_variable_count(code);
    match cells.iter().find(|cell| !matches!(cell, Value::Cell(_))).filter(|_| cells.len() == needed) {
        Some(other) => raise!(vm, TypeError, "arg 5 (closure) expected cell, found {}", vm.type_name(other)),
        None => raise!(vm, ValueError, "{} requires closure of length {needed}, not {}", code.name, cells.len()),
    }
}

fn construct_method(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.check_count("method", args.rest(), 2, 2)?;
    match (vm.is_callable(&args[1]), &args[2]) {
        (false, _) => raise!(vm, TypeError, "first argument must be callable"),
        (_, Value::None) => raise!(vm, TypeError, "instance must not be None"),
        (_, receiver) => Ok(Method::bind(args[1].clone(), receiver.clone())),
    }
}

fn compare_methods(vm: &mut Vm, args: Args<'_>, wants_equal: bool) -> PyResult {
    let (this, Value::Method(other)) = (method(&args[0]), &args[1]) else { return Ok(Value::NotImplemented) };
    Ok(((vm.equals(&this.function, &other.function)? && this.receiver.is(&other.receiver)) == wants_equal).into())
}

/// Cells compare by their contents, and an empty one comes first.
fn compare_cells(vm: &mut Vm, args: Args<'_>, op: CompareOp) -> PyResult {
    let Value::Cell(other) = &args[1] else { return Ok(Value::NotImplemented) };
    let (left, right) = (cell(&args[0]).contents().clone(), other.contents().clone());
    if left.is_null() || right.is_null() {
        return vm.compare(op, &(!left.is_null()).into(), &(!right.is_null()).into());
    }
    vm.nested(|vm| vm.compare(op, &left, &right))
}
