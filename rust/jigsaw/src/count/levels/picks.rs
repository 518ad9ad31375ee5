//! A set of pictures, reduced to what the levels need: a network, the tiles that each step may pick, and their copies.

use rustc_hash::FxHashMap;

use crate::model::network::Network;
use crate::model::pool::{Pool, TileId};
use crate::model::puzzle::{Edges, Label, turned};

#[derive(Clone, Copy)]
pub struct Pick {
    pub tile: TileId,
    /// Its place in `Picks::copies`.
    pub kind: u16,
    pub edges: Edges,
}

pub struct Picks<'a> {
    pub pool: &'a Pool,
    pub network: Network,
    /// By kind.
    pub copies: Vec<usize>,
    pub by_depth: Vec<Vec<Pick>>,
    /// Each label of the counted pieces in a picture, other than the rim's, touches its partner.
    pub labels_pair_up: bool,
}

impl<'a> Picks<'a> {
    /// The pictures that `fixed_by` quarter turns leave unchanged (with 0, all), whose every cell is `allowed`, and for
    /// which the box still has the pieces after each of the turns in `after`.
    pub fn new(
        pool: &'a Pool,
        order: &[usize],
        (fixed_by, after): (usize, &[usize]),
        allowed: impl Fn(usize, Edges) -> bool,
    ) -> Self {
        let (puzzle, grid) = (&pool.puzzle, &pool.puzzle.grid);
        let turns: Vec<usize> = if fixed_by == 0 { vec![0] } else { (0..4).step_by(fixed_by).collect() };
        let network = Network::folded(grid, order, &turns);
        let is_centre = |cell| fixed_by != 0 && grid.turned_cell(cell, 2) == cell;
        // A pick uses a piece in each of its cell's images. The centre has no other image, so it takes a piece that is
        // left over, which counts as a further kind. With spare pieces, it may instead break up a whole set.
        let (kinds, pieces) = kinds_under(pool, &turns, after);
        let mut copies: Vec<usize> = pieces.iter().map(|count| count / turns.len()).collect();
        copies.push(usize::from(network.steps.iter().any(|step| is_centre(step.cell))));

        let mut by_depth = Vec::new();
        for (depth, step) in network.steps.iter().enumerate() {
            let pick = |&tile: &TileId| {
                let (edges, kind, is_centre) = (pool.tile(tile).edges, kinds[pool.kind_of(tile)], is_centre(step.cell));
                let is_left_over = is_centre && pieces[kind] % turns.len() > 0;
                let kind = if is_left_over { pieces.len() } else { kind };
                let suits = copies[kind] > 0
                    && turns.iter().all(|&by| allowed(grid.turned_cell(step.cell, by), turned(edges, by)))
                    && (!is_centre || turned(edges, fixed_by) == edges)
                    && (!is_centre || is_left_over || puzzle.all_used().is_none());
                let matches_itself = |side: usize| {
                    let (other, theirs) = step.across(side);
                    other != depth || edges[side] == puzzle.partner(edges[theirs])
                };
                (suits && (0..4).all(matches_itself)).then_some(Pick { tile, kind: kind as u16, edges })
            };
            by_depth.push(pool.domain(step.cell).iter().filter_map(pick).collect());
        }
        let labels_pair_up = fixed_by == 0 && !puzzle.reuses() && puzzle.variants.border && grid.blank_edges() == 0;
        let mut picks = Self { pool, network, copies, by_depth, labels_pair_up };
        picks.drop_unmatched();
        if puzzle.all_used().is_none() {
            // Copies beyond the cells that could take them make no difference.
            for (kind, places) in picks.places().iter().enumerate() {
                picks.copies[kind] = picks.copies[kind].min(places.len());
            }
        }
        picks
    }

    /// By kind, the depths that take it.
    pub fn places(&self) -> Vec<Vec<usize>> {
        let mut places = vec![Vec::new(); self.copies.len()];
        for (depth, picks) in self.by_depth.iter().enumerate() {
            picks.iter().for_each(|pick| places[usize::from(pick.kind)].push(depth));
        }
        places.iter_mut().for_each(Vec::dedup);
        places
    }

    /// What a pick shows at a joint, such that the two ends match if they show the same.
    pub fn shown(&self, depth: usize, side: usize, pick: &Pick) -> Label {
        let label = pick.edges[side];
        if self.network.steps[depth].open.has(side) { label } else { self.pool.puzzle.partner(label) }
    }

    /// The labels that a step's picks can show at a joint, sorted.
    pub fn labels(&self, depth: usize, side: usize) -> Vec<Label> {
        let mut labels: Vec<_> = self.by_depth[depth].iter().map(|pick| self.shown(depth, side, pick)).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }

    /// Drop the picks that show a label which their neighbour cannot match: forward, back, and forward again. After the
    /// last sweep, the later end of a joint shows only labels that the earlier end can.
    fn drop_unmatched(&mut self) {
        let steps = self.network.steps.clone();
        let forward = steps.iter().enumerate().map(|(depth, step)| (depth, step.known));
        let back = steps.iter().enumerate().rev().map(|(depth, step)| (depth, step.open));
        for (depth, sides) in forward.clone().chain(back).chain(forward) {
            for side in sides.iter() {
                let (other, theirs) = steps[depth].across(side);
                let (labels, mut picks) = (self.labels(other, theirs), std::mem::take(&mut self.by_depth[depth]));
                picks.retain(|pick| labels.binary_search(&self.shown(depth, side, pick)).is_ok());
                self.by_depth[depth] = picks;
            }
        }
    }
}

/// Where pieces do not turn, a turn of the board takes one kind to another, and a folded picture uses the two equally
/// often. So they count as one. This gives the kind that each counts as, and the pieces of it that a picture may use.
fn kinds_under(pool: &Pool, turns: &[usize], after: &[usize]) -> (Vec<usize>, Vec<usize>) {
    let (puzzle, kinds) = (&pool.puzzle, 0..pool.kinds.len());
    let by_look: FxHashMap<Edges, usize> = pool.tiles.iter().map(|tile| (tile.edges, tile.kind.into())).collect();
    let turned_kind = |kind: usize, by: usize| match pool.tiles[pool.kinds[kind].tiles.clone()].first() {
        Some(tile) if by > 0 && !puzzle.variants.turn => by_look.get(&turned(tile.edges, by)).copied(),
        _ => Some(kind),
    };
    // A reusable tile has enough copies for any folding, even of a board with fewer cells than turns.
    let count = |kind: usize| pool.kinds[kind].count() * if puzzle.reuses() { turns.len() } else { 1 };
    let after = if puzzle.all_used().is_some() { &[] } else { after };
    let usable = |kind: usize| {
        let all_turns = turns.iter().flat_map(|by| after.iter().chain([&0]).map(move |more| (by + more) % 4));
        all_turns.map(|by| turned_kind(kind, by).map_or(0, count)).min().unwrap_or(0)
    };
    let least = |kind: usize| turns.iter().filter_map(|&by| turned_kind(kind, by)).min().unwrap_or(kind);
    let mut pieces = vec![0; kinds.len()];
    kinds.clone().for_each(|kind| pieces[least(kind)] += usable(kind));
    (kinds.map(least).collect(), pieces)
}
