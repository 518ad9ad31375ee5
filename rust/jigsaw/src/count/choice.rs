//! The parts that count a puzzle most cheaply: which piece to pin, which order to fill in, and whether by levels.

use std::collections::VecDeque;
use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::parts;
use crate::cost::pricing::Priced;
use crate::count::levels::{Effort, Forecast, Means, Method, Prediction, VAST, on_kernel};
use crate::count::part::Part;
use crate::model::network::Network;
use crate::model::pool::Pin;
use crate::model::puzzle::{Puzzle, turned};
use crate::model::symmetry::Symmetry;
use crate::tuning::*;
use crate::walk::order::{Order, Shape, View};
use crate::walk::route::Route;

/// What a layout takes for each tile of each cell, with what it needs while it is made.
const TILE_BYTES: usize = 200;

/// A part, ready to count.
pub struct Prepared {
    pub part: Part,
    pub route: Arc<Route>,
    /// `None` where it can only be walked.
    pub forecast: Option<Forecast>,
    pub prediction: Prediction,
    pub memory: usize,
}

impl Prepared {
    /// For the pictures that begin with one of `roots` paths of that `depth`. `None` where levels do not suit it. That
    /// is a matter of tuning only for a part that can be walked instead, so a stored plan can always be carried out.
    pub fn for_levels(
        puzzle: &Puzzle,
        part: &Part,
        (depth, roots): (usize, f64),
        means: Means,
        control: &Control,
    ) -> Result<Option<Self>, Stopped> {
        let pool = part.pool(puzzle);
        let tiles: usize = part.order.iter().map(|&cell| pool.domain(cell).len()).sum();
        // A walk seldom ends on reusable tiles, so for them only the memory is a reason not to try.
        let is_worth_it = tiles <= MOST_LAID_OUT_TILES || (puzzle.reuses() && tiles * TILE_BYTES <= means.memory);
        let layout = (is_worth_it || !part.is_tree()).then(|| part.layout(puzzle, &pool));
        let Some(layout) = layout.flatten() else { return Ok(None) };
        let route = Arc::new(Route::new(pool, &part.order));
        let walk_cost = part.is_tree().then(|| walk_cost(&route, control));
        let mut forecast = Forecast::new(layout, walk_cost, means, *LEVEL_PROBE_BOARDS.start(), control)?;
        let mut prediction = forecast.predict(depth, roots);
        let size =
            ((prediction.effort.cost * PROBING_SHARE).min(MOST_CHOOSING / 10.0) / forecast.probe_cost()) as usize;
        if size > 2 * LEVEL_PROBE_BOARDS.start() {
            forecast = forecast.probed(size.min(*LEVEL_PROBE_BOARDS.end()), control)?;
            prediction = forecast.predict(depth, roots);
        }
        Ok(Some(Self { part: part.clone(), route, forecast: Some(forecast), prediction, memory: means.memory }))
    }

    /// Examining a picture takes about as long as the walker takes to make four.
    pub fn for_priced_walk(part: Part, priced: &Priced, means: Means, control: &Control) -> Self {
        let cells = priced.route.len();
        let examined =
            priced.probe.levels.get(cells).filter(|_| part.weight.is_none()).map_or(0.0, |&ln| libm::exp(ln));
        let mut prepared = Self::for_walking(part, priced.route.clone(), priced.nodes(), means, control);
        prepared.prediction.effort.cost += examined.min(VAST) * (4 * cells) as f64 * WALKER_COST;
        prepared
    }

    pub fn for_walking(part: Part, route: Arc<Route>, nodes: f64, means: Means, control: &Control) -> Self {
        let nodes = nodes.min(VAST);
        let effort = Effort { cost: nodes * walk_cost(&route, control), nodes };
        let prediction = Prediction { method: Method::Walk, effort, is_cramped: false };
        Self { part, route, forecast: None, prediction, memory: means.memory }
    }
}

/// What a placement costs in a walk.
pub fn walk_cost(route: &Route, control: &Control) -> f64 {
    on_kernel(control.kernel, WALK_COST) * route.placement_cost()
}

pub fn effort(parts: &[Prepared]) -> Effort {
    parts.iter().fold(Effort::default(), |effort, each| effort.plus(each.prediction.effort))
}

/// The puzzle must have no obstacle.
pub fn choose(puzzle: &Puzzle, means: Means, control: &Control) -> Result<Vec<Prepared>, Stopped> {
    let symmetry = Symmetry::of(puzzle);
    let weight = (!symmetry.pins(puzzle).is_empty()).then(|| symmetry.class_size());
    let walk = |(pin, priced): &(Option<Pin>, Priced)| {
        let part = Part::plain(priced.route.order(), pin.clone(), weight);
        Prepared::for_priced_walk(part, priced, means, control)
    };
    let priced = parts::parts_for(puzzle, MOST_CHOOSING, control)?;
    let mut walked: Vec<Prepared> = priced.iter().map(walk).collect();
    let Effort { cost, nodes } = effort(&walked);
    // Most paths through reusable tiles may be dead ends, so a sample of them can miss a vast tree.
    let is_blind = puzzle.reuses() && priced.iter().any(|(_, priced)| !priced.probe.exact);
    if !means.forced.map_or(cost > SHORT_COUNT || is_blind, |forced| forced != Method::Walk) {
        return Ok(walked);
    }
    let beats_walk = |levels: &Vec<Prepared>| {
        let is_walk = levels[0].prediction.method == Method::Walk && weight.is_some();
        means.forced.is_some() || is_blind || (!is_walk && effort(levels).cost < cost)
    };
    if let Some(levels) = by_levels(puzzle, &walked[0].part, means, control)?.filter(beats_walk) {
        return Ok(levels);
    }
    if nodes > MOST_CHOOSING {
        walked = parts::parts_for(puzzle, f64::INFINITY, control)?.iter().map(walk).collect();
    }
    // The model of merging knows nothing of pieces that happen to fit in two ways, so a long walk tries levels first.
    for walk in walked.iter_mut().filter(|walk| walk.prediction.effort.cost > LONG_COUNT) {
        if let Some(mut levels) = Prepared::for_levels(puzzle, &walk.part, (0, 1.0), means, control)? {
            if levels.prediction.method == Method::Walk {
                levels.prediction = walk.prediction;
            }
            *walk = levels;
        }
    }
    Ok(walked)
}

/// The cheapest of as many pins and orders as the count is worth trying. `walked` is the best for a walk.
fn by_levels(
    puzzle: &Puzzle,
    walked: &Part,
    means: Means,
    control: &Control,
) -> Result<Option<Vec<Prepared>>, Stopped> {
    let (symmetry, grid) = (Symmetry::of(puzzle), &puzzle.grid);
    // The other views give these orders backwards, and the two ends are alike to levels.
    let rows = |view: View| Shape::RowsThenLs(view.size(grid).0).order(grid, view);
    let mut orders: Vec<Order> = View::all().filter(|view| !view.from_bottom).map(rows).collect();
    let width = |order: &Order| Network::new(grid, order).numbered_slots().1;
    let narrowest = orders.iter().map(width).min();
    orders.retain(|order| Some(width(order)) == narrowest);
    orders.dedup();
    // With no pieces to remember, the frontier alone decides the size of a level.
    if !puzzle.reuses() || Some(width(&walked.order)) < narrowest {
        let known = orders.len();
        orders.retain(|order| *order != walked.order && !order.iter().rev().eq(&walked.order));
        // A walk's order suits hints, but may have been chosen for its last cells, which levels fill from the other
        // end.
        orders.insert(usize::from(orders.len() == known && puzzle.hints.is_empty()), walked.order.clone());
    }
    let mut pins: Vec<_> = symmetry.pins(puzzle).iter().map(|way| joined(puzzle, way)).collect();
    pins.sort_by_key(|pin| pin.as_ref().map(|pin| pin.piece) != walked.pin.as_ref().map(|pin| pin.piece));
    let mut ways: VecDeque<Vec<Part>> = if pins.is_empty() {
        orders.iter().map(|order| Part::unpinned(&symmetry, order)).collect()
    } else {
        let pinned = |pin: &Option<Pin>, order: &Order| Part::plain(order.clone(), pin.clone(), walked.weight);
        pins.iter().flat_map(|pin| orders.iter().map(move |order| vec![pinned(pin, order)])).collect()
    };
    let (mut best, mut spent): (Option<Vec<Prepared>>, _) = (None, 0.0);
    let of_other_pins = ways.len() - orders.len();
    while let Some(way) = ways.pop_front() {
        let prepared = way.iter().map(|part| Prepared::for_levels(puzzle, part, (0, 1.0), means, control));
        let Some(prepared) = prepared.collect::<Result<Option<Vec<_>>, _>>()? else { continue };
        spent += prepared
            .iter()
            .flat_map(|each| &each.forecast)
            .map(|each| each.probe_size as f64 * each.probe_cost())
            .sum::<f64>();
        let cheapest = best.filter(|best| effort(best).cost <= effort(&prepared).cost).unwrap_or(prepared);
        if spent > (2.0 * PROBING_SHARE * effort(&cheapest).cost / control.threads() as f64).min(MOST_CHOOSING) {
            return Ok(Some(cheapest));
        }
        // The order that suits one pin tends to suit the others.
        if ways.len() == of_other_pins {
            ways.make_contiguous().sort_by_key(|way| way[0].order != cheapest[0].part.order);
        }
        best = Some(cheapest);
    }
    Ok(best)
}

/// One pin for all the parts of a way. On an oblong board, it lets a corner piece lie at either end of a short side, so
/// that both places share the boards from the far end.
fn joined(puzzle: &Puzzle, way: &[Option<Pin>]) -> Option<Pin> {
    let [Some(pin), _] = way else { return way[0].clone() };
    let grid = &puzzle.grid;
    let corners = [0, if grid.cols > grid.rows { grid.cells() - grid.cols } else { grid.cols - 1 }];
    let suits = |&turns: &usize| {
        corners.iter().any(|&cell| puzzle.suits_rim(turned(puzzle.pieces[pin.piece], turns), grid.outer_sides(cell)))
    };
    Some(Pin { piece: pin.piece, cell: None, turns: (0..4).filter(suits).collect() })
}
