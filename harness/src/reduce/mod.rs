//! Shrinks a case, program and script together, for as long as a predicate holds.
//!
//! Programs are edited as text, by byte range, so users' files reduce like generated ones and the
//! lines that remain keep their layout.

mod edit;
mod expressions;
mod layout;
mod listing;
mod statements;
mod steps;
#[cfg(test)]
mod tests;

use std::cmp::Reverse;
use std::hash::BuildHasher;

use foldhash::HashSet;
use foldhash::fast::FixedState;
use framediff_protocol::{Case, Program};

use crate::listing::Listing;
use crate::syntax::{self, Syntax};
use edit::Edit;

/// Proposes edits to a program that parses.
type Pass = fn(&Syntax) -> Vec<Edit>;

/// Statements go first, since each takes its expressions with it. Layout comes last, since a line
/// break that seems to matter may stop mattering.
const PASSES: [Pass; 3] = [statements::edits, expressions::edits, layout::edits];

/// The smallest case that is still `interesting`, as `case` is taken to be; or the smallest so far, once it `is_late`.
///
/// A candidate may not compile or may run for ever: `interesting` has to say no to it.
pub fn reduce(case: &Case, is_late: impl Fn() -> bool, interesting: impl FnMut(&Case) -> bool) -> Case {
    let mut reducer = Reducer { best: case.clone(), seen: HashSet::default(), is_late: &is_late, interesting };
    reducer.seen.insert(fingerprint(case));
    while reducer.round() {}
    reducer.best
}

struct Reducer<'a, F> {
    best: Case,
    /// Every case tried so far. None is tried twice, which also rules out going round in circles.
    seen: HashSet<u64>,
    is_late: &'a dyn Fn() -> bool,
    interesting: F,
}

impl<F: FnMut(&Case) -> bool> Reducer<'_, F> {
    /// Runs each pass once, and says whether any made progress.
    fn round(&mut self) -> bool {
        let mut progress = self.shrink_script();
        if parse_listing(&self.best.program).is_some() {
            progress |= self.shrink_listing();
        } else if parse(&self.best.program).is_some() {
            progress |= self.unquote();
            for pass in PASSES {
                progress |=
                    self.shrink_program(|program| parse(program).map_or(Vec::new(), |syntax| pass(&syntax)), true);
            }
        } else {
            progress |= self.shrink_program(|program| layout::line_runs(program.as_bytes()), false);
        }
        progress
    }

    fn shrink_script(&mut self) -> bool {
        let mut progress = false;
        while steps::simpler(&self.best).into_iter().any(|script| self.attempt(Case { script, ..self.best.clone() })) {
            progress = true;
        }
        progress
    }

    /// Tries each text that the program executes as the whole program. Its lines, and so the script's, stay the same.
    fn unquote(&mut self) -> bool {
        let texts = parse(&self.best.program).map(|syntax| syntax.executed).unwrap_or_default();
        texts
            .into_iter()
            .any(|text| self.attempt(Case { program: Program::Source((text + "\n").into()), ..self.best.clone() }))
    }

    /// Tries a pass's edits, the largest first. After a success it asks again, and goes on from where it was.
    fn shrink_program(&mut self, propose: impl Fn(&Program) -> Vec<Edit>, must_parse: bool) -> bool {
        let rank = |edit: &Edit| (Reverse(edit.bytes_saved()), edit.start());
        let mut reached = None;
        loop {
            let mut edits = propose(&self.best.program);
            edits.retain(|edit| Some(rank(edit)) >= reached);
            edits.sort_by_cached_key(rank);
            match edits.iter().find(|edit| self.attempt_edit(edit, must_parse)) {
                Some(edit) => reached = Some(rank(edit)),
                None => return reached.is_some(),
            }
        }
    }

    /// Tries the cuts in turn. After a success it asks again, and goes on from about where it was.
    fn shrink_listing(&mut self) -> bool {
        let mut reached = None;
        while let Some(current) = parse_listing(&self.best.program) {
            let mut cuts = listing::cuts(&current).into_iter().enumerate().skip(reached.unwrap_or(0));
            let success = cuts.find(|(_, cut)| {
                let smaller = if self.is_late() { None } else { cut.apply(&current) };
                smaller.is_some_and(|it| {
                    self.attempt(Case { program: Program::Code(it.to_string()), ..self.best.clone() })
                })
            });
            let Some((index, _)) = success else { break };
            reached = Some(index);
        }
        reached.is_some()
    }

    fn attempt_edit(&mut self, edit: &Edit, must_parse: bool) -> bool {
        if self.is_late() {
            return false;
        }
        let candidate = edit.apply(&self.best);
        if must_parse && !syntax::is_valid(candidate.program.as_bytes()) {
            return false;
        }
        // An edit may remove the earlier events that a step was counting.
        let recounted = steps::at_first_hits(&candidate.script).map(|script| Case { script, ..candidate.clone() });
        recounted.is_some_and(|recounted| self.attempt(recounted)) || self.attempt(candidate)
    }

    fn attempt(&mut self, candidate: Case) -> bool {
        let better = !self.is_late() && self.seen.insert(fingerprint(&candidate)) && (self.interesting)(&candidate);
        if better {
            self.best = candidate;
        }
        better
    }

    fn is_late(&self) -> bool {
        (self.is_late)()
    }
}

fn parse(program: &Program) -> Option<Syntax<'_>> {
    match program {
        Program::Source(source) => Syntax::parse(source),
        Program::Code(_) => None,
    }
}

fn parse_listing(program: &Program) -> Option<Listing> {
    match program {
        Program::Source(_) => None,
        Program::Code(text) => text.parse().ok(),
    }
}

fn fingerprint(case: &Case) -> u64 {
    FixedState::default().hash_one((&case.program, &case.script))
}
