//! The attributes and methods of code objects.

use std::rc::Rc;

use crate::code::{CodeFlags, CodeObject, SlotKind};
use crate::data::NativeIterator;
use crate::error::{raise, unsupported};
use crate::interpreter::Code;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Str, Value};
use crate::{PyResult, Vm};

fn code(receiver: &Value) -> &Rc<Code> {
    let Value::Code(code) = receiver else { unreachable!("descriptors check the type of their receiver") };
    code
}

fn object(receiver: &Value) -> &CodeObject {
    code(receiver).object()
}

fn bytes(data: &[u8]) -> PyResult {
    Ok(Value::Bytes(Rc::new(data.into())))
}

fn slot_names(this: &Value, kind: SlotKind) -> PyResult {
    Ok(Value::tuple(object(this).slots_of(kind).map(|slot| Str::intern(&slot.name).into()).collect::<Vec<_>>()))
}

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Code)
        .member("co_name", |_, this| Ok(code(this).name.clone().into()))
        .member("co_qualname", |_, this| Ok(code(this).qualname.clone().into()))
        .member("co_filename", |_, this| Ok(Str::intern(&object(this).filename).into()))
        .member("co_firstlineno", |_, this| Ok(object(this).first_line.into()))
        .member("co_argcount", |_, this| Ok(object(this).arg_count.into()))
        .member("co_posonlyargcount", |_, this| Ok(object(this).positional_only_count.into()))
        .member("co_kwonlyargcount", |_, this| Ok(object(this).keyword_only_count.into()))
        .member("co_nlocals", |_, this| Ok(object(this).slots_of(SlotKind::LOCAL).count().into()))
        .member("co_stacksize", |_, this| Ok(object(this).stack_size.into()))
        .member("co_flags", |_, this| Ok(object(this).flags.bits().into()))
        .member("co_consts", constants)
        .member("co_names", |_, this| Ok(Value::tuple(code(this).names.iter().map(|name| name.clone().into()))))
        .member("co_linetable", |_, this| bytes(&object(this).line_table))
        .member("co_exceptiontable", |_, this| bytes(&object(this).exception_table))
        .getter("co_code", |_, this| bytes(&object(this).bytecode))
        .getter("co_varnames", |_, this| slot_names(this, SlotKind::LOCAL))
        .getter("co_cellvars", |_, this| slot_names(this, SlotKind::CELL))
        .getter("co_freevars", |_, this| slot_names(this, SlotKind::FREE))
        .method("co_lines", Arity::Zero, |_, args| {
            let ranges = object(&args[0])
                .lines()
                .map(|range| Value::tuple([range.start.into(), range.end.into(), range.line.into()]));
            Ok(NativeIterator::over(Type::LineIterator, ranges.collect()))
        })
        .method("co_positions", Arity::Zero, |_, args| {
            let parts = object(&args[0]).positions().map(|at| [at.line, at.end_line, at.column, at.end_column]);
            Ok(NativeIterator::over(
                Type::PositionsIterator,
                parts.map(|parts| Value::tuple(parts.map(Value::from))).collect(),
            ))
        })
        .method("_varname_from_oparg", Arity::Any, |vm, args| {
            let [slot] = vm.parse_arguments("_varname_from_oparg", args.rest(), ["oparg"], 1)?;
            let name =
                usize::try_from(vm.c_int(&slot.into())?).ok().and_then(|slot| code(&args[0]).slot_names.get(slot));
            name.map_or_else(|| raise!(vm, IndexError, "tuple index out of range"), |name| Ok(name.clone().into()))
        })
        .method("replace", Arity::Any, replace)
        .slot("__eq__", Arity::One, |vm, args| compare(vm, args, true))
        .slot("__ne__", Arity::One, |vm, args| compare(vm, args, false));
}

fn constants(vm: &mut Vm, this: &Value) -> PyResult {
    let constants = &code(this).constants;
    if constants.iter().any(Value::is_null) {
        return unsupported!(vm, "constants with a lone surrogate");
    }
    Ok(constants.clone().into())
}

fn compare(vm: &mut Vm, args: Args<'_>, wants_equal: bool) -> PyResult {
    let Value::Code(other) = &args[1] else { return Ok(Value::NotImplemented) };
    let (this, other) = (object(&args[0]), &**other.object());
    let outline =
        |code: &'_ CodeObject| (code.name.clone(), code.first_line, code.bytecode.clone(), code.line_table.clone());
    if args[0].is(&args[1]) || outline(this) != outline(other) {
        return Ok((args[0].is(&args[1]) == wants_equal).into());
    }
    unsupported!(vm, "comparing distinct code objects with the same instructions")
}

/// Only names, the first line, the two tables and the flag of `types.coroutine` can be replaced, and only if the verifier
/// passes the result.
fn replace(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args.len() > 1 {
        return raise!(vm, TypeError, "replace() takes no positional arguments");
    }
    let mut copy = object(&args[0]).clone();
    if copy.slots.iter().any(|slot| slot.kind.contains(SlotKind::HIDDEN)) {
        return unsupported!(vm, "code.replace() of code with hidden slots");
    }
    for (name, value) in args.keywords {
        match (&***name, value) {
            ("co_name", Value::Str(text)) => copy.name = text.to_string(),
            ("co_qualname", Value::Str(text)) => copy.qualname = text.to_string(),
            ("co_filename", Value::Str(text)) => copy.filename = text.to_string(),
            ("co_firstlineno", &Value::Int(line @ 0..=0xFF_FFFF)) => copy.first_line = line as i32,
            ("co_flags", &Value::Int(flags)) if flags == (copy.flags | CodeFlags::ITERABLE_COROUTINE).bits().into() => {
                copy.flags |= CodeFlags::ITERABLE_COROUTINE;
            }
            ("co_linetable", Value::Bytes(table)) => copy.line_table = table.to_vec(),
            ("co_exceptiontable", Value::Bytes(table)) => copy.exception_table = table.to_vec(),
            _ => return unsupported!(vm, "code.replace() with this {name}"),
        }
    }
    if let Err(flaw) = copy.verify() {
        return unsupported!(vm, "code.replace() that makes unsafe code ({flaw})");
    }
    Ok(code(&args[0]).with_object(copy).into())
}
