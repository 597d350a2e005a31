//! Statements, blocks and guards.

use std::mem;

use super::Builder;
use super::expression::{LastName, LineDraft};
use crate::generate::Features;
use crate::generate::grammar::{Block, Clause, Count, GRAMMAR, Line, Piece, SectionId};
use crate::generate::scope::{Context, Kind, Names};
use crate::generate::tree::{Layout, Statement, Suite};

/// The percentage of a function's statements that get a guard if they may raise. The others unwind its frame.
const GUARDED_SHARE: u8 = 45;
/// CPython compiles at most 20 nested blocks; the innermost suite needs some for itself.
const MAX_STOREYS: usize = 14;
/// How often a loop is taken to run, when estimating cost.
pub(super) const LOOP_PASSES: usize = 3;

impl Builder<'_> {
    /// Writes one rule of `section`, after the definitions that it needs, and guarded if it may raise.
    pub(super) fn statement(&mut self, section: SectionId, out: &mut Suite) {
        let outer_hoisted = mem::take(&mut self.scope_mut().hoisted);
        let raised_before = mem::take(&mut self.may_raise);
        let (bound, definitions) = (self.place().bound, self.scope().definitions.len());
        let start = out.len();

        let rule = self.choose(section, Self::has_room_for);
        self.lines(&rule.lines, &mut LastName::None, out);
        // The program as a whole gets no guard: what its first line does cannot fail.
        if self.may_raise && section != GRAMMAR.known.program && self.wants_guard() {
            let body = out.split_off(start);
            self.push_clause("try:".to_owned(), body, out);
            self.splice(GRAMMAR.known.guard, out);
            self.may_raise = false;
            self.place().bound &= bound;
            self.scope_mut().definitions.truncate(definitions);
        }

        self.may_raise |= raised_before;
        let hoisted = mem::replace(&mut self.scope_mut().hoisted, outer_hoisted);
        out.splice(start..start, hoisted);
    }

    fn wants_guard(&mut self) -> bool {
        !self.context().contains(Context::GUARDED)
            && (matches!(self.scope().kind, Kind::Module | Kind::Class) || self.dice.chance(GUARDED_SHARE))
    }

    pub(super) fn splice(&mut self, section: SectionId, out: &mut Suite) {
        let rule = self.choose(section, |_, _| true);
        self.lines(&rule.lines, &mut LastName::None, out);
    }

    fn lines(&mut self, lines: &[Line], last: &mut LastName, out: &mut Suite) {
        for line in lines {
            self.line(line, last, out);
        }
    }

    pub(super) fn line(&mut self, line: &Line, last: &mut LastName, out: &mut Suite) {
        match *line {
            Line::Simple(ref pieces) => {
                let draft = self.draft(pieces, last);
                self.place().bound |= draft.binds;
                if self.dice.chance(2) && !draft.text.starts_with('@') {
                    out.push(Statement::Comment);
                }
                out.push(Statement::Simple(draft.text));
            }
            Line::Clause(ref clause) => self.clause(clause, last, out),
            Line::Statements(count, section) => self.statements(count, section, out),
            Line::Splice { section, optional } => {
                if !optional || (self.fuel > 0 && self.dice.chance(30)) {
                    self.splice(section, out);
                }
            }
            Line::Tower => self.tower(out),
        }
    }

    fn statements(&mut self, count: Count, section: SectionId, out: &mut Suite) {
        let (required, optional) = match count {
            Count::One => return self.statement(section, out),
            Count::Maybe => (0, self.dice.below(2)),
            Count::Some => (1, self.dice.below(3)),
            Count::Rest => (2, self.fuel),
        };
        for index in 0..required + optional {
            if index < required || (self.fuel > 0 && self.can_start(section)) {
                self.fuel = self.fuel.saturating_sub(1);
                self.statement(section, out);
            }
        }
    }

    fn draft(&mut self, pieces: &[Piece], last: &mut LastName) -> LineDraft {
        self.cost += self.place().repeats;
        let mut draft = self.new_draft();
        self.pieces(pieces, last, &mut draft);
        if self.may_raise {
            self.tainted |= draft.binds - Names::NUMBER - Names::LIST - Names::VALUE;
        }
        draft
    }

    fn clause(&mut self, clause: &Clause, last: &mut LastName, out: &mut Suite) {
        let header = self.draft(&clause.header, last);
        let body = match clause.block {
            Block::Function | Block::Finalizer | Block::Class => self.scope_body(clause, header.parameters),
            _ => self.block_body(clause, header.binds, last),
        };
        self.push_clause(header.text, body, out);
    }

    fn push_clause(&mut self, header: String, body: Suite, out: &mut Suite) {
        let one_line = self.features.contains(Features::ONE_LINERS) && self.dice.chance(40);
        out.push(Statement::Clause { header, body, layout: if one_line { Layout::OneLine } else { Layout::Indented } });
    }

    /// The body of a clause that opens no scope. Since it may not run, what it binds stays inside.
    fn block_body(&mut self, clause: &Clause, binds: Names, last: &mut LastName) -> Suite {
        let (outer, definitions, raised_before) = (*self.place(), self.scope().definitions.len(), self.may_raise);
        let place = self.place();
        place.bound |= binds;
        place.open_blocks += 1;
        place.context -= Context::SHALLOW;
        match clause.block {
            Block::Loop => {
                place.context |= Context::LOOPING;
                place.repeats *= LOOP_PASSES;
            }
            Block::Try => place.context |= Context::GUARDED,
            Block::Except => place.context |= Context::HANDLING,
            Block::ExceptStar => {
                place.context |= Context::HANDLING;
                place.context -= Context::LOOPING | Context::RETURNS | Context::RETURNS_BARE;
            }
            _ => {}
        }
        let mut body = Suite::new();
        self.lines(&clause.body, last, &mut body);

        let mut bound = outer.bound & self.place().bound;
        if matches!(clause.block, Block::Except | Block::ExceptStar) {
            bound -= binds;
        }
        *self.place() = outer;
        self.place().bound = bound;
        self.scope_mut().definitions.truncate(definitions);
        if clause.context.contains(Context::CATCHES) {
            self.may_raise = raised_before;
        }
        body
    }

    fn tower(&mut self, out: &mut Suite) {
        let left = self.storeys.take().unwrap_or_else(|| self.dice.between(4, MAX_STOREYS));
        if left == 0 {
            return self.statement(GRAMMAR.known.suite, out);
        }
        let rule = self.choose(GRAMMAR.known.storey, |_, _| true);
        let features = self.features;
        // A definition that a storey's header needs must not start a tower of its own.
        self.features -= Features::DEEP;
        self.storeys = Some(left - 1);
        let repeats = mem::replace(&mut self.place().repeats, 1);
        self.lines(&rule.lines, &mut LastName::None, out);
        self.place().repeats = repeats;
        self.features = features;
    }
}
