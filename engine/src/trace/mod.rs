//! `sys.settrace` and `sys.setprofile`: which events fire, and who is told.

mod events;
mod hooks;
mod line_points;
mod opcodes;
mod specialisation;
mod warmth;

use std::collections::HashMap;
use std::rc::Rc;

pub(crate) use line_points::mark_line_points;
pub(crate) use opcodes::Arming;
pub(crate) use warmth::Warmth;

use crate::code::Opcode;
use crate::value::Value;

/// Is given an instruction's opcode and argument. The argument of a jump means nothing.
pub type Observer = Rc<dyn Fn(Opcode, u32)>;

/// What happened in a frame. Several of these share one name in the tracer's `event` argument, but jumps tell
/// them apart.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Event {
    Start,
    Resume,
    Throw,
    Line,
    Opcode,
    Raise,
    /// The `StopIteration` that `END_SEND` makes up for the tracer.
    StopIteration,
    Return,
    Yield,
    Unwind,
    NativeCall,
    NativeReturn,
    NativeRaise,
}

/// The thread's hooks.
#[derive(Default)]
pub(crate) struct Tracing {
    /// `Null` while there is none.
    tracer: Value,
    /// `Null` while there is none.
    profiler: Value,
    /// Hears of every instruction that is about to run outside a hook.
    pub observer: Option<Observer>,
    /// The event whose hook is running, and the depth of its frame.
    in_progress: Option<(Event, usize)>,
    /// Whether events are held back, as they are inside a hook.
    is_muted: bool,
    /// How many code objects have opcode events armed. They must be stepped through even with no hook set.
    armed_codes: usize,
    /// Whether there is a hook, an observer or armed code, and events are not held back. The loop asks after every instruction.
    is_active: bool,
    /// How often each loop that CPython could specialise has been entered, by code address and index.
    loop_entries: HashMap<(usize, usize), u32, foldhash::fast::FixedState>,
}

impl Tracing {
    #[inline(always)]
    pub fn is_active(&self) -> bool {
        self.is_active
    }

    #[inline]
    pub fn is_tracing(&self) -> bool {
        self.is_active && !self.tracer.is_null()
    }

    #[inline]
    pub fn is_profiling(&self) -> bool {
        self.is_active && !self.profiler.is_null()
    }

    /// Whether a hook is installed, even if it is muted.
    pub fn has_hook(&self) -> bool {
        !self.tracer.is_null() || !self.profiler.is_null()
    }

    fn has_both_hooks(&self) -> bool {
        !self.tracer.is_null() && !self.profiler.is_null()
    }

    /// Whether a hook that the program wrote would see the next frame that starts.
    pub fn is_program_watching(&self) -> bool {
        self.is_active
            && [&self.tracer, &self.profiler].iter().any(|hook| !matches!(hook, Value::Null | Value::Host(_)))
    }

    pub fn event(&self) -> Option<Event> {
        self.in_progress.map(|(event, _)| event)
    }

    /// Gives the previous setting.
    pub fn set_muted(&mut self, is_muted: bool) -> bool {
        let previous = std::mem::replace(&mut self.is_muted, is_muted);
        self.refresh();
        previous
    }

    fn refresh(&mut self) {
        self.is_active = (self.has_hook() || self.armed_codes > 0 || self.observer.is_some()) && !self.is_muted;
    }
}
