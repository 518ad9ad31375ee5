//! The search for one solution, as an endless numbered list of tasks that depends on the puzzle and the seed alone.
//!
//! Ever wider dives alternate with slices of one complete walk. The walk is not even planned until the first few dives
//! have failed, and it gets most of the time once its end is in sight. Costs are in placements of the kernel.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::parts;
use crate::cost::pricing::{self, Priced};
use crate::find::dive::Diver;
use crate::find::partial::Fullest;
use crate::model::pool::Pool;
use crate::model::rng::Rng;
use crate::walk::order::Order;
use crate::walk::route::{Path, Route, WALKER_COST};
use crate::walk::sifter::Tree;
use crate::walk::walker::{Halt, Walker};

/// The walk is cut at the depth below which a path has about this many placements.
const ROOT_NODES: f64 = 3_000.0;
/// The most paths in a slice of the walk, and the most placements made to find them.
const SLICE_ROOTS: usize = 512;
const SLICE_NODES: u64 = 30_000;
/// What the dives get before the walk is planned, and the most placements that the planning allows for.
const HEAD_START: f64 = 5e6;
const PLANNED_FOR: f64 = 4e8;
/// What the walk gets for each unit that the dives get, until they have had the given share of its expected cost: little
/// at first, then most, and half once it has far outrun the forecast.
const WALK_SHARES: [(f64, f64); 3] = [(0.05, 0.03), (6.0, 0.6), (1.0, f64::INFINITY)];
/// Dives take turns among this many orders, each wider than the last by `GROWTH`.
const DIVE_ORDERS: usize = 2;
const GROWTH: f64 = 1.6;

pub enum Task {
    Dive { diver: Arc<Diver>, width: usize, seed: u64 },
    Slice { tree: Tree, roots: Vec<Path> },
}

/// One part of the complete walk.
struct Walk {
    tree: Tree,
    cursor: Walker,
    /// What each of its paths is expected to cost, and all of them.
    root_cost: f64,
    whole_cost: f64,
}

impl Walk {
    fn new(priced: Priced, control: &Control) -> Self {
        let (whole_cost, Priced { route, probe, .. }) = (libm::exp(priced.ln_cost()), priced);
        let depth = probe.depth_for(ROOT_NODES);
        let root_cost = 100.0 + route.placement_cost() * libm::exp(probe.ln_nodes_below(depth) - probe.levels[depth]);
        Self {
            cursor: Walker::new(&route, &[], depth),
            tree: Tree::compiled(route, control.kernel),
            root_cost,
            whole_cost,
        }
    }
}

#[derive(Default)]
pub struct Schedule {
    /// The pool whose walk is still to plan.
    unplanned: Option<Arc<Pool>>,
    /// The next to take a slice from is the last.
    walks: Vec<Walk>,
    divers: Vec<Arc<Diver>>,
    rng: Rng,
    issued: u64,
    dives: usize,
    dive_cost: f64,
    walk_cost: f64,
    whole_walk: f64,
    budget: f64,
    slices_running: usize,
}

impl Schedule {
    /// The walk alone, so that the answer is the route's first solution.
    pub fn in_order(route: Route, control: &Control) -> Result<Self, Stopped> {
        Ok(Self {
            walks: vec![Walk::new(Priced::new(Arc::new(route), 128, control)?, control)],
            budget: f64::INFINITY,
            ..Self::default()
        })
    }

    /// Dives and the cheapest walk, up to a cost of about `budget`. The pool must have no pin.
    pub fn mixed(pool: &Arc<Pool>, seed: u64, budget: f64, control: &Control) -> Result<Self, Stopped> {
        let shortlist = pricing::shortlist(pool, &pricing::staircases(pool.puzzle.grid));
        let diver = |(_, order): &(f64, Order)| {
            control.check().map(|()| Arc::new(Diver::new(Route::new(pool.clone(), order), control.kernel)))
        };
        let divers = shortlist.iter().take(DIVE_ORDERS).map(diver).collect::<Result<_, _>>()?;
        Ok(Self { unplanned: Some(pool.clone()), divers, rng: Rng(seed), budget, ..Self::default() })
    }

    /// The next task and its number, from 1. `None` once the walk is all handed out, or the budget is spent.
    pub fn next(&mut self, fullest: &Fullest, control: &Control) -> Result<Option<(u64, Task)>, Stopped> {
        if let Some(pool) = self.unplanned.as_ref().filter(|_| self.dive_cost > HEAD_START) {
            let parts = parts::parts_for(&pool.puzzle, PLANNED_FOR, control)?;
            self.walks = parts.into_iter().map(|(_, priced)| Walk::new(priced, control)).collect();
            (self.unplanned, self.whole_walk) = (None, self.walks.iter().map(|walk| walk.whole_cost).sum());
        }
        if self.is_handed_out() || self.dive_cost + self.walk_cost > self.budget {
            return Ok(None);
        }
        let walk_is_due = self.unplanned.is_none() && (self.divers.is_empty() || self.walk_cost < self.owed_to_walk());
        self.issued += 1;
        Ok(Some((self.issued, if walk_is_due { self.slice(fullest, control) } else { self.dive() })))
    }

    fn owed_to_walk(&self) -> f64 {
        let stage = |(owed, from): (f64, f64), (share, until): (f64, f64)| {
            let to = self.dive_cost.min(until * self.whole_walk.max(1.0));
            (owed + share * (to - from), to)
        };
        WALK_SHARES.into_iter().fold((0.0, 0.0), stage).0
    }

    fn is_handed_out(&self) -> bool {
        self.unplanned.is_none() && self.walks.is_empty()
    }

    /// Record a slice that held no solution. True if it was the last, so that the puzzle has none.
    pub fn strike_off_slice(&mut self) -> bool {
        self.slices_running -= 1;
        self.is_handed_out() && self.slices_running == 0
    }

    fn dive(&mut self) -> Task {
        let diver = self.divers[self.dives % self.divers.len()].clone();
        let width = (8.0 * libm::pow(GROWTH, self.dives as f64)).min(diver.widest() as f64) as usize;
        self.dives += 1;
        self.dive_cost += diver.cost(width);
        Task::Dive { diver, width, seed: self.rng.bits() }
    }

    fn slice(&mut self, fullest: &Fullest, control: &Control) -> Task {
        let Walk { tree, cursor, root_cost, .. } = self.walks.last_mut().expect("the walk is not all handed out");
        let (tree, mut roots, mut halt) = (tree.clone(), Vec::new(), Halt::Reached);
        while halt == Halt::Reached && roots.len() < SLICE_ROOTS {
            halt = cursor.advance(&tree.route, SLICE_NODES - cursor.nodes);
            roots.extend((halt == Halt::Reached).then(|| cursor.path().to_vec()));
        }
        let nodes = std::mem::take(&mut cursor.nodes);
        control.add_nodes(nodes);
        fullest.offer(&tree.route, tree.route.picture(cursor.longest()));
        self.walk_cost += nodes as f64 * WALKER_COST + roots.len() as f64 * *root_cost;
        if halt == Halt::Exhausted {
            self.walks.pop();
        }
        self.slices_running += 1;
        Task::Slice { tree, roots }
    }
}
