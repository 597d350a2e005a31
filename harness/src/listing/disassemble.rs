//! From a compiled code object to a listing that behaves the same. Columns and docstrings are left out.

use std::collections::BTreeSet;

use framediff_engine::code::{CODE_UNIT, CodeFlags, CodeObject, Instruction, Opcode, OperandKind, Slot};

use super::{Guard, Item, Listing, Mark, Op, Operand, Place, Section, constant};

impl Listing {
    /// Lists the compiler's output.
    ///
    /// # Panics
    /// If an instruction's argument is out of range.
    pub fn of(module: &CodeObject) -> Listing {
        let mut listing = Listing { sections: Vec::new() };
        listing.add_section(module);
        listing
    }

    fn add_section(&mut self, code: &CodeObject) -> u32 {
        let id = self.sections.len() as u32;
        self.sections.push(Section::default());
        let mut add_section = |nested: &CodeObject| self.add_section(nested);
        let constants: Vec<_> = code.constants.iter().map(|it| constant::to_json(it, &mut add_section)).collect();
        let ranges = code.handlers().flat_map(|handler| [handler.start, handler.end, handler.target]);
        let offsets: BTreeSet<_> = code.instructions().filter_map(|i| i.jump_target()).chain(ranges).collect();
        let reader = Reader { code, constants, slots: distinct_slots(code), labelled: offsets.into_iter().collect() };
        self.sections[id as usize] = Section {
            id,
            name: code.name.clone(),
            first_line: code.first_line,
            flags: code.flags - CodeFlags::HAS_DOCSTRING,
            parameters: [code.arg_count, code.positional_only_count, code.keyword_only_count],
            items: reader.items(),
            guards: reader.guards(),
            slots: reader.slots,
            text_line: 0,
        };
        id
    }
}

fn distinct_slots(code: &CodeObject) -> Vec<Slot> {
    let mut slots = code.slots.clone();
    for (index, slot) in slots.iter_mut().enumerate() {
        if code.slots[..index].iter().any(|earlier| earlier.name == slot.name) {
            slot.name += &format!("#{index}");
        }
    }
    slots
}

struct Reader<'a> {
    code: &'a CodeObject,
    constants: Vec<serde_json::Value>,
    slots: Vec<Slot>,
    /// The offsets that have labels, in order.
    labelled: Vec<u32>,
}

impl Reader<'_> {
    fn label(&self, offset: u32) -> u32 {
        self.labelled.partition_point(|&labelled| labelled < offset) as u32
    }

    fn label_at(&self, offset: u32) -> Option<Item> {
        self.labelled.binary_search(&offset).ok().map(|label| Item::Label(label as u32))
    }

    fn items(&self) -> Vec<Item> {
        let mut items = Vec::with_capacity(self.code.bytecode.len() / CODE_UNIT as usize);
        let mut ranges = self.code.lines().peekable();
        for instruction in self.code.instructions() {
            items.extend(self.label_at(instruction.offset));
            if instruction.opcode != Opcode::ExtendedArg {
                let mut op = Op::new(instruction.opcode, self.operand(instruction));
                let range = std::iter::from_fn(|| ranges.next_if(|range| range.start <= instruction.offset)).last();
                op.marks
                    .extend(range.map(|range| Mark { unit: 0, place: range.line.map_or(Place::None, Place::line) }));
                items.push(Item::Op(op));
            }
        }
        items.extend(self.label_at(self.code.bytecode.len() as u32));
        items
    }

    fn operand(&self, instruction: Instruction) -> Operand {
        let arg = instruction.arg;
        let slot = |index: u32| self.slots[index as usize].name.clone();
        match instruction.opcode.operand_kind() {
            // Its argument serves only branch monitoring, and would go stale as instructions move.
            OperandKind::Number if instruction.opcode == Opcode::EndAsyncFor => Operand::Number(0),
            OperandKind::Number => Operand::Number(arg),
            OperandKind::Nothing => Operand::Number(0),
            OperandKind::Constant => Operand::Constant(self.constants[arg as usize].clone()),
            OperandKind::Name { flag_bits } => {
                Operand::Name(self.code.names[(arg >> flag_bits) as usize].clone(), arg % (1 << flag_bits))
            }
            OperandKind::Slot => Operand::Slot(slot(arg)),
            OperandKind::SlotPair => Operand::SlotPair(slot(arg >> 4), slot(arg & 15)),
            OperandKind::Label => Operand::Label(self.label(instruction.jump_target().unwrap_or(0))),
        }
    }

    fn guards(&self) -> Vec<Guard> {
        let guards = self.code.handlers().map(|handler| Guard {
            start: self.label(handler.start),
            end: self.label(handler.end),
            target: self.label(handler.target),
            depth: handler.depth,
            push_lasti: handler.push_lasti,
        });
        guards.collect()
    }
}
