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

/// What follows a load, if that makes a run.
#[derive(Clone, Copy)]
pub(crate) enum Fusion {
    Operator,
    ConstantAndOperator,
}

#[inline(always)]
fn is_operator(op: &Op) -> bool {
    op.opcode == Opcode::CompareOp || op.opcode == Opcode::BinaryOp && op.arg != SUBSCRIPT
}

/// Notes at each instruction what follows it.
pub(super) fn mark(ops: &mut [Op]) {
    use Opcode::*;

    for start in 0..ops.len() {
        ops[start].fusion = match (ops[start].opcode, &ops[start + 1..]) {
            (_, [next, ..]) if is_operator(next) => Some(Fusion::Operator),
            (LoadFast | LoadFastBorrow, [Op { opcode: LoadSmallInt, .. }, third, ..]) if is_operator(third) => {
                Some(Fusion::ConstantAndOperator)
            }
            _ => None,
        };
    }
}

/// Takes a run that starts with loading a slot, and gives the index of the next instruction. Gives nothing, and changes
/// nothing, unless the operands and the result are small integers. So do the three functions that follow.
#[inline(always)]
pub(super) fn from_slot(ops: &[Op], start: usize, stack: &mut Stack<'_>) -> Option<usize> {
    let Op { fusion, arg, .. } = ops[start];
    match fusion? {
        Fusion::Operator => operate::<1>(int(stack.peek(0))?, int(&stack.values[arg as usize])?, ops, start + 1, stack),
        Fusion::ConstantAndOperator => {
            operate::<0>(int(&stack.values[arg as usize])?, ops[start + 1].arg.into(), ops, start + 2, stack)
        }
    }
}

#[inline(always)]
pub(super) fn from_two_slots(ops: &[Op], start: usize, stack: &mut Stack<'_>) -> Option<usize> {
    let slots = ops[start].fusion.map(|_| ops[start].arg as usize)?;
    operate::<0>(int(&stack.values[slots >> 4])?, int(&stack.values[slots & 15])?, ops, start + 1, stack)
}

#[inline(always)]
pub(super) fn from_constant(ops: &[Op], start: usize, stack: &mut Stack<'_>) -> Option<usize> {
    let constant = ops[start].fusion.map(|_| ops[start].arg.into())?;
    operate::<1>(int(stack.peek(0))?, constant, ops, start + 1, stack)
}

#[inline(always)]
pub(super) fn from_operator(ops: &[Op], start: usize, stack: &mut Stack<'_>) -> Option<usize> {
    if !is_operator(&ops[start]) {
        return None;
    }
    operate::<2>(int(stack.peek(1))?, int(stack.peek(0))?, ops, start, stack)
}

#[inline(always)]
fn int(value: &Value) -> Option<i64> {
    if let Value::Int(number) = *value { Some(number) } else { None }
}

/// Applies the operator at index `at`, whose operands include `STACKED` from the stack.
#[inline(always)]
fn operate<const STACKED: usize>(left: i64, right: i64, ops: &[Op], at: usize, stack: &mut Stack<'_>) -> Option<usize> {
    let [operator, consumer] = ops[at..].first_chunk()?;

    if operator.opcode == Opcode::CompareOp {
        let holds = CompareOp::from_index(operator.arg >> 5).holds_for_integers(left, right);
        stack.pop_scalars(STACKED);
        if let Some(next) = branch(holds, ops, at + 1) {
            return Some(next);
        }
        stack.push(holds.into());
        return Some(at + 1);
    }
    let result = small_binary(operator.arg, left, right)?;
    stack.pop_scalars(STACKED);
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
