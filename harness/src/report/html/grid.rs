//! The picture of a [`JumpGrid`].

use std::iter::repeat_n;

use askama::Template;

use super::source::{Source, Span, jump_class, landing_class};
use crate::exhibit::{JumpGrid, Landing, TriedJump};

/// Browsers ignore a wider `colspan`.
const MAX_SPAN: usize = 1000;

#[derive(Template)]
#[template(path = "grid.html")]
pub struct GridView<'a> {
    grid: &'a JumpGrid,
    names: [&'a str; 2],
    rows: Vec<(i32, Vec<Span>, Vec<Cell>)>,
}

/// Neighbours that look alike share a cell, which keeps the map of a long function small.
struct Cell {
    class: String,
    span: usize,
    title: String,
}

impl askama::filters::HtmlSafe for GridView<'_> {}

impl<'a> GridView<'a> {
    /// The jumps in `own` are outlined.
    pub fn new(grid: &'a JumpGrid, source: &Source, names: [&'a str; 2], own: &[TriedJump]) -> Self {
        let row = |(&from, runs): (&i32, &'a Vec<(usize, Landing)>)| {
            let predicted = runs.iter().flat_map(|(length, landing)| repeat_n(landing, *length));
            let cells: Vec<_> =
                grid.lines.iter().zip(predicted).map(|(&to, it)| (to, it, grid.attempt(from, to))).collect();
            let alike = cells.chunk_by(|a, b| a.1 == b.1 && a.2.is_none() && b.2.is_none());
            let cells = alike.flat_map(|run| run.chunks(MAX_SPAN)).map(|run| match run[0] {
                (.., Some(attempt)) => Cell::tried(attempt, names, own.contains(attempt)),
                (first, landing, None) => Cell::predicted(from, [first, run[run.len() - 1].0], run.len(), landing),
            });
            (from, source.line(from.try_into().unwrap_or_default()), cells.collect())
        };
        GridView { grid, names, rows: grid.predicted.iter().map(row).collect() }
    }

    /// Whether any cell has this class, and so the legend needs it.
    fn has(&self, class: &str) -> bool {
        self.rows.iter().flat_map(|row| &row.2).any(|cell| cell.class.split(' ').any(|name| name == class))
    }
}

impl Cell {
    fn tried(attempt: &TriedJump, [reference, subject]: [&str; 2], is_own: bool) -> Cell {
        let TriedJump { from, to, .. } = attempt;
        Cell {
            class: format!("{}{}", jump_class(attempt), if is_own { " own" } else { "" }),
            span: 1,
            title: format!("{from} → {to}\n{reference}: {}\n{subject}: {}", attempt.reference, attempt.subject),
        }
    }

    fn predicted(from: i32, [first, last]: [i32; 2], span: usize, landing: &Landing) -> Cell {
        let to = if first == last { first.to_string() } else { format!("{first}–{last}") };
        Cell {
            class: format!("{} untried", landing_class(landing)), span, title: format!("{from} → {to}\n{landing}")
        }
    }
}
