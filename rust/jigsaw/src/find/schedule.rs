//! The search for one solution, as an endless numbered list of tasks that depends on the puzzle and the seed alone.
//!
//! Ever wider dives alternate with slices of one complete walk, and with ever longer tries by the specialist that suits
//! the puzzle, if one does. The walk is not even planned until the first few dives have failed, and it gets most of the
//! time once its end is in sight. A task is charged what it is expected to cost, in placements by the bulk walk, so the list
//! does not depend on how any task turns out.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::parts;
use crate::cost::pricing::{self, Priced};
use crate::find::dive::Diver;
use crate::find::partial::Fullest;
use crate::find::slices::{Slice, Slices};
use crate::find::specialists::Specialist;
use crate::find::wang::{self, Tiler};
use crate::model::pool::Pool;
use crate::model::rng::Rng;
use crate::tuning::{
    DIVE_FIRST_WIDTH, DIVE_HEAD_START, DIVE_ORDERS, DIVE_WIDENING, MOST_DIVE_BYTES, SPECIALIST_LENGTHENING,
    SPECIALIST_TRIES, WALK_PLANNED_FOR, WALK_SHARES,
};
use crate::walk::order::Order;
use crate::walk::route::Route;

pub enum Task {
    Dive { diver: Arc<Diver>, width: usize, seed: u64 },
    Special { specialist: Arc<Specialist>, length: f64, cost: f64, seed: u64 },
    Slice(Slice),
}

#[derive(Default)]
pub struct Schedule {
    /// For reusable tiles, the search that takes the place of all the tasks.
    pub tiler: Option<Box<dyn Tiler>>,
    /// The pool whose walk is still to plan.
    unplanned: Option<Arc<Pool>>,
    pub slices: Option<Slices>,
    divers: Vec<Arc<Diver>>,
    specialist: Option<Arc<Specialist>>,
    rng: Rng,
    issued: u64,
    dives: usize,
    special_tries: usize,
    /// What has been handed out so far.
    dive_cost: f64,
    special_cost: f64,
    /// No task is handed out once more than this is spent.
    pub budget: f64,
    /// The memory that one task may take. It is set with the budget.
    pub task_bytes: usize,
}

impl Schedule {
    /// The walk alone, so that the answer is the route's first solution.
    pub fn in_order(route: Route, control: &Control) -> Result<Self, Stopped> {
        let slices = Slices::new(vec![Priced::new(Arc::new(route), 128, control)?], true, control)?;
        Ok(Self { slices: Some(slices), budget: f64::INFINITY, ..Self::default() })
    }

    /// Attempts and the cheapest walk, up to a cost of about `budget`. The pool must have no pin.
    pub fn mixed(pool: &Arc<Pool>, seed: u64, budget: f64, control: &Control) -> Result<Self, Stopped> {
        if pool.puzzle.reuses() {
            return Ok(Self { tiler: Some(wang::tiler(pool.clone(), seed)), budget, ..Self::default() });
        }
        let shortlist = pricing::shortlist(pool, &pricing::staircases(&pool.puzzle.grid));
        let diver = |(_, order): &(f64, Order)| {
            control.check().map(|()| Arc::new(Diver::new(Route::new(pool.clone(), order), control.kernel)))
        };
        let divers =
            shortlist.iter().take(DIVE_ORDERS).filter(|_| control.uses("dive")).map(diver).collect::<Result<_, _>>()?;
        let specialist = Specialist::suiting(pool).filter(|each| control.uses(each.name())).map(Arc::new);
        Ok(Self { unplanned: Some(pool.clone()), divers, specialist, rng: Rng(seed), budget, ..Self::default() })
    }

    /// The next task and its number, from 1. `None` once a round of the walk is all handed out, or the budget is spent.
    pub fn next(&mut self, fullest: &Fullest, control: &Control) -> Result<Option<(u64, Task)>, Stopped> {
        let walk_may_start = self.divers.is_empty() || (self.dive_cost > DIVE_HEAD_START && control.uses("walk"));
        if let Some(pool) = self.unplanned.as_ref().filter(|_| walk_may_start) {
            let trees = parts::parts_for(&pool.puzzle, WALK_PLANNED_FOR, control)?.into_iter().map(|part| part.1);
            (self.slices, self.unplanned) = (Some(Slices::new(trees.collect(), false, control)?), None);
        }
        if self.slices.as_ref().is_some_and(Slices::is_handed_out) || self.spent() > self.budget {
            return Ok(None);
        }
        self.issued += 1;
        let walk_is_due = self.divers.is_empty() || self.walk_cost() < self.owed_to_walk();
        let task = self.special().or_else(|| {
            let slices = self.slices.as_mut().filter(|_| walk_is_due)?;
            Some(Task::Slice(slices.next(fullest, control)))
        });
        let task = task.unwrap_or_else(|| self.dive());
        Ok(Some((self.issued, task)))
    }

    /// The cost of the tasks handed out.
    pub fn spent(&self) -> f64 {
        self.dive_cost + self.special_cost + self.walk_cost() + self.tiler.as_ref().map_or(0.0, |tiler| tiler.spent())
    }

    /// What all of the walk is expected to cost, once it is planned.
    pub fn forecast(&self) -> Option<f64> {
        Some(self.slices.as_ref()?.forecast)
    }

    fn walk_cost(&self) -> f64 {
        self.slices.as_ref().map_or(0.0, |slices| slices.charged)
    }

    fn owed_to_walk(&self) -> f64 {
        let stage = |(owed, from): (f64, f64), (share, until): (f64, f64)| {
            let to = self.dive_cost.min(until * self.forecast().unwrap_or(0.0).max(1.0));
            (owed + share * (to - from), to)
        };
        WALK_SHARES.into_iter().fold((0.0, 0.0), stage).0
    }

    /// The specialist's next try, once the other tasks have had enough to match it, so that it never holds up an easy puzzle.
    fn special(&mut self) -> Option<Task> {
        // A specialist may take as much memory as the widest dive.
        let may_try = self.special_tries < SPECIALIST_TRIES && self.task_bytes >= MOST_DIVE_BYTES;
        let specialist = self.specialist.clone().filter(|_| may_try)?;
        let length = libm::pow(SPECIALIST_LENGTHENING, self.special_tries as f64);
        let cost = specialist.cost(length)?;
        (self.special_cost + cost <= specialist.allowance(self.dive_cost + self.walk_cost())).then(|| {
            (self.special_cost, self.special_tries) = (self.special_cost + cost, self.special_tries + 1);
            Task::Special { specialist, length, cost, seed: self.rng.bits() }
        })
    }

    fn dive(&mut self) -> Task {
        let diver = self.divers[self.dives % self.divers.len()].clone();
        let width = (DIVE_FIRST_WIDTH * libm::pow(DIVE_WIDENING, self.dives as f64))
            .min(diver.widest(self.task_bytes) as f64) as usize;
        self.dives += 1;
        self.dive_cost += diver.cost(width);
        Task::Dive { diver, width, seed: self.rng.bits() }
    }
}
