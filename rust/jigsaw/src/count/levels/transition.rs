//! What each step does to the frontier of a packed board.
//!
//! A joint holds its slot over the same stretch of the order from either end, so boards from the two ends have their
//! seam in the same bits.

use crate::count::levels::picks::{Pick, Picks};
use crate::model::index::Index;
use crate::model::network::Step;
use crate::model::pool::TileId;
use crate::model::slots::{Space, bits_for};

/// Placing one tile.
#[derive(Clone, Copy, Debug, Default)]
pub struct Move {
    /// Its labels towards filled cells and towards empty ones, as bits of the frontier.
    pub known: u64,
    pub open: u64,
    pub kind: u16,
    pub tile: TileId,
    /// Its place among the step's moves, by `open`.
    pub rank: u32,
}

/// One joint's bits of the frontier, and the number of labels that it can hold.
#[derive(Clone, Copy, Debug)]
pub struct JointBits {
    pub mask: u64,
    labels: usize,
}

impl JointBits {
    /// The bits for each of its labels, in order.
    pub fn values(self) -> impl Iterator<Item = u64> {
        std::iter::successors(Some(0u64), move |value| Some(value.wrapping_sub(self.mask) & self.mask))
            .take(self.labels)
    }

    pub fn combinations(joints: &[Self]) -> f64 {
        joints.iter().map(|joint| joint.labels as f64).product()
    }

    pub fn mask(joints: &[Self]) -> u64 {
        joints.iter().map(|joint| joint.mask).sum()
    }
}

/// A step as the front sees it, before its moves are indexed.
#[derive(Clone, Default)]
pub struct Draft {
    pub known: Vec<JointBits>,
    pub open: Vec<JointBits>,
    pub moves: Vec<Move>,
}

impl Draft {
    /// One for each cell. `None` where the frontier needs more than one word.
    pub fn all(picks: &Picks) -> Option<Vec<Self>> {
        let width = |depth, side| bits_for(picks.labels(depth, side).len());
        let slots = picks.network.slots(&mut Space::scattered(1), 0, width)?;
        let draft = |(depth, step): (usize, &Step)| {
            let blank = |pick: &Pick| Move { kind: pick.kind, tile: pick.tile, ..Move::default() };
            let mut draft = Self { moves: picks.by_depth[depth].iter().map(blank).collect(), ..Self::default() };
            for side in step.known.iter().chain(step.open.iter()) {
                let is_open = step.open.has(side);
                let (maker, theirs) = if is_open { (depth, side) } else { step.across(side) };
                let labels = picks.labels(maker, theirs);
                let joint = JointBits { mask: slots[depth][side].mask, labels: labels.len().max(1) };
                let values: Vec<u64> = joint.values().collect();
                for (each, pick) in draft.moves.iter_mut().zip(&picks.by_depth[depth]) {
                    let code = labels.partition_point(|&label| label < picks.shown(depth, side, pick));
                    *if is_open { &mut each.open } else { &mut each.known } |= values[code];
                }
                if is_open { &mut draft.open } else { &mut draft.known }.push(joint);
            }
            draft
        };
        Some(picks.network.steps.iter().enumerate().map(draft).collect())
    }

    /// The same step, as the back sees it.
    pub fn reversed(&self) -> Self {
        let moves = self.moves.iter().map(|each| Move { known: each.open, open: each.known, ..*each }).collect();
        Self { known: self.open.clone(), open: self.known.clone(), moves }
    }
}

/// Filling one cell, from one end.
#[derive(Debug)]
pub struct Transition {
    /// Its joints with filled cells, and the bits of those with empty ones.
    pub known: Vec<JointBits>,
    pub open_mask: u64,
    /// By the frontier that they fit.
    pub moves: Index<Move>,
    /// The kinds that must be used up, and that no later step takes. A board that has any left after this one is dead.
    pub last_chance: Vec<u16>,
    /// The number of frontiers that may follow.
    pub frontiers: f64,
}

impl Transition {
    /// From steps in the order of one end. `must_use` says which kinds a picture uses up.
    pub fn all(mut drafts: Vec<Draft>, must_use: &[bool]) -> Vec<Self> {
        let mut frontiers = 1.0;
        let transition = |Draft { known, open, moves }: &mut Draft| {
            frontiers *= JointBits::combinations(open) / JointBits::combinations(known);
            moves.sort_by_key(|each| each.open);
            (0..).zip(&mut *moves).for_each(|(rank, each)| each.rank = rank);
            let moves = Index::new(JointBits::mask(known), moves.iter().map(|each| (each.known, *each)));
            Self { known: known.clone(), open_mask: JointBits::mask(open), moves, last_chance: Vec::new(), frontiers }
        };
        let (mut all, mut to_use): (Vec<Self>, _) = (drafts.iter_mut().map(transition).collect(), must_use.to_vec());
        for each in all.iter_mut().rev() {
            let kinds = each.moves.all().map(|each| each.kind);
            each.last_chance = kinds.filter(|&kind| std::mem::take(&mut to_use[usize::from(kind)])).collect();
        }
        all
    }
}
