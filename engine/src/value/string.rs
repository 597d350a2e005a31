//! The `str` object, and the table of interned names.

use std::cell::{Cell, RefCell};
use std::fmt;

use std::ops::Deref;
use std::rc::Rc;

use hashbrown::HashTable;
use siphasher::sip::SipHasher13;

/// A Python `str`. It cannot hold a lone surrogate.
pub struct Str {
    text: Box<str>,
    char_count: usize,
    /// Zero until first needed.
    hash: Cell<i64>,
    /// An interned string never dies, so its address can stand for it.
    pub(super) is_interned: Cell<bool>,
}

thread_local! {
    static INTERNED: RefCell<HashTable<Rc<Str>>> = const { RefCell::new(HashTable::new()) };
}

/// CPython's hash of a buffer, under `PYTHONHASHSEED=0`.
pub(crate) fn hash_bytes(bytes: &[u8]) -> i64 {
    if bytes.is_empty() { 0 } else { SipHasher13::new().hash(bytes) as i64 }
}

/// CPython hashes its own buffer, in which each character takes as many bytes as the widest needs.
#[inline(never)]
fn hash_text(text: &str) -> i64 {
    if text.is_ascii() {
        return hash_bytes(text.as_bytes());
    }
    let width = match text.chars().max().unwrap_or_default() {
        ..='\u{FF}' => 1,
        '\u{100}'..='\u{FFFF}' => 2,
        _ => 4,
    };
    hash_bytes(&text.chars().flat_map(|c| u32::from(c).to_le_bytes().into_iter().take(width)).collect::<Vec<_>>())
}

impl Str {
    /// A new string object.
    pub fn new(text: impl Into<Box<str>>) -> Rc<Self> {
        let text = text.into();
        let char_count = if text.is_ascii() { text.len() } else { text.chars().count() };
        Self::counted(text, char_count)
    }

    /// A new string of both texts.
    pub(crate) fn followed_by(&self, other: &Self) -> Rc<Self> {
        let mut text = String::with_capacity(self.len() + other.len());
        text.push_str(self);
        text.push_str(other);
        Self::counted(text.into(), self.char_count + other.char_count)
    }

    #[inline]
    fn counted(text: Box<str>, char_count: usize) -> Rc<Self> {
        Rc::new(Self { char_count, text, hash: Cell::new(0), is_interned: Cell::new(false) })
    }

    /// The one shared object for this text. It lives as long as the thread.
    pub fn intern(text: &str) -> Rc<Self> {
        INTERNED.with_borrow_mut(|table| {
            let hash = hash_text(text);
            let entry = table.entry(hash as u64, |known| *known.text == *text, |known| known.hash() as u64);
            let interned = entry.or_insert_with(|| Self::new(text)).get().clone();
            interned.is_interned.set(true);
            interned.hash.set(hash);
            interned
        })
    }

    /// Whether any name in the builtin namespaces or in loaded code has this hash.
    pub(crate) fn is_hash_of_a_name(hash: i64) -> bool {
        INTERNED.with_borrow(|table| table.find(hash as u64, |known| known.hash() == hash).is_some())
    }

    /// The length that Python reports.
    pub fn char_count(&self) -> usize {
        self.char_count
    }

    /// Whether characters can be indexed as bytes.
    pub fn is_ascii(&self) -> bool {
        self.char_count == self.text.len()
    }

    /// Whether it may be compared or searched without a charge for that.
    #[inline(always)]
    pub(crate) fn is_short(&self) -> bool {
        const LONGEST: usize = 256;
        self.len() <= LONGEST
    }

    /// CPython's hash, under `PYTHONHASHSEED=0`.
    #[inline]
    pub(crate) fn hash(&self) -> i64 {
        if self.hash.get() == 0 {
            self.hash.set(hash_text(&self.text));
        }
        self.hash.get()
    }

    /// The hash of an interned string; of any other, perhaps zero.
    #[inline(always)]
    pub(super) fn hash_if_known(&self) -> i64 {
        self.hash.get()
    }
}

impl PartialEq for Str {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || !(self.is_interned.get() && other.is_interned.get()) && self.text == other.text
    }
}

impl Deref for Str {
    type Target = str;

    #[inline]
    fn deref(&self) -> &str {
        &self.text
    }
}

impl fmt::Display for Str {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.text.fmt(formatter)
    }
}

/// The interned string for a literal, as a `&'static Rc<Str>`. It is looked up once per thread.
macro_rules! name {
    ($text:expr) => {{
        thread_local! {
            static NAME: &'static std::rc::Rc<$crate::value::Str> = Box::leak(Box::new($crate::value::Str::intern($text)));
        }
        NAME.with(|name| *name)
    }};
}
pub(crate) use name;
