//! Numbers from text.

use num_bigint::BigInt;

use super::int::MAX_DECIMAL_DIGITS;
use crate::data::prelude::*;
use crate::data::text::{as_bytes, is_space};

/// The text of a `str` or `bytes`, without the white space around it.
fn trimmed_text(vm: &mut Vm, source: &Value) -> PyResult<Option<String>> {
    vm.spend_on_scan(source)?;
    let text = match source.base() {
        Value::Str(text) => text.trim_matches(|c: char| c.is_whitespace() || !c.is_ascii() && is_space(c)).to_owned(),
        _ if let Some(bytes) = as_bytes(source) => {
            String::from_utf8_lossy(&bytes).trim_matches(|c| matches!(c, ' ' | '\t'..='\r')).into()
        }
        _ => return Ok(None),
    };
    if text.chars().any(|c| !c.is_ascii() && c.is_numeric()) {
        return unsupported!(vm, "digits outside ASCII");
    }
    Ok(Some(text))
}

/// The text without its underscores, provided that each stands between two digits.
fn without_underscores(text: &str, radix: u32) -> Option<String> {
    let is_digit = |c: char| c.is_digit(radix);
    let is_between_digits = |at: usize| text[..at].ends_with(is_digit) && text[at + 1..].starts_with(is_digit);
    text.match_indices('_').all(|(at, _)| is_between_digits(at)).then(|| text.replace('_', ""))
}

/// The digits and the radix of an unsigned literal. A `base` of 0 lets the prefix decide.
fn digits_and_radix(literal: &str, base: u32) -> Option<(String, u32)> {
    let prefixed = [("0x", 16), ("0o", 8), ("0b", 2)].into_iter().find(|&(prefix, radix)| {
        (base == 0 || base == radix) && literal.get(..2).is_some_and(|start| start.eq_ignore_ascii_case(prefix))
    });
    let (digits, radix) = match prefixed {
        Some((_, radix)) => (literal[2..].strip_prefix('_').unwrap_or(&literal[2..]), radix),
        None if base != 0 => (literal, base),
        None if literal.starts_with('0') && literal.contains(|c| !matches!(c, '0' | '_')) => return None,
        None => (literal, 10),
    };
    let digits = without_underscores(digits, radix)?;
    (!digits.is_empty() && digits.chars().all(|c| c.is_digit(radix))).then_some((digits, radix))
}

/// `int(source, base)`; nothing if the source is no text.
pub(super) fn int(vm: &mut Vm, source: &Value, base: u32) -> PyResult<Option<Value>> {
    let Some(text) = trimmed_text(vm, source)? else { return Ok(None) };
    let Some((digits, radix)) = digits_and_radix(text.strip_prefix(['+', '-']).unwrap_or(&text), base) else {
        if text.len() > MAX_DECIMAL_DIGITS {
            return unsupported!(vm, "int() of a very long invalid literal");
        }
        let shown = vm.repr(&as_bytes(source).map_or_else(|| source.clone(), Value::Bytes))?;
        return raise!(vm, ValueError, "invalid literal for int() with base {base}: {shown:.200}");
    };
    if digits.len() > MAX_DECIMAL_DIGITS && !radix.is_power_of_two() {
        return raise!(
            vm,
            ValueError,
            "Exceeds the limit ({MAX_DECIMAL_DIGITS} digits) for integer string conversion: value has {} digits; \
             use sys.set_int_max_str_digits() to increase the limit",
            digits.len()
        );
    }
    let magnitude = BigInt::parse_bytes(digits.as_bytes(), radix).unwrap_or_default();
    Ok(Some(if text.starts_with('-') { -magnitude } else { magnitude }.into()))
}

/// `float(source)` for what is no number.
pub(super) fn float(vm: &mut Vm, source: &Value) -> PyResult<f64> {
    let Some(text) = trimmed_text(vm, source)? else {
        let kind = vm.type_name(source);
        return raise!(vm, TypeError, "float() argument must be a string or a real number, not '{kind}'");
    };
    match without_underscores(&text, 10).and_then(|text| text.parse().ok()) {
        Some(number) => Ok(number),
        None => raise!(vm, ValueError, "could not convert string to float: {}", vm.repr(source)?),
    }
}

/// `complex(source)` for a `str`: the real and the imaginary part.
pub(super) fn complex(vm: &mut Vm, source: &Value) -> PyResult<[f64; 2]> {
    let text = trimmed_text(vm, source)?.unwrap_or_default();
    if text.contains('_') {
        return unsupported!(vm, "complex() of a text with underscores");
    }
    let text = text.strip_prefix('(').and_then(|text| text.strip_suffix(')')).map_or(&*text, str::trim);
    let (real, imag) = match text.strip_suffix(['j', 'J']) {
        None => (text, "0"),
        Some(text) => {
            let starts_imag = |&(at, _): &(usize, _)| at > 0 && !text[..at].ends_with(['e', 'E']);
            text.rmatch_indices(['+', '-']).find(starts_imag).map_or(("0", text), |(at, _)| text.split_at(at))
        }
    };
    let implied_one = if matches!(imag, "" | "+" | "-") { "1" } else { "" };
    match (real.parse(), format!("{imag}{implied_one}").parse()) {
        (Ok(real), Ok(imag)) => Ok([real, imag]),
        _ => raise!(vm, ValueError, "complex() arg is a malformed string"),
    }
}
