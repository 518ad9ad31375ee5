//! A level whose equal boards are merged.
//!
//! Its boards are grouped by frontier, and sorted within a group by their copies left, so that equal boards can be
//! found by merging and by binary search. A weight has as many 64-bit digits as its level needs.

use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped, next_task};

use crate::count::levels::layout::{Layout, Step};
use crate::count::levels::merger::{Merger, Unmade};
use crate::tuning::SHARED_LEVEL;

/// What a group takes besides its rows: itself, in a list that may be half empty, and the allocator's mark.
const GROUP_BYTES: usize = 80;

/// Each row is a board's words, less its frontier, and then its weight, the lowest digit first.
#[derive(Clone)]
struct Group {
    frontier: u64,
    rows: Box<[u64]>,
}

#[derive(Clone)]
pub struct Level {
    /// The end that it has grown from, and the cells filled.
    pub end: usize,
    pub depth: usize,
    /// No weight has more bits than this.
    pub weight_bits: usize,
    /// About how many placements made each board, in the last few steps.
    pub merging: f64,
    words: usize,
    digits: usize,
    /// Sorted by frontier.
    groups: Vec<Group>,
}

/// A group, and a tile to place on it.
#[derive(Clone, Copy)]
struct Source {
    child_frontier: u64,
    group: u32,
    kind: u16,
}

impl Level {
    /// Boards of one depth, each of weight 1.
    pub fn new(layout: &Layout, end: usize, depth: usize, mut boards: Vec<Vec<u64>>) -> Self {
        let frontier = |board: &Vec<u64>| board[0] & layout.frontier_mask;
        boards.sort_unstable_by(|one, other| (frontier(one), one).cmp(&(frontier(other), other)));
        let group = |boards: &[Vec<u64>]| {
            let row = |same: &[Vec<u64>]| {
                [&[same[0][0] & !layout.frontier_mask], &same[0][1..], &[same.len() as u64]].concat()
            };
            Group { frontier: frontier(&boards[0]), rows: boards.chunk_by(PartialEq::eq).flat_map(row).collect() }
        };
        let groups = boards.chunk_by(|one, other| frontier(one) == frontier(other)).map(group).collect();
        let weight_bits = (usize::BITS - boards.len().leading_zeros()) as usize;
        Self { end, depth, weight_bits, merging: 1.0, words: layout.words(), digits: 1, groups }
    }

    pub fn start(layout: &Layout, end: usize) -> Self {
        Self::new(layout, end, 0, vec![layout.empty.clone()])
    }

    fn stride(&self) -> usize {
        self.words + self.digits
    }

    pub fn boards(&self) -> usize {
        self.groups.iter().map(|group| group.rows.len()).sum::<usize>() / self.stride()
    }

    pub fn bytes(&self) -> usize {
        self.boards() * self.stride() * 8 + self.groups.len() * GROUP_BYTES
    }

    /// Each board's frontier, its words without that, and its weight.
    pub fn rows(&self) -> impl Iterator<Item = (u64, &[u64], &[u64])> {
        self.groups.iter().flat_map(|group| {
            group.rows.chunks_exact(self.stride()).map(|row| (group.frontier, &row[..self.words], &row[self.words..]))
        })
    }

    /// The next level, if it can be made within `room` bytes.
    pub fn next(&self, layout: &Layout, room: usize, control: &Control) -> Result<Self, Unmade> {
        let step = &layout.steps[self.end][self.depth];
        let sources = self.sources(step, room, control)?;
        // A board and a tile settle the parent, so a weight is a sum of at most one weight for each tile.
        let digits = (self.weight_bits + step.moves.len().next_power_of_two().ilog2() as usize).div_ceil(64).max(1);
        let (taken, made) = (AtomicUsize::new(size_of_val(&sources[..])), AtomicUsize::new(0));
        let take = |bytes: usize| {
            if taken.fetch_add(bytes, Relaxed) + bytes > room { Err(Unmade::NoRoom) } else { Ok(()) }
        };
        let used_up = layout.used_up(step);
        let tasks = Mutex::new(sources.chunk_by(|one, other| one.child_frontier == other.child_frontier));
        let work = || {
            let (mut groups, mut weight_bits, mut merger) =
                (Vec::new(), 0, Merger::new(self.words, self.digits, digits));
            while let Some(sources) = next_task(&tasks) {
                for source in sources {
                    let rows = &self.groups[source.group as usize].rows;
                    merger.add(rows, layout.counters[usize::from(source.kind)], &take)?;
                    if merger.unreported > SHARED_LEVEL {
                        merger.report(&made, control);
                        control.check().map_err(|Stopped| Unmade::Stopped)?;
                    }
                }
                let rows = merger.finish(&used_up, &mut weight_bits);
                if !rows.is_empty() {
                    take(size_of_val(rows) + GROUP_BYTES)?;
                    groups.push(Group { frontier: sources[0].child_frontier, rows: rows.into() });
                }
            }
            merger.report(&made, control);
            Ok((groups, weight_bits, merger.distinct))
        };
        let mut next = Self { depth: self.depth + 1, weight_bits: 0, digits, groups: Vec::new(), ..*self };
        let mut distinct = 0;
        for share in control.parallel(1 + self.boards() / SHARED_LEVEL, work) {
            let (groups, weight_bits, boards) = share?;
            next.groups.extend(groups);
            (next.weight_bits, distinct) = (next.weight_bits.max(weight_bits), distinct + boards);
        }
        next.groups.sort_by_key(|group| group.frontier);
        next.merging = (2.0 * self.merging + made.into_inner().max(1) as f64 / distinct.max(1) as f64) / 3.0;
        Ok(next)
    }

    /// Sorted by the frontier that they lead to.
    fn sources(&self, step: &Step, room: usize, control: &Control) -> Result<Vec<Source>, Unmade> {
        let mut sources = Vec::new();
        for (at, group) in self.groups.iter().enumerate() {
            if at % SHARED_LEVEL == 0 {
                control.check().map_err(|Stopped| Unmade::Stopped)?;
            }
            sources.extend(step.fitting(group.frontier).map(|placed| Source {
                child_frontier: step.frontier_after(group.frontier, placed),
                group: at as u32,
                kind: placed.kind,
            }));
            if size_of_val(&sources[..]) > room / 2 {
                return Err(Unmade::NoRoom);
            }
        }
        sources.sort_unstable_by_key(|source| source.child_frontier);
        Ok(sources)
    }

    /// Give up about half of two or more boards. Those that stay together have much the same pieces left, so that
    /// their descendants still merge.
    pub fn split_off(&mut self) -> Self {
        let (words, stride, gap) = (self.words, self.stride(), self.boards().div_ceil(1000));
        let mut sample: Vec<&[u64]> = self.rows().step_by(gap).map(|(_, board, _)| board).collect();
        sample.sort_unstable();
        let middle = sample[sample.len() / 2..].iter().find(|&&board| board > sample[0]).map(|board| board.to_vec());
        let mut other = Self { groups: Vec::new(), ..*self };
        let Some(middle) =
            middle.or_else(|| (self.groups.len() == 1).then(|| self.groups[0].rows[stride..][..words].to_vec()))
        else {
            other.groups = self.groups.split_off(self.groups.len() / 2);
            return other;
        };
        for group in &mut self.groups {
            let cut = stride * group.rows.chunks_exact(stride).take_while(|row| row[..words] < middle[..]).count();
            other.groups.push(Group { frontier: group.frontier, rows: group.rows[cut..].into() });
            group.rows = group.rows[..cut].into();
        }
        for level in [&mut *self, &mut other] {
            level.groups.retain(|group| !group.rows.is_empty());
            level.groups.shrink_to_fit();
        }
        other
    }

    /// Keep one board in every `gap`.
    pub fn thin(&mut self, gap: usize) {
        let (stride, mut seen) = (self.stride(), 0);
        for group in &mut self.groups {
            let kept = group.rows.chunks_exact(stride).skip((gap - seen % gap) % gap).step_by(gap);
            (seen, group.rows) = (seen + group.rows.len() / stride, kept.flatten().copied().collect());
        }
        self.groups.retain(|group| !group.rows.is_empty());
    }

    /// The pictures that these boards make with those of the other end, when the two have filled every cell; and
    /// how many pairs of boards made them.
    pub fn meet(&self, other: &Self, layout: &Layout, control: &Control) -> Result<(BigUint, usize), Stopped> {
        let (mut total, mut small, mut pairs, mut wanted) = (BigUint::ZERO, 0u128, 0, vec![0; self.words]);
        for ours in &self.groups {
            let Ok(at) = other.groups.binary_search_by_key(&ours.frontier, |group| group.frontier) else { continue };
            control.check()?;
            let (theirs, mut from) = (&other.groups[at].rows, 0);
            let their_board = |at: usize| &theirs[at * other.stride()..][..self.words];
            for row in ours.rows.chunks_exact(self.stride()).rev() {
                (0..self.words).for_each(|word| wanted[word] = layout.empty[word] - row[word]);
                from = first_not_below(from, theirs.len() / other.stride(), |at| their_board(at) < &wanted[..]);
                let Some(found) = theirs.chunks_exact(other.stride()).nth(from) else { break };
                if found[..self.words] != wanted[..] {
                    continue;
                }
                pairs += 1;
                match (&row[self.words..], &found[self.words..]) {
                    (&[one], &[other]) if small < 1 << 64 => small += u128::from(one) * u128::from(other),
                    (one, other) => total += number(one) * number(other) + std::mem::take(&mut small),
                }
            }
        }
        Ok((total + small, pairs))
    }
}

fn number(digits: &[u64]) -> BigUint {
    BigUint::new(digits.iter().flat_map(|&digit| [digit as u32, (digit >> 32) as u32]).collect())
}

/// A binary search that is quick when the answer is near `from`.
fn first_not_below(mut from: usize, end: usize, is_below: impl Fn(usize) -> bool) -> usize {
    let mut leap = 1;
    while from + leap <= end && is_below(from + leap - 1) {
        (from, leap) = (from + leap, 2 * leap);
    }
    while leap > 1 {
        leap /= 2;
        from += if from + leap <= end && is_below(from + leap - 1) { leap } else { 0 };
    }
    from
}
