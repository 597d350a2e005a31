//! The general object: a class, numbered fields and perhaps a dict.

use std::cell::{Cell, Ref, RefCell};
use std::mem::{ManuallyDrop, replace, take};
use std::rc::Rc;

use smallvec::SmallVec;

use super::heap::{self, Container, Pending, Tracking};
use super::lookup_cache::{LookupCache, Meaning};
use super::{Class, Dict, Str, Value, allocate, forget_all, gather, name, put};
use crate::types::Type;

const FEW_FIELDS: usize = Type::BaseException.field_count();

type Fields = SmallVec<[Value; FEW_FIELDS]>;

/// An instance of a program's class, or of a builtin type that is just a record, such as an exception.
pub struct Instance {
    class: RefCell<Rc<Class>>,
    /// The class's number in the lookup cache, which is so two loads nearer.
    class_number: Cell<u64>,
    /// The builtin value that an instance of a subclass of `int`, `list` and the like extends.
    base: ManuallyDrop<Value>,
    /// Those that the class counts and, until there is a dict, the instance's attributes.
    /// Exceptions and tracebacks need no second allocation.
    fields: RefCell<Fields>,
    dict: RefCell<Option<Rc<Dict>>>,
    is_finalized: Cell<bool>,
    tracking: Tracking,
}

impl Instance {
    /// An instance whose first fields are given; the others are [`Value::Null`].
    #[inline(always)]
    pub(crate) fn new(class: &Rc<Class>, fields: impl IntoIterator<Item = Value>) -> Rc<Self> {
        let mut instance = Self::blank(class);
        if let Some(instance) = Rc::get_mut(&mut instance) {
            let places = &mut instance.fields.get_mut()[..];
            fields.into_iter().enumerate().for_each(|(index, field)| put(places, index, field));
        }
        instance
    }

    #[inline(never)]
    fn blank(class: &Rc<Class>) -> Rc<Self> {
        class.attributes.note_instance();
        let fields = || Fields::from_buf_and_len([const { Value::Null }; _], class.field_count.min(FEW_FIELDS));
        let instance = allocate(|| Self::with(class.clone(), Value::Null, fields()));
        if class.field_count > FEW_FIELDS {
            instance.fields.borrow_mut().resize(class.field_count, Value::Null);
        }
        instance
    }

    /// `base` as an instance of `class`, which is its own builtin type or a subclass of that.
    pub(crate) fn extend(class: &Rc<Class>, base: Value) -> Value {
        if class.is_builtin {
            return base;
        }
        Rc::new(Self::with(class.clone(), base, gather(std::iter::empty(), class.field_count))).into()
    }

    #[inline(always)]
    fn with(class: Rc<Class>, base: Value, fields: Fields) -> Self {
        Self {
            class_number: Cell::new(class.number),
            class: RefCell::new(class),
            base: ManuallyDrop::new(base),
            fields: RefCell::new(fields),
            dict: RefCell::new(None),
            is_finalized: Cell::new(false),
            tracking: Tracking::default(),
        }
    }

    /// The instance's class. Let go of it before running Python code, which may assign `__class__`.
    #[inline]
    pub fn class(&self) -> Ref<'_, Rc<Class>> {
        self.class.borrow()
    }

    pub(crate) fn set_class(&self, class: Rc<Class>) {
        self.dict();
        self.class_number.set(class.number);
        self.class.replace(class);
    }

    #[inline]
    pub(crate) fn base(&self) -> &Value {
        &self.base
    }

    #[inline(always)]
    pub(crate) fn field(&self, index: usize) -> Value {
        self.fields.borrow()[index].clone()
    }

    #[inline(always)]
    pub(crate) fn set_field(self: &Rc<Self>, index: usize, value: Value) {
        self.tracking.note_store(self, &value);
        let old = replace(&mut self.fields.borrow_mut()[index], value);
        heap::release(old);
    }

    /// Reads what a name means to the instance's class, if the lookup cache has that.
    #[inline(always)]
    pub(crate) fn recall<T>(
        &self,
        cache: &LookupCache,
        name: &Str,
        read: impl FnOnce(&Meaning) -> Option<T>,
    ) -> Option<T> {
        cache.recall(self.class_number.get(), name, read)?
    }

    #[inline(always)]
    pub(crate) fn read_field<T>(&self, index: usize, read: impl FnOnce(&Value) -> Option<T>) -> Option<T> {
        read(self.fields.try_borrow_mut().ok()?.get(index)?)
    }

    #[inline(always)]
    pub(crate) fn lacks_dict(&self) -> bool {
        self.dict.try_borrow_mut().is_ok_and(|dict| dict.is_none())
    }

    /// What the instance's `__dict__` has for a name.
    pub(crate) fn own_attribute(&self, name: &Str) -> Option<Value> {
        match &*self.dict.borrow() {
            Some(dict) => dict.get_str(name),
            None => self.fields.borrow().get(self.class().shared_field(name)?).cloned(),
        }
    }

    /// [`Value::try_replace`] on the field of an attribute, unless that needs a dict.
    #[inline(always)]
    pub(crate) fn try_store(self: &Rc<Self>, index: usize, value: &Value) -> Option<Value> {
        self.tracking.note_store(self, value);
        let mut fields = self.fields.try_borrow_mut().ok()?;
        if index == fields.len() && self.lacks_dict() {
            fields.push(Value::Null);
        }
        fields.get_mut(index)?.try_replace(value)
    }

    /// Binds a name in the instance's `__dict__`, without making that if a field will do.
    pub(crate) fn set_own(self: &Rc<Self>, name: &Rc<Str>, value: Value) {
        if self.dict.borrow().is_none()
            && let Some(key) = self.class().attributes.add_key(name)
        {
            let len = self.fields.borrow().len();
            let index = self.class().shared_field(name).or_else(|| self.class().share_field(name, key, len));
            match index {
                Some(index) if index < len => return self.set_field(index, value),
                Some(index) if self.try_store(index, &value).is_some() => return,
                _ => {}
            }
        }
        self.dict().set_str(name, value);
    }

    /// The instance's `__dict__`, made on first need.
    #[inline]
    pub(crate) fn dict(&self) -> Rc<Dict> {
        let gather_attributes = || {
            let (dict, class) = (Dict::new(), self.class());
            let mut fields = self.fields.borrow_mut();
            for (name, value) in class.attributes.fields().iter().zip(fields.drain(class.field_count..)) {
                dict.set_str(name, value);
            }
            dict.share_keys(class.attributes.clone());
            dict
        };
        self.dict.borrow_mut().get_or_insert_with(gather_attributes).clone()
    }

    pub(crate) fn set_dict(&self, dict: Option<Rc<Dict>>) {
        if self.fields.borrow().len() > self.class().field_count {
            self.dict();
        }
        heap::release(self.dict.replace(dict).into());
    }

    #[cold]
    fn await_finalizer(&mut self) {
        // Nothing refers to the instance any more, so nothing can tell that it moved.
        let revived = Self::with(self.class.get_mut().clone(), take(&mut self.base), self.fields.take());
        revived.dict.replace(self.dict.take());
        revived.is_finalized.set(true);
        heap::defer(Pending::Finalize(Rc::new(revived).into()));
    }

    #[inline(always)]
    fn needs_finalizer(&self) -> bool {
        let class = self.class();
        let may_define_it =
            !class.is_builtin || matches!(class.builtin, Type::AsyncGeneratorSend | Type::AsyncGeneratorThrow);
        may_define_it && !self.is_finalized.get() && class.defines(name!("__del__"))
    }
}

#[inline(always)]
fn release_contents(class: &Class, fields: &mut [Value], dict: Option<Rc<Dict>>) {
    // `__slots__` die before the dict, and the builtin base's own fields after it.
    let (counted, attributes) = fields.split_at_mut(class.field_count);
    let (inherited, slots) = counted.split_at_mut(class.builtin_field_count);
    slots.iter_mut().map(take).for_each(heap::release);
    if !attributes.is_empty() {
        for position in class.attributes.keys().iter().filter_map(|key| key.field) {
            heap::release(attributes.get_mut(position).map(take).unwrap_or_default());
        }
    }
    if let Some(dict) = dict {
        heap::release(dict.into());
    }
    if class.builtin == Type::Slice {
        // CPython releases the step first.
        inherited.rotate_right(1);
    }
    inherited.iter_mut().map(take).for_each(heap::release);
}

impl Container for Instance {
    fn empty(&self) {
        release_contents(&self.class(), &mut self.fields.borrow_mut(), self.dict.take());
        self.is_finalized.set(true);
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.needs_finalizer() {
            return self.await_finalizer();
        }
        release_contents(self.class.get_mut(), self.fields.get_mut(), self.dict.get_mut().take());
        heap::release(take(&mut self.base));
        forget_all(self.fields.get_mut());
    }
}
