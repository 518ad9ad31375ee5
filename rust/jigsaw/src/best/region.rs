//! A board's empty cells and loose pieces, compiled so that a partial filling is one short row of words.
//!
//! ```text
//! | a bit for each kind that is left | the stock wanted at each joint of the frontier | the counts of `worth` |
//! ```
//!
//! Kinds and stocks are numbered afresh, so a small region has a short row on any board. Filling a cell takes two
//! moves. `release` takes back the promises made to it, which is the same whatever comes to lie there, matched or not.
//! `place` takes a tile's edges out of the counts, and makes its promises to the cells that are still empty.

use crate::best::rim::Classes;
use crate::model::pool::TileId;
use crate::model::puzzle::Sides;
use crate::model::rng::mixed;

/// A change to one count of a row.
#[derive(Clone, Copy, Default)]
pub struct Term {
    /// Where the count's field begins.
    pub bit: u32,
    /// Which of `Region::gains`' tables says what the change is worth. Table 0 is all zeros.
    pub table: u16,
    pub change: i16,
}

/// A tile, as it would lie in a cell of some role.
#[derive(Clone, Copy)]
pub struct Choice {
    /// Its four stocks, 16 bits each, and those that it wants of its neighbours.
    pub stocks: u64,
    pub wants: [u16; 4],
    pub bias: i32,
    /// The field that counts its copies, or 0 if it has no twin.
    pub copies: u32,
    pub kind: u16,
    pub tile: TileId,
    pub suits: Classes,
}

/// What cells share that have the same domain, and the same sides filled, empty and facing the frame.
#[derive(Default)]
pub struct Role {
    /// Kind by kind.
    pub choices: Vec<Choice>,
    /// The same number for each choice.
    pub terms: Vec<Term>,
    pub terms_each: usize,
    /// A bit for each kind that has a choice, and where each kind's choices begin.
    pub kinds: Vec<u64>,
    pub kind_starts: Vec<u16>,
    /// The choices by a hash of their stocks on the filled sides: where each bucket begins, and its stocks, kind and choice.
    pub bucket_starts: Vec<u16>,
    pub buckets: Vec<(u64, u16, u16)>,
    pub hash_shift: u32,
}

pub struct Step {
    pub cell: usize,
    pub role: usize,
    pub class: Classes,
    /// The sides that face a piece, and 16 ones for each.
    pub filled: Sides,
    pub filled_mask: u64,
    /// The stocks wanted by pieces outside the region.
    pub fixed: u64,
    /// The sides that face a cell of an earlier step, and of a later one, each with its field.
    pub earlier: Vec<(usize, u32)>,
    pub later: Vec<(usize, u32)>,
    /// The side on which a frame cell faces inward.
    pub inward: Sides,
}

pub struct Region {
    pub steps: Vec<Step>,
    pub roles: Vec<Role>,
    pub empty_row: Vec<u64>,
    /// The words that kinds take, and those up to the frontier's end. The rest of a row follows from them.
    pub kind_words: usize,
    pub state_words: usize,
    /// The bits of a field, and what a count of 0 is stored as.
    pub field_bits: u32,
    pub zero: u64,
    /// Tables of `1 << field_bits` gains each, by the count before a change.
    pub gains: Vec<i32>,
    /// By stock, and by whether an inward edge is wanted: the terms that take back a promise.
    pub releases: Vec<[Vec<Term>; 2]>,
    /// By stock, a bit for each kind that has it.
    pub carriers: Vec<u64>,
    /// The sets of classes that could run short of pieces, each with the field that counts its surplus.
    pub guards: Vec<(Classes, u32)>,
}

fn bucket(stocks: u64, shift: u32) -> usize {
    (stocks.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> shift) as usize
}

/// Of four packed stocks, the bits of those on these sides.
pub fn lanes(sides: Sides) -> u64 {
    sides.iter().map(|side| 0xFFFF << (16 * side)).sum()
}

impl Role {
    pub fn index(&mut self, filled: Sides) {
        let mask = lanes(filled);
        let buckets = (4 * self.choices.len()).next_power_of_two().max(2);
        self.hash_shift = 64 - buckets.ilog2();
        let entry = |(at, choice): (usize, &Choice)| (choice.stocks & mask, choice.kind, at as u16);
        self.buckets = self.choices.iter().enumerate().map(entry).collect();
        self.buckets.sort_by_key(|entry| bucket(entry.0, self.hash_shift));
        self.bucket_starts = vec![0; buckets + 1];
        self.buckets.iter().for_each(|entry| self.bucket_starts[bucket(entry.0, self.hash_shift) + 1] += 1);
        (0..buckets).for_each(|at| self.bucket_starts[at + 1] += self.bucket_starts[at]);
    }
}

#[inline]
fn add(row: &mut [u64], bit: u32, change: i64) {
    let word = &mut row[bit as usize / 64];
    *word = word.wrapping_add_signed(change << (bit % 64));
}

/// One step of a region, with all that it needs at hand.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    region: &'a Region,
    pub step: &'a Step,
    pub role: &'a Role,
}

impl Region {
    pub fn cell(&self, depth: usize) -> Cell<'_> {
        Cell { region: self, step: &self.steps[depth], role: &self.roles[self.steps[depth].role] }
    }
}

impl Cell<'_> {
    #[inline]
    fn field(&self, row: &[u64], bit: u32) -> u64 {
        row[bit as usize / 64] >> (bit % 64) & ((1 << self.region.field_bits) - 1)
    }

    #[inline]
    fn gain_of(&self, row: &[u64], term: &Term) -> i32 {
        self.region.gains[usize::from(term.table) << self.region.field_bits | self.field(row, term.bit) as usize]
    }

    #[inline]
    fn terms(&self, choice: u16) -> &[Term] {
        &self.role.terms[usize::from(choice) * self.role.terms_each..][..self.role.terms_each]
    }

    /// Returns the stocks that the neighbours want, and the gain.
    #[inline]
    pub fn release(&self, row: &mut [u64]) -> (u64, i32) {
        let (mut wanted, mut gain) = (self.step.fixed, 0);
        for &(side, bit) in &self.step.earlier {
            let stock = self.field(row, bit);
            add(row, bit, -(stock as i64));
            wanted |= stock << (16 * side);
        }
        for side in self.step.filled.iter() {
            let stock = usize::from((wanted >> (16 * side)) as u16);
            for term in &self.region.releases[stock][usize::from(self.step.inward.has(side))] {
                gain += self.gain_of(row, term);
                add(row, term.bit, term.change.into());
            }
        }
        (wanted, gain)
    }

    /// Calls `found` with choices, and whether each is loose and matches every neighbour: so the caller need not branch.
    #[inline]
    pub fn matching(&self, row: &[u64], wanted: u64, mut found: impl FnMut(u16, bool)) {
        let at = bucket(wanted, self.role.hash_shift);
        let (start, end) = (self.role.bucket_starts[at], self.role.bucket_starts[at + 1]);
        for &(stocks, kind, choice) in &self.role.buckets[start.into()..end.into()] {
            found(choice, (stocks == wanted) & (row[usize::from(kind) / 64] >> (kind % 64) & 1 == 1));
        }
    }

    /// The same, for choices with just so many mismatches.
    #[inline]
    pub fn mismatching(&self, row: &[u64], wanted: u64, mismatches: usize, mut found: impl FnMut(u16, bool)) {
        const LOW: u64 = 0x7FFF_7FFF_7FFF_7FFF;
        let Self { region, step, role } = self;
        for (word, (loose, suitable)) in row.iter().zip(&role.kinds).enumerate() {
            let mut kinds = loose & suitable;
            if mismatches < step.filled.len() {
                let stock = |side: usize| usize::from((wanted >> (16 * side)) as u16);
                let carriers = |side: usize| region.carriers[stock(side) * region.kind_words + word];
                kinds &= step.filled.iter().take(mismatches + 1).fold(0, |any, side| any | carriers(side));
            }
            while kinds != 0 {
                let kind = 64 * word + kinds.trailing_zeros() as usize;
                kinds &= kinds - 1;
                for choice in role.kind_starts[kind]..role.kind_starts[kind + 1] {
                    let differences = (role.choices[usize::from(choice)].stocks ^ wanted) & step.filled_mask;
                    // The top bit of each stock that differs, and then those four bits added up.
                    let differing = (((differences & LOW) + LOW) | differences) & !LOW;
                    found(choice, (differing >> 15).wrapping_mul(0x0001_0001_0001_0001) >> 48 == mismatches as u64);
                }
            }
        }
    }

    /// Would the rim still find its pieces?
    #[inline]
    pub fn keeps_rim(&self, row: &[u64], choice: u16) -> bool {
        self.region.guards.is_empty() || self.surpluses_spent(choice).all(|bit| self.field(row, bit) > 0)
    }

    fn surpluses_spent(&self, choice: u16) -> impl Iterator<Item = u32> {
        let (suits, class) = (self.role.choices[usize::from(choice)].suits, self.step.class);
        self.region.guards.iter().filter(move |(set, _)| set & suits != 0 && set & class == 0).map(|&(_, bit)| bit)
    }

    #[inline]
    pub fn gain(&self, row: &[u64], choice: u16) -> i32 {
        let bias = self.role.choices[usize::from(choice)].bias;
        self.terms(choice).iter().fold(bias, |gain, term| gain + self.gain_of(row, term))
    }

    #[inline]
    pub fn place(&self, row: &mut [u64], choice: u16) {
        let Choice { wants, copies, kind, .. } = &self.role.choices[usize::from(choice)];
        self.terms(choice).iter().for_each(|term| add(row, term.bit, term.change.into()));
        self.step.later.iter().for_each(|&(side, bit)| add(row, bit, wants[side].into()));
        if *copies == 0 || self.field(row, *copies) == self.region.zero {
            add(row, (*kind).into(), -1);
        }
        if !self.region.guards.is_empty() {
            self.surpluses_spent(choice).for_each(|bit| add(row, bit, -1));
        }
    }

    /// A hash that is the same for equal rows with choices that would keep them equal.
    #[inline]
    pub fn future(&self, row: &[u64], choice: u16) -> u64 {
        let Choice { wants, kind, .. } = &self.role.choices[usize::from(choice)];
        let tile = self.step.later.iter().fold(u64::from(*kind), |key, &(side, _)| key << 13 ^ u64::from(wants[side]));
        let fold = |hash: u64, word: &u64| (hash.rotate_left(29) ^ word).wrapping_mul(0x9E37_79B9_7F4A_7C15);
        mixed(row[..self.region.state_words].iter().fold(mixed(tile), fold))
    }
}
