//! The puzzle as flat integers.

use std::ops::Deref;

pub(crate) use crate::model::grid::{BOTTOM, LEFT, RIGHT, Sides, TOP, facing};
pub use crate::model::grid::{Grid, Malformed};

/// 0 is the rim. See `Variants::first_paired` for which labels touch.
pub type Label = u16;
/// Clockwise from the top.
pub type Edges = [Label; 4];

pub const MOST_PIECES: usize = 4096;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Hint {
    pub cell: usize,
    pub piece: usize,
    pub turns: Option<usize>,
}

/// A piece, by its place in the input, and its clockwise quarter turns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Placement {
    pub piece: usize,
    pub turns: usize,
}

/// How often a piece is used.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    Once,
    /// There are spare pieces.
    AtMostOnce,
    /// The pieces are Wang tiles.
    Unlimited,
}

#[derive(Clone, Copy, Debug)]
pub struct Variants {
    pub usage: Usage,
    pub turn: bool,
    pub border: bool,
    /// Labels below this even number touch themselves. From it on, `2k` touches only `2k + 1`.
    pub first_paired: Option<Label>,
}

impl Variants {
    /// The label that may touch this one.
    pub fn partner(self, label: Label) -> Label {
        label ^ Label::from(self.first_paired.is_some_and(|first| label >= first))
    }
}

pub fn turned(edges: Edges, turns: usize) -> Edges {
    std::array::from_fn(|side| edges[side.wrapping_sub(turns) % 4])
}

#[derive(Clone, Debug)]
pub struct Puzzle {
    pub(crate) grid: Grid,
    pub(crate) pieces: Vec<Edges>,
    pub(crate) hints: Vec<Hint>,
    pub(crate) variants: Variants,
    /// More than any label, or any label's partner.
    pub(crate) labels: usize,
    /// The zeros are exactly the rim's, so none lies inside and a piece's zeros say where it belongs.
    pub(crate) strict_rim: bool,
}

/// A puzzle whose every solution uses every piece exactly once. An argument that counts on that takes one of these.
#[derive(Clone, Copy)]
pub(crate) struct AllUsed<'a>(&'a Puzzle);

impl Deref for AllUsed<'_> {
    type Target = Puzzle;

    fn deref(&self) -> &Puzzle {
        self.0
    }
}

impl Puzzle {
    pub fn new(grid: Grid, pieces: Vec<Edges>, hints: Vec<Hint>, mut variants: Variants) -> Result<Self, Malformed> {
        let allowed = match variants.usage {
            Usage::Once => grid.cells()..=grid.cells(),
            Usage::AtMostOnce => grid.cells()..=MOST_PIECES,
            Usage::Unlimited => 1..=MOST_PIECES,
        };
        if !allowed.contains(&pieces.len()) {
            return Err(Malformed("a puzzle has 1 to 4,096 pieces, and one for each cell"));
        }
        if variants.usage == Usage::AtMostOnce && pieces.len() == grid.cells() {
            variants.usage = Usage::Once;
        }
        if hints.iter().any(|hint| hint.cell >= grid.cells() || hint.piece >= pieces.len() || hint.turns > Some(3)) {
            return Err(Malformed("a hint names no cell, no piece or no turn"));
        }
        let labels = usize::from(pieces.as_flattened().iter().fold(0, |most, &label| label.max(most)) | 1) + 1;
        let zeros = pieces.as_flattened().iter().filter(|&&label| label == 0).count();
        if variants.first_paired.is_some_and(|first| first == 0 || first % 2 == 1) {
            return Err(Malformed("paired labels start at an even number, after the rim's"));
        }
        let strict_rim = variants.border && variants.usage != Usage::Unlimited && zeros == grid.outer_edges();
        Ok(Self { grid, pieces, hints, variants, labels, strict_rim })
    }

    /// The same board, hints and variants with other pieces.
    pub fn with_pieces(&self, pieces: Vec<Edges>) -> Result<Self, Malformed> {
        Self::new(self.grid.clone(), pieces, self.hints.clone(), self.variants)
    }

    pub fn grid(&self) -> &Grid {
        &self.grid
    }

    pub(crate) fn all_used(&self) -> Option<AllUsed<'_>> {
        (self.variants.usage == Usage::Once).then_some(AllUsed(self))
    }

    pub fn reuses(&self) -> bool {
        self.variants.usage == Usage::Unlimited
    }

    /// Does every solution use this piece exactly once? With spare pieces, a strict rim still needs all its zeros.
    pub(crate) fn is_used_once(&self, piece: usize) -> bool {
        self.all_used().is_some()
            || (self.strict_rim && self.pieces[piece].contains(&0))
            || (!self.reuses() && self.hints.iter().any(|hint| hint.piece == piece))
    }

    /// The ways that a hint's piece may lie.
    pub(crate) fn looks(&self, hint: Hint) -> impl Iterator<Item = Edges> + use<> {
        let edges = self.pieces[hint.piece];
        let allowed = move |&turns: &usize| hint.turns.is_none_or(|hinted| hinted == turns);
        (0..self.turns()).filter(allowed).map(move |turns| turned(edges, turns))
    }

    /// May these labels lie in that cell, as far as its sides that are no joints can tell?
    pub(crate) fn suits(&self, edges: Edges, cell: usize) -> bool {
        let rim_is_inside = self.variants.border && Sides::zeros(edges).0 & self.grid.blank_sides(cell).0 != 0;
        self.suits_rim(edges, self.grid.outer_sides(cell)) && !rim_is_inside
    }

    /// The same for a cell with those outer sides and no blank ones.
    pub(crate) fn suits_rim(&self, edges: Edges, outer: Sides) -> bool {
        let zeros = Sides::zeros(edges);
        if self.strict_rim { zeros == outer } else { !self.variants.border || zeros.covers(outer) }
    }

    pub(crate) fn partner(&self, label: Label) -> Label {
        self.variants.partner(label)
    }

    /// The quarter turns that a piece may make are those below this.
    pub(crate) fn turns(&self) -> usize {
        if self.variants.turn { 4 } else { 1 }
    }

    /// The same for identical pieces, and for no others.
    pub(crate) fn likeness(&self, edges: Edges) -> Edges {
        (1..self.turns()).fold(edges, |least, turns| least.min(turned(edges, turns)))
    }

    /// Do the rim pieces form a ring of their own, round a rectangle? Then all of them are used.
    pub(crate) fn has_frame(&self) -> bool {
        self.strict_rim && self.grid.is_rectangle() && self.grid.rows.min(self.grid.cols) > 1
    }
}

/// Of a rim piece in a frame, the sides that lead on clockwise and anticlockwise round the ring.
pub(crate) fn ring_sides(edges: Edges) -> Option<(usize, usize)> {
    let beside_zero = |step: usize| (0..4).find(|&side| edges[side] != 0 && edges[(side + step) % 4] == 0);
    beside_zero(3).zip(beside_zero(1))
}
