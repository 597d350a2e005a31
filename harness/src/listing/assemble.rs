//! From a listing to a verified code object.

use std::rc::Rc;

use foldhash::HashMap;
use framediff_engine::code::{
    CODE_UNIT, CodeObject, Constant, Handler, JumpAnalysis, Opcode, OperandKind, Slot, SlotKind, encode_handlers,
};
use framediff_protocol::CASE_FILENAME;
use indexmap::IndexSet;
use serde_json::Value;

use super::{Item, Label, Listing, ListingError, Op, Operand, Section, constant, locations, variable_name};

/// More could nest deeper than marshal data may.
const MAX_SECTIONS: usize = 200;
/// What the stack may use while its real depth is being measured.
const ROOMY_STACK: u32 = 1 << 16;

type Result<T> = std::result::Result<T, ListingError>;

fn fail<T>(line: usize, message: impl Into<String>) -> Result<T> {
    Err(ListingError { line, message: message.into() })
}

impl Listing {
    /// Builds the module's code object. Whatever this returns is safe for CPython to run.
    pub fn assemble(&self) -> Result<CodeObject> {
        let Some((module, nested)) = self.sections.split_first() else { return fail(1, "the listing has no code") };
        if let Some(extra) = self.sections.get(MAX_SECTIONS) {
            return fail(extra.text_line, format!("a listing may have at most {MAX_SECTIONS} code objects"));
        }
        let mut built = HashMap::default();
        for section in nested.iter().rev() {
            let code = Assembler::new(section, &mut built).run()?;
            if built.insert(section.id, code).is_some() {
                return fail(section.text_line, format!("there is another code {}", section.id));
            }
        }
        let code = Assembler::new(module, &mut built).run()?;
        if code.parameter_count() > 0 || code.slots_of(SlotKind::FREE).next().is_some() || code.is_resumable() {
            return fail(module.text_line, "a module cannot have parameters or free variables, or be a generator");
        }
        Ok(code)
    }
}

/// An instruction with its size and argument, which for a jump depend on where the others end up.
struct Placed<'a> {
    op: &'a Op,
    arg: u32,
    prefixes: u32,
    /// In code units.
    start: u32,
}

impl Placed<'_> {
    fn end(&self) -> u32 {
        self.start + self.prefixes + 1 + self.op.opcode.cache_units()
    }
}

fn prefixes_for(arg: u32) -> u32 {
    arg.checked_ilog2().unwrap_or(0) / 8
}

struct Assembler<'a> {
    section: &'a Section,
    /// The later sections that nothing has loaded yet.
    unclaimed: &'a mut HashMap<u32, CodeObject>,
    slots: HashMap<&'a str, u32>,
    names: IndexSet<&'a str>,
    /// By their text, since 0.0 and -0.0 are equal as values.
    constant_texts: IndexSet<String>,
    constants: Vec<Constant>,
    /// The index of the instruction after each label.
    labels: HashMap<Label, usize>,
    placed: Vec<Placed<'a>>,
}

impl<'a> Assembler<'a> {
    fn new(section: &'a Section, unclaimed: &'a mut HashMap<u32, CodeObject>) -> Self {
        Assembler {
            section,
            unclaimed,
            slots: section.slots.iter().map(|slot| slot.name.as_str()).zip(0..).collect(),
            names: IndexSet::new(),
            constant_texts: IndexSet::new(),
            constants: Vec::new(),
            labels: HashMap::default(),
            placed: Vec::with_capacity(section.items.len()),
        }
    }

    fn run(mut self) -> Result<CodeObject> {
        let section = self.section;
        if self.slots.len() < section.slots.len() {
            return fail(section.text_line, "two slots have one name; write the second as `name#2`");
        }
        for item in &section.items {
            match item {
                Item::Label(label) if self.labels.insert(*label, self.placed.len()).is_some() => {
                    return fail(section.text_line, format!("L{label} is placed twice"));
                }
                Item::Label(_) => {}
                Item::Op(op) => {
                    let arg = self.argument(op)?;
                    self.placed.push(Placed { op, arg, prefixes: prefixes_for(arg), start: 0 });
                }
            }
        }
        while self.resolve_jumps()? {}
        let mut code = self.code_object()?;
        let depths = JumpAnalysis::new(&code);
        code.stack_size = code.instructions().filter_map(|i| depths.stack_depth(i.offset)).max().unwrap_or(0).max(1);
        code.verify_alone().or_else(|error| {
            let culprit = self.placed.iter().find(|placed| error.offset / CODE_UNIT < placed.end());
            let line = culprit.filter(|_| error.offset > 0).map_or(section.text_line, |placed| placed.op.text_line);
            fail(line, format!("CPython cannot run this safely: {}", error.flaw))
        })?;
        Ok(code)
    }

    fn argument(&mut self, op: &'a Op) -> Result<u32> {
        let slot = |name: &str| match self.slots.get(name) {
            Some(&index) => Ok(index),
            None => fail(op.text_line, format!("there is no slot `{name}`")),
        };
        match &op.operand {
            Operand::Number(number) => Ok(*number),
            Operand::Label(_) => Ok(0),
            Operand::Slot(name) => slot(name),
            Operand::SlotPair(first, second) => match (slot(first)?, slot(second)?) {
                (first @ ..16, second @ ..16) => Ok(first << 4 | second),
                _ => fail(op.text_line, "this instruction reaches only the first 16 slots"),
            },
            Operand::Name(name, flags) => match op.opcode.operand_kind() {
                OperandKind::Name { flag_bits } if flags >> flag_bits == 0 => {
                    Ok((self.names.insert_full(name).0 as u32) << flag_bits | flags)
                }
                _ => fail(op.text_line, format!("this instruction has no flag {flags}")),
            },
            Operand::Constant(value) => self.constant(value, op.text_line),
        }
    }

    fn constant(&mut self, value: &Value, line: usize) -> Result<u32> {
        let (index, is_new) = self.constant_texts.insert_full(value.to_string());
        if is_new {
            self.constants.push(match constant::section_id(value) {
                Some(id) => match self.unclaimed.remove(&id) {
                    Some(code) => Constant::Code(Rc::new(code)),
                    None => return fail(line, format!("code {id} must come later, and no other code may load it")),
                },
                None => constant::from_json(value).map_or_else(|| fail(line, format!("{value} is no constant")), Ok)?,
            });
        }
        Ok(index as u32)
    }

    fn units(&self) -> u32 {
        self.placed.last().map_or(0, Placed::end)
    }

    fn unit_of(&self, label: Label, line: usize) -> Result<u32> {
        match self.labels.get(&label) {
            Some(&index) => Ok(self.placed.get(index).map_or(self.units(), |placed| placed.start)),
            None => fail(line, format!("there is no label L{label}")),
        }
    }

    /// Lays the instructions out and aims the jumps. Returns whether one of them grew by that.
    fn resolve_jumps(&mut self) -> Result<bool> {
        let mut unit = 0;
        for placed in &mut self.placed {
            placed.start = unit;
            unit = placed.end();
        }
        for index in 0..self.placed.len() {
            let (op, next) = (self.placed[index].op, self.placed[index].end());
            let Operand::Label(label) = op.operand else { continue };
            let target = self.unit_of(label, op.text_line)?;
            match if op.opcode.jumps_forward() { target.checked_sub(next) } else { next.checked_sub(target) } {
                Some(distance) => self.placed[index].arg = distance,
                None => return fail(op.text_line, format!("{} cannot go that way", op.opcode.name())),
            }
        }
        let mut grew = false;
        for placed in self.placed.iter_mut().filter(|placed| placed.prefixes < prefixes_for(placed.arg)) {
            (placed.prefixes, grew) = (prefixes_for(placed.arg), true);
        }
        Ok(grew)
    }

    fn code_object(&mut self) -> Result<CodeObject> {
        let section = self.section;
        let [arg_count, positional_only_count, keyword_only_count] = section.parameters;
        let slot = |slot: &Slot| Slot { name: variable_name(&slot.name).to_owned(), kind: slot.kind };
        Ok(CodeObject {
            arg_count,
            positional_only_count,
            keyword_only_count,
            stack_size: ROOMY_STACK,
            flags: section.flags,
            bytecode: self.bytecode(),
            constants: std::mem::take(&mut self.constants),
            names: self.names.iter().map(|&name| name.to_owned()).collect(),
            slots: section.slots.iter().map(slot).collect(),
            filename: CASE_FILENAME.to_owned(),
            name: section.name.clone(),
            qualname: section.name.clone(),
            first_line: section.first_line,
            line_table: self.line_table(),
            exception_table: self.exception_table()?,
        })
    }

    fn bytecode(&self) -> Vec<u8> {
        let mut bytecode = Vec::with_capacity((self.units() * CODE_UNIT) as usize);
        for placed in &self.placed {
            let bytes = placed.arg.to_le_bytes();
            bytecode.extend((1..=placed.prefixes as usize).rev().flat_map(|i| [Opcode::ExtendedArg as u8, bytes[i]]));
            bytecode.extend([placed.op.opcode as u8, bytes[0]]);
            bytecode.resize((placed.end() * CODE_UNIT) as usize, 0);
        }
        bytecode
    }

    /// A mark beyond the end of its instruction has no effect.
    fn line_table(&self) -> Vec<u8> {
        let mut marks = Vec::new();
        for placed in &self.placed {
            let inside = placed.op.marks.iter().filter(|mark| mark.unit < placed.end() - placed.start);
            marks.extend(inside.map(|mark| (placed.start + mark.unit, mark.place)));
        }
        marks.sort_by_key(|&(unit, _)| unit);
        locations::line_table(&marks, self.section.first_line, self.units())
    }

    fn exception_table(&self) -> Result<Vec<u8>> {
        let offset = |label| Ok(self.unit_of(label, self.section.text_line)? * CODE_UNIT);
        let mut handlers = Vec::new();
        for guard in &self.section.guards {
            let (start, end, target) = (offset(guard.start)?, offset(guard.end)?, offset(guard.target)?);
            if end < start || guard.depth > ROOMY_STACK {
                return fail(self.section.text_line, format!("the range from L{} is impossible", guard.start));
            }
            handlers.push(Handler { start, end, target, depth: guard.depth, push_lasti: guard.push_lasti });
        }
        handlers.sort_by_key(|handler| handler.start);
        Ok(encode_handlers(handlers))
    }
}
