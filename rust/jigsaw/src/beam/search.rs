//! Beam search: fill the board in step on many partial boards, and keep only the most promising at each cell.
//!
//! Backtracking fails on puzzles with many solutions, because it spends a label early and learns so in the last row.
//! A beam weighs every placement by what it leaves (see `guide`), and so arrives at the last rows with pieces that can
//! still be made to fit. Ties are broken by a seeded generator, so a beam is the same everywhere.

use tilewright_control::Stopped;

use crate::beam::guide::{DEAD, Guide};
use crate::beam::history::History;
use crate::beam::selection::keep_best;
use crate::model::pool::TileId;
use crate::model::rng::{Rng, mixed};
use crate::tuning::MOST_DIVE_BYTES;
use crate::walk::Check;
use crate::walk::route::Path;

#[derive(Clone, Copy)]
struct Child {
    score: i32,
    parent: u32,
    tile: TileId,
}

/// Boards of one depth.
#[derive(Default)]
struct Level {
    rows: Vec<u16>,
    scores: Vec<i32>,
    /// A hash of the kinds that each has used, whatever their order.
    used: Vec<u64>,
}

pub struct Beam<'a> {
    guide: &'a Guide,
    level: Level,
    history: History,
    /// No live board has been dropped.
    pub all: bool,
    rng: Rng,
    next: Level,
    children: Vec<Child>,
    seen: Vec<(u32, u32)>,
}

impl<'a> Beam<'a> {
    pub fn new(guide: &'a Guide, seed: u64) -> Self {
        let level = Level { rows: guide.empty_board.clone(), scores: vec![0], used: vec![0] };
        let (history, next, children, seen) = Default::default();
        Self { guide, level, history, all: true, rng: Rng(seed), next, children, seen }
    }

    /// The most boards that fit in memory, if the beam is that wide for so many cells.
    pub fn widest(guide: &Guide, cells: usize) -> usize {
        (MOST_DIVE_BYTES / (4 * guide.empty_board.len() + 6 * cells + 120)).max(1)
    }

    pub fn depth(&self) -> usize {
        self.history.depth()
    }

    /// The boards, the most promising first.
    pub fn ranked(&self) -> Vec<usize> {
        let mut boards: Vec<usize> = (0..self.level.scores.len()).collect();
        boards.sort_by_key(|&board| -self.level.scores[board]);
        boards
    }

    /// At most that many of the boards, evenly spread, as rows of the guide's frontier.
    pub fn sample(&self, most: usize) -> Vec<u16> {
        let rows = self.level.rows.chunks_exact(self.guide.empty_board.len());
        rows.step_by(self.level.scores.len().div_ceil(most))
            .flat_map(|row| &row[..self.guide.frontier.width])
            .copied()
            .collect()
    }

    pub fn path(&self, board: usize) -> Path {
        self.history.path(board)
    }

    /// Fill one more cell, and keep at most `width` boards. If none can fill it, false, and the boards stay as they were.
    /// `noise` is a mask for the random bits that are added to each score.
    pub fn extend(&mut self, width: usize, noise: u16, check: &mut Check) -> Result<bool, Stopped> {
        let (depth, stride) = (self.depth(), self.guide.empty_board.len());
        self.children.clear();
        let mut floor = DEAD / 2;
        for (parent, (row, &score)) in self.level.rows.chunks_exact(stride).zip(&self.level.scores).enumerate() {
            for (tile, gain) in self.guide.choices(depth, row) {
                let score = score + gain + i32::from(self.rng.bits() as u16 & noise);
                if score > floor {
                    self.children.push(Child { score, parent: parent as u32, tile });
                }
            }
            if self.children.len() > 8 * width {
                floor = keep_best(&mut self.children, width, |child| child.score);
                self.all = false;
            }
            if parent % 4096 == 4095 {
                check(0)?;
            }
        }
        check(self.children.len() as u64)?;
        if self.children.len() > width {
            keep_best(&mut self.children, width, |child| child.score);
            self.all = false;
        }
        Ok(self.raise_children())
    }

    /// Make the children the boards. Of those with the same pieces left and the same frontier, one is enough.
    fn raise_children(&mut self) -> bool {
        let Self { guide, level, next, children, seen, history, .. } = self;
        let (depth, stride, pool) = (history.depth(), guide.empty_board.len(), &guide.route.pool);
        let best = children.iter().map(|child| child.score).max().unwrap_or(0);
        let (mut parents, mut tiles) = (Vec::with_capacity(children.len()), Vec::with_capacity(children.len()));
        let mask = (2 * children.len()).next_power_of_two() - 1;
        seen.clear();
        seen.resize(mask + 1, (0, u32::MAX));
        next.rows.clear();
        next.scores.clear();
        next.used.clear();
        for child in children {
            let start = next.rows.len();
            next.rows.extend_from_slice(&level.rows[child.parent as usize * stride..][..stride]);
            let (earlier, row) = next.rows.split_at_mut(start);
            let mut keep = guide.place(depth, row, child.tile);
            let used = level.used[child.parent as usize].wrapping_add(mixed(pool.kind_of(child.tile) as u64 + 1));
            let joints = &row[pool.kinds.len()..guide.frontier.width];
            let hash = mixed(joints.iter().fold(used, |hash, &joint| hash.rotate_left(5) ^ u64::from(joint)));
            let (mut at, hash) = ((hash >> 32) as usize & mask, hash as u32);
            while keep && seen[at].1 != u32::MAX {
                keep = seen[at].0 != hash || earlier[seen[at].1 as usize * stride..][..stride] != *row;
                at = (at + 1) & mask;
            }
            if keep {
                seen[at] = (hash, parents.len() as u32);
                next.scores.push((child.score - best).max(DEAD / 8));
                next.used.push(used);
                parents.push(child.parent);
                tiles.push(child.tile);
            } else {
                next.rows.truncate(start);
            }
        }
        let alive = !parents.is_empty();
        if alive {
            history.push(parents, tiles);
            std::mem::swap(level, next);
        }
        alive
    }
}
