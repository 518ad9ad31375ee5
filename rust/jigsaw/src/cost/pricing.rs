//! Choosing the fill order with the smallest tree.
//!
//! A rough model, in which the labels are independent, ranks every order at almost no cost. Probes then settle the best
//! few against each other, dropping the worse half each round, with an effort in proportion to the tree.

use std::collections::HashMap;
use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::probe::Probe;
use crate::model::grid::{Grid, facing};
use crate::model::logs::ln_sum;
use crate::model::network::Network;
use crate::model::pool::Pool;
use crate::tuning::{LARGEST_PROBE, MOST_PROBED, PROBING_SHARE, SMALL_TREE, WALKER_COST};
use crate::walk::order::{self, Order, Shape, View};
use crate::walk::route::Route;

/// Every distinct staircase order worth a price.
pub fn staircases(grid: &Grid) -> Vec<Order> {
    let in_view = |view: View| Shape::all(view.size(grid)).into_iter().map(move |shape| shape.order(grid, view));
    let mut orders: Vec<Order> = View::all().flat_map(in_view).collect();
    orders.sort_unstable();
    orders.dedup();
    orders
}

/// The rough model of one pool.
pub struct Model<'a> {
    pool: &'a Pool,
    /// By cell and side, the chance that a tile matches one of its neighbour's.
    matches: Vec<[(usize, f64); 4]>,
    /// By group, the chance that a kind has a copy left after each number of the group's pieces is placed.
    left: Vec<Vec<f64>>,
    groups: Vec<usize>,
}

impl<'a> Model<'a> {
    pub fn new(pool: &'a Pool) -> Self {
        let grid = &pool.puzzle.grid;
        let (mut known, mut times) = (HashMap::new(), vec![0u32; pool.puzzle.labels]);
        let mut chance = |cell: usize, side: usize, other: usize| {
            *known.entry((pool.domain_of[cell], side, pool.domain_of[other])).or_insert_with(|| {
                let (ours, theirs) = (pool.domain(cell), pool.domain(other));
                ours.iter().for_each(|&tile| times[usize::from(pool.joint(tile, side))] += 1);
                let pairs: u32 = theirs.iter().map(|&tile| times[usize::from(pool.joint(tile, facing(side)))]).sum();
                ours.iter().for_each(|&tile| times[usize::from(pool.joint(tile, side))] = 0);
                f64::from(pairs) / (ours.len() * theirs.len()).max(1) as f64
            })
        };
        let around = |cell: usize| {
            let neighbours = grid.neighbours(cell);
            std::array::from_fn(|side| neighbours[side].map_or((cell, 1.0), |other| (other, chance(cell, side, other))))
        };
        let matches = (0..grid.cells()).map(around).collect();
        let group = |cell| pool.domain(cell).first().map_or(0, |&tile| pool.group_of(pool.kind_of(tile)));
        let left = |group: usize| {
            let counts =
                (0..pool.kinds.len()).filter(|&kind| pool.group_of(kind) == group).map(|kind| pool.kinds[kind].count());
            let (copies, kinds) = (counts.clone().sum::<usize>(), counts.count());
            let twins = copies as f64 / kinds as f64;
            let chance =
                |used| if group == Pool::HELD { 1.0 } else { 1.0 - libm::pow(used as f64 / copies as f64, twins) };
            (0..copies.min(grid.cells())).map(chance).collect()
        };
        Self {
            pool,
            matches,
            left: (0..=Pool::HELD).map(left).collect(),
            groups: (0..grid.cells()).map(group).collect(),
        }
    }

    /// For each cell in turn, the children that a path has there.
    pub fn branching(&self, order: &[usize]) -> impl Iterator<Item = f64> {
        let (mut filled, mut used) = (vec![false; order.len()], [0; Pool::HELD + 1]);
        order.iter().map(move |&cell| {
            let group = self.groups[cell];
            let tiles = self.pool.domain(cell).len() as f64 * self.left[group].get(used[group]).unwrap_or(&0.0);
            let chances = self.matches[cell].iter().map(|&(other, chance)| if filled[other] { chance } else { 1.0 });
            let children = tiles * chances.product::<f64>();
            (filled[cell], used[group]) = (true, used[group] + 1);
            children
        })
    }

    /// The logarithm of the tree's size.
    pub fn ln_nodes(&self, order: &[usize]) -> f64 {
        ln_nodes_after(0.0, self.branching(order))
    }

    /// By depth, the placements below one path.
    pub fn subtrees(&self, order: &[usize]) -> Vec<f64> {
        let mut below: Vec<f64> = self.branching(order).chain([0.0]).collect();
        (0..order.len()).rev().for_each(|depth| below[depth] = (below[depth] * (1.0 + below[depth + 1])).min(1e100));
        below
    }

    /// The orders with their `ln_nodes`, the cheapest first.
    pub fn ranked<'o>(&self, orders: &'o [Order]) -> Vec<(f64, &'o Order)> {
        let mut ranked: Vec<_> = orders.iter().map(|order| (self.ln_nodes(order), order)).collect();
        ranked.sort_by(|one, other| one.0.total_cmp(&other.0));
        ranked
    }
}

/// The logarithm of the paths that follow a level of `exp(ln_level)`. However narrow the tree gets, as it does at a
/// hint, the path of the picture that the puzzle was cut from goes through, and the tree grows again from there.
fn ln_nodes_after(ln_level: f64, branching: impl Iterator<Item = f64>) -> f64 {
    const RESCALE: f64 = 1e100;
    let (mut level, mut total, mut scale, mut one) = (1.0, 0.0, ln_level, libm::exp(-ln_level));
    for children in branching {
        level = (level * children).max(one);
        total += level;
        if total > RESCALE {
            (level, total, scale, one) = (level / RESCALE, total / RESCALE, scale + libm::log(RESCALE), one / RESCALE);
        }
    }
    scale + libm::log(total)
}

/// A route, and what a probe made of it.
pub struct Priced {
    pub route: Arc<Route>,
    pub probe: Probe,
    /// The logarithm of the tree's size. Where the probe's whole sample died, the model goes on from there.
    pub ln_nodes: f64,
}

impl Priced {
    pub fn new(route: Arc<Route>, size: usize, control: &Control) -> Result<Self, Stopped> {
        let probe = Probe::below_paths(&route, &[Vec::new()], size, size as u64, &mut || control.check())?;
        let (mut ln_nodes, reached) = (probe.ln_nodes(), probe.levels.len() - 1);
        if !probe.exact && reached < route.len() {
            let (model, order) = (Model::new(&route.pool), route.order());
            // None of the sample had a child, so the next level holds less than one of them stands for.
            let rest = ln_nodes_after(probe.ln_weight, model.branching(&order).skip(reached + 1));
            ln_nodes = ln_sum([ln_nodes, rest].into_iter());
        }
        Ok(Self { route, probe, ln_nodes })
    }

    /// Whole rows, with a small probe: enough to tell a tree that is not worth pricing.
    pub fn glance(pool: Arc<Pool>, control: &Control) -> Result<Self, Stopped> {
        let order = order::short_rows(&pool.puzzle.grid);
        Self::new(Arc::new(Route::new(pool, &order)), 32, control)
    }

    pub fn nodes(&self) -> f64 {
        libm::exp(self.ln_nodes)
    }

    /// A probe can miss the one large branch of a tree, but on a small board no branch is very large.
    pub fn is_small(&self) -> bool {
        self.nodes() < SMALL_TREE && (self.probe.exact || self.route.len() <= 25)
    }

    /// The logarithm of what walking it costs.
    pub fn ln_cost(&self) -> f64 {
        self.ln_nodes + libm::log(self.route.placement_cost())
    }
}

/// The pool's orders by the model, each with the logarithm of its cost, the cheapest first.
pub fn shortlist(pool: &Pool, staircases: &[Order]) -> Vec<(f64, Order)> {
    let model = Model::new(pool);
    let mut ranked = model.ranked(staircases);
    // Mirror images of an order often price exactly alike, and would crowd out the other shapes.
    ranked.dedup_by(|one, other| (one.0 - other.0).abs() < 1e-9);
    let mut list: Vec<(f64, Order)> = ranked.into_iter().take(8).map(|(price, order)| (price, order.clone())).collect();
    if !pool.puzzle.hints.is_empty() || !pool.puzzle.grid.is_rectangle() {
        let order = order::most_constrained(pool);
        let cost = if Network::new(&pool.puzzle.grid, &order).is_staircase() { 1.0 } else { WALKER_COST };
        let price = model.ln_nodes(&order) + libm::log(cost);
        list.insert(list.partition_point(|each| each.0 <= price), (price, order));
    }
    list
}

/// The best of a shortlist, for a search of about that many placements.
pub fn cheapest(
    pool: &Arc<Pool>,
    shortlist: &[(f64, Order)],
    nodes: f64,
    control: &Control,
) -> Result<Priced, Stopped> {
    // A probe looks at about three placements for each board and cell, and copies a board for each.
    let per_board = (3 + pool.kinds.len() / 100) * pool.puzzle.grid.cells();
    let boards = ((nodes * PROBING_SHARE / WALKER_COST).min(MOST_PROBED) / per_board as f64) as usize;
    // A probe of fewer than 256 boards is less to be trusted than the model.
    let entrants =
        (1..=3).map(|rounds| (1 << rounds, rounds)).take_while(|(entrants, rounds)| 256 * entrants * rounds <= boards);
    let (entrants, rounds) = entrants.last().unwrap_or((1, 1));
    let likely = shortlist.iter().take(entrants).filter(|(price, _)| *price <= shortlist[0].0 + 2.0);
    let mut routes: Vec<Arc<Route>> = likely.map(|(_, order)| Arc::new(Route::new(pool.clone(), order))).collect();
    loop {
        let size = (boards / rounds / routes.len()).clamp(32, LARGEST_PROBE);
        let threads = if size >= 256 { routes.len() } else { 1 };
        let mut priced = control.map(threads, routes, |route| Priced::new(route, size, control))?;
        priced.sort_by(|one, other| one.ln_cost().total_cmp(&other.ln_cost()));
        if priced.len() <= 3 {
            return Ok(priced.swap_remove(0));
        }
        routes = priced[..priced.len() / 2].iter().map(|each| each.route.clone()).collect();
    }
}
