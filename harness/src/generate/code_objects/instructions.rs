//! Changes to the instructions themselves.

use framediff_engine::code::{Opcode, intrinsic_1};

use super::position_in_body;
use crate::generate::dice::Dice;
use crate::listing::{Item, Op, Operand, Section};

/// Puts chains of `EXTENDED_ARG 0` before some instructions, with the line starting before or after them.
pub(super) fn add_prefixes(section: &mut Section, dice: &mut Dice) {
    for mut item in std::mem::take(&mut section.items) {
        if let Item::Op(op) = &mut item
            && op.opcode.has_arg()
            && op.opcode != Opcode::Resume
            && dice.chance(15)
        {
            let mut first = Op::new(Opcode::ExtendedArg, Operand::Number(0));
            if dice.chance(70) {
                first.marks = std::mem::take(&mut op.marks);
            }
            section.items.push(Item::Op(first));
            section.items.extend(vec![Item::plain(Opcode::ExtendedArg, 0); *dice.pick(&[0, 0, 1, 2, 4])]);
        }
        section.items.push(item);
    }
}

/// Adds instructions that do nothing; at times enough to give the jumps across them a real prefix.
pub(super) fn pad(section: &mut Section, dice: &mut Dice) {
    for _ in 0..dice.between(1, 3) {
        let filler = Item::plain(*dice.pick(&[Opcode::Nop, Opcode::NotTaken]), 0);
        let (position, count) = (position_in_body(section, dice), *dice.pick(&[1, 1, 1, 2, 3, 9, 70, 260]));
        section.items.splice(position..position, vec![filler; count]);
    }
}

/// Jumps over dead code, or out to the end of the code and back. Either makes a jump target in mid-line.
pub(super) fn add_detours(section: &mut Section, dice: &mut Dice) {
    let jump = |opcode, label| Item::Op(Op::new(opcode, Operand::Label(label)));
    for _ in 0..dice.between(1, 3) {
        let (position, back) = (position_in_body(section, dice), section.unused_label());
        let inserted = if dice.chance(50) {
            let mut dead = Op::new(Opcode::Nop, Operand::Number(0));
            dead.marks.extend(dice.any(section.ops().flat_map(|op| &op.marks)));
            vec![jump(Opcode::JumpForward, back), Item::Op(dead), Item::Label(back)]
        } else {
            let home = *dice.pick(&[Opcode::JumpBackward, Opcode::JumpBackwardNoInterrupt]);
            section.items.extend([Item::Label(back + 1), jump(home, back)]);
            vec![jump(Opcode::JumpForward, back + 1), Item::Label(back)]
        };
        section.items.splice(position..position, inserted);
    }
}

/// Exchanges one kind of fast load for another throughout, or one of them for a riskier kind.
pub(super) fn vary_loads(section: &mut Section, dice: &mut Dice) {
    const LOADS: [Opcode; 3] = [Opcode::LoadFastCheck, Opcode::LoadFast, Opcode::LoadFastBorrow];
    split_pairs(section);
    let mut loads: Vec<_> = section.ops_mut().filter(|op| LOADS.contains(&op.opcode)).collect();
    let (kind, chosen) = (*dice.pick(&LOADS), dice.below(loads.len()));
    for (index, op) in loads.iter_mut().enumerate() {
        if kind == Opcode::LoadFastCheck || index == chosen {
            op.opcode = kind;
        }
    }
}

/// Replaces each instruction that names two slots, which reaches only the first 16, with two instructions.
pub(super) fn split_pairs(section: &mut Section) {
    for item in std::mem::take(&mut section.items) {
        let Item::Op(Op { opcode, operand: Operand::SlotPair(first, second), marks, .. }) = item else {
            section.items.push(item);
            continue;
        };
        let (a, b) = match opcode {
            Opcode::StoreFastStoreFast => (Opcode::StoreFast, Opcode::StoreFast),
            Opcode::StoreFastLoadFast => (Opcode::StoreFast, Opcode::LoadFast),
            Opcode::LoadFastLoadFast => (Opcode::LoadFast, Opcode::LoadFast),
            _ => (Opcode::LoadFastBorrow, Opcode::LoadFastBorrow),
        };
        let halves = [Op { marks, ..Op::new(a, Operand::Slot(first)) }, Op::new(b, Operand::Slot(second))];
        section.items.extend(halves.map(Item::Op));
    }
}

/// Runs the whole body on top of extra entries. CPython's model of the stack goes wrong at 11 and overflows at 22.
pub(super) fn deepen_stack(section: &mut Section, dice: &mut Dice) {
    let extra = *dice.pick(&[1, 2, 3, 7, 9, 10, 11, 17, 19, 20, 23, 30]);
    let body = section.body_start();
    for item in section.items.split_off(body) {
        if section.items.len() == body {
            section.items.extend((0..extra).map(|number| Item::plain(Opcode::LoadSmallInt, number)));
        }
        if item.op().is_some_and(|op| op.opcode == Opcode::ReturnValue) {
            section.items.push(Item::plain(Opcode::Swap, extra + 1));
            section.items.extend((0..extra).map(|_| Item::plain(Opcode::PopTop, 0)));
        }
        section.items.push(item);
    }
    // A generator's outermost handler also covers the code that pushes the extra entries.
    let outermost = section.items.windows(2).find_map(|pair| match pair {
        [Item::Label(label), Item::Op(Op { opcode: Opcode::CallIntrinsic1, operand, .. })] => {
            (*operand == Operand::Number(intrinsic_1::STOPITERATION_ERROR)).then_some(*label)
        }
        _ => None,
    });
    section.guards.iter_mut().filter(|guard| Some(guard.target) != outermost).for_each(|guard| guard.depth += extra);
}
