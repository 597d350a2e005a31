//! The options that commands share, and the run that they describe.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::Args;
use framediff_protocol::Lack;

use crate::Result;
use crate::baseline::Baseline;
use crate::campaign::{Context, Crew, Folder, Interrupt};
use crate::compare::{Setup, Versions};
use crate::diff::{Aspect, Detail, Rules};
use crate::report::{Console, Summary};
use crate::subjects::{Side, language_version};
use crate::worker::Launcher;

/// The release whose behaviour the engine has.
const MODELLED: &str = "CPython 3.14.8";

/// A bare number is seconds.
pub fn duration(text: &str) -> Result<Duration, humantime::DurationError> {
    text.parse().map(Duration::from_secs).or_else(|_| humantime::parse_duration(text))
}

/// What to compare with what.
#[derive(Args)]
pub struct Sides {
    /// What to judge: a command that runs a Python file, `engine`, or `embedded`
    #[arg(long, value_name = "CMD", default_value = "engine")]
    subject: Side,
    /// What to judge it by: a command that runs a Python file, or `embedded`
    #[arg(long, value_name = "CMD", default_value = "embedded")]
    reference: Side,
    /// Report only these aspects
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    aspects: Vec<Aspect>,
    /// Also compare these details, which implementations may fairly vary [default: all, for the engine]
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    details: Vec<Detail>,
    /// Compare every detail
    #[arg(long, conflicts_with = "details")]
    strict: bool,
    /// The least time that a command is given for one run; longer programs get more [default: 2s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    timeout: Option<Duration>,
}

impl Sides {
    pub fn setup(&self) -> Setup {
        let Sides { subject, reference, aspects, details, strict, timeout } = self;
        let is_strict = *strict || (details.is_empty() && !subject.is_external() && !reference.is_external());
        let mut rules = Rules::strict();
        rules.aspects.retain(|aspect| aspects.is_empty() || aspects.contains(aspect));
        rules.details.retain(|detail| is_strict || details.contains(detail));
        let default = Setup::default();
        Setup {
            subject: subject.clone(),
            reference: reference.clone(),
            rules,
            timeout: timeout.unwrap_or(default.timeout),
            ..default
        }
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

/// How many workers to use.
#[derive(Args)]
pub struct Jobs {
    /// How many workers to run at once [default: one for each core]
    #[arg(long, short, value_name = "N")]
    jobs: Option<NonZeroUsize>,
}

impl Jobs {
    pub fn count(&self) -> NonZeroUsize {
        self.jobs.or(thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN)
    }
}

/// Where to work.
#[derive(Args)]
pub struct Workplace {
    #[command(flatten)]
    jobs: Jobs,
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
        let crew = Crew::start(launcher, setup, self.jobs.count())?;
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
        summary
            .parts
            .iter_mut()
            .filter(|part| self.interrupted && part.campaign.is_none())
            .for_each(|part| part.length = 0);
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
