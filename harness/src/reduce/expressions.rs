//! Edits within one statement. They are blind to most of the grammar: what does not parse is dropped unrun.

use std::ops::Range;

use super::edit::{self, Edit};
use crate::syntax::{Kind, Node, Syntax, Token};

pub(super) fn edits(syntax: &Syntax) -> Vec<Edit> {
    let mut edits = Vec::new();
    for node in syntax.nodes().filter(|node| node.kind != Kind::Suite) {
        if node.kind == Kind::Expression {
            edits.push(Edit::replace(node.range.clone(), "0"));
            edits.extend(["()", "[0]"].map(|text| Edit::replace(node.range.clone(), text)).into_iter().filter(saves));
        }
        if node.kind != Kind::Part {
            lift_operands(node, &mut edits);
        }
        drop_children(syntax, node, &mut edits);
    }
    for (_, string) in syntax.tokens.iter().filter(|(token, _)| *token == Token::String) {
        drop_quoted_lines(syntax.source, string, &mut edits);
    }
    edits
}

fn saves(edit: &Edit) -> bool {
    edit.bytes_saved() > 0
}

/// Replaces a statement or an expression by one of its expressions, or by one of theirs.
fn lift_operands(node: &Node, edits: &mut Vec<Edit>) {
    let operands = node.members().into_iter().filter(|member| member.kind != Kind::Suite);
    let parts = operands.flat_map(|operand| std::iter::once(operand).chain(operand.members()));
    edits.extend(parts.map(|part| Edit::keep(&node.range, &part.range)).filter(saves));
}

/// Removes an item, argument, parameter, decorator, annotation or clause, with the separator on either side.
fn drop_children(syntax: &Syntax, node: &Node, edits: &mut Vec<Edit>) {
    let children: Vec<_> = node.children.iter().filter(|child| child.kind != Kind::Suite).collect();
    let spans: Vec<_> = children.iter().map(|child| syntax.with_parentheses(&child.range, &node.range)).collect();
    for pair in spans.windows(2).filter(|pair| pair[0].end <= pair[1].start) {
        edits.push(Edit::delete(pair[0].start..pair[1].start));
        edits.push(Edit::delete(pair[0].end..pair[1].end));
    }
    for child in children.iter().filter(|child| child.range != node.range) {
        edits.push(Edit::delete(child.range.clone()));
    }
    // A parameter list can hold `/` and `*`, which are no nodes.
    if let [b'(', _, .., b')'] = syntax.source[node.range.clone()] {
        edits.push(Edit::delete(node.range.start + 1..node.range.end - 1));
    }
}

/// Removes lines from a string, which may be a program for `exec`.
fn drop_quoted_lines(source: &[u8], string: &Range<usize>, edits: &mut Vec<Edit>) {
    let is_quote = |offset: &usize| b"'\"".contains(&source[*offset]);
    let start = string.clone().skip_while(|offset| !is_quote(offset)).find(|offset| !is_quote(offset));
    let Some((start, last)) = start.zip(string.clone().rfind(|offset| !is_quote(offset))) else { return };
    let breaks = (start..last).filter(|&offset| source[offset] == b'\n' || source[offset..].starts_with(b"\\n"));
    let starts = breaks.map(|offset| offset + if source[offset] == b'\n' { 1 } else { 2 });
    let bounds: Vec<_> = std::iter::once(start).chain(starts).chain([last + 1]).collect();
    if bounds.len() > 2 {
        edits.extend(edit::runs(bounds.len() - 1).map(|run| Edit::delete(bounds[run.start]..bounds[run.end])));
    }
}
