//! Python values: what they hold, and how they die. What they do is in `data` and `object`.

mod attribute_order;
mod class;
mod counting;
mod dict;
mod fields;
mod float;
mod function;
pub(crate) mod heap;
mod instance;
mod lookup_cache;
mod native;
mod sequence;
mod string;

use std::rc::Rc;

use num_bigint::BigInt;
use smallvec::SmallVec;

pub use class::Class;
pub(crate) use class::Layout;
use counting::ValueCell;
pub use dict::Dict;
pub(crate) use dict::Hint;
pub use float::Float;
pub(crate) use function::FunctionAttribute;
pub use function::{Cell, Function, Method};
pub use instance::Instance;
pub(crate) use lookup_cache::{LookupCache, Meaning, Own, Site};
pub use native::{Accessor, Args, BoundNative, HostFunction, Native};
pub(crate) use native::{AccessorKind, Arguments, Arity, Getter, Keyword, NativeFn, NativeKind, Setter, Shortcut};
pub use sequence::{List, Tuple};
pub use string::Str;
pub(crate) use string::{hash_bytes, name};

use crate::data::{NativeIterator, Range, Set};
use crate::frame::FrameObject;
use crate::generator::Generator;
use crate::interpreter::Code;

/// A Python value, two words long. Cloning takes a new reference to the same object.
///
/// Types without a variant of their own, and every subclass of a builtin type, are an [`Instance`].
#[derive(Default)]
// With a tag as wide as its payload, a value is copied as one vector. That stalls if its halves were just stored.
#[repr(u32)]
#[allow(missing_docs, reason = "the variants are named after Python's types")]
pub enum Value {
    /// No value: an unbound slot, an empty cell, or the stack's NULL. Programs never see it.
    #[default]
    Null,
    /// Stands in a builtin namespace for something that CPython has and the engine lacks, so that
    /// reaching it halts the run. Holds the dotted name.
    Missing(&'static String),
    None,
    Ellipsis,
    NotImplemented,
    False,
    True,
    Int(i64),
    Float(Float),
    Native(&'static Native),
    // Each variant from here on must hold one `Rc` of a sized type: `counting` relies on it.
    /// Only for integers that do not fit [`Value::Int`].
    BigInt(Rc<BigInt>),
    Str(Rc<Str>),
    Bytes(Rc<Box<[u8]>>),
    Range(Rc<Range>),
    Code(Rc<Code>),
    Accessor(Rc<Accessor>),
    Tuple(Rc<Tuple>),
    List(Rc<List>),
    Dict(Rc<Dict>),
    Set(Rc<Set>),
    FrozenSet(Rc<Set>),
    Iterator(Rc<NativeIterator>),
    Cell(Rc<Cell>),
    Function(Rc<Function>),
    Method(Rc<Method>),
    BoundNative(Rc<BoundNative>),
    Host(Rc<HostFunction>),
    Class(Rc<Class>),
    Instance(Rc<Instance>),
    /// A generator, a coroutine or an asynchronous generator.
    Generator(Rc<Generator>),
    Frame(Rc<FrameObject>),
}

impl Value {
    /// A new `str`.
    pub fn str(text: impl Into<Box<str>>) -> Self {
        Self::Str(Str::new(text))
    }

    /// A new `bytes`.
    pub fn bytes(bytes: impl Into<Box<[u8]>>) -> Self {
        Self::Bytes(Rc::new(bytes.into()))
    }

    /// A new `tuple`.
    #[inline]
    pub fn tuple(items: impl IntoIterator<Item = Value, IntoIter: ExactSizeIterator>) -> Self {
        Self::Tuple(Tuple::new(items))
    }

    /// A new `tuple` of further references to these items.
    #[inline(never)]
    pub fn tuple_of(items: &[Value]) -> Self {
        Self::tuple(items.iter().cloned())
    }

    /// A new `list`.
    #[inline]
    pub fn list(items: impl Into<Vec<Value>>) -> Self {
        Self::List(List::new(items.into()))
    }

    /// Whether this is [`Value::Null`].
    #[inline]
    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether this is Python's `None`.
    #[inline]
    pub fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// The value, unless it is [`Value::Null`].
    #[inline(always)]
    pub fn present(self) -> Option<Self> {
        if self.is_null() {
            std::mem::forget(self);
            return None;
        }
        Some(self)
    }

    /// The value, with Python's `None` in place of [`Value::Null`].
    #[inline(always)]
    pub fn or_none(self) -> Self {
        self.present().into()
    }

    /// The builtin value inside an instance of a subclass of `int`, `list` and the like; else the value itself.
    #[inline]
    pub fn base(&self) -> &Self {
        match self {
            Self::Instance(instance) if !instance.base().is_null() => instance.base(),
            other => other,
        }
    }

    /// The text of a `str` or of an instance of one of its subclasses.
    #[inline]
    pub fn as_str(&self) -> Option<&Rc<Str>> {
        if let Self::Str(text) = self.base() { Some(text) } else { None }
    }

    /// The items of a `tuple` or of an instance of one of its subclasses.
    #[inline]
    pub fn as_tuple(&self) -> Option<&Rc<Tuple>> {
        if let Self::Tuple(tuple) = self.base() { Some(tuple) } else { None }
    }

    /// The entries of a `dict` or of an instance of one of its subclasses.
    #[inline]
    pub fn as_dict(&self) -> Option<&Rc<Dict>> {
        if let Self::Dict(dict) = self.base() { Some(dict) } else { None }
    }

    /// The value as a class.
    #[inline]
    pub fn as_class(&self) -> Option<&Rc<Class>> {
        if let Self::Class(class) = self { Some(class) } else { None }
    }

    /// The value as an [`Instance`].
    #[inline]
    pub fn as_instance(&self) -> Option<&Rc<Instance>> {
        if let Self::Instance(instance) = self { Some(instance) } else { None }
    }

    /// Whether the value owns nothing, so that dropping it does nothing.
    #[inline(always)]
    pub(crate) fn is_inline(&self) -> bool {
        use Value::*;
        matches!(
            self,
            Null | None | Ellipsis | NotImplemented | False | True | Int(_) | Float(_) | Native(_) | Missing(_)
        )
    }

    /// Whether the value owns no other value, so that its death runs no finaliser.
    #[inline]
    pub(crate) fn is_leaf(&self) -> bool {
        self.is_inline() || matches!(self, Self::BigInt(_) | Self::Str(_) | Self::Bytes(_) | Self::Range(_))
    }

    /// Tells objects apart while they live. Singletons and numbers held inline have none.
    #[inline]
    pub(crate) fn address(&self) -> Option<usize> {
        match self {
            Self::Native(native) => Some(std::ptr::from_ref(*native).addr()),
            _ => self.allocation().map(|(address, _)| address),
        }
    }

    /// Whether CPython's object would outlive this reference. The engine counts no references to numbers.
    pub(crate) fn is_surely_held_elsewhere(&self) -> bool {
        match self {
            Self::Int(number) => (-5..=256).contains(number),
            Self::Float(_) => false,
            _ => self.allocation().is_none_or(|(_, references)| references > 1),
        }
    }

    /// Whether dropping this reference would free an object.
    #[inline(always)]
    pub(crate) fn is_last(&self) -> bool {
        self.allocation().is_some_and(|(_, references)| references == 1)
    }

    /// Whether dropping this reference would release other values.
    #[inline(always)]
    pub(crate) fn is_last_owner(&self) -> bool {
        !self.is_leaf() && self.is_last()
    }

    /// Whether both are references to one counted object.
    #[inline(always)]
    pub(crate) fn shares_object_with(&self, other: &Self) -> bool {
        matches!((self.allocation(), other.allocation()), (Some((one, _)), Some((another, _))) if one == another)
    }

    /// Reads the items of a list or a tuple. `read` must not run Python code.
    #[inline(always)]
    pub(crate) fn with_items<T>(&self, read: impl FnOnce(&[Self]) -> Option<T>) -> Option<T> {
        match self {
            Self::List(list) => read(&list.try_items()?),
            Self::Tuple(tuple) => read(tuple),
            _ => None,
        }
    }

    /// An item of a list or a tuple.
    #[inline(always)]
    pub(crate) fn stored_item(&self, position: usize) -> Option<Self> {
        self.with_items(
            #[inline(always)]
            |items| items.get(position).cloned(),
        )
    }

    /// Whether two small `int` or two short `str` are equal. Nothing for any other pair.
    #[inline(always)]
    pub(crate) fn plainly_equals(&self, other: &Self) -> Option<bool> {
        match (self, other) {
            (Self::Int(one), Self::Int(other)) => Some(one == other),
            (Self::Str(one), Self::Str(other)) if one.is_short() => Some(one == other),
            _ => None,
        }
    }

    /// Whether both are one object. Inline numbers have no identity, and count as one when their bits are equal.
    #[inline]
    pub fn is(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Int(a), Self::Int(b)) => a == b,
            (Self::Float(a), Self::Float(b)) => a == b,
            (Self::Missing(a), Self::Missing(b)) => std::ptr::eq(*a, *b),
            _ => std::mem::discriminant(self) == std::mem::discriminant(other) && self.address() == other.address(),
        }
    }
}

/// `Rc::new`, but the object is built where it will stay, and not copied there.
#[inline(always)]
pub(crate) fn allocate<T>(build: impl FnOnce() -> T) -> Rc<T> {
    Rc::new_cyclic(
        #[inline(always)]
        |_| build(),
    )
}

/// Takes `len` values, with no allocation if they are few. `Null` makes up for those that `values` lacks.
#[inline(always)]
fn gather<const FEW: usize>(mut values: impl Iterator<Item = Value>, len: usize) -> SmallVec<[Value; FEW]> {
    let mut next = || values.next().unwrap_or_default();
    if len <= FEW {
        SmallVec::from_buf_and_len(std::array::from_fn(|_| next()), len)
    } else {
        SmallVec::from_vec((0..len).map(|_| next()).collect())
    }
}

/// Drops a reference that is known not to be the last, without the call that would free the object.
#[inline(always)]
pub(crate) fn drop_shared<T>(reference: Rc<T>) {
    if Rc::strong_count(&reference) == 1 {
        std::mem::forget(reference);
    }
}

/// Stores a value in a place that holds [`Value::Null`].
#[inline(always)]
pub(crate) fn put(places: &mut [Value], index: usize, value: Value) {
    // If a failed index check had to drop the value, the value could not stay in registers.
    let value = std::mem::ManuallyDrop::new(value);
    std::mem::forget(std::mem::replace(&mut places[index], std::mem::ManuallyDrop::into_inner(value)));
}

macro_rules! value_from {
    ($($source:ty => $variant:ident),*) => {$(
        impl From<$source> for Value {
            #[inline]
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from!(i64 => Int, i32 => Int, u32 => Int, f64 => Float, Rc<Str> => Str, Rc<Tuple> => Tuple,
    Rc<List> => List, Rc<Dict> => Dict, Rc<Class> => Class, Rc<Instance> => Instance, Rc<Cell> => Cell,
    Rc<Code> => Code, Rc<Function> => Function, Rc<Generator> => Generator, Rc<FrameObject> => Frame);

impl From<bool> for Value {
    #[inline]
    fn from(flag: bool) -> Self {
        if flag { Self::True } else { Self::False }
    }
}

impl From<usize> for Value {
    fn from(count: usize) -> Self {
        Self::Int(count as i64)
    }
}

impl From<BigInt> for Value {
    fn from(number: BigInt) -> Self {
        i64::try_from(&number).map_or_else(|_| Self::BigInt(Rc::new(number)), Self::Int)
    }
}

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(option: Option<T>) -> Self {
        option.map_or_else(|| Self::None, Into::into)
    }
}

const _: () = assert!(size_of::<Value>() == 16);
