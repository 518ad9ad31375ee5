//! Keeping a beam's best boards. Finding the cut takes linear time, and keeping their order keeps memory read in order.

/// Keep the `most` best of more than that many, in their order, and return the lowest score among them.
pub fn keep_best<T>(boards: &mut Vec<T>, most: usize, score: impl Fn(&T) -> i32) -> i32 {
    let mut scores: Vec<i32> = boards.iter().map(|board| -score(board)).collect();
    let (better, lowest, _) = scores.select_nth_unstable(most - 1);
    let (mut ties, lowest) = (1 + better.iter().filter(|&score| score == lowest).count(), -*lowest);
    boards.retain(|board| {
        score(board) > lowest || (score(board) == lowest && ties.checked_sub(1).map(|left| ties = left).is_some())
    });
    lowest
}
