//! Steps that calculate, compare and test.

use super::operand::Source;
use super::{Next, Step};
use crate::data::{BinaryOp, CompareOp, scalar_compare, scalar_operation};
use crate::value::{Class, Value, name};
use crate::{Type, Vm};

/// In place of the number of an operator, for a step that reads it from its argument.
pub(super) const ANY_OPERATOR: u32 = u32::MAX;

#[inline(always)]
pub(super) fn calculate<const L: Source, const R: Source, const OPERATOR: u32>(
    vm: &mut Vm,
    step: &Step,
) -> Option<Next> {
    let (operator, _) = BinaryOp::from_arg(if OPERATOR == ANY_OPERATOR { step.arg } else { OPERATOR });
    let result = scalar_operation(operator, step.left.read::<L>(vm), step.right.read::<R>(vm))?;
    step.clear::<L, R>(vm);
    Some(step.deliver(vm, result))
}

#[inline(always)]
pub(super) fn compare<const L: Source, const R: Source, const COMPARISON: u32>(
    vm: &mut Vm,
    step: &Step,
) -> Option<Next> {
    let comparison = CompareOp::from_index(COMPARISON);
    let Some(holds) = scalar_compare(comparison, step.left.read::<L>(vm), step.right.read::<R>(vm)) else {
        return comparison.is_equality().then(|| compare_texts::<L, R>(vm, step));
    };
    step.clear::<L, R>(vm);
    Some(step.decide(vm, holds))
}

#[inline(never)]
fn compare_texts<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Next {
    let mut attempt = || {
        let [left, right] = step.read_shared::<L, R>(vm)?;
        let holds = CompareOp::from_index(step.arg >> 5).given_equal(left.plainly_equals(right)?);
        step.release::<L, R>(vm);
        Some(step.decide(vm, holds))
    };
    attempt().unwrap_or_else(|| (step.fallback)(vm, step))
}

#[inline(always)]
pub(super) fn is<const L: Source, const R: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let [left, right] = step.read_shared::<L, R>(vm)?;
    match right {
        Value::None | Value::True | Value::False | Value::Class(_) | Value::List(_) | Value::Function(_) => {}
        Value::Instance(instance) if instance.builtin_type() == Type::Object => {}
        // CPython may have made one object of two that are equal.
        _ => return None,
    }
    let is_same = left.is(right);
    step.release::<L, R>(vm);
    Some(step.decide(vm, is_same != (step.arg != 0)))
}

#[inline(always)]
pub(super) fn truth<const S: Source>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let Some(truth) = step.right.read_shared::<S>(vm)?.plain_truth() else { return Some(other_truth::<S>(vm, step)) };
    step.right.release::<S>(vm);
    Some(step.decide(vm, truth))
}

#[inline(never)]
fn other_truth<const S: Source>(vm: &mut Vm, step: &Step) -> Next {
    let has_no_say = |class: &Class| !class.defines(name!("__bool__")) && !class.defines(name!("__len__"));
    let truth = match step.right.read::<S>(vm) {
        Value::Instance(instance) => has_no_say(&instance.class()).then_some(true),
        other => other.builtin_len().map(|len| len > 0),
    };
    let Some(truth) = truth else { return (step.fallback)(vm, step) };
    step.right.release::<S>(vm);
    step.decide(vm, truth)
}

// Like CPython's, each test looks for exactly one of the two truth values, and takes anything else for the other.
pub(super) const IS_TRUE: u8 = 0;
pub(super) const IS_FALSE: u8 = 1;
pub(super) const IS_NOT_FALSE: u8 = 2;
pub(super) const IS_NONE: u8 = 3;

#[inline(always)]
pub(super) fn test<const S: Source, const TEST: u8>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let operand = step.right.take::<S>(vm);
    let holds = match TEST {
        IS_TRUE => matches!(operand, Value::True),
        IS_FALSE => matches!(operand, Value::False),
        IS_NOT_FALSE => !matches!(operand, Value::False),
        _ => operand.is_none(),
    };
    match operand.into_last() {
        None => Some(step.decide(vm, holds)),
        Some(last) => Some(decide_after_death(vm, step, last, holds)),
    }
}

/// Ends a test whose operand dies. What is fused behind it must wait for the finaliser.
#[inline(never)]
fn decide_after_death(vm: &mut Vm, step: &Step, operand: Value, holds: bool) -> Next {
    step.enter(vm);
    vm.frame_mut().top = step.base as usize;
    if step.opcode.is_conditional_jump() {
        vm.frame_mut().next = if holds { step.if_true.index } else { step.next.index } as usize;
    } else {
        vm.push(holds.into());
    }
    drop(operand);
    Next::PAUSE
}
