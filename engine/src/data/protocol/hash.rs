//! Hashing. Numbers, `None` and tuples of them hash as in CPython, since that decides the order of a set.

use num_bigint::BigInt;
use num_traits::{Float, ToPrimitive};
use smallvec::SmallVec;

use super::native_owner;
use crate::Error;
use crate::data::number::complex_parts;
use crate::data::prelude::*;
use crate::value::hash_bytes;

const MODULUS_BITS: i32 = 61;
const MODULUS: i64 = (1 << MODULUS_BITS) - 1;
const HASH_OF_NONE: i64 = 0xFCA8_6420;
const HASH_OF_INFINITY: i64 = 314_159;
const HASHABLE: [Type; 10] = {
    use crate::types::Type::*;
    [NoneType, Int, Float, Str, Bytes, Tuple, FrozenSet, Range, Slice, Code]
};

/// What a hash depends on in CPython, besides the value. The later, the less can be known of it.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Basis {
    Nothing,
    /// The process's seed. The engine takes it to be 0, as it is in the reference.
    Seed,
    /// An address. The engine's hash is then merely consistent.
    Address,
}

#[derive(Clone, Copy)]
pub(in crate::data) struct Hash {
    pub value: i64,
    basis: Basis,
}

impl Hash {
    fn portable(value: i64) -> Self {
        Self { value: if value == -1 { -2 } else { value }, basis: Basis::Nothing }
    }

    fn seeded(value: i64) -> Self {
        Self { value, basis: Basis::Seed }
    }

    fn private(value: i64) -> Self {
        Self { value, basis: Basis::Address }
    }

    /// A hash that was mixed from those of the parts.
    pub fn mixed(value: i64, parts: impl IntoIterator<Item = Self>) -> Self {
        let basis = parts.into_iter().map(|part| part.basis).max().unwrap_or(Basis::Nothing);
        if value == -1 { Self::private(value) } else { Self { value, basis } }
    }

    /// Whether CPython computes the same in every process.
    pub fn is_portable(self) -> bool {
        self.basis == Basis::Nothing
    }

    fn of_complex([real, imag]: [f64; 2]) -> Self {
        let [real, imag] = [real, imag].map(Self::of_float);
        Self::mixed(Self::portable(real.value.wrapping_add(imag.value.wrapping_mul(1_000_003))).value, [real, imag])
    }

    fn of_big(number: &BigInt) -> Self {
        Self::portable((number % MODULUS).to_i64().unwrap_or_default())
    }

    fn of_float(number: f64) -> Self {
        if number.is_nan() {
            return Self::private(0);
        }
        let (mantissa, exponent, sign) = number.integer_decode();
        let shifted = i128::from(mantissa) << i32::from(exponent).rem_euclid(MODULUS_BITS);
        let magnitude = if number.is_infinite() { HASH_OF_INFINITY } else { (shifted % i128::from(MODULUS)) as i64 };
        Self::portable(magnitude * i64::from(sign))
    }

    /// The variant of xxHash that tuples use.
    fn of_tuple(items: &[Self]) -> Self {
        const PRIMES: [u64; 3] = [11_400_714_785_074_694_791, 14_029_467_366_897_019_727, 2_870_177_450_012_600_261];
        let mixed = items.iter().fold(PRIMES[2], |state, item| {
            state.wrapping_add((item.value as u64).wrapping_mul(PRIMES[1])).rotate_left(31).wrapping_mul(PRIMES[0])
        });
        let value = mixed.wrapping_add(items.len() as u64 ^ (PRIMES[2] ^ 3_527_539)) as i64;
        Self::mixed(value, items.iter().copied())
    }

    #[inline(always)]
    pub fn of_text_or_int(value: &Value) -> Option<Self> {
        match *value {
            Value::Str(ref text) => Some(Self::seeded(text.hash())),
            Value::Int(number @ 0..MODULUS) => Some(Self::portable(number)),
            Value::Int(number) => Some(Self::portable(number % MODULUS)),
            _ => None,
        }
    }

    /// The hash of a value that needs no other value's.
    fn of_plain(value: &Value) -> Option<Self> {
        Some(match value {
            Value::Str(_) | Value::Int(_) => Self::of_text_or_int(value)?,
            Value::False => Self::portable(0),
            Value::True => Self::portable(1),
            Value::None => Self::portable(HASH_OF_NONE),
            Value::Ellipsis | Value::NotImplemented => Self::private(0),
            Value::Float(number) => Self::of_float(number.get()),
            Value::BigInt(number) => Self::of_big(number),
            Value::Bytes(bytes) => Self::seeded(hash_bytes(bytes)),
            Value::Range(range) => Self::of_tuple(&range.identity().map(|part| Self::of_constant(&part.into()))),
            Value::FrozenSet(set) => set.hash(),
            Value::Code(code) => Self::private(code.name.hash() ^ i64::from(code.object().first_line)),
            Value::Instance(record) if record.class().is(Type::Complex) => Self::of_complex(complex_parts(value)?),
            _ => return None,
        })
    }

    /// The hash of a constant of a code object.
    pub fn of_constant(value: &Value) -> Self {
        match value {
            Value::Tuple(items) => Self::of_tuple(&items.iter().map(Self::of_constant).collect::<Vec<_>>()),
            _ => Self::of_plain(value).unwrap_or(Self::private(0)),
        }
    }
}

pub(super) fn register(builtins: &Builtins) {
    for owner in HASHABLE {
        builtins.define(owner).slot("__hash__", Arity::Zero, |vm, args| vm.visible_hash(args[0].base()));
    }
    builtins.define(Type::Complex).slot("__hash__", Arity::Zero, |vm, args| {
        let exact = vm.new_record(Type::Complex, [0, 1].map(|part| args[0].field(part)));
        vm.visible_hash(&exact)
    });
    for owner in [Type::List, Type::Dict, Type::Set, Type::DictKeys, Type::DictItems] {
        builtins.define(owner).value("__hash__", Value::None);
    }
}

impl Vm {
    /// The hash by which dicts and sets file the value.
    #[inline]
    pub fn hash(&mut self, value: &Value) -> PyResult<i64> {
        Ok(self.full_hash(value)?.value)
    }

    /// `hash(value)`, which a program may print. A `__hash__` method may also build on the hash of a text.
    pub(in crate::data) fn visible_hash(&mut self, value: &Value) -> PyResult {
        match self.full_hash(value)? {
            Hash { value, basis: Basis::Nothing } => Ok(value.into()),
            Hash { value, basis: Basis::Seed }
                if self.frames.last().is_some_and(|frame| &*frame.code.object().name == "__hash__") =>
            {
                Ok(value.into())
            }
            _ => unsupported!(self, "hash() of this '{}', which varies between processes", self.type_name(value)),
        }
    }

    #[inline]
    pub(in crate::data) fn full_hash(&mut self, value: &Value) -> PyResult<Hash> {
        match Hash::of_plain(value) {
            Some(hash) => Ok(hash),
            None => self.nested(|vm| vm.compound_hash(value)),
        }
    }

    fn hash_items(&mut self, items: &[Value]) -> PyResult<Hash> {
        self.spend(items.len())?;
        let mut hashes = SmallVec::<[Hash; 4]>::new();
        for item in items {
            hashes.push(Hash::of_text_or_int(item).map_or_else(|| self.full_hash(item), Ok)?);
        }
        Ok(Hash::of_tuple(&hashes))
    }

    fn compound_hash(&mut self, value: &Value) -> PyResult<Hash> {
        if let Value::Tuple(items) = value {
            return self.hash_items(items);
        }
        let Some(method) = self.lookup_special(value, name!("__hash__"))?.filter(|method| !method.is_none()) else {
            return raise!(self, TypeError, "unhashable type: '{}'", self.type_name(value));
        };
        let owner = native_owner(&method);
        match owner.filter(|&owner| owner == value.builtin_type() && HASHABLE.contains(&owner)) {
            Some(Type::Slice) => {
                return Ok(Hash::private(self.hash_items(&[0, 1, 2].map(|at| value.field(at)))?.value));
            }
            Some(_) => return self.full_hash(value.base()),
            None => {}
        }
        let hash = match self.call_unbound(&method, value, &[])?.base() {
            Value::False => Hash::portable(0),
            Value::True => Hash::portable(1),
            Value::Int(number) => Hash::portable(*number),
            Value::BigInt(number) => Hash::of_big(number),
            _ => return raise!(self, TypeError, "__hash__ method should return an integer"),
        };
        Ok(if owner.is_none() { hash } else { Hash::private(hash.value) })
    }

    /// The hash of a "dict key" or a "set element", with an error that names the role.
    #[inline(always)]
    pub(in crate::data) fn hash_as(&mut self, role: &str, key: &Value) -> PyResult<Hash> {
        Hash::of_text_or_int(key).map_or_else(|| self.hash_object_as(role, key), Ok)
    }

    #[inline(never)]
    fn hash_object_as(&mut self, role: &str, key: &Value) -> PyResult<Hash> {
        match self.full_hash(key) {
            Err(Error::Raised(exception)) if exception.class().is(Type::TypeError) => {
                let cause = self.str(&exception.into())?;
                raise!(self, TypeError, "cannot use '{}' as a {role} ({cause})", self.qualified_type_name(key))
            }
            result => result,
        }
    }
}
