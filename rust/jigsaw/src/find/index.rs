//! The tiles that show a given joint on a given side.
//!
//! A route indexes tiles for one fill order. A repair fills cells in no set order, and uses this instead: one filled
//! neighbour leaves a short list, which is then filtered by the others.

use crate::model::pool::{Pool, TileId};
use crate::model::puzzle::Label;

pub struct TilesByJoint {
    /// By joint and side, where its stretch of `tiles` starts.
    starts: Vec<usize>,
    tiles: Vec<TileId>,
}

impl TilesByJoint {
    pub fn new(pool: &Pool) -> Self {
        let places = |id: usize| (0..4).map(move |side| place(side, pool.tiles[id].joints[side]));
        // A counting sort, in which each stretch is filled from its end.
        let mut starts = vec![0; 4 * pool.puzzle.labels + 1];
        (0..pool.tiles.len()).flat_map(places).for_each(|at| starts[at] += 1);
        (1..starts.len()).for_each(|at| starts[at] += starts[at - 1]);
        let mut tiles = vec![0; 4 * pool.tiles.len()];
        for id in (0..pool.tiles.len()).rev() {
            for at in places(id) {
                starts[at] -= 1;
                tiles[starts[at]] = id as TileId;
            }
        }
        Self { starts, tiles }
    }

    pub fn showing(&self, side: usize, joint: Label) -> &[TileId] {
        &self.tiles[self.starts[place(side, joint)]..self.starts[place(side, joint) + 1]]
    }
}

fn place(side: usize, joint: Label) -> usize {
    4 * usize::from(joint) + side
}
