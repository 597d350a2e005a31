//! The functions of CPython's C API that debuggers call on frames.

use super::FrameObject;
use crate::error::raise;
use crate::value::{Dict, Value};
use crate::{PyResult, Vm};

impl Vm {
    /// `PyFrame_FastToLocals`, which has nothing to do since `f_locals` reads the slots themselves.
    pub fn fast_to_locals(&mut self, _frame: &FrameObject) {}

    /// `PyFrame_LocalsToFast`, which has nothing to do since `f_locals` writes the slots themselves.
    pub fn locals_to_fast(&mut self, _frame: &FrameObject) {}

    /// `PyFrame_GetVar`: it sees slots only, and only the first of a name.
    pub fn frame_variable(&mut self, frame: &FrameObject, name: &Value) -> PyResult {
        let Some(text) = name.as_str() else {
            return raise!(self, TypeError, "name must be str, not {}", self.type_name(name));
        };
        match self.first_slot_variable(frame, text) {
            Some(value) => Ok(value),
            None => raise!(self, NameError, "variable {} does not exist", self.repr(name)?),
        }
    }

    /// `PyEval_GetLocals`. In a function it refreshes one dict per frame, in which deleted names linger.
    pub fn cached_locals(&mut self) -> PyResult {
        self.locals_as_dict(|frame| frame.locals_cache.borrow_mut().get_or_insert_with(Dict::new).clone())
    }
}
