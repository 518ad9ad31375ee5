//! A board's empty cells and loose pieces, compiled so that a partial filling is one short row of bytes.
//!
//! ```text
//! | a bit for each kind that is left | the stock wanted at each joint of the frontier | the counts of `worth` |
//! ```
//!
//! Kinds and stocks are numbered afresh, so a small region has a short row on any board. Filling a cell takes two moves.
//! `release` takes back the promises made to it, which is the same whatever comes to lie there. `place` takes a tile's
//! edges out of the counts, and makes its promises to the cells that are still empty.
//!
//! A field has two bytes. In a `SMALL` region it has one, and so has its place in the row. The same code then needs no
//! checks of bounds, since it sees each row through a window of 256 bytes.

use tilewright_control::Zeroed;
use tilewright_vector::LINE;

use crate::beam::worth::Prices;
use crate::model::pool::{Picture, TileId};
use crate::model::rim::Classes;

/// The bytes from a row's start that must exist, whatever its length.
pub const WINDOW: usize = 256;
/// In a small region, the gains that a table's start and a byte can reach.
pub const SMALL_GAINS: usize = (1 << 16) + WINDOW;
/// In a large one, a table's start is in units of so many gains.
pub const PAGE: usize = 256;
/// In place of a side, for a stock that does not come from the tile in hand.
pub const NO_SIDE: usize = 4;

/// Where a count is, and where in `Region::gains` the table begins that says what a change to it is worth.
#[derive(Clone, Copy)]
pub struct Term {
    pub at: u16,
    pub table: u16,
}

/// Changes to at most so many counts. The rest change the field that is always 0, by 0.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Effect<const TERMS: usize> {
    pub changes: [i8; TERMS],
    pub terms: [Term; TERMS],
}

/// A tile, as it would lie in a cell of some role.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Choice {
    /// By side, the stock that it wants of its neighbour. The rest are 0, and make an index of three bits safe.
    pub wants: [u16; 8],
    /// The kind is used up if, once this is placed, that field has that value.
    pub copies: u16,
    pub none_left: u16,
    pub kind: u16,
    /// The kind, if it has only one copy; else a number that no kind has.
    pub sole: u16,
    pub tile: TileId,
    pub bias: i32,
    /// A side changes three counts at most, or four if it is inward; and twins have one more.
    pub effect: Effect<16>,
}

/// The tiles of one group that suit a role.
pub struct Suitable {
    pub tiles: [u8; LINE],
    pub group: u8,
    /// By bit, its place among the role's choices.
    pub choices: [u16; 8 * LINE],
}

/// What cells share that take the same tiles, and have the same sides empty and facing the frame.
#[derive(Default)]
pub struct Role {
    pub suitable: Vec<Suitable>,
    pub choices: Vec<Choice>,
    /// The most terms that a choice has.
    pub terms: usize,
}

/// A side of a cell that faces a piece. The stock wanted there is the sum of three numbers, of which two are 0.
#[derive(Clone, Copy)]
pub struct Want {
    pub side: usize,
    /// A field of the frontier; what a piece outside the region wants; and the side of the tile in hand that faces it.
    pub at: u16,
    pub fixed: usize,
    pub side_in_hand: usize,
    /// It is a frame cell's inward side.
    pub inward: bool,
}

/// Filling one cell.
pub struct Placing {
    pub cell: usize,
    pub role: usize,
    /// Four, of which those after the first `joints` want stock 0, which every tile carries.
    pub wants: [Want; 4],
    pub joints: usize,
    /// The fields of the frontier that change, each with the side of the tile whose want it gets.
    pub writes: Vec<(u16, usize)>,
    /// The sets of classes that could run short and that this cell need not draw on, each with the field of its surplus.
    pub guards: Vec<(Classes, u16)>,
    /// The role and the wants of the nearest cell whose neighbours are all in place after this move.
    pub ahead: Option<(usize, [Want; 4], usize)>,
}

pub struct Region {
    /// The pieces outside the region, and the joints that they mismatch. `None` if no filling can keep the rim.
    pub(super) around: Picture,
    pub(super) mismatches: Option<usize>,
    /// In units of worth.
    pub(super) prices: Prices<i32>,
    pub(super) moves: Vec<Placing>,
    pub(super) roles: Vec<Role>,
    /// By kind.
    pub(super) classes: Vec<Classes>,
    pub(super) empty_row: Vec<u8>,
    pub(super) is_small: bool,
    /// The bytes up to the frontier's end. The rest of a row follows from them.
    pub(super) state_bytes: usize,
    pub(super) gains: Vec<i32>,
    /// By twice the stock, plus 1 if an inward edge is wanted: what takes back a promise, and its terms.
    pub(super) releases: Vec<(Effect<3>, u8)>,
    /// By stock, side and group, the tiles that have it there.
    pub(super) carriers: Zeroed,
    pub(super) groups: usize,
}

impl Region {
    pub fn cells(&self) -> usize {
        self.moves.len()
    }

    pub(super) fn filler<const SMALL: bool>(&self, depth: usize) -> Filler<'_, SMALL> {
        let (step, role) = (&self.moves[depth], &self.roles[self.moves[depth].role]);
        Filler { region: self, step, gains: &self.gains, choices: &role.choices, terms: role.terms }
    }

    /// Where in `carriers` the vectors begin of the tiles that have a stock on a side.
    #[inline(always)]
    pub(super) fn carriers_of(&self, stock: usize, side: usize) -> usize {
        (4 * stock + side) * self.groups
    }
}

/// The bytes by which a row of that length is seen.
#[inline(always)]
pub fn window<const SMALL: bool>(bytes: usize) -> usize {
    if SMALL { WINDOW } else { bytes }
}

#[inline(always)]
pub fn read<const SMALL: bool>(row: &[u8], at: u16) -> usize {
    if SMALL {
        row[usize::from(at as u8)].into()
    } else {
        u16::from_le_bytes(row.as_chunks().0[usize::from(at)]).into()
    }
}

#[inline(always)]
fn write<const SMALL: bool>(row: &mut [u8], at: u16, value: usize) {
    if SMALL {
        row[usize::from(at as u8)] = value as u8;
    } else {
        row.as_chunks_mut().0[usize::from(at)] = (value as u16).to_le_bytes();
    }
}

#[inline(always)]
fn add<const SMALL: bool>(row: &mut [u8], at: u16, change: i8) {
    write::<SMALL>(row, at, read::<SMALL>(row, at).wrapping_add_signed(change.into()));
}

/// One move of a region, with all that it needs at hand.
#[derive(Clone, Copy)]
pub struct Filler<'a, const SMALL: bool> {
    region: &'a Region,
    pub step: &'a Placing,
    pub choices: &'a [Choice],
    gains: &'a [i32],
    terms: usize,
}

impl<const SMALL: bool> Filler<'_, SMALL> {
    #[inline(always)]
    fn gain_of(&self, row: &[u8], term: Term) -> i32 {
        let (table, held) = (usize::from(term.table), read::<SMALL>(row, term.at));
        if SMALL { self.gains[..SMALL_GAINS][table + held] } else { self.gains[table * PAGE + held] }
    }

    /// Call `each` with the number of every term that a choice may have, in runs that the compiler unrolls.
    #[inline(always)]
    fn for_terms(&self, mut each: impl FnMut(usize)) {
        for (first, end) in [(0, 8), (8, 10), (10, 12), (12, 16)] {
            if first > 0 && self.terms <= first {
                break;
            }
            (first..end).for_each(&mut each);
        }
    }

    /// Returns where the carriers of each want begin, and the gain.
    #[inline(always)]
    pub fn release(&self, row: &mut [u8]) -> ([u32; 4], i32) {
        let (mut carriers, mut gain) = ([0; 4], 0);
        for (want, carriers) in self.step.wants.iter().zip(&mut carriers).take(self.step.joints) {
            let stock = read::<SMALL>(row, want.at) + want.fixed;
            *carriers = self.region.carriers_of(stock, want.side) as u32;
            let (Effect { terms, changes }, count) = &self.region.releases[2 * stock + usize::from(want.inward)];
            for (&term, &change) in terms.iter().zip(changes).take((*count).into()) {
                gain += self.gain_of(row, term);
                add::<SMALL>(row, term.at, change);
            }
        }
        (carriers, gain)
    }

    #[inline(always)]
    pub fn gain(&self, row: &[u8], choice: u16) -> i32 {
        let Choice { bias, effect, .. } = &self.choices[usize::from(choice)];
        let mut gain = *bias;
        self.for_terms(|at| gain += self.gain_of(row, effect.terms[at]));
        gain
    }

    #[inline(always)]
    pub fn place(&self, row: &mut [u8], choice: u16) {
        let Choice { wants, copies, none_left, kind, effect, .. } = &self.choices[usize::from(choice)];
        self.for_terms(|at| add::<SMALL>(row, effect.terms[at].at, effect.changes[at]));
        for &(at, side) in &self.step.writes {
            write::<SMALL>(row, at, wants[side % 8].into());
        }
        let is_used_up = read::<SMALL>(row, *copies) == usize::from(*none_left);
        row[usize::from(kind / 8)] ^= u8::from(is_used_up) << (kind % 8);
        if !self.step.guards.is_empty() {
            self.surpluses_spent(choice).for_each(|at| add::<SMALL>(row, at, -1));
        }
    }

    /// Would the rim still find its pieces?
    #[inline(always)]
    pub fn keeps_rim(&self, row: &[u8], choice: u16) -> bool {
        self.surpluses_spent(choice).all(|at| read::<SMALL>(row, at) > 0)
    }

    fn surpluses_spent(&self, choice: u16) -> impl Iterator<Item = u16> {
        let class = self.region.classes[usize::from(self.choices[usize::from(choice)].kind)];
        self.step.guards.iter().filter(move |(set, _)| set & class != 0).map(|&(_, at)| at)
    }
}
