//! Finding the long runs of set bits in a row, without looking at each short one.

use std::ops::Range;

use tilewright_vector::Vector;

/// A word loaded from any column has at least so many of the row's bits.
const WINDOW: usize = 57;
/// A run no longer lies wholly in some word that starts on a multiple of four bytes.
const SHORT: usize = 32;

/// The bits that two rows of a plane share. Each slice runs on to the plane's end, so a load may pass the row's.
#[derive(Clone, Copy)]
pub struct RowPair<'a>(pub &'a [u8], pub &'a [u8]);

impl RowPair<'_> {
    #[inline(always)]
    fn load<V: Vector>(self, byte: usize) -> V {
        V::load(self.0, byte).and(V::load(self.1, byte))
    }

    #[inline(always)]
    fn window(self, col: usize) -> u64 {
        self.load::<u64>(col / 8) >> (col % 8)
    }

    /// The first clear bit among `cols`, or their end.
    #[inline(always)]
    pub fn run_end(self, cols: Range<usize>) -> usize {
        let (mut byte, mut clear) = (cols.start / 8, !self.load::<u64>(cols.start / 8) & u64::MAX << (cols.start % 8));
        while clear == 0 && 8 * (byte + 8) < cols.end {
            byte += 8;
            clear = !self.load::<u64>(byte);
        }
        cols.end.min(8 * byte + clear.trailing_zeros() as usize)
    }

    /// The first whole run among `cols` of `least` bits or more. `least` is from 1 to 2^32.
    #[inline(always)]
    pub fn next_run<V: Vector>(self, cols: Range<usize>, least: usize) -> Option<Range<usize>> {
        let mut from = cols.start;
        while from + least <= cols.end {
            if least > SHORT {
                // No long run starts before the last clear bit of the stretch that it would need.
                match self.last_clear(from..from + least) {
                    Some(clear) => from = clear + 1,
                    None => return Some(from..self.run_end(from + least..cols.end)),
                }
                continue;
            }
            let starts = run_starts(self.window(from), least);
            if starts != 0 {
                let start = from + starts.trailing_zeros() as usize;
                return (start + least <= cols.end).then(|| start..self.run_end(start + least..cols.end));
            }
            from = self.skip::<V>(from + WINDOW + 1 - least..cols.end, least);
        }
        None
    }

    #[inline(always)]
    fn last_clear(self, cols: Range<usize>) -> Option<usize> {
        let mut end = cols.end;
        while end > cols.start {
            let len = WINDOW.min(end - cols.start);
            let clear = !self.window(end - len) << (64 - len);
            if clear != 0 {
                return Some(end - 1 - clear.leading_zeros() as usize);
            }
            end -= len;
        }
        None
    }

    /// Pass over the words in which no run of `least` bits starts, a vector at a time.
    #[inline(always)]
    fn skip<V: Vector>(self, cols: Range<usize>, least: usize) -> usize {
        let mut byte = cols.start / 8;
        while 8 * byte < cols.end {
            let words = run_starts(self.load::<V>(byte), least).or(run_starts(self.load(byte + 4), least)).nonzero();
            if words != 0 {
                return cols.start.max(8 * byte + 64 * words.trailing_zeros() as usize);
            }
            byte += V::BYTES;
        }
        cols.end
    }
}

/// In each word, the bits from which `len` in a row are set.
#[inline(always)]
fn run_starts<V: Vector>(mut bits: V, len: usize) -> V {
    let mut covered = 1;
    while covered < len {
        let more = covered.min(len - covered);
        (bits, covered) = (bits.and(bits.shr(more)), covered + more);
    }
    bits
}
