//! No border: grow patches from every piece, on any side, until one is as large as the board.
//!
//! A search from the corner repeats its work for every tile that might lie there. A patch need not know where it lies:
//! if it is part of the solution, then so is some patch that is one line wider, on the left or on the right. So this is
//! a beam of rectangles, which gains a column and a row by turns, as a square has the most joints to a piece.
//!
//! Two edges with a label that `n` unjoined edges have are true neighbours about once in `n` times. So the beam keeps
//! the patches with the least product of those numbers, and so starts where the labels are rarest. Where labels are many,
//! false patches die out after a few lines, and a narrow beam does the rest.
//!
//! A patch has no fixed cells, so it cannot be a row of a `Region`. Of `beam`, this shares only the selection.

use std::sync::Arc;

use rustc_hash::FxHashSet;
use tilewright_control::Stopped;

use crate::beam::keep_best;
use crate::model::grid::{BOTTOM, Grid, LEFT, RIGHT, TOP, facing};
use crate::model::index::packed;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::rng::mixed;
use crate::model::supply::Supply;
use crate::tuning::{
    GROWTH_CELL_COST, GROWTH_FIRST_WIDTH, GROWTH_LEAST_WIDTH, GROWTH_LINE_COST, GROWTH_MOST_FITTING, GROWTH_MOST_WIDTH,
    GROWTH_PLACEMENTS_PER_CELL, GROWTH_WIDE_CELLS,
};
use crate::walk::Check;
use crate::walk::order::{Shape, View};
use crate::walk::route::Route;

/// Units of score in a factor of e. Scores are integers, so that they do not depend on the order of the joints.
const SCALE: f64 = 1024.0;

#[derive(Clone, Copy)]
struct Rank {
    /// The logarithm of the chance that every joint is true.
    score: i32,
    /// Of the joints. It is the same for a patch that is turned as the board may be, so the beam keeps only one.
    hash: u64,
}

struct Patch {
    rank: Rank,
    /// Row by row.
    tiles: Vec<TileId>,
}

#[derive(Clone, Copy)]
struct Size {
    rows: usize,
    cols: usize,
}

impl Size {
    fn cells(self) -> usize {
        self.rows * self.cols
    }
}

/// Each size that the patches have when they gain a line, with the side that it is on or opposite to.
fn steps(board: &Grid) -> impl Iterator<Item = (Size, usize)> {
    let mut size = Size { rows: 1, cols: 1 };
    (2..board.rows + board.cols).map(move |_| {
        let (before, widens) = (size, size.cols < board.cols && (size.cols <= size.rows || size.rows == board.rows));
        *(if widens { &mut size.cols } else { &mut size.rows }) += 1;
        (before, if widens { RIGHT } else { BOTTOM })
    })
}

/// Of the beam of an attempt, for patches of that many cells. Small patches are few, and large ones are mostly true.
fn width(length: f64, cells: usize) -> usize {
    let (rising, falling) =
        ((cells as f64 / GROWTH_WIDE_CELLS.0).min(1.0), (GROWTH_WIDE_CELLS.1 / cells as f64).min(1.0));
    let share = rising * rising * falling * falling * falling;
    ((GROWTH_FIRST_WIDTH * length * length * share) as usize).max(GROWTH_LEAST_WIDTH)
}

/// How many tiles can be expected to match one given neighbour.
pub fn matching(pool: &Pool) -> f64 {
    let beside = |side| {
        let mut showing = vec![0; pool.puzzle.labels];
        pool.tiles.iter().for_each(|tile| showing[usize::from(tile.joints[facing(side)])] += 1);
        pool.tiles.iter().map(|tile| showing[usize::from(tile.joints[side])]).sum::<usize>()
    };
    (beside(RIGHT) + beside(BOTTOM)) as f64 / (2 * pool.tiles.len()) as f64
}

/// `None` if labels are so few that false patches never die out, or if the beam would be too wide.
pub fn cost(pool: &Pool, matching: f64, length: f64) -> Option<f64> {
    let suits = matching * matching <= GROWTH_MOST_FITTING * pool.tiles.len() as f64;
    let step = |(size, _): (Size, _)| {
        width(length, size.cells()) as f64 * (GROWTH_LINE_COST * matching + GROWTH_CELL_COST * size.cells() as f64)
    };
    let first_line = GROWTH_CELL_COST * matching * pool.tiles.len() as f64;
    (suits && GROWTH_FIRST_WIDTH * length * length <= GROWTH_MOST_WIDTH)
        .then(|| first_line + steps(&pool.puzzle.grid).map(step).sum::<f64>())
}

/// The best patch of the last size that had any, in the corner of the board.
pub fn attempt(pool: &Arc<Pool>, length: f64, check: &mut Check) -> Result<Picture, Stopped> {
    let (board, mut grower) = (&pool.puzzle.grid, Grower::new(pool));
    let routes = [TOP, RIGHT, BOTTOM, LEFT].map(|side| lines_towards(side, pool));
    let alone = |tile| Patch { rank: Rank { score: 0, hash: 0 }, tiles: vec![tile as TileId] };
    let (mut patches, mut cols): (Vec<Patch>, _) = ((0..pool.tiles.len()).map(alone).collect(), 1);
    for (size, side) in steps(board) {
        let line = if side == RIGHT { size.rows } else { size.cols };
        (grower.size, grower.width, grower.floor) = (size, width(length, size.cells() + line), i32::MIN);
        for patch in &patches {
            grower.tally(patch, -1);
            for side in [side, facing(side)] {
                grower.add_lines(patch, side, &routes[side]);
            }
            grower.tally(patch, 1);
            if grower.nodes > 1_000 || size.cells() > 100 {
                check(std::mem::take(&mut grower.nodes))?;
            }
        }
        if grower.children.is_empty() {
            break;
        }
        grower.keep_best(grower.width);
        grower.seen.clear();
        (patches, cols) = (std::mem::take(&mut grower.children), size.cols + usize::from(side == RIGHT));
    }
    check(grower.nodes)?;
    let mut picture = vec![None; board.cells()];
    let best = patches.iter().max_by_key(|patch| patch.rank.score).map_or(&[][..], |patch| &patch.tiles);
    best.iter().enumerate().for_each(|(at, &tile)| picture[at / cols * board.cols + at % cols] = Some(tile));
    Ok(picture)
}

/// A route that fills the board line by line, towards that side. Only its index is used: the first two cells of its
/// second line have the same filled neighbours as the first cell and every later cell of a patch's new line.
fn lines_towards(side: usize, pool: &Arc<Pool>) -> Route {
    let view = View { transposed: side == LEFT || side == RIGHT, from_bottom: side == TOP, from_right: side == LEFT };
    let board = &pool.puzzle.grid;
    Route::new(pool.clone(), &Shape::RowsThenLs(view.size(board).0).order(board, view))
}

/// The side on which a cell of a line touches the one before it. Lines start at the top or the left.
fn back(side: usize) -> usize {
    if side == LEFT || side == RIGHT { TOP } else { LEFT }
}

/// Adds a line to each patch of one size, in every way that fits.
struct Grower<'a> {
    pool: &'a Pool,
    supply: Supply,
    /// By tile and side, a random word for that edge of the piece.
    edge_words: Vec<[u64; 4]>,
    /// By the number of unjoined edges, what a joint takes from the score.
    penalties: Vec<i32>,
    /// Given the patch in hand: by kind, the unused copies; by stock, the unjoined edges.
    left: Vec<i16>,
    unjoined: Vec<i16>,
    /// The patch's tiles on the side that it grows on, and the new line so far.
    margin: Vec<TileId>,
    line: Vec<TileId>,
    size: Size,
    children: Vec<Patch>,
    /// The hashes of all that have been children.
    seen: FxHashSet<u64>,
    /// The children to keep, and a score that so many are known to reach.
    width: usize,
    floor: i32,
    /// The placements that this line may still take, and those not yet reported.
    budget: usize,
    nodes: u64,
}

impl<'a> Grower<'a> {
    fn new(pool: &'a Pool) -> Self {
        let (supply, board) = (Supply::new(pool), &pool.puzzle.grid);
        let words = |id: usize| {
            let tiles = &pool.kinds[pool.kind_of(id as TileId)].tiles;
            std::array::from_fn(|side| {
                let edge = if pool.puzzle.variants.turn { (side + id - tiles.start) % tiles.len() } else { side };
                let upright = board.rows != board.cols && side % 2 == 0;
                mixed((8 * tiles.start + 2 * edge + usize::from(upright) + 1) as u64)
            })
        };
        // An edge may also lie outside, which matters when few are left.
        let outside = board.outer_edges() as f64 / supply.stocks.len() as f64;
        let penalty = |edges: usize| (SCALE * libm::log(edges.saturating_sub(1) as f64 + outside)) as i32;
        let most = supply.stocks.iter().map(|stock| usize::from(stock.edges)).max().unwrap_or(0);
        Self {
            pool,
            edge_words: (0..pool.tiles.len()).map(words).collect(),
            penalties: (0..=most).map(penalty).collect(),
            left: pool.kinds.iter().map(|kind| kind.count() as i16).collect(),
            unjoined: supply.stocks.iter().map(|stock| stock.edges as i16).collect(),
            supply,
            margin: Vec::new(),
            line: Vec::new(),
            size: Size { rows: 1, cols: 1 },
            children: Vec::new(),
            seen: FxHashSet::default(),
            width: 0,
            floor: 0,
            budget: 0,
            nodes: 0,
        }
    }

    /// Take a patch's pieces and joints from what is left, with -1, or give them back, with 1.
    fn tally(&mut self, patch: &Patch, change: i16) {
        for (row, tiles) in patch.tiles.chunks_exact(self.size.cols).enumerate() {
            for (col, &tile) in tiles.iter().enumerate() {
                self.left[self.pool.kind_of(tile)] += change;
                self.tally_joint(tile, TOP, change * i16::from(row > 0));
                self.tally_joint(tile, LEFT, change * i16::from(col > 0));
            }
        }
    }

    /// Returns the larger of the two counts that it changes, as they were.
    fn tally_joint(&mut self, tile: TileId, side: usize, change: i16) -> usize {
        let stock = self.supply.stock_of[usize::from(tile)][side];
        let partner = self.supply.stocks[stock].partner;
        let before = self.unjoined[stock].max(self.unjoined[partner]);
        self.unjoined[stock] += change;
        self.unjoined[partner] += change;
        before as usize
    }

    fn add_lines(&mut self, patch: &Patch, side: usize, route: &Route) {
        let (Size { rows, cols }, board) = (self.size, &self.pool.puzzle.grid);
        let (step, cells, second_line) =
            if back(side) == TOP { (cols, rows, board.rows) } else { (1, cols, board.cols) };
        let first = [0, cols - 1, (rows - 1) * cols, 0][side];
        self.margin.clear();
        self.margin.extend((0..cells).map(|at| patch.tiles[first + at * step]));
        self.budget = GROWTH_PLACEMENTS_PER_CELL * cells;
        self.fill_line(patch, side, route, second_line);
    }

    /// It recurses once for each cell, and no line is longer than the side of the largest square board.
    fn fill_line(&mut self, patch: &Patch, side: usize, route: &Route, second_line: usize) {
        let Some(&inner) = self.margin.get(self.line.len()) else { return self.add_child(patch, side) };
        let mut joints = [0; 4];
        joints[facing(side)] = self.pool.joint(inner, side);
        joints[back(side)] = self.line.last().map_or(0, |&before| self.pool.joint(before, facing(back(side))));
        for entry in route.fitting(second_line + self.line.len().min(1), packed(joints)) {
            let kind = usize::from(entry.kind);
            if self.left[kind] > 0 && self.budget > 0 {
                (self.budget, self.nodes) = (self.budget - 1, self.nodes + 1);
                self.left[kind] -= 1;
                self.line.push(entry.tile);
                self.fill_line(patch, side, route, second_line);
                self.line.pop();
                self.left[kind] += 1;
            }
        }
    }

    /// Of the patch with its new line.
    fn rank(&mut self, Rank { mut score, mut hash }: Rank, side: usize) -> Rank {
        let (line, margin) = (std::mem::take(&mut self.line), std::mem::take(&mut self.margin));
        let inward = line.iter().zip(&margin).map(|(&tile, &inner)| (tile, facing(side), inner));
        let joints = inward.chain(line.windows(2).map(|pair| (pair[1], back(side), pair[0])));
        for (tile, side, neighbour) in joints.clone() {
            let words =
                self.edge_words[usize::from(tile)][side] ^ self.edge_words[usize::from(neighbour)][facing(side)];
            let edges = self.tally_joint(tile, side, -1);
            (score, hash) = (score - self.penalties[edges], hash.wrapping_add(mixed(words)));
        }
        joints.for_each(|(tile, side, _)| _ = self.tally_joint(tile, side, 1));
        (self.line, self.margin) = (line, margin);
        Rank { score, hash }
    }

    fn add_child(&mut self, patch: &Patch, side: usize) {
        let rank = self.rank(patch.rank, side);
        if rank.score < self.floor || !self.seen.insert(rank.hash) {
            return;
        }
        let mut tiles = Vec::with_capacity(patch.tiles.len() + self.line.len());
        let rows = patch.tiles.chunks_exact(self.size.cols).zip(self.line.chunks_exact(1));
        match side {
            TOP => [&self.line, &patch.tiles].iter().for_each(|part| tiles.extend_from_slice(part)),
            BOTTOM => [&patch.tiles, &self.line].iter().for_each(|part| tiles.extend_from_slice(part)),
            LEFT => rows.flat_map(|(row, end)| [end, row]).for_each(|part| tiles.extend_from_slice(part)),
            _ => rows.flat_map(|(row, end)| [row, end]).for_each(|part| tiles.extend_from_slice(part)),
        }
        self.children.push(Patch { rank, tiles });
        self.keep_best(2 * self.width);
    }

    fn keep_best(&mut self, if_more_than: usize) {
        if self.children.len() > if_more_than {
            self.floor = keep_best(&mut self.children, self.width, |child| child.rank.score);
        }
    }
}
