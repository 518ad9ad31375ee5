//! The few operations on 64-bit lanes over which the cutter is written.
//!
//! ```text
//! byte     at        at + 8     at + 16          at + 56
//! lane   [ 0..63 ] [ 64..127 ] [ 128..191 ] ... [ 448..511 ]    columns; the lowest bit is the leftmost
//! ```
//!
//! So `shr` moves columns to the left, and the load at `at + 8` holds each lane's right-hand neighbour.

/// The bytes of a kernel's vector: a cache line.
pub const LINE: usize = 64;

/// A line of eight lanes; or one `u64`, for looking again at a single word.
pub trait Vector: Copy {
    const BYTES: usize;

    fn load(bytes: &[u8], at: usize) -> Self;
    fn store(self, bytes: &mut [u8], at: usize);
    fn splat(word: u64) -> Self;
    fn and(self, other: Self) -> Self;
    fn or(self, other: Self) -> Self;
    fn xor(self, other: Self) -> Self;
    /// Each lane wraps round.
    fn sub(self, other: Self) -> Self;
    /// Shifts are of each lane, by less than 64.
    fn shl(self, bits: usize) -> Self;
    fn shr(self, bits: usize) -> Self;
    /// A bit for each lane that is not zero.
    fn nonzero(self) -> u8;

    #[inline(always)]
    fn any(self) -> bool {
        self.nonzero() != 0
    }

    /// `shr`, with the low bits of `next` coming in at the top.
    #[inline(always)]
    fn funnel(self, next: Self, bits: usize) -> Self {
        self.shr(bits).or(next.shl(1).shl(63 - bits))
    }
}

/// The positions of the set bits, the lowest first.
#[inline(always)]
pub fn ones(mut bits: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (bits != 0).then(|| bits.trailing_zeros() as usize);
        bits &= bits.wrapping_sub(1);
        lowest
    })
}

impl Vector for u64 {
    const BYTES: usize = 8;

    #[inline(always)]
    fn load(bytes: &[u8], at: usize) -> Self {
        let mut word = [0; 8];
        word.copy_from_slice(&bytes[at..at + 8]);
        Self::from_le_bytes(word)
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], at: usize) {
        bytes[at..at + 8].copy_from_slice(&self.to_le_bytes());
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        word
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        self & other
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        self | other
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        self ^ other
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        self.wrapping_sub(other)
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        self << bits
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        self >> bits
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        u8::from(self != 0)
    }
}

/// Two vectors side by side, for making a line out of narrower ones.
#[derive(Clone, Copy)]
pub struct Pair<V>(pub V, pub V);

impl<V: Vector> Vector for Pair<V> {
    const BYTES: usize = 2 * V::BYTES;

    #[inline(always)]
    fn load(bytes: &[u8], at: usize) -> Self {
        let both = &bytes[at..at + Self::BYTES];
        Self(V::load(both, 0), V::load(both, V::BYTES))
    }

    #[inline(always)]
    fn store(self, bytes: &mut [u8], at: usize) {
        let both = &mut bytes[at..at + Self::BYTES];
        self.0.store(both, 0);
        self.1.store(both, V::BYTES);
    }

    #[inline(always)]
    fn splat(word: u64) -> Self {
        Self(V::splat(word), V::splat(word))
    }

    #[inline(always)]
    fn and(self, other: Self) -> Self {
        Self(self.0.and(other.0), self.1.and(other.1))
    }

    #[inline(always)]
    fn or(self, other: Self) -> Self {
        Self(self.0.or(other.0), self.1.or(other.1))
    }

    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(self.0.xor(other.0), self.1.xor(other.1))
    }

    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(self.0.sub(other.0), self.1.sub(other.1))
    }

    #[inline(always)]
    fn shl(self, bits: usize) -> Self {
        Self(self.0.shl(bits), self.1.shl(bits))
    }

    #[inline(always)]
    fn shr(self, bits: usize) -> Self {
        Self(self.0.shr(bits), self.1.shr(bits))
    }

    #[inline(always)]
    fn nonzero(self) -> u8 {
        self.0.nonzero() | self.1.nonzero() << (V::BYTES / 8)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self.0.or(self.1).any()
    }
}
