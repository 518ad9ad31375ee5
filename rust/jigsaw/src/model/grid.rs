//! The board: the cells that take a piece, and what lies beside each.
//!
//! Only those cells have numbers, row by row. So a search that goes by `cells` and `neighbours` serves any outline. One
//! that reckons with rows and columns must ask `is_rectangle` first.

use std::sync::Arc;

pub const MOST_CELLS: usize = 4096;
pub(crate) const TOP: usize = 0;
pub(crate) const RIGHT: usize = 1;
pub(crate) const BOTTOM: usize = 2;
pub(crate) const LEFT: usize = 3;

/// Input that describes no puzzle or no plan.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed(pub &'static str);

pub(crate) fn facing(side: usize) -> usize {
    side ^ 2
}

/// A set of sides, a bit each.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Sides(pub u8);

impl Sides {
    pub fn such_that<T>(by_side: [T; 4], test: impl Fn(T) -> bool) -> Self {
        Self(by_side.into_iter().enumerate().map(|(side, each)| u8::from(test(each)) << side).sum())
    }

    /// The sides with the rim's label.
    pub fn zeros(edges: [u16; 4]) -> Self {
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

// What a place holds if it has no cell: `#` or the outside, and `?`.
const OUTSIDE: u16 = u16::MAX;
const BLANK: u16 = u16::MAX - 1;

#[derive(Clone, Copy, Debug)]
struct Cell {
    place: (u16, u16),
    beside: [u16; 4],
}

/// Cheap to clone.
#[derive(Clone, Debug)]
pub struct Grid {
    pub rows: usize,
    pub cols: usize,
    cells: Arc<[Cell]>,
    /// What each place holds, row by row.
    places: Arc<[u16]>,
}

impl Grid {
    /// An outline is its rows run together. `.` takes a piece, `#` is no part of the board, and `?` is left blank.
    pub fn new(rows: usize, cols: usize, outline: Option<&str>) -> Result<Self, Malformed> {
        let area = rows.checked_mul(cols).filter(|area| (1..=MOST_CELLS).contains(area));
        let area = area.ok_or(Malformed("a board has 1 to 4,096 cells"))?;
        if outline.is_some_and(|marks| marks.len() != area || marks.bytes().any(|mark| !b".#?".contains(&mark))) {
            return Err(Malformed("an outline has one of . # ? for each cell"));
        }
        let mut count = 0;
        let places: Arc<[u16]> = (0..area)
            .map(|at| match outline.map(|marks| marks.as_bytes()[at]) {
                Some(b'#') => OUTSIDE,
                Some(b'?') => BLANK,
                _ => {
                    count += 1;
                    count - 1
                }
            })
            .collect();
        let held = |row: usize, col: usize| if row < rows && col < cols { places[row * cols + col] } else { OUTSIDE };
        let mut cells = Vec::with_capacity(count.into());
        for row in 0..rows {
            cells.extend((0..cols).filter(|&col| held(row, col) < BLANK).map(|col| {
                let around = [(row.wrapping_sub(1), col), (row, col + 1), (row + 1, col), (row, col.wrapping_sub(1))];
                Cell { place: (row as u16, col as u16), beside: around.map(|(row, col)| held(row, col)) }
            }));
        }
        if cells.is_empty() {
            return Err(Malformed("an outline has a cell that takes a piece"));
        }
        Ok(Self { rows, cols, cells: cells.into(), places })
    }

    pub fn cells(&self) -> usize {
        self.cells.len()
    }

    pub fn is_rectangle(&self) -> bool {
        self.cells.len() == self.places.len()
    }

    /// A cell's row and column.
    pub(crate) fn place(&self, cell: usize) -> (usize, usize) {
        let (row, col) = self.cells[cell].place;
        (row.into(), col.into())
    }

    pub(crate) fn cell_at(&self, row: usize, col: usize) -> Option<usize> {
        let held = self.places[row * self.cols + col];
        (held < BLANK).then_some(held.into())
    }

    /// The cell across each side that is a joint.
    #[inline]
    pub(crate) fn neighbours(&self, cell: usize) -> [Option<usize>; 4] {
        self.cells[cell].beside.map(|other| (other < BLANK).then_some(other.into()))
    }

    /// The sides that face `#` or the outside. With a border, they show the rim's label.
    pub(crate) fn outer_sides(&self, cell: usize) -> Sides {
        Sides::such_that(self.cells[cell].beside, |other| other == OUTSIDE)
    }

    /// The sides that face `?`. With a border, they show any label but the rim's.
    pub(crate) fn blank_sides(&self, cell: usize) -> Sides {
        Sides::such_that(self.cells[cell].beside, |other| other == BLANK)
    }

    pub(crate) fn outer_edges(&self) -> usize {
        (0..self.cells()).map(|cell| self.outer_sides(cell).len()).sum()
    }

    pub(crate) fn blank_edges(&self) -> usize {
        (0..self.cells()).map(|cell| self.blank_sides(cell).len()).sum()
    }

    pub fn joints(&self) -> usize {
        (4 * self.cells() - self.outer_edges() - self.blank_edges()) / 2
    }

    /// The connected components: sets of cells held together by the joints, each a cell and a side, that pass a test.
    pub(crate) fn components(&self, joins: impl Fn(usize, usize) -> bool) -> Vec<Vec<usize>> {
        let mut seen = vec![false; self.cells()];
        let mut components = Vec::new();
        while let Some(first) = seen.iter().position(|&seen| !seen) {
            let (mut cells, mut next) = (vec![first], 0);
            seen[first] = true;
            while let Some(&cell) = cells.get(next) {
                let neighbours = (0..4).filter_map(|side| self.neighbours(cell)[side].filter(|_| joins(cell, side)));
                cells.extend(neighbours.filter(|&other| !std::mem::replace(&mut seen[other], true)));
                next += 1;
            }
            components.push(cells);
        }
        components
    }

    /// Does that many clockwise quarter turns map the outline onto itself?
    pub(crate) fn is_symmetric(&self, turns: usize) -> bool {
        let mark = |at: usize| self.places[at].max(BLANK - 1);
        let is_kept = |at: usize| mark(at) == mark(self.turned_place(at, turns));
        (turns.is_multiple_of(2) || self.rows == self.cols) && (0..self.places.len()).all(is_kept)
    }

    /// Where a cell goes when the board turns clockwise. The board must be symmetric under those turns.
    pub(crate) fn turned_cell(&self, cell: usize, turns: usize) -> usize {
        let (row, col) = self.place(cell);
        self.places[self.turned_place(row * self.cols + col, turns)].into()
    }

    fn turned_place(&self, at: usize, turns: usize) -> usize {
        let at = if turns & 2 == 0 { at } else { self.places.len() - 1 - at };
        if turns & 1 == 0 { at } else { at % self.cols * self.cols + self.cols - 1 - at / self.cols }
    }
}
