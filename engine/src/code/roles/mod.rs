//! The role analysis: what every stack entry and slot really holds before each instruction.
//!
//! CPython's instructions cast their operands without a check. The verifier uses this analysis to prove those
//! casts right on every path, and the jump analysis to tell whether they still are after a jump.

mod role;
mod slots;
mod stack;
mod step;

use std::rc::Rc;

pub(crate) use role::Role;
pub(crate) use stack::{Entry, Stack};

use super::{CODE_UNIT, CodeObject, Flaw, Handler, Instruction, Opcode};
use stack::Stacks;
use step::Step;

/// The analysis gives up after this many pushes and joins, which bounds its memory on hostile code.
const MAX_SIZE: usize = 1 << 21;

/// What a slot is sure to hold. Each state implies those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum SlotState {
    MaybeUnbound,
    Bound,
    Cell,
}

/// What is known of a frame before an instruction.
#[derive(Clone, Debug)]
pub(crate) struct State {
    pub(crate) stack: Stack,
    slots: Rc<[SlotState]>,
}

impl State {
    /// Whether every slot that holds a cell in `other` does so here.
    pub(crate) fn has_cells_of(&self, other: &State) -> bool {
        Rc::ptr_eq(&self.slots, &other.slots)
            || self.slots.iter().zip(&*other.slots).all(|(&ours, &theirs)| theirs != SlotState::Cell || ours == theirs)
    }
}

/// Who asks. A jump binds every slot, so only the verifier pays for tracking which are bound.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Purpose {
    Jumps,
    Verification,
}

#[derive(Debug)]
pub(crate) struct Roles {
    stacks: Stacks,
    /// By code unit; `None` in caches and unreachable code.
    states: Vec<Option<State>>,
    /// Instructions at which an exception from outside, such as a tracer's, reaches a handler with a cell missing.
    displaced_cells: Vec<u32>,
    /// The first reason found why the code is unsafe as it stands. The analysis goes on as well as it can.
    pub(crate) flaw: Option<(u32, Flaw)>,
}

impl Roles {
    pub(crate) fn new(code: &CodeObject, instructions: &[Instruction], purpose: Purpose) -> Roles {
        let units = code.bytecode.len() / CODE_UNIT as usize;
        let stacks = Stacks::with_capacity(instructions.len());
        let roles = Roles { stacks, states: vec![None; units], displaced_cells: Vec::new(), flaw: None };
        let mut flow = Flow { code, purpose, roles, changed: vec![false; units], sweep_again: false, position: 0 };
        flow.run(instructions);
        flow.roles.stacks.settle();
        flow.roles
    }

    pub(crate) fn at(&self, offset: u32) -> Option<&State> {
        self.states.get((offset / CODE_UNIT) as usize)?.as_ref()
    }

    /// The entries of a stack, top first.
    pub(crate) fn entries(&self, stack: Stack) -> impl Iterator<Item = Entry> {
        self.stacks.entries(stack)
    }

    /// Pairs each entry of `target` with the one that takes its place when `source` is cut to the same depth.
    pub(crate) fn replacements(&self, source: Stack, target: Stack) -> impl Iterator<Item = (Entry, Entry)> {
        self.stacks.differences(self.stacks.truncated(source, target.depth), target)
    }

    /// Whether the code that expects `expected` is safe with `actual` in its place.
    pub(crate) fn can_replace(&self, actual: Entry, expected: Entry) -> bool {
        let relied_on = |entry: Entry| self.stacks.is_relied_on(entry.origin);
        // An earlier jump may have put there anything that this test allows, so both sides are relaxed.
        let guaranteed = |entry: Entry| if relied_on(entry) { entry.role } else { entry.role.relaxed() };
        let needs_more_than_is_known =
            relied_on(expected) && matches!(expected.role, Role::Value | Role::Optional | Role::Unknown);
        guaranteed(actual).is_a(guaranteed(expected)) && (!needs_more_than_is_known || actual.origin == expected.origin)
    }

    pub(crate) fn raise_loses_cell(&self, offset: u32) -> bool {
        self.displaced_cells.contains(&offset)
    }

    fn report(&mut self, offset: u32, flaw: Flaw) {
        self.flaw.get_or_insert((offset, flaw));
    }
}

/// Spreads states along every edge until nothing changes.
struct Flow<'a> {
    code: &'a CodeObject,
    purpose: Purpose,
    roles: Roles,
    changed: Vec<bool>,
    sweep_again: bool,
    /// The offset of the instruction being followed.
    position: u32,
}

impl Flow<'_> {
    fn run(&mut self, instructions: &[Instruction]) {
        let bound = if self.purpose == Purpose::Jumps { usize::MAX } else { self.code.parameter_count() };
        let initial = |slot| if slot < bound { SlotState::Bound } else { SlotState::MaybeUnbound };
        self.arrive(0, State { stack: Stack::default(), slots: (0..self.code.slots.len()).map(initial).collect() });
        while std::mem::take(&mut self.sweep_again) {
            for (index, instruction) in instructions.iter().enumerate() {
                if self.roles.stacks.size() > MAX_SIZE {
                    self.roles.states.clear();
                    return self.roles.report(instruction.offset, Flaw::TooComplex);
                }
                if std::mem::take(&mut self.changed[(instruction.offset / CODE_UNIT) as usize]) {
                    self.follow(*instruction, instructions.get(index + 1));
                }
            }
        }
    }

    fn follow(&mut self, instruction: Instruction, next: Option<&Instruction>) {
        self.position = instruction.offset;
        let Some(before) = self.roles.at(instruction.offset).cloned() else { return };
        if let Some(handler) = self.code.handler_at(instruction.offset) {
            self.unwind(instruction, &before, handler);
        }
        let (inputs, outputs) = instruction.opcode.stack_use(instruction.arg);
        let Some(kept) = u64::from(before.stack.depth).checked_sub(inputs) else {
            return self.report(Flaw::StackUnderflow);
        };
        if kept + outputs > u64::from(self.code.stack_size).min(MAX_SIZE as u64) {
            return self.report(Flaw::StackOverflow);
        }
        let mut step =
            Step { code: self.code, purpose: self.purpose, roles: &mut self.roles, instruction, state: before };
        step.apply(next);
        let (jumped, fallen) = step.outcomes();
        if let Some(target) = instruction.jump_target() {
            self.arrive(target, jumped);
        }
        if instruction.opcode.falls_through() {
            self.arrive(instruction.next_offset(), fallen);
        }
    }

    /// Follows the edge to a handler. A tracer can raise at any instruction, so all of them have one.
    fn unwind(&mut self, instruction: Instruction, before: &State, handler: Handler) {
        let consumed = step::consumed_on_error(instruction);
        if u64::from(before.stack.depth) < u64::from(handler.depth) + consumed.unwrap_or(0) {
            return self.report(Flaw::HandlerTooDeep);
        }
        let mut dropped = self.roles.entries(before.stack).take((before.stack.depth - handler.depth) as usize);
        let loses_cell = dropped
            .any(|entry| matches!(entry.role, Role::SavedCell(slot) if before.slots[slot as usize] != SlotState::Cell));
        drop(dropped);
        if loses_cell && consumed.is_none() {
            // The compiler counts on such an instruction never raising, so the handler must not allow for it.
            return self.roles.displaced_cells.push(instruction.offset);
        }
        if handler.depth + u32::from(handler.push_lasti) >= self.code.stack_size {
            return self.report(Flaw::StackOverflow);
        }
        let stacks = &mut self.roles.stacks;
        let mut stack = stacks.truncated(before.stack, handler.depth);
        let pushed = [Role::Lasti, Role::Exception];
        let pushed = &pushed[usize::from(!handler.push_lasti)..];
        if self.already_covers(handler.target, stack, pushed, before) {
            return;
        }
        for &role in pushed {
            self.roles.stacks.create(&mut stack, role, None);
        }
        self.arrive(handler.target, State { stack, slots: before.slots.clone() });
    }

    /// The usual case of an edge to a handler: it brings just what the previous instruction's did.
    fn already_covers(&self, target: u32, kept: Stack, pushed: &[Role], before: &State) -> bool {
        self.roles.at(target).is_some_and(|known| {
            Rc::ptr_eq(&known.slots, &before.slots)
                && known.stack.depth == kept.depth + pushed.len() as u32
                && (kept.depth == 0 || self.roles.stacks.truncated(known.stack, kept.depth) == kept)
                && pushed.iter().rev().zip(self.roles.entries(known.stack)).all(|(&role, entry)| role == entry.role)
        })
    }

    fn arrive(&mut self, offset: u32, arriving: State) {
        let unit = (offset / CODE_UNIT) as usize;
        let Some(place) = self.roles.states.get_mut(unit) else { return self.report(Flaw::RunsOffTheEnd) };
        match place {
            None => *place = Some(arriving),
            Some(known) if known.stack.depth != arriving.stack.depth => return self.report(Flaw::TwoDepths),
            Some(known) => {
                let Some(stack) = self.roles.stacks.join(known.stack, arriving.stack) else {
                    return self.report(Flaw::DanglingBorrow);
                };
                let pairs = || known.slots.iter().zip(&*arriving.slots);
                if !Rc::ptr_eq(&known.slots, &arriving.slots) && pairs().any(|(old, new)| new < old) {
                    known.slots = pairs().map(|(&old, &new)| old.min(new)).collect();
                } else if stack == known.stack {
                    return;
                }
                known.stack = stack;
            }
        }
        self.changed[unit] = true;
        self.sweep_again |= offset <= self.position;
    }

    fn report(&mut self, flaw: Flaw) {
        self.roles.report(self.position, flaw);
    }
}

/// Whether `instruction` completes what `previous` began, so that nothing may enter the code between them.
pub(crate) fn is_continuation(previous: Instruction, instruction: Instruction, top: Option<Role>) -> bool {
    let tests_for_none = matches!(instruction.opcode, Opcode::PopJumpIfNone | Opcode::PopJumpIfNotNone);
    previous.opcode == Opcode::ExtendedArg && previous.arg != 0 || tests_for_none && top == Some(Role::MaybeException)
}
