//! The productions of the `.rules` files, parsed once. docs/generator.md describes the notation.

mod parse;

use std::sync::LazyLock;

use super::Features;
use super::scope::{Context, Names};

pub(super) static GRAMMAR: LazyLock<Grammar> = LazyLock::new(Grammar::parse);

/// An index into [`Grammar::sections`].
pub(super) type SectionId = usize;

pub(super) struct Grammar {
    pub sections: Vec<Section>,
    pub known: KnownSections,
}

/// The sections that the generator's own code asks for.
pub(super) struct KnownSections {
    pub program: SectionId,
    pub small_program: SectionId,
    pub signature: SectionId,
    pub guard: SectionId,
    pub storey: SectionId,
    pub suite: SectionId,
    pub int: SectionId,
    pub condition: SectionId,
    pub iterable: SectionId,
    pub async_iterable: SectionId,
    pub hidden: SectionId,
}

/// The ways to write one type of thing. The first rule is the way out: it is used when no other applies.
pub(super) struct Section {
    pub name: &'static str,
    pub rules: Vec<Rule>,
    /// Each rule's index, as often as its weight.
    pub lots: Vec<u8>,
}

pub(super) struct Rule {
    pub features: Features,
    pub without_features: Features,
    pub context: Context,
    pub without_context: Context,
    /// It may raise, even though its parts do not.
    pub risky: bool,
    pub lines: Vec<Line>,
}

pub(super) enum Line {
    Simple(Vec<Piece>),
    Clause(Clause),
    /// Statements from a section.
    Statements(Count, SectionId),
    /// A section's lines as part of the statement at hand.
    Splice {
        section: SectionId,
        optional: bool,
    },
    /// The next level of a deep nest of blocks.
    Tower,
}

pub(super) struct Clause {
    pub header: Vec<Piece>,
    pub block: Block,
    /// What the header's comment adds to the body's context.
    pub context: Context,
    pub body: Vec<Line>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Block {
    Function,
    Finalizer,
    Class,
    Loop,
    Try,
    Except,
    ExceptStar,
    /// `elif`, `else` or `finally`.
    Continuation,
    Other,
}

#[derive(Clone, Copy)]
pub(super) enum Count {
    One,
    Maybe,
    Some,
    /// As many as the program has room for.
    Rest,
}

#[derive(Clone, Copy)]
pub(super) enum Piece {
    Text(&'static str),
    /// A place where the line may break.
    Break,
    Digit,
    Variable(Use, Names),
    /// The counter of a `while` loop.
    Counter,
    /// The name that this rule wrote last.
    Same,
    /// The name of the definition being written.
    OwnName,
    Definition(SectionId),
    Expression(Setting, SectionId),
    /// An expression nested up to this deep.
    Nest(usize),
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Use {
    Read,
    /// Any name of the type, bound or not.
    Any,
    Bind,
    MaybeBind,
    /// Binds a name that is neither `global` nor `nonlocal`.
    Local,
    Update,
    Delete,
    MaybeDelete,
    /// A parameter of the `def` being written.
    Parameter,
    /// A parameter of the `lambda` being written.
    Argument,
}

/// Where an expression stands.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Setting {
    Plain,
    /// With no line break.
    Flat,
    Lambda,
    /// An annotation, bound or alias value.
    Deferred,
    /// Followed by the clauses of a comprehension.
    Each,
    EachAsync,
    /// Followed by the clauses of a generator expression.
    Lazily,
    /// Quoted, for `exec` or `eval`.
    Text,
}

impl Line {
    /// Whether the line may belong to the statement before it, so that nothing can go between them.
    pub fn continues(&self) -> bool {
        match self {
            Line::Clause(clause) => matches!(clause.block, Block::Except | Block::ExceptStar | Block::Continuation),
            Line::Splice { .. } => true,
            _ => false,
        }
    }
}
