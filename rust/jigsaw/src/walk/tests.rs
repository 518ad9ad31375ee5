//! The fast walks against the plain walker.

use std::sync::Arc;

use tilewright_control::Kernel;

use crate::model::pool::Pool;
use crate::model::puzzle::facing;
use crate::model::rng::Rng;
use crate::testing::*;
use crate::walk::bulk::{Program, Stacks};
use crate::walk::order::{Shape, View};
use crate::walk::route::{Path, Route};
use crate::walk::sifter::{Sifter, Tree};
use crate::walk::walker::{Halt, Walker};
use crate::{Edges, Grid, Placement, Puzzle, Usage, Variants, turned};

fn assert_kernels_agree(route: &Arc<Route>, root: &[u16]) {
    let (solutions, nodes) = walked(route, root);
    assert!(!solutions.is_empty());
    for kernel in Kernel::to_test() {
        let mut stacks = Stacks::new(Program::compile(route, kernel).expect("the route is fit for a kernel"));
        stacks.start(vec![root.to_vec()]);
        while !stacks.run(777) {}
        assert_eq!((stacks.solutions, stacks.nodes), (solutions.len() as u64, nodes), "{kernel:?}");
    }
}

#[test]
fn every_kernel_walks_the_walkers_tree_in_every_order() {
    let variants = [
        (4, 5, 3, USUAL),
        (5, 4, 2, Variants { turn: false, ..USUAL }),
        (3, 3, 6, Variants { border: false, ..USUAL }),
        (5, 5, 6, Variants { first_paired: Some(2), ..USUAL }),
        (5, 5, 6, Variants { first_paired: Some(4), ..USUAL }),
        (1, 9, 3, USUAL),
    ];
    for (seed, (rows, cols, labels, variants)) in (0..).zip(variants) {
        let pool = Arc::new(Pool::new(&planted(rows, cols, labels, variants, seed), None));
        for view in View::all() {
            for shape in Shape::all(view.size(&pool.puzzle.grid)) {
                let route = Route::new(pool.clone(), &shape.order(&pool.puzzle.grid, view));
                assert_kernels_agree(&Arc::new(route), &[]);
            }
        }
    }
}

#[test]
fn every_kernel_serves_outlines_spare_pieces_and_reusable_tiles() {
    let outlines = ["#...#......#.#......#...#", "..#....#..###############", "....?....?...???????#####"];
    for (seed, outline) in (0..).zip(outlines) {
        for (usage, labels) in [(Usage::Once, 5), (Usage::AtMostOnce, 5), (Usage::Unlimited, 12)] {
            let (grid, variants) =
                (Grid::new(5, 5, Some(outline)).unwrap(), Variants { usage, border: seed < 2, ..USUAL });
            let mut pieces = picture(&grid, labels + 10 * usize::from(!variants.border), variants, &mut Rng(seed));
            if usage == Usage::AtMostOnce {
                pieces.extend([pieces[5], [2, 3, 4, 5], [9, 9, 9, 9]]);
            }
            let pool = Arc::new(Pool::new(&Puzzle::new(grid.clone(), pieces, Vec::new(), variants).unwrap(), None));
            for view in View::all() {
                for shape in [Shape::RowsThenLs(2), Shape::Diagonals] {
                    assert_kernels_agree(&Arc::new(Route::new(pool.clone(), &shape.order(&grid, view))), &[]);
                }
            }
        }
    }
}

/// The sizes run through every number of words in a packed board, and the labels through every width of key.
#[test]
fn every_kernel_finishes_large_boards_as_the_walker_does() {
    for side in 5..=15 {
        for labels in [3, 5, 9, 17, 33, 60] {
            let grid = Grid::new(side, side, None).unwrap();
            let pieces = picture(&grid, labels, USUAL, &mut Rng(side as u64));
            let route = Arc::new(short_rows(&Puzzle::new(grid.clone(), pieces, Vec::new(), USUAL).unwrap()));
            let lying = |piece| route.pool.tile_for(piece, Placement { piece, turns: 0 }).unwrap();
            let empty = if labels < 9 { side + 2 * labels } else { 4 * side };
            assert_kernels_agree(&route, &(0..grid.cells() - empty).map(lying).collect::<Path>());
        }
    }
}

#[test]
fn stacks_that_keep_giving_work_away_lose_none() {
    let route = Arc::new(short_rows(&planted(5, 5, 4, USUAL, 1)));
    let (solutions, nodes) = walked(&route, &[]);
    for kernel in Kernel::to_test() {
        let (mut stacks, mut parcels) = (Stacks::new(Program::compile(&route, kernel).unwrap()), Vec::new());
        stacks.start(vec![Vec::new()]);
        loop {
            while !stacks.run(nodes / 50) {
                parcels.push(stacks.donate());
            }
            let Some(parcel) = parcels.pop() else { break };
            stacks.accept(&parcel);
        }
        assert_eq!((stacks.solutions, stacks.nodes), (solutions.len() as u64, nodes));
    }
}

#[test]
fn a_sifter_meets_the_solutions_in_the_walkers_order() {
    let route = Arc::new(short_rows(&planted(6, 6, 5, USUAL, 2)));
    let (expected, nodes) = walked(&route, &[]);
    assert!(nodes > 100_000, "too small to need the kernel");
    for kernel in Kernel::to_test() {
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
