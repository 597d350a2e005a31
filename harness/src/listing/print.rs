//! Writing a listing.

use std::fmt::{self, Display, Formatter};

use bitflags::Flags;
use bitflags::parser::WriteHex;
use framediff_engine::code::OperandKind;
use serde_json::json;

use super::{Guard, Item, Listing, Mark, Op, Operand, Place, Section};

impl Display for Listing {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        self.sections
            .iter()
            .enumerate()
            .try_for_each(|(index, section)| write!(f, "{}{section}", if index > 0 { "\n" } else { "" }))
    }
}

/// Flags as one word, such as `LOCAL|CELL`.
fn flag_word<F: Flags<Bits: WriteHex>>(flags: &F) -> Result<String, fmt::Error> {
    let mut text = String::new();
    bitflags::parser::to_writer(flags, &mut text)?;
    Ok(text.replace(' ', ""))
}

impl Display for Section {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        write!(f, "code {} {}", self.id, json!(self.name))?;
        if self.first_line != 1 {
            write!(f, " line {}", self.first_line)?;
        }
        if let [positional, positional_only, keyword_only] = self.parameters
            && positional + keyword_only > 0
        {
            write!(f, " parameters {positional} {positional_only} {keyword_only}")?;
        }
        if !self.flags.is_empty() {
            write!(f, " flags {}", flag_word(&self.flags)?)?;
        }
        writeln!(f)?;
        for run in self.slots.chunk_by(|a, b| a.kind == b.kind) {
            let names: Vec<_> = run.iter().map(|slot| slot.name.as_str()).collect();
            writeln!(f, "    slots {} {}", flag_word(&run[0].kind)?, names.join(" "))?;
        }
        for item in &self.items {
            match item {
                Item::Label(label) => writeln!(f, "  L{label}:")?,
                Item::Op(op) => writeln!(f, "    {op}")?,
            }
        }
        self.guards.iter().try_for_each(|&Guard { start, end, target, depth, push_lasti }| {
            writeln!(
                f,
                "    try L{start} L{end} handler L{target} depth {depth}{}",
                if push_lasti { " lasti" } else { "" }
            )
        })
    }
}

impl Display for Op {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        f.write_str(self.opcode.name())?;
        match &self.operand {
            Operand::Number(_) if self.opcode.operand_kind() == OperandKind::Nothing => Ok(()),
            Operand::Number(number) => write!(f, " {number}"),
            Operand::Constant(value) => write!(f, " {value}"),
            Operand::Name(name, 0) => write!(f, " {}", json!(name)),
            Operand::Name(name, flags) => write!(f, " {} {flags}", json!(name)),
            Operand::Slot(slot) => write!(f, " {slot}"),
            Operand::SlotPair(first, second) => write!(f, " {first} {second}"),
            Operand::Label(label) => write!(f, " L{label}"),
        }?;
        self.marks.iter().try_for_each(|mark| write!(f, " {mark}"))
    }
}

impl Display for Mark {
    fn fmt(&self, f: &mut Formatter<'_>) -> fmt::Result {
        if self.unit > 0 {
            write!(f, "+{}", self.unit)?;
        }
        match self.place {
            Place::None => f.write_str("@none"),
            Place::Stop => f.write_str("@stop"),
            Place::Line { line, end_line, columns } => {
                write!(f, "@{line}")?;
                end_line.map_or(Ok(()), |end_line| write!(f, "..{end_line}"))?;
                columns.map_or(Ok(()), |(column, end_column)| write!(f, ":{column}:{end_column}"))
            }
        }
    }
}
