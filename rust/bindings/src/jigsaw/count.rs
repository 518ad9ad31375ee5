//! Counts, their plans and their estimates.

use pyo3::prelude::*;
use tilewright_jigsaw::count::{self, Part};
use tilewright_jigsaw::{Pin, Placement};

use super::puzzle::{Jigsaw, malformed, out_of_time};
use crate::run::Run;

type FlatPart = (Vec<usize>, Option<(usize, Option<usize>, Vec<usize>)>, Option<u64>);
type FlatPrefixes = Vec<Vec<(usize, usize)>>;
type FlatUnit = (usize, FlatPrefixes, f64);
type FlatTally = (u64, u64, u64, bool);

fn flat_tally(tally: count::Tally) -> FlatTally {
    (tally.solutions, tally.twelfths, tally.nodes, tally.complete)
}

#[pyfunction]
fn jigsaw_count(py: Python<'_>, puzzle: &Jigsaw, limit: Option<u64>, run: Run) -> PyResult<FlatTally> {
    run.detached(py, |control| flat_tally(count::count(&puzzle.0, limit, control)))
}

#[pyfunction]
fn jigsaw_least_class_size(puzzle: &Jigsaw) -> u64 {
    tilewright_jigsaw::least_class_size(&puzzle.0)
}

#[pyfunction]
fn jigsaw_estimate(py: Python<'_>, puzzle: &Jigsaw, run: Run) -> PyResult<(f64, f64, f64)> {
    let estimate = run.detached(py, |control| count::estimate(&puzzle.0, control))?.map_err(out_of_time)?;
    Ok((estimate.nodes, estimate.seconds, estimate.solutions))
}

#[pyfunction]
fn jigsaw_plan(py: Python<'_>, puzzle: &Jigsaw, run: Run) -> PyResult<(Vec<FlatPart>, Vec<FlatUnit>)> {
    let plan = run.detached(py, |control| count::plan(&puzzle.0, control))?.map_err(out_of_time)?;
    let part = |part: Part| (part.order, part.pin.map(|pin| (pin.piece, pin.cell, pin.turns)), part.weight);
    let prefix = |prefix: count::Prefix| prefix.into_iter().map(|each| (each.piece, each.turns)).collect();
    let unit = |unit: count::Unit| (unit.part, unit.prefixes.into_iter().map(prefix).collect(), unit.share);
    Ok((plan.parts.into_iter().map(part).collect(), plan.units.into_iter().map(unit).collect()))
}

#[pyfunction]
fn jigsaw_unit(puzzle: &Jigsaw, part: FlatPart, prefixes: FlatPrefixes) -> PyResult<Unit> {
    let (order, pin, weight) = part;
    let part = Part { order, pin: pin.map(|(piece, cell, turns)| Pin { piece, cell, turns }), weight };
    let prefix = |prefix: &Vec<_>| prefix.iter().map(|&(piece, turns)| Placement { piece, turns }).collect();
    let prefixes: Vec<count::Prefix> = prefixes.iter().map(prefix).collect();
    part.restore(&puzzle.0, &prefixes).map(Unit).map_err(malformed)
}

#[pyclass(frozen, name = "JigsawUnit", module = "tilewright._native")]
struct Unit(count::Restored);

#[pymethods]
impl Unit {
    fn count(&self, py: Python<'_>, limit: Option<u64>, run: Run) -> PyResult<FlatTally> {
        run.detached(py, |control| flat_tally(count::count_unit(&self.0, limit, control)))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_count, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_least_class_size, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_estimate, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_plan, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_unit, module)?)?;
    module.add_class::<Unit>()
}
