//! Whether CPython may have specialised an instruction, which it does when it runs that for the second time.

use std::cell::Cell;
use std::mem::replace;

use crate::frame::Frame;
use crate::{Code, Vm};

/// Counts the times that a run has started a code object or jumped in it, from a base that is the run's own.
#[derive(Default)]
pub(crate) struct Warmth(Cell<u64>);

impl Warmth {
    fn base(vm: &Vm) -> u64 {
        vm.run_number << 32
    }

    /// To be called before a run first starts the code. It forgets the earlier runs.
    #[inline]
    pub fn join_run(&self, vm: &Vm) {
        self.0.set(self.0.get().max(Self::base(vm)));
    }

    #[inline(always)]
    pub fn note_entry(&self) {
        self.0.set(self.0.get() + 1);
    }
}

impl Code {
    /// Whether control can get from an instruction back to it.
    fn can_repeat(&self, start: usize) -> bool {
        let (mut is_reached, mut waiting) = (vec![false; self.ops.len()], vec![start]);
        while let Some(index) = waiting.pop() {
            let op = self.ops[index];
            let next = op.opcode.falls_through().then_some(index + 1);
            let target = (op.opcode.jumps_forward() || op.opcode.jumps_backward()).then_some(op.arg as usize);
            let handler = self.landing(index).map(|(_, target)| target as usize);
            let is_new = |&index: &usize| is_reached.get_mut(index).is_some_and(|reached| !replace(reached, true));
            waiting.extend([next, target, handler].into_iter().flatten().filter(is_new));
        }
        is_reached[start]
    }
}

impl Vm {
    /// Whether the current instruction may have run before.
    #[cold]
    pub(crate) fn may_be_warm(&self) -> bool {
        self.may_be_warm_in(self.frame())
    }

    /// The same for the instruction that any frame is at.
    #[cold]
    pub(crate) fn may_be_warm_in(&self, frame: &Frame) -> bool {
        frame.code.warmth.0.get() > Warmth::base(self) + 1 || frame.code.can_repeat(frame.at)
    }
}
