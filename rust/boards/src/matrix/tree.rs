//! The scores in reading order, with maxima above them, so that a search descends and never scans.
//!
//! ```text
//! level 2   [ 9                               ] ...      one entry for each line of level 1
//! level 1   [ 4       ] [ 9       ] [ 0       ] ...      one entry for each line of scores
//! level 0   [ 4 3 ... ] [ 8 9 ... ] [ 0 0 ... ] ...      the scores, 32 to a line
//! ```
//!
//! Level 1 is exact. An entry above it is only an upper bound: it is raised at once, but lowered by the next search
//! that it misleads. So a cut pays nothing for those levels, and a search pays one step for each line that has fallen
//! since it was last looked at. The first line with a high enough entry is the topmost, and then the leftmost.

use tilewright_vector::{LANES, Lanes, prefetch};

use crate::error::Error;
use crate::memory::Zeroed;

/// Enough for 2^35 scores.
const MOST_LEVELS: usize = 8;

/// The memory of a tree. It never moves.
pub struct Levels {
    memory: Zeroed,
    starts: [usize; MOST_LEVELS],
    /// The level of one line. Above it lies one entry, which bounds every score.
    top: usize,
}

impl Levels {
    /// All zero.
    pub fn new(scores: usize) -> Result<Self, Error> {
        let (mut starts, mut top, mut lines) = ([0; MOST_LEVELS], 0, scores.div_ceil(LANES));
        loop {
            starts[top + 1] = starts[top] + lines * LANES;
            if lines == 1 && top > 0 {
                break;
            }
            (top, lines) = (top + 1, lines.div_ceil(LANES));
        }
        Ok(Self { memory: Zeroed::exact(2 * (starts[top + 1] + LANES))?, starts, top })
    }

    /// The scores, and then the maxima.
    pub fn entries(&self) -> &[u16] {
        self.memory.as_u16()
    }

    /// No score is higher.
    pub fn bound(&self) -> usize {
        self.entries()[self.starts[self.top + 1]].into()
    }

    #[inline(always)]
    pub fn tree(&mut self) -> ScoreTree<'_> {
        ScoreTree { entries: self.memory.as_u16_mut(), starts: self.starts, top: self.top }
    }
}

pub struct ScoreTree<'a> {
    /// At least two lines follow the scores, so a load that starts among them stays in bounds.
    pub entries: &'a mut [u16],
    starts: [usize; MOST_LEVELS],
    top: usize,
}

impl ScoreTree<'_> {
    /// No score is higher.
    #[inline(always)]
    pub fn bound(&self) -> u16 {
        self.entries[self.starts[self.top + 1]]
    }

    /// Replace the line that starts at `start` with one that is nowhere higher.
    #[inline(always)]
    pub fn lower<L: Lanes>(&mut self, start: usize, line: L) {
        line.store(self.entries, start);
        self.entries[self.starts[1] + start / LANES] = line.greatest();
    }

    /// Replace it with any line.
    #[inline(always)]
    pub fn replace<L: Lanes>(&mut self, start: usize, line: L) {
        self.lower(start, line);
        let (greatest, mut at) = (line.greatest(), start / LANES);
        for level in 2..=self.top + 1 {
            at /= LANES;
            let bound = &mut self.entries[self.starts[level] + at];
            if *bound >= greatest {
                break;
            }
            *bound = greatest;
        }
    }

    /// The maxima of 32 lines of scores, from line `first` on. Those past the last line mean nothing.
    #[inline(always)]
    pub fn maxima<L: Lanes>(&self, first: usize) -> L {
        L::load(self.entries, self.starts[1] + first)
    }

    /// Start to load a score and the maximum above it. `at` may be any number.
    #[inline(always)]
    pub fn prefetch(&self, at: usize) {
        prefetch(self.entries, at);
        prefetch(self.entries, self.starts[1].wrapping_add(at / LANES));
    }

    /// The first of the highest scores, unless they are 0.
    #[inline(always)]
    pub fn highest<L: Lanes>(&mut self) -> Option<usize> {
        // A search that fails has lowered the bound.
        while self.bound() > 0 {
            if let Some(at) = self.first_at_least::<L>(self.bound()) {
                return Some(at);
            }
        }
        None
    }

    #[inline(always)]
    fn first_at_least<L: Lanes>(&mut self, size: u16) -> Option<usize> {
        let start = Descent::new::<L>(self, size).next_line::<L>(self)?;
        Some(start + L::load(self.entries, start).exceeds(L::splat(size - 1)).trailing_zeros() as usize)
    }
}

/// Finds the lines that hold a score of at least some size, in reading order. Between two, scores may fall but not
/// rise.
pub struct Descent {
    too_small: u16,
    level: usize,
    /// The line of `level` that is being gone through.
    line: usize,
    /// For each level, the entries of its present line that were high enough and have not been followed yet.
    waiting: [u32; MOST_LEVELS],
}

impl Descent {
    /// `size` is 1 or more.
    #[inline(always)]
    pub fn new<L: Lanes>(tree: &ScoreTree, size: u16) -> Self {
        let mut search = Self { too_small: size - 1, level: tree.top, line: 0, waiting: [0; MOST_LEVELS] };
        search.waiting[tree.top] = search.entries::<L>(tree).exceeds(L::splat(size - 1));
        search
    }

    #[inline(always)]
    fn entries<L: Lanes>(&self, tree: &ScoreTree) -> L {
        L::load(tree.entries, tree.starts[self.level] + self.line * LANES)
    }

    /// Where the next such line starts. One whose scores have fallen since the search began may be among them.
    #[inline(always)]
    pub fn next_line<L: Lanes>(&mut self, tree: &mut ScoreTree) -> Option<usize> {
        loop {
            let waiting = self.waiting[self.level];
            if waiting == 0 {
                tree.entries[tree.starts[self.level + 1] + self.line] = self.entries::<L>(tree).greatest();
                if self.level == tree.top {
                    return None;
                }
                (self.level, self.line) = (self.level + 1, self.line / LANES);
                continue;
            }
            self.waiting[self.level] &= waiting - 1;
            let below = self.line * LANES + waiting.trailing_zeros() as usize;
            if self.level == 1 {
                return Some(below * LANES);
            }
            (self.level, self.line) = (self.level - 1, below);
            self.waiting[self.level] = self.entries::<L>(tree).exceeds(L::splat(self.too_small));
        }
    }
}
