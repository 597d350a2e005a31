//! Runs of instructions that the untraced loop takes in one step: loading two integers, an operator, and storing or
//! testing its result.
//!
//! Such a run cannot fail and releases nothing, so no Python code can look at the frame halfway. Its instructions stay
//! in place, for other operands, for a tracer, and for jumps into the middle.

use std::mem::{forget, replace};

use super::Op;
use super::dispatch::SUBSCRIPT;
use super::stack::Stack;
use crate::code::Opcode;
use crate::data::{CompareOp, small_binary};
use crate::value::Value;

/// Where the run that starts at an instruction finds its operands.
#[derive(Clone, Copy)]
pub(crate) enum Fusion {
    BothStacked,
    StackedAndConstant,
    StackedAndSlot,
    SlotAndConstant,
    TwoSlots,
}

/// Marks the instructions at which a run starts.
pub(super) fn mark(ops: &mut [Op]) {
    use Opcode::*;
    let is_operator = |op: &Op| op.opcode == CompareOp || op.opcode == BinaryOp && op.arg != SUBSCRIPT;
    for start in 0..ops.len() {
        ops[start].fusion = match (ops[start].opcode, &ops[start + 1..]) {
            _ if is_operator(&ops[start]) => Some(Fusion::BothStacked),
            (LoadSmallInt, [next, ..]) if is_operator(next) => Some(Fusion::StackedAndConstant),
            (LoadFast | LoadFastBorrow, [next, ..]) if is_operator(next) => Some(Fusion::StackedAndSlot),
            (LoadFast | LoadFastBorrow, [Op { opcode: LoadSmallInt, .. }, third, ..]) if is_operator(third) => {
                Some(Fusion::SlotAndConstant)
            }
            (LoadFastLoadFast | LoadFastBorrowLoadFastBorrow, [next, ..]) if is_operator(next) => {
                Some(Fusion::TwoSlots)
            }
            _ => None,
        };
    }
}

/// Takes the run at `start`, and gives the index of the next instruction. Gives nothing, and changes nothing, unless
/// the operands and the result are small integers.
#[inline(always)]
pub(super) fn run(fusion: Fusion, ops: &[Op], start: usize, stack: &mut Stack<'_>) -> Option<usize> {
    let int = |value: &Value| if let Value::Int(number) = *value { Some(number) } else { None };
    let arg = ops[start].arg as usize;
    match fusion {
        Fusion::BothStacked => operate::<2>(int(stack.peek(1))?, int(stack.peek(0))?, ops, start, stack),
        Fusion::StackedAndConstant => operate::<1>(int(stack.peek(0))?, arg as i64, ops, start + 1, stack),
        Fusion::StackedAndSlot => operate::<1>(int(stack.peek(0))?, int(&stack.values[arg])?, ops, start + 1, stack),
        Fusion::SlotAndConstant => {
            operate::<0>(int(&stack.values[arg])?, ops[start + 1].arg.into(), ops, start + 2, stack)
        }
        Fusion::TwoSlots => {
            operate::<0>(int(&stack.values[arg >> 4])?, int(&stack.values[arg & 15])?, ops, start + 1, stack)
        }
    }
}

/// Applies the operator at index `at`, whose operands include `STACKED` from the stack.
#[inline(always)]
fn operate<const STACKED: usize>(left: i64, right: i64, ops: &[Op], at: usize, stack: &mut Stack<'_>) -> Option<usize> {
    let [operator, consumer] = ops[at..].first_chunk()?;
    let pop_operands = |stack: &mut Stack<'_>| (0..STACKED).for_each(|_| forget(stack.pop()));
    if operator.opcode == Opcode::CompareOp {
        let holds = CompareOp::from_index(operator.arg >> 5).holds_for_integers(left, right);
        pop_operands(stack);
        return branch(holds, ops, at + 1).or_else(|| {
            stack.push(holds.into());
            Some(at + 1)
        });
    }
    let result = small_binary(operator.arg, left, right)?;
    pop_operands(stack);
    if consumer.opcode == Opcode::StoreFast && stack.values[consumer.arg as usize].is_inline() {
        forget(replace(&mut stack.values[consumer.arg as usize], Value::Int(result)));
        return Some(at + 2);
    }
    if consumer.opcode == Opcode::ToBool
        && let Some(next) = branch(result != 0, ops, at + 2)
    {
        return Some(next);
    }
    stack.push(Value::Int(result));
    Some(at + 1)
}

/// Where the instruction at index `at` leads, if it jumps on a truth value.
#[inline(always)]
fn branch(truth: bool, ops: &[Op], at: usize) -> Option<usize> {
    let [jump, after] = ops[at..].first_chunk()?;
    if !matches!(jump.opcode, Opcode::PopJumpIfFalse | Opcode::PopJumpIfTrue) {
        None
    } else if truth == (jump.opcode == Opcode::PopJumpIfTrue) {
        Some(jump.arg as usize)
    } else if after.opcode == Opcode::NotTaken {
        Some(at + 2)
    } else {
        Some(at + 1)
    }
}
