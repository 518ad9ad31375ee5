//! The size of a tree, from a sample of it.
//!
//! A lone random path (Knuth's estimator) nearly always dies before the widest level. So a whole population goes down
//! together, and is thinned evenly whenever it outgrows its size. The product of the thinning factors weighs each level.

use tilewright_control::{Control, Stopped};

use crate::model::logs::ln_sum;
use crate::model::rng::Rng;
use crate::walk::population::Frontier;
use crate::walk::route::Route;

#[derive(Clone, Debug)]
pub struct Probe {
    /// The natural logarithm of the number of paths of each length, as far as any in the sample went.
    pub levels: Vec<f64>,
    /// The population was never thinned, so the levels are exact.
    pub exact: bool,
    /// The sample's smallest size since it was last thinned.
    pub survivors: usize,
    /// The logarithm of the paths that each board of the last level stands for.
    pub ln_weight: f64,
}

impl Probe {
    pub fn run(route: &Route, size: usize, seed: u64, control: &Control) -> Result<Self, Stopped> {
        let frontier = Frontier::new(route);
        Self::below(route, &frontier, frontier.empty_board(route), 0, size, seed, &mut || control.check())
    }

    /// The trees below some boards of depth `first`. Its levels are counted from theirs.
    pub fn below(
        route: &Route,
        frontier: &Frontier,
        mut rows: Vec<u16>,
        first: usize,
        size: usize,
        seed: u64,
        check: &mut dyn FnMut() -> Result<(), Stopped>,
    ) -> Result<Self, Stopped> {
        let (mut rng, mut next, mut children) = (Rng(seed), Vec::new(), Vec::new());
        let levels = vec![libm::log((rows.len() / frontier.width) as f64)];
        let mut probe = Self { levels, exact: true, survivors: size, ln_weight: 0.0 };
        for depth in first..route.len() {
            check()?;
            children.clear();
            for (parent, row) in rows.chunks_exact(frontier.width).enumerate() {
                children.extend(frontier.candidates(route, depth, row).map(|entry| (parent as u32, entry.tile)));
            }
            if children.is_empty() {
                break;
            }
            probe.levels.push(probe.ln_weight + libm::log(children.len() as f64));
            let kept = children.len().min(size);
            let stride = children.len() as f64 / kept as f64;
            probe.ln_weight += libm::log(stride);
            probe.exact &= kept == children.len();
            probe.survivors = probe.survivors.min(if probe.exact { size } else { kept });
            next.clear();
            for stratum in 0..kept {
                let offset = if kept == children.len() { 0.0 } else { rng.fraction() };
                let (parent, tile) = children[(((stratum as f64 + offset) * stride) as usize).min(children.len() - 1)];
                next.extend_from_slice(&rows[parent as usize * frontier.width..][..frontier.width]);
                frontier.place(route, depth, &mut next[stratum * frontier.width..], tile);
            }
            std::mem::swap(&mut rows, &mut next);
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
