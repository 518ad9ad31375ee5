//! The labels that the unused pieces still carry, and how promising that makes a partial board.
//!
//! Edges that can stand in for each other form a *stock*: one label, in the frame (one way round) or inside it, and on
//! one side if pieces do not turn. Suppose the unused pieces were dealt at random from their stocks. If a stock has `n`
//! edges, of which `2m` are not yet promised to the frontier, then a board's expected completions are proportional to
//!
//! ```text
//! product over stocks (n! / m!)  *  product over kinds (tiles ^ copies / copies!)
//! ```
//!
//! So a good board has used up its rare labels, its twins and its symmetric pieces, and left an even choice. One that
//! has promised more of a label than is left is dead, however well its pieces fit so far. `beam` compiles this formula,
//! and bends it for edges that may be left over.

use std::collections::BTreeMap;

use crate::model::logs::ln_sum;
use crate::model::pool::Pool;
use crate::model::puzzle::{Edges, Label, Puzzle, Sides, facing, ring_sides};

/// Where edges lie: inside, leading on round the frame, or leading back; and on which side.
const FAMILIES: usize = 3 * 4;

#[derive(Clone, Copy, Debug)]
pub struct Stock {
    family: usize,
    pub label: Label,
    /// The stock whose edges touch these. It may be this one, or an empty one.
    pub partner: usize,
    pub edges: u16,
    /// Those that the rim does not take.
    spare: u16,
}

#[derive(Debug)]
pub struct Supply {
    pub stocks: Vec<Stock>,
    /// By tile and side.
    pub stock_of: Vec<[usize; 4]>,
}

fn family(puzzle: &Puzzle, edges: Edges, side: usize) -> usize {
    let ring = ring_sides(edges).filter(|_| puzzle.has_frame());
    let place = ring.map_or(0, |(on, back)| usize::from(side == on) + 2 * usize::from(side == back));
    4 * place + if puzzle.variants.turn { 0 } else { side }
}

fn partner_family(puzzle: &Puzzle, family: usize) -> usize {
    4 * [0, 2, 1][family / 4] + if puzzle.variants.turn { 0 } else { facing(family % 4) }
}

impl Supply {
    pub fn new(pool: &Pool) -> Self {
        let puzzle = &pool.puzzle;
        let (mut numbers, mut stocks) = (vec![usize::MAX; puzzle.labels * FAMILIES], Vec::new());
        let mut number = |family: usize, label: Label| {
            let ends = [(family, label), (partner_family(puzzle, family), puzzle.partner(label))];
            let places = ends.map(|(family, label)| usize::from(label) * FAMILIES + family);
            if numbers[places[0]] == usize::MAX {
                let (first, count) = (stocks.len(), if places[0] == places[1] { 1 } else { 2 });
                for (end, &(family, label)) in ends.iter().enumerate().take(count) {
                    numbers[places[end]] = first + end;
                    stocks.push(Stock { family, label, partner: first + count - 1 - end, edges: 0, spare: 0 });
                }
            }
            numbers[places[0]]
        };
        let mut by_side = |edges: Edges| std::array::from_fn(|side| number(family(puzzle, edges, side), edges[side]));
        let stock_of: Vec<[usize; 4]> = pool.tiles.iter().map(|tile| by_side(tile.edges)).collect();
        let of_pieces: Vec<[usize; 4]> = puzzle.pieces.iter().map(|&edges| by_side(edges)).collect();
        of_pieces.as_flattened().iter().for_each(|&stock| stocks[stock].edges += 1);
        for stock in &mut stocks {
            let for_rim =
                if stock.label == 0 && puzzle.variants.border { outer_edges(puzzle, stock.family) } else { 0 };
            stock.spare = usize::from(stock.edges).saturating_sub(for_rim) as u16;
        }
        Self { stocks, stock_of }
    }

    /// The logarithm of the pictures to expect: the labellings of the board that have these stocks, times the chance
    /// that one of them, dealt at random, is made of these very pieces.
    pub fn ln_expected(&self, pool: &Pool) -> f64 {
        let puzzle = &pool.puzzle;
        let mut ln_factorials = vec![0.0; 4 * puzzle.pieces.len() + 1];
        (1..ln_factorials.len()).for_each(|n| ln_factorials[n] = ln_factorials[n - 1] + libm::log(n as f64));
        let ln_factorial = |n: usize| ln_factorials[n];
        let ln_arrangements = |counts: &mut dyn Iterator<Item = usize>| {
            let (all, ln_alike) = counts.fold((0, 0.0), |(all, ln), count| (all + count, ln + ln_factorial(count)));
            ln_factorial(all) - ln_alike
        };

        // Kinds that can take each other's cells, and their counts.
        let (mut ln, mut groups) = (0.0, BTreeMap::<_, Vec<usize>>::new());
        for (at, kind) in pool.kinds.iter().enumerate() {
            let zeros = |id: usize| if puzzle.strict_rim { Sides::zeros(pool.tiles[id].edges).0 } else { 0 };
            ln +=
                kind.count() as f64 * libm::log(kind.tiles.clone().filter(|&id| zeros(id) == 0).count().max(1) as f64);
            if pool.group_of(at) != Pool::HELD {
                groups.entry(kind.tiles.clone().map(zeros).min()).or_default().push(kind.count());
            }
        }
        ln += groups.into_values().map(|counts| ln_arrangements(&mut counts.into_iter())).sum::<f64>();
        for family in 0..FAMILIES {
            let is_dealt = |stock: &&Stock| stock.family == family && !(puzzle.strict_rim && stock.label == 0);
            ln -= ln_arrangements(&mut self.stocks.iter().filter(is_dealt).map(|stock| usize::from(stock.edges)));
            if family <= partner_family(puzzle, family) && self.stocks.iter().any(|stock| stock.family == family) {
                ln += self.ln_labellings(puzzle, family, &ln_factorial);
            }
        }
        ln
    }

    /// The ways to lay one family's stocks, and their partners, on the joints and on the free outer edges.
    fn ln_labellings(&self, puzzle: &Puzzle, family: usize, ln_factorial: &dyn Fn(usize) -> f64) -> f64 {
        let two_families = family != partner_family(puzzle, family);
        let outer = if puzzle.variants.border { 0 } else { outer_edges(puzzle, family) };
        // By the edges of this family that are left outside: the sum, over the labels so far, of 1 / (counts!).
        let mut ways = vec![f64::NEG_INFINITY; outer + 1];
        ways[0] = 0.0;
        let mut all = 0;
        for (at, stock) in self.stocks.iter().enumerate().filter(|(_, stock)| stock.family == family) {
            let (ours, theirs) = (usize::from(stock.spare), usize::from(self.stocks[stock.partner].spare));
            all += ours;
            let choice = |joints: usize| match (stock.partner == at, two_families) {
                (true, _) => (ours - 2 * joints, -ln_factorial(joints) - ln_factorial(ours - 2 * joints)),
                (false, two_families) => {
                    let ln = -ln_factorial(joints) - ln_factorial(ours - joints) - ln_factorial(theirs - joints);
                    // Within one family, either half of a joint may be on either side of it.
                    if two_families {
                        (ours - joints, ln)
                    } else {
                        (ours + theirs - 2 * joints, ln + joints as f64 * std::f64::consts::LN_2)
                    }
                }
            };
            if two_families || at <= stock.partner {
                let most = if stock.partner == at { ours / 2 } else { ours.min(theirs) };
                let choices: Vec<_> =
                    (0..=most).rev().map(choice).take_while(|&(outside, _)| outside <= outer).collect();
                let sum = |total: usize| {
                    ln_sum(choices.iter().filter(|each| each.0 <= total).map(|each| ways[total - each.0] + each.1))
                };
                ways = (0..=outer).map(sum).collect();
            }
        }
        let (joints, rims) = if two_families { (all - outer, 2.0) } else { ((all - outer) / 2, 1.0) };
        ways[outer] + ln_factorial(joints) + rims * ln_factorial(outer)
    }
}

/// The outer edges on which a family's edges can lie.
fn outer_edges(puzzle: &Puzzle, family: usize) -> usize {
    let on_its_side = (0..puzzle.grid.cells()).filter(|&cell| puzzle.grid.outer_sides(cell).has(family % 4));
    if puzzle.variants.turn { puzzle.grid.outer_edges() } else { on_its_side.count() }
}
