//! The fewest rectangles that cover the 1s with no overlap: a minimum partition.
//!
//! Every concave corner needs a cut, and each cut adds a rectangle or joins a hole to the outside. A [chord](super::chords)
//! serves two corners with one cut, so the best partition draws as many chords as do not touch. A maximum
//! [matching](super::matching) picks those. Only the vertical ones need to be drawn, as *walls*. Split each row into runs
//! at its 0s and walls, and join each run to an equal one above it: that cuts horizontally from every other corner,
//! and so draws the horizontal chords too.

use std::ops::Range;
use std::vec;

use tilewright_control::Control;
use tilewright_vector::{Job, Lanes, Vector, dispatch, ones};

use super::chords::{Chords, flip_ends, with_left};
use super::matching::spare_verticals;
use crate::error::Error;
use crate::memory::{filled, push};
use crate::meter::{Meter, metered};
use crate::plane::{Layout, Plane, stride_for};
use crate::sheet::{Rectangle, Sheet};

/// The rectangles, sorted by row and column.
pub struct Partition(vec::IntoIter<Extent>);

/// A rectangle by its first and last rows and columns, which fit in 32 bits where its sides may not.
struct Extent {
    top: u32,
    left: u32,
    bottom: u32,
    right: u32,
}

impl Iterator for Partition {
    type Item = Rectangle;

    #[inline]
    fn next(&mut self) -> Option<Rectangle> {
        let Extent { top, left, bottom, right } = self.0.next()?;
        let [row, col, bottom, right] = [top, left, bottom, right].map(|each| each as usize);
        Some(Rectangle { row, col, rows: bottom + 1 - row, cols: right + 1 - col })
    }

    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl ExactSizeIterator for Partition {}

pub fn fewest_rectangles(sheet: &Sheet, control: &Control) -> Result<Partition, Error> {
    metered(control, sheet.cells(), |meter| dispatch(control.kernel, Fewest(sheet, meter)))
}

struct Fewest<'a, 'b>(&'a Sheet<'a>, &'a mut Meter<'b>);

impl Job for Fewest<'_, '_> {
    type Output = Result<Partition, Error>;

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) -> Self::Output {
        let Self(sheet, meter) = self;
        // A 0 after each row ends its last run, and lies to the left of the next row's first cell.
        let layout = Layout::new(sheet.rows, stride_for(sheet.cols / 8 + 1), 0);
        let cells = Plane::of_ones(sheet, layout, meter)?;
        if layout.stride.is_multiple_of(V::BYTES) {
            partition::<V>(&cells, meter)
        } else {
            partition::<u64>(&cells, meter)
        }
    }
}

#[inline(always)]
fn partition<V: Vector>(cells: &Plane, meter: &mut Meter) -> Result<Partition, Error> {
    let chords = Chords::find::<V>(cells, meter)?;
    meter.reach(0.1);
    let drawn = spare_verticals(&chords.crossings::<V>(meter)?, chords.vertical.len(), meter)?;
    meter.reach(0.9);
    let Chords { vertical, vertical_ends: mut wall_ends, horizontal } = chords;
    drop(horizontal);
    for (chord, _) in vertical.into_iter().zip(drawn).filter(|(_, drawn)| !drawn) {
        flip_ends(&mut wall_ends, chord);
        meter.spend(16)?;
    }
    join_runs::<V>(cells, &wall_ends, meter)
}

#[inline(always)]
fn join_runs<V: Vector>(cells: &Plane, wall_ends: &Plane, meter: &mut Meter) -> Result<Partition, Error> {
    let (layout, bytes, wall_ends) = (cells.layout, &*cells.bytes, &*wall_ends.bytes);
    let (mut joining, mut walls) = (Joining::default(), filled(0, layout.stride)?);
    for row in 0..layout.rows {
        let (start, mut run_start) = (layout.row(row), None);
        for byte in (0..layout.stride).step_by(V::BYTES) {
            V::load(&walls, byte).xor(V::load(wall_ends, start + byte)).store(&mut walls, byte);
            let (left, here) = with_left::<V>(bytes, start + byte);
            let words = left.xor(here).or(V::load(&walls, byte)).nonzero();
            for byte in ones(words.into()).map(|word| byte + 8 * word) {
                let (left, here) = with_left::<u64>(bytes, start + byte);
                for bit in ones((left ^ here) | u64::load(&walls, byte)) {
                    if let Some(first) = run_start {
                        joining.add(row, first..8 * byte + bit)?;
                    }
                    run_start = (here >> bit & 1 == 1).then_some(8 * byte + bit);
                }
            }
            meter.spend(4 * V::BYTES)?;
        }
        joining.end_row();
    }
    meter.control().add_nodes(joining.found.len() as u64);
    Ok(Partition(joining.found.into_iter()))
}

/// Rectangles, made from runs that come in reading order.
#[derive(Default)]
struct Joining {
    found: Vec<Extent>,
    /// Those that reach the row above, and this row so far, from left to right, by their places in `found`.
    above: Vec<u32>,
    here: Vec<u32>,
    /// How many of `above` start to the left of the last run.
    passed: usize,
}

impl Joining {
    #[inline(always)]
    fn add(&mut self, row: usize, run: Range<usize>) -> Result<(), Error> {
        let (row, left, right) = (row as u32, run.start as u32, (run.end - 1) as u32);
        while let Some(&number) = self.above.get(self.passed) {
            let extent = &mut self.found[number as usize];
            if (extent.left, extent.right) == (left, right) {
                extent.bottom = row;
                return push(&mut self.here, number);
            }
            if extent.left >= left {
                break;
            }
            self.passed += 1;
        }
        push(&mut self.here, self.found.len() as u32)?;
        push(&mut self.found, Extent { top: row, left, bottom: row, right })
    }

    fn end_row(&mut self) {
        std::mem::swap(&mut self.above, &mut self.here);
        self.here.clear();
        self.passed = 0;
    }
}
