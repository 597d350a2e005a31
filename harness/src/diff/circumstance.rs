//! Choosing the circumstance of a difference: the one that its cause is most likely to share with no other.

use framediff_protocol::{EventKind, FrameState, Record, Step, Target};

use super::disturbance::{self, is_jump, jumps_tried, most_drastic, since_last_event};
use super::outline::{EXECUTES_TEXT, Outline};
use super::values::exception_aspect;
use super::{Aspect, Circumstance, Difference, Explanation, Observable, Sequel, Symptom};
use crate::syntax::Construct;

/// Where in the reference's run a difference shows.
pub(super) struct Scene<'a> {
    pub outline: &'a Outline<'a>,
    pub steps: &'a [Step],
    /// The reference's records, up to and including the one at which it shows.
    pub so_far: &'a [Record<'a>],
    /// The subject's record there.
    pub found: &'a Record<'a>,
}

impl<'a> Scene<'a> {
    pub fn expected(&self) -> &'a Record<'a> {
        &self.so_far[self.so_far.len() - 1]
    }

    pub fn past(&self) -> &'a [Record<'a>] {
        &self.so_far[..self.so_far.len() - 1]
    }

    /// Whether both records are about a frame that was kept, and so is likely to be suspended or finished.
    pub fn is_in_kept_frame(&self) -> bool {
        match (self.expected(), self.found) {
            (Record::Kept { .. }, _) => true,
            (Record::Step { number, .. }, Record::Step { .. }) => number
                .checked_sub(1)
                .and_then(|index| self.steps.get(index))
                .is_some_and(|step| matches!(step.target, Target::Kept(_))),
            _ => false,
        }
    }

    /// The circumstance of `difference`, and the aspect that it has in that light.
    pub fn explain(&self, difference: &Difference) -> Explanation {
        let own_step = self.is_step().then(|| most_drastic(self.so_far, [self.past().len()].into_iter())).flatten();
        let own_step = own_step.filter(|step| step.aspect != Aspect::Line);
        let circumstance = match &difference.observable {
            // A step's result says what it is about, unless a jump was judged from the wrong place.
            observable if self.is_step() && (observable.is_none() || difference.aspect == Aspect::Jump) => {
                let is_second = self.is_verdict(difference) && jumps_tried(since_last_event(self.past())) > 0;
                is_second.then(disturbance::second_jump)
            }
            Some(Observable::Variable(_) | Observable::Names) if let Some(step) = own_step => {
                Some(Circumstance::Step(step.words.into()))
            }
            Some(_) if self.is_in_kept_frame() => Some(Circumstance::Place("in a kept frame".into())),
            // Both sides find the name unbound, so they are still in the same state.
            None if self.is_unbound_on_both_sides() => None,
            // A step may be why an object dies, but not why its end goes wrong.
            None if difference.aspect == Aspect::Lifecycle => None,
            _ if difference.sequel == Sequel::Stop => {
                match of_whole_run(self.past(), self.outline, difference.aspect) {
                    (_, Some(Circumstance::Topic(_))) if !matches!(self.expected(), Record::Output { .. }) => None,
                    explanation => return explanation,
                }
            }
            _ if matches!(difference.aspect, Aspect::Line | Aspect::Lifecycle) => self.nearby(difference),
            // An exception, a warning or a hidden name is the same wherever it comes from.
            _ => None,
        };
        (difference.aspect, circumstance)
    }

    /// A better explanation, if all that the case has is needed to show `difference`.
    pub fn explain_if_minimal(&self, difference: &Difference) -> Option<Explanation> {
        let topic = |topic: &str| (Aspect::Output, Some(Circumstance::Topic(topic.into())));
        // A program's own hook sees and does so much that nothing else tells more.
        if let Some(hook) = self.outline.hook() {
            return Some(topic(hook));
        }
        if self.is_verdict(difference) {
            return disturbance::within_an_expression(self.past(), self.outline).map(|it| (Aspect::Jump, Some(it)));
        }
        let step = most_drastic(self.past(), (0..self.past().len()).rev());
        let is_stray_at_landing = (difference.symptom, difference.sequel) == (Symptom::ExtraRecord, Sequel::GoOn)
            && matches!(self.found, Record::Event { kind: EventKind::Line, .. })
            && since_last_event(self.past()).any(is_jump);
        let is_upset = difference.sequel == Sequel::Stop && difference.aspect != Aspect::Lifecycle;
        match step {
            _ if self.is_step() || is_stray_at_landing => None,
            _ if let Some(stop) = disturbance::converted_stop(self.steps, [self.expected(), self.found]) => {
                Some((Aspect::Exception, Some(stop)))
            }
            // Any jump before it was then only there to bring the line round again.
            _ if let Some(raise) = disturbance::raise_in_a_loop(self.past()) => Some((Aspect::Exception, Some(raise))),
            Some(step) if step.aspect == Aspect::Jump || (step.aspect == Aspect::Exception && is_upset) => {
                Some((step.aspect, Some(step.aftermath(self.past(), self.outline))))
            }
            Some(step) if step.aspect == Aspect::Line && difference.aspect == Aspect::Line => {
                Some((Aspect::Line, Some(Circumstance::Step(step.words.into()))))
            }
            // Where the program itself looks at a frame, it is what it sees there that is wrong.
            _ => self.outline.topic().filter(|topic| topic.starts_with("f_")).map(topic),
        }
    }

    fn is_step(&self) -> bool {
        matches!((self.expected(), self.found), (Record::Step { .. }, Record::Step { .. }))
    }

    /// Whether it is about a jump's being accepted.
    fn is_verdict(&self, difference: &Difference) -> bool {
        self.is_step() && difference.aspect == Aspect::Jump && difference.observable.is_none()
    }

    fn is_unbound_on_both_sides(&self) -> bool {
        [self.expected(), self.found].iter().all(|record| {
            matches!(record, Record::Event { kind: EventKind::Exception, argument, .. } if exception_aspect(&[argument]) == Aspect::Unbound)
        })
    }

    /// For a difference that leaves the runs in step: the step that its frame has just had, or else its construct.
    fn nearby(&self, difference: &Difference) -> Option<Circumstance> {
        let record = if difference.symptom == Symptom::ExtraRecord { self.found } else { self.expected() };
        let function = record.frame().map(|frame| frame.function);
        let is_own = |record: &Record| function.is_none() || record.frame().map(|frame| frame.function) == function;
        let previous = self.past().iter().rposition(|record| matches!(record, Record::Event { .. }) && is_own(record));
        let end = if matches!(self.found, Record::Step { .. }) { self.so_far.len() } else { self.past().len() };
        let own_steps = (previous.unwrap_or(0)..end).filter(|&index| is_own(&self.so_far[index]));
        if let Some(step) = most_drastic(self.so_far, own_steps) {
            return Some(Circumstance::Step(step.words.into()));
        }
        let (Record::Event { kind: EventKind::Line, frame, .. }, None) = (record, &difference.observable) else {
            return None;
        };
        match self.outline.of_frame(frame) {
            Some(outline) => {
                place_of_line(outline, frame, previous.map(|index| &self.so_far[index])).map(Circumstance::Place)
            }
            // Reducing leaves one text, or makes it the program.
            None => Some(Circumstance::Topic(EXECUTES_TEXT.into())),
        }
    }
}

/// What is special about the line event of `frame`, whose last event was `previous`.
fn place_of_line(outline: &Outline, frame: &FrameState, previous: Option<&Record>) -> Option<String> {
    let repeats = previous.and_then(Record::frame).is_some_and(|earlier| earlier.line == frame.line);
    let is_comprehension = |(construct, _): &(Construct, _)| *construct == Construct::Comprehension;
    Some(match previous {
        Some(Record::Event { kind: EventKind::Call, .. }) if repeats => "when a frame starts or resumes".into(),
        _ if frame.function == "<genexpr>" || outline.around(frame.line?).any(is_comprehension) => {
            "in a comprehension".into()
        }
        _ if outline.keyword(frame.line?) == Some("with") => "at `with`".into(),
        Some(Record::Event { kind: EventKind::Exception, .. }) => "after an exception".into(),
        _ if repeats => "when a line repeats".into(),
        _ => format!("at `{}`", outline.keyword(frame.line?)?),
    })
}

/// The circumstance of something that went wrong at any time up to the end of `records`, and its aspect in that light.
pub(super) fn of_whole_run(records: &[Record], outline: &Outline, aspect: Aspect) -> Explanation {
    let is_fatal = matches!(aspect, Aspect::Crash | Aspect::Hang);
    match most_drastic(records, (0..records.len()).rev()) {
        Some(step) => (if is_fatal { aspect } else { step.aspect }, Some(step.aftermath(records, outline))),
        None if is_fatal && jumps_tried(records) > 0 => {
            (aspect, Some(disturbance::after_a_jump("that the reference refuses")))
        }
        None => (aspect, outline.topic().map(|topic| Circumstance::Topic(topic.into()))),
    }
}
