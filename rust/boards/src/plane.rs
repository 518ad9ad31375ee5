//! A grid of bits, addressed as one run of bytes.
//!
//! Column 0 is the lowest bit of a row's first byte. Rows of zeros lie above and below, so that reading or clearing
//! near an edge needs no test.

use std::ops::Range;

use tilewright_control::Stopped;
use tilewright_vector::LINE;

use crate::error::Error;
use crate::memory::Zeroed;
use crate::meter::Meter;
use crate::sheet::Sheet;
use crate::tuning::{BYTES_AT_ONCE, NARROW_RECTANGLE, NARROW_ROW};

pub struct Plane {
    pub bytes: Zeroed,
    pub layout: PlaneLayout,
}

#[derive(Clone, Copy)]
pub struct PlaneLayout {
    pub rows: usize,
    /// Bytes from a row to the next.
    pub stride: usize,
    /// The byte at which row 0 starts.
    pub origin: usize,
}

impl PlaneLayout {
    /// With at least `margin` rows of zeros, and a line more, on either side.
    pub fn new(rows: usize, stride: usize, margin: usize) -> Self {
        Self { rows, stride, origin: (margin * stride + LINE).next_multiple_of(LINE) }
    }

    #[inline]
    pub fn row(self, row: usize) -> usize {
        self.origin + row * self.stride
    }

    pub fn body(self) -> Range<usize> {
        self.origin..self.row(self.rows)
    }

    /// The row and the column of a byte's lowest bit.
    #[inline]
    pub fn place(self, at: usize) -> (usize, usize) {
        ((at - self.origin) / self.stride, (at - self.origin) % self.stride * 8)
    }
}

/// The bytes that a row of so many takes where it must be whole vectors: words if it is narrow, and otherwise lines.
pub fn stride_for(bytes: usize) -> usize {
    match bytes {
        ..=NARROW_ROW => bytes.next_multiple_of(8),
        _ if bytes < 256 => bytes.next_multiple_of(LINE),
        _ => (bytes.div_ceil(LINE) | 1) * LINE, // an odd number of lines spreads a column over the cache
    }
}

impl Plane {
    pub fn new(layout: PlaneLayout) -> Result<Self, Error> {
        let len = layout.rows.checked_mul(layout.stride).and_then(|body| body.checked_add(2 * layout.origin + LINE));
        Ok(Self { bytes: Zeroed::new(len.ok_or(Error::OutOfMemory)?)?, layout })
    }

    /// With a sheet's 1s in its first rows and columns.
    #[inline(always)]
    pub fn of_ones(sheet: &Sheet, layout: PlaneLayout, meter: &mut Meter) -> Result<Self, Error> {
        Self::of_cells(sheet, layout, u8::reverse_bits, meter)
    }

    /// With what `convert` makes of each byte of a sheet, and nothing beyond its last column.
    #[inline(always)]
    pub fn of_cells(
        sheet: &Sheet,
        layout: PlaneLayout,
        convert: impl Fn(u8) -> u8,
        meter: &mut Meter,
    ) -> Result<Self, Error> {
        let mut plane = Self::new(layout)?;
        let rows = plane.bytes[layout.body()].chunks_exact_mut(layout.stride);
        for (row, source) in rows.zip(sheet.bits.chunks_exact(sheet.row_bytes())) {
            for (target, source) in row.chunks_mut(BYTES_AT_ONCE).zip(source.chunks(BYTES_AT_ONCE)) {
                target.iter_mut().zip(source).for_each(|(to, &from)| *to = convert(from));
                meter.spend(8 + source.len())?;
            }
            if !sheet.cols.is_multiple_of(8) {
                row[source.len() - 1] &= !(0xFF << (sheet.cols % 8));
            }
        }
        Ok(plane)
    }

    #[inline]
    pub fn get(&self, row: usize, col: usize) -> bool {
        self.bytes[self.layout.row(row) + col / 8] >> (col % 8) & 1 == 1
    }

    /// Clear a rectangle that is not empty.
    #[inline(always)]
    pub fn clear(&mut self, rows: Range<usize>, cols: Range<usize>, meter: &mut Meter) -> Result<(), Stopped> {
        let (layout, bytes) = (self.layout, &mut *self.bytes);
        let (first, last) = (cols.start / 8, (cols.end - 1) / 8);
        // Going down a narrow one keeps many cache misses in flight at once.
        if last - first < NARROW_RECTANGLE {
            for byte in (first..=last).step_by(8) {
                let (skipped, reached) = (cols.start.saturating_sub(8 * byte), (cols.end - 8 * byte).min(64));
                let mask = u64::MAX << skipped & u64::MAX >> (64 - reached);
                clear_down(bytes, layout.row(rows.start) + byte, layout.stride, rows.len(), mask);
            }
            return meter.spend(8 * rows.len());
        }
        for row in rows {
            let line = &mut bytes[layout.row(row)..][first..=last];
            line[0] &= !(0xFF << (cols.start % 8));
            line[1..last - first].fill(0);
            line[last - first] &= 0xFE << ((cols.end - 1) % 8);
            meter.spend(line.len())?;
        }
        Ok(())
    }
}

/// Clear the bits of `mask` from the word at byte `at`, and from those below it, `rows` in all.
#[inline(always)]
pub fn clear_down(bytes: &mut [u8], at: usize, stride: usize, rows: usize, mask: u64) {
    // In this form the loop's own test is the only check of the bounds.
    let mut rest = &mut bytes[at..at + (rows - 1) * stride + 8];
    while let Some(word) = rest.first_chunk_mut() {
        *word = (u64::from_le_bytes(*word) & !mask).to_le_bytes();
        let Some(below) = rest.get_mut(stride..) else { break };
        rest = below;
    }
}
