//! Counting: each part by levels where that is cheaper, and otherwise by a walk.

use num_bigint::BigUint;
use tilewright_control::{Control, Stopped};

use crate::count::choice::{self, Prepared};
use crate::count::ledger::{Ledger, Tally};
use crate::count::levels::{self, Ending, Means};
use crate::count::plan::Restored;
use crate::count::walking;
use crate::find;
use crate::model::puzzle::Puzzle;
use crate::tuning::{LEAST_SCOUTED_NANOS, SCOUT_BOARDS, THREAD_NANOS, UNPRICED_NODES};
use crate::walk::route::Path;

/// Count every picture, or stop once there are known to be `limit` classes.
pub fn count(puzzle: &Puzzle, limit: Option<u64>, means: Means, control: &Control) -> Tally {
    if puzzle.obstacle().is_some() {
        return Tally { complete: true, ..Tally::default() };
    }
    let Ok(parts) = choice::choose(puzzle, means, control) else { return Tally::default() };
    let (nanos, early) = (choice::cost(&parts).nanos, ledger_for(&parts, limit, control));
    // Where solutions abound, a count can still take for ever to meet the first. So a few are looked for beforehand.
    let look_ahead = || {
        if let (Some(forecast), true) = (&parts[0].forecast, nanos > LEAST_SCOUTED_NANOS) {
            let cells = forecast.layout.cells();
            early.add_pictures(
                &parts[0].part,
                levels::sample(forecast, cells, SCOUT_BOARDS / cells, control)?.pictures,
            )?;
        }
        match limit.filter(|_| nanos > THREAD_NANOS) {
            Some(limit) => {
                Ok(find::sample(puzzle, limit, nanos / choice::walk_nanos(&parts[0].route, control), control)?
                    .map(|found| (found, limit)))
            }
            None => Ok(None),
        }
    };
    let tally = match look_ahead() {
        Ok(None) => count_parts(&parts, limit, control),
        Ok(Some((pictures, classes))) => Tally {
            solutions: pictures.into(),
            twelfths: (12 * classes).into(),
            nodes: control.nodes(),
            complete: false,
        },
        Err(Stopped) => return early.tally(Err(Stopped)),
    };
    let early = early.tally(Err(Stopped));
    Tally { solutions: tally.solutions.max(early.solutions), twelfths: tally.twelfths.max(early.twelfths), ..tally }
}

fn ledger_for<'a>(parts: &[Prepared], limit: Option<u64>, control: &'a Control<'a>) -> Ledger<'a> {
    Ledger::new(limit, choice::cost(parts).nodes, parts.iter().any(|each| each.part.twelfths < 0), control)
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
            .unwrap_or_else(|| Prepared::for_walking(part.clone(), route.clone(), UNPRICED_NODES, means, control));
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
