//! Beam search that allows mismatches: a board's rank is its `worth`, less a price for each mismatch.
//!
//! While matching tiles are plentiful no board can afford a mismatch. As they run out, the boards that have left
//! themselves the best labels take one and go on. So mismatches come late, and are as few as the width allows.
//!
//! A child that leaves the next cell with no matching tile is *stuck*. It pays most of that mismatch in advance, so that
//! it does not take the place of a board that can go on.
//!
//! Each step first tries a sample of the boards, to learn the rank above which about the right number of children lie.
//! The boards can then be extended in chunks that know nothing of each other, on any number of threads and with the
//! same result. Hardly a child is made only to be thrown away, and only a board well above that floor looks at
//! mismatched tiles at all.

use std::sync::Mutex;

use tilewright_control::{Control, Stopped, next_task};

use crate::beam::history::History;
use crate::beam::selection::keep_best;
use crate::best::endgame::Endgame;
use crate::best::region::{Cell, Region};
use crate::best::worth::{GRAIN, NAT, units};
use crate::model::pool::TileId;
use crate::tuning::*;

const NO_FLOOR: i32 = i32::MIN;
/// The bit of a rank which says that it includes the price of being stuck. That is paid back at the next step.
const STUCK: i32 = 1;

/// A board of the next depth, not yet written out as a row.
#[derive(Clone, Copy, Default)]
struct Child {
    rank: i32,
    parent: u32,
    choice: u16,
    mismatches: u16,
}

/// What decides which children are kept.
#[derive(Clone, Copy)]
struct Sieve {
    /// A child must rank above this. It rises so as to keep at most `most`.
    floor: i32,
    most: usize,
    /// The greatest gain that a tile has brought at this step.
    hope: i32,
}

/// The best filling that a beam found.
pub struct Filling {
    /// Step by step.
    pub tiles: Vec<TileId>,
    pub mismatches: usize,
}

pub struct Outcome {
    pub filling: Option<Filling>,
    /// No board was dropped for want of room, so no filling within the allowance is better.
    pub exhaustive: bool,
    /// The boards extended.
    pub work: u64,
}

/// One step's work: write out the children of the step before, and find theirs.
struct Generation<'a> {
    before: Option<Cell<'a>>,
    cell: Cell<'a>,
    depth: usize,
    /// The cell to look ahead at.
    after: Option<Cell<'a>>,
    stuck_price: i32,
    parents: &'a [u64],
    words: usize,
    /// Taken from every rank, so that ranks stay small.
    datum: i32,
    price: i32,
    doubt: i32,
    allowance: usize,
}

/// The number of a chunk's first board in the whole beam, and the step to each next one.
type Numbering = (usize, usize);

/// Some boards of a beam, written out.
struct Chunk<'a> {
    boards: &'a [Child],
    rows: &'a [u64],
    raised: &'a [(u64, i32)],
    numbering: Numbering,
}

/// The most boards that fit in memory.
pub fn widest(region: &Region) -> usize {
    (MOST_BEAM_BYTES / (24 * region.empty_row.len() + 260)).max(1)
}

/// Fill a region with at most `allowance` mismatches.
pub fn fill(region: &Region, width: usize, allowance: usize, control: &Control) -> Result<Outcome, Stopped> {
    let (words, cells) = (region.empty_row.len(), region.steps.len());
    if cells == 0 {
        return Ok(Outcome { filling: Some(Filling { tiles: Vec::new(), mismatches: 0 }), exhaustive: true, work: 0 });
    }
    let (mut parents, mut rows) = (region.empty_row.clone(), Vec::new());
    let (mut boards, mut history) = (vec![Child::default()], History::default());
    let (mut exhaustive, mut remembered, mut seen) = (true, 0, Vec::new());
    let last = cells - ENDGAME_CELLS.min(cells - 1);
    let mut work = 0;
    for depth in 0..last {
        let datum = boards.iter().map(|board| board.rank).max().unwrap_or(0) & -GRAIN;
        let before = depth.checked_sub(1).map(|depth| region.cell(depth));
        let generation = Generation {
            before,
            cell: region.cell(depth),
            depth,
            after: region.hemmed_in(depth),
            stuck_price: units(STUCK_PRICE) as i32,
            parents: &parents,
            words,
            datum,
            price: units(MISMATCH_PRICE) as i32,
            doubt: units(MISMATCH_DOUBT) as i32,
            allowance,
        };
        if rows.len() < boards.len() * words {
            rows = vec![0; boards.len() * words * 9 / 8];
        }
        work += boards.len() as u64;
        let (children, dropped) = generation.children(&boards, &mut rows[..boards.len() * words], width, control)?;
        (boards, exhaustive) = (children, exhaustive && !dropped);
        std::mem::swap(&mut parents, &mut rows);
        if depth % STEPS_BETWEEN_MERGES == 0 {
            drop_duplicates(&mut boards, &mut seen, |child| {
                region.cell(depth).future(&parents[child.parent as usize * words..][..words], child.choice)
            });
        }
        if boards.is_empty() {
            return Ok(Outcome { filling: None, exhaustive, work });
        }
        history.push(boards.iter().map(|each| each.parent).collect(), boards.iter().map(|each| each.choice).collect());
        if history.size() > remembered + 12 * width + (1 << 20) {
            history.forget_the_dead();
            remembered = history.size();
        }
    }
    let mut ranked: Vec<usize> = (0..boards.len()).collect();
    ranked.sort_unstable_by_key(|&board| (-boards[board].rank, board));
    let (mut endgame, mut winner) = (Endgame::new(region, last, allowance, control), None);
    let budget = ENDGAME_NODES_A_BOARD * width as u64;
    for board in ranked {
        if endgame.nodes > budget {
            exhaustive = false;
            break;
        }
        let Child { parent, choice, mismatches, .. } = boards[board];
        rows.clear();
        rows.extend(&parents[parent as usize * words..][..words]);
        region.cell(last - 1).place(&mut rows, choice);
        winner = endgame.improve(&rows, mismatches.into())?.then_some(board).or(winner);
    }
    let filling = winner.map(|board| {
        let choices = history.path(board).into_iter().chain(endgame.best.iter().copied()).enumerate();
        let tiles = choices.map(|(depth, choice)| region.cell(depth).role.choices[usize::from(choice)].tile).collect();
        Filling { tiles, mismatches: endgame.fewest }
    });
    Ok(Outcome { filling, exhaustive, work: work + endgame.nodes })
}

/// Of boards with the same pieces left and the same frontier, keep one with the fewest mismatches.
fn drop_duplicates(boards: &mut Vec<Child>, seen: &mut Vec<u32>, future: impl Fn(&Child) -> u64) {
    const DROPPED: u16 = u16::MAX;
    let hashes: Vec<u64> = boards.iter().map(future).collect();
    let mask = (2 * boards.len()).next_power_of_two() - 1;
    seen.clear();
    seen.resize(mask + 1, 0);
    // One board a slot: a duplicate that slips through is likely to be caught next time.
    for (board, &hash) in hashes.iter().enumerate() {
        let slot = &mut seen[hash as usize & mask];
        let other = std::mem::replace(slot, board as u32) as usize;
        if hashes[other] == hash && other != board {
            let (kept, dropped) =
                if boards[other].mismatches <= boards[board].mismatches { (other, board) } else { (board, other) };
            (*slot, boards[dropped].mismatches) = (kept as u32, DROPPED);
        }
    }
    boards.retain(|board| board.mismatches != DROPPED);
}

impl Generation<'_> {
    /// About `most` children of `boards`, which are written to `rows`, and whether any was dropped.
    fn children(
        &self,
        boards: &[Child],
        rows: &mut [u64],
        most: usize,
        control: &Control,
    ) -> Result<(Vec<Child>, bool), Stopped> {
        control.check()?;
        control.add_nodes(boards.len() as u64);
        let stride = (boards.len() / SMALLEST_SAMPLE).clamp(1, LONGEST_SAMPLE_STRIDE);
        let sample: Vec<Child> = boards.iter().step_by(stride).copied().collect();
        let mut sieve = Sieve { floor: NO_FLOOR, most: most.div_ceil(stride), hope: NO_FLOOR / 2 };
        let mut children = self.extend(&sample, rows, (0, stride), &mut sieve);
        if stride > 1 {
            let sieve_of_chunks = Sieve { most: (8 * BOARDS_A_CHUNK * most / boards.len()).clamp(1, most), ..sieve };
            let chunks =
                Mutex::new(boards.chunks(BOARDS_A_CHUNK).zip(rows.chunks_mut(BOARDS_A_CHUNK * self.words)).enumerate());
            let work = || {
                let mut done = Vec::new();
                while let Some((number, (boards, rows))) = next_task(&chunks).filter(|_| control.check().is_ok()) {
                    let mut sieve = sieve_of_chunks;
                    done.push((
                        number,
                        self.extend(boards, rows, (number * BOARDS_A_CHUNK, 1), &mut sieve),
                        sieve.floor,
                    ));
                }
                done
            };
            let mut done: Vec<_> =
                control.parallel(boards.len() / BOARDS_A_THREAD, work).into_iter().flatten().collect();
            control.check()?;
            done.sort_unstable_by_key(|&(number, ..)| number);
            let sampled = children;
            children = Vec::with_capacity(done.iter().map(|(_, part, _)| part.len()).sum());
            for (_, part, floor) in done {
                children.extend(part);
                sieve.floor = sieve.floor.max(floor);
            }
            if children.is_empty() {
                children = sampled;
            }
            if children.len() > most + most / 4 {
                sieve.floor = keep_best(&mut children, most, |child| child.rank);
            }
        }
        Ok((children, sieve.floor != NO_FLOOR))
    }

    /// Write out `boards`, and return their children that pass the sieve.
    fn extend(&self, boards: &[Child], rows: &mut [u64], numbering: Numbering, sieve: &mut Sieve) -> Vec<Child> {
        let (words, cell) = (self.words, self.cell);
        let raised = self.write_out(boards, rows);
        let chunk = Chunk { boards, rows, raised: &raised, numbering };
        let mut children = Vec::with_capacity(boards.len() + boards.len() / 2);
        let batch = sieve.most.min(BOARDS_A_CHUNK);
        let (mut tried, mut count) = (vec![(0u32, 0u16); batch + cell.role.choices.len() + 1], 0);
        for mismatches in 0..=cell.step.joints.len() {
            let price = self.price * mismatches as i32;
            for (board, &(wanted, rank)) in raised.iter().enumerate() {
                let hopeless = mismatches > 0 && rank + sieve.hope + GRAIN - price < sieve.floor;
                if hopeless || usize::from(boards[board].mismatches) + mismatches > self.allowance {
                    continue;
                }
                let row = &rows[board * words..][..words];
                let found = |choice, fits| {
                    tried[count] = (board as u32, choice);
                    count += usize::from(fits);
                };
                match mismatches {
                    0 => cell.matching(row, wanted, found),
                    _ => cell.mismatching(row, wanted, mismatches, found),
                }
                if count >= batch {
                    self.weigh(&chunk, &mut tried[..std::mem::take(&mut count)], mismatches, sieve, &mut children);
                }
            }
            self.weigh(&chunk, &mut tried[..std::mem::take(&mut count)], mismatches, sieve, &mut children);
            if children.len() > sieve.most {
                sieve.floor = keep_best(&mut children, sieve.most, |child| child.rank);
            }
        }
        children
    }

    /// Returns what each board wants of the cell's tile, and its rank before that is placed.
    fn write_out(&self, boards: &[Child], rows: &mut [u64]) -> Vec<(u64, i32)> {
        let words = self.words;
        // A loop that only copies has many reads of memory in flight at once.
        for (board, row) in boards.iter().zip(rows.chunks_exact_mut(words)) {
            row.copy_from_slice(&self.parents[board.parent as usize * words..][..words]);
        }
        let raise = |(board, row): (&Child, &mut [u64])| {
            self.before.inspect(|before| before.place(row, board.choice));
            let (wanted, gain) = self.cell.release(row);
            let rank = (board.rank & -GRAIN) + self.stuck_price * (board.rank & STUCK) - self.datum;
            (wanted, rank.max(-10_000 * NAT) + gain)
        };
        boards.iter().zip(rows.chunks_exact_mut(words)).map(raise).collect()
    }

    /// Rank some choices, each on a board of the chunk, and add to `children` those that pass the sieve.
    fn weigh(
        &self,
        chunk: &Chunk,
        tried: &mut [(u32, u16)],
        mismatches: usize,
        sieve: &mut Sieve,
        children: &mut Vec<Child>,
    ) {
        let (cell, price, (first, stride)) = (self.cell, self.price * mismatches as i32, chunk.numbering);
        let row_of = |board: u32| &chunk.rows[board as usize * self.words..][..self.words];
        let (old, mut passed) = (children.len(), 0);
        children.resize(old + tried.len(), Child::default());
        let new = &mut children[old..];
        for at in 0..tried.len() {
            let (board, choice) = tried[at];
            let (row, parent) = (row_of(board), first as u32 + board * stride as u32);
            let gain = cell.gain(row, choice);
            let tie_break = ((parent ^ u32::from(choice) << 16).wrapping_mul(0x9E37_79B1) >> 24) as i32 & !STUCK;
            let rank = chunk.raised[board as usize].1 + gain - price + tie_break;
            let mismatches = chunk.boards[board as usize].mismatches + mismatches as u16;
            (new[passed], tried[passed]) = (Child { rank, parent, choice, mismatches }, (board, choice));
            passed += usize::from((rank > sieve.floor) & cell.keeps_rim(row, choice));
            sieve.hope = sieve.hope.max(gain - self.doubt);
        }
        if let Some(after) = self.after {
            for (at, &(board, choice)) in tried.iter().enumerate().take(std::mem::take(&mut passed)) {
                let is_stuck = !after.can_match(row_of(board), self.depth, &cell.role.choices[usize::from(choice)]);
                new[passed] =
                    Child { rank: new[at].rank - (self.stuck_price - STUCK) * i32::from(is_stuck), ..new[at] };
                passed += usize::from(new[passed].rank > sieve.floor);
            }
        }
        children.truncate(old + passed);
        if children.len() > 2 * sieve.most {
            sieve.floor = keep_best(children, sieve.most, |child| child.rank);
        }
    }
}
