//! Functions, bound methods and cells.

use std::cell::{Ref, RefCell, RefMut};
use std::mem::{ManuallyDrop, take};
use std::rc::Rc;

use super::heap::{self, Container, Tracking};
use super::{Dict, Str, Tuple, Value, allocate, put};
use crate::interpreter::Code;

/// A closure cell.
pub struct Cell {
    /// `Drop` empties it.
    contents: ManuallyDrop<RefCell<Value>>,
    tracking: Tracking,
}

impl Cell {
    /// A cell with these contents; [`Value::Null`] makes an empty one.
    pub fn new(contents: Value) -> Rc<Self> {
        Rc::new(Self { contents: ManuallyDrop::new(RefCell::new(contents)), tracking: Tracking::default() })
    }

    /// A cell that takes what is in a place.
    #[inline(always)]
    pub(crate) fn taking(place: &mut Value) -> Rc<Self> {
        allocate(
            #[inline(always)]
            || Self { contents: ManuallyDrop::new(RefCell::new(take(place))), tracking: Tracking::default() },
        )
    }

    /// The contents, or [`Value::Null`].
    #[inline]
    pub fn contents(&self) -> Ref<'_, Value> {
        self.contents.borrow()
    }

    /// The contents, unless it is empty or in use.
    #[inline(always)]
    pub(crate) fn try_get(&self) -> Option<Value> {
        self.contents.try_borrow_mut().ok().filter(|contents| !contents.is_null()).map(|contents| contents.clone())
    }

    /// Stores a reference to `new` and gives the old contents, unless that needs more than a store.
    #[inline(always)]
    pub(crate) fn try_replace(&self, new: &Value) -> Option<Value> {
        let mut contents = self.contents.try_borrow_mut().ok().filter(|_| self.tracking.covers(new))?;
        Some(std::mem::replace(&mut *contents, new.clone()))
    }

    /// Gives the old contents.
    #[inline(always)]
    pub(crate) fn replace(self: &Rc<Self>, contents: Value) -> Value {
        self.tracking.note_store(self, &contents);
        self.contents.replace(contents)
    }
}

impl Container for Cell {
    fn empty(&self) {
        heap::release(self.contents.take());
    }
}

impl Drop for Cell {
    fn drop(&mut self) {
        self.empty();
    }
}

/// What a function holds besides its code and namespaces, in the order in which CPython releases it.
#[derive(Clone, Copy)]
pub(crate) enum FunctionAttribute {
    Module,
    Defaults,
    KeywordDefaults,
    Doc,
    Dict,
    Closure,
    Annotations,
    Annotate,
    TypeParams,
    Name,
    Qualname,
}

const ATTRIBUTE_COUNT: usize = FunctionAttribute::Qualname as usize + 1;

/// A Python function.
pub struct Function {
    pub(crate) code: RefCell<Rc<Code>>,
    pub(crate) globals: Rc<Dict>,
    pub(crate) builtins: Rc<Dict>,
    /// `Drop` empties them.
    attributes: ManuallyDrop<RefCell<[Value; ATTRIBUTE_COUNT]>>,
    tracking: Tracking,
}

impl Function {
    #[inline(always)]
    pub(crate) fn new(code: Rc<Code>, globals: Rc<Dict>, builtins: Rc<Dict>, module: Value) -> Rc<Self> {
        allocate(|| {
            let mut attributes = ManuallyDrop::new(RefCell::new([const { Value::Null }; ATTRIBUTE_COUNT]));
            let mut set = |attribute: FunctionAttribute, value| put(attributes.get_mut(), attribute as usize, value);
            set(FunctionAttribute::Module, module);
            set(FunctionAttribute::Name, code.name.clone().into());
            set(FunctionAttribute::Qualname, code.qualname.clone().into());
            set(FunctionAttribute::Doc, code.docstring());
            Self { code: RefCell::new(code), globals, builtins, attributes, tracking: Tracking::default() }
        })
    }

    /// The closure or the defaults, if that is an exact tuple.
    #[inline(always)]
    pub(crate) fn tuple(&self, attribute: FunctionAttribute) -> Option<RefMut<'_, Rc<Tuple>>> {
        RefMut::filter_map(self.attributes.try_borrow_mut().ok()?, |attributes| {
            match &mut attributes[attribute as usize] {
                Value::Tuple(items) => Some(items),
                _ => None,
            }
        })
        .ok()
    }

    /// The place of an attribute that is not set, in a function that nothing else holds.
    #[inline(always)]
    pub(crate) fn unset_attribute(this: &mut Rc<Self>, attribute: FunctionAttribute) -> Option<&mut Value> {
        Some(&mut Rc::get_mut(this)?.attributes.get_mut()[attribute as usize]).filter(|place| place.is_null())
    }

    /// An attribute that was never set is [`Value::Null`].
    #[inline]
    pub(crate) fn get(&self, attribute: FunctionAttribute) -> Ref<'_, Value> {
        Ref::map(self.attributes.borrow(), |attributes| &attributes[attribute as usize])
    }

    #[inline]
    pub(crate) fn set(self: &Rc<Self>, attribute: FunctionAttribute, value: Value) {
        self.tracking.note_store(self, &value);
        let old = std::mem::replace(&mut self.attributes.borrow_mut()[attribute as usize], value);
        heap::release(old);
    }

    /// The function's `__name__`.
    #[inline]
    pub fn name(&self) -> Rc<Str> {
        self.text(FunctionAttribute::Name)
    }

    /// The function's `__qualname__`.
    pub fn qualname(&self) -> Rc<Str> {
        self.text(FunctionAttribute::Qualname)
    }

    #[inline]
    fn text(&self, attribute: FunctionAttribute) -> Rc<Str> {
        self.get(attribute).as_str().cloned().unwrap_or_else(|| Str::new(""))
    }
}

impl Container for Function {
    fn empty(&self) {
        self.attributes.borrow_mut().iter_mut().filter(|it| !it.is_inline()).map(take).for_each(heap::release);
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        for attribute in self.attributes.get_mut() {
            if !attribute.is_inline() {
                heap::release(take(attribute));
            }
        }
    }
}

impl Value {
    /// The value as a Python function whose frame ends when it is called, as a generator's does not.
    #[inline(always)]
    pub(crate) fn as_ordinary_function(&self) -> Option<Rc<Function>> {
        match self {
            Self::Function(function) if !function.code.borrow().object().is_resumable() => Some(function.clone()),
            _ => None,
        }
    }
}

/// A callable bound to its first argument.
pub struct Method {
    /// Its `__func__`.
    pub function: Value,
    /// Its `__self__`.
    pub receiver: Value,
}

impl Method {
    pub(crate) fn bind(function: Value, receiver: Value) -> Value {
        Value::Method(Rc::new(Self { function, receiver }))
    }
}

impl Drop for Method {
    fn drop(&mut self) {
        heap::release(take(&mut self.function));
        heap::release(take(&mut self.receiver));
    }
}
