//! Makes steps from instructions. In untraced code an instruction reads variables and constants where they are, and
//! stores or branches on its result, so that `if a < b` or `x = y + 1` is one step.
//!
//! No Python code can look at the frame halfway through such a run. A tracer, or a jump into the middle, gets other steps.

use smallvec::SmallVec;

use super::operand::{CONSTANT, Operand, SLOT};
use super::selection::{self, Outcome};
use super::table::Link;
use super::unchecked::{Place, StepStore};
use super::{Step, general};
use crate::code::Opcode::*;
use crate::interpreter::Code;

/// A run of loads is cut once it is this long.
const MOST_LOADS: usize = 8;

/// A value that is yet to be put on the stack, and its place there.
struct Load(Operand, Place);

/// The instructions from some index on that only load, or do nothing.
struct Loads<'a> {
    code: &'a Code,
    loads: SmallVec<[Load; 4]>,
    /// The instruction after them, and the frame's `top` there.
    at: usize,
    top: u32,
}

impl<'a> Loads<'a> {
    fn new(code: &'a Code, at: usize, top: u32) -> Self {
        Self { code, loads: SmallVec::new(), at, top }
    }

    /// Takes in the next instruction, if it is a plain load.
    fn add_load(&mut self) -> bool {
        let op = self.code.ops[self.at];
        match op.opcode {
            LoadFast | LoadFastBorrow => self.add_slot(op.arg),
            LoadFastLoadFast | LoadFastBorrowLoadFastBorrow => {
                self.add_slot(op.arg >> 4);
                self.add_slot(op.arg & 15);
            }
            Copy => self.add_slot(self.top.wrapping_sub(op.arg)),
            LoadConst => self.add_constant(self.code.constants[op.arg as usize].clone()),
            LoadSmallInt => self.add_constant(op.arg.into()),
            _ => return false,
        }
        self.at += 1;
        true
    }

    /// Passes over the next instruction, if it does nothing in untraced code. A free place holds NULL already.
    fn skip_idle(&mut self) -> bool {
        let op = self.code.ops[self.at];
        match op.opcode {
            JumpForward => self.at = (op.arg as usize).max(self.at + 1),
            PushNull => (self.at, self.top) = (self.at + 1, self.top + 1),
            Nop | NotTaken | ExtendedArg | Resume => self.at += 1,
            _ => return false,
        }
        true
    }

    fn add_slot(&mut self, index: u32) {
        let place = Place::new(self.code, index);
        let copied = self.loads.iter().find(|load| load.1 == place).map(|load| load.0.clone());
        self.add(copied.unwrap_or_else(|| Operand::new(SLOT, place)));
    }

    fn add_constant(&mut self, constant: crate::value::Value) {
        self.add(Operand { source: CONSTANT, place: Place::new(self.code, self.top), constant });
    }

    fn add(&mut self, operand: Operand) {
        self.loads.push(Load(operand, Place::new(self.code, self.top)));
        self.top += 1;
    }

    /// Makes `step` stack the last two loads, or the only one.
    fn stack_by(&mut self, step: &mut Step) {
        Load(step.right, step.destination) = self.loads.pop().expect("there is a load");
        *step.run.get_mut() = match self.loads.pop() {
            Some(first) => {
                Load(step.left, step.deepest) = first;
                selection::double_load(step)
            }
            None => selection::transfer(step),
        };
    }

    /// The step for the instruction after the loads. It takes over those that it can do without.
    fn consumer(&mut self) -> Step {
        let mut step = Step::new(self.code, self.at, self.top, true);
        let (operand_count, outcome) = selection::shape(&step, self.code);
        for operand in [&mut step.right, &mut step.left].into_iter().take(operand_count) {
            // A `COPY` of another operand would be read after that is consumed.
            let fits = |Load(loaded, place): &Load| {
                *place == operand.place && (loaded.source == CONSTANT || loaded.place < step.deepest)
            };
            if !self.loads.last().is_some_and(fits) {
                break;
            }
            *operand = self.loads.remove(self.loads.len() - 1).0;
            step.fallback = general::after_loads;
        }
        absorb_follower(self.code, &mut step, outcome);
        step.run.set(selection::untraced(&step, self.code));
        step
    }
}

/// The step for just the instruction at an index.
pub(super) fn single(code: &Code, at: usize, top: u32) -> Step {
    let (mut step, mut loads) = (Step::new(code, at, top, false), Loads::new(code, at, top));
    if loads.add_load() {
        loads.stack_by(&mut step);
    } else {
        step.run.set(selection::traced(&step, code));
    }
    step
}

/// The first of the untraced steps for the loads from an index on, and for the instruction after them.
pub(super) fn fused(code: &Code, store: &StepStore, at: usize, top: u32) -> Step {
    let mut loads = Loads::new(code, at, top);
    while loads.loads.len() < MOST_LOADS && (loads.add_load() || loads.skip_idle()) {}
    let loader = |next| Step { next, ..Step::new(code, at, top, true) };
    let mut step = if loads.loads.len() < MOST_LOADS {
        Step { first: at as u32, ..loads.consumer() }
    } else {
        let mut last = loader(Link::new(loads.at as u32, loads.top));
        loads.stack_by(&mut last);
        last
    };
    while !loads.loads.is_empty() {
        step = loader(Link::direct(store.keep(step)));
        loads.stack_by(&mut step);
    }
    step
}

/// Takes in the store or the branch that consumes a step's result.
fn absorb_follower(code: &Code, step: &mut Step, outcome: Outcome) {
    let at = step.at as usize + 1;
    if let (Some(StoreFast), Outcome::Value | Outcome::Answer)
    | (Some(PopJumpIfFalse | PopJumpIfTrue), Outcome::Answer) = (code.ops.get(at).map(|op| op.opcode), outcome)
    {
        let Step { next, if_true, destination, last, branches, .. } = Step::new(code, at, step.next.top, true);
        (step.next, step.destination, step.last, step.branches) = (next, destination, last, branches);
        if branches {
            step.if_true = if_true;
        }
    }
}
