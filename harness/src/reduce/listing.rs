//! Smaller listings. Instructions go in runs that leave the stack as they found it, so most candidates verify.

use std::ops::Range;

use foldhash::{HashMap, HashSet};
use framediff_engine::code::Opcode;
use serde_json::Value;

use crate::listing::{Item, Label, Listing, Op, Operand, Place, Section};

/// One change to one code object.
#[derive(Clone, Debug)]
pub(super) struct Cut {
    section: usize,
    change: Change,
}

#[derive(Clone, Debug)]
enum Change {
    /// Puts these items in place of the instructions in a range. The labels stay.
    Replace(Range<usize>, Vec<Item>),
    DropGuards(Range<usize>),
    DropUnusedSlots(Range<usize>),
    DropMarks(Range<usize>),
    DropColumns,
}

/// Every cut that may apply, the largest first.
pub(super) fn cuts(listing: &Listing) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for (index, section) in listing.sections.iter().enumerate() {
        let changes = replacements(section)
            .into_iter()
            .chain(super::edit::runs(section.guards.len()).map(Change::DropGuards))
            .chain(super::edit::runs(section.slots.len()).map(Change::DropUnusedSlots))
            .chain([Change::DropColumns])
            .chain(super::edit::runs(section.items.len()).map(Change::DropMarks));
        cuts.extend(changes.map(|change| Cut { section: index, change }));
    }
    cuts.sort_by_key(|cut| match &cut.change {
        Change::Replace(range, _) => std::cmp::Reverse(range.len()),
        _ => std::cmp::Reverse(0),
    });
    cuts
}

impl Cut {
    /// The listing after the cut, if that changes it and it is still safe to run.
    pub(super) fn apply(&self, original: &Listing) -> Option<Listing> {
        let mut listing = original.clone();
        let section = &mut listing.sections[self.section];
        match self.change.clone() {
            Change::Replace(range, items) => replace(section, range, items),
            Change::DropGuards(range) => drop(section.guards.drain(range)),
            Change::DropUnusedSlots(range) => {
                let used: HashSet<_> = section.ops().flat_map(Op::slots).cloned().collect();
                section.slots.extract_if(range, |slot| !used.contains(&slot.name)).for_each(drop);
            }
            Change::DropMarks(range) => {
                section.items[range].iter_mut().filter_map(Item::op_mut).for_each(|op| op.marks.clear());
            }
            Change::DropColumns => section.ops_mut().flat_map(|op| &mut op.marks).for_each(|mark| {
                if let Place::Line { line, .. } = mark.place {
                    mark.place = Place::line(line);
                }
            }),
        }
        drop_dead_code(section);
        drop_unloaded_sections(&mut listing);
        (listing != *original && listing.assemble().is_ok()).then_some(listing)
    }
}

fn replacements(section: &Section) -> Vec<Change> {
    let depths = depths(section);
    let none = || Item::Op(Op::new(Opcode::LoadConst, Operand::Constant(Value::Null)));
    let mut changes = Vec::new();
    for (start, op) in section.items.iter().enumerate().filter_map(|(index, item)| Some((index, item.op()?))) {
        let Some(depth) = depths[start] else { continue };
        let ends_at = |depth| depths.iter().enumerate().skip(start + 1).filter(move |(_, at)| **at == Some(depth));
        // The nearest ends, and then ever fewer of the far ones.
        for (_, (end, _)) in ends_at(depth).enumerate().filter(|(nth, _)| *nth < 3 || nth.is_power_of_two()) {
            changes.push(Change::Replace(start..end, Vec::new()));
        }
        for (end, _) in ends_at(depth + 1).filter(|&(end, _)| end > start + 1).take(2) {
            changes.push(Change::Replace(start..end, vec![none()]));
        }
        if depth == 0 && start >= section.body_start() && start + 2 < section.items.len() {
            changes.push(Change::Replace(start..start + 1, vec![none(), Item::plain(Opcode::ReturnValue, 0)]));
        }
        if op.opcode.is_conditional_jump() {
            changes.push(Change::Replace(start..start + 1, vec![Item::plain(Opcode::PopTop, 0)]));
            let jump = Item::Op(Op::new(Opcode::JumpForward, op.operand.clone()));
            changes.push(Change::Replace(start..start + 1, vec![Item::plain(Opcode::PopTop, 0), jump]));
        }
    }
    changes
}

/// What follows the range keeps its line, since scripts name lines.
fn replace(section: &mut Section, range: Range<usize>, items: Vec<Item>) {
    let start = range.start;
    let removed: Vec<_> = section.items.extract_if(range, |item| item.op().is_some()).collect();
    let last_mark = removed.iter().filter_map(Item::op).flat_map(|op| &op.marks).rfind(|mark| mark.unit == 0);
    section.items.splice(start..start, items);
    if let Some(next) = section.items[start..].iter_mut().find_map(Item::op_mut).filter(|next| next.marks.is_empty()) {
        next.marks.extend(last_mark);
    }
}

fn label_positions(section: &Section) -> HashMap<Label, usize> {
    let position =
        |(index, item): (usize, &Item)| if let Item::Label(label) = item { Some((*label, index)) } else { None };
    section.items.iter().enumerate().filter_map(position).collect()
}

/// The depth of the stack before each item that can be reached.
fn depths(section: &Section) -> Vec<Option<i64>> {
    let labels = label_positions(section);
    let position = |label| labels.get(&label).copied().unwrap_or(usize::MAX);
    let mut depths = vec![None; section.items.len()];
    let mut pending = vec![(0, 0)];
    while let Some((index, depth)) = pending.pop() {
        let Some(unknown @ None) = depths.get_mut(index) else { continue };
        *unknown = Some(depth);
        let Item::Op(op) = &section.items[index] else {
            pending.push((index + 1, depth));
            continue;
        };
        let after = depth + op.stack_effect();
        pending.extend(op.opcode.falls_through().then_some((index + 1, after)));
        if let Operand::Label(target) = op.operand {
            pending.push((position(target), after));
        }
        for guard in section.guards.iter().filter(|guard| (position(guard.start)..position(guard.end)).contains(&index))
        {
            pending.push((position(guard.target), i64::from(guard.depth) + i64::from(guard.push_lasti) + 1));
        }
    }
    depths
}

fn drop_dead_code(section: &mut Section) {
    let (depths, labels) = (depths(section), label_positions(section));
    let is_reached = |label| labels.get(&label).is_some_and(|&index| depths[index].is_some());
    section.guards.retain(|guard| is_reached(guard.target));
    let mut reached = depths.iter().map(Option::is_some);
    section.items.retain(|item| reached.next() == Some(true) || item.op().is_none());
    let targets =
        section.ops().filter_map(|op| if let Operand::Label(label) = op.operand { Some(label) } else { None });
    let guarding = section.guards.iter().flat_map(|guard| [guard.start, guard.end, guard.target]);
    let used: HashSet<_> = targets.chain(guarding).collect();
    section.items.retain(|item| !matches!(item, Item::Label(label) if !used.contains(label)));
}

fn drop_unloaded_sections(listing: &mut Listing) {
    let mut loaded: HashSet<_> = listing.sections.first().map(|module| module.id).into_iter().collect();
    listing.sections.retain(|section| {
        let is_loaded = loaded.contains(&section.id);
        loaded.extend(section.ops().filter(|_| is_loaded).filter_map(Op::loaded_section));
        is_loaded
    });
}
