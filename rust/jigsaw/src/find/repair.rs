//! Filling the gaps in a board that cannot be finished as it stands.
//!
//! A move puts a tile in a gap, and takes out whatever is in its way: neighbours that do not match, and the same piece
//! if it lies elsewhere. A move that takes out one piece only shifts the gap, and gaps wander so until one can be filled
//! for nothing. Now and then a move takes out two, to get out of a corner.

use crate::model::pool::Picture;
use crate::model::pool::{Pool, TileId};
use crate::model::puzzle::facing;
use crate::model::rng::Rng;
use crate::walk::route::{Route, packed};

/// Tiles to look at in the first sweep. It covers any board of a few hundred pieces, and takes some milliseconds.
const SWEEP: usize = 8_000_000;

pub struct Repair<'a> {
    pool: &'a Pool,
    picture: Picture,
    gaps: Vec<usize>,
    left: Vec<u16>,
    rng: Rng,
    /// The fullest board met, and its gaps.
    pub fullest: Picture,
    pub fewest: usize,
}

impl<'a> Repair<'a> {
    /// A search ends at the first cell that nothing fits. This goes on past it, and fills what it can as it is.
    pub fn new(route: &'a Route, picture: Picture, seed: u64) -> Self {
        let (pool, mut left, mut effort) = (&*route.pool, route.pool.counts(), 0);
        picture.iter().flatten().for_each(|&tile| left[pool.kind_of(tile)] -= 1);
        let gaps = (0..picture.len()).filter(|&cell| picture[cell].is_none()).collect();
        let mut repair = Self { pool, picture, gaps, left, rng: Rng(seed), fullest: Vec::new(), fewest: usize::MAX };
        for cell in pool.kinds.iter().filter_map(|kind| kind.cell).chain(route.order()) {
            if effort < SWEEP && repair.picture[cell].is_none() {
                effort += repair.try_to_fill(cell, 0);
            }
        }
        repair.note_if_fullest();
        repair
    }

    /// Make moves until the board is full, or about `effort` tiles have been looked at.
    pub fn run(&mut self, mut effort: usize) {
        while effort > 0 && self.fewest > 0 {
            let cell = self.gaps[self.rng.below(self.gaps.len())];
            let in_the_way = if self.rng.below(30 + 4 * self.fewest) == 0 { 2 } else { 1 };
            effort = effort.saturating_sub(self.try_to_fill(cell, in_the_way));
            self.note_if_fullest();
        }
    }

    fn note_if_fullest(&mut self) {
        if self.gaps.len() < self.fewest {
            self.fullest.clone_from(&self.picture);
            self.fewest = self.gaps.len();
        }
    }

    /// Returns the effort that it took.
    fn try_to_fill(&mut self, cell: usize, in_the_way: u32) -> usize {
        if let Some(tile) = self.choose(cell, in_the_way) {
            self.put(cell, tile);
        }
        self.pool.domain(cell).len() + self.picture.len() / 4 + 20
    }

    /// A tile that has nothing in its way, or else a random one with `wanted` pieces in its way.
    fn choose(&mut self, cell: usize, wanted: u32) -> Option<TileId> {
        let (pool, neighbours) = (self.pool, self.pool.puzzle.grid.neighbours(cell));
        let beside: [_; 4] =
            std::array::from_fn(|side| Some(pool.joint(self.picture[neighbours[side]?]?, facing(side))));
        let (needed, filled) = (
            packed(beside.map(|joint| joint.unwrap_or(0))),
            packed(beside.map(|joint| 0x8000 * u16::from(joint.is_some()))),
        );
        let (mut chosen, mut ties) = (None, 0);
        for &id in pool.domain(cell) {
            let (tile, low) = (pool.tile(id), 0x7FFF_7FFF_7FFF_7FFF);
            let differences = packed(tile.joints) ^ needed;
            // The top bit of each joint that differs, and then those four bits added up.
            let mismatches = (((differences & low) + low) | differences) & filled;
            let in_the_way = ((mismatches >> 15).wrapping_mul(0x0001_0001_0001_0001) >> 48) as u32
                + u32::from(self.left[usize::from(tile.kind)] == 0);
            if in_the_way == 0 {
                return Some(id);
            }
            if in_the_way == wanted {
                ties += 1;
                chosen = chosen.filter(|_| self.rng.below(ties) > 0).or(Some(id));
            }
        }
        chosen
    }

    fn put(&mut self, cell: usize, tile: TileId) {
        let (pool, kind) = (self.pool, self.pool.kind_of(tile));
        for (side, neighbour) in pool.puzzle.grid.neighbours(cell).into_iter().enumerate() {
            let clashes = |&other: &usize| {
                self.picture[other].is_some_and(|theirs| pool.joint(theirs, facing(side)) != pool.joint(tile, side))
            };
            if let Some(other) = neighbour.filter(clashes) {
                self.take_out(other);
            }
        }
        if self.left[kind] == 0 {
            let (first, cells) = (self.rng.below(self.picture.len()), self.picture.len());
            let holds_it = |&other: &usize| self.picture[other].is_some_and(|theirs| pool.kind_of(theirs) == kind);
            self.take_out(
                (first..cells).chain(0..first).find(holds_it).expect("a kind with none left is on the board"),
            );
        }
        self.picture[cell] = Some(tile);
        self.left[kind] -= 1;
        self.gaps.retain(|&gap| gap != cell);
    }

    fn take_out(&mut self, cell: usize) {
        if let Some(tile) = self.picture[cell].take() {
            self.left[self.pool.kind_of(tile)] += 1;
            self.gaps.push(cell);
        }
    }
}
