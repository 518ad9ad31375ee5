//! Many partial boards of one depth, extended together: what a probe takes down the tree.
//!
//! Each is one row of numbers: the copies left of each kind, and then the joints along its frontier.

use crate::model::index::packed;
use crate::model::pool::TileId;
use crate::walk::route::{Entry, Route};

/// Where each step finds its known joints and leaves its open ones, as places in a row.
#[derive(Debug)]
pub struct Frontier {
    slots: Vec<[usize; 4]>,
    /// The places that kinds and joints take. The first after the kinds is always 0, and stands for an outer side.
    pub width: usize,
}

impl Frontier {
    pub fn new(route: &Route) -> Self {
        let nowhere = route.pool.kinds.len();
        let (slots, count) = route.numbered_slots();
        let place = |slot: Option<usize>| slot.map_or(nowhere, |slot| nowhere + 1 + slot);
        Self { slots: slots.into_iter().map(|sides| sides.map(place)).collect(), width: nowhere + 1 + count }
    }

    pub fn empty_board(&self, route: &Route) -> Vec<u16> {
        let mut row = route.pool.counts();
        row.resize(self.width, 0);
        row
    }

    #[inline]
    pub fn candidates<'a>(&self, route: &'a Route, depth: usize, row: &'a [u16]) -> impl Iterator<Item = &'a Entry> {
        let joints = packed(self.slots[depth].map(|slot| row[slot]));
        route.fitting(depth, joints).filter(|entry| row[usize::from(entry.kind)] > 0)
    }

    /// Vacant slots are cleared, so that boards with the same future have the same row.
    #[inline]
    pub fn place(&self, route: &Route, depth: usize, row: &mut [u16], id: TileId) {
        let (step, slots, tile) = (&route.steps[depth], self.slots[depth], route.pool.tile(id));
        row[usize::from(tile.kind)] -= 1;
        step.known.iter().for_each(|side| row[slots[side]] = 0);
        step.open.iter().for_each(|side| row[slots[side]] = tile.joints[side]);
    }
}
