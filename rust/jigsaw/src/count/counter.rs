//! Counting: each part by levels where that is cheaper, and otherwise by a walk.

use std::time::Duration;

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped};

use crate::count::choice::{self, Prepared};
use crate::count::ledger::{Ledger, Tally};
use crate::count::levels::{self, Ending, Means};
use crate::count::plan::Restored;
use crate::count::walking;
use crate::find;
use crate::model::puzzle::Puzzle;
use crate::tuning::*;
use crate::walk::route::Path;

/// Count every picture, or stop once there are known to be `limit` classes.
pub fn count(puzzle: &Puzzle, limit: Option<u64>, means: Means, control: &Control) -> Tally {
    if puzzle.obstacle().is_some() {
        return Tally { complete: true, ..Tally::default() };
    }
    let Ok(parts) = choice::choose(puzzle, means, control) else { return Tally::default() };
    let cost = choice::effort(&parts).cost;
    let bound = if cost > LONG_COUNT { scout(&parts, limit, control) } else { Tally::default() };
    if limit.is_some_and(|limit| bound.reaches(limit)) {
        return Tally { nodes: control.nodes(), ..bound };
    }
    let sample = |limit| {
        let nodes = cost / choice::walk_cost(&parts[0].route, control);
        Ok(find::sample(puzzle, limit, nodes, control)?.map(|pictures| (pictures, limit)))
    };
    let tally = match limit.filter(|_| cost > SHORT_COUNT).map_or(Ok(None), sample) {
        Ok(None) => count_parts(&parts, limit, control),
        Ok(Some((pictures, classes))) => Tally {
            solutions: pictures.into(),
            twelfths: (12 * classes).into(),
            nodes: control.nodes(),
            complete: false,
        },
        Err(Stopped) => Tally { nodes: control.nodes(), ..Tally::default() },
    };
    tally.at_least(bound)
}

/// Lower bounds for a long count by levels, which may meet its first solution late even where they abound. They are
/// the better of a thinned sample's and a short walk's.
fn scout(parts: &[Prepared], limit: Option<u64>, control: &Control) -> Tally {
    let (first, Some(forecast)) = (&parts[0], &parts[0].forecast) else { return Tally::default() };
    let (cells, sampled) = (forecast.layout.len(), ledger_for(parts, limit, control));
    let Ok(sample) = levels::sample(forecast, cells, SCOUT_BOARDS / cells, control) else { return Tally::default() };
    let is_enough = sampled.add_pictures(&first.part, sample.pictures).is_err();
    if is_enough || limit.is_some_and(|limit| limit < LEAST_SCOUTED_LIMIT) {
        return sampled.tally(Err(Stopped));
    }

    let seconds = (PROBING_SHARE * choice::effort(parts).cost / 3e9).min(MOST_SCOUT_SECONDS);
    let watch = |_| control.check();
    let brief = Control::new(control.kernel, control.threads());
    let brief = brief.with_time_limit(Duration::from_secs_f64(seconds)).with_watcher(&watch);
    let walked = ledger_for(parts, limit, &brief);
    let _ = walking::walk(first, vec![Vec::new()], &walked);
    sampled.tally(Err(Stopped)).at_least(walked.tally(Err(Stopped)))
}

fn ledger_for<'a>(parts: &[Prepared], limit: Option<u64>, control: &'a Control<'a>) -> Ledger<'a> {
    Ledger::new(limit, choice::effort(parts).nodes, parts.iter().any(|each| each.part.twelfths < 0), control)
}

pub(crate) fn count_parts(parts: &[Prepared], limit: Option<u64>, control: &Control) -> Tally {
    let ledger = ledger_for(parts, limit, control);
    ledger.tally(parts.iter().try_for_each(|prepared| count_below(prepared, &[Vec::new()], &ledger)))
}

pub fn count_unit(unit: &Restored, limit: Option<u64>, means: Means, control: &Control) -> Tally {
    let Restored { puzzle, part, route, roots } = unit;
    let ledger = Ledger::new(limit, f64::INFINITY, false, control);
    let count = |roots: &[Path]| {
        let prepared = Prepared::for_levels(puzzle, part, (roots[0].len(), roots.len() as f64), means, control)?
            .unwrap_or_else(|| Prepared::for_walking(part.clone(), route.clone(), LONG_COUNT, means, control));
        count_below(&prepared, roots, &ledger)
    };
    ledger.tally(roots.chunk_by(|one, other| one.len() == other.len()).try_for_each(count))
}

/// The roots are all of one length.
fn count_below(prepared: &Prepared, roots: &[Path], ledger: &Ledger) -> Result<(), Stopped> {
    let found = |pictures: BigUint| ledger.add_pictures(&prepared.part, pictures);
    match prepared.forecast.as_ref().map(|forecast| levels::count(forecast, roots, &found, ledger.control)) {
        Some(Ok(Ending::Counted)) => Ok(()),
        Some(Err(Stopped)) => Err(Stopped),
        Some(Ok(Ending::Declined)) | None => walking::walk(prepared, roots.to_vec(), ledger),
    }
}
