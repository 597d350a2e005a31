//! Scanning one file, inside a worker.

use std::path::Path;
use std::rc::Rc;
use std::time::{Duration, Instant};

use framediff_engine::code::{CodeObject, MarshalError, marshal};
use framediff_protocol::Program;
use framediff_reference::{InspectError, LoadedCode, Reference};
use serde::{Deserialize, Serialize};

use super::jumps::Tour;
use super::{Counts, tables};
use crate::compare::{Outcome, Stage, Verdict, compile};
use crate::diff::{Aspect, Divergence};
use crate::input::{self, InputError};

/// The contents of a file to scan.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum Source {
    /// A `.py` file as saved.
    Text(Vec<u8>),
    /// What follows the header of a `.pyc` file.
    Marshal(Vec<u8>),
}

impl Source {
    /// Reads a file, which is taken for source unless its name ends in `.pyc`.
    pub fn read(path: &Path) -> Result<Source, InputError> {
        if input::is_pyc(path) {
            input::read_pyc(path).map(Source::Marshal)
        } else {
            input::read(path).map(Source::Text)
        }
    }
}

/// How far the scan of a file has come.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Cursor {
    /// How many code objects are done.
    code: usize,
    /// How many jumps of the next one are.
    jumps: usize,
}

/// As much of a file as can be scanned in some time.
#[derive(Debug, Serialize, Deserialize)]
pub struct Portion {
    /// The whole file.
    pub source: Source,
    /// Where to start.
    pub from: Cursor,
    /// When to stop. What a file shows does not depend on how it is divided.
    pub time: Duration,
}

/// What a file, or a portion of one, showed.
#[derive(Debug, Serialize, Deserialize)]
pub struct Scanned {
    /// The gravest verdict of any code object, with one divergence for each cause.
    pub outcome: Outcome,
    /// How much was compared.
    pub counts: Counts,
    /// Where to go on, unless the file is done.
    pub next: Option<Cursor>,
}

impl Default for Scanned {
    /// A file of which nothing has been scanned.
    fn default() -> Self {
        Scanned { outcome: Verdict::Agreed.into(), counts: Counts::default(), next: Some(Cursor::default()) }
    }
}

impl Scanned {
    pub(super) fn ending_in(outcome: Outcome) -> Self {
        Scanned { outcome, counts: Counts::default(), next: None }
    }

    pub(super) fn merge(&mut self, later: Scanned) {
        if later.outcome.verdict == Verdict::Diverged {
            self.outcome.verdict = Verdict::Diverged;
        }
        self.outcome.merge(later.outcome);
        self.counts += later.counts;
        self.next = later.next;
    }
}

/// Scans a portion. The error, whose path is empty, is for a file that holds no code.
///
/// A damaged `.pyc` file can crash CPython, so `enter` is told whose turn it is.
pub fn scan_portion(reference: &Reference, portion: Portion, enter: impl Fn(Stage)) -> Result<Scanned, InputError> {
    let unusable = |cause: &dyn ToString| InputError::new(Path::new(""), cause.to_string());
    enter(Stage::Compiler);
    let (data, is_compiler_output) = match portion.source {
        Source::Text(text) => {
            let compiled = compile(reference, &Program::Source(text));
            (compiled.map_err(|error| InputError::within(Path::new(""), error))?, true)
        }
        Source::Marshal(data) => (data, false),
    };
    enter(Stage::Subject);
    let module: Rc<CodeObject> = match marshal::load(&data) {
        Ok(module) => module,
        Err(limit @ (MarshalError::TooDeep | MarshalError::TooLarge)) => {
            return Ok(Scanned::ending_in(Verdict::OverBudget(limit.to_string()).into()));
        }
        Err(error) if is_compiler_output => {
            let (difference, loads) = ("the compiler's output does not load".into(), "loads it".into());
            let divergence = Divergence::without_place(Aspect::Exception, difference, loads, error.to_string());
            return Ok(Scanned::ending_in(outcome(vec![divergence], None)));
        }
        Err(error) => return Err(unusable(&error)),
    };
    let of_reference = Stage::Reference { vetted: is_compiler_output };
    let compare_all = |loaded: &[LoadedCode]| {
        let (mut scanned, mut at, deadline) = (Scanned::default(), portion.from, Instant::now() + portion.time);
        for (code, loaded) in module.walk().zip(loaded).skip(at.code) {
            enter(Stage::Subject);
            let tour = Tour::plan(code, is_compiler_output);
            enter(of_reference);
            scanned.merge(compare(code, tour, loaded, at, deadline)?);
            match scanned.next {
                Some(next) if Instant::now() < deadline => at = next,
                _ => return Ok(scanned),
            }
        }
        Ok(Scanned { next: None, ..scanned })
    };
    enter(of_reference);
    reference.inspect(&data, compare_all).map_err(|error| unusable(&error))
}

/// Compares one code object from `at` on, to its end unless the deadline comes first.
fn compare(
    code: &CodeObject,
    tour: Result<Tour, Verdict>,
    loaded: &LoadedCode,
    at: Cursor,
    deadline: Instant,
) -> Result<Scanned, InspectError> {
    let is_new = at.jumps == 0;
    let mut divergences = if is_new { tables::compare(code, loaded)? } else { Vec::new() };
    let (made, length, shortfall) = match tour {
        Ok(tour) => {
            let (made, found) = tour.compare(code, loaded, at.jumps, deadline)?;
            divergences.extend(found);
            (made, tour.lines().len(), tour.shortfall(code).filter(|_| is_new))
        }
        Err(verdict) => (0, 0, Some(verdict)),
    };
    let jumps = at.jumps + made;
    let next = if jumps < length { Cursor { jumps, ..at } } else { Cursor { code: at.code + 1, jumps: 0 } };
    let counts =
        Counts { code_objects: is_new.into(), jump_verdicts: made as u64, held_back: shortfall.is_some().into() };
    Ok(Scanned { outcome: outcome(divergences, shortfall), counts, next: Some(next) })
}

fn outcome(divergences: Vec<Divergence>, shortfall: Option<Verdict>) -> Outcome {
    let verdict = if divergences.is_empty() { shortfall.unwrap_or(Verdict::Agreed) } else { Verdict::Diverged };
    Outcome { divergences, ..verdict.into() }
}

/// A difference in one code object, shown at `line` or else where that starts.
pub(super) fn divergence(
    code: &CodeObject,
    line: Option<i32>,
    (aspect, difference): (Aspect, &str),
    [reference, subject]: [String; 2],
) -> Divergence {
    Divergence {
        line: line.unwrap_or(code.first_line).try_into().ok(),
        before: vec![format!("in {}", code.qualname)],
        ..Divergence::without_place(aspect, difference.into(), reference, subject)
    }
}

#[cfg(test)]
mod tests {
    use framediff_engine::code::{Opcode, SlotKind};

    use super::*;

    const SOURCE: &str = "try:\n    [x for x in ()]\nfinally:\n    for y in ():\n        pass\n";

    /// The differences found when the engine's copy of the code is not what CPython has.
    fn differences(misread: impl Fn(&mut CodeObject)) -> Vec<String> {
        let reference = Reference::new().unwrap();
        let data = compile(&reference, &Program::Source(SOURCE.into())).unwrap();
        let mut code = (*marshal::load(&data).unwrap()).clone();
        misread(&mut code);
        let (tour, deadline) = (Tour::plan(&code, true), Instant::now() + Duration::from_secs(600));
        let scanned =
            reference.inspect(&data, |all| compare(&code, tour, &all[0], Cursor::default(), deadline)).unwrap();
        scanned.outcome.divergences.into_iter().map(|found| format!("{}: {}", found.aspect, found.difference)).collect()
    }

    #[test]
    fn a_file_shows_the_same_however_it_is_divided() {
        let scan = |time| {
            let (mut whole, mut portions) = (Scanned::default(), 0);
            while let Some(from) = whole.next {
                let source = Source::Text(format!("{SOURCE}def f():\n    return 1\n").into());
                whole.merge(scan_portion(&Reference::new().unwrap(), Portion { source, from, time }, |_| ()).unwrap());
                portions += 1;
            }
            (portions, whole.outcome, whole.counts)
        };
        let (at_once, piecemeal) = (scan(Duration::from_secs(600)), scan(Duration::ZERO));
        assert!(at_once.0 == 1 && piecemeal.0 > 5);
        assert_eq!((at_once.1, at_once.2), (piecemeal.1, piecemeal.2));
    }

    #[test]
    fn a_misreading_of_any_part_is_found() {
        let lose_iterator = |code: &mut CodeObject| {
            let loop_start = code.instructions().filter(|it| it.opcode == Opcode::ForIter).nth(1).unwrap();
            code.bytecode[loop_start.offset as usize - 2] = Opcode::Nop as u8;
        };
        type Misreading<'a> = &'a dyn Fn(&mut CodeObject);
        let misreadings: [(Misreading, &str); 5] = [
            (&|code| code.first_line += 1, "line: co_lines() differs"),
            (&|code| code.first_line += 1, "jump: a jump lands elsewhere"),
            (&|code| code.exception_table.clear(), "exception: the exception table differs"),
            (&|code| code.slots[0].kind |= SlotKind::CELL, "locals: the kinds of slots differ"),
            (&lose_iterator, "jump: a jump is refused for another reason"),
        ];
        assert_eq!(differences(|_| ()), [""; 0]);
        for (misread, expected) in misreadings {
            let found = differences(misread);
            assert!(found.iter().any(|difference| difference == expected), "no {expected:?} in {found:?}");
        }
    }
}
