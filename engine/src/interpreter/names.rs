//! Instructions that read and bind names: slots, cells, namespaces and globals, and their unbound errors.

use std::rc::Rc;

use crate::code::SlotKind;
use crate::error::{Catch, raise};
use crate::types::Type;
use crate::value::{Cell, Dict, FunctionAttribute, Str, Value, heap, name};
use crate::{Error, PyResult, Vm};

impl Vm {
    /// An entry of the running code's `co_names`.
    pub(super) fn name(&self, index: usize) -> Rc<Str> {
        self.frame().code.names[index].clone()
    }

    /// The error for reading or deleting an empty slot or cell.
    pub(super) fn unbound_error(&mut self, slot: usize) -> Error {
        let code = &self.frame().code;
        let name = code.slot_names[slot].clone();
        let unbound = "where it is not associated with a value";
        if code.object().slots[slot].kind.contains(SlotKind::FREE) {
            self.name_error(&name, format!("cannot access free variable '{name}' {unbound} in enclosing scope"))
        } else {
            self.error(Type::UnboundLocalError, format!("cannot access local variable '{name}' {unbound}"))
        }
    }

    fn undefined_error(&mut self, name: &Rc<Str>) -> Error {
        self.name_error(name, format!("name '{name}' is not defined"))
    }

    /// `STORE_FAST_STORE_FAST`, when a finaliser may run between its halves.
    pub(super) fn store_fast_pair(&mut self, slots: usize) -> PyResult<()> {
        let value = self.pop();
        self.frame_mut().values[slots >> 4] = value;
        self.settle()?;
        let value = self.pop();
        self.frame_mut().values[slots & 15] = value;
        Ok(())
    }

    fn cell(&mut self, slot: usize) -> PyResult<Rc<Cell>> {
        match &self.frame().values[slot] {
            Value::Cell(cell) => Ok(cell.clone()),
            _ => Err(self.wrong_operand()),
        }
    }

    pub(super) fn load_deref(&mut self, slot: usize) -> PyResult {
        let contents = self.cell(slot)?.contents().clone();
        contents.present().ok_or_else(|| self.unbound_error(slot))
    }

    /// After a jump back to here, CPython overwrites the cells without releasing them.
    pub(super) fn copy_free_variables(&mut self, count: usize) -> PyResult<()> {
        let frame = self.frame_mut();
        let (closure, end) = (frame.function().get(FunctionAttribute::Closure).clone(), frame.slots().len());
        for (slot, cell) in
            frame.values[end - count..end].iter_mut().zip(closure.as_tuple().into_iter().flat_map(|cells| cells.iter()))
        {
            heap::leak(std::mem::replace(slot, cell.clone()));
        }
        Ok(())
    }

    pub(super) fn store_deref(&mut self, slot: usize) -> PyResult<()> {
        self.cell(slot)?.replace(self.pop());
        Ok(())
    }

    pub(super) fn delete_deref(&mut self, slot: usize) -> PyResult<()> {
        self.cell(slot)?.replace(Value::Null).present().map(drop).ok_or_else(|| self.unbound_error(slot))
    }

    pub(super) fn load_from_dict_or_deref(&mut self, namespace: &Value, slot: usize) -> PyResult {
        let name = self.frame().code.slot_names[slot].clone();
        self.find_in_namespace(namespace, &name)?.map_or_else(|| self.load_deref(slot), Ok)
    }

    /// Reads a name from any mapping.
    pub(crate) fn find_in_namespace(&mut self, namespace: &Value, name: &Rc<Str>) -> PyResult<Option<Value>> {
        match namespace {
            Value::Dict(dict) => dict.get_str(name).map(|value| self.known(value)).transpose(),
            _ => self.get_item(namespace, &name.clone().into()).catch(Type::KeyError),
        }
    }

    /// Binds a name in any mapping.
    pub(crate) fn bind_in_namespace(&mut self, namespace: &Value, name: &Rc<Str>, value: Value) -> PyResult<()> {
        match namespace {
            Value::Dict(dict) => dict.set_str(name, value),
            _ => self.set_item(namespace, &name.clone().into(), value)?,
        }
        Ok(())
    }

    /// The running frame's namespace. A function has none, which is a `SystemError` with this text.
    pub(super) fn namespace(&mut self, complaint: &str) -> PyResult {
        self.frame().namespace.clone().present().ok_or_else(|| self.error(Type::SystemError, complaint))
    }

    fn find_global(&mut self, name: &Rc<Str>) -> PyResult {
        let function = &self.frame().function();
        match function.globals.get_str(name).or_else(|| function.builtins.get_str(name)) {
            Some(value) => self.known(value),
            None => Err(self.undefined_error(name)),
        }
    }

    pub(super) fn load_global(&mut self, arg: usize) -> PyResult<()> {
        let value = self.find_global(&self.name(arg >> 1))?;
        self.push(value);
        self.frame_mut().top += arg & 1;
        Ok(())
    }

    pub(super) fn load_name(&mut self, index: usize) -> PyResult {
        let namespace = self.namespace("no locals found")?;
        self.load_through(&namespace, index)
    }

    /// Reads a name from a namespace, else from the globals, else from the builtins.
    pub(super) fn load_through(&mut self, namespace: &Value, index: usize) -> PyResult {
        let name = self.name(index);
        self.find_in_namespace(namespace, &name)?.map_or_else(|| self.find_global(&name), Ok)
    }

    pub(super) fn store_global(&mut self, index: usize) -> PyResult<()> {
        let value = self.pop();
        self.frame().function().globals.set_str(&self.name(index), value.clone());
        self.settle()
    }

    pub(super) fn delete_global(&mut self, index: usize) -> PyResult<()> {
        let name = self.name(index);
        self.frame().function().globals.remove_str(&name).map(drop).ok_or_else(|| self.undefined_error(&name))
    }

    pub(super) fn store_name(&mut self, index: usize) -> PyResult<()> {
        let (name, value) = (self.name(index), self.pop());
        match self.frame().namespace.clone() {
            Value::Null => raise!(self, SystemError, "no locals found when storing '{name}'"),
            // The instruction holds on to the new value while the old one is finalised.
            namespace => self.bind_in_namespace(&namespace, &name, value.clone()).and_then(|()| self.settle()),
        }
    }

    pub(super) fn delete_name(&mut self, index: usize) -> PyResult<()> {
        let name = self.name(index);
        let namespace = self.namespace(&format!("no locals when deleting '{name}'"))?;
        // Whatever the mapping raised is replaced.
        self.del_item(&namespace, &name.clone().into()).or_else(|error| {
            error.into_exception()?;
            Err(self.undefined_error(&name))
        })
    }

    pub(super) fn setup_annotations(&mut self) -> PyResult<()> {
        let namespace = self.namespace("no locals found when setting up annotations")?;
        if self.find_in_namespace(&namespace, name!("__annotations__"))?.is_none() {
            self.bind_in_namespace(&namespace, name!("__annotations__"), Dict::new().into())?;
        }
        Ok(())
    }

    pub(super) fn load_build_class(&mut self) -> PyResult {
        let found = self.frame().function().builtins.get_str(name!("__build_class__"));
        found.ok_or_else(|| self.error(Type::NameError, "__build_class__ not found"))
    }

    pub(super) fn common_constant(&mut self, index: usize) -> PyResult {
        let name = [name!("AssertionError"), name!("NotImplementedError"), name!("tuple"), name!("all"), name!("any")]
            .get(index)
            .copied();
        let pristine = self.builtins.module_template("builtins").zip(name);
        pristine.and_then(|(builtins, name)| builtins.get_str(name)).ok_or_else(|| self.wrong_operand())
    }
}
