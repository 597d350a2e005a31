//! `str` and `bytes`, and how any value becomes text.

mod bytearray;
mod bytes;
mod float_text;
mod format_spec;
mod letters;
mod methods;
mod percent;
mod repr;
mod search;
mod template;
mod translate;

pub(super) use bytes::{as_bytes, bytes_contain, from_object as bytes_from_object};
pub(super) use float_text::repr as float_repr;
pub(super) use format_spec::integer_literal;
pub(super) use percent::interpolate;
pub(super) use search::str_contains;

use super::prelude::*;

pub(super) fn register(builtins: &Builtins) {
    bytearray::register(builtins);
    bytes::register(builtins);
    format_spec::register(builtins);
    letters::register(builtins);
    methods::register(builtins);
    percent::register(builtins);
    repr::register(builtins);
    search::register(builtins);
    template::register(builtins);
    translate::register(builtins);
}

/// The text that a method of `str` was called on. It charges for one pass.
fn receiver<'a>(vm: &mut Vm, args: Args<'a>) -> PyResult<&'a Str> {
    vm.spend_on_scan(&args[0])?;
    Ok(args.positional[0].as_str().expect("descriptors check the type of their receiver"))
}

/// An argument that must be a `str`; `subject` starts the message if it is not.
pub(super) fn text_argument<'a>(
    vm: &mut Vm,
    subject: impl std::fmt::Display,
    argument: &'a Value,
) -> PyResult<&'a str> {
    match argument.as_str() {
        Some(text) => Ok(text),
        None => raise!(vm, TypeError, "{subject} must be str, not {}", vm.argument_type_name(argument)),
    }
}

/// Appends to a text that a program can make grow without bound.
fn append(vm: &mut Vm, text: &mut String, piece: &str) -> PyResult<()> {
    if text.capacity() - text.len() < piece.len() {
        vm.reserve(text.len() + piece.len())?;
    }
    text.push_str(piece);
    Ok(())
}

pub(super) fn is_space(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\x1c'..='\x1f')
}

/// The character with this code, as `chr` and the format `c` give it. Nothing if the code is out of range.
pub(super) fn code_point(vm: &mut Vm, code: i64) -> PyResult<Option<char>> {
    if (0xD800..=0xDFFF).contains(&code) {
        return unsupported!(vm, "lone surrogates");
    }
    Ok(u32::try_from(code).ok().and_then(char::from_u32))
}

/// CPython may give the last piece of a formatted text as the result itself, which shows if it is of a subclass.
fn check_piece(vm: &mut Vm, piece: &Value, rest_of_template: &str) -> PyResult<()> {
    if rest_of_template.is_empty() && piece.as_instance().is_some() {
        return unsupported!(vm, "a format that ends in a field of a subclass of str");
    }
    Ok(())
}
