//! A count as a sum of *parts*, each a set of pictures with what one of them adds to the two figures.
//!
//! Where a piece can be pinned, each picture found stands for one class. Otherwise classes are counted as in Burnside's
//! lemma: a class of `m` pictures is `m` shares of `1 / m`, and the shares are regrouped so that each sum is a plain count.
//!
//! If every turn of the board maps solutions to solutions, the classes are the mean, over the turns, of the pictures
//! that a turn leaves unchanged. If hints hold in only some rotations of a picture, and `t` turns keep them, its share is
//! `1 / t` for each turn that leaves it unchanged. And `1 / t` is the sum, over each set `A` of the other `t - 1` turns,
//! of `(-1)^|A| / (|A| + 1)`. Every such fraction is a whole number of *twelfths*.

use std::sync::Arc;

use crate::count::levels::{Layout, Network};
use crate::model::pool::{Pin, Pool};
use crate::model::puzzle::{Edges, Malformed, Puzzle, turned};
use crate::model::symmetry::Symmetry;
use crate::tuning::MOST_LAID_OUT_TILES;
use crate::walk::order::Order;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub order: Order,
    pub pin: Option<Pin>,
    /// What each picture adds to the solutions. With `None` it adds 1, and is examined for its share of its class.
    pub weight: Option<u64>,
    /// What each picture adds to twelve times the classes, where there is a `weight`.
    pub twelfths: i64,
    /// Only the pictures that so many quarter turns leave unchanged: 0, 1 or 2.
    pub fixed_by: usize,
    /// Only the pictures whose hints still hold after each of these numbers of quarter turns.
    pub hints_after: Vec<usize>,
}

impl Part {
    pub fn plain(order: Order, pin: Option<Pin>, weight: Option<u64>) -> Self {
        Self { order, pin, weight, twelfths: 12, fixed_by: 0, hints_after: Vec::new() }
    }

    /// The parts that count the classes with no pin. The first is every picture.
    pub fn unpinned(symmetry: &Symmetry, order: &Order) -> Vec<Self> {
        let turns = symmetry.turns();
        let part = |fixed_by: usize, hints_after: Vec<usize>, twelfths| {
            let weight = Some(u64::from(fixed_by == 0 && hints_after.is_empty()));
            Self { order: order.clone(), pin: None, weight, twelfths, fixed_by, hints_after }
        };
        let mut parts = Vec::new();
        if symmetry.is_certain() {
            let share = 12 / symmetry.class_size() as i64;
            parts.extend([part(0, vec![], share), part(2, vec![], share)]);
        } else {
            for set in 0..1usize << turns.len() {
                let after: Vec<_> = (0..turns.len()).filter(|at| set >> at & 1 == 1).map(|at| turns[at]).collect();
                parts.push(part(0, after, [12, -6, 4, -3][set.count_ones() as usize]));
            }
            // A half turn that changes nothing keeps the hints, and one quarter turn does if the other does.
            parts.extend([part(2, vec![], 6), part(2, vec![1], -3)]);
        }
        // What one quarter turn leaves unchanged, so does the other.
        parts.push(part(1, vec![], 6));
        parts.retain(|part| part.hints_after.iter().chain([&part.fixed_by]).all(|by| *by == 0 || turns.contains(by)));
        parts
    }

    /// Is it the whole of a search tree? Other parts can be counted only by levels.
    pub fn is_tree(&self) -> bool {
        self.fixed_by == 0 && self.hints_after.is_empty()
    }

    /// A stored part may be anything.
    pub fn check(&self, puzzle: &Puzzle) -> Result<(), Malformed> {
        let (cells, mut sorted) = (puzzle.pieces.len(), self.order.clone());
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..cells) {
            return Err(Malformed("a fill order must name every cell once"));
        }
        let strays =
            |pin: &Pin| pin.piece >= cells || pin.cell >= Some(cells) || pin.turns.iter().any(|&turns| turns > 3);
        if self.pin.as_ref().is_some_and(strays) || !matches!(self.weight, None | Some(0 | 1 | 2 | 4)) {
            return Err(Malformed("a part names no piece, no cell, no turn or no weight"));
        }
        let fits = |&turns: &usize| turns < 4 && (turns % 2 == 0 || puzzle.grid.rows == puzzle.grid.cols);
        let turns_fit = self.fixed_by < 3 && self.hints_after.iter().chain([&self.fixed_by]).all(fits);
        if !turns_fit || !(self.is_tree() || (self.pin.is_none() && self.weight.is_some())) {
            return Err(Malformed("a part names a turn that it cannot make"));
        }
        Ok(())
    }

    /// Folding pairs cells with one another, which a piece that a hint holds to one cell would not allow.
    pub fn pool(&self, puzzle: &Puzzle) -> Arc<Pool> {
        let hints = if self.fixed_by == 0 { puzzle.hints.clone() } else { Vec::new() };
        Arc::new(Pool::new(&Puzzle { hints, ..puzzle.clone() }, self.pin.as_ref()))
    }

    /// `None` where the pictures must be examined, or the boards are too large for levels.
    pub fn layout(&self, puzzle: &Puzzle, pool: &Pool) -> Option<Layout> {
        let tiles: usize = self.order.iter().map(|&cell| pool.domain(cell).len()).sum();
        if self.weight.is_none() || tiles > MOST_LAID_OUT_TILES {
            return None;
        }
        let mut hints = vec![Vec::new(); self.order.len()];
        puzzle.hints.iter().for_each(|&hint| hints[hint.cell].push(hint));
        let allowed = |cell: usize, edges: Edges| {
            self.hints_after.iter().chain([&0]).all(|&by| {
                let holds = |&hint: &_| puzzle.looks(hint).any(|look| look == turned(edges, by));
                hints[puzzle.grid.turned_cell(cell, by)].iter().all(holds)
            })
        };
        Layout::new(&Network::new(pool, &self.order, self.fixed_by, allowed))
    }
}
