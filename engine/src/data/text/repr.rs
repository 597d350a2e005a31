//! `repr`, `str` and `ascii`.

use std::fmt::Write;

use num_traits::Signed;

use super::letters::is_printable;
use super::{append, float_text};
use crate::data::prelude::*;
use crate::data::sequence::item_at;
use crate::data::{Range, mapping, number};

pub(super) fn register(builtins: &Builtins) {
    use crate::types::Type::*;
    for owner in [NoneType, Ellipsis, NotImplemented, Bool, Float, Str, Bytes, Tuple, List, Dict, Set, FrozenSet, Range]
    {
        builtins
            .define(owner)
            .slot("__repr__", Arity::Zero, |vm, args| Ok(builtin_repr(vm, &args[0])?.map(Value::str).into()));
    }
    builtins
        .define(Int)
        .slot("__repr__", Arity::Zero, |vm, args| Ok(vm.repr(&number::exact_int(&args[0]).into())?.into()));
    builtins.define(Str).slot("__str__", Arity::Zero, |_, args| Ok(args[0].base().clone()));
    builtins.define(Bytes).slot("__str__", Arity::Zero, |vm, args| Ok(vm.repr(args[0].base())?.into()));
}

impl Vm {
    /// `repr(value)`.
    pub fn repr(&mut self, value: &Value) -> PyResult<Rc<Str>> {
        if value.as_instance().is_none()
            && let Some(text) = builtin_repr(self, value)?
        {
            return Ok(Str::new(text));
        }
        self.text_by(value, name!("__repr__")).map(into_text)
    }

    /// `str(value)`.
    pub fn str(&mut self, value: &Value) -> PyResult<Rc<Str>> {
        self.str_object(value).map(into_text)
    }

    /// `repr(value)`, which `__repr__` may make an instance of a subclass.
    pub(crate) fn repr_object(&mut self, value: &Value) -> PyResult {
        if value.is_leaf() { self.repr(value).map(Value::Str) } else { self.text_by(value, name!("__repr__")) }
    }

    /// `ascii(value)`, which is the very result of `__repr__` if that needs no escapes.
    pub fn ascii(&mut self, value: &Value) -> PyResult {
        let shown = self.repr_object(value)?;
        let Some(text) = shown.as_str().filter(|text| !text.is_ascii()) else { return Ok(shown) };
        let mut escaped = String::new();
        for c in text.chars() {
            if c.is_ascii() { escaped.push(c) } else { push_escape(&mut escaped, c) }
        }
        Ok(Value::str(escaped))
    }

    /// `str(value)`, which `__str__` may make an instance of a subclass.
    pub(crate) fn str_object(&mut self, value: &Value) -> PyResult {
        match value {
            Value::Str(_) => Ok(value.clone()),
            Value::Int(number) => Ok(Value::str(itoa::Buffer::new().format(*number))),
            _ if value.is_leaf() => self.repr(value).map(Value::Str),
            _ => self.text_by(value, name!("__str__")),
        }
    }

    /// What the conversion `s`, `r` or `a` of a format makes of a value.
    pub(crate) fn convert(&mut self, value: &Value, conversion: char) -> PyResult {
        match conversion {
            's' => self.str_object(value),
            'r' => self.repr_object(value),
            _ => self.ascii(value),
        }
    }

    /// The `str`, or instance of a subclass, that a special method gives.
    fn text_by(&mut self, value: &Value, method: &Str) -> PyResult {
        let text = Value::from(self.nested(|vm| vm.call_special(value, method, &[]))?);
        if text.as_str().is_none() {
            return raise!(self, TypeError, "{method} returned non-string (type {})", self.type_name(&text));
        }
        Ok(text)
    }

    /// Runs `describe`, unless the container is being described already.
    pub(crate) fn unless_reentered<T>(
        &mut self,
        container: &Value,
        describe: impl FnOnce(&mut Self) -> PyResult<T>,
    ) -> PyResult<Option<T>> {
        let address = container.base().address().unwrap_or_default();
        if self.repr_stack.contains(&address) {
            return Ok(None);
        }
        self.repr_stack.push(address);
        let result = self.nested(describe);
        self.repr_stack.retain(|&other| other != address);
        result.map(Some)
    }
}

pub(super) fn into_text(text: Value) -> Rc<Str> {
    text.as_str().cloned().expect("the type was checked")
}

/// The `repr` that a data type defines, and that its subclasses inherit.
fn builtin_repr(vm: &mut Vm, value: &Value) -> PyResult<Option<String>> {
    vm.spend_on_scan(value)?;
    let base = value.base();
    let items = || (0..).map_while(|position| item_at(base, position)).map(|item| (None, item));
    Ok(Some(match base {
        Value::None => "None".into(),
        Value::Ellipsis => "Ellipsis".into(),
        Value::NotImplemented => "NotImplemented".into(),
        Value::False => "False".into(),
        Value::True => "True".into(),
        Value::Int(number) => number.to_string(),
        Value::BigInt(big) => {
            format!("{}{}", if big.is_negative() { "-" } else { "" }, number::decimal_digits(vm, big)?)
        }
        Value::Float(number) => float_text::repr(number.get()),
        Value::Str(text) => quote("", text.chars(), is_printable),
        Value::Bytes(bytes) => quote("b", bytes.iter().map(|&byte| byte.into()), |c| matches!(c, ' '..='~')),
        Value::Range(range) => match **range {
            Range { start, stop, step: 1, .. } => format!("range({start}, {stop})"),
            Range { start, stop, step, .. } => format!("range({start}, {stop}, {step})"),
        },
        Value::Tuple(tuple) => match join(vm, value, items())? {
            Some(only) if tuple.len() == 1 => format!("({only},)"),
            inside => enclose('(', inside, ')'),
        },
        Value::List(_) => enclose('[', join(vm, value, items())?, ']'),
        Value::Dict(dict) => {
            enclose('{', join(vm, value, mapping::entries(dict).map(|(_, key, value)| (Some(key), value)))?, '}')
        }
        Value::Set(set) | Value::FrozenSet(set) => {
            set.require_known_order(vm)?;
            let name = vm.type_name(value);
            match join(vm, value, set.items().into_iter().map(|item| (None, item)))? {
                None => format!("{name}(...)"),
                Some(_) if set.is_empty() => format!("{name}()"),
                Some(inside) if matches!(value, Value::Set(_)) => format!("{{{inside}}}"),
                Some(inside) => format!("{name}({{{inside}}})"),
            }
        }
        _ => return Ok(None),
    }))
}

fn enclose(open: char, inside: Option<String>, close: char) -> String {
    format!("{open}{}{close}", inside.as_deref().unwrap_or("..."))
}

/// The items of a container, each after its key if it has one. Nothing if the container holds itself.
fn join(
    vm: &mut Vm,
    container: &Value,
    items: impl Iterator<Item = (Option<Value>, Value)>,
) -> PyResult<Option<String>> {
    vm.unless_reentered(container, |vm| {
        let mut text = String::new();
        for (position, (key, item)) in items.enumerate() {
            vm.spend(1)?;
            text.push_str(if position > 0 { ", " } else { "" });
            for (part, ending) in key.map(|key| (key, ": ")).into_iter().chain([(item, "")]) {
                let shown = vm.repr(&part)?;
                append(vm, &mut text, &shown)?;
                text.push_str(ending);
            }
        }
        Ok(text)
    })
}

fn quote(prefix: &str, chars: impl Iterator<Item = char> + Clone, is_shown: fn(char) -> bool) -> String {
    let has = |wanted| chars.clone().any(|c| c == wanted);
    let quote = if has('\'') && !has('"') { '"' } else { '\'' };
    let mut text = format!("{prefix}{quote}");
    for c in chars {
        match c {
            '\t' | '\n' | '\r' | '\\' => text.extend(c.escape_default()),
            _ if c == quote => text.extend(['\\', c]),
            _ if is_shown(c) => text.push(c),
            _ => push_escape(&mut text, c),
        }
    }
    text.push(quote);
    text
}

fn push_escape(text: &mut String, c: char) {
    let _ = match u32::from(c) {
        code @ ..0x100 => write!(text, "\\x{code:02x}"),
        code @ ..0x1_0000 => write!(text, "\\u{code:04x}"),
        code => write!(text, "\\U{code:08x}"),
    };
}
