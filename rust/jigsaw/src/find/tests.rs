//! The searches against the plain walker, and against being stopped at any moment.

use std::sync::Arc;

use tilewright_control::{Control, Kernel};

use super::dive::{Diver, End};
use super::{Answer, Strategy, solve};
use crate::model::pool::Pool;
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
            for kernel in Kernel::available() {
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
        let variants =
            Variants { turn: seed & 1 == 0, border: seed & 2 == 0, first_paired: (seed & 4 == 0).then_some(2) };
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
            match Diver::new(short_rows(&puzzle), Kernel::fastest()).dive(width, seed, &mut |_| Ok(())).0 {
                End::Found(path) => assert!(solutions.contains(&path)),
                End::Impossible => assert!(solutions.is_empty()),
                End::Failed(_) => assert_eq!(width, 99),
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
