//! The general object: a class, numbered fields and perhaps a dict.

use std::cell::{Cell, Ref, RefCell};
use std::mem::take;
use std::rc::Rc;

use smallvec::SmallVec;

use super::heap::{self, Container, Pending};
use super::{Class, Dict, Str, Value, name};
use crate::types::Type;

/// An instance of a program's class, or of a builtin type that is just a record, such as an exception.
pub struct Instance {
    class: RefCell<Rc<Class>>,
    /// The builtin value that an instance of a subclass of `int`, `list` and the like extends.
    base: Value,
    /// Exceptions and tracebacks need no second allocation.
    fields: RefCell<SmallVec<[Value; Type::BaseException.field_count()]>>,
    dict: RefCell<Option<Rc<Dict>>>,
    is_finalized: Cell<bool>,
}

impl Instance {
    /// An instance whose first fields are given; the others are [`Value::Null`].
    pub(crate) fn new(class: &Rc<Class>, fields: impl IntoIterator<Item = Value>) -> Rc<Self> {
        heap::track(Self::with(class, Value::Null, fields))
    }

    /// An immutable record that outlives runs.
    pub(crate) fn constant(class: &Rc<Class>, fields: impl IntoIterator<Item = Value>) -> Rc<Self> {
        Rc::new(Self::with(class, Value::Null, fields))
    }

    /// `base` as an instance of `class`, which is its own builtin type or a subclass of that.
    pub(crate) fn extend(class: &Rc<Class>, base: Value) -> Value {
        if class.is_builtin { base } else { heap::track(Self::with(class, base, [])).into() }
    }

    #[inline(always)]
    fn with(class: &Rc<Class>, base: Value, fields: impl IntoIterator<Item = Value>) -> Self {
        let mut all_fields = SmallVec::new();
        fields.into_iter().for_each(|field| all_fields.push(field));
        (all_fields.len()..class.field_count).for_each(|_| all_fields.push(Value::Null));
        Self {
            class: RefCell::new(class.clone()),
            base,
            fields: RefCell::new(all_fields),
            dict: RefCell::new(None),
            is_finalized: Cell::new(false),
        }
    }

    /// The instance's class. Let go of it before running Python code, which may assign `__class__`.
    #[inline]
    pub fn class(&self) -> Ref<'_, Rc<Class>> {
        self.class.borrow()
    }

    pub(crate) fn set_class(&self, class: Rc<Class>) {
        self.class.replace(class);
    }

    #[inline]
    pub(crate) fn base(&self) -> &Value {
        &self.base
    }

    #[inline]
    pub(crate) fn field(&self, index: usize) -> Value {
        self.fields.borrow()[index].clone()
    }

    #[inline]
    pub(crate) fn set_field(&self, index: usize, value: Value) {
        let old = std::mem::replace(&mut self.fields.borrow_mut()[index], value);
        heap::release(old);
    }

    /// The instance's `__dict__`, if one was ever needed.
    #[inline]
    pub(crate) fn existing_dict(&self) -> Ref<'_, Option<Rc<Dict>>> {
        self.dict.borrow()
    }

    /// The instance's `__dict__`, made on first need.
    pub(crate) fn dict(&self) -> Rc<Dict> {
        self.dict.borrow_mut().get_or_insert_with(Dict::new).clone()
    }

    /// Binds a name in the instance's dict.
    #[inline]
    pub(crate) fn set_own(&self, name: &Rc<Str>, value: Value) {
        self.dict.borrow_mut().get_or_insert_with(Dict::new).set_str(name, value);
    }

    pub(crate) fn set_dict(&self, dict: Option<Rc<Dict>>) {
        if let Some(old) = self.dict.replace(dict) {
            heap::release(old.into());
        }
    }

    fn needs_finalizer(&self) -> bool {
        let class = self.class();
        let may_define_it =
            !class.is_builtin || matches!(class.builtin, Type::AsyncGeneratorSend | Type::AsyncGeneratorThrow);
        may_define_it && !self.is_finalized.get() && class.defines(name!("__del__"))
    }
}

impl Container for Instance {
    fn empty(&self) {
        // `__slots__` die before the dict, and the builtin base's own fields after it.
        let mut fields = self.fields.borrow_mut();
        let inherited_count = self.class().builtin.field_count().min(fields.len());
        let (inherited, slots) = fields.split_at_mut(inherited_count);
        slots.iter_mut().map(take).for_each(heap::release);
        self.set_dict(None);
        if self.class().builtin == Type::Slice {
            // CPython releases the step first.
            inherited.rotate_right(1);
        }
        inherited.iter_mut().map(take).for_each(heap::release);
        self.is_finalized.set(true);
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.needs_finalizer() {
            // Nothing refers to the instance any more, so nothing can tell that it moved.
            let revived = heap::track(Self {
                class: self.class.clone(),
                base: take(&mut self.base),
                fields: take(&mut self.fields),
                dict: take(&mut self.dict),
                is_finalized: Cell::new(true),
            });
            return heap::defer(Pending::Finalize(revived.into()));
        }
        self.empty();
        heap::release(take(&mut self.base));
        // They are all `Null` now.
        self.fields.get_mut().drain(..).for_each(std::mem::forget);
    }
}
