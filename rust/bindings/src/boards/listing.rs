//! Squares and rectangles, handed over some at a time. Signals and other threads get their turn in between.

use std::iter::Flatten;
use std::num::NonZeroU32;
use std::vec;

use pyo3::prelude::*;
use pyo3::types::PyBytes;
use tilewright_boards::{Cuts, Measure, Partition, Rectangle, Square, Stack};
use tilewright_control::Control;

use super::terms::{FlatRectangle, FlatRules, FlatSheet, FlatStack};
use super::terms::{copied, flat_rectangle, out_of_memory, perform, stacks_of, write_line};
use crate::run::Run;

const ROWS_AT_ONCE: usize = 1 << 14;

/// Rows of numbers that have not been taken yet. A row is a sheet's number and then a square's or rectangle's fields.
#[pyclass]
pub struct BoardsListing {
    source: Source,
    /// How many there were at first.
    #[pyo3(get)]
    total: u64,
    chunk: Vec<u8>,
}

enum Source {
    Squares(Box<Flatten<vec::IntoIter<Cuts>>>),
    Rectangles(Partition),
}

#[pymethods]
impl BoardsListing {
    /// The next rows, or nothing at the end, as little-endian integers of 32 bits, or of 64 if `wide`. The sheets are
    /// numbered from `first`; with `None`, their numbers are left out.
    fn take<'py>(&mut self, py: Python<'py>, first: Option<u64>, wide: bool) -> PyResult<Bound<'py, PyBytes>> {
        self.take_as(py, first.unwrap_or(0), |chunk, row| {
            chunk.try_reserve(size_of_val(row)).map_err(out_of_memory)?;
            for &number in &row[usize::from(first.is_none())..] {
                if wide {
                    chunk.extend_from_slice(&number.to_le_bytes());
                } else {
                    chunk.extend_from_slice(&(number as u32).to_le_bytes());
                }
            }
            Ok(())
        })
    }

    /// The same as lines of text.
    fn take_lines<'py>(&mut self, py: Python<'py>, first: u64) -> PyResult<Bound<'py, PyBytes>> {
        self.take_as(py, first, write_line)
    }
}

impl BoardsListing {
    fn take_as<'py>(
        &mut self,
        py: Python<'py>,
        first: u64,
        mut write: impl FnMut(&mut Vec<u8>, &[u64]) -> PyResult<()>,
    ) -> PyResult<Bound<'py, PyBytes>> {
        self.chunk.clear();
        match &mut self.source {
            Source::Squares(cuts) => {
                for (sheet, Square { row, col, size }) in cuts.take(ROWS_AT_ONCE) {
                    write(&mut self.chunk, &[first.wrapping_add(sheet as u64), row.into(), col.into(), size.into()])?;
                }
            }
            Source::Rectangles(partition) => {
                for Rectangle { row, col, rows, cols } in partition.take(ROWS_AT_ONCE) {
                    write(&mut self.chunk, &[first, row as u64, col as u64, rows as u64, cols as u64])?;
                }
            }
        }
        copied(py, &self.chunk)
    }
}

/// Every cut of each sheet, in cutting order.
#[pyfunction]
pub fn boards_cuts(py: Python<'_>, flats: Vec<FlatStack>, rules: FlatRules, run: Run) -> PyResult<BoardsListing> {
    let (stacks, rules) = (stacks_of(&flats)?, rules.rules()?);
    let work = |control: &Control| tilewright_boards::cuts(&stacks, rules, control);
    let cuts = perform(py, &run, stacks.iter().map(Stack::cells).sum(), work)?;
    let total = cuts.iter().map(Cuts::total).sum();
    Ok(BoardsListing { source: Source::Squares(Box::new(cuts.into_iter().flatten())), total, chunk: Vec::new() })
}

/// The fewest rectangles that cover a sheet's 1s.
#[pyfunction]
pub fn boards_rectangles(py: Python<'_>, flat: FlatSheet, run: Run) -> PyResult<BoardsListing> {
    let sheet = flat.sheet()?;
    let work = |control: &Control| tilewright_boards::fewest_rectangles(&sheet, control);
    let partition = perform(py, &run, sheet.cells(), work)?;
    Ok(BoardsListing { total: partition.len() as u64, source: Source::Rectangles(partition), chunk: Vec::new() })
}

/// The largest rectangle of 1s, or the largest whose width and height are as `aspect`.
#[pyfunction]
pub fn boards_largest(
    py: Python<'_>,
    flat: FlatSheet,
    aspect: Option<(NonZeroU32, NonZeroU32)>,
    run: Run,
) -> PyResult<Option<FlatRectangle>> {
    let (sheet, measure) =
        (flat.sheet()?, aspect.map_or(Measure::Area, |(width, height)| Measure::Aspect { width, height }));
    let work = |control: &Control| tilewright_boards::largest_rectangle(&sheet, measure, control);
    Ok(perform(py, &run, sheet.cells(), work)?.map(flat_rectangle))
}
