//! Which cells to empty, and the order in which to fill them.
//!
//! A board's mismatches lie where it was finished, with the last and least suitable pieces. Emptying those cells and
//! their surroundings gives the same pieces a new chance, in another order. Cells emptied elsewhere add fresh pieces.

use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::{Grid, facing};
use crate::model::rng::Rng;
use crate::tuning::{MOST_TEAR_CENTRES, ROWS_FILLED_BY_COLUMNS};
use crate::walk::order::{Shape, View};

/// Both cells of each mismatched joint.
pub fn mismatches(pool: &Pool, board: &Picture) -> Vec<[usize; 2]> {
    let joints = (0..board.len()).flat_map(|cell| [(cell, 1), (cell, 2)]);
    let mismatch = |(cell, side): (usize, usize)| {
        let other = pool.puzzle.grid.neighbours(cell)[side]?;
        (pool.joint(board[cell]?, side) != pool.joint(board[other]?, facing(side))).then_some([cell, other])
    };
    joints.filter_map(mismatch).collect()
}

/// A view whose rows lie along the board's shorter side.
pub fn any_view(grid: &Grid, rng: &mut Rng) -> View {
    let views: Vec<View> = View::all().filter(|view| view.size(grid).0 >= view.size(grid).1).collect();
    views[rng.below(views.len())]
}

/// The fill orders to choose from.
///
/// By rows, the last few rows by columns and the last corner in shrinking Ls: the scarce last pieces then lie close
/// together, with few joints to satisfy. Or in growing Ls, which refute a wrong start soonest where labels are many.
pub fn shapes(grid: &Grid) -> [Shape; 2] {
    [Shape::RowsThenLs(grid.rows.max(grid.cols).saturating_sub(ROWS_FILLED_BY_COLUMNS)), Shape::GrowingLs]
}

/// The empty cells, in that shape's order.
pub fn fill_order(pool: &Pool, board: &Picture, shape: Shape, view: View) -> Vec<usize> {
    let grid = &pool.puzzle.grid;
    let mut order = shape.order(grid, view);
    order.retain(|&cell| board[cell].is_none());
    // A hinted piece that may turn is placed right after its first neighbour, so that the others must suit it.
    let mut turns = vec![usize::MAX; grid.cells()];
    order.iter().enumerate().for_each(|(at, &cell)| turns[cell] = 2 * at);
    let mut keys = turns.clone();
    for cell in pool.kinds.iter().filter_map(|kind| kind.cell) {
        let neighbours = grid.neighbours(cell).into_iter().flatten();
        keys[cell] = neighbours.map(|other| turns[other].saturating_add(1)).fold(turns[cell], usize::min);
    }
    order.sort_by_key(|&cell| keys[cell]);
    order
}

/// Empty about `size` cells: those nearest to a few mismatches.
pub fn tear(pool: &Pool, board: &mut Picture, size: usize, rng: &mut Rng) {
    let (grid, joints) = (&pool.puzzle.grid, mismatches(pool, board));
    let centres = 1 + rng.below(MOST_TEAR_CENTRES);
    let centres: Vec<usize> = (0..centres).map(|_| joints[rng.below(joints.len())][rng.below(2)]).collect();
    let stretch = [2 + rng.below(4), 2 + rng.below(4)];
    let distance = |cell: usize, centre: usize| {
        let (down, across) =
            ((cell / grid.cols).abs_diff(centre / grid.cols), (cell % grid.cols).abs_diff(centre % grid.cols));
        (down * stretch[0]).max(across * stretch[1])
    };
    let mut cells: Vec<usize> = (0..grid.cells()).collect();
    cells.sort_by_cached_key(|&cell| centres.iter().map(|&centre| distance(cell, centre)).min());
    cells.into_iter().take(size).for_each(|cell| board[cell] = None);
}
