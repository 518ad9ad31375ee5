//! Small sheets of one size, laid side by side so that the cutter takes them all in one go.
//!
//! One small sheet fills a few bits of a vector, and setting up for it costs more than cutting it. A mosaic of many is
//! cut like any large sheet, once the blocks that straddle a seam are cleared. No board then crosses a seam, so each
//! sheet's cuts are those that it would get alone, in the same order. A cut's position says whose it is.
//!
//! ```text
//! [ slot 0 ][ slot 1 ][ slot 2 ]     a slot is a whole number of bytes wide
//! [ slot 3 ][ slot 4 ]  zeros
//! ```

use crate::cuts::SheetCuts;
use crate::error::Error;
use crate::memory::{collected, filled};
use crate::record::CutRecord;
use crate::sheet::{Sheet, Square};
use crate::stack::Stack;
use crate::tuning::MOSAIC_WIDTH;

pub struct Mosaic<'a> {
    /// One of the sheets, for their size.
    pub each: Sheet<'a>,
    slots: usize,
    bits: Vec<u8>,
    /// A cell's slot is the sum of its row's entry in the first and its byte's in the second.
    by_row: Vec<u32>,
    by_byte: Vec<u32>,
}

impl<'a> Mosaic<'a> {
    /// Every sheet in `stacks` has the size of `each`.
    pub fn new(each: Sheet<'a>, stacks: impl Iterator<Item = Stack<'a>> + Clone) -> Result<Self, Error> {
        let (slots, width) = (stacks.clone().map(|stack| stack.length()).sum::<usize>(), each.row_bytes());
        let across = (MOSAIC_WIDTH / width).clamp(1, slots);
        let (rows, stride) = (slots.div_ceil(across) * each.rows, across * width);
        let (mut bits, sheets) = (filled(0, rows * stride)?, stacks.flat_map(Stack::sheets));
        // A copy whose length is a constant is one move, and not a call.
        match width {
            1 => lay_out(sheets, &mut bits, 1, stride),
            2 => lay_out(sheets, &mut bits, 2, stride),
            3 => lay_out(sheets, &mut bits, 3, stride),
            4 => lay_out(sheets, &mut bits, 4, stride),
            _ => lay_out(sheets, &mut bits, width, stride),
        }
        let by_row = collected((0..rows as u32).map(|row| row / each.rows as u32 * across as u32))?;
        let by_byte = collected((0..stride as u32).map(|byte| byte / width as u32))?;
        Ok(Self { each, slots, bits, by_row, by_byte })
    }

    pub fn whole(&self) -> Sheet<'_> {
        Sheet { rows: self.by_row.len(), cols: 8 * self.by_byte.len(), bits: &self.bits }
    }

    #[inline]
    fn slot(&self, row: u32, col: u32) -> usize {
        (self.by_row[row as usize] + self.by_byte[col as usize / 8]) as usize
    }

    /// Add each cut that is listed to its slot's counts, which are indexed by size.
    pub fn count(&self, record: &CutRecord, counts: &mut [&mut [u64]]) {
        for group in &record.groups {
            for &[row, col] in &group.corners {
                counts[self.slot(row, col)][group.size] += 1;
            }
        }
    }

    /// The mosaic's cuts, slot by slot, each with its slot and its position in that slot's sheet.
    pub fn sorted(&self, cuts: SheetCuts) -> Result<Vec<(u32, Square)>, Error> {
        let (mut found, mut starts) = (Vec::new(), filled(0, self.slots + 1)?);
        found.try_reserve_exact(cuts.total as usize)?;
        let (height, width) = (self.each.rows as u32, 8 * self.each.row_bytes() as u32);
        for Square { row, col, size } in cuts {
            let (slot, square) = (self.slot(row, col), Square { row: row % height, col: col % width, size });
            // The padding and the empty slots come out as single cells.
            if slot < self.slots && (square.col as usize) < self.each.cols {
                starts[slot + 1] += 1;
                found.push((slot as u32, square));
            }
        }
        (0..self.slots).for_each(|slot| starts[slot + 1] += starts[slot]);
        let mut sorted = collected(found.iter().copied())?;
        for (slot, square) in found {
            sorted[starts[slot as usize]] = (slot, square);
            starts[slot as usize] += 1;
        }
        Ok(sorted)
    }
}

#[inline(always)]
fn lay_out<'a>(sheets: impl Iterator<Item = Sheet<'a>>, bits: &mut [u8], width: usize, stride: usize) {
    let (mut top, mut left) = (0, 0);
    for sheet in sheets {
        for (row, source) in sheet.bits.chunks_exact(width).enumerate() {
            bits[top + row * stride + left..][..width].copy_from_slice(source);
        }
        left += width;
        if left == stride {
            (top, left) = (top + sheet.rows * stride, 0);
        }
    }
}
