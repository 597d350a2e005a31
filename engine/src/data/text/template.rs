//! `str.format` and `str.format_map`.

use super::format_spec::{take_char, take_number};
use super::{append, receiver};
use crate::data::prelude::*;

/// A field's specifier may hold fields, but theirs may not.
const DEEPEST_NESTING: usize = 2;

pub(super) fn register(builtins: &Builtins) {
    builtins
        .define(Type::Str)
        .method("format", Arity::Any, |vm, args| {
            let named = Dict::new();
            args.keywords.iter().for_each(|(name, value)| named.set_str(name, value.clone()));
            fill(vm, args, Some(&args[1..]), &named.into())
        })
        .method("format_map", Arity::One, |vm, args| fill(vm, args, None, &args[1]));
}

fn fill(vm: &mut Vm, args: Args<'_>, positional: Option<&[Value]>, named: &Value) -> PyResult {
    let template = receiver(vm, args)?;
    if !template.is_empty() && !template.contains(['{', '}']) {
        return Ok(args[0].clone());
    }
    Filler { vm, positional, named, automatic_count: 0, is_manual: false }.fill(template, 1).map(Value::str)
}

struct Filler<'a> {
    vm: &'a mut Vm,
    positional: Option<&'a [Value]>,
    named: &'a Value,
    automatic_count: usize,
    is_manual: bool,
}

/// `{name!conversion:spec}`
struct Field<'a> {
    name: &'a str,
    conversion: Option<char>,
    spec: &'a str,
}

impl Filler<'_> {
    fn invalid<T>(&mut self, message: &str) -> PyResult<T> {
        Err(self.vm.error(Type::ValueError, message))
    }

    fn fill(&mut self, mut rest: &str, depth: usize) -> PyResult<String> {
        if depth > DEEPEST_NESTING {
            return self.invalid("Max string recursion exceeded");
        }
        let mut text = String::new();
        while let Some(position) = rest.find(['{', '}']) {
            text.push_str(&rest[..position]);
            let brace = &rest[position..=position];
            rest = &rest[position + 1..];
            if take_char(&mut rest, brace).is_some() {
                text.push_str(brace);
            } else if brace == "}" || rest.is_empty() {
                return self.invalid(&format!("Single '{brace}' encountered in format string"));
            } else {
                let field = take_field(&mut rest).or_else(|message| self.invalid(message))?;
                let piece = self.render(&field, depth)?;
                super::check_piece(self.vm, &piece, rest)?;
                append(self.vm, &mut text, piece.as_str().map_or("", |piece| piece))?;
            }
        }
        Ok(text + rest)
    }

    fn render(&mut self, field: &Field<'_>, depth: usize) -> PyResult {
        self.vm.spend(1)?;
        let value = self.resolve(field.name)?;
        let value = match field.conversion {
            None => value,
            Some(conversion @ ('s' | 'r' | 'a')) => self.vm.convert(&value, conversion)?,
            Some(other @ '!'..='~') => return self.invalid(&format!("Unknown conversion specifier {other}")),
            Some(other) => return self.invalid(&format!("Unknown conversion specifier \\x{:x}", u32::from(other))),
        };
        let spec = if field.spec.contains('{') { self.fill(field.spec, depth + 1)? } else { field.spec.to_owned() };
        self.vm.format(&value, &Value::str(spec))
    }

    /// A position if the text is all digits, else the text.
    fn key(&mut self, text: &str) -> PyResult {
        let mut rest = text;
        Ok(take_number(self.vm, &mut rest)?.filter(|_| rest.is_empty()).map_or_else(|| Value::str(text), Value::from))
    }

    /// The value of a name such as `0.real` or `table[key]`.
    fn resolve(&mut self, mut path: &str) -> PyResult {
        let mut value = self.argument(take_name(&mut path))?;
        while !path.is_empty() {
            let (is_attribute, name) = match take_char(&mut path, ".[") {
                Some('.') => (true, take_name(&mut path)),
                Some(_) if let Some((key, rest)) = path.split_once(']') => {
                    path = rest;
                    (false, key)
                }
                Some(_) => return self.invalid("Missing ']' in format string"),
                None => return self.invalid("Only '.' or '[' may follow ']' in format field specifier"),
            };
            value = if name.is_empty() {
                return self.invalid("Empty attribute in format string");
            } else if is_attribute {
                self.vm.get_attr(&value, &Str::new(name))?
            } else {
                let key = self.key(name)?;
                self.vm.get_item(&value, &key)?
            };
        }
        Ok(value)
    }

    fn argument(&mut self, name: &str) -> PyResult {
        let position = match self.key(name)? {
            Value::Int(_) if self.automatic_count > 0 => {
                return self.invalid("cannot switch from automatic field numbering to manual field specification");
            }
            Value::Int(position) => {
                self.is_manual = true;
                position as usize
            }
            key if !name.is_empty() => return self.vm.get_item(self.named, &key),
            _ if self.is_manual => {
                return self.invalid("cannot switch from manual field specification to automatic field numbering");
            }
            _ => {
                self.automatic_count += 1;
                self.automatic_count - 1
            }
        };
        match self.positional.map(|values| values.get(position)) {
            Some(Some(value)) => Ok(value.clone()),
            Some(None) => {
                raise!(self.vm, IndexError, "Replacement index {position} out of range for positional args tuple")
            }
            None => self.invalid("Format string contains positional fields"),
        }
    }
}

fn take_name<'a>(path: &mut &'a str) -> &'a str {
    let name;
    (name, *path) = path.split_at(path.find(['.', '[']).unwrap_or(path.len()));
    name
}

/// Takes a field whose opening brace is gone already, or gives CPython's complaint.
fn take_field<'a>(rest: &mut &'a str) -> Result<Field<'a>, &'static str> {
    let mut is_in_brackets = false;
    let ends_name = |c| {
        is_in_brackets = c == '[' || is_in_brackets && c != ']';
        !is_in_brackets && matches!(c, '{' | '}' | ':' | '!')
    };
    let (name, after_name) = rest.split_at(rest.find(ends_name).ok_or("expected '}' before end of string")?);
    let mut chars = after_name.chars();
    let (mut next, mut conversion) = (chars.next(), None);
    if next == Some('!') {
        conversion = Some(chars.next().ok_or("end of string while looking for conversion specifier")?);
        next = chars.next();
    }
    let mut depth = 1;
    let closes = |c| {
        depth += i32::from(c == '{') - i32::from(c == '}');
        depth == 0
    };
    let spec;
    (spec, *rest) = match next {
        Some('}') => ("", chars.as_str()),
        Some(':') | None => chars.as_str().split_once(closes).ok_or("unmatched '{' in format spec")?,
        Some(_) if conversion.is_some() => return Err("expected ':' after conversion specifier"),
        Some(_) => return Err("unexpected '{' in field name"),
    };
    Ok(Field { name, conversion, spec })
}
