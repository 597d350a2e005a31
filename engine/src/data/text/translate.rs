//! The methods of `str` that replace single characters.

use super::{append, code_point, receiver, text_argument};
use crate::data::prelude::*;
use crate::data::{mapping, number};

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Str)
        .method("expandtabs", Arity::Any, expand_tabs)
        .method("translate", Arity::One, translate)
        .static_method("maketrans", Arity::Between(1, 3), make_table);
}

fn expand_tabs(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [size] = vm.parse_arguments("expandtabs", args.rest(), ["tabsize"], 0)?;
    let Ok(size) = i32::try_from(size.map_or(Ok(8), |size| vm.clamped_index(&size))?) else {
        return raise!(vm, OverflowError, "Python int too large to convert to C int");
    };
    let (text, size) = (receiver(vm, args)?, size.max(0) as usize);
    vm.reserve(text.len() + text.matches('\t').count() * size)?;
    let (mut expanded, mut column) = (String::new(), 0);
    for c in text.chars() {
        let (shown, count) = if c == '\t' { (' ', size - column % size.max(1)) } else { (c, 1) };
        expanded.extend(std::iter::repeat_n(shown, count));
        column = if matches!(c, '\n' | '\r') { 0 } else { column + count };
    }
    Ok(Value::str(expanded))
}

fn translate(vm: &mut Vm, args: Args<'_>) -> PyResult {
    if args[1].as_instance().is_some() {
        // CPython remembers some answers, so a program's own table would see other lookups.
        return unsupported!(vm, "str.translate with a table of type '{}'", vm.type_name(&args[1]));
    }
    let mut text = String::new();
    for c in receiver(vm, args)?.chars() {
        vm.spend(1)?;
        let Some(replacement) = vm.get_item(&args[1], &u32::from(c).into()).catch(Type::LookupError)? else {
            text.push(c);
            continue;
        };
        match replacement.base() {
            Value::None => {}
            Value::Str(piece) => append(vm, &mut text, piece)?,
            code if number::exact_int(code).is_some() => {
                match vm.clamped_index(code).and_then(|code| code_point(vm, code))? {
                    Some(c) => text.push(c),
                    None => return raise!(vm, ValueError, "character mapping must be in range(0x110000)"),
                }
            }
            _ => return raise!(vm, TypeError, "character mapping must return integer, None or str"),
        }
    }
    Ok(Value::str(text))
}

fn make_table(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let Some(to) = args.get(1) else { return table_from_dict(vm, &args[0]) };
    let to = text_argument(vm, "maketrans() argument 2", to)?;
    let dropped = args.get(2).map_or(Ok(""), |dropped| text_argument(vm, "maketrans() argument 3", dropped))?;
    let Some(from) = args[0].as_str() else {
        return raise!(vm, TypeError, "first maketrans argument must be a string if there is a second argument");
    };
    if from.char_count() != to.chars().count() {
        return raise!(vm, ValueError, "the first two maketrans arguments must have equal length");
    }
    vm.spend(to.len() + dropped.len())?;
    let table = Dict::new();
    for (from, to) in from.chars().zip(to.chars().map(Some)).chain(dropped.chars().map(|c| (c, None))) {
        vm.dict_set(&table, u32::from(from).into(), to.map(u32::from).into())?;
    }
    Ok(table.into())
}

fn table_from_dict(vm: &mut Vm, source: &Value) -> PyResult {
    let Value::Dict(source) = source else {
        return raise!(vm, TypeError, "if you give only one argument to maketrans it must be a dict");
    };
    vm.spend(source.len())?;
    let table = Dict::new();
    for (_, key, value) in mapping::entries(source) {
        let code = match key.as_str().map(|key| key.parse::<char>()) {
            Some(Ok(c)) => u32::from(c).into(),
            Some(Err(_)) => return raise!(vm, ValueError, "string keys in translate table must be of length 1"),
            None if number::exact_int(&key).is_some() => key,
            None => return raise!(vm, TypeError, "keys in translate table must be strings or integers"),
        };
        vm.dict_set(&table, code, value)?;
    }
    Ok(table.into())
}
