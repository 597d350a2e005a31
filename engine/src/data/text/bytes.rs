//! `bytes`, and encoding and decoding where they succeed.

use super::{receiver, text_argument};
use crate::data::prelude::*;

/// Gives `bytes` methods that work through their namesakes in `str`.
macro_rules! borrow_from_str {
    ($builder:expr, $($method:literal)*) => {
        $builder$(.method($method, Arity::Any, |vm, args| through_str(vm, args, name!($method))))*
    };
}

pub(super) fn register(builtins: &Builtins) {
    builtins.define(Type::Str).method("encode", Arity::Any, |vm, args| {
        let options = vm.parse_arguments("encode", args.rest(), ["encoding", "errors"], 0)?;
        let (text, codec) = (receiver(vm, args)?, Codec::named(vm, "encode", options)?);
        codec.encode(vm, text)
    });
    borrow_from_str!(builtins.define(Type::Bytes),
        "capitalize" "center" "count" "endswith" "find" "index" "isalnum" "isalpha" "isascii" "isdigit" "islower"
        "isspace" "istitle" "isupper" "join" "ljust" "lower" "lstrip" "partition" "removeprefix" "removesuffix"
        "replace" "rfind" "rindex" "rjust" "rpartition" "rsplit" "rstrip" "split" "splitlines" "startswith" "strip"
        "swapcase" "title" "upper" "zfill")
    .constructor(construct)
    .method("__bytes__", Arity::Zero, |_, args| Ok(args[0].base().clone()))
    .method("decode", Arity::Any, |vm, args| {
        let options = vm.parse_arguments("decode", args.rest(), ["encoding", "errors"], 0)?;
        Codec::named(vm, "decode", options)?.decode(vm, as_bytes(&args[0]).unwrap_or_default())
    })
    .method("hex", Arity::Any, |vm, args| {
        let (Some(bytes), 1, []) = (as_bytes(&args[0]), args.len(), args.keywords) else {
            return unsupported!(vm, "bytes.hex with arguments");
        };
        vm.reserve(bytes.len() * 2)?;
        Ok(Value::str(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<String>()))
    });
}

fn as_bytes(value: &Value) -> Option<&[u8]> {
    if let Value::Bytes(bytes) = value.base() { Some(bytes) } else { None }
}

#[derive(Clone, Copy)]
enum Codec {
    Utf8,
    Ascii,
    Latin1,
}

impl Codec {
    /// The error handler does not matter, since a run halts where one would be needed.
    fn named(vm: &mut Vm, function: &str, [encoding, errors]: [Option<Value>; 2]) -> PyResult<Self> {
        let name = match &encoding {
            Some(encoding) => text_argument(vm, format_args!("{function}() argument 'encoding'"), encoding)?,
            None => "utf-8",
        };
        if let Some(errors) = errors {
            text_argument(vm, format_args!("{function}() argument 'errors'"), &errors)?;
        }
        match &*name.to_ascii_lowercase().replace('_', "-") {
            "utf-8" | "utf8" => Ok(Self::Utf8),
            "ascii" | "us-ascii" => Ok(Self::Ascii),
            "latin-1" | "latin1" | "iso-8859-1" => Ok(Self::Latin1),
            _ => unsupported!(vm, "the encoding {name:?}"),
        }
    }

    fn encode(self, vm: &mut Vm, text: &str) -> PyResult {
        vm.reserve(text.len())?;
        let bytes: Option<Vec<u8>> = match self {
            Self::Utf8 => Some(text.into()),
            Self::Ascii => text.is_ascii().then(|| text.into()),
            Self::Latin1 => text.chars().map(|c| u8::try_from(c).ok()).collect(),
        };
        bytes.map_or_else(|| unsupported!(vm, "text that cannot be encoded"), |bytes| Ok(Value::bytes(bytes)))
    }

    fn decode(self, vm: &mut Vm, bytes: &[u8]) -> PyResult {
        vm.reserve(bytes.len())?;
        let text = match self {
            Self::Ascii if !bytes.is_ascii() => None,
            Self::Utf8 | Self::Ascii => String::from_utf8(bytes.into()).ok(),
            Self::Latin1 => Some(bytes.iter().copied().map(char::from).collect()),
        };
        text.map_or_else(|| unsupported!(vm, "bytes that cannot be decoded"), |text| Ok(Value::str(text)))
    }
}

/// `str(object, encoding, errors)`.
pub(super) fn decode_object(vm: &mut Vm, object: Option<Value>, options: [Option<Value>; 2]) -> PyResult {
    for (option, name) in options.iter().zip(["encoding", "errors"]) {
        if let Some(option) = option.as_ref().filter(|option| option.as_str().is_none()) {
            return raise!(
                vm,
                TypeError,
                "str() argument '{name}' must be str, not {}",
                vm.qualified_type_name(option)
            );
        }
    }
    let Some(object) = object else { return Ok(Value::str("")) };
    match object.base() {
        Value::Bytes(bytes) => Codec::named(vm, "str", options)?.decode(vm, bytes),
        Value::Str(_) => raise!(vm, TypeError, "decoding str is not supported"),
        _ => raise!(vm, TypeError, "decoding to str: need a bytes-like object, {} found", vm.type_name(&object)),
    }
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [source, encoding, errors] = vm.parse_arguments("bytes", args.rest(), ["source", "encoding", "errors"], 0)?;
    let (has_encoding, has_errors) = (encoding.is_some(), errors.is_some());
    let codec = Codec::named(vm, "bytes", [encoding, errors])?;
    let bytes = match (source.as_ref().and_then(Value::as_str), &source) {
        (Some(text), _) if has_encoding => codec.encode(vm, text)?,
        (Some(_), _) => return raise!(vm, TypeError, "string argument without an encoding"),
        _ if has_encoding => return raise!(vm, TypeError, "encoding without a string argument"),
        _ if has_errors => return raise!(vm, TypeError, "errors without a string argument"),
        (_, Some(source)) => convert(vm, source)?,
        (_, None) => Value::bytes([]),
    };
    Ok(if args.class().is_builtin { bytes } else { Instance::extend(args.class(), bytes.base().clone()) })
}

fn convert(vm: &mut Vm, source: &Value) -> PyResult {
    match vm.call_special(source, name!("__bytes__"), &[])? {
        Some(bytes) if as_bytes(&bytes).is_some() => return Ok(bytes),
        Some(other) => return raise!(vm, TypeError, "__bytes__ returned non-bytes (type {})", vm.type_name(&other)),
        None => {}
    }
    if let Some(count) = vm.index_sized(source, Type::OverflowError).catch(Type::TypeError)? {
        let Ok(count) = usize::try_from(count) else { return raise!(vm, ValueError, "negative count") };
        return vm.reserve(count).map(|()| Value::bytes(vec![0; count]));
    }
    let Some(iterator) = vm.iter(source).catch(Type::TypeError)? else {
        return raise!(vm, TypeError, "cannot convert '{}' object to bytes", vm.type_name(source));
    };
    vm.ask_length_hint(source)?;
    let mut bytes = Vec::new();
    while let Some(item) = vm.next(&iterator)? {
        let byte = u8::try_from(vm.clamped_index(&item)?);
        bytes.push(byte.map_err(|_| vm.error(Type::ValueError, "bytes must be in range(0, 256)"))?);
    }
    Ok(Value::bytes(bytes))
}

pub(in crate::data) fn bytes_contain(vm: &mut Vm, bytes: &[u8], part: &Value) -> PyResult<bool> {
    if let Some(part) = as_bytes(part) {
        vm.spend(bytes.len() * (1 + part.len() / 64) / 16)?;
        return Ok(part.is_empty() || bytes.windows(part.len()).any(|window| window == part));
    }
    vm.spend(bytes.len() / 64)?;
    match vm.clamped_index(part).catch(Type::Exception)?.map(u8::try_from) {
        Some(Ok(byte)) => Ok(bytes.contains(&byte)),
        Some(Err(_)) => raise!(vm, ValueError, "byte must be in range(0, 256)"),
        None => raise!(vm, TypeError, "a bytes-like object is required, not '{}'", vm.type_name(part)),
    }
}

/// On ordinary ASCII, a method of `bytes` that succeeds agrees with that of `str`. Their errors differ.
fn through_str(vm: &mut Vm, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    let texts: Option<Vec<Value>> = args.iter().map(|argument| bytes_to_text(argument, true)).collect();
    let result = match texts {
        Some(texts) if args.keywords.is_empty() => {
            vm.call_method(&texts[0], method, &texts[1..]).catch(Type::Exception)?
        }
        _ => None,
    };
    // Only `str` can be joined by its characters.
    match result.filter(|_| &***method != "join" || as_bytes(&args[1]).is_none()) {
        Some(result) => Ok(text_to_bytes(&result)),
        None => unsupported!(vm, "bytes.{method} beyond ASCII, or with these arguments"),
    }
}

fn bytes_to_text(value: &Value, may_nest: bool) -> Option<Value> {
    let is_ordinary = |byte: &u8| matches!(byte, 0..=0x0a | b'\r' | 0x0e..=0x1b | b' '..=0x7f);
    let convert_all = |items: &[Value]| items.iter().map(|item| bytes_to_text(item, false)).collect::<Option<Vec<_>>>();
    match value {
        Value::Bytes(bytes) if bytes.iter().all(is_ordinary) => str::from_utf8(bytes).ok().map(Value::str),
        Value::None | Value::False | Value::True | Value::Int(_) => Some(value.clone()),
        Value::Tuple(items) if may_nest => convert_all(items).map(Value::tuple),
        Value::List(list) if may_nest => convert_all(&list.items()).map(Value::list),
        _ => None,
    }
}

fn text_to_bytes(value: &Value) -> Value {
    let convert_all = |items: &[Value]| items.iter().map(text_to_bytes).collect::<Vec<_>>();
    match value {
        Value::Str(text) => Value::bytes(text.as_bytes()),
        Value::Tuple(items) => Value::tuple(convert_all(items)),
        Value::List(list) => Value::list(convert_all(&list.items())),
        _ => value.clone(),
    }
}
