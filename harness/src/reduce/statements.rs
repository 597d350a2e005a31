//! Edits that remove statements and clauses, or lift a suite out of its statement.

use std::ops::Range;

use super::edit::{self, Edit};
use crate::syntax::{Kind, Node, Syntax, line_ranges};

pub(super) fn edits(syntax: &Syntax) -> Vec<Edit> {
    let mut pass = Pass { source: syntax.source, lines: line_ranges(syntax.source), edits: Vec::new() };
    for suite in &syntax.root.children {
        pass.suite(suite, "<module>");
    }
    pass.edits
}

struct Pass<'a> {
    source: &'a [u8],
    lines: Vec<Range<usize>>,
    edits: Vec<Edit>,
}

impl Pass<'_> {
    /// `function` is the name of the code that the suite is part of.
    fn suite(&mut self, suite: &Node, function: &str) {
        let statements = &suite.children;
        for run in edit::runs(statements.len()) {
            let span = statements[run.start].range.start..statements[run.end - 1].range.end;
            // What separates two statements, a line or a semicolon, goes with them.
            if let Some(next) = statements.get(run.end) {
                self.edits.push(Edit::delete(span.start..next.range.start));
            } else if let Some(previous) = statements[..run.start].last() {
                self.edits.push(Edit::delete(previous.range.end..span.end));
            }
            // A line may matter only as the source or target of a jump.
            if (run.len() == 1 || run.len() == statements.len()) && &self.source[span.clone()] != b"pass" {
                self.edits.push(Edit::replace(span, "pass"));
            }
        }
        for statement in statements {
            self.statement(statement, function);
        }
    }

    fn statement(&mut self, statement: &Node, function: &str) {
        let inner_function = if let Kind::Definition(name) = &statement.kind { name } else { function };
        let mut previous_end = None;
        for suite in statement.members().into_iter().filter(|member| member.kind == Kind::Suite) {
            self.edits.push(self.lift(suite, statement).renaming(inner_function, function));
            // A loop's way out cannot go before the loop does, nor the loop before its `break`.
            if self.source[statement.range.clone()].starts_with(b"while") && suite.children.len() > 1 {
                let lifts: Vec<_> = suite.children.iter().map(|inner| self.lift(inner, statement)).collect();
                self.edits.extend(lifts);
            }
            if let Some(end) = previous_end.replace(suite.range.end) {
                self.edits.push(Edit::delete(end..suite.range.end));
            }
            self.suite(suite, inner_function);
        }
    }

    /// Puts `suite` in the place of `statement`, at that one's indentation.
    fn lift(&self, suite: &Node, statement: &Node) -> Edit {
        let line_of = |offset| self.lines.partition_point(|line| line.end <= offset);
        let indentation = |index: usize| edit::indentation(&self.source[self.lines[index].clone()]);
        let (first, last) = (line_of(suite.range.start), line_of(suite.range.end - 1));
        let (outer, inner) = (indentation(line_of(statement.range.start)), indentation(first));
        let dedents = (first + 1..=last)
            .filter(|&index| inner.len() > outer.len() && indentation(index).starts_with(inner))
            .map(|index| self.lines[index].start + outer.len()..self.lines[index].start + inner.len());
        let (before, after) = (statement.range.start..suite.range.start, suite.range.end..statement.range.end);
        Edit::delete_all(std::iter::once(before).chain(dedents).chain([after]))
    }
}
