//! Opcode events, which CPython arms per code object and not per frame.

use super::Event;
use crate::frame::FrameObject;
use crate::{Code, PyResult, Vm};

/// What one run's hooks have done to a code object.
#[derive(Clone, Copy, Default)]
pub(crate) struct Arming {
    run_number: u64,
    /// Whether the code has been instrumented for a tracer.
    was_traced: bool,
    is_armed: bool,
    /// Whether the code has been armed while both a tracer and a profiler were set. CPython then makes a table of
    /// which hook wants which instruction.
    has_hook_table: bool,
    /// The table starts empty, which ends the events of code that was armed already, until it is armed anew.
    is_silenced: bool,
}

impl Vm {
    #[inline]
    fn arming(&self, code: &Code) -> Arming {
        let arming = code.arming.get();
        if arming.run_number == self.run_number {
            arming
        } else {
            Arming { run_number: self.run_number, ..Arming::default() }
        }
    }

    #[inline]
    pub(crate) fn has_opcode_events(&self) -> bool {
        let arming = self.arming(&self.frame().code);
        arming.is_armed && !arming.is_silenced
    }

    /// Switches opcode events for the frame's code, and so for every frame of that code.
    pub(crate) fn arm_opcode_events(&mut self, frame: &FrameObject, is_armed: bool) {
        let code = self.frame_code(frame);
        let arming = self.arming(&code);
        if arming.is_armed != is_armed {
            let has_hook_table = arming.has_hook_table || is_armed && self.tracing.has_both_hooks();
            code.arming.set(Arming { is_armed, has_hook_table, is_silenced: false, ..arming });
            self.tracing.armed_codes = self.tracing.armed_codes.wrapping_add_signed(if is_armed { 1 } else { -1 });
            self.tracing.refresh();
        }
    }

    /// CPython instruments the running frames' code when a hook is set, and other code when it next starts.
    pub(super) fn instrument(&self, code: &Code) {
        let mut arming = self.arming(code);
        arming.was_traced |= !self.tracing.tracer.is_null();
        code.arming.set(arming);
        if self.tracing.has_both_hooks() && arming.is_armed && !arming.has_hook_table {
            code.arming.set(Arming { has_hook_table: true, is_silenced: true, ..arming });
        }
    }

    pub(super) fn is_armed(&self, code: &Code) -> bool {
        self.arming(code).is_armed
    }

    pub(crate) fn was_traced(&self, code: &Code) -> bool {
        self.arming(code).was_traced
    }

    /// A frame that wants no opcode events disarms its code.
    pub(super) fn trace_opcode(&mut self) -> PyResult<()> {
        let frame = self.frame_object_at(self.frames.len() - 1);
        if !frame.traces_opcodes.get() || !self.tracing.is_tracing() {
            self.arm_opcode_events(&frame, false);
            return Ok(());
        }
        self.tell_tracer(Event::Opcode, || crate::value::Value::None)
    }
}
