//! Reading marshal data.

use std::borrow::Cow;
use std::mem::replace;
use std::rc::Rc;

use num_bigint::{BigInt, BigUint, Sign};

use super::{DIGIT_BITS, MAX_DEPTH, MarshalError, tag};
use crate::code::{CodeFlags, CodeObject, Constant, Slot, SlotKind};

type Result<T> = std::result::Result<T, MarshalError>;

/// With every back reference written out, data may grow to this many times its size, plus the allowance.
const MAX_EXPANSION: usize = 128;
const EXPANSION_ALLOWANCE: usize = 4 << 20;
/// A claimed length reserves no more than this many items before they have been read.
const MAX_RESERVED_ITEMS: usize = 256;
/// Unoptimised, the deepest data takes more stack than a thread has.
const STACK_RED_ZONE: usize = 64 << 10;
const STACK_SEGMENT: usize = 1 << 20;

/// An object that a back reference can name.
#[derive(Default)]
struct Shared<'a> {
    /// The data from its type byte on. `None` while it is being read, which rules out cycles.
    data: Option<&'a [u8]>,
    /// What it became, if it is a constant that holds others.
    container: Option<Constant>,
}

/// A back reference is followed by reading its object again. Each name and table is thus copied once, straight to its
/// place, and the limits count what sharing hides.
pub(super) struct Reader<'a> {
    data: &'a [u8],
    shared: Vec<Shared<'a>>,
    is_rereading: bool,
    depth: u32,
    /// The bytes read so far, again or not.
    expanded: usize,
    max_expanded: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(data: &'a [u8]) -> Self {
        let max_expanded = data.len().saturating_mul(MAX_EXPANSION).saturating_add(EXPANSION_ALLOWANCE);
        let shared = Vec::with_capacity(data.len() / 32);
        Reader { data, shared, is_rereading: false, depth: 0, expanded: 0, max_expanded }
    }

    pub(super) fn constant(&mut self) -> Result<Constant> {
        Ok(match self.numbered(Self::body)? {
            (
                container @ (Constant::Tuple(_) | Constant::FrozenSet(_) | Constant::Slice(_) | Constant::Code(_)),
                Some(index),
            ) => self.shared[index].container.get_or_insert(container).clone(),
            (constant, _) => constant,
        })
    }

    /// Reads an object with `body`, which is given its type.
    #[inline]
    fn object<T>(&mut self, body: impl FnOnce(&mut Self, u8) -> Result<T>) -> Result<T> {
        self.numbered(body).map(|(object, _)| object)
    }

    /// Also gives the number that back references know it by.
    #[inline]
    fn numbered<T>(&mut self, body: impl FnOnce(&mut Self, u8) -> Result<T>) -> Result<(T, Option<usize>)> {
        let (start, was_rereading) = (self.data, self.is_rereading);
        let mut byte = self.byte()?;
        let (mut index, mut after_reference) = (None, None);
        if byte & !tag::REFERENCED == tag::REFERENCE {
            let (number, data) = self.reference()?;
            (index, after_reference) = (Some(number), Some(replace(&mut self.data, data)));
            (self.is_rereading, byte) = (true, self.byte()?);
        } else if byte & tag::REFERENCED != 0 && !was_rereading && !tag::SINGLETONS.contains(&(byte & !tag::REFERENCED))
        {
            index = Some(self.shared.len());
            self.shared.push(Shared::default());
        }
        let object = body(self, byte & !tag::REFERENCED)?;
        match (after_reference, index) {
            (Some(rest), _) => (self.data, self.is_rereading) = (rest, was_rereading),
            (None, Some(index)) => self.shared[index].data = Some(start),
            (None, None) => {}
        }
        Ok((object, index))
    }

    #[inline]
    fn reference(&mut self) -> Result<(usize, &'a [u8])> {
        let index = self.length()?;
        match self.shared.get(index).and_then(|shared| shared.data) {
            None => Err(MarshalError::Invalid("back reference")),
            Some(_) if self.expanded > self.max_expanded => Err(MarshalError::TooLarge),
            Some(data) => Ok((index, data)),
        }
    }

    fn nested<T>(&mut self, read: impl FnOnce(&mut Self) -> Result<T>) -> Result<T> {
        if self.depth == MAX_DEPTH {
            return Err(MarshalError::TooDeep);
        }
        self.depth += 1;
        let object = stacker::maybe_grow(STACK_RED_ZONE, STACK_SEGMENT, || read(self));
        self.depth -= 1;
        object
    }

    fn body(&mut self, tag: u8) -> Result<Constant> {
        Ok(match tag {
            tag::TUPLE | tag::SMALL_TUPLE => Constant::Tuple(self.items(tag, Self::constant)?.into()),
            tag::FROZEN_SET => Constant::FrozenSet(self.items(tag, Self::constant)?.into()),
            tag::SLICE => self.nested(Self::slice)?,
            tag::CODE => Constant::Code(self.nested(Self::code)?),
            _ => self.scalar(tag)?,
        })
    }

    fn scalar(&mut self, tag: u8) -> Result<Constant> {
        Ok(match tag {
            tag::NONE => Constant::None,
            tag::FALSE | tag::TRUE => Constant::Bool(tag == tag::TRUE),
            tag::ELLIPSIS => Constant::Ellipsis,
            tag::STOP_ITERATION => Constant::StopIteration,
            tag::INT => Constant::Int(self.int()?.into()),
            tag::LONG => self.long()?,
            tag::FLOAT => Constant::Float(self.float()?),
            tag::COMPLEX => Constant::Complex(self.float()?, self.float()?),
            tag::BYTES => Constant::Bytes(self.sized(false)?.into()),
            _ => match self.string(tag, MarshalError::UnknownType(tag))? {
                Text::Valid(text) => Constant::Str(text.into()),
                Text::WithSurrogates(bytes) => Constant::SurrogateStr(bytes.into()),
            },
        })
    }

    #[inline]
    fn string(&mut self, tag: u8, if_no_string: MarshalError) -> Result<Text<'a>> {
        match tag {
            tag::SHORT_ASCII | tag::SHORT_ASCII_INTERNED => self.sized(true).map(latin1),
            tag::ASCII | tag::ASCII_INTERNED => self.sized(false).map(latin1),
            tag::UNICODE | tag::INTERNED => utf8(self.sized(false)?),
            _ => Err(if_no_string),
        }
    }

    fn take(&mut self, count: usize) -> Result<&'a [u8]> {
        let bytes = self.data.split_off(..count).ok_or(MarshalError::Truncated)?;
        self.expanded += count;
        Ok(bytes)
    }

    fn array<const N: usize>(&mut self) -> Result<[u8; N]> {
        self.take(N)?.try_into().map_err(|_| MarshalError::Truncated)
    }

    fn byte(&mut self) -> Result<u8> {
        self.array().map(u8::from_le_bytes)
    }

    fn int(&mut self) -> Result<i32> {
        self.array().map(i32::from_le_bytes)
    }

    fn count(&mut self) -> Result<u32> {
        self.int()?.try_into().map_err(|_| MarshalError::Invalid("count: it is negative"))
    }

    fn length(&mut self) -> Result<usize> {
        Ok(self.count()? as usize)
    }

    fn prefix(&mut self, short: bool) -> Result<usize> {
        if short { Ok(self.byte()?.into()) } else { self.length() }
    }

    fn sized(&mut self, short: bool) -> Result<&'a [u8]> {
        let length = self.prefix(short)?;
        self.take(length)
    }

    fn float(&mut self) -> Result<f64> {
        self.array().map(f64::from_le_bytes)
    }

    fn long(&mut self) -> Result<Constant> {
        let signed_length = self.int()?;
        let (digits, _) = self.take((signed_length.unsigned_abs() as usize).saturating_mul(2))?.as_chunks();
        if digits.last() == Some(&[0, 0]) || digits.iter().any(|&digit| u16::from_le_bytes(digit) >> DIGIT_BITS != 0) {
            return Err(MarshalError::Invalid("integer"));
        }
        let mut words = vec![0u32; digits.len() * DIGIT_BITS / 32 + 2];
        for (index, &digit) in digits.iter().enumerate() {
            let bit = index * DIGIT_BITS;
            let shifted = u64::from(u16::from_le_bytes(digit)) << (bit % 32);
            words[bit / 32] |= shifted as u32;
            words[bit / 32 + 1] |= (shifted >> 32) as u32;
        }
        let sign = if signed_length < 0 { Sign::Minus } else { Sign::Plus };
        let number = BigInt::from_biguint(sign, BigUint::new(words));
        Ok(i64::try_from(&number).map_or(Constant::BigInt(number), Constant::Int))
    }

    #[inline]
    fn items<T>(&mut self, tag: u8, mut item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let length = self.prefix(tag == tag::SMALL_TUPLE)?;
        let mut items = Vec::with_capacity(length.min(MAX_RESERVED_ITEMS));
        self.nested(|reader| (0..length).try_for_each(|_| item(reader).map(|item| items.push(item))))?;
        Ok(items)
    }

    fn slice(&mut self) -> Result<Constant> {
        Ok(Constant::Slice(Rc::new([self.constant()?, self.constant()?, self.constant()?])))
    }

    fn bytes(&mut self, field: &'static str) -> Result<&'a [u8]> {
        self.object(
            |reader, tag| if tag == tag::BYTES { reader.sized(false) } else { Err(MarshalError::Invalid(field)) },
        )
    }

    fn tuple<T>(&mut self, field: &'static str, item: impl FnMut(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        self.object(|reader, tag| match tag {
            tag::TUPLE | tag::SMALL_TUPLE => reader.items(tag, item),
            _ => Err(MarshalError::Invalid(field)),
        })
    }

    /// A file name that is not UTF-8 reaches Python as surrogates, and must not make its code unreadable.
    fn name(&mut self, field: &'static str) -> Result<String> {
        Ok(match self.object(|reader, tag| reader.string(tag, MarshalError::Invalid(field)))? {
            Text::Valid(text) => text.into(),
            Text::WithSurrogates(bytes) => String::from_utf8_lossy(bytes).into(),
        })
    }

    fn slots(&mut self) -> Result<Vec<Slot>> {
        let slot = |reader: &mut Self| Ok(Slot { name: reader.name("slot name")?, kind: SlotKind::empty() });
        let (mut slots, kinds) = (self.tuple("tuple of slot names", slot)?, self.bytes("table of slot kinds")?);
        if slots.len() != kinds.len() {
            return Err(MarshalError::Invalid("table of slot kinds"));
        }
        slots.iter_mut().zip(kinds).for_each(|(slot, &kind)| slot.kind = SlotKind::from_bits_retain(kind));
        Ok(slots)
    }

    fn code(&mut self) -> Result<Rc<CodeObject>> {
        let code = CodeObject {
            arg_count: self.count()?,
            positional_only_count: self.count()?,
            keyword_only_count: self.count()?,
            stack_size: self.count()?.max(1),
            flags: CodeFlags::from_bits_retain(self.count()?),
            bytecode: self.bytes("co_code")?.into(),
            constants: self.tuple("co_consts", Self::constant)?,
            names: self.tuple("co_names", |reader| reader.name("co_names"))?,
            slots: self.slots()?,
            filename: self.name("co_filename")?,
            name: self.name("co_name")?,
            qualname: self.name("co_qualname")?,
            first_line: self.int()?,
            line_table: self.bytes("co_linetable")?.into(),
            exception_table: self.bytes("co_exceptiontable")?.into(),
        };
        if !code.bytecode.len().is_multiple_of(2) {
            return Err(MarshalError::Invalid("co_code: its length is odd"));
        }
        if code.positional_only_count > code.arg_count
            || code.parameter_count() > code.slots_of(SlotKind::LOCAL).count()
        {
            return Err(MarshalError::Invalid("number of parameters"));
        }
        Ok(Rc::new(code))
    }
}

enum Text<'a> {
    Valid(Cow<'a, str>),
    /// UTF-8 with `surrogatepass`.
    WithSurrogates(&'a [u8]),
}

/// CPython does not check that a string tagged as ASCII is.
#[inline]
fn latin1(bytes: &[u8]) -> Text<'_> {
    Text::Valid(match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => text.into(),
        _ => bytes.iter().copied().map(char::from).collect(),
    })
}

fn utf8(bytes: &[u8]) -> Result<Text<'_>> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(Text::Valid(text.into()));
    }
    let mut rest = bytes;
    while let Err(error) = str::from_utf8(rest) {
        let [0xED, 0xA0..=0xBF, 0x80..=0xBF, after_surrogate @ ..] = &rest[error.valid_up_to()..] else {
            return Err(MarshalError::Invalid("string: it is not UTF-8"));
        };
        rest = after_surrogate;
    }
    Ok(Text::WithSurrogates(bytes))
}
