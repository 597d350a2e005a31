//! From marks to the entries of a line table.

use framediff_engine::code::{Location, LocationEntry, encode_locations};

use super::Place;

const MAX_ENTRY_UNITS: u32 = 8;

/// `marks` holds each place with the code unit at which it starts, in order. With none the table is empty.
pub(super) fn line_table(marks: &[(u32, Place)], first_line: i32, units: u32) -> Vec<u8> {
    let unmarked_start = marks.first().map(|_| (0, Place::None));
    let starts = unmarked_start.into_iter().chain(marks.iter().copied());
    let ends = marks.iter().map(|&(unit, _)| unit).chain([units]);
    let (mut entries, mut running_line) = (Vec::new(), first_line);
    for ((start, place), end) in starts.zip(ends).take_while(|((_, place), _)| *place != Place::Stop) {
        for unit in (start..end).step_by(MAX_ENTRY_UNITS as usize) {
            let location = shortest_form(place, running_line);
            running_line = running_line.wrapping_add(location.line_delta());
            entries.push(LocationEntry { units: (end - unit).min(MAX_ENTRY_UNITS) as u8, location });
        }
    }
    encode_locations(entries)
}

fn shortest_form(place: Place, running_line: i32) -> Location {
    let Place::Line { line, end_line, columns } = place else { return Location::None };
    let delta = line.wrapping_sub(running_line);
    match (delta, end_line, columns) {
        (_, None, None) => Location::NoColumns { delta },
        (0, None, Some((column @ 0..80, end))) if (column..column + 16).contains(&end) => {
            Location::Short { column: column as u8, width: (end - column) as u8 }
        }
        (0..3, None, Some((column @ 0..128, end @ 0..128))) => {
            Location::OneLine { delta: delta as u8, column: column as u8, end_column: end as u8 }
        }
        _ => {
            let (column, end_column) = columns.unwrap_or((-1, -1));
            Location::Long { delta, extra_lines: end_line.unwrap_or(line).wrapping_sub(line), column, end_column }
        }
    }
}
