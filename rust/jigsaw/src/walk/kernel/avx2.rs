//! Eight lanes. AVX2 can neither count zeros nor compress: a float's exponent does the one, and a table the other.

#![allow(unsafe_code)]
// Each method is a few intrinsics, and all rest on the one condition that `Lanes` states.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

use super::vector::Lanes;

/// For each set of lanes, their numbers, a byte each.
static LANES_OF: [[u8; 8]; 256] = {
    let mut table = [[0; 8]; 256];
    let mut set = 0;
    while set < 256 {
        let (mut rest, mut at) = (set, 0);
        while rest != 0 {
            table[set][at] = usize::trailing_zeros(rest) as u8;
            (rest, at) = (rest & (rest - 1), at + 1);
        }
        set += 1;
    }
    table
};

#[derive(Clone, Copy)]
pub struct Avx2(__m256i);

impl Avx2 {
    /// `clear` in the lanes where bit `31 - SHIFT` of `self` is clear, else `set`.
    #[inline(always)]
    unsafe fn pick<const SHIFT: i32>(self, clear: __m256, set: __m256) -> __m256 {
        _mm256_blendv_ps(clear, set, _mm256_castsi256_ps(_mm256_slli_epi32::<SHIFT>(self.0)))
    }

    #[inline(always)]
    unsafe fn among_16(self, table: *const u32) -> __m256 {
        let (low, high) = (_mm256_loadu_ps(table.cast()), _mm256_loadu_ps(table.add(8).cast()));
        self.pick::<28>(_mm256_permutevar8x32_ps(low, self.0), _mm256_permutevar8x32_ps(high, self.0))
    }

    #[inline(always)]
    unsafe fn among_32(self, table: *const u32) -> __m256 {
        self.pick::<27>(self.among_16(table), self.among_16(table.add(16)))
    }
}

impl Lanes for Avx2 {
    const LEN: usize = 8;
    type Bytes = __m256i;
    type Chosen = __m256i;

    #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
    unsafe fn enabled(work: impl FnOnce()) {
        work();
    }

    #[inline(always)]
    unsafe fn splat(value: u32) -> Self {
        Self(_mm256_set1_epi32(value as i32))
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        Self(_mm256_loadu_si256(from.cast()))
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        Self(_mm256_and_si256(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        Self(_mm256_or_si256(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn sub(self, other: Self) -> Self {
        Self(_mm256_sub_epi32(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn rotate_left(self, by: u32) -> Self {
        Self(_mm256_sllv_epi32(self.0, Self::splat(by).0)).or(Self(_mm256_srlv_epi32(self.0, Self::splat(32 - by).0)))
    }

    #[inline(always)]
    unsafe fn pop_bit(self) -> (Self, Self) {
        let rest = self.and(self.sub(Self::splat(1)));
        let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(self.sub(rest).0)));
        // The top bit converts to a negative number, whose sign adds 256: `look_up` takes the remainder by 32.
        (Self::splat(127 + 31).sub(Self(exponent)), rest)
    }

    #[inline(always)]
    unsafe fn look_up(self, table: &[u32]) -> Self {
        let (len, table) = (table.len(), table.as_ptr());
        Self(match len {
            32 => _mm256_castps_si256(self.among_32(table)),
            64 => _mm256_castps_si256(self.pick::<26>(self.among_32(table), self.among_32(table.add(32)))),
            _ => _mm256_i32gather_epi32::<4>(table.cast(), self.and(Self::splat(len as u32 - 1)).0),
        })
    }

    #[inline(always)]
    unsafe fn bytes_equal_to<const BYTE: i32>(self, other: Self) -> __m256i {
        let byte = |lane: i32| (4 * lane + BYTE) * 0x0101_0101;
        let spread = _mm256_broadcastsi128_si256(_mm_setr_epi32(byte(0), byte(1), byte(2), byte(3)));
        _mm256_cmpeq_epi8(self.0, _mm256_shuffle_epi8(other.0, spread))
    }

    #[inline(always)]
    unsafe fn both(one: __m256i, other: __m256i) -> __m256i {
        _mm256_and_si256(one, other)
    }

    #[inline(always)]
    unsafe fn sum_bytes(self, flagged: __m256i) -> Self {
        Self(_mm256_madd_epi16(_mm256_maddubs_epi16(self.0, flagged), _mm256_set1_epi16(-1)))
    }

    #[inline(always)]
    unsafe fn choose(self, other: Self) -> (__m256i, usize) {
        let zero = _mm256_setzero_si256();
        let empty = _mm256_or_si256(_mm256_cmpeq_epi32(self.0, zero), _mm256_cmpeq_epi32(other.0, zero));
        let set = !(_mm256_movemask_ps(_mm256_castsi256_ps(empty)) as u8);
        (_mm256_cvtepu8_epi32(_mm_loadl_epi64(LANES_OF[usize::from(set)].as_ptr().cast())), set.count_ones() as usize)
    }

    #[inline(always)]
    unsafe fn store_chosen(self, chosen: __m256i, to: *mut u32) {
        _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(self.0, chosen));
    }
}
