//! Names, and what is known about them at each point of a program.

use super::dice::Dice;
use super::tree::{Statement, Suite};

/// Every variable. The pool is tiny so that targets, cells and class names collide, and fixed
/// because CPython interns each new identifier for good.
const POOL: [&str; 16] = ["a", "b", "c", "x", "s", "v", "u", "it", "jt", "co", "ag", "fr", "ns", "e", "fn", "o"];

bitflags::bitflags! {
    /// A set of variables, one bit for each of the pool. A name holds one type of value, unless a
    /// debugger intervenes; each constant is the names of one type.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Names: u16 {
        const NUMBER = 0b1111;
        const LIST = 1 << 4;
        const VALUE = 0b11 << 5;
        const GENERATOR = 0b11 << 7;
        const COROUTINE = 1 << 9;
        const ASYNC_GENERATOR = 1 << 10;
        const FRAME = 1 << 11;
        const NAMESPACE = 1 << 12;
        const ERROR = 1 << 13;
        const CALLABLE = 1 << 14;
        const OBJECT = 1 << 15;
    }
}

impl Names {
    /// Only their own scope uses these: a function that called them could be calling itself.
    const PRIVATE: Names = Names::CALLABLE.union(Names::OBJECT);

    pub fn spelled(name: &str) -> Option<Names> {
        POOL.iter().position(|&known| known == name).map(|index| Names::from_bits_retain(1 << index))
    }

    /// Each name as a set of its own.
    pub fn each(self) -> impl Iterator<Item = Names> + Clone {
        let bits = std::iter::successors(Some(self.bits()), |bits| Some(bits & bits.wrapping_sub(1)));
        bits.take_while(|&bits| bits != 0).map(|bits| Names::from_bits_retain(1 << bits.trailing_zeros()))
    }

    /// The first name of the set, which must not be empty.
    pub fn text(self) -> &'static str {
        POOL[self.bits().trailing_zeros() as usize]
    }
}

bitflags::bitflags! {
    /// What the place in the program allows. Rules name these in lower case.
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
    pub(super) struct Context: u16 {
        /// `break` and `continue`.
        const LOOPING = 1;
        /// `return` with a number.
        const RETURNS = 1 << 1;
        /// `return` alone.
        const RETURNS_BARE = 1 << 2;
        const YIELDS = 1 << 3;
        /// `yield from`.
        const DELEGATES = 1 << 4;
        const AWAITS = 1 << 5;
        /// An exception is being handled.
        const HANDLING = 1 << 6;
        /// An assignment expression.
        const WALRUS = 1 << 7;
        /// Not inside a lambda or a comprehension.
        const DIRECT = 1 << 8;
        /// `self` is an object with a number `n`.
        const METHOD = 1 << 9;
        /// The frame's caller is part of the program.
        const CALLED = 1 << 10;
        const MODULE = 1 << 11;
        /// Inside the text given to `exec` or `eval`.
        const IN_TEXT = 1 << 12;
        /// Few enough blocks are open for a deep tower of them to compile.
        const SHALLOW = 1 << 13;
        /// Inside a `try` body, where statements need no guard of their own.
        const GUARDED = 1 << 14;
        /// On a `try` only: its handlers catch everything.
        const CATCHES = 1 << 15;
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Kind {
    Module,
    Function,
    Class,
    /// A lambda, comprehension or annotation.
    Expression,
    /// The text given to `exec` or `eval`.
    Text,
}

/// A finished function or class that later code may use.
#[derive(Clone, Copy)]
pub(super) struct Definition {
    pub section: usize,
    pub number: usize,
    /// Roughly how many statements one use runs.
    pub cost: usize,
    pub may_raise: bool,
}

/// The part of a scope that ends with each block.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub context: Context,
    /// Variables that certainly have a value, including those of outer scopes.
    pub bound: Names,
    pub open_blocks: usize,
    /// Roughly how often this place runs each time that the scope does.
    pub repeats: usize,
}

pub(super) struct Scope {
    pub kind: Kind,
    pub place: Place,
    /// Variables that this scope may assign. It only reads the others.
    pub writable: Names,
    nonlocal: Names,
    global: Names,
    /// Variables that an outer function binds.
    free: Names,
    pub definitions: Vec<Definition>,
    /// Definitions that go before the statement being written.
    pub hoisted: Suite,
}

impl Scope {
    pub fn module() -> Scope {
        Scope::new(Kind::Module, Context::MODULE | Context::DIRECT | Context::WALRUS | Context::SHALLOW)
    }

    fn new(kind: Kind, context: Context) -> Scope {
        Scope {
            kind,
            place: Place { context, bound: Names::empty(), open_blocks: 0, repeats: 1 },
            writable: Names::all(),
            nonlocal: Names::empty(),
            global: Names::empty(),
            free: Names::empty(),
            definitions: Vec::new(),
            hoisted: Suite::new(),
        }
    }

    /// A scope that sees this one's variables, and has `parameters` besides.
    pub fn child(&self, kind: Kind, context: Context, parameters: Names) -> Scope {
        let mut child = Scope::new(kind, context);
        child.place.bound = (self.place.bound - Names::PRIVATE) | parameters;
        if self.kind == Kind::Function {
            child.free = (self.free - self.writable) | self.nonlocal | (self.locals() & self.place.bound);
        }
        child
    }

    /// Decides, for each outer variable, whether this scope reads, shadows or declares it.
    pub fn share_or_shadow(&mut self, parameters: Names, dice: &mut Dice) {
        let may_declare = !self.place.context.contains(Context::IN_TEXT);
        for name in (self.place.bound - parameters).each() {
            match dice.below(8) {
                0..4 if self.writable & Names::NUMBER != name => self.writable -= name,
                6.. if may_declare && self.free.contains(name) => self.nonlocal |= name,
                7 if may_declare => self.global |= name,
                _ => self.place.bound -= name,
            }
        }
    }

    pub fn unbind(&mut self, name: Names) {
        self.place.bound -= name;
        // Any function so far may read it.
        for definition in &mut self.definitions {
            definition.may_raise |= Names::NUMBER.contains(name);
        }
    }

    pub fn locals(&self) -> Names {
        self.writable - self.nonlocal - self.global
    }

    pub fn declarations(&self) -> impl Iterator<Item = Statement> {
        [("global", self.global), ("nonlocal", self.nonlocal)].into_iter().filter(|(_, names)| !names.is_empty()).map(
            |(keyword, names)| {
                let names: Vec<_> = names.each().map(Names::text).collect();
                Statement::Simple(format!("{keyword} {}", names.join(", ")))
            },
        )
    }

    /// Whether nested scopes see the names that this one binds.
    pub fn is_visible_inside(&self) -> bool {
        !matches!(self.kind, Kind::Class | Kind::Text)
    }
}
