//! Where a step's operands are.

use std::mem::{forget, replace};

use super::Step;
use super::unchecked::Place;
use crate::Vm;
use crate::value::Value;

/// The kinds of [`Operand`]. They are numbers so that a step can be compiled for each.
pub(super) type Source = u8;
/// On the stack. The step consumes it.
pub(super) const STACK: Source = 0;
/// In a place that keeps it, from which it was never loaded.
pub(super) const SLOT: Source = 1;
/// In the step.
pub(super) const CONSTANT: Source = 2;

/// Each method must be given the operand's own source as `S`.
#[derive(Clone)]
pub(super) struct Operand {
    pub source: Source,
    /// For a constant, where it would be stacked.
    pub place: Place,
    pub constant: Value,
}

impl Operand {
    pub fn new(source: Source, place: Place) -> Self {
        Self { source, place, constant: Value::Null }
    }

    #[inline(always)]
    pub fn read<'a, const S: Source>(&'a self, vm: &'a Vm) -> &'a Value {
        if S == CONSTANT { &self.constant } else { self.place.of(vm) }
    }

    /// The same, unless releasing it would free it.
    #[inline(always)]
    pub fn read_shared<'a, const S: Source>(&'a self, vm: &'a Vm) -> Option<&'a Value> {
        Some(self.read::<S>(vm)).filter(|value| S != STACK || !value.is_last())
    }

    /// Consumes it, and gives a reference to it.
    #[inline(always)]
    pub fn take<const S: Source>(&self, vm: &mut Vm) -> Value {
        if S == STACK { self.place.of_mut(vm).take() } else { self.read::<S>(vm).clone() }
    }

    /// Consumes one that is known to be shared.
    #[inline(always)]
    pub fn release<const S: Source>(&self, vm: &mut Vm) {
        if S == STACK {
            forget(self.take::<S>(vm).into_last());
        }
    }

    /// Consumes one that is known to own nothing.
    #[inline(always)]
    pub fn clear<const S: Source>(&self, vm: &mut Vm) {
        if S == STACK {
            forget(self.place.of_mut(vm).take());
        }
    }

    /// Makes up for the load that was left out.
    #[inline(always)]
    pub fn stack_at(&self, index: u32, vm: &mut Vm) {
        let value = match self.source {
            STACK => return,
            SLOT => self.take::<SLOT>(vm),
            _ => self.take::<CONSTANT>(vm),
        };
        crate::value::put(&mut vm.frame_mut().values, index as usize, value);
    }
}

impl Step {
    /// Both operands, unless releasing them would free one.
    #[inline(always)]
    pub(super) fn read_shared<'a, const L: Source, const R: Source>(&'a self, vm: &'a Vm) -> Option<[&'a Value; 2]> {
        let (left, right) = (self.left.read_shared::<L>(vm)?, self.right.read_shared::<R>(vm)?);
        (L != STACK || R != STACK || !left.shares_object_with(right)).then_some([left, right])
    }

    /// Consumes both operands, which are known to be shared.
    #[inline(always)]
    pub(super) fn release<const L: Source, const R: Source>(&self, vm: &mut Vm) {
        self.left.release::<L>(vm);
        self.right.release::<R>(vm);
    }

    /// Consumes both operands, which are known to own nothing.
    #[inline(always)]
    pub(super) fn clear<const L: Source, const R: Source>(&self, vm: &mut Vm) {
        self.left.clear::<L>(vm);
        self.right.clear::<R>(vm);
    }
}

/// Stores to a place that owns nothing.
#[inline(always)]
pub(super) fn set(place: &mut Value, value: Value) {
    forget(replace(place, value));
}

/// A value that may be shown to the program.
#[inline(always)]
pub(super) fn known(value: &Value) -> Option<&Value> {
    (!matches!(value, Value::Null | Value::Missing(_))).then_some(value)
}
