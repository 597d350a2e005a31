//! Code objects as readable, editable text: the program of a case that no source compiles to.
//!
//! A listing names its operands and labels its jumps, so instructions can be added and removed freely.
//!
//! ```
//! use framediff::listing::Listing;
//!
//! let listing: Listing = r#"
//! code 0 "<module>"
//!     RESUME 0 @0
//!     LOAD_CONST [1, "two"] @-3
//!     RETURN_VALUE @none
//! "#
//! .parse()?;
//! let code = listing.assemble()?;
//! assert_eq!(code.lines().map(|range| range.line).collect::<Vec<_>>(), [Some(0), Some(-3), None]);
//! # Ok::<(), framediff::listing::ListingError>(())
//! ```

mod assemble;
mod constant;
mod disassemble;
mod locations;
mod parse;
mod print;

use framediff_engine::code::{CodeFlags, Opcode, Slot, marshal};
use serde_json::Value;

pub(crate) use constant::section_constant;

/// Why a listing cannot be run.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("line {line}: {message}")]
pub struct ListingError {
    /// The line of the listing, from 1.
    pub line: usize,
    /// The cause.
    pub message: String,
}

/// Turns the text of a listing into marshal data that the verifier has passed.
pub fn to_marshal(text: &str) -> Result<Vec<u8>, ListingError> {
    Ok(marshal::dump(&text.parse::<Listing>()?.assemble()?))
}

/// A module's code object and those nested in it.
#[derive(Clone, Debug, PartialEq)]
pub struct Listing {
    /// The module first, and each other after the one that loads it.
    pub(crate) sections: Vec<Section>,
}

/// One code object.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Section {
    pub id: u32,
    pub name: String,
    pub first_line: i32,
    pub flags: CodeFlags,
    /// `co_argcount`, `co_posonlyargcount` and `co_kwonlyargcount`.
    pub parameters: [u32; 3],
    /// A name ends in `#` and a number where it must be told from another slot's.
    pub slots: Vec<Slot>,
    pub items: Vec<Item>,
    pub guards: Vec<Guard>,
    /// Where it was parsed from, for errors.
    pub text_line: usize,
}

pub(crate) type Label = u32;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Item {
    Label(Label),
    Op(Op),
}

/// An instruction, with its caches and with any `EXTENDED_ARG` that its argument needs.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Op {
    pub opcode: Opcode,
    pub operand: Operand,
    pub marks: Vec<Mark>,
    /// Where it was parsed from, for errors.
    pub text_line: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Operand {
    Number(u32),
    /// In the JSON form of [`constant`].
    Constant(Value),
    /// An entry of `co_names`, and the flag bits below its index.
    Name(String, u32),
    Slot(String),
    SlotPair(String, String),
    Label(Label),
}

/// Starts an entry of the line table, which lasts until the next mark.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Mark {
    /// How many code units into the instruction it is.
    pub unit: u32,
    pub place: Place,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Place {
    /// A line, in the shortest form that holds these parts. An end line asks for the long form.
    Line { line: i32, end_line: Option<i32>, columns: Option<(i32, i32)> },
    /// No location.
    None,
    /// The table ends here.
    Stop,
}

impl Place {
    pub fn line(line: i32) -> Place {
        Place::Line { line, end_line: None, columns: None }
    }
}

/// An entry of the exception table.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Guard {
    pub start: Label,
    pub end: Label,
    pub target: Label,
    pub depth: u32,
    pub push_lasti: bool,
}

impl Op {
    pub fn new(opcode: Opcode, operand: Operand) -> Op {
        Op { opcode, operand, marks: Vec::new(), text_line: 0 }
    }

    pub fn stack_effect(&self) -> i64 {
        self.opcode.stack_effect(match self.operand {
            Operand::Number(arg) | Operand::Name(_, arg) => arg,
            _ => 0,
        })
    }

    /// The section that this instruction loads, if any.
    pub fn loaded_section(&self) -> Option<u32> {
        match &self.operand {
            Operand::Constant(value) => constant::section_id(value),
            _ => None,
        }
    }

    pub fn slots(&self) -> impl Iterator<Item = &String> {
        match &self.operand {
            Operand::Slot(slot) => [Some(slot), None],
            Operand::SlotPair(first, second) => [Some(first), Some(second)],
            _ => [None, None],
        }
        .into_iter()
        .flatten()
    }
}

impl Item {
    /// An instruction whose argument, if any, is a plain number.
    pub fn plain(opcode: Opcode, arg: u32) -> Item {
        Item::Op(Op::new(opcode, Operand::Number(arg)))
    }

    pub fn op_mut(&mut self) -> Option<&mut Op> {
        if let Item::Op(op) = self { Some(op) } else { None }
    }

    pub fn op(&self) -> Option<&Op> {
        if let Item::Op(op) = self { Some(op) } else { None }
    }
}

impl Section {
    pub fn ops(&self) -> impl DoubleEndedIterator<Item = &Op> + Clone {
        self.items.iter().filter_map(Item::op)
    }

    pub fn ops_mut(&mut self) -> impl Iterator<Item = &mut Op> {
        self.items.iter_mut().filter_map(Item::op_mut)
    }

    /// The index of the first item after the prologue and its `RESUME`.
    pub fn body_start(&self) -> usize {
        let is_resume = |item: &Item| item.op().is_some_and(|op| op.opcode == Opcode::Resume);
        self.items.iter().position(is_resume).map_or(0, |index| index + 1)
    }

    /// A label above all that are placed.
    pub fn unused_label(&self) -> Label {
        self.items.iter().map(|item| if let Item::Label(label) = item { label + 1 } else { 0 }).max().unwrap_or(0)
    }
}

/// The variable's name in a slot's name in a listing.
pub(crate) fn variable_name(slot: &str) -> &str {
    slot.split_once('#').map_or(slot, |(name, _)| name)
}
