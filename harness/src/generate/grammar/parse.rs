//! Reads the `.rules` files. They are part of the binary, so a mistake in them is a panic, which any test will meet.

use super::{Block, Clause, Count, Grammar, KnownSections, Line, Piece, Rule, Section, SectionId, Setting, Use};
use crate::generate::Features;
use crate::generate::scope::{Context, Names};

const SOURCES: [&str; 5] = [
    include_str!("statements.rules"),
    include_str!("expressions.rules"),
    include_str!("definitions.rules"),
    include_str!("generators.rules"),
    include_str!("frames.rules"),
];

impl Grammar {
    pub(super) fn parse() -> Grammar {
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
