//! Beam search: fill a region in step on many partial boards, and keep only the most promising at each cell.
//!
//! A board's rank is its `worth`, less a price for each mismatch. While matching tiles are plentiful no board can afford
//! one. As they run out, the boards that have left themselves the best labels take one and go on.
//!
//! Each step first tries a sample of the boards, to learn the rank above which about the right number of children lie.
//! The boards can then be extended in chunks that know nothing of each other, on any number of threads and with the
//! same result. Hardly a child is made only to be thrown away.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use tilewright_control::{Control, Stopped, Zeroed, prefetch};
use tilewright_vector::dispatch;

use crate::beam::children::{Batch, Child, Generation, NO_FLOOR, Scratch, Sieve, row_start};
use crate::beam::history::History;
use crate::beam::region::{Region, WINDOW};
use crate::beam::selection::keep_best;
use crate::beam::worth::GRAIN;
use crate::model::pool::Picture;
use crate::model::rng::Rng;
use crate::tuning::{BOARDS_A_CHUNK, LONGEST_SAMPLE_STRIDE, STEPS_BETWEEN_MERGES};

/// The random bits in a rank: enough to break ties, and enough to drown the worth.
const TIES: u32 = GRAIN.ilog2();
const CHANCE: u32 = 22;
/// What a board takes besides its rows: its entries in the lists of children and of duplicates, and in the history.
const LIST_BYTES: usize = 64;
const HISTORY_BYTES: usize = 96;

#[derive(Clone, Copy)]
pub struct Terms {
    /// The most boards that a step is to keep, if they fit in `memory` bytes.
    pub width: usize,
    pub memory: usize,
    /// The most mismatches that a board may have, those around the region included.
    pub allowance: usize,
    pub threads: usize,
    pub seed: u64,
}

pub struct Beam<'a> {
    region: &'a Region,
    terms: Terms,
    boards: Vec<Child>,
    /// The rows of the boards' parents, and room for their own.
    parents: Zeroed,
    rows: Zeroed,
    history: History,
    scratch: Box<Scratch>,
    rng: Rng,
    /// No board was dropped for want of room, so every filling within the allowance is still ahead, or one as good.
    pub is_exhaustive: bool,
    /// The boards extended.
    pub work: u64,
}

/// What came of some boards: their children, the floor, and a hash of each of their own rows if that was asked for.
struct Extended(Vec<Child>, i32, Vec<u32>);

/// A step may keep so many boards when it aims at `width`, since the sample is only near the truth.
fn with_slack(width: usize) -> usize {
    width + width / 8
}

/// An empty list with that much room. A refusal stops the work.
fn list<T>(room: usize, control: &Control) -> Result<Vec<T>, Stopped> {
    let mut list = Vec::new();
    control.granted(list.try_reserve_exact(room)).map(|()| list)
}

impl<'a> Beam<'a> {
    /// The most boards that fit in so many bytes.
    pub fn widest(region: &Region, memory: usize) -> usize {
        let each = 2 * with_slack(region.empty_row.len()) + LIST_BYTES + HISTORY_BYTES;
        (memory.saturating_sub(region.carriers.len()) / each).clamp(1, 1 << 30)
    }

    pub fn new(region: &'a Region, terms: Terms, control: &Control) -> Result<Self, Stopped> {
        let widest = Self::widest(region, terms.memory);
        let terms = Terms { width: terms.width.clamp(1, widest), ..terms };
        let room = || control.granted(Zeroed::new(row_start(with_slack(terms.width), region.empty_row.len()) + WINDOW));
        let (mut parents, rows) = (room()?, room()?);
        parents[..region.empty_row.len()].copy_from_slice(&region.empty_row);
        let allowed = region.mismatches.filter(|&mismatches| mismatches <= terms.allowance);
        let boards =
            Vec::from_iter(allowed.map(|mismatches| Child { mismatches: mismatches as u16, ..Child::default() }));
        let (history, scratch, rng) = (History::new(widest * HISTORY_BYTES), Scratch::new(), Rng(terms.seed));
        Ok(Self { region, terms, boards, parents, rows, history, scratch, rng, is_exhaustive: true, work: 0 })
    }

    /// The cells filled.
    pub fn depth(&self) -> usize {
        self.history.depth()
    }

    /// The boards: those with the fewest mismatches first, and then the most promising.
    pub fn ranked(&self) -> Vec<usize> {
        let mut boards: Vec<usize> = (0..self.boards.len()).collect();
        boards.sort_unstable_by_key(|&board| self.key(board));
        boards
    }

    /// The first of them and its mismatches. There is none only if the beam could not start.
    pub fn leader(&self) -> Option<(Picture, usize)> {
        let board = (0..self.boards.len()).min_by_key(|&board| self.key(board))?;
        Some((self.picture(board), self.boards[board].mismatches.into()))
    }

    fn key(&self, board: usize) -> (u16, i32, usize) {
        (self.boards[board].mismatches, -self.boards[board].rank, board)
    }

    pub fn len(&self) -> usize {
        self.boards.len()
    }

    /// The whole board, with the pieces around the region.
    pub fn picture(&self, board: usize) -> Picture {
        let mut picture = self.region.around.clone();
        for (step, choice) in self.region.moves.iter().zip(self.history.path(board)) {
            picture[step.cell] = Some(self.region.roles[step.role].choices[usize::from(choice)].tile);
        }
        picture
    }

    /// Fill one more cell, and keep about that `share` of the width; or with none, one board at random. If no board can
    /// fill it, false: the boards stay as they were, and the beam can go no further.
    pub fn extend(&mut self, share: Option<f64>, control: &Control) -> Result<bool, Stopped> {
        control.check()?;
        let Some(datum) = self.boards.first().map(|board| board.rank & -GRAIN) else { return Ok(false) };
        control.add_nodes(self.boards.len() as u64);
        self.work += self.boards.len() as u64;
        let width = (self.terms.width as f64 * share.unwrap_or(0.0).min(1.0)).ceil() as usize;
        let width = width.min(self.history.room_for_a_step()).max(1);
        let noise_bits = if share.is_some() { TIES } else { CHANCE };
        let Extended(mut children, floor, hashes) = self.children(width, datum, noise_bits, control)?;
        self.is_exhaustive &= floor == NO_FLOOR;
        if !hashes.is_empty() {
            let is_duplicate = self.duplicates(&hashes, control)?;
            let without = |child: &Child| !is_duplicate[child.parent as usize];
            // The children of the board that stays may all have missed the floor, by the bits that break ties.
            if children.iter().any(without) {
                children.retain(without);
            }
        }
        if children.is_empty() {
            return Ok(false);
        }
        control.granted(self.history.push(children.iter().map(|child| (child.parent, child.choice))))?;
        self.boards = children;
        std::mem::swap(&mut self.parents, &mut self.rows);
        Ok(true)
    }

    /// About `width` children of the boards, which are written to `rows`.
    fn children(&mut self, width: usize, datum: i32, noise_bits: u32, control: &Control) -> Result<Extended, Stopped> {
        let (region, terms, depth, bytes) = (self.region, self.terms, self.depth(), self.region.empty_row.len());
        let (boards, scratch) = (&self.boards, &mut self.scratch);
        let (allowance, salt) = (terms.allowance, self.rng.bits() as u32);
        let generation = Generation { region, depth, parents: &self.parents, datum, allowance, noise_bits, salt };
        let hashes = |rows: &[u8], boards: usize| {
            let hash = |row: &[u8]| {
                let mut hasher = FxHasher::default();
                hasher.write(&row[..region.state_bytes]);
                hasher.finish() as u32
            };
            if depth % STEPS_BETWEEN_MERGES == 0 {
                rows.chunks_exact(bytes).take(boards).map(hash).collect()
            } else {
                Vec::new()
            }
        };
        let extend = |boards: &[Child], rows: &mut [u8], numbering, sieve: &mut Sieve, scratch: &mut Scratch| {
            scratch.children.clear();
            dispatch(control.kernel, Batch { generation, boards, rows, numbering, sieve, scratch });
            let mut children = list(scratch.children.len(), control)?;
            children.extend_from_slice(&scratch.children);
            Ok(children)
        };
        // The sample is half a chunk or more. Less than a chunk is taken whole.
        let stride = (2 * boards.len() / BOARDS_A_CHUNK).clamp(1, LONGEST_SAMPLE_STRIDE);
        let (sample, rows) = (Vec::from_iter(boards.iter().step_by(stride).copied()), &mut *self.rows);
        let mut sieve = Sieve { floor: NO_FLOOR, most: width.div_ceil(stride), best_gain: NO_FLOOR / 4 };
        let sampled = extend(&sample, rows, (0, stride), &mut sieve, scratch)?;
        if stride == 1 {
            return Ok(Extended(sampled, sieve.floor, hashes(rows, sample.len())));
        }

        // A chunk may have several times its share of the children, but not so many as to flood the memory.
        let sieve = Sieve { most: (8 * BOARDS_A_CHUNK * width / boards.len()).clamp(1, width), ..sieve };
        let chunks = boards.chunks(BOARDS_A_CHUNK).zip(rows.chunks_mut(row_start(BOARDS_A_CHUNK, bytes)));
        let work = |(scratch, done): &mut (Box<Scratch>, Vec<_>), (number, (boards, rows)): (usize, (_, &mut [u8]))| {
            let mut sieve = sieve;
            let children = extend(boards, rows, (number * BOARDS_A_CHUNK, 1), &mut sieve, scratch)?;
            done.push((number, Extended(children, sieve.floor, hashes(rows, boards.len()))));
            Ok::<_, Stopped>(())
        };
        // A thread takes about as long to start as a few chunks do.
        let threads = terms.threads.min(chunks.len() / 8);
        let by_thread = control.fold(threads, chunks.enumerate(), || Ok((Scratch::new(), Vec::new())), work)?;
        let mut parts: Vec<_> = by_thread.into_iter().flat_map(|(_, done)| done).collect();
        parts.sort_unstable_by_key(|&(number, _)| number);
        let (found, hashed) =
            parts.iter().fold((0, 0), |sums, (_, part)| (sums.0 + part.0.len(), sums.1 + part.2.len()));
        let mut all = Extended(list(found, control)?, NO_FLOOR, list(hashed, control)?);
        for (_, Extended(children, floor, hashes)) in parts {
            all.0.extend(children);
            all.1 = all.1.max(floor);
            all.2.extend(hashes);
        }
        if all.0.is_empty() {
            all.0 = sampled;
        } else if all.0.len() > with_slack(width) {
            all.1 = keep_best(&mut all.0, width, |child| child.rank);
        }
        Ok(all)
    }

    /// By board: does another have the same row, and so the same future, with no more mismatches?
    fn duplicates(&self, hashes: &[u32], control: &Control) -> Result<Vec<bool>, Stopped> {
        let (bytes, mask, rows) = (self.region.empty_row.len(), hashes.len().next_power_of_two() - 1, &*self.rows);
        let (mut seen, mut is_duplicate) = (list(mask + 1, control)?, list(hashes.len(), control)?);
        seen.resize(mask + 1, (!hashes[0], 0));
        is_duplicate.resize(hashes.len(), false);
        let row = |board: usize| &rows[row_start(board, bytes)..][..bytes];
        // One board a slot: a duplicate that slips through is likely to be caught next time.
        for (board, &hash) in hashes.iter().enumerate() {
            prefetch(&seen, hashes[(board + 16).min(hashes.len() - 1)] as usize & mask);
            let slot = &mut seen[hash as usize & mask];
            let (other_hash, other) = std::mem::replace(slot, (hash, board as u32));
            let other = other as usize;
            if other_hash == hash && row(other) == row(board) {
                let is_better = self.boards[board].mismatches < self.boards[other].mismatches;
                let (kept, dropped) = if is_better { (board, other) } else { (other, board) };
                (slot.1, is_duplicate[dropped]) = (kept as u32, true);
            }
        }
        Ok(is_duplicate)
    }
}
