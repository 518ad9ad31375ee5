use tilewright_control::{Control, Kernel};

use super::region::Region;
use super::{Goal, Scored, beam, search, tearing};
use crate::model::pool::Pool;
use crate::model::rng::Rng;
use crate::model::supply::Supply;
use crate::testing::{USUAL, planted};
use crate::walk::order::View;
use crate::{Puzzle, Variants};

fn boards(puzzle: &Puzzle, control: &Control) -> Vec<Scored> {
    let mut boards = Vec::new();
    let mut keep = |scored: &Scored| {
        boards.push(scored.clone());
        Ok(())
    };
    search(puzzle, &Goal { seed: 1, target: None, start: &[] }, control, &mut keep).unwrap();
    boards
}

#[test]
fn a_later_stop_only_adds_better_boards() {
    let puzzle = planted(16, 16, 17, USUAL, 5);
    let runs =
        [0, 300, 3000, 9000].map(|checks| boards(&puzzle, &Control::new(Kernel::PORTABLE, 1).with_countdown(checks)));
    assert!(runs.windows(2).all(|pair| pair[1].starts_with(&pair[0])));
    assert!(runs[0].len() == 1 && runs[3].len() > 1);
    assert!(runs[3].windows(2).all(|pair| pair[0].matched < pair[1].matched));
}

/// Wide enough to be sampled, to be split among threads, and to forget the dead.
#[test]
fn a_wide_beam_is_the_same_on_any_threads_and_counts_its_mismatches() {
    let halves = Variants { first_paired: Some(2), ..USUAL };
    for variants in [USUAL, halves, Variants { turn: false, border: false, ..halves }] {
        let pool = Pool::new(&planted(11, 12, 14, variants, 2), None);
        let mut board = vec![None; 132];
        let order =
            tearing::fill_order(&pool, &board, tearing::shapes(&pool.puzzle.grid)[0], View::plain(&pool.puzzle.grid));
        let region = Region::new(&pool, &Supply::new(&pool), &board, &order, Rng(0).bits()).unwrap();
        let fill = |threads| beam::fill(&region, 10_000, 999, &Control::new(Kernel::PORTABLE, threads)).unwrap();
        let [one, three] = [1, 3].map(|threads| fill(threads).filling.unwrap());
        assert_eq!(one.tiles, three.tiles);
        order.into_iter().zip(one.tiles).for_each(|(cell, tile)| board[cell] = Some(tile));
        assert_eq!(tearing::mismatches(&pool, &board).len(), one.mismatches);
    }
}
