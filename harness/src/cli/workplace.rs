//! The start and the end of a run of many cases.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;

use clap::Args;
use clap::builder::RangedU64ValueParser;
use framediff_protocol::Lack;

use crate::Result;
use crate::campaign::{Context, Crew, Interrupt};
use crate::compare::{Setup, Versions};
use crate::diff::Aspect;
use crate::gate::Baseline;
use crate::report::{Console, Summary};
use crate::store::Folder;
use crate::subjects::{Side, language_version};
use crate::worker::Launcher;

/// The release whose behaviour the engine has.
const MODELLED: &str = "CPython 3.14.8";
/// A larger number is a slip, such as one meant for `--cases`, and that many threads would stall the machine.
const MAX_JOBS: u64 = 1024;

/// Where to work.
#[derive(Args)]
pub struct Workplace {
    /// How many workers to run at once [default: one for each core]
    #[arg(long, short, value_name = "N", value_parser = RangedU64ValueParser::<usize>::new().range(1..=MAX_JOBS))]
    jobs: Option<usize>,
    /// Keep the findings here, with report.html, summary.json, summary.md and junit.xml [default: findings alone, in framediff-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// A TOML file of known findings, which then do not fail the run
    #[arg(long, value_name = "FILE")]
    baseline: Option<PathBuf>,
}

/// A run whose workers have ended.
pub struct Ended {
    pub versions: Versions,
    pub folder: Folder,
    pub baseline: Baseline,
    aspects: Vec<Aspect>,
    interrupted: bool,
}

impl Workplace {
    pub fn has_baseline(&self) -> bool {
        self.baseline.is_some()
    }

    /// The baseline that was named, or an empty one.
    pub fn baseline(&self, may_create: bool) -> Result<Baseline> {
        self.baseline.as_ref().map_or_else(|| Ok(Baseline::default()), |path| Baseline::load(path, may_create))
    }

    /// Takes the output folder, starts the workers, does `work`, and stops them.
    pub fn run<R>(
        &self,
        setup: &Setup,
        launcher: &Launcher,
        console: &Console,
        work: impl FnOnce(&Context) -> Result<R>,
    ) -> Result<(R, Ended)> {
        self.run_with(self.baseline(false)?, setup, launcher, console, work)
    }

    /// Like [`run`](Self::run), with a baseline that has been read already.
    pub fn run_with<R>(
        &self,
        baseline: Baseline,
        setup: &Setup,
        launcher: &Launcher,
        console: &Console,
        work: impl FnOnce(&Context) -> Result<R>,
    ) -> Result<(R, Ended)> {
        let interrupt = Interrupt::on_signal();
        let folder = Folder::open(self.out.as_deref())?;
        let jobs = self.jobs.and_then(NonZeroUsize::new).or(thread::available_parallelism().ok());
        let crew = Crew::start(launcher, setup, jobs.unwrap_or(NonZeroUsize::MIN))?;
        let versions = crew.versions().clone();
        introduce(setup, &versions, console);
        let result =
            work(&Context { crew: &crew, baseline: &baseline, folder: &folder, console, interrupt: &interrupt })?;
        let aspects = setup.rules.aspects.clone();
        Ok((result, Ended { versions, folder, baseline, aspects, interrupted: interrupt.is_raised() }))
    }
}

impl Ended {
    /// Shows and saves the summary, and gives the exit code.
    pub fn conclude(&self, mut summary: Summary, console: &Console) -> Result<u8> {
        summary.interrupted = self.interrupted;
        // There is no telling which files an interrupted run got to.
        for part in summary.parts.iter_mut().filter(|part| self.interrupted && part.campaign.is_none()) {
            part.length = 0;
        }
        summary.aspects.retain(|aspect| self.aspects.contains(aspect));
        self.baseline.excuse(&mut summary);
        summary.errors.iter().for_each(|error| console.error(&error.to_string()));
        self.folder.save_summary(&summary)?;
        if self.folder.has_report() {
            console.note(&format!("the report is {}", self.folder.page().display()));
        }
        console.summary(&summary);
        Ok(summary.exit_code())
    }

    /// Whether the user stopped the run early.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted
    }
}

/// Says, once, what may make the results mean less than they seem to.
fn introduce(setup: &Setup, versions: &Versions, console: &Console) {
    let Versions { reference, subject, reference_lacks, subject_lacks } = versions;
    let [left, right] =
        [subject, reference].map(|name| language_version(name).map(|version| (version.major, version.minor)));
    if setup.subject == Side::Engine && reference != MODELLED {
        console.warning(&format!("the engine models {MODELLED}, but the reference is {reference}"));
    } else if setup.subject.is_external() && left != right {
        console.warning(&format!(
            "{subject} and {reference} are different versions of Python, so some findings are changes to the language"
        ));
    }
    for (name, lacks) in [(subject, subject_lacks), (reference, reference_lacks)] {
        // The probe has no C API anywhere, and only CPython 3.14 is expected to have its bytecode.
        let lacks: Vec<_> =
            lacks.iter().filter(|lack| !matches!(lack, Lack::CApi | Lack::Bytecode)).map(Lack::to_string).collect();
        if !lacks.is_empty() {
            console.note(&format!("{name} lacks {}; cases that need these are not compared", lacks.join(", ")));
        }
    }
}
