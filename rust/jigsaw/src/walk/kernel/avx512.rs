//! Sixteen lanes, with tables held in registers.

#![allow(unsafe_code)]
// Each method is a few intrinsics, and all rest on the one condition that `Lanes` states.
#![allow(unsafe_op_in_unsafe_fn)]

use std::arch::x86_64::*;

use super::vector::Lanes;

#[derive(Clone, Copy)]
pub struct Avx512(__m512i);

impl Avx512 {
    #[inline(always)]
    unsafe fn among_32(self, table: *const u32) -> __m512i {
        _mm512_permutex2var_epi32(Self::load(table).0, self.0, Self::load(table.add(16)).0)
    }

    #[inline(always)]
    unsafe fn among_64(self, table: *const u32) -> __m512i {
        let upper = _mm512_test_epi32_mask(self.0, _mm512_set1_epi32(32));
        _mm512_mask_blend_epi32(upper, self.among_32(table), self.among_32(table.add(32)))
    }

    #[inline(always)]
    unsafe fn among_128(self, table: *const u32) -> __m512i {
        let upper = _mm512_test_epi32_mask(self.0, _mm512_set1_epi32(64));
        _mm512_mask_blend_epi32(upper, self.among_64(table), self.among_64(table.add(64)))
    }
}

impl Lanes for Avx512 {
    const LEN: usize = 16;
    type Bytes = __mmask64;
    type Chosen = __mmask16;

    #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
    unsafe fn enabled(work: impl FnOnce()) {
        work();
    }

    #[inline(always)]
    unsafe fn splat(value: u32) -> Self {
        Self(_mm512_set1_epi32(value as i32))
    }

    #[inline(always)]
    unsafe fn load(from: *const u32) -> Self {
        Self(_mm512_loadu_si512(from.cast()))
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        Self(_mm512_and_epi32(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        Self(_mm512_or_epi32(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn sub(self, other: Self) -> Self {
        Self(_mm512_sub_epi32(self.0, other.0))
    }

    #[inline(always)]
    unsafe fn rotate_left(self, by: u32) -> Self {
        Self(_mm512_rolv_epi32(self.0, Self::splat(by).0))
    }

    #[inline(always)]
    unsafe fn pop_bit(self) -> (Self, Self) {
        let zeros = _mm512_lzcnt_epi32(self.0);
        (Self(zeros), self.and(Self(_mm512_srlv_epi32(_mm512_set1_epi32(i32::MAX), zeros))))
    }

    #[inline(always)]
    unsafe fn look_up(self, table: &[u32]) -> Self {
        let (len, table) = (table.len(), table.as_ptr());
        Self(match len {
            32 => self.among_32(table),
            64 => self.among_64(table),
            128 => self.among_128(table),
            256 => {
                let upper = _mm512_test_epi32_mask(self.0, _mm512_set1_epi32(128));
                _mm512_mask_blend_epi32(upper, self.among_128(table), self.among_128(table.add(128)))
            }
            _ => _mm512_i32gather_epi32::<4>(self.and(Self::splat(len as u32 - 1)).0, table.cast()),
        })
    }

    #[inline(always)]
    unsafe fn bytes_equal_to<const BYTE: i32>(self, other: Self) -> __mmask64 {
        let byte = |lane: i32| (4 * lane + BYTE) * 0x0101_0101;
        _mm512_cmpeq_epi8_mask(
            self.0,
            _mm512_shuffle_epi8(other.0, _mm512_setr4_epi32(byte(0), byte(1), byte(2), byte(3))),
        )
    }

    #[inline(always)]
    unsafe fn both(one: __mmask64, other: __mmask64) -> __mmask64 {
        one & other
    }

    #[inline(always)]
    unsafe fn sum_bytes(self, flagged: __mmask64) -> Self {
        let pairs = _mm512_maddubs_epi16(_mm512_maskz_mov_epi8(flagged, self.0), _mm512_set1_epi8(1));
        Self(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
    }

    #[inline(always)]
    unsafe fn choose(self, other: Self) -> (__mmask16, usize) {
        let chosen = _mm512_mask_test_epi32_mask(_mm512_test_epi32_mask(other.0, other.0), self.0, self.0);
        (chosen, chosen.count_ones() as usize)
    }

    /// Compressing straight to memory is many times slower on Zen 4, and the zeroing form has a false dependency there.
    #[inline(always)]
    unsafe fn store_chosen(self, chosen: __mmask16, to: *mut u32) {
        _mm512_storeu_si512(to.cast(), _mm512_mask_compress_epi32(self.0, chosen, self.0));
    }
}
