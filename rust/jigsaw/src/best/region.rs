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
use crate::model::puzzle::{Sides, facing};
use crate::model::rng::mixed;
use crate::tuning::FARTHEST_LOOK;

/// A change to a count of a row, or to two that lie side by side. The default changes nothing.
#[derive(Clone, Copy, Default)]
pub struct Term {
    /// Where the fields begin, and their bits.
    pub bit: u32,
    pub mask: u32,
    /// Where in `Region::gains` the table begins that says what the change is worth, by what the fields held.
    pub table: u32,
    pub change: i32,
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
    /// For each of a kind's four tiles: a bit for each kind where that is a choice; and by kind, which choice.
    pub kinds: Vec<[u64; 4]>,
    pub choices_of: Vec<[u16; 4]>,
    /// The choices by a hash of their stocks on the filled sides: where each bucket begins, and its stocks, kind and choice.
    pub bucket_starts: Vec<u16>,
    pub buckets: Vec<(u64, u16, u16)>,
    pub hash_shift: u32,
}

/// A side of a cell that faces a piece.
pub struct Joint {
    pub side: usize,
    /// The field that has the stock wanted there. Or else 0, and the stock that a piece outside the region wants.
    pub bit: u32,
    pub fixed: u32,
    /// The steps that it takes for the piece to be there.
    pub ready: usize,
    /// It is a frame cell's inward side.
    pub inward: bool,
}

pub struct Step {
    pub cell: usize,
    pub role: usize,
    pub class: Classes,
    pub joints: Vec<Joint>,
    /// The sides that face a cell of a later step, each with its field.
    pub later: Vec<(usize, u32)>,
}

#[derive(Default)]
pub struct Region {
    pub steps: Vec<Step>,
    pub roles: Vec<Role>,
    pub empty_row: Vec<u64>,
    /// The words that kinds take, and those up to the frontier's end. The rest of a row follows from them.
    pub kind_words: usize,
    pub state_words: usize,
    /// The bits of a field, and what a count of 0 is stored as.
    pub field_mask: u32,
    pub zero: u32,
    /// The tables that terms name.
    pub gains: Vec<i32>,
    /// By twice the stock, plus 1 if an inward edge is wanted: the terms that take back a promise.
    pub releases: Vec<Vec<Term>>,
    /// By stock and side, a bit for each kind whose first tile has it there.
    pub carriers: Vec<[u64; 4]>,
    /// The sets of classes that could run short of pieces, each with the field that counts its surplus.
    pub guards: Vec<(Classes, u32)>,
}

fn bucket(stocks: u64, shift: u32) -> usize {
    (stocks.wrapping_mul(0x9E37_79B9_7F4A_7C15) >> shift) as usize
}

impl Role {
    #[inline]
    fn bucket(&self, wanted: u64) -> &[(u64, u16, u16)] {
        let at = bucket(wanted, self.hash_shift);
        &self.buckets[self.bucket_starts[at].into()..self.bucket_starts[at + 1].into()]
    }

    pub fn index(&mut self, filled: Sides) {
        let mask: u64 = filled.iter().map(|side| 0xFFFF << (16 * side)).sum();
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

#[inline]
fn is_loose(row: &[u64], kind: u16) -> bool {
    read(row, kind.into(), 1) == 1
}

#[inline]
fn read(row: &[u64], bit: u32, mask: u32) -> u32 {
    (row[bit as usize / 64] >> (bit % 64)) as u32 & mask
}

/// One step of a region, with all that it needs at hand.
#[derive(Clone, Copy)]
pub struct Cell<'a> {
    region: &'a Region,
    gains: &'a [i32],
    pub step: &'a Step,
    pub role: &'a Role,
}

impl Region {
    /// The nearest cell after `depth` whose neighbours are then all in place, and can leave it without a match.
    pub fn hemmed_in(&self, depth: usize) -> Option<Cell<'_>> {
        let is_hemmed_in = move |(at, cell): &(usize, Cell)| {
            let joints = &cell.step.joints;
            joints.iter().all(|joint| joint.ready <= depth + 1)
                && joints.iter().any(|joint| joint.ready > 0)
                && (joints.len() > 1 || *at == depth + 1)
        };
        let mut later = (depth + 1..self.steps.len()).take(FARTHEST_LOOK).map(|at| (at, self.cell(at)));
        later.find(is_hemmed_in).map(|(_, cell)| cell)
    }

    pub fn cell(&self, depth: usize) -> Cell<'_> {
        let (step, gains) = (&self.steps[depth], &self.gains);
        Cell { region: self, gains, step, role: &self.roles[step.role] }
    }
}

impl Cell<'_> {
    #[inline]
    fn field(&self, row: &[u64], bit: u32) -> u32 {
        read(row, bit, self.region.field_mask)
    }

    #[inline]
    fn gain_of(&self, row: &[u64], term: &Term) -> i32 {
        self.gains[(term.table + read(row, term.bit, term.mask)) as usize]
    }

    #[inline]
    fn terms(&self, choice: u16) -> &[Term] {
        &self.role.terms[usize::from(choice) * self.role.terms_each..][..self.role.terms_each]
    }

    /// Returns the stocks that the neighbours want, and the gain.
    #[inline]
    pub fn release(&self, row: &mut [u64]) -> (u64, i32) {
        let (mut wanted, mut gain) = (0, 0);
        for &Joint { side, bit, fixed, inward, .. } in &self.step.joints {
            let mut stock = fixed;
            if bit != 0 {
                stock = self.field(row, bit);
                add(row, bit, -i64::from(stock));
            }
            wanted |= u64::from(stock) << (16 * side);
            for term in &self.region.releases[2 * stock as usize + usize::from(inward)] {
                gain += self.gain_of(row, term);
                add(row, term.bit, term.change.into());
            }
        }
        (wanted, gain)
    }

    /// Calls `found` with choices, and whether each is loose and matches every neighbour: so the caller need not branch.
    #[inline]
    pub fn matching(&self, row: &[u64], wanted: u64, mut found: impl FnMut(u16, bool)) {
        for &(stocks, kind, choice) in self.role.bucket(wanted) {
            found(choice, (stocks == wanted) & is_loose(row, kind));
        }
    }

    /// Calls `found` with each loose choice that has just so many mismatches. They are counted for 64 kinds at a time.
    #[inline]
    pub fn mismatching(&self, row: &[u64], wanted: u64, mismatches: usize, mut found: impl FnMut(u16, bool)) {
        let Self { region, step, role, .. } = self;
        for (word, (&loose, suitable)) in row.iter().zip(&role.kinds).enumerate() {
            // The three binary digits of each tile's mismatches. A kind's nth tile is its first, shifted left n times.
            let mut digits = [[0; 3]; 4];
            for joint in &step.joints {
                let stock = usize::from((wanted >> (16 * joint.side)) as u16);
                let carriers = &region.carriers[stock * region.kind_words + word];
                for (nth, [ones, twos, fours]) in digits.iter_mut().enumerate() {
                    let differs = !carriers[(joint.side + nth) % 4];
                    *fours |= *twos & *ones & differs;
                    *twos ^= *ones & differs;
                    *ones ^= differs;
                }
            }
            let flips = [1, 2, 4].map(|digit| if mismatches & digit == 0 { u64::MAX } else { 0 });
            for (nth, digits) in digits.into_iter().enumerate() {
                let mut kinds = (0..3).fold(loose & suitable[nth], |kinds, at| kinds & (digits[at] ^ flips[at]));
                while kinds != 0 {
                    found(role.choices_of[64 * word + kinds.trailing_zeros() as usize][nth], true);
                    kinds &= kinds - 1;
                }
            }
        }
    }

    /// Would a tile match here once `depth` has `choice`, which `row` does not show yet? Every joint must be
    /// ready by then.
    #[inline]
    pub fn can_match(&self, row: &[u64], depth: usize, choice: &Choice) -> bool {
        let stock = |joint: &Joint| match joint {
            Joint { bit: 0, fixed, .. } => *fixed,
            Joint { ready, side, .. } if *ready > depth => choice.wants[facing(*side) % 4].into(),
            Joint { bit, .. } => self.field(row, *bit),
        };
        let wanted = self.step.joints.iter().map(|joint| u64::from(stock(joint)) << (16 * joint.side)).sum();
        let taken = if choice.copies == 0 { choice.kind } else { u16::MAX };
        let fits = |&(stocks, kind, _): &(u64, u16, u16)| (stocks == wanted) & (kind != taken) & is_loose(row, kind);
        self.role.bucket(wanted).iter().fold(false, |any, entry| any | fits(entry))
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
