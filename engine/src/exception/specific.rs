//! The builtin exceptions that have attributes or a text of their own.

use super::attributes::{self, only_argument};
use super::{ARGS, DETAIL};
use crate::error::unsupported;
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Instance, Value, name};
use crate::{PyResult, Vm};

const FIELD_NAMES: [(Type, &[&str]); 7] = [
    (Type::StopIteration, &["value"]),
    (Type::SystemExit, &["code"]),
    (Type::NameError, &["name"]),
    (Type::AttributeError, &["name", "obj"]),
    (Type::ImportError, &["name", "path", "name_from", "msg"]),
    (Type::OSError, &["errno", "strerror", "filename", "filename2"]),
    (
        Type::SyntaxError,
        &["msg", "filename", "lineno", "offset", "text", "end_lineno", "end_offset", "print_file_and_line"],
    ),
];

pub(super) fn register(builtins: &Builtins) {
    for (builtin, names) in FIELD_NAMES {
        for (index, name) in names.iter().enumerate() {
            builtins.define(builtin).writable_field(name, DETAIL + index);
        }
    }
    // Each subtype that repeats `__init__` repeats that of its base.
    let initializers: [(Type, crate::value::NativeFn); 7] = [
        (Type::StopIteration, |vm, args| init_with(vm, args, [args.get(1).cloned()])),
        (Type::SystemExit, |vm, args| {
            init_with(vm, args, [Some(Value::tuple_of(&args[1..])).filter(|_| args.len() > 2).or(args.get(1).cloned())])
        }),
        (Type::NameError, |vm, args| init_by_keyword(vm, args, "NameError", ["*name"])),
        (Type::AttributeError, |vm, args| init_by_keyword(vm, args, "AttributeError", ["*name", "*obj"])),
        (Type::ImportError, init_import_error),
        (Type::OSError, init_os_error),
        (Type::SyntaxError, init_syntax_error),
    ];
    for (base, init) in initializers {
        for &builtin in Type::ALL.iter().filter(|&&builtin| builtins.class(builtin).derives_from(base)) {
            if builtins.define(builtin).has("__init__") {
                builtins.define(builtin).slot("__init__", Arity::Any, init);
            }
        }
    }
    for builtin in [Type::UnicodeDecodeError, Type::UnicodeEncodeError, Type::UnicodeTranslateError] {
        builtins
            .define(builtin)
            .slot("__init__", Arity::Any, |vm, args| unsupported!(vm, "making a {}", vm.type_name(&args[0])));
    }
    builtins.define(Type::OSError).constructor(construct_os_error).slot("__str__", Arity::Zero, os_error_text);
    builtins.define(Type::SyntaxError).slot("__str__", Arity::Zero, syntax_error_text);
    builtins.define(Type::KeyError).slot("__str__", Arity::Zero, |vm, args| match only_argument(&args[0]) {
        Some(key) => Ok(vm.nested(|vm| vm.repr(&key))?.into()),
        None => attributes::str(vm, args),
    });
    for builtin in [Type::NameError, Type::AttributeError, Type::ImportError] {
        builtins.define(builtin).slot("__str__", Arity::Zero, attributes::str);
    }
}

fn init_with(vm: &mut Vm, args: Args<'_>, details: impl IntoIterator<Item = Option<Value>>) -> PyResult {
    attributes::init(vm, args)?;
    for (index, detail) in details.into_iter().enumerate() {
        args[0].record().set_field(DETAIL + index, detail.unwrap_or_default());
    }
    Ok(Value::None)
}

fn init_by_keyword<const N: usize>(vm: &mut Vm, args: Args<'_>, class: &str, names: [&str; N]) -> PyResult {
    let details = vm.parse_arguments(class, Args { positional: &[], ..args }, names, 0)?;
    init_with(vm, Args::new(args.positional), details)
}

fn init_import_error(vm: &mut Vm, args: Args<'_>) -> PyResult {
    init_by_keyword(vm, args, "ImportError", ["*name", "*path", "*name_from"])?;
    args[0].record().set_field(DETAIL + 3, only_argument(&args[0]).unwrap_or_default());
    Ok(Value::None)
}

/// What an `errno` means on this platform.
fn os_error_type(errno: i64) -> Type {
    match errno.try_into().unwrap_or_default() {
        libc::EPERM | libc::EACCES => Type::PermissionError,
        libc::ENOENT => Type::FileNotFoundError,
        libc::EEXIST => Type::FileExistsError,
        libc::ENOTDIR => Type::NotADirectoryError,
        libc::EISDIR => Type::IsADirectoryError,
        libc::ESRCH => Type::ProcessLookupError,
        libc::ECHILD => Type::ChildProcessError,
        libc::EINTR => Type::InterruptedError,
        libc::EAGAIN | libc::EALREADY | libc::EINPROGRESS => Type::BlockingIOError,
        libc::ETIMEDOUT => Type::TimeoutError,
        libc::EPIPE | libc::ESHUTDOWN => Type::BrokenPipeError,
        libc::ECONNABORTED => Type::ConnectionAbortedError,
        libc::ECONNREFUSED => Type::ConnectionRefusedError,
        libc::ECONNRESET => Type::ConnectionResetError,
        _ => Type::OSError,
    }
}

fn construct_os_error(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let class = match &args[1..] {
        &[Value::Int(errno), _, ..] if args.class().is(Type::OSError) => vm.class(os_error_type(errno)),
        _ => args.class(),
    };
    let error = Value::from(Instance::new(class, [Value::tuple([])]));
    if !is_filled_by_init(class) {
        let positional = [std::slice::from_ref(&error), &args[1..]].concat();
        fill_os_error(vm, Args { positional: &positional, ..args })?;
    }
    Ok(error)
}

/// An `OSError` takes its arguments in `__new__`, unless its class has written an `__init__` and no `__new__`.
fn is_filled_by_init(class: &Class) -> bool {
    let is_written = |method| !matches!(class.lookup(method), Some(Value::Native(_)));
    is_written(name!("__init__")) && !is_written(name!("__new__"))
}

fn init_os_error(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if is_filled_by_init(&vm.class_of(&args[0])) { fill_os_error(vm, args) } else { Ok(Value::None) }
}

fn fill_os_error(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if !(3..=6).contains(&args.len()) {
        return attributes::init(vm, args);
    }
    let filename = args.get(3).filter(|filename| !filename.is_none());
    if filename.is_some() && args[0].builtin_type() == Type::BlockingIOError {
        return unsupported!(vm, "BlockingIOError.characters_written");
    }
    let second_filename = filename.and(args.get(5)).filter(|filename| !filename.is_none());
    init_with(vm, args, [args.get(1), args.get(2), filename, second_filename].map(Option::<&Value>::cloned))?;
    if filename.is_some() {
        args[0].record().set_field(ARGS, Value::tuple_of(&args[1..3]));
    }
    Ok(Value::None)
}

fn os_error_text(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [errno, reason, filenames @ ..] = [0, 1, 2, 3].map(|index| args[0].field(DETAIL + index));
    if filenames[0].is_null() && (errno.is_null() || reason.is_null()) {
        return attributes::str(vm, args);
    }
    let mut text = format!("[Errno {}] {}", vm.str(&errno.or_none())?, vm.str(&reason.or_none())?);
    for (separator, filename) in [": ", " -> "].iter().zip(filenames.iter().take_while(|filename| !filename.is_null()))
    {
        text += &format!("{separator}{}", vm.repr(filename)?);
    }
    Ok(Value::str(text))
}

fn init_syntax_error(vm: &mut Vm, args: Args<'_>) -> PyResult {
    init_with(vm, args, [args.get(1).cloned()].into_iter().filter(Option::is_some))?;
    let place = if args.len() == 3 { vm.collect(&args[2])? } else { Vec::new() };
    if ![0, 4, 6, 7].contains(&place.len()) {
        return unsupported!(vm, "a SyntaxError with {} details", place.len());
    }
    init_with(vm, args, args.get(1).into_iter().chain(place.iter().take(6)).cloned().map(Some))
}

fn syntax_error_text(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [message, filename, line] = [0, 1, 2].map(|index| args[0].field(DETAIL + index).or_none());
    let filename = filename.as_str().and_then(|path| path.rsplit('/').next()).map(str::to_owned);
    let line = if let Value::Int(line) = line { Some(format!("line {line}")) } else { None };
    let (message, place) = (vm.str(&message)?, filename.into_iter().chain(line).collect::<Vec<_>>().join(", "));
    Ok(if place.is_empty() { message.into() } else { Value::str(format!("{message} ({place})")) })
}
