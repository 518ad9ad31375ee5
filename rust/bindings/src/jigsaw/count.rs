//! Counts, their plans and their estimates. A plan crosses as the dictionaries that a journal stores.

use num_bigint::{BigInt, BigUint};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use tilewright_control::Control;
use tilewright_jigsaw::Placement;
use tilewright_jigsaw::count::{self, Means, Method};

use super::puzzle::{Jigsaw, malformed, out_of_time};
use crate::run::Run;

const METHODS: [(&str, Method); 3] = [("walk", Method::Walk), ("stream", Method::Stream), ("merge", Method::Merge)];

/// `method` is for tests, and forces one of `METHODS`.
fn means(memory: u64, method: Option<&str>) -> PyResult<Means> {
    let named =
        |name| METHODS.iter().find(|each| each.0 == name).ok_or_else(|| PyValueError::new_err("no such method"));
    let forced = method.map(named).transpose()?.map(|each| each.1);
    Ok(Means { memory: usize::try_from(memory).unwrap_or(usize::MAX), forced })
}

#[pyclass(frozen, get_all, module = "tilewright._native")]
struct JigsawTally {
    solutions: BigUint,
    twelfths: BigInt,
    nodes: u64,
    complete: bool,
    /// What Ctrl-C or the progress callback raised, for the caller to raise once it has kept the figures.
    raised: Option<Py<PyAny>>,
}

fn tally(py: Python<'_>, run: &Run, work: impl FnOnce(&Control) -> count::Tally + Send) -> PyResult<JigsawTally> {
    let (count::Tally { solutions, twelfths, nodes, complete }, raised) = run.interruptible(py, work)?;
    Ok(JigsawTally {
        solutions,
        twelfths,
        nodes,
        complete,
        raised: raised.map(|error| error.into_value(py).into_any()),
    })
}

#[pyclass(frozen, get_all, name = "JigsawEstimate", module = "tilewright._native")]
struct Estimate {
    nodes: f64,
    seconds: f64,
    solutions: f64,
    method: Option<&'static str>,
    reliable: bool,
}

#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct Pin {
    piece: usize,
    cell: Option<usize>,
    turns: Vec<usize>,
}

/// The defaults are for the parts of a journal of version 1.
#[derive(FromPyObject, IntoPyObject)]
#[pyo3(from_item_all)]
struct StoredPart {
    order: Vec<usize>,
    pin: Option<Pin>,
    weight: Option<u64>,
    #[pyo3(default = 12)]
    twelfths: i64,
    #[pyo3(default)]
    fixed_by: usize,
    #[pyo3(default)]
    hints_after: Vec<usize>,
}

/// Each placement is a piece and its turns.
type Prefixes = Vec<Vec<[usize; 2]>>;

#[derive(IntoPyObject)]
struct StoredUnit {
    part: usize,
    prefixes: Prefixes,
    share: f64,
}

#[derive(IntoPyObject)]
struct Plan {
    parts: Vec<StoredPart>,
    units: Vec<StoredUnit>,
}

#[pyfunction]
#[pyo3(signature = (puzzle, limit, memory, run, method=None))]
fn jigsaw_count(
    py: Python<'_>,
    puzzle: &Jigsaw,
    limit: Option<u64>,
    memory: u64,
    run: Run,
    method: Option<&str>,
) -> PyResult<JigsawTally> {
    let means = means(memory, method)?;
    tally(py, &run, |control| count::count(&puzzle.0, limit, means, control))
}

#[pyfunction]
fn jigsaw_least_class_size(puzzle: &Jigsaw) -> u64 {
    tilewright_jigsaw::least_class_size(&puzzle.0)
}

#[pyfunction]
fn jigsaw_estimate(py: Python<'_>, puzzle: &Jigsaw, memory: u64, run: Run) -> PyResult<Estimate> {
    let means = means(memory, None)?;
    let count::Estimate { nodes, seconds, solutions, method, is_reliable } =
        run.detached(py, |control| count::estimate(&puzzle.0, means, control))?.map_err(out_of_time)?;
    let method = METHODS.iter().find(|each| Some(each.1) == method).map(|each| each.0);
    Ok(Estimate { nodes, seconds, solutions, method, reliable: is_reliable })
}

#[pyfunction]
#[pyo3(signature = (puzzle, memory, run, method=None))]
fn jigsaw_plan(py: Python<'_>, puzzle: &Jigsaw, memory: u64, run: Run, method: Option<&str>) -> PyResult<Plan> {
    let means = means(memory, method)?;
    let plan = run.detached(py, |control| count::plan(&puzzle.0, means, control))?.map_err(out_of_time)?;
    let part = |count::Part { order, pin, weight, twelfths, fixed_by, hints_after }| {
        let pin = Option::map(pin, |tilewright_jigsaw::Pin { piece, cell, turns }| Pin { piece, cell, turns });
        StoredPart { order, pin, weight, twelfths, fixed_by, hints_after }
    };
    let prefix = |prefix: count::Prefix| prefix.into_iter().map(|each| [each.piece, each.turns]).collect();
    let unit = |count::Unit { part, prefixes, share }| StoredUnit {
        part,
        prefixes: prefixes.into_iter().map(prefix).collect(),
        share,
    };
    Ok(Plan { parts: plan.parts.into_iter().map(part).collect(), units: plan.units.into_iter().map(unit).collect() })
}

#[pyclass(frozen, name = "JigsawUnit", module = "tilewright._native")]
struct Restored(count::Restored);

#[pymethods]
impl Restored {
    #[new]
    fn new(puzzle: &Jigsaw, part: StoredPart, prefixes: Prefixes) -> PyResult<Self> {
        let StoredPart { order, pin, weight, twelfths, fixed_by, hints_after } = part;
        let pin = pin.map(|Pin { piece, cell, turns }| tilewright_jigsaw::Pin { piece, cell, turns });
        let part = count::Part { order, pin, weight, twelfths, fixed_by, hints_after };
        let prefix =
            |prefix: &Vec<[usize; 2]>| prefix.iter().map(|&[piece, turns]| Placement { piece, turns }).collect();
        let prefixes: Vec<count::Prefix> = prefixes.iter().map(prefix).collect();
        count::Restored::new(&puzzle.0, part, &prefixes).map(Self).map_err(malformed)
    }

    #[pyo3(signature = (limit, memory, run, method=None))]
    fn count(
        &self,
        py: Python<'_>,
        limit: Option<u64>,
        memory: u64,
        run: Run,
        method: Option<&str>,
    ) -> PyResult<JigsawTally> {
        let means = means(memory, method)?;
        tally(py, &run, |control| count::count_unit(&self.0, limit, means, control))
    }
}

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(jigsaw_count, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_least_class_size, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_estimate, module)?)?;
    module.add_function(wrap_pyfunction!(jigsaw_plan, module)?)?;
    module.add_class::<JigsawTally>()?;
    module.add_class::<Estimate>()?;
    module.add_class::<Restored>()
}
