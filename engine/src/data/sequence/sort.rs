//! `list.sort`.
//!
//! A program can watch the comparisons, and an error leaves the list half sorted. So a short list goes through
//! CPython's own steps: find the first run, then insert each other item by bisection. CPython merges runs in a
//! longer list, which is supported only for keys that every stable sort treats alike.

use std::cmp::Ordering;

use crate::data::prelude::*;
use crate::data::protocol::plain_order;
use crate::value::List;

const SHORTEST_MERGED: usize = 64;
const DEEPEST_PLAIN_TUPLE: usize = 4;

struct Entry {
    key: Value,
    item: Value,
}

/// Sorts with the keyword arguments of `list.sort`. Meanwhile the list looks empty.
pub(in crate::data) fn sort(vm: &mut Vm, list: &List, options: Args<'_>) -> PyResult<()> {
    let [key, reverse] = vm.parse_arguments("sort", options, ["*key", "*reverse"], 0)?;
    let is_reversed = vm.flag(reverse)?;
    let mut items = std::mem::take(&mut *list.items_mut());
    let result = sort_items(vm, &mut items, key.filter(|key| !key.is_none()), is_reversed);
    let mut intruders = std::mem::replace(&mut *list.items_mut(), items);
    let was_modified = intruders.capacity() > 0;
    heap::release_backwards(&mut intruders);
    if result.is_ok() && was_modified {
        return raise!(vm, ValueError, "list modified during sort");
    }
    result
}

fn sort_items(vm: &mut Vm, items: &mut [Value], key: Option<Value>, is_reversed: bool) -> PyResult<()> {
    vm.spend(items.len() * (items.len() + 1).ilog2() as usize)?;
    let mut entries = Vec::with_capacity(items.len());
    for item in items.iter() {
        let key = key.as_ref().map_or_else(|| Ok(item.clone()), |key| vm.call(key, std::slice::from_ref(item)))?;
        entries.push(Entry { key, item: item.clone() });
    }
    if is_reversed {
        entries.reverse();
    }
    let result = if are_totally_ordered(entries.iter().map(|entry| &entry.key)) {
        entries.sort_by(|left, right| total_order(&left.key, &right.key));
        Ok(())
    } else if entries.len() < SHORTEST_MERGED {
        Sorter::new(vm, &mut entries).sort()
    } else {
        unsupported!(vm, "sorting {SHORTEST_MERGED} or more items whose comparisons a program can watch")
    };
    for (slot, Entry { key, item }) in items.iter_mut().zip(entries) {
        *slot = item;
        heap::release(key);
    }
    if is_reversed {
        items.reverse();
    }
    result
}

/// Whether any two of the values compare without an error and without running Python code.
pub(in crate::data) fn are_totally_ordered<'a>(mut values: impl Iterator<Item = &'a Value>) -> bool {
    fn are_alike(left: &Value, right: &Value, depth: usize) -> bool {
        match (left, right) {
            (Value::Tuple(left), Value::Tuple(right)) => {
                depth < DEEPEST_PLAIN_TUPLE
                    && left.len() == right.len()
                    && left.len() < SHORTEST_MERGED
                    && left.iter().zip(right.iter()).all(|(left, right)| are_alike(left, right, depth + 1))
            }
            _ => left.is_leaf() && right.is_leaf() && plain_order(left, right).is_some(),
        }
    }
    values.next().is_none_or(|first| values.all(|value| are_alike(first, value, 0)))
}

fn total_order(left: &Value, right: &Value) -> Ordering {
    let order = match (left, right) {
        (Value::Tuple(left), Value::Tuple(right)) => {
            left.iter().zip(right.iter()).map(|(left, right)| total_order(left, right)).find(|order| order.is_ne())
        }
        _ => plain_order(left, right),
    };
    order.unwrap_or(Ordering::Equal)
}

struct Sorter<'a> {
    vm: &'a mut Vm,
    entries: &'a mut [Entry],
    /// Whether every key is a plain tuple that has a first item.
    has_tuple_keys: bool,
    /// For keys of one class, or tuples whose first items are, CPython first calls `__lt__` itself, and only then
    /// compares in full.
    is_direct: bool,
}

fn first_and_rest(key: &Value) -> Option<(&Value, &[Value])> {
    if let Value::Tuple(items) = key { items.split_first() } else { None }
}

impl<'a> Sorter<'a> {
    fn new(vm: &'a mut Vm, entries: &'a mut [Entry]) -> Self {
        let has_tuple_keys = entries.iter().all(|entry| first_and_rest(&entry.key).is_some());
        let class = |Entry { key, .. }: &Entry| {
            let leader = first_and_rest(key).filter(|_| has_tuple_keys).map_or(key, |(first, _)| first);
            leader.as_instance().map(|instance| instance.class_number())
        };
        let is_direct = entries.windows(2).all(|pair| class(&pair[0]).is_some() && class(&pair[0]) == class(&pair[1]));
        Self { vm, entries, has_tuple_keys, is_direct }
    }

    fn is_less(&mut self, left: usize, right: usize) -> PyResult<bool> {
        let (mut left, mut right) = (&self.entries[left].key, &self.entries[right].key);
        if !self.is_direct {
            return self.vm.holds(CompareOp::Lt, left, right);
        }
        if let (true, Some(one), Some(other)) = (self.has_tuple_keys, first_and_rest(left), first_and_rest(right)) {
            if self.vm.equals(one.0, other.0)? {
                return self.vm.holds(CompareOp::Lt, &Value::tuple_of(one.1), &Value::tuple_of(other.1));
            }
            (left, right) = (one.0, other.0);
        }
        let method = self.vm.lookup_special(left, CompareOp::Lt.method())?;
        match self.vm.try_method(method.as_ref(), left, right)? {
            Some(result) => self.vm.truth(&result),
            None => self.vm.holds(CompareOp::Lt, left, right),
        }
    }

    fn sort(mut self) -> PyResult<()> {
        for next in self.order_first_run()?..self.entries.len() {
            let (mut low, mut high) = (0, next);
            while low < high {
                let middle = low.midpoint(high);
                if self.is_less(next, middle)? { high = middle } else { low = middle + 1 }
            }
            self.entries[low..=next].rotate_right(1);
        }
        Ok(())
    }

    /// Where the ascending run that reaches `end` stops.
    fn ascend(&mut self, mut end: usize) -> PyResult<usize> {
        while end < self.entries.len() && !self.is_less(end, end - 1)? {
            end += 1;
        }
        Ok(end)
    }

    /// Makes the first run ascend, and gives its length.
    fn order_first_run(&mut self) -> PyResult<usize> {
        let mut end = self.ascend(1)?;
        if end >= self.entries.len() || end > 1 && self.is_less(0, end - 1)? {
            return Ok(end);
        }
        // The run descends. Each stretch of equal keys is reversed twice, which keeps the sort stable.
        self.entries[..end].reverse();
        let mut stretch = end;
        end += 1;
        while end < self.entries.len() {
            if self.is_less(end, end - 1)? {
                self.entries[stretch..end].reverse();
                stretch = end;
            } else if self.is_less(end - 1, end)? {
                break;
            }
            end += 1;
        }
        self.entries[stretch..end].reverse();
        self.entries[..end].reverse();
        self.ascend(end)
    }
}
