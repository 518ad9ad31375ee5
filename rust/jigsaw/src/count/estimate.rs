//! What a count would take and find: a short trial of the real thing, and failing that, large probes.
//!
//! A sample can miss the bulk of a tree, and the model of merging can be far out. So the work is measured twice, and is
//! unknown unless the two agree.

use std::time::{Duration, Instant};

use num_traits::ToPrimitive;
use tilewright_control::{Control, Stopped};

use crate::cost::pricing::Priced;
use crate::cost::probe::Probe;
use crate::count::choice::{self, Prepared};
use crate::count::counter;
use crate::count::ledger::Tally;
use crate::count::levels::{self, BACK, Effort, FRONT, Forecast, Means, Method, Sample, VAST};
use crate::model::pool::Pool;
use crate::model::puzzle::Puzzle;
use crate::model::supply::Supply;
use crate::model::symmetry::Symmetry;
use crate::tuning::*;

/// A figure is infinite where it is too large for a float, and NaN where it is unknown.
#[derive(Clone, Copy, Debug)]
pub struct Estimate {
    pub nodes: f64,
    pub seconds: f64,
    pub solutions: f64,
    /// `None` where the puzzle is impossible with no search.
    pub method: Option<Method>,
    /// Every figure was measured, on the count or on a sample large enough.
    pub is_reliable: bool,
}

/// What large probes made of one part.
struct Measured {
    effort: Option<Effort>,
    /// `None` where too few of the sample were completed.
    pictures: Option<f64>,
}

pub fn estimate(puzzle: &Puzzle, means: Means, control: &Control) -> Result<Estimate, Stopped> {
    if puzzle.obstacle().is_some() {
        return Ok(Estimate { nodes: 0.0, seconds: 0.0, solutions: 0.0, method: None, is_reliable: true });
    }
    let begun = Instant::now();
    let mut parts = choice::choose(puzzle, means, control)?;
    let (method, (tally, _)) = (Some(parts[0].prediction.method), trial(&parts, control));
    let (made, found) = (tally.nodes as f64, tally.solutions.to_f64().unwrap_or(f64::INFINITY));
    if tally.complete {
        let seconds = begun.elapsed().as_secs_f64();
        return Ok(Estimate { nodes: made, seconds, solutions: found, method, is_reliable: true });
    }

    let budget = MOST_CHOOSING / parts.iter().filter(|each| each.part.is_tree()).count() as f64;
    let (mut effort, mut sampled) = (Some(Effort::default()), Some(0.0));
    for prepared in &mut parts {
        let measured = measure(prepared, budget, means, control)?;
        effort = effort.zip(measured.effort).map(|(sum, more)| sum.plus(more));
        sampled =
            sampled.zip(measured.pictures).map(|(sum, more)| sum + more * prepared.part.weight.unwrap_or(1) as f64);
    }
    let solutions = sampled.or_else(|| expected(puzzle)).map_or(f64::NAN, |solutions| solutions.max(found));
    // If even the trial has far outrun the probes, or a walk must meet more classes than they saw placements, they have
    // missed the tree's bulk.
    let least = if method == Some(Method::Walk) { made.max(solutions / 4.0) } else { made };
    let Some(effort) = effort.filter(|effort| least <= AGREEMENT * effort.nodes && effort.nodes < VAST / 1e9) else {
        return Ok(Estimate { nodes: f64::NAN, seconds: f64::NAN, solutions, method, is_reliable: false });
    };
    // A moment of the walk tells how quick this machine is. `measure` has taken the forecasts, so this is a walk.
    let (walked, seconds) = trial(&parts[..1], control);
    let examining = parts[0].prediction.effort.cost / parts[0].prediction.effort.nodes;
    let each = if parts[0].part.weight.is_none() { examining } else { choice::walk_cost(&parts[0].route, control) };
    let nodes = effort.nodes.max(least);
    let seconds = seconds / (walked.nodes.max(1) as f64 * each) * effort.cost * nodes / effort.nodes;
    Ok(Estimate { nodes, seconds, solutions, method, is_reliable: sampled.is_some() })
}

/// The solutions of a puzzle that was cut from a random picture: that picture's class, and those that chance brings.
fn expected(puzzle: &Puzzle) -> Option<f64> {
    puzzle.all_used().filter(|puzzle| puzzle.grid.blank_edges() == 0)?;
    let pool = Pool::new(puzzle, None);
    Some(libm::exp(Supply::new(&pool).ln_expected(&pool)) + Symmetry::of(puzzle).class_size() as f64)
}

/// What a moment of the count gets done, and the seconds that it took.
fn trial(parts: &[Prepared], control: &Control) -> (Tally, f64) {
    let trial = Control::new(control.kernel, control.threads()).with_time_limit(Duration::from_secs_f64(TRIAL_SECONDS));
    (counter::count_parts(parts, None, &trial), trial.elapsed().as_secs_f64())
}

/// The mean of two measurements, if they agree.
fn agreed(one: Effort, other: Effort) -> Option<Effort> {
    let mean = Effort { cost: (one.cost + other.cost) / 2.0, nodes: (one.nodes + other.nodes) / 2.0 };
    (one.cost.max(other.cost) <= AGREEMENT * one.cost.min(other.cost)).then_some(mean)
}

/// The pictures, if enough of the sample became one, or it was no sample but the whole tree.
fn pictures(probe: &Probe, steps: usize) -> Option<f64> {
    let is_enough = probe.exact || probe.survivors.get(steps).is_some_and(|&fewest| fewest >= ENOUGH_SURVIVORS);
    is_enough.then(|| probe.levels.get(steps).map_or(0.0, |&ln| libm::exp(ln)))
}

/// Probe a part twice more, each time at that cost. This takes its forecast.
fn measure(prepared: &mut Prepared, budget: f64, means: Means, control: &Control) -> Result<Measured, Stopped> {
    let forecast = prepared.forecast.take();
    if !prepared.part.is_tree() {
        return Ok(Measured { effort: Some(prepared.prediction.effort), pictures: Some(0.0) });
    }
    // A probe's size is its seed too.
    let sizes = |cost: f64| [0, 1].map(|more| (budget / cost).max(64.0) as usize + more);
    let Some(mut forecast) = forecast else {
        let (cells, kinds) = (prepared.route.len(), prepared.route.pool.kinds.len());
        let price = |size| Priced::new(prepared.route.clone(), size, control);
        let priced = control.map(2, sizes((cells * (100 + kinds)) as f64), price)?;
        let [one, other] =
            [0, 1].map(|at| Prepared::for_priced_walk(prepared.part.clone(), &priced[at], means, control));
        // Where a sample dies, a rough model prices the rest of the tree. That must be the lesser part.
        let is_measured = priced.iter().all(|each| each.ln_nodes - each.probe.ln_nodes() <= libm::log(AGREEMENT));
        let effort = agreed(one.prediction.effort, other.prediction.effort).filter(|_| is_measured);
        prepared.prediction = one.prediction;
        return Ok(Measured { effort, pictures: priced.iter().find_map(|each| pictures(&each.probe, cells)) });
    };
    let (steps, mut found, mut efforts) = (forecast.layout.len(), None, Vec::new());
    for size in sizes(forecast.probe_cost()) {
        forecast = forecast.probed(size, control)?;
        found = found.or([FRONT, BACK].into_iter().find_map(|end| pictures(&forecast.probes[end], steps)));
        efforts.push(sound_effort(&mut forecast));
    }
    if found.is_none() {
        let sample = sample_halves(&forecast, 2.0 * budget, prepared.prediction.effort.cost, control)?;
        let is_enough = sample.pairs >= ENOUGH_SURVIVORS;
        found = sample.pictures.to_f64().filter(|_| is_enough).map(|pictures| pictures * sample.scale);
    }
    Ok(Measured { effort: efforts[0].zip(efforts[1]).and_then(|(one, other)| agreed(one, other)), pictures: found })
}

/// The predicted effort, unless it hangs on whether the levels will fit the memory, which their model is too rough to
/// tell.
fn sound_effort(forecast: &mut Forecast) -> Option<Effort> {
    let (prediction, memory) = (forecast.predict(0, 1.0), forecast.means.memory);
    forecast.means.memory = (memory as f64 / AGREEMENT) as usize;
    let tighter = forecast.predict(0, 1.0);
    forecast.means.memory = memory;
    agreed(prediction.effort, tighter.effort).filter(|_| !prediction.is_cramped).map(|_| prediction.effort)
}

/// Halves are far fewer than the boards of the widest level, so two samples of them may meet where one probe died.
/// Their pairs grow as the square of the width, so a second, wider try is made wherever it has a chance.
fn sample_halves(forecast: &Forecast, budget: f64, count_cost: f64, control: &Control) -> Result<Sample, Stopped> {
    let sample = |cost: f64| {
        levels::sample(forecast, forecast.layout.len() / 2, (cost / forecast.sample_cost()) as usize, control)
    };
    let first = sample(budget)?;
    let has_chance = first.pairs > 0 || count_cost < 10.0 * LONG_COUNT;
    if first.pairs < ENOUGH_SURVIVORS && has_chance { sample(3.0 * budget) } else { Ok(first) }
}
