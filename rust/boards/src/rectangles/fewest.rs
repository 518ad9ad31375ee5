//! The fewest rectangles that cover the 1s with no overlap: a minimum partition.
//!
//! Every concave corner needs a cut, and each cut adds a rectangle or joins a hole to the outside. A
//! [chord](super::chords) serves two corners with one cut, so the best partition draws as many chords as do not touch.
//! A maximum [matching](super::matching) picks those. Only the vertical ones need to be drawn, as *walls*. Split each
//! row into runs at its 0s and walls, and join each run to an equal one above it: that cuts horizontally from every
//! other corner, and so draws the horizontal chords too.

use std::vec;

use tilewright_control::Control;
use tilewright_vector::{Job, Lanes, Vector, dispatch, ones};

use super::chords::{Chords, flip_ends, with_left};
use super::matching::spare_verticals;
use crate::error::Error;
use crate::memory::{Zeroed, as_u32, filled};
use crate::meter::{Meter, metered};
use crate::plane::{Plane, PlaneLayout, stride_for};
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
        let layout = PlaneLayout::new(sheet.rows, stride_for(sheet.cols / 8 + 1), 1);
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

/// Only the runs that differ from those above them take any work, however many walls pass through a row.
#[inline(always)]
fn join_runs<V: Vector>(cells: &Plane, wall_ends: &Plane, meter: &mut Meter) -> Result<Partition, Error> {
    let (layout, bytes, wall_ends) = (cells.layout, &*cells.bytes, &*wall_ends.bytes);
    let (stride, mut found) = (layout.stride, Vec::<Extent>::new());
    let (mut above, mut here, mut walls) = (Runs::new(stride)?, Runs::new(stride)?, filled(0, stride + 8)?);
    // For each rectangle that reaches the row above, its place in `found`, by its last column.
    let mut open = Zeroed::new(4 * 8 * stride)?;
    let open = as_u32(&mut open, 8 * stride);
    // The empty row below the sheet ends the last rectangles.
    for row in 0..=layout.rows {
        let start = layout.row(row);
        for byte in (0..stride).step_by(V::BYTES) {
            V::load(&walls, byte).xor(V::load(wall_ends, start + byte)).store(&mut walls, byte);
        }
        let (mut carry_above, mut carry_here) = (false, false);
        for byte in (0..stride).step_by(V::BYTES) {
            here.mark::<V>(bytes, start, &walls, byte);
            meter.spend(4 * V::BYTES)?;
            if !(carry_above || carry_here || here.unlike::<V>(&above, byte).any()) {
                continue;
            }
            for byte in (byte..byte + V::BYTES).step_by(8) {
                let unlike = here.unlike::<u64>(&above, byte);
                let ended = above.lasts_of(unlike, u64::load(bytes, start - stride + byte), byte, &mut carry_above);
                ones(ended).for_each(|bit| found[open[8 * byte + bit] as usize].bottom = (row - 1) as u32);
                let begun = here.lasts_of(unlike, u64::load(bytes, start + byte), byte, &mut carry_here);
                found.try_reserve(begun.count_ones() as usize)?;
                for right in ones(begun).map(|bit| 8 * byte + bit) {
                    open[right] = found.len() as u32;
                    let [top, left, right] = [row, here.first_of(right), right].map(|each| each as u32);
                    found.push(Extent { top, left, bottom: top, right });
                }
            }
        }
        std::mem::swap(&mut above, &mut here);
    }
    meter.control().add_nodes(found.len() as u64);
    Ok(Partition(found.into_iter()))
}

/// A row's runs, as a bit at the first cell of each and a bit at the last.
struct Runs {
    firsts: Vec<u8>,
    lasts: Vec<u8>,
}

impl Runs {
    fn new(stride: usize) -> Result<Self, Error> {
        Ok(Self { firsts: filled(0, stride)?, lasts: filled(0, stride)? })
    }

    /// Fill in one vector, for the row of `cells` that begins at `start`. A wall's bit is at the cell to its right.
    #[inline(always)]
    fn mark<V: Vector>(&mut self, cells: &[u8], start: usize, walls: &[u8], byte: usize) {
        let (left, here) = with_left::<V>(cells, start + byte);
        let right = here.funnel(V::load(cells, start + byte + 8), 1);
        let wall_left = V::load(walls, byte);
        let wall_right = wall_left.funnel(V::load(walls, byte + 8), 1);
        here.xor(left).or(wall_left).and(here).store(&mut self.firsts, byte);
        here.xor(right).or(wall_right).and(here).store(&mut self.lasts, byte);
    }

    /// The cells at which a run starts or ends in one row only. A run that holds none is the same in both.
    #[inline(always)]
    fn unlike<V: Vector>(&self, other: &Self, byte: usize) -> V {
        let firsts = V::load(&self.firsts, byte).xor(V::load(&other.firsts, byte));
        firsts.or(V::load(&self.lasts, byte).xor(V::load(&other.lasts, byte)))
    }

    /// In one word, the last cells of the runs that hold any of `marks`. An addition carries each mark along its run.
    #[inline(always)]
    fn lasts_of(&self, marks: u64, cells: u64, byte: usize, carry: &mut bool) -> u64 {
        let lasts = u64::load(&self.lasts, byte);
        let sum = u128::from(cells ^ lasts) + u128::from((cells ^ lasts) & marks) + u128::from(*carry);
        *carry = sum >> 64 != 0;
        (sum as u64 | marks) & lasts
    }

    /// The first cell of the run that ends at `last`.
    #[inline(always)]
    fn first_of(&self, last: usize) -> usize {
        let mut byte = last / 64 * 8;
        let mut firsts = u64::load(&self.firsts, byte) & u64::MAX >> (63 - last % 64);
        while firsts == 0 {
            byte -= 8;
            firsts = u64::load(&self.firsts, byte);
        }
        8 * byte + firsts.ilog2() as usize
    }
}
