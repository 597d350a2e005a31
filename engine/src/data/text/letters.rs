//! The methods of `str` that classify characters or change their case.
//!
//! The categories are those of Unicode 16, as in CPython 3.14. The standard library's case tables may be newer.

use unicode_general_category::GeneralCategory::{self, *};
use unicode_general_category::get_general_category as category;

use super::{is_space, receiver};
use crate::data::prelude::*;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Str)
        .method("lower", Arity::Zero, |vm, args| convert(vm, args, str::to_lowercase))
        .method("upper", Arity::Zero, |vm, args| convert(vm, args, str::to_uppercase))
        .method("casefold", Arity::Zero, |vm, args| recase(vm, args, "casefold", |_, _| false))
        .method("swapcase", Arity::Zero, |vm, args| recase(vm, args, "swapcase", |_, c| c.is_lowercase()))
        .method("capitalize", Arity::Zero, |vm, args| recase(vm, args, "capitalize", |previous, _| previous.is_none()))
        .method("title", Arity::Zero, |vm, args| {
            recase(vm, args, "title", |previous, _| !previous.is_some_and(is_cased))
        })
        .method("isspace", Arity::Zero, |vm, args| consists_of(vm, args, is_space))
        .method("isalpha", Arity::Zero, |vm, args| consists_of(vm, args, |c| is_letter(category(c))))
        .method("isalnum", Arity::Zero, |vm, args| consists_of(vm, args, |c| is_letter(category(c)) || is_number(c)))
        .method("isdecimal", Arity::Zero, |vm, args| consists_of(vm, args, is_decimal))
        .method("isdigit", Arity::Zero, |vm, args| {
            require_simple(vm, args, "isdigit", |c| category(c) != OtherNumber)?;
            consists_of(vm, args, is_decimal)
        })
        .method("isnumeric", Arity::Zero, |vm, args| {
            require_simple(vm, args, "isnumeric", |c| category(c) != OtherLetter)?;
            consists_of(vm, args, is_number)
        })
        .method("isidentifier", Arity::Zero, |vm, args| {
            let text = require_simple(vm, args, "isidentifier", |c| c.is_ascii() || has_simple_case(c) && is_cased(c))?;
            let is_start = |c: char| c == '_' || c.is_alphabetic();
            Ok((text.starts_with(is_start) && text.chars().all(|c| is_start(c) || c.is_ascii_digit())).into())
        })
        .method("isascii", Arity::Zero, |vm, args| Ok(receiver(vm, args)?.is_ascii().into()))
        .method("isprintable", Arity::Zero, |vm, args| Ok(receiver(vm, args)?.chars().all(is_printable).into()))
        .method("islower", Arity::Zero, |vm, args| has_case(vm, args, "islower", |_| false))
        .method("isupper", Arity::Zero, |vm, args| has_case(vm, args, "isupper", |_| true))
        .method("istitle", Arity::Zero, |vm, args| {
            has_case(vm, args, "istitle", |previous| !previous.is_some_and(is_cased))
        });
}

pub(super) fn is_printable(c: char) -> bool {
    c == ' '
        || !matches!(
            category(c),
            Control | Format | PrivateUse | Unassigned | LineSeparator | ParagraphSeparator | SpaceSeparator
        )
}

fn is_letter(category: GeneralCategory) -> bool {
    matches!(category, UppercaseLetter | LowercaseLetter | TitlecaseLetter | ModifierLetter | OtherLetter)
}

fn is_decimal(c: char) -> bool {
    category(c) == DecimalNumber
}

fn is_number(c: char) -> bool {
    matches!(category(c), DecimalNumber | LetterNumber | OtherNumber)
}

fn is_cased(c: char) -> bool {
    c.is_lowercase() || c.is_uppercase()
}

/// Whether the character has no case, or is a Latin-1 letter with one partner for every purpose.
fn has_simple_case(c: char) -> bool {
    match c {
        'ß' | 'µ' => false,
        ..='ÿ' => true,
        _ => !is_cased(c) && !matches!(category(c), TitlecaseLetter | LowercaseLetter),
    }
}

fn require_simple<'a>(vm: &mut Vm, args: Args<'a>, method: &str, is_simple: fn(char) -> bool) -> PyResult<&'a str> {
    let text = receiver(vm, args)?;
    match text.chars().find(|&c| !is_simple(c)) {
        Some(c) => unsupported!(vm, "str.{method} on U+{:04X}", u32::from(c)),
        None => Ok(text),
    }
}

fn consists_of(vm: &mut Vm, args: Args<'_>, fits: fn(char) -> bool) -> PyResult {
    let text = receiver(vm, args)?;
    Ok((!text.is_empty() && text.chars().all(fits)).into())
}

fn convert(vm: &mut Vm, args: Args<'_>, convert: fn(&str) -> String) -> PyResult {
    let text = receiver(vm, args)?;
    let converted = convert(text);
    if !text.is_ascii() && text.chars().chain(converted.chars()).any(|c| category(c) == Unassigned) {
        return unsupported!(vm, "the case of characters newer than Unicode 16");
    }
    Ok(Value::str(converted))
}

fn with_previous(text: &str) -> impl Iterator<Item = (Option<char>, char)> {
    std::iter::once(None).chain(text.chars().map(Some)).zip(text.chars())
}

/// `becomes_upper` is given the previous character and the current one.
fn recase(vm: &mut Vm, args: Args<'_>, method: &str, becomes_upper: fn(Option<char>, char) -> bool) -> PyResult {
    let mut text = String::new();
    for (previous, c) in with_previous(require_simple(vm, args, method, has_simple_case)?) {
        if becomes_upper(previous, c) { text.extend(c.to_uppercase()) } else { text.extend(c.to_lowercase()) }
    }
    Ok(Value::str(text))
}

/// `must_be_upper` is given the character before a cased one.
fn has_case(vm: &mut Vm, args: Args<'_>, method: &str, must_be_upper: fn(Option<char>) -> bool) -> PyResult {
    let text = require_simple(vm, args, method, has_simple_case)?;
    let fits = |(previous, c): (_, char)| !is_cased(c) || c.is_uppercase() == must_be_upper(previous);
    Ok((text.contains(is_cased) && with_previous(text).all(fits)).into())
}
