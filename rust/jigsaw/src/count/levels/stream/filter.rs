//! The inner loops of the lists. To place one tile on a list of boards, keep those that have a copy left, and add a
//! constant to each.
//!
//! ```text
//! boards         |  a  |  b  |  c  |  d  |
//! & counter      |  0  |  x  |  0  |  x  |
//! written        | b+k | d+k |  ?  |  ?  |     and the list grows by two
//! ```
//!
//! A list is a column for each word. Every lane is written, and only the length depends on the boards, so there is no
//! branch to mispredict.

#![allow(unsafe_code)]

use tilewright_control::Kernel;

use crate::count::levels::layout::{Layout, Move};

/// A list's boards are read, and written, up to a multiple of this. Those read past the end must be zeros.
pub const LANES: usize = 8;

/// Placing one tile.
#[derive(Clone, Copy)]
pub struct Change<const W: usize> {
    /// The word and the bits of its kind's counter.
    word: usize,
    counter: u64,
    add: [u64; W],
}

impl<const W: usize> Change<W> {
    pub fn new(layout: &Layout, placed: &Move) -> Self {
        let (counter, mut add) = (layout.counter(placed), [0; W]);
        add[0] = placed.open.wrapping_sub(placed.known);
        add[counter.word] = add[counter.word].wrapping_sub(counter.one());
        Self { word: counter.word, counter: counter.mask, add }
    }
}

/// Where a list's next board goes, and where it would go if the list had a load.
#[derive(Clone, Copy)]
pub struct Top {
    pub next: u32,
    pub full_at: u32,
}

/// Append each board to the list that the `hash` of its first word names, and tell of those that reach a load.
#[inline(never)]
pub fn sort<const W: usize>(
    boards: [&[u64]; W],
    hash: impl Fn(u64) -> usize + Copy,
    tops: &mut [Top],
    memory: &mut [u64],
    column: usize,
    mut filled: impl FnMut(usize),
) {
    let mut at = 0;
    // With no call inside it, the inner loop keeps everything in registers.
    while let Some(list) = (at..boards[0].len()).find_map(|board| {
        let list = hash(boards[0][board]);
        let top = &mut tops[list];
        (0..W).for_each(|word| memory[top.next as usize + word * column] = boards[word][board]);
        (top.next, at) = (top.next + 1, board + 1);
        (top.next == top.full_at).then_some(list)
    }) {
        filled(list);
    }
}

/// Append the children of the first `count` boards of `from` to `to`, and return how many they are. In both, each
/// column starts `column` numbers after the last.
#[inline]
pub fn place<const W: usize>(
    kernel: Kernel,
    change: &Change<W>,
    (from, count): (&[u64], usize),
    to: &mut [u64],
    column: usize,
) -> usize {
    let count = count.next_multiple_of(LANES);
    assert!(change.word < W && (W - 1) * column + count <= from.len().min(to.len()));
    let tested = from[if W == 1 { 0 } else { change.word * column }..].as_ptr();
    let lists = Lists { tested, from: from.as_ptr(), to: to.as_mut_ptr(), column, count };
    // SAFETY: both slices hold `count` numbers in each column, and a `Kernel` is one that this processor has.
    unsafe {
        #[cfg(x86_kernels)]
        if kernel.has_avx512() {
            return x86::avx512(change, lists);
        } else if kernel.has_avx2() {
            return x86::avx2(change, lists);
        }
        let _ = kernel;
        portable(change, lists)
    }
}

#[derive(Clone, Copy)]
struct Lists {
    tested: *const u64,
    from: *const u64,
    to: *mut u64,
    column: usize,
    count: usize,
}

/// # Safety
/// Each column of both lists must hold `count` numbers, a multiple of `LANES`.
#[inline(never)]
unsafe fn portable<const W: usize>(&Change { counter, add, .. }: &Change<W>, lists: Lists) -> usize {
    let (Lists { tested, from, to, column, count }, mut kept) = (lists, 0);
    for first in (0..count).step_by(LANES) {
        for at in first..first + LANES {
            // SAFETY: `kept <= at < count`.
            unsafe {
                let has_copy = *if W == 1 { from } else { tested }.add(at) & counter != 0;
                for (word, add) in add.into_iter().enumerate() {
                    *to.add(word * column + kept) = (*from.add(word * column + at)).wrapping_add(add);
                }
                kept += usize::from(has_copy);
            }
        }
    }
    kept
}

#[cfg(x86_kernels)]
mod x86 {
    use std::arch::x86_64::*;

    use super::{Change, LANES, Lists};

    #[repr(align(32))]
    struct Shuffles([[u32; 8]; 16]);

    /// For each set of four lanes to drop, the halves of the other lanes in order. AVX2 has no instruction to compress.
    static KEEPING: Shuffles = {
        let (mut table, mut dropped) = ([[0; 8]; 16], 0);
        while dropped < 16 {
            let (mut lane, mut at) = (0, 0);
            while lane < 4 {
                if dropped >> lane & 1 == 0 {
                    (table[dropped][at], table[dropped][at + 1]) = (2 * lane, 2 * lane + 1);
                    at += 2;
                }
                lane += 1;
            }
            dropped += 1;
        }
        Shuffles(table)
    };

    /// # Safety
    /// As for `portable`.
    #[target_feature(enable = "avx2,popcnt")]
    pub unsafe fn avx2<const W: usize>(change: &Change<W>, lists: Lists) -> usize {
        let (Lists { tested, from, to, column, count }, mut kept) = (lists, 0);
        let (counter, add) = (_mm256_set1_epi64x(change.counter as i64), change.add);
        for first in (0..count).step_by(LANES) {
            for at in [first, first + 4] {
                // SAFETY: `kept <= at`, and `at + 4 <= count`.
                unsafe {
                    let copies = _mm256_and_si256(
                        _mm256_loadu_si256(if W == 1 { from } else { tested }.add(at).cast()),
                        counter,
                    );
                    let dropped =
                        _mm256_movemask_pd(_mm256_castsi256_pd(_mm256_cmpeq_epi64(copies, _mm256_setzero_si256())));
                    let shuffle = _mm256_loadu_si256(KEEPING.0[dropped as usize & 15].as_ptr().cast());
                    for (word, add) in add.into_iter().enumerate() {
                        let boards = _mm256_loadu_si256(from.add(word * column + at).cast());
                        let children = _mm256_add_epi64(boards, _mm256_set1_epi64x(add as i64));
                        _mm256_storeu_si256(
                            to.add(word * column + kept).cast(),
                            _mm256_permutevar8x32_epi32(children, shuffle),
                        );
                    }
                    kept += 4 - dropped.count_ones() as usize;
                }
            }
        }
        kept
    }

    /// # Safety
    /// As for `portable`.
    #[target_feature(enable = "avx512f,avx512dq,popcnt")]
    pub unsafe fn avx512<const W: usize>(change: &Change<W>, lists: Lists) -> usize {
        let (Lists { tested, from, to, column, count }, mut kept) = (lists, 0);
        let (counter, add) = (_mm512_set1_epi64(change.counter as i64), change.add);
        for at in (0..count).step_by(LANES) {
            // SAFETY: `kept <= at`, and `at + 8 <= count`.
            unsafe {
                let chosen = _mm512_test_epi64_mask(
                    _mm512_loadu_si512(if W == 1 { from } else { tested }.add(at).cast()),
                    counter,
                );
                for (word, add) in add.into_iter().enumerate() {
                    let boards = _mm512_loadu_si512(from.add(word * column + at).cast());
                    let children = _mm512_add_epi64(boards, _mm512_set1_epi64(add as i64));
                    // Compressing straight to memory is many times slower on Zen 4, and so is the form that zeroes.
                    _mm512_storeu_si512(
                        to.add(word * column + kept).cast(),
                        _mm512_mask_compress_epi64(children, chosen, children),
                    );
                }
                kept += chosen.count_ones() as usize;
            }
        }
        kept
    }
}
