//! The instruction set of CPython 3.14. Every number that belongs to one release lives in this file.

/// The first four bytes of a 3.14 `.pyc` file.
pub const MAGIC_NUMBER: [u8; 4] = [0x2B, 0x0E, b'\r', b'\n'];

/// The size in bytes of an instruction, and of each inline cache entry after it.
pub const CODE_UNIT: u32 = 2;

macro_rules! opcodes {
    (|$arg:ident| $($byte:literal $variant:ident $name:literal $caches:literal ($inputs:expr => $outputs:expr))*) => {
        /// A base opcode: neither specialised nor instrumented.
        ///
        /// ```
        /// use framediff_engine::code::Opcode;
        ///
        /// let call = Opcode::from_byte(52).unwrap();
        /// assert_eq!((call.name(), call.cache_units(), call.stack_effect(2)), ("CALL", 3, -3));
        /// ```
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        #[repr(u8)]
        pub enum Opcode {
            $(#[doc = concat!("`", $name, "`")] $variant = $byte,)*
        }

        impl Opcode {
            /// Every opcode, in numerical order.
            pub const ALL: &[Opcode] = &[$(Opcode::$variant),*];

            /// The opcode with this number.
            #[inline]
            pub const fn from_byte(byte: u8) -> Option<Opcode> {
                match byte {
                    $($byte => Some(Opcode::$variant),)*
                    _ => None,
                }
            }

            /// The name that `dis` prints.
            pub const fn name(self) -> &'static str {
                match self {
                    $(Opcode::$variant => $name,)*
                }
            }

            /// How many code units of inline cache follow the instruction.
            #[inline]
            pub const fn cache_units(self) -> u32 {
                match self {
                    $(Opcode::$variant => $caches,)*
                }
            }

            /// How many stack entries the instruction reaches down to, and how many stand in their place afterwards.
            pub const fn stack_use(self, arg: u32) -> (u64, u64) {
                let $arg = arg as u64;
                match self {
                    $(Opcode::$variant => ($inputs, $outputs),)*
                }
            }
        }
    };
}

// Number, variant, name, cache units, (inputs => outputs).
opcodes! { |arg|
    0 Cache "CACHE" 0 (0 => 0)
    1 BinarySlice "BINARY_SLICE" 0 (3 => 1)
    2 BuildTemplate "BUILD_TEMPLATE" 0 (2 => 1)
    4 CallFunctionEx "CALL_FUNCTION_EX" 0 (4 => 1)
    5 CheckEgMatch "CHECK_EG_MATCH" 0 (2 => 2)
    6 CheckExcMatch "CHECK_EXC_MATCH" 0 (2 => 2)
    7 CleanupThrow "CLEANUP_THROW" 0 (3 => 2)
    8 DeleteSubscr "DELETE_SUBSCR" 0 (2 => 0)
    9 EndFor "END_FOR" 0 (1 => 0)
    10 EndSend "END_SEND" 0 (2 => 1)
    11 ExitInitCheck "EXIT_INIT_CHECK" 0 (1 => 0)
    12 FormatSimple "FORMAT_SIMPLE" 0 (1 => 1)
    13 FormatWithSpec "FORMAT_WITH_SPEC" 0 (2 => 1)
    14 GetAiter "GET_AITER" 0 (1 => 1)
    15 GetAnext "GET_ANEXT" 0 (1 => 2)
    16 GetIter "GET_ITER" 0 (1 => 1)
    17 Reserved "RESERVED" 0 (0 => 0)
    18 GetLen "GET_LEN" 0 (1 => 2)
    19 GetYieldFromIter "GET_YIELD_FROM_ITER" 0 (1 => 1)
    20 InterpreterExit "INTERPRETER_EXIT" 0 (1 => 0)
    21 LoadBuildClass "LOAD_BUILD_CLASS" 0 (0 => 1)
    22 LoadLocals "LOAD_LOCALS" 0 (0 => 1)
    23 MakeFunction "MAKE_FUNCTION" 0 (1 => 1)
    24 MatchKeys "MATCH_KEYS" 0 (2 => 3)
    25 MatchMapping "MATCH_MAPPING" 0 (1 => 2)
    26 MatchSequence "MATCH_SEQUENCE" 0 (1 => 2)
    27 Nop "NOP" 0 (0 => 0)
    28 NotTaken "NOT_TAKEN" 0 (0 => 0)
    29 PopExcept "POP_EXCEPT" 0 (1 => 0)
    30 PopIter "POP_ITER" 0 (1 => 0)
    31 PopTop "POP_TOP" 0 (1 => 0)
    32 PushExcInfo "PUSH_EXC_INFO" 0 (1 => 2)
    33 PushNull "PUSH_NULL" 0 (0 => 1)
    34 ReturnGenerator "RETURN_GENERATOR" 0 (0 => 1)
    35 ReturnValue "RETURN_VALUE" 0 (1 => 1)
    36 SetupAnnotations "SETUP_ANNOTATIONS" 0 (0 => 0)
    37 StoreSlice "STORE_SLICE" 0 (4 => 0)
    38 StoreSubscr "STORE_SUBSCR" 1 (3 => 0)
    39 ToBool "TO_BOOL" 3 (1 => 1)
    40 UnaryInvert "UNARY_INVERT" 0 (1 => 1)
    41 UnaryNegative "UNARY_NEGATIVE" 0 (1 => 1)
    42 UnaryNot "UNARY_NOT" 0 (1 => 1)
    43 WithExceptStart "WITH_EXCEPT_START" 0 (5 => 6)
    44 BinaryOp "BINARY_OP" 5 (2 => 1)
    45 BuildInterpolation "BUILD_INTERPOLATION" 0 (2 + (arg & 1) => 1)
    46 BuildList "BUILD_LIST" 0 (arg => 1)
    47 BuildMap "BUILD_MAP" 0 (2 * arg => 1)
    48 BuildSet "BUILD_SET" 0 (arg => 1)
    49 BuildSlice "BUILD_SLICE" 0 (arg => 1)
    50 BuildString "BUILD_STRING" 0 (arg => 1)
    51 BuildTuple "BUILD_TUPLE" 0 (arg => 1)
    52 Call "CALL" 3 (2 + arg => 1)
    53 CallIntrinsic1 "CALL_INTRINSIC_1" 0 (1 => 1)
    54 CallIntrinsic2 "CALL_INTRINSIC_2" 0 (2 => 1)
    55 CallKw "CALL_KW" 3 (3 + arg => 1)
    56 CompareOp "COMPARE_OP" 1 (2 => 1)
    57 ContainsOp "CONTAINS_OP" 1 (2 => 1)
    58 ConvertValue "CONVERT_VALUE" 0 (1 => 1)
    59 Copy "COPY" 0 (arg => 1 + arg)
    60 CopyFreeVars "COPY_FREE_VARS" 0 (0 => 0)
    61 DeleteAttr "DELETE_ATTR" 0 (1 => 0)
    62 DeleteDeref "DELETE_DEREF" 0 (0 => 0)
    63 DeleteFast "DELETE_FAST" 0 (0 => 0)
    64 DeleteGlobal "DELETE_GLOBAL" 0 (0 => 0)
    65 DeleteName "DELETE_NAME" 0 (0 => 0)
    66 DictMerge "DICT_MERGE" 0 (4 + arg => 3 + arg)
    67 DictUpdate "DICT_UPDATE" 0 (1 + arg => arg)
    68 EndAsyncFor "END_ASYNC_FOR" 0 (2 => 0)
    69 ExtendedArg "EXTENDED_ARG" 0 (0 => 0)
    70 ForIter "FOR_ITER" 1 (1 => 2)
    71 GetAwaitable "GET_AWAITABLE" 0 (1 => 1)
    72 ImportFrom "IMPORT_FROM" 0 (1 => 2)
    73 ImportName "IMPORT_NAME" 0 (2 => 1)
    74 IsOp "IS_OP" 0 (2 => 1)
    75 JumpBackward "JUMP_BACKWARD" 1 (0 => 0)
    76 JumpBackwardNoInterrupt "JUMP_BACKWARD_NO_INTERRUPT" 0 (0 => 0)
    77 JumpForward "JUMP_FORWARD" 0 (0 => 0)
    78 ListAppend "LIST_APPEND" 0 (1 + arg => arg)
    79 ListExtend "LIST_EXTEND" 0 (1 + arg => arg)
    80 LoadAttr "LOAD_ATTR" 9 (1 => 1 + (arg & 1))
    81 LoadCommonConstant "LOAD_COMMON_CONSTANT" 0 (0 => 1)
    82 LoadConst "LOAD_CONST" 0 (0 => 1)
    83 LoadDeref "LOAD_DEREF" 0 (0 => 1)
    84 LoadFast "LOAD_FAST" 0 (0 => 1)
    85 LoadFastAndClear "LOAD_FAST_AND_CLEAR" 0 (0 => 1)
    86 LoadFastBorrow "LOAD_FAST_BORROW" 0 (0 => 1)
    87 LoadFastBorrowLoadFastBorrow "LOAD_FAST_BORROW_LOAD_FAST_BORROW" 0 (0 => 2)
    88 LoadFastCheck "LOAD_FAST_CHECK" 0 (0 => 1)
    89 LoadFastLoadFast "LOAD_FAST_LOAD_FAST" 0 (0 => 2)
    90 LoadFromDictOrDeref "LOAD_FROM_DICT_OR_DEREF" 0 (1 => 1)
    91 LoadFromDictOrGlobals "LOAD_FROM_DICT_OR_GLOBALS" 0 (1 => 1)
    92 LoadGlobal "LOAD_GLOBAL" 4 (0 => 1 + (arg & 1))
    93 LoadName "LOAD_NAME" 0 (0 => 1)
    94 LoadSmallInt "LOAD_SMALL_INT" 0 (0 => 1)
    95 LoadSpecial "LOAD_SPECIAL" 0 (1 => 2)
    96 LoadSuperAttr "LOAD_SUPER_ATTR" 1 (3 => 1 + (arg & 1))
    97 MakeCell "MAKE_CELL" 0 (0 => 0)
    98 MapAdd "MAP_ADD" 0 (2 + arg => arg)
    99 MatchClass "MATCH_CLASS" 0 (3 => 1)
    100 PopJumpIfFalse "POP_JUMP_IF_FALSE" 1 (1 => 0)
    101 PopJumpIfNone "POP_JUMP_IF_NONE" 1 (1 => 0)
    102 PopJumpIfNotNone "POP_JUMP_IF_NOT_NONE" 1 (1 => 0)
    103 PopJumpIfTrue "POP_JUMP_IF_TRUE" 1 (1 => 0)
    104 RaiseVarargs "RAISE_VARARGS" 0 (arg => 0)
    105 Reraise "RERAISE" 0 (1 + arg => arg)
    106 Send "SEND" 1 (2 => 2)
    107 SetAdd "SET_ADD" 0 (1 + arg => arg)
    108 SetFunctionAttribute "SET_FUNCTION_ATTRIBUTE" 0 (2 => 1)
    109 SetUpdate "SET_UPDATE" 0 (1 + arg => arg)
    110 StoreAttr "STORE_ATTR" 4 (2 => 0)
    111 StoreDeref "STORE_DEREF" 0 (1 => 0)
    112 StoreFast "STORE_FAST" 0 (1 => 0)
    113 StoreFastLoadFast "STORE_FAST_LOAD_FAST" 0 (1 => 1)
    114 StoreFastStoreFast "STORE_FAST_STORE_FAST" 0 (2 => 0)
    115 StoreGlobal "STORE_GLOBAL" 0 (1 => 0)
    116 StoreName "STORE_NAME" 0 (1 => 0)
    117 Swap "SWAP" 0 (arg => arg)
    118 UnpackEx "UNPACK_EX" 0 (1 => 1 + (arg & 0xFF) + (arg >> 8))
    119 UnpackSequence "UNPACK_SEQUENCE" 1 (1 => arg)
    120 YieldValue "YIELD_VALUE" 0 (1 => 1)
    128 Resume "RESUME" 0 (0 => 0)
}

impl Opcode {
    /// The opcode that `dis` prints as `name`.
    pub fn from_name(name: &str) -> Option<Opcode> {
        Opcode::ALL.iter().copied().find(|opcode| opcode.name() == name)
    }

    /// The net change in stack depth, which in 3.14 is the same whether or not a jump is taken.
    pub const fn stack_effect(self, arg: u32) -> i64 {
        let (inputs, outputs) = self.stack_use(arg);
        outputs as i64 - inputs as i64
    }

    /// Whether the instruction uses its argument.
    pub const fn has_arg(self) -> bool {
        self as u8 >= Opcode::BinaryOp as u8
    }

    /// Whether the argument counts code units forward from the next instruction.
    pub const fn jumps_forward(self) -> bool {
        self.is_conditional_jump() || matches!(self, Opcode::JumpForward | Opcode::ForIter | Opcode::Send)
    }

    /// Whether it pops a value and jumps or not by that.
    pub const fn is_conditional_jump(self) -> bool {
        use Opcode::*;
        matches!(self, PopJumpIfFalse | PopJumpIfTrue | PopJumpIfNone | PopJumpIfNotNone)
    }

    /// Whether the argument counts code units back from the next instruction.
    pub const fn jumps_backward(self) -> bool {
        matches!(self, Opcode::JumpBackward | Opcode::JumpBackwardNoInterrupt)
    }

    /// Whether control can go on to the next instruction.
    pub const fn falls_through(self) -> bool {
        use Opcode::*;
        !matches!(self, JumpForward | JumpBackward | JumpBackwardNoInterrupt | ReturnValue | RaiseVarargs | Reraise)
    }
}

/// What an instruction's argument refers to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OperandKind {
    /// It is ignored.
    Nothing,
    /// It is a count, a choice or a set of flags.
    Number,
    /// An index into `co_consts`.
    Constant,
    /// An index into `co_names`.
    Name {
        /// How many bits of flags lie below the index.
        flag_bits: u32,
    },
    /// A slot.
    Slot,
    /// Two slots, of four bits each.
    SlotPair,
    /// The distance to a jump's target.
    Label,
}

impl Opcode {
    /// What the argument refers to.
    pub const fn operand_kind(self) -> OperandKind {
        use Opcode::*;
        match self {
            LoadConst => OperandKind::Constant,
            LoadName
            | StoreName
            | DeleteName
            | StoreGlobal
            | DeleteGlobal
            | StoreAttr
            | DeleteAttr
            | ImportName
            | ImportFrom
            | LoadFromDictOrGlobals => OperandKind::Name { flag_bits: 0 },
            LoadGlobal | LoadAttr => OperandKind::Name { flag_bits: 1 },
            LoadSuperAttr => OperandKind::Name { flag_bits: 2 },
            LoadFast | LoadFastBorrow | LoadFastCheck | LoadFastAndClear | StoreFast | DeleteFast | MakeCell
            | LoadDeref | StoreDeref | DeleteDeref | LoadFromDictOrDeref => OperandKind::Slot,
            LoadFastLoadFast | LoadFastBorrowLoadFastBorrow | StoreFastLoadFast | StoreFastStoreFast => {
                OperandKind::SlotPair
            }
            _ if self.jumps_forward() || self.jumps_backward() => OperandKind::Label,
            _ if self.has_arg() => OperandKind::Number,
            _ => OperandKind::Nothing,
        }
    }
}

/// Arguments of `CALL_INTRINSIC_1`.
pub mod intrinsic_1 {
    /// Prints an expression statement's value in interactive mode.
    pub const PRINT: u32 = 1;
    /// `from module import *`.
    pub const IMPORT_STAR: u32 = 2;
    /// Turns a `StopIteration` that leaves a generator into a `RuntimeError`.
    pub const STOPITERATION_ERROR: u32 = 3;
    /// Marks a value as yielded by an async generator.
    pub const ASYNC_GEN_WRAP: u32 = 4;
    /// `+value`.
    pub const UNARY_POSITIVE: u32 = 5;
    /// Turns a list under construction into a tuple.
    pub const LIST_TO_TUPLE: u32 = 6;
    /// Makes a `TypeVar`.
    pub const TYPEVAR: u32 = 7;
    /// Makes a `ParamSpec`.
    pub const PARAMSPEC: u32 = 8;
    /// Makes a `TypeVarTuple`.
    pub const TYPEVARTUPLE: u32 = 9;
    /// Subscripts `Generic` with a tuple of type parameters.
    pub const SUBSCRIPT_GENERIC: u32 = 10;
    /// Makes a type alias from a tuple of name, type parameters and value function.
    pub const TYPEALIAS: u32 = 11;
}

/// Arguments of `CALL_INTRINSIC_2`.
pub mod intrinsic_2 {
    /// Combines what the clauses of an `except*` left over or raised.
    pub const PREP_RERAISE_STAR: u32 = 1;
    /// Makes a `TypeVar` with a bound.
    pub const TYPEVAR_WITH_BOUND: u32 = 2;
    /// Makes a `TypeVar` with constraints.
    pub const TYPEVAR_WITH_CONSTRAINTS: u32 = 3;
    /// Sets a function's `__type_params__`.
    pub const SET_FUNCTION_TYPE_PARAMS: u32 = 4;
    /// Gives a type parameter its default.
    pub const SET_TYPEPARAM_DEFAULT: u32 = 5;
}

/// Arguments of `SET_FUNCTION_ATTRIBUTE`.
pub mod function_attribute {
    /// A tuple of default values.
    pub const DEFAULTS: u32 = 0x01;
    /// A dict of keyword-only defaults.
    pub const KEYWORD_DEFAULTS: u32 = 0x02;
    /// A tuple of names and annotations.
    pub const ANNOTATIONS: u32 = 0x04;
    /// A tuple of cells.
    pub const CLOSURE: u32 = 0x08;
    /// The `__annotate__` function.
    pub const ANNOTATE: u32 = 0x10;
}
