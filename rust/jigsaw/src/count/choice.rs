//! The parts that count a puzzle most cheaply: which piece to pin, which order to fill in, and whether by levels.

use std::sync::Arc;

use tilewright_control::{Control, Stopped};

use crate::cost::parts;
use crate::cost::pricing::Priced;
use crate::count::levels::{Cost, Forecast, Means, Method, Prediction, VAST, on_kernel};
use crate::count::part::Part;
use crate::model::pool::Pin;
use crate::model::puzzle::{Puzzle, turned};
use crate::model::symmetry::Symmetry;
use crate::tuning::*;
use crate::walk::order::{Order, Shape, View};
use crate::walk::route::Route;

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
    /// For the pictures that begin with one of `roots` paths of that `depth`. `None` where it is too large for levels.
    pub fn for_levels(
        puzzle: &Puzzle,
        part: &Part,
        (depth, roots): (usize, f64),
        means: Means,
        control: &Control,
    ) -> Result<Option<Self>, Stopped> {
        let pool = part.pool(puzzle);
        let Some(layout) = part.layout(puzzle, &pool) else { return Ok(None) };
        let route = Arc::new(Route::new(pool, &part.order));
        let walk_nanos = part.is_tree().then(|| walk_nanos(&route, control));
        let mut forecast = Forecast::new(layout, walk_nanos, means, *LEVEL_PROBE_BOARDS.start(), control)?;
        let mut prediction = forecast.predict(depth, roots);
        let size = (prediction.cost.nanos * PROBE_SHARE / probe_nanos(&forecast)) as usize;
        if size > 2 * LEVEL_PROBE_BOARDS.start() {
            let most = (MOST_PROBE_NANOS / probe_nanos(&forecast)) as usize;
            forecast = forecast
                .probed(size.min(most).clamp(*LEVEL_PROBE_BOARDS.start(), *LEVEL_PROBE_BOARDS.end()), control)?;
            prediction = forecast.predict(depth, roots);
        }
        Ok(Some(Self { part: part.clone(), route, forecast: Some(forecast), prediction, memory: means.memory }))
    }

    pub fn for_walking(part: Part, route: Arc<Route>, nodes: f64, means: Means, control: &Control) -> Self {
        let nodes = nodes.min(VAST);
        let cost = Cost { nanos: nodes * walk_nanos(&route, control), nodes };
        let prediction = Prediction { method: Method::Walk, cost, is_cramped: false };
        Self { part, route, forecast: None, prediction, memory: means.memory }
    }
}

/// What a placement costs in a walk.
pub fn walk_nanos(route: &Route, control: &Control) -> f64 {
    on_kernel(control.kernel, WALK_NANOS) * route.placement_cost()
}

/// What each board of a pair of probes costs.
pub fn probe_nanos(forecast: &Forecast) -> f64 {
    let tried: f64 = forecast.probes.iter().flat_map(|probe| &probe.tried).sum();
    PROBE_NANOS * (tried + (4 * forecast.layout.cells() * forecast.layout.words()) as f64)
}

pub fn cost(parts: &[Prepared]) -> Cost {
    parts.iter().fold(Cost::default(), |cost, each| cost.plus(each.prediction.cost))
}

/// The puzzle must have no obstacle.
pub fn choose(puzzle: &Puzzle, means: Means, control: &Control) -> Result<Vec<Prepared>, Stopped> {
    let symmetry = Symmetry::of(puzzle);
    let weight = (!symmetry.pins(puzzle).is_empty()).then(|| symmetry.class_size());
    let walks = |most_nodes| -> Result<Vec<Prepared>, Stopped> {
        let walk = |(pin, priced): (Option<Pin>, Priced)| {
            Prepared::for_walking(
                Part::plain(priced.route.order(), pin, weight),
                priced.route.clone(),
                priced.nodes(),
                means,
                control,
            )
        };
        Ok(parts::parts_for(puzzle, most_nodes, control)?.into_iter().map(walk).collect())
    };
    let mut walked = walks(FIRST_PRICED_NODES)?;
    let Cost { nanos, nodes } = cost(&walked);
    if !means.forced.map_or(nanos > LEAST_LEVELS_NANOS, |forced| forced != Method::Walk) {
        return Ok(walked);
    }
    let beats_walk = |levels: &Vec<Prepared>| {
        means.forced.is_some() || (levels[0].prediction.method != Method::Walk && cost(levels).nanos < nanos)
    };
    if let Some(levels) = by_levels(puzzle, &walked[0].part, means, control)?.filter(beats_walk) {
        return Ok(levels);
    }
    if nodes > FIRST_PRICED_NODES {
        walked = walks(f64::INFINITY)?;
    }
    // The model of merging knows nothing of pieces that happen to fit in two ways, so a long walk tries levels first.
    for walk in walked.iter_mut().filter(|walk| walk.prediction.cost.nanos > LEAST_SCOUTED_NANOS) {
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
    let views = View::all().filter(|view| !view.from_bottom && view.size(grid).1 == grid.rows.min(grid.cols));
    let mut orders: Vec<Order> = views.map(|view| Shape::RowsThenLs(view.size(grid).0).order(grid, view)).collect();
    orders.dedup();
    let known = orders.len();
    orders.retain(|order| *order != walked.order && !order.iter().rev().eq(&walked.order));
    // A walk's order suits hints, but may have been chosen for its last cells, which levels fill from the other end.
    orders.insert(usize::from(orders.len() == known && puzzle.hints.is_empty()), walked.order.clone());
    let mut pins: Vec<_> = symmetry.pins(puzzle).iter().map(|way| joined(puzzle, way)).collect();
    pins.sort_by_key(|pin| pin.as_ref().map(|pin| pin.piece) != walked.pin.as_ref().map(|pin| pin.piece));
    let ways: Vec<Vec<Part>> = if pins.is_empty() {
        orders.iter().map(|order| Part::unpinned(&symmetry, order)).collect()
    } else {
        let pinned = |pin: &Option<Pin>, order: &Order| Part::plain(order.clone(), pin.clone(), walked.weight);
        pins.iter().flat_map(|pin| orders.iter().map(move |order| vec![pinned(pin, order)])).collect()
    };
    let (mut best, mut spent): (Option<Vec<Prepared>>, _) = (None, 0.0);
    for way in ways {
        let prepared = way.iter().map(|part| Prepared::for_levels(puzzle, part, (0, 1.0), means, control));
        let Some(prepared) = prepared.collect::<Result<Option<Vec<_>>, _>>()? else { continue };
        spent += prepared
            .iter()
            .flat_map(|each| &each.forecast)
            .map(|each| each.probes[0].size as f64 * probe_nanos(each))
            .sum::<f64>();
        let cheapest = best.filter(|best| cost(best).nanos <= cost(&prepared).nanos).unwrap_or(prepared);
        if spent > (CHOICE_SHARE * cost(&cheapest).nanos / control.threads() as f64).min(MOST_CHOICE_NANOS) {
            return Ok(Some(cheapest));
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
