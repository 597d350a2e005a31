//! Reading a listing.

use std::str::FromStr;

use bitflags::Flags;
use bitflags::parser::ParseHex;
use framediff_engine::code::{Opcode, OperandKind, Slot};
use serde::de::DeserializeOwned;

use super::{Guard, Item, Label, Listing, ListingError, Mark, Op, Operand, Place, Section};

type Parsed<T> = Result<T, String>;

impl FromStr for Listing {
    type Err = ListingError;

    fn from_str(text: &str) -> Result<Listing, ListingError> {
        let mut sections = Vec::new();
        for (rest, line) in text.trim_start_matches('\u{FEFF}').lines().zip(1..) {
            Words { rest, line }.statement(&mut sections).map_err(|message| ListingError { line, message })?;
        }
        Ok(Listing { sections })
    }
}

/// What is left of one line.
struct Words<'a> {
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    /// The next word, unless only a comment is left.
    fn peek(&self) -> Option<&'a str> {
        self.rest.split_whitespace().next().filter(|word| !word.starts_with('#'))
    }

    fn word(&mut self) -> Option<&'a str> {
        let word = self.peek()?;
        self.rest = &self.rest.trim_start()[word.len()..];
        Some(word)
    }

    fn accept(&mut self, keyword: &str) -> bool {
        self.peek() == Some(keyword) && self.word().is_some()
    }

    fn read<T>(&mut self, what: &str, parse: impl FnOnce(&'a str) -> Option<T>) -> Parsed<T> {
        let word = self.word().ok_or_else(|| format!("expected {what} at the end of the line"))?;
        parse(word).ok_or_else(|| format!("expected {what}, found `{word}`"))
    }

    fn keyword(&mut self, keyword: &str) -> Parsed<()> {
        self.read(&format!("`{keyword}`"), |word| (word == keyword).then_some(()))
    }

    fn number<T: FromStr>(&mut self) -> Parsed<T> {
        self.read("a number", |word| word.parse().ok())
    }

    fn label(&mut self) -> Parsed<Label> {
        self.read("a label such as L1", label)
    }

    fn slot(&mut self) -> Parsed<String> {
        self.read("a slot's name", |word| Some(word.to_owned()))
    }

    fn flags<F: Flags<Bits: ParseHex>>(&mut self) -> Parsed<F> {
        self.read("flags joined by `|`", |word| bitflags::parser::from_str(word).ok())
    }

    fn json<T: DeserializeOwned>(&mut self, what: &str) -> Parsed<T> {
        let mut values = serde_json::Deserializer::from_str(self.rest).into_iter();
        let value = values.next().and_then(Result::ok).ok_or_else(|| format!("expected {what}, written as JSON"))?;
        self.rest = &self.rest[values.byte_offset()..];
        Ok(value)
    }

    fn statement(mut self, sections: &mut Vec<Section>) -> Parsed<()> {
        match (self.word(), sections.last_mut()) {
            (None, _) => {}
            (Some("code"), _) => sections.push(self.header()?),
            (Some(_), None) => return Err("a listing starts with a line such as `code 0 \"<module>\"`".into()),
            (Some("slots"), Some(section)) => {
                let kind = self.flags()?;
                section.slots.extend(std::iter::from_fn(|| self.word()).map(|name| Slot { name: name.into(), kind }));
            }
            (Some("try"), Some(section)) => section.guards.push(self.guard()?),
            (Some(word), Some(section)) => section.items.push(match word.strip_suffix(':').and_then(label) {
                Some(label) => Item::Label(label),
                None => Item::Op(self.op(word)?),
            }),
        }
        self.word().map_or(Ok(()), |extra| Err(format!("unexpected `{extra}`")))
    }

    fn header(&mut self) -> Parsed<Section> {
        let (id, name) = (self.number()?, self.json("a name")?);
        let mut section = Section { id, name, first_line: 1, text_line: self.line, ..Section::default() };
        if self.accept("line") {
            section.first_line = self.number()?;
        }
        if self.accept("parameters") {
            section.parameters = [self.number::<u16>()?, self.number()?, self.number()?].map(u32::from);
        }
        if self.accept("flags") {
            section.flags = self.flags()?;
        }
        Ok(section)
    }

    fn guard(&mut self) -> Parsed<Guard> {
        let (start, end) = (self.label()?, self.label()?);
        self.keyword("handler")?;
        let target = self.label()?;
        self.keyword("depth")?;
        Ok(Guard { start, end, target, depth: self.number()?, push_lasti: self.accept("lasti") })
    }

    fn op(&mut self, name: &str) -> Parsed<Op> {
        let opcode = Opcode::from_name(name).ok_or_else(|| format!("`{name}` is no opcode of CPython 3.14"))?;
        let operand = match opcode.operand_kind() {
            OperandKind::Nothing => Operand::Number(0),
            OperandKind::Number => Operand::Number(self.number()?),
            OperandKind::Constant => Operand::Constant(self.json("a constant")?),
            OperandKind::Name { .. } => {
                let name = self.json("a name")?;
                Operand::Name(
                    name,
                    if self.peek().is_some_and(|word| !word.contains('@')) { self.number()? } else { 0 },
                )
            }
            OperandKind::Slot => Operand::Slot(self.slot()?),
            OperandKind::SlotPair => Operand::SlotPair(self.slot()?, self.slot()?),
            OperandKind::Label => Operand::Label(self.label()?),
        };
        let mut marks = Vec::new();
        while self.peek().is_some() {
            marks.push(self.read("a location such as @3, @3:0:8 or +1@none", mark)?);
        }
        Ok(Op { opcode, operand, marks, text_line: self.line })
    }
}

fn label(word: &str) -> Option<Label> {
    word.strip_prefix('L')?.parse().ok().filter(|&label| label < Label::MAX / 2)
}

fn mark(word: &str) -> Option<Mark> {
    let (unit, place) = word.split_once('@')?;
    let unit = if unit.is_empty() { 0 } else { unit.strip_prefix('+')?.parse().ok()? };
    let place = match place {
        "none" => Place::None,
        "stop" => Place::Stop,
        _ => {
            let (lines, columns) = match place.split(':').collect::<Vec<_>>()[..] {
                [lines] => (lines, None),
                [lines, column, end_column] => (lines, Some((column.parse().ok()?, end_column.parse().ok()?))),
                _ => return None,
            };
            let (line, end_line) = match lines.split_once("..") {
                Some((line, end_line)) => (line, Some(end_line.parse().ok()?)),
                None => (lines, None),
            };
            Place::Line { line: line.parse().ok()?, end_line, columns }
        }
    };
    Some(Mark { unit, place })
}
