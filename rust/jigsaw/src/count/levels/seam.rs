//! The boards of one end, stored so that those from the other end can find the ones that complete them.
//!
//! Few boards find any, and a hash table of millions would cost more to fill than the boards did to make. So the stored
//! boards lie in the order that they came, with only a small bit table (a Bloom filter) to turn away nearly all that
//! have no match. The few that pass wait in a table of their own, and now and then one sweep of the store settles them.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};
use std::sync::Mutex;
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped, next_task};

use crate::count::levels::buffer::{Buffer, SharedBuffer, prefetch};
use crate::count::levels::layout::Layout;
use crate::tuning::{BOARDS_TO_A_FILTER_WORD, STORED_TO_A_WAITING_BOARD};

/// The boards whose words of the filter are fetched together.
const BUNCH: usize = 256;

/// The most that a stored board takes: itself, its part of the filter, and its part of a table of waiting boards.
pub fn stored_bytes(words: usize) -> usize {
    8 * words + 8usize.div_ceil(BOARDS_TO_A_FILTER_WORD) + (4 * (8 * words + 24)).div_ceil(STORED_TO_A_WAITING_BOARD)
}

#[derive(Default)]
struct Folding(u64);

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

/// Four bits of one word for each board.
struct Filter(SharedBuffer);

impl Filter {
    fn new(boards: usize) -> Self {
        Self(SharedBuffer::new(boards / BOARDS_TO_A_FILTER_WORD + 1))
    }

    /// Visit each board's number, its word of the filter and its bits there, with many words on their way at once.
    #[inline(always)]
    fn visit<const W: usize>(
        &self,
        count: usize,
        board: impl Fn(usize) -> [u64; W],
        mut visit: impl FnMut(usize, &AtomicU64, u64),
    ) {
        let (words, mut hashes) = (self.0.words(), [0; BUNCH]);
        let place = |hash: u64| ((u128::from(hash) * words.len() as u128) >> 64) as usize;
        for first in (0..count).step_by(BUNCH) {
            for (hash, at) in hashes.iter_mut().zip(first..count) {
                let mut hasher = Folding::default();
                board(at).into_iter().for_each(|word| hasher.write_u64(word));
                *hash = hasher.0;
                prefetch(words, place(*hash));
            }
            for (&hash, at) in hashes.iter().zip(first..count) {
                visit(at, &words[place(hash)], PATTERNS[hash as usize % PATTERNS.len()]);
            }
        }
    }

    fn add<const W: usize>(&self, boards: &[[u64; W]], is_shared: bool) {
        if is_shared {
            self.visit(boards.len(), |at| boards[at], |_, word, bits| _ = word.fetch_or(bits, Relaxed));
        } else {
            self.visit(boards.len(), |at| boards[at], |_, word, bits| word.store(word.load(Relaxed) | bits, Relaxed));
        }
    }

    /// Tell `passed` of every board that was added, and of a few others.
    #[inline(always)]
    fn sift<const W: usize>(&self, count: usize, board: impl Fn(usize) -> [u64; W], mut passed: impl FnMut([u64; W])) {
        self.visit(count, &board, |at, word, bits| {
            if bits & !word.load(Relaxed) == 0 {
                passed(board(at));
            }
        });
    }
}

/// Words with one bit set in each quarter.
static PATTERNS: [u64; 2048] = {
    let (mut patterns, mut at) = ([0; 2048], 0);
    while at < patterns.len() {
        let bits = (at as u64 + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 48;
        patterns[at] =
            1 << (bits & 15) | 1 << 16 << (bits >> 4 & 15) | 1 << 32 << (bits >> 8 & 15) | 1 << 48 << (bits >> 12);
        at += 1;
    }
    patterns
};

/// Some stored boards.
struct Block {
    words: Buffer,
    /// Each run of one weight, and the number of boards up to its end.
    runs: Vec<(u64, usize)>,
}

impl Block {
    fn boards<const W: usize>(&self) -> &[[u64; W]] {
        &self.words.as_chunks().0[..self.runs.last().map_or(0, |run| run.1)]
    }
}

/// The boards that one thread has made, each stored as the board that would complete it.
pub struct Store<const W: usize> {
    blocks: Vec<Block>,
    block_boards: usize,
    empty: [u64; W],
    frontier_mask: u64,
}

impl<const W: usize> Store<W> {
    pub fn new(layout: &Layout, block_boards: usize) -> Self {
        let empty = std::array::from_fn(|word| layout.empty[word]);
        Self { blocks: Vec::new(), block_boards, empty, frontier_mask: layout.frontier_mask }
    }

    pub fn add(&mut self, boards: [&[u64]; W], weight: u64) {
        let mut done = 0;
        while done < boards[0].len() {
            let Some(block) = self.blocks.last_mut().filter(|block| block.boards::<W>().len() < self.block_boards)
            else {
                self.blocks.push(Block { words: Buffer::new(W * self.block_boards), runs: Vec::new() });
                continue;
            };
            let first = block.boards::<W>().len();
            let count = (boards[0].len() - done).min(self.block_boards - first);
            for (stored, at) in block.words.as_chunks_mut::<W>().0[first..].iter_mut().zip(done..done + count) {
                let frontier = boards[0][at] & self.frontier_mask;
                *stored = std::array::from_fn(|word| self.empty[word].wrapping_sub(boards[word][at]));
                stored[0] = stored[0].wrapping_add(frontier) | frontier;
            }
            block.runs.pop_if(|run| run.0 == weight);
            block.runs.push((weight, first + count));
            done += count;
        }
    }
}

pub struct Seam<const W: usize> {
    blocks: Vec<Block>,
    filter: Filter,
    pub boards: usize,
}

/// The boards that passed the filter since the last sweep, each with the sum of its weights.
#[derive(Default)]
pub struct Waiting<const W: usize>(HashMap<[u64; W], u128, BuildHasherDefault<Folding>>);

impl<const W: usize> Waiting<W> {
    pub fn len(&self) -> usize {
        self.0.len()
    }
}

impl<const W: usize> Seam<W> {
    pub fn new(stores: Vec<Store<W>>, control: &Control) -> Result<Self, Stopped> {
        let threads = stores.len();
        let blocks: Vec<Block> = stores.into_iter().flat_map(|store| store.blocks).collect();
        let boards = blocks.iter().map(|block| block.boards::<W>().len()).sum();
        let (filter, tasks) = (Filter::new(boards), Mutex::new(blocks.iter()));
        let work = || {
            let add = |block: &Block| control.check().map(|()| filter.add(block.boards::<W>(), threads > 1));
            std::iter::from_fn(|| next_task(&tasks)).try_for_each(add)
        };
        control.parallel(threads, work).into_iter().collect::<Result<(), _>>()?;
        Ok(Self { blocks, filter, boards })
    }

    /// Boards from the other end, as a column for each word.
    #[inline(never)]
    pub fn receive(&self, boards: [&[u64]; W], weight: u64, waiting: &mut Waiting<W>) {
        let board = |at: usize| std::array::from_fn(|word| boards[word][at]);
        self.filter.sift(boards[0].len(), board, |board| *waiting.0.entry(board).or_default() += u128::from(weight));
    }

    /// The pictures that the waiting boards make with the stored ones. None waits afterwards.
    #[inline(never)]
    pub fn sweep(&self, waiting: &mut Waiting<W>, control: &Control) -> Result<BigUint, Stopped> {
        let (boards, mut pictures) = (waiting.0.keys().copied().collect::<Vec<_>>(), BigUint::ZERO);
        let filter = Filter::new(2 * boards.len());
        filter.add(&boards, false);
        for block in self.blocks.iter().take_while(|_| !boards.is_empty()) {
            control.check()?;
            let mut first = 0;
            for &(weight, end) in &block.runs {
                let (run, mut met) = (&block.boards::<W>()[first..end], BigUint::ZERO);
                filter.sift(run.len(), |at| run[at], |board| met += waiting.0.get(&board).copied().unwrap_or(0));
                (pictures, first) = (pictures + met * weight, end);
            }
        }
        waiting.0.clear();
        Ok(pictures)
    }
}
