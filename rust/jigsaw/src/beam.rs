//! Beam search: fill the board in step on many partial boards, and keep only the most promising at each cell.
//!
//! Backtracking fails on puzzles with many solutions, because it spends a label early and learns so in the last row.
//! A beam weighs every placement by what it leaves (see `supply`), and so arrives at the last rows with pieces that can
//! still be made to fit. Scores are integers, and ties are broken by a seeded hash, so a beam is the same everywhere.

use std::sync::Arc;

use tilewright_control::Stopped;

use crate::pool::TileId;
use crate::population::Frontier;
use crate::rng::Rng;
use crate::route::{Path, Route};
use crate::supply::Supply;

/// Units of score in a factor of e.
const SCALE: f64 = 4096.0;
/// The logarithm of 0. Five of them still fit in an `i32`.
const DEAD: i32 = -(1 << 28);
/// A count may fall this far below 0 before its logarithm is looked up.
const MARGIN: usize = 8;
/// The memory that one beam may take.
const MOST_BYTES: usize = 96 << 20;

/// The logarithm of one of a row's counts, less what the same tile has taken from it already.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    place: u32,
    offset: u32,
}

/// What placing one tile, with its sides in given roles, does to a row.
#[derive(Clone, Debug, Default)]
struct Effect {
    bias: i32,
    gains: [Term; 5],
    losses: [Term; 4],
    /// The spare counts that it lowers.
    promises: Vec<u32>,
}

/// What the beams on one route share. A row is the frontier's, then each stock's edges, then each stock's spare ones.
pub struct Guide {
    pub route: Arc<Route>,
    frontier: Frontier,
    empty_board: Vec<u16>,
    /// By tile, for each way that a step's sides divide into known, open and outer.
    effects: Vec<Vec<Effect>>,
    effects_of: Vec<usize>,
    logarithms: Vec<i32>,
}

pub enum End {
    /// The boards that reached the goal, the most promising first.
    Reached(Vec<Path>),
    /// Every board died, and this was one of the last. If `all` were kept, the puzzle is impossible.
    Died { longest: Path, all: bool },
}

#[derive(Clone, Copy)]
struct Child {
    score: i32,
    parent: u32,
    tile: TileId,
}

impl Guide {
    pub fn new(route: Arc<Route>) -> Self {
        let (frontier, supply) = (Frontier::new(&route), Supply::new(&route.pool));
        let mut empty_board = frontier.empty_board(&route);
        empty_board.extend(supply.stocks.iter().map(|stock| stock.edges));
        empty_board.extend(supply.stocks.iter().map(|stock| stock.spare));
        let most = usize::from(empty_board.iter().fold(1, |most, &count| count.max(most)));
        let logarithms = [DEAD; MARGIN + 1].into_iter().chain((1..=most).map(logarithm)).collect();
        let mut guide = Self { route, frontier, empty_board, effects: Vec::new(), effects_of: Vec::new(), logarithms };
        let mut roles = Vec::new();
        for (depth, step) in guide.route.steps.iter().enumerate() {
            let role = roles.iter().position(|&each| each == (step.known, step.open)).unwrap_or(roles.len());
            if role == roles.len() {
                roles.push((step.known, step.open));
                guide
                    .effects
                    .push((0..guide.route.pool.tiles.len()).map(|tile| guide.effect(&supply, depth, tile)).collect());
            }
            guide.effects_of.push(role);
        }
        guide
    }

    fn effect(&self, supply: &Supply, depth: usize, tile: usize) -> Effect {
        let (pool, step) = (&self.route.pool, &self.route.steps[depth]);
        let (stocks, kind) = (supply.stock_of[tile], pool.kind_of(tile as TileId));
        let edges = |stock: usize| (self.frontier.width + stock) as u32;
        let spare = |stock: usize| edges(stock) + supply.stocks.len() as u32;
        let term = |place: u32, taken: usize| Term { place, offset: (MARGIN - taken) as u32 };
        // The place after the kinds is always 0, so this is the logarithm of 1.
        let nothing = Term { place: pool.kinds.len() as u32, offset: MARGIN as u32 + 1 };
        let turns = if pool.puzzle.strict_rim && pool.tiles[tile].edges.contains(&0) {
            1
        } else {
            pool.kinds[kind].tiles.len()
        };
        let mut effect = Effect { bias: -logarithm(turns), gains: [nothing; 5], ..Effect::default() };
        effect.gains[4] = term(kind as u32, 0);
        for (side, &stock) in stocks.iter().enumerate() {
            effect.losses[side] = term(edges(stock), stocks[..side].iter().filter(|&&each| each == stock).count());
            let ends: &[usize] = match (step.known.has(side), step.open.has(side)) {
                (false, true) => &[supply.stocks[stock].partner, stock],
                (false, false) if !pool.puzzle.variants.border => &[stock],
                _ => continue,
            };
            let taken = effect.promises.iter().filter(|&&each| each == spare(ends[0])).count();
            effect.gains[side] = term(spare(ends[0]), taken);
            effect.promises.extend(ends.iter().map(|&end| spare(end)));
        }
        effect
    }

    /// The widest beam that fits in memory.
    pub fn widest(&self) -> usize {
        (MOST_BYTES / (4 * self.empty_board.len() + 6 * self.route.len() + 100)).max(1)
    }

    #[inline]
    fn gain(&self, effect: &Effect, row: &[u16]) -> i32 {
        let value = |term: &Term| self.logarithms[usize::from(row[term.place as usize]) + term.offset as usize];
        effect.bias + effect.gains.iter().map(value).sum::<i32>() - effect.losses.iter().map(value).sum::<i32>()
    }

    /// False if the row has promised more than it has.
    #[inline]
    fn place(&self, depth: usize, row: &mut [u16], tile: TileId) -> bool {
        let effect = &self.effects[self.effects_of[depth]][usize::from(tile)];
        self.frontier.place(&self.route, depth, row, tile);
        effect.losses.iter().for_each(|term| row[term.place as usize] -= 1);
        effect
            .promises
            .iter()
            .all(|&place| row[place as usize].checked_sub(1).map(|left| row[place as usize] = left).is_some())
    }

    /// Search to depth `goal`. `check` is told the placements looked at since its last call, and may end the search.
    pub fn search(
        &self,
        width: usize,
        goal: usize,
        seed: u64,
        check: &mut dyn FnMut(u64) -> Result<(), Stopped>,
    ) -> (End, Result<(), Stopped>) {
        let mut beam = Beam::new(self, seed);
        for depth in 0..goal {
            let checked = beam.extend(depth, width, check);
            if checked.is_err() || beam.history.len() == depth {
                return (End::Died { longest: beam.path(0), all: beam.all && checked.is_ok() }, checked);
            }
        }
        let mut ranks: Vec<usize> = (0..beam.scores.len()).collect();
        ranks.sort_by_key(|&board| -beam.scores[board]);
        (End::Reached(ranks.into_iter().map(|board| beam.path(board)).collect()), Ok(()))
    }
}

fn logarithm(count: usize) -> i32 {
    (libm::log(count as f64) * SCALE) as i32
}

struct Beam<'a> {
    guide: &'a Guide,
    rows: Vec<u16>,
    scores: Vec<i32>,
    /// By depth and board: its parent and its last tile.
    history: Vec<(Vec<u32>, Vec<TileId>)>,
    /// No live board has been dropped.
    all: bool,
    rng: Rng,
    /// Random multipliers for the places that decide a board's future.
    hashers: Vec<u32>,
    next_rows: Vec<u16>,
    children: Vec<Child>,
    seen: Vec<(u32, u32)>,
}

impl<'a> Beam<'a> {
    fn new(guide: &'a Guide, seed: u64) -> Self {
        let mut rng = Rng(seed);
        let hashers = (0..guide.frontier.width).map(|_| rng.bits() as u32 | 1).collect();
        let (rows, scores) = (guide.empty_board.clone(), vec![0]);
        let (history, next_rows, children, seen) = Default::default();
        Self { guide, rows, scores, history, all: true, rng, hashers, next_rows, children, seen }
    }

    fn path(&self, mut board: usize) -> Path {
        let back = self.history.iter().rev().map(|(parents, tiles)| {
            let tile = tiles[board];
            board = parents[board] as usize;
            tile
        });
        let mut path: Path = back.collect();
        path.reverse();
        path
    }

    /// Fill one more cell. If no board can, the history stays as it was.
    fn extend(
        &mut self,
        depth: usize,
        width: usize,
        check: &mut dyn FnMut(u64) -> Result<(), Stopped>,
    ) -> Result<(), Stopped> {
        let guide = self.guide;
        let (stride, effects) = (guide.empty_board.len(), &guide.effects[guide.effects_of[depth]]);
        self.children.clear();
        let mut floor = DEAD / 2;
        for (parent, (row, &score)) in self.rows.chunks_exact(stride).zip(&self.scores).enumerate() {
            for entry in guide.frontier.candidates(&guide.route, depth, row) {
                let score = score + guide.gain(&effects[usize::from(entry.tile)], row) + (self.rng.bits() & 63) as i32;
                if score > floor {
                    self.children.push(Child { score, parent: parent as u32, tile: entry.tile });
                }
            }
            if self.children.len() > 8 * width {
                floor = keep_best(&mut self.children, width);
                self.all = false;
            }
            if parent % 4096 == 4095 {
                check(0)?;
            }
        }
        check(self.children.len() as u64)?;
        if self.children.len() > width {
            keep_best(&mut self.children, width);
            self.all = false;
        }

        let best = self.children.iter().map(|child| child.score).max().unwrap_or(0);
        let (mut parents, mut tiles) =
            (Vec::with_capacity(self.children.len()), Vec::with_capacity(self.children.len()));
        let mask = (2 * self.children.len()).next_power_of_two() - 1;
        self.seen.clear();
        self.seen.resize(mask + 1, (0, u32::MAX));
        self.next_rows.clear();
        self.scores.clear();
        for child in &self.children {
            let start = self.next_rows.len();
            self.next_rows.extend_from_slice(&self.rows[child.parent as usize * stride..][..stride]);
            let (earlier, row) = self.next_rows.split_at_mut(start);
            let mut keep = guide.place(depth, row, child.tile);
            // Boards with the same pieces left and the same frontier have the same future, so one is enough.
            let hash = row
                .iter()
                .zip(&self.hashers)
                .fold(0u32, |sum, (&value, hasher)| sum.wrapping_add(hasher.wrapping_mul(value.into())));
            let mut at = (hash.wrapping_mul(0x9E37_79B9) >> 8) as usize & mask;
            while keep && self.seen[at].1 != u32::MAX {
                keep = self.seen[at].0 != hash || earlier[self.seen[at].1 as usize * stride..][..stride] != *row;
                at = (at + 1) & mask;
            }
            if keep {
                self.seen[at] = (hash, parents.len() as u32);
                self.scores.push((child.score - best).max(DEAD / 8));
                parents.push(child.parent);
                tiles.push(child.tile);
            } else {
                self.next_rows.truncate(start);
            }
        }
        if !parents.is_empty() {
            self.history.push((parents, tiles));
            std::mem::swap(&mut self.rows, &mut self.next_rows);
        }
        Ok(())
    }
}

/// Keep the `most` best children, in their order, and return the lowest score among them.
fn keep_best(children: &mut Vec<Child>, most: usize) -> i32 {
    let mut scores: Vec<i32> = children.iter().map(|child| -child.score).collect();
    let (better, lowest, _) = scores.select_nth_unstable(most - 1);
    let (mut ties, lowest) = (1 + better.iter().filter(|&score| score == lowest).count(), -*lowest);
    children.retain(|child| {
        child.score > lowest || (child.score == lowest && ties.checked_sub(1).map(|left| ties = left).is_some())
    });
    lowest
}
