//! `text % values`.

use super::append;
use super::format_spec::{Spec, character, take_char, take_number};
use crate::data::number;
use crate::data::prelude::*;
use crate::data::protocol::define_operators;

pub(super) fn register(builtins: &Builtins) {
    define_operators!(builtins.define(Type::Str), interpolate: Remainder);
    define_operators!(builtins.define(Type::Bytes), interpolate_bytes: Remainder);
}

fn interpolate_bytes(vm: &mut Vm, _: BinaryOp, template: &Value, _: &Value) -> PyResult {
    if super::as_bytes(template).is_some() { unsupported!(vm, "`%` on bytes") } else { Ok(Value::NotImplemented) }
}

pub(in crate::data) fn interpolate(vm: &mut Vm, _: BinaryOp, template: &Value, operand: &Value) -> PyResult {
    let original = template;
    let Some(template) = template.as_str() else { return Ok(Value::NotImplemented) };
    let is_mapping =
        operand.as_tuple().is_none() && operand.as_str().is_none() && vm.has_special(operand, name!("__getitem__"));
    let values = operand.as_tuple().map_or_else(|| vec![operand.clone()], |values| values.to_vec()).into_iter();
    vm.spend(values.len() + template.len() / 4)?;
    let text = Interpolation { vm, template, rest: template, values, mapping: is_mapping.then_some(operand) }.run()?;
    Ok(if template.is_empty() || template.contains('%') { Value::str(text) } else { original.clone() })
}

struct Interpolation<'a> {
    vm: &'a mut Vm,
    template: &'a str,
    rest: &'a str,
    values: std::vec::IntoIter<Value>,
    mapping: Option<&'a Value>,
}

impl Interpolation<'_> {
    fn run(mut self) -> PyResult<String> {
        let mut text = String::with_capacity(2 * self.template.len());
        while let Some((literal, rest)) = self.rest.split_once('%') {
            text.push_str(literal);
            self.rest = rest;
            match (rest.as_bytes().first(), self.values.as_slice().first()) {
                (Some(b'%'), _) => append(self.vm, &mut text, "%")?,
                // With no flags there is nothing to lay out.
                (Some(b'd'), Some(Value::Int(_))) | (Some(b's'), Some(Value::Int(_) | Value::Str(_))) => {
                    let piece = self.next_value().and_then(|value| self.vm.str(&value))?;
                    self.vm.spend_on_scan(&piece.clone().into())?;
                    append(self.vm, &mut text, &piece)?;
                }
                _ => {
                    let piece = self.field()?;
                    append(self.vm, &mut text, &piece)?;
                    continue;
                }
            }
            self.rest = &rest[1..];
        }
        if self.values.len() > 0 && self.mapping.is_none() {
            return raise!(self.vm, TypeError, "not all arguments converted during string formatting");
        }
        Ok(text + self.rest)
    }

    fn next_value(&mut self) -> PyResult {
        self.values.next().ok_or_else(|| self.vm.error(Type::TypeError, "not enough arguments for format string"))
    }

    /// Reads a key up to its closing parenthesis, and makes its value the only one left.
    fn select_by_key(&mut self) -> PyResult<()> {
        let Some(mapping) = self.mapping else { return raise!(self.vm, TypeError, "format requires a mapping") };
        let mut depth = 1;
        let closes = |c| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0
        };
        let Some((key, rest)) = self.rest.split_once(closes) else {
            return raise!(self.vm, ValueError, "incomplete format key");
        };
        self.rest = rest;
        self.values = vec![self.vm.get_item(mapping, &Value::str(key))?].into_iter();
        Ok(())
    }

    /// A width or a precision: digits, or `*` for the next value.
    fn size(&mut self) -> PyResult<i64> {
        if take_char(&mut self.rest, "*").is_none() {
            return Ok(take_number(self.vm, &mut self.rest)?.unwrap_or_default() as i64);
        }
        match number::exact_int(&self.next_value()?) {
            Some(Value::Int(size)) if i32::try_from(size).is_ok() => Ok(size),
            Some(_) => unsupported!(self.vm, "a huge number in a format"),
            None => raise!(self.vm, TypeError, "* wants int"),
        }
    }

    fn field(&mut self) -> PyResult<String> {
        if take_char(&mut self.rest, "(").is_some() {
            self.select_by_key()?;
        }
        let flags: String = std::iter::from_fn(|| take_char(&mut self.rest, "-+ #0")).collect();
        let width = self.size()?;
        let precision = take_char(&mut self.rest, ".").map(|_| self.size()).transpose()?;
        take_char(&mut self.rest, "hlL");
        let Some(kind) = self.rest.chars().next() else { return raise!(self.vm, ValueError, "incomplete format") };
        let is_left = width < 0 || flags.contains('-');
        let has_zeros = !is_left && flags.contains('0') && !matches!(kind, 's' | 'r' | 'a' | 'c');
        let spec = Spec {
            fill: has_zeros.then_some('0'),
            align: Some(if has_zeros {
                '='
            } else if is_left {
                '<'
            } else {
                '>'
            }),
            sign: ['+', ' '].into_iter().find(|&sign| flags.contains(sign)),
            is_alternate: flags.contains('#'),
            width: width.unsigned_abs() as usize,
            precision: precision.filter(|_| kind != 'c').map(|precision| precision.max(0) as usize),
            kind: Some(kind),
            ..Spec::default()
        };
        let value = self.next_value()?;
        let piece = self.convert(&spec, kind, &value)?;
        self.rest = &self.rest[kind.len_utf8()..];
        Ok(piece)
    }

    fn convert(&mut self, spec: &Spec, kind: char, value: &Value) -> PyResult<String> {
        let vm = &mut *self.vm;
        let text = match kind {
            's' | 'r' | 'a' => {
                let piece = vm.convert(value, kind)?;
                super::check_piece(vm, &piece, &self.rest[1..])?;
                super::repr::into_text(piece)
            }
            'c' => as_character(vm, value)?,
            'd' | 'i' | 'u' | 'o' | 'x' | 'X' => {
                let integer = as_integer(vm, kind, value)?;
                return spec.integer(vm, &number::as_big(&integer).unwrap_or_default());
            }
            'e' | 'E' | 'f' | 'F' | 'g' | 'G' => {
                let number = if let Value::Float(number) = value.base() {
                    Some(number.get())
                } else {
                    vm.optional_float(value)?
                };
                return match number {
                    Some(number) => spec.float(vm, number),
                    None => raise!(vm, TypeError, "must be real number, not {}", vm.type_name(value)),
                };
            }
            _ => {
                let shown = if matches!(kind, '\x1f'..='~') { kind } else { '?' };
                let (code, index) = (u32::from(kind), self.template.chars().count() - self.rest.chars().count());
                return raise!(vm, ValueError, "unsupported format character '{shown}' ({code:#x}) at index {index}");
            }
        };
        spec.text(vm, &text)
    }
}

fn as_integer(vm: &mut Vm, kind: char, value: &Value) -> PyResult {
    let takes_fractions = matches!(kind, 'd' | 'i' | 'u');
    let mut integer = number::exact_int(value);
    if integer.is_none()
        && takes_fractions
        && [name!("__int__"), name!("__float__")].iter().any(|name| vm.has_special(value, name))
    {
        integer = number::to_int(vm, value).catch(Type::TypeError)?;
    } else if integer.is_none() {
        integer = vm.integer(value).catch(Type::TypeError)?;
    }
    let needed = if takes_fractions { "a real number" } else { "an integer" };
    integer
        .map_or_else(|| raise!(vm, TypeError, "%{kind} format: {needed} is required, not {}", vm.type_name(value)), Ok)
}

fn as_character(vm: &mut Vm, value: &Value) -> PyResult<Rc<Str>> {
    let found = match value.as_str() {
        Some(text) if text.char_count() == 1 => return Ok(text.clone()),
        Some(text) => format!("a string of length {}", text.char_count()),
        None => match vm.integer(value).catch(Type::TypeError)? {
            Some(code) => return character(vm, &number::as_big(&code).unwrap_or_default()).map(Str::new),
            None => vm.qualified_type_name(value),
        },
    };
    raise!(vm, TypeError, "%c requires an int or a unicode character, not {found}")
}
