//! A chunk of small puzzles that differ only in their pieces, on one light search.
//!
//! Each gets what a single call would give it, or is left open. The caller then makes that single call, so a hard puzzle
//! has its own time limit and threads, and does not hold up its chunk.

use std::ops::ControlFlow;

use tilewright_control::{Control, Stopped};

use crate::find::light::{Light, lying};
use crate::find::{Opening, Strategy};
use crate::model::puzzle::{Edges, Placement, Puzzle, turned};
use crate::model::symmetry::least_class_size;
use crate::tuning::{LIGHT_COUNT_PLACEMENTS, LIGHT_PLACEMENTS, LIGHT_PLACEMENTS_PER_CHECK};
use crate::walk::walker::Halt;

/// What the light search made of one puzzle.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finding<'a> {
    Solved(&'a [Placement]),
    Impossible,
    Open,
}

/// The pictures and their classes. Where the classes reached the limit, only what that guarantees.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Figures {
    pub solutions: u64,
    pub classes: u64,
    pub complete: bool,
}

/// `pieces` has as many for each puzzle as `like` has. `tell` gets each finding, and the placements that it took.
pub fn solve_each(
    like: &Puzzle,
    pieces: &[Edges],
    strategy: Strategy,
    control: &Control,
    mut tell: impl FnMut(Finding, u64),
) -> Result<(), Stopped> {
    let (mut light, mut board) = (Opening::search_for(like, strategy, control), Vec::new());
    for_each(like, pieces, control, |pieces| {
        let (halt, nodes) =
            light.as_mut().map_or((Halt::Paused, 0), |light| light.first(pieces, LIGHT_PLACEMENTS, &mut board));
        let finding = match halt {
            Halt::Reached => Finding::Solved(&board),
            Halt::Exhausted => Finding::Impossible,
            Halt::Paused => Finding::Open,
        };
        tell(finding, nodes);
        nodes
    })
}

/// The same for counts. `tell` gets `None` for a puzzle that is left open.
pub fn count_each(
    like: &Puzzle,
    pieces: &[Edges],
    limit: Option<u64>,
    control: &Control,
    mut tell: impl FnMut(Option<Figures>, u64),
) -> Result<(), Stopped> {
    let turns: Vec<usize> = (1..4).filter(|&turns| like.grid.is_symmetric(turns)).collect();
    let mut light = Light::new(like).filter(|_| control.uses("light"));
    for_each(like, pieces, control, |pieces| {
        let (Some(light), Some(turns)) = (&mut light, turns_of_every_solution(like, pieces, &turns)) else {
            tell(None, 0);
            return 0;
        };
        // Burnside's lemma: the classes are the mean, over the turns of the board, of the pictures that a turn keeps.
        let group = turns.len() as u64 + 1;
        let (mut solutions, mut kept, enough) = (0, 0, limit.map_or(u64::MAX, |limit| limit.saturating_mul(group)));
        let (halt, nodes) = light.walk(pieces, LIGHT_COUNT_PLACEMENTS, &mut |board| {
            let keeps = |&&turns: &&usize| {
                let moved = |cell| lying(pieces, board[like.grid.turned_cell(cell, turns)]);
                (0..board.len()).all(|cell| moved(cell) == turned(lying(pieces, board[cell]), turns))
            };
            solutions += 1;
            kept += 1 + turns.iter().filter(keeps).count() as u64;
            if kept >= enough { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        });
        let figures = match (halt, limit) {
            (Halt::Exhausted, _) => Some(Figures { solutions, classes: kept / group, complete: true }),
            (Halt::Reached, Some(classes)) => like.with_pieces(pieces.to_vec()).ok().map(|puzzle| Figures {
                solutions: classes * least_class_size(&puzzle),
                classes,
                complete: false,
            }),
            _ => None,
        };
        tell(figures, nodes);
        nodes
    })
}

/// Of the turns that keep the outline, those that map every solution to a solution, provided that the others map none.
fn turns_of_every_solution<'a>(like: &Puzzle, pieces: &[Edges], turns: &'a [usize]) -> Option<&'a [usize]> {
    if turns.is_empty() || (like.variants.turn && like.hints.is_empty()) {
        return Some(turns);
    }
    // Where no piece turns, a turned solution uses the pieces only if a half turn leaves the set of them as it was.
    // Then it also leaves any sum over them as it was.
    let sum = |turns| {
        let mixed = |&edges: &Edges| {
            let word = turned(edges, turns).iter().fold(0, |word, &label| word << 16 | u64::from(label));
            (word ^ word >> 29).wrapping_mul(word | 1)
        };
        pieces.iter().map(mixed).fold(0, u64::wrapping_add)
    };
    (!like.variants.turn && like.all_used().is_some() && sum(0) != sum(2)).then_some(&[])
}

/// `search` returns the placements that it made.
fn for_each(
    like: &Puzzle,
    pieces: &[Edges],
    control: &Control,
    mut search: impl FnMut(&[Edges]) -> u64,
) -> Result<(), Stopped> {
    let mut unchecked = 0;
    for pieces in pieces.chunks_exact(like.pieces.len()) {
        unchecked += search(pieces) + 1;
        if unchecked >= LIGHT_PLACEMENTS_PER_CHECK {
            control.check()?;
            unchecked = 0;
        }
    }
    Ok(())
}
