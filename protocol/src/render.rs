//! Values as short text: by structure, bounded, with no address, and with no tab or line break.

use std::borrow::Borrow;
use std::fmt::Write;

use crate::Host;

const MAX_DEPTH: u32 = 3;
const MAX_ITEMS: usize = 16;
/// A set must be written whole to be sorted, so a larger one shows only its length.
const MAX_SET_ITEMS: usize = 64;
const MAX_CHARS: usize = 200;

/// A builtin collection.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in Python")]
pub enum Collection {
    List,
    Tuple,
    Set,
    FrozenSet,
}

/// An object that is written as its kind and `__name__`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "named as in Python")]
pub enum Named {
    /// A function written in Python.
    Function,
    /// Any instance of `type`.
    Class,
    Generator,
    Coroutine,
    AsyncGenerator,
}

/// Writes one value. The methods for builtin types are for those exact types; a subclass is an [`instance`].
///
/// [`instance`]: ValueWriter::instance
pub struct ValueWriter<'a, H> {
    host: &'a H,
    out: &'a mut String,
    depth: u32,
    /// The value is a variable's name, so a `str` needs no quotes.
    is_name: bool,
}

pub(crate) fn write_value<H: Host>(host: &H, value: &H::Value, out: &mut String) {
    host.write_value(value, ValueWriter { host, out, depth: 0, is_name: false });
}

/// Writes a tab, the name, a tab and the value.
pub(crate) fn write_variable<H: Host>(host: &H, name: &H::Value, value: &H::Value, out: &mut String) {
    let start = out.len();
    out.push('\t');
    host.write_value(name, ValueWriter { host, out, depth: 0, is_name: true });
    match Bookkeeping::of(&out[start + 1..]) {
        Some(Bookkeeping::Builtins) => out.push_str("\t..."),
        Some(Bookkeeping::WarningRegistry) => out.truncate(start),
        None => {
            out.push('\t');
            write_value(host, value, out);
        }
    }
}

/// Entries that the interpreter puts in a namespace, and that depend on the process more than on the program.
enum Bookkeeping {
    /// Shown without its value.
    Builtins,
    /// Not shown: it lands in the tracer's globals if the tracer has any.
    WarningRegistry,
}

impl Bookkeeping {
    fn of(key: &str) -> Option<Self> {
        match key {
            "__builtins__" | "'__builtins__'" => Some(Self::Builtins),
            "__warningregistry__" | "'__warningregistry__'" => Some(Self::WarningRegistry),
            _ => None,
        }
    }
}

/// Appends `text` with ASCII control characters and the backslash escaped.
#[inline]
pub(crate) fn push_escaped(out: &mut String, text: &str) {
    push_escaping(out, text, b'\\');
}

/// The text that a trace holds escaped.
pub fn unescape(escaped: &str) -> String {
    let mut text = String::with_capacity(escaped.len());
    let mut rest = escaped;
    while let Some((plain, escape)) = rest.split_once('\\') {
        let (character, length) = match escape.as_bytes() {
            [b'n', ..] => (b'\n', 1),
            [b'r', ..] => (b'\r', 1),
            [b't', ..] => (b'\t', 1),
            [quoted @ (b'\\' | b'\''), ..] => (*quoted, 1),
            _ => escape
                .strip_prefix('x')
                .and_then(|digits| digits.get(..2))
                .and_then(|digits| u8::from_str_radix(digits, 16).ok())
                .map_or((b'\\', 0), |byte| (byte, 3)),
        };
        text.push_str(plain);
        text.push(character.into());
        rest = &escape[length..];
    }
    text + rest
}

#[inline]
fn push_escaping(out: &mut String, text: &str, quote: u8) {
    let is_special = |byte: u8| byte.is_ascii_control() || byte == b'\\' || byte == quote;
    if !text.bytes().any(is_special) {
        return out.push_str(text);
    }
    for character in text.chars() {
        match u8::try_from(character) {
            Ok(byte) if is_special(byte) => out.extend(byte.escape_ascii().map(char::from)),
            _ => out.push(character),
        }
    }
}

#[inline]
pub(crate) fn push_number(out: &mut String, number: impl itoa::Integer) {
    out.push_str(itoa::Buffer::new().format(number));
}

impl<H: Host> ValueWriter<'_, H> {
    /// `None`
    pub fn none(self) {
        self.out.push_str("None");
    }

    /// A `bool`.
    pub fn bool(self, value: bool) {
        self.out.push_str(if value { "True" } else { "False" });
    }

    /// An `int` that fits.
    pub fn int(self, value: i64) {
        push_number(self.out, value);
    }

    /// Any other `int`, given `value.bit_length()` and `value & (2**64 - 1)`.
    pub fn big_int(self, bit_length: u64, low_bits: u64) {
        _ = write!(self.out, "<int of {bit_length} bits ending {low_bits:#x}>");
    }

    /// A `float`.
    pub fn float(self, value: f64) {
        _ = write!(self.out, "{value:?}");
    }

    /// A `str`.
    pub fn str(mut self, text: &str) {
        let is_word = |byte: u8| byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'.' | 0x80..);
        if self.is_name && text.bytes().next().is_some_and(|first| !first.is_ascii_digit()) && text.bytes().all(is_word)
        {
            return self.out.push_str(text);
        }
        let cut = if text.len() > MAX_CHARS { text.char_indices().nth(MAX_CHARS) } else { None };
        self.out.push('\'');
        push_escaping(self.out, cut.map_or(text, |(end, _)| &text[..end]), b'\'');
        self.out.push('\'');
        if cut.is_some() {
            self.elide(text.chars().count());
        }
    }

    /// A `bytes`.
    pub fn bytes(mut self, bytes: &[u8]) {
        _ = write!(self.out, "b'{}'", bytes[..bytes.len().min(MAX_CHARS)].escape_ascii());
        if bytes.len() > MAX_CHARS {
            self.elide(bytes.len());
        }
    }

    /// A collection of `len` items.
    pub fn collection(mut self, kind: Collection, len: usize, items: impl IntoIterator<Item: Borrow<H::Value>>) {
        let (opening, closing) = match kind {
            Collection::List => ("[", "]"),
            Collection::Tuple => ("(", if len == 1 { ",)" } else { ")" }),
            Collection::Set => ("set{", "}"),
            Collection::FrozenSet => ("frozenset{", "}"),
        };
        self.out.push_str(opening);
        match kind {
            Collection::List | Collection::Tuple => self.in_order(len, items),
            Collection::Set | Collection::FrozenSet => self.sorted(len, items),
        }
        self.out.push_str(closing);
    }

    /// A `dict`.
    pub fn dict(mut self, entries: impl IntoIterator<Item = (impl Borrow<H::Value>, impl Borrow<H::Value>)>) {
        self.out.push('{');
        let mut shown = 0;
        for (key, value) in entries {
            let start = self.out.len();
            self.separate(shown);
            if shown == self.room() {
                self.out.push_str("...");
                break;
            }
            let key_start = self.out.len();
            self.child(key.borrow());
            match Bookkeeping::of(&self.out[key_start..]) {
                Some(Bookkeeping::Builtins) => self.out.push_str(": ..."),
                Some(Bookkeeping::WarningRegistry) => {
                    self.out.truncate(start);
                    continue;
                }
                None => {
                    self.out.push_str(": ");
                    self.child(value.borrow());
                }
            }
            shown += 1;
        }
        self.out.push('}');
    }

    /// A cell, with its contents if it has any.
    pub fn cell(mut self, contents: Option<&H::Value>) {
        self.out.push_str("<cell ");
        match contents {
            None => self.out.push_str("empty"),
            Some(value) => self.in_order(1, [value]),
        }
        self.out.push('>');
    }

    /// Any instance of `BaseException`, with its `args`; and, for a `NameError` whose `name` is a `str`, that name.
    pub fn exception(mut self, type_name: &str, args: &[impl Borrow<H::Value>], name: Option<&str>) {
        push_escaped(self.out, type_name);
        self.out.push('(');
        self.in_order(args.len(), args.iter().map(Borrow::borrow));
        self.out.push(')');
        if let Some(name) = name {
            self.out.push_str(".name=");
            ValueWriter { is_name: false, ..self }.str(name);
        }
    }

    /// A function, class, generator or coroutine.
    pub fn named(self, kind: Named, name: &str) {
        self.out.push_str(match kind {
            Named::Function => "<function ",
            Named::Class => "<class ",
            Named::Generator => "<generator ",
            Named::Coroutine => "<coroutine ",
            Named::AsyncGenerator => "<async_generator ",
        });
        push_escaped(self.out, name);
        self.out.push('>');
    }

    /// Anything else, by the `__name__` of its type.
    pub fn instance(self, type_name: &str) {
        self.out.push('<');
        push_escaped(self.out, type_name);
        self.out.push('>');
    }

    /// How many children may be shown at this depth.
    fn room(&self) -> usize {
        if self.depth < MAX_DEPTH { MAX_ITEMS } else { 0 }
    }

    fn child(&mut self, value: &H::Value) {
        let writer = ValueWriter { host: self.host, out: self.out, depth: self.depth + 1, is_name: false };
        self.host.write_value(value, writer);
    }

    fn separate(&mut self, index: usize) {
        if index > 0 {
            self.out.push_str(", ");
        }
    }

    fn elide(&mut self, len: usize) {
        self.out.push_str("...");
        push_number(self.out, len);
    }

    fn in_order(&mut self, len: usize, items: impl IntoIterator<Item: Borrow<H::Value>>) {
        let room = self.room();
        for (index, item) in items.into_iter().take(room).enumerate() {
            self.separate(index);
            self.child(item.borrow());
        }
        if len > room {
            self.separate(room);
            self.elide(len);
        }
    }

    fn sorted(&mut self, len: usize, items: impl IntoIterator<Item: Borrow<H::Value>>) {
        if len > MAX_SET_ITEMS || (len > 0 && self.room() == 0) {
            return self.elide(len);
        }
        let start = self.out.len();
        let mut texts = Vec::with_capacity(len);
        for item in items {
            self.child(item.borrow());
            texts.push(self.out.split_off(start));
        }
        texts.sort_unstable();
        self.out.push_str(&texts.join(", "));
    }
}
