//! A count as a sum of *parts*, each a set of pictures with what one of them adds to the two figures.
//!
//! Where a piece can be pinned, each picture found stands for one class. Otherwise classes are counted as in Burnside's
//! lemma: a class of `m` pictures is `m` shares of `1 / m`, and the shares are regrouped so that each sum is a plain
//! count.
//!
//! If every turn of the board maps solutions to solutions, the classes are the mean, over the turns, of the pictures
//! that a turn leaves unchanged. But a rotation may break a hint, or need a piece that the box lacks. If `t` turns take
//! a picture to solutions, its share is `1 / t` for each turn that leaves it unchanged. And `1 / t` is the sum, over
//! each set `A` of the other `t - 1` turns, of `(-1)^|A| / (|A| + 1)`. Every such fraction is a whole number of
//! *twelfths*.

use std::sync::Arc;

use crate::count::levels::{Layout, Picks};
use crate::model::pool::{Pin, Pool};
use crate::model::puzzle::{Edges, Malformed, Puzzle, turned};
use crate::model::symmetry::Symmetry;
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
    /// Only the pictures that are still solutions after each of these numbers of quarter turns.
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
            // After a half turn that changes nothing, the two quarter turns give the same picture.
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
        let (cells, mut sorted) = (puzzle.grid.cells(), self.order.clone());
        sorted.sort_unstable();
        if !sorted.into_iter().eq(0..cells) {
            return Err(Malformed("a fill order must name every cell once"));
        }
        let strays = |pin: &Pin| {
            puzzle.reuses()
                || pin.piece >= puzzle.pieces.len()
                || pin.cell >= Some(cells)
                || pin.turns.iter().any(|&turns| turns > 3)
        };
        if self.pin.as_ref().is_some_and(strays) || !matches!(self.weight, None | Some(0 | 1 | 2 | 4)) {
            return Err(Malformed("a part names no piece, no cell, no turn or no weight"));
        }
        let fits = |&turns: &usize| turns < 4 && puzzle.grid.is_symmetric(turns);
        let turns_fit = self.fixed_by < 3 && self.hints_after.iter().chain([&self.fixed_by]).all(fits);
        if !turns_fit || !(self.is_tree() || (self.pin.is_none() && self.weight.is_some())) {
            return Err(Malformed("a part names a turn that it cannot make"));
        }
        Ok(())
    }

    /// A hinted piece is a kind of its own, held to one cell. That will not do where the board is folded, or where the
    /// copies of a kind limit those of its turned form. `layout` then applies the hints by their looks.
    pub fn pool(&self, puzzle: &Puzzle) -> Arc<Pool> {
        let compares_kinds = !self.is_tree() && !puzzle.variants.turn && puzzle.all_used().is_none();
        let hints = if self.fixed_by == 0 && !compares_kinds { puzzle.hints.clone() } else { Vec::new() };
        Arc::new(Pool::new(&Puzzle { hints, ..puzzle.clone() }, self.pin.as_ref()))
    }

    /// `None` where the pictures must be examined, or the frontier is too wide for levels.
    pub fn layout(&self, puzzle: &Puzzle, pool: &Pool) -> Option<Layout> {
        self.weight?;
        let mut hints = vec![Vec::new(); self.order.len()];
        puzzle.hints.iter().for_each(|&hint| hints[hint.cell].push(hint));
        let allowed = |cell: usize, edges: Edges| {
            self.hints_after.iter().chain([&0]).all(|&by| {
                let holds = |&hint: &_| puzzle.looks(hint).any(|look| look == turned(edges, by));
                hints[puzzle.grid.turned_cell(cell, by)].iter().all(holds)
            })
        };
        Layout::new(&Picks::new(pool, &self.order, (self.fixed_by, &self.hints_after), allowed))
    }
}
