//! Whether the pieces can be dealt out so that every cell's outer and blank sides are right, whatever the joints show.
//!
//! Only a piece's zeros matter, so pieces fall into at most 16 classes, and each cell needs a piece from some set of
//! them. By Hall's theorem they can be dealt out if, and only if, no set of classes has fewer pieces than there are
//! cells that must draw on it. A search that keeps this true after each placement is never stranded.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::grid::Sides;
use crate::model::puzzle::{Edges, Puzzle};

/// A set of classes. A class's bit is the least number that its zeros make, as `Sides`, however the piece may turn.
pub type Classes = u16;

/// Only `pieces` pieces without a hint can lie in any of these cells, which are more.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Shortage {
    pub cells: Vec<usize>,
    pub pieces: usize,
}

pub fn class_of(puzzle: &Puzzle, edges: Edges) -> Classes {
    (0..puzzle.turns()).fold(Classes::MAX, |least, turns| least.min(1 << Sides::zeros(edges).turned(turns).0))
}

/// Labels that stand for all with zeros on just those sides.
pub fn with_zeros(zeros: Sides) -> Edges {
    std::array::from_fn(|side| (!zeros.has(side)).into())
}

/// Some pieces, and the cells that they must fill.
pub struct Deal {
    /// By class, its pieces.
    pieces: BTreeMap<Classes, usize>,
    /// By cell, in the order given: the classes that have pieces and suit it.
    pub needs: Vec<Classes>,
}

impl Deal {
    /// Each piece comes with the number of times that it may be used.
    pub fn new(puzzle: &Puzzle, cells: &[usize], copies: impl Iterator<Item = (Edges, usize)>) -> Self {
        let (mut pieces, mut known) = (BTreeMap::new(), BTreeMap::new());
        copies.for_each(|(edges, copies)| *pieces.entry(class_of(puzzle, edges)).or_default() += copies);
        let present: Classes = pieces.keys().sum();
        let need = |&cell: &usize| {
            *known.entry((puzzle.grid.outer_sides(cell).0, puzzle.grid.blank_sides(cell).0)).or_insert_with(|| {
                let looks = (0..16).map(Sides).map(with_zeros);
                let suiting = looks.filter(|&edges| puzzle.suits(edges, cell));
                suiting.fold(0, |need, edges| need | class_of(puzzle, edges)) & present
            })
        };
        Self { pieces, needs: cells.iter().map(need).collect() }
    }

    fn pieces_in(&self, set: Classes) -> usize {
        self.pieces.iter().filter(|&(class, _)| class & set != 0).map(|(_, count)| count).sum()
    }

    /// Each set that could be the first to run short, with its pieces less the cells that must draw on it, and the most
    /// of its pieces that other cells could take. Those sets are the unions of needs that overlap.
    pub fn surpluses(&self) -> Vec<(Classes, isize, usize)> {
        let mut cells = BTreeMap::<Classes, usize>::new();
        self.needs.iter().for_each(|&need| *cells.entry(need).or_default() += 1);
        let (mut sets, mut fresh) = (BTreeSet::from_iter(cells.keys().copied()), Vec::from_iter(cells.keys().copied()));
        while let Some(set) = fresh.pop() {
            let unions = cells.keys().filter(|&need| need & set != 0).map(|need| need | set);
            fresh.extend(unions.filter(|&union| sets.insert(union)));
        }
        let figures = |set: Classes| {
            let within: usize = cells.iter().filter(|&(need, _)| need & !set == 0).map(|(_, count)| count).sum();
            let wanted_elsewhere = cells.keys().filter(|&need| need & !set != 0).fold(0, |all, need| all | need);
            (set, self.pieces_in(set) as isize - within as isize, self.pieces_in(set & wanted_elsewhere))
        };
        sets.into_iter().map(figures).collect()
    }
}

/// Among the cells and pieces that no hint names. It holds in every variant.
pub fn shortage(puzzle: &Puzzle) -> Option<Shortage> {
    let mut is_free = vec![true; puzzle.grid.cells()];
    let mut copies = vec![if puzzle.reuses() { is_free.len() } else { 1 }; puzzle.pieces.len()];
    for hint in &puzzle.hints {
        is_free[hint.cell] = false;
        copies[hint.piece] *= usize::from(puzzle.reuses());
    }
    let cells: Vec<usize> = (0..is_free.len()).filter(|&cell| is_free[cell]).collect();
    let deal = Deal::new(puzzle, &cells, puzzle.pieces.iter().copied().zip(copies).filter(|&(_, copies)| copies > 0));
    // A shortage on the rim explains more than the shortage inside that may come with it.
    let short = deal.surpluses().into_iter().filter(|&(_, surplus, _)| surplus < 0);
    let (set, ..) = short.min_by_key(|&(set, ..)| (set & 1, set.count_ones()))?;
    let cells = cells.into_iter().zip(&deal.needs).filter(|&(_, need)| need & !set == 0).map(|(cell, _)| cell);
    Some(Shortage { cells: cells.collect(), pieces: deal.pieces_in(set) })
}
