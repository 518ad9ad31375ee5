//! The beam's inner loop: write out some boards, and find their children that rank above a floor.
//!
//! Most boards have one or two children, so a loop over each board's would be mispredicted every time. Instead each pass
//! does one thing for many boards with no branch, and keeps an item by adding 1 or 0 to a count.
//!
//! A child that leaves a cell ahead with no matching tile is *stuck*. It pays most of that mismatch in advance, so that
//! it does not take the place of a board that can go on; and if it can afford no more mismatches, it is dropped.

use std::slice::Iter;

use tilewright_vector::{Job, LINE, Lanes, Vector, prefetch};

use crate::beam::queue::{Child, QUEUE, Raised, Scratch, Trial};
use crate::beam::region::{Filler, Region, Suitable, WINDOW, Want, read, window};
use crate::beam::selection::keep_best;
use crate::beam::tiles::{loose, with_mismatches};
use crate::beam::worth::{GRAIN, NAT};
use crate::tuning::BOARDS_A_CHUNK;

pub const NO_FLOOR: i32 = i32::MIN;
/// The bit of a rank which says that it includes the price of being stuck. That is paid back at the next step.
const STUCK: i32 = 1;
/// Ranks are held within this of the datum, so that no sum overflows.
const FARTHEST_RANK: i32 = 4000 * NAT;

/// What decides which children are kept.
#[derive(Clone, Copy)]
pub struct Sieve {
    /// No child ranks lower. It rises so as to keep at most `most`.
    pub floor: i32,
    pub most: usize,
    /// The greatest gain that a tile has brought at this step.
    pub best_gain: i32,
}

/// What is the same for every board of one step.
#[derive(Clone, Copy)]
pub struct Generation<'a> {
    pub region: &'a Region,
    pub depth: usize,
    pub parents: &'a [u8],
    /// Taken from every rank, so that ranks stay small.
    pub datum: i32,
    /// The most mismatches that a board may have.
    pub allowance: usize,
    /// A child's rank gets that many random bits, which `salt` varies.
    pub noise_bits: u32,
    pub salt: u32,
}

/// Where a board's row begins among a beam's. Each chunk is followed by a gap, for the window of its last row.
#[inline(always)]
pub fn row_start(board: usize, bytes: usize) -> usize {
    board * bytes + board / BOARDS_A_CHUNK * WINDOW
}

/// The job of writing `boards` to `rows`, and adding to the scratch's children those of theirs that pass the sieve.
pub struct Batch<'a> {
    pub generation: Generation<'a>,
    pub boards: &'a [Child],
    /// The boards of the next chunk, whose rows are asked of the cache meanwhile.
    pub upcoming: &'a [Child],
    /// End to end, and then a window.
    pub rows: &'a mut [u8],
    /// The number of the first board in the whole beam, and the step to each next one.
    pub numbering: (usize, usize),
    pub sieve: &'a mut Sieve,
    pub scratch: &'a mut Scratch,
}

impl Job for Batch<'_> {
    type Output = ();

    #[inline(always)]
    fn run<V: Vector, L: Lanes>(self) {
        if self.generation.region.is_small { self.extend::<V, true>() } else { self.extend::<V, false>() }
    }
}

impl Batch<'_> {
    #[inline(always)]
    fn extend<V: Vector, const SMALL: bool>(mut self) {
        let Generation { region, depth, allowance, noise_bits, .. } = self.generation;
        let (filler, bytes) = (region.filler::<SMALL>(depth), region.empty_row.len());
        let (suitable, joints) = (&region.roles[filler.step.role].suitable[..], filler.step.joints);
        self.copy_parents::<V>();
        self.raise(filler);
        for mismatches in 0..=joints.min(allowance) {
            let price = region.prices.mismatch * mismatches as i32;
            // Only a board well above the floor is worth trying with mismatched tiles, which are many.
            let least_rank = |sieve: &Sieve| match (mismatches, sieve.floor) {
                (0, _) | (_, NO_FLOOR) => i32::MIN,
                _ => sieve.floor + price + region.prices.doubt - sieve.best_gain,
            };
            let (mut hopeful, mut count, least) =
                (std::mem::take(&mut self.scratch.hopeful), 0, least_rank(self.sieve));
            hopeful.resize(self.boards.len(), 0);
            for (board, raised) in self.scratch.raised.iter().enumerate() {
                hopeful[count] = board as u32;
                count +=
                    usize::from((raised.rank >= least) & (usize::from(raised.mismatches) + mismatches <= allowance));
            }
            if count == 0 {
                self.scratch.hopeful = hopeful;
                break;
            }
            let mut boards = hopeful[..count].iter();
            while boards.len() > 0 {
                let least = least_rank(self.sieve);
                let mut waiting = match (mismatches, joints) {
                    (0, ..=2) => self.enqueue::<V, SMALL>(suitable, &mut boards, least, 2, 0),
                    (1, 2) => self.enqueue::<V, SMALL>(suitable, &mut boards, least, 2, 1),
                    _ => self.enqueue::<V, SMALL>(suitable, &mut boards, least, 4, mismatches),
                };
                while waiting > 0 {
                    let mut trials = 0;
                    while waiting > 0 && trials < QUEUE {
                        (waiting, trials) =
                            (self.scratch.take_one_of_each(suitable, waiting, trials), trials + waiting);
                    }
                    let floor = self.sieve.floor.saturating_add(price - (1 << noise_bits));
                    let (passed, best_gain) = self.scratch.rank(filler, (self.rows, bytes), trials, floor);
                    self.sieve.best_gain = self.sieve.best_gain.max(best_gain);
                    match filler.step.ahead {
                        Some((_, _, ..=2)) => self.keep_unless_stuck::<V, SMALL>(filler, passed, mismatches, 2),
                        _ => self.keep_unless_stuck::<V, SMALL>(filler, passed, mismatches, 4),
                    }
                }
                self.raise_floor(2 * self.sieve.most);
            }
            self.raise_floor(self.sieve.most);
            self.scratch.hopeful = hopeful;
        }
    }

    #[inline(always)]
    fn raise_floor(&mut self, if_more_than: usize) {
        if self.scratch.children.len() > if_more_than {
            self.sieve.floor = keep_best(&mut self.scratch.children, self.sieve.most, |child| child.rank);
        }
    }

    /// A loop that only copies has many reads of memory in flight at once.
    #[inline(always)]
    fn copy_parents<V: Vector>(&mut self) {
        let (parents, bytes, boards) = (self.generation.parents, self.generation.region.empty_row.len(), self.boards);
        for (at, board) in boards.iter().enumerate() {
            let (start, lines) = (row_start(board.parent as usize, bytes), bytes.next_multiple_of(LINE));
            let (parent, row) = (&parents[start..start + lines], &mut self.rows[at * bytes..at * bytes + lines]);
            for (from, to) in parent.as_chunks::<LINE>().0.iter().zip(row.as_chunks_mut::<LINE>().0) {
                V::load(from, 0).store(to, 0);
            }
        }
    }

    /// Place each board's last tile, and release the promises made to the next cell.
    #[inline(never)]
    fn raise<const SMALL: bool>(&mut self, filler: Filler<SMALL>) {
        let Generation { region, depth, datum, parents, .. } = self.generation;
        let (bytes, rows, stuck_price) = (region.empty_row.len(), &mut *self.rows, region.prices.stuck);
        if depth > 0 {
            let before = region.filler::<SMALL>(depth - 1);
            for (at, board) in self.boards.iter().enumerate() {
                before.place(&mut rows[at * bytes..at * bytes + window::<SMALL>(bytes)], board.choice);
                if let Some(next) = self.upcoming.get(at).filter(|_| SMALL) {
                    let (from, to) = (row_start(next.parent as usize, bytes), row_start(BOARDS_A_CHUNK + at, bytes));
                    for offset in [0, LINE, 2 * LINE] {
                        prefetch(parents, from + offset);
                        prefetch(rows, to + offset);
                    }
                }
            }
        }
        self.scratch.raised.resize(self.boards.len(), Raised::default());
        for (at, (raised, board)) in self.scratch.raised.iter_mut().zip(self.boards).enumerate() {
            let (carriers, gain) = filler.release(&mut rows[at * bytes..at * bytes + window::<SMALL>(bytes)]);
            let rank = (board.rank & -GRAIN) + stuck_price * (board.rank & STUCK) - datum;
            *raised = Raised {
                carriers,
                rank: rank.clamp(-FARTHEST_RANK, FARTHEST_RANK) + gain,
                mismatches: board.mismatches,
            };
        }
    }

    /// Queue the tiles with just so many mismatches, for some of those `boards` that reach the `least` rank. The cell has
    /// at most `joints`. Returns the vectors that are waiting.
    #[inline(always)]
    fn enqueue<V: Vector, const SMALL: bool>(
        &mut self,
        suitable: &[Suitable],
        boards: &mut Iter<u32>,
        least: i32,
        joints: usize,
        mismatches: usize,
    ) -> usize {
        let (region, rows, Scratch { tiles, owners, waiting, raised, .. }) =
            (self.generation.region, &*self.rows, &mut *self.scratch);
        let (bytes, carriers, raised, mut count) =
            (region.empty_row.len(), region.carriers.as_chunks().0, &raised[..], 0);
        // Until there is a floor, it is worth looking for one after every few boards.
        let enough = if mismatches > 0 && least == i32::MIN { QUEUE / 16 } else { QUEUE / 2 };
        while count < enough
            && let Some(&board) = boards.next()
        {
            let (start, raised) = (board as usize * bytes, &raised[board as usize]);
            let row = &rows[start..start + window::<SMALL>(bytes)];
            if mismatches > 0 && raised.rank < least {
                continue;
            }
            for (at, each) in suitable.iter().enumerate() {
                let (all, starts) =
                    (loose::<V>(row, each.group, u16::MAX).and(V::load(&each.tiles, 0)), raised.carriers);
                let found = with_mismatches(
                    all,
                    carriers,
                    starts.map(|start| start as usize + usize::from(each.group)),
                    joints,
                    mismatches,
                );
                let lanes = found.nonzero();
                found.store(&mut tiles[count % QUEUE], 0);
                (owners[count % QUEUE], waiting[count % QUEUE]) = ((board, at as u32), [count as u8, lanes]);
                count += usize::from(lanes != 0);
            }
        }
        count
    }

    /// Make children of the first `count` trials. The cell ahead has at most `joints`.
    #[inline(always)]
    fn keep_unless_stuck<V: Vector, const SMALL: bool>(
        &mut self,
        filler: Filler<SMALL>,
        count: usize,
        mismatches: usize,
        joints: usize,
    ) {
        let Generation { region, allowance, noise_bits, salt, .. } = self.generation;
        let (Scratch { trials, owners, kept, children, .. }, bytes) = (&mut *self.scratch, region.empty_row.len());
        let (rows, carriers, mut passed) = (&*self.rows, region.carriers.as_chunks().0, 0);
        if let Some((role, wants, _)) = filler.step.ahead {
            let suitable = &region.roles[role].suitable[..];
            for trial in &mut trials[..count] {
                let start = owners[usize::from(trial.place) % QUEUE].0 as usize * bytes;
                let (row, choice) =
                    (&rows[start..start + window::<SMALL>(bytes)], &filler.choices[usize::from(trial.choice)]);
                let (mut starts, mut fitting) = ([0; 4], V::splat(0));
                for (start, &Want { side, at, fixed, side_in_hand, .. }) in starts.iter_mut().zip(&wants).take(joints) {
                    let stock = read::<SMALL>(row, at) + fixed + usize::from(choice.wants[side_in_hand % 8]);
                    *start = region.carriers_of(stock, side);
                }
                for each in suitable {
                    let all = loose::<V>(row, each.group, choice.sole).and(V::load(&each.tiles, 0));
                    fitting = fitting.or(with_mismatches(
                        all,
                        carriers,
                        starts.map(|start| start + usize::from(each.group)),
                        joints,
                        0,
                    ));
                }
                trial.rank |= STUCK * i32::from(!fitting.any());
            }
        }
        let (price, stuck_price) = (region.prices.mismatch * mismatches as i32, region.prices.stuck);
        let (floor, (first, stride), boards) = (self.sieve.floor, self.numbering, self.boards);
        for &Trial { rank, choice, place } in &trials[..count] {
            let board = owners[usize::from(place) % QUEUE].0 as usize;
            let (parent, mismatches) = ((first + board * stride) as u32, boards[board].mismatches + mismatches as u16);
            let noise = (parent ^ u32::from(choice) << 16 ^ salt).wrapping_mul(0x9E37_79B1) >> (32 - noise_bits);
            let can_go_on = usize::from(mismatches) + (rank & STUCK) as usize <= allowance;
            let rank = rank - price - stuck_price * (rank & STUCK) + (noise as i32 & !STUCK);
            kept[passed % (2 * QUEUE)] = Child { rank, parent, choice, mismatches };
            let keeps_rim = filler.step.guards.is_empty() || filler.keeps_rim(&rows[board * bytes..], choice);
            passed += usize::from((rank >= floor) & can_go_on & keeps_rim);
        }
        children.extend_from_slice(&kept[..passed]);
    }
}
