//! Repairing the scores after a change to a rectangle.
//!
//! A board reaches right and down from its cell, so a change can only matter level with it or above, and level with it
//! or to the left. A score depends on three others: to the right, below, and diagonally below. So a row can change only
//! over the changes in the row below, one cell further left, and on leftward from a cell that has itself changed.
//! Both repairs go up the rows over just that *window*, a line at a time, and stop at a row in which nothing changed.
//!
//! ```text
//! . . . . . . .      # the rectangle
//! . x x . . . .      x the scores that changed
//! . . x x x . .      . the scores that did not
//! . x x # # . .
//! . . x # # . .
//! ```

use std::ops::Range;

use tilewright_vector::{LANES, Lanes, prefetch};

use super::grid::{CellGrid, lanes_among, lanes_before};
use super::tree::ScoreTree;
use crate::sheet::Rectangle;
use crate::tuning::ROWS_AHEAD;

/// Each lane's own number.
const NUMBERS: [u16; LANES] = {
    let (mut numbers, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        numbers[lane] = lane as u16;
        lane += 1;
    }
    numbers
};

/// A load from `LANES - n` gives 0 in the first `n` lanes, and the largest value in the rest.
const STEP: [[u16; LANES]; 2] = [[0; LANES], [u16::MAX; LANES]];

/// Repair the lines of a window from right to left, and go on while a line's first score changes. `repair` takes a
/// line's start and returns the lanes that it changed. The result spans the changes, and is empty if there are none.
#[inline(always)]
fn leftward(window: Range<usize>, mut repair: impl FnMut(usize) -> u32) -> Range<usize> {
    let (mut start, mut first, mut end) = ((window.end - 1) / LANES * LANES, 0, 0);
    loop {
        let changed = repair(start);
        if changed != 0 {
            first = start + changed.trailing_zeros() as usize;
            end = end.max(start + LANES - changed.leading_zeros() as usize);
        }
        if start <= window.start && (changed & 1 == 0 || start == 0) {
            return first..end;
        }
        start -= LANES;
    }
}

/// Some places, and the one before them.
#[inline(always)]
fn widened(places: Range<usize>) -> Range<usize> {
    places.start.saturating_sub(1)..places.end
}

/// The same columns, a row higher.
#[inline(always)]
fn above(places: Range<usize>, stride: usize) -> Range<usize> {
    places.start - stride..places.end - stride
}

/// A repair asks for memory some rows ahead, which leaves out the rows that it starts with. It may go `up` rows higher
/// than the rectangle.
#[inline(always)]
fn prefetch_first_rows(tree: &ScoreTree, grid: &CellGrid, area: Rectangle, up: usize) {
    let mut at = grid.places(area.row + area.rows - 1, area).start;
    for _ in 0..ROWS_AHEAD.min(area.rows + up) {
        tree.prefetch(at);
        tree.prefetch(at.wrapping_sub(up.min(LANES)));
        at = at.wrapping_sub(grid.stride);
    }
}

/// Make a rectangle's scores 0, and shrink the boards that reached into it.
///
/// A board that starts `up` rows above the rectangle and `back` columns before it misses it just when its side is at
/// most `max(up, back)`. So that caps the score, and no score depends on another. None above it exceeds `highest`.
#[inline(always)]
pub fn remove<L: Lanes>(tree: &mut ScoreTree, grid: &CellGrid, area: Rectangle, highest: usize) {
    prefetch_first_rows(tree, grid, area, highest);
    let mut changed = 0..0;
    for row in (area.row..area.row + area.rows).rev() {
        let places = grid.places(row, area);
        changed = cap_row::<L>(tree, grid.stride, widened(places.clone()), places, 0);
    }
    for up in 1..=area.row.min(highest.saturating_sub(1)) {
        if changed.is_empty() {
            break;
        }
        let window = widened(above(changed, grid.stride));
        changed = cap_row::<L>(tree, grid.stride, window, grid.places(area.row - up, area), up as u16);
    }
}

/// `places` are the rectangle's columns in this row. A lane from an earlier row is never changed: its board ends within
/// its own row, and so is shorter than the way from it to `places`.
#[inline(always)]
fn cap_row<L: Lanes>(
    tree: &mut ScoreTree,
    stride: usize,
    window: Range<usize>,
    places: Range<usize>,
    up: u16,
) -> Range<usize> {
    leftward(
        window,
        #[inline(always)]
        |start| {
            tree.prefetch(start.wrapping_sub(ROWS_AHEAD * stride));
            let back = L::splat(places.start.saturating_sub(start) as u16).minus(L::load(&NUMBERS, 0));
            let beyond = L::load(STEP.as_flattened(), LANES - (places.end - start).min(LANES));
            let (old, cap) = (L::load(tree.entries, start), back.max(L::splat(up)).max(beyond));
            tree.lower(start, old.min(cap));
            old.exceeds(cap)
        },
    )
}

/// Score a rectangle afresh from its colours and marks, and then whatever that changes.
#[inline(always)]
pub fn rescore<L: Lanes>(tree: &mut ScoreTree, grid: &CellGrid, area: Rectangle) {
    prefetch_first_rows(tree, grid, area, tree.bound().into());
    let mut changed = 0..0;
    for row in (0..area.row + area.rows).rev() {
        let fresh = if row >= area.row { grid.places(row, area) } else { 0..0 };
        let window = if changed.is_empty() { fresh.clone() } else { above(changed, grid.stride) };
        if window.is_empty() {
            break;
        }
        changed = rescore_row::<L>(tree, grid, row, widened(window), fresh.clone());
        // A new colour matters to the row above even where the score is as it was.
        if !fresh.is_empty() {
            changed = if changed.is_empty() { fresh } else { changed.start.min(fresh.start)..fresh.end };
        }
    }
}

/// Apply the recurrence to a window of a row. Outside `fresh`, a cell can be in a board just if its old score is not 0.
///
/// Leaving out the neighbour to the right gives each cell a cap that depends only on the row below. The score is then
/// `min(cap, 1 + the score to the right)`, which unrolls to the least `cap + distance` from the cell onward.
#[inline(always)]
pub fn rescore_row<L: Lanes>(
    tree: &mut ScoreTree,
    grid: &CellGrid,
    row: usize,
    window: Range<usize>,
    fresh: Range<usize>,
) -> Range<usize> {
    let (places, numbers, zero) = (grid.places(row, grid.whole()), L::load(&NUMBERS, 0), L::splat(0));
    let mut right = L::splat(tree.entries[window.end.next_multiple_of(LANES)]);
    leftward(
        window.start.max(places.start)..window.end,
        #[inline(always)]
        |start| {
            let ahead = start.wrapping_sub(ROWS_AHEAD * grid.stride);
            tree.prefetch(ahead);
            prefetch(&grid.phases.0, ahead / LANES);
            let (old, in_row) = (L::load(tree.entries, start), lanes_among(&places, start));
            let (mut usable, fresh) = (old.differs(zero), lanes_among(&fresh, start));
            if fresh != 0 {
                usable = usable & !fresh | fresh & grid.usable(start);
            }
            let mut cap = L::splat(1);
            if row + 1 < grid.rows && in_row != 0 {
                let below = start + grid.stride;
                let least_below = L::load(tree.entries, below).min(L::load(tree.entries, below + 1));
                cap = cap.plus(least_below.keep(blocks(grid, start) & lanes_before(places.end - 1, start)));
            }
            let onward = cap.keep(usable).plus(numbers).least_onward();
            let scores = onward.min(right.plus(L::splat(LANES as u16))).minus(numbers);
            right = scores.first();
            let new = if in_row == u32::MAX { scores } else { scores.keep(in_row).max(old.keep(!in_row)) };
            tree.replace(start, new);
            new.differs(old)
        },
    )
}

/// Score a fresh sheet whose rows are so short that a line holds several, which would each rewrite it.
///
/// The recurrence is applied to all of a line at once. Each round makes the scores right up to one more, and no score
/// exceeds the width.
#[inline(always)]
pub fn score_narrow_line<L: Lanes>(tree: &mut ScoreTree, grid: &CellGrid, start: usize) {
    let (cols, cells) = (grid.cols, grid.rows * grid.cols);
    let last_column = (cols - 1 - start % cols..LANES).step_by(cols).fold(0, |lanes, lane| lanes | 1 << lane);
    let linked = blocks(grid, start) & !last_column & lanes_before(cells - cols, start);
    let usable = grid.usable(start) & lanes_before(cells, start);
    for _ in 0..cols {
        let below = L::load(tree.entries, start + cols).min(L::load(tree.entries, start + cols + 1));
        let least = below.min(L::load(tree.entries, start + 1));
        least.keep(linked).plus(L::splat(1)).keep(usable).store(tree.entries, start);
    }
    tree.replace(start, L::load(tree.entries, start));
}

/// The lanes of the line at `start` whose phase is that of the three cells to the right and below.
#[inline(always)]
fn blocks(grid: &CellGrid, start: usize) -> u32 {
    let (here, below) = (grid.phases.from(start), grid.phases.from(start + grid.stride));
    !((here ^ below) | (here ^ below) >> 1 | (here ^ here >> 1)) as u32
}
