//! CPython's own model of the stack, which decides whether a jump is accepted.
//!
//! It is reproduced with its faults: it overflows, `SWAP` cuts it to 32 bits, and shift counts wrap as they do
//! on the processors that CPython runs on.

use super::JumpRefusal;
use crate::code::{CODE_UNIT, CodeObject, Instruction, Opcode};

/// What CPython takes a stack entry to be when it judges a jump.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum StackKind {
    /// The iterator of a loop.
    Iterator = 1,
    /// An exception. Popping it makes it the handled exception again.
    Except,
    /// Any other object.
    Object,
    /// The NULL or `self` of a call.
    Null,
    /// The offset saved for a handler.
    Lasti,
}

const DIGIT_BITS: u32 = 3;
const DIGIT: i64 = 7;
const MAX_ENTRIES: u32 = 21;

/// One octal digit for each entry, the top of the stack lowest. Jumps compare shapes as numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Shape(i64);

impl Shape {
    pub(super) const UNREACHED: Shape = Shape(-2);
    pub(super) const OVERFLOWED: Shape = Shape(-1);
    pub(super) const EMPTY: Shape = Shape(0);

    fn push_digit(self, digit: i64) -> Shape {
        let full = self.0 as u64 >= 1 << ((MAX_ENTRIES - 1) * DIGIT_BITS);
        if full { Shape::OVERFLOWED } else { Shape(self.0 << DIGIT_BITS | digit) }
    }

    fn push(self, kind: StackKind) -> Shape {
        self.push_digit(kind as i64)
    }

    pub(super) fn pop(self) -> Shape {
        Shape(self.0 >> DIGIT_BITS)
    }

    /// A digit that `SWAP` has spoilt is popped as any object is.
    pub(super) fn top(self) -> StackKind {
        match self.0 & DIGIT {
            1 => StackKind::Iterator,
            2 => StackKind::Except,
            4 => StackKind::Null,
            5 => StackKind::Lasti,
            _ => StackKind::Object,
        }
    }

    fn digit(self, position: u32) -> i64 {
        self.0.wrapping_shr(shift_to(position)) & DIGIT
    }

    fn swap(self, position: u32) -> Shape {
        let (shift, low, mask) = (shift_to(position), self.0 as u32, DIGIT as u32);
        let top_moved_down = low & !mask.wrapping_shl(shift) | (low & mask).wrapping_shl(shift);
        Shape(i64::from(top_moved_down & !mask) | self.digit(position))
    }

    /// `None` where CPython's limit overflows into the sign bit, so that it pops for ever.
    fn cut_to(mut self, depth: u32) -> Option<Shape> {
        if depth == 0 {
            return Some(Shape::EMPTY);
        }
        let limit = DIGIT.wrapping_shl(shift_to(depth));
        while limit >= 0 && self.0 > limit {
            self = self.pop();
        }
        (limit >= 0).then_some(self)
    }

    /// Whether popping makes this shape acceptable where `target` is expected.
    pub(super) fn fits(mut self, mut target: Shape) -> bool {
        if self < Shape::EMPTY || target < Shape::EMPTY {
            return false;
        }
        while self > target {
            self = self.pop();
        }
        while self != Shape::EMPTY {
            let (found, wanted) = (self.0 & DIGIT, target.0 & DIGIT);
            let (object, null) = (StackKind::Object as i64, StackKind::Null as i64);
            if wanted == 0 || !(found == wanted || wanted == null || wanted == object && found != null) {
                return false;
            }
            (self, target) = (self.pop(), target.pop());
        }
        target == Shape::EMPTY
    }

    /// Why a jump from this shape to `target`, which it does not fit, is refused.
    pub(super) fn refusal(self, target: Shape) -> JumpRefusal {
        match (self, target, target.0 & DIGIT) {
            (Shape::OVERFLOWED, ..) => JumpRefusal::SourceTooDeep,
            (Shape::UNREACHED, ..) => JumpRefusal::SourceUnreachable,
            (_, Shape::OVERFLOWED, _) => JumpRefusal::TargetTooDeep,
            (_, Shape::UNREACHED, _) => JumpRefusal::TargetUnreachable,
            (.., 1) => JumpRefusal::IntoLoop,
            (.., 0 | 2) => JumpRefusal::IntoExcept,
            (.., 3 | 4) => JumpRefusal::IncompatibleStacks,
            _ => JumpRefusal::IntoReraise,
        }
    }

    fn after(self, Instruction { opcode, arg, .. }: Instruction) -> Shape {
        match opcode {
            Opcode::GetIter | Opcode::GetAiter => self.pop().push(StackKind::Iterator),
            Opcode::PushExcInfo => self.push(StackKind::Except),
            Opcode::PushNull => self.push(StackKind::Null),
            Opcode::LoadGlobal if arg & 1 == 1 => self.push(StackKind::Object).push(StackKind::Null),
            Opcode::LoadAttr if arg & 1 == 1 => self.pop().push(StackKind::Object).push(StackKind::Null),
            Opcode::Swap => self.swap(arg),
            Opcode::Copy => self.push_digit(self.digit(arg)),
            _ => {
                let effect = opcode.stack_effect(arg);
                let steps = 0..effect.unsigned_abs().min(u64::from(MAX_ENTRIES) + 1);
                steps.fold(self, |shape, _| if effect < 0 { shape.pop() } else { shape.push(StackKind::Object) })
            }
        }
    }
}

/// The shift that reaches the entry at `position`, where the top is 1.
fn shift_to(position: u32) -> u32 {
    position.wrapping_sub(1).wrapping_mul(DIGIT_BITS)
}

/// The shape at every code unit.
#[derive(Debug)]
pub(super) struct Shapes(Vec<Shape>);

impl Shapes {
    /// `None` if CPython's analysis never ends.
    ///
    /// Where spoilt shapes disagree the last write wins, so the order of the sweeps is CPython's too.
    pub(super) fn new(code: &CodeObject, instructions: &[Instruction]) -> Option<Shapes> {
        let mut shapes = Shapes(vec![Shape::UNREACHED; code.bytecode.len() / CODE_UNIT as usize + 1]);
        shapes.set(0, Shape::EMPTY);
        // Each further sweep has reached a new unit, unless the code jumps into the middle of a prefixed instruction.
        for _ in 0..shapes.0.len() {
            if !(shapes.sweep(instructions) | shapes.enter_handlers(code)?) {
                return Some(shapes);
            }
        }
        None
    }

    #[inline]
    pub(super) fn at(&self, offset: u32) -> Shape {
        self.0.get((offset / CODE_UNIT) as usize).copied().unwrap_or(Shape::UNREACHED)
    }

    fn set(&mut self, offset: u32, shape: Shape) {
        if let Some(place) = self.0.get_mut((offset / CODE_UNIT) as usize) {
            *place = shape;
        }
    }

    /// Returns whether a backward jump reached new code.
    fn sweep(&mut self, instructions: &[Instruction]) -> bool {
        let mut reached_more = false;
        for &instruction in instructions {
            let before = self.at(instruction.offset);
            if before == Shape::UNREACHED && instruction.opcode != Opcode::ExtendedArg {
                continue;
            }
            let after = before.after(instruction);
            if let Some(target) = instruction.jump_target() {
                reached_more |= target < instruction.offset && self.at(target) == Shape::UNREACHED;
                self.set(target, after);
            }
            if instruction.opcode.falls_through() {
                self.set(instruction.next_offset(), after);
            }
        }
        reached_more
    }

    /// Returns whether a handler was reached for the first time.
    fn enter_handlers(&mut self, code: &CodeObject) -> Option<bool> {
        let mut reached_more = false;
        for handler in code.handlers() {
            let inside = (handler.target as usize) < code.bytecode.len();
            if inside && self.at(handler.start) != Shape::UNREACHED && self.at(handler.target) == Shape::UNREACHED {
                let kept = self.at(handler.start).cut_to(handler.depth)?;
                let below = if handler.push_lasti { kept.push(StackKind::Lasti) } else { kept };
                self.set(handler.target, below.push(StackKind::Except));
                reached_more = true;
            }
        }
        Some(reached_more)
    }
}
