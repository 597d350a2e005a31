//! Steps that calculate, compare and test.

use std::mem::{ManuallyDrop, replace, take};

use super::stack::{operands, set};
use super::{Next, Run, Step};
use crate::Vm;
use crate::data::{BinaryOp, CompareOp, integer_operation, scalar_compare, scalar_operation};
use crate::value::{Value, heap};

/// Where the two operands of an operator are.
pub(super) trait Sources {
    /// How many are on the stack.
    const STACKED: usize;
    /// How many instructions would load the others.
    const LOADS: usize;
    /// Whether the right one is the step's constant, and not in a slot.
    const HAS_CONSTANT: bool;

    /// The slots, and the places of the stacked operands, or else a free one.
    #[inline(always)]
    fn split(values: &mut [Value], top: usize) -> Option<(&mut [Value], &mut [Value])> {
        let (slots, rest) = values.split_at_mut_checked(top - Self::STACKED)?;
        Some((slots, rest.get_mut(..Self::STACKED.max(1))?))
    }

    #[inline(always)]
    fn pick<'a>(slots: &'a [Value], stack: &'a [Value], step: &'a Step) -> Option<(&'a Value, &'a Value)> {
        let left = if Self::STACKED > 0 { stack.first()? } else { slots.get(usize::from(step.source))? };
        let right = match Self::STACKED {
            2 => stack.get(1)?,
            _ if Self::HAS_CONSTANT => &step.operand,
            _ => slots.get(step.arg as usize)?,
        };
        Some((left, right))
    }
}

macro_rules! sources {
    ($($name:ident: $stacked:literal, $loads:literal, $has_constant:literal;)*) => {$(
        pub(super) enum $name {}

        impl Sources for $name {
            const STACKED: usize = $stacked;
            const LOADS: usize = $loads;
            const HAS_CONSTANT: bool = $has_constant;
        }
    )*};
}

sources! {
    Stack: 2, 0, false;
    StackAndSlot: 1, 1, false;
    StackAndConstant: 1, 1, true;
    Slots: 0, 1, false;
    SlotAndConstant: 0, 2, true;
}

/// The step for an arithmetic operator. The commonest have one of their own.
pub(super) fn calculation<S: Sources>(operator: Option<BinaryOp>, stores: bool) -> Run {
    fn pick<S: Sources, const OPERATOR: u8>(stores: bool) -> Run {
        if stores { on_integers::<S, OPERATOR, true> } else { on_integers::<S, OPERATOR, false> }
    }
    match operator {
        Some(BinaryOp::Add) => pick::<S, { BinaryOp::Add as u8 }>(stores),
        Some(BinaryOp::Subtract) => pick::<S, { BinaryOp::Subtract as u8 }>(stores),
        Some(BinaryOp::Multiply) => pick::<S, { BinaryOp::Multiply as u8 }>(stores),
        Some(BinaryOp::Remainder) => pick::<S, { BinaryOp::Remainder as u8 }>(stores),
        Some(BinaryOp::And) => pick::<S, { BinaryOp::And as u8 }>(stores),
        _ if stores => on_numbers::<S, true>,
        _ => on_numbers::<S, false>,
    }
}

fn on_integers<S: Sources, const OPERATOR: u8, const STORES: bool>(vm: &mut Vm, step: &Step) -> Next {
    let operator = BinaryOp::from_arg(OPERATOR.into()).0;
    let next = calculate::<S, STORES>(
        vm,
        step,
        #[inline(always)]
        |left, right| match (left, right) {
            (&Value::Int(left), &Value::Int(right)) => integer_operation(operator, left, right).map(Value::Int),
            _ => None,
        },
    );
    next.unwrap_or_else(|| on_numbers::<S, STORES>(vm, step))
}

#[inline(never)]
fn on_numbers<S: Sources, const STORES: bool>(vm: &mut Vm, step: &Step) -> Next {
    let next = calculate::<S, STORES>(
        vm,
        step,
        #[inline(always)]
        |left, right| scalar_operation(step.operator, left, right),
    );
    next.unwrap_or_else(|| step.fall_back(vm))
}

#[inline(always)]
fn calculate<S: Sources, const STORES: bool>(
    vm: &mut Vm,
    step: &Step,
    operation: impl FnOnce(&Value, &Value) -> Option<Value>,
) -> Option<Next> {
    let frame = vm.frame_mut();
    let base = frame.top - S::STACKED;
    let (slots, stack) = S::split(&mut frame.values, frame.top)?;
    let (left, right) = S::pick(slots, stack, step)?;
    let result = ManuallyDrop::new(operation(left, right)?);
    if STORES {
        let old = replace(slots.get_mut(usize::from(step.destination))?, ManuallyDrop::into_inner(result));
        clear::<S>(stack);
        frame.top = base;
        Some(vm.let_go(old, step, &step.next))
    } else {
        clear::<S>(stack);
        set(&mut stack[0], ManuallyDrop::into_inner(result));
        frame.top = base + 1;
        Some(step.next.follow(vm))
    }
}

/// Empties the places of operands that own nothing.
#[inline(always)]
fn clear<S: Sources>(stack: &mut [Value]) {
    stack[..S::STACKED].iter_mut().for_each(|operand| set(operand, Value::Null));
}

/// The step for a comparison and the jump that depends on it.
pub(super) fn test<S: Sources>(comparison: CompareOp) -> Run {
    match comparison {
        CompareOp::Lt => or_in_full!(test_integers::<S, { CompareOp::Lt as u32 }>),
        CompareOp::Le => or_in_full!(test_integers::<S, { CompareOp::Le as u32 }>),
        CompareOp::Eq => or_in_full!(test_integers::<S, { CompareOp::Eq as u32 }>),
        CompareOp::Ne => or_in_full!(test_integers::<S, { CompareOp::Ne as u32 }>),
        CompareOp::Gt => or_in_full!(test_integers::<S, { CompareOp::Gt as u32 }>),
        CompareOp::Ge => or_in_full!(test_integers::<S, { CompareOp::Ge as u32 }>),
    }
}

#[inline(always)]
fn test_integers<S: Sources, const COMPARISON: u32>(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (slots, stack) = S::split(&mut frame.values, frame.top)?;
    let (Value::Int(left), Value::Int(right)) = S::pick(slots, stack, step)? else { return None };
    let holds = CompareOp::from_index(COMPARISON).holds(Some(left.cmp(right)));
    clear::<S>(stack);
    frame.top -= S::STACKED;
    Some(if holds { step.if_true.follow(vm) } else { step.next.follow(vm) })
}

#[inline(always)]
pub(super) fn compare(vm: &mut Vm, step: &Step) -> Option<Next> {
    /// Longer ones must pay for being compared.
    const LONGEST_TEXT: usize = 64;
    let frame = vm.frame_mut();
    let (_, [left, right]) = operands(&mut frame.values, frame.top)?;
    let holds = match (&*left, &*right) {
        (Value::Str(left), Value::Str(right)) if left.len() <= LONGEST_TEXT && step.comparison.is_equality() => {
            step.comparison.given_equal(left == right)
        }
        (left, right) => scalar_compare(step.comparison, left, right)?,
    };
    heap::discard(take(right));
    let left = replace(left, holds.into());
    vm.popped(1, left, step)
}

#[inline(always)]
pub(super) fn is(vm: &mut Vm, step: &Step) -> Option<Next> {
    let frame = vm.frame_mut();
    let (_, [value, singleton @ (Value::None | Value::True | Value::False)]) = operands(&mut frame.values, frame.top)?
    else {
        return None;
    };
    let is_same = value.is(singleton);
    set(singleton, Value::Null);
    let value = replace(value, (is_same != (step.arg != 0)).into());
    vm.popped(1, value, step)
}

/// Replaces the top of the stack by what a test makes of it.
#[inline(always)]
fn answer(vm: &mut Vm, step: &Step, test: impl FnOnce(&Value) -> Option<bool>) -> Option<Next> {
    let frame = vm.frame_mut();
    let operand = frame.values.get_mut(frame.top - 1)?;
    let truth = test(operand)?;
    let operand = replace(operand, truth.into());
    vm.popped(0, operand, step)
}

#[inline(always)]
pub(super) fn to_bool(vm: &mut Vm, step: &Step) -> Option<Next> {
    answer(vm, step, Value::plain_truth)
}

#[inline(always)]
pub(super) fn not(vm: &mut Vm, step: &Step) -> Option<Next> {
    answer(vm, step, |operand| Some(matches!(operand, Value::False)))
}
