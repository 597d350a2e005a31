//! Derives a program from the grammar, keeping track of what each place allows.

mod definition;
mod expression;
mod statement;

use super::dice::Dice;
use super::grammar::{Count, GRAMMAR, Line, Piece, Rule, SectionId, Use};
use super::scope::{Context, Names, Place, Scope};
use super::tree::{self, Suite};
use super::{Features, Focus};

/// How often to draw a rule before settling for a section's first.
const DRAWS: usize = 8;
/// Blocks nest this deep in one scope, towers aside.
const MAX_OPEN_BLOCKS: usize = 3;
/// The percentage of programs that are small enough to get all their jump pairs.
const SMALL_SHARE: u8 = 3;

/// Writes one program, with a random mix of `allowed`.
pub(super) fn generate(dice: Dice, allowed: Features, focus: Focus) -> String {
    let mut builder = Builder::new(dice, allowed);
    builder.features |= allowed & focus.features();
    let small = builder.dice.chance(SMALL_SHARE);
    builder.fuel = if small { 4 } else { builder.dice.between(8, 17) };
    let mut suite = Suite::new();
    builder.statement(if small { GRAMMAR.known.small_program } else { GRAMMAR.known.program }, &mut suite);
    let mut source = tree::render(&suite);
    for (usage, import) in [("warnings.", "import warnings\n"), ("sys.", "import sys\n")] {
        if source.contains(usage) {
            source.insert_str(0, import);
        }
    }
    source
}

struct Builder<'a> {
    dice: Dice<'a>,
    features: Features,
    /// The module first, the scope being written last.
    scopes: Vec<Scope>,
    /// Statements left to write. At 0, only what is needed to finish gets written.
    fuel: usize,
    /// Whether what has been written of the current statement may raise.
    may_raise: bool,
    /// Variables that were given a generator or the like that may raise when it is used.
    tainted: Names,
    /// Roughly how many statements the current definition runs.
    cost: usize,
    definitions_made: usize,
    /// The name of the definition being written.
    own_name: String,
    /// Levels left of the tower being written.
    storeys: Option<usize>,
}

impl<'a> Builder<'a> {
    fn new(mut dice: Dice<'a>, allowed: Features) -> Self {
        Builder {
            features: allowed.mix(&mut dice),
            dice,
            scopes: vec![Scope::module()],
            fuel: 0,
            may_raise: false,
            tainted: Names::empty(),
            cost: 0,
            definitions_made: 0,
            own_name: String::new(),
            storeys: None,
        }
    }

    fn scope(&self) -> &Scope {
        self.scopes.last().expect("the module's scope is never left")
    }

    fn scope_mut(&mut self) -> &mut Scope {
        self.scopes.last_mut().expect("the module's scope is never left")
    }

    fn place(&mut self) -> &mut Place {
        &mut self.scope_mut().place
    }

    fn context(&self) -> Context {
        self.scope().place.context
    }

    /// The innermost scope whose names a new scope would see.
    fn enclosing(&self) -> &Scope {
        self.scopes.iter().rfind(|scope| scope.is_visible_inside()).unwrap_or(&self.scopes[0])
    }

    /// Runs `write` in `scope`, and hands that back.
    fn inside(&mut self, scope: Scope, write: impl FnOnce(&mut Self)) -> Scope {
        self.scopes.push(scope);
        write(self);
        self.scopes.pop().expect("it was just pushed")
    }

    /// Draws one of a section's rules that applies here and that `fits`.
    fn choose(&mut self, section: SectionId, fits: impl Fn(&Self, &Rule) -> bool) -> &'static Rule {
        let section = &GRAMMAR.sections[section];
        let draws = if section.rules.len() == 1 { 0 } else { DRAWS };
        let rule = (0..draws)
            .find_map(|_| {
                let rule = &section.rules[usize::from(*self.dice.pick(&section.lots))];
                (self.applies(rule) && fits(self, rule)).then_some(rule)
            })
            .unwrap_or(&section.rules[0]);
        self.may_raise |= rule.risky;
        rule
    }

    /// A rule applies if its tags hold and its first line can be written. Later lines may rely on
    /// what the first one binds.
    fn applies(&self, rule: &Rule) -> bool {
        self.features.contains(rule.features)
            && !self.features.intersects(rule.without_features)
            && self.context().contains(rule.context)
            && !self.context().intersects(rule.without_context)
            && match &rule.lines[0] {
                Line::Simple(pieces) => pieces.iter().all(|piece| self.can_fill(piece)),
                Line::Clause(clause) => clause.header.iter().all(|piece| self.can_fill(piece)),
                Line::Statements(_, section) | Line::Splice { section, .. } => self.can_start(*section),
                Line::Tower => true,
            }
    }

    fn can_start(&self, section: SectionId) -> bool {
        self.applies(&GRAMMAR.sections[section].rules[0])
    }

    /// Whether the program has room here for the blocks that `rule` opens, or the statements that it strings together.
    fn has_room_for(&self, rule: &Rule) -> bool {
        fn is_compound(rule: &Rule) -> bool {
            rule.lines.iter().any(|line| match line {
                Line::Clause(_) | Line::Tower | Line::Statements(Count::Some, _) => true,
                Line::Splice { section, .. } => is_compound(&GRAMMAR.sections[*section].rules[0]),
                _ => false,
            })
        }
        (self.fuel > 0 && self.scope().place.open_blocks < MAX_OPEN_BLOCKS) || !is_compound(rule)
    }

    fn can_fill(&self, piece: &Piece) -> bool {
        match *piece {
            Piece::Variable(how, names) => !self.candidates(how, names).is_empty(),
            Piece::Definition(section) => self.may_define() || self.usable_definitions(section).next().is_some(),
            _ => true,
        }
    }

    fn candidates(&self, how: Use, names: Names) -> Names {
        let scope = self.scope();
        match how {
            Use::Any | Use::Parameter | Use::Argument => names,
            Use::Read => names & scope.place.bound,
            Use::Bind | Use::MaybeBind | Use::MaybeDelete => names & scope.writable,
            Use::Local => names & scope.locals(),
            Use::Update | Use::Delete => names & scope.writable & scope.place.bound,
        }
    }
}
