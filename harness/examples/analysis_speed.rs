//! Times the engine's loading of code and its jump verdicts against CPython's, on the `.py` files given.
//!
//! Prints CPython's time divided by the engine's, as JSON. `make bench` runs it on the standard library.

use std::error::Error;
use std::hint::black_box;
use std::time::{Duration, Instant};

use framediff::compare::compile;
use framediff::scan::{Tour, exit};
use framediff_engine::code::{CodeObject, JumpAnalysis, marshal};
use framediff_protocol::Program;
use framediff_reference::Reference;

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// The time that each side has spent on one kind of work.
#[derive(Default)]
struct Race {
    cpython: Duration,
    engine: Duration,
}

impl Race {
    fn ratio(&self) -> f64 {
        self.cpython.div_duration_f64(self.engine)
    }
}

fn timed<R>(total: &mut Duration, work: impl FnOnce() -> R) -> R {
    let started = Instant::now();
    let result = black_box(work());
    *total += started.elapsed();
    result
}

/// One load takes microseconds, so a page fault would outweigh it.
fn quickest<R>(work: impl Fn() -> R) -> Duration {
    let mut times = [Duration::ZERO; 5];
    times.iter_mut().for_each(|time| drop(timed(time, &work)));
    times.into_iter().min().unwrap_or_default()
}

/// Where each jump lands, starting from nothing but the code.
fn landings(code: &CodeObject, mut from: u32, lines: &[i32]) -> Vec<Option<u32>> {
    let analysis = JumpAnalysis::new(code);
    let land = |&line| analysis.verdict(from, line, false).ok().map(|jump| jump.target).inspect(|&to| from = to);
    lines.iter().map(land).collect()
}

fn main() -> Result<(), Box<dyn Error>> {
    let reference = Reference::new()?;
    let (mut loading, mut jumping) = (Race::default(), Race::default());
    let no_deadline = Instant::now() + Duration::from_hours(1);
    for path in std::env::args_os().skip(1) {
        let data = compile(&reference, &Program::Source(std::fs::read(path)?))?;
        let module = marshal::load(&data)?;
        loading.engine += quickest(|| marshal::load(&data));
        loading.cpython += reference.with_python(|py| quickest(|| pyo3::marshal::loads(py, &data)));
        reference.inspect(&data, |loaded| {
            for (code, loaded) in module.walk().zip(loaded) {
                let Ok(tour) = Tour::plan(code, true) else { continue };
                let (lines, exit) = (tour.lines().to_vec(), exit(code));
                let theirs = timed(&mut jumping.cpython, || loaded.probe_jumps(lines, &exit, no_deadline))?;
                let ours = timed(&mut jumping.engine, || landings(code, theirs.start, tour.lines()));
                assert!(theirs.landings.into_iter().map(Result::ok).eq(ours), "{} differs", code.qualname);
            }
            Ok(())
        })?;
    }
    println!("{}", serde_json::json!({ "loading": loading.ratio(), "jumps": jumping.ratio() }));
    Ok(())
}
