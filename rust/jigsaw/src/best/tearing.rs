//! Which cells to empty, for a large neighbourhood search.
//!
//! A board's mismatches lie where it was finished, with the last and least suitable pieces. Emptying those cells and
//! their surroundings gives the same pieces a new chance, in another order. Cells emptied elsewhere add fresh pieces.

use crate::beam::mismatched_joints;
use crate::model::pool::{Picture, Pool};
use crate::model::rng::Rng;
use crate::tuning::MOST_TEAR_CENTRES;

/// A board without the `size` cells that are nearest to a few of its mismatches. It must have some.
pub fn torn(pool: &Pool, board: &Picture, size: usize, rng: &mut Rng) -> Picture {
    let (grid, joints) = (&pool.puzzle.grid, mismatched_joints(pool, board));
    let centres = 1 + rng.below(MOST_TEAR_CENTRES);
    let centres: Vec<_> = (0..centres).map(|_| grid.place(joints[rng.below(joints.len())][rng.below(2)])).collect();
    let stretch = [(); 2].map(|()| 2 + rng.below(4));
    let distance = |(row, col): (usize, usize), &(down, across): &(usize, usize)| {
        (row.abs_diff(down) * stretch[0]).max(col.abs_diff(across) * stretch[1])
    };
    let (mut cells, mut board) = (Vec::from_iter(0..grid.cells()), board.clone());
    cells.sort_by_cached_key(|&cell| centres.iter().map(|centre| distance(grid.place(cell), centre)).min());
    cells.into_iter().take(size).for_each(|cell| board[cell] = None);
    board
}
