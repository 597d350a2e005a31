//! Comparing the tables and the layout of one code object.

use std::fmt::Debug;

use framediff_engine::code::{CODE_UNIT, CodeObject, SlotKind};
use framediff_reference::{CodeFacts, InspectError, LoadedCode};

use super::file::divergence;
use crate::diff::{Aspect, Divergence};

/// Each look-up walks the table from its start, so only this many offsets are tried, evenly spread.
const LINE_LOOKUPS: usize = 64;

pub(super) fn compare(code: &CodeObject, loaded: &LoadedCode) -> Result<Vec<Divergence>, InspectError> {
    let mut divergences = compare_facts(code, &loaded.facts()?);
    let units = code.bytecode.len() / CODE_UNIT as usize;
    let offsets = (0..units as u32).step_by(units.div_ceil(LINE_LOOKUPS).max(1)).map(|unit| unit * CODE_UNIT);
    let (theirs, ours): (Vec<_>, Vec<_>) =
        offsets.map(|offset| ((offset, loaded.line_at(offset)), (offset, code.line_at(offset)))).unzip();
    let kind = (Aspect::Line, "an offset has another line");
    divergences.extend(first_difference(&theirs, &ours).map(|sides| divergence(code, None, kind, sides)));
    Ok(divergences)
}

fn compare_facts(code: &CodeObject, theirs: &CodeFacts) -> Vec<Divergence> {
    let ours = facts(code);
    let differences = [
        (Aspect::Line, "co_lines() differs", first_difference(&theirs.lines, &ours.lines)),
        (Aspect::Line, "co_positions() differs", first_difference(&theirs.positions, &ours.positions)),
        (Aspect::Exception, "the exception table differs", first_difference(&theirs.handlers, &ours.handlers)),
        (Aspect::Locals, "the order of slots differs", first_difference(&theirs.slots, &ours.slots)),
        (Aspect::Locals, "the kinds of slots differ", first_difference(&theirs.variables, &ours.variables)),
        (Aspect::Locals, "parameters, stack size or flags differ", first_difference(&theirs.numbers, &ours.numbers)),
    ];
    differences
        .into_iter()
        .filter_map(|(aspect, what, sides)| Some(divergence(code, None, (aspect, what), sides?)))
        .collect()
}

fn facts(code: &CodeObject) -> CodeFacts {
    let names = |kind| code.slots_of(kind).map(|slot| slot.name.clone()).collect();
    CodeFacts {
        lines: code.lines().map(|range| (range.start, range.end, range.line)).collect(),
        positions: code.positions().map(|at| [at.line, at.end_line, at.column, at.end_column]).collect(),
        handlers: code.handlers().map(|it| (it.start, it.end, it.target, it.depth, it.push_lasti)).collect(),
        slots: code.slots.iter().map(|slot| slot.name.clone()).collect(),
        variables: [SlotKind::LOCAL, SlotKind::CELL, SlotKind::FREE].map(names),
        numbers: [
            code.arg_count,
            code.positional_only_count,
            code.keyword_only_count,
            code.stack_size,
            code.flags.bits(),
        ],
    }
}

fn first_difference<T: PartialEq + Debug>(theirs: &[T], ours: &[T]) -> Option<[String; 2]> {
    let index = (0..theirs.len().max(ours.len())).find(|&index| theirs.get(index) != ours.get(index))?;
    Some([theirs, ours].map(|items| match items.get(index) {
        Some(item) => format!("item {index} is {item:?}"),
        None => format!("there is no item {index}"),
    }))
}
