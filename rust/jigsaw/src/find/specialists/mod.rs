//! Attempts that suit one kind of puzzle, on which a fixed fill order does badly.
//!
//! | Puzzle | Why a fixed order fails | Specialist |
//! | --- | --- | --- |
//! | Scattered hints | It spends a piece long before it reaches the hint that needs it | `belief` |
//! | No border | It has to guess the corner | `growth` |
//! | One row or column | It learns only at the end that pieces are stranded | `strip` |
//!
//! The last two are for full rectangles with no spare pieces. None of them proves anything by failing. An attempt's `length` is a multiple of the shortest that is worth making.

mod belief;
mod growth;
mod parity;
mod strip;

use std::sync::Arc;

use tilewright_control::Stopped;

use crate::model::pool::{Picture, Pool};
use crate::model::rng::Rng;
use crate::tuning::{GROWTH_SHARE, SPECIALIST_HEAD_START_PER_CELL};
use crate::walk::Check;

enum Speciality {
    /// With the cost of the shortest attempt.
    Belief(f64),
    /// With the number of tiles that match one neighbour.
    Growth(f64),
    Strip,
}

pub struct Specialist {
    pool: Arc<Pool>,
    method: Speciality,
}

impl Specialist {
    /// The one that suits a pool with no pin, if any does.
    pub fn suiting(pool: &Arc<Pool>) -> Option<Self> {
        let puzzle = &pool.puzzle;
        let method = if !puzzle.hints.is_empty() {
            Speciality::Belief(belief::cost(pool)?)
        } else if puzzle.all_used().is_none() || !puzzle.grid.is_rectangle() {
            return None;
        } else if puzzle.grid.rows.min(puzzle.grid.cols) == 1 {
            Speciality::Strip
        } else if !puzzle.variants.border {
            Speciality::Growth(growth::matching(pool))
        } else {
            return None;
        };
        Some(Self { pool: pool.clone(), method })
    }

    pub fn name(&self) -> &'static str {
        match self.method {
            Speciality::Belief(_) => "belief",
            Speciality::Growth(_) => "growth",
            Speciality::Strip if strip::has_choice_of_axis(&self.pool) => "parity",
            Speciality::Strip => "strip",
        }
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// What it may have spent by the time that the other tasks have spent so much.
    pub fn allowance(&self, others: f64) -> f64 {
        let share = if matches!(self.method, Speciality::Growth(_)) { GROWTH_SHARE } else { 1.0 };
        SPECIALIST_HEAD_START_PER_CELL * self.pool.puzzle.grid.cells() as f64 + share * others
    }

    /// In placements by the bulk walk. `None` if no attempt of that length is worth making.
    pub fn cost(&self, length: f64) -> Option<f64> {
        match self.method {
            Speciality::Belief(shortest) => Some(shortest * length),
            Speciality::Growth(matching) => growth::cost(&self.pool, matching, length),
            Speciality::Strip => strip::cost(&self.pool, length),
        }
    }

    /// A board on which every piece fits, though it may have gaps.
    pub fn attempt(&self, length: f64, seed: u64, check: &mut Check) -> Result<Picture, Stopped> {
        let (pool, rng) = (&self.pool, &mut Rng(seed));
        match self.method {
            Speciality::Belief(_) => belief::attempt(pool, length, rng, check),
            Speciality::Growth(_) => growth::attempt(pool, length, check),
            Speciality::Strip => {
                Ok(strip::attempt(pool, length, rng, check)?.unwrap_or(vec![None; pool.puzzle.grid.cells()]))
            }
        }
    }
}
