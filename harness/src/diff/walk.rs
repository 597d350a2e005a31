//! Going through two traces side by side.

use framediff_protocol::{EventKind, Lack, Program, Record, Step, Trace, Trigger};

use super::align::{Heads, Pairing};
use super::circumstance::Scene;
use super::outline::Outline;
use super::{
    Course, Detail, Diff, Difference, Divergence, Evidence, Observable, Rules, Sequel, Symptom, gap, locals, records,
};

/// How many records before a divergence are shown with it.
const CONTEXT: usize = 4;
/// Explaining a difference looks back through the trace, so a long run that differs all along has only this many explained.
const MAX_EXPLAINED: usize = 200;

/// The divergences of every aspect between `traces`, of which the reference's is the first.
pub(super) fn through(program: &Program, steps: &[Step], traces: [&Trace; 2], rules: &Rules) -> Diff {
    let [expected, found] = traces.map(|trace| records(trace, rules));
    let mut walk = Walk {
        outline: &Outline::of(program),
        steps,
        rules,
        expected: &expected,
        found: &found,
        // Each side masks the end of a loop by its own bytecode, so another compiler's long loops may be masked otherwise.
        masks_may_differ: !rules.compares(Detail::Offsets) && traces.iter().any(|trace| trace.is_masked()),
        place: [0, 0],
        pending: steps.iter().map(|step| Some(&step.trigger)).collect(),
        explained: 0,
        diff: Diff::default(),
    };
    while let Some((differences, advance)) = walk.compare_heads() {
        differences.into_iter().for_each(|difference| walk.note(difference));
        walk.move_on(advance);
    }
    walk.diff
}

struct Walk<'a> {
    outline: &'a Outline<'a>,
    steps: &'a [Step],
    rules: &'a Rules,
    expected: &'a [Record<'a>],
    found: &'a [Record<'a>],
    masks_may_differ: bool,
    /// How many records of each side are done.
    place: [usize; 2],
    /// The trigger of each step, until it has fired on the reference.
    pending: Vec<Option<&'a Trigger>>,
    explained: usize,
    diff: Diff,
}

impl Walk<'_> {
    /// How the next records differ, and how many of each side that settles. `None` once there is no more to compare.
    fn compare_heads(&mut self) -> Option<(Vec<Difference>, (usize, usize))> {
        let ((past, expected), found) = (self.expected.split_at(self.place[0]), &self.found[self.place[1]..]);
        if expected.is_empty() || found.is_empty() || self.diff.course != Course::Together {
            return None;
        }
        let heads = Heads::new(past, expected, found, self.rules);
        let gap = match heads.pair_up() {
            Pairing::Paired(differences) => return Some((differences, (1, 1))),
            Pairing::Gap(gap) => gap,
        };
        if !self.rules.compares(Detail::Finalisers)
            && [expected, found].iter().any(|side| starts_finaliser(self.outline, side))
        {
            self.diff.course = Course::Excused(Lack::PromptFinalisation);
            return None;
        }
        // An event on a wrong line may have been counted wrongly.
        if gap.difference.symptom == Symptom::MisfiredStep && !self.diff.divergences.is_empty() {
            return None;
        }
        let is_excused = self.masks_may_differ && gap.difference.symptom == Symptom::LoopsEnd;
        if heads.shifts_a_step(&gap, self.pending.iter().flatten().copied()) {
            self.diff.course = if is_excused { Course::Excused(Lack::Bytecode) } else { Course::Parted };
        }
        Some((if is_excused { Vec::new() } else { vec![gap.difference] }, gap.advance))
    }

    /// Adds a difference at the current place, unless its cause is there already.
    fn note(&mut self, difference: Difference) {
        match difference.sequel {
            Sequel::Ignore => return,
            Sequel::GoOn => {}
            Sequel::Stop => self.diff.course = Course::Parted,
        }
        let known = &mut self.diff.divergences;
        let was_seen = known.iter().any(|earlier| earlier.difference == difference.summary);
        if known.iter().any(|earlier| is_echo(&difference, earlier)) || (was_seen && self.explained >= MAX_EXPLAINED) {
            return;
        }
        let (so_far, found) = (&self.expected[..=self.place[0]], &self.found[self.place[1]]);
        let mut divergence = describe(difference, &Scene { outline: self.outline, steps: self.steps, so_far, found });
        divergence.evidence.place = Some(self.place);
        self.explained += 1;
        if !known.iter().any(|earlier| earlier.title() == divergence.title()) {
            known.push(divergence);
        }
    }

    fn move_on(&mut self, (in_expected, in_found): (usize, usize)) {
        if let Record::Step { number, .. } = self.expected[self.place[0]] {
            self.pending.get_mut(number.wrapping_sub(1)).and_then(Option::take);
        }
        self.place = [self.place[0] + in_expected, self.place[1] + in_found];
    }
}

/// What is wrong stays wrong: a variable shows again at every event, and a position in tracebacks and in other frames.
fn is_echo(difference: &Difference, earlier: &Divergence) -> bool {
    let observable = &earlier.evidence.observable;
    let is_same_variable = matches!(observable, Observable::Variable(_))
        && (earlier.difference == difference.summary || difference.observable.as_ref() == Some(observable));
    let lasts = matches!(earlier.symptom, Symptom::Position | Symptom::Callers);
    difference.sequel == Sequel::GoOn && (is_same_variable || (lasts && difference.symptom == earlier.symptom))
}

/// Whether `records` start with the work of a finaliser, and not with a `close()` that the program asked for.
fn starts_finaliser(outline: &Outline, records: &[Record]) -> bool {
    match records {
        [Record::Unraisable { .. }, ..] => true,
        [Record::Warning { message, .. }, ..] => message.contains("never awaited"),
        [Record::Event { kind: EventKind::Call, frame, .. }, ..] => {
            let caller_line = frame.callers.split(' ').next().and_then(|place| place.rsplit(':').next()?.parse().ok());
            let caller = caller_line.and_then(|line| outline.text(line)).unwrap_or_default();
            let is_closing = gap::closed_generator(records).is_some();
            gap::calls_del(&records[0]) || (is_closing && !caller.contains("close(") && !caller.contains("throw("))
        }
        _ => false,
    }
}

fn describe(mut difference: Difference, scene: &Scene) -> Divergence {
    // What a finished frame forgets, it forgets whatever the name.
    if let (Some(Observable::Variable(name)), true) = (&difference.observable, scene.is_in_kept_frame()) {
        difference.summary = difference.summary.replace(locals::variable(name), locals::ANY_VARIABLE);
    }
    let (past, expected, found) = (scene.past(), scene.expected(), scene.found);
    let frame = [expected, found].into_iter().chain(past.iter().rev().take(CONTEXT)).find_map(Record::frame);
    let line = frame.filter(|_| !matches!(expected, Record::Output { .. })).and_then(|frame| frame.line);
    let (aspect, circumstance) = scene.explain(&difference);
    let if_minimal = scene.explain_if_minimal(&difference);
    let mut before: Vec<_> = past[past.len().saturating_sub(CONTEXT)..].iter().map(Record::to_string).collect();
    if difference.sides.is_some() && expected.frame().is_some() {
        before.push(expected.to_string());
    }
    let (reference, subject) = difference.sides.unwrap_or_else(|| (expected.to_string(), found.to_string()));
    Divergence {
        aspect,
        symptom: difference.symptom,
        circumstance,
        if_minimal,
        parts_the_runs: difference.sequel == Sequel::Stop,
        evidence: Evidence::of(difference.observable, expected, found),
        difference: difference.summary,
        detail: difference.detail,
        line: line.and_then(|line| usize::try_from(line).ok()),
        before,
        reference,
        subject,
    }
}
