//! Runs the finalisers that dying objects left pending, and reports what they raise.

use crate::error::unsupported;
use crate::types::Type;
use crate::value::heap::{self, Pending};
use crate::value::{Value, name};
use crate::{Error, PyResult, Vm};

impl Vm {
    /// Runs every pending finaliser. It fails only by halting.
    #[inline(always)]
    pub fn settle(&mut self) -> PyResult<()> {
        if heap::has_pending() { self.drain_pending() } else { Ok(()) }
    }

    #[cold]
    fn drain_pending(&mut self) -> PyResult<()> {
        let mut stack = Vec::new();
        heap::take_pending(&mut stack);
        while let Some(work) = stack.pop() {
            match work {
                Pending::Release(value) => drop(value),
                Pending::Finalize(value) => self.finalize(&value)?,
                Pending::CheckKey(key) if self.has_own_equality(&key) => {
                    return unsupported!(self, "looking up a name among keys that may claim to equal it");
                }
                Pending::CheckKey(_) => {}
            }
            heap::take_pending(&mut stack);
        }
        Ok(())
    }

    fn finalize(&mut self, dying: &Value) -> PyResult<()> {
        match dying {
            Value::Generator(generator) => self.finalize_generator(generator),
            _ => self.call_finalizer(dying),
        }
    }

    fn call_finalizer(&mut self, dying: &Value) -> PyResult<()> {
        let Some(finalizer) = self.lookup_special(dying, name!("__del__"))? else { return Ok(()) };
        let Err(error) = self.call_unbound(&finalizer, dying, &[]) else { return Ok(()) };
        let context = "Exception ignored while calling deallocator";
        match finalizer {
            // Its repr would show an address.
            Value::Function(_) => self.report_unraisable(context, error),
            _ => {
                let exception = error.into_exception()?;
                let context = format!("{context} {}", self.repr(&finalizer)?);
                self.report_unraisable(&context, Error::Raised(exception))
            }
        }
    }

    /// Hands an exception that nothing can catch to `sys.unraisablehook`, or by default to the environment.
    pub(crate) fn report_unraisable(&mut self, context: &str, error: Error) -> PyResult<()> {
        let exception = error.into_exception()?;
        let Some(hook) = self.replaced_sys_attribute(name!("unraisablehook")).filter(|hook| !hook.is_none()) else {
            return self.show_unraisable(context, &exception.into());
        };
        if exception.traceback().is_none() && !self.frames.is_empty() {
            self.add_traceback_entry(&exception);
        }
        let [class, value, traceback] = exception.triple();
        let arguments = self.new_record(Type::UnraisableHookArgs, [class, value, traceback, Value::str(context)]);
        match self.call(&hook, &[arguments]) {
            Ok(_) => Ok(()),
            Err(_) => unsupported!(self, "a sys.unraisablehook that raises"),
        }
    }
}
