//! `co_exceptiontable`: which handler takes an exception raised at an offset.

use super::{CODE_UNIT, CodeObject};

/// Marks the first byte of an entry.
const HEAD: u8 = 0x80;
const MORE: u8 = 0x40;
const GROUP: u8 = 0x3F;
/// CPython bisects a table until this many bytes are left, which decides between overlapping entries.
const LINEAR_SEARCH_BYTES: usize = 40;

/// One entry of the exception table.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handler {
    /// The first offset covered.
    pub start: u32,
    /// The offset after the last one covered.
    pub end: u32,
    /// Where the handler's code starts.
    pub target: u32,
    /// The depth that the stack is cut to.
    pub depth: u32,
    /// Whether the offset that raised is pushed below the exception.
    pub push_lasti: bool,
}

fn read_number(bytes: &mut &[u8]) -> Option<u32> {
    let mut number = 0;
    loop {
        let byte = *bytes.split_off_first()?;
        number = number << 6 | u32::from(byte & GROUP);
        if byte & MORE == 0 {
            return Some(number);
        }
    }
}

fn read_offset(bytes: &mut &[u8]) -> Option<u32> {
    Some(read_number(bytes)?.saturating_mul(CODE_UNIT))
}

fn read_handlers(mut bytes: &[u8]) -> impl Iterator<Item = Handler> {
    std::iter::from_fn(move || {
        let start = read_offset(&mut bytes)?;
        let end = start.saturating_add(read_offset(&mut bytes)?);
        let target = read_offset(&mut bytes)?;
        let depth_and_lasti = read_number(&mut bytes)?;
        Some(Handler { start, end, target, depth: depth_and_lasti >> 1, push_lasti: depth_and_lasti & 1 == 1 })
    })
}

impl CodeObject {
    /// The entries of the exception table. An incomplete last entry is left out.
    pub fn handlers(&self) -> impl Iterator<Item = Handler> {
        read_handlers(&self.exception_table)
    }

    /// The entry that CPython picks for an exception raised at `offset`.
    ///
    /// ```
    /// use framediff_engine::code::{CodeObject, Handler, encode_handlers};
    ///
    /// let handler = Handler { start: 4, end: 10, target: 200, depth: 1, push_lasti: true };
    /// let code = CodeObject { exception_table: encode_handlers([handler]), ..CodeObject::default() };
    /// assert_eq!((code.handler_at(8), code.handler_at(10)), (Some(handler), None));
    /// ```
    pub fn handler_at(&self, offset: u32) -> Option<Handler> {
        let mut window = &self.exception_table[..];
        while window.len() > LINEAR_SEARCH_BYTES {
            let middle = window[..=window.len() / 2].iter().rposition(|byte| byte & HEAD != 0);
            let Some(middle @ 1..) = middle else { break };
            let (before, after) = window.split_at(middle);
            window = if read_offset(&mut &*after)? > offset { before } else { after };
        }
        read_handlers(window).take_while(|handler| handler.start <= offset).find(|handler| offset < handler.end)
    }
}

/// Builds an exception table from entries in the order given.
pub fn encode_handlers(handlers: impl IntoIterator<Item = Handler>) -> Vec<u8> {
    let mut table = Vec::new();
    for Handler { start, end, target, depth, push_lasti } in handlers {
        let head = table.len();
        for offset in [start, end.saturating_sub(start), target] {
            write_number(&mut table, offset / CODE_UNIT);
        }
        write_number(&mut table, depth << 1 | u32::from(push_lasti));
        table[head] |= HEAD;
    }
    table
}

fn write_number(table: &mut Vec<u8>, number: u32) {
    let high_groups = number.checked_ilog2().unwrap_or(0) / 6;
    table.extend((1..=high_groups).rev().map(|group| MORE | (number >> (6 * group)) as u8 & GROUP));
    table.push(number as u8 & GROUP);
}
