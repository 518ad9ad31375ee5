//! The score matrix: for every cell, the side of the largest board of uncut cells that starts there.
//!
//! The scores lie in a [`tree`] of maxima, which finds the next cut. After a cut or an edit, [`repair`] rewrites only
//! the scores that can have changed. No method returns or stops with a repair half done, so a matrix is always right.

mod fit;
mod grid;
mod jobs;
mod repair;
mod tree;

use tilewright_control::{Control, Kernel, Zeroed};
use tilewright_vector::dispatch;

use crate::error::Error;
use crate::meter::{Meter, metered};
use crate::record::CutRecord;
use crate::sheet::{Pattern, Rectangle, Sheet};
use crate::sizes::Sizes;
use fit::{Everywhere, First, Footprint, Nearest};
use grid::CellGrid;
pub use jobs::Edit;
use jobs::{CuttingSome, Editing, Highest, Marking, Scoring};
use tree::Levels;

/// So no score passes 2^15, and 16 bits hold one with room to add to it.
const MOST_CELLS: u64 = 1 << 30;

pub struct Matrix {
    grid: CellGrid,
    levels: Levels,
    kernel: Kernel,
}

/// Make every cut on a matrix of the sheet. Single cells are counted, but not listed.
pub fn cut(
    sheet: &Sheet,
    pattern: Pattern,
    sizes: Sizes,
    record: &mut CutRecord,
    meter: &mut Meter,
) -> Result<(), Error> {
    let (mut matrix, mut reported) = (Matrix::scored(sheet, None, pattern, meter)?, 0);
    while matrix.cut_some(sizes, record)? {
        meter.control().add_nodes(record.cuts() - reported);
        reported = record.cuts();
        meter.reach(record.cells() as f64 / sheet.cells() as f64);
        meter.check()?;
    }
    Ok(())
}

impl Matrix {
    /// Score a sheet. The 1s of `cut`, which must be of the same size, are the cells that are cut already.
    pub fn new(sheet: &Sheet, cut: Option<&Sheet>, pattern: Pattern, control: &Control) -> Result<Self, Error> {
        assert!(cut.is_none_or(|cut| (cut.rows, cut.cols) == (sheet.rows, sheet.cols)));
        metered(control, sheet.cells(), |meter| Self::scored(sheet, cut, pattern, meter))
    }

    fn scored(sheet: &Sheet, cut: Option<&Sheet>, pattern: Pattern, meter: &mut Meter) -> Result<Self, Error> {
        if sheet.cells() > MOST_CELLS {
            return Err(Error::TooLarge);
        }
        let mut matrix = Self::blank(sheet.rows, sheet.cols, pattern, meter.control().kernel)?;
        matrix.grid.read(sheet, cut, meter)?;
        dispatch(matrix.kernel, Scoring(matrix.levels.tree(), &matrix.grid, meter))?;
        Ok(matrix)
    }

    fn blank(rows: usize, cols: usize, pattern: Pattern, kernel: Kernel) -> Result<Self, Error> {
        let grid = CellGrid::new(rows, cols, pattern)?;
        Ok(Self { levels: Levels::new(rows * grid.stride)?, grid, kernel })
    }

    pub fn try_clone(&self) -> Result<Self, Error> {
        let mut copy = Self::blank(self.grid.rows, self.grid.cols, self.grid.pattern, self.kernel)?;
        copy.grid.phases.0.copy_from_slice(&self.grid.phases.0);
        copy.grid.marked.0.copy_from_slice(&self.grid.marked.0);
        copy.levels.tree().entries.copy_from_slice(self.levels.entries());
        Ok(copy)
    }

    /// The colours and the cells that are cut, each as a sheet's bits: what `new` makes an equal matrix from.
    pub fn save(&mut self) -> Result<[Vec<u8>; 2], Error> {
        dispatch(self.kernel, Marking(self.levels.tree(), &mut self.grid));
        Ok([self.grid.colours()?, self.grid.marks()?])
    }

    pub fn whole(&self) -> Rectangle {
        self.grid.whole()
    }

    /// How far apart the rows are in `scores`.
    pub fn stride(&self) -> usize {
        self.grid.stride
    }

    /// Row by row. They stay at one address for as long as the matrix lives, even if it is moved.
    pub fn scores(&self) -> &[u16] {
        &self.levels.entries()[..self.grid.rows * self.grid.stride]
    }

    /// No score is higher, though none may be so high.
    pub fn bound(&self) -> usize {
        self.levels.bound()
    }

    /// Whether a rectangle has cells, and all of them on the sheet.
    pub fn holds(&self, area: Rectangle) -> bool {
        let fits = |start: usize, len: usize, most: usize| start < most && (1..=most - start).contains(&len);
        fits(area.row, area.rows, self.grid.rows) && fits(area.col, area.cols, self.grid.cols)
    }

    /// Change a rectangle that the matrix `holds`. The time is in proportion to it and to the scores that change.
    pub fn edit(&mut self, edit: Edit, area: Rectangle) {
        assert!(self.holds(area));
        dispatch(self.kernel, Editing(self.levels.tree(), &mut self.grid, edit, area));
    }

    /// The topmost and then leftmost of the largest boards.
    pub fn largest(&mut self) -> Option<Rectangle> {
        let at = dispatch(self.kernel, Highest(self.levels.tree()))?;
        let side = self.scores()[at].into();
        Some(Rectangle { row: at / self.grid.stride, col: at % self.grid.stride, rows: side, cols: side })
    }

    /// The topmost and then leftmost rectangle of a size that could be cut, or the nearest to a cell of the sheet.
    pub fn find(&mut self, rows: usize, cols: usize, near: Option<(usize, usize)>) -> Option<Rectangle> {
        let shape = self.shape(rows, cols)?;
        let (row, col) = match near {
            None => dispatch(self.kernel, First(self.levels.tree(), &self.grid, shape))?,
            Some(near) => dispatch(self.kernel, Nearest(self.levels.tree(), &self.grid, shape, near))?,
        };
        Some(Rectangle { row, col, rows, cols })
    }

    /// A byte for each cell, row by row: 1 at the top left of each rectangle of a size that could be cut.
    pub fn fits(&mut self, rows: usize, cols: usize) -> Result<Zeroed, Error> {
        let mut cells = Zeroed::exact(self.grid.rows * self.grid.cols)?;
        if let Some(shape) = self.shape(rows, cols) {
            dispatch(self.kernel, Everywhere(self.levels.tree(), &self.grid, shape, &mut cells))?;
        }
        Ok(cells)
    }

    /// `None` where it plainly fits nowhere.
    fn shape(&self, rows: usize, cols: usize) -> Option<Footprint> {
        Footprint::new(&self.grid, rows, cols).filter(|_| rows.min(cols) <= self.bound())
    }

    /// Make the next cuts, for about a millisecond or for one large cut. `false` says that none is left.
    pub fn cut_some(&mut self, sizes: Sizes, record: &mut CutRecord) -> Result<bool, Error> {
        dispatch(self.kernel, CuttingSome(self.levels.tree(), &self.grid, sizes, record))
    }
}
