//! Length, membership and subscripts.

use std::slice::from_ref;

use crate::data::prelude::*;
use crate::data::{mapping, sequence, set, text};
use crate::value::NativeFn;

pub(super) fn register(builtins: &Builtins) {
    use crate::types::Type::*;
    let contains: NativeFn = |vm, args| Ok(vm.contains(args[0].base(), &args[1])?.into());
    let get_item: NativeFn = |vm, args| vm.get_item(args[0].base(), &args[1]);
    for owner in [Str, Bytes, Tuple, List, Range, Dict, Set, FrozenSet] {
        builtins.define(owner).slot("__len__", Arity::Zero, |vm, args| Ok(vm.len(args[0].base())?.into()));
    }
    for owner in [Str, Bytes, Tuple, Range] {
        builtins.define(owner).slot("__contains__", Arity::One, contains).slot("__getitem__", Arity::One, get_item);
    }
    builtins.define(List).slot("__contains__", Arity::One, contains).method("__getitem__", Arity::One, get_item);
    for owner in [Dict, Set, FrozenSet] {
        builtins.define(owner).method("__contains__", Arity::One, contains);
    }
    for owner in [List, Dict] {
        builtins
            .define(owner)
            .slot("__setitem__", Arity::Between(2, 2), |vm, args| {
                vm.set_item(args[0].base(), &args[1], args[2].clone()).map(|()| Value::None)
            })
            .slot("__delitem__", Arity::One, |vm, args| vm.del_item(args[0].base(), &args[1]).map(|()| Value::None));
    }
}

impl Value {
    /// The length of an exact builtin container.
    #[inline]
    pub(crate) fn builtin_len(&self) -> Option<usize> {
        Some(match self {
            Self::Str(text) => text.char_count(),
            Self::Bytes(bytes) => bytes.len(),
            Self::Tuple(tuple) => tuple.len(),
            Self::List(list) => list.items().len(),
            Self::Dict(dict) => dict.len(),
            Self::Set(set) | Self::FrozenSet(set) => set.len(),
            Self::Range(range) => range.len(),
            _ => return None,
        })
    }

    /// `self[key]`, where that cannot fail, runs no Python code and costs no fuel.
    #[inline(always)]
    pub(crate) fn plain_item(&self, key: &Value) -> Option<Value> {
        match (self, key) {
            (Self::Dict(dict), _) => Some(dict.value_at(dict.find_simple(key)??)),
            (Self::Str(text), _) if !text.is_ascii() => None,
            (_, &Self::Int(index)) => sequence::item_at(self, sequence::position(index, self.builtin_len()?)?),
            _ => None,
        }
    }

    /// The same for `item in self`.
    #[inline(never)]
    pub(crate) fn plainly_contains(&self, item: &Value) -> Option<bool> {
        match (self, item) {
            (Self::Dict(dict), _) => Some(dict.find_simple(item)?.is_some()),
            (Self::Set(set) | Self::FrozenSet(set), _) => set.plainly_has(item),
            (Self::List(_) | Self::Tuple(_), _) => self.with_items(|items| {
                /// Longer ones must pay for being searched.
                const MOST_ITEMS: usize = 16;
                let mut answers = items.iter().map(|candidate| candidate.plainly_equals(item));
                (items.len() <= MOST_ITEMS)
                    .then(|| answers.find(|answer| *answer != Some(false)).unwrap_or(Some(false)))?
            }),
            (Self::Str(text), Self::Str(part)) if text.is_short() => Some(match part.as_bytes() {
                [byte] => text.as_bytes().contains(byte),
                _ => text.contains(&***part),
            }),
            _ => None,
        }
    }
}

impl Vm {
    /// `len(value)`.
    #[inline]
    pub fn len(&mut self, value: &Value) -> PyResult<usize> {
        match value.builtin_len().map_or_else(|| self.optional_len(value), |len| Ok(Some(len)))? {
            Some(len) => Ok(len),
            None => raise!(self, TypeError, "object of type '{}' has no len()", self.type_name(value)),
        }
    }

    pub(in crate::data) fn optional_len(&mut self, value: &Value) -> PyResult<Option<usize>> {
        if let Some(len) = value.builtin_len() {
            return Ok(Some(len));
        }
        let Some(result) = self.call_special(value, name!("__len__"), &[])? else { return Ok(None) };
        let len = self.integer(&result)?;
        if self.clamped_index(&len)? < 0 {
            return raise!(self, ValueError, "__len__() should return >= 0");
        }
        Ok(Some(self.index_sized(&len, Type::OverflowError)? as usize))
    }

    /// `item in container`.
    pub fn contains(&mut self, container: &Value, item: &Value) -> PyResult<bool> {
        match container {
            Value::Dict(dict) => return Ok(self.dict_get(dict, item)?.is_some()),
            Value::Set(members) | Value::FrozenSet(members) => return set::contains(self, members, item),
            Value::Str(haystack) => return text::str_contains(self, haystack, item),
            Value::Bytes(haystack) => return text::bytes_contain(self, haystack, item),
            Value::Tuple(_) | Value::List(_) | Value::Range(_) => {
                return Ok(sequence::find(self, container, item, 0..usize::MAX)?.is_some());
            }
            _ => {}
        }
        match self.lookup_special(container, name!("__contains__"))? {
            Some(Value::None) => raise!(self, TypeError, "'{}' object is not a container", self.type_name(container)),
            Some(method) => {
                let result = self.call_unbound(&method, container, from_ref(item))?;
                self.truth(&result)
            }
            None => self.contains_by_iteration(container, item),
        }
    }

    fn contains_by_iteration(&mut self, container: &Value, item: &Value) -> PyResult<bool> {
        let Some(iterator) = self.iter(container).catch(Type::TypeError)? else {
            let kind = self.type_name(container);
            return raise!(self, TypeError, "argument of type '{kind}' is not a container or iterable");
        };
        while let Some(candidate) = self.next(&iterator)? {
            if self.equals(&candidate, item)? {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// `container[key]`.
    #[inline]
    pub fn get_item(&mut self, container: &Value, key: &Value) -> PyResult {
        match container {
            Value::Dict(_) => mapping::get_item(self, container, key),
            Value::Str(_) | Value::Bytes(_) | Value::Tuple(_) | Value::List(_) | Value::Range(_) => {
                sequence::get_item(self, container, key)
            }
            _ => self.get_item_by_method(container, key),
        }
    }

    #[inline(never)]
    fn get_item_by_method(&mut self, container: &Value, key: &Value) -> PyResult {
        match (self.call_special(container, name!("__getitem__"), from_ref(key))?, container) {
            (Some(item), _) => Ok(item),
            (None, Value::Class(class)) => self.subscript_class(class, key),
            (None, _) => raise!(self, TypeError, "'{}' object is not subscriptable", self.type_name(container)),
        }
    }

    /// `container[key] = value`.
    pub fn set_item(&mut self, container: &Value, key: &Value, value: Value) -> PyResult<()> {
        match container {
            Value::Dict(dict) => self.dict_set(dict, key.clone(), value),
            Value::List(list) => sequence::assign(self, list, key, Some(value)),
            _ => match self.call_special(container, name!("__setitem__"), &[key.clone(), value])? {
                Some(_) => Ok(()),
                None if self.has_special(container, name!("__delitem__")) => {
                    raise!(self, AttributeError, "__setitem__")
                }
                None => {
                    self.takes_as_position(container, key)?;
                    raise!(self, TypeError, "'{}' object does not support item assignment", self.type_name(container))
                }
            },
        }
    }

    /// `del container[key]`.
    pub fn del_item(&mut self, container: &Value, key: &Value) -> PyResult<()> {
        match container {
            Value::Dict(dict) => match self.dict_remove(dict, key)? {
                Some(_) => Ok(()),
                None => Err(self.key_error(key)),
            },
            Value::List(list) => sequence::assign(self, list, key, None),
            _ => match self.call_special(container, name!("__delitem__"), from_ref(key))? {
                Some(_) => Ok(()),
                None if self.has_special(container, name!("__setitem__")) => {
                    raise!(self, AttributeError, "__delitem__")
                }
                None => {
                    let verb = if self.takes_as_position(container, key)? { "doesn't" } else { "does not" };
                    raise!(self, TypeError, "'{}' object {verb} support item deletion", self.type_name(container))
                }
            },
        }
    }

    /// Whether CPython tries a write as one to a sequence, for which it converts the key before it refuses.
    fn takes_as_position(&mut self, container: &Value, key: &Value) -> PyResult<bool> {
        let is_position = self.has_sequence_slots(container) && self.has_index(key);
        if is_position {
            self.index_sized(key, Type::IndexError)?;
        }
        Ok(is_position)
    }

    pub(in crate::data) fn key_error(&mut self, key: &Value) -> crate::Error {
        self.error_with(Type::KeyError, from_ref(key))
    }
}
