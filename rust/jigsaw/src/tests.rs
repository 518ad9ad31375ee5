//! The fast walks against the plain walker, and every search against being stopped at any moment.

use std::sync::Arc;

use tilewright_control::{Control, Kernel};

use crate::batch::{Batch, Program};
use crate::dive::{Diver, End};
use crate::order::{self, Shape, View};
use crate::pool::Pool;
use crate::puzzle::facing;
use crate::rng::Rng;
use crate::route::{Path, Route};
use crate::sifter::{Sifter, Tree};
use crate::walker::{Halt, Walker};
use crate::{Answer, Edges, Grid, Placement, Puzzle, Strategy, Variants, count, solve, turned};

const USUAL: Variants = Variants { turn: true, border: true, opposite: false };

/// The pieces of a random picture, row by row, as they lie in it.
fn picture(grid: Grid, labels: usize, variants: Variants, rng: &mut Rng) -> Vec<Edges> {
    let mut pieces: Vec<Edges> = Vec::new();
    for cell in 0..grid.cells() {
        let neighbours = grid.neighbours(cell);
        pieces.push(std::array::from_fn(|side| match neighbours[side] {
            None if variants.border => 0,
            Some(other) if other < cell => pieces[other][facing(side)] ^ u16::from(variants.opposite),
            _ => 2 + rng.below(labels) as u16,
        }));
    }
    pieces
}

fn planted(rows: usize, cols: usize, labels: usize, variants: Variants, seed: u64) -> Puzzle {
    let (grid, mut rng) = (Grid { rows, cols }, Rng(seed));
    let mut pieces = picture(grid, labels, variants, &mut rng);
    rng.shuffle(&mut pieces);
    pieces.iter_mut().for_each(|edges| *edges = turned(*edges, rng.below(4) * usize::from(variants.turn)));
    Puzzle::new(grid, pieces, Vec::new(), variants).unwrap()
}

fn short_rows(puzzle: &Puzzle) -> Route {
    Route::new(Arc::new(Pool::new(puzzle, None)), &order::short_rows(puzzle.grid))
}

/// Every solution below a root, in order, and the placements made.
fn walked(route: &Route, root: &[u16]) -> (Vec<Path>, u64) {
    let (mut walker, mut solutions) = (Walker::new(route, root, route.len()), Vec::new());
    while walker.advance(route, u64::MAX) == Halt::Reached {
        solutions.push(walker.path().to_vec());
    }
    (solutions, walker.nodes)
}

fn assert_kernels_agree(route: &Arc<Route>, root: &[u16]) {
    let (solutions, nodes) = walked(route, root);
    assert!(!solutions.is_empty());
    for kernel in Kernel::available() {
        let mut batch = Batch::new(Program::compile(route, kernel).expect("the route is fit for a kernel"));
        batch.start(vec![root.to_vec()]);
        while !batch.run(777) {}
        assert_eq!((batch.solutions, batch.nodes), (solutions.len() as u64, nodes), "{kernel:?}");
    }
}

#[test]
fn every_kernel_walks_the_walkers_tree_in_every_order() {
    let variants = [
        (4, 5, 3, USUAL),
        (5, 4, 2, Variants { turn: false, ..USUAL }),
        (3, 3, 6, Variants { border: false, ..USUAL }),
        (5, 5, 6, Variants { opposite: true, ..USUAL }),
        (1, 9, 3, USUAL),
    ];
    for (seed, (rows, cols, labels, variants)) in (0..).zip(variants) {
        let pool = Arc::new(Pool::new(&planted(rows, cols, labels, variants, seed), None));
        for view in View::all() {
            for shape in Shape::all(view.size(pool.puzzle.grid)) {
                let route = Route::new(pool.clone(), &shape.order(pool.puzzle.grid, view));
                assert_kernels_agree(&Arc::new(route), &[]);
            }
        }
    }
}

/// The sizes run through every number of words in a packed board, and the labels through every width of key.
#[test]
fn every_kernel_finishes_large_boards_as_the_walker_does() {
    for side in 5..=15 {
        for labels in [3, 5, 9, 17, 33, 60] {
            let grid = Grid { rows: side, cols: side };
            let pieces = picture(grid, labels, USUAL, &mut Rng(side as u64));
            let route = Arc::new(short_rows(&Puzzle::new(grid, pieces, Vec::new(), USUAL).unwrap()));
            let lying = |piece| route.pool.tile_for(Placement { piece, turns: 0 }).unwrap();
            let empty = if labels < 9 { side + 2 * labels } else { 4 * side };
            assert_kernels_agree(&route, &(0..grid.cells() - empty).map(lying).collect::<Path>());
        }
    }
}

#[test]
fn a_batch_that_keeps_giving_work_away_loses_none() {
    let route = Arc::new(short_rows(&planted(5, 5, 4, USUAL, 1)));
    let (solutions, nodes) = walked(&route, &[]);
    for kernel in Kernel::available() {
        let (mut batch, mut parcels) = (Batch::new(Program::compile(&route, kernel).unwrap()), Vec::new());
        batch.start(vec![Vec::new()]);
        loop {
            while !batch.run(nodes / 50) {
                parcels.push(batch.donate());
            }
            let Some(parcel) = parcels.pop() else { break };
            batch.accept(&parcel);
        }
        assert_eq!((batch.solutions, batch.nodes), (solutions.len() as u64, nodes));
    }
}

#[test]
fn a_sifter_meets_the_solutions_in_the_walkers_order() {
    let route = Arc::new(short_rows(&planted(6, 6, 5, USUAL, 2)));
    let (expected, nodes) = walked(&route, &[]);
    assert!(nodes > 100_000, "too small to need the kernel");
    for kernel in Kernel::available() {
        let (mut sifter, mut met) = (Sifter::new(&Tree::compiled(route.clone(), kernel)), Vec::new());
        sifter.start(vec![vec![Vec::new()]]);
        while let halt @ (Halt::Reached | Halt::Paused) = sifter.advance() {
            met.extend((halt == Halt::Reached).then(|| sifter.solution().to_vec()));
        }
        assert_eq!(met, expected);
    }
}

/// The textbook search with nothing merged: whether it finds a solution. It adds its placements to `made`.
fn textbook(puzzle: &Puzzle, board: &mut Vec<(usize, Edges)>, made: &mut u64) -> bool {
    if board.len() == puzzle.pieces.len() {
        return true;
    }
    let neighbours = puzzle.grid.neighbours(board.len());
    (0..4 * puzzle.pieces.len()).any(|choice| {
        let (piece, edges) = (choice / 4, turned(puzzle.pieces[choice / 4], (4 - choice % 4) % 4));
        let fits = |side: usize| match neighbours[side] {
            None => edges[side] == 0,
            Some(other) => board.get(other).is_none_or(|theirs| theirs.1[facing(side)] == edges[side]),
        };
        if !(0..4).all(fits) || board.iter().any(|placed| placed.0 == piece) {
            return false;
        }
        *made += 1;
        board.push((piece, edges));
        textbook(puzzle, board, made) || board.pop().is_none()
    })
}

#[test]
fn the_walker_never_overrates_the_textbooks_placements() {
    let mut gains = 0;
    for puzzle in (0..200).map(|seed| planted(1 + seed as usize % 2 * 2, 7 - seed as usize % 2 * 3, 2, USUAL, seed)) {
        let (route, mut made) = (Route::textbook(Arc::new(Pool::new(&puzzle, None))), 0);
        let mut walker = Walker::new(&route, &[], route.len());
        assert!(walker.advance(&route, u64::MAX) == Halt::Reached && textbook(&puzzle, &mut Vec::new(), &mut made));
        assert!(walker.nodes.max(walker.textbook_nodes) <= made);
        gains += usize::from(walker.textbook_nodes > walker.nodes);
    }
    assert!(gains > 0);
}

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
        let variants = Variants { turn: seed & 1 == 0, border: seed & 2 == 0, opposite: seed & 4 == 0 };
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

#[test]
fn a_stopped_count_is_a_lower_bound() {
    let puzzle = planted(5, 6, 4, USUAL, 4);
    let tally = |checks| count(&puzzle, None, &Control::new(Kernel::fastest(), 3).with_countdown(checks));
    let whole = tally(u64::MAX);
    assert!(whole.complete && !tally(0).complete);
    for stopped in (0..20).map(|step| tally(step * step * 3)) {
        assert!(if stopped.complete {
            stopped.solutions == whole.solutions
        } else {
            stopped.solutions <= whole.solutions
        });
    }
}
