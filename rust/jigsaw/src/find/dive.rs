//! The attempt that suits any puzzle: a beam for most of the board, and the kernel for the rest.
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
use crate::model::pool::Picture;
use crate::tuning::{
    DIVE_BOARD_COST, DIVE_LATE_CELLS, HAND_OVER_GROUP, HAND_OVER_LEAST_WIDTH, HAND_OVER_MOST_CELLS,
    HAND_OVER_MOST_KINDS, HAND_OVER_PROBE, HAND_OVER_RATIO,
};
use crate::walk::Check;
use crate::walk::route::{Path, Route};
use crate::walk::sifter::{Sifter, Tree};

/// Masks for `Beam::extend`: one that breaks ties, and one that drowns the scores.
const TIES: u16 = 63;
const CHANCE: u16 = u16::MAX;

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
        let subtree =
            HAND_OVER_RATIO * DIVE_BOARD_COST * route.len().min(DIVE_LATE_CELLS) as f64 / route.placement_cost();
        let earliest = if route.pool.kinds.len() <= HAND_OVER_MOST_KINDS
            && route.len() <= HAND_OVER_MOST_CELLS
            && route.is_staircase()
        {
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
        self.route().len().min(3 * DIVE_LATE_CELLS / 2)
    }

    /// Of a dive, in placements of the kernel.
    pub fn cost(&self, width: usize) -> f64 {
        DIVE_BOARD_COST * (width * self.cells() + 8 * self.route().len()) as f64
    }

    pub fn widest(&self) -> usize {
        Beam::widest(&self.guide, self.cells())
    }

    /// A solution, or else the most promising board that the beam reached. `None` proves that there is no solution: the
    /// beam kept every board, and none led to one.
    pub fn dive(&self, width: usize, seed: u64, check: &mut Check) -> Result<Option<Picture>, Stopped> {
        let mut beam = Beam::new(&self.guide, seed);
        let path = self.descend(&mut beam, width, check)?.or_else(|| (!beam.all).then(|| beam.path(beam.ranked()[0])));
        Ok(path.map(|path| self.route().picture(&path)))
    }

    fn descend(&self, beam: &mut Beam, width: usize, check: &mut Check) -> Result<Option<Path>, Stopped> {
        let cells = self.route().len();
        let early = cells.saturating_sub(DIVE_LATE_CELLS);
        let early_width = (width * DIVE_LATE_CELLS / 2 / early.max(1)).clamp(width.min(8), width);
        // Beams that can grow no wider would all keep much the same boards, so each opens in its own way.
        let opening = if width == self.widest() { cells.min(64) / 16 } else { 0 };
        for depth in 0..cells {
            if width >= HAND_OVER_LEAST_WIDTH && depth >= self.earliest && self.is_near_the_end(beam, check)? {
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
        let probe =
            Probe::below(route, frontier, beam.sample(HAND_OVER_PROBE), beam.depth(), HAND_OVER_PROBE, 0, &mut || {
                check(0)
            })?;
        Ok(probe.ln_nodes() - probe.levels[0] <= libm::log(self.subtree))
    }

    fn hand_over(&self, beam: &Beam, check: &mut Check) -> Result<Option<Path>, Stopped> {
        let mut sifter = Sifter::new(self.tree.get_or_init(|| Tree::compiled(self.route().clone(), self.kernel)));
        for boards in beam.ranked().chunks(HAND_OVER_GROUP) {
            let solution = sifter.first(boards.iter().map(|&board| beam.path(board)).collect(), check)?;
            check(std::mem::take(&mut sifter.nodes))?;
            if solution.is_some() {
                return Ok(solution);
            }
        }
        Ok(None)
    }
}
