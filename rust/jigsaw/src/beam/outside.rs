//! With no border, which labels a beam should leave on the outer edges.
//!
//! A joint takes one edge from a stock and one from its partner, so whatever one has in excess of the other must end up
//! outside. A board whose excess outnumbers the outer edges still empty is dead, though that shows only in its last row.

use crate::model::puzzle::Sides;
use crate::model::supply::Supply;
use crate::walk::route::Route;

pub struct Outside {
    /// By stock: its partner, and its side, which is 0 for all if pieces turn.
    stocks: Vec<(usize, usize)>,
    /// By side, the stocks there.
    variety: [f64; 4],
    /// By depth and side, the outer edges from that step on.
    room: Vec<[usize; 4]>,
    /// By depth.
    outer: Vec<Sides>,
    /// By tile and side.
    stock_of: Vec<[usize; 4]>,
}

impl Outside {
    pub fn new(route: &Route, supply: &Supply) -> Self {
        let puzzle = &route.pool.puzzle;
        let stocks: Vec<_> = supply.stocks.iter().map(|stock| (stock.partner, stock.side())).collect();
        let variety = std::array::from_fn(|side| stocks.iter().filter(|stock| stock.1 == side).count() as f64);
        let outer: Vec<Sides> = route.steps.iter().map(|step| puzzle.grid.outer_sides(step.cell)).collect();
        let mut room = vec![[0; 4]; route.len() + 1];
        for depth in (0..route.len()).rev() {
            room[depth] = room[depth + 1];
            outer[depth].iter().for_each(|side| room[depth][if puzzle.variants.turn { 0 } else { side }] += 1);
        }
        Self { stocks, variety, room, outer, stock_of: supply.stock_of.clone() }
    }

    /// The factor by which a tile's outer edges make a board more promising: for each, the edges of its stock that can
    /// be expected to lie outside. `spare` is by stock.
    pub fn weight(&self, depth: usize, tile: usize, spare: &[u16]) -> f64 {
        let expected = |stock: usize| {
            let (partner, side) = self.stocks[stock];
            if partner == stock {
                return f64::from(spare[stock]).sqrt();
            }
            let mean = |side: usize| self.room[depth][side] as f64 / self.variety[side];
            let excess = f64::from(spare[stock]) - f64::from(spare[partner]);
            (excess + (excess * excess + 4.0 * mean(side) * mean(self.stocks[partner].1)).sqrt()) / 2.0
        };
        self.outer[depth].iter().map(|side| expected(self.stock_of[tile][side])).product()
    }

    pub fn is_at_rim(&self, depth: usize) -> bool {
        self.outer[depth].len() > 0
    }

    /// After the step at `depth`, is there room outside for every excess?
    pub fn has_room(&self, depth: usize, spare: &[u16]) -> bool {
        let mut excess = [0; 4];
        for (stock, &(partner, side)) in self.stocks.iter().enumerate() {
            let over = if partner == stock { spare[stock] % 2 } else { spare[stock].saturating_sub(spare[partner]) };
            excess[side] += usize::from(over);
        }
        excess.into_iter().zip(self.room[depth + 1]).all(|(excess, room)| excess <= room)
    }
}
