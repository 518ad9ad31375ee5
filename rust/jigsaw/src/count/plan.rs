//! The plan of a count: its parts, each a pin and a fill order, and for a long count the units that they divide into.
//!
//! A plan names only cells, pieces and turns, so that one made by any version can be carried out by any other.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::count::choice::{self, Prepared};
use crate::count::levels::{FRONT, Means};
use crate::count::part::Part;
use crate::model::puzzle::{Malformed, Placement, Puzzle};
use crate::model::rng::Rng;
use crate::tuning::{DIVIDING_FACTOR, LONG_COUNT, MOST_SPREAD, PLAN_UNITS};
use crate::walk::route::{Path, Route};
use crate::walk::walker::{self, Board};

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

/// Divide a count into units of about a second each, within bounds on their number and on what dividing costs.
pub fn plan(puzzle: &Puzzle, means: Means, control: &Control) -> Result<Plan, Stopped> {
    let mut plan = Plan::default();
    if puzzle.obstacle().is_some() {
        return Ok(plan);
    }
    let parts = choice::choose(puzzle, means, control)?;
    let cost = choice::effort(&parts).cost.max(1.0);
    let units = (cost / LONG_COUNT).clamp(*PLAN_UNITS.start(), *PLAN_UNITS.end());
    for (at, prepared) in parts.into_iter().enumerate() {
        let share = (prepared.prediction.effort.cost / cost).max(1e-9);
        let units = if prepared.part.is_tree() { (units * share).ceil() as usize } else { 1 };
        let (units, paths) = divided(&prepared, units, control)?;
        for group in paths.chunks(paths.len().div_ceil(units).max(1)) {
            let prefix = |path: &Path| path.iter().copied().map(prepared.route.pool.placer()).collect();
            let (prefixes, share) =
                (group.iter().map(prefix).collect(), share * group.len() as f64 / paths.len() as f64);
            plan.units.push(Unit { part: at, prefixes, share });
        }
        plan.parts.push(prepared.part);
    }
    let total: f64 = plan.units.iter().map(|unit| unit.share).sum();
    plan.units.iter_mut().for_each(|unit| unit.share /= total);
    Ok(plan)
}

/// How many units a part can bear, up to `most`, and the paths to share among them. Boards merge only within a unit,
/// and each unit makes the far end's boards again, so by levels the units together cost more than the whole.
fn divided(prepared: &Prepared, most: usize, control: &Control) -> Result<(usize, Vec<Path>), Stopped> {
    let (mut units, whole) = (most, prepared.prediction.effort.cost);
    while units > 1 {
        // Several prefixes to a unit even out their sizes, and cost room in the journal.
        let wanted = (8 * units).min(2 * *PLAN_UNITS.end() as usize);
        let mut paths = spread(&prepared.route, vec![Vec::new()], wanted, control)?;
        let Some(forecast) = &prepared.forecast else { return Ok((units, paths)) };
        paths.retain(|path| forecast.layout.board(path).is_some());
        paths.sort_by_key(Vec::len);
        let depth = paths.first().map_or(0, Vec::len);
        let all: f64 = forecast.growth[FRONT][..depth].iter().product();
        if units as f64 * forecast.predict(depth, all / units as f64).effort.cost
            <= DIVIDING_FACTOR * whole + LONG_COUNT
        {
            return Ok((units, paths));
        }
        units /= 2;
    }
    Ok((1, vec![Vec::new()]))
}

/// A stored unit, checked against its puzzle and ready to count.
pub struct Restored {
    pub(crate) puzzle: Puzzle,
    pub(crate) part: Part,
    pub(crate) route: Arc<Route>,
    /// The shortest first.
    pub(crate) roots: Vec<Path>,
}

impl Restored {
    pub fn new(puzzle: &Puzzle, part: Part, prefixes: &[Prefix]) -> Result<Self, Malformed> {
        part.check(puzzle)?;
        // The version that made the plan may not have known this obstacle.
        let prefixes = if puzzle.obstacle().is_some() { &[] } else { prefixes };
        let route = Route::new(part.pool(puzzle), &part.order);
        let is_divided = prefixes.iter().any(|prefix| !prefix.is_empty());
        if !part.is_tree() && (is_divided || part.layout(puzzle, &route.pool).is_none()) {
            return Err(Malformed("a part with turns must be whole, and have a frontier that fits a word"));
        }
        // Stored prefixes must go on fitting. Whoever makes the domains stricter must therefore treat a prefix that
        // only the new rule forbids as an empty tree here, and not as damage.
        let path = |prefix: &Prefix| {
            let mut board = Board::new(&route, &[]);
            for &placement in prefix {
                let fits = |tile: &_| board.candidates(&route).contains(tile);
                board.push(
                    &route,
                    route.pool.tile_for(route.steps.get(board.path().len())?.cell, placement).filter(fits)?,
                );
            }
            Some(board.path().to_vec())
        };
        let mut roots: Vec<Path> =
            prefixes.iter().map(path).collect::<Option<_>>().ok_or(Malformed("a prefix does not fit the puzzle"))?;
        roots.sort_by_key(Vec::len);
        Ok(Self { puzzle: puzzle.clone(), part, route: Arc::new(route), roots })
    }
}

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
