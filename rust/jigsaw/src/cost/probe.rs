//! The size of a tree, from a sample of it.
//!
//! A lone random path (Knuth's estimator) nearly always dies before the widest level. So a whole population goes down
//! together, and is thinned evenly whenever it outgrows its size. The product of the thinning factors weighs each
//! level.

use tilewright_control::Stopped;

use crate::model::logs::ln_sum;
use crate::model::pool::TileId;
use crate::model::rng::Rng;
use crate::walk::population::Frontier;
use crate::walk::route::{Path, Route};

/// Called before each level. It may end the probe.
type Pause<'a> = &'a mut dyn FnMut() -> Result<(), Stopped>;

/// A tree whose partial boards are rows of numbers.
pub trait Growing {
    type Number: Copy;
    type Placing: Copy;

    fn steps(&self) -> usize;
    /// The numbers in a board.
    fn width(&self) -> usize;
    /// Tell `each` of the tiles that fit a board's frontier, and whether the board can take them.
    fn offer(&self, depth: usize, board: &[Self::Number], each: impl FnMut(Self::Placing, bool));
    fn place(&self, depth: usize, board: &mut [Self::Number], placing: Self::Placing);
}

impl Growing for (&Route, &Frontier) {
    type Number = u16;
    type Placing = TileId;

    fn steps(&self) -> usize {
        self.0.len()
    }

    fn width(&self) -> usize {
        self.1.width
    }

    fn offer(&self, depth: usize, board: &[u16], mut each: impl FnMut(TileId, bool)) {
        self.1.candidates(self.0, depth, board).for_each(|entry| each(entry.tile, true));
    }

    fn place(&self, depth: usize, board: &mut [u16], tile: TileId) {
        self.1.place(self.0, depth, board, tile);
    }
}

#[derive(Clone, Debug)]
pub struct Probe {
    /// The natural logarithm of the number of paths of each length, as far as any in the sample went.
    pub levels: Vec<f64>,
    /// For each of those levels that is not full, the tiles offered to one of its boards.
    pub offered: Vec<f64>,
    /// The population was never thinned, so the levels are exact.
    pub exact: bool,
    /// By level, the fewest boards that the sample has had since it was first thinned.
    pub survivors: Vec<usize>,
    /// The logarithm of the paths that each board of the last level stands for.
    pub ln_weight: f64,
}

impl Probe {
    /// The trees below some paths, which are all of one length. Its levels are counted from theirs.
    pub fn below_paths(route: &Route, paths: &[Path], size: usize, seed: u64, check: Pause) -> Result<Self, Stopped> {
        let frontier = Frontier::new(route);
        let mut boards = frontier.empty_board(route).repeat(paths.len());
        for (path, board) in paths.iter().zip(boards.chunks_exact_mut(frontier.width)) {
            path.iter().enumerate().for_each(|(depth, &tile)| frontier.place(route, depth, board, tile));
        }
        Self::of(&(route, &frontier), boards, paths.first().map_or(0, Vec::len), size, seed, check)
    }

    /// The trees below some boards of depth `first`.
    pub fn of<T: Growing>(
        tree: &T,
        mut boards: Vec<T::Number>,
        first: usize,
        size: usize,
        seed: u64,
        check: Pause,
    ) -> Result<Self, Stopped> {
        let (width, mut rng, mut next, mut children) = (tree.width(), Rng(seed), Vec::new(), Vec::new());
        let levels = vec![libm::log((boards.len() / width) as f64)];
        let mut probe = Self { levels, offered: Vec::new(), exact: true, survivors: vec![size], ln_weight: 0.0 };
        for depth in first..tree.steps() {
            check()?;
            let (mut offered, mut count) = (0, 0);
            for (parent, board) in boards.chunks_exact(width).enumerate() {
                // Whether a copy is left cannot be predicted, so every child is written and only the living are
                // counted.
                tree.offer(depth, board, |placing, lives| {
                    children.truncate(count);
                    children.push((parent as u32, placing));
                    (offered, count) = (offered + 1, count + usize::from(lives));
                });
            }
            probe.offered.push(f64::from(offered) / (boards.len() / width).max(1) as f64);
            if count == 0 {
                break;
            }
            probe.levels.push(probe.ln_weight + libm::log(count as f64));
            let kept = count.min(size);
            let stride = count as f64 / kept as f64;
            probe.ln_weight += libm::log(stride);
            probe.exact &= kept == count;
            probe.survivors.push(probe.survivors[depth - first].min(if probe.exact { size } else { kept }));
            next.clear();
            for stratum in 0..kept {
                let offset = if kept == count { 0.0 } else { rng.fraction() };
                let (parent, placing) = children[(((stratum as f64 + offset) * stride) as usize).min(count - 1)];
                next.extend(boards[parent as usize * width..][..width].iter().copied());
                tree.place(depth, &mut next[stratum * width..], placing);
            }
            std::mem::swap(&mut boards, &mut next);
        }
        Ok(probe)
    }

    /// The logarithm of the placements below the paths of length `depth`, all together.
    pub fn ln_nodes_below(&self, depth: usize) -> f64 {
        ln_sum(self.levels.iter().skip(depth + 1).copied())
    }

    pub fn ln_nodes(&self) -> f64 {
        self.ln_nodes_below(0)
    }

    /// The shortest length at which a path has, on average, at most that many placements below it.
    pub fn depth_for(&self, nodes: f64) -> usize {
        let mut below = f64::NEG_INFINITY;
        let mut found = self.levels.len() - 1;
        for depth in (0..found).rev() {
            below = ln_sum([below, self.levels[depth + 1]].into_iter());
            if below - self.levels[depth] > libm::log(nodes) {
                break;
            }
            found = depth;
        }
        found
    }
}
