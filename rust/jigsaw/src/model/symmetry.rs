//! Which turns of the whole board map solutions to solutions, and how a count takes that into account.
//!
//! A piece that is sure to be used, with no twin and no symmetry of its own, looks different in each rotation of a picture. Pinning it leaves one
//! picture of each class, and the search need not look at them. Otherwise a picture counts as one part in `m` of a
//! class, `m` being how many of its rotations are solutions. `count/part.rs` adds up those shares.

use crate::model::pool::Picture;
use crate::model::pool::{Pin, Pool};
use crate::model::puzzle::{Edges, Hint, Puzzle, Sides, turned};

#[derive(Clone, Debug)]
pub struct Symmetry {
    /// The turns of the board, other than none, that may map a solution to a solution.
    turns: Vec<usize>,
    /// Each of those does so for every solution.
    certain: bool,
}

impl Symmetry {
    pub fn of(puzzle: &Puzzle) -> Self {
        let grid = &puzzle.grid;
        let pieces_after = |turns| {
            let mut all: Vec<Edges> =
                puzzle.pieces.iter().map(|&edges| puzzle.likeness(turned(edges, turns))).collect();
            all.sort_unstable();
            if puzzle.reuses() {
                all.dedup();
            }
            all
        };
        let pieces = pieces_after(0);
        let stays = |hint: &Hint, turns| grid.turned_cell(hint.cell, turns) == hint.cell;
        // A hinted piece that the turn carries off must be replaced by one that then looks the same.
        let may_hold = |&hint: &Hint, turns: usize| {
            let Some(look) = puzzle.looks(hint).next() else { return false };
            if stays(&hint, turns) {
                return puzzle.looks(hint).any(|other| other == turned(look, turns));
            }
            let needed = puzzle.likeness(turned(look, 4 - turns));
            times(&pieces, needed) > usize::from(!puzzle.reuses() && needed == puzzle.likeness(look))
        };
        let keeps_pieces = |turns| puzzle.variants.turn || pieces_after(turns) == pieces;
        // Where pieces may be left out, it is enough that those in use have their turned forms in the box.
        let keeps_some = |turns| pieces.iter().any(|&edges| times(&pieces, turned(edges, turns)) > 0);
        let turns: Vec<usize> = (1..4)
            .filter(|&turns| grid.is_symmetric(turns))
            .filter(|&turns| keeps_pieces(turns) || (puzzle.all_used().is_none() && keeps_some(turns)))
            .filter(|&turns| puzzle.hints.iter().all(|hint| may_hold(hint, turns)))
            .collect();
        let certain =
            turns.iter().all(|&turns| keeps_pieces(turns) && puzzle.hints.iter().all(|hint| stays(hint, turns)));
        Self { turns, certain }
    }

    pub fn turns(&self) -> &[usize] {
        &self.turns
    }

    pub fn is_certain(&self) -> bool {
        self.certain
    }

    /// The pictures in every class, given that `pins` is not empty.
    pub fn class_size(&self) -> u64 {
        self.turns.len() as u64 + 1
    }

    /// Ways to find each class exactly once. Each way is a list of parts, and each part has its pin or none.
    /// There may be no way.
    pub fn pins(&self, puzzle: &Puzzle) -> Vec<Vec<Option<Pin>>> {
        if self.turns.is_empty() {
            return vec![vec![None]];
        }
        if !self.certain || !puzzle.variants.turn {
            return Vec::new();
        }
        let mut pieces: Vec<Edges> = puzzle.pieces.iter().map(|&edges| puzzle.likeness(edges)).collect();
        pieces.sort_unstable();
        let distinct = puzzle
            .pieces
            .iter()
            .enumerate()
            .filter(|&(piece, _)| puzzle.is_used_once(piece))
            .filter(|&(_, &edges)| turned(edges, 2) != edges && times(&pieces, puzzle.likeness(edges)) == 1);
        let parts = 4 / self.class_size() as usize;
        let corners: Vec<_> = distinct
            .clone()
            .filter(|&(_, &edges)| puzzle.has_frame() && Sides::zeros(edges).len() == 2)
            .map(|(piece, _)| {
                let corner = |cell| Some(Pin { piece, cell: Some(cell), turns: vec![0, 1, 2, 3] });
                [0, puzzle.grid.cols - 1].into_iter().take(parts).map(corner).collect()
            })
            .collect();
        if !corners.is_empty() {
            return corners;
        }
        // Rim and hinted pieces are placed early, which is when a pin saves most.
        let mut others: Vec<_> = distinct.collect();
        let hinted = puzzle.hints.first().map(|hint| hint.piece);
        others.sort_by_key(|&(piece, &edges)| (Some(piece) != hinted, 4 - Sides::zeros(edges).len()));
        others
            .iter()
            .take(3)
            .map(|&(piece, _)| vec![Some(Pin { piece, cell: None, turns: (0..parts).collect() })])
            .collect()
    }

    /// A solution's rotations that are solutions too, itself included, each once.
    pub fn class(&self, pool: &Pool, picture: &Picture) -> Vec<Vec<Edges>> {
        let puzzle = &pool.puzzle;
        let mut class: Vec<Vec<Edges>> = Vec::with_capacity(4);
        for &turns in [0].iter().chain(&self.turns) {
            let mut rotation = vec![[0; 4]; picture.len()];
            for (cell, &tile) in picture.iter().flatten().enumerate() {
                rotation[puzzle.grid.turned_cell(cell, turns)] = turned(pool.tile(tile).edges, turns);
            }
            let holds = |&hint: &Hint| puzzle.looks(hint).any(|look| look == rotation[hint.cell]);
            let has_pieces = turns == 0 || self.certain || has_pieces_for(puzzle, &rotation);
            if puzzle.hints.iter().all(holds) && has_pieces && !class.contains(&rotation) {
                class.push(rotation);
            }
        }
        class
    }
}

/// Does the box hold the pieces for a turned solution?
fn has_pieces_for(puzzle: &Puzzle, rotation: &[Edges]) -> bool {
    if puzzle.variants.turn {
        return true;
    }
    let [mut pieces, mut needed] = [puzzle.pieces.clone(), rotation.to_vec()];
    pieces.sort_unstable();
    needed.sort_unstable();
    needed.chunk_by(Edges::eq).all(|same| times(&pieces, same[0]) >= if puzzle.reuses() { 1 } else { same.len() })
}

/// The pictures that every class is sure to have.
pub fn least_class_size(puzzle: &Puzzle) -> u64 {
    let symmetry = Symmetry::of(puzzle);
    if symmetry.pins(puzzle).is_empty() { 1 } else { symmetry.class_size() }
}

fn times(sorted: &[Edges], edges: Edges) -> usize {
    sorted.partition_point(|&each| each <= edges) - sorted.partition_point(|&each| each < edges)
}
