//! Runs of instructions that the untraced loop takes in one step, such as loading two numbers, an operator, and storing
//! or testing its result.
//!
//! No Python code can look at the frame halfway through such a run. Its instructions keep their own steps, for other
//! operands, for a tracer, and for jumps into the middle.

use std::rc::Rc;

use super::operators::{self, SlotAndConstant, Slots, Sources, Stack, StackAndConstant, StackAndSlot};
use super::{Link, Run, Step, calls, control, objects, take_unfused};
use crate::code::Opcode::*;
use crate::interpreter::Code;
use crate::interpreter::calls::are_keyword_names;
use crate::interpreter::dispatch::SUBSCRIPT;
use crate::value::Value;

/// Links lead only forward, and within a stretch of this many instructions. That bounds the depth of Rust's stack where
/// the compiler does not turn a step's last call into a jump.
const STRETCH: usize = 64;

/// For each instruction, the step for the longest run that starts there, linked to those that may come next.
pub(in crate::interpreter) fn fuse(code: &Code) -> Box<[Rc<Step>]> {
    let count = code.ops.len();
    let mut backwards: Vec<Rc<Step>> = Vec::with_capacity(count);
    for start in (0..count).rev() {
        let mut step = fuse_at(&code.steps()[start..], code).unwrap_or_else(|| code.steps()[start].clone());
        for Link { index, step } in [&mut step.next, &mut step.if_true] {
            let index = *index as usize;
            if (start + 1..count).contains(&index) && index / STRETCH == start / STRETCH {
                *step = Some(backwards[count - 1 - index].clone());
            }
        }
        let is_idle = matches!(step.opcode, Nop | NotTaken | ExtendedArg | JumpForward | Resume);
        backwards.push(step.next.step.clone().filter(|_| is_idle).unwrap_or_else(|| Rc::new(step)));
    }
    backwards.into_iter().rev().collect()
}

impl Step {
    /// A step for this instruction and the `count` before it.
    fn fused(&self, count: usize, run: Run) -> Self {
        Self { run, fallback: take_unfused, fused_count: count as u8, ..self.clone() }
    }

    fn loads_number(&self) -> bool {
        matches!(self.operand, Value::Int(_) | Value::Float(_))
    }
}

fn fuse_at(steps: &[Step], code: &Code) -> Option<Step> {
    let [first, second] = steps.first_chunk()?;
    let slot = || u16::try_from(first.arg).ok();
    let pair = || Some((u16::try_from(first.arg >> 4).ok()?, first.arg & 15));
    Some(match (first.opcode, second.opcode) {
        (Resume, _) => first.fused(0, or_in_full!(control::nothing)),
        (JumpBackward, _) => first.fused(0, control::jump_back),
        (ForIter, StoreFast) if code.ops[first.at as usize].is_line_point => {
            Step { destination: second.arg.try_into().ok()?, ..second.fused(1, or_in_full!(control::next_to_slot)) }
        }
        (ToBool, PopJumpIfFalse | PopJumpIfTrue) => second.fused(1, or_in_full!(control::branch_on_truth)),

        (LoadConst | LoadSmallInt, ReturnValue) => {
            Step { operand: first.operand.clone(), ..second.fused(1, calls::return_constant) }
        }
        (LoadConst, CallKw) if are_keyword_names(&first.operand, second.arg as usize) => {
            Step { operand: first.operand.clone(), ..second.fused(1, or_in_full!(calls::with_constant_keywords)) }
        }
        (LoadFast | LoadFastBorrow, ReturnValue) => {
            Step { source: slot()?, ..second.fused(1, or_in_full!(calls::return_slot)) }
        }
        (LoadFast | LoadFastBorrow, LoadAttr) if second.arg & 1 == 0 => {
            Step { source: slot()?, ..second.fused(1, or_in_full!(objects::attribute_of_slot)) }
        }
        (LoadFast | LoadFastBorrow, LoadAttr) => {
            Step { source: slot()?, ..second.fused(1, or_in_full!(objects::method_of_slot)) }
        }

        (LoadFastLoadFast | LoadFastBorrowLoadFastBorrow, _) => {
            let (source, arg) = pair()?;
            match (second.opcode, second.arg) {
                (BinaryOp, SUBSCRIPT) => Step { source, arg, ..second.fused(1, or_in_full!(objects::item_of_slots)) },
                (StoreAttr, _) => {
                    Step { source, arg, ..second.fused(1, or_in_full!(objects::store_attribute_of_slots)) }
                }
                _ => Step { source, arg, ..operator::<Slots>(steps)? },
            }
        }
        (LoadFast | LoadFastBorrow, _) if second.loads_number() => {
            Step { source: slot()?, operand: second.operand.clone(), ..operator::<SlotAndConstant>(steps)? }
        }
        (LoadFast | LoadFastBorrow, _) => Step { arg: first.arg, ..operator::<StackAndSlot>(steps)? },
        _ if first.loads_number() => Step { operand: first.operand.clone(), ..operator::<StackAndConstant>(steps)? },
        (BinaryOp, StoreFast) | (CompareOp, _) => operator::<Stack>(steps)?,
        _ => return None,
    })
}

/// The run that starts by loading operands, if an operator follows.
fn operator<S: Sources>(steps: &[Step]) -> Option<Step> {
    let [operation, consumer] = steps.get(S::LOADS..)?.first_chunk()?;
    let calculation = |stores| operators::calculation::<S>(Some(operation.operator), stores);
    match (operation.opcode, consumer.opcode) {
        (BinaryOp, _) if operation.arg >= SUBSCRIPT => None,
        (BinaryOp, StoreFast) => {
            let destination = consumer.arg.try_into().ok()?;
            Some(Step { destination, operator: operation.operator, ..consumer.fused(S::LOADS + 1, calculation(true)) })
        }
        (BinaryOp, _) => Some(operation.fused(S::LOADS, calculation(false))),
        (CompareOp, PopJumpIfFalse | PopJumpIfTrue) => {
            Some(consumer.fused(S::LOADS + 1, operators::test::<S>(operation.comparison)))
        }
        _ => None,
    }
}
