//! The boards of one end, stored so that those from the other end can find the ones that complete them.
//!
//! Few boards find any, and a hash table of millions would miss the cache at every look. So the stored boards lie in
//! the order that they came, and filters narrow both sides in turn:
//!
//! 1. A filter of the stored boards, small enough for the cache, turns away most that arrive. The rest *wait*.
//! 2. Now and then a *sweep* reads the whole store through a filter of the waiting boards.
//! 3. The few that pass go in a hash table, where the waiting boards look for them.

use num_bigint::BigUint;
use rustc_hash::FxHashMap;
use tilewright_control::{Control, Stopped};

use crate::count::levels::layout::Layout;
use crate::count::levels::merger::reserved;
use crate::count::levels::stream::bloom::{BUNCH, Bloom};
use crate::count::levels::stream::shelf::{Buffer, Shelf};
use crate::tuning::*;

/// The most that a stored board takes: itself, its part of the filter, and its share of a waiting one and of the table.
pub fn stored_bytes(words: usize) -> usize {
    let waiting = 8 * words + 8 / WAITING_TO_A_FILTER_WORD + 4 * (8 * words + 24) / WAITING_TO_A_TABLE_ENTRY;
    8 * words + 8usize.div_ceil(STORED_TO_A_FILTER_WORD) + waiting.div_ceil(STORED_TO_A_WAITING_BOARD)
}

/// Boards, in runs of one weight.
pub struct Block<const W: usize> {
    words: Buffer,
    /// Each run's weight, and the number of boards up to its end.
    runs: Vec<(u64, usize)>,
}

impl<const W: usize> Block<W> {
    fn new(words: Buffer) -> Self {
        Self { words, runs: Vec::new() }
    }

    fn len(&self) -> usize {
        self.runs.last().map_or(0, |run| run.1)
    }

    fn boards(&self) -> &[[u64; W]] {
        &self.words.as_chunks().0[..self.len()]
    }

    fn free(&mut self) -> &mut [[u64; W]] {
        let len = self.len();
        &mut self.words.as_chunks_mut().0[len..]
    }

    /// Keep so many of the boards that were written to `free`.
    fn keep(&mut self, count: usize, weight: u64) {
        let end = self.len() + count;
        if count > 0 {
            self.runs.pop_if(|run| run.0 == weight);
            self.runs.push((weight, end));
        }
    }

    /// Tell `passed` of the boards that pass a filter, some at a time, and of their weight.
    fn sift(
        &self,
        filter: &Bloom,
        control: &Control,
        mut passed: impl FnMut(&[[u64; W]], u64) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let (mut first, mut room) = (0, [[0; W]; BUNCH]);
        for &(weight, end) in &self.runs {
            for bunch in self.boards()[first..end].chunks(BUNCH) {
                if first % BATCH_BOARDS < bunch.len() {
                    control.check()?;
                }
                let count = filter.sift(bunch.iter().copied(), &mut room);
                passed(&room[..count], weight)?;
                first += bunch.len();
            }
        }
        Ok(())
    }
}

/// A filter of all these boards. Each thread fills one of its own, since sharing it would cost more than joining them.
fn filter_of<const W: usize>(
    blocks: &[Block<W>],
    boards_to_a_word: usize,
    threads: usize,
    control: &Control,
) -> Result<Bloom, Stopped> {
    let batches = blocks.iter().flat_map(|block| block.boards().chunks(BATCH_BOARDS));
    let start = || Bloom::new(boards_in(blocks) / boards_to_a_word, control);
    let threads = threads.min(MOST_FILTER_THREADS).min(boards_in(blocks) / BATCH_BOARDS);
    let mut filters = control.fold(threads, batches, start, |filter, boards| {
        filter.add(boards);
        Ok(())
    })?;
    let mut filter = filters.swap_remove(0);
    filters.iter().for_each(|other| filter.absorb(other));
    Ok(filter)
}

fn boards_in<const W: usize>(blocks: &[Block<W>]) -> usize {
    blocks.iter().map(Block::len).sum()
}

/// The boards that one thread has made, each stored as the board that would complete it.
pub struct Store<const W: usize> {
    blocks: Vec<Block<W>>,
    block_boards: usize,
    empty: [u64; W],
    frontier_mask: u64,
}

impl<const W: usize> Store<W> {
    pub fn new(layout: &Layout, block_boards: usize) -> Self {
        let mut empty = std::array::from_fn(|word| layout.empty[word]);
        empty[0] &= !layout.frontier_mask;
        Self { blocks: Vec::new(), block_boards, empty, frontier_mask: layout.frontier_mask }
    }

    pub fn add(&mut self, boards: [&[u64]; W], weight: u64, shelf: &Shelf, control: &Control) -> Result<(), Stopped> {
        let mut done = 0;
        while done < boards[0].len() {
            let Some(block) = self.blocks.last_mut().filter(|block| block.len() < self.block_boards) else {
                self.blocks.push(Block::new(shelf.take(W * self.block_boards, control)?));
                continue;
            };
            let count = (boards[0].len() - done).min(block.free().len());
            for (stored, at) in block.free().iter_mut().zip(done..done + count) {
                let frontier = boards[0][at] & self.frontier_mask;
                *stored = std::array::from_fn(|word| self.empty[word].wrapping_sub(boards[word][at]));
                stored[0] = stored[0].wrapping_add(frontier) | frontier;
            }
            block.keep(count, weight);
            done += count;
        }
        Ok(())
    }
}

pub struct Seam<const W: usize> {
    blocks: Vec<Block<W>>,
    filter: Bloom,
    pub boards: usize,
}

/// Stored boards, each with the sum of its weights.
type Table<const W: usize> = FxHashMap<[u64; W], u128>;

impl<const W: usize> Seam<W> {
    pub fn new(stores: Vec<Store<W>>, control: &Control) -> Result<Self, Stopped> {
        let threads = stores.len();
        let blocks: Vec<Block<W>> = stores.into_iter().flat_map(|store| store.blocks).collect();
        let filter = filter_of(&blocks, STORED_TO_A_FILTER_WORD, threads, control)?;
        Ok(Self { boards: boards_in(&blocks), blocks, filter })
    }

    pub fn shelve(self, shelf: &Shelf) {
        self.blocks.into_iter().for_each(|block| shelf.put(block.words));
    }

    /// Room for the waiting boards of one of so many threads.
    pub fn waiting_room(&self, threads: usize, control: &Control) -> Result<Block<W>, Stopped> {
        Buffer::new(W * (self.boards / STORED_TO_A_WAITING_BOARD / threads + 2 * BUNCH), control).map(Block::new)
    }

    /// Up to `BUNCH` boards from the other end, as a column for each word. True if no more can wait.
    #[inline(never)]
    pub fn receive(&self, boards: [&[u64]; W], weight: u64, waiting: &mut Block<W>) -> bool {
        let boards = (0..boards[0].len()).map(|at| std::array::from_fn(|word| boards[word][at]));
        let count = self.filter.sift(boards, waiting.free().first_chunk_mut().expect("a full block is swept"));
        waiting.keep(count, weight);
        waiting.free().len() < BUNCH
    }

    /// The pictures that the waiting boards make with the stored ones. None waits afterwards.
    pub fn sweep(&self, waiting: &mut [Block<W>], threads: usize, control: &Control) -> Result<BigUint, Stopped> {
        let pictures = match boards_in(waiting) {
            0 => Ok(BigUint::ZERO),
            _ => self.pictures_with(waiting, threads.min(self.boards / BATCH_BOARDS), control),
        };
        waiting.iter_mut().for_each(|block| block.runs.clear());
        pictures
    }

    fn pictures_with(&self, waiting: &[Block<W>], threads: usize, control: &Control) -> Result<BigUint, Stopped> {
        let filter = filter_of(waiting, WAITING_TO_A_FILTER_WORD, threads.min(2), control)?;
        let most = boards_in(waiting) / WAITING_TO_A_TABLE_ENTRY / threads.max(1) + BUNCH;
        let work = |(table, pictures): &mut (Table<W>, BigUint), block: &Block<W>| {
            block.sift(&filter, control, |boards, weight| {
                control.granted(table.try_reserve(boards.len()))?;
                boards.iter().for_each(|&board| *table.entry(board).or_default() += u128::from(weight));
                if table.len() > most {
                    *pictures += look_up(waiting, table, control)?;
                    table.clear();
                }
                Ok(())
            })
        };
        let shares = control.fold(threads, &self.blocks, || Ok(Default::default()), work)?;
        let finish =
            |(table, pictures): (Table<W>, BigUint)| Ok::<_, Stopped>(pictures + look_up(waiting, &table, control)?);
        Ok(control.map(threads, shares, finish)?.into_iter().sum())
    }
}

/// The pictures that the waiting boards make with those of the table.
fn look_up<const W: usize>(waiting: &[Block<W>], table: &Table<W>, control: &Control) -> Result<BigUint, Stopped> {
    let (mut filter, mut pictures) = (Bloom::new(table.len(), control)?, BigUint::ZERO);
    let mut boards = reserved(table.len(), control)?;
    boards.extend(table.keys());
    filter.add(&boards);
    for block in waiting {
        block.sift(&filter, control, |boards, weight| {
            // Each stored board adds less than 2^64 to one weight of the table, so a bunch of those fits 128 bits.
            let met: u128 = boards.iter().filter_map(|board| table.get(board)).sum();
            if met > 0 {
                pictures += BigUint::from(met) * weight;
            }
            Ok(())
        })?;
    }
    Ok(pictures)
}
