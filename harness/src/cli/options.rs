//! The options that commands share, and the run that they describe.

use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::thread;
use std::time::Duration;

use clap::Args;

use crate::Result;
use crate::campaign::{Context, Crew, Folder, Interrupt};
use crate::compare::{Setup, Versions};
use crate::diff::{Aspect, Rules};
use crate::report::{Console, Summary};
use crate::subjects::Side;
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
    /// What to judge: `engine` or `embedded`
    #[arg(long, value_name = "CMD", default_value = "engine")]
    pub subject: Side,
    /// Report only these aspects
    #[arg(long, value_delimiter = ',', value_name = "LIST")]
    aspects: Vec<Aspect>,
}

impl Sides {
    pub fn setup(&self) -> Setup {
        let mut rules = Rules::strict();
        rules.aspects.retain(|aspect| self.aspects.is_empty() || self.aspects.contains(aspect));
        Setup { subject: self.subject.clone(), rules, ..Setup::default() }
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
    /// Keep the findings and summary.json here [default: findings alone, in framediff-out]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
}

/// A run whose workers have ended.
pub struct Ended {
    pub versions: Versions,
    pub folder: Folder,
    interrupted: bool,
}

impl Workplace {
    /// Takes the output folder, starts the workers, does `work`, and stops them.
    pub fn run<R>(
        &self,
        setup: &Setup,
        launcher: &Launcher,
        console: &Console,
        work: impl FnOnce(&Context) -> Result<R>,
    ) -> Result<(R, Ended)> {
        let interrupt = Interrupt::on_signal();
        let folder = Folder::open(self.out.as_deref())?;
        let crew = Crew::start(launcher, setup, self.jobs.count())?;
        let versions = crew.versions().clone();
        if setup.subject == Side::Engine && versions.reference != MODELLED {
            console.warning(&format!("the engine models {MODELLED}, but the reference is {}", versions.reference));
        }
        let result = work(&Context { crew: &crew, folder: &folder, console, interrupt: &interrupt })?;
        Ok((result, Ended { versions, folder, interrupted: interrupt.is_raised() }))
    }
}

impl Ended {
    /// Shows and saves the summary, and gives the exit code.
    pub fn conclude(&self, mut summary: Summary, console: &Console) -> Result<u8> {
        summary.interrupted = self.interrupted;
        summary.errors.iter().for_each(|error| console.error(&error.to_string()));
        self.folder.save_summary(&summary)?;
        console.summary(&summary);
        Ok(summary.exit_code())
    }

    /// Whether the user stopped the run early.
    pub fn was_interrupted(&self) -> bool {
        self.interrupted
    }
}
