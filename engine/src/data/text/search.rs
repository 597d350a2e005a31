//! The methods of `str` that look for a part.

use super::{is_space, receiver, text_argument};
use crate::data::prelude::*;
use crate::data::sequence::clamp_bound;

/// The end of the text at which a method starts.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Side {
    Left,
    Right,
}

pub(super) fn register(builtins: &Builtins) {
    use Side::*;
    const SEARCH: Arity = Arity::Between(1, 3);
    builtins
        .define(Type::Str)
        .method("find", SEARCH, |vm, args| Ok(find(vm, args, "find", Left)?.unwrap_or(-1).into()))
        .method("rfind", SEARCH, |vm, args| Ok(find(vm, args, "rfind", Right)?.unwrap_or(-1).into()))
        .method("index", SEARCH, |vm, args| index(vm, args, "index", Left))
        .method("rindex", SEARCH, |vm, args| index(vm, args, "rindex", Right))
        .method("count", SEARCH, count)
        .method("startswith", SEARCH, |vm, args| has_affix(vm, args, "startswith", Left))
        .method("endswith", SEARCH, |vm, args| has_affix(vm, args, "endswith", Right))
        .method("partition", Arity::One, |vm, args| partition(vm, args, Left))
        .method("rpartition", Arity::One, |vm, args| partition(vm, args, Right))
        .method("split", Arity::Any, |vm, args| split(vm, args, "split", Left))
        .method("rsplit", Arity::Any, |vm, args| split(vm, args, "rsplit", Right))
        .method("splitlines", Arity::Any, split_lines)
        .method("replace", Arity::Any, replace);
}

pub(in crate::data) fn str_contains(vm: &mut Vm, text: &Rc<Str>, part: &Value) -> PyResult<bool> {
    vm.spend_on_scan(&text.clone().into())?;
    match part.as_str() {
        Some(part) => Ok(text.contains(&***part)),
        None => raise!(vm, TypeError, "'in <string>' requires string as left operand, not {}", vm.type_name(part)),
    }
}

/// What lies between a search's optional start and end, after the number of characters before it.
fn window<'a>(vm: &mut Vm, args: Args<'a>) -> PyResult<Option<(usize, &'a str)>> {
    let text = receiver(vm, args)?;
    let len = text.char_count() as i64;
    let mut bounds = [0, len];
    for (bound, argument) in bounds.iter_mut().zip(&args[2..]) {
        *bound = clamp_bound(vm, argument)?.map_or(*bound, |at| if at < 0 { (at + len).max(0) } else { at });
    }
    let (start, end) = (bounds[0] as usize, bounds[1].min(len) as usize);
    let offset = |position| match text.is_ascii() {
        true => position,
        false => text.char_indices().nth(position).map_or(text.len(), |(offset, _)| offset),
    };
    Ok((start <= end).then(|| (start, &text[offset(start)..offset(end)])))
}

fn find(vm: &mut Vm, args: Args<'_>, method: &str, side: Side) -> PyResult<Option<i64>> {
    let part = text_argument(vm, format_args!("{method}() argument 1"), &args[1])?;
    let Some((start, window)) = window(vm, args)? else { return Ok(None) };
    let offset = if side == Side::Left { window.find(part) } else { window.rfind(part) };
    Ok(offset.map(|offset| (start + window[..offset].chars().count()) as i64))
}

fn index(vm: &mut Vm, args: Args<'_>, method: &str, side: Side) -> PyResult {
    find(vm, args, method, side)?.map(Value::Int).ok_or_else(|| vm.error(Type::ValueError, "substring not found"))
}

fn count(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let part = text_argument(vm, "count() argument 1", &args[1])?;
    Ok(window(vm, args)?.map_or(0, |(_, window)| window.matches(part).count()).into())
}

fn has_affix(vm: &mut Vm, args: Args<'_>, method: &str, side: Side) -> PyResult {
    let window = window(vm, args)?;
    let choices = args[1].as_tuple();
    for choice in choices.map_or(&args[1..2], |choices| choices) {
        vm.spend(1)?;
        let Some(affix) = choice.as_str().map(|affix| &***affix) else {
            let kind = vm.type_name(choice);
            return match choices {
                Some(_) => raise!(vm, TypeError, "tuple for {method} must only contain str, not {kind}"),
                None => raise!(vm, TypeError, "{method} first arg must be str or a tuple of str, not {kind}"),
            };
        };
        if window
            .is_some_and(|(_, text)| if side == Side::Left { text.starts_with(affix) } else { text.ends_with(affix) })
        {
            return Ok(true.into());
        }
    }
    Ok(false.into())
}

fn separator<'a>(vm: &mut Vm, argument: &'a Value, expected: &str) -> PyResult<&'a str> {
    match argument.as_str() {
        None => raise!(vm, TypeError, "must be {expected}, not {}", vm.type_name(argument)),
        Some(separator) if separator.is_empty() => raise!(vm, ValueError, "empty separator"),
        Some(separator) => Ok(separator),
    }
}

fn partition(vm: &mut Vm, args: Args<'_>, side: Side) -> PyResult {
    let (text, separator) = (receiver(vm, args)?, separator(vm, &args[1], "str")?);
    let (empty, whole) = (|| Value::str(""), args[0].clone());
    Ok(Value::tuple(match if side == Side::Left { text.split_once(separator) } else { text.rsplit_once(separator) } {
        Some((before, after)) => [Value::str(before), args[1].clone(), Value::str(after)],
        None if side == Side::Left => [whole, empty(), empty()],
        None => [empty(), empty(), whole],
    }))
}

/// An optional count, of which a negative one sets no limit.
fn limit(vm: &mut Vm, count: Option<Value>) -> PyResult<usize> {
    Ok(usize::try_from(count.map_or(Ok(-1), |count| vm.index(&count))?).unwrap_or(usize::MAX))
}

fn list_of(vm: &mut Vm, parts: Vec<&str>) -> PyResult {
    vm.reserve(parts.len())?;
    Ok(Value::list(parts.into_iter().map(Value::str).collect::<Vec<_>>()))
}

fn split(vm: &mut Vm, args: Args<'_>, method: &str, side: Side) -> PyResult {
    let [given, most_splits] = vm.parse_arguments(method, args.rest(), ["sep", "maxsplit"], 0)?;
    let (text, most_parts) = (receiver(vm, args)?, limit(vm, most_splits)?.saturating_add(1));
    let mut parts = match &given {
        None | Some(Value::None) => split_words(text, most_parts, side),
        Some(given) => match (separator(vm, given, "str or None")?, side) {
            (separator, _) if args[0].as_instance().is_some() && cannot_hold(text, separator) => {
                return Ok(Value::list([args[0].clone()]));
            }
            (separator, Side::Left) => text.splitn(most_parts, separator).collect(),
            (separator, Side::Right) => text.rsplitn(most_parts, separator).collect(),
        },
    };
    if side == Side::Right {
        parts.reverse();
    }
    list_of(vm, parts)
}

/// Whether CPython need not search, as the part is longer than the text or has wider characters.
fn cannot_hold(text: &str, part: &str) -> bool {
    let width = |text: &str| text.chars().map(|c| u8::from(c > '\u{FF}') + u8::from(c > '\u{FFFF}')).max();
    text.chars().count() < part.chars().count() || width(text) < width(part)
}

/// The words in the order in which they are met. The last takes all that is left.
fn split_words(mut rest: &str, most_parts: usize, side: Side) -> Vec<&str> {
    let mut words = Vec::new();
    loop {
        rest = if side == Side::Left { rest.trim_start_matches(is_space) } else { rest.trim_end_matches(is_space) };
        if rest.is_empty() {
            return words;
        }
        let word_and_rest = match side {
            _ if words.len() + 1 == most_parts => None,
            Side::Left => rest.split_once(is_space),
            Side::Right => rest.rsplit_once(is_space).map(|(rest, word)| (word, rest)),
        };
        words.push(word_and_rest.map_or(rest, |(word, _)| word));
        rest = word_and_rest.map_or("", |(_, rest)| rest);
    }
}

fn split_lines(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let is_break = |c| matches!(c, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let [keeps_ends] = vm.parse_arguments("splitlines", args.rest(), ["keepends"], 0)?;
    let (keeps_ends, mut rest, mut lines) = (vm.flag(keeps_ends)?, &**receiver(vm, args)?, Vec::new());
    while !rest.is_empty() {
        let (start, ending) = rest.match_indices(is_break).next().unwrap_or((rest.len(), ""));
        let end = start + if rest[start..].starts_with("\r\n") { 2 } else { ending.len() };
        lines.push(&rest[..if keeps_ends { end } else { start }]);
        rest = &rest[end..];
    }
    list_of(vm, lines)
}

fn replace(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let [old, new, count] = vm.parse_arguments("replace", args.rest(), ["", "", "count"], 2)?;
    let (text, old, new) = (receiver(vm, args)?, Value::from(old), Value::from(new));
    let (old, new) =
        (text_argument(vm, "replace() argument 1", &old)?, text_argument(vm, "replace() argument 2", &new)?);
    let count = text.matches(old).take(limit(vm, count)?).count();
    vm.reserve(text.len() + count * new.len())?;
    Ok(Value::str(text.replacen(old, new, count)))
}
