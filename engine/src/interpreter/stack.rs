//! A frame's slots and stack, as the inner loop borrows them.

use std::mem::{forget, replace, take};

use crate::value::{Value, put};

/// Its fields stay in registers only while every function or closure that borrows it is inlined.
pub(super) struct Stack<'a> {
    pub values: &'a mut [Value],
    pub top: usize,
}

impl Stack<'_> {
    #[inline(always)]
    pub fn push(&mut self, value: Value) {
        put(self.values, self.top, value);
        self.top += 1;
    }

    #[inline(always)]
    pub fn pop(&mut self) -> Value {
        self.top -= 1;
        take(&mut self.values[self.top])
    }

    #[inline(always)]
    pub fn peek(&self, depth: usize) -> &Value {
        &self.values[self.top - 1 - depth]
    }

    /// Pops values that own nothing.
    #[inline(always)]
    pub fn pop_scalars(&mut self, count: usize) {
        for _ in 0..count {
            forget(self.pop());
        }
    }

    /// Replaces the top value, which must own nothing.
    #[inline(always)]
    pub fn replace_scalar(&mut self, result: Value) {
        forget(replace(&mut self.values[self.top - 1], result));
    }

    /// Replaces the top two values, which must own nothing.
    #[inline(always)]
    pub fn replace_scalars(&mut self, result: Value) {
        forget(self.pop());
        self.replace_scalar(result);
    }

    #[inline(always)]
    pub fn load(&mut self, slot: usize) {
        self.push(self.values[slot].clone());
    }

    /// Gives the slot's old value.
    #[inline(always)]
    pub fn store(&mut self, slot: usize) -> Value {
        let value = self.pop();
        replace(&mut self.values[slot], value)
    }
}
