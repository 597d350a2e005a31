//! Carries an exception to its handler, through as many frames as it takes.

use std::rc::Rc;

use super::Origin;
use crate::code::{CODE_UNIT, Handler, Hazard};
use crate::frame::Exit;
use crate::types::Type;
use crate::value::{Instance, heap};
use crate::{Error, Halt, PyResult, Vm};

impl Vm {
    /// Succeeds when a handler is ready to run. Fails when the exception leaves a frame that Rust started.
    #[inline(never)]
    pub(super) fn unwind(&mut self, mut exception: Rc<Instance>, mut origin: Origin) -> PyResult<()> {
        loop {
            self.spend(1)?;
            self.settle()?;
            if !origin.is_reraise {
                if !self.frame().is_incomplete() {
                    self.add_traceback_entry(&exception);
                }
                if self.tracing.is_active() {
                    exception = self.trace_raise(exception)?;
                }
            }
            if let Some((handler, target)) = self.frame().code.landing(origin.index as usize) {
                return self.enter_handler(handler, target, exception);
            }
            self.cut_stack(0)?;
            if self.tracing.is_active() {
                exception = self.trace_unwind(exception)?;
            }
            origin = match self.finish_frame() {
                Exit::Native => return Err(Error::Raised(exception)),
                Exit::Call | Exit::Send => Origin::before_current(self.frame()),
                Exit::Getter => {
                    exception = Error::Raised(exception).with_unknown_attribute_context().into_exception()?;
                    Origin::at(self.frame().at)
                }
                Exit::Special(special) => {
                    exception = self.abandon_special_call(special, Error::Raised(exception), true).into_exception()?;
                    Origin::at(self.frame().at)
                }
                // CPython resumes a generator from `FOR_ITER` through C. Only a tracer can get this far.
                Exit::ForIter if exception.class().derives_from(Type::StopIteration) => {
                    return self.stop_generator_loop(exception);
                }
                Exit::ForIter => Origin::at(self.frame().at),
            };
        }
    }

    #[inline(always)]
    fn cut_stack(&mut self, depth: usize) -> PyResult<()> {
        let frame = self.frame_mut();
        let new_top = frame.code.slot_names.len() + depth;
        if new_top > frame.top {
            return Err(self.halt(Halt::Hazard(Hazard::JumpThenRaise)));
        }
        heap::release_backwards(&mut frame.values[new_top..frame.top]);
        frame.top = new_top;
        self.settle()
    }

    fn enter_handler(&mut self, handler: Handler, target: u32, exception: Rc<Instance>) -> PyResult<()> {
        self.cut_stack(handler.depth as usize)?;
        let frame = self.frame_mut();
        if handler.push_lasti {
            frame.push((frame.offset() / CODE_UNIT).into());
        }
        frame.push(exception.into());
        frame.next = target as usize;
        Ok(())
    }
}
