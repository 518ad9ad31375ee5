//! Whether a full board can keep the hints and the rim.
//!
//! Joints may mismatch, so all that is asked is a piece for each cell that has the rim's label on its outer sides. Cells
//! with the same outer sides form a class, and there are at most nine. By Hall's theorem the pieces can be dealt out if,
//! and only if, every set of classes has as many suitable pieces as it has cells. A search that keeps this true after
//! each placement is never stranded.

use std::collections::BTreeMap;

use crate::model::puzzle::{Edges, Hint, Puzzle, Sides};

/// Why no full board keeps the hints and the rim.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum NoFullBoard {
    /// The hints at these two places in the list cannot both hold.
    HintsClash(usize, usize),
    /// This hint's piece lacks the rim's label on an outer side there, or may not turn.
    HintMisfits(usize),
    /// Only `pieces` pieces without a hint can lie in any of these cells, which are more.
    TooFewPieces { cells: Vec<usize>, pieces: usize },
}

/// A set of classes of cell: a bit for each set of outer sides.
pub type Classes = u16;

pub fn class_of(puzzle: &Puzzle, cell: usize) -> Classes {
    1 << puzzle.grid.outer_sides(cell).0
}

/// The classes of cell in which a piece can lie in one of these ways.
pub fn suited(puzzle: &Puzzle, looks: impl Iterator<Item = Edges>) -> Classes {
    let classes = |edges| (0..16).map(move |outer| Classes::from(puzzle.suits_rim(edges, Sides(outer))) << outer);
    looks.flat_map(classes).fold(0, |all, class| all | class)
}

/// For each set of classes, by how many the pieces that suit one of them outnumber its cells. Small sets come first.
pub fn surpluses(cells: &[Classes], pieces: &[Classes]) -> Vec<(Classes, isize)> {
    let tally = |items: &[Classes]| {
        let mut counts = BTreeMap::new();
        items.iter().for_each(|&classes| *counts.entry(classes).or_insert(0) += 1);
        counts
    };
    let (cells, pieces) = (tally(cells), tally(pieces));
    let mut sets = vec![0];
    cells.keys().for_each(|class| sets.extend(sets.clone().iter().map(|set| set | class)));
    sets.sort_by_key(|set: &Classes| set.count_ones());
    let within = |counts: &BTreeMap<Classes, isize>, set: Classes| -> isize {
        counts.iter().filter(|&(classes, _)| classes & set != 0).map(|(_, count)| count).sum()
    };
    sets[1..].iter().map(|&set| (set, within(&pieces, set) - within(&cells, set))).collect()
}

pub fn check(puzzle: &Puzzle) -> Result<(), NoFullBoard> {
    let count = puzzle.pieces.len();
    let (mut of_cell, mut of_piece) = (vec![None; count], vec![None; count]);
    for (at, &hint) in puzzle.hints.iter().enumerate() {
        for earlier in [of_cell[hint.cell], of_piece[hint.piece]].into_iter().flatten() {
            let other: Hint = puzzle.hints[earlier];
            if other != (Hint { turns: other.turns.and(hint.turns.or(other.turns)), ..hint }) {
                return Err(NoFullBoard::HintsClash(earlier, at));
            }
        }
        if suited(puzzle, puzzle.looks(hint)) & class_of(puzzle, hint.cell) == 0 {
            return Err(NoFullBoard::HintMisfits(at));
        }
        if hint.turns.is_some() || of_cell[hint.cell].is_none() {
            (of_cell[hint.cell], of_piece[hint.piece]) = (Some(at), Some(at));
        }
    }
    let mut cells: Vec<usize> = (0..count).filter(|&cell| of_cell[cell].is_none()).collect();
    let classes: Vec<_> = cells.iter().map(|&cell| class_of(puzzle, cell)).collect();
    let suited = |piece| suited(puzzle, puzzle.looks(Hint { cell: 0, piece, turns: None }));
    let pieces: Vec<_> = (0..count).filter(|&piece| of_piece[piece].is_none()).map(suited).collect();
    // The shortage of a class on the rim explains more than the shortage inside that may come with it.
    let short = surpluses(&classes, &pieces).into_iter().filter(|&(_, surplus)| surplus < 0);
    let Some((set, surplus)) = short.min_by_key(|&(set, _)| set & 1) else { return Ok(()) };
    cells.retain(|&cell| class_of(puzzle, cell) & set != 0);
    Err(NoFullBoard::TooFewPieces { pieces: cells.len() - surplus.unsigned_abs(), cells })
}
