//! Instructions as the loop runs them: each is a small function and its operands, chosen when it first runs.
//!
//! A step is made for one height of the stack, so it knows where its operands are, and tells the frame neither that
//! height nor its position until something could look. It does the common cases of its instruction in place, and declines
//! all others for `dispatch` to do. Most check first and call nothing, not even to panic, so they save no registers. In
//! untraced code each ends by jumping to the next. One large `match` measured slower.

/// The [`Run`] for a function that may decline, by giving nothing and changing nothing.
macro_rules! or_in_full {
    ($attempt:expr) => {
        |vm, step| match $attempt(vm, step) {
            Some(next) => next,
            None => (step.fallback)(vm, step),
        }
    };
}

mod attributes;
mod calls;
mod control;
mod functions;
mod fusion;
mod general;
mod handlers;
mod items;
mod namespaces;
mod operand;
mod operators;
mod selection;
mod table;
mod unchecked;
mod variables;

use std::cell::Cell;
use std::mem::{ManuallyDrop, replace};
use std::rc::Rc;

pub(super) use table::Steps;
pub(super) use unchecked::Next;
pub(crate) use unchecked::StepRef;

use self::operand::{Operand, STACK, set};
use self::table::Link;
use self::unchecked::{Place, Shortcut};
use super::Code;
use super::attributes::context_methods;
use crate::Vm;
use crate::code::{Opcode, OperandKind};
use crate::value::{Hint, Site, Str, Value, heap};

type Run = fn(&mut Vm, &Step) -> Next;

/// One instruction, perhaps fused with the loads before it and with the store or the branch after it.
struct Step {
    /// A step may change it, to suit the values that it meets.
    run: Cell<Run>,
    /// What runs if that declines.
    fallback: Run,
    /// Where it goes on; for a branch, if the condition does not hold.
    next: Link,
    /// Where a branch leads if the condition holds, and a loop at its end.
    if_true: Link,
    /// To the next instruction, which takes over after the general form, or after a frame that this step has started.
    after: Link,
    /// The operand that is next to the top of the stack, or would be.
    left: Operand,
    /// The one on top, or what a load reads.
    right: Operand,
    /// The place of the deepest operand, and its index.
    deepest: Place,
    base: u32,
    /// The place that is given the result.
    destination: Place,
    /// The slot that the argument names. Of two, it is the first, and the second is the `destination`.
    slot: Place,
    /// The frame's `top` with all operands stacked.
    top: u32,
    /// The instruction's index.
    at: u32,
    /// The index of the first instruction that is fused with it, or else the same.
    first: u32,
    /// The index of the store or the branch that is fused with it, or else the same.
    last: u32,
    arg: u32,
    opcode: Opcode,
    /// Whether a test's answer chooses the way on, and is not stored.
    branches: bool,
    /// The name that the instruction refers to, if any.
    name: Rc<Str>,
    hint: Hint,
    site: Site,
    callee: Shortcut,
    /// Whether it is for untraced code alone.
    is_fused: bool,
    /// The `serial` of its code.
    code: u64,
}

impl Step {
    /// An instruction in its general form, for a frame with this `top`.
    fn new(code: &Code, at: usize, top: u32, is_fused: bool) -> Self {
        use Opcode::*;
        let (op, following) = (code.ops[at], at as u32 + 1);
        let (inputs, outputs) = op.opcode.stack_use(op.arg);
        let base = top.wrapping_sub(inputs as u32);
        let top_after = base.wrapping_add(outputs as u32);
        let (link, place) = (|index| Link::new(index, top_after), |index| Place::new(code, index));
        let (next, if_true) = match op.opcode {
            PopJumpIfTrue | PopJumpIfNone => (following, op.arg),
            PopJumpIfFalse | PopJumpIfNotNone => (op.arg, following),
            JumpForward | JumpBackward | JumpBackwardNoInterrupt => (op.arg, 0),
            _ => (following, 0),
        };
        let name = match op.opcode.operand_kind() {
            OperandKind::Name { flag_bits } => &code.names[op.arg as usize >> flag_bits],
            _ if op.opcode == LoadSpecial => context_methods()[op.arg as usize],
            _ => &code.name,
        };
        let general = general::form_of(op.opcode);
        Self {
            run: Cell::new(general),
            fallback: general,
            next: link(next),
            if_true: if op.opcode == ForIter { Link::new(op.arg + 1, top) } else { link(if_true) },
            after: link(following),
            left: Operand::new(STACK, place(top.wrapping_sub(2))),
            right: Operand::new(STACK, place(top.wrapping_sub(1))),
            deepest: place(base),
            base,
            slot: place(if op.opcode.operand_kind() == OperandKind::SlotPair { op.arg >> 4 } else { op.arg }),
            destination: place(match op.opcode {
                StoreFast => op.arg,
                StoreFastLoadFast | StoreFastStoreFast => op.arg & 15,
                ForIter | CheckExcMatch | PushExcInfo | LoadAttr | LoadSpecial => top_after.wrapping_sub(1),
                _ => base,
            }),
            top,
            at: at as u32,
            first: at as u32,
            last: at as u32,
            arg: op.arg,
            opcode: op.opcode,
            branches: op.opcode.is_conditional_jump(),
            name: name.clone(),
            hint: Hint::default(),
            site: Site::default(),
            callee: Shortcut::default(),
            is_fused,
            code: code.serial,
        }
    }

    /// Goes on with another function, this time and from now on.
    #[inline(always)]
    fn switch_to(&self, vm: &mut Vm, run: Run) -> Next {
        self.run.set(run);
        run(vm, self)
    }

    /// Ends a step that has no result.
    #[inline(always)]
    fn go_on(&self, vm: &mut Vm) -> Next {
        self.next.follow(vm, self)
    }

    /// Ends a step with its result.
    #[inline(always)]
    fn deliver(&self, vm: &mut Vm, result: Value) -> Next {
        let old = replace(self.destination.of_mut(vm), result);
        self.let_go(vm, old)
    }

    /// Ends a test with its answer.
    #[inline(always)]
    fn decide(&self, vm: &mut Vm, holds: bool) -> Next {
        match (self.branches, holds) {
            (true, true) => self.if_true.follow(vm, self),
            (true, false) => self.go_on(vm),
            (false, _) => self.deliver(vm, holds.into()),
        }
    }

    /// Ends a store to an attribute, an item or a name. Its operands are shared, and it has yet to `release` them.
    #[inline(always)]
    fn end_store(&self, vm: &mut Vm, old: Value, release: impl FnOnce(&mut Vm)) -> Next {
        if old.is_last_owner() {
            return end_store_over_last(vm, self, old);
        }
        release(vm);
        self.let_go(vm, old)
    }

    /// Ends a step by releasing all its operands, and leaving this in place of the deepest.
    #[inline(always)]
    fn end_with(&self, vm: &mut Vm, result: Value) -> Next {
        let result = ManuallyDrop::new(result);
        heap::release_backwards(&mut vm.frame_mut().values[self.base as usize..self.top as usize]);
        set(self.deepest.of_mut(vm), ManuallyDrop::into_inner(result));
        if heap::has_pending() { self.pause(vm) } else { self.go_on(vm) }
    }

    /// Ends a step that has made a finaliser due.
    #[cold]
    fn pause(&self, vm: &mut Vm) -> Next {
        vm.frame_mut().at = self.last as usize;
        self.next.note_in_frame(vm);
        Next::PAUSE
    }

    /// Ends a step by dropping a value.
    #[inline(always)]
    fn let_go(&self, vm: &mut Vm, value: Value) -> Next {
        match value.into_last() {
            None => self.go_on(vm),
            Some(last) => let_die(vm, self, last),
        }
    }
}

#[inline(never)]
fn end_store_over_last(vm: &mut Vm, step: &Step, old: Value) -> Next {
    drop(old);
    // The general form stores the value once more, and knows when the operands die beside a finaliser.
    if heap::has_pending() { (step.fallback)(vm, step) } else { step.end_with(vm, Value::Null) }
}

#[inline(never)]
fn let_die(vm: &mut Vm, step: &Step, value: Value) -> Next {
    drop(value);
    if heap::has_pending() { step.pause(vm) } else { step.go_on(vm) }
}
