//! Compiling a `Region`: its loose pieces, its moves and its row.
//!
//! All that depends on the variants, the frame or the hints is settled here, so the search only adds and looks up.

use tilewright_control::{OutOfMemory, Zeroed};
use tilewright_vector::LINE;

use crate::beam::fields::Fields;
use crate::beam::region::{NO_SIDE, Placing, Region, WINDOW, Want};
use crate::beam::tiles::{GROUP, tile_bit};
use crate::beam::worth::{Measure, Prices};
use crate::model::grid::{BOTTOM, RIGHT, Sides, facing};
use crate::model::network::Network;
use crate::model::pool::{Picture, Pool, TileId};
use crate::model::puzzle::ring_sides;
use crate::model::rim::{self, Classes, Deal};
use crate::model::supply::Supply;
use crate::tuning::FARTHEST_LOOK;

/// Both cells of each mismatched joint.
pub fn mismatched_joints(pool: &Pool, board: &Picture) -> Vec<[usize; 2]> {
    let mismatch = |(cell, side): (usize, usize)| {
        let other = pool.puzzle.grid.neighbours(cell)[side]?;
        (pool.joint(board[cell]?, side) != pool.joint(board[other]?, facing(side))).then_some([cell, other])
    };
    (0..board.len()).flat_map(|cell| [(cell, RIGHT), (cell, BOTTOM)]).filter_map(mismatch).collect()
}

/// A kind that has copies left.
#[derive(Clone, Copy)]
pub struct Loose {
    pub kind: usize,
    pub copies: usize,
    class: Classes,
}

/// What decides a role: a hinted kind, and the sides that are outer, blank, facing an empty cell, and facing the frame.
pub type RoleKey = (Option<usize>, [Sides; 4]);

pub struct Compiler<'a> {
    pub pool: &'a Pool,
    pub supply: &'a Supply,
    around: Picture,
    /// By cell, the kind that a hint holds there.
    hinted: Vec<Option<usize>>,
    pub loose: Vec<Loose>,
    /// By stock, its number here, from 1; and whether it lies on the ring.
    pub numbers: Vec<u16>,
    pub on_ring: Vec<bool>,
    pub fields: Fields,
}

impl Region {
    /// The empty cells of `board`, to be filled in about that `order`. `bias` is added to the worth of placing a kind.
    pub fn new(
        (pool, supply): (&Pool, &Supply),
        board: Picture,
        order: &[usize],
        prices: Prices,
        bias: impl Fn(usize) -> f64,
    ) -> Result<Self, OutOfMemory> {
        let mut compiler = Compiler::new(pool, supply, board);
        let order = compiler.with_hints_early(order);
        let free: Vec<usize> = order.iter().copied().filter(|&cell| compiler.hinted[cell].is_none()).collect();
        let unhinted = compiler.loose.iter().filter(|loose| pool.kinds[loose.kind].cell.is_none());
        let copies = unhinted.map(|loose| (pool.tiles[pool.kinds[loose.kind].tiles.start].edges, loose.copies));
        let deal = Deal::new(&pool.puzzle, &free, copies);
        let mut surpluses = deal.surpluses();
        let can_keep_rim = surpluses.iter().all(|&(_, surplus, _)| surplus >= 0);
        surpluses.retain(|&(_, surplus, wanted_elsewhere)| {
            (0..wanted_elsewhere.min(free.len()) as isize).contains(&surplus)
        });

        let groups = compiler.loose.len().div_ceil(GROUP).max(1);
        let largest_surplus = surpluses.iter().map(|each| each.1).max().unwrap_or(0);
        // The row's length shows only once it is laid out, so that may take a second try.
        let mut may_be_small = true;
        let (stocks, moves, keys, state_bytes, releases) = loop {
            let stocks = compiler.number_stocks(&order, groups, largest_surplus, may_be_small);
            let (mut moves, keys) = compiler.moves(&order);
            let twins = compiler.loose.iter().filter(|loose| loose.copies > 1 && !pool.puzzle.reuses());
            compiler.fields.count(twins.map(|loose| (loose.kind, Measure::Copies, loose.copies as i32)).collect());
            let state_bytes = compiler.fields.row.len();
            for &(set, surplus, _) in &surpluses {
                let at = compiler.fields.push(surplus as i32);
                let free = moves.iter_mut().filter(|each| compiler.hinted[each.cell].is_none()).zip(&deal.needs);
                free.filter(|&(_, need)| need & !set != 0).for_each(|(each, _)| each.guards.push((set, at)));
            }
            compiler.count_empty_row(&order);
            let releases = compiler.releases(stocks);
            if !compiler.fields.is_small || compiler.fields.row.len() <= WINDOW {
                break (stocks, moves, keys, state_bytes, releases);
            }
            may_be_small = false;
        };
        let roles = keys.into_iter().map(|(key, cell)| compiler.role(key, cell, &bias)).collect();
        let (carriers, outside) =
            (compiler.carriers(stocks, groups)?, compiler.unjoined(&order) as f64 / stocks as f64);
        let Compiler { around, loose, fields, .. } = compiler;
        let (is_small, (empty_row, gains)) = (fields.is_small, fields.finish(outside, prices));
        Ok(Self {
            mismatches: can_keep_rim.then(|| mismatched_joints(pool, &around).len()),
            classes: loose.iter().map(|loose| loose.class).collect(),
            prices: prices.in_units(),
            around,
            moves,
            roles,
            empty_row,
            is_small,
            state_bytes,
            gains,
            releases,
            carriers,
            groups,
        })
    }
}

impl<'a> Compiler<'a> {
    /// A hinted piece that can lie in only one way is put in place, so that its neighbours' needs count from the start.
    fn new(pool: &'a Pool, supply: &'a Supply, mut around: Picture) -> Self {
        let (puzzle, mut left, mut hinted) = (&pool.puzzle, pool.counts(), vec![None; around.len()]);
        for (kind, cell) in pool.kinds.iter().enumerate().filter_map(|(kind, each)| Some((kind, each.cell?))) {
            let mut suiting = pool.kinds[kind].tiles.clone().filter(|&tile| puzzle.suits(pool.tiles[tile].edges, cell));
            if let (Some(tile), None) = (suiting.next(), suiting.next()) {
                around[cell] = Some(tile as TileId);
            }
            hinted[cell] = Some(kind);
        }
        around.iter().flatten().for_each(|&tile| left[pool.kind_of(tile)] -= 1);
        let loose = |(kind, &copies): (usize, &u16)| {
            let first = pool.tiles[pool.kinds[kind].tiles.clone()].first().filter(|_| copies > 0)?;
            Some(Loose { kind, copies: copies.into(), class: rim::class_of(puzzle, first.edges) })
        };
        let mut loose: Vec<Loose> = left.iter().enumerate().filter_map(loose).collect();
        // The tiles that suit a cell then lie in few groups.
        loose.sort_by_key(|loose| loose.class);
        let (numbers, on_ring) = (vec![0; supply.stocks.len()], vec![false; supply.stocks.len()]);
        Self { pool, supply, around, hinted, loose, numbers, on_ring, fields: Fields::default() }
    }

    /// The empty cells. A hinted piece that may turn comes right after its first neighbour, so that the others must suit it.
    fn with_hints_early(&self, order: &[usize]) -> Vec<usize> {
        let mut order: Vec<usize> = order.iter().copied().filter(|&cell| self.around[cell].is_none()).collect();
        let mut turns = vec![usize::MAX; self.around.len()];
        order.iter().enumerate().for_each(|(at, &cell)| turns[cell] = 2 * at);
        order.sort_by_key(|&cell| {
            let neighbours = self.pool.puzzle.grid.neighbours(cell).into_iter().filter(|_| self.hinted[cell].is_some());
            neighbours.flatten().map(|other| turns[other].saturating_add(1)).fold(turns[cell], usize::min)
        });
        order
    }

    /// The stock that the piece beyond a side of a cell wants there, if it lies outside the region.
    pub fn wanted_from_outside(&self, cell: usize, side: usize) -> Option<usize> {
        let tile = self.around[self.pool.puzzle.grid.neighbours(cell)[side]?]?;
        Some(self.partner(self.supply.stock_of[usize::from(tile)][facing(side)]))
    }

    pub fn partner(&self, stock: usize) -> usize {
        self.supply.stocks[stock].partner
    }

    /// The loose pieces' edges that will be in no joint and need not be the rim's.
    fn unjoined(&self, order: &[usize]) -> usize {
        let (puzzle, pieces) = (&self.pool.puzzle, self.loose.iter().map(|loose| loose.copies).sum::<usize>());
        let outer = |cell: usize| if puzzle.variants.border { 0 } else { puzzle.grid.outer_sides(cell).len() };
        let free: usize = order.iter().map(|&cell| outer(cell) + puzzle.grid.blank_sides(cell).len()).sum();
        free + 4 * pieces.saturating_sub(order.len())
    }

    /// Number the stocks that the region meets, and choose fields wide enough for every count. Returns how many numbers.
    fn number_stocks(&mut self, order: &[usize], groups: usize, largest_surplus: isize, may_be_small: bool) -> usize {
        self.numbers.fill(0);
        let (pool, mut edges, mut met) = (self.pool, vec![0; self.numbers.len()], Vec::new());
        for loose in &self.loose {
            for (nth, tile) in pool.kinds[loose.kind].tiles.clone().enumerate() {
                let ring = ring_sides(pool.tiles[tile].edges).filter(|_| pool.puzzle.has_frame());
                for (side, &stock) in self.supply.stock_of[tile].iter().enumerate() {
                    self.on_ring[stock] |= ring.is_some_and(|(on, back)| side == on || side == back);
                    met.push((stock, if nth == 0 && !pool.puzzle.reuses() { loose.copies } else { 0 }));
                }
            }
        }
        let sides = order.iter().flat_map(|&cell| (0..4).map(move |side| (cell, side)));
        met.extend(sides.filter_map(|(cell, side)| Some((self.wanted_from_outside(cell, side)?, 1))));
        let (mut count, mut most) = (1, largest_surplus as usize);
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
        let owners = self.numbers.len().max(pool.kinds.len());
        self.fields = Fields::new((self.loose.len(), groups * GROUP / 8), owners, count, most as i32, may_be_small);
        count as usize
    }

    fn carriers(&self, stocks: usize, groups: usize) -> Result<Zeroed, OutOfMemory> {
        let mut carriers = Zeroed::exact(4 * stocks * groups * LINE)?;
        let bytes = &mut *carriers;
        bytes[..4 * groups * LINE].fill(u8::MAX);
        for (at, loose) in self.loose.iter().enumerate() {
            for (nth, tile) in self.pool.kinds[loose.kind].tiles.clone().enumerate() {
                for (side, &stock) in self.supply.stock_of[tile].iter().enumerate() {
                    let (line, bit) =
                        ((4 * usize::from(self.numbers[stock]) + side) * groups + at / GROUP, tile_bit(at, nth));
                    bytes[line * LINE + bit / 8] |= 1 << (bit % 8);
                }
            }
        }
        Ok(carriers)
    }

    /// Is there a frame with cells inside it?
    pub fn counts_inward_apart(&self) -> bool {
        self.pool.puzzle.has_frame() && self.pool.puzzle.grid.rows.min(self.pool.puzzle.grid.cols) > 2
    }

    /// The side on which a frame cell or piece with these outer sides faces inward.
    pub fn inward(&self, outer: Sides) -> Sides {
        if outer.len() == 1 && self.counts_inward_apart() { outer.turned(2) } else { Sides(0) }
    }

    /// With the roles that they name, and a cell that has each.
    fn moves(&mut self, order: &[usize]) -> (Vec<Placing>, Vec<(RoleKey, usize)>) {
        let (grid, network) = (&self.pool.puzzle.grid, Network::new(&self.pool.puzzle.grid, order));
        let (slots, count) = network.numbered_slots();
        let (fields, nothing): (Vec<u16>, _) = ((0..count).map(|_| self.fields.push(0)).collect(), self.fields.nothing);
        let any = Want { side: 0, at: nothing, fixed: 0, side_in_hand: NO_SIDE, inward: false };
        let (mut moves, mut keys) = (Vec::<Placing>::new(), Vec::new());
        for (step, slots) in network.steps.iter().zip(slots) {
            let (cell, outer) = (step.cell, grid.outer_sides(step.cell));
            let field = |side: usize| slots[side].map_or(nothing, |slot| fields[slot]);
            let (mut wants, mut joints) = ([any; 4], 0);
            for side in 0..4 {
                let fixed = self.wanted_from_outside(cell, side).map_or(0, |stock| self.numbers[stock].into());
                if fixed > 0 || step.known.has(side) {
                    wants[joints] = Want { side, at: field(side), fixed, inward: self.inward(outer).has(side), ..any };
                    joints += 1;
                }
            }
            // A field that falls vacant is cleared, so that boards with the same future have the same row.
            let vacated = step.known.iter().map(field).filter(|&at| step.open.iter().all(|side| field(side) != at));
            let writes = vacated.map(|at| (at, NO_SIDE)).chain(step.open.iter().map(|side| (field(side), side)));
            let faces_frame = |side: usize| {
                let other = grid.neighbours(cell)[side].filter(|_| step.open.has(side));
                other.is_some_and(|other| self.inward(grid.outer_sides(other)).has(facing(side)))
            };
            let sides = [outer, grid.blank_sides(cell), step.open, Sides::such_that([0, 1, 2, 3], faces_frame)];
            let key = (self.hinted[cell], sides);
            let role = keys.iter().position(|each: &(RoleKey, _)| each.0 == key).unwrap_or(keys.len());
            keys.extend((role == keys.len()).then_some((key, cell)));
            moves.push(Placing {
                cell,
                role,
                wants,
                joints,
                writes: writes.collect(),
                guards: Vec::new(),
                ahead: None,
            });
        }
        for depth in 0..moves.len() {
            let last_filled =
                |at: usize| network.steps[at].known.iter().map(|side| network.steps[at].neighbours[side]).max();
            // A cell with a single neighbour is seldom stuck, so it is worth a look only if it is the next.
            let is_hemmed_in = |&at: &usize| {
                last_filled(at).is_some_and(|last| usize::from(last) <= depth)
                    && (moves[at].joints > 1 || at == depth + 1)
            };
            moves[depth].ahead = (depth + 1..moves.len()).take(FARTHEST_LOOK).find(is_hemmed_in).map(|at| {
                let (Placing { role, wants, joints, .. }, step) = (&moves[at], &network.steps[at]);
                let is_in_hand = |want: Want| want.at != nothing && usize::from(step.neighbours[want.side]) == depth;
                let in_hand = |want: Want| Want { at: nothing, side_in_hand: facing(want.side), ..want };
                (*role, wants.map(|want| if is_in_hand(want) { in_hand(want) } else { want }), *joints)
            });
        }
        (moves, keys)
    }
}
