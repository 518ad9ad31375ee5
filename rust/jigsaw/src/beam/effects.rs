//! The part of compiling that follows `worth`: what each tile, and each promise taken back, does to a row's counts.

use tilewright_vector::LINE;

use crate::beam::compile::{Compiler, Loose, RoleKey};
use crate::beam::fields::Change;
use crate::beam::region::{Choice, Effect, Role, Suitable};
use crate::beam::tiles::{GROUP, tile_bit};
use crate::beam::worth::{Measure, units};
use crate::model::grid::Sides;
use crate::model::pool::TileId;
use crate::model::rim;

impl Compiler<'_> {
    /// Add to `changes` that so many more edges of a stock are spare. Reusable tiles never run short, and have no counts.
    fn spare(&self, changes: &mut Vec<Change>, stock: usize, inward: bool, more: i32) {
        let partner = self.partner(stock);
        if self.pool.puzzle.reuses() {
            return;
        }
        if inward {
            changes.push((stock, Measure::SpareInward, more));
            self.spare(changes, partner, false, -more);
        } else if partner == stock {
            changes.push((stock, Measure::Spare, more));
        } else {
            let excess =
                if self.on_ring[stock] || self.on_ring[partner] { Measure::RingExcess } else { Measure::Excess };
            changes.push((stock, Measure::SpareHalves, more));
            changes.push((stock.min(partner), excess, if stock < partner { more } else { -more }));
        }
    }

    /// Add to `changes` that so many more copies of a tile's piece are loose. The edges in `on_rim` were never spare.
    fn copies(&self, changes: &mut Vec<Change>, tile: usize, on_rim: Sides, more: i32) {
        let (puzzle, zeros) = (&self.pool.puzzle, Sides::zeros(self.pool.tiles[tile].edges));
        for (side, &stock) in self.supply.stock_of[tile].iter().enumerate() {
            if !(puzzle.reuses() || puzzle.strict_rim && zeros.has(side)) {
                let inward = self.inward(zeros).has(side);
                changes.push((stock, if inward { Measure::Inward } else { Measure::Edges }, more));
                self.spare(changes, stock, inward, if on_rim.has(side) { 0 } else { more });
            }
        }
    }

    pub fn count_empty_row(&mut self, order: &[usize]) {
        let (pool, mut changes) = (self.pool, Vec::new());
        // With zeros to spare, the rim is a promise like any other.
        let (is_promised, mut rim_stocks) = (pool.puzzle.variants.border && !pool.puzzle.strict_rim, [None; 4]);
        for &Loose { kind, copies, .. } in &self.loose {
            self.copies(&mut changes, pool.kinds[kind].tiles.start, Sides(0), copies as i32);
            for tile in pool.kinds[kind].tiles.clone().filter(|_| is_promised) {
                let zeros = Sides::zeros(pool.tiles[tile].edges);
                zeros.iter().for_each(|side| rim_stocks[side] = Some(self.supply.stock_of[tile][side]));
            }
        }
        for (cell, side) in order.iter().flat_map(|&cell| (0..4).map(move |side| (cell, side))) {
            let outer = pool.puzzle.grid.outer_sides(cell);
            if let Some(stock) = self.wanted_from_outside(cell, side).or(rim_stocks[side].filter(|_| outer.has(side))) {
                self.spare(&mut changes, stock, self.inward(outer).has(side), -1);
            }
        }
        self.fields.count(changes);
    }

    /// This also makes every field that is still missing.
    pub fn releases(&mut self, stocks: usize) -> Vec<(Effect<3>, u8)> {
        let mut changes = Vec::new();
        let mut releases = vec![(self.fields.effect(&mut changes).0, 0); 2 * stocks];
        for (stock, inward) in (0..self.numbers.len()).flat_map(|stock| [(stock, false), (stock, true)]) {
            // The rim's own stock is never wanted where the rim is strict, and needs no fields.
            let is_rim = self.pool.puzzle.strict_rim && self.supply.stocks[stock].label == 0;
            if self.numbers[stock] > 0 && !is_rim && (!inward || self.counts_inward_apart() && !self.on_ring[stock]) {
                self.spare(&mut changes, stock, inward, 1);
                let at = 2 * usize::from(self.numbers[stock]) + usize::from(inward);
                let (effect, terms) = self.fields.effect(&mut changes);
                releases[at] = (effect, terms as u8);
            }
        }
        releases
    }

    pub fn role(
        &mut self,
        (hinted, [outer, _, open, to_frame]): RoleKey,
        cell: usize,
        bias: impl Fn(usize) -> f64,
    ) -> Role {
        let (pool, puzzle, nothing) = (self.pool, &self.pool.puzzle, self.fields.nothing);
        let (mut role, mut changes) = (Role::default(), Vec::new());
        let suits: [bool; 16] = std::array::from_fn(|zeros| puzzle.suits(rim::with_zeros(Sides(zeros as u8)), cell));
        let ln_tiles = [1.0, 2.0, 3.0, 4.0].map(libm::log);
        for at in 0..self.loose.len() {
            let Loose { kind, copies, .. } = self.loose[at];
            if hinted != pool.kinds[kind].cell.map(|_| kind) {
                continue;
            }
            let (tiles, has_twins) = (pool.kinds[kind].tiles.clone(), copies > 1 && !puzzle.reuses());
            for tile in tiles.clone().filter(|&tile| suits[usize::from(Sides::zeros(pool.tiles[tile].edges).0)]) {
                let partners = self.supply.stock_of[tile].map(|stock| self.partner(stock));
                changes.extend(has_twins.then_some((kind, Measure::Copies, -1)));
                self.copies(&mut changes, tile, if puzzle.variants.border { outer } else { Sides(0) }, -1);
                open.iter().for_each(|side| self.spare(&mut changes, partners[side], to_frame.has(side), -1));
                let ((effect, terms), group) = (self.fields.effect(&mut changes), (at / GROUP) as u8);
                role.terms = role.terms.max(terms);
                if role.suitable.last().is_none_or(|last| last.group != group) {
                    role.suitable.push(Suitable { tiles: [0; LINE], group, choices: [0; 8 * LINE] });
                }
                let (last, bit) = (role.suitable.len() - 1, tile_bit(at, tile - tiles.start));
                role.suitable[last].tiles[bit / 8] |= 1 << (bit % 8);
                role.suitable[last].choices[bit] = role.choices.len() as u16;
                role.choices.push(Choice {
                    wants: std::array::from_fn(|side| partners.get(side).map_or(0, |&stock| self.numbers[stock])),
                    bias: units(bias(kind) - ln_tiles[tiles.len() - 1]) as i32,
                    copies: if has_twins { self.fields.field(kind, Measure::Copies, 0) } else { nothing },
                    none_left: if has_twins { self.fields.most as u16 } else { puzzle.reuses().into() },
                    kind: at as u16,
                    sole: if copies == 1 { at as u16 } else { u16::MAX },
                    tile: tile as TileId,
                    effect,
                });
            }
        }
        role
    }
}
