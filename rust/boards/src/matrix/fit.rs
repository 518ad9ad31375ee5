//! Where a rectangle could be cut: the first place, the nearest, or all of them.
//!
//! A rectangle fits where squares of its shorter side fit end to end along it, all in one phase. So only a cell with a
//! score of at least that side can be its top left one, and the tree's maxima pass over the lines that have none.

use tilewright_vector::{Job, LANES, Lanes, Vector, ones};

use super::grid::{Bits, CellGrid, lanes_among, lanes_before};
use super::tree::{Descent, ScoreTree};
use crate::error::Error;
use crate::memory::Zeroed;
use crate::tuning::FIRST_RADIUS;

/// A rectangle's size, as squares in a row.
#[derive(Clone, Copy)]
pub struct Footprint {
    side: usize,
    length: usize,
    /// The places from a cell to the next along the length.
    step: usize,
    /// Its top left cell lies in the first so many rows and columns, or it would leave the sheet.
    rows: usize,
    cols: usize,
}

impl Footprint {
    /// `None` if it has no cells, or is larger than the sheet.
    pub fn new(grid: &CellGrid, rows: usize, cols: usize) -> Option<Self> {
        let (side, length, step) = if rows <= cols { (rows, cols, 1) } else { (cols, rows, grid.stride) };
        let (rows, cols) = (grid.rows.checked_sub(rows)? + 1, grid.cols.checked_sub(cols)? + 1);
        (side > 0).then_some(Self { side, length, step, rows, cols })
    }

    /// The lanes of the line at `start` with a score of at least the side.
    #[inline(always)]
    fn squares<L: Lanes>(self, tree: &ScoreTree, start: usize) -> u32 {
        L::load(tree.entries, start).exceeds(L::splat(self.side as u16 - 1))
    }

    /// The lanes of the line at `start` from which it stays on the sheet.
    #[inline(always)]
    fn on_sheet(self, grid: &CellGrid, start: usize) -> u32 {
        let row_starts = (start - start % grid.stride..start + LANES).step_by(grid.stride);
        let lanes = row_starts.fold(0, |lanes, first| lanes | lanes_among(&(first..first + self.cols), start));
        lanes & lanes_before(self.rows * grid.stride, start)
    }

    /// A bit at each place where it fits, if it stays on the sheet from there. Each pass doubles the length that fits.
    #[inline(always)]
    fn plane<L: Lanes>(self, tree: &ScoreTree, grid: &CellGrid) -> Result<Bits, Error> {
        let places = grid.rows * grid.stride;
        let (mut fits, mut covered) = (Bits::new(places)?, self.side);
        for start in (0..places).step_by(LANES) {
            fits.0[start / LANES] = self.squares::<L>(tree, start);
        }
        while covered < self.length {
            let more = covered.min(self.length - covered);
            for (start, further) in (0..).step_by(LANES).zip((more * self.step..places).step_by(LANES)) {
                fits.0[start / LANES] &= fits.from(further) as u32 & grid.alike(start, further);
            }
            covered += more;
        }
        Ok(fits)
    }
}

/// Tests lines for a shape, by walking along it. A long, thin shape may need many steps for each line, so once the
/// walks have cost about as much as the shape's whole plane would, that is made and used instead.
struct Tester {
    shape: Footprint,
    steps_left: usize,
    plane: Option<Bits>,
}

impl Tester {
    fn new(grid: &CellGrid, shape: Footprint) -> Self {
        Self { shape, steps_left: 1 + grid.rows * grid.stride / LANES, plane: None }
    }

    /// Those of `lanes` at which the shape fits. It stays on the sheet from each.
    #[inline(always)]
    fn fitting<L: Lanes>(&mut self, tree: &ScoreTree, grid: &CellGrid, start: usize, mut lanes: u32) -> u32 {
        if self.steps_left == 0 {
            // With no memory for the plane, the walks go on.
            (self.steps_left, self.plane) = (usize::MAX, self.shape.plane::<L>(tree, grid).ok());
        }
        if let Some(plane) = &self.plane {
            return lanes & plane.0[start / LANES];
        }
        let (mut along, last) = (0, self.shape.length - self.shape.side);
        loop {
            let at = start + along * self.shape.step;
            lanes &= self.shape.squares::<L>(tree, at) & grid.alike(start, at);
            if lanes == 0 || along == last {
                return lanes;
            }
            // Larger squares cover more of the length, so an open area is crossed in a few steps.
            let least = !L::splat(u16::MAX).minus(L::load(tree.entries, at)).keep(lanes).greatest();
            along = last.min(along + usize::from(least));
            self.steps_left = self.steps_left.saturating_sub(1);
        }
    }
}

/// The row and column of the topmost and then leftmost fit.
pub struct First<'a>(pub ScoreTree<'a>, pub &'a CellGrid, pub Footprint);

impl Job for First<'_> {
    type Output = Option<(usize, usize)>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let Self(mut tree, grid, shape) = self;
        let (mut search, mut tester) = (Descent::new::<L>(&tree, shape.side as u16), Tester::new(grid, shape));
        while let Some(start) = search.next_line::<L>(&mut tree) {
            let lanes = shape.on_sheet(grid, start);
            if lanes != 0
                && let Some(lane) = ones(tester.fitting::<L>(&tree, grid, start, lanes).into()).next()
            {
                return Some(((start + lane) / grid.stride, (start + lane) % grid.stride));
            }
        }
        None
    }
}

/// The fit that is nearest to a cell, and among equals the topmost and then leftmost.
///
/// It searches a square round the cell, and doubles that until the best fit is nearer than any cell outside.
pub struct Nearest<'a>(pub ScoreTree<'a>, pub &'a CellGrid, pub Footprint, pub (usize, usize));

/// The square of a fit's distance, its row and its column: the least is the best.
type NearFit = (u64, usize, usize);

impl Job for Nearest<'_> {
    type Output = Option<(usize, usize)>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let (mut radius, mut best, (row, _)) = (FIRST_RADIUS, (u64::MAX, 0, 0), self.3);
        let mut tester = Tester::new(self.1, self.2);
        loop {
            for away in 0..=radius.min(row.max(self.1.rows - 1 - row)) {
                let Some(room) = best.0.checked_sub((away as u64).pow(2)) else { break };
                let reach = if room < (radius as u64).pow(2) { room.isqrt() as usize } else { radius };
                if away <= row {
                    self.search_row::<L>(row - away, reach, &mut tester, &mut best);
                }
                if away > 0 {
                    self.search_row::<L>(row + away, reach, &mut tester, &mut best);
                }
            }
            if best.0 <= (radius as u64).pow(2) || radius >= self.1.rows.max(self.1.cols) {
                return (best.0 < u64::MAX).then_some((best.1, best.2));
            }
            radius *= 2;
        }
    }
}

impl Nearest<'_> {
    /// Improve on `best` with the fits in a row that are at most `reach` columns to either side.
    #[inline(always)]
    fn search_row<L: Lanes>(&self, row: usize, reach: usize, tester: &mut Tester, best: &mut NearFit) {
        let &Self(ref tree, grid, shape, near) = self;
        let first = row * grid.stride;
        let places = first + near.1.saturating_sub(reach)..first + shape.cols.min(near.1 + reach + 1);
        if row >= shape.rows || places.is_empty() {
            return;
        }
        let end = places.end.div_ceil(LANES);
        for line in (places.start / LANES..end).step_by(LANES) {
            let lines = tree.maxima::<L>(line).exceeds(L::splat(shape.side as u16 - 1)) & lanes_before(end, line);
            for start in ones(lines.into()).map(|nth| (line + nth) * LANES) {
                let fits = tester.fitting::<L>(tree, grid, start, lanes_among(&places, start));
                let before = fits & lanes_before(first + near.1, start);
                // Only the closest on each side can be the nearest.
                for lane in
                    before.checked_ilog2().into_iter().chain((fits != before).then(|| (fits ^ before).trailing_zeros()))
                {
                    let col = start + lane as usize - first;
                    let distance = (row.abs_diff(near.0) as u64).pow(2) + (col.abs_diff(near.1) as u64).pow(2);
                    *best = (*best).min((distance, row, col));
                }
            }
        }
    }
}

/// A byte for each cell, row by row: 1 where the shape fits.
pub struct Everywhere<'a>(pub ScoreTree<'a>, pub &'a CellGrid, pub Footprint, pub &'a mut Zeroed);

impl Job for Everywhere<'_> {
    type Output = Result<(), Error>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let Self(tree, grid, shape, cells) = self;
        let fits = shape.plane::<L>(&tree, grid)?;
        for (row, cells) in cells.chunks_mut(grid.cols).take(shape.rows).enumerate() {
            for (col, cells) in (0..).step_by(LANES).zip(cells[..shape.cols].chunks_mut(LANES)) {
                let lanes = fits.from(row * grid.stride + col) as u32;
                let bytes = lanes.to_le_bytes().map(byte_for_each_bit);
                match cells.first_chunk_mut::<LANES>() {
                    Some(whole) => whole.copy_from_slice(bytes.as_flattened()),
                    None => cells.copy_from_slice(&bytes.as_flattened()[..cells.len()]),
                }
            }
        }
        Ok(())
    }
}

/// Each of eight copies keeps a different bit, and the sum carries that bit to the top of its byte.
#[inline(always)]
fn byte_for_each_bit(bits: u8) -> [u8; 8] {
    let kept = u64::from_le_bytes([bits; 8]) & 0x8040_2010_0804_0201;
    ((kept + 0x7F7F_7F7F_7F7F_7F7F) >> 7 & 0x0101_0101_0101_0101).to_le_bytes()
}
