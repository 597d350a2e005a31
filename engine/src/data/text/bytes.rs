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
        "capitalize" "center" "count" "endswith" "expandtabs" "find" "index" "isalnum" "isalpha"  "isdigit" "islower"
        "isspace" "istitle" "isupper" "join" "ljust" "lower" "lstrip" "partition" "removeprefix" "removesuffix"
        "replace" "rfind" "rindex" "rjust" "rpartition" "rsplit" "rstrip" "split" "splitlines" "startswith" "strip"
        "swapcase" "title" "upper" "zfill")
    .constructor(|vm, args| {
        let bytes = from_arguments(vm, args.rest())?;
        Ok(if args.class().is_builtin { bytes } else { Instance::extend(args.class(), bytes.base().clone()) })
    })
    .class_method("fromhex", Arity::One, from_hex)
    .method("isascii", Arity::Zero, |_, args| Ok(as_bytes(&args[0]).unwrap_or_default().is_ascii().into()))
    .method("__bytes__", Arity::Zero, |_, args| Ok(args[0].base().clone()))
    .method("decode", Arity::Any, |vm, args| {
        let options = vm.parse_arguments("decode", args.rest(), ["encoding", "errors"], 0)?;
        Codec::named(vm, "decode", options)?.decode(vm, &as_bytes(&args[0]).unwrap_or_default())
    })
    .method("hex", Arity::Any, hex);
}

/// The content of a `bytes` or a `bytearray`.
pub(in crate::data) fn as_bytes(value: &Value) -> Option<Rc<Box<[u8]>>> {
    match value.base() {
        Value::Bytes(bytes) => Some(bytes.clone()),
        _ => as_bytes(&value.as_record(Type::ByteArray)?.field(0)),
    }
}

fn hex(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let separator = match &vm.parse_arguments("hex", args.rest(), ["sep", "bytes_per_sep"], 0)? {
        [None, None] => String::new(),
        [Some(Value::Str(separator)), None] if separator.len() == 1 => separator.to_string(),
        _ => return unsupported!(vm, "bytes.hex with these arguments"),
    };
    let bytes = as_bytes(&args[0]).unwrap_or_default();
    vm.reserve(bytes.len() * 3)?;
    Ok(Value::str(bytes.iter().map(|byte| format!("{byte:02x}")).collect::<Vec<_>>().join(&separator)))
}

fn from_hex(vm: &mut Vm, args: Args<'_>) -> PyResult {
    vm.spend_on_scan(&args[1])?;
    let byte =
        |pair: &[u8]| Some((char::from(pair[0]).to_digit(16)? * 16 + char::from(*pair.get(1)?).to_digit(16)?) as u8);
    let words = args[1].as_str().map(|text| text.split_ascii_whitespace());
    match words.and_then(|words| words.flat_map(|word| word.as_bytes().chunks(2)).map(byte).collect::<Option<Vec<_>>>())
    {
        Some(bytes) => vm.call(&args[0], &[Value::bytes(bytes)]),
        None => unsupported!(vm, "bytes.fromhex of what is not pairs of digits"),
    }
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
        _ if let Some(bytes) = as_bytes(&object) => Codec::named(vm, "str", options)?.decode(vm, &bytes),
        Value::Str(_) => raise!(vm, TypeError, "decoding str is not supported"),
        _ => raise!(vm, TypeError, "decoding to str: need a bytes-like object, {} found", vm.type_name(&object)),
    }
}

/// `bytes(source, encoding, errors)`.
pub(super) fn from_arguments(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [source, encoding, errors] = vm.parse_arguments("bytes", args, ["source", "encoding", "errors"], 0)?;
    let (has_encoding, has_errors) = (encoding.is_some(), errors.is_some());
    let codec = Codec::named(vm, "bytes", [encoding, errors])?;
    let converts_itself = source.as_ref().is_some_and(|source| vm.has_special(source, name!("__bytes__")));
    match (source.as_ref().and_then(Value::as_str), &source) {
        (Some(text), _) if has_encoding => codec.encode(vm, text),
        (Some(_), _) if has_errors || !converts_itself => raise!(vm, TypeError, "string argument without an encoding"),
        _ if has_encoding => raise!(vm, TypeError, "encoding without a string argument"),
        _ if has_errors => raise!(vm, TypeError, "errors without a string argument"),
        (_, None) => Ok(Value::bytes([])),
        (_, Some(source)) if converts_itself => from_object(vm, source),
        (_, Some(source)) => match vm.index_sized(source, Type::OverflowError).catch(Type::TypeError)? {
            Some(..0) => raise!(vm, ValueError, "negative count"),
            Some(count) => vm.reserve(count as usize).map(|()| Value::bytes(vec![0; count as usize])),
            None => from_object(vm, source),
        },
    }
}

/// The bytes that an object stands for, or whose values it yields.
pub(in crate::data) fn from_object(vm: &mut Vm, source: &Value) -> PyResult {
    match vm.call_special(source, name!("__bytes__"), &[])? {
        Some(bytes) if bytes.builtin_type() == Type::Bytes => return Ok(bytes),
        Some(other) => return raise!(vm, TypeError, "__bytes__ returned non-bytes (type {})", vm.type_name(&other)),
        None if let Some(bytes) = as_bytes(source) => return Ok(Value::Bytes(bytes)),
        None => {}
    }
    let Some(iterator) = vm.iter(source).catch(Type::TypeError)?.filter(|_| source.as_str().is_none()) else {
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
    vm.spend(bytes.len() / 64)?;
    let number = if vm.has_index(part) { vm.clamped_index(part).catch(Type::Exception)? } else { None };
    match (number.map(u8::try_from), as_bytes(part)) {
        (Some(Ok(byte)), _) => Ok(bytes.contains(&byte)),
        (Some(Err(_)), _) => raise!(vm, ValueError, "byte must be in range(0, 256)"),
        (None, Some(part)) => {
            vm.spend(bytes.len() * (1 + part.len() / 64) / 16)?;
            Ok(part.is_empty() || bytes.windows(part.len()).any(|window| window == &part[..]))
        }
        (None, None) => raise!(vm, TypeError, "a bytes-like object is required, not '{}'", vm.type_name(part)),
    }
}

/// A byte that `str` would take for a letter or a space, and `bytes` does not, goes as a private-use character.
const FIRST_STAND_IN: u32 = 0xE000;

/// A method of `bytes` that succeeds agrees with that of `str`. Their errors differ.
fn through_str(vm: &mut Vm, args: Args<'_>, method: &Rc<Str>) -> PyResult {
    vm.spend_on_scan(&args[0])?;
    let texts: Option<Vec<Value>> = args.iter().map(|argument| bytes_to_text(argument, true)).collect();
    let result = match texts {
        Some(texts) if args.keywords.is_empty() => {
            vm.call_method(&texts[0], method, &texts[1..]).catch(Type::Exception)?
        }
        _ => None,
    };
    // Only a `str` can be joined by its items, and a partition holds the very separator that it was given.
    let differs = match &***method {
        "join" => args.get(1).and_then(as_bytes).is_some(),
        "partition" | "rpartition" => args.get(1).and_then(Value::as_instance).is_some(),
        _ => false,
    };
    match result.filter(|_| !differs) {
        Some(result) => Ok(text_to_bytes(&result)),
        None => unsupported!(vm, "bytes.{method} with these arguments"),
    }
}

fn bytes_to_text(value: &Value, may_nest: bool) -> Option<Value> {
    let to_char = |&byte: &u8| match byte {
        // These are spaces to both types, but end a line only in a `str`.
        0x0b | 0x0c => None,
        0x1c..=0x1f | 0x80.. => char::from_u32(FIRST_STAND_IN + u32::from(byte)),
        _ => Some(byte.into()),
    };
    let convert_all = |items: &[Value]| items.iter().map(|item| bytes_to_text(item, false)).collect::<Option<Vec<_>>>();
    match value {
        _ if let Some(bytes) = as_bytes(value) => bytes.iter().map(to_char).collect::<Option<String>>().map(Value::str),
        Value::None | Value::False | Value::True | Value::Int(_) => Some(value.clone()),
        Value::Tuple(items) if may_nest => convert_all(items).map(Value::tuple),
        Value::List(list) if may_nest => convert_all(&list.items()).map(Value::list),
        _ => None,
    }
}

fn text_to_bytes(value: &Value) -> Value {
    let convert_all = |items: &[Value]| items.iter().map(text_to_bytes).collect::<Vec<_>>();
    match value {
        Value::Str(text) => Value::bytes(text.chars().map(|c| c as u8).collect::<Vec<_>>()),
        Value::Tuple(items) => Value::tuple(convert_all(items)),
        Value::List(list) => Value::list(convert_all(&list.items())),
        _ => value.clone(),
    }
}
