//! Dicts under any key, and mappings in general.

mod methods;
mod proxy;
mod view;

use std::slice::from_ref;

pub(super) use view::Part;

use super::prelude::*;

pub(super) fn register(builtins: &Builtins) {
    methods::register(builtins);
    proxy::register(builtins);
    view::register(builtins);
}

/// `owner[key]`, for a dict or an instance of a subclass.
#[inline(never)]
pub(super) fn get_item(vm: &mut Vm, owner: &Value, key: &Value) -> PyResult {
    if let Some(value) = vm.dict_get(storage(owner), key)? {
        return Ok(value);
    }
    let supplied =
        if let Value::Dict(_) = owner { None } else { vm.call_special(owner, name!("__missing__"), from_ref(key))? };
    supplied.ok_or_else(|| vm.key_error(key))
}

fn storage(owner: &Value) -> &Dict {
    owner.as_dict().expect("descriptors check the type of their receiver")
}

/// The hash, key and value of each entry. It reads the dict as it goes, so the dict may change meanwhile.
pub(super) fn entries(dict: &Dict) -> impl Iterator<Item = (i64, Value, Value)> {
    (0..).take_while(|&position| position < dict.end()).filter_map(|position| {
        let key = dict.key_at(position)?.clone();
        Some((dict.hash_at(position), key, dict.value_at(position)))
    })
}

pub(super) fn are_equal(vm: &mut Vm, left: &Dict, right: &Dict) -> PyResult<bool> {
    if left.len() != right.len() {
        return Ok(false);
    }
    for (hash, key, value) in entries(left) {
        vm.spend(1)?;
        match vm.dict_find(right, hash, &key)? {
            Some(position) if vm.equals(&value, &right.value_at(position))? => {}
            _ => return Ok(false),
        }
    }
    Ok(true)
}

/// Whether comparing the key runs no Python code.
fn is_plain(key: &Value) -> bool {
    key.is_leaf() || matches!(key, Value::Tuple(items) if items.iter().all(Value::is_leaf))
}

/// Whether CPython's search for a hash meets the entries once each and in their order, whatever the size of its table.
fn probes_each_slot_once(vm: &mut Vm, dict: &Dict, hash: i64) -> PyResult<bool> {
    vm.spend(dict.end() / 8)?;
    let fewest_slots = (dict.end() * 3 / 2).next_power_of_two().max(8);
    let mut is_visited = vec![false; fewest_slots];
    let mut probes = std::iter::successors(Some((hash as usize, hash as usize)), |&(slot, perturbation)| {
        Some((slot.wrapping_mul(5).wrapping_add((perturbation >> 5) + 1), perturbation >> 5))
    })
    .take(dict.end() + 1);
    Ok(dict.len() == dict.end()
        && probes.all(|(slot, _)| !std::mem::replace(&mut is_visited[slot % fewest_slots], true)))
}

impl Vm {
    #[inline(always)]
    fn hash_key(&mut self, key: &Value) -> PyResult<i64> {
        Ok(self.hash_as("dict key", key)?.value)
    }

    /// The position of a key.
    #[inline(always)]
    pub(super) fn dict_find(&mut self, dict: &Dict, hash: i64, key: &Value) -> PyResult<Option<usize>> {
        dict.find_simple(key).map_or_else(|| self.dict_search(dict, hash, key), Ok)
    }

    /// As in CPython, the search starts over if a comparison changes the dict.
    #[inline(never)]
    fn dict_search(&mut self, dict: &Dict, hash: i64, key: &Value) -> PyResult<Option<usize>> {
        'search: loop {
            for position in dict.positions_with_hash(hash) {
                let Some(stored) = dict.key_at(position).map(|stored| stored.clone()) else { continue };
                let is_match = self.equals(&stored, key)?;
                let is_intact = dict.key_at(position).is_some_and(|current| current.is(&stored));
                if is_match && is_intact {
                    return Ok(Some(position));
                }
                self.spend(1)?;
                if !is_intact {
                    continue 'search;
                }
                let is_watched = !is_plain(&stored) || !is_plain(key);
                if is_watched && !probes_each_slot_once(self, dict, hash)? {
                    return unsupported!(
                        self,
                        "unequal dict keys with one hash, which CPython may compare several times"
                    );
                }
            }
            return Ok(None);
        }
    }

    /// The value of a key.
    #[inline]
    pub fn dict_get(&mut self, dict: &Dict, key: &Value) -> PyResult<Option<Value>> {
        let hash = self.hash_key(key)?;
        Ok(self.dict_find(dict, hash, key)?.map(|position| dict.value_at(position)))
    }

    /// Sets the value of a key.
    pub fn dict_set(&mut self, dict: &Dict, key: Value, value: Value) -> PyResult<()> {
        let hash = self.hash_key(&key)?;
        self.dict_insert(dict, hash, key, value)
    }

    fn dict_insert(&mut self, dict: &Dict, hash: i64, key: Value, value: Value) -> PyResult<()> {
        match self.dict_find(dict, hash, &key)? {
            Some(position) => {
                heap::release(dict.replace_at(position, value));
                // Of several stores in one call, a finaliser must not see the later ones.
                self.settle()?;
                heap::release(key);
            }
            None => dict.push(hash, key, value),
        }
        Ok(())
    }

    /// Removes a key, and gives its value.
    pub fn dict_remove(&mut self, dict: &Dict, key: &Value) -> PyResult<Option<Value>> {
        let hash = self.hash_key(key)?;
        Ok(self.dict_find(dict, hash, key)?.map(|position| dict.remove_at(position).1))
    }

    /// `dict.copy(owner)`.
    pub(crate) fn dict_copy(&mut self, owner: &Value) -> PyResult<Rc<Dict>> {
        let copy = Dict::new();
        if !storage(owner).is_empty() {
            self.dict_update(&copy, owner)?;
        }
        Ok(copy)
    }

    /// The storage of a dict that CPython reads directly when it merges it, without calling any method.
    fn plain_entries<'a>(&self, mapping: &'a Value) -> Option<&'a Rc<Dict>> {
        mapping.as_dict().filter(|_| self.inherits_special(mapping, name!("__iter__"), Type::Dict))
    }

    /// Adds the entries of a dict, or of any object with `keys()` and subscripts.
    pub fn dict_update(&mut self, dict: &Dict, mapping: &Value) -> PyResult<()> {
        if let Some(source) = self.plain_entries(mapping) {
            return self.dict_merge(dict, source);
        }
        for key in self.mapping_keys(mapping)? {
            let value = self.get_item(mapping, &key)?;
            self.dict_set(dict, key, value)?;
        }
        Ok(())
    }

    /// The same, but a key that the dict already has raises `KeyError`.
    pub(crate) fn dict_add_new(&mut self, dict: &Dict, mapping: &Value) -> PyResult<()> {
        match self.plain_entries(mapping) {
            Some(source) if dict.is_empty() => self.dict_merge(dict, source),
            Some(source) => {
                entries(source).try_for_each(|(hash, key, value)| match self.dict_find(dict, hash, &key)? {
                    Some(_) => Err(self.key_error(&key)),
                    None => self.spend(1).and_then(|()| self.dict_insert(dict, hash, key, value)),
                })
            }
            None => self.mapping_keys(mapping)?.into_iter().try_for_each(|key| match self.dict_get(dict, &key)? {
                Some(_) => Err(self.key_error(&key)),
                None => self.get_item(mapping, &key).and_then(|value| self.dict_set(dict, key, value)),
            }),
        }
    }

    pub(crate) fn dict_merge(&mut self, dict: &Dict, source: &Dict) -> PyResult<()> {
        if std::ptr::eq(dict, source) {
            return Ok(());
        }
        let (end, needs_no_comparison) = (source.end(), dict.is_empty() && source.len() == source.end());
        self.spend(end)?;
        for (hash, key, value) in entries(source) {
            if needs_no_comparison {
                // CPython copies the table whole only if it is not much larger than it needs to be.
                if !is_plain(&key) && !dict.positions_with_hash(hash).is_empty() {
                    return unsupported!(self, "copying colliding dict keys, which CPython may or may not compare");
                }
                dict.push(hash, key, value);
            } else {
                self.dict_insert(dict, hash, key, value)?;
            }
            if source.end() != end {
                return raise!(self, RuntimeError, "dict mutated during update");
            }
        }
        Ok(())
    }

    /// What `mapping.keys()` yields.
    pub fn mapping_keys(&mut self, mapping: &Value) -> PyResult<Vec<Value>> {
        if let Value::Dict(_) = mapping {
            return self.collect(mapping);
        }
        let keys = self.call_method(mapping, name!("keys"), &[])?;
        let (owner, kind) = (self.type_name(mapping), self.type_name(&keys));
        self.collect_or(&keys, &format!("{owner}.keys() returned a non-iterable (type {kind})"))
    }
}
