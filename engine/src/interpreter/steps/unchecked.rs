//! The two things that steps use without a check: the way to another step, and a place in the frame.
//!
//! Both rest on one rule, which no bytecode has a say in: *a step runs only while a frame of its own code is innermost*.
//! The frame keeps the code and so its steps alive, and has `Code::frame_size` values. The rule holds because a step is
//! only ever found
//!
//! - in the table of the innermost frame's code,
//! - through a link of the running step, if that has not changed frames,
//! - in the innermost frame's `resume`, which only that frame's steps set, and which is cleared when it begins, or
//! - through a [`Shortcut`], which checks the code.
//!
//! Debug builds check the rule before each step.

#![expect(unsafe_code, reason = "with counted links and checked places, programs take an eighth longer")]

use std::cell::{Cell, RefCell};
use std::ptr::{self, NonNull};

use typed_arena::Arena;

use super::Step;
use crate::Vm;
use crate::interpreter::Code;
use crate::value::Value;

thread_local! {
    /// The steps of dead code. One of them may have ended the code's last frame, and be yet to return.
    static RETIRED: RefCell<Vec<Arena<Step>>> = const { RefCell::new(Vec::new()) };
}

/// Owns steps of one code object.
pub(super) struct StepStore(Option<Arena<Step>>);

impl StepStore {
    /// It frees the steps of dead code. So a step that goes on to run code after it has ended its frame must hold on to
    /// its own.
    pub fn new(capacity: usize) -> Self {
        drop(RETIRED.take());
        Self(Some(Arena::with_capacity(capacity)))
    }

    pub fn keep(&self, step: Step) -> StepRef {
        StepRef(NonNull::from_ref(self.0.as_ref().expect("it is emptied as it is dropped").alloc(step)))
    }
}

impl Drop for StepStore {
    fn drop(&mut self) {
        _ = RETIRED.try_with(|retired| retired.borrow_mut().extend(self.0.take()));
    }
}

/// Refers to a step in a [`StepStore`].
#[derive(Clone, Copy)]
pub(crate) struct StepRef(NonNull<Step>);

impl StepRef {
    /// Runs the step, and those that it is linked to.
    #[inline(always)]
    pub(in crate::interpreter) fn take(self, vm: &mut Vm) -> Next {
        // SAFETY: by the rule, its code is alive. Its store is retired only after that, and freed only after it returns.
        let step = unsafe { self.0.as_ref() };
        debug_assert_eq!(step.code, vm.frame().code.serial);
        step.run.get()(vm, step)
    }
}

/// What the loop does after a step: take another, or one of four things that no step's address can be.
///
/// It is one word that owns nothing, or a step could not end by jumping to the next.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(in crate::interpreter) struct Next(*mut Step);

impl Next {
    /// The innermost frame, which may be another, knows where it goes on.
    pub const SWITCH: Self = Self(ptr::null_mut());
    /// The same, and it is the same frame.
    pub const ONWARD: Self = Self(ptr::without_provenance_mut(1));
    /// There is a finaliser, a tracer or a `Vm::thrown` to see to first.
    pub const PAUSE: Self = Self(ptr::without_provenance_mut(2));
    /// A frame that Rust started has left its value in `Vm::handed_back`.
    pub const LEAVE: Self = Self(ptr::without_provenance_mut(3));

    /// An untraced step, if it is known.
    #[inline(always)]
    pub fn to(step: Option<StepRef>) -> Self {
        step.map_or(Self::SWITCH, |step| Self(step.0.as_ptr()))
    }

    #[inline(always)]
    pub fn step(self) -> Option<StepRef> {
        NonNull::new(self.0).filter(|_| self.0 > Self::LEAVE.0).map(StepRef)
    }
}

/// Remembers the first step of the code that a call last ran.
#[derive(Default)]
pub(super) struct Shortcut(Cell<(u64, Option<StepRef>)>);

impl Shortcut {
    #[inline(always)]
    pub fn get(&self, code: &Code) -> Option<Next> {
        let (serial, step) = self.0.get();
        (serial == code.serial).then(|| Next::to(step))
    }

    pub fn set(&self, code: &Code, step: StepRef) {
        self.0.set((code.serial, Some(step)));
    }
}

/// One of the values of a frame, as its distance in bytes from the first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Place(u32);

impl Place {
    /// For a step of this code. Where that is malformed and the index out of bounds, it is the last place.
    pub fn new(code: &Code, index: u32) -> Self {
        let last = (code.frame_size - 1).min(u32::MAX as usize / size_of::<Value>());
        Self((last.min(index as usize) * size_of::<Value>()) as u32)
    }

    #[inline(always)]
    pub fn of(self, vm: &Vm) -> &Value {
        debug_assert!((self.0 as usize) < size_of_val(&vm.frame().values[..]));
        // SAFETY: only steps have places. By the rule the innermost frame has `frame_size` values, and this is the start of
        // one. The frame is borrowed with the `Vm`.
        unsafe { &*vm.frames.innermost_values().byte_add(self.0 as usize) }
    }

    #[inline(always)]
    pub fn of_mut(self, vm: &mut Vm) -> &mut Value {
        debug_assert!((self.0 as usize) < size_of_val(&vm.frame().values[..]));
        // SAFETY: as above.
        unsafe { &mut *vm.frames.innermost_values().byte_add(self.0 as usize) }
    }
}
