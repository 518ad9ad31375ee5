//! Compiling a `Region`: laying out its row, and listing what each tile does to it.
//!
//! All that depends on the variants, the frame or the hints is settled here, so the search only adds and looks up.

use std::collections::BTreeMap;

use crate::best::region::{Choice, Region, Role, Step, Term, lanes};
use crate::best::rim::{self, Classes};
use crate::best::worth::{MEASURES, Measure, units};
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::{Sides, facing, ring_sides};
use crate::model::rng::mixed;
use crate::model::supply::Supply;
use crate::tuning::SEED_SHAKE;
use crate::walk::route::packed;

/// Changes to counts, each known by its measure and its stock or kind.
type Changes = Vec<(Measure, usize, i32)>;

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
    most: i32,
    outside: f64,
    next_bit: u32,
    /// By stock or kind, and by measure: the count's field, or 0.
    fields: Vec<[u32; MEASURES]>,
    worths: [Vec<f64>; MEASURES],
    tables: BTreeMap<(Measure, i32), u16>,
    region: Region,
}

impl Region {
    /// `order` lists the empty cells of `board`. `None` if the loose pieces cannot fill them and keep the rim.
    /// `seed` shakes the ranking a little.
    pub fn new(pool: &Pool, supply: &Supply, board: &Picture, order: &[usize], seed: u64) -> Option<Self> {
        let mut compiler = Compiler::new(pool, supply, board, order, seed);
        let surpluses = compiler.surpluses(order)?;
        compiler.number_stocks(board, order, surpluses.iter().map(|&(_, surplus)| surplus).max().unwrap_or(0));
        let roles = compiler.lay_out_steps(board, order);
        compiler.count_empty_row(board, &surpluses);
        compiler.region.roles = roles.into_iter().map(|role| compiler.role(role)).collect();
        let Compiler { mut region, next_bit, .. } = compiler;
        region.empty_row.resize(next_bit.div_ceil(64) as usize, 0);
        Some(region)
    }
}

/// What decides a role: a hinted kind, and the sides that are outer, that face an empty cell, and that face the frame.
type RoleKey = (Option<usize>, [u8; 3]);

impl<'a> Compiler<'a> {
    fn new(pool: &'a Pool, supply: &'a Supply, board: &Picture, order: &[usize], seed: u64) -> Self {
        let (puzzle, mut left) = (&pool.puzzle, pool.counts());
        board.iter().flatten().for_each(|&tile| left[pool.kind_of(tile)] -= 1);
        let loose = |kind: usize| {
            let looks = pool.tiles[pool.kinds[kind].tiles.clone()].iter().map(|tile| tile.edges);
            let suits = if pool.kinds[kind].cell.is_some() { 0 } else { rim::suited(puzzle, looks) };
            Loose { kind, copies: left[kind].into(), suits }
        };
        let loose: Vec<Loose> = (0..left.len()).filter(|&kind| left[kind] > 0).map(loose).collect();
        let kind_words = loose.len().div_ceil(64);
        let mut empty_row = vec![0; kind_words];
        (0..loose.len()).for_each(|kind| empty_row[kind / 64] |= 1 << (kind % 64));
        let region = Region {
            steps: Vec::with_capacity(order.len()),
            roles: Vec::new(),
            empty_row,
            kind_words,
            state_words: 0,
            field_bits: 0,
            zero: 0,
            gains: Vec::new(),
            releases: Vec::new(),
            carriers: Vec::new(),
            guards: Vec::new(),
        };
        Self {
            pool,
            supply,
            seed,
            loose,
            framed: puzzle.strict_rim && puzzle.grid.rows.min(puzzle.grid.cols) > 2,
            numbers: vec![0; supply.stocks.len()],
            on_ring: vec![false; supply.stocks.len()],
            most: 0,
            outside: 0.0,
            next_bit: 64 * kind_words as u32,
            fields: vec![[0; MEASURES]; supply.stocks.len().max(pool.kinds.len())],
            worths: Default::default(),
            tables: BTreeMap::new(),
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
        let mut count = 1;
        for (stock, times) in met {
            let pair = stock.min(self.partner(stock));
            edges[pair] += times;
            self.most = self.most.max(edges[pair]);
            for stock in [stock, self.partner(stock)] {
                if self.numbers[stock] == 0 {
                    (self.numbers[stock], count) = (count as u16, count + 1);
                }
            }
        }
        self.most = self.most.max(largest_surplus);
        if !pool.puzzle.variants.border {
            let outer: usize = order.iter().map(|&cell| pool.puzzle.grid.outer_sides(cell).len()).sum();
            self.outside = outer as f64 / f64::from(count);
        }
        let region = &mut self.region;
        (region.field_bits, region.zero) = ((2 * self.most).max(count).ilog2() + 1, self.most as u64);
        region.gains = vec![0; 1 << region.field_bits];
        region.releases = vec![Default::default(); count as usize];
        region.carriers = vec![0; count as usize * region.kind_words];
        for (at, loose) in self.loose.iter().enumerate() {
            for &stock in self.supply.stock_of[pool.kinds[loose.kind].tiles.clone()].as_flattened() {
                region.carriers[usize::from(self.numbers[stock]) * region.kind_words + at / 64] |= 1 << (at % 64);
            }
        }
    }

    fn new_field(&mut self, value: u64) -> u32 {
        let bits = self.region.field_bits;
        let bit = if self.next_bit % 64 + bits > 64 { self.next_bit.next_multiple_of(64) } else { self.next_bit };
        self.next_bit = bit + bits;
        self.region.empty_row.resize(bit as usize / 64 + 1, 0);
        self.region.empty_row[bit as usize / 64] |= value << (bit % 64);
        bit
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
            let earlier: Vec<_> = (0..4).filter_map(|side| Some((side, open.remove(&(cell, side))?))).collect();
            vacant.extend(earlier.iter().map(|&(_, bit)| bit));
            let is_filled = |side: usize| wanted[side].is_some() || earlier.iter().any(|each| each.0 == side);
            let filled = Sides::such_that([0, 1, 2, 3], is_filled);
            let (empty, mut to_frame, mut later) = (Sides(15 & !outer.0 & !filled.0), 0, Vec::new());
            for (side, other) in empty.iter().filter_map(|side| Some((side, neighbours[side]?))) {
                let bit = vacant.pop().unwrap_or_else(|| self.new_field(0));
                open.insert((other, facing(side)), bit);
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
                filled,
                filled_mask: lanes(filled),
                fixed: packed(wanted.map(|stock| stock.map_or(0, |stock| self.numbers[stock]))),
                earlier,
                later,
                inward: self.inward(outer),
            });
        }
        for at in 0..self.loose.len() {
            if self.loose[at].copies > 1 {
                self.field(Measure::Copies, self.loose[at].kind);
            }
        }
        self.next_bit = self.next_bit.next_multiple_of(64);
        self.region.state_words = self.next_bit as usize / 64;
        roles
    }

    /// Add to `changes` that so many more edges of a stock are spare.
    fn spare(&self, changes: &mut Changes, stock: usize, inward: bool, more: i32) {
        let partner = self.partner(stock);
        if inward {
            changes.push((Measure::SpareInward, stock, more));
            self.spare(changes, partner, false, -more);
        } else if partner == stock {
            changes.push((Measure::Spare, stock, more));
        } else {
            let excess =
                if self.on_ring[stock] || self.on_ring[partner] { Measure::RingExcess } else { Measure::Excess };
            changes.push((Measure::SpareHalves, stock, more));
            changes.push((excess, stock.min(partner), if stock < partner { more } else { -more }));
        }
    }

    /// Add to `changes` that so many more copies of a tile's piece are loose. The edges in `on_rim` were never spare.
    fn copies(&self, changes: &mut Changes, tile: usize, on_rim: Sides, more: i32) {
        let zeros = Sides::zeros(self.pool.tiles[tile].edges);
        for (side, &stock) in self.supply.stock_of[tile].iter().enumerate() {
            if !(self.pool.puzzle.strict_rim && zeros.has(side)) {
                let inward = self.inward(zeros).has(side);
                changes.push((if inward { Measure::Inward } else { Measure::Edges }, stock, more));
                self.spare(changes, stock, inward, if on_rim.has(side) { 0 } else { more });
            }
        }
    }

    fn field(&mut self, measure: Measure, owner: usize) -> u32 {
        if self.fields[owner][measure as usize] == 0 {
            self.fields[owner][measure as usize] = self.new_field(self.region.zero);
        }
        self.fields[owner][measure as usize]
    }

    fn count_empty_row(&mut self, board: &Picture, surpluses: &[(Classes, i32)]) {
        let (pool, mut changes) = (self.pool, Changes::new());
        for &Loose { kind, copies, .. } in &self.loose {
            self.copies(&mut changes, pool.kinds[kind].tiles.start, Sides(0), copies);
            changes.extend((copies > 1).then_some((Measure::Copies, kind, copies)));
        }
        // With zeros to spare, the rim is a promise like any other.
        let mut rim_stocks = [None; 4];
        for tile in self.loose.iter().flat_map(|loose| pool.kinds[loose.kind].tiles.clone()) {
            let zeros = Sides::zeros(pool.tiles[tile].edges).iter();
            let promised = pool.puzzle.variants.border && !pool.puzzle.strict_rim;
            zeros.filter(|_| promised).for_each(|side| rim_stocks[side] = Some(self.supply.stock_of[tile][side]));
        }
        for (step, side) in self.region.steps.iter().flat_map(|step| (0..4).map(move |side| (step, side))) {
            let by_rim = rim_stocks[side].filter(|_| pool.puzzle.grid.outer_sides(step.cell).has(side));
            if let Some(stock) = self.wanted_by_neighbour(board, step.cell, side).or(by_rim) {
                self.spare(&mut changes, stock, step.inward.has(side), -1);
            }
        }
        for (measure, owner, change) in changes {
            let bit = self.field(measure, owner);
            let word = &mut self.region.empty_row[bit as usize / 64];
            *word = word.wrapping_add_signed(i64::from(change) << (bit % 64));
        }
        self.region.guards = surpluses.iter().map(|&(set, surplus)| (set, self.new_field(surplus as u64))).collect();
        for (stock, inward) in (0..self.numbers.len()).flat_map(|stock| [(stock, false), (stock, true)]) {
            let is_met = self.numbers[stock] > 0 && (!inward || self.framed && !self.on_ring[stock]);
            if is_met {
                let mut changes = Changes::new();
                self.spare(&mut changes, stock, inward, 1);
                self.region.releases[usize::from(self.numbers[stock])][usize::from(inward)] = self.terms(&mut changes);
            }
        }
    }

    /// One for each count that changes.
    fn terms(&mut self, changes: &mut Changes) -> Vec<Term> {
        changes.sort_unstable();
        let counts = changes.chunk_by(|one, other| (one.0, one.1) == (other.0, other.1));
        let summed = counts.map(|same| (same[0].0, same[0].1, same.iter().map(|each| each.2).sum::<i32>()));
        let term = |(measure, owner, change): (Measure, usize, i32)| Term {
            bit: self.field(measure, owner),
            table: self.table(measure, change),
            change: change as i16,
        };
        summed.filter(|each| each.2 != 0).map(term).collect()
    }

    fn table(&mut self, measure: Measure, change: i32) -> u16 {
        let Self { worths, region, most, outside, .. } = self;
        *self.tables.entry((measure, change)).or_insert_with(|| {
            let worths = &mut worths[measure as usize];
            if worths.is_empty() {
                *worths = measure.worths(*most, *outside);
            }
            let worth = |stored: i32| units(worths[stored.clamp(0, 2 * *most) as usize]);
            let gains = (0..1 << region.field_bits).map(|stored| (worth(stored + change) - worth(stored)) as i32);
            region.gains.extend(gains);
            ((region.gains.len() >> region.field_bits) - 1) as u16
        })
    }

    fn role(&mut self, (hinted, sides): RoleKey) -> Role {
        let (pool, [outer, empty, to_frame]) = (self.pool, sides.map(Sides));
        let mut role = Role { kinds: vec![0; self.region.kind_words], kind_starts: vec![0], ..Role::default() };
        let (mut terms, mut changes) = (Vec::new(), Changes::new());
        for at in 0..self.loose.len() {
            let Loose { kind, copies, suits } = self.loose[at];
            let belongs = hinted.map_or(pool.kinds[kind].cell.is_none(), |hinted| hinted == kind);
            let tiles = pool.kinds[kind].tiles.clone();
            for tile in tiles.clone().filter(|&tile| belongs && pool.puzzle.suits_rim(pool.tiles[tile].edges, outer)) {
                let stocks = self.supply.stock_of[tile];
                changes.clear();
                changes.extend((copies > 1).then_some((Measure::Copies, kind, -1)));
                self.copies(&mut changes, tile, if pool.puzzle.variants.border { outer } else { Sides(0) }, -1);
                empty
                    .iter()
                    .for_each(|side| self.spare(&mut changes, self.partner(stocks[side]), to_frame.has(side), -1));
                terms.push(self.terms(&mut changes));
                let shaken = SEED_SHAKE * f64::from(mixed(self.seed ^ kind as u64) as u8) / 256.0;
                role.kinds[at / 64] |= 1 << (at % 64);
                role.choices.push(Choice {
                    stocks: packed(stocks.map(|stock| self.numbers[stock])),
                    wants: stocks.map(|stock| self.numbers[self.partner(stock)]),
                    bias: units(shaken - libm::log(tiles.len() as f64)) as i32,
                    copies: self.fields[kind][Measure::Copies as usize],
                    kind: at as u16,
                    tile: tile as TileId,
                    suits,
                });
            }
            role.kind_starts.push(role.choices.len() as u16);
        }
        role.terms_each = terms.iter().map(Vec::len).max().unwrap_or(0);
        let padded =
            |terms: Vec<Term>| terms.into_iter().chain(std::iter::repeat(Term::default())).take(role.terms_each);
        role.terms = terms.into_iter().flat_map(padded).collect();
        role.index(Sides(15 & !outer.0 & !empty.0));
        role
    }
}
