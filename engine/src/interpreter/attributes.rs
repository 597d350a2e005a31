//! Instructions that read and write attributes, and find methods.

use std::mem::ManuallyDrop;
use std::rc::Rc;

use crate::code::Hazard;
use crate::error::raise;
use crate::types::Type;
use crate::value::{Str, Value, heap, name};
use crate::{Halt, PyResult, Vm};

/// The names that `LOAD_SPECIAL` numbers.
pub(super) fn context_methods() -> [&'static Rc<Str>; 4] {
    [name!("__enter__"), name!("__exit__"), name!("__aenter__"), name!("__aexit__")]
}

impl Vm {
    #[inline(always)]
    pub(super) fn load_attr(&mut self, arg: usize) -> PyResult<()> {
        let name = self.name(arg >> 1);
        if arg & 1 == 0
            && let Some(started) = self.start_attribute_getter(&name)
        {
            return started;
        }
        let owner = self.pop();
        if arg & 1 == 0 {
            let value = self.get_attr(&owner, &name)?;
            self.push(value);
        } else if let Some(method) = self.find_method(&owner, &name) {
            self.push_callable(method, owner);
            return Ok(());
        } else {
            let callable = self.get_attr_to_call(&owner, &name)?;
            self.push_callable(callable, Value::Null);
        }
        drop(name);
        heap::discard(owner);
        Ok(())
    }

    pub(super) fn store_attr(&mut self, arg: usize) -> PyResult<()> {
        let [value, owner] = self.pop_array();
        let name = self.name(arg);
        self.set_attr(&owner, &name, value.clone())?;
        let is_finalizing = heap::has_pending() && owner.as_instance().is_some_and(|it| !it.class().intercepts(&name));
        self.settle()?;
        // Only an unspecialised store holds on to its operands while the old value is finalised.
        if is_finalizing && (value.is_last_owner() || owner.is_last_owner()) {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        Ok(())
    }

    #[inline(always)]
    fn push_callable(&mut self, callable: Value, receiver: Value) {
        self.push(callable);
        self.push(receiver);
    }

    pub(super) fn load_super_attr(&mut self, arg: usize) -> PyResult<()> {
        let mut operands = ManuallyDrop::new(self.pop_array::<3>());
        let outcome = self.push_super_attr(&operands, arg);
        heap::release_backwards(&mut *operands);
        outcome
    }

    #[inline(always)]
    fn push_super_attr(&mut self, operands: &[Value; 3], arg: usize) -> PyResult<()> {
        let (global_super, name) = (&operands[0], self.name(arg >> 2));
        let is_builtin = matches!(global_super, Value::Class(class) if class.is(Type::Super));
        // The generic instruction takes `None` for no object at all, and the specialised one for a wrong object.
        if is_builtin && operands[2].is_none() {
            return Err(self.halt(Halt::Hazard(Hazard::Specialisation)));
        }
        let arguments = if arg & 2 != 0 { &operands[1..] } else { &[] };
        if is_builtin
            && arg & 1 == 1
            && let Some([method, receiver]) = self.find_super_method(arguments, &name)?
        {
            self.push_callable(method, receiver);
            return Ok(());
        }
        let proxy = self.call(global_super, arguments)?;
        let value = self.get_attr(&proxy, &name)?;
        self.push(value);
        self.frame_mut().top += arg & 1;
        Ok(())
    }

    /// Finds a method of a context manager.
    pub(super) fn load_special(&mut self, which: usize) -> PyResult<()> {
        let names = context_methods();
        let manager = self.pop();
        match self.lookup_special(&manager, names[which])? {
            Some(method) if method.takes_receiver() => self.push_callable(method, manager),
            Some(found) => {
                let bound = self.bind_descriptor(found, Some(&manager), &self.class_of(&manager))?;
                self.push_callable(bound, Value::Null);
            }
            None => {
                let other_protocol = &names[(which ^ 2) & 2..][..2];
                let refusal = self.not_a_context_manager(&manager, names[which], other_protocol);
                return self.restore_on_error(refusal, [manager]);
            }
        }
        Ok(())
    }

    fn not_a_context_manager(&mut self, manager: &Value, missed: &Str, other_protocol: &[&Rc<Str>]) -> PyResult<()> {
        let class = self.class_of(manager);
        let (protocol, other, statement) = match missed.starts_with("__a") {
            true => ("asynchronous context manager", "context manager", "with"),
            false => ("context manager", "asynchronous context manager", "async with"),
        };
        let has_other =
            other_protocol.iter().all(|name| class.lookup(name).is_some_and(|found| found.takes_receiver()));
        let hint = format!(" but it supports the {other} protocol. Did you mean to use '{statement}'?");
        let (name, hint) = (self.full_class_name(&class), if has_other { &hint } else { "" });
        raise!(
            self,
            TypeError,
            "'{name}' object does not support the {protocol} protocol (missed {missed} method){hint}"
        )
    }
}
