//! Runs of instructions that leave the stack as they found it.

use framediff_engine::code::Opcode::*;
use framediff_engine::code::{CodeFlags, SlotKind, function_attribute};
use serde_json::json;

use super::{NAMES, Protection, Writer};
use crate::listing::{Operand, section_constant};

const MAX_NESTING: u32 = 3;

type Precondition = fn(&Writer) -> bool;
type Piece = fn(&mut Writer);

/// Each with its weight.
const PIECES: [(usize, Precondition, Piece); 14] = [
    (30, always, store),
    (8, always, delete),
    (3, always, renew_cell),
    (6, always, print_locals),
    (5, always, print_own_frame),
    (4, always, raise),
    (2, always, resume_again),
    (14, |writer| writer.is_generator(), yield_value),
    (5, |writer| writer.has_room_for_a_function(), call_a_function),
    (8, can_nest, branch),
    (8, can_nest, repeat),
    (14, can_nest, guard),
    (8, can_nest, hold_values),
    (5, can_nest, save_a_slot),
];

fn always(_: &Writer) -> bool {
    true
}

fn can_nest(writer: &Writer) -> bool {
    writer.nesting < MAX_NESTING
}

pub(super) fn any(writer: &mut Writer) {
    let allowed: Vec<_> =
        PIECES.iter().filter(|row| row.1(writer)).map(|&(weight, _, piece)| (weight, piece)).collect();
    if let Some(piece) = writer.dice.weighted(allowed.into_iter()) {
        piece(writer);
    }
}

/// Pushes one value. Reading a variable is rare unless there is a handler, as many are unbound.
pub(super) fn value(writer: &mut Writer) {
    let reads = writer.dice.chance(if writer.protection.is_some() { 60 } else { 8 });
    let cell = writer.dice.chance(40);
    match writer.slot(cell).filter(|_| reads) {
        Some(slot) => writer.emit(if cell { LoadDeref } else { LoadFastCheck }, slot),
        None if writer.dice.chance(25) => {
            let constant = writer.dice.pick(&[json!(null), json!("s"), json!([1, 2]), json!(1000)]).clone();
            writer.constant(constant);
        }
        None => {
            let number = writer.dice.below(10) as u32;
            writer.plain(LoadSmallInt, number);
        }
    }
}

/// Pops one value into a slot, a cell or the namespace.
fn assign(writer: &mut Writer) {
    if !writer.section.flags.contains(CodeFlags::OPTIMIZED) && writer.dice.chance(25) {
        let name = *writer.dice.pick(&NAMES);
        return writer.emit(StoreName, Operand::Name(name.to_owned(), 0));
    }
    let cell = writer.dice.chance(35);
    match writer.slot(cell) {
        Some(slot) => writer.emit(if cell { StoreDeref } else { StoreFast }, slot),
        None => writer.bare(&[PopTop]),
    }
}

fn store(writer: &mut Writer) {
    value(writer);
    if writer.dice.chance(20) {
        writer.next_line();
    }
    assign(writer);
}

fn delete(writer: &mut Writer) {
    let cell = writer.dice.chance(35);
    let Some(slot) = writer.slot(cell) else { return writer.bare(&[Nop]) };
    if writer.protection.is_none() || writer.dice.chance(50) {
        value(writer);
        writer.emit(if cell { StoreDeref } else { StoreFast }, slot.clone());
        writer.next_line();
    }
    writer.emit(if cell { DeleteDeref } else { DeleteFast }, slot);
}

/// Wraps a cell in another.
fn renew_cell(writer: &mut Writer) {
    let cells = writer.section.slots.iter().filter(|slot| slot.kind.contains(SlotKind::CELL));
    match writer.dice.any(cells).map(|slot| slot.name.clone()) {
        Some(cell) => writer.emit(MakeCell, Operand::Slot(cell)),
        None => writer.bare(&[NotTaken]),
    }
}

/// `print(list(...))`
fn print_listed(writer: &mut Writer, iterable: impl FnOnce(&mut Writer)) {
    writer.callable("print");
    writer.callable("list");
    iterable(writer);
    writer.plain(Call, 1);
    writer.plain(Call, 1);
    writer.bare(&[PopTop]);
}

fn print_locals(writer: &mut Writer) {
    print_listed(writer, |writer| {
        writer.callable("locals");
        writer.plain(Call, 0);
    });
}

/// Prints what the frame says of its own position, tables or layout.
fn print_own_frame(writer: &mut Writer) {
    let paths: [&[&str]; 8] = [
        &["f_lineno"],
        &["f_lasti"],
        &["f_locals", "keys()"],
        &["f_code", "co_lines()"],
        &["f_code", "co_positions()"],
        &["f_code", "co_varnames"],
        &["f_code", "co_cellvars"],
        &["f_code", "co_freevars"],
    ];
    let path = *writer.dice.pick(&paths);
    print_listed(writer, |writer| {
        writer.plain(LoadSmallInt, 0);
        writer.constant(json!(null));
        writer.emit(ImportName, Operand::Name("sys".to_owned(), 0));
        for step in ["_getframe()"].iter().chain(path) {
            let method = step.strip_suffix("()");
            writer.emit(LoadAttr, Operand::Name(method.unwrap_or(step).to_owned(), method.is_some().into()));
            if method.is_some() {
                writer.plain(Call, 0);
            }
        }
        if path.len() == 1 {
            writer.plain(BuildTuple, 1);
        }
    });
}

/// Raises by dividing by zero, so that the code after it counts as reachable.
fn raise(writer: &mut Writer) {
    const TRUE_DIVIDE: u32 = 11;
    let divisor = u32::from(writer.protection.is_none() && !writer.dice.chance(15));
    writer.plain(LoadSmallInt, 1);
    writer.plain(LoadSmallInt, divisor);
    writer.plain(BinaryOp, TRUE_DIVIDE);
    writer.bare(&[PopTop]);
}

/// A `RESUME` that follows no yield, which sends a `call` event of its own.
fn resume_again(writer: &mut Writer) {
    let location = writer.dice.below(2) as u32;
    writer.bare(&[Nop]);
    perhaps_next_line(writer);
    writer.plain(Resume, location);
}

fn yield_value(writer: &mut Writer) {
    value(writer);
    writer.plain(YieldValue, 0);
    if writer.dice.chance(20) {
        writer.next_line();
    }
    let location = *writer.dice.pick(&[1, 5]);
    writer.plain(Resume, location);
    assign(writer);
}

/// Makes a function, which may close over one cell twice, and calls it. A generator is run, or run for one step.
pub(super) fn call_a_function(writer: &mut Writer) {
    let closure: Vec<_> = (0..writer.dice.below(3)).filter_map(|_| writer.slot(true)).collect();
    let id = Writer::write(writer.dice, writer.sections, Some(closure.len()));
    let callee = &writer.sections[id as usize];
    let (arguments, is_generator) = (callee.parameters[0], callee.flags.contains(CodeFlags::GENERATOR));
    let consumer = is_generator.then(|| *writer.dice.pick(&["list", "list", "any"]));
    consumer.into_iter().for_each(|consumer| writer.callable(consumer));
    let cells = closure.len() as u32;
    closure.into_iter().for_each(|cell| writer.emit(LoadFast, cell));
    if cells > 0 {
        writer.plain(BuildTuple, cells);
    }
    writer.constant(section_constant(id));
    writer.bare(&[MakeFunction]);
    if cells > 0 {
        writer.plain(SetFunctionAttribute, function_attribute::CLOSURE);
    }
    writer.bare(&[PushNull]);
    (0..arguments).for_each(|_| value(writer));
    writer.plain(Call, arguments);
    if is_generator {
        writer.plain(Call, 1);
    }
    writer.bare(&[PopTop]);
}

/// A conditional jump, with no `NOT_TAKEN` after it.
fn branch(writer: &mut Writer) {
    let (end, depth) = (writer.new_label(), writer.depth);
    value(writer);
    let test = *writer.dice.pick(&[PopJumpIfFalse, PopJumpIfFalse, PopJumpIfNone, PopJumpIfTrue, PopJumpIfNotNone]);
    if matches!(test, PopJumpIfFalse | PopJumpIfTrue) {
        writer.bare(&[ToBool]);
    }
    writer.jump(test, end);
    writer.block();
    writer.place(end, depth);
    writer.bare(&[Nop]);
}

/// A `for` loop whose parts are on any lines.
fn repeat(writer: &mut Writer) {
    let (top, end) = (writer.new_label(), writer.new_label());
    let items = writer.dice.pick(&[json!([1, 2]), json!([1]), json!("abc"), json!([])]).clone();
    writer.constant(items);
    writer.bare(&[GetIter]);
    let depth = writer.depth;
    writer.place(top, depth);
    perhaps_next_line(writer);
    writer.jump(ForIter, end);
    assign(writer);
    writer.block();
    perhaps_next_line(writer);
    writer.jump(JumpBackward, top);
    writer.place(end, depth + 1);
    for opcode in [EndFor, PopIter] {
        perhaps_next_line(writer);
        writer.bare(&[opcode]);
    }
}

fn perhaps_next_line(writer: &mut Writer) {
    if writer.dice.chance(40) {
        writer.next_line();
    }
}

/// A protected block. Its handler comes right after it, and may run with or without making the exception the
/// handled one.
fn guard(writer: &mut Writer) {
    let (target, end, depth) = (writer.new_label(), writer.new_label(), writer.depth);
    let push_lasti = writer.dice.chance(40);
    let outer = writer.protect(Some(Protection { target, depth, push_lasti }));
    writer.block();
    if writer.dice.chance(50) {
        writer.next_line();
        raise(writer);
    }
    writer.protect(outer);
    writer.jump(JumpForward, end);
    writer.place(target, depth + 1 + u32::from(push_lasti));
    perhaps_next_line(writer);
    // Nothing that can raise runs between PUSH_EXC_INFO and POP_EXCEPT, or the exception would stay the handled one.
    if writer.dice.chance(50) {
        writer.bare(&[PushExcInfo, PopTop]);
        writer.next_line();
        writer.bare(&[Nop, PopExcept]);
    } else {
        writer.block();
        if outer.is_some() && writer.dice.chance(40) {
            writer.plain(Reraise, push_lasti.into());
            return finish(writer, end, depth);
        }
        writer.bare(&[PopTop]);
    }
    writer.bare(&[PopTop][..push_lasti.into()]);
    finish(writer, end, depth);
}

fn finish(writer: &mut Writer, end: u32, depth: u32) {
    writer.place(end, depth);
    writer.bare(&[Nop]);
}

/// Runs a block with more entries on the stack, of any of the kinds that jumps tell apart.
fn hold_values(writer: &mut Writer) {
    let count = *writer.dice.pick(&[1, 1, 2, 2, 3, 5, 11, 22]);
    for _ in 0..count {
        match writer.dice.below(6) {
            0 => writer.bare(&[PushNull]),
            1 => {
                writer.constant(json!([]));
                writer.bare(&[GetIter]);
            }
            _ => value(writer),
        }
    }
    if count > 1 && writer.dice.chance(40) {
        let distance = writer.dice.between(2, count) as u32;
        writer.plain(Swap, distance);
    }
    writer.block();
    for _ in 0..count {
        perhaps_next_line(writer);
        writer.bare(&[PopTop]);
    }
}

/// Takes a local out of its slot for a while, as a comprehension does.
fn save_a_slot(writer: &mut Writer) {
    let Some(slot) = writer.slot(false) else { return writer.block() };
    writer.emit(LoadFastAndClear, slot.clone());
    writer.block();
    perhaps_next_line(writer);
    writer.emit(StoreFast, slot);
}
