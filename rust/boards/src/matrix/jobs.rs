//! What a matrix does on the vectors: scoring a sheet, editing, searching and cutting.

use tilewright_vector::{Job, LANES, Lanes, Vector};

use super::grid::{CellGrid, lanes_before};
use super::repair::{remove, rescore, rescore_row, score_narrow_line};
use super::tree::{Descent, ScoreTree};
use crate::error::Error;
use crate::meter::Meter;
use crate::record::{CutRecord, SizeGroup};
use crate::sheet::{Pattern, Rectangle};
use crate::sizes::Sizes;
use crate::tuning::{LINES_AT_ONCE, NARROW_SHEET};

/// Score every cell, from the last row up.
pub struct Scoring<'a, 'b>(pub ScoreTree<'a>, pub &'a CellGrid, pub &'a mut Meter<'b>);

impl Job for Scoring<'_, '_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        const PAGE: usize = 2048; // scores
        let Self(mut tree, grid, meter) = self;
        // Fresh memory that is read before it is written is faulted in twice, and loses its huge pages.
        for page in tree.entries.chunks_mut(PAGE) {
            page[0] = 0;
            meter.spend(2 * PAGE)?;
        }
        if grid.cols <= NARROW_SHEET {
            for line in (0..(grid.rows * grid.cols).div_ceil(LANES)).rev() {
                score_narrow_line::<L>(&mut tree, grid, line * LANES);
                meter.spend(2 * LANES)?;
            }
            return Ok(());
        }
        for row in (0..grid.rows).rev() {
            let places = grid.places(row, grid.whole());
            rescore_row::<L>(&mut tree, grid, row, places.clone(), places);
            meter.spend(2 * grid.cols)?;
        }
        Ok(())
    }
}

/// A change to a rectangle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edit {
    /// Its cells become cut.
    Remove,
    /// Its cells become uncut.
    Restore,
    /// Its cells become white (`true`) or black. Those that are cut stay so.
    Paint(bool),
}

pub struct Editing<'a>(pub ScoreTree<'a>, pub &'a mut CellGrid, pub Edit, pub Rectangle);

impl Job for Editing<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) {
        let Self(mut tree, grid, edit, area) = self;
        match edit {
            Edit::Remove if grid.pattern == Pattern::Checker => {}
            Edit::Remove => grid.lines(area).for_each(|(_, start, lanes)| grid.marked.put(start, lanes, u32::MAX)),
            Edit::Restore => grid.lines(area).for_each(|(_, start, lanes)| grid.marked.put(start, lanes, 0)),
            Edit::Paint(white) => {
                for (row, start, lanes) in grid.lines(area) {
                    mark_cut::<L>(&tree, grid, start, lanes);
                    grid.phases.put(start, lanes, grid.phases_of(white, row, start));
                }
            }
        }
        let highest = tree.bound().into();
        if edit == Edit::Remove {
            remove::<L>(&mut tree, grid, area, highest)
        } else {
            rescore::<L>(&mut tree, grid, area)
        }
    }
}

/// Mark every cell that is cut.
pub struct Marking<'a>(pub ScoreTree<'a>, pub &'a mut CellGrid);

impl Job for Marking<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) {
        let Self(tree, grid) = self;
        for (_, start, lanes) in grid.lines(grid.whole()) {
            mark_cut::<L>(&tree, grid, start, lanes);
        }
    }
}

/// Among some lanes, mark the cells that only their scores show to be cut.
#[inline(always)]
fn mark_cut<L: Lanes>(tree: &ScoreTree, grid: &mut CellGrid, start: usize, lanes: u32) {
    let cut = grid.right_colour(start) & !L::load(tree.entries, start).differs(L::splat(0));
    grid.marked.put(start, lanes & cut, u32::MAX);
}

/// The place of the first of the highest scores, unless they are 0.
pub struct Highest<'a>(pub ScoreTree<'a>);

impl Job for Highest<'_> {
    type Output = Option<usize>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(mut self) -> Self::Output {
        self.0.highest::<L>()
    }
}

/// Make the next cuts, for about a millisecond. The result says whether there may be more.
pub struct CuttingSome<'a>(pub ScoreTree<'a>, pub &'a CellGrid, pub Sizes<'a>, pub &'a mut CutRecord);

impl Job for CuttingSome<'_> {
    type Output = Result<bool, Error>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let Self(mut tree, grid, sizes, record) = self;
        let mut work = 0;
        // A finished search has lowered the bound below its size, so each round has a smaller one.
        while let Some(size) = sizes.largest_up_to(tree.bound().into()) {
            let (mut search, group) = (Descent::new::<L>(&tree, size as u16), record.group(size)?);
            while let Some(start) = search.next_line::<L>(&mut tree) {
                work += match size {
                    1 => cut_singles::<L>(&mut tree, start, group),
                    _ => cut_line::<L>(&mut tree, grid, start, group)?,
                };
                if work >= LINES_AT_ONCE {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }
}

/// Cut the boards of the group's size that start in a line, and return about how many lines that rewrote.
#[inline(always)]
fn cut_line<L: Lanes>(
    tree: &mut ScoreTree,
    grid: &CellGrid,
    start: usize,
    group: &mut SizeGroup,
) -> Result<usize, Error> {
    let (size, mut work) = (group.size, 1);
    let mut corners = L::load(tree.entries, start).exceeds(L::splat(size as u16 - 1));
    while corners != 0 {
        let at = start + corners.trailing_zeros() as usize;
        let (row, col) = (at / grid.stride, at % grid.stride);
        // A board that starts where this one ends is the next to be cut, so a run of them is one rectangle.
        let mut cols = 0;
        while col + cols < grid.cols && usize::from(tree.entries[at + cols]) >= size && cols < LINES_AT_ONCE {
            group.add(row, col + cols)?;
            cols += size;
        }
        corners &= (corners - 1) & !lanes_before(at + cols, start);
        if cols == 0 {
            continue; // spoilt by a cut from an earlier row of this line
        }
        // Every earlier score is below the size, or it would have been cut.
        remove::<L>(tree, grid, Rectangle { row, col, rows: size, cols }, size - 1);
        work += 2 * size * (1 + (size + cols) / LANES);
    }
    Ok(work)
}

/// Every earlier cell is cut already, so no board reaches into this line from outside, and nothing needs repair.
#[inline(always)]
fn cut_singles<L: Lanes>(tree: &mut ScoreTree, start: usize, group: &mut SizeGroup) -> usize {
    group.count += u64::from(L::load(tree.entries, start).differs(L::splat(0)).count_ones());
    tree.lower(start, L::splat(0));
    1
}
