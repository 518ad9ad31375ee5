//! A level whose equal boards are merged.
//!
//! Its boards are grouped by frontier, and sorted within a group by their copies left, so that equal boards can be
//! found by merging and by binary search. A weight has as many 64-bit digits as its level needs. Reusable
//! tiles leave no copies to sort by, so their boards are all one group, and keep their frontiers in their rows.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped};

use crate::count::levels::layout::Layout;
use crate::count::levels::merger::{Merger, Unmade, reserved, weight_bits};
use crate::count::levels::transfer::transfer;
use crate::count::levels::transition::Transition;
use crate::model::slots::bits_for;
use crate::tuning::BATCH_BOARDS;

/// What a group takes besides its rows: itself, in a list that may be half empty, and the allocator's mark.
const GROUP_BYTES: usize = 80;

/// Each row is a board's words, less its frontier, and then its weight, the lowest digit first.
struct Group {
    frontier: u64,
    rows: Box<[u64]>,
}

impl Group {
    fn new(frontier: u64, rows: &[u64], control: &Control) -> Result<Self, Stopped> {
        let mut copy = reserved(rows.len(), control)?;
        copy.extend_from_slice(rows);
        Ok(Self { frontier, rows: copy.into() })
    }
}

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
        let group_mask = if layout.reuses { 0 } else { layout.frontier_mask };
        let frontier = |board: &Vec<u64>| board[0] & group_mask;
        boards.sort_unstable_by(|one, other| (frontier(one), one).cmp(&(frontier(other), other)));
        let group = |boards: &[Vec<u64>]| {
            let row = |same: &[Vec<u64>]| [&[same[0][0] & !group_mask], &same[0][1..], &[same.len() as u64]].concat();
            Group { frontier: frontier(&boards[0]), rows: boards.chunk_by(PartialEq::eq).flat_map(row).collect() }
        };
        let groups = boards.chunk_by(|one, other| frontier(one) == frontier(other)).map(group).collect();
        let weight_bits = (usize::BITS - boards.len().leading_zeros()) as usize;
        Self { end, depth, weight_bits, merging: 1.0, words: layout.words(), digits: 1, groups }
    }

    pub fn start(layout: &Layout, end: usize) -> Self {
        Self::new(layout, end, 0, layout.starts[end].clone())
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
        // A board and a tile settle the parent, so a weight is a sum of at most one weight for each tile.
        let digits = (self.weight_bits + bits_for(step.moves.all().len()) as usize).div_ceil(64).max(1);
        let mut next = Self { depth: self.depth + 1, digits, groups: Vec::new(), ..*self };
        let (made, distinct) = match &self.groups[..] {
            [group] if layout.reuses => {
                let (rows, made) = transfer(&group.rows, (self.stride(), next.stride()), step, room, control)?;
                next.groups.extend((!rows.is_empty()).then(|| Group { frontier: 0, rows: rows.into() }));
                (made, next.boards())
            }
            _ => self.merge_into(&mut next, layout, room, control)?,
        };
        let bits = next.groups.iter().map(|group| weight_bits(&group.rows, self.words, next.stride()));
        next.weight_bits = bits.max().unwrap_or(0);
        next.merging = (2.0 * self.merging + made.max(1) as f64 / distinct.max(1) as f64) / 3.0;
        Ok(next)
    }

    /// Make the groups of `next`. Returns the placements, and the distinct boards that they made, dead or alive.
    fn merge_into(
        &self,
        next: &mut Self,
        layout: &Layout,
        room: usize,
        control: &Control,
    ) -> Result<(usize, usize), Unmade> {
        let step = &layout.steps[self.end][self.depth];
        let sources = self.sources(step, room, control)?;
        let taken = AtomicUsize::new(size_of_val(&sources[..]));
        let take = |bytes: usize| {
            if taken.fetch_add(bytes, Relaxed) + bytes > room { Err(Unmade::NoRoom) } else { Ok(()) }
        };
        let mut used_up = vec![0; self.words];
        let counters = step.last_chance.iter().map(|&kind| layout.counters[usize::from(kind)]);
        counters.for_each(|counter| used_up[counter.word] |= counter.mask);

        let start = || Ok((Vec::new(), Merger::new(self.words, self.digits, next.digits, control)));
        let work = |(groups, merger): &mut (Vec<Group>, Merger), task: &[Source]| {
            for sources in task.chunk_by(|one, other| one.child_frontier == other.child_frontier) {
                for source in sources {
                    let rows = &self.groups[source.group as usize].rows;
                    merger.add(rows, layout.counters[usize::from(source.kind)], &take)?;
                    if merger.unreported > BATCH_BOARDS {
                        merger.report();
                        control.check()?;
                    }
                }
                let rows = merger.finish(&used_up);
                if !rows.is_empty() {
                    take(size_of_val(rows) + GROUP_BYTES)?;
                    control.granted(groups.try_reserve(1))?;
                    groups.push(Group::new(sources[0].child_frontier, rows, control)?);
                }
            }
            merger.report();
            Ok::<_, Unmade>(())
        };
        // Small groups share a task, and none is split between two.
        let (mut rest, least) = (&sources[..], 1 + BATCH_BOARDS / 8 * self.groups.len() / self.boards().max(1));
        let tasks = std::iter::from_fn(|| {
            let last = rest[..least.min(rest.len())].last()?.child_frontier;
            rest.split_off(..rest.partition_point(|source| source.child_frontier <= last))
        });
        let (mut made, mut distinct) = (0, 0);
        for (groups, merger) in control.fold(1 + self.boards() / BATCH_BOARDS, tasks, start, work)? {
            control.granted(next.groups.try_reserve_exact(groups.len()))?;
            next.groups.extend(groups);
            (made, distinct) = (made + merger.made, distinct + merger.distinct);
        }
        next.groups.sort_unstable_by_key(|group| group.frontier);
        Ok((made, distinct))
    }

    /// Sorted by the frontier that they lead to.
    fn sources(&self, step: &Transition, room: usize, control: &Control) -> Result<Vec<Source>, Unmade> {
        let mut sources = Vec::new();
        for (at, group) in self.groups.iter().enumerate() {
            if at % BATCH_BOARDS == 0 {
                control.check()?;
            }
            for placed in step.moves.get(group.frontier) {
                let child_frontier = group.frontier ^ placed.known ^ placed.open;
                control.granted(sources.try_reserve(1))?;
                sources.push(Source { child_frontier, group: at as u32, kind: placed.kind });
            }
            if size_of_val(&sources[..]) > room / 2 {
                return Err(Unmade::NoRoom);
            }
        }
        sources.sort_unstable_by_key(|source| source.child_frontier);
        Ok(sources)
    }

    /// Give up about half of two or more boards. Those that stay together have much the same pieces left, so that
    /// their descendants still merge.
    pub fn split_off(&mut self, control: &Control) -> Result<Self, Stopped> {
        let (words, stride, gap) = (self.words, self.stride(), self.boards().div_ceil(1000));
        let mut sample: Vec<&[u64]> = self.rows().step_by(gap).map(|(_, board, _)| board).collect();
        sample.sort_unstable();
        let middle = sample[sample.len() / 2..].iter().find(|&&board| board > sample[0]).map(|board| board.to_vec());
        let mut other = Self { groups: reserved(self.groups.len(), control)?, ..*self };
        let Some(middle) =
            middle.or_else(|| (self.groups.len() == 1).then(|| self.groups[0].rows[stride..][..words].to_vec()))
        else {
            other.groups.extend(self.groups.drain(self.groups.len() / 2..));
            return Ok(other);
        };
        for group in &mut self.groups {
            let cut = stride * group.rows.chunks_exact(stride).take_while(|row| row[..words] < middle[..]).count();
            other.groups.push(Group::new(group.frontier, &group.rows[cut..], control)?);
            *group = Group::new(group.frontier, &group.rows[..cut], control)?;
        }
        for level in [&mut *self, &mut other] {
            level.groups.retain(|group| !group.rows.is_empty());
            level.groups.shrink_to_fit();
        }
        Ok(other)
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
        if !layout.has_two_ends {
            return Ok((self.rows().map(|(_, _, weight)| number(weight)).sum(), self.boards()));
        }
        let (mut total, mut small, mut pairs, mut wanted) = (BigUint::ZERO, 0u128, 0, vec![0; self.words]);
        for ours in &self.groups {
            let Ok(at) = other.groups.binary_search_by_key(&ours.frontier, |group| group.frontier) else { continue };
            control.check()?;
            let (theirs, mut from) = (&other.groups[at].rows, 0);
            let their_board = |at: usize| &theirs[at * other.stride()..][..self.words];
            // The board that completes one has left the pieces that it used, so the two lists run in opposite orders.
            // For reusable tiles it is the same board.
            let mut rows = ours.rows.chunks_exact(self.stride());
            while let Some(row) = if layout.reuses { rows.next() } else { rows.next_back() } {
                let completing = |word: usize| if layout.reuses { row[word] } else { layout.empty[word] - row[word] };
                (0..self.words).for_each(|word| wanted[word] = completing(word));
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
