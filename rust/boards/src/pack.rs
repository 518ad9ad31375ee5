//! An array of numbers, packed into a sheet's bits.
//!
//! The array is not ours, and may be written to meanwhile. So it is never borrowed: each number is copied once, and all
//! is decided on the copy.

use std::ops::Range;

use tilewright_control::Control;

use crate::error::Error;
use crate::tuning::CELLS_A_TILE;

/// The bytes of an array's extent.
pub trait Memory: Sync {
    /// Fill `copy` with the bytes from `at` on.
    fn read(&self, at: usize, copy: &mut [u8]);
}

/// How to read a number. It is zero if no bit of `mask` is set, and NaN if those bits exceed `most`.
#[derive(Clone, Copy, Debug)]
pub struct Item {
    pub bytes: usize,
    pub big_endian: bool,
    pub mask: u128,
    pub most: u128,
}

/// A grid of numbers. The strides are in bytes, and may be negative or zero.
#[derive(Clone, Copy, Debug)]
pub struct Array {
    pub rows: usize,
    pub cols: usize,
    pub row_stride: isize,
    pub col_stride: isize,
    pub item: Item,
}

impl Array {
    /// The bytes that the array lies in, counted from its first cell. `None` if it is empty or cannot be read.
    pub fn extent(&self) -> Option<Range<isize>> {
        let reach = |count: usize, stride: isize| isize::try_from(count.checked_sub(1)?).ok()?.checked_mul(stride);
        let (down, along) = (reach(self.rows, self.row_stride)?, reach(self.cols, self.col_stride)?);
        let item = matches!(self.item.bytes, 1 | 2 | 4 | 8 | 16).then_some(self.item.bytes as isize)?;
        let extent =
            down.min(0).checked_add(along.min(0))?..down.max(0).checked_add(along.max(0))?.checked_add(item)?;
        extent.end.checked_sub(extent.start).map(|_| extent)
    }
}

/// The row and column of a NaN, if one ended the packing.
type Packed = Result<Option<(usize, usize)>, Error>;

/// Fill `bits`, which has the length of such a sheet, from the array that lies in `memory`.
pub fn pack(array: &Array, memory: &impl Memory, bits: &mut [u8], control: &Control) -> Packed {
    match array.item.bytes {
        1 => pack_as::<u8>(array, memory, bits, control),
        2 => pack_as::<u16>(array, memory, bits, control),
        4 => pack_as::<u32>(array, memory, bits, control),
        8 => pack_as::<u64>(array, memory, bits, control),
        _ => pack_as::<u128>(array, memory, bits, control),
    }
}

trait Number: Copy + Ord + Default {
    /// The bits of `item.mask` in the number at the start of `bytes`.
    fn read(bytes: &[u8], item: &Item) -> Self;
    fn most(item: &Item) -> Self;
}

macro_rules! numbers {
    ($($kind:ty),*) => {$(
        impl Number for $kind {
            #[inline(always)]
            fn read(bytes: &[u8], item: &Item) -> Self {
                let mut raw = [0; size_of::<Self>()];
                raw.copy_from_slice(&bytes[..size_of::<Self>()]);
                item.mask as Self & if item.big_endian { Self::from_be_bytes(raw) } else { Self::from_le_bytes(raw) }
            }

            fn most(item: &Item) -> Self {
                item.most as Self
            }
        }
    )*};
}

numbers!(u8, u16, u32, u64, u128);

/// Work in tiles, so that a transposed array is not read a cache line for each cell.
fn pack_as<N: Number>(array: &Array, memory: &impl Memory, bits: &mut [u8], control: &Control) -> Packed {
    const RUN: usize = 64;
    let Array { rows, cols, row_stride, col_stride, item } = *array;
    let origin = array.extent().map_or(0, |extent| -extent.start);
    let offset = |row: usize, col: usize| (origin + row as isize * row_stride + col as isize * col_stride) as usize;
    let transposed = row_stride.unsigned_abs() < col_stride.unsigned_abs();
    let tile_cols = cols.min(if transposed { RUN } else { CELLS_A_TILE });
    let tile_rows = CELLS_A_TILE / tile_cols;
    let mut copy = [0; RUN * size_of::<u128>()];

    for top in (0..rows).step_by(tile_rows) {
        for left in (0..cols).step_by(tile_cols) {
            control.check()?;
            for row in top..rows.min(top + tile_rows) {
                for col in (left..cols.min(left + tile_cols)).step_by(RUN) {
                    let len = RUN.min(cols - col);
                    let copy = &mut copy[..len * size_of::<N>()];
                    if col_stride == size_of::<N>() as isize {
                        memory.read(offset(row, col), copy);
                    } else {
                        for (nth, raw) in copy.chunks_exact_mut(size_of::<N>()).enumerate() {
                            memory.read(offset(row, col + nth), raw);
                        }
                    }
                    let mut numbers = copy.chunks_exact(size_of::<N>()).map(|raw| N::read(raw, &item));
                    let (mut flags, mut faulty) = ([0; RUN], false);
                    for (flag, number) in flags.iter_mut().zip(numbers.clone()) {
                        *flag = u8::from(number != N::default());
                        faulty |= number > N::most(&item);
                    }
                    if faulty {
                        return Ok(numbers.position(|number| number > N::most(&item)).map(|nth| (row, col + nth)));
                    }
                    let target = &mut bits[row * cols.div_ceil(8) + col / 8..][..len.div_ceil(8)];
                    for (byte, &eight) in target.iter_mut().zip(flags.as_chunks().0) {
                        // The product gathers the low bits of eight bytes in its top byte, the first one highest.
                        *byte = (u64::from_le_bytes(eight).wrapping_mul(0x8040_2010_0804_0201) >> 56) as u8;
                    }
                }
            }
        }
    }
    Ok(None)
}
