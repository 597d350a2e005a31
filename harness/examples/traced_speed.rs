//! Times the engine and the embedded CPython as they play and record the same generated cases, and prints the ratio as JSON.
//!
//! Usage: cargo run --release --example traced_speed -- [SEED]
//!
//! A side's time covers loading each program once and running it under each of its scripts. It is the least CPU time of
//! several rounds.

use std::error::Error;
use std::time::Duration;

use framediff::compare::{Comparer, Setup, compile};
use framediff::generate::entropy;
use framediff::subjects::Side;
use framediff_protocol::{Executable, Mode, Program, Script, Subject, Trace};
use nix::sys::resource::{UsageWho, getrusage};
use nix::sys::time::TimeValLike;
use serde_json::json;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

const PROGRAMS: u64 = 500;
const ROUNDS: usize = 3;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

struct Batch {
    program: Program,
    marshal: Vec<u8>,
    scripts: Vec<Script>,
}

impl Batch {
    fn executable(&self) -> Executable<'_> {
        Executable { program: &self.program, marshal: &self.marshal }
    }
}

/// The cases that the engine does not hold back.
fn generate(seed: u64, engine: &mut dyn Subject) -> Result<Vec<Batch>> {
    let (mut comparer, mut batches) = (Comparer::new(&Setup::default())?, Vec::new());
    for index in 0..PROGRAMS {
        let cases = comparer.cases(&entropy(seed, index));
        let program = cases[0].program.clone();
        let mut batch = Batch { marshal: compile(comparer.embedded(), &program)?, program, scripts: Vec::new() };
        engine.load(batch.executable())?;
        let scripts = cases.into_iter().map(|case| case.script);
        batch.scripts =
            scripts.filter(|script| engine.run(Mode::Traced(script), &mut Trace::default()).is_ok()).collect();
        batches.push(batch);
    }
    Ok(batches)
}

fn cpu_time() -> Result<Duration> {
    let usage = getrusage(UsageWho::RUSAGE_SELF)?;
    Ok(Duration::from_micros((usage.user_time() + usage.system_time()).num_microseconds().try_into()?))
}

fn play(subject: &mut dyn Subject, batches: &[Batch]) -> Result<Duration> {
    let (started, mut trace) = (cpu_time()?, Trace::default());
    for batch in batches {
        subject.load(batch.executable())?;
        batch.scripts.iter().try_for_each(|script| subject.run(Mode::Traced(script), &mut trace))?;
    }
    Ok(cpu_time()? - started)
}

fn main() -> Result<()> {
    let seed = std::env::args().nth(1).map_or(Ok(1), |seed| seed.parse())?;
    let (mut engine, mut reference) = (Side::Engine.start()?, Side::Embedded.start()?);
    let batches = generate(seed, &mut *engine)?;
    let mut least = [Duration::MAX; 2];
    for _ in 0..ROUNDS {
        least = [least[0].min(play(&mut *engine, &batches)?), least[1].min(play(&mut *reference, &batches)?)];
    }
    let cases = batches.iter().map(|batch| batch.scripts.len()).sum::<usize>();
    let [engine, reference] = least.map(|time| time.as_secs_f64() * 1e6 / cases as f64);
    let times = json!({ "cases": cases, "engine_us": engine, "reference_us": reference, "traced": reference / engine });
    println!("{times}");
    Ok(())
}
