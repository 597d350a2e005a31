//! The steps of one code object, each made when it is first needed, and the links between them.

use std::cell::Cell;

use super::unchecked::{Next, StepRef, StepStore};
use super::{Step, fusion};
use crate::Vm;
use crate::interpreter::Code;

/// A step jumps straight to another only forward, and within a stretch of this many instructions. That bounds the depth
/// of Rust's stack where the compiler does not turn a step's last call into a jump.
const STRETCH: u32 = 64;
const FIRST_STEPS: usize = 8;

/// What to do at an instruction, in a frame with this `top`. Only a jump gets there with another.
type Entry = Cell<Option<(StepRef, u32)>>;

/// An entry for each instruction.
pub(in crate::interpreter) struct Steps {
    entries: Box<[Entry]>,
    store: StepStore,
    is_fused: bool,
}

impl Steps {
    /// Unless they are fused, the steps take one instruction each, and serve whether or not that is traced.
    pub fn new(code: &Code, is_fused: bool) -> Self {
        let store = StepStore::new(FIRST_STEPS.min(code.ops.len()));
        Self { entries: code.ops.iter().map(|_| Cell::new(None)).collect(), store, is_fused }
    }

    /// The step at an index of the code, which must be the one that these are of.
    #[inline(always)]
    pub fn at(&self, code: &Code, at: usize, top: usize) -> StepRef {
        match self.entries[at].get() {
            Some((step, expected_top)) if expected_top == top as u32 => step,
            _ => self.make(code, at, top as u32),
        }
    }

    #[cold]
    #[inline(never)]
    fn make(&self, code: &Code, at: usize, top: u32) -> StepRef {
        let step =
            if self.is_fused { fusion::fused(code, &self.store, at, top) } else { fusion::single(code, at, top) };
        let step = self.store.keep(step);
        self.entries[at].set(Some((step, top)));
        step
    }
}

/// The way from one step to another of the same frame.
pub(super) struct Link {
    /// Absent until it is first needed, and between steps that may be traced.
    step: Cell<Option<StepRef>>,
    pub index: u32,
    /// The frame's `top` there.
    pub top: u32,
}

impl Link {
    pub fn new(index: u32, top: u32) -> Self {
        Self { step: Cell::new(None), index, top }
    }

    pub fn direct(step: StepRef) -> Self {
        Self { step: Cell::new(Some(step)), index: 0, top: 0 }
    }

    /// Jumps to the step.
    #[inline(always)]
    pub fn follow(&self, vm: &mut Vm, from: &Step) -> Next {
        match self.step.get() {
            Some(step) => step.take(vm),
            None => first_follow(vm, from, self),
        }
    }

    /// Leaves the step to the loop. A link is used either in this way or in the other.
    #[inline(always)]
    pub fn through_loop(&self, vm: &mut Vm, from: &Step) -> Next {
        match self.step.get() {
            Some(step) => Next::to(Some(step)),
            None => first_through_loop(vm, from, self),
        }
    }

    /// The step, for when the frame next runs.
    #[inline(always)]
    pub fn target(&self, code: &Code, from: &Step) -> Option<StepRef> {
        self.step.get().or_else(|| self.resolve(code, from))
    }

    /// The same if it has been needed before.
    #[inline(always)]
    pub fn known_target(&self) -> Option<StepRef> {
        self.step.get()
    }

    #[inline(never)]
    fn resolve(&self, code: &Code, from: &Step) -> Option<StepRef> {
        self.step.set(from.is_fused.then(|| code.fused_steps().at(code, self.index as usize, self.top as usize)));
        self.step.get()
    }

    /// Tells the frame where it goes on.
    #[inline(always)]
    pub fn note_in_frame(&self, vm: &mut Vm) -> Next {
        let frame = vm.frame_mut();
        (frame.next, frame.top) = (self.index as usize, self.top as usize);
        Next::ONWARD
    }
}

#[inline(never)]
fn first_follow(vm: &mut Vm, from: &Step, link: &Link) -> Next {
    let is_near = link.index > from.at && link.index / STRETCH == from.first / STRETCH;
    if from.is_fused && is_near { first_through_loop(vm, from, link) } else { link.note_in_frame(vm) }
}

#[inline(never)]
fn first_through_loop(vm: &mut Vm, from: &Step, link: &Link) -> Next {
    if from.is_fused { Next::to(link.resolve(&vm.frame().code, from)) } else { link.note_in_frame(vm) }
}
