//! The two orders of the attributes that a class's instances have.
//!
//! An instance keeps attributes in fields, and needs no dict, while it gains them in the order in which its class first
//! saw them. They die in another order: that of the keys which CPython shares between the instances of a class.

use std::cell::{Cell, Ref, RefCell};
use std::rc::Rc;

use super::Str;

/// CPython has room for this many keys, and gives up one place for each new instance until one is left.
const MOST_KEYS: usize = 30;

#[derive(Default)]
pub(super) struct AttributeOrder {
    /// The attribute in each field that follows those which the class counts.
    fields: RefCell<Vec<Rc<Str>>>,
    /// CPython's keys, each with its position in `fields`, if it has one.
    keys: RefCell<Vec<Key>>,
    room: Cell<usize>,
}

pub(super) struct Key {
    pub name: Rc<Str>,
    pub field: Option<usize>,
}

impl AttributeOrder {
    /// Starts sharing keys, with those of `__static_attributes__`.
    pub fn start<'a>(&self, names: impl Iterator<Item = &'a Rc<Str>>) {
        self.room.set(MOST_KEYS);
        names.for_each(|name| _ = self.add_key(name));
    }

    #[inline(always)]
    pub fn note_instance(&self) {
        self.room.update(|room| room - usize::from(room > 1));
    }

    /// The position of a key, which is added if there is room.
    pub fn add_key(&self, name: &Rc<Str>) -> Option<usize> {
        let mut keys = self.keys.borrow_mut();
        keys.iter().position(|key| key.name == *name).or_else(|| {
            self.room.set(self.room.get().checked_sub(1)?);
            keys.push(Key { name: name.clone(), field: None });
            Some(keys.len() - 1)
        })
    }

    /// Gives a key a field, if the next one is at `position`.
    pub fn add_field(&self, key: usize, position: usize) -> Option<usize> {
        let (mut fields, key) = (self.fields.borrow_mut(), &mut self.keys.borrow_mut()[key]);
        if position == fields.len() {
            fields.push(key.name.clone());
            key.field = Some(position);
        }
        key.field
    }

    pub fn field_of(&self, name: &Str) -> Option<usize> {
        self.fields.borrow().iter().position(|field| **field == *name)
    }

    pub fn fields(&self) -> Ref<'_, Vec<Rc<Str>>> {
        self.fields.borrow()
    }

    #[inline(always)]
    pub fn keys(&self) -> Ref<'_, Vec<Key>> {
        self.keys.borrow()
    }
}
