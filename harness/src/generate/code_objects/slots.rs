//! Changes to the layout of a frame.

use framediff_engine::code::{Opcode, Slot, SlotKind};

use super::instructions;
use crate::generate::dice::Dice;
use crate::listing::{Item, Op, Operand, Section, variable_name};

/// A slot's name in the listing that stands for `variable` and that no slot has yet.
pub(super) fn new_name(section: &Section, variable: &str) -> String {
    let is_free = |name: &String| section.slots.iter().all(|slot| slot.name != *name);
    let numbered = (2..).map(|number| format!("{variable}#{number}"));
    std::iter::once(variable.to_owned()).chain(numbered).find(is_free).expect("there is always another number")
}

/// Gives one slot the name of another.
pub(super) fn share_a_name(section: &mut Section, dice: &mut Dice) {
    let Some(model) = dice.any(section.slots.iter()) else { return };
    let new = new_name(section, variable_name(&model.name));
    let index = dice.below(section.slots.len());
    let old = std::mem::replace(&mut section.slots[index].name, new.clone());
    for op in section.ops_mut() {
        let used = match &mut op.operand {
            Operand::Slot(slot) => vec![slot],
            Operand::SlotPair(first, second) => vec![first, second],
            _ => continue,
        };
        used.into_iter().filter(|slot| **slot == old).for_each(|slot| slot.clone_from(&new));
    }
}

/// Flips a bit that the bytecode does not depend on. A local called a cell then holds none.
pub(super) fn change_a_kind(section: &mut Section, dice: &mut Dice) {
    let bits =
        [SlotKind::HIDDEN, SlotKind::HIDDEN, SlotKind::HIDDEN, SlotKind::CELL, SlotKind::KEYWORD, SlotKind::VARIADIC];
    for _ in 0..dice.between(1, 2) {
        let index = dice.below(section.slots.len());
        if let Some(slot) = section.slots.get_mut(index) {
            slot.kind.toggle(*dice.pick(&bits));
        }
    }
}

/// Adds slots before the other locals; at times so many that those need a prefix.
pub(super) fn add_unused(section: &mut Section, dice: &mut Dice) {
    let position = section
        .slots
        .iter()
        .take_while(|slot| slot.kind.intersects(SlotKind::POSITIONAL | SlotKind::KEYWORD | SlotKind::VARIADIC))
        .count();
    instructions::split_pairs(section);
    if dice.chance(20) {
        let many = (0..260).map(|number| Slot { name: format!("v{number}"), kind: SlotKind::LOCAL });
        section.slots.splice(position..position, many);
        return;
    }
    for _ in 0..dice.between(1, 3) {
        let variable = dice.any(section.slots.iter()).map_or("x", |slot| variable_name(&slot.name));
        let name = new_name(section, variable);
        let kind = SlotKind::LOCAL | *dice.pick(&[SlotKind::empty(), SlotKind::HIDDEN, SlotKind::CELL]);
        if kind.contains(SlotKind::CELL) && dice.chance(70) {
            let copies = section.ops().next().is_some_and(|op| op.opcode == Opcode::CopyFreeVars);
            section.items.insert(usize::from(copies), Item::Op(Op::new(Opcode::MakeCell, Operand::Slot(name.clone()))));
        }
        section.slots.insert(position, Slot { name, kind });
    }
}
