//! Functions and attributes that are written in Rust, and how arguments reach them.

use std::cell::Cell;
use std::ops::{Deref, RangeInclusive};
use std::rc::Rc;

use smallvec::SmallVec;

use super::{Class, Str, Value, heap};
use crate::types::Type;
use crate::{PyResult, Vm};

pub(crate) type NativeFn = fn(&mut Vm, Args<'_>) -> PyResult;
/// Does what a native would with these positional arguments, in a case that cannot fail, run Python code or cost fuel.
/// In any other it gives nothing, and changes nothing.
pub(crate) type Shortcut = fn(&[Value]) -> Option<Value>;
pub(crate) type Getter = fn(&mut Vm, &Value) -> PyResult;
/// Takes the object and the new value, which is [`Value::Null`] for `del`.
pub(crate) type Setter = fn(&mut Vm, &Value, Value) -> PyResult<()>;
pub(crate) type Keyword = (Rc<Str>, Value);
/// Positional arguments that are owned; most calls need no allocation.
pub(crate) type Arguments = SmallVec<[Value; 4]>;

/// The arguments of a call. It dereferences to the positional ones, of which a method's receiver is the first.
#[derive(Clone, Copy, Default)]
pub struct Args<'a> {
    /// Arguments by position.
    pub positional: &'a [Value],
    /// Arguments by name.
    pub keywords: &'a [(Rc<Str>, Value)],
}

impl<'a> Args<'a> {
    /// Positional arguments only.
    pub fn new(positional: &'a [Value]) -> Self {
        Self { positional, keywords: &[] }
    }

    /// The same without the first positional argument.
    pub(crate) fn rest(self) -> Self {
        Self { positional: &self.positional[1..], ..self }
    }
}

impl Deref for Args<'_> {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        self.positional
    }
}

/// What a native accepts besides its receiver. Each form has CPython's wording for a wrong call.
#[derive(Clone, Copy)]
pub(crate) enum Arity {
    /// "list.clear() takes no arguments (1 given)"
    Zero,
    /// "len() takes exactly one argument (0 given)"
    One,
    /// Positional only: "pop expected at most 1 argument, got 2"
    Between(usize, usize),
    /// Any number of positional arguments, and no keywords.
    Positional,
    /// Anything; the native checks for itself.
    Any,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum NativeKind {
    /// A function of a module, or a static method such as `__new__`.
    Function,
    /// A `method_descriptor`. Its receiver is checked to be an instance of the owner.
    Method,
    /// A `wrapper_descriptor`: a special method, which profilers do not see.
    Slot,
    /// A `classmethod_descriptor`.
    ClassMethod,
}

/// A builtin function, or an unbound method of a builtin type.
pub struct Native {
    /// Its `__name__`.
    pub name: &'static str,
    /// The module of a function that belongs to no type.
    pub(crate) module: &'static str,
    pub(crate) owner: Option<Type>,
    pub(crate) kind: NativeKind,
    /// Whether it is a `__new__`.
    pub(crate) is_constructor: bool,
    pub(crate) arity: Arity,
    /// How many positional arguments that allows, the receiver included.
    pub(crate) counts: RangeInclusive<usize>,
    pub(crate) run: NativeFn,
    pub(crate) shortcut: Cell<Option<Shortcut>>,
}

impl Native {
    pub(crate) fn leak(
        name: &'static str,
        module: &'static str,
        owner: Option<Type>,
        kind: NativeKind,
        arity: Arity,
        run: NativeFn,
    ) -> Value {
        let (least, most) = match arity {
            Arity::Zero => (0, 0),
            Arity::One => (1, 1),
            Arity::Between(least, most) => (least, most),
            Arity::Positional | Arity::Any => (0, usize::MAX),
        };
        let receivers = usize::from(kind != NativeKind::Function);
        let counts = least + receivers..=most.saturating_add(receivers);
        let is_constructor = name == "__new__";
        let shortcut = Cell::new(None);
        Value::Native(Box::leak(Box::new(Self {
            name,
            module,
            owner,
            kind,
            is_constructor,
            arity,
            counts,
            run,
            shortcut,
        })))
    }

    /// Whether it takes so many positional arguments, the receiver included, and these keywords.
    #[inline(always)]
    pub(crate) fn accepts(&self, count: usize, args: Args<'_>) -> bool {
        (*self.counts.start()..=*self.counts.end()).contains(&count)
            && (args.keywords.is_empty() || matches!(self.arity, Arity::Any))
    }

    /// Its `__qualname__`.
    pub fn qualname(&self) -> String {
        self.owner.map_or_else(|| self.name.to_owned(), |owner| format!("{}.{}", owner.name(), self.name))
    }

    pub(crate) fn bind(&'static self, receiver: Value) -> Value {
        Value::BoundNative(Rc::new(BoundNative { native: self, receiver }))
    }
}

/// A method of a builtin type, bound to its receiver.
pub struct BoundNative {
    /// The unbound method.
    pub native: &'static Native,
    /// Its `__self__`.
    pub receiver: Value,
}

impl Drop for BoundNative {
    fn drop(&mut self) {
        heap::release(std::mem::take(&mut self.receiver));
    }
}

type HostClosure = dyn Fn(&mut Vm, &Value, Args<'_>) -> PyResult;

/// A callable that the embedding program wrote in Rust, such as a tracer.
pub struct HostFunction(pub(crate) Box<HostClosure>);

impl HostFunction {
    /// Wraps a closure. It is given the callable itself, which a tracer returns to keep tracing.
    pub fn wrap(closure: impl Fn(&mut Vm, &Value, Args<'_>) -> PyResult + 'static) -> Value {
        Value::Host(Rc::new(Self(Box::new(closure))))
    }
}

/// A data descriptor of a builtin type, or an entry of `__slots__`.
pub struct Accessor {
    pub(crate) name: Rc<Str>,
    pub(crate) owner: Rc<Class>,
    pub(crate) kind: AccessorKind,
}

pub(crate) enum AccessorKind {
    /// A `getset_descriptor`.
    Computed(Getter, Option<Setter>),
    /// A read-only `member_descriptor` of an object that has no numbered fields.
    Member(Getter),
    /// A field of a builtin record, which reads as `None` while unset.
    Field { index: usize, is_writable: bool },
    /// An entry of `__slots__`, which raises `AttributeError` while unset.
    Slot(usize),
}
