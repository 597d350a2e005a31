//! Functions and classes, written on first need.

use std::fmt::Write;
use std::mem;

use super::Builder;
use super::expression::LastName;
use crate::generate::grammar::{Block, Clause, GRAMMAR, SectionId};
use crate::generate::scope::{Context, Definition, Kind, Names, Scope};
use crate::generate::tree::Suite;

/// A definition is used again only where that runs fewer statements than this.
const MAX_COST: usize = 120;
/// Definitions within definitions stop here.
const MAX_SCOPES: usize = 6;
/// No definition is made for a place that runs more often than this.
const MAX_REPEATS: usize = 9;

impl Definition {
    pub fn write_name(&self, out: &mut String) {
        let _ = write!(out, "{}{}", GRAMMAR.sections[self.section].name, self.number);
    }
}

impl Builder<'_> {
    pub(super) fn may_define(&self) -> bool {
        self.fuel > 0 && self.scopes.len() < MAX_SCOPES && self.scope().place.repeats <= MAX_REPEATS
    }

    /// The scopes whose definitions can be seen from here, by index.
    fn hosts(&self) -> impl Iterator<Item = usize> + Clone {
        let reach = if self.context().contains(Context::IN_TEXT) { 1 } else { self.scopes.len() };
        (0..reach).filter(|&index| matches!(self.scopes[index].kind, Kind::Module | Kind::Function))
    }

    pub(super) fn usable_definitions(&self, section: SectionId) -> impl Iterator<Item = Definition> + Clone {
        let repeats = self.scope().place.repeats;
        self.hosts()
            .flat_map(|host| self.scopes[host].definitions.iter().copied())
            .filter(move |definition| definition.section == section && definition.cost * repeats < MAX_COST)
    }

    /// A finished definition of `section`, old or new, accounted for as used here.
    pub(super) fn use_definition(&mut self, section: SectionId) -> Definition {
        let wants_new = self.may_define() && self.dice.chance(30);
        let index = self.dice.below(self.usable_definitions(section).count());
        let old = self.usable_definitions(section).nth(index).filter(|_| !wants_new);
        let definition = old.unwrap_or_else(|| self.define(section));
        self.cost += definition.cost * self.place().repeats;
        self.may_raise |= definition.may_raise;
        definition
    }

    /// Writes a definition ahead of the current statement of this scope or of the module.
    fn define(&mut self, section: SectionId) -> Definition {
        let innermost = self.hosts().last().unwrap_or(0);
        let host = if self.dice.chance(65) { innermost } else { 0 };
        let inner_scopes = self.scopes.split_off(host + 1);
        let (cost, may_raise) = (mem::take(&mut self.cost), mem::take(&mut self.may_raise));
        let repeats = mem::replace(&mut self.place().repeats, 1);
        self.fuel = self.fuel.saturating_sub(1);
        self.definitions_made += 1;
        let mut definition = Definition { section, number: self.definitions_made, cost: 0, may_raise: false };
        let outer_name = mem::take(&mut self.own_name);
        definition.write_name(&mut self.own_name);

        let mut suite = Suite::new();
        self.splice(section, &mut suite);

        self.own_name = outer_name;
        self.place().repeats = repeats;
        definition.cost = mem::replace(&mut self.cost, cost);
        definition.may_raise = mem::replace(&mut self.may_raise, may_raise);
        let scope = self.scope_mut();
        scope.hoisted.append(&mut suite);
        scope.definitions.push(definition);
        self.scopes.extend(inner_scopes);
        definition
    }

    /// The body of a `def` or a `class`.
    pub(super) fn scope_body(&mut self, clause: &Clause, parameters: Names) -> Suite {
        let kind = if clause.block == Block::Class { Kind::Class } else { Kind::Function };
        let mut context = clause.context | Context::DIRECT | Context::WALRUS | Context::SHALLOW;
        context |= self.context() & Context::IN_TEXT;
        // A finalizer may be run by whatever plays the script.
        context.set(Context::CALLED, clause.block != Block::Finalizer);
        let mut scope: Scope = self.enclosing().child(kind, context, parameters);
        scope.share_or_shadow(parameters, &mut self.dice);
        if kind == Kind::Class {
            scope.place.repeats = self.place().repeats;
        }

        let mut body: Suite = scope.declarations().collect();
        self.inside(scope, |this| {
            let (mut last, mut start) = (LastName::None, body.len());
            for line in &clause.body {
                if !line.continues() {
                    start = body.len();
                }
                this.line(line, &mut last, &mut body);
                let hoisted = mem::take(&mut this.scope_mut().hoisted);
                let count = hoisted.len();
                body.splice(start..start, hoisted);
                start += count;
            }
        });
        body
    }
}
