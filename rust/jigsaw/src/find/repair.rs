//! Filling the gaps in a board that cannot be finished as it stands.
//!
//! A move puts a tile in a gap, and takes out whatever is in its way: neighbours that do not match, and the same piece
//! if it lies elsewhere. A move that takes out one piece only shifts the gap, and gaps wander so until one can be filled
//! for nothing. Now and then a move takes out two, to get out of a corner.

use crate::model::grid::facing;
use crate::model::index::Index;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::Label;
use crate::model::rng::Rng;
use crate::tuning::{REPAIR_EFFORT, REPAIR_TWO_OUT_EVERY};

pub struct Repair<'a> {
    pool: &'a Pool,
    /// By side, the tiles that show each joint there.
    showing: [Index<TileId>; 4],
    picture: Picture,
    gaps: Vec<usize>,
    left: Vec<u16>,
    rng: Rng,
    /// The fullest board met, and its gaps.
    pub fullest: Picture,
    pub fewest_gaps: usize,
    /// Placements made.
    pub nodes: u64,
}

impl<'a> Repair<'a> {
    /// A search ends at the first cell that nothing fits. This goes on past it, and fills what it can as it is.
    pub fn new(pool: &'a Pool, picture: Picture, seed: u64) -> Self {
        let by_joint = |side: usize| (0..pool.tiles.len() as TileId).map(move |id| (pool.joint(id, side).into(), id));
        let (showing, mut left) = (std::array::from_fn(|side| Index::new(u64::MAX, by_joint(side))), pool.counts());
        let mut effort = 0;
        picture.iter().flatten().for_each(|&tile| left[pool.kind_of(tile)] -= 1);
        let gaps = (0..picture.len()).filter(|&cell| picture[cell].is_none()).collect();
        let (fullest, fewest_gaps) = (Vec::new(), usize::MAX);
        let mut repair = Self { pool, showing, picture, gaps, left, rng: Rng(seed), fullest, fewest_gaps, nodes: 0 };
        for cell in pool.kinds.iter().filter_map(|kind| kind.cell).chain(0..repair.picture.len()) {
            if effort < 8 * REPAIR_EFFORT && repair.picture[cell].is_none() {
                effort += repair.try_to_fill(cell, 0);
            }
        }
        repair.note_if_fullest();
        repair
    }

    /// Make moves until the board is full, or about `effort` tiles have been looked at.
    pub fn run(&mut self, mut effort: usize) {
        while effort > 0 && self.fewest_gaps > 0 {
            let cell = self.gaps[self.rng.below(self.gaps.len())];
            let rarity = REPAIR_TWO_OUT_EVERY.0 + REPAIR_TWO_OUT_EVERY.1 * self.fewest_gaps;
            let in_the_way = if self.rng.below(rarity) == 0 { 2 } else { 1 };
            effort = effort.saturating_sub(self.try_to_fill(cell, in_the_way));
            self.note_if_fullest();
        }
    }

    fn note_if_fullest(&mut self) {
        if self.gaps.len() < self.fewest_gaps {
            self.fullest.clone_from(&self.picture);
            self.fewest_gaps = self.gaps.len();
        }
    }

    /// Put in a tile that has nothing in its way, or else a random one with `wanted` pieces in its way. Returns the
    /// effort that it took.
    fn try_to_fill(&mut self, cell: usize, wanted: usize) -> usize {
        let (pool, neighbours) = (self.pool, self.pool.puzzle.grid.neighbours(cell));
        let needed: [Option<Label>; 4] =
            std::array::from_fn(|side| Some(pool.joint(self.picture[neighbours[side]?]?, facing(side))));
        // A tile that clashes with at most `wanted` neighbours matches one of any `wanted + 1` of them.
        let filled = (0..4).filter_map(|side| Some((side, needed[side]?))).take(wanted + 1);
        let domain = pool.domain(cell);
        let tries_domain = filled.clone().count() <= wanted || domain.len() * pool.puzzle.labels < pool.tiles.len();
        let matching = filled.filter(|_| !tries_domain).flat_map(|(side, joint)| self.showing[side].get(joint.into()));
        // The effort starts at what `put` takes, which looks through the board.
        let (mut chosen, mut ties, mut effort) = (None, 0, self.picture.len() / 8 + 40);
        for &id in matching.chain(if tries_domain { domain } else { &[] }) {
            effort += 1;
            let tile = pool.tile(id);
            let clashes = (0..4).filter(|&side| needed[side].is_some_and(|joint| joint != tile.joints[side])).count();
            let in_the_way = clashes + usize::from(self.left[usize::from(tile.kind)] == 0);
            if (in_the_way == 0 || in_the_way == wanted) && domain.binary_search(&id).is_ok() {
                (ties, effort) = (ties + 1, effort + 8);
                if in_the_way == 0 || self.rng.below(ties) == 0 {
                    chosen = Some(id);
                }
                if in_the_way == 0 {
                    break;
                }
            }
        }
        if let Some(tile) = chosen {
            self.put(cell, tile);
        }
        effort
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
        self.nodes += 1;
        self.gaps.retain(|&gap| gap != cell);
    }

    fn take_out(&mut self, cell: usize) {
        if let Some(tile) = self.picture[cell].take() {
            self.left[self.pool.kind_of(tile)] += 1;
            self.gaps.push(cell);
        }
    }
}
