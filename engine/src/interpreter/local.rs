//! The inner loop: instructions, and common cases of instructions, that need nothing but their frame.
//!
//! Without the `Vm` in reach, the position and the stack pointer can stay in registers.

use std::mem::{forget, replace, take};

use super::dispatch::SUBSCRIPT;
use super::stack::Stack;
use super::{Op, fusion, shortcuts};
use crate::code::Opcode;
use crate::data::{CompareOp, scalar_binary, scalar_compare};
use crate::frame::Frame;
use crate::value::{FunctionAttribute, Value, heap};

/// Drops a value, and says whether a finaliser is now due.
#[inline(always)]
fn discard(value: Value) -> bool {
    if value.is_inline() {
        forget(value);
        return false;
    }
    drop(value);
    heap::has_pending()
}

/// Runs instructions from `frame.next`, and gives the first that needs the `Vm`; that one is then current.
///
/// It pauses with `None` after an instruction when a finaliser is due, when the fuel is out, and, if `TRACED`,
/// before a line point or after a `single_step`.
#[inline(always)]
pub(super) fn run<const TRACED: bool>(
    frame: &mut Frame,
    fuel: &mut i64,
    has_access_hooks: &bool,
    single_step: bool,
) -> Option<Op> {
    let Frame { code, function, values, .. } = frame;
    let function = || function.as_deref().expect("a frame in use has a function");
    let mut stack = Stack { values, top: frame.top };
    let ops = &code.ops[..];
    let (mut at, mut next) = (frame.at, frame.next);
    let handed_over = loop {
        let op = &ops[next];
        let arg = op.arg as usize;
        let previous = replace(&mut at, next);
        next += 1;
        let mut must_pause = false;
        match op.opcode {
            // A conditional jump steps over it unless it is instrumented, so its line does not count as run.
            Opcode::NotTaken if TRACED && !single_step && !op.is_line_point && previous + 1 == at => {
                at = if ops[previous].opcode.is_conditional_jump() { previous } else { at };
            }
            Opcode::Nop | Opcode::NotTaken | Opcode::ExtendedArg => {}
            Opcode::Resume if !TRACED => {}

            Opcode::LoadFast | Opcode::LoadFastBorrow
                if !TRACED && let Some(after) = fusion::from_slot(ops, at, &mut stack) =>
            {
                next = after
            }
            Opcode::LoadFastLoadFast | Opcode::LoadFastBorrowLoadFastBorrow
                if !TRACED && let Some(after) = fusion::from_two_slots(ops, at, &mut stack) =>
            {
                next = after
            }
            Opcode::LoadSmallInt if !TRACED && let Some(after) = fusion::from_constant(ops, at, &mut stack) => {
                next = after
            }
            Opcode::BinaryOp | Opcode::CompareOp
                if !TRACED && let Some(after) = fusion::from_operator(ops, at, &mut stack) =>
            {
                next = after
            }
            Opcode::LoadFast | Opcode::LoadFastBorrow
                if !TRACED
                    && !has_access_hooks
                    && let Some(value) = shortcuts::attribute_of_slot(code, &ops[next], &stack.values[arg]) =>
            {
                stack.push(value);
                next += 1;
            }

            Opcode::LoadConst => stack.push(code.constants[arg].clone()),
            Opcode::LoadSmallInt => stack.push(Value::Int(arg as i64)),
            Opcode::PushNull => stack.top += 1,
            Opcode::PopTop | Opcode::PopIter => must_pause = discard(stack.pop()),
            Opcode::EndFor => {
                // It never becomes the current instruction.
                at = previous;
                must_pause = discard(stack.pop());
            }
            Opcode::Copy => stack.push(stack.peek(arg - 1).clone()),
            Opcode::Swap => stack.values.swap(stack.top - 1, stack.top - arg),

            Opcode::LoadFast | Opcode::LoadFastBorrow => stack.load(arg),
            Opcode::LoadFastCheck if !stack.values[arg].is_null() => stack.load(arg),
            Opcode::LoadFastLoadFast | Opcode::LoadFastBorrowLoadFastBorrow => {
                stack.load(arg >> 4);
                stack.load(arg & 15);
            }
            Opcode::LoadFastAndClear => {
                let saved = take(&mut stack.values[arg]);
                stack.push(saved);
            }
            Opcode::StoreFast => must_pause = discard(stack.store(arg)),
            Opcode::StoreFastLoadFast if stack.values[arg >> 4].is_leaf() => {
                discard(stack.store(arg >> 4));
                stack.load(arg & 15);
            }
            Opcode::StoreFastStoreFast if stack.values[arg >> 4].is_leaf() => {
                discard(stack.store(arg >> 4));
                must_pause = discard(stack.store(arg & 15));
            }

            Opcode::MakeCell => shortcuts::make_cell(&mut stack.values[arg]),
            Opcode::CopyFreeVars => {
                let slots = &mut stack.values[code.slot_names.len() - arg..code.slot_names.len()];
                if let Value::Tuple(closure) = function().get(FunctionAttribute::Closure).base() {
                    for (slot, cell) in slots.iter_mut().zip(&closure[..arg]) {
                        // After a jump back to here, CPython overwrites the cells without releasing them.
                        heap::leak(replace(slot, cell.clone()));
                    }
                }
            }
            Opcode::LoadDeref => {
                let Value::Cell(cell) = &stack.values[arg] else { break Some(op) };
                let Some(value) = shortcuts::contents(cell) else { break Some(op) };
                stack.push(value);
            }
            Opcode::StoreDeref if matches!(stack.values[arg], Value::Cell(_)) => {
                let value = stack.pop();
                if let Value::Cell(cell) = &stack.values[arg] {
                    must_pause = discard(cell.replace(value));
                }
            }
            Opcode::LoadGlobal => {
                let name = &code.names[arg >> 1];
                let Some(value) = shortcuts::global(function(), name) else { break Some(op) };
                stack.push(value);
                stack.top += arg & 1;
            }

            Opcode::LoadAttr if !has_access_hooks && arg & 1 == 0 => {
                let Some(instance) = shortcuts::plain_instance(stack.peek(0)) else { break Some(op) };
                let Some(value) = shortcuts::own_attribute(instance, &code.names[arg >> 1]) else { break Some(op) };
                must_pause = discard(replace(&mut stack.values[stack.top - 1], value));
            }
            Opcode::LoadAttr if !has_access_hooks => {
                let Some(method) = shortcuts::method(stack.peek(0), &code.names[arg >> 1]) else { break Some(op) };
                let receiver = replace(&mut stack.values[stack.top - 1], method);
                stack.push(receiver);
            }
            Opcode::StoreAttr if !has_access_hooks => {
                if !shortcuts::store_attribute(&mut stack.values[..stack.top], &code.names[arg]) {
                    break Some(op);
                }
                stack.top -= 2;
                must_pause = discard(take(&mut stack.values[stack.top + 1])) || heap::has_pending();
            }
            Opcode::BuildTuple => {
                stack.top -= arg;
                let tuple = shortcuts::take_tuple(&mut stack.values[stack.top..stack.top + arg]);
                stack.push(tuple);
            }
            Opcode::ListAppend if matches!(stack.peek(arg), Value::List(_)) => {
                let item = stack.pop();
                if let Value::List(list) = stack.peek(arg - 1) {
                    list.items_mut().push(item);
                }
            }
            Opcode::BinaryOp if op.arg == SUBSCRIPT => {
                let Some(item) = shortcuts::item(stack.peek(1), stack.peek(0)) else { break Some(op) };
                forget(stack.pop());
                must_pause = discard(replace(&mut stack.values[stack.top - 1], item));
            }
            Opcode::BinaryOp => match scalar_binary(op.arg, stack.peek(1), stack.peek(0)) {
                Some(result) => stack.replace_scalars(result),
                None => break Some(op),
            },
            Opcode::CompareOp => match scalar_compare(CompareOp::from_index(op.arg >> 5), stack.peek(1), stack.peek(0))
            {
                Some(result) => stack.replace_scalars(Value::from(result)),
                None => break Some(op),
            },
            Opcode::ToBool => match *stack.peek(0) {
                Value::False | Value::True => {}
                Value::Int(number) => stack.replace_scalar((number != 0).into()),
                Value::None => stack.replace_scalar(Value::False),
                _ => break Some(op),
            },
            Opcode::UnaryNot => {
                let was_false = matches!(stack.peek(0), Value::False);
                must_pause = discard(stack.pop());
                stack.push(Value::from(was_false));
            }

            Opcode::JumpForward => next = arg,
            Opcode::JumpBackward if TRACED => break Some(op),
            Opcode::JumpBackward | Opcode::JumpBackwardNoInterrupt => {
                *fuel -= (next - arg) as i64;
                must_pause = *fuel < 0;
                next = arg;
            }
            Opcode::PopJumpIfFalse | Opcode::PopJumpIfTrue => {
                let condition = stack.pop();
                if matches!(
                    (op.opcode, &condition),
                    (Opcode::PopJumpIfFalse, Value::False) | (Opcode::PopJumpIfTrue, Value::True)
                ) {
                    next = arg;
                }
                must_pause = discard(condition);
            }
            Opcode::PopJumpIfNone | Opcode::PopJumpIfNotNone => {
                if stack.peek(0).is_none() == (op.opcode == Opcode::PopJumpIfNone) {
                    next = arg;
                }
                must_pause = discard(stack.pop());
            }
            // One that is no line point can be specialised even when traced, which `for_iter` must note.
            Opcode::ForIter if op.is_line_point => {
                let Value::Iterator(iterator) = stack.peek(0) else { break Some(op) };
                let Some(item) = iterator.next_without_vm() else { break Some(op) };
                stack.push(item);
            }
            _ => break Some(op),
        }
        if must_pause {
            std::hint::cold_path();
            break None;
        }
        if TRACED && (single_step || ops[next].is_line_point) {
            break None;
        }
    };
    (frame.at, frame.next, frame.top) = (at, next, stack.top);
    handed_over.copied()
}
