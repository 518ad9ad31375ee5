//! The cheapest way to cover every solution: one search tree for each place of a pinned piece, each in its best order.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::pricing::{self, Priced};
use crate::model::logs::ln_sum;
use crate::model::pool::{Pin, Pool};
use crate::model::puzzle::Puzzle;
use crate::model::symmetry::Symmetry;
use crate::walk::order::Order;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Part {
    pub order: Order,
    pub pin: Option<Pin>,
    /// The pictures that each one found stands for: it is then the only one of its class. `None` where each is examined.
    pub weight: Option<u64>,
}

/// The parts that are cheapest to walk, chosen with no more care than a search of `most_nodes` placements is worth. The
/// puzzle must have no obstacle.
pub fn parts_for(puzzle: &Puzzle, most_nodes: f64, control: &Control) -> Result<Vec<(Part, Priced)>, Stopped> {
    let symmetry = Symmetry::of(puzzle);
    let mut ways = symmetry.pins(puzzle);
    let weight = (!ways.is_empty()).then(|| symmetry.class_size());
    if ways.is_empty() {
        ways.push(vec![None]);
    }
    let pool = |pin: &Option<Pin>| Arc::new(Pool::new(puzzle, pin.as_ref()));
    let part =
        |pin: &Option<Pin>, priced: Priced| (Part { order: priced.route.order(), pin: pin.clone(), weight }, priced);
    let glance = |pin| Ok(part(pin, Priced::glance(pool(pin), control)?));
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
    lists.iter().map(|(pin, list, pool)| Ok(part(pin, pricing::cheapest(pool, list, nodes, control)?))).collect()
}
