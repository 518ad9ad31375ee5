//! What a count would take and find: a short trial of the real thing, and failing that, probes and a formula.

use std::time::{Duration, Instant};

use tilewright_control::{Control, Stopped};

use crate::cost::parts;
use crate::cost::pricing::Priced;
use crate::count::counter;
use crate::model::logs::ln_sum;
use crate::model::pool::Pool;
use crate::model::puzzle::Puzzle;
use crate::model::supply::Supply;
use crate::model::symmetry::Symmetry;

const TRIAL: Duration = Duration::from_millis(100);
/// Boards times cells in a probe.
const PROBE: usize = 400_000;
/// A probe that ends with this many boards has measured the solutions.
const ENOUGH_SURVIVORS: usize = 20;

/// A figure is infinite where it is too large for a float, and NaN where it is unknown.
#[derive(Clone, Copy, Debug, Default)]
pub struct Estimate {
    pub nodes: f64,
    pub seconds: f64,
    pub solutions: f64,
}

pub fn estimate(puzzle: &Puzzle, control: &Control) -> Result<Estimate, Stopped> {
    if puzzle.obstacle().is_some() {
        return Ok(Estimate::default());
    }
    let parts = parts::parts(puzzle, control)?;
    let (trial, started) = (Control::new(control.kernel, control.threads()).with_time_limit(TRIAL), Instant::now());
    let tally = counter::count_parts(puzzle, &parts, &trial);
    let (seconds, found) = (started.elapsed().as_secs_f64(), tally.solutions as f64);
    if tally.complete {
        return Ok(Estimate { nodes: tally.nodes as f64, seconds, solutions: found });
    }

    let pool = Pool::new(puzzle, None);
    let size = (PROBE / (puzzle.pieces.len() * (1 + pool.kinds.len() / 200))).clamp(64, 8192);
    let probe = |(_, priced): &(_, Priced)| Priced::new(priced.route.clone(), size, control);
    let priced = parts.iter().map(probe).collect::<Result<Vec<_>, _>>()?;
    let (nodes, made) = (priced.iter().map(Priced::nodes).sum::<f64>(), tally.nodes as f64);
    let probes: Vec<_> = priced.into_iter().map(|each| each.probe).collect();
    let solutions =
        if probes.iter().all(|probe| probe.levels.len() > puzzle.pieces.len() && probe.survivors >= ENOUGH_SURVIVORS) {
            let ln_found = ln_sum(probes.iter().map(|probe| probe.levels[puzzle.pieces.len()]));
            libm::exp(ln_found) * parts[0].0.weight.unwrap_or(1) as f64
        } else {
            // Puzzles are made by cutting up a picture, so one class is there besides those that chance brings.
            libm::exp(Supply::new(&pool).ln_expected(&pool)) + Symmetry::of(puzzle).class_size() as f64
        };
    // Probes fall short on the largest trees, and each class takes a placement of its own. If even the trial has far
    // outrun them, they have missed the tree's bulk.
    let nodes = if made > 2.0 * nodes { f64::NAN } else { nodes.max(made).max(solutions / 4.0) };
    Ok(Estimate { nodes, seconds: seconds * nodes / made.max(1.0), solutions: solutions.max(found) })
}
