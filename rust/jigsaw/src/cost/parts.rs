//! The cheapest way to cover every solution: one search tree for each place of a pinned piece, each in its best order.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::pricing::{self, Priced};
use crate::model::logs::ln_sum;
use crate::model::pool::{Pin, Pool};
use crate::model::puzzle::Puzzle;
use crate::model::symmetry::Symmetry;

/// Each tree's pin and route, chosen with no more care than a search of `most_nodes` placements is worth. The puzzle
/// must have no obstacle.
pub fn parts_for(puzzle: &Puzzle, most_nodes: f64, control: &Control) -> Result<Vec<(Option<Pin>, Priced)>, Stopped> {
    let mut ways = Symmetry::of(puzzle).pins(puzzle);
    if ways.is_empty() {
        ways.push(vec![None]);
    }
    let pool = |pin: &Option<Pin>| Arc::new(Pool::new(puzzle, pin.as_ref()));
    let glance = |pin: &Option<Pin>| Ok((pin.clone(), Priced::glance(pool(pin), control)?));
    let glanced = ways[0].iter().map(glance).collect::<Result<Vec<_>, Stopped>>()?;
    let nodes: f64 = glanced.iter().map(|(_, priced)| priced.nodes()).sum();
    if glanced.iter().all(|(_, priced)| priced.is_small()) {
        return Ok(glanced);
    }

    let staircases = pricing::staircases(&puzzle.grid);
    let mut best: Option<(f64, Vec<_>)> = None;
    for way in &ways {
        control.check()?;
        let listed = |pin| {
            let pool = pool(pin);
            (pin, pricing::shortlist(&pool, &staircases), pool)
        };
        let lists: Vec<_> = way.iter().map(listed).collect();
        let price = ln_sum(lists.iter().map(|(_, list, _)| list[0].0));
        best = best.filter(|best| best.0 <= price).or(Some((price, lists)));
    }
    let (price, lists) = best.unwrap_or_default();
    let nodes = nodes.min(libm::exp(price)).min(most_nodes) / lists.len() as f64;
    lists
        .into_iter()
        .map(|(pin, list, pool)| Ok((pin.clone(), pricing::cheapest(&pool, &list, nodes, control)?)))
        .collect()
}
