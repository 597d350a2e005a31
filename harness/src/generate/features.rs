//! What a generated case may use.

use super::dice::Dice;

bitflags::bitflags! {
    /// Parts of the language and of the debugger interface. Remove those that a subject lacks;
    /// each program then uses a random mix of the rest.
    #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize, serde::Deserialize)]
    pub struct Features: u32 {
        /// `for` and `while`.
        const LOOPS = 1;
        /// `try` and `raise`.
        const EXCEPTIONS = 1 << 1;
        /// `with`.
        const MANAGERS = 1 << 2;
        /// List, set and dict comprehensions.
        const COMPREHENSIONS = 1 << 3;
        /// Lambdas, escaping closures and decorators.
        const CLOSURES = 1 << 4;
        /// `del`, and reads of names that may be unbound.
        const UNBINDING = 1 << 5;
        /// Generators and generator expressions.
        const GENERATORS = 1 << 6;
        /// Coroutines and asynchronous generators.
        const COROUTINES = 1 << 7;
        /// Class bodies, methods, descriptors and metaclasses.
        const CLASSES = 1 << 8;
        /// `__del__`.
        const FINALIZERS = 1 << 9;
        /// `sys._getframe`, `locals()` and frames kept by the program.
        const FRAMES = 1 << 10;
        /// Trace and profile functions of the program's own.
        const HOOKS = 1 << 11;
        /// Annotations.
        const ANNOTATIONS = 1 << 12;
        /// Names that the compiler uses itself, such as `__classdict__`.
        const HIDDEN_NAMES = 1 << 13;
        /// `exec` and `eval`.
        const TEXT = 1 << 14;
        /// Deeply nested statements and expressions.
        const DEEP = 1 << 15;
        /// Code that runs often enough to be specialised.
        const WARM = 1 << 16;
        /// Expressions that span lines.
        const MULTILINE = 1 << 17;
        /// Suites on the line of their header.
        const ONE_LINERS = 1 << 18;
        /// `match` (3.10).
        const MATCH = 1 << 19;
        /// Exception groups and `except*` (3.11).
        const GROUPS = 1 << 20;
        /// Type parameters and `type` aliases (3.12).
        const TYPE_PARAMETERS = 1 << 21;
        /// Template strings (3.14).
        const TEMPLATES = 1 << 22;
        /// `sys.settrace` and `sys.setprofile`. Without it there are no scripts.
        const TRACING = 1 << 23;
        /// Assignment to `f_lineno`.
        const JUMPS = 1 << 24;
        /// Changes made through `f_locals`.
        const WRITE_THROUGH = 1 << 25;
        /// The script steps that call CPython's C API.
        const C_API = 1 << 26;
        /// Opcode events, `c_call` events and `f_lasti`, which other implementations may fairly vary.
        const BYTECODE = 1 << 27;
        /// Code objects that no source compiles to, for subjects that run 3.14 bytecode.
        const CODE_OBJECTS = 1 << 28;
    }
}

/// The percentage of programs that use a feature. Features that are not listed are always on.
const SHARES: [(Features, u8); 23] = [
    (Features::LOOPS, 65),
    (Features::EXCEPTIONS, 60),
    (Features::MANAGERS, 30),
    (Features::COMPREHENSIONS, 50),
    (Features::CLOSURES, 50),
    (Features::UNBINDING, 50),
    (Features::GENERATORS, 50),
    (Features::COROUTINES, 20),
    (Features::CLASSES, 35),
    (Features::FINALIZERS, 30),
    (Features::FRAMES, 40),
    (Features::HOOKS, 12),
    (Features::ANNOTATIONS, 20),
    (Features::HIDDEN_NAMES, 20),
    (Features::TEXT, 12),
    (Features::DEEP, 8),
    (Features::WARM, 15),
    (Features::MULTILINE, 45),
    (Features::ONE_LINERS, 35),
    (Features::MATCH, 15),
    (Features::GROUPS, 15),
    (Features::TYPE_PARAMETERS, 12),
    (Features::TEMPLATES, 30),
];

impl Features {
    /// Everything, as for the engine.
    pub const ALL: Features = Features::all();

    /// A random part of these features. A few features at a time meet far more often than all at once.
    pub(super) fn mix(self, dice: &mut Dice) -> Features {
        SHARES.iter().fold(self, |kept, &(feature, share)| if dice.chance(share) { kept } else { kept - feature })
    }
}
