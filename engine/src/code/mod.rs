//! Code objects: their marshal format, instructions and tables, the jumps that they allow, and a verifier.
//!
//! Nothing here runs code or needs Python. All offsets are in bytes, as `f_lasti` is.
//!
//! ```
//! use framediff_engine::code::{CodeObject, Opcode, marshal};
//!
//! let code = CodeObject {
//!     bytecode: vec![Opcode::Resume as u8, 0, Opcode::LoadSmallInt as u8, 7, Opcode::ReturnValue as u8, 0],
//!     line_table: vec![0xE8, 0x00, 0xE9, 0x02],
//!     first_line: 1,
//!     stack_size: 1,
//!     ..CodeObject::default()
//! };
//! let loaded = marshal::load(&marshal::dump(&code))?;
//! let listing: Vec<_> = loaded.instructions().map(|i| (loaded.line_at(i.offset), i.opcode.name())).collect();
//! assert_eq!(listing, [(Some(1), "RESUME"), (Some(2), "LOAD_SMALL_INT"), (Some(2), "RETURN_VALUE")]);
//! # Ok::<(), marshal::MarshalError>(())
//! ```

mod exception_table;
mod instruction;
mod jump;
mod line_table;
pub mod marshal;
mod object;
mod opcode;
pub mod properties;
mod roles;
mod verify;

pub use exception_table::{Handler, encode_handlers};
pub use instruction::{Instruction, Instructions};
pub use jump::{Hazard, Jump, JumpAnalysis, JumpRefusal, StackKind};
pub use line_table::{LineRange, Location, LocationEntry, Position, encode_locations};
pub use marshal::MarshalError;
pub use object::{CodeFlags, CodeObject, Constant, Slot, SlotKind};
pub use opcode::{CODE_UNIT, MAGIC_NUMBER, Opcode, OperandKind, function_attribute, intrinsic_1, intrinsic_2};
pub use verify::{Flaw, MAX_LINE, VerifyError};
