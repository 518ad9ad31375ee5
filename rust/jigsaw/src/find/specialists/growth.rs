//! No border: grow a patch from any piece, and let the patch find out where the board lies.
//!
//! A search from the corner repeats its work for every tile that might lie there. But where labels are many, a patch
//! that fits together and is more than a few pieces wide is almost surely part of the solution, wherever it lies. So
//! this starts from a random tile and adds whole lines, to the right and below, with backtracking. When a patch that is
//! large enough to trust can take no further line, that side must be the rim, and it grows the other way instead.

use tilewright_control::Stopped;

use crate::find::index::TilesByJoint;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::{BOTTOM, Grid, LEFT, RIGHT, TOP, facing};
use crate::model::rng::Rng;
use crate::tuning::{GROWTH_MOST_PLACEMENTS, GROWTH_PLACEMENT_COST, GROWTH_TRUSTED_BELOW};
use crate::walk::Check;

/// A rectangle on a canvas of twice the board's height and width, whose first piece is in the middle.
#[derive(Clone, Copy)]
struct Patch {
    /// The place of its top left cell on the canvas.
    corner: usize,
    size: Grid,
    /// The side that it must grow on, if the opposite one is the rim.
    turned_to: Option<usize>,
}

/// A line of cells beside a patch.
#[derive(Clone, Copy)]
struct Line {
    /// The side of the patch that it lies on.
    side: usize,
    first: usize,
    step: usize,
    cells: usize,
}

impl Patch {
    fn first(board: Grid) -> Self {
        Self { corner: board.rows * 2 * board.cols + board.cols, size: Grid { rows: 1, cols: 1 }, turned_to: None }
    }

    /// As near a square as the board allows, since that has the most joints to a piece. `None` once it is the board.
    fn next_side(self, board: Grid) -> Option<usize> {
        let (narrow, low) = (self.size.cols < board.cols, self.size.rows < board.rows);
        match self.turned_to {
            Some(LEFT) if narrow => Some(LEFT),
            Some(TOP) if low => Some(TOP),
            _ if narrow && (!low || self.size.cols <= self.size.rows) => Some(RIGHT),
            _ => low.then_some(BOTTOM),
        }
    }

    /// The line on that side, and the patch that includes it.
    fn extended(mut self, side: usize, board: Grid) -> (Line, Self) {
        let (stride, Grid { rows, cols }) = (2 * board.cols, self.size);
        let (step, cells) = if side == LEFT || side == RIGHT { (stride, rows) } else { (1, cols) };
        *(if side == LEFT || side == RIGHT { &mut self.size.cols } else { &mut self.size.rows }) += 1;
        let first = match side {
            RIGHT => self.corner + cols,
            BOTTOM => self.corner + rows * stride,
            LEFT => self.corner - 1,
            _ => self.corner - stride,
        };
        if side == LEFT || side == TOP {
            (self.corner, self.turned_to) = (first, Some(side));
        }
        (Line { side, first, step, cells }, self)
    }
}

/// What to expect of one first piece, if labels were independent.
pub struct Forecast {
    placements: f64,
    /// The pieces in a patch that can be trusted.
    trusted: usize,
}

impl Forecast {
    /// `None` where false patches are too many to get past.
    pub fn new(pool: &Pool) -> Option<Self> {
        let (board, index, tiles) = (pool.puzzle.grid, TilesByJoint::new(pool), pool.tiles.len() as f64);
        let matches = |side: usize| {
            let beside = pool.tiles.iter().map(|tile| index.showing(facing(side), tile.joints[side]).len());
            // Each tile has its true neighbour, which is no chance match.
            (beside.sum::<usize>() as f64 / tiles - 1.0).max(0.5) / tiles
        };
        let chance = (matches(RIGHT) + matches(BOTTOM)) / 2.0;
        let (mut patch, mut trusted) = (Patch::first(board), None);
        let (mut patches, mut commonest, mut placements) = (1.0, 1f64, 0.0);
        while let Some(side) = patch.next_side(board) {
            let (line, larger) = patch.extended(side, board);
            for at in 0..line.cells {
                let unused = 1.0 - (patch.size.cells() + at) as f64 / board.cells() as f64;
                patches *= tiles * unused * if at == 0 { chance } else { chance * chance };
                placements += patches;
            }
            if placements > GROWTH_MOST_PLACEMENTS {
                return None;
            }
            (patch, commonest) = (larger, commonest.max(patches));
            if patches < GROWTH_TRUSTED_BELOW * commonest {
                trusted.get_or_insert(patch.size.cells());
            }
            // The true patch is always there, and false ones branch off it.
            patches += 1.0;
        }
        Some(Self { placements, trusted: trusted? })
    }

    fn budget(&self) -> f64 {
        2.0 * self.placements + 10_000.0
    }

    /// Of an attempt of length 1.
    pub fn cost(&self) -> f64 {
        GROWTH_PLACEMENT_COST * self.budget()
    }
}

/// One cell of the search's stack.
#[derive(Clone, Copy)]
struct Frame<'a> {
    /// As it was before the line.
    patch: Patch,
    line: Line,
    /// The cell's place in the line.
    at: usize,
    untried: &'a [TileId],
}

struct Growth<'a> {
    pool: &'a Pool,
    index: &'a TilesByJoint,
    trusted: usize,
    canvas: Vec<TileId>,
    left: Vec<u16>,
    /// The placements that it may still make.
    budget: u64,
}

/// Try first tiles, in a random order, for as long as the budget lasts.
pub fn attempt(
    pool: &Pool,
    forecast: &Forecast,
    length: f64,
    rng: &mut Rng,
    check: &mut Check,
) -> Result<Option<Picture>, Stopped> {
    let (index, canvas) = (&TilesByJoint::new(pool), vec![0; 4 * pool.puzzle.grid.cells()]);
    let budget = (forecast.budget() * length) as u64;
    let mut growth = Growth { pool, index, trusted: forecast.trusted, canvas, left: Vec::new(), budget };
    let mut firsts: Vec<TileId> = (0..pool.tiles.len() as TileId).collect();
    rng.shuffle(&mut firsts);
    for first in firsts {
        let picture = growth.from(first, check)?;
        if picture.is_some() || growth.budget == 0 {
            return Ok(picture);
        }
    }
    Ok(None)
}

impl<'a> Growth<'a> {
    fn from(&mut self, first: TileId, check: &mut Check) -> Result<Option<Picture>, Stopped> {
        let (pool, board) = (self.pool, self.pool.puzzle.grid);
        let (patch, mut nodes) = (Patch::first(board), 1);
        (self.canvas[patch.corner], self.left) = (first, pool.counts());
        self.left[pool.kind_of(first)] -= 1;
        let mut stack: Vec<Frame> = patch.next_side(board).map(|side| self.begin(patch, side)).into_iter().collect();
        while let Some(frame) = stack.last_mut().filter(|_| self.budget > 0) {
            let (tile, Frame { patch, line, at, .. }) = (self.next_fitting(frame), *frame);
            let Some(tile) = tile else {
                stack.pop();
                let may_turn = matches!(line.side, RIGHT | BOTTOM) && patch.size.cells() >= self.trusted;
                if at == 0 && may_turn {
                    stack.push(self.begin(patch, facing(line.side)));
                } else if let Some(Frame { line, at, .. }) = stack.last() {
                    self.left[pool.kind_of(self.canvas[line.first + at * line.step])] += 1;
                }
                continue;
            };
            self.canvas[line.first + at * line.step] = tile;
            self.left[pool.kind_of(tile)] -= 1;
            (self.budget, nodes) = (self.budget - 1, nodes + 1);
            if nodes == 1_000 {
                check(std::mem::take(&mut nodes))?;
            }
            if at + 1 < line.cells {
                stack.push(self.frame(patch, line, at + 1));
                continue;
            }
            let patch = patch.extended(line.side, board).1;
            let Some(side) = patch.next_side(board) else {
                let tile = |cell: usize| Some(self.canvas[patch.corner + cell + cell / board.cols * board.cols]);
                return check(nodes).map(|()| Some((0..board.cells()).map(tile).collect()));
            };
            stack.push(self.begin(patch, side));
        }
        check(nodes).map(|()| None)
    }

    fn begin(&self, patch: Patch, side: usize) -> Frame<'a> {
        self.frame(patch, patch.extended(side, self.pool.puzzle.grid).0, 0)
    }

    /// Its candidates are the tiles that match the patch.
    fn frame(&self, patch: Patch, line: Line, at: usize) -> Frame<'a> {
        let (place, stride) = (line.first + at * line.step, 2 * self.pool.puzzle.grid.cols);
        let inner = match line.side {
            RIGHT => place - 1,
            BOTTOM => place - stride,
            LEFT => place + 1,
            _ => place + stride,
        };
        let untried = self.index.showing(facing(line.side), self.pool.joint(self.canvas[inner], line.side));
        Frame { patch, line, at, untried }
    }

    /// The next candidate that is unused, and matches the cell before it in the line.
    fn next_fitting(&self, frame: &mut Frame) -> Option<TileId> {
        let Frame { line, at, untried, .. } = *frame;
        let back = if line.step == 1 { LEFT } else { TOP };
        let needed =
            at.checked_sub(1).map(|at| self.pool.joint(self.canvas[line.first + at * line.step], facing(back)));
        let fits = |&tile: &TileId| {
            needed.is_none_or(|joint| self.pool.joint(tile, back) == joint) && self.left[self.pool.kind_of(tile)] > 0
        };
        let found = untried.iter().position(fits)?;
        frame.untried = &untried[found + 1..];
        Some(untried[found])
    }
}
