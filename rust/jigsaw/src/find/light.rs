//! The light search: the textbook's depth-first search on bit masks, for puzzles that take less time to solve than any
//! other search takes to set up.
//!
//! A mask has a bit for each piece and each shift of its labels, in the order in which the textbook tries them:
//!
//! ```text
//! bit     ... 7 6 5 4   3 2 1 0
//! piece   ... 1 1 1 1   0 0 0 0
//! shift   ... 3 2 1 0   3 2 1 0     shifted left by s, a piece has its label s on top
//! ```
//!
//! One table gives, for each label, the bits whose top may touch it. Rotating every group of four bits gives the same
//! for another side. A cell's candidates are an AND of four masks, and the lowest bit is the textbook's next choice.
//!
//! What depends on the board, the hints and the variants is worked out once. The search then serves any number of sets
//! of pieces, and allocates nothing for each.

use std::ops::{BitAnd, ControlFlow, Not};

use crate::model::grid::{BOTTOM, LEFT, RIGHT, Sides, TOP};
use crate::model::puzzle::{Edges, Placement, Puzzle, Variants, turned};
use crate::walk::walker::Halt;

/// The bit of shift 0, for every piece in a word.
const UNSHIFTED: u64 = 0x1111_1111_1111_1111;

/// Told each full board, as the number of a bit for each cell. It breaks to end the search.
pub type OnBoard<'a> = &'a mut dyn FnMut(&[u16]) -> ControlFlow<()>;

pub struct Light {
    search: Box<dyn AnyWidth + Send>,
    /// The cells whose turns a hint gives.
    turns_hinted: Vec<usize>,
}

impl Light {
    /// For this puzzle's board, hints and variants, and its number of pieces. `None` for more than 256 pieces, whose
    /// masks would be slower than the walker's index.
    pub fn new(puzzle: &Puzzle) -> Option<Self> {
        let search: Box<dyn AnyWidth + Send> = match puzzle.pieces.len().div_ceil(16) {
            1 => Box::new(MaskSearch::<1>::new(puzzle)),
            2 => Box::new(MaskSearch::<2>::new(puzzle)),
            3 => Box::new(MaskSearch::<3>::new(puzzle)),
            4 => Box::new(MaskSearch::<4>::new(puzzle)),
            5..=8 => Box::new(MaskSearch::<8>::new(puzzle)),
            9..=16 => Box::new(MaskSearch::<16>::new(puzzle)),
            _ => return None,
        };
        let turns_hinted = puzzle.hints.iter().filter(|hint| hint.turns.is_some()).map(|hint| hint.cell).collect();
        Some(Self { search, turns_hinted })
    }

    /// Visit each picture once, in the textbook's order, for at most `budget` placements. Returns those that it made.
    pub fn walk(&mut self, pieces: &[Edges], budget: u64, on_board: OnBoard) -> (Halt, u64) {
        self.search.walk(pieces, budget, on_board)
    }

    /// The same, as far as the first picture. If that is `Reached`, it is in `board`.
    pub fn first(&mut self, pieces: &[Edges], budget: u64, board: &mut Vec<Placement>) -> (Halt, u64) {
        let turns_hinted = &self.turns_hinted;
        self.search.walk(pieces, budget, &mut |bits| {
            board.clear();
            board.extend(bits.iter().map(|&bit| with_fewest_turns(pieces, placement(bit))));
            turns_hinted.iter().for_each(|&cell| board[cell] = placement(bits[cell]));
            ControlFlow::Break(())
        })
    }
}

/// A shift to the left is a turn anticlockwise.
fn placement(bit: u16) -> Placement {
    Placement { piece: usize::from(bit / 4), turns: usize::from(bit.wrapping_neg() % 4) }
}

/// The labels that a bit stands for, as they lie.
pub fn lying(pieces: &[Edges], bit: u16) -> Edges {
    let Placement { piece, turns } = placement(bit);
    turned(pieces[piece], turns)
}

fn with_fewest_turns(pieces: &[Edges], Placement { piece, turns }: Placement) -> Placement {
    let [top, right, bottom, left] = pieces[piece];
    Placement { piece, turns: turns & if (top == bottom) & (right == left) { 1 } else { 3 } }
}

#[derive(Clone, Copy, PartialEq)]
struct Mask<const WORDS: usize>([u64; WORDS]);

impl<const WORDS: usize> Mask<WORDS> {
    const EMPTY: Self = Self([0; WORDS]);
    const FULL: Self = Self([u64::MAX; WORDS]);

    /// These bits, moved up by `first`. They must not cross into another word.
    fn at(first: usize, bits: u64) -> Self {
        Self(std::array::from_fn(|word| if word == first / 64 { bits << (first % 64) } else { 0 }))
    }

    fn is_empty(self) -> bool {
        self.0.iter().fold(0, |any, word| any | word) == 0
    }

    /// It must not be empty.
    fn lowest(self) -> usize {
        let (mut first, mut bits) = (64 * (WORDS - 1), self.0[WORDS - 1]);
        for word in (0..WORDS - 1).rev() {
            (first, bits) =
                std::hint::select_unpredictable(self.0[word] != 0, (64 * word, self.0[word]), (first, bits));
        }
        first + bits.trailing_zeros() as usize
    }

    /// From the bits that have something on top, those that have it on this side.
    fn on(self, side: usize) -> Self {
        let low = UNSHIFTED * (15 >> side);
        Self(self.0.map(|word| (word >> side & low) | (word << (4 - side) & !low)))
    }
}

impl<const WORDS: usize> BitAnd for Mask<WORDS> {
    type Output = Self;

    fn bitand(self, other: Self) -> Self {
        Self(std::array::from_fn(|word| self.0[word] & other.0[word]))
    }
}

impl<const WORDS: usize> Not for Mask<WORDS> {
    type Output = Self;

    fn not(self) -> Self {
        Self(self.0.map(|word| !word))
    }
}

/// What cells with the same surroundings may take, as far as the hints and the variants say.
#[derive(PartialEq)]
struct Setting<const WORDS: usize> {
    outer: Sides,
    blank: Sides,
    allowed: Mask<WORDS>,
}

/// A cell's neighbours above and on the left, or the number of cells where it has none, and its `Setting`.
struct Links {
    above: u16,
    before: u16,
    setting: u16,
}

/// A cell that has candidates left to come back to.
#[derive(Clone, Copy)]
struct Fork<const WORDS: usize> {
    cell: usize,
    untried: Mask<WORDS>,
    unused: Mask<WORDS>,
}

trait AnyWidth {
    fn walk(&mut self, pieces: &[Edges], budget: u64, on_board: OnBoard) -> (Halt, u64);
}

struct MaskSearch<const WORDS: usize> {
    variants: Variants,
    reuses: bool,
    outer_edges: usize,
    links: Vec<Links>,
    settings: Vec<Setting<WORDS>>,
    /// For each setting, what also suits the rim.
    domains: Vec<Mask<WORDS>>,
    /// For each label, the bits whose top may touch it. Then a full mask, for a side with no neighbour.
    touching: Vec<Mask<WORDS>>,
    /// For each cell its bit, and its right and bottom labels. One more pair names the full mask.
    board: Vec<u16>,
    shown: Vec<[u32; 2]>,
    forks: Vec<Fork<WORDS>>,
}

impl<const WORDS: usize> MaskSearch<WORDS> {
    fn new(puzzle: &Puzzle) -> Self {
        let (grid, cells, reuses) = (&puzzle.grid, puzzle.grid.cells(), puzzle.reuses());
        let shifts = if puzzle.variants.turn { u64::MAX } else { UNSHIFTED };
        let any = Mask(std::array::from_fn(|word| {
            let bits = (4 * puzzle.pieces.len()).saturating_sub(64 * word);
            shifts & if bits < 64 { (1 << bits) - 1 } else { u64::MAX }
        }));
        let (mut loose, mut hinted) = (any, vec![None; if puzzle.hints.is_empty() { 0 } else { cells }]);
        for hint in &puzzle.hints {
            let bits = Mask::at(4 * hint.piece, hint.turns.map_or(15, |turns| 1 << ((4 - turns) % 4)));
            hinted[hint.cell] = Some(hinted[hint.cell].unwrap_or(any) & bits);
            loose = if reuses { loose } else { loose & !Mask::at(4 * hint.piece, 15) };
        }
        let (mut settings, mut outer_edges) = (Vec::with_capacity(9), 0);
        let links = (0..cells).map(|cell| {
            let allowed = hinted.get(cell).copied().flatten().unwrap_or(loose);
            let own = Setting { outer: grid.outer_sides(cell), blank: grid.blank_sides(cell), allowed };
            outer_edges += own.outer.len();
            let setting = settings.iter().rposition(|each| *each == own).unwrap_or_else(|| {
                settings.push(own);
                settings.len() - 1
            });
            let [above, before] = [TOP, LEFT].map(|side| grid.neighbours(cell)[side].unwrap_or(cells) as u16);
            Links { above, before, setting: setting as u16 }
        });
        Self {
            links: links.collect(),
            variants: puzzle.variants,
            reuses,
            outer_edges,
            domains: vec![Mask::EMPTY; settings.len()],
            settings,
            touching: Vec::new(),
            board: vec![0; cells],
            shown: vec![[0; 2]; cells + 1],
            forks: vec![Fork { cell: 0, untried: Mask::EMPTY, unused: Mask::EMPTY }; cells],
        }
    }

    fn load(&mut self, pieces: &[Edges]) {
        let (labels, variants) = (pieces.as_flattened(), self.variants);
        let beyond = usize::from(labels.iter().fold(1, |all, label| all | label)) + 1;
        if self.touching.len() <= beyond {
            self.touching.resize(beyond + 1, Mask::EMPTY);
        }
        let touching = &mut self.touching[..=beyond];
        if beyond <= 4 * labels.len() {
            touching.fill(Mask::EMPTY);
        } else {
            // The labels are few and far between. Only their own entries and their partners' will be read.
            labels.iter().chain(&[0]).for_each(|&label| touching[usize::from(label & !1)..][..2].fill(Mask::EMPTY));
        }
        for (word, labels) in labels.chunks(64).enumerate().take(WORDS) {
            for (bit, &label) in labels.iter().enumerate() {
                touching[usize::from(variants.partner(label))].0[word] |= 1 << bit;
            }
        }
        touching[beyond] = Mask::FULL;
        self.shown[self.links.len()] = [beyond as u32; 2];

        let rim = [TOP, RIGHT, BOTTOM, LEFT].map(|side| touching[0].on(side));
        let zeros: u32 = rim[TOP].0.iter().map(|word| word.count_ones()).sum();
        let is_strict = !self.reuses && zeros as usize == self.outer_edges;
        for (domain, setting) in self.domains.iter_mut().zip(&self.settings) {
            *domain = setting.allowed;
            for side in (0..4).filter(|_| variants.border) {
                if setting.outer.has(side) {
                    *domain = *domain & rim[side];
                } else if is_strict || setting.blank.has(side) {
                    *domain = *domain & !rim[side];
                }
            }
        }
    }
}

impl<const WORDS: usize> AnyWidth for MaskSearch<WORDS> {
    fn walk(&mut self, pieces: &[Edges], budget: u64, on_board: OnBoard) -> (Halt, u64) {
        self.load(pieces);
        let (labels, variants, spent) = (pieces.as_flattened(), self.variants, if self.reuses { 0 } else { 15 });
        let (links, domains, touching) = (&self.links[..], &self.domains[..], &self.touching[..]);
        let (board, shown, forks) = (&mut self.board[..], &mut self.shown[..], &mut self.forks[..]);
        let label = |bit: usize, side: usize| labels[bit & !3 | ((bit + side) % 4)];
        let showing = |bit: usize, side: usize| touching[usize::from(variants.partner(label(bit, side)))].on(side);

        let (mut cell, mut open, mut nodes, mut unused) = (0, 0, 0, Mask::FULL);
        let mut candidates = domains[usize::from(links[0].setting)];
        loop {
            while candidates.is_empty() {
                if open == 0 {
                    return (Halt::Exhausted, nodes);
                }
                open -= 1;
                (cell, unused) = (forks[open].cell, forks[open].unused);
                // Whatever looks like the last choice here, a twin or a turn of it, would only repeat its pictures.
                let last = usize::from(board[cell]);
                let alike = showing(last, TOP) & showing(last, RIGHT) & showing(last, BOTTOM) & showing(last, LEFT);
                candidates = forks[open].untried & !alike;
            }
            if nodes == budget {
                return (Halt::Paused, nodes);
            }
            nodes += 1;
            let bit = candidates.lowest();
            let untried = candidates & !Mask::at(bit, 1);
            // The fork is always written, and kept only if it has a candidate: a branch here would be mispredicted.
            forks[open] = Fork { cell, untried, unused };
            open += usize::from(!untried.is_empty());
            unused = unused & !Mask::at(bit & !3, spent);
            board[cell] = bit as u16;
            shown[cell] = [label(bit, RIGHT).into(), label(bit, BOTTOM).into()];
            cell += 1;
            candidates = match links.get(cell) {
                Some(&Links { above, before, setting }) => {
                    let below = touching[shown[usize::from(above)][1] as usize];
                    let beside = touching[shown[usize::from(before)][0] as usize].on(LEFT);
                    domains[usize::from(setting)] & unused & below & beside
                }
                None if on_board(board).is_break() => return (Halt::Reached, nodes),
                None => Mask::EMPTY,
            };
        }
    }
}
