//! The AVX2 and AVX-512 vectors. Their types are private, so only `run` can hand them to a job.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use tilewright_control::Kernel;

use super::job::Job;
use super::lanes::Lanes;
use super::words::{Pair, Vector};

/// Run the job, or hand it back if the kernel is the portable one.
pub fn run<J: Job>(kernel: Kernel, job: J) -> Result<J::Output, J> {
    if kernel.has_avx512() {
        // SAFETY: a `Kernel` exists only for instructions that this processor has.
        Ok(unsafe { run_avx512(job) })
    } else if kernel.has_avx2() {
        // SAFETY: as above.
        Ok(unsafe { run_avx2(job) })
    } else {
        Err(job)
    }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<Pair<Avx2>, Pair<Avx2>>()
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq")]
fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Avx512, Avx512>()
}

macro_rules! intrinsics {
    ($(fn $name:ident $parameters:tt $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name $parameters $(-> $output)? {
            // SAFETY: the type is used only below the `run_` function that has its instructions, and each pointer comes
            // from a slice of a whole vector's length.
            unsafe { $body }
        }
    )*};
}

#[derive(Clone, Copy)]
struct Avx2(__m256i);

impl Vector for Avx2 {
    const BYTES: usize = 32;

    intrinsics! {
        fn load(bytes: &[u8], at: usize) -> Self {
            Self(_mm256_loadu_si256(bytes[at..at + Self::BYTES].as_ptr().cast()))
        }
        fn store(self, bytes: &mut [u8], at: usize) {
            _mm256_storeu_si256(bytes[at..at + Self::BYTES].as_mut_ptr().cast(), self.0)
        }
        fn splat(word: u64) -> Self {
            Self(_mm256_set1_epi64x(word as i64))
        }
        fn and(self, other: Self) -> Self {
            Self(_mm256_and_si256(self.0, other.0))
        }
        fn or(self, other: Self) -> Self {
            Self(_mm256_or_si256(self.0, other.0))
        }
        fn sub(self, other: Self) -> Self {
            Self(_mm256_sub_epi64(self.0, other.0))
        }
        fn xor(self, other: Self) -> Self {
            Self(_mm256_xor_si256(self.0, other.0))
        }
        fn shl(self, bits: usize) -> Self {
            Self(_mm256_sllv_epi64(self.0, _mm256_set1_epi64x(bits as i64)))
        }
        fn shr(self, bits: usize) -> Self {
            Self(_mm256_srlv_epi64(self.0, _mm256_set1_epi64x(bits as i64)))
        }
        fn nonzero(self) -> u8 {
            15 ^ _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(self.0, _mm256_setzero_si256()))) as u8
        }
        fn any(self) -> bool {
            _mm256_testz_si256(self.0, self.0) == 0
        }
    }
}

#[derive(Clone, Copy)]
struct Avx512(__m512i);

impl Vector for Avx512 {
    const BYTES: usize = 64;

    intrinsics! {
        fn load(bytes: &[u8], at: usize) -> Self {
            Self(_mm512_loadu_si512(bytes[at..at + Self::BYTES].as_ptr().cast()))
        }
        fn store(self, bytes: &mut [u8], at: usize) {
            _mm512_storeu_si512(bytes[at..at + Self::BYTES].as_mut_ptr().cast(), self.0)
        }
        fn splat(word: u64) -> Self {
            Self(_mm512_set1_epi64(word as i64))
        }
        fn and(self, other: Self) -> Self {
            Self(_mm512_and_si512(self.0, other.0))
        }
        fn or(self, other: Self) -> Self {
            Self(_mm512_or_si512(self.0, other.0))
        }
        fn sub(self, other: Self) -> Self {
            Self(_mm512_sub_epi64(self.0, other.0))
        }
        fn xor(self, other: Self) -> Self {
            Self(_mm512_xor_si512(self.0, other.0))
        }
        fn shl(self, bits: usize) -> Self {
            Self(_mm512_sllv_epi64(self.0, _mm512_set1_epi64(bits as i64)))
        }
        fn shr(self, bits: usize) -> Self {
            Self(_mm512_srlv_epi64(self.0, _mm512_set1_epi64(bits as i64)))
        }
        fn nonzero(self) -> u8 {
            _mm512_test_epi64_mask(self.0, self.0)
        }
        fn funnel(self, next: Self, bits: usize) -> Self {
            Self(_mm512_shrdv_epi64(self.0, next.0, _mm512_set1_epi64(bits as i64)))
        }
    }
}

impl Lanes for Avx2 {
    const COUNT: usize = 16;

    intrinsics! {
        fn load(scores: &[u16], at: usize) -> Self {
            Self(_mm256_loadu_si256(scores[at..at + Self::COUNT].as_ptr().cast()))
        }
        fn store(self, scores: &mut [u16], at: usize) {
            _mm256_storeu_si256(scores[at..at + Self::COUNT].as_mut_ptr().cast(), self.0)
        }
        fn splat(score: u16) -> Self {
            Self(_mm256_set1_epi16(score as i16))
        }
        fn min(self, other: Self) -> Self {
            Self(_mm256_min_epu16(self.0, other.0))
        }
        fn max(self, other: Self) -> Self {
            Self(_mm256_max_epu16(self.0, other.0))
        }
        fn plus(self, other: Self) -> Self {
            Self(_mm256_adds_epu16(self.0, other.0))
        }
        fn minus(self, other: Self) -> Self {
            Self(_mm256_subs_epu16(self.0, other.0))
        }
        fn differs(self, other: Self) -> u32 {
            let equal = _mm256_cmpeq_epi16(self.0, other.0);
            let bytes = _mm_packs_epi16(_mm256_castsi256_si128(equal), _mm256_extracti128_si256::<1>(equal));
            0xFFFF ^ _mm_movemask_epi8(bytes) as u32
        }
        fn keep(self, mask: u32) -> Self {
            let bits = _mm256_setr_epi16(1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384, -32768);
            let kept = _mm256_cmpeq_epi16(_mm256_and_si256(_mm256_set1_epi16(mask as i16), bits), bits);
            Self(_mm256_and_si256(self.0, kept))
        }
        fn greatest(self) -> u16 {
            // There is an instruction for the least of eight, so the bits are flipped around it.
            let half = _mm_max_epu16(_mm256_castsi256_si128(self.0), _mm256_extracti128_si256::<1>(self.0));
            !_mm_cvtsi128_si32(_mm_minpos_epu16(_mm_xor_si128(half, _mm_set1_epi16(-1)))) as u16
        }
        fn first(self) -> Self {
            Self(_mm256_broadcastw_epi16(_mm256_castsi256_si128(self.0)))
        }
        fn least_onward(self) -> Self {
            // Within each half, by one, two and four lanes. Then the first lane of the later half caps the earlier.
            let none = _mm256_set1_epi16(-1);
            let least = _mm256_min_epu16(self.0, _mm256_alignr_epi8::<2>(none, self.0));
            let least = _mm256_min_epu16(least, _mm256_alignr_epi8::<4>(none, least));
            let least = _mm256_min_epu16(least, _mm256_alignr_epi8::<8>(none, least));
            let later = _mm256_shuffle_epi8(_mm256_permute2x128_si256::<0x21>(least, none), _mm256_set1_epi16(0x0100));
            Self(_mm256_min_epu16(least, later))
        }
    }

    #[inline(always)]
    fn exceeds(self, other: Self) -> u32 {
        self.differs(self.min(other))
    }
}

impl Lanes for Avx512 {
    const COUNT: usize = 32;

    intrinsics! {
        fn load(scores: &[u16], at: usize) -> Self {
            Self(_mm512_loadu_si512(scores[at..at + Self::COUNT].as_ptr().cast()))
        }
        fn store(self, scores: &mut [u16], at: usize) {
            _mm512_storeu_si512(scores[at..at + Self::COUNT].as_mut_ptr().cast(), self.0)
        }
        fn splat(score: u16) -> Self {
            Self(_mm512_set1_epi16(score as i16))
        }
        fn min(self, other: Self) -> Self {
            Self(_mm512_min_epu16(self.0, other.0))
        }
        fn max(self, other: Self) -> Self {
            Self(_mm512_max_epu16(self.0, other.0))
        }
        fn plus(self, other: Self) -> Self {
            Self(_mm512_adds_epu16(self.0, other.0))
        }
        fn minus(self, other: Self) -> Self {
            Self(_mm512_subs_epu16(self.0, other.0))
        }
        fn exceeds(self, other: Self) -> u32 {
            _mm512_cmpgt_epu16_mask(self.0, other.0)
        }
        fn differs(self, other: Self) -> u32 {
            _mm512_cmpneq_epu16_mask(self.0, other.0)
        }
        fn keep(self, mask: u32) -> Self {
            Self(_mm512_maskz_mov_epi16(mask, self.0))
        }
        fn greatest(self) -> u16 {
            Avx2(_mm256_max_epu16(_mm512_castsi512_si256(self.0), _mm512_extracti64x4_epi64::<1>(self.0))).greatest()
        }
        fn first(self) -> Self {
            Self(_mm512_broadcastw_epi16(_mm512_castsi512_si128(self.0)))
        }
        fn least_onward(self) -> Self {
            // Each step doubles the lanes that have been seen: shifts of 2, 4, 8 and 16 lanes, and then of 1.
            let none = _mm512_set1_epi16(-1);
            let least = _mm512_min_epu16(self.0, _mm512_alignr_epi32::<1>(none, self.0));
            let least = _mm512_min_epu16(least, _mm512_alignr_epi32::<2>(none, least));
            let least = _mm512_min_epu16(least, _mm512_alignr_epi32::<4>(none, least));
            let least = _mm512_min_epu16(least, _mm512_alignr_epi32::<8>(none, least));
            Self(_mm512_min_epu16(least, _mm512_shrdi_epi32::<16>(least, _mm512_alignr_epi32::<1>(none, least))))
        }
    }
}
