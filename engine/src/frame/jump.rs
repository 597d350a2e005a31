//! Assigning `f_lineno`: when it is allowed, and what it does. Where it lands is `code::JumpAnalysis`'s business.

use std::rc::Rc;

use super::{FrameObject, FrameState};
use crate::code::{Hazard, Jump, JumpRefusal, StackKind};
use crate::error::raise;
use crate::interpreter::counted;
use crate::trace::Event;
use crate::types::Type;
use crate::value::Value;
use crate::{Halt, PyResult, Vm};

impl Vm {
    /// `frame.f_lineno = line`. A jump that would corrupt CPython halts the run with its hazard.
    pub fn jump(&mut self, frame: &Rc<FrameObject>, line: &Value) -> PyResult<()> {
        self.note_jump_tried(frame);
        let line = self.check_jump_request(line)?;
        let (code, state) = (self.frame_code(frame), self.frame_state(frame));
        let verdict = code.jumps().verdict(self.frame_offset(frame), line, state == FrameState::Suspended);
        self.note_jump_verdict(frame, &verdict);
        let jump = verdict.map_err(|refusal| match refusal {
            JumpRefusal::NeverReturns => self.halt(Halt::Hazard(Hazard::DeepHandler)),
            refusal => self.error(Type::ValueError, refusal.to_string()),
        })?;
        let is_nested = frame.is_jumping.replace(true);
        let outcome = self.make_accepted_jump(frame, state, &jump, is_nested);
        frame.is_jumping.set(is_nested);
        outcome
    }

    /// The warning, and the finalisers of what is popped, may run code that jumps in turn.
    fn make_accepted_jump(
        &mut self,
        frame: &FrameObject,
        state: FrameState,
        jump: &Jump,
        is_nested: bool,
    ) -> PyResult<()> {
        // A warning that raises cancels the jump, which is then harmless.
        self.warn_of_unbound_slots(frame)?;
        let hazard = match state {
            _ if is_nested && !jump.popped.is_empty() => Some(Hazard::NestedJump),
            _ if self.is_frame_of_event(frame) => jump.hazard,
            FrameState::Running => Some(Hazard::CallerFrame),
            _ => Some(Hazard::InactiveFrame),
        };
        match hazard {
            Some(hazard) => Err(self.halt(Halt::Hazard(hazard))),
            None => self.make_jump(frame, jump),
        }
    }

    fn check_jump_request(&mut self, line: &Value) -> PyResult<i32> {
        if !matches!(line, Value::Int(_) | Value::BigInt(_)) {
            return raise!(self, ValueError, "lineno must be an integer");
        }
        let refusal = match self.tracing.event() {
            Some(Event::Line | Event::Resume | Event::Yield) => match *line {
                Value::Int(line) if i32::try_from(line).is_ok() => return Ok(line as i32),
                _ => "lineno out of range",
            },
            None => "f_lineno can only be set in a trace function",
            Some(Event::Start) => "can't jump from the 'call' trace event of a new frame",
            Some(Event::NativeCall | Event::NativeReturn) => "can't jump during a call",
            Some(Event::Return | Event::Unwind | Event::Throw | Event::Raise | Event::NativeRaise | Event::Opcode) => {
                "can only jump from a 'line' trace event"
            }
            Some(Event::StopIteration) => return raise!(self, SystemError, "unexpected event type"),
        };
        raise!(self, ValueError, "{refusal}")
    }

    fn warn_of_unbound_slots(&mut self, frame: &FrameObject) -> PyResult<()> {
        match self.with_frame(frame, |frame| frame.slots().iter().filter(|slot| slot.is_null()).count()) {
            0 => Ok(()),
            count => {
                self.warn(Type::RuntimeWarning, &format!("assigning None to {}", counted(count, "unbound local")), 0)
            }
        }
    }

    fn make_jump(&mut self, frame: &FrameObject, jump: &Jump) -> PyResult<()> {
        self.with_frame_mut(frame, |frame| {
            let slots = &mut frame.values[..frame.code.slot_names.len()];
            slots.iter_mut().filter(|slot| slot.is_null()).for_each(|slot| *slot = Value::None);
        });
        for &kind in &jump.popped {
            match self.with_frame_mut(frame, |frame| frame.pop()) {
                saved if kind == StackKind::Except => self.restore_handled(saved)?,
                popped => drop(popped),
            }
            self.settle()?;
        }
        self.with_frame_mut(frame, |frame| {
            frame.at = frame.code.index_at(jump.target);
            frame.code.warmth.note_entry();
        });
        Ok(())
    }
}
