//! The attempt that suits any puzzle: a beam that allows no mismatch for most of the board, and the bulk walk for the rest.
//!
//! A beam takes as long over one cell of one board as the walk takes over dozens of placements. So once the tree below
//! a board is as cheap to walk whole as the board was to reach, the beam hands over. Only the last hundred cells or so
//! are hard to fill, and before them the beam is narrow.

use std::sync::{Arc, OnceLock};

use tilewright_control::{Control, Kernel, Stopped};

use crate::beam::{Beam, Region, Terms};
use crate::cost::pricing::Model;
use crate::cost::probe::Probe;
use crate::model::pool::Picture;
use crate::model::supply::Supply;
use crate::tuning::*;
use crate::walk::Check;
use crate::walk::route::{Path, Route};
use crate::walk::sifter::{Sifter, Tree};

/// What the dives along one route share.
pub struct Diver {
    route: Arc<Route>,
    /// Compiled when it is first needed. `None` if there was no memory for it.
    region: OnceLock<Option<Region>>,
    /// The most placements below a board that is handed over, and the first depth at which there may be so few.
    subtree: f64,
    earliest: usize,
    tree: OnceLock<Tree>,
    kernel: Kernel,
}

impl Diver {
    pub fn new(route: Route, kernel: Kernel) -> Self {
        let subtree =
            HAND_OVER_RATIO * BEAM_BOARD_COST * route.len().min(DIVE_LATE_CELLS) as f64 / route.placement_cost();
        let earliest = if route.pool.kinds.len() <= HAND_OVER_MOST_KINDS
            && route.len() <= HAND_OVER_MOST_CELLS
            && route.is_staircase()
        {
            let subtrees = Model::new(&route.pool).subtrees(&route.order());
            subtrees.iter().rposition(|&below| below > 10.0 * subtree).map_or(0, |depth| depth + 1)
        } else {
            route.len()
        };
        Self { route: Arc::new(route), region: OnceLock::new(), subtree, earliest, tree: OnceLock::new(), kernel }
    }

    pub fn route(&self) -> &Arc<Route> {
        &self.route
    }

    fn region(&self) -> Option<&Region> {
        let (pool, empty) = (&*self.route.pool, || vec![None; self.route.len()]);
        let compile = || Region::new((pool, &Supply::new(pool)), empty(), &self.route.order(), DIVE_PRICES, |_| 0.0);
        self.region.get_or_init(|| compile().ok()).as_ref()
    }

    /// Of a dive, in placements by the bulk walk.
    pub fn cost(&self, width: usize) -> f64 {
        BEAM_BOARD_COST * (width * self.route.len().min(3 * DIVE_LATE_CELLS / 2) + 16 * self.route.len()) as f64
    }

    /// The most boards that a dive can keep in so many bytes.
    pub fn widest(&self, bytes: usize) -> usize {
        self.region().map_or(1, |region| Beam::widest(region, bytes.min(MOST_DIVE_BYTES)))
    }

    /// A solution, or else the most promising board that the beam reached. `None` proves that there is no solution: the
    /// beam kept every board, and none led to one. A dive that is refused memory only fails.
    pub fn dive(&self, width: usize, seed: u64, check: &mut Check) -> Result<Option<Picture>, Stopped> {
        // `check` decides when to stop, so nothing but a refusal of memory stops this control.
        let (control, nothing) = (Control::new(self.kernel, 1), Ok(Some(vec![None; self.route.len()])));
        let terms = Terms { width, memory: MOST_DIVE_BYTES, allowance: 0, threads: 1, seed };
        let Some(region) = self.region() else { return nothing };
        let Ok(mut beam) = Beam::new(region, terms, &control) else { return nothing };
        let early = region.cells().saturating_sub(DIVE_LATE_CELLS);
        let early_share = ((DIVE_LATE_CELLS / 2) as f64 / early.max(1) as f64).max(DIVE_FIRST_WIDTH / width as f64);
        // Beams that can grow no wider would all keep much the same boards, so each opens in its own way.
        let opening = if width == self.widest(MOST_DIVE_BYTES) { region.cells().min(64) / 16 } else { 0 };
        for depth in 0..region.cells() {
            let may_hand_over =
                width >= HAND_OVER_LEAST_WIDTH && region.cells() - depth + self.earliest <= self.route.len();
            if may_hand_over && self.is_near_the_end(&beam, check)? {
                if let Some(path) = self.hand_over(&mut beam, check)? {
                    return Ok(Some(self.route.picture(&path)));
                }
                break;
            }
            check(beam.len() as u64)?;
            match beam.extend((depth >= opening).then_some(if depth < early { early_share } else { 1.0 }), &control) {
                Ok(true) => {}
                Ok(false) => break,
                Err(Stopped) => return nothing,
            }
        }
        let leader = beam.leader().map(|(picture, _)| picture);
        Ok(leader.filter(|_| beam.depth() == region.cells() || !beam.is_exhaustive))
    }

    /// Those boards as paths of the route. A board that is not one has a tile which cannot suit a hinted neighbour.
    fn paths(&self, beam: &Beam, boards: impl Iterator<Item = usize>) -> Vec<Path> {
        let (steps, pool) = (&self.route.steps, &self.route.pool);
        let path = |board: usize| {
            let picture = beam.picture(board);
            let tiles = steps.iter().map_while(|step| Some((picture[step.cell]?, pool.domain(step.cell))));
            tiles
                .map(|(tile, domain)| (pool.puzzle.hints.is_empty() || domain.contains(&tile)).then_some(tile))
                .collect()
        };
        boards.filter_map(path).collect()
    }

    fn is_near_the_end(&self, beam: &Beam, check: &mut Check) -> Result<bool, Stopped> {
        let paths = self.paths(beam, (0..beam.len()).step_by(beam.len().div_ceil(HAND_OVER_PROBE).max(1)));
        if paths.is_empty() {
            return Ok(false);
        }
        let probe = Probe::below_paths(&self.route, &paths, HAND_OVER_PROBE, 0, &mut || check(0))?;
        Ok(probe.ln_nodes() - probe.levels[0] <= libm::log(self.subtree))
    }

    /// It gives up on the last boards if the trees prove far larger than the probe said.
    fn hand_over(&self, beam: &mut Beam, check: &mut Check) -> Result<Option<Path>, Stopped> {
        let mut sifter = Sifter::new(self.tree.get_or_init(|| Tree::compiled(self.route.clone(), self.kernel)));
        let mut left = (4.0 * self.subtree * beam.len() as f64) as u64;
        for boards in beam.ranked().chunks(HAND_OVER_GROUP) {
            if left == 0 {
                beam.is_exhaustive = false;
                break;
            }
            let mut metered = |nodes: u64| {
                left = left.saturating_sub(nodes);
                check(nodes)
            };
            let solution = sifter.first(self.paths(beam, boards.iter().copied()), &mut metered)?;
            metered(std::mem::take(&mut sifter.nodes))?;
            if solution.is_some() {
                return Ok(solution);
            }
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::rng::Rng;
    use crate::testing::{picture, short_rows, walked};
    use crate::{Grid, Hint, Puzzle, Usage, Variants, turned};

    /// Any outline, with spare pieces, hints, zeros inside and misplaced labels, each now and then.
    fn mixed(rng: &mut Rng) -> Option<Puzzle> {
        let marks: String = (0..9).map(|_| char::from(b"......#?"[rng.below(8)])).collect();
        let (grid, spares) = (Grid::new(3, 3, Some(&marks)).ok()?, rng.below(3));
        let first_paired = (rng.below(3) == 0).then_some(2);
        let variants =
            Variants { usage: Usage::AtMostOnce, turn: rng.below(4) > 0, border: rng.below(4) > 0, first_paired };
        let mut pieces = picture(&grid, if variants.border { 4 } else { 10 }, variants, rng);
        for (cell, edges) in pieces.iter_mut().enumerate() {
            grid.blank_sides(cell).iter().for_each(|side| edges[side] = 2 + rng.below(4) as u16);
        }
        pieces.extend((0..spares).map(|_| [(); 4].map(|()| [0, 2, 3, 4, 5][rng.below(5)])));
        let hint = |cell| Hint { cell, piece: cell, turns: (cell % 2 == 0).then_some(0) };
        let hints = (0..grid.cells()).filter(|_| rng.below(6) == 0).map(hint).collect();
        for _ in 0..rng.below(3) {
            let piece = rng.below(pieces.len());
            pieces[piece].swap(rng.below(4), rng.below(4));
            pieces[piece] = turned(pieces[piece], rng.below(2));
        }
        Puzzle::new(grid, pieces, hints, variants).ok().filter(|puzzle| puzzle.obstacle().is_none())
    }

    /// A board wrongly ruled out would turn into a false `impossible`.
    #[test]
    fn a_dive_agrees_with_the_walker_on_any_mix_of_variants() {
        let (mut rng, mut outcomes) = (Rng(1), [0; 2]);
        for puzzle in (0..1500).filter_map(|_| mixed(&mut rng)) {
            let route = short_rows(&puzzle);
            if Model::new(&route.pool).subtrees(&route.order())[0] > 2e4 {
                continue;
            }
            let solutions: Vec<Picture> = walked(&route, &[]).0.iter().map(|path| route.picture(path)).collect();
            // The narrow one goes to the end itself, and the wide one hands over.
            for (width, kernel) in
                [99, 100_000, 99].into_iter().zip(Kernel::to_test().collect::<Vec<_>>().into_iter().cycle())
            {
                let found = Diver::new(short_rows(&puzzle), kernel).dive(width, 0, &mut |_| Ok(())).unwrap();
                match &found {
                    None => assert!(solutions.is_empty(), "{puzzle:?}"),
                    Some(picture) if picture.contains(&None) => assert_eq!(width, 99),
                    Some(picture) => assert!(solutions.contains(picture), "{puzzle:?}"),
                }
                outcomes[usize::from(found.is_none())] += 1;
            }
        }
        assert!(outcomes.iter().all(|&times| times > 200), "{outcomes:?}");
    }
}
