//! Depth-first search, one placement at a time. It takes any puzzle and any fill order, keeps its own stack, and can
//! pause anywhere. The bulk walk covers the same tree faster, but does not know the path that it is on.

use crate::model::grid::facing;
use crate::model::index::packed;
use crate::model::pool::TileId;
use crate::walk::route::{Path, Route};

/// A path, with what is needed to extend it.
#[derive(Clone, Debug)]
pub struct Board {
    path: Path,
    /// The unused copies of each kind.
    left: Vec<u16>,
    /// By depth, the joints that each tile shows to its neighbours, each where that neighbour reads it.
    shown: Vec<[u16; 4]>,
}

impl Board {
    pub fn new(route: &Route, path: &[TileId]) -> Self {
        let (left, shown) = (route.pool.counts(), vec![[0; 4]; route.len() + 1]);
        let mut board = Self { path: Vec::with_capacity(route.len()), left, shown };
        path.iter().for_each(|&tile| board.push(route, tile));
        board
    }

    pub fn path(&self) -> &[TileId] {
        &self.path
    }

    #[inline]
    pub fn push(&mut self, route: &Route, id: TileId) {
        let tile = route.pool.tile(id);
        self.left[usize::from(tile.kind)] -= 1;
        self.shown[self.path.len()] = std::array::from_fn(|side| tile.joints[facing(side)]);
        self.path.push(id);
    }

    /// Append the tiles that can come next, the first to try last.
    #[inline]
    fn stack_candidates(&self, route: &Route, stack: &mut Vec<TileId>) {
        let (depth, first) = (self.path.len(), stack.len());
        let neighbours = route.steps[depth].neighbours;
        let joints = packed(std::array::from_fn(|side| self.shown[usize::from(neighbours[side])][side]));
        for entry in route.fitting(depth, joints).rev() {
            if self.left[usize::from(entry.kind)] > 0 {
                stack.push(entry.tile);
            }
        }
        if route.textbook && route.pool.has_twins() && stack.len() > first + 1 {
            let rank = |&id: &TileId| route.pool.textbook_rank(id, self.left[route.pool.kind_of(id)]);
            stack[first..].sort_unstable_by_key(|id| std::cmp::Reverse(rank(id)));
        }
    }

    /// The tiles that can come next, in the order of trying. The board must not be full.
    pub fn candidates(&self, route: &Route) -> Vec<TileId> {
        let mut tiles = Vec::new();
        self.stack_candidates(route, &mut tiles);
        tiles.reverse();
        tiles
    }
}

pub fn extended(path: &[TileId], tile: TileId) -> Path {
    [path, &[tile]].concat()
}

/// Every path one longer than this one, which must not be full.
pub fn children(route: &Route, path: &[TileId]) -> Vec<Path> {
    Board::new(route, path).candidates(route).into_iter().map(|tile| extended(path, tile)).collect()
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Halt {
    /// `path` has the goal's length.
    Reached,
    Exhausted,
    /// The budget is spent.
    Paused,
}

/// Visits, in order, every path of length `goal` below a root.
#[derive(Clone, Debug)]
pub struct Walker {
    board: Board,
    root: usize,
    goal: usize,
    untried: Vec<TileId>,
    /// Where each open depth's candidates begin in `untried`, from the root's down.
    marks: Vec<usize>,
    fresh: bool,
    /// Placements made.
    pub nodes: u64,
    /// The longest path that it had to take back.
    longest: Path,
    /// On the textbook's route, by depth, the placements that the textbook has wasted below the path so far. It tries
    /// twins and equal turns separately, so it repeats each failed subtree once for each of them.
    wasted: Vec<u64>,
    /// The textbook makes at least this many placements before it gets this far.
    pub textbook_nodes: u64,
}

impl Walker {
    pub fn new(route: &Route, root: &[TileId], goal: usize) -> Self {
        let (untried, marks) = (Vec::with_capacity(4 * route.len()), Vec::with_capacity(route.len()));
        let board = Board::new(route, root);
        let (longest, wasted) = (Vec::new(), vec![0; if route.textbook { route.len() + 1 } else { 0 }]);
        Self {
            board,
            root: root.len(),
            goal,
            untried,
            marks,
            fresh: true,
            nodes: 0,
            longest,
            wasted,
            textbook_nodes: 0,
        }
    }

    pub fn path(&self) -> &[TileId] {
        self.board.path()
    }

    pub fn longest(&self) -> &[TileId] {
        if self.longest.len() > self.path().len() { &self.longest } else { self.path() }
    }

    /// Go on, for at most `budget` placements.
    pub fn advance(&mut self, route: &Route, budget: u64) -> Halt {
        let pause_at = self.nodes.saturating_add(budget);
        loop {
            if self.fresh {
                self.fresh = false;
                self.marks.push(self.untried.len());
                if self.board.path.len() >= self.goal {
                    return Halt::Reached;
                }
                self.board.stack_candidates(route, &mut self.untried);
            }
            while self.marks.last() == Some(&self.untried.len()) {
                if self.board.path.len() > self.longest.len() {
                    self.longest.clone_from(&self.board.path);
                }
                self.marks.pop();
                self.take_back(route);
            }
            if self.nodes == pause_at && !self.untried.is_empty() {
                return Halt::Paused;
            }
            let Some(tile) = self.untried.pop() else { return Halt::Exhausted };
            self.board.push(route, tile);
            self.nodes += 1;
            self.fresh = true;
        }
    }

    #[inline]
    fn take_back(&mut self, route: &Route) {
        let Some(tile) = self.board.path.pop() else { return };
        let (kind, depth) = (route.pool.kind_of(tile), self.board.path.len());
        self.board.left[kind] += 1;
        if let Some([here, below]) = self.wasted.get_mut(depth..depth + 2) {
            let once = std::mem::take(below).saturating_add(1);
            let copies = if route.pool.puzzle.reuses() { 1 } else { self.board.left[kind] };
            let times = u64::from(copies) * route.pool.kinds[kind].repeats;
            *here = here.saturating_add(once.saturating_mul(times));
            self.textbook_nodes = self.textbook_nodes.max(once);
        }
    }

    /// The branches that are still untried, level by level, the shallowest first.
    pub fn unfinished(mut self) -> Vec<Vec<Path>> {
        if self.fresh {
            return vec![vec![self.board.path]];
        }
        std::iter::from_fn(|| Some(self.donate()).filter(|branches| !branches.is_empty())).collect()
    }

    /// Give away the shallowest branches that are still untried. Their placements count as made.
    pub fn donate(&mut self) -> Vec<Path> {
        let level = self.marks.partition_point(|&mark| mark == 0);
        let given = self.marks.get(level).copied().unwrap_or(self.untried.len());
        if given == 0 {
            return Vec::new();
        }
        self.marks[level..].iter_mut().for_each(|mark| *mark -= given);
        self.nodes += given as u64;
        let stem = &self.board.path[..self.root + level - 1];
        self.untried.drain(..given).rev().map(|tile| extended(stem, tile)).collect()
    }
}
