//! Scoring a partial board by what it leaves (see `supply`), one placement at a time.
//!
//! Scores are integers, so they are the same on every machine.

use std::sync::Arc;

use crate::beam::outside::Outside;
use crate::model::pool::TileId;
use crate::model::supply::Supply;
use crate::walk::population::Frontier;
use crate::walk::route::Route;

/// Units of score in a factor of e.
const SCALE: f64 = 4096.0;
/// The logarithm of 0. Five of them still fit in an `i32`.
pub const DEAD: i32 = -(1 << 28);
/// A count may fall this far below 0 before its logarithm is looked up.
const MARGIN: usize = 8;

/// The logarithm of one of a row's counts, less what the same tile has taken from it already.
#[derive(Clone, Copy, Debug, Default)]
struct Term {
    place: u32,
    offset: u32,
}

/// What placing one tile, with its sides in given roles, does to a row.
#[derive(Clone, Debug, Default)]
struct Effect {
    bias: i32,
    gains: [Term; 5],
    losses: [Term; 4],
    /// The spare counts that it lowers.
    promises: Vec<u32>,
}

/// What the beams on one route share. A row is the frontier's, then each stock's edges, then each stock's spare ones.
pub struct Guide {
    pub route: Arc<Route>,
    pub frontier: Frontier,
    pub empty_board: Vec<u16>,
    /// By tile, for each way that a step's sides divide into known, open and outer.
    effects: Vec<Vec<Effect>>,
    effects_of: Vec<usize>,
    logarithms: Vec<i32>,
    /// With no border, and where the spare edges begin in a row.
    outside: Option<(Outside, usize)>,
}

impl Guide {
    pub fn new(route: Arc<Route>) -> Self {
        let (frontier, supply) = (Frontier::new(&route), Supply::new(&route.pool));
        let mut empty_board = frontier.empty_board(&route);
        empty_board.extend(supply.stocks.iter().map(|stock| stock.edges));
        empty_board.extend(supply.stocks.iter().map(|stock| stock.spare));
        let most = usize::from(empty_board.iter().fold(1, |most, &count| count.max(most)));
        let logarithms = [DEAD; MARGIN + 1].into_iter().chain((1..=most).map(logarithm)).collect();
        let spare = frontier.width + supply.stocks.len();
        let outside = (!route.pool.puzzle.variants.border).then(|| (Outside::new(&route, &supply), spare));
        let (effects, effects_of) = Default::default();
        let mut guide = Self { route, frontier, empty_board, effects, effects_of, logarithms, outside };
        let mut roles = Vec::new();
        for (depth, step) in guide.route.steps.iter().enumerate() {
            let role = roles.iter().position(|&each| each == (step.known, step.open)).unwrap_or(roles.len());
            if role == roles.len() {
                roles.push((step.known, step.open));
                guide
                    .effects
                    .push((0..guide.route.pool.tiles.len()).map(|tile| guide.effect(&supply, depth, tile)).collect());
            }
            guide.effects_of.push(role);
        }
        guide
    }

    fn effect(&self, supply: &Supply, depth: usize, tile: usize) -> Effect {
        let (pool, step) = (&self.route.pool, &self.route.steps[depth]);
        let (stocks, kind) = (supply.stock_of[tile], pool.kind_of(tile as TileId));
        let edges = |stock: usize| (self.frontier.width + stock) as u32;
        let spare = |stock: usize| edges(stock) + supply.stocks.len() as u32;
        let term = |place: u32, taken: usize| Term { place, offset: (MARGIN - taken) as u32 };
        // The place after the kinds is always 0, so this is the logarithm of 1.
        let nothing = Term { place: pool.kinds.len() as u32, offset: MARGIN as u32 + 1 };
        let turns = if pool.puzzle.strict_rim && pool.tiles[tile].edges.contains(&0) {
            1
        } else {
            pool.kinds[kind].tiles.len()
        };
        let mut effect = Effect { bias: -logarithm(turns), gains: [nothing; 5], ..Effect::default() };
        effect.gains[4] = term(kind as u32, 0);
        for (side, &stock) in stocks.iter().enumerate() {
            effect.losses[side] = term(edges(stock), stocks[..side].iter().filter(|&&each| each == stock).count());
            if step.open.has(side) {
                let partner = spare(supply.stocks[stock].partner);
                effect.gains[side] = term(partner, effect.promises.iter().filter(|&&each| each == partner).count());
                effect.promises.extend([partner, spare(stock)]);
            } else if !step.known.has(side) && !pool.puzzle.variants.border {
                effect.promises.push(spare(stock));
            }
        }
        effect
    }

    /// The tiles that can come next, each with what it adds to the score.
    #[inline]
    pub fn choices<'a>(&'a self, depth: usize, row: &'a [u16]) -> impl Iterator<Item = (TileId, i32)> {
        let effects = &self.effects[self.effects_of[depth]];
        let value = move |term: &Term| self.logarithms[usize::from(row[term.place as usize]) + term.offset as usize];
        let outside = self.outside_at(depth);
        self.frontier.candidates(&self.route, depth, row).map(move |entry| {
            let Effect { bias, gains, losses, .. } = &effects[usize::from(entry.tile)];
            // Never quite 0: only `place` declares a board dead for what lies outside.
            let weight =
                |(outside, spare): &(Outside, usize)| outside.weight(depth, entry.tile.into(), &row[*spare..]) + 1e-3;
            let bias = bias + outside.map_or(0, |outside| (libm::log(weight(outside)) * SCALE) as i32);
            (entry.tile, bias + gains.iter().map(value).sum::<i32>() - losses.iter().map(value).sum::<i32>())
        })
    }

    fn outside_at(&self, depth: usize) -> Option<&(Outside, usize)> {
        self.outside.as_ref().filter(|(outside, _)| outside.is_at_rim(depth))
    }

    /// False if the row has promised more than it has.
    #[inline]
    pub fn place(&self, depth: usize, row: &mut [u16], tile: TileId) -> bool {
        let effect = &self.effects[self.effects_of[depth]][usize::from(tile)];
        self.frontier.place(&self.route, depth, row, tile);
        effect.losses.iter().for_each(|term| row[term.place as usize] -= 1);
        effect
            .promises
            .iter()
            .all(|&place| row[place as usize].checked_sub(1).map(|left| row[place as usize] = left).is_some())
            && self.outside_at(depth).is_none_or(|(outside, spare)| outside.has_room(depth, &row[*spare..]))
    }
}

fn logarithm(count: usize) -> i32 {
    (libm::log(count as f64) * SCALE) as i32
}
