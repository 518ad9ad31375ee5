//! One beam that allows mismatches, over the empty cells of a board.

use tilewright_control::{Control, Stopped};

use crate::beam::{Beam, Region, Terms};
use crate::model::pool::{Picture, Pool};
use crate::model::rng::{Rng, mixed};
use crate::model::supply::Supply;
use crate::tuning::*;
use crate::walk::order::{Shape, View};

pub struct Refilled {
    /// The best board and its mismatches, if any was within the allowance.
    pub board: Option<(Picture, usize)>,
    /// Every filling was weighed, so none is better.
    pub is_exhaustive: bool,
    /// The boards extended, and the same with the compiling reckoned in.
    pub placements: u64,
    pub work: u64,
}

/// The seed chooses the corner to start from, and shakes the ranking a little.
pub fn refill(model: (&Pool, &Supply), board: Picture, terms: Terms, control: &Control) -> Result<Refilled, Stopped> {
    let grid = &model.0.puzzle.grid;
    let along_the_shorter_side: Vec<View> = View::all().filter(|view| view.size(grid).0 >= view.size(grid).1).collect();
    let view = along_the_shorter_side[Rng(terms.seed).below(along_the_shorter_side.len())];
    // By rows, the last few rows by columns and the last corner in shrinking Ls: the scarce last pieces then lie close
    // together, with few joints to satisfy.
    let band = if terms.width >= LEAST_WIDTH_TO_START_BY_COLUMNS { ROWS_FILLED_BY_COLUMNS } else { 0 };
    let shape = Shape::BandRowsThenLs { band, rows: view.size(grid).0.saturating_sub(ROWS_FILLED_BY_COLUMNS) };
    let shake = |kind: usize| SEED_SHAKE * f64::from(mixed(terms.seed ^ kind as u64) as u8) / 256.0;
    let region = control.granted(Region::new(model, board, &shape.order(grid, view), BEST_PRICES, shake))?;
    let mut beam = Beam::new(&region, terms, control)?;
    while beam.depth() < region.cells() && beam.extend(Some(1.0), control)? {}
    let board = beam.leader().filter(|_| beam.depth() == region.cells());
    let work = beam.work + WORK_TO_COMPILE_A_CELL * region.cells() as u64 + grid.cells() as u64;
    Ok(Refilled { board, is_exhaustive: beam.is_exhaustive, placements: beam.work, work })
}
