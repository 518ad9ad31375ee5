//! A Bloom filter of boards: a small table of bits that turns away most boards that were never added, and none that
//! was.

use tilewright_control::{Control, Stopped, prefetch};

use crate::count::levels::stream::shelf::Buffer;
use crate::model::rng::mixed;

/// The boards whose words of the table are fetched together.
pub const BUNCH: usize = 256;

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
    pub fn new(words: usize, control: &Control) -> Result<Self, Stopped> {
        Ok(Self { words: Buffer::new(words + 1, control)?, salt: mixed(words as u64) })
    }

    /// The word of each of up to `BUNCH` boards, in the top half, and more of its hash in the bottom. Those words are
    /// then on their way to the cache.
    #[inline(always)]
    fn locate<const W: usize>(&self, boards: impl Iterator<Item = [u64; W]>, places: &mut [u64; BUNCH]) {
        let words = &self.words[..];
        for (place, board) in places.iter_mut().zip(boards) {
            // Both halves of the hash are used, so each must depend on the whole board, as those of a folded product
            // do.
            let hash = board.into_iter().fold(self.salt, |hash, word| {
                let product = u128::from(hash ^ word) * 0x9E37_79B9_7F4A_7C15;
                (product >> 64) as u64 ^ product as u64
            });
            *place = ((hash >> 32) * u64::from(words.len() as u32)) ^ u64::from(hash as u32);
            prefetch(words, (*place >> 32) as usize);
        }
    }

    pub fn add<const W: usize>(&mut self, boards: &[[u64; W]]) {
        let mut places = [0; BUNCH];
        for bunch in boards.chunks(BUNCH) {
            self.locate(bunch.iter().copied(), &mut places);
            let words = &mut self.words[..];
            places[..bunch.len()].iter().for_each(|&place| words[(place >> 32) as usize] |= pattern(place));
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
        let (words, mut places, mut count) = (&self.words[..], [0; BUNCH], 0);
        self.locate(boards.clone(), &mut places);
        for (&place, board) in places.iter().zip(boards) {
            passed[count % BUNCH] = board;
            count += usize::from(pattern(place) & !words[(place >> 32) as usize] == 0);
        }
        count
    }
}

#[inline(always)]
fn pattern(place: u64) -> u64 {
    PATTERNS[place as usize % PATTERNS.len()]
}
