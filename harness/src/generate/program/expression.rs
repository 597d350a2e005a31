//! The text of one logical line.

use std::mem;

use super::Builder;
use super::statement::LOOP_PASSES;
use crate::generate::Features;
use crate::generate::grammar::{GRAMMAR, Line, Piece, Rule, SectionId, Setting, Use};
use crate::generate::scope::{Context, Definition, Kind, Names};
use crate::generate::tree::{self, Suite};

/// What encloses the next level of a nested expression: inlined frames, real frames and deep stacks.
const NESTS: [(&str, &str); 4] =
    [("[", " for x in (1,)]"), ("(0, ", ")"), ("(lambda: ", ")()"), ("(0 for _ in [", "]).close()")];

/// A logical line being written.
pub(super) struct LineDraft {
    pub text: String,
    /// Names that are bound once the line has run.
    pub binds: Names,
    /// The parameters of the `def` that the line starts.
    pub parameters: Names,
    /// The parameters of the `lambda` whose body comes next.
    arguments: Names,
    /// Whether to take some of the line breaks that rules offer.
    spread: bool,
    /// How many more levels expressions may nest.
    levels: usize,
}

/// What `$same` stands for.
#[derive(Clone, Copy)]
pub(super) enum LastName {
    None,
    Variable(Names),
    Definition(Definition),
    Counter(usize),
}

impl LineDraft {
    fn write_name(&mut self, name: LastName) -> LastName {
        match name {
            LastName::None => unreachable!("a rule has `$same` before any name"),
            LastName::Variable(name) => self.text.push_str(name.text()),
            LastName::Definition(definition) => definition.write_name(&mut self.text),
            LastName::Counter(depth) => self.text.push_str(&format!("i{depth}")),
        }
        name
    }
}

fn pieces_of(rule: &Rule) -> &[Piece] {
    match &rule.lines[0] {
        Line::Simple(pieces) => pieces,
        _ => &[],
    }
}

fn is_leaf(rule: &Rule) -> bool {
    match rule.lines[0] {
        Line::Statements(_, other) => is_leaf(&GRAMMAR.sections[other].rules[0]),
        _ => !pieces_of(rule).iter().any(|piece| matches!(piece, Piece::Expression(..) | Piece::Nest(_))),
    }
}

impl Builder<'_> {
    pub(super) fn new_draft(&mut self) -> LineDraft {
        LineDraft {
            text: String::with_capacity(48),
            binds: Names::empty(),
            parameters: Names::empty(),
            arguments: Names::empty(),
            spread: self.features.contains(Features::MULTILINE) && self.dice.chance(45),
            levels: *self.dice.pick(&[1, 1, 2, 2, 2, 3]),
        }
    }

    pub(super) fn pieces(&mut self, pieces: &[Piece], last: &mut LastName, draft: &mut LineDraft) {
        for &piece in pieces {
            match piece {
                Piece::Text(text) => draft.text.push_str(text),
                Piece::Break => self.maybe_break(draft),
                Piece::Digit => draft.text.push(*self.dice.pick(&['0', '1', '2', '3'])),
                Piece::Variable(how, names) => {
                    let name = self.variable(how, names, draft);
                    *last = draft.write_name(LastName::Variable(name));
                }
                Piece::Definition(section) => {
                    *last = draft.write_name(LastName::Definition(self.use_definition(section)))
                }
                Piece::Counter => *last = draft.write_name(LastName::Counter(self.place().open_blocks)),
                Piece::Same => *last = draft.write_name(*last),
                Piece::OwnName => draft.text.push_str(&self.own_name),
                Piece::Expression(setting, section) => self.placed(setting, section, draft),
                Piece::Nest(most) => self.nest(most, draft),
            }
        }
    }

    fn maybe_break(&mut self, draft: &mut LineDraft) {
        if draft.spread && self.dice.chance(60) && !draft.text.ends_with('\n') {
            draft.text.push('\n');
        }
    }

    fn variable(&mut self, how: Use, names: Names, draft: &mut LineDraft) -> Names {
        let candidates = self.candidates(how, names);
        // Only a rule's first line was checked, so a later one may find nothing that fits.
        let name = self.dice.any(candidates.each()).unwrap_or_else(|| {
            self.may_raise = true;
            if how == Use::Local { Names::LIST } else { names.each().next().unwrap_or(names) }
        });
        match how {
            Use::Read => self.may_raise |= self.tainted.contains(name),
            Use::Bind | Use::Local => draft.binds |= name,
            Use::Delete | Use::MaybeDelete => self.scope_mut().unbind(name),
            Use::Parameter => draft.parameters |= name,
            Use::Argument => draft.arguments |= name,
            Use::Any | Use::MaybeBind | Use::Update => {}
        }
        name
    }

    fn expression(&mut self, section: SectionId, draft: &mut LineDraft) {
        let levels = draft.levels;
        let rule = self.choose(section, |_, rule| levels > 0 || is_leaf(rule));
        match rule.lines[0] {
            // A rule that only names another section uses up no level.
            Line::Statements(_, other) => self.expression(other, draft),
            _ => {
                draft.levels = levels.saturating_sub(usize::from(section != GRAMMAR.known.signature));
                self.pieces(pieces_of(rule), &mut LastName::None, draft);
                draft.levels = levels;
            }
        }
    }

    fn placed(&mut self, setting: Setting, section: SectionId, draft: &mut LineDraft) {
        match setting {
            Setting::Plain => self.expression(section, draft),
            Setting::Flat => {
                let spread = mem::take(&mut draft.spread);
                self.expression(section, draft);
                draft.spread = spread;
            }
            Setting::Lambda => {
                let context = (self.context() & (Context::WALRUS | Context::IN_TEXT)) | Context::CALLED;
                let arguments = mem::take(&mut draft.arguments);
                self.in_expression_scope(context, arguments, |this| this.expression(section, draft));
            }
            Setting::Deferred => {
                let context = self.context() & Context::IN_TEXT;
                self.in_expression_scope(context, Names::empty(), |this| this.expression(section, draft));
            }
            Setting::Each | Setting::EachAsync | Setting::Lazily => self.comprehension(setting, section, draft),
            Setting::Text => self.quoted(section, draft),
        }
    }

    fn in_expression_scope(&mut self, context: Context, bound: Names, write: impl FnOnce(&mut Self)) {
        let mut scope = self.enclosing().child(Kind::Expression, context, bound);
        scope.place.repeats = self.place().repeats;
        self.inside(scope, write);
    }

    /// Writes `ELEMENT for TARGET in ITERABLE …`. The clauses are made first, since they bind the element's names.
    fn comprehension(&mut self, setting: Setting, element: SectionId, draft: &mut LineDraft) {
        let before = mem::take(&mut draft.text);
        let levels = draft.levels;
        let target = self.for_clause(setting == Setting::EachAsync, draft);

        let mut context = self.context() & (Context::WALRUS | Context::IN_TEXT | Context::CALLED | Context::METHOD);
        if self.scope().kind == Kind::Class {
            context -= Context::WALRUS;
        }
        self.in_expression_scope(context, target, |this| {
            this.place().repeats *= LOOP_PASSES;
            if this.dice.chance(15) {
                let target = this.for_clause(false, draft);
                this.place().bound |= target;
                this.place().repeats *= LOOP_PASSES;
            }
            if this.dice.chance(25) {
                draft.text.push(' ');
                this.maybe_break(draft);
                draft.text.push_str("if ");
                this.expression(GRAMMAR.known.condition, draft);
            }
            let clauses = mem::replace(&mut draft.text, before);
            // The element is the point of a comprehension, so it often gets an extra level.
            draft.levels += usize::from(this.scopes.len() < 5 && this.dice.chance(60));
            this.expression(element, draft);
            draft.text.push_str(&clauses);
        });
        draft.levels = levels;
    }

    /// Writes ` for TARGET in ITERABLE`, and returns the variable that it binds.
    fn for_clause(&mut self, asynchronous: bool, draft: &mut LineDraft) -> Names {
        draft.text.push(' ');
        self.maybe_break(draft);
        draft.text.push_str(if asynchronous { "async for " } else { "for " });
        // The `hidden` section of the grammar says why type parameters rule this out.
        let may_bind_hidden =
            self.features & (Features::HIDDEN_NAMES | Features::TYPE_PARAMETERS) == Features::HIDDEN_NAMES;
        let target = if may_bind_hidden && self.dice.chance(10) {
            self.expression(GRAMMAR.known.hidden, draft);
            Names::empty()
        } else {
            let target = self.variable(Use::Any, Names::NUMBER, draft);
            draft.text.push_str(target.text());
            target
        };
        draft.text.push_str(" in ");
        self.maybe_break(draft);
        let context = self.context();
        self.place().context -= Context::WALRUS;
        self.expression(if asynchronous { GRAMMAR.known.async_iterable } else { GRAMMAR.known.iterable }, draft);
        self.place().context = context;
        target
    }

    /// Writes a statement of `section` as a string literal. Rules use single quotes and no backslashes.
    fn quoted(&mut self, section: SectionId, draft: &mut LineDraft) {
        let context = Context::IN_TEXT | Context::GUARDED;
        let scope = self.scopes[0].child(Kind::Text, context, Names::empty());
        let mut suite = Suite::new();
        self.inside(scope, |this| this.statement(section, &mut suite));
        draft.text.push('"');
        draft.text.push_str(&tree::render(&suite).trim_end().replace('\n', "\\n"));
        draft.text.push('"');
    }

    fn nest(&mut self, most: usize, draft: &mut LineDraft) {
        let depth = self.dice.between(3, most);
        let (open, close) = *self.dice.pick(&NESTS);
        for _ in 0..depth {
            draft.text.push_str(open);
            self.maybe_break(draft);
        }
        let context = self.context() & Context::IN_TEXT;
        self.in_expression_scope(context, Names::empty(), |this| this.expression(GRAMMAR.known.int, draft));
        draft.text.extend(std::iter::repeat_n(close, depth));
    }
}
