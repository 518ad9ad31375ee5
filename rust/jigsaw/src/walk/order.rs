//! Fill orders to choose from. Which gives the smallest tree depends on the puzzle, so they are priced by probing.
//!
//! In a *staircase* order the filled cells always form a staircase in one corner, so that a cell has at most two filled
//! neighbours and two empty ones. Only those suit the bulk walk. An outline takes the orders of its rectangle,
//! one connected part after another, which keeps them staircases.

use crate::model::grid::Grid;
use crate::model::pool::Pool;

pub type Order = Vec<usize>;

/// An order in a view of the board that starts at its top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// That many rows, and then the rest in shrinking Ls: its first row or column, whichever is shorter, in turn.
    RowsThenLs(usize),
    /// The same as `RowsThenLs(rows)`, but with the first `band` of those rows filled column by column.
    BandRowsThenLs {
        band: usize,
        rows: usize,
    },
    /// That many rows, and then the rest column by column.
    RowsThenColumns(usize),
    /// Ever larger squares in the corner, and then whole rows.
    GrowingLs,
    Diagonals,
}

/// Which corner is the top left, and whether rows and columns swap.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct View {
    pub from_bottom: bool,
    pub from_right: bool,
    pub transposed: bool,
}

impl View {
    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self { transposed: bits & 1 != 0, from_right: bits & 2 != 0, from_bottom: bits & 4 != 0 })
    }

    /// From the top left, with rows along the shorter side.
    pub fn plain(grid: &Grid) -> Self {
        Self { from_bottom: false, from_right: false, transposed: grid.cols > grid.rows }
    }

    pub fn size(self, grid: &Grid) -> (usize, usize) {
        if self.transposed { (grid.cols, grid.rows) } else { (grid.rows, grid.cols) }
    }

    fn cell(self, grid: &Grid, row: usize, col: usize) -> Option<usize> {
        let (row, col) = if self.transposed { (col, row) } else { (row, col) };
        let row = if self.from_bottom { grid.rows - 1 - row } else { row };
        grid.cell_at(row, if self.from_right { grid.cols - 1 - col } else { col })
    }
}

impl Shape {
    /// The shapes worth pricing in a view of that size, whole rows first.
    pub fn all((rows, cols): (usize, usize)) -> Vec<Self> {
        let mut shapes = vec![Self::RowsThenLs(rows), Self::GrowingLs, Self::Diagonals];
        let mut rests: Vec<usize> =
            [1, 2, 3, 4, 6, 8].map(|eighths| (cols * eighths).div_ceil(8).max(2).min(rows)).into();
        rests.dedup();
        shapes
            .extend(rests.iter().flat_map(|rest| [Self::RowsThenLs(rows - rest), Self::RowsThenColumns(rows - rest)]));
        shapes
    }

    pub fn order(self, grid: &Grid, view: View) -> Order {
        let (rows, cols) = view.size(grid);
        let mut cells: Vec<(usize, usize)> = (0..rows).flat_map(|row| (0..cols).map(move |col| (row, col))).collect();
        match self {
            Self::RowsThenColumns(first) => cells[first * cols..].sort_by_key(|&(_, col)| col),
            Self::GrowingLs => cells.sort_by_key(|&(row, col)| (row.max(col), row)),
            Self::Diagonals => cells.sort_by_key(|&(row, col)| row + col),
            Self::RowsThenLs(first) | Self::BandRowsThenLs { rows: first, .. } => {
                cells.truncate(first * cols);
                if let Self::BandRowsThenLs { band, .. } = self {
                    cells[..band.min(first) * cols].sort_by_key(|&(_, col)| col);
                }
                let (mut top, mut left) = (first, 0);
                while top < rows && left < cols {
                    if cols - left <= rows - top {
                        cells.extend((left..cols).map(|col| (top, col)));
                        top += 1;
                    } else {
                        cells.extend((top..rows).map(|row| (row, left)));
                        left += 1;
                    }
                }
            }
        }
        let order = cells.into_iter().filter_map(|(row, col)| view.cell(grid, row, col)).collect();
        if grid.is_rectangle() { order } else { by_component(grid, order) }
    }
}

/// The same order within each connected part, and the parts as they first appear in it.
fn by_component(grid: &Grid, mut order: Order) -> Order {
    let mut first = vec![0; order.len()];
    order.iter().enumerate().for_each(|(depth, &cell)| first[cell] = depth);
    for cells in grid.components(|_, _| true) {
        let earliest = cells.iter().map(|&cell| first[cell]).min().unwrap_or(0);
        cells.iter().for_each(|&cell| first[cell] = earliest);
    }
    order.sort_by_key(|&cell| first[cell]);
    order
}

/// Row by row, along the shorter side.
pub fn short_rows(grid: &Grid) -> Order {
    let view = View::plain(grid);
    Shape::RowsThenLs(view.size(grid).0).order(grid, view)
}

/// Always the cell with the fewest tiles likely to fit, so that the board grows out from its hints, or along its
/// outline.
pub fn most_constrained(pool: &Pool) -> Order {
    let grid = &pool.puzzle.grid;
    let labels = (pool.puzzle.labels - 1).max(2) as f64;
    let mut choices: Vec<f64> = (0..grid.cells()).map(|cell| pool.domain(cell).len() as f64).collect();
    let mut held = vec![false; grid.cells()];
    pool.kinds.iter().filter_map(|kind| kind.cell).for_each(|cell| held[cell] = true);
    let mut empty = short_rows(grid);
    let mut order = Vec::with_capacity(empty.len());
    while let Some(at) = (0..empty.len()).min_by(|&one, &other| choices[empty[one]].total_cmp(&choices[empty[other]])) {
        let cell = empty.remove(at);
        order.push(cell);
        // The domains already allow for a hinted neighbour, as far as its turn is known.
        let narrowing = if held[cell] { pool.domain(cell).len() as f64 } else { labels };
        grid.neighbours(cell).into_iter().flatten().for_each(|other| choices[other] /= narrowing.max(1.0));
    }
    order
}
