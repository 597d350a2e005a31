//! `format`, and the format specifications of `str`, `int` and `float`.

use std::iter::repeat_n;

use num_bigint::BigInt;
use num_traits::{Signed, ToPrimitive};

use super::{code_point, float_text, text_argument};
use crate::data::number;
use crate::data::prelude::*;

/// The standard library formats floats up to a precision not much higher.
const HIGHEST_FLOAT_PRECISION: usize = 10_000;

pub(super) fn register(builtins: &Builtins) {
    for owner in [Type::Str, Type::Int, Type::Float] {
        builtins.define(owner).method("__format__", Arity::One, format_builtin);
    }
}

impl Vm {
    /// `format(value, spec)`.
    pub fn format(&mut self, value: &Value, spec: &Value) -> PyResult {
        match spec.as_str() {
            None => return unsupported!(self, "a format specifier that is no str"),
            Some(spec) if spec.is_empty() && value.is_leaf() => return self.str_object(value),
            Some(_) => {}
        }
        let text = Value::from(self.call_special(value, name!("__format__"), std::slice::from_ref(spec))?);
        if text.as_str().is_none() {
            return raise!(self, TypeError, "__format__ must return a str, not {}", self.type_name(&text));
        }
        Ok(text)
    }
}

fn format_builtin(vm: &mut Vm, args: Args<'_>) -> PyResult {
    let (value, spec) = (&args[0], text_argument(vm, "__format__() argument", &args[1])?);
    if spec.is_empty() {
        return vm.str_object(value);
    }
    let spec = Spec::parse(vm, spec, value)?;
    let text = match (value.base(), spec.kind) {
        (Value::Str(text), Some('s')) => match spec.check_for_text(vm).and_then(|()| spec.text(vm, text))? {
            unchanged if unchanged == ***text && !text.is_empty() => return Ok(value.clone()),
            changed => changed,
        },
        (Value::Str(_), _) => spec.unknown_kind(vm, value)?,
        (_, None | Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) | (Value::Float(_), Some('n')) => {
            let number = number::as_float(vm, value)?.unwrap_or_default();
            spec.float(vm, number)?
        }
        (_, Some('b' | 'c' | 'd' | 'n' | 'o' | 'x' | 'X')) if let Some(number) = number::as_big(value) => {
            spec.check_for_integer(vm).and_then(|()| spec.integer(vm, &number))?
        }
        _ => spec.unknown_kind(vm, value)?,
    };
    Ok(Value::str(text))
}

/// What `bin`, `oct` and `hex` give, for the format `b`, `o` or `x`.
pub(in crate::data) fn integer_literal(vm: &mut Vm, value: &Value, kind: char) -> PyResult {
    let integer = vm.integer(value)?;
    let spec = Spec { kind: Some(kind), is_alternate: true, ..Spec::default() };
    spec.integer(vm, &number::as_big(&integer).unwrap_or_default()).map(Value::str)
}

/// How to lay out one value, for `format` and for `%`.
#[derive(Default)]
pub(super) struct Spec {
    pub fill: Option<char>,
    pub align: Option<char>,
    pub sign: Option<char>,
    pub hides_negative_zero: bool,
    pub is_alternate: bool,
    pub width: usize,
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// Takes the next character if it is one of `choices`.
pub(super) fn take_char(text: &mut &str, choices: &str) -> Option<char> {
    text.chars().next().filter(|&c| choices.contains(c)).inspect(|c| *text = &text[c.len_utf8()..])
}

/// Takes the digits that come next.
pub(super) fn take_number(vm: &mut Vm, text: &mut &str) -> PyResult<Option<usize>> {
    let digits;
    (digits, *text) = text.split_at(text.find(|c: char| !c.is_numeric()).unwrap_or(text.len()));
    match digits.parse::<i32>() {
        Ok(number) => Ok(Some(number as usize)),
        Err(_) if digits.is_empty() => Ok(None),
        Err(_) => unsupported!(vm, "a huge or non-ASCII number in a format"),
    }
}

impl Spec {
    fn parse(vm: &mut Vm, whole: &str, value: &Value) -> PyResult<Self> {
        const ALIGNMENTS: &str = "<>=^";
        let (mut spec, rest) = (Self::default(), &mut { whole });
        let mut chars = whole.chars();
        if let (Some(fill), true) = (chars.next(), chars.as_str().starts_with(|c| ALIGNMENTS.contains(c))) {
            (spec.fill, *rest) = (Some(fill), chars.as_str());
        }
        spec.align = take_char(rest, ALIGNMENTS);
        spec.sign = take_char(rest, "+- ");
        spec.hides_negative_zero = take_char(rest, "z").is_some();
        spec.is_alternate = take_char(rest, "#").is_some();
        if spec.fill.is_none() && take_char(rest, "0").is_some() {
            spec.fill = Some('0');
            spec.align = spec.align.or(value.as_str().is_none().then_some('='));
        }
        spec.width = take_number(vm, rest)?.unwrap_or_default();
        spec.separator = take_char(rest, ",_");
        if spec.separator.is_some_and(|first| rest.starts_with(if first == ',' { '_' } else { ',' })) {
            return raise!(vm, ValueError, "Cannot specify both ',' and '_'.");
        }
        if take_char(rest, ".").is_some() {
            spec.precision = take_number(vm, rest)?;
            if rest.starts_with([',', '_']) {
                return unsupported!(vm, "separators in the fraction of a formatted number");
            } else if spec.precision.is_none() {
                return raise!(vm, ValueError, "Format specifier missing precision");
            }
        }
        if rest.chars().count() > 1 {
            let kind = vm.type_name(value);
            return raise!(vm, ValueError, "Invalid format specifier '{whole}' for object of type '{kind}'");
        }
        spec.kind = rest.chars().next().or(match value.base() {
            Value::Str(_) => Some('s'),
            Value::Float(_) => None,
            _ => Some('d'),
        });
        spec.check_separator(vm).map(|()| spec)
    }

    fn shown_kind(&self) -> String {
        match self.kind.unwrap_or_default() {
            kind @ '!'..='\x7f' => kind.into(),
            kind => format!("\\x{:x}", u32::from(kind)),
        }
    }

    fn unknown_kind(&self, vm: &mut Vm, value: &Value) -> PyResult<String> {
        let (code, kind) = (self.shown_kind(), vm.type_name(value));
        raise!(vm, ValueError, "Unknown format code '{code}' for object of type '{kind}'")
    }

    fn check_separator(&self, vm: &mut Vm) -> PyResult<()> {
        match (self.separator, self.kind) {
            (None, _) | (_, None | Some('d' | 'e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) => Ok(()),
            (Some('_'), Some('b' | 'o' | 'x' | 'X')) => Ok(()),
            (Some(separator), _) => {
                raise!(vm, ValueError, "Cannot specify '{separator}' with '{}'.", self.shown_kind())
            }
        }
    }

    fn check_for_text(&self, vm: &mut Vm) -> PyResult<()> {
        let misfit = match self {
            Self { sign: Some(' '), .. } => "Space",
            Self { sign: Some(_), .. } => "Sign",
            Self { hides_negative_zero: true, .. } => "Negative zero coercion (z)",
            Self { is_alternate: true, .. } => "Alternate form (#)",
            Self { align: Some('='), .. } => "'=' alignment",
            _ => return Ok(()),
        };
        raise!(vm, ValueError, "{misfit} not allowed in string format specifier")
    }

    fn check_for_integer(&self, vm: &mut Vm) -> PyResult<()> {
        let message = match self {
            Self { precision: Some(_), .. } => "Precision not allowed in integer format specifier",
            Self { hides_negative_zero: true, .. } => {
                "Negative zero coercion (z) not allowed in integer format specifier"
            }
            Self { kind: Some('c'), sign: Some(_), .. } => "Sign not allowed with integer format specifier 'c'",
            Self { kind: Some('c'), is_alternate: true, .. } => {
                "Alternate form (#) not allowed with integer format specifier 'c'"
            }
            _ => return Ok(()),
        };
        Err(vm.error(Type::ValueError, message))
    }

    /// Fills `prefix` and `body` up to the width. The alignment `=` fills between them.
    fn pad(&self, vm: &mut Vm, default_align: char, prefix: &str, body: &str) -> PyResult<String> {
        let missing = self.width.saturating_sub(prefix.len() + body.chars().count());
        vm.reserve(missing + body.len())?;
        let [before, between, after] = match self.align.unwrap_or(default_align) {
            '<' => [0, 0, missing],
            '^' => [missing / 2, 0, missing - missing / 2],
            '=' => [0, missing, 0],
            _ => [missing, 0, 0],
        }
        .map(|count| repeat_n(self.fill.unwrap_or(' '), count));
        let mut text = String::with_capacity(missing + prefix.len() + body.len());
        text.extend(before);
        text.push_str(prefix);
        text.extend(between);
        text.push_str(body);
        text.extend(after);
        Ok(text)
    }

    pub fn text(&self, vm: &mut Vm, text: &str) -> PyResult<String> {
        let end = self.precision.and_then(|precision| text.char_indices().nth(precision));
        self.pad(vm, '<', "", end.map_or(text, |(end, _)| &text[..end]))
    }

    /// The precision is the least number of digits, as `%` has it.
    pub fn integer(&self, vm: &mut Vm, number: &BigInt) -> PyResult<String> {
        let (radix, prefix) = match self.kind {
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x') => (16, "0x"),
            Some('X') => (16, "0X"),
            Some('c') if number.to_i64().is_none() => {
                return raise!(vm, OverflowError, "Python int too large to convert to C long");
            }
            Some('c') => return character(vm, number).and_then(|c| self.pad(vm, '>', "", &c)),
            _ => (10, ""),
        };
        let precision = self.precision.unwrap_or_default();
        vm.reserve(precision + number.bits() as usize / 4)?;
        let mut digits =
            if radix == 10 { number::decimal_digits(vm, number)? } else { number.magnitude().to_str_radix(radix) };
        digits.insert_str(0, &"0".repeat(precision.saturating_sub(digits.len())));
        self.number(vm, number.is_negative(), if self.is_alternate { prefix } else { "" }, &digits, "")
    }

    pub fn float(&self, vm: &mut Vm, number: f64) -> PyResult<String> {
        if self.precision > Some(HIGHEST_FLOAT_PRECISION) {
            return unsupported!(vm, "a precision above {HIGHEST_FLOAT_PRECISION}");
        }
        let (scaled, notation, unit) = match self.kind {
            Some('%') => (number * 100.0, Some('f'), "%"),
            kind => (number, kind.map(|kind| kind.to_ascii_lowercase()), ""),
        };
        let text = float_text::magnitude(scaled.abs(), notation, self.precision, self.is_alternate) + unit;
        let shows_zero = scaled.is_finite() && !text.contains(|c| matches!(c, '1'..='9'));
        let is_negative = number.is_sign_negative() && !number.is_nan() && !(self.hides_negative_zero && shows_zero);
        let (digits, rest) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        self.number(vm, is_negative, "", digits, rest)
    }

    fn number(&self, vm: &mut Vm, is_negative: bool, prefix: &str, digits: &str, rest: &str) -> PyResult<String> {
        let sign = if is_negative { Some('-') } else { self.sign.filter(|&sign| sign != '-') };
        let prefix: String = sign.into_iter().chain(prefix.chars()).collect();
        let mut body = match self.separator {
            Some(separator) if !digits.is_empty() => {
                vm.reserve(self.width)?;
                let fills_with_zeros = (self.fill, self.align) == (Some('0'), Some('='));
                let width = if fills_with_zeros { self.width.saturating_sub(prefix.len() + rest.len()) } else { 0 };
                group(digits, separator, if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 }, width)
            }
            _ => digits.to_owned(),
        } + rest;
        if self.kind.is_some_and(|kind| kind.is_ascii_uppercase()) {
            body.make_ascii_uppercase();
        }
        self.pad(vm, '>', &prefix, &body)
    }
}

/// What the format `c` makes of an integer.
pub(super) fn character(vm: &mut Vm, code: &BigInt) -> PyResult<String> {
    match code_point(vm, code.to_i64().unwrap_or(-1))? {
        Some(c) => Ok(c.into()),
        None => raise!(vm, OverflowError, "%c arg not in range(0x110000)"),
    }
}

/// Separates the digits into groups, after adding leading zeros up to the width.
fn group(digits: &str, separator: char, group_size: usize, width: usize) -> String {
    let mut reversed = String::new();
    for (count, digit) in digits.chars().rev().chain(std::iter::repeat('0')).enumerate() {
        if count >= digits.len() && reversed.len() >= width {
            break;
        }
        reversed.extend((count > 0 && count % group_size == 0).then_some(separator));
        reversed.push(digit);
    }
    reversed.chars().rev().collect()
}
