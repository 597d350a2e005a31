//! The `marshal` format of CPython 3.14, as far as code objects use it.
//!
//! Loading is safe on any bytes: nesting is bounded, and so is memory, by a multiple of the input's size.

mod read;
mod write;

use std::rc::Rc;

use super::{CodeObject, Constant, MAGIC_NUMBER};

/// How deeply objects may nest. A nested function takes two levels.
pub const MAX_DEPTH: u32 = 600;

/// The size of the header of a `.pyc` file: magic number, flags, and the source's date and size or its hash.
pub const PYC_HEADER_SIZE: usize = 16;

/// Why data could not be loaded.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum MarshalError {
    /// The data ends inside an object.
    #[error("the marshal data is cut short")]
    Truncated,
    /// A type byte that is unknown, or of a mutable type, which no constant has.
    #[error("the marshal data has type byte {0:#04x}, which is not that of a constant")]
    UnknownType(u8),
    /// An object is not what its place requires.
    #[error("the marshal data has an invalid {0}")]
    Invalid(&'static str),
    /// Objects nest beyond [`MAX_DEPTH`].
    #[error("the marshal data nests more than {MAX_DEPTH} levels deep")]
    TooDeep,
    /// Back references multiply the data far beyond its size.
    #[error("the marshal data expands to too many times its size")]
    TooLarge,
    /// The file does not start as a `.pyc` file does.
    #[error("not a .pyc file")]
    NotPyc,
    /// The `.pyc` file has this magic number, which is not that of 3.14.
    #[error("compiled by another Python version (magic number {0}; CPython 3.14 has {ours})", ours = version(MAGIC_NUMBER))]
    OtherVersion(u16),
}

fn version([low, high, ..]: [u8; 4]) -> u16 {
    u16::from_le_bytes([low, high])
}

/// Loads what `marshal.dumps(code)` wrote. As in CPython, bytes after the object are ignored.
pub fn load(data: &[u8]) -> Result<Rc<CodeObject>, MarshalError> {
    match read::Reader::new(data).constant()? {
        Constant::Code(code) => Ok(code),
        _ => Err(MarshalError::Invalid("top-level object: it is not code")),
    }
}

/// The marshal data in the contents of a `.pyc` file.
pub fn pyc_payload(file: &[u8]) -> Result<&[u8], MarshalError> {
    match file.first_chunk() {
        Some(&MAGIC_NUMBER) => file.get(PYC_HEADER_SIZE..).ok_or(MarshalError::Truncated),
        Some(&magic) if magic.ends_with(b"\r\n") => Err(MarshalError::OtherVersion(version(magic))),
        _ => Err(MarshalError::NotPyc),
    }
}

/// Loads the contents of a `.pyc` file.
///
/// ```
/// use framediff_engine::code::{MarshalError, marshal};
///
/// assert_eq!(marshal::load_pyc(b"\xf3\x0d\r\n"), Err(MarshalError::OtherVersion(3571)));
/// ```
pub fn load_pyc(file: &[u8]) -> Result<Rc<CodeObject>, MarshalError> {
    load(pyc_payload(file)?)
}

/// Writes data that `marshal.loads` accepts. Shared constants are written once for each use.
pub fn dump(code: &CodeObject) -> Vec<u8> {
    let mut writer = write::Writer::default();
    writer.code(code);
    writer.finish()
}

/// Type bytes.
mod tag {
    pub const NONE: u8 = b'N';
    pub const FALSE: u8 = b'F';
    pub const TRUE: u8 = b'T';
    pub const STOP_ITERATION: u8 = b'S';
    pub const ELLIPSIS: u8 = b'.';
    pub const INT: u8 = b'i';
    pub const LONG: u8 = b'l';
    pub const FLOAT: u8 = b'g';
    pub const COMPLEX: u8 = b'y';
    pub const BYTES: u8 = b's';
    pub const UNICODE: u8 = b'u';
    pub const INTERNED: u8 = b't';
    pub const ASCII: u8 = b'a';
    pub const ASCII_INTERNED: u8 = b'A';
    pub const SHORT_ASCII: u8 = b'z';
    pub const SHORT_ASCII_INTERNED: u8 = b'Z';
    pub const TUPLE: u8 = b'(';
    pub const SMALL_TUPLE: u8 = b')';
    pub const FROZEN_SET: u8 = b'>';
    pub const SLICE: u8 = b':';
    pub const CODE: u8 = b'c';
    pub const REFERENCE: u8 = b'r';
    /// These are never numbered for back references, whatever their type byte says.
    pub const SINGLETONS: [u8; 5] = [NONE, FALSE, TRUE, STOP_ITERATION, ELLIPSIS];
    /// Set on an object that later ones may refer to.
    pub const REFERENCED: u8 = 0x80;
}

/// Large integers are stored as digits of this many bits, lowest first.
const DIGIT_BITS: usize = 15;
