//! Beam search: fill a region in step on many partial boards, and keep only the most promising at each cell.
//!
//! A board's rank is its `worth`, less a price for each mismatch. While matching tiles are plentiful no board can afford
//! one. As they run out, the boards that have left themselves the best labels take one and go on.
//!
//! Each step first tries a sample of the boards, to learn the rank above which about the right number of children lie.
//! The boards can then be extended in chunks that know nothing of each other, on any number of threads and with the
//! same result. Hardly a child is made only to be thrown away.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;
use tilewright_control::{Control, Stopped, Zeroed, prefetch};
use tilewright_vector::dispatch;

use crate::beam::children::{Batch, Generation, NO_FLOOR, Sieve, row_start};
use crate::beam::history::History;
use crate::beam::queue::{Child, Scratch};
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
/// What a thread takes on at once.
const BOARDS_A_TASK: usize = 4 * BOARDS_A_CHUNK;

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
struct Extended {
    children: Vec<Child>,
    floor: i32,
    hashes: Vec<u32>,
}

/// A step may keep so many boards when it aims at `width`, since the sample is only near the truth.
fn with_slack(width: usize) -> usize {
    width + width / 8
}

/// An empty list with that much room. A refusal stops the work.
fn list<T>(room: usize, control: &Control) -> Result<Vec<T>, Stopped> {
    let mut list = Vec::new();
    control.granted(list.try_reserve_exact(room)).map(|()| list)
}

/// Some lists, end to end.
fn joined<'a, T: Copy + 'a>(
    parts: impl Iterator<Item = &'a Vec<T>> + Clone,
    control: &Control,
) -> Result<Vec<T>, Stopped> {
    let mut all = list(parts.clone().map(Vec::len).sum(), control)?;
    parts.for_each(|part| all.extend_from_slice(part));
    Ok(all)
}

impl<'a> Beam<'a> {
    /// The most boards that fit in so many bytes.
    pub fn widest(region: &Region, memory: usize) -> usize {
        let each = 2 * with_slack(region.empty_row.len()) + LIST_BYTES + HISTORY_BYTES;
        // Each of the two buffers of rows takes 4 MiB more address space, once it is large enough for huge pages.
        let usable = memory.saturating_sub(8 << 20).max(memory.min(4 << 20));
        (usable.saturating_sub(region.carriers.len()) / each).clamp(1, 1 << 30)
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
        let Extended { mut children, floor, hashes } = self.children(width, datum, noise_bits, control)?;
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
        // The boards are extended a chunk at a time, but for a sample, whose rows are of no further use.
        let extend = |boards: &[Child], rows: &mut [u8], (first, stride), sieve: &mut Sieve, scratch: &mut Scratch| {
            let (chunk, mut hashes) = (if stride == 1 { BOARDS_A_CHUNK } else { boards.len() }, Vec::new());
            scratch.children.clear();
            for start in (0..boards.len()).step_by(chunk) {
                let (boards, upcoming) = boards[start..].split_at(chunk.min(boards.len() - start));
                let (rows, numbering) = (&mut rows[row_start(start, bytes)..], (first + start, stride));
                dispatch(control.kernel, Batch { generation, boards, upcoming, rows, numbering, sieve, scratch });
                if stride == 1 && depth % STEPS_BETWEEN_MERGES == 0 {
                    let states = rows.chunks_exact(bytes).take(boards.len()).map(|row| &row[..region.state_bytes]);
                    hashes.extend(states.map(|state| FxBuildHasher.hash_one(state) as u32));
                }
            }
            Ok::<_, Stopped>(Extended {
                children: joined([&scratch.children].into_iter(), control)?,
                floor: sieve.floor,
                hashes,
            })
        };
        // The sample is half a chunk or more. Less than a chunk is taken whole.
        let stride = (2 * boards.len() / BOARDS_A_CHUNK).clamp(1, LONGEST_SAMPLE_STRIDE);
        let (sample, rows) = (Vec::from_iter(boards.iter().step_by(stride).copied()), &mut *self.rows);
        let mut sieve = Sieve { floor: NO_FLOOR, most: width.div_ceil(stride), best_gain: NO_FLOOR / 4 };
        let sampled = extend(&sample, rows, (0, stride), &mut sieve, scratch)?;
        if stride == 1 {
            return Ok(sampled);
        }

        // A task may have several times its share of the children, but not so many as to flood the memory.
        let sieve = Sieve { most: (4 * BOARDS_A_TASK * width / boards.len()).clamp(1, width), ..sieve };
        let tasks = boards.chunks(BOARDS_A_TASK).zip(rows.chunks_mut(row_start(BOARDS_A_TASK, bytes))).enumerate();
        let work = |(scratch, done): &mut (Box<Scratch>, Vec<_>), (number, (boards, rows))| {
            extend(boards, rows, (number * BOARDS_A_TASK, 1), &mut { sieve }, scratch)
                .map(|part| done.push((number, part)))
        };
        // A thread takes about as long to start as a task does.
        let threads = terms.threads.min(boards.len() / BOARDS_A_TASK / 2);
        let by_thread = control.fold(threads, tasks, || Ok((Scratch::new(), Vec::new())), work)?;
        let mut parts: Vec<_> = by_thread.into_iter().flat_map(|(_, done)| done).collect();
        parts.sort_unstable_by_key(|&(number, _)| number);
        let parts = parts.iter().map(|(_, part)| part);
        let floor = parts.clone().fold(NO_FLOOR, |floor, part| floor.max(part.floor));
        let mut all = Extended {
            children: joined(parts.clone().map(|part| &part.children), control)?,
            floor,
            hashes: joined(parts.map(|part| &part.hashes), control)?,
        };
        if all.children.is_empty() {
            all.children = sampled.children;
        } else if all.children.len() > with_slack(width) {
            all.floor = keep_best(&mut all.children, width, |child| child.rank);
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
