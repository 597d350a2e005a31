//! Changes to the exception table.

use framediff_engine::code::Opcode;

use super::position_in_body;
use crate::generate::dice::Dice;
use crate::listing::{Guard, Item, Label, Mark, Op, Operand, Place, Section};

fn position_of(section: &Section, label: Label) -> usize {
    section.items.iter().position(|item| *item == Item::Label(label)).unwrap_or(0)
}

fn label_at(section: &mut Section, position: usize) -> Label {
    let label = section.unused_label();
    section.items.insert(position, Item::Label(label));
    label
}

/// A new label within the guard's range.
fn label_within(section: &mut Section, guard: Guard, dice: &mut Dice) -> Label {
    let (start, end) = (position_of(section, guard.start), position_of(section, guard.end));
    label_at(section, dice.between(start + 1, end.max(start + 1)))
}

/// Cuts ranges into pieces, some of them empty, at times so many that CPython bisects the table.
pub(super) fn split(section: &mut Section, dice: &mut Dice) {
    for _ in 0..*dice.pick(&[1, 2, 4, 14]) {
        let index = dice.below(section.guards.len());
        let Some(&guard) = section.guards.get(index) else { return };
        let middle = label_within(section, guard, dice);
        section.guards.splice(index..=index, [Guard { end: middle, ..guard }, Guard { start: middle, ..guard }]);
    }
}

/// Lays a part of one range over it again, with a handler of its own.
pub(super) fn overlap(section: &mut Section, dice: &mut Dice) {
    let Some(guard) = dice.any(section.guards.iter().copied()) else { return };
    let start = if dice.chance(50) { guard.start } else { label_within(section, guard, dice) };
    let overlapping = with_new_handler(section, start, guard.end, dice);
    section.guards.insert(dice.below(section.guards.len() + 1), overlapping);
}

/// Covers any stretch of the body, whatever ranges it already has.
pub(super) fn catch_all(section: &mut Section, dice: &mut Dice) {
    let start = position_in_body(section, dice);
    let end = label_at(section, dice.between(start, section.items.len()));
    let start = label_at(section, start);
    let guard = with_new_handler(section, start, end, dice);
    section.guards.push(guard);
}

pub(super) fn remove(section: &mut Section, dice: &mut Dice) {
    if !section.guards.is_empty() {
        section.guards.remove(dice.below(section.guards.len()));
    }
}

/// Adds a handler that empties the stack and raises again or returns the exception.
fn with_new_handler(section: &mut Section, start: Label, end: Label, dice: &mut Dice) -> Guard {
    let (target, push_lasti) = (label_at(section, section.items.len()), dice.chance(50));
    let mut last = match dice.below(3) {
        0 if !push_lasti => Op::new(Opcode::ReturnValue, Operand::Number(0)),
        1 => Op::new(Opcode::RaiseVarargs, Operand::Number(1)),
        _ => Op::new(Opcode::Reraise, Operand::Number(u32::from(push_lasti && dice.chance(70)))),
    };
    let place = Place::line(section.first_line + dice.below(12) as i32);
    last.marks.extend(dice.chance(70).then_some(Mark { unit: 0, place }));
    section.items.push(Item::Op(last));
    Guard { start, end, target, depth: 0, push_lasti }
}
