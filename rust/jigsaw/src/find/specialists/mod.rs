//! Attempts that suit one kind of puzzle, on which a fixed fill order does badly.
//!
//! | Puzzle | Why a fixed order fails | Specialist |
//! | --- | --- | --- |
//! | Scattered hints | It spends a piece long before it reaches the hint that needs it | `belief` |
//! | No border | It has to guess the corner | `growth` |
//! | One row or column | It learns only at the end that pieces are stranded | `strip` |
//!
//! None of them proves anything by failing. An attempt's `length` is a multiple of the shortest that is worth making.

mod belief;
mod growth;
mod parity;
mod strip;

use std::sync::Arc;

use tilewright_control::Stopped;

use crate::model::pool::{Picture, Pool};
use crate::model::rng::Rng;
use crate::walk::Check;

enum Method {
    Belief,
    Growth(growth::Forecast),
    Strip,
}

pub struct Specialist {
    pool: Arc<Pool>,
    method: Method,
    /// Of an attempt of length 1.
    cost: f64,
}

impl Specialist {
    /// The one that suits a pool with no pin, if any does.
    pub fn suiting(pool: &Arc<Pool>) -> Option<Self> {
        let puzzle = &pool.puzzle;
        let (cost, method) = if !puzzle.hints.is_empty() {
            (belief::cost(pool)?, Method::Belief)
        } else if puzzle.grid.rows.min(puzzle.grid.cols) == 1 {
            (strip::cost(pool), Method::Strip)
        } else if !puzzle.variants.border {
            growth::Forecast::new(pool).map(|forecast| (forecast.cost(), Method::Growth(forecast)))?
        } else {
            return None;
        };
        Some(Self { pool: pool.clone(), method, cost })
    }

    pub fn pool(&self) -> &Pool {
        &self.pool
    }

    /// In placements of the kernel.
    pub fn cost(&self, length: f64) -> f64 {
        self.cost * length
    }

    /// A board on which every piece fits, though it may have gaps; or `None`, with nothing to show.
    pub fn attempt(&self, length: f64, seed: u64, check: &mut Check) -> Result<Option<Picture>, Stopped> {
        let (pool, rng) = (&*self.pool, &mut Rng(seed));
        match &self.method {
            Method::Belief => belief::attempt(pool, length, rng, check).map(Some),
            Method::Growth(forecast) => growth::attempt(pool, forecast, length, rng, check),
            Method::Strip => strip::attempt(pool, length, rng, check),
        }
    }
}
