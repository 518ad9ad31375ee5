use tilewright_control::{Control, Kernel};

use super::{Beam, Region, Terms, mismatched_joints};
use crate::model::pool::Pool;
use crate::model::supply::Supply;
use crate::testing::{USUAL, planted};
use crate::tuning::BEST_PRICES;
use crate::walk::order::short_rows;
use crate::{Puzzle, Variants};

/// The mismatches of the best board of a beam, which must be the same on any kernel and threads, and be counted rightly.
fn mismatches(puzzle: &Puzzle, width: usize, memory: usize) -> usize {
    let (pool, cells) = (Pool::new(puzzle, None), puzzle.grid.cells());
    let (model, order) = ((&pool, &Supply::new(&pool)), short_rows(&puzzle.grid));
    let region = Region::new(model, vec![None; cells], &order, BEST_PRICES, |_| 0.0).unwrap();
    let fill = |(kernel, threads)| {
        let control = Control::new(kernel, threads);
        let mut beam =
            Beam::new(&region, Terms { width, memory, allowance: 9999, threads, seed: 1 }, &control).unwrap();
        assert!((0..cells).all(|_| beam.extend(Some(1.0), &control).unwrap()));
        beam.leader().unwrap()
    };
    let (board, mismatches) = fill((Kernel::PORTABLE, 2));
    assert!(Kernel::to_test().zip([3, 1, 1]).map(fill).all(|other| other.0 == board));
    assert_eq!(mismatched_joints(&pool, &board).len(), mismatches);
    mismatches
}

/// Wide enough to be sampled and to be split among threads, in so little memory that it must forget the dead.
#[test]
fn a_wide_beam_is_the_same_everywhere_and_beats_a_narrow_one() {
    let halves = Variants { first_paired: Some(2), ..USUAL };
    for variants in [USUAL, halves, Variants { turn: false, border: false, ..halves }] {
        let puzzle = planted(11, 12, 14, variants, 2);
        assert!(mismatches(&puzzle, 7000, 4 << 20) < mismatches(&puzzle, 3, 4 << 20));
    }
}

#[test]
fn large_counts_and_many_stocks_take_wide_fields() {
    assert!(mismatches(&planted(20, 20, 4, USUAL, 1), 300, 1 << 20) < 8);
    assert!(mismatches(&planted(20, 20, 300, USUAL, 1), 300, 8 << 20) < 500);
}
