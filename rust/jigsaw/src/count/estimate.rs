//! What a count would take and find: a short trial of the real thing, and failing that, large probes and a formula.

use std::time::{Duration, Instant};

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped};

use crate::cost::pricing::Priced;
use crate::count::choice::{self, Prepared};
use crate::count::counter;
use crate::count::ledger::Tally;
use crate::count::levels::{self, FRONT, Forecast, Means, Method, Probe, Sample, VAST};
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

/// What a large probe made of one part.
struct Measured {
    prepared: Prepared,
    /// `None` where none of the sample was completed.
    pictures: Option<f64>,
    /// Enough of it was, for that figure to be believed.
    is_sure: bool,
}

pub fn estimate(puzzle: &Puzzle, means: Means, control: &Control) -> Result<Estimate, Stopped> {
    if puzzle.obstacle().is_some() {
        return Ok(Estimate { nodes: 0.0, seconds: 0.0, solutions: 0.0, method: None, is_reliable: true });
    }
    let begun = Instant::now();
    let parts = choice::choose(puzzle, means, control)?;
    let (method, (tally, _)) = (Some(parts[0].prediction.method), trial(&parts, control));
    let (made, found) = (tally.nodes as f64, approximate(&tally.solutions));
    if tally.complete {
        let seconds = begun.elapsed().as_secs_f64();
        return Ok(Estimate { nodes: made, seconds, solutions: found, method, is_reliable: true });
    }

    let share = 1.0 / parts.iter().filter(|each| each.part.is_tree()).count() as f64;
    let measured = parts.into_iter().map(|each| measure(each, share, means, control)).collect::<Result<Vec<_>, _>>()?;
    let weighed = |each: &Measured| Some(each.pictures? * each.prepared.part.weight.unwrap_or(1) as f64);
    let sampled: Option<f64> = measured.iter().map(weighed).sum();
    let solutions = sampled.unwrap_or_else(|| {
        // Puzzles are made by cutting up a picture, so one class is there besides those that chance brings.
        let pool = Pool::new(puzzle, None);
        libm::exp(Supply::new(&pool).ln_expected(&pool)) + Symmetry::of(puzzle).class_size() as f64
    });
    let is_sure = measured.iter().all(|each| each.is_sure);
    let parts: Vec<Prepared> = measured.into_iter().map(|each| each.prepared).collect();
    let cost = choice::cost(&parts);
    // Probes fall short on the largest trees, and in a walk each class takes a placement of its own. If even the trial
    // has far outrun them, they have missed the tree's bulk.
    let least = if method == Some(Method::Walk) { made.max(solutions / 4.0) } else { made };
    let nodes = if made > 2.0 * cost.nodes || cost.nodes > VAST / 1e9 { f64::NAN } else { cost.nodes.max(least) };
    // Levels begin with their slowest placements, so they are priced. A walk keeps its pace, so it is timed: but afresh,
    // on parts that now have no forecast, since the first trial may have gone on merging.
    let seconds = match method {
        Some(Method::Walk) => {
            let (walked, seconds) = trial(&parts, control);
            seconds * nodes / walked.nodes.max(1) as f64
        }
        _ => cost.nanos * nodes / cost.nodes / 1e9 / control.threads() as f64,
    };
    let is_reliable = is_sure && nodes.is_finite() && !parts.iter().any(|each| each.prediction.is_cramped);
    Ok(Estimate { nodes, seconds, solutions: solutions.max(found), method, is_reliable })
}

/// What a moment of the count gets done, and the seconds that it took.
fn trial(parts: &[Prepared], control: &Control) -> (Tally, f64) {
    let trial = Control::new(control.kernel, control.threads()).with_time_limit(Duration::from_secs_f64(TRIAL_SECONDS));
    (counter::count_parts(parts, None, &trial), trial.elapsed().as_secs_f64())
}

fn approximate(number: &BigUint) -> f64 {
    number.iter_u64_digits().rev().fold(0.0, |high, digit| high * libm::exp2(64.0) + digit as f64)
}

/// Probe a part again, with that share of the effort.
fn measure(mut prepared: Prepared, share: f64, means: Means, control: &Control) -> Result<Measured, Stopped> {
    if !prepared.part.is_tree() {
        return Ok(Measured { prepared, pictures: Some(0.0), is_sure: true });
    }
    let size = |nanos: f64| (share * ESTIMATE_PROBE_NANOS / nanos).clamp(64.0, MOST_ESTIMATE_BOARDS) as usize;
    if let Some(forecast) = prepared.forecast.take() {
        let size = size(choice::probe_nanos(&forecast));
        let forecast = forecast.probed(size, control)?;
        let is_large = |probe: &&Probe| probe.fewest.is_none_or(|fewest| fewest >= ENOUGH_SURVIVORS);
        let best = forecast.probes.iter().filter(is_large).max_by_key(|probe| probe.fewest.unwrap_or(usize::MAX));
        let (pictures, is_sure) = match best {
            Some(probe) => (Some(probe.ln_pictures().map_or(0.0, libm::exp)), true),
            None => {
                let sample = sample_halves(&forecast, share, prepared.prediction.cost.nanos, control)?;
                let pictures = approximate(&sample.pictures) * sample.scale;
                ((sample.pairs > 0).then_some(pictures), sample.pairs >= ENOUGH_SURVIVORS)
            }
        };
        // Where the sample died, the walk's own price has a model to go on with.
        if forecast.probes[FRONT].ln_pictures().is_some() || prepared.prediction.method != Method::Walk {
            prepared.prediction = forecast.predict(0, 1.0);
        }
        return Ok(Measured { prepared, pictures, is_sure });
    }
    let (cells, kinds) = (prepared.route.len(), prepared.route.pool.kinds.len());
    let priced = Priced::new(prepared.route.clone(), size((cells * (200 + kinds)) as f64).min(8192), control)?;
    let ln_pictures = priced.probe.levels.get(cells).filter(|_| priced.probe.survivors[cells] >= ENOUGH_SURVIVORS);
    let pictures = ln_pictures.copied().map(libm::exp);
    Ok(Measured {
        prepared: Prepared::for_walking(prepared.part, prepared.route, priced.nodes(), means, control),
        pictures,
        is_sure: pictures.is_some(),
    })
}

/// Halves are far fewer than the boards of the widest level, so two samples of them may meet where one probe died.
/// Their pairs grow as the square of the width, so a second, wider try is made wherever it has a chance.
fn sample_halves(forecast: &Forecast, share: f64, count_nanos: f64, control: &Control) -> Result<Sample, Stopped> {
    let sample = |nanos: f64| {
        levels::sample(forecast, forecast.layout.cells() / 2, (nanos / forecast.sample_nanos()) as usize, control)
    };
    let nanos = share * ESTIMATE_PROBE_NANOS;
    let first = sample(nanos)?;
    let has_chance = first.pairs > 0 || count_nanos < HOPEFUL_COUNT_NANOS;
    if first.pairs < ENOUGH_SURVIVORS && has_chance { sample(WIDER_SAMPLE * nanos) } else { Ok(first) }
}
