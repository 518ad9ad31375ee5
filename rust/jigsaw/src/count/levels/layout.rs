//! A partial board as a few machine words, laid out so that placing a tile adds a constant.
//!
//! ```text
//! word 0   [ copies left | copies left | ... | frontier ]
//! word 1   [ copies left | copies left | ...            ]
//! ```
//!
//! Reusable tiles are not counted at all, so a board of them is its frontier and nothing else.

use crate::cost::probe::Growing;
use crate::count::levels::picks::Picks;
use crate::count::levels::spares;
use crate::count::levels::transition::{Draft, JointBits, Move, Transition};
use crate::model::pool::TileId;
use crate::model::slots::bits_for;

/// The two ends of the order, as places in an array.
pub const FRONT: usize = 0;
pub const BACK: usize = 1;

/// Where a board keeps the copies left of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub word: usize,
    pub mask: u64,
    /// What placing a copy subtracts. Reusable tiles subtract nothing, and share a bit that every board has.
    pub one: u64,
}

impl Counter {
    #[inline]
    pub fn has_copy(self, board: &[u64]) -> bool {
        board[self.word] & self.mask != 0
    }
}

#[derive(Debug)]
pub struct Layout {
    /// The board with nothing placed.
    pub empty: Vec<u64>,
    /// By end, the boards that it grows from.
    pub starts: [Vec<Vec<u64>>; 2],
    /// The bits of the first word that two halves must have in common.
    pub frontier_mask: u64,
    /// By kind.
    pub counters: Vec<Counter>,
    /// By kind, the least of the kinds that compete with it for cells.
    pub families: Vec<usize>,
    /// From the front, and from the back.
    pub steps: [Vec<Transition>; 2],
    /// A board is its frontier and nothing else.
    pub reuses: bool,
    /// The back can grow to meet the front. With many spare pieces it cannot, and the front alone fills the board.
    pub has_two_ends: bool,
    /// By kind that is counted, the depths that take it.
    places: Vec<Vec<usize>>,
}

impl Layout {
    /// `None` where the frontier needs more than one word.
    pub fn new(picks: &Picks) -> Option<Self> {
        let (drafts, copies, reuses) = (Draft::all(picks)?, &picks.copies, picks.pool.puzzle.reuses());
        let frontier = drafts.iter().fold(0, |bits, draft| bits | JointBits::mask(&draft.open));
        let (mut empty, mut counters, mut used) = (vec![0], Vec::new(), 64 - frontier.leading_zeros());
        let mut frontier_mask = !u64::MAX.unbounded_shl(used);
        if reuses {
            empty[0] = frontier_mask.checked_add(1)?;
            frontier_mask |= empty[0];
            counters.resize(copies.len(), Counter { word: 0, mask: empty[0], one: 0 });
        }
        for &copies in copies.iter().filter(|_| !reuses) {
            let width = bits_for(copies + 1);
            if used + width > 64 {
                empty.push(0);
                used = 0;
            }
            let (word, one) = (empty.len() - 1, 1u64.unbounded_shl(used));
            empty[word] |= copies as u64 * one;
            counters.push(Counter { word, mask: ((1 << width) - 1) * one, one });
            used += width;
        }

        let families = spares::families(picks);
        let surplus = if reuses { Vec::new() } else { spares::surplus(picks, &families) };
        let sets = spares::sets(picks, &families, &surplus);
        // By end, the kinds that it must use up. The back has set the spare pieces aside before it starts.
        let mut must_use = [(); 2].map(|()| vec![!reuses; copies.len()]);
        match &sets {
            Some(sets) => sets.iter().flatten().for_each(|&kind| must_use[FRONT][kind] = false),
            None => must_use[FRONT] = families.iter().map(|&family| surplus[family] == 0).collect(),
        }
        let without = |set: &Vec<usize>| {
            let mut board = empty.clone();
            set.iter().for_each(|&kind| board[counters[kind].word] -= counters[kind].one);
            board
        };
        let starts =
            [vec![empty.clone()], sets.as_ref().map_or(vec![empty.clone()], |sets| sets.iter().map(without).collect())];
        let back = Transition::all(drafts.iter().rev().map(Draft::reversed).collect(), &must_use[BACK]);
        let steps = [Transition::all(drafts, &must_use[FRONT]), back];
        let (places, has_two_ends) = (if reuses { Vec::new() } else { picks.places() }, sets.is_some());
        Some(Self { empty, starts, frontier_mask, counters, families, steps, reuses, has_two_ends, places })
    }

    pub fn words(&self) -> usize {
        self.empty.len()
    }

    /// The steps that make a picture.
    pub fn len(&self) -> usize {
        self.steps[FRONT].len()
    }

    /// How many frontiers a level may have.
    pub fn frontiers(&self, end: usize, depth: usize) -> f64 {
        depth.checked_sub(1).map_or(1.0, |last| self.steps[end][last].frontiers)
    }

    #[inline]
    pub fn counter(&self, placed: &Move) -> Counter {
        self.counters[usize::from(placed.kind)]
    }

    /// The board must have a copy left, and the frontier that the move needs.
    #[inline]
    pub fn place(&self, board: &mut [u64], placed: &Move) {
        let counter = self.counter(placed);
        board[0] = board[0] ^ placed.known ^ placed.open;
        board[counter.word] -= counter.one;
    }

    /// The kinds that no step between two ends of these depths takes, and whether both ends could have used each.
    pub fn settled(&self, depths: [usize; 2]) -> impl Iterator<Item = (Counter, bool)> {
        let gap = depths[FRONT]..self.len() - depths[BACK];
        self.counters.iter().zip(&self.places).filter_map(move |(&counter, places)| {
            let [before, after] = [gap.start, gap.end].map(|edge| places.partition_point(|&place| place < edge));
            (before == after).then_some((counter, before > 0 && after < places.len()))
        })
    }

    /// By end, the depth that settles the kinds which the middle third of the order never takes, such as the corners.
    pub fn settling_depths(&self) -> [usize; 2] {
        let (len, third) = (self.len(), self.len() / 3);
        let is_outlying = |places: &&Vec<usize>| {
            places.len() > 1 && places.iter().all(|&place| place < third || place >= len - third)
        };
        let places = self.places.iter().filter(is_outlying).flatten();
        let depth = |depths: &mut dyn Iterator<Item = usize>| depths.filter(|&depth| depth <= third).max().unwrap_or(0);
        [depth(&mut places.clone().map(|place| place + 1)), depth(&mut places.map(|place| len - place))]
    }

    /// The board that these first tiles make, unless it is plain that no picture begins so.
    pub fn board(&self, path: &[TileId]) -> Option<Vec<u64>> {
        let mut board = self.empty.clone();
        for (step, &tile) in self.steps[FRONT].iter().zip(path) {
            let mut fitting = step.moves.get(board[0]);
            let placed = fitting.find(|each| each.tile == tile && self.counter(each).has_copy(&board))?;
            self.place(&mut board, placed);
        }
        Some(board)
    }

    /// The boards that grow from one end, for a probe.
    pub fn end(&self, end: usize) -> impl Growing<Number = u64> {
        (self, &self.steps[end][..])
    }
}

impl<'a> Growing for (&Layout, &'a [Transition]) {
    type Number = u64;
    type Placing = &'a Move;

    fn steps(&self) -> usize {
        self.1.len()
    }

    fn width(&self) -> usize {
        self.0.words()
    }

    fn offer(&self, depth: usize, board: &[u64], mut each: impl FnMut(&'a Move, bool)) {
        let (layout, step) = (self.0, &self.1[depth]);
        for placed in step.moves.get(board[0]) {
            let is_used_up = |&kind: &u16| {
                let counter = layout.counters[usize::from(kind)];
                board[counter.word] & counter.mask == if kind == placed.kind { counter.one } else { 0 }
            };
            each(placed, layout.counter(placed).has_copy(board) & step.last_chance.iter().all(is_used_up));
        }
    }

    fn place(&self, _: usize, board: &mut [u64], placed: &Move) {
        self.0.place(board, placed);
    }
}
