//! Threads that each supervise a worker.

use std::num::NonZeroUsize;
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use rayon::prelude::*;
use rayon::{ThreadPool, ThreadPoolBuilder};

use crate::compare::{Setup, Versions};
use crate::worker::{Launcher, Supervisor};
use crate::{Error, Result};

/// The threads parse cases, and CPython accepts any nesting that it can compile on a stack of this size.
const STACK_BYTES: usize = 8 << 20;

/// A pool of supervised workers.
pub struct Crew {
    /// One for each thread of `pool`. They come first so that they are dropped while their threads still live.
    supervisors: Vec<Mutex<Supervisor>>,
    pool: ThreadPool,
    setup: Setup,
    versions: Versions,
}

impl Crew {
    /// Starts the first worker, to learn who the sides are. The others start on first need.
    pub fn start(launcher: &Launcher, setup: &Setup, jobs: NonZeroUsize) -> Result<Crew> {
        LazyLock::force(&INHERITED_SECONDS);
        let pool = ThreadPoolBuilder::new().num_threads(jobs.get()).stack_size(STACK_BYTES).build();
        let pool = pool.map_err(|error| Error::Failure(format!("cannot start {jobs} threads: {error}")))?;
        let supervisors: Vec<_> =
            (0..jobs.get()).map(|_| Mutex::new(Supervisor::new(launcher.clone(), setup.clone()))).collect();
        let versions = pool.install(|| own(&supervisors).versions())?;
        Ok(Crew { supervisors, pool, setup: setup.clone(), versions })
    }

    /// What is compared with what.
    pub fn setup(&self) -> &Setup {
        &self.setup
    }

    /// Who the sides are.
    pub fn versions(&self) -> &Versions {
        &self.versions
    }

    /// Does `work` for each item, in parallel, and gives the results in the order of the items.
    pub fn map<T: Send, R: Send>(
        &self,
        items: Vec<T>,
        work: impl Fn(&mut Supervisor, T) -> Result<R> + Sync,
    ) -> Result<Vec<R>> {
        // Taking items in order leaves no gap among the results of a round that is cut short.
        let numbered = items.into_iter().enumerate().par_bridge();
        let results = numbered.map(|(index, item)| Ok((index, work(&mut own(&self.supervisors), item)?)));
        let mut results: Vec<_> = self.pool.install(|| results.collect::<Result<_>>())?;
        results.sort_unstable_by_key(|(index, _)| *index);
        Ok(results.into_iter().map(|(_, result)| result).collect())
    }

    /// How many workers have died since this was last asked.
    pub fn take_deaths(&self) -> u64 {
        self.supervisors.iter().map(|supervisor| lock(supervisor).take_deaths()).sum()
    }
}

/// The supervisor of the calling thread.
fn own(supervisors: &[Mutex<Supervisor>]) -> MutexGuard<'_, Supervisor> {
    lock(&supervisors[rayon::current_thread_index().unwrap_or_default() % supervisors.len()])
}

fn lock(supervisor: &Mutex<Supervisor>) -> MutexGuard<'_, Supervisor> {
    supervisor.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A shell that ends by `exec`ing framediff passes on the time of the commands that it ran before.
static INHERITED_SECONDS: LazyLock<f64> = LazyLock::new(|| seconds_of(UsageWho::RUSAGE_CHILDREN));

/// The CPU time of this process and of the workers that have ended. Drop the [`Crew`] first.
pub fn cpu_seconds() -> f64 {
    seconds_of(UsageWho::RUSAGE_SELF) + seconds_of(UsageWho::RUSAGE_CHILDREN) - *INHERITED_SECONDS
}

fn seconds_of(who: UsageWho) -> f64 {
    getrusage(who).map_or(0, |usage| (usage.user_time() + usage.system_time()).num_milliseconds()) as f64 / 1000.0
}
