//! A Bloom filter of boards: a small table of bits that turns away most boards that were never added, and none that was.

use std::hash::Hasher;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use crate::count::levels::stream::buffer::{SharedBuffer, prefetch};

/// The boards whose words of the table are fetched together.
pub const BUNCH: usize = 256;

/// A hash of whole words.
#[derive(Default)]
pub struct Folding(u64);

impl Hasher for Folding {
    #[inline]
    fn write_u64(&mut self, word: u64) {
        let product = u128::from(self.0 ^ word) * 0x9E37_79B9_7F4A_7C15;
        self.0 = (product >> 64) as u64 ^ product as u64;
    }

    #[inline]
    fn write(&mut self, bytes: &[u8]) {
        bytes.as_chunks().0.iter().for_each(|&word| self.write_u64(u64::from_ne_bytes(word)));
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// Words with one bit set in each quarter.
static PATTERNS: [u64; 1024] = {
    let (mut patterns, mut at) = ([0; 1024], 0);
    while at < patterns.len() {
        let (mut bits, mut quarter) = ((at as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15), 0);
        bits = (bits ^ bits >> 31).wrapping_mul(0xD6E8_FEB8_6659_FD93) >> 48;
        while quarter < 4 {
            patterns[at] |= 1 << (16 * quarter + (bits >> (4 * quarter) & 15));
            quarter += 1;
        }
        at += 1;
    }
    patterns
};

/// Each board sets four bits of one word.
pub struct Bloom {
    words: SharedBuffer,
    salt: u64,
}

impl Bloom {
    /// Filters of different sizes hash differently, so a stranger that passed one is no likelier to pass the next.
    pub fn new(words: usize) -> Self {
        Self { words: SharedBuffer::new(words + 1), salt: (words as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93) }
    }

    /// Visit each of up to `BUNCH` boards, with its word and its bits there. All the words are on their way at once.
    #[inline(always)]
    fn visit<const W: usize>(
        &self,
        boards: impl Iterator<Item = [u64; W]> + Clone,
        mut visit: impl FnMut([u64; W], &AtomicU64, u64),
    ) {
        let words = self.words.words();
        let mut places = [(&words[0], 0); BUNCH];
        for (place, board) in places.iter_mut().zip(boards.clone()) {
            let mut hash = Folding(self.salt);
            board.into_iter().for_each(|word| hash.write_u64(word));
            let word = &words[((u128::from(hash.0) * words.len() as u128) >> 64) as usize];
            prefetch(word);
            *place = (word, PATTERNS[hash.0 as usize % PATTERNS.len()]);
        }
        places.iter().zip(boards).for_each(|(&(word, bits), board)| visit(board, word, bits));
    }

    /// `is_shared` if another thread may be adding too.
    pub fn add<const W: usize>(&self, boards: &[[u64; W]], is_shared: bool) {
        for bunch in boards.chunks(BUNCH).map(|bunch| bunch.iter().copied()) {
            if is_shared {
                self.visit(bunch, |_, word, bits| _ = word.fetch_or(bits, Relaxed));
            } else {
                self.visit(bunch, |_, word, bits| word.store(word.load(Relaxed) | bits, Relaxed));
            }
        }
    }

    /// Of up to `BUNCH` boards, write to `passed` all that were added, and a few others. Returns how many.
    #[inline(always)]
    pub fn sift<const W: usize>(
        &self,
        boards: impl Iterator<Item = [u64; W]> + Clone,
        passed: &mut [[u64; W]; BUNCH],
    ) -> usize {
        let mut count = 0;
        self.visit(boards, |board, word, bits| {
            passed[count % BUNCH] = board;
            count += usize::from(bits & !word.load(Relaxed) == 0);
        });
        count
    }
}
