//! A frame's variables as a mapping: which mapping `f_locals` is, and how the proxy reads and writes slots.

use std::cell::Ref;
use std::mem::{replace, take};
use std::rc::Rc;

use super::{Frame, FrameObject};
use crate::behaviour::Access;
use crate::code::{CodeFlags, Hazard, SlotKind};
use crate::error::raise;
use crate::types::Type;
use crate::value::{Dict, Str, Value, heap};
use crate::{Halt, PyResult, Vm};

impl Frame {
    #[inline]
    fn kind(&self, slot: usize) -> SlotKind {
        self.code.object().slots[slot].kind
    }

    /// The contents of the slot's cell. A cell object in a plain slot is just a value.
    #[inline(always)]
    fn cell_contents(&self, slot: usize) -> Option<Ref<'_, Value>> {
        match &self.values[slot] {
            Value::Cell(cell) if self.kind(slot).intersects(SlotKind::CELL | SlotKind::FREE) => Some(cell.contents()),
            _ => None,
        }
    }

    /// Reads the variable in a slot, unless it is unbound.
    #[inline(always)]
    pub(crate) fn read_variable<T>(&self, slot: usize, read: impl FnOnce(&Value) -> T) -> Option<T> {
        let contents = self.cell_contents(slot);
        Some(contents.as_deref().unwrap_or(&self.values[slot])).filter(|value| !value.is_null()).map(read)
    }

    /// Fills an empty dict with the variables. Of two with one name, the first counts.
    fn copy_slots(&self, dict: &Dict) {
        dict.fill(
            self.code.slot_names.iter().enumerate().map(|(slot, name)| (name, self.read_variable(slot, Value::clone))),
        );
    }

    /// Whether `f_locals` is a proxy, and not the namespace.
    #[inline]
    fn shows_slots(&self) -> bool {
        let is_bound_and_hidden =
            |slot| self.kind(slot).contains(SlotKind::HIDDEN) && self.read_variable(slot, |_| ()).is_some();
        self.code.has(CodeFlags::OPTIMIZED) || (0..self.slots().len()).any(is_bound_and_hidden)
    }
}

impl Vm {
    /// `frame.f_locals`.
    pub fn frame_locals(&mut self, frame: &Rc<FrameObject>) -> Value {
        self.lasting_namespace(frame).unwrap_or_else(|| self.new_record(Type::FrameLocalsProxy, [frame.clone().into()]))
    }

    /// The mapping that `f_locals` is for a module or a class body, which is [`Value::Null`] once the frame is
    /// cleared; nothing where `f_locals` is a proxy.
    #[inline]
    pub fn frame_namespace(&self, frame: &FrameObject) -> Option<Value> {
        self.with_frame(frame, |frame| (!frame.shows_slots()).then(|| frame.namespace.clone()))
    }

    /// The same, but a cleared frame gets a new dict.
    fn lasting_namespace(&mut self, frame: &FrameObject) -> Option<Value> {
        self.with_frame_mut(frame, |frame| {
            if frame.shows_slots() {
                return None;
            }
            if frame.namespace.is_null() {
                frame.namespace = Dict::new().into();
            }
            Some(frame.namespace.clone())
        })
    }

    /// Visits what a `FrameLocalsProxy` lists, in its order, without running Python code.
    #[inline]
    pub fn for_each_variable(&self, frame: &FrameObject, mut visit: impl FnMut(&Value, &Value)) {
        self.with_frame(frame, |frame| {
            for (slot, name) in frame.code.slot_keys.iter().enumerate() {
                frame.read_variable(
                    slot,
                    #[inline(always)]
                    |value| visit(name, value),
                );
            }
        });
        if let Some(extras) = &*frame.extras.borrow() {
            extras.for_each(visit);
        }
    }

    pub(super) fn variables(&self, frame: &FrameObject) -> Vec<(Value, Value)> {
        let mut variables = Vec::with_capacity(self.with_frame(frame, |frame| frame.slots().len()));
        self.for_each_variable(frame, |name, value| variables.push((name.clone(), value.clone())));
        variables
    }

    /// Copies the variables into `dict`. Of two with one name, the first counts.
    pub(super) fn copy_variables(&mut self, frame: &FrameObject, dict: &Dict) -> PyResult<()> {
        let is_fresh = dict.is_empty();
        if is_fresh && frame.extras.borrow().is_none() {
            self.with_frame(frame, |frame| frame.copy_slots(dict));
            return Ok(());
        }
        for (name, value) in self.variables(frame) {
            match &name {
                Value::Str(name) if is_fresh && dict.get_str(name).is_none() => dict.set_str(name, value),
                _ => {
                    let value = self.read_required_variable(frame, &name)?;
                    self.dict_set(dict, name, value)?;
                }
            }
        }
        Ok(())
    }

    /// The running frame's `f_locals`, but with the dict that `target` gives, filled, in place of a proxy.
    pub(super) fn locals_as_dict(&mut self, target: impl FnOnce(&FrameObject) -> Rc<Dict>) -> PyResult {
        let Some(frame) = self.current_frame(0) else { return raise!(self, SystemError, "frame does not exist") };
        let shown = match self.lasting_namespace(&frame) {
            Some(namespace) if let Some(shown) = namespace.proxied_frame() => shown,
            Some(namespace) => return Ok(namespace),
            None => frame.clone(),
        };
        let dict = target(&frame);
        self.copy_variables(&shown, &dict)?;
        Ok(dict.into())
    }

    /// `locals()`.
    pub(crate) fn current_locals(&mut self) -> PyResult {
        match self.frames.last() {
            // With no frame object, it has no names but its slots.
            Some(frame) if frame.object.get().is_none() && frame.shows_slots() && !frame.is_incomplete() => {
                let snapshot = Dict::new();
                frame.copy_slots(&snapshot);
                Ok(snapshot.into())
            }
            _ => self.locals_as_dict(|_| Dict::new()),
        }
    }

    /// The first slot that is named `key` and that `accepts`.
    fn find_slot(
        &mut self,
        frame: &FrameObject,
        key: &Value,
        accepts: fn(&Frame, usize) -> bool,
    ) -> PyResult<Option<usize>> {
        let hash = self.hash(key)?;
        let code = self.frame_code(frame);
        for (slot, name) in code.slot_names.iter().enumerate() {
            if name.hash() == hash
                && self.equals(&name.clone().into(), key)?
                && self.with_frame(frame, |frame| accepts(frame, slot))
            {
                return Ok(Some(slot));
            }
        }
        Ok(None)
    }

    /// Runs an operation on the extra names. CPython does not hold on to their dict meanwhile.
    fn with_extras<T>(
        &mut self,
        frame: &FrameObject,
        operation: impl FnOnce(&mut Self, &Dict) -> PyResult<Option<T>>,
    ) -> PyResult<Option<T>> {
        let Some(extras) = frame.extras.borrow().clone() else { return Ok(None) };
        frame.extras_in_use.update(|count| count + 1);
        let result = operation(self, &extras);
        frame.extras_in_use.update(|count| count - 1);
        result
    }

    pub(super) fn read_variable(&mut self, frame: &FrameObject, key: &Value) -> PyResult<Option<Value>> {
        self.note_access(frame, Access::Read, key);
        match self.find_slot(frame, key, |frame, slot| frame.read_variable(slot, |_| ()).is_some())? {
            Some(slot) => Ok(self.with_frame(frame, |frame| frame.read_variable(slot, Value::clone))),
            None => self.with_extras(frame, |vm, extras| vm.dict_get(extras, key)),
        }
    }

    pub(super) fn read_required_variable(&mut self, frame: &FrameObject, key: &Value) -> PyResult {
        match self.read_variable(frame, key)? {
            Some(value) => Ok(value),
            None => raise!(self, KeyError, "local variable '{}' is not defined", self.repr(key)?),
        }
    }

    fn find_writable_slot(&mut self, frame: &FrameObject, key: &Value) -> PyResult<Option<usize>> {
        self.find_slot(frame, key, |frame, slot| !frame.kind(slot).contains(SlotKind::HIDDEN))
    }

    pub(super) fn write_variable(&mut self, frame: &FrameObject, key: &Value, value: Value) -> PyResult<()> {
        self.note_access(frame, Access::Write, key);
        let Some(slot) = self.find_writable_slot(frame, key)? else {
            frame.extras.borrow_mut().get_or_insert_with(Dict::new);
            return self.with_extras(frame, |vm, extras| vm.dict_set(extras, key.clone(), value).map(Some)).map(drop);
        };
        let mut spare = value;
        let outcome = self.with_frame_mut(frame, |record| {
            let kind = record.kind(slot);
            match &mut record.values[slot] {
                Value::Cell(cell) if kind.intersects(SlotKind::CELL | SlotKind::FREE) => {
                    spare = cell.replace(take(&mut spare))
                }
                held if kind.contains(SlotKind::FREE) && !held.is_null() => return Err(Hazard::FreeSlotWithoutCell),
                held if held.is(&spare) => {}
                held => frame
                    .overwritten
                    .borrow_mut()
                    .extend(Some(replace(held, take(&mut spare))).filter(|old| !old.is_leaf())),
            }
            Ok(())
        });
        heap::release(spare);
        outcome.map_err(|hazard| self.halt(Halt::Hazard(hazard)))
    }

    /// Removes an extra name, and gives its value. Unlike `del`, a `pop` does not hash its key again for an empty dict.
    pub(super) fn remove_variable(
        &mut self,
        frame: &FrameObject,
        key: &Value,
        is_pop: bool,
    ) -> PyResult<Option<Value>> {
        self.note_access(frame, Access::Removal, key);
        if self.find_writable_slot(frame, key)?.is_some() {
            return raise!(self, ValueError, "cannot remove local variables from FrameLocalsProxy");
        }
        self.with_extras(
            frame,
            |vm, extras| if is_pop && extras.is_empty() { Ok(None) } else { vm.dict_remove(extras, key) },
        )
    }

    /// The variable in the first slot of this name. A class body shows no free variable, and a cleared frame
    /// nothing.
    pub(super) fn first_slot_variable(&self, frame: &FrameObject, name: &Str) -> Option<Value> {
        self.with_frame(frame, |frame| {
            let slot = frame.code.slot_names.iter().position(|slot_name| **slot_name == *name)?;
            let is_class_free = frame.kind(slot).contains(SlotKind::FREE) && !frame.code.has(CodeFlags::OPTIMIZED);
            frame.read_variable(slot, Value::clone).filter(|_| slot < frame.top && !is_class_free)
        })
    }
}
