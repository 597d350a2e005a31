//! Reading marshal data.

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

/// An object that a back reference can name, with what it adds to the limits each time.
struct Shared {
    object: Constant,
    height: u32,
    size: usize,
}

pub(super) struct Reader<'a> {
    data: &'a [u8],
    /// `None` while the object is being read, which rules out cycles.
    shared: Vec<Option<Shared>>,
    depth: u32,
    /// The greatest depth reached within the object being read.
    deepest: u32,
    /// The bytes read so far, with back references written out.
    expanded: usize,
    max_expanded: usize,
}

impl<'a> Reader<'a> {
    pub(super) fn new(data: &'a [u8]) -> Self {
        let max_expanded = data.len().saturating_mul(MAX_EXPANSION).saturating_add(EXPANSION_ALLOWANCE);
        let shared = Vec::with_capacity((data.len() / 16).min(MAX_RESERVED_ITEMS));
        Reader { data, shared, depth: 0, deepest: 0, expanded: 0, max_expanded }
    }

    pub(super) fn object(&mut self) -> Result<Constant> {
        let size_before = self.expanded;
        let byte = self.byte()?;
        let tag = byte & !tag::REFERENCED;
        match tag {
            tag::NONE => return Ok(Constant::None),
            tag::FALSE | tag::TRUE => return Ok(Constant::Bool(tag == tag::TRUE)),
            tag::ELLIPSIS => return Ok(Constant::Ellipsis),
            tag::STOP_ITERATION => return Ok(Constant::StopIteration),
            tag::REFERENCE => return self.reference(),
            _ => {}
        }
        let index = (byte != tag).then(|| {
            self.shared.push(None);
            self.shared.len() - 1
        });
        let deepest_outside = std::mem::take(&mut self.deepest);
        self.reach(1)?;
        self.depth += 1;
        let object = self.body(tag)?;
        self.depth -= 1;
        if let Some(index) = index {
            let (height, size) = (self.deepest - self.depth, self.expanded - size_before);
            self.shared[index] = Some(Shared { object: object.clone(), height, size });
        }
        self.deepest = self.deepest.max(deepest_outside);
        Ok(object)
    }

    fn reach(&mut self, height: u32) -> Result<()> {
        self.deepest = self.deepest.max(self.depth + height);
        if self.deepest > MAX_DEPTH { Err(MarshalError::TooDeep) } else { Ok(()) }
    }

    fn reference(&mut self) -> Result<Constant> {
        let index = self.length()?;
        let Some(Some(shared)) = self.shared.get(index) else { return Err(MarshalError::Invalid("back reference")) };
        let (object, height) = (shared.object.clone(), shared.height);
        self.expanded += shared.size;
        if self.expanded > self.max_expanded {
            return Err(MarshalError::TooLarge);
        }
        self.reach(height)?;
        Ok(object)
    }

    fn body(&mut self, tag: u8) -> Result<Constant> {
        match tag {
            tag::TUPLE | tag::SMALL_TUPLE => self.items(tag == tag::SMALL_TUPLE).map(Constant::Tuple),
            tag::FROZEN_SET => self.items(false).map(Constant::FrozenSet),
            tag::SLICE => self.slice(),
            tag::CODE => self.code().map(Constant::Code),
            _ => self.scalar(tag),
        }
    }

    fn scalar(&mut self, tag: u8) -> Result<Constant> {
        Ok(match tag {
            tag::INT => Constant::Int(self.int()?.into()),
            tag::LONG => self.long()?,
            tag::FLOAT => Constant::Float(self.float()?),
            tag::COMPLEX => Constant::Complex(self.float()?, self.float()?),
            tag::BYTES => Constant::Bytes(self.sized(false)?.into()),
            tag::UNICODE | tag::INTERNED => utf8(self.sized(false)?)?,
            tag::ASCII | tag::ASCII_INTERNED => latin1(self.sized(false)?),
            tag::SHORT_ASCII | tag::SHORT_ASCII_INTERNED => latin1(self.sized(true)?),
            _ => return Err(MarshalError::UnknownType(tag)),
        })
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

    fn items(&mut self, short: bool) -> Result<Rc<[Constant]>> {
        let length = self.prefix(short)?;
        let mut items = Vec::with_capacity(length.min(MAX_RESERVED_ITEMS));
        for _ in 0..length {
            items.push(self.object()?);
        }
        Ok(items.into())
    }

    fn slice(&mut self) -> Result<Constant> {
        Ok(Constant::Slice(Rc::new([self.object()?, self.object()?, self.object()?])))
    }

    fn bytes(&mut self, field: &'static str) -> Result<Vec<u8>> {
        match self.object()? {
            Constant::Bytes(bytes) => Ok(bytes.to_vec()),
            _ => Err(MarshalError::Invalid(field)),
        }
    }

    fn tuple(&mut self, field: &'static str) -> Result<Rc<[Constant]>> {
        match self.object()? {
            Constant::Tuple(items) => Ok(items),
            _ => Err(MarshalError::Invalid(field)),
        }
    }

    fn text(&mut self, field: &'static str) -> Result<String> {
        text(&self.object()?, field)
    }

    fn names(&mut self, field: &'static str) -> Result<Vec<String>> {
        self.tuple(field)?.iter().map(|name| text(name, field)).collect()
    }

    fn slots(&mut self) -> Result<Vec<Slot>> {
        let names = self.names("tuple of slot names")?;
        let kinds = self.bytes("table of slot kinds")?;
        if names.len() != kinds.len() {
            return Err(MarshalError::Invalid("table of slot kinds"));
        }
        Ok(names
            .into_iter()
            .zip(kinds)
            .map(|(name, kind)| Slot { name, kind: SlotKind::from_bits_retain(kind) })
            .collect())
    }

    fn code(&mut self) -> Result<Rc<CodeObject>> {
        let code = CodeObject {
            arg_count: self.count()?,
            positional_only_count: self.count()?,
            keyword_only_count: self.count()?,
            stack_size: self.count()?.max(1),
            flags: CodeFlags::from_bits_retain(self.count()?),
            bytecode: self.bytes("co_code")?,
            constants: self.tuple("co_consts")?.to_vec(),
            names: self.names("co_names")?,
            slots: self.slots()?,
            filename: self.text("co_filename")?,
            name: self.text("co_name")?,
            qualname: self.text("co_qualname")?,
            first_line: self.int()?,
            line_table: self.bytes("co_linetable")?,
            exception_table: self.bytes("co_exceptiontable")?,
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

/// A file name that is not UTF-8 reaches Python as surrogates, and must not make its code unreadable.
fn text(object: &Constant, field: &'static str) -> Result<String> {
    match object {
        Constant::Str(text) => Ok(String::from(&**text)),
        Constant::SurrogateStr(bytes) => Ok(String::from_utf8_lossy(bytes).into_owned()),
        _ => Err(MarshalError::Invalid(field)),
    }
}

/// CPython does not check that a string tagged as ASCII is.
fn latin1(bytes: &[u8]) -> Constant {
    match str::from_utf8(bytes) {
        Ok(text) if text.is_ascii() => Constant::Str(text.into()),
        _ => Constant::Str(bytes.iter().copied().map(char::from).collect::<String>().into()),
    }
}

fn utf8(bytes: &[u8]) -> Result<Constant> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(Constant::Str(text.into()));
    }
    let mut rest = bytes;
    while let Err(error) = str::from_utf8(rest) {
        let [0xED, 0xA0..=0xBF, 0x80..=0xBF, after_surrogate @ ..] = &rest[error.valid_up_to()..] else {
            return Err(MarshalError::Invalid("string: it is not UTF-8"));
        };
        rest = after_surrogate;
    }
    Ok(Constant::SurrogateStr(bytes.into()))
}
