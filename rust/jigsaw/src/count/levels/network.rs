//! A count reduced to what the levels need: cells in order, the tiles of each, and which sides must match.
//!
//! A picture that a turn of the board leaves unchanged is settled by one cell of each set that the turn carries into
//! one another. Those cells, joined as if the board were folded onto itself, are a network like any other.

use crate::model::pool::{Pool, TileId};
use crate::model::puzzle::{Edges, Label, facing, turned};

#[derive(Clone, Copy)]
pub struct Choice {
    pub tile: TileId,
    /// Its place in `Network::copies`.
    pub kind: u16,
    pub edges: Edges,
}

/// Two sides that touch, each a place in the order and a side. The earlier is first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Joint(pub [(usize, usize); 2]);

pub struct Network<'a> {
    pub pool: &'a Pool,
    /// By kind.
    pub copies: Vec<usize>,
    /// By place in the order.
    pub choices: Vec<Vec<Choice>>,
    pub joints: Vec<Joint>,
}

impl<'a> Network<'a> {
    /// The pictures that `fixed_by` quarter turns leave unchanged (with 0, all), and whose every cell is `allowed`.
    pub fn new(pool: &'a Pool, order: &[usize], fixed_by: usize, allowed: impl Fn(usize, Edges) -> bool) -> Self {
        let grid = &pool.puzzle.grid;
        let turns: Vec<usize> = if fixed_by == 0 { vec![0] } else { (0..4).step_by(fixed_by).collect() };
        // By cell, the place of the cell that stands for it, and the turns that carry that one here.
        let (mut image, mut cells) = (vec![None; order.len()], Vec::new());
        for &cell in order {
            if image[cell].is_none() {
                turns.iter().for_each(|&by| _ = image[grid.turned_cell(cell, by)].get_or_insert((cells.len(), by)));
                cells.push(cell);
            }
        }
        let is_centre = |cell| fixed_by != 0 && grid.turned_cell(cell, 2) == cell;
        let (kinds, mut copies) = kinds_under(pool, &turns);
        // Each tile stands for a piece in each of its cell's images. The centre has no other, and takes the odd piece.
        let odd: Vec<usize> = copies.iter().map(|count| count % turns.len()).collect();
        copies.iter_mut().for_each(|count| *count /= turns.len());
        copies.push(usize::from(cells.iter().any(|&cell| is_centre(cell))));

        let mut network = Self { pool, choices: Vec::new(), joints: Vec::new(), copies };
        for &cell in &cells {
            let choice = |&tile: &TileId| {
                let (edges, kind) = (pool.tile(tile).edges, kinds[pool.kind_of(tile)]?);
                let suits = turns.iter().all(|&by| allowed(grid.turned_cell(cell, by), turned(edges, by)))
                    && (!is_centre(cell) || (odd[kind] == 1 && turned(edges, fixed_by) == edges));
                let kind = if is_centre(cell) { odd.len() } else { kind };
                (suits && network.copies[kind] > 0).then_some(Choice { tile, kind: kind as u16, edges })
            };
            network.choices.push(pool.domain(cell).iter().filter_map(choice).collect());
        }
        for (place, &cell) in cells.iter().enumerate() {
            for (side, other) in grid.neighbours(cell).into_iter().enumerate() {
                if let Some((other, by)) = other.and_then(|other| image[other]) {
                    network.join((place, side), (other, (facing(side) + 4 - by) % 4));
                }
            }
        }
        network.joints.sort_unstable();
        network.joints.dedup();
        network.drop_unmatched();
        network
    }

    fn join(&mut self, one: (usize, usize), other: (usize, usize)) {
        if one.0 == other.0 {
            self.choices[one.0].retain(|choice| choice.edges[one.1] == self.pool.puzzle.partner(choice.edges[other.1]));
        } else {
            self.joints.push(Joint([one.min(other), one.max(other)]));
        }
    }

    /// What a choice shows at one end of a joint, such that the two ends match if they show the same.
    pub fn shown(&self, joint: Joint, end: usize, choice: &Choice) -> Label {
        let label = choice.edges[joint.0[end].1];
        if end == 0 { label } else { self.pool.puzzle.partner(label) }
    }

    /// The labels that the choices at one end of a joint can show, sorted.
    pub fn labels(&self, joint: Joint, end: usize) -> Vec<Label> {
        let mut labels: Vec<_> = self.choices[joint.0[end].0].iter().map(|each| self.shown(joint, end, each)).collect();
        labels.sort_unstable();
        labels.dedup();
        labels
    }

    /// Drop the choices that show a label which their neighbour cannot match, once forward and once back.
    fn drop_unmatched(&mut self) {
        for end in [0, 1] {
            for at in 0..self.joints.len() {
                let joint = self.joints[if end == 0 { at } else { self.joints.len() - 1 - at }];
                let (labels, place) = (self.labels(joint, end), joint.0[1 - end].0);
                let mut choices = std::mem::take(&mut self.choices[place]);
                choices.retain(|choice| labels.binary_search(&self.shown(joint, 1 - end, choice)).is_ok());
                self.choices[place] = choices;
            }
        }
    }
}

/// Where pieces do not turn, a turn of the board takes one kind to another, and the two are used up together. So they
/// count as one. This gives what each kind counts as, or none if its turns are not there to use, and the copies of each.
fn kinds_under(pool: &Pool, turns: &[usize]) -> (Vec<Option<usize>>, Vec<usize>) {
    let turned_kind = |kind: usize, by: usize| {
        if by == 0 || pool.puzzle.variants.turn {
            return Some(kind);
        }
        let edges = turned(pool.tiles[pool.kinds[kind].tiles.start].edges, by);
        let other = usize::from(pool.tiles.iter().find(|tile| tile.edges == edges)?.kind);
        (pool.kinds[other].count() == pool.kinds[kind].count()).then_some(other)
    };
    let least = |kind| turns.iter().map(|&by| turned_kind(kind, by)).min().flatten();
    let (kinds, mut copies): (Vec<_>, _) = ((0..pool.kinds.len()).map(least).collect(), vec![0; pool.kinds.len()]);
    for (kind, counted_as) in pool.kinds.iter().zip(&kinds) {
        counted_as.iter().for_each(|&counted_as| copies[counted_as] += kind.count());
    }
    (kinds, copies)
}
