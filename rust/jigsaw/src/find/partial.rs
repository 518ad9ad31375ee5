//! The fullest board reached, for when time runs out.
//!
//! It never gets worse with more time, because it is the fullest of all the boards offered, and a longer search offers
//! a board at least as full for each one that a shorter search does. Nothing is done after the stop that depends on
//! where the stop fell.

use std::sync::Mutex;

use tilewright_control::locked;

use crate::find::repair::Repair;
use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::Placement;
use crate::tuning::REPAIR_EFFORT;
use crate::walk::route;

/// What the threads of a search offer their boards to: the most pieces, and the board that has them.
#[derive(Default)]
pub struct Fullest(Mutex<(usize, Vec<Option<Placement>>)>);

impl Fullest {
    pub fn offer(&self, pool: &Pool, picture: &Picture) {
        let (pieces, mut fullest) = (picture.iter().flatten().count(), locked(&self.0));
        if fullest.1.is_empty() || fullest.0 < pieces {
            *fullest = (pieces, route::placements(pool, picture));
        }
    }

    /// Row by row, and never full: a full board would pass for the answer, which the clock must have no part in.
    pub fn into_board(self, pool: &Pool) -> Vec<Option<Placement>> {
        let cells = pool.puzzle.grid.cells();
        let mut fallback = Repair::new(pool, vec![None; cells], 0);
        fallback.run(REPAIR_EFFORT);
        self.offer(pool, &fallback.fullest);
        let (pieces, mut board) = std::mem::take(&mut *locked(&self.0));
        if pieces == cells {
            let is_free = |&cell: &usize| pool.puzzle.hints.iter().all(|hint| hint.cell != cell);
            board[(0..cells).rfind(is_free).unwrap_or(cells - 1)] = None;
        }
        board
    }
}
