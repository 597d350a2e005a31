//! Making a `str`, and the methods that join, trim and pad.

use super::format_spec::Spec;
use super::{append, bytes, is_space, receiver, text_argument};
use crate::data::prelude::*;
use crate::value::Tuple;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Str)
        .constructor(construct)
        .method("join", Arity::One, join)
        .method("strip", Arity::Between(0, 1), |vm, args| strip(vm, args, "strip"))
        .method("lstrip", Arity::Between(0, 1), |vm, args| strip(vm, args, "lstrip"))
        .method("rstrip", Arity::Between(0, 1), |vm, args| strip(vm, args, "rstrip"))
        .method("removeprefix", Arity::One, |vm, args| {
            let (text, prefix) = (receiver(vm, args)?, text_argument(vm, "removeprefix() argument", &args[1])?);
            Ok(Value::str(text.strip_prefix(prefix).unwrap_or(text)))
        })
        .method("removesuffix", Arity::One, |vm, args| {
            let (text, suffix) = (receiver(vm, args)?, text_argument(vm, "removesuffix() argument", &args[1])?);
            Ok(Value::str(text.strip_suffix(suffix).unwrap_or(text)))
        })
        .method("ljust", Arity::Between(1, 2), |vm, args| justify(vm, args, '<'))
        .method("rjust", Arity::Between(1, 2), |vm, args| justify(vm, args, '>'))
        .method("center", Arity::Between(1, 2), |vm, args| justify(vm, args, '^'))
        .method("zfill", Arity::One, fill_with_zeros);
}

fn construct(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args.keywords.is_empty() && args.class().is_builtin {
        vm.check_count("str", args.rest(), 0, 3)?;
    }
    let text = match vm.parse_arguments("str", args.rest(), ["object", "encoding", "errors"], 0)? {
        [None, None, None] => Value::str(""),
        [Some(object), None, None] => vm.str_object(&object)?,
        [object, encoding, errors] => bytes::decode_object(vm, object, [encoding, errors])?,
    };
    Ok(if args.class().is_builtin { text } else { Instance::extend(args.class(), text.base().clone()) })
}

fn join(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (separator, items) = (receiver(vm, args)?, Tuple::new(vm.collect_or(&args[1], "can only join an iterable")?));
    let mut text = String::new();
    for (position, item) in items.iter().enumerate() {
        let Some(piece) = item.as_str() else {
            return raise!(
                vm,
                TypeError,
                "sequence item {position}: expected str instance, {} found",
                vm.type_name(item)
            );
        };
        append(vm, &mut text, if position > 0 { separator } else { "" })?;
        append(vm, &mut text, piece)?;
    }
    Ok(Value::str(text))
}

fn strip(vm: &mut Vm, args: Args<'_>, method: &str) -> PyResult {
    let text = receiver(vm, args)?;
    let unwanted = match args.get(1).map(Value::base) {
        None | Some(Value::None) => None,
        Some(Value::Str(unwanted)) => vm.spend(text.len() * unwanted.len() / 256).map(|()| Some(unwanted))?,
        Some(_) => return raise!(vm, TypeError, "{method} arg must be None or str"),
    };
    let is_unwanted = |c| unwanted.map_or_else(|| is_space(c), |unwanted| unwanted.contains(c));
    Ok(Value::str(match method {
        "lstrip" => text.trim_start_matches(is_unwanted),
        "rstrip" => text.trim_end_matches(is_unwanted),
        _ => text.trim_matches(is_unwanted),
    }))
}

fn justify(vm: &mut Vm, args: Args<'_>, align: char) -> PyResult {
    let (text, width) = (receiver(vm, args)?, vm.index(&args[1])?.max(0) as usize);
    let fill = match args.get(2).map(|fill| (fill, fill.as_str())) {
        None => ' ',
        Some((_, Some(fill))) if let Ok(fill) = fill.parse() => fill,
        Some((_, Some(_))) => return raise!(vm, TypeError, "The fill character must be exactly one character long"),
        Some((other, None)) => {
            return raise!(
                vm,
                TypeError,
                "The fill character must be a unicode character, not {}",
                vm.type_name(other)
            );
        }
    };
    // Unlike the format `^`, `center` puts the odd character first when the width is odd.
    let leans_right = align == '^' && width > text.char_count() && width % 2 == 1 && text.char_count() % 2 == 0;
    let spec =
        Spec { fill: Some(fill), align: Some(align), width: width - usize::from(leans_right), ..Spec::default() };
    Ok(Value::str(leans_right.then_some(fill).into_iter().chain(spec.text(vm, text)?.chars()).collect::<String>()))
}

fn fill_with_zeros(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (text, width) = (receiver(vm, args)?, vm.index(&args[1])?.max(0) as usize);
    let (sign, digits) = text.split_at(usize::from(text.starts_with(['+', '-'])));
    let spec = Spec { fill: Some('0'), align: Some('>'), width: width.saturating_sub(sign.len()), ..Spec::default() };
    Ok(Value::str(format!("{sign}{}", spec.text(vm, digits)?)))
}
