//! Changes to where code says it comes from.

use framediff_engine::code::MAX_LINE;

use crate::generate::dice::Dice;
use crate::listing::{Mark, Place, Section};

/// Distances on either side of where a number takes another byte, in the line table or in CPython's own line data.
const LARGE_STEPS: [i32; 8] = [31, 32, 126, 128, 2_048, 32_766, 32_768, MAX_LINE / 2];

fn lines_mut(section: &mut Section) -> impl Iterator<Item = &mut i32> {
    section.ops_mut().flat_map(|op| &mut op.marks).filter_map(|mark| match &mut mark.place {
        Place::Line { line, .. } => Some(line),
        _ => None,
    })
}

/// Mostly one of `span` lines from `first`, in any form; sometimes a gap or a line far away.
fn place(first: i32, span: usize, dice: &mut Dice) -> Place {
    let line = match dice.below(32) {
        0..26 => first + dice.below(span) as i32,
        26..29 => return Place::None,
        29 => first - 1,
        30 => -(dice.between(1, 4) as i32),
        _ => first + dice.pick(&LARGE_STEPS),
    };
    let mut columns = || {
        let column = *dice.pick(&[0, 7, 8, 79, 80, 127, 128, 5_000, -1]);
        (column, column + dice.pick(&[0, 1, 15, 16]))
    };
    let columns = columns();
    match dice.below(4) {
        0 => Place::line(line),
        1 | 2 => Place::Line { line, end_line: None, columns: Some(columns) },
        _ => Place::Line {
            line,
            end_line: Some(line + dice.below(3) as i32),
            columns: dice.chance(70).then_some(columns),
        },
    }
}

/// Replaces the table with one that has nothing to do with the code's structure.
pub(super) fn scatter(section: &mut Section, dice: &mut Dice) {
    let (first, span, density) = (section.first_line, *dice.pick(&[1, 2, 5, 12]), *dice.pick(&[10, 30, 60, 100]));
    for op in section.ops_mut() {
        op.marks.clear();
        op.marks.extend(dice.chance(density).then(|| Mark { unit: 0, place: place(first, span, dice) }));
    }
}

/// Keeps where lines start, and changes their order.
pub(super) fn shuffle(section: &mut Section, dice: &mut Dice) {
    let mut lines: Vec<_> = lines_mut(section).collect();
    for last in (1..lines.len()).rev() {
        if let Ok([a, b]) = lines.get_disjoint_mut([dice.below(last + 1), last]) {
            std::mem::swap(*a, *b);
        }
    }
}

/// Adds a few boundaries, many of them inside caches.
pub(super) fn disturb(section: &mut Section, dice: &mut Dice) {
    let first = section.first_line;
    for op in section.ops_mut() {
        let caches = op.opcode.cache_units() as usize;
        if dice.chance(if caches > 0 { 35 } else { 8 }) {
            let unit = dice.below(caches + 1) as u32;
            op.marks.retain(|mark| mark.unit != unit);
            op.marks.push(Mark { unit, place: place(first, 10, dice) });
        }
    }
}

/// Moves the lines from some point on by a large step either way, or moves `co_firstlineno` away from them.
pub(super) fn shift(section: &mut Section, dice: &mut Dice) {
    if dice.chance(30) {
        section.first_line = *dice.pick(&[section.first_line + 1, section.first_line - 1, 0, -5]);
        return;
    }
    let step = if dice.chance(25) { -MAX_LINE / 2 } else { *dice.pick(&LARGE_STEPS) };
    let unmoved = dice.below(lines_mut(section).count());
    lines_mut(section).skip(unmoved).for_each(|line| *line += step);
}

/// Ends the table before the code ends, perhaps before it starts.
pub(super) fn cut_short(section: &mut Section, dice: &mut Dice) {
    let kept = if dice.chance(20) { 0 } else { dice.below(section.ops().count()) };
    for (index, op) in section.ops_mut().enumerate().skip(kept) {
        op.marks = Vec::from_iter((index == kept).then_some(Mark { unit: 0, place: Place::Stop }));
    }
}
