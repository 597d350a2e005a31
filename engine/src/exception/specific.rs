//! The builtin exceptions that have attributes or a text of their own.

use super::attributes::{self, only_argument};
use super::{ARGS, DETAIL};
use crate::error::{raise, unsupported};
use crate::types::{Builtins, Type};
use crate::value::{Args, Arity, Class, Instance, Tuple, Value, name};
use crate::{PyResult, Vm};

const IMPORT_MESSAGE: usize = DETAIL + 3;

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
        (Type::StopIteration, |vm, args| init_with(vm, args, [Some(args.get(1).cloned().into())])),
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
        Some(key) => vm.nested(|vm| vm.repr_object(&key)),
        None => attributes::str(vm, args),
    });
    builtins.define(Type::ImportError).slot("__str__", Arity::Zero, |vm, args| match args[0].field(IMPORT_MESSAGE) {
        message @ Value::Str(_) => Ok(message),
        _ => attributes::str(vm, args),
    });
    for builtin in [Type::NameError, Type::AttributeError] {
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
    args[0].record().set_field(IMPORT_MESSAGE, only_argument(&args[0]).unwrap_or_default());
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
        _ if !args.class().is(Type::OSError) || !(3..=6).contains(&args.len()) => args.class(),
        &[Value::Int(errno), ..] => vm.class(os_error_type(errno)),
        [Value::True, ..] => vm.class(os_error_type(1)),
        [errno @ Value::Instance(_), ..] if errno.builtin_type() == Type::Int => {
            return unsupported!(vm, "an errno of a subclass of int");
        }
        _ => args.class(),
    };
    let error = Value::from(Instance::new(class, [Value::tuple([])]));
    if !is_filled_by_init(vm, class) {
        let positional = [std::slice::from_ref(&error), &args[1..]].concat();
        fill_os_error(vm, Args { positional: &positional, ..args })?;
    }
    Ok(error)
}

/// An `OSError` takes its arguments in `__new__`, unless its class has another `__init__` and has written no `__new__`.
fn is_filled_by_init(vm: &Vm, class: &Class) -> bool {
    let owner = |method| if let Some(Value::Native(native)) = class.lookup(method) { native.owner } else { None };
    owner(name!("__new__")).is_some()
        && owner(name!("__init__")).is_none_or(|it| !vm.class(it).derives_from(Type::OSError))
}

fn init_os_error(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if is_filled_by_init(vm, &vm.class_of(&args[0])) { fill_os_error(vm, args) } else { Ok(Value::None) }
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
    let [_, message, place] = args.positional else { return Ok(Value::None) };
    let place = Tuple::new(vm.collect_unhinted(place)?);
    match place.len() {
        count @ ..=3 => raise!(vm, TypeError, "function takes at least 4 arguments ({count} given)"),
        count @ 8.. => raise!(vm, TypeError, "function takes at most 7 arguments ({count} given)"),
        5 => raise!(vm, TypeError, "end_offset must be provided when end_lineno is provided"),
        _ => {
            let place = (0..6).map(|index| place.get(index).cloned());
            init_with(vm, args, [Some(message.clone())].into_iter().chain(place))
        }
    }
}

fn syntax_error_text(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [message, filename, line] = [0, 1, 2].map(|index| args[0].field(DETAIL + index).or_none());
    let filename = filename.as_str().and_then(|path| path.rsplit('/').next()).map(str::to_owned);
    let line = match line {
        Value::Int(line) => Some(format!("line {line}")),
        Value::BigInt(_) => Some("line -1".into()),
        _ => None,
    };
    let (message, place) = (vm.str(&message)?, filename.into_iter().chain(line).collect::<Vec<_>>().join(", "));
    Ok(if place.is_empty() { message.into() } else { Value::str(format!("{message} ({place})")) })
}
