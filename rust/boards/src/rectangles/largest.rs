//! The largest rectangle of 1s, by branch and bound over bands of rows.
//!
//! A *band* of level k is 2^k rows that start on a multiple of 2^k, kept as one row: the columns that are 1 all the way
//! down it. A rectangle's rows are made of one or two of its tallest bands, its *core*, and then at most one band of
//! each lower level above, and one below.
//!
//! ```text
//! row 3      level 0
//! rows 4-7   level 2     the core
//! rows 8-9   level 1
//! row 10     level 0
//! ```
//!
//! So a rectangle is under three times as tall as its core, and only a long run in a core can beat the best so far.
//! Vectors pass over the rest. A long run is grown by taking or leaving each lower band in turn, for as long as all the
//! rows that it might yet reach would make it the best.

use std::cmp::Reverse;
use std::num::NonZeroU32;
use std::ops::Range;

use tilewright_control::{Control, Stopped};
use tilewright_vector::{Job, Lanes, Vector, dispatch};

use super::runs::RowPair;
use crate::error::Error;
use crate::meter::{Meter, metered};
use crate::plane::{Plane, PlaneLayout};
use crate::sheet::{Rectangle, Sheet};

/// What makes one rectangle larger than another. Among equals, the topmost wins, then the leftmost, then the widest.
#[derive(Clone, Copy, Debug)]
pub enum Measure {
    Area,
    /// The most rows, with `ceil(rows * width / height)` columns.
    Aspect {
        width: NonZeroU32,
        height: NonZeroU32,
    },
}

impl Measure {
    /// The worth of the best rectangle within so many rows and columns.
    #[inline]
    fn worth(self, rows: usize, cols: usize) -> u64 {
        match self {
            Self::Area => rows as u64 * cols as u64,
            Self::Aspect { width, height } => {
                (rows as u64).min(cols as u64 * u64::from(height.get()) / u64::from(width.get()))
            }
        }
    }

    /// The fewest columns with which so many rows are worth so much.
    #[inline]
    fn cols_for(self, rows: usize, worth: u64) -> u64 {
        match self {
            Self::Area => worth.div_ceil(rows as u64),
            Self::Aspect { .. } if worth > rows as u64 => u64::MAX,
            Self::Aspect { width, height } => (worth * u64::from(width.get())).div_ceil(height.get().into()),
        }
    }
}

/// `None` if no rectangle of the kind fits. It takes two bits a cell.
pub fn largest_rectangle(sheet: &Sheet, measure: Measure, control: &Control) -> Result<Option<Rectangle>, Error> {
    metered(control, sheet.cells(), |meter| dispatch(control.kernel, Largest(sheet, measure, meter)))
}

struct Largest<'a, 'b>(&'a Sheet<'a>, Measure, &'a mut Meter<'b>);

impl Job for Largest<'_, '_> {
    type Output = Result<Option<Rectangle>, Error>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let Self(sheet, measure, meter) = self;
        let bands = Bands::new::<V>(sheet, meter)?;
        let mut grower = Grower { bands: &bands, measure, best: Standing::new(0, 0, 0..0), meter };
        // Tall bands are few, and what they find rules out most runs in the many short ones.
        for level in (0..=sheet.rows.ilog2() as usize).rev() {
            if measure.worth(sheet.rows.min(4 << level), sheet.cols) < grower.best.worth {
                break;
            }
            let count = sheet.rows >> level;
            for band in 0..count {
                grower.try_core::<V>(level, band, band, sheet.cols)?;
                // An even band and the next are one band of the level above.
                if band % 2 == 1 && band + 1 < count {
                    grower.try_core::<V>(level, band, band + 1, sheet.cols)?;
                }
            }
            grower.meter.reach(0.5 + 0.5 * count as f64 / sheet.rows as f64);
        }
        let Standing { worth, corner: Reverse((row, col)), cols } = grower.best;
        Ok((worth > 0).then(|| match measure {
            Measure::Area => Rectangle { row, col, rows: worth as usize / cols, cols },
            _ => Rectangle { row, col, rows: worth as usize, cols: measure.cols_for(sheet.rows, worth) as usize },
        }))
    }
}

/// The bands of every level, in one plane. Level 0 is the sheet.
struct Bands {
    plane: Plane,
    rows: usize,
    /// The plane's row at which each level starts.
    starts: [usize; 33],
}

impl Bands {
    #[inline(always)]
    fn new<V: Vector>(sheet: &Sheet, meter: &mut Meter) -> Result<Self, Error> {
        let (layout, mut starts) = (PlaneLayout::new(2 * sheet.rows, sheet.row_bytes(), 0), [0; _]);
        let mut plane = Plane::of_ones(sheet, layout, meter)?;
        let bytes = &mut *plane.bytes;
        for level in 1..=sheet.rows.ilog2() as usize {
            starts[level] = starts[level - 1] + (sheet.rows >> (level - 1));
            for band in 0..sheet.rows >> level {
                let (upper, target) = (layout.row(starts[level - 1] + 2 * band), layout.row(starts[level] + band));
                // A store may run past the row's end, into rows that are yet to be written.
                for byte in (0..layout.stride).step_by(V::BYTES) {
                    let both = V::load(bytes, upper + byte).and(V::load(bytes, upper + layout.stride + byte));
                    both.store(bytes, target + byte);
                    meter.spend(V::BYTES)?;
                }
            }
        }
        Ok(Self { plane, rows: sheet.rows, starts })
    }

    /// The columns that are 1 throughout two bands, which may be the same one.
    #[inline(always)]
    fn row(&self, level: usize, one: usize, other: usize) -> RowPair<'_> {
        let from = |band| &self.plane.bytes[self.plane.layout.row(self.starts[level] + band)..];
        RowPair(from(one), from(other))
    }
}

/// Ordered so that the better rectangle is the greater.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Standing {
    worth: u64,
    corner: Reverse<(usize, usize)>,
    cols: usize,
}

impl Standing {
    fn new(worth: u64, row: usize, cols: Range<usize>) -> Self {
        Self { worth, corner: Reverse((row, cols.start)), cols: cols.len() }
    }
}

struct Grower<'a, 'b> {
    bands: &'a Bands,
    measure: Measure,
    best: Standing,
    meter: &'a mut Meter<'b>,
}

impl Grower<'_, '_> {
    /// Grow each long run that the bands from `first` to `last` share.
    #[inline(always)]
    fn try_core<V: Vector>(&mut self, level: usize, first: usize, last: usize, cols: usize) -> Result<(), Stopped> {
        let (rows, row) = (first << level..(last + 1) << level, self.bands.row(level, first, last));
        let mut from = 0;
        while let Some(least) = self.least_cols(&rows, 2 * level, cols - from)
            && let Some(run) = row.next_run::<V>(from..cols, least)
        {
            from = run.end;
            self.grow(rows.clone(), run, 2 * level)?;
        }
        self.meter.spend(16 + cols / 8)
    }

    /// Try a rectangle of 1s, and those that `steps` more choices make from it. Counting down from `steps - 1`, an odd
    /// step offers the band of level `step / 2` above, and an even one the band below.
    fn grow(&mut self, rows: Range<usize>, cols: Range<usize>, steps: usize) -> Result<(), Stopped> {
        self.meter.spend(16 + steps * cols.len() / 8)?;
        self.best = self.best.max(Standing::new(self.measure.worth(rows.len(), cols.len()), rows.start, cols.clone()));
        for step in (0..steps).rev() {
            let Some(least) = self.least_cols(&rows, step + 1, cols.len()) else { break };
            let (level, height) = (step / 2, 1 << (step / 2));
            let (band, taller) = match step % 2 {
                1 if rows.start > 0 => ((rows.start >> level) - 1, rows.start - height..rows.end),
                0 if rows.end + height <= self.bands.rows => (rows.end >> level, rows.start..rows.end + height),
                _ => continue,
            };
            let mut from = cols.start;
            while let Some(run) = self.bands.row(level, band, band).next_run::<u64>(from..cols.end, least) {
                // Where the band costs no column, leaving it out can only be worse.
                if run == cols {
                    return self.grow(taller, run, step);
                }
                from = run.end;
                self.grow(taller.clone(), run, step)?;
            }
        }
        Ok(())
    }

    /// The columns that `rows` need, with all that `steps` could add, to match the best. `None` if it is over `most`.
    #[inline(always)]
    fn least_cols(&self, rows: &Range<usize>, steps: usize, most: usize) -> Option<usize> {
        let top = rows.start.saturating_sub((1 << (steps / 2)) - 1);
        let bottom = self.bands.rows.min(rows.end + (1 << steps.div_ceil(2)) - 1);
        let loses_a_tie = top > self.best.corner.0.0;
        let least = self.measure.cols_for(bottom - top, (self.best.worth + u64::from(loses_a_tie)).max(1));
        (least <= most as u64).then_some(least as usize)
    }
}
