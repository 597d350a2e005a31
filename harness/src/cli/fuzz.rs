//! `framediff fuzz`

use std::time::Duration;

use super::options::{Sides, duration, positive_duration};
use super::workplace::Workplace;
use crate::Result;
use crate::campaign::fuzz::{Campaign, Plan};
use crate::campaign::{Shard, cpu_seconds};
use crate::compare::Setup;
use crate::report::Console;
use crate::worker::Launcher;

const DEFAULT_TIME: Duration = Duration::from_secs(60);

/// Compare generated cases
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  framediff fuzz --cases 100000 --seed 1\n  framediff fuzz --time 8h --out night\n\n\
    With --out, the same command resumes a campaign that was interrupted or killed."
)]
pub struct Arguments {
    /// Stop after this long, such as 90s, 10m or 8h [default: 1m, unless --cases is given]
    #[arg(long, value_parser = positive_duration)]
    time: Option<Duration>,
    /// Stop after this many cases
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    cases: Option<u64>,
    /// Decides the programs [default: random]
    #[arg(long)]
    seed: Option<u64>,
    /// Run only the K-th of N disjoint parts of the seed's programs
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// Only generate from the seed; do not mutate the programs that touch rare behaviours
    #[arg(long)]
    unguided: bool,
    /// Also run the cases that are held back, in throwaway processes, and report CPython's own crashes
    #[arg(long)]
    hazards: bool,
    /// The longest to spend on reducing one finding; 0 keeps cases as they were generated [default: 30s]
    #[arg(long, value_name = "TIME", value_parser = duration)]
    reduce_time: Option<Duration>,
    #[command(flatten)]
    sides: Sides,
    #[command(flatten)]
    workplace: Workplace,
}

pub fn execute(arguments: &Arguments, launcher: &Launcher, console: &Console) -> Result<u8> {
    let plan = Plan {
        seed: arguments.seed,
        shard: arguments.shard.unwrap_or(Shard::WHOLE),
        guided: !arguments.unguided,
        cases: arguments.cases,
        time: arguments.time.or(arguments.cases.is_none().then_some(DEFAULT_TIME)),
    };
    let mut setup = Setup { provoke_hazards: arguments.hazards, ..arguments.sides.setup() };
    setup.picks_novel = plan.guided && setup.subject.is_external();
    setup.reduce_time = arguments.reduce_time.unwrap_or(setup.reduce_time);
    let (mut campaign, ended) = arguments.workplace.run(&setup, launcher, console, |context| {
        let mut campaign = Campaign::open(context, &plan)?;
        campaign.run(context, &plan).map(|()| campaign)
    })?;
    campaign.earlier_cpu_seconds += cpu_seconds();
    ended.folder.save_campaign(&campaign)?;
    ended.conclude(campaign.summary(), console)
}
