//! Instructions that build and take apart collections and strings.

use std::rc::Rc;

use super::Op;
use crate::code::{Hazard, Opcode};
use crate::data::Set;
use crate::error::raise;
use crate::types::Type;
use crate::value::{Dict, Tuple, Value, heap, name};
use crate::{Error, Halt, PyResult, Vm};

impl Vm {
    pub(super) fn pop_slice(&mut self, count: usize) -> Value {
        let step = if count == 3 { self.pop() } else { Value::None };
        let [start, stop] = self.pop_array();
        self.new_record(Type::Slice, [start, stop, step])
    }

    pub(super) fn store_subscript(&mut self) -> PyResult<()> {
        let [value, container, key] = self.pop_array();
        if let Err(error) = self.set_item(&container, &key, value.clone()) {
            let mut operands = [value, container, key];
            let error = self.failed_item_store(error, &mut operands);
            heap::release_backwards(&mut operands);
            return Err(error);
        }
        // Only a specialised store lets go of the list before the old value.
        if heap::has_pending() && matches!(container, Value::List(_)) && container.is_last_owner() && self.may_be_warm()
        {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        self.settle()?;
        // The old value's finaliser has removed the new one. Only an unspecialised store holds on to that until now.
        if matches!(container, Value::Dict(_) | Value::List(_)) && key.is_leaf() && value.is_last_owner() {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        Ok(())
    }

    pub(super) fn build_set(&mut self, count: usize) -> PyResult {
        let (set, items) = (Set::new(), self.frame_mut().pop_many(count));
        items.into_iter().try_for_each(|item| self.set_add(&set, item))?;
        Ok(Value::Set(set))
    }

    pub(super) fn build_map(&mut self, count: usize) -> PyResult {
        let operands = Tuple::new(self.frame_mut().pop_many(2 * count));
        let dict = Dict::new();
        for [key, value] in operands.as_chunks().0 {
            self.dict_set(&dict, key.clone(), value.clone())?;
        }
        Ok(dict.into())
    }

    pub(super) fn build_string(&mut self, count: usize) -> PyResult {
        let parts = self.frame().topmost(count);
        let size = parts.iter().try_fold(0, |size, part| Some(size + part.as_str()?.len()));
        let Some(size) = size else { return self.refuse_string_parts(count) };
        self.reserve(size)?;
        let (frame, mut text) = (self.frame_mut(), String::with_capacity(size));
        frame.topmost(count).iter().filter_map(Value::as_str).for_each(|part| text.push_str(part));
        frame.top -= count;
        heap::release_backwards(&mut frame.values[frame.top..frame.top + count]);
        Ok(Value::str(text))
    }

    #[cold]
    fn refuse_string_parts(&mut self, count: usize) -> PyResult {
        let parts = Tuple::new(self.frame_mut().pop_many(count));
        let position = parts.iter().take_while(|part| part.as_str().is_some()).count();
        raise!(
            self,
            TypeError,
            "sequence item {position}: expected str instance, {} found",
            self.type_name(&parts[position])
        )
    }

    pub(super) fn build_interpolation(&mut self, arg: usize) -> Value {
        let format_spec = if arg & 1 == 0 { Value::str("") } else { self.pop() };
        let [value, expression] = self.pop_array();
        let conversion =
            (arg >> 2).checked_sub(1).and_then(|index| ["s", "r", "a"].get(index).copied()).map(Value::str);
        self.new_record(Type::Interpolation, [value, expression, conversion.into(), format_spec])
    }

    /// Whether CPython takes the value's type for iterable when it rewords an error.
    pub(super) fn looks_iterable(&self, value: &Value) -> bool {
        self.has_special(value, name!("__iter__")) || self.is_sequence(value)
    }

    /// `LIST_APPEND`, `LIST_EXTEND`, `SET_ADD` and `SET_UPDATE`.
    pub(super) fn extend_collection(&mut self, op: Op) -> PyResult<()> {
        let operand = self.pop();
        match (op.opcode, self.peek(op.arg as usize - 1)) {
            (Opcode::ListAppend, Value::List(list)) => list.items_mut().push(operand),
            (Opcode::ListExtend, Value::List(list)) => {
                if !self.looks_iterable(&operand) {
                    return raise!(
                        self,
                        TypeError,
                        "Value after * must be an iterable, not {}",
                        self.type_name(&operand)
                    );
                }
                self.list_extend(&list, &operand)?;
            }
            (Opcode::SetAdd, target) => match target.base() {
                Value::Set(set) => self.set_add(set, operand)?,
                // A program can rebind `__conditional_annotations__`, so CPython checks here.
                _ => {
                    return raise!(self, TypeError, "'{}' object is not a set", self.qualified_type_name(&target));
                }
            },
            (Opcode::SetUpdate, Value::Set(set)) => self.set_update(&set, &operand)?,
            _ => return Err(self.wrong_operand()),
        }
        Ok(())
    }

    /// `MAP_ADD`, `DICT_UPDATE` and `DICT_MERGE`.
    pub(super) fn extend_dict(&mut self, op: Op) -> PyResult<()> {
        let operand = self.pop();
        let key = (op.opcode == Opcode::MapAdd).then(|| self.pop());
        let Value::Dict(dict) = self.peek(op.arg as usize - 1) else { return Err(self.wrong_operand()) };
        match key {
            Some(key) => self.dict_set(&dict, key, operand),
            None if op.opcode == Opcode::DictMerge => {
                self.merge_keywords(&dict, &operand, &self.peek(op.arg as usize + 2))
            }
            None => match self.dict_update(&dict, &operand) {
                Err(error) if error.is(Type::AttributeError) => {
                    raise!(self, TypeError, "'{}' object is not a mapping", self.type_name(&operand))
                }
                outcome => outcome,
            },
        }
    }

    fn merge_keywords(&mut self, keywords: &Rc<Dict>, mapping: &Value, callee: &Value) -> PyResult<()> {
        if let Value::Dict(mapping) = mapping
            && keywords.is_empty()
        {
            return self.dict_merge(keywords, mapping);
        }
        let Err(error) = self.dict_add_new(keywords, mapping) else { return Ok(()) };
        if error.is(Type::AttributeError) {
            let (callee, found) = (self.describe_callable(callee)?, self.type_name(mapping));
            return raise!(self, TypeError, "{callee} argument after ** must be a mapping, not {found}");
        }
        // CPython takes any `KeyError` for a repeated key, even one that the mapping raised.
        match error.clone().into_exception()?.exception_args().as_tuple().map(|args| &args[..]) {
            Some([key]) if error.is(Type::KeyError) => {
                let (callee, key) = (self.describe_callable(callee)?, self.str(key)?);
                raise!(self, TypeError, "{callee} got multiple values for keyword argument '{key}'")
            }
            _ => Err(error),
        }
    }

    /// Unpacks into `before` targets and, if there is a starred one, `after` more behind it.
    pub(super) fn unpack(&mut self, before: usize, after: Option<usize>) -> PyResult<()> {
        let source = self.pop();
        if !self.looks_iterable(&source) {
            return raise!(self, TypeError, "cannot unpack non-iterable {} object", self.type_name(&source));
        }
        let iterator = self.iter(&source)?;
        let mut items = Vec::with_capacity(before);
        match self.take_items(&source, &iterator, before, after, &mut items) {
            Ok(()) => items.into_iter().rev().for_each(|item| self.push(item)),
            Err(error) => {
                heap::release_all(items);
                return Err(error);
            }
        }
        Ok(())
    }

    /// Fills `items` with a value for each target.
    #[inline(always)]
    fn take_items(
        &mut self,
        source: &Value,
        iterator: &Value,
        before: usize,
        after: Option<usize>,
        items: &mut Vec<Value>,
    ) -> PyResult<()> {
        while items.len() < before {
            let item = self.next(iterator)?.ok_or_else(|| self.too_few_to_unpack(before, after, items.len()))?;
            items.push(item);
        }
        if let Some(after_count) = after {
            let mut starred = self.collect(iterator)?;
            let Some(starred_count) = starred.len().checked_sub(after_count) else {
                items.append(&mut starred);
                return Err(self.too_few_to_unpack(before, after, items.len()));
            };
            let last = starred.split_off(starred_count);
            items.push(Value::list(starred));
            items.extend(last);
        } else if self.next(iterator)?.is_some() {
            let is_sized = matches!(source, Value::Tuple(_) | Value::List(_) | Value::Dict(_));
            let got = if is_sized { format!(", got {}", self.len(source)?) } else { String::new() };
            return raise!(self, ValueError, "too many values to unpack (expected {before}{got})");
        }
        Ok(())
    }

    fn too_few_to_unpack(&mut self, before: usize, after: Option<usize>, got: usize) -> Error {
        let expected = after.map_or_else(|| before.to_string(), |after| format!("at least {}", before + after));
        self.error(Type::ValueError, format!("not enough values to unpack (expected {expected}, got {got})"))
    }
}
