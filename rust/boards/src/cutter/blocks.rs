//! The plane of blocks: a bit for each 2x2 board, at its top left cell.
//!
//! No block starts in the last row or the last column. Those zeros keep a row's bits from running on into the next
//! row's, so the later passes treat the plane as one long row.

use std::ops::Range;

use tilewright_control::{Control, Stopped};
use tilewright_vector::{Job, LINE, Lanes, Vector, dispatch};

use super::sweep::{CHUNK, no_lines};
use crate::error::Error;
use crate::memory::filled;
use crate::meter::Meter;
use crate::plane::{Plane, PlaneLayout, stride_for};
use crate::sheet::{Pattern, Sheet};
use crate::tuning::{BYTES_A_THREAD, LEAST_LARGE_SPAN, NARROW_ROW};

pub struct Blocks {
    pub plane: Plane,
    /// For each chunk, the lines that may hold a block.
    pub lines: Vec<u64>,
    /// No span is longer.
    pub longest: usize,
}

impl Blocks {
    #[inline(always)]
    pub fn clear(&mut self, rows: Range<usize>, cols: Range<usize>, meter: &mut Meter) -> Result<(), Stopped> {
        // Lines that are wholly cleared need not be read again. Rows this long start on a line.
        let whole = cols.start.div_ceil(8 * LINE)..cols.end / (8 * LINE);
        if !whole.is_empty() {
            let layout = self.plane.layout;
            for first in (rows.start..rows.end.min(layout.rows)).map(|row| row * layout.stride / LINE) {
                (first + whole.start..first + whole.end).for_each(|line| self.lines[line / 64] &= !(1 << (line % 64)));
            }
        }
        self.plane.clear(rows, cols, meter)
    }

    /// Clear the blocks that straddle the seams of a mosaic, whose sheets have the size of `each`.
    pub fn part_at_seams(&mut self, each: &Sheet) -> Result<(), Error> {
        let (layout, spanned) = (self.plane.layout, each.cols - 1);
        let mut inside = filled(0, layout.stride)?;
        for slot in inside.chunks_exact_mut(each.row_bytes()) {
            slot[..spanned / 8].fill(0xFF);
            slot[spanned / 8] = !(0xFF << (spanned % 8));
        }
        for band in self.plane.bytes[layout.body()].chunks_mut(each.rows * layout.stride) {
            let (rows, seam) = band.split_at_mut((each.rows - 1) * layout.stride);
            for row in rows.chunks_exact_mut(layout.stride) {
                row.iter_mut().zip(&inside).for_each(|(blocks, inside)| *blocks &= inside);
            }
            seam.fill(0);
        }
        self.longest = each.longest_span();
        Ok(())
    }
}

pub fn find(sheet: &Sheet, pattern: Pattern, threaded: bool, control: &Control) -> Result<Blocks, Error> {
    let stride = stride_for(sheet.row_bytes());
    let layout = PlaneLayout::new(sheet.rows - 1, stride, sheet.longest_span().min(LEAST_LARGE_SPAN / 2 + 1));
    let mut plane = Plane::new(layout)?;
    let mut lines = no_lines(layout)?;
    let body = &mut plane.bytes[layout.body()];
    let threads = if threaded { body.len() / (2 * BYTES_A_THREAD) } else { 1 };
    let parts = body.chunks_mut(BYTES_A_THREAD).zip(lines.chunks_mut(BYTES_A_THREAD / CHUNK)).enumerate();
    control.map(threads, parts, |(number, (out, lines))| {
        dispatch(control.kernel, Filling { sheet, pattern, stride, start: number * BYTES_A_THREAD, out, lines });
        Ok::<_, Stopped>(())
    })?;
    Ok(Blocks { plane, lines, longest: sheet.longest_span() })
}

/// Fill part of the plane, from `start` bytes after its origin.
struct Filling<'a> {
    sheet: &'a Sheet<'a>,
    pattern: Pattern,
    stride: usize,
    start: usize,
    out: &'a mut [u8],
    lines: &'a mut [u64],
}

impl Job for Filling<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) {
        if self.stride <= NARROW_ROW { self.fill::<u64>() } else { self.fill::<V>() }
    }
}

impl Filling<'_> {
    #[inline(always)]
    fn fill<V: Vector>(self) {
        let Self { sheet, pattern, stride, start, out, lines } = self;
        let row_bytes = sheet.row_bytes();
        // The vector that holds the last column, and its bits that are blocks.
        let last = (sheet.cols - 1) / 8 / V::BYTES * V::BYTES;
        let kept = sheet.cols - 1 - 8 * last;
        let mut mask = [0; LINE];
        mask[..kept / 8].fill(0xFF);
        mask[kept / 8] = !(0xFF << (kept % 8));
        let last_mask = V::load(&mask, 0);

        let (mut row, mut byte) = (start / stride, start % stride);
        let mut spare = [[0; LINE + 1]; 2];
        for (chunk, lines) in out.chunks_mut(CHUNK).zip(lines) {
            let mut holding = 0;
            for (nth, out) in chunk.chunks_exact_mut(V::BYTES).enumerate() {
                if byte <= last {
                    let [above, below] = &mut spare;
                    let above = window(sheet.bits, row * row_bytes + byte, V::BYTES + 1, above);
                    let below = window(sheet.bits, (row + 1) * row_bytes + byte, V::BYTES + 1, below);
                    let blocks = blocks::<V>(above, below, pattern);
                    // Memory that would hold only zeros is never touched.
                    if blocks.any() {
                        let blocks = reverse_each_byte(blocks);
                        if byte == last { blocks.and(last_mask) } else { blocks }.store(out, 0);
                        holding |= 1 << (nth * V::BYTES / LINE);
                    }
                }
                byte += V::BYTES;
                if byte == stride {
                    (row, byte) = (row + 1, 0);
                }
            }
            *lines = holding;
        }
    }
}

/// `len` bytes from `at`. Near the end of `bits` they are a copy, whose excess lies beyond the last column.
#[inline(always)]
fn window<'a>(bits: &'a [u8], at: usize, len: usize, spare: &'a mut [u8]) -> &'a [u8] {
    match bits.get(at..at + len) {
        Some(window) => window,
        None => {
            spare[..bits.len() - at].copy_from_slice(&bits[at..]);
            &spare[..len]
        }
    }
}

/// In the sheet's own order, with the first cell in a byte's top bit.
#[inline(always)]
fn blocks<V: Vector>(above: &[u8], below: &[u8], pattern: Pattern) -> V {
    let (top, next_top) = (V::load(above, 0), V::load(above, 1));
    let (bottom, next_bottom) = (V::load(below, 0), V::load(below, 1));
    if pattern == Pattern::Solid {
        let both = top.and(bottom);
        return both.and(right_neighbours(both, next_top.and(next_bottom)));
    }
    let unlike = top.xor(bottom);
    unlike.and(right_neighbours(unlike, next_top.xor(next_bottom))).and(top.xor(right_neighbours(top, next_top)))
}

#[inline(always)]
fn right_neighbours<V: Vector>(bytes: V, next_bytes: V) -> V {
    choose(0x01, next_bytes.shr(7), bytes.shl(1))
}

#[inline(always)]
fn reverse_each_byte<V: Vector>(bytes: V) -> V {
    let bytes = choose(0x0F, bytes.shr(4), bytes.shl(4));
    let bytes = choose(0x33, bytes.shr(2), bytes.shl(2));
    choose(0x55, bytes.shr(1), bytes.shl(1))
}

/// In each byte, the bits of `mask` from `these` and the rest from `others`.
#[inline(always)]
fn choose<V: Vector>(mask: u8, these: V, others: V) -> V {
    others.xor(others.xor(these).and(V::splat(u64::from_ne_bytes([mask; 8]))))
}
