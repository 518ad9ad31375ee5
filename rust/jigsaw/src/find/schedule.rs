//! The search for one solution, as an endless numbered list of tasks that depends on the puzzle and the seed alone.
//!
//! Ever wider dives alternate with slices of one complete walk, and with ever longer tries by the specialist that suits
//! the puzzle, if one does. The walk is not even planned until the first few dives have failed, and it gets most of the
//! time once its end is in sight. A task is charged what it is expected to cost, in placements of the kernel, so the list
//! does not depend on how any task turns out.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::parts;
use crate::cost::pricing::{self, Model, Priced};
use crate::find::dive::Diver;
use crate::find::partial::Fullest;
use crate::find::specialists::Specialist;
use crate::model::pool::Pool;
use crate::model::rng::Rng;
use crate::tuning::{
    DIVE_FIRST_WIDTH, DIVE_HEAD_START, DIVE_ORDERS, DIVE_WIDENING, SLICE_CURSOR_NODES, SLICE_HIDDEN_NODES,
    SLICE_ROOT_NODES, SLICE_ROOTS, SPECIALIST_LENGTHENING, SPECIALIST_TRIES, WALK_PLANNED_FOR, WALK_SHARES,
    WALKER_COST,
};
use crate::walk::order::Order;
use crate::walk::route::{Path, Route};
use crate::walk::sifter::Tree;
use crate::walk::walker::{Halt, Walker};

pub enum Task {
    Dive { diver: Arc<Diver>, width: usize, seed: u64 },
    Special { specialist: Arc<Specialist>, length: f64, cost: f64, seed: u64 },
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
    fn new(priced: Priced, control: &Control) -> Result<Self, Stopped> {
        control.check()?;
        let (whole_cost, Priced { route, probe, .. }) = (libm::exp(priced.ln_cost()), priced);
        // A probe can die where the tree is narrow, as it is among hints, and miss a vast tree beyond. A slice that held
        // it would never end, and no later task could win. So the cut is below any large tree that the model sees there.
        let (subtrees, probed) = (Model::new(&route.pool).subtrees(&route.order()), probe.levels.len() - 1);
        let (depth, root_nodes) = match (probed..route.len()).rfind(|&depth| subtrees[depth] > SLICE_HIDDEN_NODES) {
            Some(depth) => (depth + 1, subtrees[depth + 1]),
            None => {
                let depth = probe.depth_for(SLICE_ROOT_NODES);
                (depth, libm::exp(probe.ln_nodes_below(depth) - probe.levels[depth]))
            }
        };
        let root_cost = 100.0 + route.placement_cost() * root_nodes;
        Ok(Self {
            cursor: Walker::new(&route, &[], depth),
            tree: Tree::compiled(route, control.kernel),
            root_cost,
            whole_cost,
        })
    }
}

#[derive(Default)]
pub struct Schedule {
    /// The pool whose walk is still to plan.
    unplanned: Option<Arc<Pool>>,
    /// The next to take a slice from is the last.
    walks: Vec<Walk>,
    divers: Vec<Arc<Diver>>,
    specialist: Option<Arc<Specialist>>,
    rng: Rng,
    issued: u64,
    dives: usize,
    special_tries: usize,
    /// What has been handed out so far.
    dive_cost: f64,
    special_cost: f64,
    walk_cost: f64,
    /// What all of the walk is expected to cost.
    whole_walk: f64,
    /// No task is handed out once more than this is spent.
    pub budget: f64,
    slices_running: usize,
}

impl Schedule {
    /// The walk alone, so that the answer is the route's first solution.
    pub fn in_order(route: Route, control: &Control) -> Result<Self, Stopped> {
        Ok(Self {
            walks: vec![Walk::new(Priced::new(Arc::new(route), 128, control)?, control)?],
            budget: f64::INFINITY,
            ..Self::default()
        })
    }

    /// Attempts and the cheapest walk, up to a cost of about `budget`. The pool must have no pin.
    pub fn mixed(pool: &Arc<Pool>, seed: u64, budget: f64, control: &Control) -> Result<Self, Stopped> {
        let shortlist = pricing::shortlist(pool, &pricing::staircases(&pool.puzzle.grid));
        let diver = |(_, order): &(f64, Order)| {
            control.check().map(|()| Arc::new(Diver::new(Route::new(pool.clone(), order), control.kernel)))
        };
        let divers = shortlist.iter().take(DIVE_ORDERS).map(diver).collect::<Result<_, _>>()?;
        let specialist = Specialist::suiting(pool).map(Arc::new);
        Ok(Self { unplanned: Some(pool.clone()), divers, specialist, rng: Rng(seed), budget, ..Self::default() })
    }

    /// The next task and its number, from 1. `None` once the walk is all handed out, or the budget is spent.
    pub fn next(&mut self, fullest: &Fullest, control: &Control) -> Result<Option<(u64, Task)>, Stopped> {
        if let Some(pool) = self.unplanned.as_ref().filter(|_| self.dive_cost > DIVE_HEAD_START) {
            let parts = parts::parts_for(&pool.puzzle, WALK_PLANNED_FOR, control)?;
            self.walks = parts.into_iter().map(|(_, priced)| Walk::new(priced, control)).collect::<Result<_, _>>()?;
            (self.unplanned, self.whole_walk) = (None, self.walks.iter().map(|walk| walk.whole_cost).sum());
        }
        if self.is_handed_out() || self.spent() > self.budget {
            return Ok(None);
        }
        let walk_is_due = self.unplanned.is_none() && (self.divers.is_empty() || self.walk_cost < self.owed_to_walk());
        self.issued += 1;
        let task =
            self.special().unwrap_or_else(|| if walk_is_due { self.slice(fullest, control) } else { self.dive() });
        Ok(Some((self.issued, task)))
    }

    /// The cost of the tasks handed out.
    pub fn spent(&self) -> f64 {
        self.dive_cost + self.special_cost + self.walk_cost
    }

    /// What all of the walk is expected to cost, once it is planned.
    pub fn forecast(&self) -> Option<f64> {
        self.unplanned.is_none().then_some(self.whole_walk)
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

    /// The specialist's next try, once the other tasks have had enough to match it, so that it never holds up an easy puzzle.
    fn special(&mut self) -> Option<Task> {
        let specialist = self.specialist.clone().filter(|_| self.special_tries < SPECIALIST_TRIES)?;
        let length = libm::pow(SPECIALIST_LENGTHENING, self.special_tries as f64);
        let cost = specialist.cost(length)?;
        (self.special_cost + cost <= specialist.allowance(self.dive_cost + self.walk_cost)).then(|| {
            (self.special_cost, self.special_tries) = (self.special_cost + cost, self.special_tries + 1);
            Task::Special { specialist, length, cost, seed: self.rng.bits() }
        })
    }

    fn dive(&mut self) -> Task {
        let diver = self.divers[self.dives % self.divers.len()].clone();
        let width =
            (DIVE_FIRST_WIDTH * libm::pow(DIVE_WIDENING, self.dives as f64)).min(diver.widest() as f64) as usize;
        self.dives += 1;
        self.dive_cost += diver.cost(width);
        Task::Dive { diver, width, seed: self.rng.bits() }
    }

    fn slice(&mut self, fullest: &Fullest, control: &Control) -> Task {
        let Walk { tree, cursor, root_cost, .. } = self.walks.last_mut().expect("the walk is not all handed out");
        let (tree, mut roots, mut halt) = (tree.clone(), Vec::new(), Halt::Reached);
        while halt == Halt::Reached && roots.len() < SLICE_ROOTS {
            halt = cursor.advance(&tree.route, SLICE_CURSOR_NODES - cursor.nodes);
            roots.extend((halt == Halt::Reached).then(|| cursor.path().to_vec()));
        }
        let nodes = std::mem::take(&mut cursor.nodes);
        control.add_nodes(nodes);
        fullest.offer(&tree.route.pool, &tree.route.picture(cursor.longest()));
        self.walk_cost += nodes as f64 * WALKER_COST + roots.len() as f64 * *root_cost;
        if halt == Halt::Exhausted {
            self.walks.pop();
        }
        self.slices_running += 1;
        Task::Slice { tree, roots }
    }
}
