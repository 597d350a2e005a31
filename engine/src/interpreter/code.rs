//! A code object made ready to run: instructions decoded once, constants as values.

use std::cell::{Cell, OnceCell};
use std::collections::HashMap;
use std::rc::Rc;

use super::steps::Steps;
use crate::code::{CodeFlags, CodeObject, Constant, Handler, Instruction, JumpAnalysis, Opcode, Slot, SlotKind};
use crate::data::Set;
use crate::trace::{Arming, Warmth};
use crate::types::{Builtins, Type};
use crate::value::{Instance, Str, Tuple, Value};

/// Room above `co_stacksize` for the values that an instruction holds in passing.
const SPARE_STACK: usize = 2;

thread_local! {
    static CODES_MADE: Cell<u64> = const { Cell::new(0) };
}

/// One instruction. Its position in [`Code::ops`] is its *index*; caches take none.
#[derive(Clone, Copy)]
#[repr(align(8))]
pub(crate) struct Op {
    pub opcode: Opcode,
    /// Whether a `line` event can fire before it.
    pub is_line_point: bool,
    /// For a jump, the index of its target.
    pub arg: u32,
}

/// Where an instruction is in the bytecode and in the source.
#[derive(Clone, Copy)]
pub(crate) struct Place {
    pub offset: u32,
    pub line: Option<i32>,
}

/// The handler of an instruction, and the index of the handler's first instruction.
type Landing = Option<(Handler, u32)>;

/// A code object as a Python value. It can be run any number of times, in any [`Vm`](crate::Vm) of its thread;
/// each run sees it fresh.
pub struct Code {
    object: Rc<CodeObject>,
    /// Unlike its address, it is never reused, and it is never zero.
    pub(super) serial: u64,
    pub(crate) name: Rc<Str>,
    pub(crate) qualname: Rc<Str>,
    pub(crate) slot_names: Box<[Rc<Str>]>,
    /// The same as keys of `f_locals`.
    pub(crate) slot_keys: Box<[Value]>,
    pub(crate) names: Box<[Rc<Str>]>,
    /// One that the engine cannot hold is `Null`, and the instruction that loads it is [`Opcode::Reserved`].
    pub(crate) constants: Rc<Tuple>,
    pub(crate) ops: Box<[Op]>,
    steps: OnceCell<Steps>,
    fused_steps: OnceCell<Steps>,
    pub(crate) places: Box<[Place]>,
    landings: OnceCell<Box<[OnceCell<Landing>]>>,
    /// The index of the first `RESUME`, which ends the prologue.
    pub(crate) first_traceable: usize,
    /// Slots plus stack.
    pub(crate) frame_size: usize,
    /// How many parameters there are, if all are positional and the frame needs no namespace; or else `usize::MAX`.
    pub(crate) plain_arity: usize,
    /// The free variable `__class__`, in code that has a first argument for `super()` too.
    pub(crate) class_slot: Option<usize>,
    pub(crate) arming: Cell<Arming>,
    pub(crate) warmth: Warmth,
    jumps: OnceCell<JumpAnalysis>,
}

/// Tuples that marshal shared between code objects stay shared, as `is` can tell.
type SharedTuples = HashMap<*const [Constant], Value>;

impl Code {
    /// Prepares code that CPython's compiler made, or that the verifier passed. Other code may panic when run.
    pub fn load(object: Rc<CodeObject>) -> Rc<Self> {
        Self::load_sharing(object, &mut SharedTuples::new())
    }

    fn load_sharing(object: Rc<CodeObject>, shared: &mut SharedTuples) -> Rc<Self> {
        let constants = object.constants.iter().map(|constant| load_constant(constant, shared).unwrap_or_default());
        Self::assemble(object.clone(), Tuple::new(constants))
    }

    /// New code that shares this code's constants, as `code.replace()` makes it.
    pub(crate) fn with_object(&self, object: CodeObject) -> Rc<Self> {
        Self::assemble(Rc::new(object), self.constants.clone())
    }

    fn assemble(object: Rc<CodeObject>, constants: Rc<Tuple>) -> Rc<Self> {
        let instructions: Vec<Instruction> = object.instructions().collect();
        let places = find_places(&object, &instructions);
        let ops = decode(&instructions, &places, &constants);
        let is_plain =
            object.parameter_count() == object.arg_count as usize && object.flags.contains(CodeFlags::OPTIMIZED);
        let slot_names: Box<[_]> = object.slots.iter().map(|slot| Str::intern(&slot.name)).collect();
        let is_class_cell = |slot: &Slot| slot.kind.contains(SlotKind::FREE) && slot.name == "__class__";
        CODES_MADE.set(CODES_MADE.get() + 1);
        let mut code = Self {
            serial: CODES_MADE.get(),
            name: Str::intern(&object.name),
            qualname: Str::intern(&object.qualname),
            slot_keys: slot_names.iter().cloned().map(Value::Str).collect(),
            slot_names,
            names: object.names.iter().map(|name| Str::intern(name)).collect(),
            constants,
            first_traceable: ops.iter().position(|op| op.opcode == Opcode::Resume).unwrap_or(ops.len()),
            ops,
            steps: OnceCell::new(),
            fused_steps: OnceCell::new(),
            places,
            landings: OnceCell::new(),
            frame_size: object.slots.len() + object.stack_size as usize + SPARE_STACK,
            plain_arity: if is_plain { object.arg_count as usize } else { usize::MAX },
            class_slot: object.slots.iter().position(is_class_cell).filter(|_| object.arg_count > 0),
            arming: Cell::default(),
            warmth: Warmth::default(),
            jumps: OnceCell::new(),
            object,
        };
        crate::trace::mark_line_points(&mut code);
        Rc::new(code)
    }

    /// The code object as it was marshalled.
    #[inline]
    pub fn object(&self) -> &Rc<CodeObject> {
        &self.object
    }

    /// Which jumps the code accepts. The analysis is made on first need.
    pub fn jumps(&self) -> &JumpAnalysis {
        self.jumps.get_or_init(|| JumpAnalysis::new(&self.object))
    }

    /// The offset and line of each instruction before which a `line` event can fire.
    pub fn line_points(&self) -> impl Iterator<Item = (u32, i32)> {
        let points = self.ops.iter().zip(&self.places).filter(|(op, _)| op.is_line_point);
        points.filter_map(|(_, place)| Some((place.offset, place.line?)))
    }

    /// The index of the instruction that covers a byte offset.
    pub(crate) fn index_at(&self, offset: u32) -> usize {
        index_at(&self.places, offset)
    }

    /// What the loop does for each instruction.
    #[inline(always)]
    pub(super) fn steps(&self) -> &Steps {
        self.steps.get_or_init(|| Steps::new(self, false))
    }

    /// The same while nothing is traced.
    #[inline(always)]
    pub(super) fn fused_steps(&self) -> &Steps {
        self.fused_steps.get_or_init(|| Steps::new(self, true))
    }

    /// Whether the instruction is a conditional jump that steps over a `NOT_TAKEN`, as CPython's does unless that is
    /// instrumented. The line of the `NOT_TAKEN` then does not count as run.
    #[inline]
    pub(super) fn skips_after(&self, index: usize) -> bool {
        matches!(self.ops[index..], [jump, next, ..]
            if next.opcode == Opcode::NotTaken && !next.is_line_point && jump.opcode.is_conditional_jump())
    }

    /// Where an exception goes that is raised at an instruction.
    pub(crate) fn landing(&self, index: usize) -> Landing {
        let landings = self.landings.get_or_init(|| self.ops.iter().map(|_| OnceCell::new()).collect());
        *landings.get(index)?.get_or_init(|| {
            let handler = self.object.handler_at(self.places[index].offset)?;
            Some((handler, self.index_at(handler.target) as u32))
        })
    }

    #[inline]
    pub(crate) fn has(&self, flags: CodeFlags) -> bool {
        self.object.flags.intersects(flags)
    }

    pub(crate) fn docstring(&self) -> Value {
        self.constants.first().filter(|_| self.has(CodeFlags::HAS_DOCSTRING)).cloned().into()
    }
}

fn index_at(places: &[Place], offset: u32) -> usize {
    places.partition_point(|place| place.offset <= offset) - 1
}

/// One place per instruction, and one for the end of the code.
fn find_places(object: &CodeObject, instructions: &[Instruction]) -> Box<[Place]> {
    let mut ranges = object.lines().peekable();
    let offsets = instructions.iter().map(|instruction| instruction.offset).chain([object.bytecode.len() as u32]);
    offsets
        .map(|offset| {
            while ranges.next_if(|range| range.end <= offset).is_some() {}
            Place { offset, line: ranges.peek().and_then(|range| range.line).filter(|&line| line >= 0) }
        })
        .collect()
}

fn decode(instructions: &[Instruction], places: &[Place], constants: &[Value]) -> Box<[Op]> {
    let decode_one = |instruction: &Instruction| match (instruction.opcode, instruction.jump_target()) {
        (opcode, Some(target)) => (opcode, index_at(places, target) as u32),
        (Opcode::LoadConst, _) if constants.get(instruction.arg as usize).is_none_or(Value::is_null) => {
            (Opcode::Reserved, 0)
        }
        (opcode, None) => (opcode, instruction.arg),
    };
    let past_the_end = (Opcode::Cache, 0);
    let ops = instructions.iter().map(decode_one).chain([past_the_end]);
    ops.map(|(opcode, arg)| Op { opcode, is_line_point: false, arg }).collect()
}

fn load_constant(constant: &Constant, shared: &mut SharedTuples) -> Option<Value> {
    let mut load_all =
        |items: &[Constant]| -> Option<Vec<Value>> { items.iter().map(|item| load_constant(item, shared)).collect() };
    let class = |builtin| Builtins::of_this_thread().class(builtin);
    Some(match constant {
        Constant::SurrogateStr(_) => return None,
        Constant::Complex(real, imag) => {
            Instance::new(class(Type::Complex), [real, imag].map(|&part| part.into())).into()
        }
        Constant::None => Value::None,
        Constant::Ellipsis => Value::Ellipsis,
        Constant::StopIteration => class(Type::StopIteration).clone().into(),
        Constant::Bool(flag) => Value::from(*flag),
        Constant::Int(number) => Value::Int(*number),
        Constant::BigInt(number) => number.clone().into(),
        Constant::Float(number) => Value::from(*number),
        Constant::Str(text) if is_interned_by_cpython(text) => Str::intern(text).into(),
        Constant::Str(text) => Value::str(&**text),
        Constant::Bytes(bytes) => Value::Bytes(Rc::new(bytes[..].into())),
        Constant::FrozenSet(items) => Value::FrozenSet(Set::from_constants(load_all(items)?)),
        Constant::Slice(bounds) => {
            Instance::new(class(Type::Slice), <[_; 3]>::try_from(load_all(&bounds[..])?).ok()?).into()
        }
        Constant::Tuple(items) => {
            let tuple = Value::tuple(load_all(items)?);
            shared.entry(Rc::as_ptr(items)).or_insert(tuple).clone()
        }
        Constant::Code(object) => Code::load_sharing(object.clone(), shared).into(),
    })
}

fn is_interned_by_cpython(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
