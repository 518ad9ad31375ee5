//! The AVX2 and AVX-512 vectors. Their types are private, so only `run` can hand them to a job.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use tilewright_control::Kernel;

use crate::vector::{Job, Pair, Vector};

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

#[inline(always)]
pub fn prefetch(address: *const u8) {
    // SAFETY: every x86-64 processor has the instruction, and it never faults, whatever the address.
    unsafe { _mm_prefetch::<_MM_HINT_T0>(address.cast()) }
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
fn run_avx2<J: Job>(job: J) -> J::Output {
    job.run::<Pair<Avx2>>()
}

#[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt,avx512f,avx512bw,avx512dq,avx512vl,avx512vbmi2,avx512vpopcntdq")]
fn run_avx512<J: Job>(job: J) -> J::Output {
    job.run::<Avx512>()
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
            Self(_mm256_sllv_epi64(self.0, Self::splat(bits as u64).0))
        }
        fn shr(self, bits: usize) -> Self {
            Self(_mm256_srlv_epi64(self.0, Self::splat(bits as u64).0))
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
            Self(_mm512_sllv_epi64(self.0, Self::splat(bits as u64).0))
        }
        fn shr(self, bits: usize) -> Self {
            Self(_mm512_srlv_epi64(self.0, Self::splat(bits as u64).0))
        }
        fn nonzero(self) -> u8 {
            _mm512_test_epi64_mask(self.0, self.0)
        }
        fn funnel(self, next: Self, bits: usize) -> Self {
            Self(_mm512_shrdv_epi64(self.0, next.0, Self::splat(bits as u64).0))
        }
    }
}
