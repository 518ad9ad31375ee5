//! The AVX2 and AVX-512 vectors that compress. Their types are private, so only a dispatch can hand them to a job.

#![allow(unsafe_code)]

use std::arch::x86_64::*;

use tilewright_control::Kernel;

use super::{Compress, Lanes64Job};

/// What a depth-first walk needs of 32-bit lanes, besides compressing them.
pub trait Lanes32: Compress<Lane = u32> {
    /// A flag for each byte.
    type Bytes: Copy;

    fn or(self, other: Self) -> Self;
    fn rotate_left(self, by: u32) -> Self;
    /// The lanes where `live` is not 0, and 0 in the others.
    fn only_where(self, live: Self) -> Self;
    /// The leading zeros before one of the set bits, modulo 32, and the other bits. Anything, and 0, for an empty lane.
    fn pop_bit(self) -> (Self, Self);
    /// `table[lane % table.len()]`. The length must be a power of two, and at least 32.
    fn look_up(self, table: &[u32]) -> Self;
    /// Which bytes equal byte `BYTE` of the same lane of `other`.
    fn bytes_equal_to<const BYTE: i32>(self, other: Self) -> Self::Bytes;
    fn both(one: Self::Bytes, other: Self::Bytes) -> Self::Bytes;
    /// The sum, in each lane, of the flagged bytes.
    fn sum_bytes(self, flagged: Self::Bytes) -> Self;
}

/// Work on 32-bit lanes, which have no portable form. `run` must be `#[inline(always)]`, as for `Job`.
pub trait Lanes32Job {
    fn run<V: Lanes32>(self);
}

macro_rules! dispatch {
    ($name:ident, $job:ident, $output:ty, $avx2:ty, $avx512:ty) => {
        /// The kernel must not be the portable one.
        #[inline]
        pub fn $name<J: $job>(kernel: Kernel, job: J) -> $output {
            #[target_feature(enable = "avx2,bmi1,bmi2,popcnt")]
            fn avx2<J: $job>(job: J) -> $output {
                job.run::<$avx2>()
            }
            #[target_feature(enable = "avx512f,avx512bw,avx512cd,avx512dq,avx512vl,bmi1,bmi2,popcnt")]
            fn avx512<J: $job>(job: J) -> $output {
                job.run::<$avx512>()
            }
            assert!(kernel.has_avx2());
            // SAFETY: a `Kernel` exists only for instructions that this processor has.
            unsafe { if kernel.has_avx512() { avx512(job) } else { avx2(job) } }
        }
    };
}

dispatch!(dispatch_32, Lanes32Job, (), U32x8, U32x16);
dispatch!(dispatch_64, Lanes64Job, J::Output, U64x4, U64x8);

macro_rules! intrinsics {
    ($(fn $name:ident $(<const $byte:ident: i32>)? ($($parameters:tt)*) $(-> $output:ty)? $body:block)*) => {$(
        #[inline(always)]
        fn $name $(<const $byte: i32>)? ($($parameters)*) $(-> $output)? {
            // SAFETY: the type is used only below the function that has its instructions, each pointer comes from a
            // slice of a whole vector's length, and a gather's indexes are masked to its table.
            unsafe { $body }
        }
    )*};
}

/// AVX2 has no instruction to compress, so a table has a shuffle of 32-bit lanes for each set of lanes to drop.
#[repr(align(32))]
struct Shuffles<const SETS: usize>([[u32; 8]; SETS]);

impl<const SETS: usize> Shuffles<SETS> {
    const fn new() -> Self {
        let (mut table, mut dropped, halves) = ([[0; 8]; SETS], 0, 8 / SETS.ilog2());
        while dropped < SETS {
            let (mut lane, mut at) = (0, 0);
            while lane < 8 {
                if dropped >> (lane / halves) & 1 == 0 {
                    (table[dropped][at], at) = (lane, at + 1);
                }
                lane += 1;
            }
            dropped += 1;
        }
        Self(table)
    }
}

static OF_EIGHT: Shuffles<256> = Shuffles::new();
static OF_FOUR: Shuffles<16> = Shuffles::new();

macro_rules! avx2 {
    ($name:ident, $lane:ty, $len:literal, $shuffles:ident, $splat:ident, $sub:ident, $zeros:expr) => {
        #[derive(Clone, Copy)]
        struct $name(__m256i);

        impl Compress for $name {
            type Lane = $lane;
            type Chosen = __m256i;
            const LEN: usize = $len;

            intrinsics! {
                fn splat(lane: $lane) -> Self {
                    Self($splat(lane as _))
                }
                fn load(lanes: &[$lane], at: usize) -> Self {
                    Self(_mm256_loadu_si256(lanes[at..at + $len].as_ptr().cast()))
                }
                fn and(self, other: Self) -> Self {
                    Self(_mm256_and_si256(self.0, other.0))
                }
                fn sub(self, other: Self) -> Self {
                    Self($sub(self.0, other.0))
                }
                fn choose(self) -> (__m256i, usize) {
                    let dropped = $zeros(self.0) as usize % (1 << $len);
                    (_mm256_loadu_si256($shuffles.0[dropped].as_ptr().cast()), $len - dropped.count_ones() as usize)
                }
                fn store_chosen(self, chosen: __m256i, lanes: &mut [$lane], at: usize) {
                    let to = lanes[at..at + $len].as_mut_ptr();
                    _mm256_storeu_si256(to.cast(), _mm256_permutevar8x32_epi32(self.0, chosen));
                }
            }
        }
    };
}

avx2!(U32x8, u32, 8, OF_EIGHT, _mm256_set1_epi32, _mm256_sub_epi32, U32x8::zeros);
avx2!(U64x4, u64, 4, OF_FOUR, _mm256_set1_epi64x, _mm256_sub_epi64, U64x4::zeros);

macro_rules! avx512 {
    ($name:ident, $lane:ty, $len:literal, $mask:ty, $splat:ident, $sub:ident, $test:ident, $compress:ident) => {
        #[derive(Clone, Copy)]
        struct $name(__m512i);

        impl Compress for $name {
            type Lane = $lane;
            type Chosen = $mask;
            const LEN: usize = $len;

            intrinsics! {
                fn splat(lane: $lane) -> Self {
                    Self($splat(lane as _))
                }
                fn load(lanes: &[$lane], at: usize) -> Self {
                    Self(_mm512_loadu_si512(lanes[at..at + $len].as_ptr().cast()))
                }
                fn and(self, other: Self) -> Self {
                    Self(_mm512_and_si512(self.0, other.0))
                }
                fn sub(self, other: Self) -> Self {
                    Self($sub(self.0, other.0))
                }
                fn choose(self) -> ($mask, usize) {
                    let chosen = $test(self.0, self.0);
                    (chosen, chosen.count_ones() as usize)
                }
                fn store_chosen(self, chosen: $mask, lanes: &mut [$lane], at: usize) {
                    // Compressing straight to memory is many times slower on Zen 4, and so is the form that zeroes.
                    _mm512_storeu_si512(lanes[at..at + $len].as_mut_ptr().cast(), $compress(self.0, chosen, self.0));
                }
            }
        }
    };
}

avx512!(U32x16, u32, 16, u16, _mm512_set1_epi32, _mm512_sub_epi32, _mm512_test_epi32_mask, _mm512_mask_compress_epi32);
avx512!(U64x8, u64, 8, u8, _mm512_set1_epi64, _mm512_sub_epi64, _mm512_test_epi64_mask, _mm512_mask_compress_epi64);

impl U64x4 {
    intrinsics! {
        fn zeros(lanes: __m256i) -> i32 {
            _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(lanes, _mm256_setzero_si256())))
        }
    }
}

impl U32x8 {
    intrinsics! {
        fn zeros(lanes: __m256i) -> i32 {
            _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(lanes, _mm256_setzero_si256())))
        }
        // `clear` in the lanes where bit `31 - SHIFT` of `self` is clear, else `set`.
        fn pick<const SHIFT: i32>(self, clear: Self, set: Self) -> Self {
            let [clear, set] = [_mm256_castsi256_ps(clear.0), _mm256_castsi256_ps(set.0)];
            let signs = _mm256_castsi256_ps(_mm256_slli_epi32::<SHIFT>(self.0));
            Self(_mm256_castps_si256(_mm256_blendv_ps(clear, set, signs)))
        }
        fn among_8(self, table: &[u32], at: usize) -> Self {
            Self(_mm256_permutevar8x32_epi32(Self::load(table, at).0, self.0))
        }
    }

    #[inline(always)]
    fn among_32(self, table: &[u32], at: usize) -> Self {
        let low = self.pick::<28>(self.among_8(table, at), self.among_8(table, at + 8));
        self.pick::<27>(low, self.pick::<28>(self.among_8(table, at + 16), self.among_8(table, at + 24)))
    }
}

/// The indexes, masked so that they lie within the table, whatever its length.
#[inline(always)]
fn within<V: Lanes32>(table: &[u32], indexes: V) -> V {
    indexes.and(V::splat((table.len().checked_sub(1).expect("a table is not empty") & i32::MAX as usize) as u32))
}

impl Lanes32 for U32x8 {
    type Bytes = __m256i;

    intrinsics! {
        fn or(self, other: Self) -> Self {
            Self(_mm256_or_si256(self.0, other.0))
        }
        fn rotate_left(self, by: u32) -> Self {
            let left = _mm256_sllv_epi32(self.0, Self::splat(by).0);
            Self(_mm256_or_si256(left, _mm256_srlv_epi32(self.0, Self::splat(32 - by).0)))
        }
        fn only_where(self, live: Self) -> Self {
            Self(_mm256_sign_epi32(self.0, _mm256_min_epu32(live.0, Self::splat(1).0)))
        }
        fn pop_bit(self) -> (Self, Self) {
            // AVX2 cannot count zeros, but the exponent of a float does. The top bit's sign adds 256 to it.
            let rest = self.and(self.sub(Self::splat(1)));
            let exponent = _mm256_srli_epi32::<23>(_mm256_castps_si256(_mm256_cvtepi32_ps(self.sub(rest).0)));
            (Self::splat(127 + 31).sub(Self(exponent)), rest)
        }
        fn look_up(self, table: &[u32]) -> Self {
            match table.len() {
                32 => self.among_32(table, 0),
                64 => self.pick::<26>(self.among_32(table, 0), self.among_32(table, 32)),
                _ => Self(_mm256_i32gather_epi32::<4>(table.as_ptr().cast(), within(table, self).0)),
            }
        }
        fn bytes_equal_to<const BYTE: i32>(self, other: Self) -> __m256i {
            let byte = |lane: i32| (4 * lane + BYTE) * 0x0101_0101;
            let spread = _mm256_broadcastsi128_si256(_mm_setr_epi32(byte(0), byte(1), byte(2), byte(3)));
            _mm256_cmpeq_epi8(self.0, _mm256_shuffle_epi8(other.0, spread))
        }
        fn both(one: __m256i, other: __m256i) -> __m256i {
            _mm256_and_si256(one, other)
        }
        fn sum_bytes(self, flagged: __m256i) -> Self {
            Self(_mm256_madd_epi16(_mm256_maddubs_epi16(self.0, flagged), _mm256_set1_epi16(-1)))
        }
    }
}

impl U32x16 {
    intrinsics! {
        // `clear` in the lanes where `self` lacks that bit, else `set`.
        fn pick(self, bit: u32, clear: Self, set: Self) -> Self {
            Self(_mm512_mask_blend_epi32(_mm512_test_epi32_mask(self.0, Self::splat(bit).0), clear.0, set.0))
        }
        fn among_32(self, table: &[u32], at: usize) -> Self {
            Self(_mm512_permutex2var_epi32(Self::load(table, at).0, self.0, Self::load(table, at + 16).0))
        }
    }

    #[inline(always)]
    fn among_64(self, table: &[u32], at: usize) -> Self {
        self.pick(32, self.among_32(table, at), self.among_32(table, at + 32))
    }

    #[inline(always)]
    fn among_128(self, table: &[u32], at: usize) -> Self {
        self.pick(64, self.among_64(table, at), self.among_64(table, at + 64))
    }
}

impl Lanes32 for U32x16 {
    type Bytes = __mmask64;

    #[inline(always)]
    fn both(one: __mmask64, other: __mmask64) -> __mmask64 {
        one & other
    }

    intrinsics! {
        fn or(self, other: Self) -> Self {
            Self(_mm512_or_epi32(self.0, other.0))
        }
        fn rotate_left(self, by: u32) -> Self {
            Self(_mm512_rolv_epi32(self.0, Self::splat(by).0))
        }
        fn only_where(self, live: Self) -> Self {
            Self(_mm512_maskz_mov_epi32(_mm512_test_epi32_mask(live.0, live.0), self.0))
        }
        fn pop_bit(self) -> (Self, Self) {
            let zeros = _mm512_lzcnt_epi32(self.0);
            (Self(zeros), self.and(Self(_mm512_srlv_epi32(_mm512_set1_epi32(i32::MAX), zeros))))
        }
        fn look_up(self, table: &[u32]) -> Self {
            match table.len() {
                32 => self.among_32(table, 0),
                64 => self.among_64(table, 0),
                128 => self.among_128(table, 0),
                256 => self.pick(128, self.among_128(table, 0), self.among_128(table, 128)),
                _ => Self(_mm512_i32gather_epi32::<4>(within(table, self).0, table.as_ptr().cast())),
            }
        }
        fn bytes_equal_to<const BYTE: i32>(self, other: Self) -> __mmask64 {
            let byte = |lane: i32| (4 * lane + BYTE) * 0x0101_0101;
            let spread = _mm512_setr4_epi32(byte(0), byte(1), byte(2), byte(3));
            _mm512_cmpeq_epi8_mask(self.0, _mm512_shuffle_epi8(other.0, spread))
        }
        fn sum_bytes(self, flagged: __mmask64) -> Self {
            let pairs = _mm512_maddubs_epi16(_mm512_maskz_mov_epi8(flagged, self.0), _mm512_set1_epi8(1));
            Self(_mm512_madd_epi16(pairs, _mm512_set1_epi16(1)))
        }
    }
}
