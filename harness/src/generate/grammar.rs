//! The productions of `grammar/*.rules`, parsed once. docs/generator.md describes the notation.
//!
//! The rules are part of the binary, so a mistake in them is a panic, which any test will meet.

use std::sync::LazyLock;

use super::Features;
use super::scope::{Context, Names};

const SOURCES: [&str; 5] = [
    include_str!("grammar/statements.rules"),
    include_str!("grammar/expressions.rules"),
    include_str!("grammar/definitions.rules"),
    include_str!("grammar/generators.rules"),
    include_str!("grammar/frames.rules"),
];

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

impl Grammar {
    fn parse() -> Grammar {
        let texts: Vec<_> = SOURCES
            .iter()
            .flat_map(|source| source.split("\n[").skip(1))
            .map(|text| text.split_once("]\n").expect("a section's name ends its line"))
            .collect();
        let parser = Parser { names: texts.iter().map(|&(name, _)| name).collect() };
        let known = KnownSections {
            program: parser.id("program"),
            small_program: parser.id("small_program"),
            signature: parser.id("signature"),
            guard: parser.id("guard"),
            storey: parser.id("storey"),
            suite: parser.id("suite"),
            int: parser.id("int"),
            condition: parser.id("condition"),
            iterable: parser.id("iterable"),
            async_iterable: parser.id("async_iterable"),
            hidden: parser.id("hidden"),
        };
        Grammar { sections: texts.iter().map(|&(name, text)| parser.section(name, text)).collect(), known }
    }
}

struct Parser {
    names: Vec<&'static str>,
}

impl Parser {
    fn id(&self, name: &str) -> SectionId {
        self.names.iter().position(|&known| known == name).unwrap_or_else(|| panic!("no section is named {name}"))
    }

    fn section(&self, name: &'static str, text: &'static str) -> Section {
        let rows: Vec<_> =
            text.lines().filter(|line| !line.starts_with('#')).filter_map(|line| line.split_once("| ")).collect();
        let mut section = Section { name, rules: Vec::new(), lots: Vec::new() };
        for rows in rows.chunk_by(|_, (tags, _)| tags.trim().is_empty()) {
            let mut tags = rows[0].0.split_whitespace();
            let weight = tags.next().and_then(|weight| weight.parse().ok()).expect("a rule starts with its weight");
            let template: Vec<_> = rows.iter().map(|&(_, line)| line).collect();
            section.lots.extend(std::iter::repeat_n(section.rules.len() as u8, weight));
            section.rules.push(Rule::tagged(tags, self.lines(&template)));
        }
        section
    }

    fn lines(&self, mut template: &[&'static str]) -> Vec<Line> {
        let indentation = |line: &str| line.len() - line.trim_start().len();
        let mut lines = Vec::new();
        while let Some((first, rest)) = template.split_first() {
            let length = rest.iter().take_while(|line| indentation(line) > indentation(first)).count();
            lines.push(if length == 0 { self.line(first.trim()) } else { self.clause(first.trim(), &rest[..length]) });
            template = &rest[length..];
        }
        lines
    }

    fn clause(&self, text: &'static str, body: &[&'static str]) -> Line {
        let (header, comment) = text.split_once("  # ").unwrap_or((text, ""));
        Line::Clause(Clause {
            header: self.pieces(header),
            block: Block::opened_by(header),
            context: comment.split_whitespace().map(flag::<Context>).collect(),
            body: self.lines(body),
        })
    }

    fn line(&self, text: &'static str) -> Line {
        match text.strip_prefix('$').map(split_hole) {
            Some(("tower", "", "")) => Line::Tower,
            Some(("maybe", section, "")) => Line::Statements(Count::Maybe, self.id(section)),
            Some(("some", section, "")) => Line::Statements(Count::Some, self.id(section)),
            Some(("rest", section, "")) => Line::Statements(Count::Rest, self.id(section)),
            Some(("splice", section, "")) => Line::Splice { section: self.id(section), optional: false },
            Some(("perhaps", section, "")) => Line::Splice { section: self.id(section), optional: true },
            Some((section, "", "")) if self.names.contains(&section) => Line::Statements(Count::One, self.id(section)),
            _ => Line::Simple(self.pieces(text)),
        }
    }

    fn pieces(&self, mut text: &'static str) -> Vec<Piece> {
        let mut pieces = Vec::new();
        while !text.is_empty() {
            let (piece, rest) = if let Some(rest) = text.strip_prefix('`') {
                (Piece::Break, rest)
            } else if let Some((hole, argument, rest)) = text.strip_prefix('$').map(split_hole) {
                (self.hole(hole, argument), rest)
            } else {
                let (literal, rest) = text.split_at(text.find(['$', '`']).unwrap_or(text.len()));
                (Piece::Text(literal), rest)
            };
            pieces.push(piece);
            text = rest;
        }
        pieces
    }

    fn hole(&self, hole: &str, argument: &str) -> Piece {
        let variable = |how| Piece::Variable(how, Names::spelled(argument).unwrap_or_else(|| flag(argument)));
        let expression = |setting| Piece::Expression(setting, self.id(argument));
        match hole {
            "digit" => Piece::Digit,
            "counter" => Piece::Counter,
            "same" => Piece::Same,
            "name" => Piece::OwnName,
            "def" => Piece::Definition(self.id(argument)),
            "nest" => Piece::Nest(argument.parse().expect("a depth")),
            "read" => variable(Use::Read),
            "any" => variable(Use::Any),
            "bind" => variable(Use::Bind),
            "maybe_bind" => variable(Use::MaybeBind),
            "local" => variable(Use::Local),
            "update" => variable(Use::Update),
            "del" => variable(Use::Delete),
            "maybe_del" => variable(Use::MaybeDelete),
            "parameter" => variable(Use::Parameter),
            "argument" => variable(Use::Argument),
            "flat" => expression(Setting::Flat),
            "lambda" => expression(Setting::Lambda),
            "deferred" => expression(Setting::Deferred),
            "each" => expression(Setting::Each),
            "each_async" => expression(Setting::EachAsync),
            "lazily" => expression(Setting::Lazily),
            "text" => expression(Setting::Text),
            section => Piece::Expression(Setting::Plain, self.id(section)),
        }
    }
}

/// Splits `hole:argument rest` or `hole rest`.
fn split_hole(text: &str) -> (&str, &str, &str) {
    fn word(text: &str) -> (&str, &str) {
        text.split_at(text.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(text.len()))
    }
    let (hole, rest) = word(text);
    match rest.strip_prefix(':').map(word) {
        Some((argument, rest)) if !argument.is_empty() => (hole, argument, rest),
        _ => (hole, "", rest),
    }
}

fn flag<F: bitflags::Flags>(name: &str) -> F {
    F::from_name(&name.to_uppercase()).unwrap_or_else(|| panic!("the grammar has an unknown tag: {name}"))
}

impl Rule {
    fn tagged<'t>(tags: impl Iterator<Item = &'t str>, lines: Vec<Line>) -> Rule {
        let mut rule = Rule {
            features: Features::empty(),
            without_features: Features::empty(),
            context: Context::empty(),
            without_context: Context::empty(),
            risky: false,
            lines,
        };
        for tag in tags {
            let (features, context, name) = match tag.strip_prefix('!') {
                Some(name) => (&mut rule.without_features, &mut rule.without_context, name),
                None => (&mut rule.features, &mut rule.context, tag),
            };
            match Features::from_name(&name.to_uppercase()) {
                Some(feature) => *features |= feature,
                None if name == "risky" => rule.risky = true,
                None => *context |= flag(name),
            }
        }
        rule
    }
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

impl Block {
    fn opened_by(header: &str) -> Block {
        match header.trim_start_matches("async ").split([' ', ':']).next() {
            Some("def") if header.contains("__del__") => Block::Finalizer,
            Some("def") => Block::Function,
            Some("class") => Block::Class,
            Some("for" | "while") => Block::Loop,
            Some("try") => Block::Try,
            Some("except") => Block::Except,
            Some("except*") => Block::ExceptStar,
            Some("elif" | "else" | "finally") => Block::Continuation,
            _ => Block::Other,
        }
    }
}
