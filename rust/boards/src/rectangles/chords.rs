//! The chords of a mask, and which of them touch.
//!
//! A *point* is where four cells meet; point (y, x) is the top left corner of cell (y, x). It is a concave corner if
//! exactly three of them are 1, so two 1s that touch only diagonally make none. A *chord* joins two concave corners
//! along a row or a column of points, with 1s on both sides all the way.
//!
//! ```text
//! 1 1 1 1 0
//! 0 1 1 1 1     one horizontal chord, between the two rows, from x = 1 to x = 4
//! ```

use tilewright_vector::{Vector, ones};

use super::matching::Adjacency;
use super::runs::RowPair;
use crate::error::Error;
use crate::memory::{Zeroed, as_u32, filled, push};
use crate::meter::Meter;
use crate::plane::Plane;

/// From `start` to `end` inclusive, along row or column `line` of the points.
#[derive(Clone, Copy)]
pub struct Chord {
    pub line: u32,
    pub start: u32,
    pub end: u32,
}

pub struct Chords {
    /// In reading order.
    pub horizontal: Vec<Chord>,
    /// In the reading order of their lower ends.
    pub vertical: Vec<Chord>,
    /// A bit at each end of each vertical chord. So XORing its rows in turn keeps track of those that a row meets.
    pub vertical_ends: Plane,
}

/// The cells from byte `at` of a plane, and the cells to the left of each.
#[inline(always)]
pub fn with_left<V: Vector>(bytes: &[u8], at: usize) -> (V, V) {
    let here = V::load(bytes, at);
    (V::load(bytes, at - 8).funnel(here, 63), here)
}

/// What is known of some points from the four cells round each.
struct Points<V> {
    concave: V,
    /// Both cells to the right are 1, and both below.
    right: V,
    down: V,
}

impl<V: Vector> Points<V> {
    #[inline(always)]
    fn at(bytes: &[u8], at: usize, stride: usize) -> Self {
        let ((up_left, up), (left, here)) = (with_left::<V>(bytes, at - stride), with_left::<V>(bytes, at));
        let right = up.and(here);
        let concave = right.and(up_left.xor(left)).or(up_left.and(left).and(up.xor(here)));
        Self { concave, right, down: left.and(here) }
    }
}

impl Chords {
    /// The rows of `cells` are whole vectors, and each ends in a 0.
    #[inline(always)]
    pub fn find<V: Vector>(cells: &Plane, meter: &mut Meter) -> Result<Self, Error> {
        let (layout, bytes, stride) = (cells.layout, &*cells.bytes, cells.layout.stride);
        let mut chords = Self { horizontal: Vec::new(), vertical: Vec::new(), vertical_ends: Plane::new(layout)? };
        // The columns in which a line runs down from a concave corner, unbroken so far, and the row that it started in.
        let (mut running, mut tops) = (filled(0, stride)?, Zeroed::new(4 * 8 * stride)?);
        let tops = as_u32(&mut tops, 8 * stride);
        for y in 1..layout.rows {
            let (start, both) = (layout.row(y), RowPair(&bytes[layout.row(y - 1)..], &bytes[layout.row(y)..]));
            for byte in (0..stride).step_by(V::BYTES) {
                let points = Points::<V>::at(bytes, start + byte, stride);
                for byte in ones(points.concave.nonzero().into()).map(|word| byte + 8 * word) {
                    let Points { concave, right, down } = Points::<u64>::at(bytes, start + byte, stride);
                    for x in ones(concave & right).map(|bit| 8 * byte + bit) {
                        let end = both.run_end(x..8 * stride);
                        if cells.get(y - 1, end) || cells.get(y, end) {
                            push(&mut chords.horizontal, Chord { line: y as u32, start: x as u32, end: end as u32 })?;
                        }
                    }
                    for x in ones(concave & u64::load(&running, byte)).map(|bit| 8 * byte + bit) {
                        let chord = Chord { line: x as u32, start: tops[x], end: y as u32 };
                        push(&mut chords.vertical, chord)?;
                        flip_ends(&mut chords.vertical_ends, chord);
                    }
                    ones(concave & down).for_each(|bit| tops[8 * byte + bit] = y as u32);
                }
                V::load(&running, byte).or(points.concave).and(points.down).store(&mut running, byte);
                meter.spend(4 * V::BYTES)?;
            }
        }
        Ok(chords)
    }

    /// For each horizontal chord, the vertical ones that it crosses or shares an end with.
    #[inline(always)]
    pub fn crossings<V: Vector>(&self, meter: &mut Meter) -> Result<Adjacency, Error> {
        let mut degrees = filled(0, self.horizontal.len())?;
        self.sweep::<V>(
            meter,
            #[inline(always)]
            |chord, met, _| degrees[chord] += met.count_ones(),
        )?;
        let mut crossings = Adjacency::new(&degrees)?;
        let (mut next, lists) = crossings.lists_mut()?;
        self.sweep::<V>(
            meter,
            #[inline(always)]
            |chord, met, numbers| {
                let list = &mut lists[next[chord] as usize..][..met.count_ones() as usize];
                list.iter_mut().zip(ones(met)).for_each(|(entry, bit)| *entry = numbers[bit]);
                next[chord] += met.count_ones();
            },
        )?;
        Ok(crossings)
    }

    /// Go up the rows. `visit` gets each word of each horizontal chord: the chord's number, a bit for each vertical
    /// chord that it meets there, and for each bit, that chord's number.
    #[inline(always)]
    fn sweep<V: Vector>(&self, meter: &mut Meter, mut visit: impl FnMut(usize, u64, &[u32])) -> Result<(), Error> {
        let (layout, ends) = (self.vertical_ends.layout, &*self.vertical_ends.bytes);
        let (mut passing, mut numbers) = (filled(0, layout.stride)?, Zeroed::new(4 * 8 * layout.stride)?);
        let numbers = as_u32(&mut numbers, 8 * layout.stride);
        let mut horizontal = self.horizontal.iter().enumerate().rev().peekable();
        let mut vertical = self.vertical.iter().enumerate().rev().peekable();
        for y in (1..layout.rows).rev() {
            while let Some((number, chord)) = vertical.next_if(|(_, chord)| chord.end as usize == y) {
                numbers[chord.line as usize] = number as u32;
            }
            while let Some((number, chord)) = horizontal.next_if(|(_, chord)| chord.line as usize == y) {
                let (first, last) = (chord.start as usize / 64, chord.end as usize / 64);
                for word in first..=last {
                    let mut met = u64::load(&passing, 8 * word) | u64::load(ends, layout.row(y) + 8 * word);
                    met &= if word == first { u64::MAX << (chord.start % 64) } else { u64::MAX };
                    met &= if word == last { u64::MAX >> (63 - chord.end % 64) } else { u64::MAX };
                    visit(number, met, &numbers[64 * word..][..64]);
                    meter.spend(64)?;
                }
            }
            for byte in (0..layout.stride).step_by(V::BYTES) {
                V::load(&passing, byte).xor(V::load(ends, layout.row(y) + byte)).store(&mut passing, byte);
                meter.spend(V::BYTES)?;
            }
        }
        Ok(())
    }
}

#[inline]
pub fn flip_ends(ends: &mut Plane, vertical: Chord) {
    for y in [vertical.start, vertical.end] {
        ends.bytes[ends.layout.row(y as usize) + vertical.line as usize / 8] ^= 1 << (vertical.line % 8);
    }
}
