//! How a partial board is packed into a few machine words, and what each step does to them.
//!
//! ```text
//! word 0   [ slot | slot |      kinds of one group       | key ]
//! word 1   [    slot    |    kinds of another group   |  corners ]
//! ```
//!
//! The *key* is the joints that the next cell must match. A *slot* holds a joint that a later cell must match, and is
//! reused afterwards. A joint is coded in the alphabet of its own edge, so it takes as few bits as it can.
//!
//! A kind has a counter whose top bit is set while a copy is left, and placing a copy subtracts from it. The candidates
//! for a cell are then `fits[key] & word`. A kind such as `aaab`, which fits one key in two turns, has two counters.
//! Candidates that one word cannot hold go to further *banks* of the same step.

use crate::model::pool::TileId;
use crate::model::puzzle::Label;
use crate::model::slots::{Slot, Space, bits_for};
use crate::walk::route::Route;

/// Beyond this, the tables outgrow the cache and the walker is as quick.
const MOST_KEY_BITS: u32 = 12;
const MOST_JOINT_BITS: u32 = 8;
/// Each step has tables and a stack of its own, and for more they take too long to set up.
const MOST_STEPS: usize = 1024;

/// One tile that a bank can place.
#[derive(Clone, Copy, Debug)]
pub struct BankTile {
    pub key: usize,
    /// Its kind's bit in the bank's word.
    pub bit: usize,
    /// Which of its kind's tiles it is, from 0 to 3.
    #[cfg_attr(not(x86_kernels), expect(dead_code, reason = "only the vector expander needs it"))]
    pub turn: usize,
    /// What placing it subtracts from the bank's word.
    pub take: u64,
    /// The codes of its joints on the open sides.
    pub opens: [u64; 2],
}

/// The candidates of one step whose kinds lie in one word.
#[derive(Clone, Debug)]
pub struct Bank {
    pub depth: usize,
    pub word: usize,
    /// No two have the same key and bit.
    pub candidates: Vec<BankTile>,
}

/// What one step does to a board, whichever tile it places.
#[derive(Clone, Debug, Default)]
pub struct Repacking {
    pub key_bits: u32,
    /// By word, the bits that the child inherits.
    pub keep: Vec<u64>,
    /// Where the child has the joints of the open sides.
    pub opens: [Slot; 2],
    /// Slots of the parent that become part of the child's key, each with its shift there.
    pub recalls: [(Slot, u32); 2],
    pub banks: std::ops::Range<usize>,
}

#[derive(Clone, Debug, Default)]
struct Counters {
    word: usize,
    take: u64,
    bits: Vec<usize>,
}

#[derive(Debug)]
pub struct Packing {
    pub words: usize,
    pub repackings: Vec<Repacking>,
    pub banks: Vec<Bank>,
    empty_board: Vec<u64>,
    /// By kind.
    counters: Vec<Counters>,
    alphabets: Vec<[Vec<Label>; 4]>,
}

impl Packing {
    /// The packing in the fewest of `word_counts` words. `None` unless the order is a staircase and the state fits.
    pub fn new(route: &Route, word_bits: u32, word_counts: &[usize]) -> Option<Self> {
        let most_tiles = 4 * word_counts.last()? * word_bits as usize;
        if route.pool.domains.iter().any(|domain| domain.len() > most_tiles)
            || route.len() > MOST_STEPS
            || !route.is_staircase()
        {
            return None;
        }
        let alphabets = alphabets(route);
        let widths: Vec<[u32; 4]> =
            alphabets.iter().map(|sides| sides.each_ref().map(|each| bits_for(each.len()))).collect();
        let key_bits = |depth: usize| route.steps[depth].known.iter().map(|side| widths[depth][side]).sum::<u32>();
        let key_width = (0..route.len()).map(key_bits).max()?;
        if key_width > MOST_KEY_BITS || widths.as_flattened().iter().any(|&width| width > MOST_JOINT_BITS) {
            return None;
        }
        let mut packing = word_counts.iter().find_map(|&words| {
            let (mut space, mut empty_board) = (Space::new(words, word_bits), vec![0; words]);
            let key = space.claim_in(0, key_width)?;
            let counters = claim_counters(route, &mut space, &mut empty_board)?;
            let slots = route.slots(&mut space, 1, |depth, side| widths[depth][side])?;
            let repacking = |depth| Repacking::new(route, depth, (&slots, &widths), key, words);
            let repackings = (0..route.len()).map(repacking).collect();
            Some(Self { words, repackings, banks: Vec::new(), empty_board, counters, alphabets: Vec::new() })
        })?;
        packing.alphabets = alphabets;
        (0..route.len()).for_each(|depth| packing.add_banks(route, depth));
        Some(packing)
    }

    fn code(&self, route: &Route, depth: usize, tile: TileId, side: usize) -> Option<u64> {
        self.alphabets[depth][side].binary_search(&route.pool.joint(tile, side)).ok().map(|code| code as u64)
    }

    fn open_codes(&self, route: &Route, depth: usize, tile: TileId) -> [u64; 2] {
        let mut codes = route.steps[depth].open.iter().map(|side| self.code(route, depth, tile, side));
        [(); 2].map(|()| codes.next().flatten().unwrap_or(0))
    }

    fn add_banks(&mut self, route: &Route, depth: usize) {
        let (step, pool, first) = (&route.steps[depth], &route.pool, self.banks.len());
        let mut names = Vec::new();
        for tiles in pool.domain(step.cell).chunk_by(|&one, &other| pool.kind_of(one) == pool.kind_of(other)) {
            let counters = &self.counters[pool.kind_of(tiles[0])];
            let mut keys = [None; 4];
            for (turn, &tile) in tiles.iter().enumerate() {
                let mut parts = step.known.iter().map(|side| (self.code(route, depth, tile, side), side));
                let width = |side: usize| bits_for(self.alphabets[depth][side].len());
                let whole =
                    parts.try_fold((0, 0), |(key, at), (code, side)| Some((key | code? << at, at + width(side))));
                let Some((key, _)) = whole else { continue };
                let rank = keys.iter().filter(|&&earlier| earlier == Some(key)).count();
                keys[turn] = Some(key);
                let name = (counters.word, rank / counters.bits.len());
                let bank = names.iter().position(|&each| each == name).unwrap_or_else(|| {
                    names.push(name);
                    self.banks.push(Bank { depth, word: counters.word, candidates: Vec::new() });
                    names.len() - 1
                });
                let (bit, opens) = (counters.bits[rank % counters.bits.len()], self.open_codes(route, depth, tile));
                self.banks[first + bank].candidates.push(BankTile {
                    key: key as usize,
                    bit,
                    turn,
                    take: counters.take,
                    opens,
                });
            }
        }
        self.repackings[depth].banks = first..self.banks.len();
    }

    /// The words of the board that a path leads to.
    pub fn pack(&self, route: &Route, path: &[TileId], state: &mut [u64]) {
        state[..self.words].copy_from_slice(&self.empty_board);
        for (depth, (&tile, step)) in path.iter().zip(&self.repackings).enumerate() {
            let recalled = step.recalls.map(|(slot, shift)| (state[slot.word] & slot.mask) >> slot.shift() << shift);
            state.iter_mut().zip(&step.keep).for_each(|(word, keep)| *word &= keep);
            state[0] |= recalled[0] | recalled[1];
            for (slot, code) in step.opens.into_iter().zip(self.open_codes(route, depth, tile)) {
                state[slot.word] |= code << slot.shift();
            }
            let counters = &self.counters[route.pool.kind_of(tile)];
            state[counters.word] -= counters.take;
        }
    }

    /// By key, the bits of the kinds that fit.
    pub fn fits(&self, bank: &Bank) -> Vec<u64> {
        let mut fits = vec![0; 1 << self.repackings[bank.depth].key_bits];
        bank.candidates.iter().for_each(|candidate| fits[candidate.key] |= 1 << candidate.bit);
        fits
    }
}

/// By depth and side, the joints that the earlier of the edge's two cells can show.
fn alphabets(route: &Route) -> Vec<[Vec<Label>; 4]> {
    let mut alphabets: Vec<[Vec<Label>; 4]> = Vec::with_capacity(route.len());
    for step in &route.steps {
        let mut here: [Vec<Label>; 4] = Default::default();
        for side in step.known.iter() {
            let (maker, theirs) = step.across(side);
            here[side].clone_from(&alphabets[maker][theirs]);
        }
        for side in step.open.iter() {
            here[side].extend(route.pool.domain(step.cell).iter().map(|&tile| route.pool.joint(tile, side)));
            here[side].sort_unstable();
            here[side].dedup();
        }
        alphabets.push(here);
    }
    alphabets
}

/// Kinds that compete for the same cells go in one word where they can, since each further word costs a bank, and a
/// stack.
fn claim_counters(route: &Route, space: &mut Space, empty_board: &mut [u64]) -> Option<Vec<Counters>> {
    let pool = &route.pool;
    // A kind with a copy for every cell needs only the top bit, which is never cleared.
    let runs_out = |kind: usize| pool.kinds[kind].count() < route.len();
    let counted = |kind: usize| if runs_out(kind) { pool.kinds[kind].count() } else { 1 };
    // By kind, its counters and their width. A spare piece that fits no cell has none.
    let mut shapes: Vec<(usize, u32)> = (0..pool.kinds.len()).map(|kind| (0, bits_for(counted(kind)) + 1)).collect();
    let mut domains = pool.domain_of.clone();
    domains.sort_unstable();
    domains.dedup();
    domains.iter().flat_map(|&domain| &pool.domains[domain]).for_each(|&tile| shapes[pool.kind_of(tile)].0 = 1);
    for step in route.steps.iter().filter(|step| step.known.len() == 2) {
        for tiles in pool.domain(step.cell).chunk_by(|&one, &other| pool.kind_of(one) == pool.kind_of(other)) {
            let alike = |one, other| step.known.iter().all(|side| pool.joint(one, side) == pool.joint(other, side));
            if (1..tiles.len()).any(|at| tiles[..at].iter().any(|&earlier| alike(earlier, tiles[at]))) {
                shapes[pool.kind_of(tiles[0])].0 = 2;
            }
        }
    }
    let size = |&kind: &usize| shapes[kind].0 as u32 * shapes[kind].1;
    let mut kinds: Vec<usize> = (0..pool.kinds.len()).collect();
    kinds.sort_by_key(|&kind| pool.group_of(kind));
    let mut groups: Vec<&[usize]> = kinds.chunk_by(|&one, &other| pool.group_of(one) == pool.group_of(other)).collect();
    groups.sort_by_key(|group| std::cmp::Reverse(group.iter().map(size).sum::<u32>()));

    let mut all = vec![Counters::default(); kinds.len()];
    for mut rest in groups {
        while !rest.is_empty() {
            let (words, needed) = (0..space.words(), rest.iter().map(size).sum::<u32>());
            let snug = words.clone().filter(|&word| space.room(word) >= needed).min_by_key(|&word| space.room(word));
            let word = snug.or(words.max_by_key(|&word| space.room(word)))?;
            if size(&rest[0]) > space.room(word) {
                return None;
            }
            while let Some((&kind, others)) = rest.split_first().filter(|(kind, _)| size(kind) <= space.room(word)) {
                let (copies, width) = shapes[kind];
                all[kind].word = word;
                for _ in 0..copies {
                    let shift = space.claim_in(word, width)?.shift();
                    all[kind].take |= u64::from(runs_out(kind)) << shift;
                    all[kind].bits.push((shift + width - 1) as usize);
                    empty_board[word] |= ((1 << (width - 1)) + counted(kind) as u64 - 1) << shift;
                }
                rest = others;
            }
        }
    }
    Some(all)
}

impl Repacking {
    /// `joints` has the slots and the widths, by depth and side.
    fn new(route: &Route, depth: usize, joints: (&[[Slot; 4]], &[[u32; 4]]), key: Slot, words: usize) -> Self {
        let ((slots, widths), step) = (joints, &route.steps[depth]);
        let key_bits = step.known.iter().map(|side| widths[depth][side]).sum();
        let mut repacking = Self { key_bits, keep: vec![u64::MAX; words], ..Self::default() };
        repacking.keep[0] &= !key.mask;
        let (mut opens, mut shift) = (slots[depth], 0);
        if let Some(next) = route.steps.get(depth + 1) {
            for (at, side) in next.known.iter().enumerate() {
                let (slot, width, (maker, theirs)) =
                    (slots[depth + 1][side], widths[depth + 1][side], next.across(side));
                if maker == depth {
                    opens[theirs] = Slot { word: 0, mask: ((1 << width) - 1) << shift };
                } else {
                    repacking.recalls[at] = (slot, shift);
                    repacking.keep[slot.word] &= !slot.mask;
                }
                shift += width;
            }
        }
        step.open.iter().enumerate().for_each(|(at, side)| repacking.opens[at] = opens[side]);
        repacking
    }
}
