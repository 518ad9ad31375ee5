//! Scattered hints: belief propagation, which weighs what every hint says before it places anything.
//!
//! Each cell keeps a probability for each of its candidate tiles, and two kinds of evidence update it, round after round.
//!
//! - **Joints.** A cell tells each neighbour how likely each label is on their joint, going by its other three sides.
//! - **Pieces.** A cell *claims* a piece by the odds that it needs that piece rather than another. A piece is worth less
//!   to a cell the more the other cells claim it, and a piece that one cell alone claims goes there.
//!
//! This is constraint propagation with degrees in place of yes and no, so it goes on where that stalls. If the hints
//! leave one solution, the beliefs tend to settle on it. If they leave many, the beliefs would stay spread among them;
//! so each round also weighs a candidate by a rising power of its last probability, until every cell has made a choice.
//!
//! Only `+ - * /` are applied to floats, in a fixed order, so every machine gets the same bits.

use tilewright_control::Stopped;

use crate::model::grid::facing;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::Edges;
use crate::model::rng::Rng;
use crate::tuning::{
    BELIEF_CANDIDATE_COST, BELIEF_CANDIDATES, BELIEF_CELLS_PER_HINT, BELIEF_DAMPING, BELIEF_LAST_POWER,
    BELIEF_LIVE_LABEL, BELIEF_MOST_ENTRIES, BELIEF_NEGLIGIBLE, BELIEF_ROUNDS,
};
use crate::walk::Check;

#[derive(Clone, Copy)]
struct Candidate {
    joints: Edges,
    kind: u16,
    tile: TileId,
    /// The odds that the cell needs one given copy of this kind.
    claim: f32,
    probability: f32,
}

struct Beliefs<'a> {
    pool: &'a Pool,
    /// By cell. Empty while a cell waits.
    candidates: Vec<Vec<Candidate>>,
    /// By cell, its likeliest candidate.
    favourites: Picture,
    /// By cell, side and label: what the neighbour on that side says.
    messages: Vec<f32>,
    /// By kind: its copies, and the sum of all claims on it.
    copies: Vec<f32>,
    claimed: Vec<f64>,
    /// Scratch for one cell. By candidate: its weight without and with the other cells' claims. By side and label: the
    /// probability.
    weights: Vec<(f32, f32)>,
    shown: Vec<f32>,
}

/// The cells that start with no beliefs. They are those with the largest domain, if it is very large: they have no hint
/// beside them, so they would take most of the time and say little.
fn waiting_cells(pool: &Pool) -> Vec<bool> {
    let largest = pool.domain_of.iter().copied().max_by_key(|&domain| pool.domains[domain].len());
    let waits = |&domain: &usize| Some(domain) == largest && pool.domains[domain].len() > most_candidates(pool);
    pool.domain_of.iter().map(waits).collect()
}

fn most_candidates(pool: &Pool) -> usize {
    BELIEF_CANDIDATES / pool.puzzle.grid.cells()
}

/// Of an attempt of length 1. `None` if the hints are too few or the puzzle too large.
pub fn cost(pool: &Pool) -> Option<f64> {
    let (cells, waits) = (pool.puzzle.grid.cells(), waiting_cells(pool));
    let candidates: usize = (0..cells).filter(|&cell| !waits[cell]).map(|cell| pool.domain(cell).len()).sum();
    let entries = candidates + cells * pool.puzzle.labels;
    let suits = pool.puzzle.hints.len() * BELIEF_CELLS_PER_HINT >= cells && entries <= BELIEF_MOST_ENTRIES;
    suits.then_some(BELIEF_ROUNDS * BELIEF_CANDIDATE_COST * entries as f64)
}

/// The fullest board that the cells' favourites made in any round.
pub fn attempt(pool: &Pool, length: f64, rng: &mut Rng, check: &mut Check) -> Result<Picture, Stopped> {
    let (cells, rounds) = (pool.puzzle.grid.cells(), (BELIEF_ROUNDS * length) as usize);
    let (mut beliefs, mut waits) = (Beliefs::new(pool), waiting_cells(pool));
    for cell in (0..cells).filter(|&cell| !waits[cell]) {
        beliefs.list_candidates(cell, rng);
        check(0)?;
    }
    // The waiting cells claim all their pieces alike. How much hardly matters, as the other claims adjust to it.
    let (mut vague_claim, mut is_claimed) = (0.0, vec![false; pool.kinds.len()]);
    if let Some(cell) = waits.iter().position(|&waits| waits) {
        pool.domain(cell).iter().for_each(|&tile| is_claimed[pool.kind_of(tile)] = true);
    }
    let (mut order, mut fullest): (Vec<usize>, _) = ((0..cells).collect(), (0, vec![None; cells]));
    for round in 0..rounds {
        let claim = waits.iter().filter(|&&waits| waits).count() as f64 / cells as f64;
        let change = claim - std::mem::replace(&mut vague_claim, claim);
        (0..is_claimed.len()).filter(|&kind| is_claimed[kind]).for_each(|kind| beliefs.claimed[kind] += change);

        let progress = round as f32 / rounds as f32;
        rng.shuffle(&mut order);
        for &cell in &order {
            if waits[cell] && beliefs.has_few_candidates(cell) {
                waits[cell] = false;
                beliefs.list_candidates(cell, rng);
            }
            if !beliefs.candidates[cell].is_empty() {
                beliefs.weigh(cell, BELIEF_LAST_POWER * progress * progress);
                beliefs.tell_neighbours(cell, if round == 0 { 0.0 } else { BELIEF_DAMPING });
                check(0)?;
            }
        }
        let board = beliefs.board(&order);
        let pieces = board.iter().flatten().count();
        check(pieces as u64)?;
        if pieces > fullest.0 {
            fullest = (pieces, board);
        }
        if pieces == cells {
            break;
        }
    }
    Ok(fullest.1)
}

impl<'a> Beliefs<'a> {
    fn new(pool: &'a Pool) -> Self {
        let (cells, labels) = (pool.puzzle.grid.cells(), pool.puzzle.labels);
        Self {
            pool,
            candidates: vec![Vec::new(); cells],
            favourites: vec![None; cells],
            messages: vec![1.0; cells * 4 * labels],
            copies: pool.counts().into_iter().map(f32::from).collect(),
            claimed: vec![0.0; pool.kinds.len()],
            weights: vec![(0.0, 0.0); pool.tiles.len()],
            shown: vec![0.0; 4 * labels],
        }
    }

    /// Where the messages to one side of a cell begin.
    fn inbox(&self, cell: usize, side: usize) -> usize {
        (4 * cell + side) * self.pool.puzzle.labels
    }

    fn is_live(&self, cell: usize, side: usize, label: usize) -> bool {
        self.messages[self.inbox(cell, side) + label] > BELIEF_LIVE_LABEL
    }

    /// Have the neighbours of a waiting cell ruled out enough labels?
    fn has_few_candidates(&self, cell: usize) -> bool {
        let labels = self.pool.puzzle.labels;
        let live = |side| (0..labels).filter(|&label| self.is_live(cell, side, label)).count() as f64 / labels as f64;
        (0..4).map(live).product::<f64>() * self.pool.domain(cell).len() as f64 <= most_candidates(self.pool) as f64
    }

    /// They start nearly level. The small random differences make one attempt differ from another.
    fn list_candidates(&mut self, cell: usize, rng: &mut Rng) {
        let pool = self.pool;
        let is_live = |&tile: &TileId| (0..4).all(|side| self.is_live(cell, side, pool.joint(tile, side).into()));
        let tiles: Vec<TileId> = pool.domain(cell).iter().copied().filter(is_live).collect();
        let candidate = |&tile: &TileId| {
            let claim = (1.0 + 0.1 * rng.fraction() as f32) / tiles.len() as f32;
            self.claimed[pool.kind_of(tile)] += f64::from(claim);
            Candidate { joints: pool.tile(tile).joints, kind: pool.tile(tile).kind, tile, claim, probability: claim }
        };
        self.candidates[cell] = tiles.iter().map(candidate).collect();
    }

    /// Bring one cell's probabilities and claims up to date, and fill `shown`.
    fn weigh(&mut self, cell: usize, power: f32) {
        let labels = self.pool.puzzle.labels;
        let heard = &self.messages[self.inbox(cell, 0)..][..4 * labels];
        let place = |candidate: &Candidate, side: usize| side * labels + usize::from(candidate.joints[side]);
        let mut total = 0.0;
        for (candidate, weights) in self.candidates[cell].iter().zip(&mut self.weights) {
            let (kind, said) = (usize::from(candidate.kind), |side| heard[place(candidate, side)]);
            let fit = (said(0) * said(1)) * (said(2) * said(3)) * rough_power(candidate.probability, power);
            let rivals = (self.claimed[kind] - f64::from(candidate.claim)) as f32;
            *weights = (fit, fit / (rivals.max(0.0) + BELIEF_NEGLIGIBLE));
            total += f64::from(weights.1 * self.copies[kind]);
        }

        self.shown.fill(0.0);
        let (mut weights, mut highest, scale) = (self.weights.iter(), 0.0, (1.0 / total) as f32);
        self.candidates[cell].retain_mut(|candidate| {
            let (kind, &(fit, weight)) = (usize::from(candidate.kind), weights.next().expect("one for each tile"));
            let probability = weight * scale * self.copies[kind];
            if probability < BELIEF_NEGLIGIBLE {
                self.claimed[kind] -= f64::from(candidate.claim);
                return false;
            }
            let alternatives = (total - f64::from(weight)) as f32;
            let claim = fit / alternatives.max(fit * BELIEF_NEGLIGIBLE);
            self.claimed[kind] += f64::from(claim) - f64::from(candidate.claim);
            (candidate.claim, candidate.probability) = (claim, probability);
            (0..4).for_each(|side| self.shown[place(candidate, side)] += probability);
            if probability > highest {
                (highest, self.favourites[cell]) = (probability, Some(candidate.tile));
            }
            true
        });
    }

    /// What a neighbour said is divided out, so that it does not hear its own evidence again. A message averages 1.
    fn tell_neighbours(&mut self, cell: usize, damping: f32) {
        let labels = self.pool.puzzle.labels;
        for (side, neighbour) in self.pool.puzzle.grid.neighbours(cell).into_iter().enumerate() {
            let Some(neighbour) = neighbour else { continue };
            let (ours, theirs) = (self.inbox(cell, side), self.inbox(neighbour, facing(side)));
            let shown = &mut self.shown[side * labels..][..labels];
            shown.iter_mut().zip(&self.messages[ours..]).for_each(|(shown, heard)| *shown /= heard);
            let scale = labels as f32 / shown.iter().sum::<f32>();
            for (message, shown) in self.messages[theirs..].iter_mut().zip(shown) {
                let fresh = *shown * scale + BELIEF_NEGLIGIBLE;
                *message = fresh + damping * (*message - fresh);
            }
        }
    }

    /// The favourites, taken in that order, but for those that clash with an earlier one.
    fn board(&self, order: &[usize]) -> Picture {
        let (pool, mut left, mut board) = (self.pool, self.pool.counts(), vec![None; order.len()]);
        for &cell in order {
            let (Some(tile), neighbours) = (self.favourites[cell], pool.puzzle.grid.neighbours(cell)) else { continue };
            let fits = |side: usize| {
                let theirs = neighbours[side].and_then(|other| board[other]);
                theirs.is_none_or(|theirs| pool.joint(theirs, facing(side)) == pool.joint(tile, side))
            };
            if left[pool.kind_of(tile)] > 0 && (0..4).all(fits) {
                left[pool.kind_of(tile)] -= 1;
                board[cell] = Some(tile);
            }
        }
        board
    }
}

/// Within a few percent, and many times quicker than `powf`: a float's bits are nearly its logarithm.
fn rough_power(base: f32, power: f32) -> f32 {
    let one = 1f32.to_bits() as i32;
    f32::from_bits((((base.to_bits() as i32 - one) as f32 * power) as i32 + one) as u32)
}
