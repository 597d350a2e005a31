//! Comparing the jump verdicts of one code object.

use std::time::Instant;

use framediff_engine::code::{
    CODE_UNIT, CodeObject, Flaw, Handler, Hazard, JumpAnalysis, Opcode, VerifyError, encode_handlers,
};
use framediff_reference::{Exit, InspectError, Landing, LoadedCode};

use super::file::divergence;
use crate::compare::Verdict;
use crate::diff::{Aspect, Divergence};

/// CPython analyses all the code for each verdict, so work is verdicts times code units. This much takes it about ten
/// seconds; larger code gets the jumps from a sample of its lines.
const MAX_WORK: u64 = 500_000_000;
/// Bounds the lines without code that are tried.
const MAX_SPAN: i32 = 2_000;

/// A series of assignments to `f_lineno` that makes the jump from each line with an empty stack to each line.
pub struct Tour {
    analysis: JumpAnalysis,
    lines: Vec<i32>,
    /// Where the frame is at first.
    start: u32,
    is_whole: bool,
}

impl Tour {
    /// The error says why CPython cannot be asked at all.
    pub fn plan(code: &CodeObject, is_compiler_output: bool) -> Result<Tour, Verdict> {
        let hazard = |rule: &str, cause: String| Verdict::Hazard { rule: rule.into(), explanation: cause };
        if !is_compiler_output {
            check_structure(code).map_err(|error| hazard("malformed code", error.to_string()))?;
        }
        let start = first_line_event(code).ok_or_else(|| {
            hazard("no line event", format!("{} would run an instruction before its first line event", code.qualname))
        })?;
        let analysis = JumpAnalysis::new(code);
        if analysis.hangs() {
            return Err(hazard(Hazard::DeepHandler.rule(), format!("in {}, {}", code.qualname, Hazard::DeepHandler)));
        }
        let mut tour = Tour { analysis, lines: Vec::new(), start, is_whole: true };
        tour.route(code);
        Ok(tour)
    }

    /// An accepted jump moves the frame, so going to a line and coming back makes two of the jumps that are wanted.
    fn route(&mut self, code: &CodeObject) {
        let first_line = code.first_line;
        let mut with_code: Vec<_> = self.analysis.line_starts().map(|(line, _)| line).collect();
        with_code.dedup();
        let (sources, others): (Vec<i32>, Vec<i32>) = with_code.iter().partition(|&&line| self.can_reach(line));
        let affordable = MAX_WORK / (code.bytecode.len() as u64 / u64::from(CODE_UNIT)).max(1);

        // A line without code stands for the next that has some, wherever the jump is from, so each is tried once.
        let after_last = with_code.last().map_or(first_line, |last| last.saturating_add(1));
        let span = (first_line.saturating_sub(1)..after_last).take(MAX_SPAN as usize).chain([after_last]);
        self.lines.extend(span.filter(|line| with_code.binary_search(line).is_err()).take(affordable as usize / 4));

        let wanted = sources.len() as u64 * with_code.len() as u64;
        let stride = wanted.div_ceil(affordable.max(1)).max(1) as usize;
        for (index, &source) in sources.iter().enumerate().step_by(stride) {
            let onward = sources[index + 1..].iter().flat_map(|&other| [other, source]);
            let row = [source, source].into_iter().chain(others.iter().copied()).chain(onward);
            self.lines.extend(row.take(if stride > 1 { affordable as usize } else { usize::MAX }));
        }
        self.is_whole = stride == 1;
    }

    fn can_reach(&self, line: i32) -> bool {
        self.analysis.verdict(self.start, line, false).is_ok()
    }

    /// The lines to assign, in order.
    pub fn lines(&self) -> &[i32] {
        &self.lines
    }

    /// Why the tour does not make every jump, if it does not.
    pub fn shortfall(&self, code: &CodeObject) -> Option<Verdict> {
        (!self.is_whole).then(|| Verdict::OverBudget(format!("the size of {}: its jumps were sampled", code.qualname)))
    }

    /// Has CPython go on with the tour after `done` jumps, and asks the engine for each jump from where CPython was.
    /// Gives how many more jumps were made by `deadline`, and how they differ.
    pub fn compare(
        &self,
        code: &CodeObject,
        loaded: &LoadedCode,
        done: usize,
        deadline: Instant,
    ) -> Result<(usize, Vec<Divergence>), InspectError> {
        let (made, to_make) = self.lines.split_at(done);
        let back_to_where_it_was = made.iter().rfind(|&&line| self.can_reach(line));
        let lines: Vec<_> = back_to_where_it_was.into_iter().chain(to_make).copied().collect();
        let probed = loaded.probe_jumps(lines.clone(), &exit(code), deadline)?;
        let (mut from, mut divergences) = (probed.start, Vec::<Divergence>::new());
        for (&line, theirs) in lines.iter().zip(&probed.landings) {
            let ours = self.analysis.verdict(from, line, false).map(|jump| jump.target).map_err(|it| it.to_string());
            if let Some(what) = difference(theirs, &ours)
                && divergences.iter().all(|known| known.difference != what)
            {
                let sides = [theirs, &ours].map(|landing| match landing {
                    Ok(offset) => format!("from offset {from} to line {line}: lands on offset {offset}"),
                    Err(message) => format!("from offset {from} to line {line}: {message}"),
                });
                divergences.push(divergence(code, code.line_at(from), (Aspect::Jump, what), sides));
            }
            from = theirs.as_ref().map_or(from, |&offset| offset);
        }
        Ok((probed.landings.len() - usize::from(back_to_where_it_was.is_some()), divergences))
    }
}

fn difference(theirs: &Landing, ours: &Landing) -> Option<&'static str> {
    (theirs != ours).then_some(match (theirs, ours) {
        (Ok(_), Ok(_)) => "a jump lands elsewhere",
        (Ok(_), Err(_)) => "a jump is refused that should be accepted",
        (Err(_), Ok(_)) => "a jump is accepted that should be refused",
        (Err(_), Err(_)) => "a jump is refused for another reason",
    })
}

/// Code that is only analysed, never run, may have operands of any type. The compiler too emits some that the
/// verifier cannot vouch for.
pub(crate) fn check_structure(code: &CodeObject) -> Result<(), VerifyError> {
    match code.verify_alone() {
        Err(VerifyError { flaw: Flaw::WrongOperand | Flaw::MaybeUnbound | Flaw::NotACell, .. }) => Ok(()),
        verified => verified,
    }
}

/// The offset of the first instruction of the body, if a `line` event comes before it.
fn first_line_event(code: &CodeObject) -> Option<u32> {
    let first = code.instructions().skip_while(|instruction| instruction.opcode != Opcode::Resume).nth(1)?;
    (first.opcode != Opcode::Resume && code.line_at(first.offset)? >= 0).then_some(first.offset)
}

/// What lets a frame of `code` be left without running any of it.
pub fn exit(code: &CodeObject) -> Exit {
    let end = code.bytecode.len() as u32 / CODE_UNIT * CODE_UNIT;
    let entry = encode_handlers([Handler { start: 0, end, target: end, depth: 0, push_lasti: false }]);
    Exit { instruction: [Opcode::Reraise as u8, 0], entry }
}
