//! The searches against the plain walker, and against being stopped at any moment.

use std::sync::Arc;

use tilewright_control::{Control, Kernel};

use super::dive::Diver;
use super::specialists::Specialist;
use super::{Answer, Solver, Strategy, solve};
use crate::model::pool::{Picture, Pool};
use crate::model::puzzle::facing;
use crate::model::rng::Rng;
use crate::testing::*;
use crate::walk::route::Route;
use crate::walk::walker::{Halt, Walker};
use crate::{Puzzle, Variants};

#[test]
fn a_long_canonical_search_ends_where_the_walker_does() {
    let mut long = 0;
    for puzzle in (0..12).map(|seed| planted(6 + seed as usize % 2, 7, 5 + seed as usize % 2 * 2, USUAL, seed)) {
        let route = Route::textbook(Arc::new(Pool::new(&puzzle, None)));
        let mut walker = Walker::new(&route, &[], route.len());
        if walker.advance(&route, 8_000_000) == Halt::Reached && walker.nodes > 1_000_000 {
            for kernel in Kernel::to_test() {
                let answer = solve(&puzzle, Strategy::Canonical, &Control::new(kernel, 3));
                assert_eq!(answer, Answer::Solved(route.solution(walker.path())));
            }
            long += 1;
        }
    }
    assert!(long >= 2);
}

/// The scores rule out boards by the labels left, and one wrongly ruled out would turn into a false `impossible`.
#[test]
fn a_dive_that_keeps_every_board_agrees_with_the_walker() {
    let mut outcomes = [0; 2];
    for seed in 0..600 {
        let variants = Variants {
            turn: seed & 1 == 0,
            border: seed & 2 == 0,
            first_paired: (seed & 4 == 0).then_some(2),
            ..USUAL
        };
        let (rows, cols) = if variants.border { (3 + seed as usize % 2, 4) } else { (2, 3) };
        let (Puzzle { grid, mut pieces, .. }, mut rng) = (planted(rows, cols, 4, variants, seed), Rng(!seed));
        for _ in 0..seed % 3 {
            let (one, other, side) = (rng.below(grid.cells()), rng.below(grid.cells()), rng.below(4));
            (pieces[one][side], pieces[other][side]) = (pieces[other][side], pieces[one][side]);
        }
        let puzzle = Puzzle::new(grid, pieces, Vec::new(), variants).unwrap();
        let solutions = walked(&short_rows(&puzzle), &[]).0;
        assert!(puzzle.obstacle().is_none() || solutions.is_empty());
        // The narrow one goes to the end itself, and the wide one hands over.
        for width in [99, 100_000].into_iter().filter(|_| puzzle.obstacle().is_none()) {
            let diver = Diver::new(short_rows(&puzzle), Kernel::fastest());
            match diver.dive(width, seed, &mut |_| Ok(())).unwrap() {
                None => assert!(solutions.is_empty()),
                Some(picture) if picture.contains(&None) => assert_eq!(width, 99),
                Some(picture) => assert!(solutions.iter().any(|path| diver.route().picture(path) == picture)),
            }
            outcomes[usize::from(solutions.is_empty())] += 1;
        }
    }
    assert!(outcomes.iter().all(|&times| times > 20), "{outcomes:?}");
}

#[test]
fn a_stopped_search_gives_the_same_answer_or_none() {
    let puzzle = planted(8, 8, 5, USUAL, 3);
    let answer = |threads, checks| {
        solve(&puzzle, Strategy::Auto { seed: 0 }, &Control::new(Kernel::fastest(), threads).with_countdown(checks))
    };
    let whole = answer(1, u64::MAX);
    assert!(matches!(whole, Answer::Solved(_)) && matches!(answer(1, 55), Answer::OutOfTime(_)));
    for checks in (0..24).map(|step| 45 + step * step * 4) {
        let stopped = answer(3, checks);
        assert!(stopped == whole || matches!(stopped, Answer::OutOfTime(_)));
    }
}

#[test]
fn a_later_stop_never_gives_a_worse_board_and_none_gives_a_full_one() {
    let open = Variants { border: false, ..USUAL };
    let puzzles = [planted(12, 12, 8, USUAL, 1), hinted(12, 12, 9, USUAL, 14, 1), planted(9, 9, 18, open, 1)];
    let mut improved = false;
    for puzzle in puzzles.into_iter().chain([planted(4, 4, 1, USUAL, 1)]) {
        let pieces = |checks| {
            let control = Control::new(Kernel::fastest(), 1).with_countdown(checks).without("light".into());
            match solve(&puzzle, Strategy::Auto { seed: 0 }, &control) {
                Answer::OutOfTime(board) => Some(board.iter().flatten().count()),
                _ => None,
            }
        };
        let pieces: Vec<usize> = (0..12).map_while(|step| pieces(131 * step)).collect();
        assert!(pieces.is_sorted() && pieces[pieces.len() - 1] < puzzle.grid.cells(), "{pieces:?}");
        improved |= pieces[0] < pieces[pieces.len() - 1];
    }
    assert!(improved);
}

#[test]
fn a_search_in_parts_gives_the_same_answer_and_counts_the_same_placements() {
    for puzzle in [planted(4, 5, 4, USUAL, 1), planted(8, 8, 5, USUAL, 3), hinted(16, 16, 14, USUAL, 64, 1)] {
        let [whole, parts] = [(); 2].map(|()| Control::new(Kernel::fastest(), 1));
        let [mut solver, mut other] = [(); 2].map(|()| Solver::new(&puzzle).unwrap());
        assert_eq!((solver.attempt(10), other.attempt(10), solver.nodes()), (None, None, 10));
        let answer = std::iter::repeat_with(|| solver.advance(7, 1e5, &parts).unwrap()).flatten().next();
        assert_eq!(answer, Some(other.finish(Strategy::Auto { seed: 7 }, &whole)));
        assert_eq!(parts.nodes(), whole.nodes());
        assert!(whole.nodes() >= solver.nodes());
    }
}

fn all_variants(border: bool) -> impl Iterator<Item = Variants> + Clone {
    (0..4).map(move |bits| Variants {
        turn: bits & 1 == 0,
        border,
        first_paired: (bits & 2 == 0).then_some(2),
        ..USUAL
    })
}

fn assert_fits(pool: &Pool, picture: &Picture) {
    let mut left = pool.counts();
    for (cell, tile) in picture.iter().enumerate().filter_map(|(cell, tile)| Some((cell, (*tile)?))) {
        assert!(pool.domain(cell).contains(&tile) && left[pool.kind_of(tile)] > 0);
        left[pool.kind_of(tile)] -= 1;
        for (side, other) in pool.puzzle.grid.neighbours(cell).into_iter().enumerate() {
            let theirs = other.and_then(|other| picture[other]);
            assert!(theirs.is_none_or(|theirs| pool.joint(theirs, facing(side)) == pool.joint(tile, side)));
        }
    }
}

/// Does one of the specialist's first attempts fill the board? Whatever they give must fit.
fn specialist_solves(puzzle: &Puzzle) -> bool {
    let pool = Arc::new(Pool::new(puzzle, None));
    let specialist = Specialist::suiting(&pool).unwrap();
    let pictures = (0..8).map(|seed| specialist.attempt(1.0 + seed as f64, seed, &mut |_| Ok(())).unwrap());
    pictures.inspect(|picture| assert_fits(&pool, picture)).any(|picture| !picture.contains(&None))
}

#[test]
fn beliefs_settle_on_a_solution_in_every_variant() {
    for (variants, seed) in all_variants(true).chain(all_variants(false)).zip(0..) {
        assert!(specialist_solves(&hinted(14, 11, 16, variants, 50, seed)), "{variants:?}");
    }
    assert!(specialist_solves(&hinted(12, 12, 4, USUAL, 100, 0)), "twins");
    assert!(specialist_solves(&hinted(32, 32, 40, USUAL, 200, 0)), "cells that wait");
}

#[test]
fn a_patch_grows_to_the_whole_board_in_every_variant() {
    for (variants, seed) in all_variants(false).zip(0..) {
        for (rows, cols, labels) in [(12, 12, 60), (7, 19, 60), (19, 7, 60), (2, 40, 80), (40, 40, 600)] {
            assert!(specialist_solves(&planted(rows, cols, labels, variants, seed)), "{rows}x{cols} {variants:?}");
        }
    }
}

#[test]
fn a_strip_is_an_euler_trail_in_every_variant() {
    for (variants, seed) in all_variants(true).chain(all_variants(false)).cycle().zip(0..80) {
        let must_balance = variants.turn && !variants.border && variants.first_paired.is_some();
        for (cells, labels) in [(1, 2), (2, 2), (100, 400), (200, 100), (200, 2)] {
            let (rows, cols) = if seed / 8 % 2 == 0 { (1, cells) } else { (cells, 1) };
            let solved = specialist_solves(&planted(rows, cols, labels, variants, seed));
            assert!(solved || (must_balance && cells == 200), "{rows}x{cols} {labels} {variants:?}");
        }
    }
}

/// Tiny boards, twins, zeros inside, and puzzles with no solution.
#[test]
fn whatever_a_specialist_gives_fits() {
    let (mut rng, mut outcomes) = (Rng(0), [0; 2]);
    for (variants, seed) in all_variants(true).chain(all_variants(false)).cycle().zip(0..1600) {
        let (rows, cols, labels) = (1 + rng.below(4), 1 + rng.below(5), 2 + 2 * rng.below(4));
        let hints = (rng.below(2) * (1 + rng.below(3))).min(rows * cols);
        let Puzzle { grid, mut pieces, hints, .. } = hinted(rows, cols, labels, variants, hints, seed);
        if rng.below(3) == 0 {
            pieces.as_flattened_mut().iter_mut().filter(|label| **label / 2 == 1).for_each(|label| *label = 0);
        }
        if rng.below(3) == 0 {
            pieces.as_flattened_mut().swap(rng.below(4 * grid.cells()), rng.below(4 * grid.cells()));
        }
        let puzzle = Puzzle::new(grid, pieces, hints, variants).unwrap();
        let specialist = Specialist::suiting(&Arc::new(Pool::new(&puzzle, None)));
        if let Some(specialist) = specialist.filter(|_| puzzle.obstacle().is_none()) {
            let picture = specialist.attempt(1.0, seed, &mut |_| Ok(())).unwrap();
            assert_fits(specialist.pool(), &picture);
            outcomes[usize::from(picture.contains(&None))] += 1;
        }
    }
    assert!(outcomes[0] > 500 && outcomes[1] > 20, "{outcomes:?}");
}
