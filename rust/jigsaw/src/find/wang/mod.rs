//! Reusable tiles (Wang tiles): arc consistency and conflict-driven clause learning.
//!
//! With no pieces to run out of, every constraint is local. Each edge keeps the labels that it may still show, and each
//! cell strikes out those that none of its tiles supports, as in wave function collapse. A decision takes a random tile
//! that fits, which makes the picture varied. A dead end is traced back to its causes, as in a SAT solver, so the search
//! jumps back to the decision that matters and never makes that mistake again. It is complete, and runs on one thread.

mod colouring;
mod conflict;
mod labels;
mod order;
mod state;
mod supports;
mod tables;

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::find::partial::Fullest;
use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::Placement;
use crate::model::rng::Rng;
use crate::tuning::{WANG_BYTES, WANG_CAUTION, WANG_RESTART_CONFLICTS, WANG_STEP_COST};
use conflict::Analysis;
use labels::Labels;
use state::{Cause, Literal, State};
use tables::Constraints;

pub trait Tiler: Send {
    /// Search until about `budget` is spent in all. A solution, or `None` if there is none. `Stopped` if the time or
    /// the budget runs out, after which it can go on.
    fn run(&mut self, budget: f64, fullest: &Fullest, control: &Control) -> Result<Option<Vec<Placement>>, Stopped>;

    /// In placements by the bulk walk.
    fn spent(&self) -> f64;
}

/// The search with the narrowest sets that hold the puzzle's labels.
pub fn tiler(pool: Arc<Pool>, seed: u64) -> Box<dyn Tiler> {
    let tables = Constraints::new(&pool);
    match tables.labels.div_ceil(64) {
        ..=1 => Box::new(Learner::<1>::new(pool, tables, seed)),
        2..=4 => Box::new(Learner::<4>::new(pool, tables, seed)),
        5..=32 => Box::new(Learner::<32>::new(pool, tables, seed)),
        _ => Box::new(Learner::<512>::new(pool, tables, seed)),
    }
}

struct Learner<const W: usize> {
    pool: Arc<Pool>,
    state: State<W>,
    analysis: Analysis<W>,
    rng: Rng,
    restarts: u64,
    /// Since the last restart.
    conflicts: u64,
    /// The length of the trail when a board was last offered.
    offered_at: usize,
    /// Decisions that `Control` has not been told of.
    nodes: u64,
}

impl<const W: usize> Tiler for Learner<W> {
    fn run(&mut self, budget: f64, fullest: &Fullest, control: &Control) -> Result<Option<Vec<Placement>>, Stopped> {
        let mut check_at = 0;
        loop {
            if self.state.steps >= check_at {
                let nodes = std::mem::take(&mut self.nodes);
                control.add_nodes(nodes);
                control.credit("learning", nodes, 0);
                control.check().and(if self.spent() > budget { Err(Stopped) } else { Ok(()) })?;
                check_at = self.state.steps + 128;
            }
            let answer = match self.state.propagate(128) {
                Err(conflict) => self.resolve(conflict, fullest).is_none().then_some(None),
                Ok(()) if !self.state.is_settled() => None,
                Ok(()) if self.conflicts >= WANG_RESTART_CONFLICTS * luby(self.restarts + 1) => {
                    self.restart(control)?.then_some(None)
                }
                Ok(()) => self
                    .decide()
                    .is_none()
                    .then(|| Some(self.picture().into_iter().flatten().map(self.pool.placer()).collect())),
            };
            if let Some(answer) = answer {
                control.add_nodes(self.nodes);
                control.credit("learning", self.nodes, 1);
                return Ok(answer);
            }
        }
    }

    fn spent(&self) -> f64 {
        WANG_STEP_COST * self.state.steps as f64
    }
}

impl<const W: usize> Learner<W> {
    fn new(pool: Arc<Pool>, tables: Constraints, seed: u64) -> Self {
        let left = tables.offered(&pool);
        Self {
            pool,
            analysis: Analysis::new(left.len()),
            state: State::new(tables, left),
            rng: Rng(seed),
            restarts: 0,
            conflicts: 0,
            offered_at: 0,
            nodes: 0,
        }
    }

    /// Give an edge one label: the one that it last had, or else that of a random tile. `None` if all have only one.
    fn decide(&mut self) -> Option<()> {
        let State { order, left, sizes, last_shown, tables, .. } = &mut self.state;
        let edge = std::iter::from_fn(|| order.next()).find(|&edge| sizes[edge as usize] > 1)?;
        let mut label = last_shown[edge as usize].filter(|&label| left[edge as usize].has(label));
        if label.is_none() {
            // Tiles are weighed by the neighbours that they admit, as they roughly are among all the solutions. As
            // conflicts mount, that counts for more: a plainer picture is easier to finish.
            let power = 1 + if self.restarts == 0 { self.conflicts.min(WANG_CAUTION) } else { WANG_CAUTION };
            let (cell, mut total, mut chosen) = (tables.cells[edge as usize][0].into(), 0.0, None);
            tables.each_fitting(cell, left, |row| {
                let weight: f64 = std::iter::repeat_n(tables.surroundings(row), power as usize).product();
                total += weight;
                if self.rng.fraction() * total <= weight {
                    chosen = Some(row.labels);
                }
            });
            for (other, its) in tables.edges[cell].into_iter().zip(chosen.into_iter().flatten()) {
                last_shown[other as usize].get_or_insert(its);
                label = label.or((other == edge).then_some(its));
            }
        }
        // A cell that waits may have no fitting tile. Any label then brings that conflict to light.
        let label = label.or_else(|| left[edge as usize].iter().next())?;
        self.state.narrow(edge, &Labels::only(label), Cause::Decision);
        self.nodes += 1;
        Some(())
    }

    /// Learn from a conflict, and go back to where the lesson applies. `None` if there is no solution.
    fn resolve(&mut self, conflict: Cause, fullest: &Fullest) -> Option<()> {
        // Reading off the board is slow, so it waits until the search has gone a good deal further than before.
        if self.state.trail.len() > self.offered_at + self.offered_at / 16 {
            self.offered_at = self.state.trail.len();
            fullest.offer(&self.pool, &self.picture());
        }
        let (clause, depth) = self.analysis.run(&mut self.state, conflict)?;
        self.state.order.favour(&self.analysis.involved);
        self.state.go_back(depth as usize);
        self.conflicts += 1;
        self.state.learn(clause);
        Some(())
    }

    /// Take back every decision. True if that shows that there is no solution.
    fn restart(&mut self, control: &Control) -> Result<bool, Stopped> {
        self.state.go_back(0);
        if self.restarts == 0 && control.uses("colouring") {
            let is_unbalanced = colouring::is_unbalanced(&self.state, &self.pool.puzzle.grid, control)?;
            control.credit("colouring", 0, is_unbalanced.into());
            if is_unbalanced {
                return Ok(true);
            }
        }
        (self.restarts, self.conflicts) = (self.restarts + 1, 0);
        let (clauses, literals) = (self.state.clauses.len(), self.state.clauses.iter().map(|each| each.literals.len()));
        // The allowance grows, or else a proof that needs many clauses at once would never be finished.
        let allowed = (WANG_RESTART_CONFLICTS * (4 + self.restarts.isqrt())) as usize;
        if clauses > allowed || literals.sum::<usize>() * size_of::<Literal<W>>() > WANG_BYTES {
            self.state.forget();
        }
        Ok(false)
    }

    /// The tile of each cell whose edges are all decided.
    fn picture(&self) -> Picture {
        let State { tables, left, sizes, .. } = &self.state;
        let tile = |cell: usize| {
            let mut tile = None;
            if tables.edges[cell].iter().all(|&edge| sizes[edge as usize] == 1) {
                tables.each_fitting(cell, left, |row| tile = Some(row.tile));
            }
            tile
        };
        (0..tables.edges.len()).map(tile).collect()
    }
}

/// Luby's sequence, from 1: 1 1 2 1 1 2 4 1 1 2 1 1 2 4 8 ...
fn luby(at: u64) -> u64 {
    if (at + 1).is_power_of_two() { at.div_ceil(2) } else { luby(at + 1 - (1 << at.ilog2())) }
}
