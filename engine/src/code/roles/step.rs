//! What each instruction takes on trust, and what it leaves behind.

use super::role::FunctionShape;
use super::{Entry, Purpose, Role, Roles, State};
use crate::code::{
    CodeObject, Constant, Flaw, Instruction, Opcode, SlotKind, function_attribute, intrinsic_1, intrinsic_2,
};

/// One instruction at work on a state whose stack is deep enough for it.
pub(super) struct Step<'a> {
    pub(super) code: &'a CodeObject,
    pub(super) purpose: Purpose,
    pub(super) roles: &'a mut Roles,
    pub(super) instruction: Instruction,
    pub(super) state: State,
}

impl Step<'_> {
    pub(super) fn apply(&mut self, next: Option<&Instruction>) {
        use Opcode::*;
        use Role::*;
        let Instruction { opcode, arg, .. } = self.instruction;
        match opcode {
            LoadFast
            | LoadFastBorrow
            | LoadFastCheck
            | LoadFastLoadFast
            | LoadFastBorrowLoadFastBorrow
            | LoadFastAndClear
            | StoreFast
            | StoreFastLoadFast
            | StoreFastStoreFast
            | DeleteFast
            | MakeCell
            | CopyFreeVars
            | LoadDeref
            | StoreDeref
            | DeleteDeref
            | LoadFromDictOrDeref => self.access_slots(),
            PopTop => self.transform(&[Unknown], &[]),
            PushNull => self.transform(&[], &[Null]),
            LoadConst => self.push(self.code.constants.get(arg as usize).map_or(Unknown, constant_role)),
            LoadGlobal if arg & 1 == 1 => self.transform(&[], &[Value, Null]),
            LoadAttr | LoadSuperAttr if arg & 1 == 1 => self.load_method(),
            LoadSpecial => self.load_method(),
            Copy => self.copy(),
            Swap => self.swap(),

            ToBool => self.transform(&[Value], &[Bool]),
            UnaryNot => self.transform(&[Bool], &[Bool]),
            IsOp | ContainsOp | CompareOp => self.transform(&[Value, Value], &[Bool]),
            PopJumpIfFalse | PopJumpIfTrue => self.transform(&[Bool], &[]),
            PopJumpIfNone | PopJumpIfNotNone => {}
            ForIter | GetAnext | GetLen | ImportFrom => self.inspect(&[Value], Value),
            MatchMapping | MatchSequence => self.inspect(&[Value], Bool),
            MatchKeys => self.inspect(&[Value, Tuple], Value),
            MatchClass => self.transform(&[Value, Value, Tuple], &[Value]),
            YieldValue if arg == 1 => self.send(),
            Send => self.send(),
            EndFor => {
                self.take(Value);
                self.expect(0, Value);
            }
            GetYieldFromIter => self.pass_on(Value),
            EndSend => {
                let value = self.take(Value);
                self.take(Value);
                self.push_borrowed(Value, value.borrowed_from);
            }
            ReturnValue if self.state.stack.depth > 1 => self.report(Flaw::LeftOnStack),

            BuildList if self.starts_exception_list(next) => self.push(ExceptionList),
            BuildList => self.consume_into(List),
            BuildSet => self.consume_into(Set),
            BuildMap => self.consume_into(Dict),
            BuildTuple => self.build_tuple(),
            BuildString | ConvertValue => self.consume_into(Str),
            FormatSimple => self.pass_on(Str),
            FormatWithSpec => self.transform(&[Value, Str], &[Str]),
            BuildInterpolation => self.transform(&[Value, Str, Str][..2 + (arg & 1) as usize], &[Interpolation]),
            BuildTemplate => self.build_template(),
            ListAppend if self.role_at(arg) == ExceptionList => self.transform(&[MaybeException], &[]),
            ListAppend | ListExtend => self.add_to(List, 1),
            // This one checks, because a program can rebind `__conditional_annotations__`.
            SetAdd => self.add_to(Value, 1),
            SetUpdate => self.add_to(Set, 1),
            MapAdd => self.add_to(Dict, 2),
            DictUpdate => self.add_to(Dict, 1),
            DictMerge => {
                self.add_to(Dict, 1);
                self.expect(arg + 2, Value);
            }

            MakeFunction => self.make_function(),
            SetFunctionAttribute => self.set_function_attribute(),
            Call | CallKw => self.call(),
            CallFunctionEx => {
                let keywords = if self.role_at(0) == Null { Null } else { Dict };
                self.transform(&[Value, Null, Value, keywords], &[Value]);
            }
            CallIntrinsic1 => self.intrinsic_1(),
            CallIntrinsic2 => self.intrinsic_2(),

            PushExcInfo => self.transform(&[Exception], &[MaybeException, Exception]),
            PopExcept => self.transform(&[MaybeException], &[]),
            CheckExcMatch => {
                self.take(Value);
                self.inspect(&[Exception], Bool);
            }
            CheckEgMatch => self.transform(&[MaybeException, Value], &[MaybeException, MaybeException]),
            WithExceptStart => self.inspect(&[Value, Optional, Lasti, Unknown, Exception], Value),
            CleanupThrow => self.transform(&[Value, Value, Exception], &[Value, Value]),
            EndAsyncFor => self.transform(&[Value, Exception], &[]),
            Reraise => {
                if arg > 0 {
                    self.expect(arg, Lasti);
                }
                self.take(Exception);
            }
            _ => self.consume_into(Value),
        }
    }

    /// The states after a jump and after falling through.
    ///
    /// They differ after `COPY 1` and a test for `None`, which is how `except*` learns that it has an exception.
    pub(super) fn outcomes(mut self) -> (State, State) {
        let opcode = self.instruction.opcode;
        if !matches!(opcode, Opcode::PopJumpIfNone | Opcode::PopJumpIfNotNone) {
            return (self.state.clone(), self.state);
        }
        let tested = self.take(Role::Value);
        let if_none = self.state.clone();
        if tested.role == Role::MaybeException && self.entry_at(0) == Some(tested) {
            self.transform(&[Role::Unknown], &[Role::Exception]);
        }
        if opcode == Opcode::PopJumpIfNone { (if_none, self.state) } else { (self.state, if_none) }
    }

    pub(super) fn report(&mut self, flaw: Flaw) {
        self.roles.report(self.instruction.offset, flaw);
    }

    fn entry_at(&self, depth: u32) -> Option<Entry> {
        self.roles.entries(self.state.stack).nth(depth as usize)
    }

    pub(super) fn role_at(&self, depth: u32) -> Role {
        self.entry_at(depth).map_or(Role::Unknown, |entry| entry.role)
    }

    fn check(&mut self, entry: Entry, wanted: Role) {
        let satisfied = entry.role.is_a(wanted);
        if !satisfied {
            self.report(Flaw::WrongOperand);
        }
        if !entry.role.relaxed().is_a(wanted) {
            self.roles.stacks.rely_on(entry.origin);
        }
    }

    fn expect(&mut self, depth: u32, wanted: Role) {
        match self.entry_at(depth) {
            Some(entry) => self.check(entry, wanted),
            None => self.report(Flaw::StackUnderflow),
        }
    }

    pub(super) fn take(&mut self, wanted: Role) -> Entry {
        if self.state.stack.depth == 0 {
            self.report(Flaw::StackUnderflow);
            self.push(Role::Unknown);
        }
        let entry = self.roles.stacks.pop(&mut self.state.stack).expect("the stack is not empty");
        self.check(entry, wanted);
        entry
    }

    pub(super) fn push(&mut self, role: Role) {
        self.push_borrowed(role, None);
    }

    pub(super) fn push_borrowed(&mut self, role: Role, slot: Option<u32>) {
        self.roles.stacks.create(&mut self.state.stack, role, slot);
    }

    fn put_back(&mut self, entry: Entry) {
        self.roles.stacks.push(&mut self.state.stack, entry);
    }

    /// Replaces `inputs` with `outputs`, both listed from the bottom.
    fn transform(&mut self, inputs: &[Role], outputs: &[Role]) {
        for &role in inputs.iter().rev() {
            self.take(role);
        }
        outputs.iter().for_each(|&role| self.push(role));
    }

    /// Pushes `output` and leaves `inputs` in place.
    fn inspect(&mut self, inputs: &[Role], output: Role) {
        (0..).zip(inputs.iter().rev()).for_each(|(depth, &role)| self.expect(depth, role));
        self.push(output);
    }

    /// Takes plain values and leaves results of one role, as many of each as the opcode says.
    pub(super) fn consume_into(&mut self, output: Role) {
        let (inputs, outputs) = self.instruction.opcode.stack_use(self.instruction.arg);
        for _ in 0..inputs {
            self.take(Role::Value);
        }
        (0..outputs).for_each(|_| self.push(output));
    }

    /// An instruction whose result may be its operand, as borrowed as before.
    fn pass_on(&mut self, output: Role) {
        let operand = self.take(Role::Value);
        self.push_borrowed(output, operand.borrowed_from);
    }

    fn load_method(&mut self) {
        let owner = self.take(Role::Value);
        if self.instruction.opcode == Opcode::LoadSuperAttr {
            self.transform(&[Role::Value, Role::Value], &[Role::SuperMethod]);
        } else {
            self.push(Role::Value);
        }
        self.push_borrowed(Role::Optional, owner.borrowed_from);
    }

    fn send(&mut self) {
        self.take(Role::Value);
        self.inspect(&[Role::Value], Role::Value);
    }

    fn copy(&mut self) {
        match self.entry_at(self.instruction.arg.wrapping_sub(1)) {
            Some(entry) if entry.role == Role::Null => self.push(Role::Unknown),
            Some(entry) => self.put_back(entry),
            None => self.push(Role::Unknown),
        }
    }

    fn swap(&mut self) {
        let mut entries: Vec<_> = (0..self.instruction.arg).map(|_| self.take(Role::Unknown)).collect();
        if let [top, .., bottom] = &mut entries[..] {
            std::mem::swap(top, bottom);
        }
        entries.into_iter().rev().for_each(|entry| self.put_back(entry));
    }

    fn add_to(&mut self, collection: Role, items: usize) {
        self.transform(&[Role::Value; 2][..items], &[]);
        self.expect(self.instruction.arg.wrapping_sub(1), collection);
    }

    fn starts_exception_list(&self, next: Option<&Instruction>) -> bool {
        self.instruction.arg == 0
            && self.role_at(0) == Role::Exception
            && next.is_some_and(|next| (next.opcode, next.arg) == (Opcode::Copy, 2))
    }

    fn build_tuple(&mut self) {
        let (length, items) = (self.instruction.arg, self.state.stack);
        let all = |wanted| self.roles.entries(items).take(length as usize).all(|item| item.role.is_a(wanted));
        let role = if all(Role::Str) {
            Role::Strings(length)
        } else if all(Role::Cell) {
            Role::Cells(length)
        } else if all(Role::Interpolation) {
            Role::Interpolations
        } else if length == 3 && self.role_at(2) == Role::Str && matches!(self.role_at(0), Role::Function(_)) {
            Role::AliasParts
        } else {
            return self.consume_into(Role::Tuple);
        };
        let items: Vec<_> = (0..length).map(|_| self.take(Role::Value).origin).collect();
        let tuple = self.roles.stacks.create(&mut self.state.stack, role, None);
        items.into_iter().for_each(|item| self.roles.stacks.depend(tuple, item));
    }

    fn build_template(&mut self) {
        let interpolations = if self.role_at(0) == Role::Strings(0) { Role::Strings(0) } else { Role::Interpolations };
        let strings = match self.role_at(1) {
            strings @ Role::Strings(_) => strings,
            _ => Role::Strings(1),
        };
        self.transform(&[strings, interpolations], &[Role::Value]);
    }

    fn make_function(&mut self) {
        let Role::Code(shape) = self.role_at(0) else { return self.reject_operands(1) };
        let function = if shape.free_variables == 0 { Role::Function(shape) } else { Role::OpenFunction(shape) };
        self.transform(&[Role::Code(shape)], &[function]);
    }

    fn set_function_attribute(&mut self) {
        let function = self.role_at(0);
        let (Role::Function(shape) | Role::OpenFunction(shape)) = function else { return self.reject_operands(2) };
        let (attribute, result) = match self.instruction.arg {
            function_attribute::CLOSURE => (Role::Cells(shape.free_variables.into()), Role::Function(shape)),
            function_attribute::KEYWORD_DEFAULTS => (Role::Dict, function),
            function_attribute::ANNOTATE => (Role::Value, function),
            _ => (Role::Tuple, function),
        };
        self.transform(&[attribute, function], &[result]);
    }

    /// For operands that cannot be what the instruction needs.
    fn reject_operands(&mut self, count: usize) {
        self.transform(&[Role::Lasti; 2][..count], &[Role::Unknown]);
        self.report(Flaw::WrongOperand);
    }

    fn call(&mut self) {
        let count = self.instruction.arg;
        if self.instruction.opcode == Opcode::CallKw {
            let names = match self.role_at(0) {
                Role::Strings(names) => names.min(count),
                _ => count,
            };
            self.take(Role::Strings(names));
        }
        if matches!(self.role_at(count + 1), Role::Function(FunctionShape { trusts_arguments: true, .. })) {
            let operands: Vec<_> = self.roles.entries(self.state.stack).take(count as usize + 2).collect();
            operands.into_iter().for_each(|operand| self.roles.stacks.rely_on(operand.origin));
        }
        for _ in 0..count {
            self.take(Role::Value);
        }
        self.transform(&[Role::Value, Role::Optional], &[Role::Value]);
    }

    fn intrinsic_1(&mut self) {
        let (input, output) = match self.instruction.arg {
            intrinsic_1::STOPITERATION_ERROR => (Role::Exception, Role::Exception),
            intrinsic_1::LIST_TO_TUPLE => (Role::List, Role::Tuple),
            intrinsic_1::TYPEVAR | intrinsic_1::PARAMSPEC | intrinsic_1::TYPEVARTUPLE => (Role::Str, Role::Value),
            intrinsic_1::TYPEALIAS => (Role::AliasParts, Role::Value),
            _ => (Role::Value, Role::Value),
        };
        self.transform(&[input], &[output]);
    }

    fn intrinsic_2(&mut self) {
        match (self.instruction.arg, self.role_at(1)) {
            (intrinsic_2::PREP_RERAISE_STAR, _) => {
                self.transform(&[Role::Exception, Role::ExceptionList], &[Role::MaybeException]);
            }
            (intrinsic_2::TYPEVAR_WITH_BOUND | intrinsic_2::TYPEVAR_WITH_CONSTRAINTS, _) => {
                self.transform(&[Role::Str, Role::Value], &[Role::Value]);
            }
            (intrinsic_2::SET_FUNCTION_TYPE_PARAMS, function @ Role::Function(_)) => {
                self.transform(&[function, Role::Tuple], &[Role::Value]);
            }
            (intrinsic_2::SET_FUNCTION_TYPE_PARAMS, _) => self.reject_operands(2),
            _ => self.consume_into(Role::Value),
        }
    }
}

fn constant_role(constant: &Constant) -> Role {
    let is_string = |constant: &Constant| matches!(constant, Constant::Str(_) | Constant::SurrogateStr(_));
    match constant {
        Constant::Bool(_) => Role::Bool,
        Constant::Tuple(items) if items.iter().all(is_string) => Role::Strings(items.len() as u32),
        Constant::Tuple(_) => Role::Tuple,
        Constant::Code(code) => {
            code.slots_of(SlotKind::FREE).count().try_into().map_or(Role::Value, |free_variables| {
                Role::Code(FunctionShape {
                    free_variables,
                    trusts_arguments: code.name.starts_with("<generic parameters"),
                })
            })
        }
        _ if is_string(constant) => Role::Str,
        _ => Role::Value,
    }
}

/// How many entries are gone when the instruction raises, or `None` if only a tracer can raise there.
pub(super) fn consumed_on_error(instruction: Instruction) -> Option<u64> {
    use Opcode::*;
    match instruction.opcode {
        Nop
        | NotTaken
        | ExtendedArg
        | Copy
        | Swap
        | PopTop
        | PopIter
        | EndFor
        | PushNull
        | LoadConst
        | LoadSmallInt
        | LoadCommonConstant
        | LoadFast
        | LoadFastBorrow
        | LoadFastLoadFast
        | LoadFastBorrowLoadFastBorrow
        | LoadFastAndClear
        | StoreFast
        | StoreFastLoadFast
        | StoreFastStoreFast
        | StoreDeref
        | MakeCell
        | CopyFreeVars
        | PushExcInfo
        | PopExcept
        | JumpForward
        | JumpBackwardNoInterrupt
        | PopJumpIfFalse
        | PopJumpIfTrue
        | PopJumpIfNone
        | PopJumpIfNotNone
        | UnaryNot
        | IsOp
        | EndSend
        | ReturnValue => None,
        YieldValue | ForIter | GetAnext | GetLen | ImportFrom | MatchMapping | MatchSequence | MatchKeys
        | WithExceptStart => Some(0),
        ListAppend | ListExtend | SetAdd | SetUpdate | DictUpdate | DictMerge | Send | CheckExcMatch | Reraise => {
            Some(1)
        }
        MapAdd => Some(2),
        opcode => Some(opcode.stack_use(instruction.arg).0),
    }
}
