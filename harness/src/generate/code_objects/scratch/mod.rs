//! Code objects written instruction by instruction, safe by construction.

mod pieces;

use framediff_engine::code::{CodeFlags, Opcode, Slot, SlotKind};
use serde_json::Value;

use crate::generate::dice::Dice;
use crate::listing::{Guard, Item, Label, Listing, Mark, Op, Operand, Place, Section};

/// Few names, so that slots, extras and the script's keys collide.
const NAMES: [&str; 4] = ["a", "b", "x", "v"];
const MAX_SECTIONS: usize = 4;

pub(super) fn generate(mut dice: Dice) -> Listing {
    let mut sections = Vec::new();
    Writer::write(&mut dice, &mut sections, None);
    Listing { sections }
}

/// Where exceptions go at the moment.
#[derive(Clone, Copy)]
struct Protection {
    target: Label,
    depth: u32,
    push_lasti: bool,
}

/// Writes one code object. Between pieces, every slot of the cell kind holds a cell.
struct Writer<'a, 'bytes> {
    dice: &'a mut Dice<'bytes>,
    /// Those finished or begun, for nested functions to add to.
    sections: &'a mut Vec<Section>,
    section: Section,
    depth: u32,
    nesting: u32,
    line: i32,
    /// Whether the next instruction starts `line`.
    line_pending: bool,
    labels: Label,
    /// With the label at which its range began.
    protection: Option<(Label, Protection)>,
}

impl Writer<'_, '_> {
    /// Adds a function with this many free variables, or else the module, and returns its id.
    fn write(dice: &mut Dice, sections: &mut Vec<Section>, free_variables: Option<usize>) -> u32 {
        let id = sections.len() as u32;
        sections.push(Section::default());
        let name = if id == 0 { "<module>".to_owned() } else { format!("f{id}") };
        let section = Section { id, name, first_line: 1, ..Section::default() };
        let mut writer = Writer {
            dice,
            sections,
            section,
            depth: 0,
            nesting: 0,
            line: 1,
            line_pending: false,
            labels: 0,
            protection: None,
        };
        writer.lay_out(free_variables);
        writer.prologue();
        writer.body();
        sections[id as usize] = writer.section;
        id
    }

    fn lay_out(&mut self, free_variables: Option<usize>) {
        if free_variables.is_some() {
            let usual = CodeFlags::OPTIMIZED | CodeFlags::NEWLOCALS;
            self.section.flags = *self.dice.pick(&[usual, usual, usual, CodeFlags::OPTIMIZED, CodeFlags::NEWLOCALS]);
            self.section.flags.set(CodeFlags::GENERATOR, self.dice.chance(40));
            self.section.parameters[0] = self.dice.below(3) as u32;
        }
        for index in 0..self.section.parameters[0] + self.dice.between(1, 3) as u32 {
            let mut kind = SlotKind::LOCAL;
            kind.set(SlotKind::POSITIONAL | SlotKind::KEYWORD, index < self.section.parameters[0]);
            kind.set(SlotKind::CELL, self.dice.chance(20));
            kind.set(SlotKind::HIDDEN, self.dice.chance(20));
            self.add_slot(kind);
        }
        (0..self.dice.below(3)).for_each(|_| self.add_slot(SlotKind::CELL));
        (0..free_variables.unwrap_or(0)).for_each(|_| self.add_slot(SlotKind::FREE));
    }

    fn add_slot(&mut self, kind: SlotKind) {
        let variable = *self.dice.pick(&NAMES);
        let name = super::slots::new_name(&self.section, variable);
        self.section.slots.push(Slot { name, kind });
    }

    fn prologue(&mut self) {
        let of_kind = |kind| self.section.slots.iter().filter(move |slot| slot.kind.contains(kind));
        let cells: Vec<_> = of_kind(SlotKind::CELL).map(|slot| slot.name.clone()).collect();
        if let free @ 1.. = of_kind(SlotKind::FREE).count() {
            self.plain(Opcode::CopyFreeVars, free as u32);
        }
        cells.into_iter().for_each(|cell| self.emit(Opcode::MakeCell, Operand::Slot(cell)));
        self.line_pending = true;
        if self.is_generator() {
            self.bare(&[Opcode::ReturnGenerator, Opcode::PopTop]);
        }
        self.plain(Opcode::Resume, 0);
    }

    fn body(&mut self) {
        self.block();
        if self.section.id == 0 {
            pieces::call_a_function(self);
        }
        self.block();
        self.next_line();
        pieces::value(self);
        self.bare(&[Opcode::ReturnValue]);
    }

    fn block(&mut self) {
        self.nesting += 1;
        for _ in 0..self.dice.between(1, if self.nesting == 1 { 4 } else { 2 }) {
            self.next_line();
            pieces::any(self);
        }
        self.nesting -= 1;
    }

    /// Mostly starts a new line, but a piece may share a line, so that lines start with any stack.
    fn next_line(&mut self) {
        if !self.dice.chance(15) {
            self.line += 1;
            self.line_pending = true;
        }
    }

    fn is_generator(&self) -> bool {
        self.section.flags.contains(CodeFlags::GENERATOR)
    }

    fn has_room_for_a_function(&self) -> bool {
        self.sections.len() < MAX_SECTIONS
    }

    /// A slot that holds a cell, or one that does not.
    fn slot(&mut self, cell: bool) -> Option<Operand> {
        let suits = |slot: &&Slot| slot.kind.intersects(SlotKind::CELL | SlotKind::FREE) == cell;
        self.dice.any(self.section.slots.iter().filter(suits)).map(|slot| Operand::Slot(slot.name.clone()))
    }

    fn emit(&mut self, opcode: Opcode, operand: Operand) {
        let mut op = Op::new(opcode, operand);
        self.depth = (i64::from(self.depth) + op.stack_effect()) as u32;
        op.marks
            .extend(std::mem::take(&mut self.line_pending).then_some(Mark { unit: 0, place: Place::line(self.line) }));
        self.section.items.push(Item::Op(op));
    }

    fn plain(&mut self, opcode: Opcode, arg: u32) {
        self.emit(opcode, Operand::Number(arg));
    }

    fn bare(&mut self, opcodes: &[Opcode]) {
        opcodes.iter().for_each(|&opcode| self.plain(opcode, 0));
    }

    fn constant(&mut self, value: Value) {
        self.emit(Opcode::LoadConst, Operand::Constant(value));
    }

    /// Pushes a global or builtin, and the NULL for calling it.
    fn callable(&mut self, name: &str) {
        self.emit(Opcode::LoadGlobal, Operand::Name(name.to_owned(), 1));
    }

    fn new_label(&mut self) -> Label {
        self.labels += 1;
        self.labels
    }

    fn jump(&mut self, opcode: Opcode, label: Label) {
        self.emit(opcode, Operand::Label(label));
    }

    fn place(&mut self, label: Label, depth: u32) {
        self.section.items.push(Item::Label(label));
        self.depth = depth;
    }

    /// Ends the current range and starts one for `protection`. Returns the one before.
    fn protect(&mut self, protection: Option<Protection>) -> Option<Protection> {
        let here = self.new_label();
        self.place(here, self.depth);
        let (start, ended) = std::mem::replace(&mut self.protection, protection.map(|next| (here, next)))?;
        let Protection { target, depth, push_lasti } = ended;
        self.section.guards.push(Guard { start, end: here, target, depth, push_lasti });
        Some(ended)
    }
}
