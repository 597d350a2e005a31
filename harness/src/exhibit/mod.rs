//! What the report shows of a finding besides its summary: the two traces, and the verdicts on its jumps.
//!
//! This is gathered once for each confirmed finding, by running its case again.

mod grid;
mod observe;

use std::ops::RangeInclusive;
use std::time::{Duration, Instant};

use framediff_engine::code::marshal;
use framediff_protocol::Case;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::compare::Versions;
use crate::diff::{Aspect, Divergence, Evidence, Passage};
use crate::jump_map::JumpMap;
use crate::worker::{Answer, Job, Supervisor};
pub use grid::{JumpGrid, Landing};
pub use observe::{Observation, TriedJump, observe};

/// A finding has a map only for a function of this length; `framediff jumps` draws any.
const GRID_LINES: RangeInclusive<usize> = 2..=48;
/// How long to spend on trying the other jumps of a finding's function.
const SURVEY_TIME: Duration = Duration::from_secs(1);

/// A finding's pictures.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exhibit {
    /// The traces around the divergence.
    pub passage: Passage,
    /// The jumps of the case's script.
    pub jumps: Vec<TriedJump>,
    /// The jumps of the function that the last of those is in.
    pub grid: Option<JumpGrid>,
}

impl Exhibit {
    /// Runs `case` again. Only if it `may_vary` are jumps tried that its script does not make.
    pub fn gather(
        supervisor: &mut Supervisor,
        case: &Case,
        divergence: &Divergence,
        may_vary: bool,
    ) -> Result<Exhibit> {
        let Some(Observation { passage, jumps, marshal, .. }) = ask(supervisor, case, Some(&divergence.evidence))?
        else {
            return Ok(Exhibit::default());
        };
        let mut grid = grid_around(&jumps, &marshal, &supervisor.versions()?);
        if let Some(grid) = &mut grid {
            if may_vary && divergence.aspect == Aspect::Jump {
                let started = Instant::now();
                grid.survey(supervisor, &case.program, || started.elapsed() < SURVEY_TIME)?;
            }
            jumps.iter().for_each(|jump| grid.note(jump.clone()));
        }
        Ok(Exhibit { passage, jumps, grid })
    }
}

fn grid_around(jumps: &[TriedJump], marshal: &[u8], versions: &Versions) -> Option<JumpGrid> {
    let (jump, module) = (jumps.last()?, marshal::load(marshal).ok()?);
    let maps = module.walk().filter(|code| code.name == jump.function).flat_map(|code| JumpMap::new(code, None));
    let mut grids = maps.map(|map| JumpGrid::new(&map)).filter(|grid| GRID_LINES.contains(&grid.lines.len()));
    let mut grid = grids.find(|grid| grid.predicted.contains_key(&jump.from))?;
    grid.heed(versions);
    Some(grid)
}

/// `None` if the case kills the worker.
fn ask(supervisor: &mut Supervisor, case: &Case, evidence: Option<&Evidence>) -> Result<Option<Observation>> {
    match supervisor.request(&Job::Observe(case.clone(), evidence.cloned()))? {
        Ok(Answer::Observed(observation)) => Ok(observation),
        Ok(other) => Err(crate::worker::unexpected(&other)),
        Err(_) => Ok(None),
    }
}
