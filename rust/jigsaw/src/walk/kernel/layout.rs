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
//! Candidates that one word cannot hold go to further *passes* of the same step.

use crate::model::pool::TileId;
use crate::model::puzzle::{Label, facing};
use crate::walk::route::Route;

/// Beyond this, the tables outgrow the cache and the walker is as quick.
const MOST_KEY_BITS: u32 = 12;
const MOST_JOINT_BITS: u32 = 8;
/// Each step has tables and a stack of its own, and for more they take too long to set up.
const MOST_STEPS: usize = 1024;

#[derive(Clone, Copy, Debug, Default)]
pub struct Field {
    pub word: usize,
    pub shift: u32,
    pub width: u32,
}

impl Field {
    pub fn mask(self) -> u64 {
        ((1 << self.width) - 1) << self.shift
    }
}

/// One tile that a pass can place.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    pub key: usize,
    /// Its kind's bit in the pass's word.
    pub bit: usize,
    /// Which of its kind's tiles it is, from 0 to 3.
    #[cfg_attr(not(x86_kernels), expect(dead_code, reason = "only the vector kernel needs it"))]
    pub turn: usize,
    /// What placing it subtracts from the pass's word.
    pub take: u64,
    /// The codes of its joints on the open sides.
    pub opens: [u64; 2],
}

#[derive(Clone, Debug)]
pub struct Pass {
    pub depth: usize,
    pub word: usize,
    /// No two have the same key and bit.
    pub choices: Vec<Choice>,
}

#[derive(Clone, Debug, Default)]
pub struct Move {
    pub key_bits: u32,
    /// By word, the bits that the child inherits.
    pub keep: Vec<u64>,
    /// Where the child has the joints of the open sides.
    pub opens: [Field; 2],
    /// Slots of the parent that become part of the child's key, each with its shift there.
    pub recalls: [(Field, u32); 2],
    pub passes: std::ops::Range<usize>,
}

#[derive(Clone, Debug, Default)]
struct Counters {
    word: usize,
    take: u64,
    bits: Vec<usize>,
}

#[derive(Debug)]
pub struct Layout {
    pub words: usize,
    pub moves: Vec<Move>,
    pub passes: Vec<Pass>,
    empty_board: Vec<u64>,
    /// By kind.
    counters: Vec<Counters>,
    alphabets: Vec<[Vec<Label>; 4]>,
}

/// The bits of each word that are in use.
struct Space {
    used: Vec<u64>,
    word_bits: u32,
}

impl Space {
    fn claim_in(&mut self, word: usize, width: u32) -> Option<Field> {
        let shifts = 0..=self.word_bits.checked_sub(width)?;
        let field =
            shifts.map(|shift| Field { word, shift, width }).find(|field| field.mask() & self.used[word] == 0)?;
        self.used[word] |= field.mask();
        Some(field)
    }

    fn room(&self, word: usize) -> u32 {
        self.word_bits - self.used[word].count_ones()
    }
}

fn bits_for(values: usize) -> u32 {
    values.next_power_of_two().ilog2()
}

impl Layout {
    /// The layout in the fewest of `word_counts` words. `None` unless the order is a staircase and the state fits.
    pub fn new(route: &Route, word_bits: u32, word_counts: &[usize]) -> Option<Self> {
        let most_kinds = word_counts.last()? * word_bits as usize;
        if route.pool.kinds.len() > most_kinds || route.len() > MOST_STEPS || !route.is_staircase() {
            return None;
        }
        let alphabets = alphabets(route);
        let widths: Vec<[u32; 4]> =
            alphabets.iter().map(|sides| sides.each_ref().map(|each| bits_for(each.len()))).collect();
        let key_bits = |depth: usize| route.steps[depth].known.iter().map(|side| widths[depth][side]).sum::<u32>();
        let key = Field { word: 0, shift: 0, width: (0..route.len()).map(key_bits).max()? };
        if key.width > MOST_KEY_BITS || widths.as_flattened().iter().any(|&width| width > MOST_JOINT_BITS) {
            return None;
        }
        let mut layout = word_counts.iter().find_map(|&words| {
            let mut space = Space { used: vec![0; words], word_bits };
            space.used[0] = key.mask();
            let mut empty_board = vec![0; words];
            let counters = claim_counters(route, &mut space, &mut empty_board)?;
            let moves = claim_slots(route, &widths, key, &mut space)?;
            Some(Self { words, moves, passes: Vec::new(), empty_board, counters, alphabets: Vec::new() })
        })?;
        layout.alphabets = alphabets;
        (0..route.len()).for_each(|depth| layout.add_passes(route, depth));
        Some(layout)
    }

    fn code(&self, route: &Route, depth: usize, tile: TileId, side: usize) -> Option<u64> {
        self.alphabets[depth][side].binary_search(&route.pool.joint(tile, side)).ok().map(|code| code as u64)
    }

    fn open_codes(&self, route: &Route, depth: usize, tile: TileId) -> [u64; 2] {
        let mut codes = route.steps[depth].open.iter().map(|side| self.code(route, depth, tile, side));
        [(); 2].map(|()| codes.next().flatten().unwrap_or(0))
    }

    fn add_passes(&mut self, route: &Route, depth: usize) {
        let (step, pool, first) = (&route.steps[depth], &route.pool, self.passes.len());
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
                let pass = names.iter().position(|&each| each == name).unwrap_or_else(|| {
                    names.push(name);
                    self.passes.push(Pass { depth, word: counters.word, choices: Vec::new() });
                    names.len() - 1
                });
                let (bit, opens) = (counters.bits[rank % counters.bits.len()], self.open_codes(route, depth, tile));
                self.passes[first + pass].choices.push(Choice {
                    key: key as usize,
                    bit,
                    turn,
                    take: counters.take,
                    opens,
                });
            }
        }
        self.moves[depth].passes = first..self.passes.len();
    }

    /// The words of the board that a path leads to.
    pub fn pack(&self, route: &Route, path: &[TileId], state: &mut [u64]) {
        state[..self.words].copy_from_slice(&self.empty_board);
        for (depth, (&tile, step)) in path.iter().zip(&self.moves).enumerate() {
            let recalled = step.recalls.map(|(slot, shift)| (state[slot.word] & slot.mask()) >> slot.shift << shift);
            state.iter_mut().zip(&step.keep).for_each(|(word, keep)| *word &= keep);
            state[0] |= recalled[0] | recalled[1];
            for (field, code) in step.opens.into_iter().zip(self.open_codes(route, depth, tile)) {
                state[field.word] |= code << field.shift;
            }
            let counters = &self.counters[route.pool.kind_of(tile)];
            state[counters.word] -= counters.take;
        }
    }

    /// By key, the bits of the kinds that fit.
    pub fn fits(&self, pass: &Pass) -> Vec<u64> {
        let mut fits = vec![0; 1 << self.moves[pass.depth].key_bits];
        pass.choices.iter().for_each(|choice| fits[choice.key] |= 1 << choice.bit);
        fits
    }
}

/// By depth and side, the joints that the earlier of the edge's two cells can show.
fn alphabets(route: &Route) -> Vec<[Vec<Label>; 4]> {
    let mut alphabets: Vec<[Vec<Label>; 4]> = Vec::with_capacity(route.len());
    for step in &route.steps {
        let mut here: [Vec<Label>; 4] = Default::default();
        for side in step.known.iter() {
            here[side].clone_from(&alphabets[usize::from(step.neighbours[side])][facing(side)]);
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

/// Kinds that compete for the same cells go in one word where they can, since each further word costs a pass.
fn claim_counters(route: &Route, space: &mut Space, empty_board: &mut [u64]) -> Option<Vec<Counters>> {
    let pool = &route.pool;
    let mut shapes: Vec<(usize, u32)> = pool.kinds.iter().map(|kind| (1, bits_for(kind.count()) + 1)).collect();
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
            let (words, needed) = (0..space.used.len(), rest.iter().map(size).sum::<u32>());
            let snug = words.clone().filter(|&word| space.room(word) >= needed).min_by_key(|&word| space.room(word));
            let word = snug.or(words.max_by_key(|&word| space.room(word)))?;
            if size(&rest[0]) > space.room(word) {
                return None;
            }
            while let Some((&kind, others)) = rest.split_first().filter(|(kind, _)| size(kind) <= space.room(word)) {
                let (copies, width) = shapes[kind];
                all[kind].word = word;
                for _ in 0..copies {
                    let shift = space.claim_in(word, width)?.shift;
                    all[kind].take |= 1 << shift;
                    all[kind].bits.push((shift + width - 1) as usize);
                    empty_board[word] |= ((1 << (width - 1)) + pool.kinds[kind].count() as u64 - 1) << shift;
                }
                rest = others;
            }
        }
    }
    Some(all)
}

fn claim_slots(route: &Route, widths: &[[u32; 4]], key: Field, space: &mut Space) -> Option<Vec<Move>> {
    let mut slots = vec![[Field::default(); 4]; route.len()];
    let mut moves = Vec::with_capacity(route.len());
    let mut key_bits = 0;
    for (depth, step) in route.steps.iter().enumerate() {
        let mut here = Move { key_bits, keep: vec![u64::MAX; space.used.len()], ..Move::default() };
        here.keep[0] &= !key.mask();
        key_bits = 0;
        let next = route.steps.get(depth + 1);
        for (at, side) in next.iter().flat_map(|next| next.known.iter()).enumerate() {
            let (maker, width) = (usize::from(next?.neighbours[side]), widths[depth + 1][side]);
            let slot = &mut slots[maker][facing(side)];
            if maker == depth {
                *slot = Field { word: 0, shift: key_bits, width };
            } else {
                here.recalls[at] = (*slot, key_bits);
                here.keep[slot.word] &= !slot.mask();
                space.used[slot.word] &= !slot.mask();
            }
            key_bits += width;
        }
        for (at, side) in step.open.iter().enumerate() {
            if usize::from(step.neighbours[side]) != depth + 1 {
                slots[depth][side] =
                    (0..space.used.len()).find_map(|word| space.claim_in(word, widths[depth][side]))?;
            }
            here.opens[at] = slots[depth][side];
        }
        moves.push(here);
    }
    Some(moves)
}
