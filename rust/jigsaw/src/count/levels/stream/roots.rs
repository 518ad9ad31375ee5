//! The two levels that streaming starts from, divided among its passes.
//!
//! Some kinds are *settled*: no empty cell takes them, as with the corners once both end rows are filled. Two halves
//! can only meet if they have shared those out between them. So each way of sharing them can have a pass of its own,
//! with a smaller store, and no board is made twice.

use tilewright_control::{Control, Stopped};

use crate::count::levels::layout::Layout;
use crate::count::levels::level::Level;
use crate::count::levels::merger::reserved;
use crate::model::rng::mixed;

#[derive(Clone, Copy)]
pub struct Root<const W: usize> {
    pub board: [u64; W],
    pub weight: u64,
    pass: usize,
}

/// One end's boards, by pass and then by weight, and otherwise shuffled, so that equal parts of them are equal work.
pub struct Roots<const W: usize> {
    pub end: usize,
    pub depth: usize,
    roots: Vec<Root<W>>,
}

impl<const W: usize> Roots<W> {
    /// The stored end's and the flowing end's. A board that can meet none of the other end is left out.
    pub fn divided(
        layout: &Layout,
        [stored, flowing]: [Level; 2],
        passes: usize,
        control: &Control,
    ) -> Result<[Self; 2], Stopped> {
        let mut settled = [0; W];
        let mut depths = [stored.depth, flowing.depth];
        depths.swap(0, stored.end);
        layout.settled(depths).for_each(|(counter, _)| settled[counter.word] |= counter.mask);
        let left = |board: &[u64]| -> [u64; W] { std::array::from_fn(|word| board[word] & settled[word]) };
        let used =
            |board: &[u64]| std::array::from_fn(|word| layout.empty[word].wrapping_sub(board[word]) & settled[word]);
        let mut ways: Vec<[u64; W]> = reserved(stored.boards(), control)?;
        ways.extend(stored.rows().map(|(_, board, _)| used(board)));
        ways.sort_unstable();
        ways.dedup();
        let pass = |way: [u64; W]| ways.binary_search(&way).ok().map(|at| at * passes / ways.len());
        Ok([
            Self::new(stored, |board| pass(used(board)), control)?,
            Self::new(flowing, |board| pass(left(board)), control)?,
        ])
    }

    fn new(level: Level, pass: impl Fn(&[u64]) -> Option<usize>, control: &Control) -> Result<Self, Stopped> {
        let mut roots = reserved(level.boards(), control)?;
        for (frontier, words, weight) in level.rows() {
            let board = std::array::from_fn(|word| words[word] | if word == 0 { frontier } else { 0 });
            roots.extend(pass(words).map(|pass| Root { board, weight: weight[0], pass }));
        }
        roots.sort_unstable_by_key(|root| {
            (root.pass, root.weight, root.board.iter().fold(0, |hash, word| mixed(hash ^ word)))
        });
        Ok(Self { end: level.end, depth: level.depth, roots })
    }

    pub fn of_pass(&self, pass: usize) -> &[Root<W>] {
        let before = |pass: usize| self.roots.partition_point(|root| root.pass < pass);
        &self.roots[before(pass)..before(pass + 1)]
    }
}
