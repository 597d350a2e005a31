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

#[inline(always)]
pub(crate) fn write_value<H: Host>(host: &H, value: &H::Value, out: &mut String) {
    host.write_value(value, ValueWriter { host, out, depth: 0, is_name: false });
}

/// Writes a tab, the name, a tab and the value.
#[inline(always)]
pub(crate) fn write_variable<H: Host>(host: &H, name: &H::Value, value: &H::Value, out: &mut String) {
    let start = out.len();
    out.push('\t');
    host.write_value(name, ValueWriter { host, out, depth: 0, is_name: true });
    match Bookkeeping::of(&out.as_bytes()[start + 1..]) {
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
    #[inline(always)]
    fn of(key: &[u8]) -> Option<Self> {
        match key {
            _ if key.len() < "__builtins__".len() => None,
            _ if key == b"__builtins__" || key == b"'__builtins__'" => Some(Self::Builtins),
            _ if key == b"__warningregistry__" || key == b"'__warningregistry__'" => Some(Self::WarningRegistry),
            _ => None,
        }
    }
}

/// Appends `text` with ASCII control characters and the backslash escaped.
#[inline(always)]
pub(crate) fn push_escaped(out: &mut String, text: &str) {
    push_escaping(out, text, NEEDS_ESCAPE);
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

/// What a byte rules out for a text that has it.
const NOT_A_WORD: u8 = 1;
const NEEDS_ESCAPE: u8 = 2;
const NEEDS_ESCAPE_IN_QUOTES: u8 = 4;

static BYTE_TRAITS: [u8; 256] = {
    let (mut traits, mut index) = ([0; 256], 0);
    while index < traits.len() {
        traits[index] = match index as u8 {
            b'0'..=b'9' | b'A'..=b'Z' | b'a'..=b'z' | b'_' | b'.' | 0x80.. => 0,
            ..b' ' | 0x7F | b'\\' => NOT_A_WORD | NEEDS_ESCAPE | NEEDS_ESCAPE_IN_QUOTES,
            b'\'' => NOT_A_WORD | NEEDS_ESCAPE_IN_QUOTES,
            _ => NOT_A_WORD,
        };
        index += 1;
    }
    traits
};

#[inline(always)]
fn has_trait(text: &str, wanted: u8) -> bool {
    // Four at a time, since the loop costs more than the lookups.
    let traits = |bytes: &[u8]| bytes.iter().fold(0, |all, &byte| all | BYTE_TRAITS[usize::from(byte)]);
    let (fours, rest) = text.as_bytes().as_chunks::<4>();
    let last = text.as_bytes().last_chunk::<4>().map_or_else(|| traits(rest), |last| traits(last));
    fours.iter().fold(last, |all, four| all | traits(four)) & wanted != 0
}

#[inline(always)]
fn push_escaping(out: &mut String, text: &str, special: u8) {
    if has_trait(text, special) { push_with_escapes(out, text, special) } else { out.push_str(text) }
}

#[cold]
fn push_with_escapes(out: &mut String, text: &str, special: u8) {
    let mut rest = text;
    while let Some(at) = rest.bytes().position(|byte| BYTE_TRAITS[usize::from(byte)] & special != 0) {
        out.push_str(&rest[..at]);
        out.extend(rest.as_bytes()[at].escape_ascii().map(char::from));
        rest = &rest[at + 1..];
    }
    out.push_str(rest);
}

#[inline(always)]
pub(crate) fn push_number(out: &mut String, number: i64) {
    // Most lines, offsets and values are this small.
    let digit = |number: i64| char::from(b'0' + (number as u8 % 10));
    match number {
        0..10 => out.push(digit(number)),
        10..100 => {
            out.push(digit(number / 10));
            out.push(digit(number));
        }
        _ => push_long_number(out, number),
    }
}

#[inline(never)]
fn push_long_number(out: &mut String, number: i64) {
    out.push_str(itoa::Buffer::new().format(number));
}

impl<H: Host> ValueWriter<'_, H> {
    /// `None`
    #[inline(always)]
    pub fn none(self) {
        self.out.push_str("None");
    }

    /// A `bool`.
    pub fn bool(self, value: bool) {
        self.out.push_str(if value { "True" } else { "False" });
    }

    /// An `int` that fits.
    #[inline(always)]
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
    #[inline(always)]
    pub fn str(self, text: &str) {
        if self.is_name
            && text.as_bytes().first().is_some_and(|first| !first.is_ascii_digit())
            && !has_trait(text, NOT_A_WORD)
        {
            self.out.push_str(text);
        } else {
            self.quoted(text);
        }
    }

    #[inline(never)]
    fn quoted(mut self, text: &str) {
        let cut = if text.len() > MAX_CHARS { text.char_indices().nth(MAX_CHARS) } else { None };
        self.out.push('\'');
        push_escaping(self.out, cut.map_or(text, |(end, _)| &text[..end]), NEEDS_ESCAPE_IN_QUOTES);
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
            match Bookkeeping::of(&self.out.as_bytes()[key_start..]) {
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
    #[inline(always)]
    pub fn named(self, kind: Named, name: &str) {
        // Text of a known length is copied without a call.
        match kind {
            Named::Function => self.out.push_str("<function "),
            Named::Class => self.out.push_str("<class "),
            Named::Generator => self.out.push_str("<generator "),
            Named::Coroutine => self.out.push_str("<coroutine "),
            Named::AsyncGenerator => self.out.push_str("<async_generator "),
        }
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
        push_number(self.out, len as i64);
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
