//! What a puzzle costs a plain solver, so that `stress` sends none that would make a correct one look wrong.
//!
//! This is the textbook search with nothing added: it merges no identical pieces and counts no labels. Plain solvers
//! differ in the order of their pieces, turns and cells, and that order can change the cost a thousandfold, so the
//! search can run in any of a numbered series of orders.

/// The contest's largest puzzle.
pub const MOST_PIECES: usize = 100;
/// Labels are below this. The rim is 0.
pub const LABELS: usize = 27;

/// The fixed cost of a placement, as a number of pieces looked at. A round figure; not measured.
const PLACING: u64 = 8;

/// A search that ended within its budget.
#[derive(Debug, PartialEq)]
pub struct Effort {
    pub solved: bool,
    /// The pieces looked at by a solver that goes through the unused ones at each cell.
    pub work: u64,
}

/// Search in order number `order`, or give `None` once the work passes `budget`.
///
/// Order 0 is the canonical one, 1 turns the pieces the other way, and 2 takes them last to first. The rest shuffle
/// pieces and turns, and every fourth, starting with 3, fills the board column by column. With `rim_last`, it looks at
/// the right and bottom rim only once the board is full, as some correct solvers do.
///
/// # Panics
/// Unless there are `rows * cols` pieces, from 1 to [`MOST_PIECES`], with labels below [`LABELS`].
pub fn effort(rows: usize, cols: usize, pieces: &[[u8; 4]], order: u64, rim_last: bool, budget: u64) -> Option<Effort> {
    assert!(pieces.len() == rows * cols && (1..=MOST_PIECES).contains(&pieces.len()));
    let by_columns = order % 4 == 3;
    let (rows, cols) = if by_columns { (cols, rows) } else { (rows, cols) };
    let mut ways = Vec::with_capacity(4 * pieces.len());
    for (piece, &edges) in pieces.iter().enumerate() {
        let chance = scramble(order << 8 | piece as u64);
        for turn in 0..4 {
            let (rank, shift) = match order {
                0 => (piece, turn),
                1 => (piece, 4 - turn),
                2 => (MOST_PIECES - piece, turn),
                _ => ((chance >> 44) as usize, turn + (chance & 3) as usize),
            };
            let mut lying: [u8; 4] = std::array::from_fn(|side| edges[(side + shift) % 4]);
            if by_columns {
                lying.reverse(); // the mirror image in the board's diagonal
            }
            let [top, right, bottom, left] = lying;
            ways.push((corner(top, left), rank, turn, Way { piece: piece as u8, right, bottom }));
        }
    }
    ways.sort_unstable_by_key(|&(corner, rank, turn, _)| (corner, rank, turn));
    let mut starts = [0; LABELS * LABELS + 1];
    for &(corner, ..) in &ways {
        starts[corner + 1] += 1;
    }
    for corner in 0..LABELS * LABELS {
        starts[corner + 1] += starts[corner];
    }
    let ways = ways.into_iter().map(|(.., way)| way).collect();
    let mut search = Textbook { rows, cols, ways, starts, rim_last, bottoms: [0; 2 * MOST_PIECES], left: budget };
    let solved = search.fill(0, 0, 0, 0, true)?;
    Some(Effort { solved, work: budget - search.left })
}

/// One way for a piece to lie, filed under its top and left labels.
#[derive(Clone, Copy)]
struct Way {
    piece: u8,
    right: u8,
    bottom: u8,
}

struct Textbook {
    rows: usize,
    cols: usize,
    ways: Vec<Way>,
    starts: [u16; LABELS * LABELS + 1],
    rim_last: bool,
    /// For each cell, the label above it.
    bottoms: [u8; 2 * MOST_PIECES],
    left: u64,
}

impl Textbook {
    fn fill(&mut self, row: usize, col: usize, beside: u8, used: u128, rim_holds: bool) -> Option<bool> {
        if row == self.rows {
            return Some(rim_holds);
        }
        let cell = row * self.cols + col;
        self.left = self.left.checked_sub((self.rows * self.cols - cell) as u64 + PLACING)?;
        let (last_row, last_col) = (row + 1 == self.rows, col + 1 == self.cols);
        let (next_row, next_col) = if last_col { (row + 1, 0) } else { (row, col + 1) };
        let corner = corner(self.bottoms[cell], beside);
        for at in self.starts[corner]..self.starts[corner + 1] {
            let Way { piece, right, bottom } = self.ways[usize::from(at)];
            let breaks_rim = (last_col && right != 0) || (last_row && bottom != 0);
            if used >> piece & 1 == 1 || (breaks_rim && !self.rim_last) {
                continue;
            }
            self.bottoms[cell + self.cols] = bottom;
            let beside = if last_col { 0 } else { right };
            if self.fill(next_row, next_col, beside, used | 1 << piece, rim_holds && !breaks_rim)? {
                return Some(true);
            }
        }
        Some(false)
    }
}

fn corner(top: u8, left: u8) -> usize {
    usize::from(top) * LABELS + usize::from(left)
}

fn scramble(mut bits: u64) -> u64 {
    for _ in 0..3 {
        bits = (bits ^ bits >> 31).wrapping_mul(0x9E37_79B9_7F4A_7C15);
    }
    bits ^ bits >> 31
}

#[cfg(test)]
mod tests {
    use super::*;

    const EXAMPLE: [[u8; 4]; 6] = [[3, 4, 0, 0], [0, 4, 2, 0], [3, 0, 4, 1], [2, 1, 2, 0], [4, 0, 0, 5], [0, 0, 2, 5]];

    #[test]
    fn every_order_reaches_the_same_verdict() {
        let mut spoilt = EXAMPLE;
        spoilt[2] = [4, 0, 3, 1];
        for order in 0..80 {
            assert!(effort(2, 3, &EXAMPLE, order / 2, order % 2 == 1, u64::MAX).unwrap().solved);
            assert!(!effort(2, 3, &spoilt, order / 2, order % 2 == 1, u64::MAX).unwrap().solved);
        }
    }

    #[test]
    fn a_late_look_at_the_rim_costs_more() {
        let work = |rim_last| (0..40).map(move |order| effort(2, 3, &EXAMPLE, order, rim_last, u64::MAX).unwrap().work);
        assert!(work(true).zip(work(false)).all(|(late, early)| late >= early));
        assert!(work(true).sum::<u64>() > work(false).sum());
    }

    #[test]
    fn identical_pieces_are_each_tried_and_the_budget_is_exact() {
        // Two pieces, in four turns each, lie in the first cell; in the second, one; the last piece never fits.
        let pieces = [[0; 4], [0; 4], [1; 4]];
        let work = (3 + PLACING) + 8 * (2 + PLACING) + 32 * (1 + PLACING);
        assert_eq!(effort(1, 3, &pieces, 0, false, work), Some(Effort { solved: false, work }));
        assert_eq!(effort(1, 3, &pieces, 0, false, work - 1), None);
    }
}
