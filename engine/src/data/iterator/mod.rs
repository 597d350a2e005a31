//! Iteration: the protocol, and the iterators of the builtin types.

mod adapter;
mod native;

pub use native::NativeIterator;

use self::native::Kind;
use super::prelude::*;
use super::protocol::native_owner;

pub(super) fn register(builtins: &Builtins) {
    use crate::types::Type::*;
    for owner in [Str, Bytes, Tuple, List, Range, Dict, Set, FrozenSet] {
        builtins.define(owner).slot("__iter__", Arity::Zero, |_, args| Ok(NativeIterator::of_builtin(&args[0]).into()));
    }
    builtins.define(List).method("__reversed__", Arity::Zero, |vm, args| {
        let len = vm.len(args[0].base())?;
        Ok(NativeIterator::create(ListReverseIterator, Kind::ItemsBackwards, args[0].clone(), len as i64 - 1))
    });
    for &owner in &crate::types::Type::ALL[RangeIterator as usize..=Filter as usize] {
        let iterator = builtins.define(owner);
        iterator.slot("__iter__", Arity::Zero, |_, args| Ok(args[0].clone())).slot(
            "__next__",
            Arity::Zero,
            |vm, args| vm.next_raw(args[0].base())?.ok_or_else(|| vm.error_with(StopIteration, &[])),
        );
        if !matches!(owner, CallableIterator | Enumerate | Zip | Map | Filter) {
            iterator.method("__length_hint__", Arity::Zero, |vm, args| match args[0].base() {
                Value::Iterator(iterator) => iterator.length_hint(vm),
                _ => Ok(Value::NotImplemented),
            });
        }
    }
    adapter::register(builtins);
}

impl Vm {
    /// `iter(iterable)`.
    pub fn iter(&mut self, iterable: &Value) -> PyResult {
        match iterable {
            Value::Iterator(_) => return Ok(iterable.clone()),
            Value::Generator(generator) if generator.builtin_type() == Type::Generator => return Ok(iterable.clone()),
            Value::Instance(_) => {}
            _ if let Some(iterator) = NativeIterator::of_builtin(iterable) => return Ok(iterator),
            _ => {}
        }
        match self.lookup_special(iterable, name!("__iter__"))? {
            None if self.is_sequence(iterable) => Ok(NativeIterator::by_subscript(Type::SequenceIterator, iterable)),
            None | Some(Value::None) => {
                raise!(self, TypeError, "'{}' object is not iterable", self.type_name(iterable))
            }
            Some(method) => match self.call_unbound(&method, iterable, &[])? {
                iterator if self.is_iterator(&iterator) => Ok(iterator),
                other => raise!(self, TypeError, "iter() returned non-iterator of type '{}'", self.type_name(&other)),
            },
        }
    }

    /// Whether the value takes positions as subscripts, for all that CPython can tell.
    pub(crate) fn is_sequence(&self, value: &Value) -> bool {
        value.as_dict().is_none()
            && !matches!(value.builtin_type(), Type::GenericAlias | Type::Union)
            && self.class_of(value).lookup(name!("__getitem__")).is_some_and(|method| {
                matches!(
                    native_owner(&method),
                    None | Some(Type::Str | Type::Bytes | Type::ByteArray | Type::Tuple | Type::List)
                )
            })
    }

    /// Whether the value has `__next__`.
    pub fn is_iterator(&self, value: &Value) -> bool {
        matches!(value.builtin_type(), Type::Generator)
            || matches!(value, Value::Iterator(_))
            || self.has_special(value, name!("__next__"))
    }

    /// The next item. A `StopIteration` that Python code raised stays an error, since tracers see it.
    #[inline(always)]
    pub fn next_raw(&mut self, iterator: &Value) -> PyResult<Option<Value>> {
        match iterator {
            Value::Iterator(native) => native.next(self),
            Value::Generator(generator) if generator.builtin_type() == Type::Generator => {
                self.generator_next(generator)
            }
            _ => self.next_by_method(iterator),
        }
    }

    #[inline(never)]
    fn next_by_method(&mut self, iterator: &Value) -> PyResult<Option<Value>> {
        match (self.lookup_special(iterator, name!("__next__"))?, iterator.base()) {
            (Some(method), Value::Iterator(native)) if native_owner(&method) == Some(native.builtin_type()) => {
                native.next(self)
            }
            // Like a generator, it raises nothing if it returns nothing.
            (Some(_), wrapper) if wrapper.builtin_type() == Type::CoroutineWrapper => {
                self.generator_next(&crate::generator::receiver(wrapper))
            }
            (Some(_), awaitable) if awaitable.builtin_type() == Type::AnextAwaitable => self.next_of_anext(awaitable),
            (Some(method), _) => self.call_unbound(&method, iterator, &[]).map(Some),
            // Every class that `type` makes has the slot, with a stub in it.
            (None, _) if self.class_of(iterator).is_made_by_type() => {
                raise!(self, TypeError, "'{}' object is not iterable", self.type_name(iterator))
            }
            (None, _) => raise!(self, TypeError, "'{}' object is not an iterator", self.type_name(iterator)),
        }
    }

    /// The next item, or nothing at the end. It charges for the item, which bounds every loop around it.
    #[inline(always)]
    pub fn next(&mut self, iterator: &Value) -> PyResult<Option<Value>> {
        self.spend(1)?;
        match self.next_raw(iterator) {
            Err(error) if error.is(Type::StopIteration) => Ok(None),
            Err(error) => Err(error),
            Ok(None) => Ok(None),
            Ok(Some(item)) => Ok(Some(item)),
        }
    }

    /// Passes each item of an iterable to `visit`.
    pub(in crate::data) fn for_each(
        &mut self,
        iterable: &Value,
        mut visit: impl FnMut(&mut Self, Value) -> PyResult<()>,
    ) -> PyResult<()> {
        let iterator = self.iter(iterable)?;
        while let Some(item) = self.next(&iterator)? {
            visit(self, item)?;
        }
        Ok(())
    }

    /// The items of `list(iterable)`.
    pub fn collect(&mut self, iterable: &Value) -> PyResult<Vec<Value>> {
        self.collect_items(iterable, true)
    }

    /// The items of `tuple(iterable)`, which does not ask for a length.
    pub fn collect_unhinted(&mut self, iterable: &Value) -> PyResult<Vec<Value>> {
        self.collect_items(iterable, false)
    }

    /// The items, for an operation that has its own message for what is not iterable.
    pub(in crate::data) fn collect_or(&mut self, iterable: &Value, message: &str) -> PyResult<Vec<Value>> {
        if let Value::List(_) | Value::Tuple(_) = iterable {
            return self.collect(iterable);
        }
        match self.iter(iterable).catch(Type::TypeError)? {
            Some(iterator) => self.collect(&iterator),
            None => Err(self.error(Type::TypeError, message)),
        }
    }

    fn collect_items(&mut self, iterable: &Value, asks_length: bool) -> PyResult<Vec<Value>> {
        self.reserve(iterable.builtin_len().unwrap_or_default())?;
        match iterable {
            Value::List(list) => return Ok(list.items().clone()),
            Value::Tuple(tuple) => return Ok(tuple.to_vec()),
            _ => {}
        }
        let iterator = self.iter(iterable)?;
        if asks_length {
            self.ask_length_hint(iterable)?;
        }
        let mut items = Vec::new();
        loop {
            match self.next(&iterator) {
                Ok(Some(item)) => items.push(item),
                Ok(None) => return Ok(items),
                Err(error) => {
                    drop(iterator);
                    heap::release_backwards(&mut items);
                    return Err(error);
                }
            }
        }
    }

    /// Makes the calls by which CPython sizes a new list, since a program can see them.
    pub(in crate::data) fn ask_length_hint(&mut self, iterable: &Value) -> PyResult<()> {
        const LARGEST_HARMLESS_HINT: usize = 1 << 24;
        if !matches!(iterable, Value::Instance(_) | Value::Class(_) | Value::Iterator(_)) {
            return Ok(());
        }
        let hint = match self.optional_len(iterable).catch(Type::TypeError)?.flatten() {
            Some(len) => len,
            None => {
                match self.call_special(iterable, name!("__length_hint__"), &[]).catch(Type::TypeError)?.flatten() {
                    None | Some(Value::NotImplemented) => 0,
                    Some(hint) if !self.class_of(&hint).derives_from(Type::Int) => {
                        return raise!(
                            self,
                            TypeError,
                            "__length_hint__ must be an integer, not {}",
                            self.type_name(&hint)
                        );
                    }
                    Some(hint) => match usize::try_from(self.index(&hint)?) {
                        Ok(hint) => hint,
                        Err(_) => return raise!(self, ValueError, "__length_hint__() should return >= 0"),
                    },
                }
            }
        };
        // CPython allocates that much, and may fail.
        if hint > LARGEST_HARMLESS_HINT { self.reserve(hint) } else { Ok(()) }
    }
}
