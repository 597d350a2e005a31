//! The instructions that read and write slots.

use std::rc::Rc;

use super::step::Step;
use super::{Purpose, Role, SlotState};
use crate::code::{Flaw, Instruction, Opcode};

impl Step<'_> {
    pub(super) fn access_slots(&mut self) {
        use Opcode::*;
        let Instruction { opcode, arg, .. } = self.instruction;
        let (first, second) = (arg >> 4, arg & 15);
        match opcode {
            LoadFast | LoadFastBorrow => self.load(arg, opcode == LoadFastBorrow),
            LoadFastLoadFast | LoadFastBorrowLoadFastBorrow => {
                self.load(first, opcode == LoadFastBorrowLoadFastBorrow);
                self.load(second, opcode == LoadFastBorrowLoadFastBorrow);
            }
            LoadFastCheck => {
                let known = self.slot(arg).max(SlotState::Bound);
                self.set_slot(arg, known);
                self.load(arg, false);
            }
            LoadFastAndClear => {
                let saved = if self.slot(arg) == SlotState::Cell { Role::SavedCell(arg) } else { Role::Optional };
                self.overwrite(arg, SlotState::MaybeUnbound);
                self.push(saved);
            }
            StoreFast => self.store(arg),
            StoreFastLoadFast => {
                self.store(first);
                self.load(second, false);
            }
            StoreFastStoreFast => {
                self.store(first);
                self.store(second);
            }
            DeleteFast => self.overwrite(arg, SlotState::MaybeUnbound),
            MakeCell => self.overwrite(arg, SlotState::Cell),
            CopyFreeVars => {
                let slots = self.state.slots.len() as u32;
                (slots.saturating_sub(arg)..slots).for_each(|slot| self.set_slot(slot, SlotState::Cell));
            }
            _ => {
                if self.slot(arg) != SlotState::Cell {
                    self.report(Flaw::NotACell);
                }
                self.consume_into(Role::Value);
            }
        }
    }

    fn slot(&mut self, slot: u32) -> SlotState {
        self.state.slots.get(slot as usize).copied().unwrap_or_else(|| {
            self.report(Flaw::BadArgument);
            SlotState::MaybeUnbound
        })
    }

    fn set_slot(&mut self, slot: u32, state: SlotState) {
        let state = if self.purpose == Purpose::Jumps { state.max(SlotState::Bound) } else { state };
        if self.slot(slot) != state
            && let Some(place) = Rc::make_mut(&mut self.state.slots).get_mut(slot as usize)
        {
            *place = state;
        }
    }

    fn load(&mut self, slot: u32, borrow: bool) {
        let state = self.slot(slot);
        if state == SlotState::MaybeUnbound {
            self.report(Flaw::MaybeUnbound);
        }
        self.push_borrowed(if state == SlotState::Cell { Role::Cell } else { Role::Value }, borrow.then_some(slot));
    }

    fn store(&mut self, slot: u32) {
        let (wanted, state) = match self.role_at(0) {
            saved @ Role::SavedCell(owner) if owner == slot => (saved, SlotState::Cell),
            role if role.is_a(Role::Value) => (Role::Value, SlotState::Bound),
            _ => (Role::Optional, SlotState::MaybeUnbound),
        };
        if self.take(wanted).borrowed_from.is_some() {
            self.report(Flaw::DanglingBorrow);
        }
        self.overwrite(slot, state);
    }

    fn overwrite(&mut self, slot: u32, state: SlotState) {
        if self.purpose == Purpose::Verification
            && self.roles.entries(self.state.stack).any(|entry| entry.borrowed_from == Some(slot))
        {
            self.report(Flaw::DanglingBorrow);
        }
        self.set_slot(slot, state);
    }
}
