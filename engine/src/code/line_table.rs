//! `co_linetable`: source locations for runs of code units.
//!
//! Any bytes decode without a panic; what is missing from a truncated entry reads as zero.

use super::{CODE_UNIT, CodeObject};

/// Marks the first byte of an entry, which also holds its form and length.
const HEAD: u8 = 0x80;
const MORE: u8 = 0x40;
const GROUP: u8 = 0x3F;
const FORM_ONE_LINE: u8 = 10;
const FORM_NO_COLUMNS: u8 = 13;
const FORM_LONG: u8 = 14;
const FORM_NONE: u8 = 15;

/// A run of bytecode on one line: an item of `co_lines()`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LineRange {
    /// The first offset.
    pub start: u32,
    /// The offset after the last.
    pub end: u32,
    /// The line, if the code has one.
    pub line: Option<i32>,
}

/// The source span of one code unit: an item of `co_positions()`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Position {
    /// The first line.
    pub line: Option<i32>,
    /// The last line.
    pub end_line: Option<i32>,
    /// The first column, in UTF-8 bytes.
    pub column: Option<i32>,
    /// The column after the last.
    pub end_column: Option<i32>,
}

/// One entry of the table, as it is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LocationEntry {
    /// How many code units it covers, from 1 to 8.
    pub units: u8,
    /// Where they come from.
    pub location: Location,
}

/// The forms that an entry can take. A `delta` moves the running line, which starts at `co_firstlineno`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Location {
    /// On the running line, with `column` below 80 and `width` below 16.
    Short { column: u8, width: u8 },
    /// Within one line, with `delta` below 3 and columns below 128.
    OneLine { delta: u8, column: u8, end_column: u8 },
    /// A line without columns.
    NoColumns { delta: i32 },
    /// Any span, ending `extra_lines` after its first line. A column of -1 is absent.
    Long { delta: i32, extra_lines: i32, column: i32, end_column: i32 },
    /// No location. The running line stays.
    None,
}

impl Location {
    /// How far the entry moves the running line.
    pub fn line_delta(self) -> i32 {
        match self {
            Location::Short { .. } | Location::None => 0,
            Location::OneLine { delta, .. } => delta.into(),
            Location::NoColumns { delta } | Location::Long { delta, .. } => delta,
        }
    }

    fn position(self, line: i32) -> Position {
        let (extra_lines, column, end_column) = match self {
            Location::Short { column, width } => (0, column.into(), i32::from(column) + i32::from(width)),
            Location::OneLine { column, end_column, .. } => (0, column.into(), end_column.into()),
            Location::NoColumns { .. } => (0, -1, -1),
            Location::Long { extra_lines, column, end_column, .. } => (extra_lines, column, end_column),
            Location::None => return Position::default(),
        };
        Position {
            line: present(line),
            end_line: present(line.wrapping_add(extra_lines)),
            column: present(column),
            end_column: present(end_column),
        }
    }
}

/// CPython marks an absent number with -1, so line -1 reads as no line while line -2 does not.
fn present(number: i32) -> Option<i32> {
    (number != -1).then_some(number)
}

struct Reader<'a>(&'a [u8]);

impl Reader<'_> {
    fn byte(&mut self) -> u8 {
        self.0.split_off_first().copied().unwrap_or(0)
    }

    fn unsigned(&mut self) -> u32 {
        let (mut value, mut shift) = (0, 0u32);
        loop {
            let byte = self.byte();
            value |= u32::from(byte & GROUP).wrapping_shl(shift);
            shift = shift.wrapping_add(6);
            if byte & MORE == 0 {
                return value;
            }
        }
    }

    fn signed(&mut self) -> i32 {
        let value = self.unsigned();
        let magnitude = (value >> 1) as i32;
        if value & 1 == 1 { -magnitude } else { magnitude }
    }

    fn column(&mut self) -> i32 {
        self.unsigned().wrapping_sub(1) as i32
    }
}

impl Iterator for Reader<'_> {
    type Item = LocationEntry;

    #[inline]
    fn next(&mut self) -> Option<LocationEntry> {
        let head = *self.0.split_off_first()?;
        let location = match head >> 3 & 15 {
            FORM_NONE => Location::None,
            FORM_LONG => Location::Long {
                delta: self.signed(),
                extra_lines: self.unsigned() as i32,
                column: self.column(),
                end_column: self.column(),
            },
            FORM_NO_COLUMNS => Location::NoColumns { delta: self.signed() },
            form @ FORM_ONE_LINE.. => {
                Location::OneLine { delta: form - FORM_ONE_LINE, column: self.byte(), end_column: self.byte() }
            }
            form => {
                let byte = self.byte();
                Location::Short { column: form << 3 | byte >> 4, width: byte & 15 }
            }
        };
        Some(LocationEntry { units: (head & 7) + 1, location })
    }
}

impl CodeObject {
    /// The entries of the line table as they are stored.
    pub fn location_entries(&self) -> impl Iterator<Item = LocationEntry> {
        Reader(&self.line_table)
    }

    /// What `co_positions()` gives: one position for each code unit, caches included.
    pub fn positions(&self) -> impl Iterator<Item = Position> {
        let mut line = self.first_line;
        self.location_entries().flat_map(move |LocationEntry { units, location }| {
            line = line.wrapping_add(location.line_delta());
            std::iter::repeat_n(location.position(line), units.into())
        })
    }

    /// What `co_lines()` gives: neighbouring entries on one line are merged.
    ///
    /// ```
    /// use framediff_engine::code::{CodeObject, LineRange};
    ///
    /// let code = CodeObject { first_line: 10, line_table: vec![0xF8, 0xD9, 4, 9, 0x80, 0x45], ..Default::default() };
    /// assert_eq!(
    ///     code.lines().collect::<Vec<_>>(),
    ///     [LineRange { start: 0, end: 2, line: None }, LineRange { start: 2, end: 8, line: Some(11) }],
    /// );
    /// ```
    pub fn lines(&self) -> impl Iterator<Item = LineRange> {
        let mut ranges = self.entry_ranges().peekable();
        std::iter::from_fn(move || {
            let mut range = ranges.next()?;
            while let Some(next) = ranges.next_if(|next| next.line == range.line) {
                range.end = next.end;
            }
            Some(range)
        })
    }

    /// The line of the code unit at `offset`. This walks the table; for many look-ups, walk [`lines`](Self::lines).
    pub fn line_at(&self, offset: u32) -> Option<i32> {
        self.entry_ranges().find(|range| offset < range.end)?.line
    }

    /// Unlike `co_positions()`, CPython's line look-ups find each entry by its head bit.
    fn entry_ranges(&self) -> impl Iterator<Item = LineRange> {
        let (mut line, mut end) = (self.first_line, 0u32);
        self.line_table.chunk_by(|_, next| next & HEAD == 0).filter_map(move |bytes| {
            let LocationEntry { units, location } = Reader(bytes).next()?;
            let start = end;
            end = end.saturating_add(u32::from(units) * CODE_UNIT);
            line = line.wrapping_add(location.line_delta());
            Some(LineRange { start, end, line: if location == Location::None { None } else { present(line) } })
        })
    }
}

/// Builds a line table. A field beyond the range of its form loses its high bits.
pub fn encode_locations(entries: impl IntoIterator<Item = LocationEntry>) -> Vec<u8> {
    let mut table = Vec::new();
    for LocationEntry { units, location } in entries {
        let head = |form: u8| HEAD | form << 3 | units.wrapping_sub(1) & 7;
        match location {
            Location::Short { column, width } => table.extend([head(column % 80 / 8), (column & 7) << 4 | width & 15]),
            Location::OneLine { delta, column, end_column } => {
                table.extend([head(FORM_ONE_LINE + delta % 3), column & !HEAD, end_column & !HEAD]);
            }
            Location::NoColumns { delta } => {
                table.push(head(FORM_NO_COLUMNS));
                write_unsigned(&mut table, fold_sign(delta));
            }
            Location::Long { delta, extra_lines, column, end_column } => {
                table.push(head(FORM_LONG));
                write_unsigned(&mut table, fold_sign(delta));
                for number in [extra_lines, column.wrapping_add(1), end_column.wrapping_add(1)] {
                    write_unsigned(&mut table, number as u32);
                }
            }
            Location::None => table.push(head(FORM_NONE)),
        }
    }
    table
}

fn fold_sign(number: i32) -> u32 {
    number.unsigned_abs() << 1 | u32::from(number < 0)
}

fn write_unsigned(table: &mut Vec<u8>, mut number: u32) {
    while number > GROUP.into() {
        table.push(MORE | number as u8 & GROUP);
        number >>= 6;
    }
    table.push(number as u8);
}
