//! The general object: a class, numbered fields and perhaps a dict.

use std::cell::{Cell, Ref, RefCell};
use std::mem::{ManuallyDrop, forget, take};
use std::rc::Rc;

use super::fields::Fields;
use super::heap::{self, Container, Pending, Tracking};
use super::{Class, Dict, Hint, Str, Value, allocate, name};
use crate::types::Type;

/// An instance of a program's class, or of a builtin type that is just a record, such as an exception.
pub struct Instance {
    class: RefCell<Rc<Class>>,
    /// The class's number in the lookup cache, which is so two loads nearer.
    class_number: Cell<u32>,
    /// The class's builtin base, likewise.
    builtin: Cell<Type>,
    /// The builtin value that an instance of a subclass of `int`, `list` and the like extends.
    base: ManuallyDrop<Value>,
    /// Those that the class counts and, until there is a dict, the instance's attributes.
    fields: Fields,
    dict: RefCell<Option<Rc<Dict>>>,
    is_finalized: Cell<bool>,
    tracking: Tracking,
}

impl Instance {
    /// An instance whose first fields are given; the others are [`Value::Null`].
    #[inline(always)]
    pub(crate) fn new<const N: usize>(class: &Rc<Class>, fields: [Value; N]) -> Rc<Self> {
        let mut fields = ManuallyDrop::new(fields);
        let instance = Self::blank(class);
        for (index, field) in fields.iter_mut().enumerate() {
            forget(instance.fields.replace(index, take(field)));
        }
        instance
    }

    #[inline(never)]
    fn blank(class: &Rc<Class>) -> Rc<Self> {
        class.attributes.note_instance();
        allocate(
            #[inline(always)]
            || Self::with(class.clone(), Value::Null, Fields::new(class.field_count)),
        )
    }

    /// `base` as an instance of `class`, which is its own builtin type or a subclass of that.
    pub(crate) fn extend(class: &Rc<Class>, base: Value) -> Value {
        if class.is_builtin {
            return base;
        }
        Rc::new(Self::with(class.clone(), base, Fields::new(class.field_count))).into()
    }

    /// A tuple as an instance of a builtin subclass, which is stored as any other subclass of `tuple` is.
    pub(crate) fn named_tuple(class: &Rc<Class>, tuple: Value) -> Value {
        let instance = Self::with(class.clone(), tuple, Fields::new(0));
        instance.builtin.set(Type::Tuple);
        Rc::new(instance).into()
    }

    #[inline(always)]
    fn with(class: Rc<Class>, base: Value, fields: Fields) -> Self {
        Self {
            class_number: Cell::new(class.number),
            builtin: Cell::new(class.builtin),
            class: RefCell::new(class),
            base: ManuallyDrop::new(base),
            fields,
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

    /// The builtin type that decides how the instance is stored.
    #[inline(always)]
    pub(crate) fn builtin_type(&self) -> Type {
        self.builtin.get()
    }

    pub(crate) fn set_class(&self, class: Rc<Class>) {
        if class.has_instance_dict {
            self.dict();
        }
        self.class_number.set(class.number);
        self.builtin.set(class.builtin);
        self.class.replace(class);
    }

    #[inline]
    pub(crate) fn base(&self) -> &Value {
        &self.base
    }

    #[inline(always)]
    pub(crate) fn field(&self, index: usize) -> Value {
        self.fields.get(index)
    }

    #[inline(always)]
    pub(crate) fn set_field(self: &Rc<Self>, index: usize, value: Value) {
        self.tracking.note_store(self, &value);
        heap::release(self.fields.replace(index, value));
    }

    #[inline(always)]
    pub(crate) fn class_number(&self) -> u32 {
        self.class_number.get()
    }

    /// A field that is set, if it is quick to reach.
    #[inline(always)]
    pub(crate) fn try_field(&self, index: usize) -> Option<Value> {
        self.fields.near(index)?.present()
    }

    #[inline(always)]
    pub(crate) fn lacks_dict(&self) -> bool {
        self.dict.try_borrow_mut().is_ok_and(|dict| dict.is_none())
    }

    #[inline(always)]
    pub(crate) fn has_dict(&self, dict: &Rc<Dict>) -> bool {
        self.dict.borrow().as_ref().is_some_and(|own| Rc::ptr_eq(own, dict))
    }

    /// What the instance's `__dict__` has for a name.
    pub(crate) fn own_attribute(&self, name: &Str) -> Option<Value> {
        match &*self.dict.borrow() {
            Some(dict) => dict.get_str(name),
            None => self.fields.get(self.class().shared_field(name)?).present(),
        }
    }

    /// The same if there is a dict, and else that it is absent. Nothing if finding out could halt the run.
    #[inline(always)]
    pub(crate) fn own_attribute_hinted(&self, name: &Rc<Str>, hint: &Hint) -> Option<Option<Value>> {
        let Some(dict) = &*self.dict.try_borrow().ok()? else { return Some(None) };
        let read = |value: &mut Value| (!matches!(value, Value::Missing(_))).then(|| value.clone());
        dict.visit_hinted::<false, _>(name, hint, read).or_else(|| dict.visit_hinted::<true, _>(name, hint, read))
    }

    /// Stores a reference to `value` in the field of an attribute and gives the old value, unless that needs a dict.
    #[inline(always)]
    pub(crate) fn store(self: &Rc<Self>, index: usize, value: &Value) -> Option<Value> {
        self.tracking.note_store(self, value);
        self.claim_field(index)?;
        Some(self.fields.replace(index, value.clone()))
    }

    /// The same where that calls nothing.
    #[inline(always)]
    pub(crate) fn try_store(&self, index: usize, value: &Value) -> Option<Value> {
        let field = self.fields.near(index).filter(|_| self.tracking.covers(value))?;
        self.claim_field(index)?;
        Some(field.replace(value.clone()))
    }

    /// Adds the field if it is the next. Nothing if the attribute belongs in a dict.
    #[inline(always)]
    fn claim_field(&self, index: usize) -> Option<()> {
        if index >= self.fields.len() {
            (index == self.fields.len() && self.lacks_dict()).then(|| self.fields.grow())?;
        }
        Some(())
    }

    /// Binds a name in the instance's `__dict__`, without making that if a field will do.
    pub(crate) fn set_own(self: &Rc<Self>, name: &Rc<Str>, value: Value) {
        if self.dict.borrow().is_none()
            && let Some(key) = self.class().attributes.add_key(name)
        {
            let len = self.fields.len();
            let index = self.class().shared_field(name).or_else(|| self.class().share_field(name, key, len));
            if let Some(index) = index.filter(|&index| self.claim_field(index).is_some()) {
                return self.set_field(index, value);
            }
        }
        self.dict().set_str(name, value);
    }

    /// The instance's `__dict__`, made on first need.
    #[inline]
    pub(crate) fn dict(&self) -> Rc<Dict> {
        self.dict.borrow_mut().get_or_insert_with(|| self.gather_attributes()).clone()
    }

    #[inline(never)]
    fn gather_attributes(&self) -> Rc<Dict> {
        let (dict, class) = (Dict::new(), self.class());
        for (name, index) in class.attributes.fields().iter().zip(class.field_count..self.fields.len()) {
            dict.set_str(name, self.fields.take(index));
        }
        self.fields.truncate(class.field_count);
        dict.share_keys(class.attributes.clone());
        dict
    }

    pub(crate) fn set_dict(&self, dict: Option<Rc<Dict>>) {
        if self.fields.len() > self.class().field_count {
            self.dict();
        }
        heap::release(self.dict.replace(dict).into());
    }

    #[cold]
    #[inline(never)]
    fn await_finalizer(&mut self) {
        // Nothing refers to the instance any more, so nothing can tell that it moved.
        let revived = Self::with(self.class.get_mut().clone(), take(&mut self.base), self.fields.take_all());
        revived.dict.replace(self.dict.take());
        revived.is_finalized.set(true);
        heap::defer(Pending::Finalize(Rc::new(revived).into()));
    }

    #[inline(always)]
    fn needs_finalizer(&mut self) -> bool {
        let class = self.class.get_mut();
        let may_define_it =
            !class.is_builtin || matches!(class.builtin, Type::AsyncGeneratorSend | Type::AsyncGeneratorThrow);
        may_define_it && !self.is_finalized.get() && class.defines(name!("__del__"))
    }
}

/// Releases the fields in CPython's order: `__slots__`, the attributes, and then those of the builtin base.
#[inline(never)]
fn release_in_order(class: &Class, fields: &Fields, dict: Option<Rc<Dict>>) {
    let release = |index| heap::release(fields.take(index));
    // Those of a subclass go before those of its base.
    let mut owner = class;
    while owner.field_count > class.builtin_field_count
        && let Some(base) = owner.bases.iter().max_by_key(|base| base.field_count)
    {
        (base.field_count..owner.field_count).for_each(release);
        owner = base;
    }
    if fields.len() > class.field_count {
        class.attributes.keys().iter().filter_map(|key| key.field).for_each(|at| release(class.field_count + at));
    }
    // Some fields of the builtin base go before its dict and its other fields.
    let details = const { Type::BaseException.field_count() }..class.builtin_field_count;
    match class.builtin {
        Type::AttributeError => details.rev().for_each(release),
        builtin if builtin.is_exception() => details.for_each(release),
        Type::StaticMethod | Type::ClassMethod => release(0),
        _ => {}
    }
    heap::release(dict.into());
    if class.builtin == Type::Slice {
        // Its step goes first.
        release(2);
    }
    (0..class.builtin_field_count).for_each(release);
}

impl Container for Instance {
    fn empty(&self) {
        release_in_order(&self.class(), &self.fields, self.dict.take());
        self.is_finalized.set(true);
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        if self.needs_finalizer() {
            return self.await_finalizer();
        }
        let (class, dict) = (self.class.get_mut(), self.dict.get_mut().take());
        let is_record = self.fields.len() == class.builtin_field_count && class.builtin != Type::Slice;
        match self.fields.all_near().filter(|_| dict.is_none()) {
            Some(fields) if is_record || fields.iter().filter(|field| !field.is_leaf()).count() <= 1 => {
                for field in fields {
                    if !field.is_inline() {
                        heap::release(take(field));
                    }
                }
            }
            _ => {
                release_in_order(class, &self.fields, dict);
                self.fields.truncate(0);
            }
        }
        heap::release(take(&mut self.base));
    }
}
