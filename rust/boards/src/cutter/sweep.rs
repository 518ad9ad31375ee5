//! Several passes over a plane at once, each some rows behind the one before, so that they share the cache.
//!
//! A pass takes a chunk of 64 lines at a time. A word with a bit for each line says which are worth reading.

use std::ops::Range;

use tilewright_vector::{LINE, Vector};

use crate::error::Error;
use crate::memory;
use crate::plane::PlaneLayout;
use crate::tuning::{LEAST_LARGE_SPAN, TURN};

pub const CHUNK: usize = 64 * LINE;
/// One for each span of the longest level of erosion, and the four that make its plane.
const MOST_PASSES: usize = LEAST_LARGE_SPAN / 2 + 4;

/// For each chunk of a plane, a word with none of its lines.
pub fn no_lines(layout: PlaneLayout) -> Result<Vec<u64>, Error> {
    memory::filled(0, layout.body().len().div_ceil(CHUNK))
}

/// The corners of squares of `span` set bits, read straight from the plane. It is meant for a constant span up to 4.
#[inline(always)]
pub fn corners<V: Vector>(bytes: &[u8], at: usize, stride: usize, span: usize) -> V {
    let (mut here, mut next) = (V::splat(u64::MAX), V::splat(u64::MAX));
    for row in 0..span {
        let both = &bytes[at + row * stride..][..V::BYTES + 8];
        (here, next) = (here.and(V::load(both, 0)), next.and(V::load(both, 8)));
    }
    let mut all = here;
    for along in 1..span {
        all = all.and(here.funnel(next, along));
    }
    all
}

/// The words of a chunk in which a pass has seen something: a byte for each line, and in it a bit for each word.
pub struct Hits(pub [u8; 64]);

impl Hits {
    /// Put the words' offsets in `list`, in order. A branch for each would be mispredicted, so most are spared one.
    #[inline(always)]
    pub fn offsets<'a>(&self, list: &'a mut HitList) -> &'a [u16] {
        let mut len = 0;
        for first in (0..64).step_by(8) {
            let mut words = u64::load(&self.0, first);
            let end = len + words.count_ones() as usize;
            loop {
                for slot in &mut list[len..len + 4] {
                    *slot = (first * LINE) as u16 + 8 * words.trailing_zeros() as u16;
                    words &= words.wrapping_sub(1);
                }
                len += 4;
                if words == 0 {
                    break;
                }
            }
            len = end;
        }
        &list[..len]
    }
}

pub type HitList = [u16; CHUNK / 8 + 4];

/// Yields each pass's number and the chunks that it is to take next.
pub struct Sweep {
    /// The chunks by which each pass is behind the first.
    lags: [usize; MOST_PASSES],
    passes: usize,
    chunks: usize,
    front: usize,
    pass: usize,
}

impl Sweep {
    /// Each pass after the first needs the one before it to be finished for so many `rows` and a line further on.
    pub fn new(layout: PlaneLayout, rows: impl Iterator<Item = usize>) -> Self {
        let chunks = layout.body().len().div_ceil(CHUNK);
        let (mut lags, mut passes) = ([0; MOST_PASSES], 1);
        for rows in rows {
            let lag = if chunks <= TURN { 0 } else { (rows * layout.stride + LINE).div_ceil(CHUNK) };
            lags[passes] = lags[passes - 1] + lag;
            passes += 1;
        }
        Self { lags, passes, chunks, front: 0, pass: 0 }
    }

    /// The share of the sweep that is done, once in many turns.
    #[inline]
    pub fn milestone(&self) -> Option<f64> {
        (self.pass == 1 && self.front % (256 * TURN) == 255 * TURN).then(|| self.front as f64 / self.end() as f64)
    }

    fn end(&self) -> usize {
        self.chunks + self.lags[self.passes - 1]
    }
}

impl Iterator for Sweep {
    type Item = (usize, Range<usize>);

    #[inline]
    fn next(&mut self) -> Option<Self::Item> {
        if self.pass == self.passes {
            (self.front, self.pass) = (self.front + TURN, 0);
        }
        let (pass, lag) = (self.pass, self.lags[self.pass]);
        self.pass += 1;
        let chunks = self.front.saturating_sub(lag)..(self.front + TURN).saturating_sub(lag).min(self.chunks);
        (self.front < self.end()).then_some((pass, chunks))
    }
}
