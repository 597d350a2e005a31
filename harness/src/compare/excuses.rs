//! Why a file's runs may differ, or agree, through nothing that the subject does with frames.

use std::collections::BTreeSet;

use framediff_protocol::{EventKind, Executable, Mode, Program, Record, Script, Trace, unescape};

use super::sides::Runner;
use super::{Comparer, Stage, Verdict};
use crate::diff::diff;
use crate::subjects::Side;
use crate::subjects::external::WITNESS;
use crate::syntax::reaches_outside;

/// The hazard rule for a case that can tell the probe from the native recorder.
pub const OBSERVER_RULE: &str = "observer";

impl Comparer {
    /// The verdict for the last runs, if a module was missing on one side only, or if the lack of one ended them.
    pub(super) fn missing_module(&self, program: &Program) -> Option<Verdict> {
        let traces = [&self.sides.reference.trace, &self.sides.subject.trace];
        // The engine says itself what it lacks, and a side that died left no trace to go by.
        if self.setup.subject == Side::Engine || !traces.iter().all(|trace| trace.has_end()) {
            return None;
        }
        let [of_reference, of_subject] = traces.map(missing_modules);
        if (of_reference.is_empty() && of_subject.is_empty()) || !reaches_outside(program.as_bytes()) {
            return None;
        }
        if let Some(module) = of_subject.difference(&of_reference).next() {
            return Some(Verdict::Unsupported(format!("the module {module}")));
        }
        let fatal =
            || traces[0].records().filter(|record| matches!(record, Record::End { .. })).find_map(module_not_found);
        let module = of_reference.difference(&of_subject).next().cloned().or_else(fatal)?;
        Some(Verdict::Hazard { rule: "import".into(), explanation: format!("the reference has no module {module}") })
    }

    /// A hazard, if the reference runs the case otherwise when it poses as the subject, under the probe. A program can
    /// tell, by looking at `sys.version_info` or the frames below its module, and that is not the subject's fault.
    /// Where the subject `has_crashed`, only a crash of the reference is an excuse.
    pub(super) fn observer(
        &mut self,
        executable: Executable<'_>,
        script: &Script,
        has_crashed: bool,
    ) -> Option<Verdict> {
        if !self.setup.subject.is_external() {
            return None;
        }
        (self.sides.on_stage)(Stage::Reference { vetted: false });
        let modes = [self.mode(script), Mode::Plain];
        // A reference that takes no `-c` has no witness, and is not asked again.
        let witness = self.witness.get_or_insert_with(|| {
            // `-q` only changes `sys.flags`.
            let options = ["-q", "-c", WITNESS, &self.sides.versions.subject];
            let command = [self.setup.reference.command()?, options.map(String::from).into()].concat();
            Side::Command(command).start().ok().map(Runner::new)
        });
        let (witness, reference) = (witness.as_mut()?, &mut self.sides.reference);
        witness.load(executable);
        let is_seen = modes.into_iter().any(|mode| {
            let ran = reference.run_uncorrupted(mode).and_then(|()| witness.run_uncorrupted(mode));
            let differences =
                || diff(executable.program, mode.steps(), &reference.trace, &witness.trace, &self.setup.rules);
            ran.is_err() || (!has_crashed && !differences().divergences.is_empty())
        });
        let explanation =
            "the reference differs from itself: the case sees time, chance, addresses, paths, the version or the probe";
        is_seen.then(|| Verdict::Hazard { rule: OBSERVER_RULE.into(), explanation: explanation.into() })
    }
}

fn missing_modules(trace: &Trace) -> BTreeSet<String> {
    // Most traces need not be taken apart.
    let records = trace.text().contains(NOT_FOUND).then(|| trace.records());
    records.into_iter().flatten().filter_map(module_not_found).collect()
}

const NOT_FOUND: &str = r"ModuleNotFoundError('No module named \'";

fn module_not_found(record: Record<'_>) -> Option<String> {
    let (Record::Event { kind: EventKind::Exception, argument: exception, .. } | Record::End { exception, .. }) =
        record
    else {
        return None;
    };
    Some(unescape(exception.strip_prefix(NOT_FOUND)?.split_once(r"\'")?.0))
}
