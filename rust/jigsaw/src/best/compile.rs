//! Compiling a `Region`: laying out its row, and listing what each tile does to it.
//!
//! All that depends on the variants, the frame or the hints is settled here, so the search only adds and looks up.

use std::collections::BTreeMap;

use crate::best::fields::{Changes, Fields};
use crate::best::region::{Choice, Joint, Region, Role, Step, Term};
use crate::best::rim::{self, Classes};
use crate::best::worth::{Measure, units};
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::{Sides, facing, ring_sides};
use crate::model::rng::mixed;
use crate::model::supply::Supply;
use crate::tuning::SEED_SHAKE;
use crate::walk::route::packed;

/// A kind that has copies in the region.
struct Loose {
    kind: usize,
    copies: i32,
    suits: Classes,
}

struct Compiler<'a> {
    pool: &'a Pool,
    supply: &'a Supply,
    seed: u64,
    loose: Vec<Loose>,
    /// The frame's inward edges are counted apart.
    framed: bool,
    /// By stock, its number here, from 1; and whether it lies on the ring.
    numbers: Vec<u16>,
    on_ring: Vec<bool>,
    fields: Fields,
    region: Region,
}

impl Region {
    /// `order` lists the empty cells of `board`. `None` if the loose pieces cannot fill them and keep the rim.
    /// `seed` shakes the ranking a little.
    pub fn new(pool: &Pool, supply: &Supply, board: &Picture, order: &[usize], seed: u64) -> Option<Self> {
        let mut compiler = Compiler::new(pool, supply, board, seed);
        let surpluses = compiler.surpluses(order)?;
        compiler.number_stocks(board, order, surpluses.iter().map(|&(_, surplus)| surplus).max().unwrap_or(0));
        let roles = compiler.lay_out_steps(board, order);
        compiler.count_empty_row(board, &surpluses);
        compiler.region.roles = roles.into_iter().map(|role| compiler.role(role)).collect();
        let Compiler { region, fields, .. } = compiler;
        let (gains, field_mask, zero) = (fields.gains(), (1 << fields.bits) - 1, fields.most as u32);
        Some(Self { empty_row: fields.row, field_mask, zero, gains, ..region })
    }
}

/// What decides a role: a hinted kind, and the sides that are outer, that face an empty cell, and that face the frame.
type RoleKey = (Option<usize>, [u8; 3]);

impl<'a> Compiler<'a> {
    fn new(pool: &'a Pool, supply: &'a Supply, board: &Picture, seed: u64) -> Self {
        let (puzzle, mut left) = (&pool.puzzle, pool.counts());
        board.iter().flatten().for_each(|&tile| left[pool.kind_of(tile)] -= 1);
        let loose = |kind: usize| {
            let looks = pool.tiles[pool.kinds[kind].tiles.clone()].iter().map(|tile| tile.edges);
            let suits = if pool.kinds[kind].cell.is_some() { 0 } else { rim::suited(puzzle, looks) };
            Loose { kind, copies: left[kind].into(), suits }
        };
        let loose: Vec<Loose> = (0..left.len()).filter(|&kind| left[kind] > 0).map(loose).collect();
        let region = Region { kind_words: loose.len().div_ceil(64), ..Region::default() };
        Self {
            pool,
            supply,
            seed,
            loose,
            framed: puzzle.strict_rim && puzzle.grid.rows.min(puzzle.grid.cols) > 2,
            numbers: vec![0; supply.stocks.len()],
            on_ring: vec![false; supply.stocks.len()],
            fields: Fields::default(),
            region,
        }
    }

    fn hinted_kinds(&self) -> BTreeMap<usize, usize> {
        self.loose.iter().filter_map(|loose| Some((self.pool.kinds[loose.kind].cell?, loose.kind))).collect()
    }

    /// Those that a careless placement could make negative, or `None` if one is already.
    fn surpluses(&self, order: &[usize]) -> Option<Vec<(Classes, i32)>> {
        let (puzzle, hinted) = (&self.pool.puzzle, self.hinted_kinds());
        let free = order.iter().filter(|cell| !hinted.contains_key(cell));
        let cells: Vec<_> = free.map(|&cell| rim::class_of(puzzle, cell)).collect();
        let pieces: Vec<_> = self.loose.iter().flat_map(|loose| vec![loose.suits; loose.copies as usize]).collect();
        let (all, surpluses) = (cells.iter().fold(0, |all, class| all | class), rim::surpluses(&cells, &pieces));
        let can_stray = |set: Classes| pieces.iter().filter(move |&&suits| suits & set != 0 && suits & all & !set != 0);
        // If the same pieces must serve a further class too, the larger set runs short first.
        let is_largest = |set: Classes| {
            let others = pieces.iter().filter(|&suits| suits & set == 0).fold(0, |others, suits| others | suits);
            all & !set & !others == 0
        };
        let at_risk =
            |&&(set, surplus): &&(Classes, isize)| is_largest(set) && can_stray(set).count() as isize > surplus;
        let possible = surpluses.iter().all(|&(_, surplus)| surplus >= 0);
        possible.then(|| surpluses.iter().filter(at_risk).map(|&(set, surplus)| (set, surplus as i32)).collect())
    }

    /// The stock that the piece beyond a side of a cell wants there, if there is one.
    fn wanted_by_neighbour(&self, board: &Picture, cell: usize, side: usize) -> Option<usize> {
        let tile = board[self.pool.puzzle.grid.neighbours(cell)[side]?]?;
        Some(self.partner(self.supply.stock_of[usize::from(tile)][facing(side)]))
    }

    fn partner(&self, stock: usize) -> usize {
        self.supply.stocks[stock].partner
    }

    /// Number the stocks that the region meets, and choose fields wide enough for every count.
    fn number_stocks(&mut self, board: &Picture, order: &[usize], largest_surplus: i32) {
        let (pool, mut edges) = (self.pool, vec![0; self.numbers.len()]);
        let mut met = Vec::new();
        for loose in &self.loose {
            for (nth, tile) in pool.kinds[loose.kind].tiles.clone().enumerate() {
                let ring = ring_sides(pool.tiles[tile].edges).filter(|_| pool.puzzle.has_frame());
                for (side, &stock) in self.supply.stock_of[tile].iter().enumerate() {
                    self.on_ring[stock] |= ring.is_some_and(|(on, back)| side == on || side == back);
                    met.push((stock, if nth == 0 { loose.copies } else { 0 }));
                }
            }
        }
        let sides = order.iter().flat_map(|&cell| (0..4).map(move |side| (cell, side)));
        met.extend(sides.filter_map(|(cell, side)| Some((self.wanted_by_neighbour(board, cell, side)?, 1))));
        let (mut count, mut most) = (1, largest_surplus);
        for (stock, times) in met {
            let pair = stock.min(self.partner(stock));
            edges[pair] += times;
            most = most.max(edges[pair]);
            for stock in [stock, self.partner(stock)] {
                if self.numbers[stock] == 0 {
                    (self.numbers[stock], count) = (count as u16, count + 1);
                }
            }
        }
        let outer: usize = order.iter().map(|&cell| pool.puzzle.grid.outer_sides(cell).len()).sum();
        let outside = if pool.puzzle.variants.border { 0.0 } else { outer as f64 / f64::from(count) };
        self.fields = Fields::new(self.loose.len(), self.numbers.len().max(pool.kinds.len()), count, most, outside);
        let region = &mut self.region;
        region.releases = vec![Vec::new(); 2 * count as usize];
        region.carriers = vec![[0; 4]; count as usize * region.kind_words];
        for (at, loose) in self.loose.iter().enumerate() {
            for (side, &stock) in self.supply.stock_of[pool.kinds[loose.kind].tiles.start].iter().enumerate() {
                region.carriers[usize::from(self.numbers[stock]) * region.kind_words + at / 64][side] |= 1 << (at % 64);
            }
        }
    }

    /// The side on which a frame cell or piece with these outer sides faces inward.
    fn inward(&self, outer: Sides) -> Sides {
        if self.framed && outer.len() == 1 { outer.turned(2) } else { Sides(0) }
    }

    /// Returns the roles that the steps name. A field of the frontier is used again once its joint is closed.
    fn lay_out_steps(&mut self, board: &Picture, order: &[usize]) -> Vec<RoleKey> {
        let (puzzle, hinted) = (&self.pool.puzzle, self.hinted_kinds());
        let (mut open, mut vacant, mut roles) = (BTreeMap::new(), Vec::new(), Vec::new());
        for &cell in order {
            let (outer, neighbours) = (puzzle.grid.outer_sides(cell), puzzle.grid.neighbours(cell));
            let wanted: [_; 4] = std::array::from_fn(|side| self.wanted_by_neighbour(board, cell, side));
            let earlier: [_; 4] = std::array::from_fn(|side| open.remove(&(cell, side)));
            vacant.extend(earlier.into_iter().flatten().map(|(bit, _)| bit));
            let filled = Sides::such_that([0, 1, 2, 3], |side| wanted[side].is_some() || earlier[side].is_some());
            let joint = |side: usize| Joint {
                side,
                bit: earlier[side].map_or(0, |(bit, _)| bit),
                fixed: wanted[side].map_or(0, |stock| self.numbers[stock].into()),
                ready: earlier[side].map_or(0, |(_, ready)| ready),
                inward: self.inward(outer).has(side),
            };
            let joints = filled.iter().map(joint).collect();
            let (empty, mut to_frame, mut later) = (Sides(15 & !outer.0 & !filled.0), 0, Vec::new());
            for (side, other) in empty.iter().filter_map(|side| Some((side, neighbours[side]?))) {
                let bit = vacant.pop().unwrap_or_else(|| self.fields.push(&[0]));
                open.insert((other, facing(side)), (bit, self.region.steps.len() + 1));
                later.push((side, bit));
                to_frame |= u8::from(self.inward(puzzle.grid.outer_sides(other)).has(facing(side))) << side;
            }
            let key = (hinted.get(&cell).copied(), [outer.0, empty.0, to_frame]);
            let role = roles.iter().position(|&each| each == key).unwrap_or_else(|| {
                roles.push(key);
                roles.len() - 1
            });
            self.region.steps.push(Step {
                cell,
                role,
                class: if key.0.is_some() { 0 } else { rim::class_of(puzzle, cell) },
                joints,
                later,
            });
        }
        let twins = self.loose.iter().filter(|loose| loose.copies > 1);
        self.fields.apply(twins.map(|loose| (loose.kind, Measure::Copies, loose.copies)).collect());
        self.region.state_words = self.fields.end_word();
        roles
    }

    /// Add to `changes` that so many more edges of a stock are spare.
    fn spare(&self, changes: &mut Changes, stock: usize, inward: bool, more: i32) {
        let partner = self.partner(stock);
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
    fn copies(&self, changes: &mut Changes, tile: usize, on_rim: Sides, more: i32) {
        let zeros = Sides::zeros(self.pool.tiles[tile].edges);
        for (side, &stock) in self.supply.stock_of[tile].iter().enumerate() {
            if !(self.pool.puzzle.strict_rim && zeros.has(side)) {
                let inward = self.inward(zeros).has(side);
                changes.push((stock, if inward { Measure::Inward } else { Measure::Edges }, more));
                self.spare(changes, stock, inward, if on_rim.has(side) { 0 } else { more });
            }
        }
    }

    fn count_empty_row(&mut self, board: &Picture, surpluses: &[(Classes, i32)]) {
        let (pool, mut changes) = (self.pool, Changes::new());
        for &Loose { kind, copies, .. } in &self.loose {
            self.copies(&mut changes, pool.kinds[kind].tiles.start, Sides(0), copies);
        }
        // With zeros to spare, the rim is a promise like any other.
        let mut rim_stocks = [None; 4];
        for tile in self.loose.iter().flat_map(|loose| pool.kinds[loose.kind].tiles.clone()) {
            let zeros = Sides::zeros(pool.tiles[tile].edges).iter();
            let promised = pool.puzzle.variants.border && !pool.puzzle.strict_rim;
            zeros.filter(|_| promised).for_each(|side| rim_stocks[side] = Some(self.supply.stock_of[tile][side]));
        }
        for (step, side) in self.region.steps.iter().flat_map(|step| (0..4).map(move |side| (step, side))) {
            let outer = pool.puzzle.grid.outer_sides(step.cell);
            let by_rim = rim_stocks[side].filter(|_| outer.has(side));
            if let Some(stock) = self.wanted_by_neighbour(board, step.cell, side).or(by_rim) {
                self.spare(&mut changes, stock, self.inward(outer).has(side), -1);
            }
        }
        self.fields.apply(changes);
        self.region.guards =
            surpluses.iter().map(|&(set, surplus)| (set, self.fields.push(&[surplus as u64]))).collect();
        for (stock, inward) in (0..self.numbers.len()).flat_map(|stock| [(stock, false), (stock, true)]) {
            let is_met = self.numbers[stock] > 0 && (!inward || self.framed && !self.on_ring[stock]);
            if is_met {
                let mut changes = Changes::new();
                self.spare(&mut changes, stock, inward, 1);
                self.region.releases[2 * usize::from(self.numbers[stock]) + usize::from(inward)] =
                    self.fields.terms(&mut changes);
            }
        }
    }

    fn role(&mut self, (hinted, sides): RoleKey) -> Role {
        let (pool, [outer, empty, to_frame]) = (self.pool, sides.map(Sides));
        let mut role = Role { kinds: vec![[0; 4]; self.region.kind_words], ..Role::default() };
        role.choices_of.resize(self.loose.len(), [0; 4]);
        let (mut terms, mut changes) = (Vec::new(), Changes::new());
        for at in 0..self.loose.len() {
            let Loose { kind, copies, suits } = self.loose[at];
            let belongs = hinted.map_or(pool.kinds[kind].cell.is_none(), |hinted| hinted == kind);
            let tiles = pool.kinds[kind].tiles.clone();
            for tile in tiles.clone().filter(|&tile| belongs && pool.puzzle.suits_rim(pool.tiles[tile].edges, outer)) {
                let stocks = self.supply.stock_of[tile];
                changes.clear();
                changes.extend((copies > 1).then_some((kind, Measure::Copies, -1)));
                self.copies(&mut changes, tile, if pool.puzzle.variants.border { outer } else { Sides(0) }, -1);
                empty
                    .iter()
                    .for_each(|side| self.spare(&mut changes, self.partner(stocks[side]), to_frame.has(side), -1));
                terms.push(self.fields.terms(&mut changes));
                let shaken = SEED_SHAKE * f64::from(mixed(self.seed ^ kind as u64) as u8) / 256.0;
                role.kinds[at / 64][tile - tiles.start] |= 1 << (at % 64);
                role.choices_of[at][tile - tiles.start] = role.choices.len() as u16;
                role.choices.push(Choice {
                    stocks: packed(stocks.map(|stock| self.numbers[stock])),
                    wants: stocks.map(|stock| self.numbers[self.partner(stock)]),
                    bias: units(shaken - libm::log(tiles.len() as f64)) as i32,
                    copies: self.fields.start(kind, Measure::Copies),
                    kind: at as u16,
                    tile: tile as TileId,
                    suits,
                });
            }
        }
        role.terms_each = terms.iter().map(Vec::len).max().unwrap_or(0);
        let padded =
            |terms: Vec<Term>| terms.into_iter().chain(std::iter::repeat(Term::default())).take(role.terms_each);
        role.terms = terms.into_iter().flat_map(padded).collect();
        role.index(Sides(15 & !outer.0 & !empty.0));
        role
    }
}
