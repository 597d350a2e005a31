//! Shorter and plainer scripts.

use std::num::NonZeroU32;

use framediff_protocol::{Action, Case, EventKind, Literal, Script, Step, Target};

use super::edit;
use crate::syntax::line_ranges;

/// A step that counts events on every line is tried on each line of a program up to this long.
const MAX_LINES_TO_TRY: usize = 60;

/// Scripts that are one change simpler than the case's, the most promising first.
pub(super) fn simpler(case: &Case) -> Vec<Script> {
    let script = &case.script;
    let line_count = line_ranges(case.program.as_bytes()).len();
    let changed = |change: &dyn Fn(&mut Vec<Step>)| {
        let mut script = script.clone();
        change(&mut script.steps);
        script
    };
    let mut scripts: Vec<_> =
        edit::runs(script.steps.len()).map(|run| changed(&|steps| drop(steps.drain(run.clone())))).collect();
    for (index, step) in script.steps.iter().enumerate() {
        let variants = simpler_steps(step, line_count);
        scripts.extend(variants.iter().map(|variant| changed(&|steps| steps[index] = variant.clone())));
    }
    scripts
}

fn simpler_steps(step: &Step, line_count: usize) -> Vec<Step> {
    let mut variants = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Step)| {
        let mut variant = step.clone();
        change(&mut variant);
        if variant != *step {
            variants.push(variant);
        }
    };
    let hit = step.trigger.hit.get();
    for earlier in [1, hit / 2, hit - 1].into_iter().filter_map(NonZeroU32::new) {
        vary(&|step| step.trigger.hit = earlier);
    }
    // A step that names its line stays put when other lines go.
    if step.trigger.line.is_none() && line_count <= MAX_LINES_TO_TRY {
        let tries = if step.trigger.event == EventKind::Opcode { hit.min(8) } else { 1 };
        for (line, hit) in (1..=line_count as i32).flat_map(|line| (1..=tries).map(move |hit| (line, hit))) {
            let hit = NonZeroU32::new(hit).unwrap_or(NonZeroU32::MIN);
            vary(&|step| (step.trigger.line, step.trigger.hit) = (Some(line), hit));
        }
    }
    vary(&|step| step.target = Target::Current);
    if let Target::Caller(links @ 2..) = step.target {
        vary(&|step| step.target = Target::Caller(links - 1));
    }
    for action in simpler_actions(&step.action) {
        vary(&|step| step.action = action.clone());
    }
    variants
}

fn simpler_actions(action: &Action) -> Vec<Action> {
    match action {
        Action::Write { key, .. } => vec![Action::Write { key: key.clone(), value: Literal::Int(7) }],
        Action::Update { items } => {
            let writes = items.iter().cloned().map(|(key, value)| Action::Write { key, value });
            writes.chain(items.iter().map(|item| Action::Update { items: vec![item.clone()] })).collect()
        }
        Action::Pop { key, .. } => vec![Action::Pop { key: key.clone(), default: None }],
        Action::Raise { .. } => vec![Action::Raise { exception: "ValueError".to_owned() }],
        _ => Vec::new(),
    }
}

/// The script with every step at the first event that matches, unless it is so already.
pub(super) fn at_first_hits(script: &Script) -> Option<Script> {
    let mut first = script.clone();
    for step in &mut first.steps {
        step.trigger.hit = NonZeroU32::MIN;
    }
    (first != *script).then_some(first)
}
