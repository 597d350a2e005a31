//! Writing marshal data.

use num_bigint::{BigInt, Sign};

use super::{DIGIT_BITS, tag};
use crate::code::{CodeObject, Constant};

#[derive(Default)]
pub(super) struct Writer(Vec<u8>);

impl Writer {
    pub(super) fn finish(self) -> Vec<u8> {
        self.0
    }

    pub(super) fn code(&mut self, code: &CodeObject) {
        self.0.push(tag::CODE);
        for count in [code.arg_count, code.positional_only_count, code.keyword_only_count, code.stack_size] {
            self.0.extend(count.to_le_bytes());
        }
        self.0.extend(code.flags.bits().to_le_bytes());
        self.sized(tag::BYTES, &code.bytecode);
        self.items(tag::TUPLE, &code.constants);
        self.names(code.names.iter());
        self.names(code.slots.iter().map(|slot| &slot.name));
        self.header(tag::BYTES, code.slots.len() as i32);
        self.0.extend(code.slots.iter().map(|slot| slot.kind.bits()));
        for text in [&code.filename, &code.name, &code.qualname] {
            self.sized(tag::UNICODE, text.as_bytes());
        }
        self.0.extend(code.first_line.to_le_bytes());
        self.sized(tag::BYTES, &code.line_table);
        self.sized(tag::BYTES, &code.exception_table);
    }

    fn constant(&mut self, constant: &Constant) {
        match constant {
            Constant::None => self.0.push(tag::NONE),
            Constant::Ellipsis => self.0.push(tag::ELLIPSIS),
            Constant::StopIteration => self.0.push(tag::STOP_ITERATION),
            Constant::Bool(truth) => self.0.push(if *truth { tag::TRUE } else { tag::FALSE }),
            Constant::Int(number) => match i32::try_from(*number) {
                Ok(small) => self.header(tag::INT, small),
                Err(_) => self.long(&BigInt::from(*number)),
            },
            Constant::BigInt(number) => self.long(number),
            Constant::Float(number) => self.floats(tag::FLOAT, &[*number]),
            Constant::Complex(real, imaginary) => self.floats(tag::COMPLEX, &[*real, *imaginary]),
            Constant::Str(text) => self.sized(tag::UNICODE, text.as_bytes()),
            Constant::SurrogateStr(bytes) => self.sized(tag::UNICODE, bytes),
            Constant::Bytes(bytes) => self.sized(tag::BYTES, bytes),
            Constant::Tuple(items) => self.items(tag::TUPLE, items),
            Constant::FrozenSet(items) => self.items(tag::FROZEN_SET, items),
            Constant::Slice(parts) => {
                self.0.push(tag::SLICE);
                parts.iter().for_each(|part| self.constant(part));
            }
            Constant::Code(code) => self.code(code),
        }
    }

    fn header(&mut self, tag: u8, number: i32) {
        self.0.push(tag);
        self.0.extend(number.to_le_bytes());
    }

    fn sized(&mut self, tag: u8, bytes: &[u8]) {
        self.header(tag, bytes.len() as i32);
        self.0.extend_from_slice(bytes);
    }

    fn floats(&mut self, tag: u8, numbers: &[f64]) {
        self.0.push(tag);
        self.0.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
    }

    fn long(&mut self, number: &BigInt) {
        let (sign, bits) = number.to_radix_le(2);
        let digits = if sign == Sign::NoSign { &[] } else { &bits[..] }.chunks(DIGIT_BITS);
        let length = digits.len() as i32;
        self.header(tag::LONG, if sign == Sign::Minus { -length } else { length });
        for digit in digits {
            self.0.extend(digit.iter().rfold(0u16, |value, &bit| value << 1 | u16::from(bit)).to_le_bytes());
        }
    }

    fn items(&mut self, tag: u8, items: &[Constant]) {
        self.header(tag, items.len() as i32);
        items.iter().for_each(|item| self.constant(item));
    }

    fn names<'a>(&mut self, names: impl ExactSizeIterator<Item = &'a String>) {
        self.header(tag::TUPLE, names.len() as i32);
        names.for_each(|name| self.sized(tag::INTERNED, name.as_bytes()));
    }
}
