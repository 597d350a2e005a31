//! Decoding bytecode into instructions.

use super::{CODE_UNIT, CodeObject, Opcode};

/// One instruction, without its caches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Instruction {
    /// Where it starts.
    pub offset: u32,
    /// What it does.
    pub opcode: Opcode,
    /// Its argument, with any `EXTENDED_ARG` prefixes folded in.
    pub arg: u32,
}

impl Instruction {
    /// Where the following instruction starts.
    #[inline]
    pub const fn next_offset(&self) -> u32 {
        self.offset + (1 + self.opcode.cache_units()) * CODE_UNIT
    }

    /// Where a jump goes; `None` for other instructions, and for a jump that leaves the range of offsets.
    ///
    /// `END_ASYNC_FOR` names an offset but never goes there, so it has no target.
    pub fn jump_target(&self) -> Option<u32> {
        let distance = self.arg.checked_mul(CODE_UNIT)?;
        if self.opcode.jumps_forward() {
            self.next_offset().checked_add(distance)
        } else if self.opcode.jumps_backward() {
            self.next_offset().checked_sub(distance)
        } else {
            None
        }
    }
}

/// The iterator behind [`CodeObject::instructions`].
#[derive(Clone, Debug)]
pub struct Instructions<'a> {
    bytecode: &'a [u8],
    offset: u32,
    prefix: u32,
}

impl Iterator for Instructions<'_> {
    type Item = Instruction;

    #[inline]
    fn next(&mut self) -> Option<Instruction> {
        let &[byte, low_arg] = self.bytecode.get(self.offset as usize..)?.first_chunk()?;
        let opcode = Opcode::from_byte(byte).unwrap_or(Opcode::Reserved);
        let instruction = Instruction { offset: self.offset, opcode, arg: self.prefix | u32::from(low_arg) };
        self.prefix = if opcode == Opcode::ExtendedArg { instruction.arg << 8 } else { 0 };
        self.offset = instruction.next_offset();
        Some(instruction)
    }
}

impl CodeObject {
    /// The instructions in order, each `EXTENDED_ARG` included. A byte that is no base opcode reads as `RESERVED`.
    ///
    /// ```
    /// use framediff_engine::code::{CodeObject, Opcode};
    ///
    /// let bytecode = vec![Opcode::ExtendedArg as u8, 1, Opcode::JumpForward as u8, 4];
    /// let jump = CodeObject { bytecode, ..CodeObject::default() }.instructions().last().unwrap();
    /// assert_eq!((jump.offset, jump.arg, jump.jump_target()), (2, 260, Some(524)));
    /// ```
    pub fn instructions(&self) -> Instructions<'_> {
        Instructions { bytecode: &self.bytecode, offset: 0, prefix: 0 }
    }
}
