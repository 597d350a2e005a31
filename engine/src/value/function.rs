//! Functions, bound methods and cells.

use std::cell::{Ref, RefCell};
use std::mem::{ManuallyDrop, take};
use std::rc::Rc;

use super::heap::{self, Container};
use super::{Dict, Str, Value};
use crate::interpreter::Code;

/// A closure cell.
pub struct Cell(RefCell<Value>);

impl Cell {
    /// A cell with these contents; [`Value::Null`] makes an empty one.
    pub fn new(contents: Value) -> Rc<Self> {
        heap::track(Self(RefCell::new(contents)))
    }

    /// The contents, or [`Value::Null`].
    #[inline]
    pub fn contents(&self) -> Ref<'_, Value> {
        self.0.borrow()
    }

    /// Gives the old contents.
    #[inline]
    pub(crate) fn replace(&self, contents: Value) -> Value {
        self.0.replace(contents)
    }
}

impl Container for Cell {
    fn empty(&self) {
        heap::release(self.0.take());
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

/// A Python function.
pub struct Function {
    pub(crate) code: RefCell<Rc<Code>>,
    pub(crate) globals: Rc<Dict>,
    pub(crate) builtins: Rc<Dict>,
    /// `Drop` empties them.
    attributes: ManuallyDrop<RefCell<[Value; FunctionAttribute::Qualname as usize + 1]>>,
}

impl Function {
    pub(crate) fn new(code: Rc<Code>, globals: Rc<Dict>, builtins: Rc<Dict>) -> Rc<Self> {
        let attributes = ManuallyDrop::new(RefCell::new([const { Value::Null }; _]));
        let function = heap::track(Self { code: RefCell::new(code), globals, builtins, attributes });
        let code = function.code.borrow();
        function.set(FunctionAttribute::Name, code.name.clone().into());
        function.set(FunctionAttribute::Qualname, code.qualname.clone().into());
        function.set(FunctionAttribute::Doc, code.docstring());
        drop(code);
        function
    }

    /// An attribute that was never set is [`Value::Null`].
    #[inline]
    pub(crate) fn get(&self, attribute: FunctionAttribute) -> Ref<'_, Value> {
        Ref::map(self.attributes.borrow(), |attributes| &attributes[attribute as usize])
    }

    #[inline]
    pub(crate) fn set(&self, attribute: FunctionAttribute, value: Value) {
        let old = std::mem::replace(&mut self.attributes.borrow_mut()[attribute as usize], value);
        heap::release(old);
    }

    /// The function's `__name__`.
    pub fn name(&self) -> Rc<Str> {
        self.text(FunctionAttribute::Name)
    }

    /// The function's `__qualname__`.
    pub fn qualname(&self) -> Rc<Str> {
        self.text(FunctionAttribute::Qualname)
    }

    fn text(&self, attribute: FunctionAttribute) -> Rc<Str> {
        self.get(attribute).as_str().cloned().unwrap_or_else(|| Str::new(""))
    }
}

impl Container for Function {
    fn empty(&self) {
        self.attributes.borrow_mut().iter_mut().map(take).for_each(heap::release);
    }
}

impl Drop for Function {
    fn drop(&mut self) {
        self.empty();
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
