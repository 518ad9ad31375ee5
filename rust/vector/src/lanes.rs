//! The operations on 16-bit lanes over which the score matrix is written.
//!
//! ```text
//! lane   [ at ] [ at + 1 ] ... [ at + 31 ]    a score each
//! mask    bit 0   bit 1         bit 31
//! ```

use std::array::from_fn;

use super::words::{LINE, Pair};

/// The scores in a line.
pub const LANES: usize = LINE / 2;

pub trait Lanes: Copy {
    const COUNT: usize;

    fn load(scores: &[u16], at: usize) -> Self;
    fn store(self, scores: &mut [u16], at: usize);
    fn splat(score: u16) -> Self;
    fn min(self, other: Self) -> Self;
    fn max(self, other: Self) -> Self;
    /// It stops at the largest value, as `minus` stops at 0.
    fn plus(self, other: Self) -> Self;
    fn minus(self, other: Self) -> Self;
    /// A bit for each lane that is greater than the other's.
    fn exceeds(self, other: Self) -> u32;
    /// A bit for each lane that is not the other's.
    fn differs(self, other: Self) -> u32;
    /// The lanes of `mask`, and 0 in the rest.
    fn keep(self, mask: u32) -> Self;
    fn greatest(self) -> u16;
    /// The first lane, in every lane.
    fn first(self) -> Self;
    /// In each lane, the least of it and all later lanes.
    fn least_onward(self) -> Self;
}

/// Written so that the compiler finds the 128-bit instructions that every processor has.
impl Lanes for [u16; 8] {
    const COUNT: usize = 8;

    #[inline(always)]
    fn load(scores: &[u16], at: usize) -> Self {
        let mut lanes = [0; 8];
        lanes.copy_from_slice(&scores[at..at + 8]);
        lanes
    }

    #[inline(always)]
    fn store(self, scores: &mut [u16], at: usize) {
        scores[at..at + 8].copy_from_slice(&self);
    }

    #[inline(always)]
    fn splat(score: u16) -> Self {
        [score; 8]
    }

    #[inline(always)]
    fn min(self, other: Self) -> Self {
        from_fn(|lane| self[lane].min(other[lane]))
    }

    #[inline(always)]
    fn max(self, other: Self) -> Self {
        from_fn(|lane| self[lane].max(other[lane]))
    }

    #[inline(always)]
    fn plus(self, other: Self) -> Self {
        from_fn(|lane| self[lane].saturating_add(other[lane]))
    }

    #[inline(always)]
    fn minus(self, other: Self) -> Self {
        from_fn(|lane| self[lane].saturating_sub(other[lane]))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> u32 {
        mask_of(from_fn(|lane| u8::from(self[lane] > other[lane])))
    }

    #[inline(always)]
    fn differs(self, other: Self) -> u32 {
        mask_of(from_fn(|lane| u8::from(self[lane] != other[lane])))
    }

    #[inline(always)]
    fn keep(self, mask: u32) -> Self {
        from_fn(|lane| if mask as u16 & 1 << lane == 0 { 0 } else { self[lane] })
    }

    #[inline(always)]
    fn greatest(self) -> u16 {
        self.into_iter().fold(0, u16::max)
    }

    #[inline(always)]
    fn first(self) -> Self {
        [self[0]; 8]
    }

    #[inline(always)]
    fn least_onward(mut self) -> Self {
        for step in [1, 2, 4] {
            self = Lanes::min(self, from_fn(|lane| self[(lane + step).min(7)]));
        }
        self
    }
}

/// The product gathers the low bits of eight bytes in its top byte, the first one lowest.
#[inline(always)]
fn mask_of(flags: [u8; 8]) -> u32 {
    (u64::from_le_bytes(flags).wrapping_mul(0x0102_0408_1020_4080) >> 56) as u32
}

macro_rules! on_both_halves {
    ($($name:ident),*) => {$(
        #[inline(always)]
        fn $name(self, other: Self) -> Self {
            Self(self.0.$name(other.0), self.1.$name(other.1))
        }
    )*};
}

impl<L: Lanes> Lanes for Pair<L> {
    const COUNT: usize = 2 * L::COUNT;

    on_both_halves!(min, max, plus, minus);

    #[inline(always)]
    fn load(scores: &[u16], at: usize) -> Self {
        let both = &scores[at..at + Self::COUNT];
        Self(L::load(both, 0), L::load(both, L::COUNT))
    }

    #[inline(always)]
    fn store(self, scores: &mut [u16], at: usize) {
        let both = &mut scores[at..at + Self::COUNT];
        self.0.store(both, 0);
        self.1.store(both, L::COUNT);
    }

    #[inline(always)]
    fn splat(score: u16) -> Self {
        Self(L::splat(score), L::splat(score))
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> u32 {
        self.0.exceeds(other.0) | self.1.exceeds(other.1) << L::COUNT
    }

    #[inline(always)]
    fn differs(self, other: Self) -> u32 {
        self.0.differs(other.0) | self.1.differs(other.1) << L::COUNT
    }

    #[inline(always)]
    fn keep(self, mask: u32) -> Self {
        Self(self.0.keep(mask), self.1.keep(mask >> L::COUNT))
    }

    #[inline(always)]
    fn greatest(self) -> u16 {
        self.0.max(self.1).greatest()
    }

    #[inline(always)]
    fn first(self) -> Self {
        Self(self.0.first(), self.0.first())
    }

    #[inline(always)]
    fn least_onward(self) -> Self {
        let later = self.1.least_onward();
        Self(self.0.least_onward().min(later.first()), later)
    }
}
