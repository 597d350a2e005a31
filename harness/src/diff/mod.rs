//! Says how two traces differ: each cause once, in words that name nothing particular to the case.

mod align;
mod cause;
mod circumstance;
mod disturbance;
mod divergence;
mod evidence;
mod fields;
mod gap;
mod outline;
mod output;
mod passage;
mod rules;
mod values;

use framediff_protocol::{EventKind, Lack, Program, Record, Step, Stream, Trace};
use serde::{Deserialize, Serialize};

use align::{Heads, Pairing};
pub use cause::{Circumstance, Explanation};
use circumstance::Scene;
pub use divergence::{Aspect, Divergence};
use divergence::{Difference, Sequel};
pub use evidence::{Evidence, Moment, Observable};
use outline::Outline;
pub use passage::{Passage, Row};
pub use rules::{Detail, Rules};

/// How many records before a divergence are shown with it.
const CONTEXT: usize = 4;
/// Explaining a difference looks back through the trace, so a long run that differs all along has only this many explained.
const MAX_EXPLAINED: usize = 200;

/// How two traces differ.
#[derive(Debug, Default)]
pub struct Diff {
    /// In the order in which they happen.
    pub divergences: Vec<Divergence>,
    /// How far the comparison got.
    pub course: Course,
}

/// Whether two runs stayed comparable.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Course {
    /// To the end.
    #[default]
    Together,
    /// Until a divergence after which they are in different states.
    Parted,
    /// Until they parted in a way that a Python with this lack may.
    Excused(Lack),
}

/// How `subject` diverges from `reference`, which both ran `program` under `steps`.
///
/// The comparison goes on past a difference that leaves the two runs in the same state, such as an extra event,
/// because a loud cause would hide quiet ones. It stops at one that does not, as the rest would be its echo.
pub fn diff(program: &Program, steps: &[Step], reference: &Trace, subject: &Trace, rules: &Rules) -> Diff {
    let mut diff = Diff::default();
    if reference.text() == subject.text() {
        return diff;
    }
    let (expected, found, outline) = (records(reference, rules), records(subject, rules), Outline::of(program));
    let (mut at_expected, mut at_found, mut explained) = (0, 0, 0);
    // Each side masks the end of a loop by its own bytecode, so another compiler's long loops may be masked otherwise.
    let masks_may_differ = !rules.compares(Detail::Offsets) && (reference.is_masked() || subject.is_masked());
    let mut pending: Vec<_> = steps.iter().map(|step| Some(&step.trigger)).collect();
    while at_expected < expected.len() && at_found < found.len() && diff.course == Course::Together {
        let (left, right) = (&expected[at_expected..], &found[at_found..]);
        let heads = Heads::new(&expected[..at_expected], left, right, rules);
        let (differences, advance) = match heads.pair_up() {
            Pairing::Paired(differences) => (differences, (1, 1)),
            Pairing::Gap(_)
                if !rules.compares(Detail::Finalisers)
                    && [left, right].iter().any(|side| starts_finaliser(&outline, side)) =>
            {
                diff.course = Course::Excused(Lack::PromptFinalisation);
                break;
            }
            // An event on a wrong line may have been counted wrongly.
            Pairing::Gap(gap) if gap.is_a_step() && !diff.divergences.is_empty() => break,
            Pairing::Gap(mut gap) => {
                let shifts_a_step = heads.shifts_a_step(&gap, pending.iter().flatten().copied());
                diff.course = if shifts_a_step { Course::Parted } else { Course::Together };
                if masks_may_differ && gap.is_a_loops_end() {
                    gap.difference.sequel = Sequel::Ignore;
                    diff.course = if shifts_a_step { Course::Excused(Lack::Bytecode) } else { Course::Together };
                }
                (vec![gap.difference], gap.advance)
            }
        };
        let scene = Scene { outline: &outline, steps, so_far: &expected[..=at_expected], found: &right[0] };
        for difference in differences.into_iter().filter(|difference| difference.sequel != Sequel::Ignore) {
            if difference.sequel == Sequel::Stop {
                diff.course = Course::Parted;
            }
            let was_seen = diff.divergences.iter().any(|known| known.difference == difference.summary);
            if is_echo(&difference, &diff.divergences) || (was_seen && explained >= MAX_EXPLAINED) {
                continue;
            }
            let mut divergence = describe(difference, &scene);
            divergence.evidence.place = Some([at_expected, at_found]);
            explained += 1;
            if !diff.divergences.iter().any(|known| known.title() == divergence.title()) {
                diff.divergences.push(divergence);
            }
        }
        if let Record::Step { number, .. } = left[0] {
            pending.get_mut(number.wrapping_sub(1)).and_then(Option::take);
        }
        (at_expected, at_found) = (at_expected + advance.0, at_found + advance.1);
    }
    diff.divergences.retain(|divergence| rules.aspects.contains(&divergence.aspect));
    if diff.divergences.is_empty() && diff.course == Course::Parted {
        // What parted them is of an aspect that was left out, and must not keep the rest from being looked at.
        diff.course = Course::Together;
    }
    diff
}

/// Gives the subject's crash or hang the circumstance that the reference's run under `steps` suggests.
pub fn situate(death: &mut Divergence, program: &Program, steps: &[Step], reference: &Trace) {
    let fired = reference.records().filter(|record| matches!(record, Record::Step { .. })).count();
    let circumstance = if fired < steps.len() {
        // If the death needs that step, then the step fires in the subject alone.
        let manner = Some("at an event that the reference does not have".into());
        Some(Circumstance::Aftermath { step: "a step".into(), manner })
    } else {
        whole_run(program, reference, death.aspect)
    };
    // A panic's own message tells its cause better than any guess, unless a step's manner explains several messages.
    let has_manner = matches!(circumstance, Some(Circumstance::Aftermath { manner: Some(_), .. }));
    death.circumstance = circumstance.filter(|_| has_manner || !death.difference.contains("panic"));
}

/// The circumstance that anything would have that went wrong at the end of `trace`.
pub fn whole_run(program: &Program, trace: &Trace, aspect: Aspect) -> Option<Circumstance> {
    circumstance::of_whole_run(&Vec::from_iter(trace.records()), &Outline::of(program), aspect).1
}

/// What is wrong stays wrong: a variable shows again at every event, and a position in tracebacks and in other frames.
fn is_echo(difference: &Difference, earlier: &[Divergence]) -> bool {
    let is_about_position =
        |summary: &str| ["f_lineno", "line number", "traceback"].iter().any(|word| summary.contains(word));
    let shares =
        |test: &dyn Fn(&str) -> bool| test(&difference.summary) && earlier.iter().any(|it| test(&it.difference));
    let is_same_variable = |it: &Divergence| {
        matches!(it.evidence.observable, Observable::Variable(_))
            && (it.difference == difference.summary || difference.observable.as_ref() == Some(&it.evidence.observable))
    };
    difference.sequel == Sequel::GoOn
        && (earlier.iter().any(is_same_variable)
            || shares(&is_about_position)
            || shares(&|summary| summary.contains("f_back")))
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

/// The records of a trace, ending with one for each stream whether or not anything was written to it.
fn records<'a>(trace: &'a Trace, rules: &Rules) -> Vec<Record<'a>> {
    let counts = |record: &Record| {
        rules.compares(Detail::Opcodes) || !matches!(record, Record::Event { kind: EventKind::Opcode, .. })
    };
    let (written, mut records): (Vec<_>, Vec<_>) =
        trace.records().filter(counts).partition(|record| matches!(record, Record::Output { .. }));
    records.extend([Stream::Stdout, Stream::Stderr].map(|wanted| {
        let output = written.iter().find(|record| matches!(record, Record::Output { stream, .. } if *stream == wanted));
        output.cloned().unwrap_or(Record::Output { stream: wanted, text: "" })
    }));
    records
}

fn describe(mut difference: Difference, scene: &Scene) -> Divergence {
    // What a finished frame forgets, it forgets whatever the name.
    if let (Some(Observable::Variable(name)), true) = (&difference.observable, scene.is_in_kept_frame()) {
        difference.summary = difference.summary.replace(fields::variable(name), fields::ANY_VARIABLE);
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
