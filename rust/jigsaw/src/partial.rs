//! The fullest board reached, for when time runs out.
//!
//! A search ends at the first cell that nothing fits, though many later cells could still be filled. So its path is
//! carried on past the gaps, and then improved: clear a small patch beside a gap, refill it, and keep it if no worse.

use std::sync::{Arc, Mutex};

use crate::exchange::locked;
use crate::pool::{Pool, TileId};
use crate::puzzle::facing;
use crate::rng::Rng;
use crate::route::{Picture, Route, Trail};

/// Tiles to look at in all: some tens of milliseconds, as this is done after the time limit.
const EFFORT: usize = 4_000_000;

/// The longest path that any thread has met.
#[derive(Default)]
pub struct Longest(Mutex<Option<Trail>>);

impl Longest {
    pub fn offer(&self, route: &Arc<Route>, path: &[TileId]) {
        let mut longest = locked(&self.0);
        if longest.as_ref().is_none_or(|(_, known)| known.len() < path.len()) {
            *longest = Some((route.clone(), path.to_vec()));
        }
    }

    pub fn take(&self) -> Option<Trail> {
        locked(&self.0).take()
    }
}

struct Filler<'a> {
    pool: &'a Pool,
    picture: Picture,
    left: Vec<u16>,
    rng: Rng,
    effort: usize,
}

impl Filler<'_> {
    fn set(&mut self, cell: usize, tile: Option<TileId>) {
        if let Some(old) = std::mem::replace(&mut self.picture[cell], tile) {
            self.left[self.pool.kind_of(old)] += 1;
        }
        if let Some(new) = tile {
            self.left[self.pool.kind_of(new)] -= 1;
        }
    }

    /// Put in an empty cell any tile that fits.
    fn fill(&mut self, cell: usize) {
        let (pool, neighbours) = (self.pool, self.pool.puzzle.grid.neighbours(cell));
        let needed: [_; 4] =
            std::array::from_fn(|side| Some(pool.joint(self.picture[neighbours[side]?]?, facing(side))));
        let fits = |&&tile: &&TileId| {
            self.left[pool.kind_of(tile)] > 0
                && (0..4).all(|side| needed[side].is_none_or(|joint| joint == pool.joint(tile, side)))
        };
        let domain = pool.domain(cell);
        let (later, sooner) = domain.split_at(self.rng.below(domain.len()));
        self.effort += domain.len() + 20;
        self.set(cell, sooner.iter().chain(later).find(fits).copied());
    }

    fn gaps(&self) -> Vec<usize> {
        (0..self.picture.len()).filter(|&cell| self.picture[cell].is_none()).collect()
    }
}

/// A board with at least as many pieces, all of them fitting. `order` is the one that the picture was filled in.
pub fn fuller(pool: &Pool, picture: &Picture, order: &[usize]) -> Picture {
    let mut filler = Filler { pool, picture: vec![None; picture.len()], left: pool.counts(), rng: Rng(0), effort: 0 };
    picture.iter().enumerate().for_each(|(cell, &tile)| filler.set(cell, tile));
    let hinted = pool.kinds.iter().filter_map(|kind| kind.cell);
    for cell in hinted.chain(order.iter().copied()) {
        if filler.picture[cell].is_none() && filler.effort < 4 * EFFORT {
            filler.fill(cell);
        }
    }
    let mut gaps = filler.gaps();
    while filler.effort < EFFORT && !gaps.is_empty() {
        let gap = gaps[filler.rng.below(gaps.len())];
        let mut patch: Vec<usize> = pool.puzzle.grid.neighbours(gap).into_iter().flatten().collect();
        filler.rng.shuffle(&mut patch);
        patch.truncate(1 + filler.rng.below(2));
        patch.retain(|&cell| filler.picture[cell].is_none_or(|tile| pool.kinds[pool.kind_of(tile)].cell.is_none()));
        patch.insert(0, gap);
        let before: Vec<_> = patch.iter().map(|&cell| filler.picture[cell]).collect();
        patch.iter().for_each(|&cell| filler.set(cell, None));
        patch.iter().for_each(|&cell| filler.fill(cell));
        if patch.iter().filter_map(|&cell| filler.picture[cell]).count() < before.iter().flatten().count() {
            patch.iter().for_each(|&cell| filler.set(cell, None));
            patch.iter().zip(before).for_each(|(&cell, tile)| filler.set(cell, tile));
        } else {
            gaps = filler.gaps();
            filler.effort += picture.len() / 4;
        }
    }
    filler.picture
}
