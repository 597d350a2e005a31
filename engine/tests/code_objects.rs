//! Marshal data, and the decoders and analyses on arbitrary bytes. The harness compares them with CPython.

use std::rc::Rc;

use framediff_engine::code::{
    CodeFlags, CodeObject, Constant, MAGIC_NUMBER, MarshalError, Opcode, Slot, SlotKind, marshal, properties,
};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::RngSeed;

fn with_constant(constant: Constant) -> CodeObject {
    CodeObject { constants: vec![constant], stack_size: 1, ..CodeObject::default() }
}

fn every_constant() -> CodeObject {
    let constants = vec![
        Constant::None,
        Constant::Ellipsis,
        Constant::StopIteration,
        Constant::Bool(true),
        Constant::Int(-7),
        Constant::Int(i64::MIN),
        Constant::BigInt("-123456789012345678901234567890".parse().unwrap()),
        Constant::Float(-0.5),
        Constant::Complex(1.0, f64::INFINITY),
        Constant::Str("é".into()),
        Constant::SurrogateStr(Rc::new([b'a', 0xED, 0xA0, 0x80])),
        Constant::Bytes(Rc::new([0, 255])),
        Constant::FrozenSet(Rc::new([Constant::Tuple(Rc::new([]))])),
        Constant::Slice(Rc::new([Constant::None, Constant::Int(1), Constant::None])),
        Constant::Code(Rc::new(with_constant(Constant::Bool(false)))),
    ];
    CodeObject {
        arg_count: 1,
        flags: CodeFlags::OPTIMIZED | CodeFlags::from_bits_retain(0x100_0000),
        bytecode: vec![Opcode::Resume as u8, 0, Opcode::LoadFast as u8, 0, Opcode::ReturnValue as u8, 0],
        constants,
        names: vec!["print".into()],
        slots: vec![Slot { name: "x".into(), kind: SlotKind::LOCAL | SlotKind::POSITIONAL }],
        line_table: vec![0xEA, 2],
        ..with_constant(Constant::None)
    }
}

/// Loads a code object whose one constant is the marshal data `object`.
fn load_constant(object: &[u8]) -> Result<Constant, MarshalError> {
    let mut data = marshal::dump(&with_constant(Constant::Ellipsis));
    let position = data.iter().position(|&byte| byte == b'.').unwrap();
    data.splice(position..=position, object.iter().copied());
    marshal::load(&data).map(|code| code.constants[0].clone())
}

/// A tuple of `count` shared tuples, each holding the one before it `width` times.
fn chain_of_references(count: u32, width: u8) -> Vec<u8> {
    let mut data = [&[b'('][..], &(count + 1).to_le_bytes(), &[b')' | 0x80, 0]].concat();
    for previous in 0..count {
        data.extend([b')' | 0x80, width]);
        data.extend([&[b'r'][..], &previous.to_le_bytes()].concat().repeat(width.into()));
    }
    data
}

#[test]
fn every_kind_of_constant_survives_writing_and_reading() {
    assert_eq!(*marshal::load(&marshal::dump(&every_constant())).unwrap(), every_constant());
}

#[test]
fn data_that_is_cut_anywhere_is_refused() {
    let data = marshal::dump(&every_constant());
    assert!((0..data.len()).all(|length| marshal::load(&data[..length]) == Err(MarshalError::Truncated)));
}

#[test]
fn a_claimed_length_is_not_believed() {
    for tag in *b"(>sul" {
        assert!(load_constant(&[tag, 0xFF, 0xFF, 0xFF, 0x7F]).is_err());
    }
}

#[test]
fn nesting_is_bounded_even_through_references() {
    assert!(load_constant(&[b")\x01".repeat(590), vec![b'N']].concat()).is_ok());
    assert_eq!(load_constant(&b")\x01".repeat(100_000)), Err(MarshalError::TooDeep));
    assert_eq!(load_constant(&chain_of_references(700, 1)), Err(MarshalError::TooDeep));
}

#[test]
fn references_can_neither_blow_the_data_up_nor_form_a_cycle() {
    assert!(load_constant(&chain_of_references(8, 2)).is_ok());
    assert_eq!(load_constant(&chain_of_references(60, 2)), Err(MarshalError::TooLarge));
    assert_eq!(load_constant(b"\xA9\x01r\0\0\0\0"), Err(MarshalError::Invalid("back reference")));
}

#[test]
fn a_tuple_that_is_referred_to_again_is_the_same_object() {
    let Ok(Constant::Tuple(items)) = load_constant(b")\x03\xA9\x01\xFA\x01ar\0\0\0\0r\x01\0\0\0") else { panic!() };
    assert!(matches!(&items[..], [Constant::Tuple(a), Constant::Tuple(b), _] if Rc::ptr_eq(a, b)));
    assert_eq!(items[2], Constant::Str("a".into()));
}

#[test]
fn deeply_nested_functions_fit_a_threads_stack() {
    let nest = |depth| (0..depth).fold(CodeObject::default(), |inner, _| with_constant(Constant::Code(Rc::new(inner))));
    assert!(marshal::load(&marshal::dump(&nest(290))).is_ok());
    assert_eq!(marshal::load(&marshal::dump(&nest(310))), Err(MarshalError::TooDeep));
}

#[test]
fn a_pyc_file_is_known_by_its_magic_number() {
    let file = [&MAGIC_NUMBER[..], &[0; 12], &marshal::dump(&every_constant())].concat();
    assert_eq!(*marshal::load_pyc(&file).unwrap(), every_constant());
    assert_eq!(marshal::load_pyc(&file[..10]), Err(MarshalError::Truncated));
    assert_eq!(marshal::load_pyc(b"print(1)"), Err(MarshalError::NotPyc));
}

proptest! {
    #![proptest_config(ProptestConfig {
        cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default()
    })]

    #[test]
    fn damaged_marshal_data_is_refused_or_round_trips(damage in vec(any::<(Index, u8)>(), 1..4)) {
        let mut data = marshal::dump(&every_constant());
        for (index, byte) in damage {
            *index.get_mut(&mut data) = byte;
        }
        properties::marshal(&data);
    }

    #[test]
    fn any_tables_decode_consistently(
        lines in vec(any::<u8>(), 0..40),
        handlers in vec(prop_oneof![0..8u8, any::<u8>()], 0..80),
        first_line: u8,
        instructions in vec((select(Opcode::ALL), prop_oneof![0..3u8, any::<u8>()]), 0..30),
    ) {
        let mut data = [vec![lines.len() as u8, handlers.len() as u8, first_line], lines, handlers].concat();
        // Operands, so that the analysis gets past the first instruction.
        data.extend([Opcode::LoadSmallInt as u8, 0].repeat(8));
        for (opcode, arg) in instructions {
            data.extend([opcode as u8, arg]);
            data.extend([0, 0].repeat(opcode.cache_units() as usize));
        }
        properties::tables(&data);
    }
}
