//! Which frame behaviours a run touches, for fuzzers to steer by.

use std::cell::RefCell;
use std::collections::HashSet;
use std::fmt;
use std::mem::discriminant;
use std::rc::Rc;

use crate::Vm;
use crate::code::{Jump, JumpRefusal, SlotKind, StackKind};
use crate::frame::{FrameObject, FrameState};
use crate::trace::Event;
use crate::value::Value;

/// A behaviour, and the circumstances in which a run touched it: the opcodes around an event, the stacks at both
/// ends of a jump, or the exact kind of a slot.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Touch(pub u32);

/// Collects what runs touch; see [`Vm::note_touches`].
pub type Touches = Rc<RefCell<HashSet<Touch, foldhash::fast::FixedState>>>;

/// One entry of the catalogue of what frames do. It displays as a short phrase.
///
/// ```
/// use framediff_engine::Behaviour;
///
/// let catalogue: Vec<String> = Behaviour::all().map(|behaviour| behaviour.to_string()).collect();
/// assert!(catalogue.contains(&"f_locals write of a cell variable in a suspended frame".to_owned()));
/// ```
#[derive(Clone, Copy)]
pub struct Behaviour(Kind);

#[derive(Clone, Copy)]
pub(crate) enum Kind {
    Event(Event),
    HookRaises(Event),
    /// An assignment to `f_lineno`, whatever comes of it.
    JumpTried(Event),
    /// With the first entry that it pops.
    JumpAccepted(Option<StackKind>),
    /// An index into [`REFUSALS`].
    JumpRefused(usize),
    Locals(Access, Storage, FrameState),
    Clear(FrameState),
}

#[derive(Clone, Copy)]
pub(crate) enum Access {
    Read,
    Write,
    Removal,
}

#[derive(Clone, Copy)]
pub(crate) enum Storage {
    Local,
    Cell,
    Free,
    Hidden,
    Extra,
}

/// Each of these lists is in the order of its type's declaration.
const EVENTS: [(Event, &str); 13] = [
    (Event::Start, "the call event of a new frame"),
    (Event::Resume, "the call event of a resumption"),
    (Event::Throw, "the call event of a throw"),
    (Event::Line, "a line event"),
    (Event::Opcode, "an opcode event"),
    (Event::Raise, "an exception event"),
    (Event::StopIteration, "the exception event that ends a delegation"),
    (Event::Return, "the return event of a return"),
    (Event::Yield, "the return event of a yield"),
    (Event::Unwind, "the return event of an unwinding"),
    (Event::NativeCall, "a c_call event"),
    (Event::NativeReturn, "a c_return event"),
    (Event::NativeRaise, "a c_exception event"),
];
const STATES: [(FrameState, &str); 5] = [
    (FrameState::Unstarted, "an unstarted"),
    (FrameState::Running, "a running"),
    (FrameState::Suspended, "a suspended"),
    (FrameState::Finished, "a finished"),
    (FrameState::Cleared, "a cleared"),
];
const ACCESSES: [(Access, &str); 3] = [(Access::Read, "read"), (Access::Write, "write"), (Access::Removal, "removal")];
const STORAGES: [(Storage, &str); 5] = [
    (Storage::Local, "a local variable"),
    (Storage::Cell, "a cell variable"),
    (Storage::Free, "a free variable"),
    (Storage::Hidden, "a hidden variable"),
    (Storage::Extra, "a name with no slot"),
];
const POPPED: [(Option<StackKind>, &str); 6] = [
    (None, "nothing"),
    (Some(StackKind::Iterator), "an iterator"),
    (Some(StackKind::Except), "an exception"),
    (Some(StackKind::Object), "an object"),
    (Some(StackKind::Null), "a NULL"),
    (Some(StackKind::Lasti), "a saved offset"),
];
const REFUSALS: [(JumpRefusal, &str); 10] = [
    (JumpRefusal::BeforeCode(0), "to a line before the code"),
    (JumpRefusal::AfterCode(0), "to a line after the code"),
    (JumpRefusal::SourceTooDeep, "from too deep a stack"),
    (JumpRefusal::SourceUnreachable, "from unreachable code"),
    (JumpRefusal::TargetTooDeep, "to too deep a stack"),
    (JumpRefusal::TargetUnreachable, "to unreachable code"),
    (JumpRefusal::IntoExcept, "into an except block"),
    (JumpRefusal::IntoReraise, "into a re-raising block"),
    (JumpRefusal::IntoLoop, "into a for loop"),
    (JumpRefusal::IncompatibleStacks, "between incompatible stacks"),
];

impl Behaviour {
    /// The whole catalogue.
    pub fn all() -> impl Iterator<Item = Behaviour> {
        let of_event = |(event, _)| [Kind::Event(event), Kind::HookRaises(event), Kind::JumpTried(event)];
        let of_state = |(state, _)| {
            // Only modules and classes have hidden variables, and those never wait to be resumed.
            let waits = matches!(state, FrameState::Unstarted | FrameState::Suspended);
            let storages = STORAGES.into_iter().filter(move |(it, _)| !(waits && matches!(it, Storage::Hidden)));
            let accesses = move |(storage, _)| ACCESSES.map(|(access, _)| Kind::Locals(access, storage, state));
            storages.flat_map(accesses).chain([Kind::Clear(state)])
        };
        (EVENTS.into_iter().flat_map(of_event))
            .chain(POPPED.map(|(popped, _)| Kind::JumpAccepted(popped)))
            .chain((0..REFUSALS.len()).map(Kind::JumpRefused))
            .chain(STATES.into_iter().flat_map(of_state))
            .map(Behaviour)
    }

    /// Where it stands when the catalogue is drawn as tables: the table's name, the row and the column.
    pub fn place(self) -> (&'static str, String, &'static str) {
        let of_event = |event: Event, column| ("Trace events", EVENTS[event as usize].1.to_owned(), column);
        let of_state = |row, state: FrameState| {
            ("Frames, by state", row, STATES[state as usize].1.rsplit(' ').next().unwrap_or_default())
        };
        match self.0 {
            Kind::Event(event) => of_event(event, "fires"),
            Kind::HookRaises(event) => of_event(event, "hook raises"),
            Kind::JumpTried(event) => of_event(event, "jump tried"),
            Kind::JumpAccepted(_) | Kind::JumpRefused(_) => ("Jumps", self.to_string(), "made"),
            Kind::Locals(access, storage, state) => {
                of_state(format!("{} of {}", ACCESSES[access as usize].1, STORAGES[storage as usize].1), state)
            }
            Kind::Clear(state) => of_state("clear()".into(), state),
        }
    }

    /// Every touch of this behaviour lies in this range.
    pub fn touches(self) -> std::ops::RangeInclusive<Touch> {
        self.0.touched(0, 0)..=self.0.touched(u8::MAX, u8::MAX)
    }
}

impl Kind {
    #[inline]
    fn touched(self, first_detail: u8, second_detail: u8) -> Touch {
        let (family, member) = match self {
            Kind::Event(event) => (0, event as u8),
            Kind::HookRaises(event) => (1, event as u8),
            Kind::JumpTried(event) => (2, event as u8),
            Kind::JumpAccepted(popped) => (3, popped.map_or(0, |kind| kind as u8)),
            Kind::JumpRefused(index) => (4, index as u8),
            Kind::Locals(access, storage, state) => (5, (access as u8) << 6 | (storage as u8) << 3 | state as u8),
            Kind::Clear(state) => (6, state as u8),
        };
        Touch(u32::from_be_bytes([family, member, first_detail, second_detail]))
    }
}

impl fmt::Display for Behaviour {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Kind::Event(event) => f.write_str(EVENTS[event as usize].1),
            Kind::HookRaises(event) => write!(f, "a hook raising in {}", EVENTS[event as usize].1),
            Kind::JumpTried(event) => write!(f, "a jump tried in {}", EVENTS[event as usize].1),
            Kind::JumpAccepted(popped) => write!(f, "a jump popping {}", POPPED[popped.map_or(0, |it| it as usize)].1),
            Kind::JumpRefused(index) => write!(f, "a jump refused {}", REFUSALS[index].1),
            Kind::Locals(access, storage, state) => {
                let (access, storage) = (ACCESSES[access as usize].1, STORAGES[storage as usize].1);
                write!(f, "f_locals {access} of {storage} in {} frame", STATES[state as usize].1)
            }
            Kind::Clear(state) => write!(f, "clear() of {} frame", STATES[state as usize].1),
        }
    }
}

/// The top entry of a stack and its depth up to 3, in one byte.
fn outline(stack: Option<Vec<StackKind>>) -> u8 {
    stack.map_or(u8::MAX, |kinds| kinds.first().map_or(0, |&top| top as u8) << 2 | kinds.len().min(3) as u8)
}

impl Vm {
    /// Adds what this run touches to `touches`.
    pub fn note_touches(&mut self, touches: Touches) {
        self.touches = Some(touches);
    }

    #[inline]
    fn note(&self, touch: impl FnOnce() -> Option<Touch>) {
        if let Some(touches) = &self.touches {
            touches.borrow_mut().extend(touch());
        }
    }

    /// Notes an event of the innermost frame, with its instruction and the one above that.
    pub(crate) fn note_event(&self, event: Event, hook_raised: bool) {
        self.note(|| {
            let frame = self.frames.last()?;
            let opcode = |index: usize| frame.code.ops.get(index).map_or(0, |op| op.opcode as u8);
            Some(match hook_raised {
                true => Kind::HookRaises(event).touched(opcode(frame.at), 0),
                false => Kind::Event(event).touched(opcode(frame.at), opcode(frame.at.wrapping_sub(1))),
            })
        });
    }

    pub(crate) fn note_jump_tried(&self, frame: &FrameObject) {
        let (state, is_own) = (self.frame_state(frame), self.is_frame_of_event(frame));
        self.note(|| Some(Kind::JumpTried(self.tracing.event()?).touched(state as u8, is_own.into())));
    }

    pub(crate) fn note_jump_verdict(&self, frame: &FrameObject, verdict: &Result<Jump, JumpRefusal>) {
        self.note(|| {
            let code = self.frame_code(frame);
            let source = outline(code.jumps().stack_kinds(self.frame_offset(frame)));
            Some(match verdict {
                Ok(jump) => {
                    let target = outline(code.jumps().stack_kinds(jump.target));
                    let manner = u8::from(jump.hazard.is_some()) << 1 | u8::from(self.tracing.event()? == Event::Line);
                    Kind::JumpAccepted(jump.popped.first().copied()).touched(source, manner << 5 | target & 31)
                }
                Err(refusal) => {
                    let is_it = |(known, _): &(JumpRefusal, _)| discriminant(known) == discriminant(refusal);
                    Kind::JumpRefused(REFUSALS.iter().position(is_it)?).touched(source, 0)
                }
            })
        });
    }

    /// Notes a use of `f_locals`, by the first slot that has the key for its name.
    pub(crate) fn note_access(&self, frame: &FrameObject, access: Access, key: &Value) {
        self.note(|| {
            let slot = self.with_frame(frame, |frame| {
                let Value::Str(key) = key else { return None };
                let slot = frame.code.slot_names.iter().position(|name| name == key)?;
                Some((frame.code.object().slots[slot].kind, frame.read_variable(slot, |_| ()).is_some()))
            });
            let storage = match slot {
                None => Storage::Extra,
                Some((kind, _)) if kind.contains(SlotKind::HIDDEN) => Storage::Hidden,
                Some((kind, _)) if kind.contains(SlotKind::FREE) => Storage::Free,
                Some((kind, _)) if kind.contains(SlotKind::CELL) => Storage::Cell,
                Some(_) => Storage::Local,
            };
            let (kind, is_bound) = slot.map_or((0, false), |(kind, is_bound)| (kind.bits(), is_bound));
            Some(Kind::Locals(access, storage, self.frame_state(frame)).touched(kind, is_bound.into()))
        });
    }

    pub(crate) fn note_clear(&self, frame: &FrameObject) {
        let flags = self.frame_code(frame).object().flags.bits();
        // These bytes tell functions from modules and classes, and the three kinds of generator apart.
        self.note(|| Some(Kind::Clear(self.frame_state(frame)).touched(flags as u8 & 1, (flags >> 5) as u8 & 0x15)));
    }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use super::*;

    #[test]
    fn every_behaviour_has_its_own_words_and_touches() {
        let words: BTreeSet<_> = Behaviour::all().map(|behaviour| behaviour.to_string()).collect();
        let touches: BTreeSet<_> = Behaviour::all().map(|behaviour| *behaviour.touches().start()).collect();
        assert_eq!([words.len(), touches.len()], [Behaviour::all().count(); 2]);
    }

    #[test]
    fn the_lists_are_in_the_order_of_their_types() {
        assert!(EVENTS.iter().map(|row| row.0 as usize).eq(0..EVENTS.len()));
        assert!(STATES.iter().map(|row| row.0 as usize).eq(0..STATES.len()));
        assert!(POPPED.iter().map(|row| row.0.map_or(0, |kind| kind as usize)).eq(0..POPPED.len()));
    }
}
