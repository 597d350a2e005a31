//! The code object and its constants, as plain data.

use std::rc::Rc;

use bitflags::bitflags;
use num_bigint::BigInt;

/// A compiled module, class body or function.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CodeObject {
    /// Parameters that can be given by position, the positional-only ones included.
    pub arg_count: u32,
    /// Parameters before the `/`.
    pub positional_only_count: u32,
    /// Parameters after the `*`.
    pub keyword_only_count: u32,
    /// The greatest depth of the value stack.
    pub stack_size: u32,
    /// `co_flags`.
    pub flags: CodeFlags,
    /// `co_code`: instructions with their inline caches.
    pub bytecode: Vec<u8>,
    /// `co_consts`.
    pub constants: Vec<Constant>,
    /// `co_names`: globals, attributes and imports.
    pub names: Vec<String>,
    /// Locals, cells and free variables, in the order that instructions index them.
    pub slots: Vec<Slot>,
    /// `co_filename`.
    pub filename: String,
    /// `co_name`.
    pub name: String,
    /// `co_qualname`.
    pub qualname: String,
    /// `co_firstlineno`.
    pub first_line: i32,
    /// `co_linetable`, decoded by [`lines`](Self::lines) and [`positions`](Self::positions).
    pub line_table: Vec<u8>,
    /// `co_exceptiontable`, decoded by [`handlers`](Self::handlers).
    pub exception_table: Vec<u8>,
}

impl CodeObject {
    /// How many leading slots a call binds, `*args` and `**kwargs` included.
    pub fn parameter_count(&self) -> usize {
        let variadic = self.flags.intersection(CodeFlags::VARARGS | CodeFlags::VARKEYWORDS).bits().count_ones();
        self.arg_count as usize + self.keyword_only_count as usize + variadic as usize
    }

    /// The slots that have any bit of `kind`: `LOCAL` gives `co_varnames`, `CELL` `co_cellvars`, `FREE` `co_freevars`.
    pub fn slots_of(&self, kind: SlotKind) -> impl Iterator<Item = &Slot> {
        self.slots.iter().filter(move |slot| slot.kind.intersects(kind))
    }

    /// Whether a call makes a generator, coroutine or async generator.
    #[inline]
    pub fn is_resumable(&self) -> bool {
        self.flags.intersects(CodeFlags::GENERATOR | CodeFlags::COROUTINE | CodeFlags::ASYNC_GENERATOR)
    }

    /// The code objects among the constants.
    pub fn children(&self) -> impl DoubleEndedIterator<Item = &Rc<CodeObject>> {
        self.constants.iter().filter_map(|constant| match constant {
            Constant::Code(code) => Some(code),
            _ => None,
        })
    }

    /// This code object and all that are nested in it, each before its children.
    pub fn walk(&self) -> impl Iterator<Item = &CodeObject> {
        let mut pending = vec![self];
        std::iter::from_fn(move || {
            let code = pending.pop()?;
            pending.extend(code.children().rev().map(Rc::as_ref));
            Some(code)
        })
    }
}

bitflags! {
    /// `co_flags`. Bits without a name here, such as those of `__future__` imports, are kept.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct CodeFlags: u32 {
        /// Variables live in slots, not in a namespace.
        const OPTIMIZED = 0x1;
        /// A call starts with fresh locals.
        const NEWLOCALS = 0x2;
        /// Has a `*args` parameter.
        const VARARGS = 0x4;
        /// Has a `**kwargs` parameter.
        const VARKEYWORDS = 0x8;
        /// Defined inside a function.
        const NESTED = 0x10;
        /// A generator function.
        const GENERATOR = 0x20;
        /// An `async def` without `yield`.
        const COROUTINE = 0x80;
        /// A generator function that may be awaited.
        const ITERABLE_COROUTINE = 0x100;
        /// An `async def` with `yield`.
        const ASYNC_GENERATOR = 0x200;
        /// The first constant is the docstring.
        const HAS_DOCSTRING = 0x400_0000;
        /// Defined directly in a class body.
        const METHOD = 0x800_0000;
        const _ = !0;
    }
}

/// One variable of a frame. Two slots may share a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Slot {
    /// The variable's name.
    pub name: String,
    /// What the slot holds.
    pub kind: SlotKind,
}

bitflags! {
    /// What a slot holds, and how it is bound.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    pub struct SlotKind: u8 {
        /// A parameter that takes positional arguments.
        const POSITIONAL = 0x02;
        /// A parameter that takes keyword arguments.
        const KEYWORD = 0x04;
        /// `*args` or `**kwargs`.
        const VARIADIC = 0x08;
        /// A comprehension's variable in a module or class body.
        const HIDDEN = 0x10;
        /// Listed in `co_varnames`.
        const LOCAL = 0x20;
        /// A cell that this frame makes.
        const CELL = 0x40;
        /// A cell from the function's closure.
        const FREE = 0x80;
        const _ = !0;
    }
}

/// An entry of `co_consts`. Containers and code that marshal data shares stay shared.
#[derive(Clone, Debug, PartialEq)]
pub enum Constant {
    /// `None`.
    None,
    /// `...`.
    Ellipsis,
    /// The class `StopIteration`.
    StopIteration,
    /// `True` or `False`.
    Bool(bool),
    /// An `int` that fits 64 bits.
    Int(i64),
    /// An `int` that does not.
    BigInt(BigInt),
    /// A `float`.
    Float(f64),
    /// A `complex`: real and imaginary part.
    Complex(f64, f64),
    /// A `str`.
    Str(Rc<str>),
    /// A `str` with lone surrogates, in UTF-8 with `surrogatepass`.
    SurrogateStr(Rc<[u8]>),
    /// A `bytes`.
    Bytes(Rc<[u8]>),
    /// A `tuple`.
    Tuple(Rc<[Constant]>),
    /// A `frozenset`, in marshal's order.
    FrozenSet(Rc<[Constant]>),
    /// A `slice`: start, stop and step.
    Slice(Rc<[Constant; 3]>),
    /// A nested code object.
    Code(Rc<CodeObject>),
}
