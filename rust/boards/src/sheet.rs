//! A sheet as callers hold it.

use crate::error::Error;
use crate::meter::Meter;
use crate::tuning::BYTES_AT_ONCE;

const MOST_CELLS: u64 = 1 << 32;

/// What a board looks like.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pattern {
    /// No two cells that share a side have the same colour.
    Checker,
    /// Every cell is 1.
    Solid,
}

/// A board: its top left cell and its side.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Square {
    pub row: u32,
    pub col: u32,
    pub size: u32,
}

/// A block of cells: its top left one, and its size.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rectangle {
    pub row: usize,
    pub col: usize,
    pub rows: usize,
    pub cols: usize,
}

/// Row by row, a bit a cell, the first cell in the top bit. A row fills whole bytes, and its spare bits are 0.
#[derive(Clone, Copy, Debug)]
pub struct Sheet<'a> {
    pub(crate) rows: usize,
    pub(crate) cols: usize,
    pub(crate) bits: &'a [u8],
}

impl<'a> Sheet<'a> {
    /// `None` unless there are from 1 to 2^32 cells, and `bits` has exactly their length.
    pub fn new(rows: usize, cols: usize, bits: &'a [u8]) -> Option<Self> {
        (Self::packed_len(rows, cols)? == bits.len()).then_some(Self { rows, cols, bits })
    }

    /// The bytes that such a sheet takes, or `None` if there can be none.
    pub(crate) fn packed_len(rows: usize, cols: usize) -> Option<usize> {
        let cells = (rows as u64).checked_mul(cols as u64)?;
        rows.checked_mul(cols.div_ceil(8)).filter(|_| (1..=MOST_CELLS).contains(&cells))
    }

    pub fn cells(&self) -> u64 {
        self.rows as u64 * self.cols as u64
    }

    pub(crate) fn row_bytes(&self) -> usize {
        self.cols.div_ceil(8)
    }

    pub(crate) fn longest_span(&self) -> usize {
        self.rows.min(self.cols) - 1
    }

    /// The cells that end up in some cut.
    #[inline]
    pub(crate) fn cuttable(&self, pattern: Pattern, meter: &mut Meter) -> Result<u64, Error> {
        if pattern == Pattern::Checker {
            return Ok(self.cells());
        }
        let mut ones = 0;
        for some in self.bits.chunks(BYTES_AT_ONCE) {
            let (words, rest) = some.as_chunks();
            ones += words.iter().map(|&word| u64::from(u64::from_ne_bytes(word).count_ones())).sum::<u64>();
            ones += rest.iter().map(|byte| u64::from(byte.count_ones())).sum::<u64>();
            meter.spend(some.len())?;
        }
        Ok(ones)
    }
}
