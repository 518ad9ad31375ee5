//! A Bloom filter of boards: a small table of bits that turns away most boards that were never added, and none that was.

use std::hash::Hasher;

use tilewright_control::prefetch;

use crate::count::levels::stream::shelf::Buffer;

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
    words: Buffer,
    salt: u64,
}

impl Bloom {
    /// Filters of different sizes hash differently, so a stranger that passed one is no likelier to pass the next.
    pub fn new(words: usize) -> Self {
        Self { words: Buffer::new(words + 1), salt: (words as u64).wrapping_mul(0xD6E8_FEB8_6659_FD93) }
    }

    /// The word and the bits of each of up to `BUNCH` boards. All those words are then on their way to the cache.
    #[inline(always)]
    fn locate<const W: usize>(&self, boards: impl Iterator<Item = [u64; W]>, places: &mut [(u32, u16); BUNCH]) {
        let words = &self.words[..];
        for (place, board) in places.iter_mut().zip(boards) {
            let mut hash = Folding(self.salt);
            board.into_iter().for_each(|word| hash.write_u64(word));
            let word = ((hash.0 >> 32) * u64::from(words.len() as u32)) >> 32;
            prefetch(words, word as usize);
            *place = (word as u32, hash.0 as u16);
        }
    }

    pub fn add<const W: usize>(&mut self, boards: &[[u64; W]]) {
        let mut places = [(0, 0); BUNCH];
        for bunch in boards.chunks(BUNCH) {
            self.locate(bunch.iter().copied(), &mut places);
            let words = &mut self.words[..];
            places[..bunch.len()].iter().for_each(|&(word, bits)| words[word as usize] |= pattern(bits));
        }
    }

    /// Add the boards of another of the same size.
    pub fn absorb(&mut self, other: &Self) {
        self.words.iter_mut().zip(&other.words[..]).for_each(|(ours, theirs)| *ours |= theirs);
    }

    /// Of up to `BUNCH` boards, write to `passed` all that were added, and a few others. Returns how many.
    #[inline(always)]
    pub fn sift<const W: usize>(
        &self,
        boards: impl Iterator<Item = [u64; W]> + Clone,
        passed: &mut [[u64; W]; BUNCH],
    ) -> usize {
        let (words, mut places, mut count) = (&self.words[..], [(0, 0); BUNCH], 0);
        self.locate(boards.clone(), &mut places);
        for (&(word, bits), board) in places.iter().zip(boards) {
            passed[count % BUNCH] = board;
            count += usize::from(pattern(bits) & !words[word as usize] == 0);
        }
        count
    }
}

#[inline(always)]
fn pattern(bits: u16) -> u64 {
    PATTERNS[usize::from(bits) % PATTERNS.len()]
}
