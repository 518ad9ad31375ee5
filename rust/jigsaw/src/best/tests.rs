use tilewright_control::{Control, Kernel};

use super::{Goal, Scored, search};
use crate::Puzzle;
use crate::testing::{USUAL, planted};

fn boards(puzzle: &Puzzle, control: &Control) -> Vec<Scored> {
    let mut boards = Vec::new();
    let mut keep = |scored: &Scored| {
        boards.push(scored.clone());
        Ok(())
    };
    assert_eq!(
        search(puzzle, &Goal { seed: 1, target: None, start: &[], memory: 1 << 30 }, control, &mut keep),
        Ok(false)
    );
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
