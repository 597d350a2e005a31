//! The verifier: whether CPython can run, trace and jump in a code object without harm.
//!
//! CPython checks almost nothing when it makes a code object, and trusts all of it afterwards.

use super::roles::{Purpose, Roles};
use super::{
    CODE_UNIT, CodeFlags, CodeObject, Instruction, Opcode, OperandKind, SlotKind, encode_handlers, function_attribute,
    intrinsic_1, intrinsic_2,
};

/// No line may be further from zero. CPython's line events and jumps slow down with the size of the numbers.
pub const MAX_LINE: i32 = 1 << 20;
/// No code may ask for a deeper stack, which every call allocates.
const MAX_STACK_SIZE: u32 = 1 << 16;
/// More prefixes than this shift bits out of the argument, and overrun what CPython's instrumentation expects.
const MAX_PREFIXES: usize = 6;

/// How many lines from `co_firstlineno` on fit the narrowest form of CPython's line instrumentation.
const ONE_BYTE_LINES: i32 = 254;

/// A reason why a code object is unsafe.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, thiserror::Error)]
#[expect(missing_docs, reason = "each message describes its variant")]
pub enum Flaw {
    #[error("the parameters, slot kinds and flags do not agree")]
    BadLayout,
    #[error("the code does not start by copying its free variables, making its generator if it is one, and resuming")]
    BadPrologue,
    #[error("the line table is malformed, or covers more than the code")]
    BadLineTable,
    #[error("a line number is further than {MAX_LINE} from zero")]
    HugeLine,
    #[error("tracing would change the line: it is over one below co_firstlineno or, in the prologue, far above")]
    UntraceableLine,
    #[error("the exception table is malformed or unsorted, or points outside the instructions")]
    BadExceptionTable,
    #[error("the handler changes just before an instruction that calls Python, so either one may get its exception")]
    AmbiguousHandler,
    #[error("the opcode cannot be used here")]
    BadOpcode,
    #[error("the argument is out of range")]
    BadArgument,
    #[error("the jump does not land on the start of an instruction of the right kind")]
    BadJump,
    #[error("control runs off the end of the code")]
    RunsOffTheEnd,
    #[error("control can go round in a loop that has no JUMP_BACKWARD and no yield, which nothing could interrupt")]
    EndlessLoop,
    #[error("the stack has too few entries")]
    StackUnderflow,
    #[error("the stack outgrows co_stacksize")]
    StackOverflow,
    #[error("two paths meet with stacks of different depths")]
    TwoDepths,
    #[error("the code returns with more on the stack")]
    LeftOnStack,
    #[error("the handler keeps more entries than the stack has")]
    HandlerTooDeep,
    #[error("an operand may not be of the type that the instruction assumes")]
    WrongOperand,
    #[error("the local may be unbound")]
    MaybeUnbound,
    #[error("the slot may not hold a cell")]
    NotACell,
    #[error("a borrowed reference may outlive its local")]
    DanglingBorrow,
    #[error("the code is too large to analyse")]
    TooComplex,
}

/// The first flaw that the verifier found.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error("in {qualname}, at offset {offset}: {flaw}")]
pub struct VerifyError {
    /// The code object that has it.
    pub qualname: String,
    /// Where, or 0 for a flaw of the whole.
    pub offset: u32,
    /// What is wrong.
    pub flaw: Flaw,
}

type Checked = Result<(), (u32, Flaw)>;

fn ensure(holds: bool, offset: u32, flaw: Flaw) -> Checked {
    if holds { Ok(()) } else { Err((offset, flaw)) }
}

impl CodeObject {
    /// Checks that this code object and all nested in it are safe to hand to CPython.
    ///
    /// ```
    /// use framediff_engine::code::{CodeObject, Flaw, Opcode::*};
    ///
    /// let instructions = [(Resume, 0), (LoadSmallInt, 1), (MakeFunction, 0), (ReturnValue, 0)];
    /// let bytecode = instructions.into_iter().flat_map(|(opcode, arg)| [opcode as u8, arg]).collect();
    /// let error = CodeObject { bytecode, stack_size: 1, ..CodeObject::default() }.verify().unwrap_err();
    /// assert_eq!((error.offset, error.flaw), (4, Flaw::WrongOperand));
    /// ```
    pub fn verify(&self) -> Result<(), VerifyError> {
        self.walk().try_for_each(CodeObject::verify_alone)
    }

    /// Checks this code object but not those nested in it.
    pub fn verify_alone(&self) -> Result<(), VerifyError> {
        let verifier = Verifier { code: self, instructions: self.instructions().collect() };
        verifier.run().map_err(|(offset, flaw)| VerifyError { qualname: self.qualname.clone(), offset, flaw })
    }
}

struct Verifier<'a> {
    code: &'a CodeObject,
    instructions: Vec<Instruction>,
}

impl Verifier<'_> {
    fn run(&self) -> Checked {
        self.check_layout()?;
        let body = self.check_prologue()?;
        self.check_line_table(body)?;
        self.check_exception_table(body)?;
        (0..self.instructions.len()).try_for_each(|index| self.check_instruction(index, body))?;
        if let Some(flaw) = Roles::new(self.code, &self.instructions, Purpose::Verification).flaw {
            return Err(flaw);
        }
        self.check_loops()
    }

    fn check_layout(&self) -> Checked {
        let code = self.code;
        let group = |kind: SlotKind| match kind.intersection(SlotKind::LOCAL | SlotKind::CELL | SlotKind::FREE) {
            // `f_locals` takes a free variable with any other bit for a plain local, and would overwrite its cell.
            _ if kind == SlotKind::FREE => Some(2),
            kind if kind == SlotKind::CELL => Some(1),
            kind => (kind.difference(SlotKind::CELL) == SlotKind::LOCAL).then_some(0),
        };
        let groups = || code.slots.iter().map(|slot| group(slot.kind));
        let resumable = CodeFlags::GENERATOR | CodeFlags::COROUTINE | CodeFlags::ASYNC_GENERATOR;
        let sound = groups().all(|group| group.is_some())
            && groups().is_sorted()
            && code.positional_only_count <= code.arg_count
            && code.parameter_count() <= code.slots_of(SlotKind::LOCAL).count()
            && code.flags.intersection(resumable).bits().count_ones() <= 1
            && !(code.flags.contains(CodeFlags::HAS_DOCSTRING) && code.constants.is_empty())
            && i32::try_from(code.flags.bits()).is_ok();
        ensure(sound, 0, Flaw::BadLayout)?;
        ensure(code.stack_size <= MAX_STACK_SIZE, 0, Flaw::TooComplex)?;
        let end = self.instructions.last().map_or(0, Instruction::next_offset);
        ensure(end as usize == code.bytecode.len(), end, Flaw::RunsOffTheEnd)
    }

    /// Returns the offset of the first `RESUME`.
    fn check_prologue(&self) -> Result<u32, (u32, Flaw)> {
        let mut rest = self.instructions.iter().filter(|i| i.opcode != Opcode::ExtendedArg).peekable();
        let mut accept = |opcode| rest.next_if(|instruction| instruction.opcode == opcode);
        let copied = accept(Opcode::CopyFreeVars).map_or(0, |instruction| instruction.arg as usize);
        while accept(Opcode::MakeCell).is_some() {}
        let makes_generator = accept(Opcode::ReturnGenerator).is_some();
        let sound = copied == self.code.slots_of(SlotKind::FREE).count()
            && makes_generator == self.code.is_resumable()
            && (!makes_generator || accept(Opcode::PopTop).is_some());
        let resume = accept(Opcode::Resume).filter(|resume| sound && resume.arg & RESUME_LOCATION == 0);
        resume.map(|resume| resume.offset).ok_or((0, Flaw::BadPrologue))
    }

    fn check_line_table(&self, body: u32) -> Checked {
        let code = self.code;
        let canonical = super::encode_locations(code.location_entries()) == code.line_table;
        let covered = code.lines().last().map_or(0, |range| range.end);
        ensure(canonical && covered as usize <= code.bytecode.len(), 0, Flaw::BadLineTable)?;
        let is_small = |line: i32| (-MAX_LINE..=MAX_LINE).contains(&line);
        ensure(is_small(code.first_line), 0, Flaw::HugeLine)?;
        code.lines().try_for_each(|range| {
            let Some(line) = range.line else { return Ok(()) };
            ensure(is_small(line), range.start, Flaw::HugeLine)?;
            // Tracing stores each line as an unsigned distance, in as few bytes as the body's lines need.
            let storable = -1..if range.start < body { ONE_BYTE_LINES } else { i32::MAX };
            ensure(line < 0 || storable.contains(&(line - code.first_line)), range.start, Flaw::UntraceableLine)
        })
    }

    fn check_exception_table(&self, body: u32) -> Checked {
        let code = self.code;
        let canonical = encode_handlers(code.handlers()) == code.exception_table;
        ensure(canonical && code.handlers().is_sorted_by_key(|handler| handler.start), 0, Flaw::BadExceptionTable)?;
        code.handlers().try_for_each(|handler| {
            let sound = handler.start >= body
                && self.index_of(handler.start).is_some()
                && (handler.end as usize == code.bytecode.len() || self.index_of(handler.end).is_some())
                && self.entry_point(handler.target, body).is_some_and(|opcode| opcode != Opcode::EndFor);
            ensure(sound, handler.start, Flaw::BadExceptionTable)
        })
    }

    fn index_of(&self, offset: u32) -> Option<usize> {
        self.instructions.binary_search_by_key(&offset, |instruction| instruction.offset).ok()
    }

    /// The opcode at `offset`, if control may enter there. Such a place gets line instrumentation, which
    /// must not hide a `RESUME`.
    fn entry_point(&self, offset: u32, body: u32) -> Option<Opcode> {
        let (before, from) = self.instructions.split_at(self.index_of(offset).filter(|_| offset > body)?);
        let is_prefixed = before.last().is_some_and(|previous| previous.opcode == Opcode::ExtendedArg);
        (!is_prefixed && from[0].opcode != Opcode::Resume).then_some(from[0].opcode)
    }

    fn check_instruction(&self, index: usize, body: u32) -> Checked {
        let instruction = self.instructions[index];
        let Instruction { offset, opcode, .. } = instruction;
        ensure(self.opcode_is_allowed(index, body), offset, Flaw::BadOpcode)?;
        ensure(argument_is_valid(self.code, instruction), offset, Flaw::BadArgument)?;
        ensure(!self.has_ambiguous_handler(instruction), offset, Flaw::AmbiguousHandler)?;
        if !opcode.jumps_forward() && !opcode.jumps_backward() {
            return Ok(());
        }
        let landing = instruction.jump_target().and_then(|target| self.entry_point(target, body));
        let lands_well = landing.is_some_and(|landing| match opcode {
            Opcode::Send => landing == Opcode::EndSend,
            _ => (opcode == Opcode::ForIter) == (landing == Opcode::EndFor),
        });
        ensure(lands_well, offset, Flaw::BadJump)
    }

    /// An exception from a frame that ran in the caller's own loop is looked up one code unit early. Whether a callee
    /// runs there can depend on specialisation.
    fn has_ambiguous_handler(&self, Instruction { offset, opcode, .. }: Instruction) -> bool {
        use Opcode::*;
        let handler = |offset| self.code.handler_at(offset).map(|it| (it.target, it.depth, it.push_lasti));
        matches!(opcode, Call | CallKw | CallFunctionEx | Send | ForIter | LoadAttr | BinaryOp)
            && handler(offset) != handler(offset - CODE_UNIT)
    }

    fn opcode_is_allowed(&self, index: usize, body: u32) -> bool {
        use Opcode::*;
        let (instruction, later) = (self.instructions[index], &self.instructions[index + 1..]);
        let next = later.first().map(|next| next.opcode);
        match instruction.opcode {
            Cache | Reserved | InterpreterExit => false,
            CopyFreeVars | ReturnGenerator => instruction.offset < body,
            YieldValue => self.code.is_resumable() && next == Some(Resume),
            EndSend => next != Some(Resume),
            EndFor => next == Some(PopIter) && !self.instructions[index - 1].opcode.falls_through(),
            ExtendedArg => {
                // Generators and the line instrumentation find some instructions by their distance from others.
                let prefixed = later.iter().take(MAX_PREFIXES).find(|later| later.opcode != ExtendedArg);
                instruction.arg < 1 << 23 && prefixed.is_some_and(|it| it.opcode.has_arg() && it.opcode != Resume)
            }
            LoadName | StoreName | DeleteName | LoadLocals | SetupAnnotations => {
                !self.code.flags.contains(CodeFlags::OPTIMIZED)
            }
            _ => true,
        }
    }

    /// Sorts the instructions topologically, leaving out the edges on which a runaway case can be stopped.
    fn check_loops(&self) -> Checked {
        let successors = |instruction: &Instruction| {
            let stoppable = matches!(instruction.opcode, Opcode::JumpBackward | Opcode::YieldValue);
            let next = (instruction.opcode.falls_through() && !stoppable).then(|| instruction.next_offset());
            let target = instruction.jump_target().filter(|_| !stoppable);
            let handler = self.code.handler_at(instruction.offset).map(|handler| handler.target);
            [next, target, handler].map(|offset| self.index_of(offset?))
        };
        let edges: Vec<_> = self.instructions.iter().map(successors).collect();
        let mut waiting = vec![0u32; edges.len()];
        edges.iter().flatten().flatten().for_each(|&index| waiting[index] += 1);
        let mut ready: Vec<_> = (0..edges.len()).filter(|&index| waiting[index] == 0).collect();
        while let Some(index) = ready.pop() {
            for successor in edges[index].into_iter().flatten() {
                waiting[successor] -= 1;
                ready.extend((waiting[successor] == 0).then_some(successor));
            }
        }
        let stuck = waiting.iter().position(|&count| count > 0);
        stuck.map_or(Ok(()), |index| Err((self.instructions[index].offset, Flaw::EndlessLoop)))
    }
}

/// The bits of `RESUME`'s argument that say what it follows; 0 is the start of the code.
const RESUME_LOCATION: u32 = 3;
/// For `<`, `<=`, `==`, `!=`, `>` and `>=`: the outcomes that make it true, which specialised comparisons go by.
const COMPARISON_MASKS: [u32; 6] = [2, 10, 8, 7, 4, 12];

fn argument_is_valid(code: &CodeObject, instruction: Instruction) -> bool {
    use Opcode::*;
    let arg = instruction.arg;
    if let OperandKind::Name { flag_bits } = instruction.opcode.operand_kind() {
        return ((arg >> flag_bits) as usize) < code.names.len();
    }
    let slot_is = |slot: u32, kind| code.slots.get(slot as usize).is_some_and(|slot| slot.kind.intersects(kind));
    let is_slot = |slot| slot_is(slot, SlotKind::all());
    let is_writable = |slot| slot_is(slot, SlotKind::LOCAL | SlotKind::CELL);
    match instruction.opcode {
        LoadConst => (arg as usize) < code.constants.len(),
        LoadFast | LoadFastBorrow | LoadFastCheck => is_slot(arg),
        LoadFastLoadFast | LoadFastBorrowLoadFastBorrow => is_slot(arg >> 4) && is_slot(arg & 15),
        StoreFast | DeleteFast | LoadFastAndClear => is_writable(arg),
        StoreFastLoadFast => is_writable(arg >> 4) && is_slot(arg & 15),
        StoreFastStoreFast => is_writable(arg >> 4) && is_writable(arg & 15),
        MakeCell => slot_is(arg, SlotKind::CELL),
        LoadDeref | StoreDeref | DeleteDeref | LoadFromDictOrDeref => slot_is(arg, SlotKind::CELL | SlotKind::FREE),
        LoadSmallInt => arg < 256,
        LoadCommonConstant => arg < 5,
        LoadSpecial => arg < 4,
        BinaryOp => arg < 27,
        CompareOp => COMPARISON_MASKS.get(arg as usize >> 5) == Some(&(arg & 15)),
        IsOp | ContainsOp | YieldValue => arg < 2,
        RaiseVarargs | Reraise | GetAwaitable => arg < 3,
        Resume => arg < 8,
        BuildSlice => matches!(arg, 2 | 3),
        ConvertValue => matches!(arg, 1..=3),
        BuildInterpolation => arg < 16,
        Swap => arg >= 2,
        Copy | ListAppend | ListExtend | SetAdd | SetUpdate | MapAdd | DictUpdate | DictMerge => arg >= 1,
        CallIntrinsic1 => matches!(arg, intrinsic_1::PRINT..=intrinsic_1::TYPEALIAS),
        CallIntrinsic2 => matches!(arg, intrinsic_2::PREP_RERAISE_STAR..=intrinsic_2::SET_TYPEPARAM_DEFAULT),
        SetFunctionAttribute => arg.is_power_of_two() && arg <= function_attribute::ANNOTATE,
        EndAsyncFor => arg <= instruction.next_offset() / CODE_UNIT,
        _ => true,
    }
}
