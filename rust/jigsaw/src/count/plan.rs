//! The plan of a count: its parts, each a pin and a fill order, and for a long count the units that they divide into.
//!
//! A plan names only cells, pieces and turns, so that one made by any version can be carried out by any other.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::parts::{Part, parts};
use crate::cost::pricing::Priced;
use crate::model::logs::ln_sum;
use crate::model::pool::{Pin, Pool};
use crate::model::puzzle::{Malformed, Placement, Puzzle};
use crate::model::rng::Rng;
use crate::walk::route::{Path, Route};
use crate::walk::walker::{self, Board};

const UNIT_NODES: f64 = 4e8;
const UNITS: (f64, f64) = (16.0, 4096.0);

/// The first placements of a path, in its part's order.
pub type Prefix = Vec<Placement>;

/// The trees below some prefixes of one part.
#[derive(Clone, Debug)]
pub struct Unit {
    pub part: usize,
    pub prefixes: Vec<Prefix>,
    /// Its estimated share of the whole count.
    pub share: f64,
}

#[derive(Clone, Debug, Default)]
pub struct Plan {
    pub parts: Vec<Part>,
    pub units: Vec<Unit>,
}

/// Divide a count into units of about half a second each, within bounds on their number.
pub fn plan(puzzle: &Puzzle, control: &Control) -> Result<Plan, Stopped> {
    let mut plan = Plan::default();
    if puzzle.obstacle().is_some() {
        return Ok(plan);
    }
    let parts = parts(puzzle, control)?;
    let ln_nodes = ln_sum(parts.iter().map(|(_, priced)| priced.ln_nodes).chain([0.0]));
    let units = (libm::exp(ln_nodes) / UNIT_NODES).clamp(UNITS.0, UNITS.1);
    for (at, (part, Priced { route, ln_nodes: ln_part, .. })) in parts.into_iter().enumerate() {
        let share = libm::exp(ln_part - ln_nodes).max(1e-9);
        let units = (units * share).ceil() as usize;
        // Several prefixes to a unit even out their sizes, and cost room in the journal.
        let paths = spread(&route, vec![Vec::new()], (8 * units).min(2 * UNITS.1 as usize), control)?;
        for group in paths.chunks(paths.len().div_ceil(units).max(1)) {
            let prefixes = group.iter().map(|path| path.iter().copied().map(route.pool.placer()).collect()).collect();
            plan.units.push(Unit { part: at, prefixes, share: share * group.len() as f64 / paths.len() as f64 });
        }
        plan.parts.push(part);
    }
    let total: f64 = plan.units.iter().map(|unit| unit.share).sum();
    plan.units.iter_mut().for_each(|unit| unit.share /= total);
    Ok(plan)
}

/// A stored unit, checked against its puzzle and ready to count.
pub struct Restored {
    pub(crate) route: Arc<Route>,
    pub(crate) roots: Vec<Path>,
    pub(crate) weight: Option<u64>,
}

impl Part {
    pub fn restore(&self, puzzle: &Puzzle, prefixes: &[Prefix]) -> Result<Restored, Malformed> {
        let cells = puzzle.pieces.len();
        let mut sorted = self.order.clone();
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..cells) {
            return Err(Malformed("a fill order must name every cell once"));
        }
        let strays =
            |pin: &Pin| pin.piece >= cells || pin.cell >= Some(cells) || pin.turns.iter().any(|&turns| turns > 3);
        if self.pin.as_ref().is_some_and(strays) || !matches!(self.weight, None | Some(1 | 2 | 4)) {
            return Err(Malformed("a part names no piece, no cell, no turn or no weight"));
        }
        // The version that made the plan may not have known this obstacle.
        let prefixes = if puzzle.obstacle().is_some() { &[] } else { prefixes };
        let route = Route::new(Arc::new(Pool::new(puzzle, self.pin.as_ref())), &self.order);
        // A stored prefix must fit for ever. So if the domains are made stricter, one that only they rule out is an empty
        // tree here, and not damage.
        let path = |prefix: &Prefix| {
            let mut board = Board::new(&route, &[]);
            for &placement in prefix {
                let fits = |tile: &_| board.path().len() < cells && board.candidates(&route).contains(tile);
                board.push(&route, route.pool.tile_for(placement).filter(fits)?);
            }
            Some(board.path().to_vec())
        };
        let paths =
            prefixes.iter().map(path).collect::<Option<_>>().ok_or(Malformed("a prefix does not fit the puzzle"))?;
        Ok(Restored { route: Arc::new(route), roots: paths, weight: self.weight })
    }
}

/// The placements in all the paths that a tree is divided into. A journal must hold them.
const MOST_SPREAD: usize = 150_000;

/// Paths whose trees together are those of `roots`: at least `wanted` of them, unless the tree is too narrow.
pub fn spread(route: &Route, roots: Vec<Path>, wanted: usize, control: &Control) -> Result<Vec<Path>, Stopped> {
    let (mut full, mut open) = (Vec::new(), std::collections::VecDeque::from(roots));
    // Each path is followed from its start, so a long narrow tree would cost the square of its length.
    let mut effort = 2_000 * wanted;
    while open.len() + full.len() < wanted && effort > 0 && open.len() * open.back().map_or(0, Vec::len) < MOST_SPREAD {
        control.check()?;
        let Some(path) = open.pop_front() else { break };
        effort = effort.saturating_sub(route.len());
        if path.len() == route.len() {
            full.push(path);
        } else {
            let children = walker::children(route, &path);
            control.add_nodes(children.len() as u64);
            open.extend(children);
        }
    }
    full.extend(open);
    Rng(0).shuffle(&mut full);
    Ok(full)
}
