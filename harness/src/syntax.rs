//! Python source as a tree of byte ranges. Only this module knows the parser, whose API is unstable.

use std::borrow::Cow;
use std::ops::Range;

use framediff_protocol::source_lines;
use ruff_python_ast::token::TokenKind;
use ruff_python_ast::visitor::source_order::{self, SourceOrderVisitor, TraversalSignal};
use ruff_python_ast::{AnyNodeRef, Stmt};
use ruff_text_size::Ranged;

/// Deeper nodes are left out, which bounds the recursion of every pass. They surface as the tree shrinks.
const MAX_DEPTH: usize = 150;

pub(crate) struct Syntax<'a> {
    pub source: &'a [u8],
    pub root: Node,
    pub tokens: Vec<(Token, Range<usize>)>,
    /// Outer ones first.
    pub constructs: Vec<(Construct, Range<usize>)>,
    /// The literal texts that are given to `exec` or `eval`.
    pub executed: Vec<String>,
    /// The modules that `import` statements name.
    imported: Vec<String>,
}

/// Whether a program imports a module that may have a clock, random numbers or a way to the outside world.
pub(crate) fn reaches_outside(source: &[u8]) -> bool {
    let is_sealed = |module: &String| ["__future__", "sys", "warnings"].contains(&module.as_str());
    Syntax::parse(source).is_some_and(|syntax| !syntax.imported.iter().all(is_sealed))
}

/// A part of a program that keeps something on the value stack while it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Construct {
    /// A list, set or dict comprehension.
    Comprehension,
    /// Any other expression.
    Expression,
    /// An `except` or `finally` clause.
    Handler,
    /// A `for`, `with` or `match` statement.
    Block,
}

pub(crate) struct Node {
    pub kind: Kind,
    pub range: Range<usize>,
    /// In source order.
    pub children: Vec<Node>,
}

#[derive(Clone, PartialEq)]
pub(crate) enum Kind {
    /// The statements of a module or of one clause.
    Suite,
    Statement,
    /// A `def` or `class` statement, with its name.
    Definition(String),
    Expression,
    /// A number, `None`, `True`, `False` or `...`.
    Constant,
    /// Part of a statement or expression, such as a parameter, a handler or a pattern.
    Part,
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Token {
    Name,
    String,
    Comment,
    /// A line ending that ends no statement.
    LineBreak,
    OpenParenthesis,
    CloseParenthesis,
    Other,
}

/// The parser wants UTF-8. In a file with another encoding, letters stand in for the other bytes, at the same offsets.
fn text_of(source: &[u8]) -> Cow<'_, str> {
    let masked = || source.iter().map(|&byte| if byte.is_ascii() { char::from(byte) } else { 'x' }).collect();
    str::from_utf8(source).map_or_else(|_| Cow::Owned(masked()), Cow::Borrowed)
}

/// Where each line is, with its ending.
pub(crate) fn line_ranges(source: &[u8]) -> Vec<Range<usize>> {
    let mut end = 0;
    let ranges = source_lines(source).map(|line| {
        end += line.len();
        end - line.len()..end
    });
    ranges.collect()
}

/// Whether `source` parses. CPython may still refuse it.
pub(crate) fn is_valid(source: &[u8]) -> bool {
    ruff_python_parser::parse_module(&text_of(source)).is_ok()
}

/// The kinds of token that a report colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Colour {
    Keyword,
    String,
    Number,
    Comment,
}

/// The tokens of `text` that have a colour, in order, as far as it parses.
pub(crate) fn colours(text: &str) -> Vec<(Colour, Range<usize>)> {
    use TokenKind::*;
    let colour = |kind: TokenKind| match kind {
        Int | Float | Complex | True | False | None => Some(Colour::Number),
        String | FStringStart | FStringMiddle | FStringEnd | TStringStart | TStringMiddle | TStringEnd => {
            Some(Colour::String)
        }
        Comment => Some(Colour::Comment),
        _ => kind.is_keyword().then_some(Colour::Keyword),
    };
    let parsed = ruff_python_parser::parse_unchecked_source(text, ruff_python_ast::PySourceType::Python);
    parsed.tokens().iter().filter_map(|token| Some((colour(token.kind())?, token.range().into()))).collect()
}

impl<'a> Syntax<'a> {
    pub fn parse(source: &'a [u8]) -> Option<Self> {
        let parsed = ruff_python_parser::parse_module(&text_of(source)).ok()?;
        let mut builder = TreeBuilder { open: vec![Node::new(Kind::Part, 0..source.len())], ..TreeBuilder::default() };
        builder.visit_body(parsed.suite());
        let tokens = parsed.tokens().iter().map(|token| (token_of(token.kind()), token.range().into())).collect();
        Some(Syntax {
            source,
            root: builder.open.pop()?,
            tokens,
            constructs: builder.constructs,
            executed: builder.executed,
            imported: builder.imported,
        })
    }

    /// Every node, parents first.
    pub fn nodes(&self) -> impl Iterator<Item = &Node> {
        let mut pending = vec![&self.root];
        std::iter::from_fn(move || pending.pop().inspect(|node| pending.extend(node.children.iter().rev())))
    }

    /// `range` with the parentheses around it, as far as they lie strictly inside `limit`.
    pub fn with_parentheses(&self, range: &Range<usize>, limit: &Range<usize>) -> Range<usize> {
        let (before, rest) = self.tokens.split_at(self.tokens.partition_point(|(_, token)| token.start < range.start));
        let after = &rest[rest.partition_point(|(_, token)| token.start < range.end)..];
        let is_code = |(token, _): &&(Token, Range<usize>)| !matches!(token, Token::LineBreak | Token::Comment);
        let pairs = before.iter().rev().filter(is_code).zip(after.iter().filter(is_code));
        pairs
            .take_while(|((open, _), (close, _))| (*open, *close) == (Token::OpenParenthesis, Token::CloseParenthesis))
            .map(|((_, open), (_, close))| open.start..close.end)
            .take_while(|wider| limit.start <= wider.start && wider.end <= limit.end)
            .last()
            .unwrap_or_else(|| range.clone())
    }
}

impl Node {
    fn new(kind: Kind, range: Range<usize>) -> Node {
        Node { kind, range, children: Vec::new() }
    }

    /// The nearest nodes below this one that are not mere parts of it.
    pub fn members(&self) -> Vec<&Node> {
        self.children
            .iter()
            .flat_map(|child| if child.kind == Kind::Part { child.members() } else { vec![child] })
            .collect()
    }
}

fn token_of(kind: TokenKind) -> Token {
    match kind {
        TokenKind::Name => Token::Name,
        TokenKind::String => Token::String,
        TokenKind::Comment => Token::Comment,
        TokenKind::NonLogicalNewline => Token::LineBreak,
        TokenKind::Lpar => Token::OpenParenthesis,
        TokenKind::Rpar => Token::CloseParenthesis,
        _ => Token::Other,
    }
}

#[derive(Default)]
struct TreeBuilder {
    imported: Vec<String>,
    executed: Vec<String>,
    open: Vec<Node>,
    constructs: Vec<(Construct, Range<usize>)>,
}

fn executed_text(node: AnyNodeRef) -> Option<String> {
    let AnyNodeRef::ExprCall(call) = node else { return None };
    let text = call.arguments.args.first()?.as_string_literal_expr()?.value.to_str();
    matches!(call.func.as_name_expr()?.id.as_str(), "exec" | "eval").then(|| text.to_owned())
}

fn imported_modules(node: AnyNodeRef) -> Vec<String> {
    match node {
        AnyNodeRef::StmtImport(import) => import.names.iter().map(|alias| alias.name.to_string()).collect(),
        AnyNodeRef::StmtImportFrom(import) => import.module.iter().map(ToString::to_string).collect(),
        _ => Vec::new(),
    }
}

fn construct_of(node: AnyNodeRef) -> Option<(Construct, Range<usize>)> {
    let construct = match node {
        AnyNodeRef::ExprListComp(_) | AnyNodeRef::ExprSetComp(_) | AnyNodeRef::ExprDictComp(_) => {
            Construct::Comprehension
        }
        AnyNodeRef::ExceptHandlerExceptHandler(_) => Construct::Handler,
        AnyNodeRef::StmtFor(_) | AnyNodeRef::StmtWith(_) | AnyNodeRef::StmtMatch(_) => Construct::Block,
        AnyNodeRef::StmtTry(statement) => {
            return Some((Construct::Handler, statement.finalbody.first()?.start().into()..statement.end().into()));
        }
        _ if node.is_expression() => Construct::Expression,
        _ => return None,
    };
    Some((construct, node.range().into()))
}

impl TreeBuilder {
    fn close(&mut self) {
        if let Some((mut node, parent)) = self.open.pop().zip(self.open.last_mut()) {
            node.children.sort_by_key(|child| child.range.start);
            parent.children.push(node);
        }
    }
}

impl<'a> SourceOrderVisitor<'a> for TreeBuilder {
    fn enter_node(&mut self, node: AnyNodeRef<'a>) -> TraversalSignal {
        let kind = match node {
            AnyNodeRef::StmtFunctionDef(function) => Kind::Definition(function.name.to_string()),
            AnyNodeRef::StmtClassDef(class) => Kind::Definition(class.name.to_string()),
            AnyNodeRef::ExprNumberLiteral(_)
            | AnyNodeRef::ExprNoneLiteral(_)
            | AnyNodeRef::ExprBooleanLiteral(_)
            | AnyNodeRef::ExprEllipsisLiteral(_) => Kind::Constant,
            _ if node.is_statement() => Kind::Statement,
            _ if node.is_expression() => Kind::Expression,
            _ => Kind::Part,
        };
        self.constructs.extend(construct_of(node));
        self.executed.extend(executed_text(node));
        self.imported.extend(imported_modules(node));
        self.open.push(Node::new(kind, node.range().into()));
        if self.open.len() < MAX_DEPTH { TraversalSignal::Traverse } else { TraversalSignal::Skip }
    }

    fn leave_node(&mut self, _: AnyNodeRef<'a>) {
        self.close();
    }

    fn visit_body(&mut self, body: &'a [Stmt]) {
        if let Some((first, last)) = body.first().zip(body.last()) {
            self.open.push(Node::new(Kind::Suite, first.start().into()..last.end().into()));
            source_order::walk_body(self, body);
            self.close();
        }
    }
}
