//! The inner loop: instructions, and common cases of instructions, that need nothing but their frame.
//!
//! Without the `Vm` in reach, the position and the stack pointer can stay in registers.

use std::mem::{forget, replace, take};

use super::Op;
use super::dispatch::SUBSCRIPT;
use crate::code::Opcode;
use crate::data::{CompareOp, scalar_binary, scalar_compare};
use crate::frame::Frame;
use crate::value::{Cell, FunctionAttribute, Value, heap};

/// How often the inner loop must pause for the tracer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Tracing {
    Off,
    Lines,
    Opcodes,
}

struct Stack<'a> {
    values: &'a mut [Value],
    top: usize,
}

impl Stack<'_> {
    #[inline(always)]
    fn push(&mut self, value: Value) {
        // Everything above the top is `Null`, so there is nothing to drop.
        forget(replace(&mut self.values[self.top], value));
        self.top += 1;
    }

    #[inline(always)]
    fn pop(&mut self) -> Value {
        self.top -= 1;
        take(&mut self.values[self.top])
    }

    #[inline(always)]
    fn peek(&self, depth: usize) -> &Value {
        &self.values[self.top - 1 - depth]
    }

    /// Replaces the top two values, which must own nothing.
    #[inline(always)]
    fn replace_scalars(&mut self, result: Value) {
        forget((self.pop(), self.pop()));
        self.push(result);
    }

    #[inline(always)]
    fn load(&mut self, slot: usize) {
        self.push(share(&self.values[slot]));
    }

    /// Gives the slot's old value.
    #[inline(always)]
    fn store(&mut self, slot: usize) -> Value {
        let value = self.pop();
        replace(&mut self.values[slot], value)
    }
}

/// `clone`, with the commonest case kept clear of its jump table.
#[inline(always)]
fn share(value: &Value) -> Value {
    if let Value::Int(number) = value { Value::Int(*number) } else { value.clone() }
}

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
pub(super) fn run<const TRACED: bool>(frame: &mut Frame, fuel: &mut i64, single_step: bool) -> Option<Op> {
    let Frame { code, function, values, .. } = frame;
    let mut stack = Stack { values, top: frame.top };
    let ops = &code.ops[..];
    let (mut at, mut next) = (frame.at, frame.next);
    let handed_over = loop {
        let op = ops[next];
        let arg = op.arg as usize;
        let previous = replace(&mut at, next);
        next += 1;
        let mut must_pause = false;
        match op.opcode {
            Opcode::Nop | Opcode::NotTaken | Opcode::ExtendedArg => {}
            Opcode::Resume if !TRACED => {}

            Opcode::LoadConst => stack.push(share(&code.constants[arg])),
            Opcode::LoadSmallInt => stack.push(Value::Int(arg as i64)),
            Opcode::PushNull => stack.top += 1,
            Opcode::PopTop | Opcode::PopIter => must_pause = discard(stack.pop()),
            Opcode::EndFor => {
                // It never becomes the current instruction.
                at = previous;
                must_pause = discard(stack.pop());
            }
            Opcode::Copy => stack.push(share(stack.peek(arg - 1))),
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

            Opcode::MakeCell => stack.values[arg] = Cell::new(take(&mut stack.values[arg])).into(),
            Opcode::CopyFreeVars => {
                let slots = &mut stack.values[code.slot_names.len() - arg..code.slot_names.len()];
                if let Value::Tuple(closure) = function.get(FunctionAttribute::Closure).base() {
                    slots.clone_from_slice(&closure[..arg]);
                }
            }
            Opcode::LoadDeref => {
                let Value::Cell(cell) = &stack.values[arg] else { break Some(op) };
                let Some(value) = share(&cell.contents()).present() else { break Some(op) };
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
                let found = function.globals.get_hinted(&name.text, &name.hint);
                match found.or_else(|| function.builtins.get_hinted(&name.text, &name.hint)) {
                    None | Some(Value::Missing(_)) => break Some(op),
                    Some(value) => stack.push(value),
                }
                stack.top += arg & 1;
            }

            Opcode::BinaryOp if op.arg != SUBSCRIPT => match scalar_binary(op.arg, stack.peek(1), stack.peek(0)) {
                Some(result) => stack.replace_scalars(result),
                None => break Some(op),
            },
            Opcode::CompareOp => match scalar_compare(CompareOp::from_index(op.arg >> 5), stack.peek(1), stack.peek(0))
            {
                Some(result) => stack.replace_scalars(Value::Bool(result)),
                None => break Some(op),
            },
            Opcode::ToBool => {
                let truth = match *stack.peek(0) {
                    Value::Bool(truth) => truth,
                    Value::Int(number) => number != 0,
                    Value::None => false,
                    _ => break Some(op),
                };
                forget(stack.pop());
                stack.push(Value::Bool(truth));
            }
            Opcode::UnaryNot => {
                let was_false = matches!(stack.peek(0), Value::Bool(false));
                must_pause = discard(stack.pop());
                stack.push(Value::Bool(was_false));
            }

            Opcode::JumpForward => next = arg,
            Opcode::JumpBackward if TRACED => break Some(op),
            Opcode::JumpBackward | Opcode::JumpBackwardNoInterrupt => {
                *fuel -= (next - arg) as i64;
                must_pause = *fuel < 0;
                next = arg;
            }
            Opcode::PopJumpIfFalse | Opcode::PopJumpIfTrue => {
                if matches!(*stack.peek(0), Value::Bool(truth) if truth == (op.opcode == Opcode::PopJumpIfTrue)) {
                    next = arg;
                }
                must_pause = discard(stack.pop());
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
        if must_pause || TRACED && (single_step || ops[next].is_line_point) {
            break None;
        }
    };
    (frame.at, frame.next, frame.top) = (at, next, stack.top);
    handed_over
}
