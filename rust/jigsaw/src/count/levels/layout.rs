//! A partial board as a few machine words, laid out so that placing a tile adds a constant.
//!
//! ```text
//! word 0   [ copies left | copies left | ... | frontier ]
//! word 1   [ copies left | copies left | ...            ]
//! ```
//!
//! A joint holds some bits of the frontier from when one of its cells is filled until the other is. That is the same
//! stretch of the order from either end, so boards from the two ends have their seam in the same bits. The bits need not
//! be neighbours, since a label is only ever compared or added whole.

use crate::count::levels::network::{Choice, Network};
use crate::model::pool::TileId;

/// The two ends of the order, as places in an array.
pub const FRONT: usize = 0;
pub const BACK: usize = 1;

/// Placing one tile.
#[derive(Clone, Copy, Debug)]
pub struct Move {
    /// Its labels towards filled cells and towards empty ones, as bits of the frontier.
    pub known: u64,
    pub open: u64,
    pub kind: u16,
    pub tile: TileId,
}

/// One joint's bits of the frontier.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    pub mask: u64,
    labels: usize,
}

impl Field {
    /// The bits for each of its labels, in order.
    pub fn values(self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(0u64), move |value| Some(value.wrapping_sub(self.mask) & self.mask))
            .take(self.labels)
    }

    pub fn combinations(fields: &[Self]) -> f64 {
        fields.iter().map(|field| field.labels as f64).product()
    }
}

/// Filling one cell.
#[derive(Clone, Debug, Default)]
pub struct Step {
    /// Its joints with filled cells and with empty ones, and all their bits.
    pub known: Vec<Field>,
    open: Vec<Field>,
    pub known_mask: u64,
    pub open_mask: u64,
    /// Sorted by `known`.
    pub moves: Vec<Move>,
    /// The kinds that no later cell takes. A board that has any left after this step is dead.
    pub last_chance: Vec<u16>,
    /// The number of frontiers that may follow.
    frontiers: f64,
}

impl Step {
    #[inline]
    pub fn fitting(&self, frontier: u64) -> impl Iterator<Item = &Move> {
        let known = frontier & self.known_mask;
        let first = self.moves.partition_point(|each| each.known < known);
        self.moves[first..].iter().take_while(move |each| each.known == known)
    }

    #[inline]
    pub fn frontier_after(&self, frontier: u64, placed: &Move) -> u64 {
        frontier & !self.known_mask | placed.open
    }
}

/// Where a board keeps the copies left of one kind.
#[derive(Clone, Copy, Debug)]
pub struct Counter {
    pub word: usize,
    pub mask: u64,
}

impl Counter {
    #[inline]
    pub fn one(self) -> u64 {
        self.mask & self.mask.wrapping_neg()
    }

    #[inline]
    pub fn has_copy(self, board: &[u64]) -> bool {
        board[self.word] & self.mask != 0
    }
}

#[derive(Debug)]
pub struct Layout {
    /// The board with nothing placed.
    pub empty: Vec<u64>,
    pub frontier_mask: u64,
    /// By kind.
    pub counters: Vec<Counter>,
    /// From the front, and from the back.
    pub steps: [Vec<Step>; 2],
    /// By kind, the places in the order that take it.
    places: Vec<Vec<usize>>,
}

impl Layout {
    /// `None` where the frontier needs more than one word.
    pub fn new(network: &Network) -> Option<Self> {
        let (front, frontier_bits) = steps(network)?;
        let (mut empty, mut counters, mut used) = (vec![0], Vec::new(), frontier_bits);
        for &copies in &network.copies {
            let width = usize::BITS - copies.leading_zeros();
            if used + width > 64 {
                empty.push(0);
                used = 0;
            }
            let word = empty.len() - 1;
            empty[word] |= (copies as u64).unbounded_shl(used);
            counters.push(Counter { word, mask: low_bits(width).unbounded_shl(used) });
            used += width;
        }
        let mut places = vec![Vec::new(); counters.len()];
        for (place, step) in front.iter().enumerate() {
            step.moves.iter().for_each(|each| places[usize::from(each.kind)].push(place));
        }
        places.iter_mut().for_each(Vec::dedup);
        let mut steps = [front.clone(), reversed(front)];
        for steps in &mut steps {
            let mut seen = vec![false; counters.len()];
            for step in steps.iter_mut().rev() {
                step.moves.sort_by_key(|each| each.known);
                let kinds = step.moves.iter().map(|each| each.kind);
                step.last_chance =
                    kinds.filter(|&kind| !std::mem::replace(&mut seen[usize::from(kind)], true)).collect();
            }
        }
        Some(Self { empty, frontier_mask: low_bits(frontier_bits), counters, steps, places })
    }

    pub fn words(&self) -> usize {
        self.empty.len()
    }

    pub fn cells(&self) -> usize {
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
        board[counter.word] -= counter.one();
    }

    /// The kinds that no cell between two ends of these depths takes, and whether both ends could have used each.
    pub fn settled(&self, depths: [usize; 2]) -> impl Iterator<Item = (Counter, bool)> {
        let gap = depths[FRONT]..self.cells() - depths[BACK];
        self.counters.iter().zip(&self.places).filter_map(move |(&counter, places)| {
            let [before, after] = [gap.start, gap.end].map(|edge| places.partition_point(|&place| place < edge));
            (before == after).then_some((counter, before > 0 && after < places.len()))
        })
    }

    /// By end, the depth that settles the kinds which the middle third of the order never takes, such as the corners.
    pub fn settling_depths(&self) -> [usize; 2] {
        let (cells, third) = (self.cells(), self.cells() / 3);
        let is_outlying = |places: &&Vec<usize>| {
            places.len() > 1 && places.iter().all(|&place| place < third || place >= cells - third)
        };
        let places = self.places.iter().filter(is_outlying).flatten();
        let depth = |depths: &mut dyn Iterator<Item = usize>| depths.filter(|&depth| depth <= third).max().unwrap_or(0);
        [depth(&mut places.clone().map(|place| place + 1)), depth(&mut places.map(|place| cells - place))]
    }

    /// By word, the counters that must be empty after a step.
    pub fn used_up(&self, step: &Step) -> Vec<u64> {
        let mut masks = vec![0; self.words()];
        let counters = step.last_chance.iter().map(|&kind| self.counters[usize::from(kind)]);
        counters.for_each(|counter| masks[counter.word] |= counter.mask);
        masks
    }

    /// The board that these first tiles make, unless it is plain that no picture begins so.
    pub fn board(&self, path: &[TileId]) -> Option<Vec<u64>> {
        let mut board = self.empty.clone();
        for (step, &tile) in self.steps[FRONT].iter().zip(path) {
            let placed =
                step.fitting(board[0]).find(|each| each.tile == tile && self.counter(each).has_copy(&board))?;
            self.place(&mut board, placed);
        }
        Some(board)
    }
}

fn low_bits(count: u32) -> u64 {
    !u64::MAX.unbounded_shl(count)
}

/// The steps from the front, and the bits that their frontier takes.
fn steps(network: &Network) -> Option<(Vec<Step>, u32)> {
    let blank = |choice: &Choice| Move { known: 0, open: 0, kind: choice.kind, tile: choice.tile };
    let step = |choices: &Vec<_>| Step { moves: choices.iter().map(blank).collect(), ..Step::default() };
    let mut steps: Vec<Step> = network.choices.iter().map(step).collect();
    let mut dead: Vec<Vec<bool>> = steps.iter().map(|step| vec![false; step.moves.len()]).collect();
    let (mut taken, mut ever, mut frontiers, mut joints) = (0u64, 0u64, 1.0, network.joints.iter().peekable());
    for place in 0..steps.len() {
        taken &= !steps[place].known_mask;
        while let Some(&joint) = joints.next_if(|joint| joint.0[0].0 == place) {
            let (labels, later) = (network.labels(joint, 0), joint.0[1].0);
            let before = taken;
            for _ in 0..labels.len().next_power_of_two().ilog2() {
                taken |= taken.checked_add(1)?;
            }
            let field = Field { mask: taken ^ before, labels: labels.len().max(1) };
            let values: Vec<u64> = field.values().collect();
            for (end, at) in [place, later].into_iter().enumerate() {
                for (index, choice) in network.choices[at].iter().enumerate() {
                    let placed = &mut steps[at].moves[index];
                    match labels.binary_search(&network.shown(joint, end, choice)) {
                        Ok(code) => *if end == 0 { &mut placed.open } else { &mut placed.known } |= values[code],
                        Err(_) => dead[at][index] = true,
                    }
                }
            }
            steps[place].open_mask |= field.mask;
            steps[later].known_mask |= field.mask;
            steps[place].open.push(field);
            steps[later].known.push(field);
        }
        frontiers *= Field::combinations(&steps[place].open) / Field::combinations(&steps[place].known);
        steps[place].frontiers = frontiers;
        ever |= taken;
        let mut dead = dead[place].iter();
        steps[place].moves.retain(|_| dead.next() == Some(&false));
    }
    Some((steps, 64 - ever.leading_zeros()))
}

fn reversed(mut steps: Vec<Step>) -> Vec<Step> {
    let mut before = 1.0;
    for step in &mut steps {
        std::mem::swap(&mut step.known_mask, &mut step.open_mask);
        std::mem::swap(&mut step.known, &mut step.open);
        std::mem::swap(&mut step.frontiers, &mut before);
        step.moves.iter_mut().for_each(|each| std::mem::swap(&mut each.known, &mut each.open));
    }
    steps.reverse();
    steps
}
