//! Where the cells lie, and what is known of them beside their scores.
//!
//! A cell's *place* is `row * stride + col`, among the scores and in each plane of bits alike. A narrow sheet has no
//! padding, so that even one column takes two bytes a cell, and a line may then hold parts of several rows.

use std::ops::Range;

use tilewright_vector::LANES;

use crate::error::Error;
use crate::memory::filled;
use crate::meter::Meter;
use crate::sheet::{Pattern, Rectangle, Sheet};
use crate::tuning::PADDED_FROM;

/// A bit for each place, and a word for each line of scores.
pub struct Bits(pub Vec<u32>);

impl Bits {
    pub fn new(places: usize) -> Result<Self, Error> {
        filled(0, places / LANES + 2).map(Self)
    }

    /// At least 33 bits, from `at` on.
    #[inline(always)]
    pub fn from(&self, at: usize) -> u64 {
        let words = &self.0[at / LANES..][..2];
        (u64::from(words[0]) | u64::from(words[1]) << LANES) >> (at % LANES)
    }

    /// Give the lanes of `mask`, in the line that starts at `start`, the bits that they have in `value`.
    #[inline(always)]
    pub fn put(&mut self, start: usize, mask: u32, value: u32) {
        let word = &mut self.0[start / LANES];
        *word = *word & !mask | value & mask;
    }
}

/// The lanes of the line at `start` that lie before `end`.
#[inline(always)]
pub fn lanes_before(end: usize, start: usize) -> u32 {
    ((1u64 << end.saturating_sub(start).min(LANES)) - 1) as u32
}

/// The lanes of the line at `start` that lie among `places`.
#[inline(always)]
pub fn lanes_among(places: &Range<usize>, start: usize) -> u32 {
    lanes_before(places.end, start) & !lanes_before(places.start, start)
}

pub struct CellGrid {
    pub rows: usize,
    pub cols: usize,
    pub stride: usize,
    pub pattern: Pattern,
    /// The colours, with every other one flipped under the checker pattern. So a board is a square of equal phases.
    pub phases: Bits,
    /// Some of the cells that are cut. The others are known by a score of 0 where the colour would allow more, so that
    /// cutting a board need not write here.
    pub marked: Bits,
}

impl CellGrid {
    /// With no colours yet.
    pub fn new(rows: usize, cols: usize, pattern: Pattern) -> Result<Self, Error> {
        // An odd number of lines spreads a column over the cache.
        let stride = if cols < PADDED_FROM { cols } else { (cols.div_ceil(LANES) | 1) * LANES };
        Ok(Self { rows, cols, stride, pattern, phases: Bits::new(rows * stride)?, marked: Bits::new(rows * stride)? })
    }

    /// Take the colours from one sheet, and the cells that are cut from another of the same size.
    pub fn read(&mut self, colours: &Sheet, cut: Option<&Sheet>, meter: &mut Meter) -> Result<(), Error> {
        let pattern = self.pattern;
        unpack(colours, &mut self.phases, self.stride, |row| flips(pattern, row), meter)?;
        cut.map_or(Ok(()), |cut| unpack(cut, &mut self.marked, self.stride, |_| 0, meter))
    }

    /// The colours as a sheet's bits.
    pub fn colours(&self) -> Result<Vec<u8>, Error> {
        self.pack(&self.phases, |row| flips(self.pattern, row))
    }

    /// The marked cells as a sheet's bits.
    pub fn marks(&self) -> Result<Vec<u8>, Error> {
        self.pack(&self.marked, |_| 0)
    }

    fn pack(&self, bits: &Bits, flips: impl Fn(usize) -> u32) -> Result<Vec<u8>, Error> {
        let mut packed = filled(0, self.rows * self.cols.div_ceil(8))?;
        for (row, bytes) in packed.chunks_mut(self.cols.div_ceil(8)).enumerate() {
            for (col, bytes) in (0..).step_by(LANES).zip(bytes.chunks_mut(LANES / 8)) {
                let word = (bits.from(row * self.stride + col) as u32 ^ flips(row)) & lanes_before(self.cols, col);
                bytes.iter_mut().zip(word.reverse_bits().to_be_bytes()).for_each(|(to, from)| *to = from);
            }
        }
        Ok(packed)
    }

    pub fn whole(&self) -> Rectangle {
        Rectangle { row: 0, col: 0, rows: self.rows, cols: self.cols }
    }

    /// The places of a rectangle's columns, in any row.
    #[inline(always)]
    pub fn places(&self, row: usize, area: Rectangle) -> Range<usize> {
        let start = row * self.stride + area.col;
        start..start + area.cols
    }

    /// Each line that a rectangle reaches into: the row, the line's start, and the rectangle's lanes in it.
    pub fn lines(&self, area: Rectangle) -> impl Iterator<Item = (usize, usize, u32)> + use<> {
        let stride = self.stride;
        (area.row..area.row + area.rows).flat_map(move |row| {
            let places = row * stride + area.col..row * stride + area.col + area.cols;
            let starts = (places.start / LANES * LANES..places.end).step_by(LANES);
            starts.map(move |start| (row, start, lanes_among(&places, start)))
        })
    }

    /// The phases that a row has in the line at `start` if it is all of one colour.
    pub fn phases_of(&self, white: bool, row: usize, start: usize) -> u32 {
        flips(self.pattern, row + row * self.stride + start) ^ if white { u32::MAX } else { 0 }
    }

    /// The lanes in which the 32 cells from one place have the phases of those from another.
    #[inline(always)]
    pub fn alike(&self, one: usize, other: usize) -> u32 {
        !(self.phases.from(one) ^ self.phases.from(other)) as u32
    }

    /// The lanes of the line at `start` whose colour can be in a board.
    #[inline(always)]
    pub fn right_colour(&self, start: usize) -> u32 {
        if self.pattern == Pattern::Solid { self.phases.0[start / LANES] } else { u32::MAX }
    }

    /// Those of them that are not marked as cut.
    #[inline(always)]
    pub fn usable(&self, start: usize) -> u32 {
        self.right_colour(start) & !self.marked.0[start / LANES]
    }
}

/// The cells whose phase is not their colour, among 32 whose first has `row + col` as odd or as even as `sum`.
fn flips(pattern: Pattern, sum: usize) -> u32 {
    if pattern == Pattern::Checker { 0xAAAA_AAAA >> (sum % 2) } else { 0 }
}

fn unpack(
    sheet: &Sheet,
    bits: &mut Bits,
    stride: usize,
    flips: impl Fn(usize) -> u32,
    meter: &mut Meter,
) -> Result<(), Error> {
    for row in 0..sheet.rows {
        let bytes = &sheet.bits[row * sheet.row_bytes()..];
        let (words, shift) = (&mut bits.0[row * stride / LANES..], row * stride % LANES);
        let mut spilt = u64::from(words[0]);
        for nth in 0..sheet.cols.div_ceil(LANES) {
            let rest = &bytes[4 * nth..];
            let four = rest.first_chunk().copied();
            let four = four.unwrap_or_else(|| std::array::from_fn(|at| rest.get(at).copied().unwrap_or(0)));
            let word = (u32::from_be_bytes(four).reverse_bits() ^ flips(row)) & lanes_before(sheet.cols, nth * LANES);
            spilt |= u64::from(word) << shift;
            (words[nth], spilt) = (spilt as u32, spilt >> LANES);
        }
        words[sheet.cols.div_ceil(LANES)] = spilt as u32;
        meter.spend(sheet.row_bytes())?;
    }
    Ok(())
}
