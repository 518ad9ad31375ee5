//! The puzzle as flat integers, and the geometry of its board.

/// 0 is the rim. See `Variants::first_paired` for which labels touch.
pub type Label = u16;
/// Clockwise from the top.
pub type Edges = [Label; 4];

pub const MOST_PIECES: usize = 4096;
pub(crate) const TOP: usize = 0;
pub(crate) const RIGHT: usize = 1;
pub(crate) const BOTTOM: usize = 2;
pub(crate) const LEFT: usize = 3;

/// Input that describes no puzzle or no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);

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

#[derive(Clone, Copy, Debug)]
pub struct Variants {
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

/// Cells are numbered row by row.
#[derive(Clone, Copy, Debug)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
}

impl Grid {
    pub fn cells(self) -> usize {
        self.rows * self.cols
    }

    pub(crate) fn outer_edges(self) -> usize {
        2 * (self.rows + self.cols)
    }

    pub(crate) fn neighbours(self, cell: usize) -> [Option<usize>; 4] {
        let (row, col) = (cell / self.cols, cell % self.cols);
        [
            (row > 0).then(|| cell - self.cols),
            (col + 1 < self.cols).then(|| cell + 1),
            (row + 1 < self.rows).then(|| cell + self.cols),
            (col > 0).then(|| cell - 1),
        ]
    }

    pub(crate) fn outer_sides(self, cell: usize) -> Sides {
        Sides::such_that(self.neighbours(cell), |neighbour| neighbour.is_none())
    }

    /// Where a cell goes when the board turns clockwise. An odd number of turns needs a square board.
    pub(crate) fn turned_cell(self, cell: usize, turns: usize) -> usize {
        let cell = if turns & 2 == 0 { cell } else { self.cells() - 1 - cell };
        if turns & 1 == 0 { cell } else { cell % self.cols * self.cols + self.cols - 1 - cell / self.cols }
    }
}

/// A set of sides, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub u8);

impl Sides {
    pub fn such_that<T>(by_side: [T; 4], test: impl Fn(T) -> bool) -> Self {
        Self(by_side.into_iter().enumerate().map(|(side, each)| u8::from(test(each)) << side).sum())
    }

    pub fn zeros(edges: Edges) -> Self {
        Self::such_that(edges, |label| label == 0)
    }

    pub fn has(self, side: usize) -> bool {
        self.0 >> side & 1 == 1
    }

    pub fn covers(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    pub fn iter(self) -> impl Iterator<Item = usize> + Clone {
        (0..4).filter(move |&side| self.has(side))
    }

    pub fn turned(self, turns: usize) -> Self {
        Self((self.0 << turns | self.0 >> (4 - turns)) & 15)
    }
}

pub(crate) fn facing(side: usize) -> usize {
    side ^ 2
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

impl Puzzle {
    pub fn new(grid: Grid, pieces: Vec<Edges>, hints: Vec<Hint>, variants: Variants) -> Result<Self, Malformed> {
        if grid.rows.checked_mul(grid.cols) != Some(pieces.len()) || !(1..=MOST_PIECES).contains(&pieces.len()) {
            return Err(Malformed("a puzzle has 1 to 4,096 cells, and a piece for each"));
        }
        if hints.iter().any(|hint| hint.cell.max(hint.piece) >= pieces.len() || hint.turns > Some(3)) {
            return Err(Malformed("a hint names no cell, no piece or no turn"));
        }
        let labels = usize::from(pieces.as_flattened().iter().fold(0, |most, &label| label.max(most)) | 1) + 1;
        let zeros = pieces.as_flattened().iter().filter(|&&label| label == 0).count();
        if variants.first_paired.is_some_and(|first| first == 0 || first % 2 == 1) {
            return Err(Malformed("paired labels start at an even number, after the rim's"));
        }
        let strict_rim = variants.border && zeros == grid.outer_edges();
        Ok(Self { grid, pieces, hints, variants, labels, strict_rim })
    }

    pub fn grid(&self) -> Grid {
        self.grid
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

    /// Do the rim pieces form a ring of their own?
    pub(crate) fn has_frame(&self) -> bool {
        self.strict_rim && self.grid.rows.min(self.grid.cols) > 1
    }
}

/// Of a rim piece in a frame, the sides that lead on clockwise and anticlockwise round the ring.
pub(crate) fn ring_sides(edges: Edges) -> Option<(usize, usize)> {
    let beside_zero = |step: usize| (0..4).find(|&side| edges[side] != 0 && edges[(side + step) % 4] == 0);
    beside_zero(3).zip(beside_zero(1))
}
