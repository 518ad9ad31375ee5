//! Puzzles and plain walks for the tests of every folder.

use std::sync::Arc;

use crate::model::pool::Pool;
use crate::model::puzzle::facing;
use crate::model::rng::Rng;
use crate::walk::order::{self};
use crate::walk::route::{Path, Route};
use crate::walk::walker::{Halt, Walker};
use crate::{Edges, Grid, Hint, Puzzle, Usage, Variants, turned};

pub const USUAL: Variants = Variants { usage: Usage::Once, turn: true, border: true, first_paired: None };

/// The pieces of a random picture, row by row, as they lie in it.
pub fn picture(grid: &Grid, labels: usize, variants: Variants, rng: &mut Rng) -> Vec<Edges> {
    let mut pieces: Vec<Edges> = Vec::new();
    for cell in 0..grid.cells() {
        let neighbours = grid.neighbours(cell);
        pieces.push(std::array::from_fn(|side| match neighbours[side] {
            None if variants.border => 0,
            Some(other) if other < cell => variants.partner(pieces[other][facing(side)]),
            _ => 2 + rng.below(labels) as u16,
        }));
    }
    pieces
}

pub fn planted(rows: usize, cols: usize, labels: usize, variants: Variants, seed: u64) -> Puzzle {
    let (grid, mut rng) = (Grid::new(rows, cols, None).unwrap(), Rng(seed));
    let mut pieces = picture(&grid, labels, variants, &mut rng);
    rng.shuffle(&mut pieces);
    pieces.iter_mut().for_each(|edges| *edges = turned(*edges, rng.below(4) * usize::from(variants.turn)));
    Puzzle::new(grid, pieces, Vec::new(), variants).unwrap()
}

/// With that many scattered hints, of which every other one gives the turns.
pub fn hinted(rows: usize, cols: usize, labels: usize, variants: Variants, hints: usize, seed: u64) -> Puzzle {
    let (grid, mut rng) = (Grid::new(rows, cols, None).unwrap(), Rng(seed));
    let (picture, mut cells) = (picture(&grid, labels, variants, &mut rng), Vec::from_iter(0..grid.cells()));
    rng.shuffle(&mut cells);
    let turns = |piece: usize| piece % 4 * usize::from(variants.turn);
    let pieces = (0..cells.len()).map(|piece| turned(picture[cells[piece]], (4 - turns(piece)) % 4)).collect();
    let hint = |piece: usize| Hint { cell: cells[piece], piece, turns: (piece % 2 == 1).then(|| turns(piece)) };
    Puzzle::new(grid, pieces, (0..hints).map(hint).collect(), variants).unwrap()
}

pub fn short_rows(puzzle: &Puzzle) -> Route {
    Route::new(Arc::new(Pool::new(puzzle, None)), &order::short_rows(&puzzle.grid))
}

/// Every solution below a root, in order, and the placements made.
pub fn walked(route: &Route, root: &[u16]) -> (Vec<Path>, u64) {
    let (mut walker, mut solutions) = (Walker::new(route, root, route.len()), Vec::new());
    while walker.advance(route, u64::MAX) == Halt::Reached {
        solutions.push(walker.path().to_vec());
    }
    (solutions, walker.nodes)
}
