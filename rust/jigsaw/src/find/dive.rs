//! One attempt at a solution: a beam for most of the board, the kernel for the rest, and if those fail, a repair.
//!
//! A beam takes as long over one cell of one board as the kernel takes over dozens of placements. So once the tree below
//! a board is as cheap to walk whole as the board was to reach, the beam hands over. Only the last hundred cells or so
//! are hard to fill, and before them the beam is narrow.

use std::sync::{Arc, OnceLock};

use tilewright_control::{Kernel, Stopped};

use crate::beam::guide::Guide;
use crate::beam::search::Beam;
use crate::cost::pricing::Model;
use crate::cost::probe::Probe;
use crate::find::repair::Repair;
use crate::model::pool::Picture;
use crate::walk::Check;
use crate::walk::route::{Path, Route};
use crate::walk::sifter::{Sifter, Tree};

/// What one board of a beam costs for one cell, in placements of the kernel.
const BEAM_COST: f64 = 70.0;
/// The most that the tree below a board may cost, as a multiple of what the board did. Most cost far less.
const HANDED_OVER: f64 = 3.0;
/// The cells at the end for which a beam has its whole width.
const LATE_CELLS: usize = 100;
/// A narrower beam ends sooner than the kernel is set up, and on a larger puzzle the kernel is little faster.
const NARROWEST_HANDED_OVER: usize = 100;
const MOST_KINDS: usize = 200;
const MOST_CELLS: usize = 400;
/// Boards in the probe that decides when to hand over, and in a group for the kernel.
const PROBE: usize = 128;
const GROUP: usize = 256;
/// The effort of a repair, as a share of the dive's cost, and that between looks at the clock.
const REPAIR_SHARE: f64 = 0.05;
const REPAIR_SLICE: usize = 200_000;
/// Masks for `Beam::extend`: one that breaks ties, and one that drowns the scores.
const TIES: u16 = 63;
const CHANCE: u16 = u16::MAX;

pub enum End {
    Found(Path),
    /// The beam kept every board, and none led to a solution.
    Impossible,
    /// The fullest board met.
    Failed(Picture),
}

/// What the dives along one route share.
pub struct Diver {
    guide: Guide,
    /// The most placements below a board that is handed over, and the first depth at which there may be so few.
    subtree: f64,
    earliest: usize,
    tree: OnceLock<Tree>,
    kernel: Kernel,
}

impl Diver {
    pub fn new(route: Route, kernel: Kernel) -> Self {
        let subtree = HANDED_OVER * BEAM_COST * route.len().min(LATE_CELLS) as f64 / route.placement_cost();
        let earliest = if route.pool.kinds.len() <= MOST_KINDS && route.len() <= MOST_CELLS && route.is_staircase() {
            let subtrees = Model::new(&route.pool).subtrees(&route.order());
            subtrees.iter().rposition(|&below| below > 10.0 * subtree).map_or(0, |depth| depth + 1)
        } else {
            route.len()
        };
        Self { guide: Guide::new(Arc::new(route)), subtree, earliest, tree: OnceLock::new(), kernel }
    }

    pub fn route(&self) -> &Arc<Route> {
        &self.guide.route
    }

    /// The cells that a board of the full width pays for.
    fn cells(&self) -> usize {
        self.route().len().min(3 * LATE_CELLS / 2)
    }

    /// Of a dive, in placements of the kernel.
    pub fn cost(&self, width: usize) -> f64 {
        BEAM_COST * (width * self.cells() + 8 * self.route().len()) as f64
    }

    pub fn widest(&self) -> usize {
        Beam::widest(&self.guide, self.cells())
    }

    /// If `check` ends it, the end is `Failed`.
    pub fn dive(&self, width: usize, seed: u64, check: &mut Check) -> (End, Result<(), Stopped>) {
        let (route, mut beam) = (self.route(), Beam::new(&self.guide, seed));
        match self.descend(&mut beam, width, check) {
            Ok(Some(solution)) => (End::Found(solution), Ok(())),
            Ok(None) if beam.all => (End::Impossible, Ok(())),
            Ok(None) => self.repair(route.picture(&beam.path(beam.ranked()[0])), width, seed, check),
            Err(Stopped) => (End::Failed(route.picture(&beam.path(0))), Err(Stopped)),
        }
    }

    fn repair(&self, picture: Picture, width: usize, seed: u64, check: &mut Check) -> (End, Result<(), Stopped>) {
        let (route, mut effort) = (self.route(), (REPAIR_SHARE * self.cost(width)) as usize);
        let (mut repair, mut checked) = (Repair::new(route, picture, seed), Ok(()));
        while effort > 0 && repair.fewest > 0 && checked.is_ok() {
            checked = check(0).map(|()| repair.run(effort.min(REPAIR_SLICE)));
            effort = effort.saturating_sub(REPAIR_SLICE);
        }
        let path = route.steps.iter().map(|step| repair.fullest[step.cell]).collect::<Option<Path>>();
        (path.map_or(End::Failed(repair.fullest), End::Found), checked)
    }

    fn descend(&self, beam: &mut Beam, width: usize, check: &mut Check) -> Result<Option<Path>, Stopped> {
        let cells = self.route().len();
        let early = cells.saturating_sub(LATE_CELLS);
        let early_width = (width * LATE_CELLS / 2 / early.max(1)).clamp(width.min(8), width);
        // Beams that can grow no wider would all keep much the same boards, so each opens in its own way.
        let opening = if width == self.widest() { cells.min(64) / 16 } else { 0 };
        for depth in 0..cells {
            if width >= NARROWEST_HANDED_OVER && depth >= self.earliest && self.is_near_the_end(beam, check)? {
                return self.hand_over(beam, check);
            }
            let (width, noise) = match depth {
                _ if depth < opening => (1, CHANCE),
                _ if depth < early => (early_width, TIES),
                _ => (width, TIES),
            };
            if !beam.extend(width, noise, check)? {
                return Ok(None);
            }
        }
        Ok(Some(beam.path(0)))
    }

    fn is_near_the_end(&self, beam: &Beam, check: &mut Check) -> Result<bool, Stopped> {
        let Guide { route, frontier, .. } = &self.guide;
        let probe = Probe::below(route, frontier, beam.sample(PROBE), beam.depth(), PROBE, 0, &mut || check(0))?;
        Ok(probe.ln_nodes() - probe.levels[0] <= libm::log(self.subtree))
    }

    fn hand_over(&self, beam: &Beam, check: &mut Check) -> Result<Option<Path>, Stopped> {
        let mut sifter = Sifter::new(self.tree.get_or_init(|| Tree::compiled(self.route().clone(), self.kernel)));
        for boards in beam.ranked().chunks(GROUP) {
            if let Some(solution) = sifter.first(boards.iter().map(|&board| beam.path(board)).collect(), check)? {
                return Ok(Some(solution));
            }
        }
        Ok(None)
    }
}
